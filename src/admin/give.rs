//! Equipment for a player who is trying out a map.

use jump_runs::Team;
use jump_runs::replay::Weapon;

use crate::command::{Args, Caller, Outcome, Refusal};
use crate::game::Game;
use crate::weapon::{self, Arsenal};
use crate::world::{Condition, Pickup};

const KINDS: [&str; 5] = ["weapons", "ammo", "armor", "health", "jetpack"];

pub(super) fn give(game: &mut Game, caller: Caller, args: &Args) -> Outcome {
    let word = args.keyword(0);
    let wants = |kind: &str| word == kind || word == "all";
    if !KINDS.into_iter().any(wants) {
        return Err(Refusal::Usage);
    }
    let slot = match args.text_from(1) {
        "" => caller.slot().ok_or(Refusal::Usage)?,
        name => game.players.named(name, caller.slot())?,
    };
    let (player, full_health) = (&mut game.players[slot], game.level.map.msets.health);
    if player.team != Some(Team::Easy) || !player.states.get::<Condition>().vitals.is_alive() {
        return Err("\"give\" is for practice: the player must be alive on Easy.".into());
    }
    let weapons = || Weapon::ALL.into_iter().filter(|&weapon| !matches!(weapon, Weapon::Blaster | Weapon::Grapple));
    if wants("weapons") {
        weapons().for_each(|weapon| player.states.get_mut::<Arsenal>().issue(weapon));
    }
    let vitals = &mut player.states.get_mut::<Condition>().vitals;
    if wants("armor") {
        vitals.fill_armor();
    }
    if wants("health") {
        vitals.health = vitals.health.max(full_health);
    }
    if wants("ammo") {
        // Hand grenades are their own ammunition, and the launcher's.
        weapons().for_each(|kind| weapon::give(game, slot, Pickup::Ammo { weapon: kind, count: i32::MAX }));
    }
    if wants("jetpack") {
        weapon::give(game, slot, Pickup::Jetpack);
    }
    game.tell(slot, format!("Given: {word}."));
    if caller.slot() != Some(slot) {
        game.reply(caller, format!("Given to {}: {word}.", game.players[slot].name.to_text()));
    }
    Ok(())
}
