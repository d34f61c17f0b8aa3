//! Sends each client the layer that it views.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Engine, Form, Layer, LayerId, Layers, Pose};
use crate::constants::{Audience, EntityEvent, MAX_CLIENTS, ServerFlags, Solid};
use crate::{Bounds, EntityId, EntityState, Message, ModelIndex, Slot, Sound, SoundIndex, units};

/// Where clients see an entity.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// The first layer that shows it.
    first: LayerId,
    /// The box around it in all that do.
    all: Bounds,
}

impl Form {
    fn is_sent(&self) -> bool {
        let EntityState { model, effects, sound, .. } = self.state;
        let shows = model != ModelIndex::NONE || !effects.is_empty() || sound != SoundIndex::NONE;
        shows && self.flags & ServerFlags::NO_CLIENT.bits() == 0
    }

    /// Only the engine can pack a solid, so that comes from the entity as it is linked.
    fn as_sent(&self, packed_solid: i32) -> EntityState {
        let (origin, angles) = (self.state.origin + self.nudge[0], self.state.angles + self.nudge[1]);
        EntityState { origin, angles, packed_solid, ..self.state }
    }
}

impl Engine {
    /// Has a client see and hear a layer from now on. Without [`Self::has_private_entities`] all get the base.
    pub fn show_layer(&mut self, viewer: Slot, layer: LayerId) {
        if self.has_private_entities() && self.layers.has(layer) {
            self.layers.viewed[viewer.index()] = layer;
        }
    }

    /// Shows an entity of the current layer this far from where it is, and turned by so much.
    pub fn nudge(&mut self, id: EntityId, shift: Vec3, turn: Vec3) {
        if let Some(form) = self.layers.form_mut(id.index()) {
            form.nudge = [shift, turn];
        }
    }

    /// [`Self::play`], for those who view the current layer.
    pub fn play_in_layer(&mut self, sound: Sound, entity: EntityId, place: Vec3) {
        if self.is_layer_public() {
            self.play(sound, entity, Some(place));
        } else {
            self.send_in_layer((sound.attenuation > 0.0).then_some(place), Message::Sound(sound, entity, Some(place)));
        }
    }

    /// [`Self::multicast`] within earshot, for those who view the current layer.
    pub fn multicast_in_layer(&mut self, place: Vec3, message: Message<'_>) {
        if self.is_layer_public() {
            self.multicast(place, Audience::InEarshot, message);
        } else {
            self.send_in_layer(Some(place), message);
        }
    }

    fn is_layer_public(&self) -> bool {
        self.layers.viewed.iter().all(|&layer| layer == self.layers.current)
    }

    fn send_in_layer(&mut self, within_earshot_of: Option<Vec3>, message: Message<'_>) {
        for slot in self.slots() {
            let ears = || units::from_eighths(self.player_state(slot).movement.origin);
            if self.layers.viewed[slot.index()] == self.layers.current
                && within_earshot_of.is_none_or(|place| self.in_earshot(place, ears()))
            {
                self.unicast(slot, message);
            }
        }
    }

    /// Readies the layered entities for the engine's sending, which follows.
    pub(crate) fn end_frame(&mut self) {
        let mut viewed: ArrayVec<LayerId, { MAX_CLIENTS + 1 }> = [LayerId::BASE].into_iter().collect();
        for layer in self.layers.viewed.iter().filter(|_| !self.layers.is_empty()) {
            if !viewed.contains(layer) {
                viewed.push(*layer);
            }
        }
        self.clear_stage(&mut self.layers.stage.borrow_mut());
        let Layers { layers, sightings, members, .. } = &mut self.layers;
        sightings.clear();
        sightings.resize(members.len(), None);
        for id in viewed {
            let Layer { forms, reaches, search } = &mut layers[id.0];
            // Or one long trace would have all that it passed staged in every frame to come.
            search.get_mut().outdate();
            for ((form, reach), sighting) in forms.iter_mut().zip(reaches).zip(&mut *sightings) {
                if std::mem::replace(&mut form.is_event_sent, form.state.event != EntityEvent::NONE) {
                    (form.state.event, form.is_event_sent) = (EntityEvent::NONE, false);
                }
                if form.is_sent() {
                    let reach = reach.at(form.nudge[0]);
                    let Sighting { all, .. } = sighting.get_or_insert(Sighting { first: id, all: reach });
                    *all = all.around_both(reach);
                }
            }
        }
        (0..self.layers.members.len()).for_each(|place| self.present(place));
    }

    /// The engine culls an entity by where it is linked, so it is linked around all the places where it is seen.
    fn present(&self, place: usize) {
        let shown = self.layers.sightings[place];
        let (stage, edict) = (&mut *self.layers.stage.borrow_mut(), self.member(place));
        let layer = &self.layers.layers[shown.map_or(0, |shown| shown.first.0)];
        let form = &layer.forms[place];
        let pose = Pose { solid: form.solid, ..form.pose };
        // SAFETY: as in `member`.
        unsafe {
            match shown {
                Some(Sighting { all, .. }) if all != layer.reaches[place] => {
                    // A box is packed by its size, which would be wrong.
                    let solid = if form.solid == Solid::Brush as i32 { form.solid } else { Solid::Not as i32 };
                    let (own, around) = (((*edict).mins, (*edict).maxs), all.at(-pose.origin));
                    ((*edict).mins, (*edict).maxs) = (around.mins, around.maxs);
                    self.link_as(stage, place, Pose { angles: Vec3::ZERO, solid, ..pose });
                    (((*edict).mins, (*edict).maxs), stage.links[place].pose) = (own, None);
                }
                Some(_) if stage.links[place].pose != Some(pose) => self.link_as(stage, place, pose),
                _ => {}
            }
            ((*edict).s, (*edict).svflags) = (form.as_sent((*edict).s.packed_solid), form.flags);
        }
        self.unlist(stage, place);
    }

    fn form_for(&self, viewer: usize, entity: usize) -> Option<&Form> {
        let (place, slot) = (self.layers.place(entity)?, self.edicts.slot_at(viewer)?);
        Some(&self.layers.layers[self.layers.viewed[slot.index()].0].forms[place])
    }

    pub(in crate::engine) fn is_in_viewed_layer(&self, viewer: usize, entity: usize) -> bool {
        self.form_for(viewer, entity).is_none_or(Form::is_sent)
    }

    /// What a client gets in place of an entity's state, if the entity is layered.
    pub(crate) fn state_for(&self, viewer: usize, entity: usize) -> Option<EntityState> {
        Some(self.form_for(viewer, entity)?.as_sent(self.edict_at(entity).s.packed_solid))
    }
}
