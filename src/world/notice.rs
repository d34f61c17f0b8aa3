//! What the world tells the rest of the game.

use std::fmt;

use glam::Vec3;
use jump_mapfile::Class;
use jump_runs::replay::Weapon;

use super::{Interaction, PowerArmor, ThingId};

/// Something that happened to one player. Notices come in the order in which things happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    /// The player reached a finish with all that it needs.
    Finished,
    /// The run begins anew from here: a start line, or the other team's flag.
    Restarted,
    /// The number of checkpoints held changed.
    Checkpoint {
        thing: ThingId,
        held: u16,
        fanfare: Fanfare,
    },
    Lap {
        thing: ThingId,
        done: u16,
    },
    Teleported(ThingId),
    /// A pad set the player's velocity.
    Thrown(ThingId),
    /// This was added to the player's velocity.
    Knocked(Vec3),
    /// A mover shifted the player.
    Carried,

    /// The player is in a trigger that hurts.
    InHazard,
    /// The player changed the world that they are in.
    Interacted(Interaction),
    Pickup(Pickup),
    TookPowerArmor(PowerArmor),
    /// Power armour used so many cells.
    SpentCells(i32),
    /// A landing, from 1 for a step to 55 and more for a long fall.
    Landed(f32),
    Died(Cause),
    /// The thing's message is for the middle of the player's screen.
    Message(ThingId),
    /// The thing's message is for everyone, in the player's name.
    Announcement(ThingId),
    /// For the middle of the screen.
    Hint(Remark),
    /// For the console.
    Told(Remark),
    /// The player makes the sound in this file.
    Sound(&'static str),
}

/// How much is made of a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fanfare {
    Full,
    NoSound,
    None,
}

/// A change to what a player carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pickup {
    Weapon(Weapon),
    /// Ammo of the kind that this weapon fires.
    Ammo {
        weapon: Weapon,
        count: i32,
    },
    Bandolier,
    Pack,
    Jetpack,
    LoseRocketLauncher,
    LoseAll,
}

/// What hurt a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Blast,
    Bolt,
    Crushed,
    Drowned,
    Fall,
    Lava,
    Slime,
    /// A trigger, or a map that drains health.
    Hazard,
}

impl Cause {
    /// What follows the player's name in the news of their death.
    pub fn obituary(self) -> &'static str {
        match self {
            Self::Blast => "blew up",
            Self::Bolt => "ran into a blaster's bolt",
            Self::Crushed => "was crushed",
            Self::Drowned => "drowned",
            Self::Fall => "fell too far",
            Self::Lava => "burned in lava",
            Self::Slime => "dissolved in slime",
            Self::Hazard => "did not survive the map",
        }
    }
}

/// Something that the map's rules say to a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remark {
    FinishNeedsCheckpoints { needed: i32, held: i32 },
    FinishNeedsLaps { needed: i32, done: i32 },
    BarrierNeedsCheckpoints(i32),
    BarrierNeedsLapCheckpoints(i32),
    LapNeedsCheckpoints { needed: i32, held: i32 },
    OutOfOrder(u8),
    WrongWay,
    TooSlow(f32),
    TooFast(f32),
    CheckpointsCleared(i32),
    QuadGained(i32),
    QuadLost,
    FlagTaken,
    MoreToGo(i32),
    NeedsItem(Class),
    ComesBackIn(u32),
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FinishNeedsCheckpoints { needed, held } => {
                write!(f, "You need {needed} checkpoint(s) to finish, and have {held}.")
            }
            Self::FinishNeedsLaps { needed, done } => {
                write!(f, "You need {needed} laps to finish, and have done {done}.")
            }
            Self::BarrierNeedsCheckpoints(needed) => write!(f, "You need {needed} checkpoint(s) to pass."),
            Self::BarrierNeedsLapCheckpoints(needed) => write!(f, "You need {needed} lap checkpoint(s) to pass."),
            Self::LapNeedsCheckpoints { needed, held } => {
                write!(f, "A lap needs {needed} lap checkpoint(s), and you have {held}.")
            }
            Self::OutOfOrder(next) => write!(f, "These checkpoints count in order: number {next} is next."),
            Self::WrongWay => f.write_str("This way is closed from this side."),
            Self::TooSlow(speed) => write!(f, "You need a speed of {speed:.0} to pass."),
            Self::TooFast(speed) => write!(f, "Slow down to {speed:.0} to pass."),
            Self::CheckpointsCleared(count) => write!(f, "{count} checkpoint(s) cleared."),
            Self::QuadGained(factor) => write!(f, "You have {factor}x quad damage."),
            Self::QuadLost => f.write_str("Your quad damage is gone."),
            Self::FlagTaken => f.write_str("You have the flag! Take it to your own."),
            Self::MoreToGo(0) => f.write_str("That was the last one!"),
            Self::MoreToGo(left) => write!(f, "{left} more to go"),
            Self::ComesBackIn(seconds) => write!(f, "You took this already. It counts again in {seconds} s."),
            Self::NeedsItem(class) => write!(f, "This needs {}", class.name()),
        }
    }
}
