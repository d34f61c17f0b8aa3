//! Getting around a map without playing it: `noclip`, `god` and `goto`.

use glam::Vec3;
use jump_ffi::Slot;
use jump_runs::Team;

use super::{require_easy, rewind};
use crate::command::{Args, Command, Outcome};
use crate::game::{Feature, Game};
use crate::player::{self, Body, Mode, Spot};
use crate::world::{self, Condition, Immunity};

/// Flying through walls, past hazards and to other players.
pub struct Flight;

impl Feature for Flight {
    fn commands(&self) -> &'static [Command] {
        const {
            &[
                Command::player(&["noclip"], "", "Flies through walls on Easy, touching nothing; or lands", noclip),
                Command::player(&["god"], "", "Takes no damage on Easy until your next spawn; or takes it again", god),
                Command::player(&["goto"], "<player>", "Moves you to a player, on Easy or as a spectator", goto),
            ]
        }
    }
}

fn noclip(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    require_easy(game, slot, "noclip")?;
    let body = game.players[slot].body;
    let (mode, why) = match body.mode {
        Mode::Walking => (Mode::Flying, "Noclip is on."),
        Mode::Flying => (Mode::Walking, "Noclip is off."),
        Mode::Dead => return Err("You cannot fly while dead.".into()),
    };
    let spot = room_for(game, slot, Body { mode, ..body }).ok_or("There is no room to land here.")?;
    player::put(game, slot, spot, why);
    Ok(())
}

fn god(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    require_easy(game, slot, "god")?;
    let Immunity(is_on) = game.players[slot].states.get_mut();
    *is_on = !*is_on;
    let line = if *is_on { "Nothing can hurt you." } else { "You can be hurt again." };
    game.tell(slot, line);
    Ok(())
}

fn goto(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    if game.players[slot].team == Some(Team::Hard) {
        require_easy(game, slot, "goto")?;
    }
    let target = &game.players[game.players.named(args.text_from(0), Some(slot))?];
    let origin = target.is_present().then_some(target.body.origin).ok_or("That player is still loading the map.")?;
    let name = target.name.to_text();
    set_down(game, slot, origin, &format!("You are with {name}."))
        .ok_or(format!("There is no room where {name} is."))?;
    Ok(())
}

/// Puts a player somewhere at rest, and tells them `why`. `undo` takes it back. `None` if there is no room.
pub fn set_down(game: &mut Game, slot: Slot, origin: Vec3, why: &str) -> Option<()> {
    let body = Body { origin, velocity: Vec3::ZERO, ground: None, ..game.players[slot].body };
    let spot = room_for(game, slot, body)?;
    let present = rewind::present(game, slot);
    rewind::allow_undo(game, slot, present);
    player::put(game, slot, spot, why);
    Some(())
}

fn room_for(game: &mut Game, slot: Slot, body: Body) -> Option<Spot> {
    let gains = game.players[slot].states.get::<Condition>().gains.clone();
    world::as_met_with(game, &gains, |game| Spot::near(game, body))
}
