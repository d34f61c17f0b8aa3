//! Learning a client's `cl_maxfps` and `cl_async`, which the HUD and replays show, without changing them.
//!
//! `set NAME VALUE u` has a client report a cvar for good, but on Yamagi it also replaces the cvar's flags, and the
//! player's setting is then no longer saved. So every client is asked, and only Q2PRO, which keeps the flags, is told
//! to report. The others are asked again when their frame rate has changed.
//!
//! One setting is changed: Q2PRO's default for how often it sends, which it does not save.

use jump_ffi::Slot;

use super::connection;
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};

const ANSWER: Command = Command::player(&["jump_settings"], "", "", take_answer);
/// No quotes, since a client expands no cvar within them. The `=` holds the place of a cvar that it lacks.
/// Only Q2PRO and its forks have the third.
const QUESTION: &str = "=$cl_maxfps =$cl_async =$cl_batchcmds =$cl_maxpackets";
const DEFAULT_PACKETS: f32 = 30.0;
/// Ticks are set early by as long as a client holds commands back, and it mispredicts a blast by that much.
const SEND_PROMPTLY: &str = "set cl_maxpackets 120";
const REPORT_FOR_GOOD: &str = "set cl_maxfps $cl_maxfps u\nset cl_async $cl_async u";
const FRAMES_PER_CHECK: u32 = 10;
/// A frame rate wavers by less than one part in this many.
const WAVERING: u32 = 10;

#[derive(Default)]
pub(super) enum Asking {
    /// The client has yet to answer, or reports by itself.
    #[default]
    Not,
    /// When the measured rate is no longer this one; 0 until there is one.
    AfterChangeFrom(u32),
}

/// Whether the client is Q2PRO or one of its forks. Any other would send a `seta` on to the server.
#[derive(Default)]
pub(super) struct HasSeta(bool);

/// Asks clients for their settings.
pub struct ClientSettings;

impl Feature for ClientSettings {
    fn commands(&self) -> &'static [Command] {
        &[ANSWER]
    }

    fn entered(&self, game: &mut Game, slot: Slot) {
        ask(game, slot);
    }

    fn frame(&self, game: &mut Game) {
        if game.level.frame.is_multiple_of(FRAMES_PER_CHECK) {
            game.players.present_slots().for_each(|slot| ask_if_changed(game, slot));
        }
    }
}

/// Sets a variable of a client's, and has it saved in the client's config if the client can do that.
pub fn save_variable(game: &mut Game, slot: Slot, name: &str, value: &str) {
    let player = &game.players[slot];
    // Yamagi gives only its number. An older one would refuse the flag, and with it the value.
    let has_flag =
        player.client_version.get(..4).and_then(|number| number.parse().ok()).is_some_and(|number: f32| number > 8.5);
    let line = match (player.states.get::<HasSeta>().0, has_flag) {
        (true, _) => format!("seta {name} {value}"),
        (false, true) => format!("set {name} {value} a"),
        (false, false) => format!("set {name} {value}"),
    };
    game.stuff(slot, line);
}

fn ask(game: &mut Game, slot: Slot) {
    *game.players[slot].states.get_mut() = Asking::Not;
    game.stuff(slot, format!("cmd {} {QUESTION}", ANSWER.name()));
}

fn ask_if_changed(game: &mut Game, slot: Slot) {
    let player = &mut game.players[slot];
    let fps = player.frame_rate.fps();
    match player.states.get_mut() {
        Asking::AfterChangeFrom(known @ 0) => *known = fps,
        Asking::AfterChangeFrom(known) if known.abs_diff(fps) > *known / WAVERING => ask(game, slot),
        _ => {}
    }
}

fn take_answer(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    let number = |index| args.get(index)?.strip_prefix('=')?.parse::<f32>().ok().filter(|number| number.is_finite());
    let (max_fps, is_async, is_q2pro) = (number(0), number(1), number(2).is_some());
    let player = &mut game.players[slot];
    let userinfo = player.userinfo.with_answers([("cl_maxfps", max_fps), ("cl_async", is_async)]);
    *player.states.get_mut() = HasSeta(is_q2pro);
    if is_q2pro {
        game.stuff(slot, REPORT_FOR_GOOD);
        if number(3) == Some(DEFAULT_PACKETS) {
            game.stuff(slot, SEND_PROMPTLY);
        }
    } else if max_fps.is_some() {
        *player.states.get_mut() = Asking::AfterChangeFrom(player.frame_rate.fps());
    }
    connection::replace_userinfo(game, slot, userinfo);
    Ok(())
}
