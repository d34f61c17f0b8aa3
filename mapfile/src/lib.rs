//! BSPs, entity text, map settings, overrides and fingerprints.
