//! Answers that cannot change, kept in memory and on the disk.

use std::fs;
use std::io::Write;

use axum::body::Bytes;
use quick_cache::{OptionsBuilder, Weighter, sync};

use crate::db::FileStore;
use crate::error::Result;

const MAX_BYTES: u64 = 64 << 20;
const USUAL_ENTRIES: usize = 4096;

/// Bytes by name. What has been asked for least makes room for the new.
pub struct Cache(sync::Cache<String, Bytes, BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<String, Bytes> for BySize {
    fn weight(&self, name: &String, bytes: &Bytes) -> u64 {
        (name.len() + bytes.len() + size_of::<(String, Bytes)>()) as u64
    }
}

impl Default for Cache {
    fn default() -> Self {
        // An entry must fit its shard, and the demo of a long run is large.
        let mut options = OptionsBuilder::new();
        let options = options.shards(1).weight_capacity(MAX_BYTES).estimated_items_capacity(USUAL_ENTRIES).build();
        let options = options.expect("both capacities are given");
        Self(sync::Cache::with_options(options, BySize, Default::default(), Default::default()))
    }
}

impl Cache {
    pub fn get(&self, name: &str) -> Option<Bytes> {
        self.0.get(name)
    }

    /// Blocks while another thread makes the same. A failure is not kept.
    pub fn get_or_make(&self, name: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Bytes> {
        self.0.get_or_insert_with(name, || make().map(|bytes| bytes.into_boxed_slice().into()))
    }
}

/// A file in the library's cache, which is made if it is not there. A disk that refuses it costs only the next visitor's time.
pub fn on_disk(store: &FileStore, name: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let path = store.cache_dir().join(name);
    if let Ok(bytes) = fs::read(&path) {
        return Ok(bytes);
    }
    let bytes = make()?;
    let keep = || -> anyhow::Result<_> {
        let mut draft = store.draft()?;
        draft.write_all(&bytes)?;
        draft.as_file().sync_data()?;
        fs::create_dir_all(store.cache_dir())?;
        Ok(draft.persist(&path)?)
    };
    if let Err(error) = keep() {
        log::warn!("cannot keep {}: {error}", path.display());
    }
    Ok(bytes)
}
