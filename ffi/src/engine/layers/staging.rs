//! Gives the engine the layered entities that a trace can meet, just before the trace.
//!
//! Telling it of a whole layer at each command would take hundreds of links. So only those near the trace are staged,
//! and all others are not solid.

use super::{Engine, Pose};
use crate::constants::{MAX_EDICTS, Solid};
use crate::{Bounds, abi};

/// With this much room around the first trace of a move, the others seldom need the stage set again.
const MARGIN: f32 = 32.0;

/// What the engine has been told.
pub(super) struct Stage {
    /// The box within which it knows the current layer.
    area: Option<Bounds>,
    /// The places of the entities that are solid to it.
    near: Vec<u16>,
    /// How each entity is linked, if that is one of its poses, and when it was.
    pub linked: Vec<(Option<Pose>, u64)>,
    links: u64,
}

impl Stage {
    pub fn new() -> Self {
        Self { area: None, near: Vec::with_capacity(MAX_EDICTS), linked: Vec::new(), links: 0 }
    }

    pub fn add_member(&mut self) {
        self.linked.push((None, 0));
        self.outdate();
    }

    pub fn outdate(&mut self) {
        self.area = None;
    }
}

impl Engine {
    /// Has the engine know the current layer within a box.
    #[inline]
    pub(in crate::engine) fn stage(&self, needed: Bounds) {
        if !self.layers.is_empty() {
            self.stage_layer(needed);
        }
    }

    fn stage_layer(&self, needed: Bounds) {
        let stage = &mut *self.layers.stage.borrow_mut();
        if stage.area.is_some_and(|area| area.contains(needed.grown(1.0))) {
            return;
        }
        self.clear_stage(stage);
        let (area, layer) = (needed.grown(MARGIN), &self.layers.layers[self.layers.current.0]);
        stage.area = Some(area);
        for (place, reach) in layer.reaches.iter().enumerate() {
            if reach.touches(area) && layer.forms[place].solid != Solid::Not as i32 {
                stage.near.push(place as u16);
            }
        }
        // Where entities overlap, the engine's order decides.
        stage.near.sort_unstable_by_key(|&place| layer.forms[usize::from(place)].linked_at);
        let mut latest = 0;
        for index in 0..stage.near.len() {
            let place = usize::from(stage.near[index]);
            let (form, (pose, linked_at)) = (&layer.forms[place], stage.linked[place]);
            if pose != Some(form.pose) || linked_at < latest {
                self.link_as(stage, place, form.pose);
            }
            latest = stage.linked[place].1;
            // SAFETY: as in `member`.
            unsafe { (*self.member(place)).solid = form.solid };
        }
    }

    pub(super) fn clear_stage(&self, stage: &mut Stage) {
        for place in stage.near.drain(..) {
            // SAFETY: as in `member`.
            unsafe { (*self.member(place.into())).solid = Solid::Not as i32 };
        }
        stage.outdate();
    }

    /// Links a layered entity in the engine, and leaves it not solid.
    pub(super) fn link_as(&self, stage: &mut Stage, place: usize, pose: Pose) {
        let edict = self.member(place);
        // SAFETY: as in `member`. The entity is in use, and a brush keeps its inline model.
        unsafe {
            ((*edict).s.origin, (*edict).s.angles, (*edict).solid) = (pose.origin, pose.angles, pose.solid);
            (self.import.linkentity)(edict);
            (*edict).solid = Solid::Not as i32;
        }
        stage.links += 1;
        stage.linked[place] = (Some(pose), stage.links);
    }

    /// A layered entity's edict. It may be written through `&self`, since accessors lend out its forms and never it.
    pub(super) fn member(&self, place: usize) -> *mut abi::Edict {
        self.edicts.edict(self.layers.members[place].into())
    }
}
