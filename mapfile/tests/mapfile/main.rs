//! Maps and their override files, read from a real folder.

mod bundles;
mod check;
mod docs;
mod fingerprint;
mod folder;
mod installing;
mod overrides;
mod properties;
mod reading;
mod search;
mod server;
mod surfaces;
