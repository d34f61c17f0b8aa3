//! The assets that a map names.

use std::collections::BTreeSet;

use jump_runs::{MapName, text};

use super::{PICTURES, is_retail, tidy_path};
use crate::bsp::{Lump, little_endian};
use crate::{BspError, Class, Entity, MapFiles, Msets, Role};

const SKY_FACES: [&str; 6] = ["rt", "bk", "lf", "ft", "up", "dn"];
const TEXINFO_SIZE: usize = 76;

impl MapFiles {
    /// The game paths of the textures, sky, sounds and models that a client asks for on this map, less Quake 2's own.
    /// A model needs its [`skins_of`] too.
    pub fn needs(&self, map: &MapName, defaults: &Msets) -> Result<BTreeSet<String>, BspError> {
        let mut bsp = self.open_bsp(map)?;
        let surfaces = bsp.read(Lump::TexInfo)?;
        let textures: BTreeSet<&[u8]> = surfaces.chunks_exact(TEXINFO_SIZE).map(|surface| &surface[40..72]).collect();
        let textures = textures.into_iter().filter_map(name_in).map(|name| format!("textures/{name}.wal"));
        let entities = self.contents(map, &bsp.entity_text()?, defaults).entities;
        Ok(wanted(textures.chain(entities.iter().flat_map(named_by))).collect())
    }
}

/// The game paths of the pictures that an MD2 model or a sprite names, less Quake 2's own.
pub fn skins_of(model: &[u8]) -> Vec<String> {
    const MOST: usize = 256;
    let number = |at: usize| model.get(at..at + 4).map_or(0, little_endian) as usize;
    let (start, count, record_size) = match model.get(..4) {
        Some(b"IDP2") => (number(44), number(20), 64),
        Some(b"IDS2") => (12, number(8), 80),
        _ => return Vec::new(),
    };
    let records = model.get(start..).unwrap_or_default().chunks_exact(record_size).take(count.min(MOST));
    wanted(records.filter_map(|record| name_in(&record[record_size - 64..]))).collect()
}

/// The files that a client draws or plays in place of this one, such as a sharper texture.
pub fn stand_ins(path: &str) -> Vec<String> {
    let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
    let others = match extension {
        "wal" => &PICTURES[1..],
        "md2" => &["md3"],
        "wav" => &["ogg"],
        _ if PICTURES.contains(&extension) => PICTURES,
        _ => &[],
    };
    others.iter().filter(|&&other| other != extension).map(|other| format!("{stem}.{other}")).collect()
}

fn named_by(entity: &Entity) -> Vec<String> {
    let value = |key| entity.get(key).filter(|value| !value.is_empty() && !value.starts_with('*'));
    let sound = |name: &str| name.strip_prefix('#').map_or_else(|| format!("sound/{name}"), str::to_owned);
    let Some(class) = entity.class() else { return Vec::new() };
    let named = match class {
        Class::Worldspawn => {
            let faces = |sky| SKY_FACES.map(|face| format!("env/{sky}{face}.tga"));
            return value("sky").into_iter().flat_map(faces).collect();
        }
        Class::Speaker => value("noise").map(|name| sound(name) + if name.contains(".wav") { "" } else { ".wav" }),
        Class::Train => value("noise").map(sound),
        _ if matches!(class, Class::ModelSpawner | Class::Torch) || class.role() == Role::Item => {
            value("model").map(str::to_owned)
        }
        _ => None,
    };
    Vec::from_iter(named)
}

/// A name that no file can have stays in the list, so that its mapper hears of it.
fn wanted(names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    const LONGEST_SHOWN: usize = 100;
    let shown = |name: String| name.chars().take(LONGEST_SHOWN).map(crate::warning::printable).collect::<String>();
    names.map(shown).map(|name| tidy_path(&name)).filter(|path| !path.is_empty() && !is_retail(path))
}

fn name_in(field: &[u8]) -> Option<String> {
    field.split(|&byte| byte == 0).next().filter(|name| !name.is_empty()).map(text::from_bytes)
}
