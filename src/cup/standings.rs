//! How a cup stands: on the HUD, on the scoreboard and at the console.

use jump_ffi::Slot;
use jump_hud::screens::Column::{Left, Right};
use jump_hud::screens::{Board, BoardRow};
use jump_hud::{BarFull, Line, Topic, X, Y, green};
use jump_league::Placed;
use jump_league::cups::CupResults;
use jump_runs::PlayerName;
use jump_runs::league::cups::{CupStanding, CupState};

use super::rounds::Phase;
use super::{Present, running};
use crate::display::{Bar, Modes, Text, View, Widget, free_columns};
use crate::game::Game;
use crate::league::shown;
use crate::options::Messages;
use crate::output::{Table, one_line};
use crate::server::Booking;
use crate::uplink;

const HUD_ROWS: usize = 4;
const ROWS_ANNOUNCED: usize = 5;
/// The console has room for the places of so many rounds.
const ROUNDS_LISTED: usize = 16;

pub(super) const WIDGET: Widget =
    Widget { name: "cup", help: "A cup's round, and its best times", modes: Modes::EVERY, draw };

/// The results, and the index of the round that is on or has just ended.
fn live(game: &Game) -> Option<(&CupResults, usize)> {
    let round = if let Phase::Result(_, round) = *game.states.get() { round } else { running(game)?.1 };
    Some((game.states.get::<Present>().results.as_ref().filter(|results| round < results.rounds.len())?, round))
}

fn draw(game: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    if game.states.get::<Booking>().0.is_none() {
        return Ok(());
    }
    if bar.is_classic() {
        bar.say(Topic::Heat, Text::Free(status_line));
    }
    let mut lines = [title, row::<0>, row::<1>, row::<2>, row::<3>].into_iter().zip([48, 60, 70, 80, 90]);
    lines.try_for_each(|(line, y)| bar.line(X::Left(2), Y::Top(y), Text::Free(line)))
}

fn own_row(game: &Game, view: &View, rows: &[Placed]) -> Option<usize> {
    rows.iter().position(|row| row.player.same_player(&game.players[view.subject].name))
}

fn status_line(game: &Game, view: &View, line: &mut Line) {
    let Some(rows) = live(game).map(|(results, round)| &results.rounds[round]) else { return };
    match own_row(game, view, rows) {
        _ if matches!(game.states.get(), Phase::WarmUp { .. }) => line.labelled("Cup", "warm-up"),
        Some(own) => line.labelled("Cup", format_args!("{} of {}", own + 1, rows.len())),
        None => line.labelled("Cup", "no time"),
    }
}

fn title(game: &Game, _: &View, line: &mut Line) {
    let Some((results, round)) = live(game) else { return };
    line.green(format_args!("{} {}/{}", results.cup.name, round + 1, results.rounds.len()));
    match game.states.get() {
        Phase::WarmUp { .. } => write!(line, " warm-up"),
        Phase::Result(..) => write!(line, " over"),
        _ => {}
    }
}

fn row<const ROW: usize>(game: &Game, view: &View, line: &mut Line) {
    let Some(rows) = live(game).map(|(results, round)| &results.rounds[round]) else { return };
    // The last row goes to the player being watched, if they are further down.
    let own = own_row(game, view, rows).filter(|&own| ROW == HUD_ROWS - 1 && own > ROW);
    if let Some(row) = rows.get(own.unwrap_or(ROW)) {
        write!(line, "{:>2} {:<15} ", row.place, row.player.to_text());
        line.green(row.time);
        line.truncate(free_columns(game, view.viewer));
    }
}

pub(super) fn score_page(game: &Game, viewer: Slot) -> Option<Board> {
    let (results, round) = live(game)?;
    let row = |standing: &CupStanding| {
        let placed = results.rounds[round].iter().find(|row| row.player == standing.player);
        let [time, gain] =
            placed.map_or(["-", "-"].map(str::to_owned), |row| [row.time.to_string(), format!("+{}", row.points)]);
        let cells = vec![standing.rank.to_string(), standing.player.to_text(), standing.points.to_string(), time, gain];
        BoardRow { cells, is_own: standing.player.same_player(&game.players[viewer].name) }
    };
    let next =
        results.cup.rounds.get(round + 1).map_or("The last round".to_owned(), |next| format!("Next: {}", next.map));
    Some(Board {
        title: format!("{}, round {} of {}", results.cup.name, round + 1, results.rounds.len()),
        columns: &[Right("No"), Left("Name"), Right("Points"), Right("Time"), Right("Round")],
        rows: results.standings.iter().map(row).collect(),
        footer: next,
    })
}

/// The table with so many of its rows, and the reader's own.
pub(super) fn table(results: &CupResults, rows: usize, reader: Option<PlayerName>) -> String {
    let cup = &results.cup;
    let numbers: String = (1..=cup.rounds.len().min(ROUNDS_LISTED)).map(|round| format!("{round:>3}")).collect();
    let title = format!("{} ({}), with each round's places", one_line(&cup.name).unwrap_or_default(), cup.state);
    let mut table = Table::new(title, format!("{:>4} {:<15} {:>6} {numbers}", "No.", "Name", "Points"));
    for (index, CupStanding { rank, player, points, places }) in results.standings.iter().enumerate() {
        let place = |place: &Option<u32>| format!("{:>3}", place.map_or("-".to_owned(), |place| place.to_string()));
        let places: String = places.iter().take(ROUNDS_LISTED).map(place).collect();
        let is_own = reader.is_some_and(|reader| reader.same_player(player));
        if index < rows || is_own {
            table.row_of(is_own, format!("{rank:>4} {:<15} {points:>6} {places}", shown(*player)));
        }
    }
    table.text()
}

/// Tells everyone how a round has ended, or how the cup has.
pub(super) fn announce(game: &mut Game, round: Option<usize>) {
    let Some(results) = game.states.get::<Present>().results.clone() else { return };
    if let Some(rows) = round.and_then(|round| results.rounds.get(round)) {
        let winner = rows.first().map(|row| format!(" {} wins it with {}.", shown(row.player), row.time));
        Messages::CUPS.announce(game, format!("The round is over.{}", winner.unwrap_or_default()));
    }
    for slot in game.players.present_slots() {
        let lines = table(&results, ROWS_ANNOUNCED, Some(game.players[slot].name));
        Messages::CUPS.tell(game, slot, lines);
    }
    let winners: Vec<String> =
        results.standings.iter().filter(|row| row.rank == 1).map(|row| shown(row.player)).collect();
    if results.cup.state != CupState::Running && !winners.is_empty() {
        let page =
            uplink::website(game).map(|website| format!("\nResults and replays: {website}/cups/{}", results.cup.id));
        Messages::CUPS.announce(
            game,
            green(format!("{} goes to {}!", results.cup.name, winners.join(" and "))) + &page.unwrap_or_default(),
        );
    }
}
