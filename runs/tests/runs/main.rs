//! The crate's rules, through its public interface.

mod basics;
mod classic;
mod fixture;
mod format;
mod fps;
mod league;
mod legacy;
mod long_tail;
mod path;
mod playback;
mod review;
