//! Runs `jumpctl` as a user would.

mod cases;
mod demo;
mod export;
mod folders;
mod hosting;
mod import;
mod maintenance;
mod maps;
mod merge;
mod readings;
mod release;
mod replay;
mod standings;
mod takeover;
mod verify;
