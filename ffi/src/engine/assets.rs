//! Model, sound and picture indices. The engine stops the map when a table overflows, so we count along.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_int};

use super::Engine;
use crate::constants::cs;
use crate::text::CText;
use crate::{ImageIndex, ModelIndex, SoundIndex};

/// Index 255 draws a player, and Yamagi would hand it out.
const LAST_MODEL: i32 = 254;
const LAST_INDEX: i32 = 255;
/// Registered first on every map, so it is held weapon 1.
const FIRST_MODEL: &[u8] = b"#w_blaster.md2";

#[derive(Default)]
pub(super) struct Assets {
    models: Table,
    sounds: Table,
    images: Table,
    inline_models: usize,
    /// The configstrings outside the tables that the game has set on this map.
    pub(super) strings: BTreeMap<u16, Box<[u8]>>,
}

#[derive(Default)]
struct Table {
    indices: BTreeMap<Box<[u8]>, i32>,
    highest: i32,
}

impl Table {
    /// The name's index, and the bytes that registering it sent to every client.
    fn index(
        &mut self,
        name: &[u8],
        last: i32,
        register: unsafe extern "C" fn(*const c_char) -> c_int,
    ) -> (i32, usize) {
        if let Some(&index) = self.indices.get(name) {
            return (index, 0);
        }
        let unusable = name.is_empty() || name.len() > cs::capacity(cs::MODELS) || name.contains(&0);
        let index = if unusable || self.highest >= last {
            let cause = if unusable { "its name is empty or too long" } else { "the engine's table is full" };
            log::warn!("\"{}\" is left out: {cause}", name.escape_ascii());
            0
        } else {
            // SAFETY: the name fits a configstring, and the table has room.
            unsafe { register(CText::<64>::new(name).as_ptr()) }
        };
        self.highest = self.highest.max(index);
        self.indices.insert(name.into(), index);
        (index, if index == 0 { 0 } else { name.len() + 4 })
    }
}

impl Engine {
    /// What the game has put in a configstring for all clients, by registering an asset too. No import tells that.
    pub fn configstring(&self, index: u16) -> Vec<u8> {
        let Assets { models, sounds, images, inline_models, strings } = &self.assets;
        let name_in = |table: &Table, first: u16| {
            let found = table.indices.iter().find(|&(_, &known)| known != 0 && known == i32::from(index - first));
            found.map(|(name, _)| name.to_vec())
        };
        let found = match index {
            _ if (2..inline_models + 2).contains(&index.wrapping_sub(cs::MODELS).into()) => {
                Some(format!("*{}", index - cs::MODELS - 1).into_bytes())
            }
            cs::MODELS..cs::SOUNDS => name_in(models, cs::MODELS),
            cs::SOUNDS..cs::IMAGES => name_in(sounds, cs::SOUNDS),
            cs::IMAGES..cs::LIGHTS => name_in(images, cs::IMAGES),
            _ => strings.get(&index).map(|text| text.to_vec()),
        };
        found.unwrap_or_default()
    }

    /// Registers a model; [`ModelIndex::NONE`] if there is no room. Inline models need [`Self::set_inline_model`].
    pub fn model(&mut self, name: impl AsRef<[u8]>) -> ModelIndex {
        if name.as_ref().starts_with(b"*") {
            return ModelIndex::NONE;
        }
        let (index, sent) = self.assets.models.index(name.as_ref(), LAST_MODEL, self.import.modelindex);
        self.count_broadcast(sent);
        ModelIndex(index)
    }

    /// Registers a sound; [`SoundIndex::NONE`] if there is no room.
    pub fn sound(&mut self, name: impl AsRef<[u8]>) -> SoundIndex {
        let (index, sent) = self.assets.sounds.index(name.as_ref(), LAST_INDEX, self.import.soundindex);
        self.count_broadcast(sent);
        SoundIndex(index)
    }

    /// Registers a picture; [`ImageIndex::NONE`] if there is no room.
    pub fn image(&mut self, name: impl AsRef<[u8]>) -> ImageIndex {
        let (index, sent) = self.assets.images.index(name.as_ref(), LAST_INDEX, self.import.imageindex);
        self.count_broadcast(sent);
        ImageIndex(index)
    }

    /// How many of the map's inline models, `*1` upward, have an index.
    pub(crate) fn inline_models(&self) -> usize {
        self.assets.inline_models
    }

    /// No import tells how many inline models a map has, but the first free model index does.
    pub(super) fn forget_assets(&mut self) {
        self.assets = Assets::default();
        let last_slot = cs::MODELS + LAST_INDEX as u16;
        // With that slot empty the probe cannot overflow. Q2PRO skips the slot, and answers 0 instead.
        self.write_configstring(last_slot, b"");
        let first_free = self.model(FIRST_MODEL).0;
        if (2..=LAST_MODEL).contains(&first_free) {
            self.assets.inline_models = first_free as usize - 2;
            return;
        }
        self.assets.inline_models = LAST_MODEL as usize - 1;
        self.assets.models = Table { indices: BTreeMap::new(), highest: LAST_MODEL };
        // Yamagi lets the names of surplus inline models run on into the tables that follow.
        (last_slot..cs::PLAYER_SKINS).for_each(|index| self.write_configstring(index, b""));
    }
}
