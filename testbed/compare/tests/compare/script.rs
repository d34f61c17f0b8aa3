//! Scenarios written by hand.

use std::path::PathBuf;

use jump_compare::{Row, Scenario, Trace, play};
use jump_ffi::UserCmd;
use jump_testbed::{Course, Input};

/// A player who has joined Hard and stands at the start, two seconds after the map began.
pub struct Script(Scenario);

impl Script {
    pub fn on(course: Course) -> Self {
        let files = [(format!("maps/{}.bsp", course.name()), course.to_bsp())].into();
        let rows = vec![Row::Userinfo("\\name\\Ann\\hand\\2".to_owned())];
        let script =
            Self(Scenario { map: course.name().to_owned(), files, rows, first_compared: 0, has_own_world: false });
        script.hold(Input::IDLE, 400).command("team hard").hold(Input::IDLE, 1600).compared_from_here()
    }

    pub fn compared_from_here(mut self) -> Self {
        self.0.first_compared = self.0.rows.len();
        self
    }

    /// Holds keys in commands of 8 ms.
    pub fn hold(mut self, input: Input, ms: usize) -> Self {
        let command = input.command(8, UserCmd::default(), [0; 3]);
        self.0.rows.extend(std::iter::repeat_n(Row::Move(command), ms / 8));
        self
    }

    pub fn command(mut self, line: &str) -> Self {
        self.0.rows.push(Row::Command(line.to_owned()));
        self
    }

    pub fn end(self) -> Scenario {
        self.0
    }
}

/// As nearly every record was set: after a `kill`.
pub fn attempt(course: Course) -> Script {
    Script::on(course).command("kill").hold(Input::IDLE, 1000).compared_from_here()
}

/// `JUMP_TEST_LIBRARY` plays it on another library, to check a test's figures.
pub fn played(script: Script) -> Trace {
    play(std::env::var_os("JUMP_TEST_LIBRARY").map(PathBuf::from).as_deref(), &script.end())
}
