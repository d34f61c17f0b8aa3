//! Pickups, and the triggers that act like them. Each player has their own: taking one hides it from nobody.

mod course;
mod gift;
mod retrace;
mod survey;
mod table;

use glam::Vec3;
use jump_ffi::{Effects, RenderFlags, Slot, Solid};
use jump_mapfile::{Class, Role};

pub(super) use course::{CHIME, Checkpoint};
pub(super) use gift::Gift;
pub(super) use table::{checkpoint_box, giver};

use super::draft::{Built, Draft, upright};
use super::fall::Fall;
use super::kind::{Kind, kind};
use super::thing::{Activator, Presence};
use super::{Scene, Stimulus, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub gift: Gift,
    pub has_fired: bool,
    pub appears: Appears,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appears {
    AtStart,
    WhenUsed,
    /// Another of its team, or a spawner, decides.
    Never,
}

impl Item {
    pub fn build(draft: &mut Draft, class: Class) -> Built {
        let (file, effects) = table::looks(class)?;
        let gift = table::gift(class, draft)?;
        let is_health = matches!(gift, Gift::Health { .. });
        if draft.keys.inline_model().is_some() && !is_health {
            draft.brush(Solid::Trigger)?;
            draft.look(|state| state.render = RenderFlags::GLOW)?;
        } else {
            let own_file = draft.keys.bytes("model").filter(|file| !file.is_empty() && !is_health);
            if let Some(file) = own_file.or(file.map(|file| file.into())) {
                draft.model(file)?;
            }
            draft.shape(upright(15.0, -15.0, 15.0), Solid::Trigger)?;
            draft.look(|state| (state.effects, state.render) = (effects, RenderFlags::GLOW))?;
        }
        if effects.intersects(Effects::FLAG1 | Effects::FLAG2) {
            draft.loop_frames(173..189, 1);
        }
        gift.load_sounds(draft.engine);
        // Doors and lifts take their places first.
        draft.thing.due = Some(2);
        draft.hide_if(true);
        let waits = class == Class::KeyPowerCube && draft.flag(1);
        Ok(Kind::Item(Self {
            gift,
            has_fired: false,
            appears: if waits { Appears::WhenUsed } else { Appears::AtStart },
        }))
    }

    pub fn is_flag(self) -> bool {
        matches!(self.gift, Gift::Flag(_))
    }

    pub fn is_later_state_of(self, loaded: Self) -> bool {
        let Self { has_fired, .. } = self;
        self == Self { has_fired, ..loaded }
    }
}

impl Scene<'_> {
    /// Puts an item on the floor as the map starts, as `droptofloor` does.
    pub(super) fn item_is_due(&mut self, id: ThingId) {
        const DROP: Vec3 = Vec3::new(0.0, 0.0, -128.0);
        let item = *kind!(self, id, Item);
        let (origin, class) = (self.world.things[id.index()].origin, self.world.fixtures[id.index()].class);
        let floor = self.trace_thing(id, origin, origin + DROP);
        // A finish drawn into the floor works in Refresh. Classic removes it, so no record depends on that.
        if floor.start_solid && class != Some(Class::WeaponFinish) {
            log::warn!("{} at {origin} is inside a solid, and is left out", class.map_or("an item", Class::name));
            return self.set_presence(id, Presence::Removed);
        }
        if !floor.start_solid && (self.world.msets.droptofloor || item.is_flag()) {
            self.world.things[id.index()].fall = Some(Fall::default());
            self.place(id, floor.end);
        }
        if item.appears == Appears::AtStart {
            self.set_presence(id, Presence::Present);
        }
    }

    pub(super) fn use_item(&mut self, id: ThingId) {
        if kind!(self, id, Item).appears == Appears::WhenUsed {
            self.set_presence(id, Presence::Present);
        }
    }

    pub(super) fn touch_giver(&mut self, id: ThingId, slot: Slot) {
        let gift = *kind!(self, id, Giver);
        self.give(slot, id, gift);
    }

    pub(super) fn touch_item(&mut self, id: ThingId, slot: Slot) {
        let gift = kind!(self, id, Item).gift;
        self.give(slot, id, gift);
        let fixture = &self.world.fixtures[id.index()];
        let has_an_effect = fixture.target.is_some() || fixture.kill_target.is_some() || fixture.message.is_some();
        if has_an_effect && fixture.class.is_some_and(|class| class.role() == Role::Item) {
            self.interact(slot, id, Stimulus::Touch);
        }
    }

    /// An item fires its targets at the first touch on the map. True if this was it. As `Touch_Item`.
    pub(super) fn fire_item_once(&mut self, id: ThingId, activator: Activator) -> bool {
        let is_first = !std::mem::replace(&mut kind!(self, id, Item).has_fired, true);
        if is_first {
            self.fire(id, activator);
        }
        is_first
    }

    pub(super) fn give(&mut self, slot: Slot, id: ThingId, gift: Gift) {
        let Some(mut meeting) = self.meet(slot, id) else { return };
        if !gift.hand_over(&mut meeting) {
            return;
        }
        let class_of = |&id: &ThingId| self.world.class_of(id);
        if let Some(items) = self.players.visitor(slot).map(|visitor| &mut visitor.condition.gains.items)
            && !items.iter().any(|held| class_of(held) == class_of(&id))
            && !items.is_full()
        {
            items.push(id);
        }
    }
}
