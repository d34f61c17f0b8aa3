use glam::Vec3;
use jump_ffi::{EntityId, MoveFlags, MoveState};

use super::*;

/// A client whose commands reach a timer at chosen times.
struct Runner {
    timer: Timer,
    body: Body,
    forward: i16,
    rules: Rules,
    sent_at_us: u64,
    now: Moment,
    jitter_ms: u64,
    random: fastrand::Rng,
}

impl Runner {
    fn start() -> Self {
        let mut timer = Timer::default();
        timer.start(8, Moment::default());
        let random = fastrand::Rng::with_seed(1);
        let body = Body { ground: Some(EntityId::WORLD), ..Body::default() };
        Self {
            timer,
            body,
            forward: 400,
            rules: Rules::CURRENT,
            sent_at_us: 0,
            now: Moment::default(),
            jitter_ms: 0,
            random,
        }
    }

    /// Sends `count` commands of `msec`, one every `every_us` of real time.
    fn send(&mut self, count: u32, msec: u8, every_us: u64) -> &mut Self {
        for _ in 0..count {
            self.sent_at_us += every_us;
            let arrival = self.sent_at_us + self.random.u64(0..=self.jitter_ms * 1000);
            self.now = Moment { wall: arrival.max(self.now.wall), awake: arrival.max(self.now.wall) };
            self.count(msec);
        }
        self
    }

    fn count(&mut self, msec: u8) {
        let command = UserCmd { msec, forward: self.forward, ..UserCmd::default() };
        self.timer.count(&command, &self.body, self.now, self.rules);
        let freeze = &mut self.body.movement.time;
        *freeze = freeze.saturating_sub((msec / 8).max(1));
    }

    /// Sends commands of these lengths, over and over, until a freeze of so many steps is over.
    fn sit_out(&mut self, flags: MoveFlags, time: u8, lengths: &[u8]) -> &mut Self {
        self.body.movement = MoveState { flags, time, ..MoveState::default() };
        for &msec in lengths.iter().cycle() {
            if self.send(1, msec, 1000 * u64::from(msec)).body.movement.time == 0 {
                break;
            }
        }
        self
    }

    fn play(&mut self, count: u32) -> &mut Self {
        self.send(count, 8, 8000)
    }

    /// Holds back `count` commands, and sends them at once.
    fn burst(&mut self, count: u32) -> &mut Self {
        self.send(1, 8, 8000 * u64::from(count)).send(count - 1, 8, 0)
    }

    fn finish(&mut self) -> (u32, Clock, Option<Unranked>) {
        assert!(self.timer.finish(self.now));
        let timing = self.timer.take_result().unwrap();
        let (time, clock) = timing.ranked(Team::Hard);
        (time.ms(), clock, timing.unranked)
    }
}

#[test]
fn jitter_never_changes_the_time() {
    for seed in 0..50 {
        let mut runner = Runner { jitter_ms: 80, random: fastrand::Rng::with_seed(seed), ..Runner::start() };
        assert_eq!(runner.play(373).finish(), (2984, Clock::Command, None));
    }
}

#[test]
fn the_starting_command_is_free_up_to_50_ms() {
    let mut timer = Timer::default();
    for (msec, elapsed) in [(8, 0), (50, 0), (250, 200)] {
        timer.start(msec, Moment::default());
        assert_eq!(timer.elapsed().ms(), elapsed);
    }
}

#[test]
fn fast_and_slow_motion_get_the_slower_clock() {
    assert_eq!(Runner::start().send(373, 8, 5333).finish(), (2984, Clock::Command, None));
    assert_eq!(Runner::start().send(373, 8, 13_333).finish(), (4973, Clock::Wall, None));
}

#[test]
fn a_client_that_drops_each_fraction_keeps_its_command_clock_for_an_hour() {
    assert_eq!(Runner::start().send(400_000, 8, 8999).finish(), (3_200_000, Clock::Command, None));
}

#[test]
fn allowance_cannot_be_saved_up() {
    assert_eq!(Runner::start().play(10_000).send(250, 8, 16_000).finish(), (82_000 + 250 * 7, Clock::Charged, None));
}

#[test]
fn slow_motion_is_not_undone_by_catching_up() {
    let (ms, clock, _) = Runner::start().send(500, 8, 16_000).send(1000, 8, 4000).finish();
    assert_eq!(clock, Clock::Charged);
    assert!(ms > 12_000 + 3000, "{ms}");
}

#[test]
fn a_stall_costs_nothing() {
    assert_eq!(Runner::start().play(100).burst(250).play(100).finish(), (3600, Clock::Command, None));
}

#[test]
fn an_outage_is_charged_no_more_than_it_lost() {
    for every_us in [8000, 8333, 8930] {
        let mut runner = Runner::start();
        let (ms, clock, _) = runner.send(700, 8, every_us).send(1, 8, 350_000).send(700, 8, every_us).finish();
        assert_eq!(clock, Clock::Charged);
        assert!((200..=350).contains(&(ms - 1401 * 8)), "{ms}");
    }
}

#[test]
fn a_wait_that_a_mover_spared_counts_from_a_frame_on_and_not_on_top_of_the_lag() {
    for (spared, outage_us, charge) in [(99, 8000, 0), (100, 8000, 100), (500, 309_000, 500), (100, 309_000, 300)] {
        let mut runner = Runner::start();
        runner.play(99).timer.charge_wait(spared);
        assert_eq!(runner.send(1, 8, outage_us).finish().0, 800 + charge);
    }
}

#[test]
fn a_stalled_server_charges_nobody() {
    let mut runner = Runner::start();
    runner.play(100);
    runner.now.wall += 800_000;
    (0..100).for_each(|_| runner.count(8));
    assert_eq!(runner.finish(), (1600, Clock::Command, None));
}

#[test]
fn only_a_sustained_frame_rate_unranks() {
    let unranked = |runner: &mut Runner| runner.finish().2;
    assert_eq!(unranked(Runner::start().play(200).send(500, 4, 4000).play(200)), Some(Unranked::FpsTooHigh));
    assert_eq!(unranked(Runner::start().send(40, 66, 66_000)), Some(Unranked::FpsTooLow));
    assert_eq!(unranked(Runner::start().send(200, 3, 3000)), Some(Unranked::FpsTooHigh));
    assert_eq!(unranked(Runner::start().send(40, 50, 50_000).send(1, 250, 250_000).send(40, 50, 50_000)), None);
    assert_eq!(unranked(Runner::start().play(200).send(1, 0, 0).play(200).send(60, 33, 33_000).play(200)), None);
}

#[test]
fn slow_commands_are_excused_only_where_they_gain_nothing() {
    let minimised = |change: fn(&mut Runner)| {
        let mut runner = Runner::start();
        runner.play(100).forward = 0;
        runner.body.movement.gravity = 800;
        change(&mut runner);
        runner.send(20, 100, 100_000).finish().2
    };
    assert_eq!(minimised(|_| {}), None);
    assert_eq!(minimised(|runner| (runner.body.ground, runner.body.water_level) = (None, 3)), None);
    assert_eq!(minimised(|runner| runner.forward = 1), Some(Unranked::FpsTooLow));
    assert_eq!(minimised(|runner| runner.body.ground = None), Some(Unranked::FpsTooLow));
    assert_eq!(minimised(|runner| runner.body.velocity = Vec3::X * 400.0), Some(Unranked::FpsTooLow));
    assert_eq!(minimised(|runner| runner.rules = Rules::V1), Some(Unranked::FpsTooLow));
}

#[test]
fn idle_commands_do_not_hide_a_high_rate() {
    let mut runner = Runner::start();
    for _ in 0..5 {
        runner.send(100, 4, 4000).forward = 0;
        runner.send(2, 250, 250_000).forward = 400;
    }
    assert_eq!(runner.finish().2, Some(Unranked::FpsTooHigh));
}

fn charge_for(rules: Rules, freezes: &[(MoveFlags, u8, &[u8])]) -> u32 {
    let mut runner = Runner { rules, ..Runner::start() };
    runner.send(60, 16, 16_000);
    for &(flags, steps, lengths) in freezes {
        runner.sit_out(flags, steps, lengths);
    }
    runner.send(60, 16, 16_000).finish().0 - runner.timer.elapsed().ms()
}

#[test]
fn a_freeze_is_charged_what_the_whole_of_it_fell_short_by() {
    let teleport = |lengths| charge_for(Rules::V2, &[(MoveFlags::TIME_TELEPORT, 20, lengths)]);
    assert_eq!(teleport(&[7, 7, 7, 7, 7, 14]), 0);
    assert_eq!(teleport(&[6, 6, 6, 12]), 160 - 150);
    assert_eq!(teleport(&[7]), 160 - 140);
    assert_eq!(teleport(&[0]), 160);
    assert_eq!(teleport(&[33]), 0);
    let landing = |lengths| charge_for(Rules::V2, &[(MoveFlags::TIME_LAND, 18, lengths)]);
    assert_eq!([landing(&[7]), landing(&[6, 6, 6, 12]), landing(&[2])], [0, 0, 18 * 5]);
}

#[test]
fn long_commands_save_up_nothing_for_short_ones() {
    let mut ending_in_a_stride = [0; 20];
    ending_in_a_stride[19] = 152;
    assert_eq!(charge_for(Rules::V2, &[(MoveFlags::TIME_TELEPORT, 20, &ending_in_a_stride)]), 152);
    for flags in [MoveFlags::TIME_LAND, MoveFlags::TIME_TELEPORT] {
        assert_eq!(charge_for(Rules::V2, &[(flags, 20, &[15]), (MoveFlags::TIME_TELEPORT, 20, &[0])]), 160);
    }
}

#[test]
fn the_first_rules_charge_each_short_command() {
    assert_eq!(charge_for(Rules::V1, &[(MoveFlags::TIME_TELEPORT, 20, &[7, 7, 7, 7, 7, 14])]), 17);
    assert_eq!(charge_for(Rules::V1, &[(MoveFlags::TIME_LAND, 18, &[6, 7])]), 18);
}

#[test]
fn a_recall_takes_back_the_time_and_the_charges_since_its_store() {
    let mut runner = Runner::start();
    runner.play(200).timer.charge_wait(300);
    let stored = runner.timer.clone();
    runner.play(225).timer.charge_wait(900);
    assert_eq!(runner.timer.go_back_to(&stored, runner.now), 200);
    assert_eq!(runner.play(100).finish(), (2400 + 300, Clock::Charged, None));
    assert_eq!((runner.timer.timing().wall.ms(), runner.timer.recalls()), (2400, 1));
}

#[test]
fn recalls_do_not_hide_slow_motion() {
    let mut runner = Runner::start();
    for _ in 0..20 {
        let now = runner.send(18, 8, 16_000).now;
        let stored = runner.timer.stored(now);
        runner.timer.go_back_to(&stored, now);
    }
    assert_eq!(runner.finish(), (20 * 18 * 16, Clock::Wall, None));
}

#[test]
fn recalled_commands_do_not_hide_the_frame_rate_of_those_that_count() {
    let mut runner = Runner::start();
    for _ in 0..30 {
        let stored = runner.send(25, 2, 2000).timer.clone();
        let now = runner.send(100, 16, 16_000).now;
        runner.timer.go_back_to(&stored, now);
    }
    assert_eq!(runner.play(200).finish().2, Some(Unranked::FpsTooHigh));
}

#[test]
fn a_start_line_does_not_clean_a_practice_attempt() {
    let mut runner = Runner::start();
    runner.timer.resume_practice(RunTime::from_ms(500), &[], Moment::default());
    runner.timer.start(8, Moment::default());
    assert_eq!(runner.play(10).finish().2, Some(Unranked::Practice));
}

#[test]
fn a_start_line_does_not_hide_the_frame_rate_of_the_run_up() {
    let mut runner = Runner::start();
    for _ in 0..4 {
        runner.send(250, 2, 2000);
        runner.timer.start(2, runner.now);
    }
    assert_eq!(runner.play(300).finish().2, Some(Unranked::FpsTooHigh));
}
