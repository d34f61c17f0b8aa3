//! Layouts, status bars and pictures for the HUD.

pub mod pictures;
