//! Entities that are in several states at once, one for each layer.
//!
//! The engine knows one state of an entity. So a layered entity's states are kept here, and the accessors act on the
//! current layer's. The engine is told of them only as it needs them: see `staging` for collisions, and `showing` for
//! what clients get.

mod showing;
mod staging;

use std::cell::RefCell;

use glam::Vec3;

use super::Engine;
use crate::constants::{MAX_EDICTS, Solid};
use crate::{Bounds, EntityId, EntityState};

/// Names a layer. The game numbers them, from 0 up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerId(pub usize);

impl LayerId {
    /// The layer that always exists, and that a client sees unless it is given another.
    pub const BASE: Self = Self(0);
}

pub(super) struct Layers {
    /// The number of each layered entity. Its place in this list is its place in every layer.
    members: Vec<u16>,
    place_of: Box<[Option<u16>]>,
    /// One that is not in use is empty.
    layers: Vec<Layer>,
    current: LayerId,
    /// Counts links, since the engine meets entities in the order in which they were linked.
    links: u64,
    /// By slot.
    viewed: Box<[LayerId]>,
    stage: RefCell<staging::Stage>,
    /// By place, and kept for its memory.
    sightings: Vec<Option<showing::Sighting>>,
}

#[derive(Default)]
struct Layer {
    forms: Vec<Form>,
    /// Each form's box in the map as of its last link. Apart from the forms, since every move searches them all.
    reaches: Vec<Bounds>,
    search: RefCell<staging::Search>,
}

/// An entity in one layer.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub state: EntityState,
    pub solid: i32,
    pub flags: i32,
    pose: Pose,
    linked_at: u64,
    /// What is added to the origin and the angles that clients get.
    nudge: [Vec3; 2],
    is_event_sent: bool,
}

/// What a link tells the engine.
#[derive(Clone, Copy, PartialEq)]
struct Pose {
    origin: Vec3,
    angles: Vec3,
    solid: i32,
}

impl Pose {
    /// The box that `SV_LinkEdict` files an entity under.
    fn reach(self, bounds: Bounds) -> Bounds {
        let is_turned = self.solid == Solid::Brush as i32 && self.angles != Vec3::ZERO;
        let radius = || bounds.mins.abs().max(bounds.maxs.abs()).max_element();
        if is_turned { Bounds::POINT.grown(radius()) } else { bounds }.at(self.origin).grown(1.0)
    }
}

impl Layers {
    pub(super) fn new(max_clients: usize) -> Self {
        Self {
            members: Vec::new(),
            place_of: vec![None; MAX_EDICTS].into(),
            layers: vec![Layer::default()],
            current: LayerId::BASE,
            links: 0,
            viewed: vec![LayerId::BASE; max_clients].into(),
            stage: RefCell::new(staging::Stage::new()),
            sightings: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    #[inline]
    fn place(&self, index: usize) -> Option<usize> {
        self.place_of[index].map(usize::from)
    }

    /// An entity's form in the current layer, if it is layered.
    pub(super) fn form(&self, index: usize) -> Option<&Form> {
        Some(&self.layers[self.current.0].forms[self.place(index)?])
    }

    #[inline]
    pub(super) fn form_mut(&mut self, index: usize) -> Option<&mut Form> {
        let place = self.place(index)?;
        Some(&mut self.layers[self.current.0].forms[place])
    }

    pub(super) fn reach(&self, index: usize) -> Option<Bounds> {
        Some(self.layers[self.current.0].reaches[self.place(index)?])
    }

    /// Links an entity in the current layer. False if it is not layered.
    #[inline]
    pub(super) fn link(&mut self, index: usize, bounds: Bounds) -> bool {
        let Some(place) = self.place(index) else { return false };
        let Layer { forms, reaches, .. } = &mut self.layers[self.current.0];
        let form = &mut forms[place];
        self.links += 1;
        form.pose = Pose { origin: form.state.origin, angles: form.state.angles, solid: form.solid };
        (form.linked_at, reaches[place]) = (self.links, form.pose.reach(bounds));
        self.note_change();
        true
    }

    /// An entity of the current layer has moved, or become more or less solid.
    #[inline]
    pub(super) fn note_change(&mut self) {
        self.layers[self.current.0].search.get_mut().outdate();
        self.outdate_stage();
    }

    #[inline]
    fn outdate_stage(&mut self) {
        self.stage.get_mut().outdate();
    }

    fn has(&self, layer: LayerId) -> bool {
        layer == LayerId::BASE || self.layers.get(layer.0).is_some_and(|layer| !layer.forms.is_empty())
    }
}

impl Engine {
    /// Puts an entity into every layer, as it is now. From here on its bounds are fixed, and it cannot be freed.
    pub fn add_to_layers(&mut self, id: EntityId) {
        let index = id.index();
        if index <= self.max_clients() || !self.exists(id) || self.is_layered(id) {
            return;
        }
        let edict = self.edict_at_mut(index);
        let solid = std::mem::replace(&mut edict.solid, Solid::Not as i32);
        let (state, flags, bounds) = (edict.s, edict.svflags, Bounds::new(edict.mins, edict.maxs));
        let pose = Pose { origin: state.origin, angles: state.angles, solid };
        let layers = &mut self.layers;
        layers.links += 1;
        let form =
            Form { state, solid, flags, pose, linked_at: layers.links, nudge: [Vec3::ZERO; 2], is_event_sent: false };
        for layer in layers.layers.iter_mut().enumerate().filter(|(id, layer)| *id == 0 || !layer.forms.is_empty()) {
            layer.1.forms.push(form);
            layer.1.reaches.push(pose.reach(bounds));
            layer.1.search.get_mut().reset(layer.1.forms.len());
        }
        layers.place_of[index] = Some(layers.members.len() as u16);
        layers.members.push(index as u16);
        layers.stage.get_mut().add_member();
    }

    /// Makes a layer the same as another. It allocates only if the layer is new.
    pub fn copy_layer(&mut self, from: LayerId, to: LayerId) {
        let layers = &mut self.layers;
        if layers.layers.len() <= to.0 {
            layers.layers.resize_with(to.0 + 1, Layer::default);
        }
        if layers.has(from)
            && let Ok([from, to]) = layers.layers.get_disjoint_mut([from.0, to.0])
        {
            to.forms.clone_from(&from.forms);
            to.reaches.clone_from(&from.reaches);
            to.search.get_mut().reset(to.forms.len());
            layers.outdate_stage();
        }
    }

    /// Frees a layer other than the base, which takes its place wherever it was in use.
    pub fn drop_layer(&mut self, layer: LayerId) {
        let layers = &mut self.layers;
        if layer != LayerId::BASE && layers.has(layer) {
            layers.layers[layer.0] = Layer::default();
            let users = layers.viewed.iter_mut().chain([&mut layers.current]);
            users.filter(|used| **used == layer).for_each(|used| *used = LayerId::BASE);
            layers.outdate_stage();
        }
    }

    /// Has all that follows meet and change layered entities as they are in this layer.
    pub fn enter_layer(&mut self, layer: LayerId) {
        if layer != self.layers.current && self.layers.has(layer) {
            self.layers.current = layer;
            self.layers.outdate_stage();
        }
    }

    /// Frees all layered entities, and with them the layers.
    pub fn free_layers(&mut self) {
        let fresh = Layers::new(self.max_clients());
        for index in std::mem::replace(&mut self.layers, fresh).members {
            self.free_at_once(self.id_at(index.into()));
        }
    }

    pub(super) fn is_layered(&self, id: EntityId) -> bool {
        self.layers.place(id.index()).is_some()
    }
}
