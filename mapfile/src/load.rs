//! Puts a map's own entities, its overrides and its settings together.

use jump_runs::{Fingerprint, MapName};

use crate::reading::EarlierMod;
use crate::warning::FileWarnings;
use crate::{Class, Entity, MapFiles, Msets, Overrides, Physics, Reading, Source, Warning};
use crate::{entity, fingerprint, mset, overrides, text};

/// A map as it is played.
#[derive(Clone, Debug)]
pub struct LoadedMap {
    /// The entities to spawn, in order. The first is always the only `worldspawn`.
    pub entities: Vec<Entity>,
    /// The map's settings over the server's defaults.
    pub msets: Msets,
    /// What `.add` and `.rem` hold; `entities` has them applied.
    pub overrides: Overrides,
    /// Identifies all that decides a time.
    pub fingerprint: Fingerprint,
    /// How many models the BSP has, the world's included, if the BSP was found.
    pub model_count: Option<u32>,
    /// How many area portal records the BSP has; 0 if it was not found.
    pub area_portals: usize,
    /// Whose way of reading the files was followed.
    pub reading: Reading,
    /// The lines that this reading takes otherwise than the generous one.
    pub departures: Vec<Warning>,
    /// What to tell the admin.
    pub warnings: Vec<Warning>,
}

/// A map before its BSP is hashed.
pub struct Contents {
    pub entities: Vec<Entity>,
    pub msets: Msets,
    pub overrides: Overrides,
    pub reading: Reading,
    pub departures: Vec<Warning>,
    pub warnings: Vec<Warning>,
}

impl MapFiles {
    /// Loads a map, given the entity text that the engine passed and the server's default settings.
    pub fn load(&self, map: &MapName, engine_text: &[u8], defaults: &Msets, physics: &Physics) -> LoadedMap {
        let Contents { entities, msets, overrides, reading, departures, mut warnings } =
            self.contents(map, engine_text, defaults);
        let read = self
            .open_bsp(map)
            .and_then(|mut bsp| Ok((fingerprint::of_bsp(&mut bsp)?, (bsp.model_count(), bsp.area_portals()))));
        if let Err(error) = &read {
            warnings.extend_from_slice(self.warnings());
            FileWarnings::new(&Source::Bsp.file(map), &mut warnings)
                .whole_file(format!("{error}; runs on it get an unresolved fingerprint"));
        }
        let (bsp, counts) = read.ok().unzip();
        let (model_count, area_portals) = counts.unzip();
        let fingerprint = fingerprint::assemble(bsp, &entities, &msets, physics);
        LoadedMap {
            entities,
            msets,
            overrides,
            fingerprint,
            model_count,
            area_portals: area_portals.unwrap_or(0),
            reading,
            departures,
            warnings,
        }
    }

    /// The entity text inside the map's BSP, for loading a map without an engine.
    pub fn entity_text(&self, map: &MapName) -> Result<Vec<u8>, crate::BspError> {
        self.open_bsp(map)?.entity_text()
    }

    /// The fingerprint that the map's files give it, with the default physics.
    pub fn fingerprint(&self, map: &MapName, defaults: &Msets) -> Result<Fingerprint, crate::BspError> {
        Ok(self.load(map, &self.entity_text(map)?, defaults, &Physics::default()).fingerprint)
    }

    /// Like [`Self::load`], without the cost of hashing the BSP.
    pub fn contents(&self, map: &MapName, own_text: &[u8], defaults: &Msets) -> Contents {
        let mut warnings = Vec::new();
        let mut contents = self.contents_as(map, own_text, defaults, self.reading(map, &mut warnings));
        contents.warnings.append(&mut warnings);
        contents
    }

    /// The same under this reading, whichever the map has.
    pub fn contents_as(&self, map: &MapName, own_text: &[u8], defaults: &Msets, reading: Reading) -> Contents {
        let mut warnings = Vec::new();
        let mut entities = self.own_entities(map, own_text, &mut warnings);
        let mut msets = self.msets(map, &entities[0], defaults, &mut warnings);
        let added = self.read_override(&Source::Added.file(map), &mut warnings, |text, warnings| {
            entity::parse(text, Source::Added, warnings)
        });
        let removed = self.read_override(&format!("ent/{map}.rem"), &mut warnings, overrides::read_removals);
        let mut overrides = Overrides { added: added.unwrap_or_default(), removed: removed.unwrap_or_default() };
        let mut earlier = EarlierMod::new(self, map, reading);
        if let Some(earlier) = &mut earlier {
            earlier.read_replacement(&mut entities);
            earlier.read_msets(&entities, &mut msets);
            earlier.read_additions(&mut overrides.added, &mut warnings);
            earlier.read_removals(&entities, &mut overrides);
        }

        let world = entities.remove(0);
        let is_wanted = |entity: &Entity| is_in_deathmatch(entity) || reading == Reading::Refresh;
        entities.retain(|entity| is_wanted(entity) && !overrides.removes(entity.classname()));
        if msets.singlespawn {
            let mut seen = false;
            entities.retain(|entity| {
                entity.class() != Some(Class::PlayerDeathmatch) || !std::mem::replace(&mut seen, true)
            });
        }
        entities.extend(overrides.added.iter().filter(|entity| is_in_deathmatch(entity)).cloned());
        entities.retain(|entity| {
            let is_second_world = entity.class() == Some(Class::Worldspawn);
            if is_second_world {
                warnings.push(entity.warning(map, "is left out: a map has only one"));
            }
            !is_second_world
        });
        entities.insert(0, world);
        earlier.iter_mut().for_each(|earlier| earlier.adapt(&mut entities, &msets));
        let departures = earlier.map(|earlier| earlier.departures).unwrap_or_default();
        Contents { entities, msets, overrides, reading, departures, warnings }
    }

    /// The map's entities or their replacement, with a worldspawn first.
    fn own_entities(&self, map: &MapName, own_text: &[u8], warnings: &mut Vec<Warning>) -> Vec<Entity> {
        let replacement = self.read_override(&Source::Replacement.file(map), warnings, |text, warnings| {
            let entities = entity::parse(text, Source::Replacement, warnings);
            if entities.is_empty() {
                warnings.whole_file("holds no entities, so the map's own are used");
            }
            entities
        });
        let mut entities = replacement.filter(|entities| !entities.is_empty()).unwrap_or_else(|| {
            let file = Source::Bsp.file(map);
            entity::parse(&text::from_bytes(own_text), Source::Bsp, &mut FileWarnings::new(&file, warnings))
        });
        match entities.iter().position(|entity| entity.class() == Some(Class::Worldspawn)) {
            Some(world) => entities[..=world].rotate_right(1),
            None => {
                let file = entities.first().map_or(Source::Bsp, |entity| entity.source).file(map);
                FileWarnings::new(&file, warnings).whole_file("has no \"worldspawn\" entity; an empty one is used");
                entities.insert(0, Entity::new("worldspawn"));
            }
        }
        entities
    }

    /// As in classic, a `.cfg` file stands in for the whole worldspawn key: records were set that way.
    fn msets(&self, map: &MapName, world: &Entity, defaults: &Msets, warnings: &mut Vec<Warning>) -> Msets {
        let world_file = world.source.file(map);
        let mut own = defaults.clone();
        let mut own_warnings = Vec::new();
        let key = world.get("mset").unwrap_or_default();
        mset::read_worldspawn(key, world.line, &mut own, &mut FileWarnings::new(&world_file, &mut own_warnings));

        let from_file = self.read_override(&format!("ent/{map}.cfg"), warnings, |text, warnings| {
            let mut msets = defaults.clone();
            mset::read_file(text, &mut msets, warnings);
            for lost in own.differences(defaults).filter(|mset| mset.value(&msets) == mset.value(defaults)) {
                let (name, value) = (lost.name, lost.value(&own));
                if !text.to_ascii_lowercase().contains(name) {
                    warnings.whole_file(format!(
                        "replaces the map's own settings; add {name} \"{value}\" to keep that one"
                    ));
                }
            }
            msets
        });
        from_file.unwrap_or_else(|| {
            warnings.append(&mut own_warnings);
            own
        })
    }
}

pub(crate) fn is_in_deathmatch(entity: &Entity) -> bool {
    const NOT_IN_DEATHMATCH: i32 = 2048;
    entity.int("spawnflags") & NOT_IN_DEATHMATCH == 0
}
