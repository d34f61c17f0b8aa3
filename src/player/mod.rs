//! Players: who they are, which team they are on, and how they move and look.

mod animation;
mod audience;
mod body;
mod client_settings;
mod clock;
mod connection;
mod dropping;
mod guest;
mod idle;
mod movement;
mod moving;
mod naming;
mod preferences;
mod renaming;
mod skin;
mod team;
mod userinfo;
mod view;

use std::net::IpAddr;
use std::ops::{Index, IndexMut};

pub use animation::{Gesture, gesture};
pub use audience::{
    Chased, EMPTY_SKIN, Hidden, chased, chasers, flash_from_player, hides, play_from_player, tell_with_chasers,
};
pub use body::{Body, Mode};
pub use client_settings::{ClientSettings, save_variable};
pub(crate) use clock::run_due_ticks;
pub use clock::{CaughtUp, Clock, Tick, Ticks, catch_up, set_clock};
pub(crate) use connection::{begin, change_userinfo, connect, disconnect, forget, leave_map};
pub use dropping::Dropping;
pub use guest::{Claim, review_guest};
pub use idle::Idle;
pub(crate) use idle::note_command;
use jump_ffi::{Engine, Slot, UserCmd};
use jump_runs::{PlayerName, Team};
pub use movement::{Moved, Step, think, turn_to};
pub use moving::{Holding, MovedBy, Spot, put, release, teleported};
pub use naming::{Meant, Person, spelled, whole_name_first};
pub use preferences::{Preferences, Switch};
pub(crate) use skin::{publish as publish_skin, send_all_to as send_skins_to};
pub use team::{HeldKeys, Teams, join, spawn, spawn_at, team_name};
pub use userinfo::Userinfo;
pub(crate) use view::update_view;

use crate::game::{PlayerStates, Scope};
use crate::output::Output;
use crate::run::{FrameRate, Timer};

crate::game::states! {
    OnPlayer is PlayerStates.player {
        animation: animation::Animation => Attempt,
        chased: Chased => Attempt,
        held: moving::Held => Attempt,
        hidden: Hidden => Map,
        arrivals: clock::Arrivals => Map,
        asking: client_settings::Asking => Forever,
        has_seta: client_settings::HasSeta => Forever,
        renames: renaming::Renames => Forever,
        entry: guest::Unannounced => Forever,
        kick_at: dropping::KickAt => Forever,
        activity: idle::Activity => Forever,
        choices: preferences::Choices => Forever,
    }
}

/// One slot's player. A feature's own data about them lives in [`Self::states`].
pub struct Player {
    pub id: PlayerId,
    presence: Presence,
    /// What they are shown as, and whose times, stores and choices are theirs. A guest's has a mark.
    pub name: PlayerName,
    /// The name that they chose.
    pub own_name: PlayerName,
    claim: Option<Claim>,
    pub userinfo: Userinfo,
    /// The name and version of their program, as it states them. Empty until it has.
    pub client_version: String,
    /// Without the port. `None` for a client inside the server's own process.
    pub address: Option<IpAddr>,
    /// 0 unless logged in as an admin.
    pub admin_level: u8,
    /// `None` for a spectator. Change it with [`join`].
    pub team: Option<Team>,
    pub body: Body,
    pub timer: Timer,
    pub clock: Clock,
    /// The latest command.
    pub input: UserCmd,
    pub frame_rate: FrameRate,
    pub output: Output,
    pub states: PlayerStates,
}

/// Names one connection, and never a later player in the same slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId {
    pub slot: Slot,
    generation: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Absent,
    /// Admitted, and yet to load a first map.
    Connecting,
    ChangingMap,
    Present,
}

impl Player {
    fn absent(id: PlayerId) -> Self {
        Self {
            id,
            presence: Presence::Absent,
            name: PlayerName::truncated(b""),
            own_name: PlayerName::truncated(b""),
            claim: None,
            userinfo: Userinfo::default(),
            client_version: String::new(),
            address: None,
            admin_level: 0,
            team: None,
            body: Body::default(),
            timer: Timer::default(),
            clock: Clock::default(),
            input: UserCmd::default(),
            frame_rate: FrameRate::default(),
            output: Output::default(),
            states: PlayerStates::default(),
        }
    }

    /// Whether the player has loaded this map.
    pub fn is_present(&self) -> bool {
        self.presence == Presence::Present
    }

    /// Whether anyone has the slot, even while loading a map.
    pub fn is_connected(&self) -> bool {
        self.presence != Presence::Absent
    }

    /// The player's slot.
    pub fn slot(&self) -> Slot {
        self.id.slot
    }
}

/// Every slot's player. An empty slot holds a blank one, so indexing never fails.
pub struct Players(Box<[Player]>);

/// Some players' slots, which can be walked while the game is being changed.
pub type Slots = arrayvec::IntoIter<Slot, { jump_ffi::MAX_CLIENTS }>;

impl Players {
    pub(crate) fn new(engine: &Engine) -> Self {
        Self(engine.slots().map(|slot| Player::absent(PlayerId { slot, generation: 0 })).collect())
    }

    /// The player with this id, unless they have left.
    pub fn find(&self, id: PlayerId) -> Option<&Player> {
        Some(&self[id.slot]).filter(|player| player.id == id && player.is_connected())
    }

    /// The players who have loaded this map.
    pub fn present(&self) -> impl Iterator<Item = &Player> + Clone {
        self.0.iter().filter(|player| player.is_present())
    }

    /// Those too who are still loading it.
    pub fn connected(&self) -> impl Iterator<Item = &Player> + Clone {
        self.0.iter().filter(|player| player.is_connected())
    }

    /// The slots of [`Self::present`].
    pub fn present_slots(&self) -> Slots {
        slots(self.present())
    }

    /// The slots of [`Self::connected`].
    pub fn connected_slots(&self) -> Slots {
        slots(self.connected())
    }

    pub(crate) fn end_map(&mut self) {
        self.0.iter_mut().for_each(|player| player.states.end(Scope::Map));
    }

    /// Blanks a slot, under an id that nobody has had.
    fn vacate(&mut self, slot: Slot) {
        self[slot] = Player::absent(PlayerId { slot, generation: self[slot].id.generation.wrapping_add(1) });
    }
}

pub(crate) fn slots<'a>(players: impl Iterator<Item = &'a Player>) -> Slots {
    players.map(Player::slot).collect::<arrayvec::ArrayVec<Slot, { jump_ffi::MAX_CLIENTS }>>().into_iter()
}

impl Index<Slot> for Players {
    type Output = Player;

    fn index(&self, slot: Slot) -> &Player {
        &self.0[slot.index()]
    }
}

impl IndexMut<Slot> for Players {
    fn index_mut(&mut self, slot: Slot) -> &mut Player {
        &mut self.0[slot.index()]
    }
}
