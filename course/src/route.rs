//! Scripted input that finishes a course.

/// What to press, command by command, from a standstill at the spawn point.
///
/// Movement depends on the commands alone, so a route needs no feedback and always takes the same time.
#[derive(Clone, Debug, Default)]
pub struct Route {
    steps: Vec<Step>,
}

/// One command, in which forward is held at [`Route::FORWARD`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// Where to look, in degrees anticlockwise from +x.
    pub yaw: f32,
    /// Whether jump is held.
    pub jump: bool,
}

impl Route {
    /// The length of each command in milliseconds.
    pub const MSEC: u8 = 8;
    /// The forward speed of each command.
    pub const FORWARD: i16 = 400;

    /// Every command in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Runs in one direction for a time.
    pub(crate) fn run(mut self, yaw: f32, ms: usize) -> Self {
        let commands = ms / usize::from(Self::MSEC);
        self.steps.extend(std::iter::repeat_n(Step { yaw, jump: false }, commands));
        self
    }

    /// Jumps, then runs on for a time that includes the flight.
    pub(crate) fn leap(mut self, yaw: f32, ms: usize) -> Self {
        let take_off = self.steps.len();
        self = self.run(yaw, ms);
        self.steps[take_off..].iter_mut().take(25).for_each(|step| step.jump = true);
        self
    }
}
