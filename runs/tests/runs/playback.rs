use jump_runs::replay::*;

use crate::fixture;

#[test]
fn the_status_is_that_of_the_moment() {
    let playback = Playback::new(fixture::replay());
    let [before, after] = [-500.0, 800.0].map(|ms| playback.status_at(ms));
    assert_eq!((before.checkpoints, before.weapon), (Tally { done: 0, total: 1 }, None));
    assert_eq!((after.checkpoints, after.weapon), (Tally { done: 1, total: 1 }, Some(Weapon::RocketLauncher)));
    assert_eq!([-500.0, 1000.0, 2000.0].map(|ms| playback.distance_at(ms)), [0.0, 250.0, 498.0]);
    assert_eq!(playback.splits(), [800.0]);
    assert_eq!([-500.0, 750.5, 2500.0].map(|ms| playback.timer_at(ms)), [0, 750, 2000]);
}

#[test]
fn a_rocket_flies_from_its_shot_to_its_explosion() {
    let playback = Playback::new(fixture::replay());
    let x_at = |ms| playback.projectiles_at(ms).map(|rocket| rocket.origin[0].round()).next();
    assert_eq!([199.0, 200.0, 400.0, 600.0].map(x_at), [None, Some(300.0), Some(430.0), None]);
    assert_eq!([100.0, 200.0, 450.0, 1500.0].map(|ms| playback.status_at(ms).gun_frame(ms)), [13, 6, 8, 13]);
}

#[test]
fn each_event_and_teleport_falls_in_exactly_one_frame() {
    let playback = Playback::new(fixture::replay());
    let frames = || (-11..30).map(|tenth| f64::from(tenth * 100));
    assert!(frames().flat_map(|ms| playback.events_between(ms, ms + 100.0)).eq(playback.events.iter()));
    assert_eq!(frames().filter(|&ms| playback.snaps_between(ms + 100.0, ms)).collect::<Vec<_>>(), [1400.0]);
}

#[test]
fn an_old_replays_grenade_bursts_in_the_air_unless_it_had_come_to_rest() {
    let burst = |last_bounce| {
        let (shot, weapon, origin) = (1, Weapon::GrenadeLauncher, [0; 3]);
        let events = [
            (150, EventKind::Shot { shot, weapon, origin, velocity: [800; 3] }),
            (200, EventKind::Bounce { shot, origin, velocity: last_bounce }),
            (300, EventKind::Explosion { shot, weapon, origin }),
        ];
        let events = events.map(|(sample, kind)| Event { sample, kind });
        Playback::new(Replay { events: events.into_iter().collect(), ..fixture::replay() }).burst_of(&events[2])
    };
    assert_eq!([burst([0; 3]), burst([0, 0, 900])], [Some(jump_wire::Burst::Grenade), Some(jump_wire::Burst::Rocket)]);
}
