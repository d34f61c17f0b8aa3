//! Earlier moments of a player's own world, for practice to go back to.
//!
//! `rewind` keeps 600 of them, and a snapshot for each would take megabytes. So a moment is a snapshot that many share,
//! and what the player has done to the world since.

use std::cell::RefCell;
use std::rc::Rc;

use jump_ffi::Slot;
use jump_runs::{Digest, WorldKind};
use serde::{Deserialize, Serialize};

use super::copies::turn_to;
use super::stored::{Frozen, Snapshot};
use super::time::SECOND;
use super::{Interaction, Scene, World, act};
use crate::game::Game;

/// Going back plays this many frames again at most.
const LONGEST_CHAPTER: u32 = 10 * SECOND;

/// A moment of a world.
#[derive(Clone, Debug)]
pub struct Moment {
    chapter: Rc<Chapter>,
    /// How many of the chapter's interactions had happened.
    interactions: usize,
    frame: u32,
}

#[derive(Debug)]
pub(super) struct Chapter {
    start: StoredMoment,
    /// Each with the frame that it follows.
    interactions: RefCell<Vec<(u32, Interaction)>>,
}

/// The chapter that a copy's interactions go into, if moments are being kept of it.
pub(super) type OpenChapter = Option<Rc<Chapter>>;

/// A moment as a store holds it. It is frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredMoment {
    /// The id of the map's fingerprint, since the snapshot means nothing on another version.
    map: Digest,
    world: Snapshot,
}

impl Frozen for StoredMoment {
    type Live = Moment;

    /// Only a moment from [`Moment::lasting`] is kept whole.
    fn freeze(live: &Moment) -> Self {
        live.chapter.start.clone()
    }

    fn thaw(&self) -> Moment {
        let chapter = Rc::new(Chapter { start: self.clone(), interactions: RefCell::default() });
        Moment { chapter, interactions: 0, frame: self.world.frame }
    }
}

impl Moment {
    /// The world that a player is in or looks at, as it is now. `None` unless each player has their own.
    pub fn lasting(game: &mut Game, slot: Slot) -> Option<Self> {
        turn_to(game, slot);
        let (world, map) = (game.states.get::<World>(), game.level.map.fingerprint.id());
        (world.kind == WorldKind::Own).then(|| StoredMoment { map, world: world.snapshot(slot) }.thaw())
    }

    /// The same, cheaply enough for every frame.
    pub fn passing(game: &mut Game, slot: Slot) -> Option<Self> {
        turn_to(game, slot);
        let World { chapter, frame, .. } = game.states.get();
        let open = chapter.clone().filter(|chapter| frame - chapter.start.world.frame < LONGEST_CHAPTER);
        let frame = *frame;
        let chapter = open.or_else(|| Some(Self::lasting(game, slot)?.chapter))?;
        game.states.get_mut::<World>().chapter = Some(chapter.clone());
        let interactions = chapter.interactions.borrow().len();
        Some(Self { chapter, interactions, frame })
    }

    /// Puts a player's own world back to it. Nothing happens in a shared world, or on another version of the map.
    pub fn bring_back(&self, game: &mut Game, slot: Slot) {
        if game.level.world_kind != WorldKind::Own || self.chapter.start.map != game.level.map.fingerprint.id() {
            return;
        }
        turn_to(game, slot);
        act(game, |scene| {
            if !scene.adopt(slot, &self.chapter.start.world) {
                return;
            }
            scene.unseen(|scene| {
                for &(frame, interaction) in &self.chapter.interactions.borrow()[..self.interactions] {
                    scene.run_until(frame);
                    scene.replay(interaction, false);
                }
                scene.run_until(self.frame);
            });
        });
    }
}

impl Scene<'_> {
    fn run_until(&mut self, frame: u32) {
        (self.world.frame..frame).for_each(|_| self.run_frame(&[]));
    }
}

impl World {
    pub(super) fn remember(&self, interaction: Interaction) {
        if let Some(chapter) = &self.chapter {
            let after = self.frame - u32::from(interaction.during.is_some());
            chapter.interactions.borrow_mut().push((after, interaction));
        }
    }
}

/// Makes a player's own world as it was when the map had just loaded, which is the same for everyone.
pub fn start_afresh(game: &mut Game, slot: Slot) {
    if game.level.world_kind == WorldKind::Own && game.players[slot].team.is_some() {
        turn_to(game, slot);
        act(game, |scene| scene.start_afresh(slot));
    }
}
