//! Ties together the things that share a `team` key.

use jump_ffi::Bounds;
use jump_mapfile::Class;

use super::Builder;
use crate::world::ThingId;
use crate::world::item::Appears;
use crate::world::kind::Kind;

impl Builder<'_> {
    /// Movers move together. Of items, only the first appears.
    pub(super) fn form_teams(&mut self) {
        let world = &mut *self.scene.world;
        for members in self.teams.values() {
            let mut movers = members.clone();
            movers.retain(|id| world.things[id.index()].kind.motion().is_some());
            if movers.len() > 1 {
                let team = world.index.add_list(movers.clone());
                movers.iter().for_each(|id| world.fixtures[id.index()].team = Some(team));
            }
            let mut appears = None;
            for id in members {
                if let Kind::Item(item) = &mut world.things[id.index()].kind {
                    item.appears = appears.replace(Appears::Never).unwrap_or(item.appears);
                }
            }
        }
    }

    /// Matches the speeds within each team of doors, and gives a sensor to those that open by themselves.
    pub(super) fn equip_doors(&mut self) {
        for id in (0..self.scene.world.things.len() as u16).map(ThingId) {
            let (world, engine) = (&mut *self.scene.world, &*self.scene.engine);
            if world.leader(id) != id || !matches!(world.things[id.index()].kind, Kind::Door(_)) {
                continue;
            }
            world.match_door_speeds(id);
            let parts = world.team(id).filter_map(|part| engine.linked_bounds(world.fixtures[part.index()].entity?));
            let all = parts.reduce(|all, part| Bounds::new(all.mins.min(part.mins), all.maxs.max(part.maxs)));
            if let Some((kind, bounds)) = all.and_then(|all| world.door_sensor(id, all)) {
                self.add_sensor(&self.map.entities[0], kind, bounds);
            }
        }
    }

    /// A sign's targets are the digits of its team.
    pub(super) fn connect_signs(&mut self) {
        let world = &mut *self.scene.world;
        for members in self.teams.values() {
            let of_class =
                |class| members.iter().copied().filter(|&id| world.class_of(id) == Some(class)).collect::<Vec<_>>();
            let (signs, digits) = (of_class(Class::TargetString), of_class(Class::Character));
            let digits = world.index.add_list(digits);
            signs.iter().for_each(|sign| world.fixtures[sign.index()].target = Some(digits));
        }
    }
}
