//! Digits in the map: boards that show the time left or the record, and signs.

use glam::Vec3;
use jump_ffi::{Engine, EntityId};
use jump_mapfile::Class;
use jump_runs::RunTime;

use super::Scenery;
use crate::world::draft::{Built, Draft, Refusal};
use crate::world::kind::{Kind, kind};
use crate::world::{Scene, ThingId, World};

/// The texture frame of a sign's empty place.
pub(super) const BLANK: i32 = 12;
const SPACING: f32 = 46.0;

/// What boards and clocks show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub seconds_left: u32,
    pub record: Option<RunTime>,
    pub second_of_day: i32,
}

pub(super) struct Board {
    shows_record: bool,
    digits: Vec<EntityId>,
}

/// The time left reads `mm:ss` and faces along x. The record reads `sss.t` and faces the other way.
pub(super) fn build(draft: &mut Draft) -> Built {
    let shows_record = draft.is(Class::ScoreBoard);
    let (step, yaw, separator) = if shows_record { (-SPACING, 180.0, 3) } else { (SPACING, 0.0, 2) };
    let first = draft.thing.origin + Vec3::Z * 16.0;
    let mut piece = |folder: &str, place: u8, rise: f32, skin: i32| {
        *draft.room = draft.room.checked_sub(1)?;
        let (entity, model) = (draft.engine.spawn()?, draft.engine.model(format!("models/{folder}/tris.md2")));
        draft.show.board_pieces.push(entity);
        let origin = first + Vec3::new(0.0, step * f32::from(place), rise);
        let mut state = draft.engine.state_mut(entity)?;
        (state.model, state.skin, state.angles.y, state.old_origin) = (model, skin, yaw, origin);
        drop(state);
        draft.engine.place(entity, origin);
        Some(entity)
    };
    let digits =
        (0..5).filter(|&place| place != separator).map(|place| piece("digits", place, 0.0, 0)).collect::<Option<_>>();
    piece("dot2", separator, 0.0, (!shows_record).into());
    piece("billboard", 2, SPACING, 0);
    draft.show.boards.push(Board { shows_record, digits: digits.ok_or(Refusal::NoRoom)? });
    draft.show.needs_figures = true;
    Ok(Kind::Inert)
}

impl World {
    pub(in crate::world) fn show_figures(&mut self, engine: &mut Engine, figures: Figures) {
        self.show.figures = figures;
        let tenths = figures.record.map_or(0, |record| (record.ms() + 50) / 100).min(9999);
        let left = figures.seconds_left.min(99 * 60 + 59);
        for board in &self.show.boards {
            let number = if board.shows_record { tenths } else { left / 60 * 100 + left % 60 };
            for (&entity, weight) in board.digits.iter().zip([1000, 100, 10, 1]) {
                if let Some(mut state) = engine.state_mut(entity) {
                    state.skin = (number / weight % 10).cast_signed();
                }
            }
        }
    }
}

impl Scene<'_> {
    pub(in crate::world) fn write_on_sign(&mut self, sign: ThingId, text: &[u8]) {
        if *kind!(self, sign, Scenery) != Scenery::Sign {
            return;
        }
        self.for_named(self.world.fixtures[sign.index()].target, |scene, digit| {
            let Scenery::Digit { place } = *kind!(scene, digit, Scenery) else { return };
            let glyph = text
                .get(usize::from(place))
                .and_then(|wanted| b"0123456789-:".iter().position(|glyph| glyph == wanted));
            scene.restyle(digit, |state| state.frame = glyph.map_or(BLANK, |glyph| glyph as i32));
        });
    }
}
