//! The map's own explosions.

use glam::Vec3;
use jump_ffi::{Burst, Effects, Solid, TempEntity, Trace};
use jump_mapfile::Class;

use crate::world::draft::{Built, Draft, upright};
use crate::world::fall::Fall;
use crate::world::kind::{Kind, kind};
use crate::world::thing::{Activator, Presence};
use crate::world::time::frames;
use crate::world::{Scene, ThingId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blast {
    pub damage: i32,
    /// Frames between use and the blast.
    pub fuse: Option<u32>,
    /// A splash shows this in place of fire, and fires no targets.
    pub spray: Option<Spray>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spray {
    pub count: u8,
    pub direction: Vec3,
    pub color: u8,
}

impl Blast {
    pub fn explosion(draft: &mut Draft) -> Kind {
        let fuse = draft.fixture.delay.take().map(|_| frames(draft.keys.float("delay")));
        Kind::Blast(Self { damage: draft.keys.int("dmg"), fuse, spray: None })
    }

    pub fn splash(draft: &mut Draft) -> Kind {
        let (count, color) = (draft.keys.int_or("count", 32) as u8, draft.keys.int("sounds") as u8);
        let spray = Spray { count, direction: draft.take_direction(), color };
        Kind::Blast(Self { damage: draft.keys.int("dmg"), fuse: None, spray: Some(spray) })
    }
}

pub fn bomb(draft: &mut Draft) -> Built {
    draft.model("models/objects/bomb/tris.md2")?;
    draft.look(|state| state.effects = Effects::ROCKET)?;
    draft.shape(upright(8.0, -8.0, 8.0), Solid::Box)?;
    draft.hide_if(true);
    Ok(Kind::Bomb { damage: draft.keys.int_or("dmg", 1000) })
}

impl Scene<'_> {
    pub(in crate::world) fn use_blast(&mut self, id: ThingId, activator: Activator) {
        self.world.things[id.index()].activator = activator;
        match kind!(self, id, Blast).fuse {
            None => self.blast_is_due(id),
            fuse => self.world.schedule(id, fuse),
        }
    }

    /// As `target_explosion_explode`.
    pub(in crate::world) fn blast_is_due(&mut self, id: ThingId) {
        let blast = *kind!(self, id, Blast);
        let (at, activator) = (self.world.things[id.index()].origin, self.world.things[id.index()].activator);
        let spray = |Spray { count, direction, color }| TempEntity::Splash { count, at, normal: direction, color };
        self.show_effect(at, blast.spray.map_or(TempEntity::Burst(Burst::Explosion1, at), spray));
        self.explode(at, blast.damage, activator);
        if blast.spray.is_none() {
            self.fire(id, activator);
        }
    }

    /// It leaves with the velocity of the map's first viper. As `misc_viper_bomb_use`.
    pub(in crate::world) fn drop_bomb(&mut self, id: ThingId, activator: Activator) {
        if self.world.things[id.index()].fall.is_some() {
            return;
        }
        let viper = self.world.fixtures.iter().position(|fixture| fixture.class == Some(Class::Viper));
        let velocity = match viper.map(|index| self.world.things[index].kind) {
            Some(Kind::Train(viper)) => viper.velocity(),
            _ => Vec3::ZERO,
        };
        let bomb = &mut self.world.things[id.index()];
        (bomb.fall, bomb.activator) = (Some(Fall { velocity, ..Fall::default() }), activator);
        self.set_presence(id, Presence::Present);
    }

    pub(in crate::world) fn bomb_fell(&mut self, id: ThingId, way: &Trace) {
        let Kind::Bomb { damage } = self.world.things[id.index()].kind else { return };
        if way.fraction < 1.0 {
            self.fire(id, self.world.things[id.index()].activator);
            self.blow_up(id);
            self.explode(self.world.center(id), damage, None);
        }
    }

    /// Removes a thing in a ball of fire.
    pub(in crate::world) fn blow_up(&mut self, id: ThingId) {
        let at = self.world.center(id);
        self.show_effect(at, TempEntity::Burst(Burst::Explosion1, at));
        self.set_presence(id, Presence::Removed);
    }
}
