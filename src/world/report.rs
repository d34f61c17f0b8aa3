//! Turns the world's notices into times, text and sounds, and raises each as an event.

use jump_ffi::{Channel, Message, PrintLevel, Slot, Sound, SoundIndex};
use jump_runs::{RunTime, text};

use super::{Cause, Condition, Fanfare, Notice, ThingId, World, hud};
use crate::game::Game;
use crate::player::{self, Mode, Switch};
use crate::run::{self, Timer};

/// Whether the map's centred messages show.
pub const MAP_MESSAGES: Switch = Switch { name: "cmsg", default: true };
pub(super) const MESSAGE_SOUND: &str = "misc/talk1.wav";

/// A player has taken a checkpoint of the kind that is announced.
#[derive(Clone, Copy, Debug)]
pub struct CheckpointPassed {
    pub held: u16,
    pub at: RunTime,
    /// Since the one before.
    pub split: RunTime,
}

pub(super) fn deliver(game: &mut Game) {
    if !game.states.get::<World>().notices.is_empty() {
        deliver_all(game);
    }
}

fn deliver_all(game: &mut Game) {
    let mut notices = std::mem::take(&mut game.states.get_mut::<World>().notices);
    for (slot, notice) in notices.drain(..) {
        handle(game, slot, notice);
        game.raise(slot, notice);
    }
    game.states.get_mut::<World>().notices = notices;
}

fn handle(game: &mut Game, slot: Slot, notice: Notice) {
    match notice {
        Notice::Finished => run::finish(game, slot),
        // A start line beside the finish must not undo it.
        Notice::Restarted if game.players[slot].timer.is_finished() => {}
        Notice::Restarted if game.players[slot].states.get::<Condition>().gains.has_flag => run::start(game, slot),
        Notice::Restarted => run::cross_start_line(game, slot),
        Notice::Checkpoint { held, fanfare, .. } => checkpoint(game, slot, held, fanfare),
        Notice::Lap { done, .. } => lap(game, slot, done),
        Notice::Teleported(_) => player::teleported(game, slot),
        Notice::Carried => game.place_player(slot),
        Notice::Interacted(interaction) => super::fair_play::echo(game, interaction),
        Notice::InHazard => game.players[slot].timer.in_hazard(),
        Notice::Landed(force) => hud::show_landing(game, slot, force),
        Notice::Died(cause) => die(game, slot, cause),
        Notice::Message(thing) if MAP_MESSAGES.is_on(&game.players[slot]) => {
            let sound = game.states.get::<World>().fixtures[thing.index()].sounds.start;
            hint(game, slot, &message_of(game, thing), sound);
        }
        Notice::Hint(remark) if MAP_MESSAGES.is_on(&game.players[slot]) => {
            hint(game, slot, &remark.to_string(), SoundIndex::NONE)
        }
        Notice::Announcement(thing) if !game.is_hushed(slot) => {
            game.announce(format!("{}: {}", game.players[slot].name.to_text(), message_of(game, thing)))
        }
        Notice::Told(remark) => game.tell(slot, remark.to_string()),
        Notice::Sound(file) => {
            let sound = Sound::new(game.engine.sound(file), Channel::Item);
            player::play_from_player(game, slot, sound);
        }
        _ => {}
    }
}

fn checkpoint(game: &mut Game, slot: Slot, held: u16, fanfare: Fanfare) {
    let timer = &mut game.players[slot].timer;
    let (now, previous) = (timer.elapsed(), timer.splits().last().copied().unwrap_or(RunTime::ZERO));
    if usize::from(held) > timer.splits().len() {
        timer.split();
    } else {
        timer.keep_splits(held.into());
    }
    if fanfare != Fanfare::None {
        game.raise(slot, CheckpointPassed { held, at: now, split: since(previous, now) });
    }
}

fn lap(game: &mut Game, slot: Slot, done: u16) {
    let player = &mut game.players[slot];
    let now = player.timer.elapsed();
    let began = std::mem::replace(&mut player.states.get_mut::<Condition>().gains.lap_began, now);
    let line = format!("Lap {done}/{} at {now} seconds (lap time {})", game.level.msets().lap_total, since(began, now));
    player::tell_with_chasers(game, slot, &line);
}

fn since(earlier: RunTime, now: RunTime) -> RunTime {
    RunTime::from_ms(now.ms().saturating_sub(earlier.ms()))
}

fn die(game: &mut Game, slot: Slot, cause: Cause) {
    let player = &mut game.players[slot];
    player.body.mode = Mode::Dead;
    // A finish in the same instant still counts.
    if !player.timer.is_finished() {
        player.timer = Timer::default();
    }
    let news = format!("{} {}.", player.name.to_text(), cause.obituary());
    game.print(slot, PrintLevel::Medium, news);
    game.center_print(slot, "Press attack to start again");
}

fn hint(game: &mut Game, slot: Slot, message: &str, sound: SoundIndex) {
    let sound = if sound == SoundIndex::NONE { game.engine.sound(MESSAGE_SOUND) } else { sound };
    game.center_print(slot, message);
    game.engine.unicast(slot, Message::Sound(Sound::new(sound, Channel::Voice), slot.entity(), None));
}

fn message_of(game: &Game, thing: ThingId) -> String {
    text::from_bytes(game.states.get::<World>().fixtures[thing.index()].message.as_deref().unwrap_or_default())
}
