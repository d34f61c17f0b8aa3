use super::*;

/// A client whose commands reach a timer at chosen times.
struct Runner {
    timer: Timer,
    state: MoveState,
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
        Self { timer, state: MoveState::default(), sent_at_us: 0, now: Moment::default(), jitter_ms: 0, random }
    }

    /// Sends `count` commands of `msec`, one every `every_us` of real time.
    fn send(&mut self, count: u32, msec: u8, every_us: u64) -> &mut Self {
        for _ in 0..count {
            self.sent_at_us += every_us;
            let arrival = self.sent_at_us + self.random.u64(0..=self.jitter_ms * 1000);
            self.now = Moment { wall: arrival.max(self.now.wall), world: arrival.max(self.now.wall) };
            self.timer.count(msec, &self.state, self.now);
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

    fn near_mover(&mut self) -> &mut Self {
        self.timer.affected_by_world();
        self
    }

    fn finish(&mut self) -> (u32, Clock, Option<Unranked>) {
        assert!(self.timer.finish(self.now));
        let timing = self.timer.take_result().unwrap();
        let (time, clock) = timing.ranked(Team::Hard);
        (time.ms(), clock, timing.unranked)
    }
}

#[test]
fn jitter_never_changes_the_time_even_on_a_lift() {
    for seed in 0..50 {
        let mut runner = Runner { jitter_ms: 80, random: fastrand::Rng::with_seed(seed), ..Runner::start() };
        assert_eq!(runner.near_mover().play(373).finish(), (2984, Clock::Command, None));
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
    assert_eq!(Runner::start().play(10_000).send(250, 8, 16_000).finish(), (84_000, Clock::Wall, None));
}

#[test]
fn slow_motion_is_not_undone_by_catching_up() {
    let (ms, clock, _) = Runner::start().send(500, 8, 16_000).send(1000, 8, 4000).finish();
    assert_eq!(clock, Clock::Charged);
    assert!(ms > 12_000 + 3000, "{ms}");
}

#[test]
fn a_stall_costs_nothing_away_from_movers() {
    assert_eq!(Runner::start().play(100).burst(250).play(100).finish(), (3600, Clock::Command, None));
}

#[test]
fn frames_that_pass_at_a_mover_are_charged_and_never_refunded() {
    let result = Runner::start().play(100).near_mover().burst(125).play(100).burst(40).play(100).finish();
    assert_eq!(result, (3720 + 900 + 300, Clock::Charged, None));
}

#[test]
fn running_ahead_first_buys_no_frames() {
    let result = Runner::start().send(125, 8, 0).near_mover().send(1, 8, 1_008_000).play(100).finish();
    assert_eq!(result, (1808 + 1000, Clock::Charged, None));
}

#[test]
fn a_stalled_server_charges_nobody() {
    let mut runner = Runner::start();
    runner.near_mover().play(100);
    let after_stall = Moment { wall: runner.now.wall + 800_000, ..runner.now };
    (0..100).for_each(|_| runner.timer.count(8, &MoveState::default(), after_stall));
    runner.now = after_stall;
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
fn empty_commands_pay_for_the_freeze_that_they_skip() {
    let mut runner = Runner::start();
    runner.send(60, 16, 16_000).state = MoveState { flags: MoveFlags::TIME_TELEPORT, time: 20, ..MoveState::default() };
    runner.send(20, 0, 0).state = MoveState::default();
    assert_eq!(runner.send(60, 16, 16_000).finish(), (1920 + 160, Clock::Charged, None));
}

#[test]
fn a_start_line_does_not_clean_a_practice_attempt() {
    let mut runner = Runner::start();
    runner.timer.resume_practice(RunTime::from_ms(500), &[], 0);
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
