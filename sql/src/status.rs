//! The state of storage, published by the workers and read by the game thread without waiting.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize, Ordering::SeqCst};

use crate::Fault;

/// A snapshot for `sv status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub health: Health,
    /// Requests that a worker has yet to answer or report as delayed. Zero means settled.
    pub in_flight: usize,
    /// Writes that the disk has refused, and that are being retried.
    pub delayed: usize,
    /// Runs and deeds waiting for the service's acknowledgement.
    pub outbox: u64,
    /// Outbox rows that the service has refused for good.
    pub parked: u64,
    /// A damaged database was set aside since this start; the log names the file.
    pub set_aside: bool,
    /// Some of its rows could not be read; the log names the tables.
    pub lost_rows: bool,
    /// The folder has the classic mod's files and nothing has been imported; see [`crate::import::advice`].
    pub unimported: bool,
    /// Q2 Jump Refresh's database was migrated at this start.
    pub migrated: bool,
    /// Rises whenever admins or bans have come from another port.
    pub shared_changes: u64,
    /// The jump folder's shared file cannot be used; the log says why.
    pub is_unshared: bool,
}

/// Whether the database takes writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Opening,
    Ready,
    Failing(Fault),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.health {
            Health::Opening => f.write_str("opening")?,
            Health::Ready => f.write_str("ok")?,
            Health::Failing(fault) => write!(f, "{fault}")?,
        }
        if self.delayed > 0 {
            write!(f, " (writes waiting: {})", self.delayed)?;
        }
        if self.set_aside {
            let loss = if self.lost_rows { ", and rows are missing" } else { "" };
            write!(f, " (a damaged database was set aside{loss}; see logs/server.txt)")?;
        }
        if self.is_unshared {
            f.write_str(" (admins and bans cannot be shared with the other ports; see logs/server.txt)")?;
        }
        if self.unimported {
            f.write_str(" (the classic mod's times here are waiting for `jumpctl import`)")?;
        }
        Ok(())
    }
}

/// Every health, so that one fits in an atomic byte.
const HEALTHS: [Health; 9] = [
    Health::Opening,
    Health::Ready,
    Health::Failing(Fault::Locked),
    Health::Failing(Fault::ReadOnly),
    Health::Failing(Fault::Full),
    Health::Failing(Fault::Io),
    Health::Failing(Fault::Corrupt),
    Health::Failing(Fault::Newer),
    Health::Failing(Fault::Foreign),
];

#[derive(Debug, Default)]
pub(crate) struct Gauges {
    health: AtomicU8,
    pub in_flight: AtomicUsize,
    pub delayed: AtomicUsize,
    pub outbox: AtomicU64,
    pub parked: AtomicU64,
    pub set_aside: AtomicBool,
    pub lost_rows: AtomicBool,
    pub unimported: AtomicBool,
    pub migrated: AtomicBool,
    pub shared_changes: AtomicU64,
    pub is_unshared: AtomicBool,
}

impl Gauges {
    pub fn status(&self) -> Status {
        // Read first, because the workers lower it last: settled implies that the rest is current.
        let in_flight = self.in_flight.load(SeqCst);
        Status {
            in_flight,
            health: self.health(),
            delayed: self.delayed.load(SeqCst),
            outbox: self.outbox.load(SeqCst),
            parked: self.parked.load(SeqCst),
            set_aside: self.set_aside.load(SeqCst),
            lost_rows: self.lost_rows.load(SeqCst),
            migrated: self.migrated.load(SeqCst),
            shared_changes: self.shared_changes.load(SeqCst),
            is_unshared: self.is_unshared.load(SeqCst),
            unimported: self.unimported.load(SeqCst),
        }
    }

    pub fn health(&self) -> Health {
        HEALTHS[usize::from(self.health.load(SeqCst))]
    }

    pub fn set_health(&self, health: Health) {
        let index = HEALTHS.iter().position(|known| *known == health);
        self.health.store(index.expect("every health is listed") as u8, SeqCst);
    }
}
