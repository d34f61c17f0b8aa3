//! Setting a cup up, and looking at its results.

use jump_ffi::Slot;
use jump_league::cups::{CupResults, GetCup, ListCups};
use jump_runs::league::Cup;
use jump_runs::league::cups::CupState;

use super::rounds::{self, Phase};
use super::{Present, keeping, running, standings};
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::Game;
use crate::league::{self, shown};
use crate::options::Messages;
use crate::output::{Table, one_line, page_at, wrap};
use crate::replay::{self, Choice};
use crate::stats;

const ROWS_LISTED: usize = 30;
const NONE_RUNNING: &str = "No cup is running.";

pub(super) const COMMANDS: &[Command] = &[
    Command::anyone(
        &["cup"],
        "[number [round]]",
        "Shows a cup's standings, or one round's times; this server's latest by default",
        cup,
    ),
    Command::anyone(&["cups"], "[page]", "Lists the cups, with the numbers that `cup` takes", cups),
    Command::player(
        &["cupreplay"],
        "[place [cup]]",
        "Watches a run of a cup's round on this map; the latest cup's by default",
        watch,
    ),
    Command::anyone(
        &["newcup"],
        "<name> <minutes> <map> [map]...",
        "Plans a cup with so many minutes on each map",
        plan,
    )
    .level(4),
    Command::anyone(
        &["cuppoints"],
        "<first> [second]...",
        "Sets what each place in a round of the cup earns",
        set_points,
    )
    .level(4),
    Command::anyone(&["startcup"], "", "Starts the planned cup", start).level(4),
    Command::anyone(&["endround"], "", "Ends the cup's round now", end_round).level(4),
    Command::anyone(&["stopcup"], "", "Ends the cup now; the rounds so far count", stop).level(4),
];

fn present(game: &Game) -> Result<Option<&Cup>, Refusal> {
    let present = game.states.get::<Present>();
    if present.is_loaded {
        Ok(present.cup.as_ref())
    } else {
        Err("The cups are still being read; try again in a moment.".into())
    }
}

fn unfinished(game: &Game) -> Result<&Cup, Refusal> {
    let is_unfinished = |cup: &&Cup| matches!(cup.state, CupState::Planned | CupState::Running);
    present(game)?.filter(is_unfinished).ok_or_else(|| "No cup is planned; \"newcup\" plans one.".into())
}

fn check(cup: &Cup) -> Outcome {
    cup.check().map_err(|fault| format!("That will not do: {fault}.").into())
}

fn describe_plan(cup: &Cup) -> String {
    let maps = wrap((1..).zip(&cup.rounds).map(|(number, round)| format!("{number}:{}", round.map)));
    let points = wrap(cup.points.iter().map(u32::to_string));
    format!(
        "{} has {} min on each of:\n{maps}\nPoints by place:\n{points}",
        one_line(&cup.name).unwrap_or_default(),
        cup.minutes
    )
}

fn plan(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (name, minutes, _): (String, u32, String) = (args.required(0)?, args.required(1)?, args.required(2)?);
    let replaces_a_plan = match present(game)?.map(|cup| cup.state) {
        Some(CupState::Running) => return Err("A cup is running; \"stopcup\" ends it.".into()),
        state => state == Some(CupState::Planned),
    };
    let maps = args.words()[2..].iter().map(|word| stats::any_map(game, word)).collect::<Result<Vec<_>, _>>()?;
    if let Some(missing) = maps.iter().find(|map| !game.level.files.contains(map)) {
        return Err(format!("{missing} is not installed.").into());
    }
    let cup = Cup::new(&name.replace('_', " "), minutes, maps, game.date());
    check(&cup)?;
    if replaces_a_plan {
        keeping::save(game, |old| old.state = CupState::Stopped);
    }
    game.reply(caller, format!("{}\n\"cuppoints\" changes those, and \"startcup\" starts it.", describe_plan(&cup)));
    game.states.get_mut::<Present>().cup = Some(cup);
    keeping::change(game, |_| {});
    Ok(())
}

fn set_points(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let points = (0..args.words().len().max(1)).map(|index| args.required(index)).collect::<Result<_, _>>()?;
    let changed = Cup { points, ..unfinished(game)?.clone() };
    check(&changed)?;
    game.reply(caller, describe_plan(&changed));
    keeping::change(game, |cup| *cup = changed);
    Ok(())
}

fn start(game: &mut Game, _: Caller, _: &Args) -> Outcome {
    let cup =
        Some(unfinished(game)?).filter(|cup| cup.state == CupState::Planned).ok_or("The cup is running already.")?;
    Messages::CUPS.announce(game, describe_plan(cup));
    crate::vote::call_off(game);
    crate::heat::end(game);
    keeping::change(game, |cup| cup.state = CupState::Running);
    Ok(())
}

fn end_round(game: &mut Game, _: Caller, _: &Args) -> Outcome {
    running(game).ok_or(NONE_RUNNING)?;
    if matches!(game.states.get(), Phase::Result(..)) {
        return Err("The round has just ended.".into());
    }
    rounds::end(game);
    Ok(())
}

fn stop(game: &mut Game, _: Caller, _: &Args) -> Outcome {
    let name = unfinished(game)?.name.clone();
    rounds::interrupt(game);
    keeping::change(game, |cup| cup.state = CupState::Stopped);
    rounds::enter(game, Phase::Idle);
    Messages::CUPS.announce(game, format!("{name} has been stopped."));
    keeping::renew_results(game, |game| {
        // One that never began leaves nothing, so the one before it is the latest again.
        let present = game.states.get_mut::<Present>();
        present.is_loaded = present.results.is_some();
        standings::announce(game, None);
    });
    Ok(())
}

fn cup(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let (round, reader) = (args.optional::<usize>(1)?, league::name_of(game, caller));
    let describe = move |results: &CupResults| match round {
        Some(round) => describe_round(results, round),
        None if results.standings.is_empty() => describe_plan(&results.cup),
        None => standings::table(results, ROWS_LISTED, reader),
    };
    with_results(game, caller, args.optional(0)?, move |game, results| game.reply(caller, describe(&results)))
}

/// Fetches the results of the cup that has a number in `cups`, or else of this server's latest.
fn with_results(
    game: &mut Game,
    caller: Caller,
    number: Option<u32>,
    then: impl FnOnce(&mut Game, CupResults) + 'static,
) -> Outcome {
    let Some(number) = number else {
        let question = GetCup { id: present(game)?.ok_or("This server has had no cup yet; \"cups\" lists all.")?.id };
        league::ask_here_for(game, caller, question, then);
        return Ok(());
    };
    league::ask(game, caller, ListCups { page: Some(number), per_page: Some(1) }, move |game, cups| {
        let cup = cups.rows.first().ok_or_else(|| format!("There is no cup {number}; \"cups\" lists them.").into());
        let outcome = cup.and_then(|cup| league::ask(game, caller, GetCup { id: cup.id }, then));
        game.explain(caller, outcome);
    })
}

fn describe_round(results: &CupResults, number: usize) -> String {
    let Some((round, rows)) = results.cup.rounds.iter().zip(&results.rounds).nth(number.wrapping_sub(1)) else {
        return format!("That cup has rounds 1 to {}.", results.rounds.len());
    };
    let mut table = Table::new(
        format!("Round {number}: {}", round.map),
        format!("{:>4} {:<15} {:>10} {:>6}", "No.", "Name", "Time", "Points"),
    );
    for row in rows.iter().take(ROWS_LISTED) {
        table.row(format!("{:>4} {:<15} {:>10} {:>6}", row.place, shown(row.player), row.time, row.points));
    }
    table.text()
}

fn cups(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let page = page_at(args, 0)?;
    league::print(game, caller, ListCups { page: Some(page.number), per_page: Some(page.size) }, move |cups| {
        if cups.total == 0 {
            return "There has been no cup yet.".to_owned();
        }
        let mut table = Table::new("Cups", format!("{:>4} {:<10} {:<24} {:>4} State", "No.", "Date", "Name", "Maps"));
        for (number, cup) in (cups.page.saturating_sub(1).saturating_mul(page.size)..).zip(&cups.rows) {
            let (name, state) = (one_line(&cup.name).unwrap_or_default(), cup.state);
            table.row(format!("{:>4} {} {name:<24.24} {:>4} {state}", number + 1, cup.created.day(), cup.rounds.len()));
        }
        table.page(&league::paged(cups), "cup", "cups");
        table.text()
    })
}

fn watch(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let (place, caller) = (args.optional::<u32>(0)?.unwrap_or(1), game.players[slot].id.into());
    let number = args.optional(1)?;
    // A cup from the service's list may have been played on another server.
    let choice = if number.is_some() && league::is_shared(game) { Choice::GlobalRun } else { Choice::Run };
    with_results(game, caller, number, move |game, results| {
        let mut rounds = results.cup.rounds.iter().zip(&results.rounds);
        let rows = rounds.rfind(|(round, rows)| round.map.same_map(&game.level.name) && !rows.is_empty());
        match rows.and_then(|(_, rows)| rows.iter().find(|row| row.place == place)) {
            Some(row) => replay::watch(game, slot, choice(row.run)),
            None => game.tell(slot, format!("That cup has no place {place} on this map.")),
        }
    })
}
