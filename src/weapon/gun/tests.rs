use super::*;
use crate::weapon::catalog::Ammo;

const UNHURRIED: Pace = Pace { launcher_delay_ms: 500, has_fast_rockets: false, rules: Rules::CURRENT };

/// Holds the trigger for some frames and then lets go. Returns each action with the frame that it came in.
fn actions(weapon: Weapon, pace: Pace, held_frames: u32, frames: u32) -> Vec<(u32, Action)> {
    let mut inventory = Inventory::default();
    for ammo in Ammo::ALL {
        inventory.add(ammo, u16::MAX);
    }
    let mut gun = Gun::default();
    gun.take_up(weapon);
    gun.server_frame(&inventory, pace);
    let step = |frame| {
        let early = gun.command(100, frame < held_frames).then(|| gun.step(&inventory, pace)).flatten();
        Some((frame, early.or(gun.server_frame(&inventory, pace))?))
    };
    (0..frames).filter_map(step).collect()
}

fn shot_frames(weapon: Weapon, pace: Pace, frames: u32) -> Vec<u32> {
    let shots = actions(weapon, pace, frames, frames).into_iter().filter(|(_, action)| *action != Action::Charge);
    shots.map(|(frame, _)| frame).collect()
}

#[test]
fn each_weapon_repeats_at_its_own_rate() {
    use Weapon::*;
    let rates = [(Blaster, 5), (Shotgun, 12), (SuperShotgun, 12), (Railgun, 16), (RocketLauncher, 9)];
    for (weapon, every) in rates.into_iter().chain([(GrenadeLauncher, 12), (Hyperblaster, 1), (Machinegun, 1)]) {
        assert_eq!(shot_frames(weapon, UNHURRIED, 40), (0..40).step_by(every).collect::<Vec<_>>(), "{weapon:?}");
    }
    assert_eq!(shot_frames(Bfg, UNHURRIED, 40), [8, 33]);
}

#[test]
fn fast_rockets_are_held_back_only_by_the_launcher_delay() {
    let fast = |launcher_delay_ms| Pace { launcher_delay_ms, has_fast_rockets: true, ..UNHURRIED };
    assert_eq!(shot_frames(Weapon::RocketLauncher, fast(500), 12), [0, 5, 10]);
    assert_eq!(shot_frames(Weapon::RocketLauncher, fast(0), 4), [0, 1, 2, 3]);
}

#[test]
fn the_chaingun_spins_up() {
    let rounds = actions(Weapon::Chaingun, UNHURRIED, 20, 20).into_iter().map(|(_, action)| match action {
        Action::Fire { rounds, .. } => rounds,
        _ => 0,
    });
    assert_eq!(rounds.collect::<Vec<_>>(), [[1; 4].as_slice(), &[2; 5], &[3; 11]].concat());
}

#[test]
fn a_grenade_cooks_in_the_hand_until_it_is_let_go_or_explodes() {
    assert_eq!(actions(Weapon::HandGrenade, UNHURRIED, 1, 60), [(12, Action::Throw { fuse: 31 })]);
    assert_eq!(actions(Weapon::HandGrenade, UNHURRIED, 31, 60), [(32, Action::Throw { fuse: 11 })]);
    assert_eq!(actions(Weapon::HandGrenade, UNHURRIED, 99, 99), [(43, Action::Throw { fuse: 0 })]);
}
