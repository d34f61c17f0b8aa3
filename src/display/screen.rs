//! The menu or scoreboard that a player has open.

use jump_ffi::Slot;
use jump_hud::Layout;
use jump_hud::screens::{self, Board, Menu, MenuLine};

use super::join_menu::join_menu;
use crate::FEATURES;
use crate::command::{self, Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::Player;

const FRAMES_PER_REFRESH: u32 = 15;

/// Draws a scoreboard for a player; `None` if there is nothing to show.
pub type BoardSource = fn(&Game, Slot) -> Option<Board>;
/// Draws a menu for a player.
pub type MenuSource = fn(&Game, Slot) -> Choices;

/// A menu whose choices each run a command, as if the player had typed it.
#[derive(Default)]
pub struct Choices {
    lines: Vec<MenuLine>,
    commands: Vec<String>,
}

impl Choices {
    /// Adds a line that cannot be chosen.
    pub fn line(mut self, line: MenuLine) -> Self {
        self.lines.push(line);
        self
    }

    /// Adds a choice.
    pub fn choice(mut self, label: impl Into<String>, detail: impl Into<String>, command: impl Into<String>) -> Self {
        self.commands.push(command.into());
        self.line(MenuLine::Choice(label.into(), detail.into()))
    }
}

#[derive(Default)]
pub(super) struct OpenScreen {
    screen: Option<Screen>,
    is_stale: bool,
    /// Whether the client holds a layout of this opening yet, and not one of the last.
    is_shown: bool,
    /// What is drawn while nothing is open.
    countdown: Option<u8>,
}

#[derive(Clone, Copy)]
enum Screen {
    Menu { source: MenuSource, cursor: usize },
    Board { board: usize, page: usize },
}

/// Opens, steps through and closes screens.
pub struct Screens;

impl Feature for Screens {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["score", "score2", "help2"], "", "Steps through the scoreboards", score),
                Command::player(&["inven", "menu"], "[main]", "Opens or closes the join menu", toggle_menu),
                Command::player(&["putaway"], "", "Closes the menu or scoreboard", put_away),
                Command::player(
                    &["invnext", "invnextw", "invnextp"],
                    "",
                    "Moves down the menu, or follows the next player",
                    |game, slot, _| move_cursor(game, slot, 1),
                ),
                Command::player(
                    &["invprev", "invprevw", "invprevp"],
                    "",
                    "Moves up the menu, or follows the player before",
                    |game, slot, _| move_cursor(game, slot, -1),
                ),
                Command::player(&["invuse"], "", "Takes the menu's choice", choose),
            ]
        }
    }

    fn map_loaded(&self, game: &mut Game) {
        game.engine.image("inventory");
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        if game.players[slot].team.is_none() {
            open_menu(game, slot, join_menu);
        }
    }
}

/// Shows a menu, in place of whatever is open.
pub fn open_menu(game: &mut Game, slot: Slot, source: MenuSource) {
    show(game, slot, Some(Screen::Menu { source, cursor: 0 }));
}

/// Shows the map's best times, which are the second scoreboard.
pub fn open_best_times(game: &mut Game, slot: Slot) {
    show(game, slot, Some(Screen::Board { board: 1, page: 0 }));
}

/// Closes whatever is open.
pub fn close_screen(game: &mut Game, slot: Slot) {
    show(game, slot, None);
}

/// Has whatever is open drawn again in this frame, and not at its next refresh.
fn redraw_screen(game: &mut Game, slot: Slot) {
    game.players[slot].states.get_mut::<OpenScreen>().is_stale = true;
}

/// How many characters fit between the left edge and what a player has open, on a screen 640 wide. Clients scale
/// larger screens down to that.
pub fn free_columns(game: &Game, slot: Slot) -> usize {
    match current(game, slot) {
        None => usize::MAX,
        Some(Screen::Menu { .. }) => 23,
        Some(Screen::Board { .. }) => 0,
    }
}

/// Whether a menu or scoreboard covers the middle of a player's screen.
pub fn has_screen_open(game: &Game, slot: Slot) -> bool {
    current(game, slot).is_some()
}

/// Shows the next page of the scoreboards, and after the last one nothing.
pub fn next_board(game: &mut Game, slot: Slot) {
    let (first_board, first_page) = match current(game, slot) {
        Some(Screen::Board { board, page }) => (board, page + 1),
        _ => (0, 0),
    };
    let next = boards().enumerate().skip(first_board).find_map(|(board, source)| {
        let page = if board == first_board { first_page } else { 0 };
        (page < source(game, slot)?.pages().len()).then_some(Screen::Board { board, page })
    });
    show(game, slot, next);
}

/// Queues the player's screen if it is due, and says whether the client should draw it.
pub(super) fn update(game: &mut Game, slot: Slot, countdown: Option<u8>) -> bool {
    let Some(screen) = current(game, slot) else { return count_down(&mut game.players[slot], countdown) };
    let player = &mut game.players[slot];
    // Players take turns, and a refresh waits for prints, which would otherwise never get through on a slow link.
    let is_due = (game.level.frame + slot.index() as u32).is_multiple_of(FRAMES_PER_REFRESH);
    if std::mem::take(&mut player.states.get_mut::<OpenScreen>().is_stale) || is_due && !player.output.has_unsent_text()
    {
        let layout = draw(game, slot, screen);
        game.players[slot].output.set_layout(layout.as_bytes());
    }
    let player = &mut game.players[slot];
    let open = player.states.get_mut::<OpenScreen>();
    open.is_shown |= player.output.has_sent_layout();
    open.is_shown
}

fn draw(game: &Game, slot: Slot, screen: Screen) -> Layout {
    match screen {
        Screen::Menu { source, cursor } => Menu { lines: source(game, slot).lines, cursor }.layout(),
        Screen::Board { board, page } => {
            let pages = boards().nth(board).and_then(|source| source(game, slot)).unwrap_or_default().pages();
            // Players may have left since the page was opened.
            pages.into_iter().take(page + 1).next_back().unwrap_or_default()
        }
    }
}

fn count_down(player: &mut Player, seconds: Option<u8>) -> bool {
    let open = player.states.get_mut::<OpenScreen>();
    let before = std::mem::replace(&mut open.countdown, seconds);
    if let Some(seconds) = seconds.filter(|_| seconds != before) {
        player.output.set_layout(screens::countdown(seconds).as_bytes());
    }
    open.is_shown = seconds.is_some() && (open.is_shown || player.output.has_sent_layout());
    open.is_shown
}

fn boards() -> impl Iterator<Item = &'static BoardSource> {
    FEATURES.iter().flat_map(|feature| feature.boards())
}

fn current(game: &Game, slot: Slot) -> Option<Screen> {
    game.players[slot].states.get::<OpenScreen>().screen
}

fn show(game: &mut Game, slot: Slot, screen: Option<Screen>) {
    let open = game.players[slot].states.get_mut::<OpenScreen>();
    *open = OpenScreen { screen, is_stale: true, is_shown: open.is_shown && screen.is_some(), countdown: None };
}

fn score(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    next_board(game, slot);
    Ok(())
}

fn toggle_menu(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    match current(game, slot) {
        Some(Screen::Menu { .. }) if args.keyword(0) != "main" => close_screen(game, slot),
        _ => open_menu(game, slot, join_menu),
    }
    Ok(())
}

fn put_away(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    close_screen(game, slot);
    Ok(())
}

fn move_cursor(game: &mut Game, slot: Slot, step: isize) -> Outcome {
    if let Some(Screen::Menu { source, cursor }) = current(game, slot) {
        let choices = source(game, slot).commands.len().max(1) as isize;
        show(game, slot, Some(Screen::Menu { source, cursor: (cursor as isize + step).rem_euclid(choices) as usize }));
    } else {
        FEATURES.iter().for_each(|feature| feature.next_pressed(game, slot, step));
    }
    Ok(())
}

fn choose(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    if let Some(Screen::Menu { source, cursor }) = current(game, slot)
        && let Some(line) = source(game, slot).commands.get(cursor)
    {
        redraw_screen(game, slot);
        command::run_line(game, game.players[slot].id.into(), line);
    }
    Ok(())
}
