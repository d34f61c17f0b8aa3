//! Scripted input that finishes a course.

/// What to press, command by command, from a standstill at the spawn point.
///
/// Movement depends on the commands alone, so a route needs no feedback and always takes the same time.
#[derive(Clone, Debug, Default)]
pub struct Route {
    steps: Vec<Step>,
}

/// One command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// Where to look, in degrees anticlockwise from +x.
    pub yaw: f32,
    /// In degrees downward.
    pub pitch: f32,
    pub forward: i16,
    /// To the right.
    pub side: i16,
    /// Whether jump is held.
    pub jump: bool,
}

impl Route {
    /// The length of each command in milliseconds.
    pub const MSEC: u8 = 8;
    /// How hard a key pushes.
    const KEY: i16 = 400;

    /// Every command in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Runs in one direction for a time.
    pub(crate) fn run(self, yaw: f32, ms: usize) -> Self {
        self.strafe(yaw, yaw, 0, ms)
    }

    /// Jumps, then runs on for a time that includes the flight.
    pub(crate) fn leap(self, yaw: f32, ms: usize) -> Self {
        self.jumping(|route| route.run(yaw, ms))
    }

    /// Turns evenly, with forward held and a strafe key: 1 is right, and -1 left.
    pub(crate) fn strafe(self, from: f32, to: f32, side: i16, ms: usize) -> Self {
        let step = Step { forward: Self::KEY, side: side * Self::KEY, ..Step::default() };
        self.each(ms, |share| Step { yaw: from + (to - from) * share, ..step })
    }

    /// One strafe jump. Its time ends just before the landing, so that the next is pressed by then.
    pub(crate) fn hop(self, from: f32, to: f32, side: i16, ms: usize) -> Self {
        self.jumping(|route| route.strafe(from, to, side, ms))
    }

    /// Turns on the spot, from facing +x.
    pub(crate) fn look(self, yaw: f32, ms: usize) -> Self {
        self.each(ms, |share| Step { yaw: yaw * share, ..Step::default() })
    }

    /// Pushes towards +x, looking up.
    pub(crate) fn climb(self, ms: usize) -> Self {
        self.each(ms, |share| Step {
            pitch: -40.0 * (8.0 * share.min(1.0 - share)).min(1.0),
            forward: Self::KEY,
            ..Step::default()
        })
    }

    /// Adds commands for a time, each made from the share of it that has passed.
    fn each(mut self, ms: usize, step: impl Fn(f32) -> Step) -> Self {
        let commands = ms / usize::from(Self::MSEC);
        self.steps.extend((0..commands).map(|command| step(command as f32 / commands as f32)));
        self
    }

    /// Holds jump at the start of what `more` adds.
    fn jumping(self, more: impl FnOnce(Self) -> Self) -> Self {
        let take_off = self.steps.len();
        let mut route = more(self);
        route.steps[take_off..].iter_mut().take(25).for_each(|step| step.jump = true);
        route
    }
}
