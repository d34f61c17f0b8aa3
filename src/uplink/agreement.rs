//! Staying in step with the service: reading its feed, sending this server's deeds, and making up for what either lost.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use jump_client::{Client, Failure};
use jump_runs::api::{
    Decision, Deeds, Deliveries, Done, Fate, Feed, LostRuns, ProblemKind, Taken, clock_correction_ms,
};
use jump_runs::{RunId, Timestamp};
use jump_sql::Request;
use jump_sql::outbox::Outbox;
use jump_sql::sync::deeds::{DeedState, GetUnsent, SetProgress};
use jump_sql::sync::{DropRulings, GetOwed, GetTrail, Hear, Owed, Recover, Terms};

use super::uploader::{Delay, LOOK_AGAIN};

/// How this server stands to the feed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Step {
    #[default]
    Unknown,
    /// The service is of 0.1.0, and has no feed.
    Unsupported,
    Behind,
    CaughtUp,
}

impl Step {
    /// Whether the service is known to have one.
    pub fn has_feed(self) -> bool {
        matches!(self, Self::Behind | Self::CaughtUp)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "starting",
            Self::Unsupported => "off, since the service is of 0.1.0",
            Self::Behind => "catching up",
            Self::CaughtUp => "in step",
        })
    }
}

pub(super) struct Agreement {
    pub step: Step,
    client: Client,
    outbox: Outbox,
    terms: Terms,
    /// Something has happened here that the feed may fail to show, so even an empty answer says something.
    must_compare: bool,
    has_changed: Arc<AtomicBool>,
    /// A write took too long to wait for, and the game has yet to hear of it.
    is_overdue: bool,
}

impl Agreement {
    pub fn new(client: Client, outbox: Outbox, opted_out: bool, has_changed: Arc<AtomicBool>) -> Self {
        let terms = Terms { opted_out, clock_correction_ms: 0 };
        Self { step: Step::Unknown, client, outbox, terms, must_compare: true, has_changed, is_overdue: false }
    }

    pub fn clock_correction_ms(&self) -> i64 {
        self.terms.clock_correction_ms
    }

    /// Reads on, then sends and fetches what is owed. Says how long there will be nothing more to do.
    pub fn advance(&mut self, has_sent_runs: bool) -> Result<Duration, Delay> {
        self.must_compare |= has_sent_runs;
        let was_unknown = self.step == Step::Unknown;
        match self.read_feed() {
            Err(Delay::Service(failure)) if failure.kind() == Some(ProblemKind::NoRoute) => {
                self.step = Step::Unsupported;
                self.send_deeds_as_before()?;
            }
            read => _ = read?,
        }
        let has_moved = self.step == Step::CaughtUp && self.pay_debts()?;
        Ok(if was_unknown || has_moved || self.step == Step::Behind { Duration::ZERO } else { LOOK_AGAIN })
    }

    /// True if there was anything new.
    fn read_feed(&mut self) -> Result<bool, Delay> {
        let trail = self.outbox.ask(GetTrail)?;
        let feed: Feed = self.client.post("/sync", &trail)?;
        if feed.more && feed.entries.iter().all(|entry| entry.place.position <= feed.after) {
            return Err(Failure::Garbled.into());
        }
        let correction = clock_correction_ms(feed.now, Timestamp::now());
        // It wavers with each journey, which is no change.
        if (correction == 0) != (self.terms.clock_correction_ms == 0)
            || correction.abs_diff(self.terms.clock_correction_ms) > 10_000
        {
            self.terms.clock_correction_ms = correction;
            self.must_compare = true;
        }
        let has_news = !feed.entries.is_empty() || trail.places.first().is_some_and(|last| last.position != feed.after);
        let step = if feed.more { Step::Behind } else { Step::CaughtUp };
        if has_news || self.must_compare {
            let heard = self.change(Hear { feed, terms: self.terms }, |heard| heard.has_changed)?;
            if heard.runs_resent > 0 {
                log::warn!("the global service lacks {} of this server's runs, and is sent them", heard.runs_resent);
            }
            self.must_compare = false;
        }
        self.step = step;
        Ok(has_news)
    }

    /// True if that got anywhere.
    fn pay_debts(&mut self) -> Result<bool, Delay> {
        let mut has_moved = false;
        loop {
            let Owed { rulings: lost, deeds, runs } = self.outbox.ask(GetOwed)?;
            if lost.is_empty() && deeds.is_empty() {
                return Ok(self.fetch(runs)? || has_moved);
            }
            let has_lost_rulings = !lost.is_empty();
            let sent = Deeds { now: Timestamp::now(), may_ask: !self.terms.opted_out, lost, deeds };
            let Taken { mut dropped } = self.client.post("/sync/deeds", &sent)?;
            dropped.retain(|&id| sent.lost.iter().any(|sealed| sealed.ruling.id == id));
            let has_dropped = !dropped.is_empty();
            if has_dropped {
                self.outbox.ask(DropRulings(dropped))?;
            }
            let was_answered = self.read_feed()? || has_dropped;
            has_moved |= was_answered;
            // The service is to have all its rulings back before the runs that they are about.
            if !(has_lost_rulings && was_answered && self.step == Step::CaughtUp) {
                return Ok(self.step == Step::CaughtUp && self.fetch(runs)? || has_moved);
            }
        }
    }

    /// True if there were any.
    fn fetch(&mut self, asked: Vec<RunId>) -> Result<bool, Delay> {
        if asked.is_empty() {
            return Ok(false);
        }
        self.step = Step::Behind;
        let found: Deliveries = self.client.post("/sync/runs", &LostRuns { ids: asked.clone() })?;
        let added = self.change(Recover { asked, found: found.submissions }, |_| true)?;
        if added > 0 {
            log::warn!("this server lacked {added} of its runs, and has them back from the global service");
        }
        Ok(true)
    }

    /// A service of 0.1.0 takes only the removal of this server's own runs, and its undoing.
    fn send_deeds_as_before(&self) -> Result<(), Delay> {
        for deed in self.outbox.ask(GetUnsent)? {
            let path = match deed.decision {
                Decision::Removed { run } => Some(format!("/runs/{run}/remove")),
                Decision::Restored { run } => Some(format!("/runs/{run}/restore")),
                _ => None,
            };
            let progress = match path.map(|path| self.client.post::<Done>(&path, &())) {
                Some(Ok(_)) => DeedState::Answered(Fate::Done),
                Some(Err(failure)) if !failure.is_final() => return Err(failure.into()),
                _ => DeedState::Deferred,
            };
            self.outbox.ask(SetProgress(deed.id, progress))?;
        }
        Ok(())
    }

    /// Makes a write that the game may have to hear of.
    fn change<R: Request>(&mut self, request: R, shows: impl FnOnce(&R::Reply) -> bool) -> Result<R::Reply, Delay> {
        let reply = self.outbox.ask(request);
        let was_overdue = std::mem::replace(&mut self.is_overdue, reply.is_err());
        self.must_compare |= self.is_overdue;
        self.has_changed.fetch_or(reply.as_ref().is_ok_and(|reply| was_overdue || shows(reply)), SeqCst);
        Ok(reply?)
    }
}
