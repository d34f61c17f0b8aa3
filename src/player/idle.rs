//! Who is away from the keyboard. They are not seen, and votes do not wait for them.

use std::time::Duration;

use jump_ffi::{Buttons, ServerFlags, Slot, UserCmd};

use super::Player;
use crate::command::{Args, Caller, Command, Outcome};
use crate::game::{Feature, Game};
use crate::server::CvarDeclaration;

const IDLE_TIME: CvarDeclaration =
    CvarDeclaration::new("jump_idle_time", "60", "Seconds without input after which a player is idle; 0 is never");
/// A smaller server is among friends, and drops nobody.
const FEWEST_PLAYERS_TO_DROP: usize = 13;
const FRAMES_PER_CHECK: u32 = 10;

#[derive(Default)]
pub(super) struct Activity {
    /// Since the last check.
    has_acted: bool,
    last_acted: Duration,
    idleness: Option<Idleness>,
}

#[derive(Clone, Copy, PartialEq)]
enum Idleness {
    Detected,
    /// Chat and the mouse do not end it.
    Chosen,
}

impl Player {
    /// Whether the player is away.
    pub fn is_idle(&self) -> bool {
        self.states.get::<Activity>().idleness.is_some()
    }
}

/// Detects idleness.
pub struct Idle;

impl Feature for Idle {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::player(&["idle"], "", "Marks you as away until you move, or as back", toggle)] }
    }

    fn cvars(&self) -> &'static [CvarDeclaration] {
        &[IDLE_TIME]
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        let activity = game.players[slot].states.get_mut::<Activity>();
        activity.has_acted |= activity.idleness.is_none();
    }

    fn spawned(&self, game: &mut Game, slot: Slot) {
        if game.players[slot].is_idle() {
            show_body(game, slot);
        }
    }

    fn input_arrived(&self, game: &mut Game, slot: Slot, command: &UserCmd, previous: &UserCmd) {
        let moves =
            (command.forward, command.side, command.up) != (0, 0, 0) || command.buttons.contains(Buttons::ATTACK);
        if moves || command.angles != previous.angles && previous.msec != 0 {
            note_action(game, slot, moves);
        }
    }

    fn frame(&self, game: &mut Game) {
        if game.level.frame.is_multiple_of(FRAMES_PER_CHECK) {
            detect(game);
            make_room(game);
        }
    }
}

/// A command is a sign of life, even if it is then refused.
pub(crate) fn note_command(game: &mut Game, caller: Caller, command: &Command) {
    // Commands without help are the client's own answers.
    if let Some(slot) = caller.slot().filter(|_| !command.help.is_empty() && command.name() != "idle") {
        note_action(game, slot, command.name() == "team");
    }
}

fn toggle(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    set(game, slot, (!game.players[slot].is_idle()).then_some(Idleness::Chosen));
    Ok(())
}

fn note_action(game: &mut Game, slot: Slot, is_play: bool) {
    let activity = game.players[slot].states.get_mut::<Activity>();
    activity.has_acted = true;
    if activity.idleness.is_some_and(|idleness| is_play || idleness == Idleness::Detected) {
        set(game, slot, None);
    }
}

fn detect(game: &mut Game) {
    let (now, limit) = (game.engine.now(), IDLE_TIME.number(&game.engine));
    for slot in game.players.present_slots() {
        let activity = game.players[slot].states.get_mut::<Activity>();
        if std::mem::take(&mut activity.has_acted) {
            activity.last_acted = now;
        } else if activity.idleness.is_none() && limit > 0.0 && (now - activity.last_acted).as_secs_f64() >= limit {
            set(game, slot, Some(Idleness::Detected));
        }
    }
}

/// Drops the player who has been away longest, if somebody else could use the place.
fn make_room(game: &mut Game) {
    let patience = Duration::from_secs(game.gsets().idle_kick as u64);
    let slots = game.engine.public_slots();
    let public =
        || game.players.connected().filter(|player| player.slot().index() < slots && !player.is_being_dropped());
    if patience.is_zero() || public().count() < slots.max(FEWEST_PLAYERS_TO_DROP) {
        return;
    }
    let idlers = public().filter(|player| player.is_present() && player.is_idle() && player.admin_level == 0);
    let longest = idlers.map(|player| (player.states.get::<Activity>().last_acted, player.slot())).min();
    if let Some((_, slot)) = longest.filter(|&(since, _)| game.engine.now() - since >= patience) {
        game.drop_player(slot, "you were idle, and the server is full");
    }
}

fn set(game: &mut Game, slot: Slot, idleness: Option<Idleness>) {
    let activity = game.players[slot].states.get_mut::<Activity>();
    activity.idleness = idleness;
    activity.has_acted |= idleness.is_none();
    game.tell(
        slot,
        if idleness.is_some() { "You are idle: votes do not count you." } else { "You are no longer idle." },
    );
    show_body(game, slot);
}

fn show_body(game: &mut Game, slot: Slot) {
    let player = &game.players[slot];
    let mut flags = game.engine.flags(slot.entity());
    flags.set(ServerFlags::NO_CLIENT, player.is_idle() || player.team.is_none());
    game.engine.set_flags(slot.entity(), flags);
}
