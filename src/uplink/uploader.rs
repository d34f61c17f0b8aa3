//! The thread that empties the outbox and keeps this server in step with the service.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, select};
use jump_client::{Client, Failure};
use jump_runs::RunId;
use jump_runs::api::Receipt;
use jump_sql::outbox::Outbox;

use super::agreement::{Agreement, Step};
use super::courier::Courier;
use super::reason;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LONGEST_RETRY: Duration = Duration::from_secs(15);
/// `jumpctl` can put rows back in line without ringing the bell.
pub(super) const LOOK_AGAIN: Duration = Duration::from_secs(5);
const MAX_UNREAD_REPORTS: usize = 1024;

/// The game's end of the thread.
pub(super) struct Uploader {
    pub state: State,
    /// Set whenever the service has changed a board or a ban here.
    has_changed: Arc<AtomicBool>,
    orders: Sender<Task>,
    reports: Receiver<Report>,
    thread: JoinHandle<()>,
}

/// How the thread is doing.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct State {
    /// Why the latest delivery failed; `None` again after one that worked.
    pub last_error: Option<String>,
    pub step: Step,
    /// Why the feed cannot be read just now.
    sync_error: Option<String>,
    /// What to add to the service's clock to get this one.
    clock_correction_ms: i64,
    /// How many replays would not go through, and why the last would not.
    stranded: Option<(usize, String)>,
}

/// What the game can ask of the thread.
pub(super) enum Task {
    /// The service is back: do not wait any longer.
    Retry,
    /// Read the feed, and send these.
    CatchUp { wanted_replays: Vec<RunId> },
}

enum Report {
    Receipt(Receipt),
    State(State),
}

/// Why work has to wait.
#[derive(Debug, thiserror::Error)]
pub(super) enum Delay {
    #[error(transparent)]
    Service(#[from] Failure),
    #[error("the outbox cannot be used: {0}")]
    Storage(#[from] jump_sql::Error),
    #[error("an internal error, which is logged")]
    Panic,
}

impl Uploader {
    pub fn start(client: Client, outbox: Outbox, opted_out: bool) -> io::Result<Self> {
        let (orders, inbox) = crossbeam_channel::bounded(16);
        let (reporter, reports) = crossbeam_channel::bounded(MAX_UNREAD_REPORTS);
        let has_changed = Arc::new(AtomicBool::new(false));
        let work = Work {
            agreement: Agreement::new(client.clone(), outbox.clone(), opted_out, Arc::clone(&has_changed)),
            bell: outbox.bell().clone(),
            courier: Courier::new(client, outbox),
            reporter,
        };
        let thread = jump_ffi::spawn_worker("jump-upload", move || work.run(&inbox))?;
        Ok(Self { state: State::default(), has_changed, orders, reports, thread })
    }

    /// A busy thread may miss an order; the next news repeats it.
    pub fn order(&self, order: Task) {
        _ = self.orders.try_send(order);
    }

    /// The next receipt that has come.
    pub fn next_receipt(&mut self) -> Option<Receipt> {
        loop {
            match self.reports.try_recv().ok()? {
                Report::Receipt(receipt) => return Some(receipt),
                Report::State(state) => self.state = state,
            }
        }
    }

    /// Whether the service has changed a board or a ban here since this was last asked.
    pub fn take_change(&self) -> bool {
        self.has_changed.swap(false, SeqCst)
    }

    /// Waits for the thread, which is quick once the client is aborted.
    pub fn stop(self) {
        drop(self.orders);
        _ = self.thread.join();
    }
}

impl State {
    /// Its lines of `sv status`.
    pub fn lines(&self, opted_out: bool) -> Vec<String> {
        let step = self.sync_error.as_ref().map_or(self.step.to_string(), |error| format!("failing: {error}"));
        let mut lines = vec![format!("sync: {step}{}", if opted_out { " (decisions are not followed)" } else { "" })];
        if self.clock_correction_ms != 0 {
            let side = if self.clock_correction_ms > 0 { "ahead of" } else { "behind" };
            lines.push(format!("clock: {} min {side} the service's", self.clock_correction_ms.unsigned_abs() / 60_000));
        }
        lines.extend(self.stranded.iter().map(|(count, why)| format!("replays: {count} to be sent again: {why}")));
        lines
    }
}

struct Work {
    courier: Courier,
    agreement: Agreement,
    bell: Receiver<()>,
    reporter: Sender<Report>,
}

impl Work {
    /// The two jobs take turns and fail apart, so that neither holds the other up.
    fn run(mut self, orders: &Receiver<Task>) {
        let (mut delivery, mut sync) = (Job::new("runs wait in the outbox"), Job::new("the feed cannot be read"));
        let mut reported = State::default();
        loop {
            let mut receipts = Vec::new();
            let pause = delivery.attempt(|| self.courier.send_next(self.agreement.step, &mut receipts));
            let has_sent = pause.is_zero();
            receipts.into_iter().for_each(|receipt| _ = self.reporter.try_send(Report::Receipt(receipt)));
            let pause = pause.min(sync.attempt(|| self.agreement.advance(has_sent)));

            let state = State {
                last_error: delivery.error.clone(),
                step: self.agreement.step,
                sync_error: sync.error.clone(),
                clock_correction_ms: self.agreement.clock_correction_ms(),
                stranded: self.courier.stranded(),
            };
            if state != reported && self.reporter.try_send(Report::State(state.clone())).is_ok() {
                reported = state;
            }
            select! {
                recv(orders) -> order => match order {
                    Ok(Task::CatchUp { wanted_replays }) => self.courier.want(wanted_replays),
                    Ok(Task::Retry) => [&mut delivery, &mut sync].into_iter().for_each(Job::hurry),
                    Err(_) => return,
                },
                recv(self.bell) -> _ => {}
                default(pause) => {}
            }
        }
    }
}

/// Something that is done again and again, and less often while it fails.
struct Job {
    /// What the log says when it begins to fail.
    complaint: &'static str,
    error: Option<String>,
    retry: Duration,
    not_before: Instant,
}

impl Job {
    fn new(complaint: &'static str) -> Self {
        Self { complaint, error: None, retry: FIRST_RETRY, not_before: Instant::now() }
    }

    fn hurry(&mut self) {
        self.not_before = Instant::now();
    }

    /// Does the work, unless it is too soon after a failure. Both say how long there will be nothing more to do.
    fn attempt(&mut self, work: impl FnOnce() -> Result<Duration, Delay>) -> Duration {
        if let Some(wait) = self.not_before.checked_duration_since(Instant::now()).filter(|wait| !wait.is_zero()) {
            return wait;
        }
        let delay = match jump_ffi::guard("an upload", work).unwrap_or(Err(Delay::Panic)) {
            Ok(pause) => {
                (self.error, self.retry) = (None, FIRST_RETRY);
                return pause;
            }
            Err(delay) => delay,
        };
        if self.error.replace(reason(&delay)).is_none() {
            log::warn!("{}: {}", self.complaint, reason(&delay));
        }
        let pause = match delay {
            Delay::Service(Failure::Refused { retry_after: Some(asked), .. }) => self.retry.max(asked),
            _ => self.retry,
        };
        (self.not_before, self.retry) =
            (Instant::now() + pause.min(LONGEST_RETRY), (2 * self.retry).min(LONGEST_RETRY));
        pause.min(LONGEST_RETRY)
    }
}
