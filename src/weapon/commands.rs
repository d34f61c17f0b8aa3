//! Choosing a weapon.

use jump_ffi::Slot;
use jump_runs::replay::Weapon;

use super::catalog::{self, spec};
use super::{Arsenal, Hand, arsenal, is_armed, jetpack, pace, power_armor};
use crate::command::{Args, Command, Outcome, Refusal};
use crate::game::Game;
use crate::player::catch_up;
use crate::world::Condition;

pub(super) const ALL: &[Command] = &[
    Command::player(&["use"], "<item>", "Takes up a weapon, or switches the jetpack or power armour", use_item),
    Command::player(&["weapnext"], "", "Takes up the next weapon", next),
    Command::player(&["weapprev"], "", "Takes up the previous weapon", previous),
    Command::player(&["weaplast"], "", "Takes up the weapon that you held before", last),
    Command::player(&["drop", "invdrop"], "", "", drop_item),
];

/// All that a player can do to their arsenal other than by usercmds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Choose(Weapon),
    Hand(Hand),
    ToggleJetpack,
    TogglePowerArmor,
}

/// Carries out an order, if the player has what it takes.
pub fn obey(game: &mut Game, slot: Slot, order: Order) {
    game.raise(slot, order);
    let arsenal = arsenal(game, slot);
    match order {
        Order::Choose(weapon) if arsenal.inventory.can_fire(weapon) => arsenal.gun.choose(weapon),
        Order::Choose(_) => {}
        Order::Hand(hand) => arsenal.hand = hand,
        Order::ToggleJetpack => jetpack::toggle(game, slot),
        Order::TogglePowerArmor => power_armor::toggle(game, slot),
    }
}

pub(super) fn hand_setting(game: &Game, slot: Slot) -> Hand {
    match game.players[slot].userinfo.hand {
        1 => Hand::Left,
        2 => Hand::Centre,
        _ => Hand::Right,
    }
}

pub(super) fn follow_hand_setting(game: &mut Game, slot: Slot) {
    let hand = hand_setting(game, slot);
    if hand != arsenal(game, slot).hand {
        obey(game, slot, Order::Hand(hand));
    }
}

fn use_item(game: &mut Game, slot: Slot, args: &Args) -> Outcome {
    catch_up(game, slot);
    let (name, arsenal) = (args.text_from(0), game.players[slot].states.get::<Arsenal>());
    let powers = game.players[slot].states.get::<Condition>().powers;
    let order = match catalog::named(name) {
        _ if name.is_empty() => return Err(Refusal::Usage),
        // As in `Use_Weapon`, this does not call off a switch to another.
        Some(weapon) if weapon == arsenal.gun.weapon() => return Ok(()),
        Some(weapon) if arsenal.inventory.can_fire(weapon) => Order::Choose(weapon),
        Some(weapon) if arsenal.inventory.holds(weapon) => {
            return Err(format!("You have too little ammunition for the {}.", spec(weapon).name).into());
        }
        None if name.eq_ignore_ascii_case("jetpack") && arsenal.jetpack.has_fuel() => Order::ToggleJetpack,
        None if power_armor::named(name).is_some_and(|armor| powers.holds(armor)) => Order::TogglePowerArmor,
        _ => return Err(format!("You have no {name}.").into()),
    };
    order_if_armed(game, slot, order)
}

fn next(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    cycle(game, slot, 1)
}

fn previous(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    cycle(game, slot, Weapon::ALL.len() - 1)
}

/// Counts from the weapon in hand, as `Cmd_WeapNext_f` does, so two clicks in one frame make one step.
fn cycle(game: &mut Game, slot: Slot, stride: usize) -> Outcome {
    catch_up(game, slot);
    let in_hand = arsenal(game, slot).gun.weapon() as usize;
    let others = (1..Weapon::ALL.len()).map(|step| Weapon::ALL[(in_hand + step * stride) % Weapon::ALL.len()]);
    offer_first(game, slot, others)
}

fn last(game: &mut Game, slot: Slot, _: &Args) -> Outcome {
    catch_up(game, slot);
    let weapon = arsenal(game, slot).gun.previous();
    offer_first(game, slot, [weapon])
}

/// Classic's `kill` takes the blaster out of the inventory, so records were set with a wheel that passes over it.
fn offer_first(game: &mut Game, slot: Slot, weapons: impl IntoIterator<Item = Weapon>) -> Outcome {
    let pace = pace(game);
    let Arsenal { gun, inventory, .. } = arsenal(game, slot);
    let weapon = weapons.into_iter().find(|&weapon| weapon != Weapon::Blaster && inventory.can_fire(weapon));
    let weapon = weapon.filter(|&weapon| gun.gives_way_to(weapon, pace));
    weapon.map_or(Ok(()), |weapon| order_if_armed(game, slot, Order::Choose(weapon)))
}

/// A spectator's mouse wheel sends these too, and needs no answer.
fn order_if_armed(game: &mut Game, slot: Slot, order: Order) -> Outcome {
    if is_armed(game, slot) {
        obey(game, slot, order);
    }
    Ok(())
}

fn drop_item(_: &mut Game, _: Slot, _: &Args) -> Outcome {
    Err("Nothing can be dropped here.".into())
}
