//! The crate's rules, through its public interface.

mod basics;
mod classic;
mod fixture;
mod format;
mod fps;
mod legacy;
mod path;
mod playback;
mod review;
