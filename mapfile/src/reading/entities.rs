//! Entities as the earlier mods read them, each rewritten into one that plays that way here.

use super::{EarlierMod, Reading};
use crate::load::is_in_deathmatch;
use crate::solid::Solids;
use crate::{Class, Entity, Msets, Physics, Role, Source, Warning, entity, fingerprint};

/// The classes that bear on play, and that the mod did not have.
fn lacks(reading: Reading, class: Class) -> bool {
    use Class::*;
    match (reading, class) {
        (_, TriggerWeapon) | (Reading::Classic | Reading::Refresh, TriggerSlower) => true,
        (Reading::Refresh, _) => {
            let of_classic = ["cp_", "jump_", "item_flag", "item_tech", "trigger_lap", "trigger_quad"];
            of_classic.iter().any(|start| class.name().starts_with(start))
                || matches!(
                    class,
                    StartLine | WeaponClear | OneWayWall | Jetpack | Explosive | PlayerTeam1 | PlayerTeam2
                )
        }
        _ => false,
    }
}

/// The keys that Refresh has no use for.
fn unused_by_refresh(class: Class) -> &'static [&'static str] {
    use Class::*;
    match class {
        Teleporter => &["count", "spawnflags", "style"],
        TriggerTeleport => &["count", "message", "spawnflags", "speed", "style"],
        CpBoxSmall | CpBoxMedium | CpBoxLarge => &["health"],
        TriggerFinish => &["message"],
        TriggerMultiple => &["count"],
        PathCorner => &["speed"],
        _ => &[],
    }
}

impl EarlierMod<'_> {
    /// Reads `mapsent/<map>.ent` again. A fault in it stopped the earlier mods, so no record depends on such a file.
    pub fn read_replacement(&mut self, entities: &mut Vec<Entity>) {
        let text = self.files.raw_text(&Source::Replacement.file(self.map)).unwrap_or_default();
        let (theirs, fault) = entity::parse_strictly(&text, Source::Replacement);
        if fault.is_none() && theirs.first().is_some_and(|first| first.class() == Some(Class::Worldspawn)) {
            self.replace(entities, theirs, "needs class names in lower case, and values in quotes");
        }
    }

    /// Reads `ent/<map>.add` again.
    pub fn read_additions(&mut self, added: &mut Vec<Entity>, warnings: &mut Vec<Warning>) {
        let file = Source::Added.file(self.map);
        let (theirs, fault) = entity::parse_strictly(&self.files.raw_text(&file).unwrap_or_default(), Source::Added);
        let (theirs, habit, stop) = match self.reading {
            Reading::Refresh => (Vec::new(), "has no such file", Some(1)),
            _ => (theirs, "needs class names in lower case and values in quotes, and stops at a fault", fault),
        };
        // The editor writes no file with a warning, so it cannot lose the rest.
        if stop.is_some() && theirs.len() < added.len() {
            let message =
                format!("is not read from here on, as in {}; \"mset reading generous\" changes that", self.reading);
            warnings.push(Warning { file, line: stop, message });
        }
        self.replace(added, theirs, habit);
    }

    fn replace(&mut self, entities: &mut Vec<Entity>, theirs: Vec<Entity>, habit: &str) {
        for ours in entities.iter() {
            let twin = theirs.iter().find(|twin| twin.line == ours.line && plays_alike(ours, Some(twin)));
            if !plays_alike(ours, twin) {
                self.note_on(ours, &format!("is lost or changed in {}, which {habit}", self.reading));
            }
        }
        *entities = theirs;
    }

    /// Rewrites or drops the entities that the mod treated in another way.
    pub fn adapt(&mut self, entities: &mut Vec<Entity>, msets: &Msets) {
        let has_finish = entities.iter().any(|entity| entity.class() == Some(Class::WeaponFinish));
        let solids = has_finish.then(|| Solids::read(self.files, self.map, entities)).flatten();
        entities.retain_mut(|entity| {
            let Some(class) = entity.class() else { return true };
            let (before, who) = (entity.clone(), self.reading);
            let touches_solid = class == Class::WeaponFinish && solids.as_ref().is_some_and(|it| it.touch(entity));
            if touches_solid && who != Reading::Refresh {
                self.note_on(entity, &format!("touches a solid, so {who} removes it, as `droptofloor` does any item"));
                return false;
            }
            if lacks(who, class) && class.role() != Role::Cosmetic {
                self.note_on(entity, &format!("does nothing in {who}"));
                // Anything with a name can still be a teleporter's destination.
                entity.set("classname", Class::NotNull.name());
                entity.remove("model");
                return entity.get("targetname").is_some();
            }
            let mut changes = Vec::from_iter(adapt_checkpoint(who, class, entity));
            match who {
                Reading::Refresh => changes.extend(adapt_to_refresh(class, entity, msets, touches_solid)),
                Reading::Ger => changes.extend(adapt_to_ger(class, entity, msets).map(str::to_owned)),
                Reading::Classic | Reading::Generous => {}
            }
            changes.iter().for_each(|change| self.note_on(&before, &format!("{change} in {who}")));
            true
        });
    }

    fn note_on(&mut self, entity: &Entity, what: &str) {
        self.departures.push(entity.warning(self.map, what));
    }
}

fn adapt_checkpoint(reading: Reading, class: Class, entity: &mut Entity) -> Option<String> {
    const TAKES_AWAY: i32 = 1;
    let is_clip_checkpoint = class == Class::JumpClip && entity.is("message", "checkpoint");
    if is_clip_checkpoint && entity.get("message") != Some("checkpoint") {
        entity.remove("message");
        return Some("is a solid, since its message is not \"checkpoint\" in lower case,".to_owned());
    }
    let flags = entity.int("spawnflags");
    let is_box = is_clip_checkpoint || matches!(class, Class::CpBoxSmall | Class::CpBoxMedium | Class::CpBoxLarge);
    (is_box && reading != Reading::Ger && flags & TAKES_AWAY != 0).then(|| {
        entity.set("spawnflags", &(flags & !TAKES_AWAY).to_string());
        "gives its checkpoint, since flag 1 means nothing".to_owned()
    })
}

fn adapt_to_ger(class: Class, entity: &mut Entity, msets: &Msets) -> Option<&'static str> {
    let fires = ["target", "killtarget"].iter().any(|key| entity.get(key).is_some());
    match class {
        Class::TriggerFinish if !entity.acts_as().is_some_and(|weapon| weapon.finishes(msets)) => {
            entity.set("message", Class::Shotgun.name());
            Some("is a finish, whatever weapon it names,")
        }
        Class::WeaponFinish if msets.railgun => {
            entity.set("classname", Class::Railgun.name());
            Some("is a railgun to pick up, because of the setting railgun,")
        }
        Class::TriggerMultiple | Class::TriggerOnce
            if fires && entity.int("count") > 10 && entity.get("targetname").is_none() =>
        {
            entity.remove("target");
            entity.remove("killtarget");
            Some("fires nothing, since its count is above 10,")
        }
        _ => None,
    }
}

fn adapt_to_refresh(class: Class, entity: &mut Entity, msets: &Msets, touches_solid: bool) -> Vec<String> {
    /// A door's speed is doubled here, and all of Refresh's move at 1000.
    const DOOR_SPEED: f32 = 500.0;
    let mut changes = Vec::new();
    if !is_in_deathmatch(entity) {
        changes.push("is there despite flag 2048".to_owned());
    }
    for key in unused_by_refresh(class) {
        let before = entity.clone();
        entity.remove(key);
        if !plays_alike(&before, Some(entity)) {
            changes.push(format!("has a \"{key}\" that means nothing"));
        }
    }
    let is_special = entity.is("target", "start_line") || entity.is("target", "cp_clear");
    changes.push(String::from(match class {
        Class::CpBoxSmall | Class::CpBoxMedium | Class::CpBoxLarge if is_special => {
            entity.remove("target");
            "is an ordinary checkpoint"
        }
        Class::Door if entity.float("speed") != DOOR_SPEED => {
            entity.set("speed", &DOOR_SPEED.to_string());
            "moves at 1000 units a second"
        }
        Class::GrenadeLauncher if msets.rocket && !msets.grenadelauncher => {
            entity.set("classname", Class::Shotgun.name());
            if entity.get("model").is_none() {
                entity.set("model", "models/weapons/g_launch/tris.md2");
            }
            "is a finish despite the setting rocket"
        }
        Class::WeaponFinish if !touches_solid && entity.inline_model().is_some() => {
            entity.set("classname", Class::TriggerFinish.name());
            entity.remove("message");
            "does not fall to the floor"
        }
        _ => return changes,
    }));
    changes
}

/// Whether the fingerprint cannot tell an entity from another, or from none.
fn plays_alike(one: &Entity, other: Option<&Entity>) -> bool {
    let digest = |entities| fingerprint::assemble(None, entities, &Msets::default(), &Physics::default()).entities;
    other == Some(one) || digest(std::slice::from_ref(one)) == digest(other.map_or(&[], std::slice::from_ref))
}
