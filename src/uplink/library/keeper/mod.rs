//! The thread that fetches and installs the library's maps, and sends it this server's versions.

mod stock;
mod unsent;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use jump_client::Client;
use jump_runs::MapName;
use jump_runs::api::PlayedVersion;
use stock::Stock;
pub(super) use stock::last_offers;
use unsent::Unsent;

use crate::maps::Offer;
use crate::server::Place;
use crate::uplink::worker::Answer;

const MAX_QUEUED_ORDERS: usize = 256;

/// Which of the library's maps are fetched unasked. Those that are here are always kept up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    Chosen,
}

pub(super) enum Task {
    /// There is no scope if the server does not follow, and no revision during an outage.
    Follow {
        scope: Option<Scope>,
        revision: Option<u64>,
    },
    /// Ahead of all others.
    Fetch(MapName, Sender<Answer<Result<(), String>>>),
    /// At the next `Follow`, since an operator or another port may have changed the folder.
    LookAgain,
    Tell(PlayedVersion),
}

pub(super) enum Report {
    Offers(Vec<Offer>),
    Backlog {
        maps: usize,
        fault: Option<String>,
    },
    /// A map's new version waits, since a server is playing it.
    InPlay(MapName),
}

pub(super) struct Keeper {
    orders: Sender<Task>,
    reports: Receiver<Report>,
    is_stopping: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Keeper {
    pub fn start(client: Client, place: Place) -> io::Result<Self> {
        let (orders, inbox) = crossbeam_channel::bounded(MAX_QUEUED_ORDERS);
        let (outbox, reports) = crossbeam_channel::unbounded();
        let is_stopping = Arc::new(AtomicBool::new(false));
        let unsent = Unsent::new(client.clone(), &place);
        let stock = Stock::new(client, place, outbox, Arc::clone(&is_stopping));
        let thread = jump_ffi::spawn_worker("jump-maps", move || work(&inbox, stock, &unsent))?;
        Ok(Self { orders, reports, is_stopping, thread })
    }

    pub fn order(&self, order: Task) {
        _ = self.orders.try_send(order);
    }

    pub fn report(&self) -> Option<Report> {
        self.reports.try_recv().ok()
    }

    /// Waits for the orders given, which are quick once the client is aborted.
    pub fn stop(self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        drop(self.orders);
        _ = self.thread.join();
    }
}

/// Between two maps of the backlog, any order comes first.
fn work(orders: &Receiver<Task>, mut stock: Stock, unsent: &Unsent) {
    loop {
        let order =
            if stock.has_work() { orders.try_recv() } else { orders.recv().or(Err(TryRecvError::Disconnected)) };
        if matches!(order, Err(TryRecvError::Disconnected)) {
            return;
        }
        _ = jump_ffi::guard("following the map library", || match order {
            Ok(Task::Follow { scope, revision }) => {
                revision.inspect(|_| unsent.send_all());
                stock.follow(scope, revision);
            }
            Ok(Task::Fetch(map, answer)) => _ = answer.send(Ok(stock.fetch_now(&map))),
            Ok(Task::LookAgain) => stock.forget_folder(),
            Ok(Task::Tell(version)) => unsent.send(&version),
            Err(_) => stock.fetch_next(),
        });
    }
}
