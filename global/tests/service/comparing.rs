//! The gap between two runs, and what is said of it.

use std::f32::consts::TAU;

use jump_global::records::paths::Paths;
use jump_runs::replay::{Header, Replay, Sample, Span};
use jump_runs::{Clock, Run, RunTime};

use crate::fixture::*;

/// Where a route is after so many milliseconds at its usual pace.
type Route = fn(f64) -> [f32; 3];

const STRAIGHT: Route = |ms| [(ms * 0.3) as f32, 0.0, 0.0];
/// The same lap every two seconds.
const LAPS: Route = |ms| circle(ms / 2000.0, 200.0);
/// Loops that cross each other, and drift so slowly that the whole never repeats.
const WINDING: Route = |ms| {
    let [near, far] = [circle(ms / 3100.0, 200.0), circle(ms / 47_300.0, 1500.0)];
    [near[0] + far[0], near[1] - far[1], 40.0 * circle(ms / 700.0, 1.0)[1].abs()]
};

fn circle(turns: f64, radius: f32) -> [f32; 3] {
    let (sin, cos) = (turns.fract() as f32 * TAU).sin_cos();
    [radius * cos, radius * sin, 0.0]
}

/// A run of this time, which is `progress(ms)` along a route at each moment.
fn along(route: Route, time_ms: u32, progress: impl Fn(u32) -> f64) -> Replay {
    let sample = |at| Sample { at, origin: route(progress(at)).map(|x| (x * 8.0).round() as i16), ..Sample::default() };
    let moments = (0..time_ms).step_by(40).chain([time_ms]);
    let span = Span { start: 0, finish: Some(time_ms.div_ceil(40)), zero_at: 0 };
    let header = Header::new(run("Ann", "lane", time_ms), span, None);
    Replay { header, path: moments.map(sample).collect(), events: Default::default(), inputs: None }
}

fn steady(route: Route, time_ms: u32) -> Replay {
    along(route, time_ms, f64::from)
}

fn with_stop(route: Route, moving_ms: u32, at_ms: u32, stop_ms: u32) -> Replay {
    along(route, moving_ms + stop_ms, |ms| f64::from(ms - ms.saturating_sub(at_ms).min(stop_ms)))
}

/// As classic records a run along the straight: ten frames a second, without the start or the last two tenths.
fn imported_straight(time_ms: u32) -> Replay {
    let frame = |n: u32| {
        let numbers = [[0.0; 3], STRAIGHT(f64::from(n * 100) * 3000.0 / f64::from(time_ms))].concat();
        numbers.into_iter().flat_map(f32::to_le_bytes).chain([0; 4])
    };
    let demo: Vec<u8> = (1..(time_ms - 100).div_ceil(100)).flat_map(frame).collect();
    Replay::from_classic(imported("Old", "lane", time_ms), &demo).unwrap()
}

fn gaps(own: &Replay, other: &Replay) -> Vec<(u32, i64)> {
    let paths = Paths::of(own, Some(other));
    paths.path.iter().map(|point| point.ms).zip(paths.behind_ms.unwrap()).collect()
}

fn findings(own: &Replay, other: &Replay) -> Vec<(u32, u32, i64)> {
    Paths::of(own, Some(other)).findings.iter().map(|found| (found.from_ms, found.to_ms, found.lost_ms)).collect()
}

#[test]
fn against_an_imported_run_the_gap_is_an_estimate_that_ends_at_the_difference_of_the_times() {
    let own = along(STRAIGHT, 3320, |ms| f64::from(ms) * 3000.0 / 3320.0);
    for (time_ms, difference) in [(2984, 336), (3328, -8)] {
        let other = imported_straight(time_ms);
        assert!(other.finish_moment() < f64::from(time_ms - 120));
        assert!(Paths::of(&own, Some(&other)).is_estimate);
        assert_eq!(gaps(&own, &other).last(), Some(&(3320, difference)));
        assert_eq!(gaps(&other, &own).last(), Some(&(time_ms, -difference)));
        for (ms, gap) in gaps(&own, &other).into_iter().skip(5) {
            assert!((gap - difference * i64::from(ms) / 3320).abs() < 15, "{gap} at {ms}");
        }
    }
    assert_eq!(findings(&own, &imported_straight(3328)), []);
    assert!(!Paths::of(&own, Some(&own)).is_estimate);
}

#[test]
fn charged_time_comes_at_the_finish_and_is_no_finding() {
    let (honest, mut slow) = (steady(WINDING, 13_088), steady(WINDING, 13_088));
    let time = RunTime::from_ms(16_360);
    slow.header.run = Run { time, wall_time: time, clock: Clock::Wall, ..slow.header.run };
    assert!(gaps(&slow, &honest).ends_with(&[(13_088, 0), (16_360, 3272)]));
    assert!(gaps(&honest, &slow).ends_with(&[(13_088, 0), (13_088, -3272)]));
    let paths = Paths::of(&slow, Some(&honest));
    assert_eq!((paths.charged_ms, paths.against_charged_ms, paths.findings), (3272, 0, vec![]));
}

#[test]
fn a_stop_is_found_whole_on_straight_winding_repeating_and_long_routes() {
    for (route, time_ms) in [(STRAIGHT, 4000), (LAPS, 12_000), (WINDING, 30_000), (LAPS, 200_000), (WINDING, 600_000)] {
        let at_ms = time_ms * 3 / 5;
        let (stopped, steady) = (with_stop(route, time_ms, at_ms, 944), steady(route, time_ms));
        for (ms, gap) in gaps(&stopped, &steady) {
            assert!((gap - i64::from(ms.saturating_sub(at_ms).min(944))).abs() <= 25, "{gap} at {ms} of {time_ms}");
        }
        let slack = 80 + time_ms / 1000;
        let [(from_ms, to_ms, lost_ms)] = findings(&stopped, &steady)[..] else { panic!("not one in {time_ms}") };
        assert!((lost_ms - 944).abs() <= 3, "{lost_ms} of {time_ms}");
        assert!(from_ms.abs_diff(at_ms) <= slack && to_ms.abs_diff(at_ms + 944) <= slack, "{from_ms} to {to_ms}");
        let [(_, _, gained_ms)] = findings(&steady, &stopped)[..] else { panic!("not one in {time_ms}") };
        assert!((gained_ms + 944).abs() <= 3, "{gained_ms} of {time_ms}");
        assert!(gaps(&stopped, &stopped).iter().all(|&(_, gap)| gap == 0), "{time_ms}");
    }
}

#[test]
fn going_back_and_doing_a_stretch_again_costs_what_it_took() {
    // Back for 10 s, and forward again.
    let again = along(WINDING, 140_000, |ms| f64::from(ms - 2 * ms.saturating_sub(60_000).min(10_000)));
    for (ms, gap) in gaps(&again, &steady(WINDING, 120_000)) {
        let expected = if ms < 50_000 { 0 } else { 20_000 };
        assert!((50_000..=80_000).contains(&ms) || (gap - expected).abs() <= 25, "{gap} at {ms}");
    }
}

#[test]
fn a_millisecond_is_no_finding_and_a_slower_pace_is_one_for_the_whole_run() {
    let paced = |time_ms| along(WINDING, time_ms, move |ms| f64::from(ms) * 20_000.0 / f64::from(time_ms));
    assert_eq!(findings(&paced(20_001), &paced(20_000)), []);
    assert_eq!(findings(&paced(21_000), &paced(20_000)), [(0, 21_000, 1000)]);
}

#[test]
fn a_run_is_not_compared_with_one_on_another_map() {
    on_each_database(|world| {
        let [own, other] = ["lane", "pit"].map(|map| world.submit(with_replay(&run("Ann", map, 3000))).id);
        let words = "a run on lane cannot be compared with one on pit";
        assert_eq!(refusal(world.public.get(&format!("/runs/{own}/path?against={other}"))), (400, words.into()));
        let (status, page) = world.fetch(&format!("/runs/{own}?against={other}"));
        assert!(status == 400 && page.contains(words), "{page}");
    });
}
