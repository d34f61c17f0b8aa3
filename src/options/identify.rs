//! The name of the player under the crosshair. Shots pass through players, so this goes by angle.

use jump_ffi::{Bounds, Contents, Slot, units};
use jump_hud::{BarFull, Line, Topic, X, Y};

use crate::display::{Bar, Text, View};
use crate::game::Game;
use crate::player::{PlayerId, Switch};

pub(super) const NAMES: Switch = Switch { name: "id", default: true };
const FRAMES_PER_LOOK: u32 = 5;
/// The cosine of about 11 degrees.
const NARROWEST_AIM: f32 = 0.98;

#[derive(Default)]
pub(super) struct AimedAt(Option<PlayerId>);

pub(super) fn look(game: &mut Game, slot: Slot) {
    if (game.level.frame + slot.index() as u32).is_multiple_of(FRAMES_PER_LOOK) {
        crate::player::turn_to(game, slot);
        let found = NAMES.is_on(&game.players[slot]).then(|| find(game, slot)).flatten();
        game.players[slot].states.get_mut::<AimedAt>().0 = found;
    }
}

fn find(game: &Game, slot: Slot) -> Option<PlayerId> {
    let body = &game.players[slot].body;
    let (eyes, [forward, ..]) = (body.eyes(), units::axes(body.view_angles));
    let others = game.players.present().filter(|other| other.slot() != slot && other.team.is_some());
    let ahead = others.filter(|other| (other.body.origin - eyes).dot(forward) > 0.0);
    let aims = ahead.map(|other| ((other.body.origin - eyes).normalize_or_zero().dot(forward), other));
    let (_, other) =
        aims.filter(|(aim, other)| *aim > NARROWEST_AIM && !other.is_idle()).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let sight = game.engine.trace(eyes, Bounds::POINT, other.body.origin, None, Contents::MASK_OPAQUE);
    (sight.fraction == 1.0).then_some(other.id)
}

pub(super) fn draw(_: &Game, bar: &mut Bar) -> Result<(), BarFull> {
    let write = |game: &Game, view: &View, line: &mut Line| {
        let aimed_at = game.players[view.subject].states.get::<AimedAt>().0;
        if let Some(other) = aimed_at.and_then(|id| game.players.find(id)) {
            line.extend(other.name.as_bytes());
        }
    };
    bar.line_or_say(X::Middle(112), Y::Bottom(58), Topic::AimedAt, Text::Free(write))
}
