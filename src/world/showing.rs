//! A copy of the world for a replay's viewer, which the replay's path and shots set going.

use glam::Vec3;
use jump_ffi::{Bounds, Slot};
use jump_runs::WorldKind;

use super::copies::{CopyId, turn_to};
use super::kind::Kind;
use super::stored::Snapshot;
use super::thing::Presence;
use super::{Explosion, Scene, Stimulus, World, act};
use crate::game::Game;
use crate::player::Player;

/// Whether a player's camera shows such a copy.
#[derive(Default)]
pub(super) struct IsOn(bool);

/// The copy that a viewer is shown.
pub struct Showing<'a, 'b> {
    scene: &'a mut Scene<'b>,
    viewer: Slot,
}

pub(super) fn is_on(player: &Player) -> bool {
    player.states.get::<IsOn>().0
}

/// Shows a spectator a copy of their own, and lets `action` change it. `None` if there is nothing to show or the engine
/// cannot. Unless `is_heard`, nothing in it makes a sound.
pub fn show_copy<T>(
    game: &mut Game,
    viewer: Slot,
    is_heard: bool,
    action: impl FnOnce(&mut Showing) -> T,
) -> Option<T> {
    if game.states.get::<World>().kind == WorldKind::Still || !game.engine.has_private_entities() {
        return None;
    }
    *game.players[viewer].states.get_mut() = IsOn(true);
    turn_to(game, viewer);
    game.engine.show_layer(viewer, CopyId::Spare(viewer).layer());
    let run = |scene: &mut Scene| action(&mut Showing { scene, viewer });
    Some(act(game, |scene| if is_heard { run(scene) } else { scene.unseen(run) }))
}

/// Gives a spectator the usual world again.
pub fn stop_showing(game: &mut Game, viewer: Slot) {
    *game.players[viewer].states.get_mut() = IsOn(false);
}

impl Scene<'_> {
    /// Whether the copy in the world is one that follows a replay.
    pub(super) fn is_on_show(&self) -> bool {
        matches!(self.world.copy, CopyId::Spare(viewer) if is_on(&self.players[viewer]))
    }
}

impl Showing<'_, '_> {
    /// Begins from a snapshot, or from the freshly loaded map without one that fits.
    pub fn begin_with(&mut self, snapshot: Option<&Snapshot>) {
        if !snapshot.is_some_and(|snapshot| self.scene.adopt(self.viewer, snapshot)) {
            self.scene.start_afresh(self.viewer);
        }
    }

    /// This moment, to begin with later.
    pub fn snapshot(&self) -> Snapshot {
        self.scene.world.snapshot(self.viewer)
    }

    pub fn run_frame(&mut self) {
        self.scene.run_frame(&[]);
    }

    /// Does what another player did.
    pub fn repeat(&mut self, interaction: super::Interaction, is_ahead: bool) {
        self.scene.replay(interaction, is_ahead);
    }

    /// Sets off what a player in this box touches.
    pub fn pass_by(&mut self, body: Bounds) {
        /// `Pmove` leaves a player up to an eighth from what stops them.
        const CONTACT: f32 = 0.2;
        let touch = |scene: &mut Scene, id| {
            scene.world.fuse.reset();
            scene.stimulate(id, Stimulus::Touch, None);
        };
        self.scene.for_triggers_in(None, body, |scene, id| {
            if !matches!(scene.world.things[id.index()].kind, Kind::Switch(switch) if !switch.answers_touch) {
                touch(scene, id);
            }
        });
        for index in 0..self.scene.world.index.buttons.len() {
            let id = self.scene.world.index.buttons[index];
            if self.scene.world.bounds_of(id).touches(body.grown(CONTACT)) {
                touch(self.scene, id);
            }
        }
    }

    /// Damages what a shot that ends here strikes, and what its blast reaches.
    pub fn hit_at(&mut self, center: Vec3, damage: i32, radius: f32) {
        /// A replay has an explosion where it is drawn, a little back from what it struck.
        const STRUCK: f32 = 16.0;
        self.scene.world.fuse.reset();
        for index in 0..self.scene.world.index.damageable.len() {
            let id = self.scene.world.index.damageable[index];
            let is_present = self.scene.world.things[id.index()].presence == Presence::Present;
            if is_present && self.scene.world.bounds_of(id).grown(STRUCK).contains(Bounds::POINT.at(center)) {
                self.scene.damage(id, damage, None);
            }
        }
        let blast = Explosion { center, damage: damage as f32, radius, spares: None };
        self.scene.for_things_in(blast, |scene, id, points| scene.damage(id, points, None));
    }

    /// Shows the movers so many steps from where they are.
    pub fn show_ahead(&mut self, steps: f32) {
        self.scene.world.show_ahead(self.scene.engine, steps);
    }
}
