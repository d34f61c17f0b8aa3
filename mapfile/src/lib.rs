//! What a map is made of: its BSP, entity text, settings and overrides, and the fingerprint of them all.
//!
//! [`MapFiles::load`] is the way in. Readers never refuse a map: they return what they understood, with warnings.
//! Text keeps its bytes: byte *n* of a file is code point *n* of a string.

mod archive;
mod assets;
mod bsp;
mod bundle;
mod check;
mod class;
mod entity;
mod files;
mod fingerprint;
mod installing;
mod load;
mod mset;
mod number;
mod overrides;
mod reading;
mod server;
mod solid;
mod surfaces;
mod text;
mod warning;

pub use assets::{FileKind, Size, bsp_path, is_retail, override_paths, skins_of, stand_ins, tidy_path};
pub use bsp::BspError;
pub use bundle::{Bundle, BundleError, BundleLimits, LeftOut, Member};
pub use check::{Problem, Report, Verdict, broken_targets, describe_unknown_class};
pub use class::{Class, ClassGroup, Role};
pub use entity::{Entity, Source};
pub use files::{MapFiles, find_ignoring_case};
pub use fingerprint::{Physics, bearing_on_play};
pub use installing::{Hold, InstallStep, Installation, Installer, Receipt};
pub use load::{Contents, LoadedMap};
pub use mset::{Mset, MsetError, MsetKind, Msets};
pub use overrides::{Overrides, WriteError, write_atomically};
pub use reading::{Marked, Reading};
pub use server::{Gset, Gsets, MapList, Setting, Settings, read_word_list, secrets};
pub use surfaces::{Face, Lightmap, Model, Surfaces, Texturing};
pub use text::from_saved_file;
pub use warning::Warning;
