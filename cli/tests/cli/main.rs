//! Runs `jumpctl` as a user would.

mod cases;
#[path = "../../../global/tests/service/chromium.rs"]
#[expect(dead_code, reason = "the service's tests use the rest")]
mod chromium;
mod demo;
mod export;
mod folders;
mod hosting;
mod import;
mod library;
mod maintenance;
mod maps;
mod merge;
mod readings;
mod release;
mod replay;
mod standings;
mod takeover;
mod verify;
