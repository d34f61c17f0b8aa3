//! Looking at the server. No time passes in any of these.

use glam::Vec3;
use jump_ffi::{EntityState, PlayerState, cs, units};
use jump_host::{Inbox, text};
use jump_rig_link::{Call, Cost, Event};

use super::client::Stage;
use super::{PlayerId, Server};
use crate::transcript::info_value;

impl Server {
    /// Everything that a player has been sent: prints, layouts, configstrings, sounds and effects.
    pub fn inbox(&self, player: PlayerId) -> &Inbox {
        &self.clients[player.0].inbox
    }

    /// Returns what a player has been sent and starts afresh. The configstrings stay.
    pub fn take_inbox(&mut self, player: PlayerId) -> Inbox {
        let inbox = &mut self.clients[player.0].inbox;
        std::mem::replace(inbox, Inbox { configstrings: inbox.configstrings.clone(), ..Inbox::default() })
    }

    /// A player's view, stats and movement state as they are now. Games update the stats once a frame.
    pub fn state(&self, player: PlayerId) -> PlayerState {
        let Event::Player(state) = self.read(Call::ReadPlayer(self.slot(player))) else { unreachable!() };
        *state
    }

    /// Where a player, or the player's camera, is.
    pub fn origin(&self, player: PlayerId) -> Vec3 {
        units::from_eighths(self.state(player).movement.origin)
    }

    /// How fast a player moves, in units a second.
    pub fn velocity(&self, player: PlayerId) -> Vec3 {
        units::from_eighths(self.state(player).movement.velocity)
    }

    /// The text that a stat points to, as `stat_string` would draw it for this player.
    pub fn stat_string(&self, player: PlayerId, stat: usize) -> &str {
        self.inbox(player).configstring(self.state(player).stats[stat].cast_unsigned())
    }

    /// Every entity that the last frame would send to a client in sight of it, with that frame's events.
    pub fn entities(&self) -> Vec<EntityState> {
        self.read_entities(None)
    }

    /// [`Self::entities`] as this player gets them. See [`crate::Setup::filtering_entities`].
    pub fn entities_seen_by(&self, player: PlayerId) -> Vec<EntityState> {
        self.read_entities(Some(self.slot(player)))
    }

    fn read_entities(&self, viewer: Option<u8>) -> Vec<EntityState> {
        let Event::Entities(entities) = self.read(Call::ReadEntities(viewer)) else { unreachable!() };
        entities
    }

    /// Those of [`Self::entities`] that use a model, such as `*1` for the map's first brush entity.
    pub fn entities_with_model(&self, model: &str) -> Vec<EntityState> {
        let has_it = |entity: &EntityState| self.configstring(cs::MODELS + u16::from(entity.model.get())) == model;
        self.entities().into_iter().filter(has_it).collect()
    }

    /// A player's body as others saw it in the last frame, if they could.
    pub fn body(&self, player: PlayerId) -> Option<EntityState> {
        self.entities().into_iter().find(|entity| entity.number() == i32::from(self.slot(player)) + 1)
    }

    /// A configstring that the game set for everyone; empty if unset.
    pub fn configstring(&self, index: u16) -> &str {
        self.configstrings.get(&index).map_or("", String::as_str)
    }

    /// A cvar's value, if it exists.
    pub fn cvar(&self, name: &str) -> Option<String> {
        let Event::Cvar(value) = self.read(Call::ReadCvar(text::to_bytes(name))) else { unreachable!() };
        value.as_deref().map(text::from_bytes)
    }

    /// The current map's name.
    pub fn map(&self) -> &str {
        &self.map
    }

    /// All that the game has printed to the server's console, across restarts.
    pub fn console_lines(&self) -> Vec<String> {
        text::plain_lines(&self.console)
    }

    /// What each call into the game cost since this was last asked. See [`crate::Setup::metered`].
    pub fn take_costs(&mut self) -> Vec<Cost> {
        std::mem::take(&mut self.costs)
    }

    /// The connected players, in the order they came.
    pub fn players(&self) -> Vec<PlayerId> {
        (0..self.clients.len()).map(PlayerId).filter(|&player| self.is_connected(player)).collect()
    }

    /// Whether a player has neither left nor been dropped.
    pub fn is_connected(&self, player: PlayerId) -> bool {
        self.clients[player.0].stage != Stage::Gone
    }

    /// A player's client number, from 0. Its entity number is one more.
    pub fn slot(&self, player: PlayerId) -> u8 {
        self.clients[player.0].slot
    }

    /// The name in a player's userinfo, without colour.
    pub fn name(&self, player: PlayerId) -> String {
        text::plain_lines(info_value(&self.clients[player.0].userinfo, "name").unwrap_or_default()).concat()
    }

    /// A player and the last lines sent to it, for a failure's message.
    pub(super) fn describe(&self, player: PlayerId) -> String {
        let lines = self.inbox(player).lines();
        format!("{} (last told {:?})", self.name(player), &lines[lines.len().saturating_sub(5)..])
    }
}
