//! Breaks the game on purpose, so that tests can watch it recover. Release builds do not have this.

use jump_ffi::{Bounds, Message, Slot, Solid, cs};
use jump_runs::Timestamp;
use jump_sql::finish::Finish;

use super::calendar::Shift;
use crate::command::{Args, Caller, Command, Outcome, Refusal};
use crate::game::{Feature, Game};
use crate::player::Moved;

/// `test_fault`, which needs the cvar `jump_test_faults`.
pub struct Faults;

#[derive(Default)]
pub(super) struct Armed {
    moves: bool,
    frames: bool,
}

impl Feature for Faults {
    fn commands(&self) -> &'static [Command] {
        const { &[Command::anyone(&["test_fault"], "<command|move|frames|limits|date <ms>>", "", fault)] }
    }

    fn after_move(&self, game: &mut Game, slot: Slot, _: &Moved) {
        assert!(!std::mem::take(&mut game.players[slot].states.get_mut::<Armed>().moves), "a fault in a move");
    }

    fn finishing(&self, game: &mut Game, _: Slot, finish: &mut Finish) {
        finish.run.date = Timestamp::from_ms(finish.run.date.ms() + game.states.get::<Shift>().0);
    }

    fn frame(&self, game: &mut Game) {
        assert!(!game.states.get::<Armed>().frames, "a fault in a frame");
    }
}

fn fault(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    game.engine.cvar("jump_test_faults").ok_or("That needs the cvar jump_test_faults.")?;
    match (args.keyword(0).as_str(), caller.slot()) {
        ("command", _) => panic!("a fault in a command"),
        ("move", Some(slot)) => game.players[slot].states.get_mut::<Armed>().moves = true,
        ("frames", _) => game.states.get_mut::<Armed>().frames = true,
        ("limits", _) => exceed_limits(game),
        ("date", _) => game.states.get_mut::<Shift>().0 = args.required::<i64>(1)? - Timestamp::now().ms(),
        _ => return Err(Refusal::Usage),
    }
    Ok(())
}

/// Each of these would stop the map or the process, if it reached the engine.
fn exceed_limits(game: &mut Game) {
    let engine = &mut game.engine;
    for number in 0..300 {
        let name = format!("surplus/{number}");
        let _ = (engine.model(&name), engine.sound(&name), engine.image(&name));
    }
    let entities: Vec<_> = std::iter::from_fn(|| engine.spawn()).collect();
    for &entity in &entities {
        engine.set_inline_model(entity, 200);
        engine.set_bounds(entity, Bounds::POINT.grown(64.0));
        engine.set_solid(entity, Solid::Brush);
        engine.link(entity);
    }
    let loud =
        jump_ffi::Sound { volume: 9.0, attenuation: -1.0, ..jump_ffi::Sound::new(1.into(), jump_ffi::Channel::Auto) };
    engine.play(loud, jump_ffi::EntityId::WORLD, None);
    engine.set_configstring(cs::END, b"beyond the last");
    engine.multicast(glam::Vec3::ZERO, jump_ffi::Audience::All, Message::CenterPrint(&[b'x'; 5000]));
    game.engine.print_to_console(format!("spawned {}\n", entities.len()).as_bytes());
}
