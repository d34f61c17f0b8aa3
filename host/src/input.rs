use jump_ffi::{Buttons, UserCmd, units};

/// The keys that a scripted player holds, and where it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    pub forward: i16,
    pub side: i16,
    pub up: i16,
    pub attack: bool,
    /// Pitch and yaw in degrees. Without them the mouse is at rest.
    pub view: Option<[f32; 2]>,
}

impl Input {
    /// How hard a key pushes. `Pmove` caps walking speed at this.
    pub const KEY: i16 = 300;
    pub const IDLE: Self = Self { forward: 0, side: 0, up: 0, attack: false, view: None };
    pub const FORWARD: Self = Self { forward: Self::KEY, ..Self::IDLE };
    pub const BACK: Self = Self { forward: -Self::KEY, ..Self::IDLE };
    pub const LEFT: Self = Self { side: -Self::KEY, ..Self::IDLE };
    pub const RIGHT: Self = Self { side: Self::KEY, ..Self::IDLE };
    pub const JUMP: Self = Self::IDLE.jumping();
    pub const CROUCH: Self = Self::IDLE.crouching();
    pub const ATTACK: Self = Self::IDLE.attacking();

    /// The same with jump held.
    pub const fn jumping(self) -> Self {
        Self { up: Self::KEY, ..self }
    }

    /// The same with crouch held.
    pub const fn crouching(self) -> Self {
        Self { up: -Self::KEY, ..self }
    }

    /// The same with attack held.
    pub const fn attacking(self) -> Self {
        Self { attack: true, ..self }
    }

    /// The same, facing a direction in the world. Positive pitch is down.
    pub const fn looking(self, pitch: f32, yaw: f32) -> Self {
        Self { view: Some([pitch, yaw]), ..self }
    }

    /// The command that follows `previous`, given the `delta_angles` that the server last sent.
    pub fn command(self, msec: u8, previous: UserCmd, delta_angles: [i16; 3]) -> UserCmd {
        let mut angles = previous.angles;
        for (axis, degrees) in self.view.into_iter().flatten().enumerate() {
            angles[axis] = units::angle_to_short(degrees).wrapping_sub(delta_angles[axis]);
        }
        let mut buttons = Buttons::empty();
        buttons.set(Buttons::ATTACK, self.attack);
        buttons.set(Buttons::ANY, Self { view: None, ..self } != Self::IDLE);
        UserCmd { msec, buttons, angles, forward: self.forward, side: self.side, up: self.up, ..UserCmd::default() }
    }
}
