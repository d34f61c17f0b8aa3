//! A body that acts out a replay. It touches nothing, and needs only stock models.
//!
//! Q2PRO can leave an entity out of one client's frames. Elsewhere a figure is hidden from a client, or shown to it,
//! by giving that client another model under the figure's model index.

use glam::Vec3;
use jump_ffi::{Effects, EntityEvent, EntityId, ModelIndex, RenderFlags, Slot, Viewers, cs};
use jump_runs::replay::Pose;

use crate::game::{Feature, Game};

/// Drawn as a glowing shell, which takes no skin.
const BODY: &str = "players/male/tris.md2";
/// The stock data has no empty model, but a faint bubble is nearly one.
const NO_BODY: &str = "sprites/s_bubble.sp2";

/// Registers the figures' models with each map.
pub struct Figures;

impl Feature for Figures {
    fn map_loaded(&self, game: &mut Game) {
        game.engine.model(BODY);
        if !game.engine.has_private_entities() {
            game.engine.model(NO_BODY);
        }
    }
}

/// One figure on the map. It has to be removed, unless the map ends first.
#[derive(Debug)]
pub struct Figure {
    entity: EntityId,
    /// The one client for whom the empty model's index means a body.
    owner: Option<Slot>,
    /// A model that is not a player's, and so has none of their animations.
    costume: Option<String>,
}

impl Figure {
    /// A figure for all to see, as a shell or in another model. `None` if the map has no entity to spare.
    pub fn for_all(game: &mut Game, costume: Option<String>) -> Option<Self> {
        let model = game.engine.model(costume.as_deref().unwrap_or(BODY));
        let shell =
            if costume.is_some() { RenderFlags::empty() } else { RenderFlags::SHELL_BLUE | RenderFlags::SHELL_GREEN };
        Some(Self { entity: spawn(game, model, shell)?, owner: None, costume })
    }

    /// A figure that one player sees.
    pub fn for_one(game: &mut Game, viewer: Slot) -> Option<Self> {
        let is_private = game.engine.has_private_entities();
        let model = game.engine.model(if is_private { BODY } else { NO_BODY });
        let entity = spawn(game, model, RenderFlags::SHELL_GREEN)?;
        game.engine.show_to(entity, Viewers::only(viewer));
        if !is_private {
            swap_model(game, viewer, model, BODY);
        }
        Some(Self { entity, owner: Some(viewer).filter(|_| !is_private), costume: None })
    }

    /// Shows or hides a figure for all, for one of them.
    pub fn show_to(&self, game: &mut Game, viewer: Slot, is_shown: bool) {
        if game.engine.has_private_entities() {
            game.engine.show_to(self.entity, game.engine.viewers(self.entity).with(viewer, is_shown));
        } else if let Some(model) = game.engine.state(self.entity).map(|state| state.model) {
            swap_model(game, viewer, model, if is_shown { self.costume.as_deref().unwrap_or(BODY) } else { NO_BODY });
        }
    }

    /// Takes the pose of a replay's moment, with `snap` at once.
    pub fn pose(&self, game: &mut Game, pose: &Pose, moment: f64, snap: bool) {
        let origin = Vec3::from(pose.origin);
        if let Some(mut state) = game.engine.state_mut(self.entity) {
            let is_new = state.old_origin == Vec3::ZERO && state.origin == Vec3::ZERO;
            state.old_origin = if snap || is_new { origin } else { state.origin };
            state.event = if snap { EntityEvent::OTHER_TELEPORT } else { EntityEvent::NONE };
            state.angles = Vec3::new(pose.view[0] / 3.0, pose.view[1], 0.0);
            state.frame = if self.costume.is_some() { 0 } else { pose.body_frame((moment / 100.0) as u32).into() };
        }
        game.engine.place(self.entity, origin);
    }

    /// Takes the figure off the map.
    pub fn remove(self, game: &mut Game) {
        if let Some(owner) = self.owner {
            let model = game.engine.model(NO_BODY);
            swap_model(game, owner, model, NO_BODY);
        }
        game.engine.free(self.entity);
    }
}

fn spawn(game: &mut Game, model: ModelIndex, shell: RenderFlags) -> Option<EntityId> {
    let entity = game.engine.spawn()?;
    let mut state = game.engine.state_mut(entity)?;
    (state.model, state.effects, state.render) = (model, Effects::SPHERE_TRANS, shell);
    Some(entity)
}

fn swap_model(game: &mut Game, viewer: Slot, index: ModelIndex, model: &str) {
    if index != ModelIndex::NONE {
        game.players[viewer].output.strings.set(cs::MODELS + u16::from(index.get()), model.into());
    }
}
