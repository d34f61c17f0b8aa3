//! Running a host: the launcher, `setup`, backups and `doctor`, on a real engine.
#![cfg(target_os = "linux")]

mod backups;
mod doctor;
mod installation;
mod launcher;
mod setup;
mod whole;
