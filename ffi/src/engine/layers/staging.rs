//! Gives the engine the layered entities that a trace can meet, just before the trace.
//!
//! Telling it of a whole layer at each command would take hundreds of links. So only those near the trace are staged,
//! and all others are not solid. After each frame they also leave the engine's lists, which every trace walks.

use super::{Engine, Layer, Pose};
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
    /// By place.
    pub links: Vec<Link>,
    link_count: u64,
}

/// An entity's latest link.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// `None` if it was in none of its poses.
    pub pose: Option<Pose>,
    /// Its turn among all links, while it is in the engine's lists.
    turn: Option<u64>,
}

/// The solid entities of one layer that touch a box. It holds until one of them changes, or the frame ends.
#[derive(Default)]
pub(super) struct Search {
    area: Option<Bounds>,
    /// Their places, in the order of their links. Where entities overlap, the engine's order decides.
    found: Vec<u16>,
}

impl Search {
    pub fn outdate(&mut self) {
        self.area = None;
    }

    /// Outdates it, and makes sure that no search of so many entities allocates.
    pub fn reset(&mut self, members: usize) {
        self.outdate();
        self.found.clear();
        self.found.reserve(members);
    }

    fn cover(&mut self, needed: Bounds, layer: &Layer) {
        if covers(self.area, needed) {
            return;
        }
        let area = *self.area.insert(needed.grown(MARGIN));
        self.found.clear();
        for (place, reach) in layer.reaches.iter().enumerate() {
            if reach.touches(area) && layer.forms[place].solid != Solid::Not as i32 {
                self.found.push(place as u16);
            }
        }
        self.found.sort_unstable_by_key(|&place| layer.forms[usize::from(place)].linked_at);
    }
}

#[inline]
fn covers(area: Option<Bounds>, needed: Bounds) -> bool {
    area.is_some_and(|area| area.contains(needed.grown(1.0)))
}

impl Stage {
    pub fn new() -> Self {
        Self { area: None, near: Vec::with_capacity(MAX_EDICTS), links: Vec::new(), link_count: 0 }
    }

    pub fn add_member(&mut self) {
        self.links.push(Link { pose: None, turn: Some(0) });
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
        if covers(stage.area, needed) {
            return;
        }
        self.clear_stage(stage);
        let layer = &self.layers.layers[self.layers.current.0];
        let search = &mut *layer.search.borrow_mut();
        search.cover(needed, layer);
        stage.area = search.area;
        stage.near.extend(&search.found);
        let mut latest = Some(0);
        for place in search.found.iter().map(|&place| usize::from(place)) {
            let (form, link) = (&layer.forms[place], stage.links[place]);
            if link.pose != Some(form.pose) || link.turn < latest {
                self.link_as(stage, place, form.pose);
            }
            latest = stage.links[place].turn;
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
        stage.link_count += 1;
        stage.links[place] = Link { pose: Some(pose), turn: Some(stage.link_count) };
    }

    /// Takes a layered entity out of the engine's lists. The engine still culls it by its latest link.
    pub(super) fn unlist(&self, stage: &mut Stage, place: usize) {
        if stage.links[place].turn.take().is_some() {
            // SAFETY: as in `member`. An engine passes over an entity that is in no list.
            unsafe { (self.import.unlinkentity)(self.member(place)) };
        }
    }

    /// A layered entity's edict. It may be written through `&self`, since accessors lend out its forms and never it.
    pub(super) fn member(&self, place: usize) -> *mut abi::Edict {
        self.edicts.edict(self.layers.members[place].into())
    }
}
