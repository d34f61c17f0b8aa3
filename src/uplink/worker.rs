//! A thread that makes requests, one after another.

use std::io;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use jump_client::{Client, Failure};

const MAX_QUEUED_JOBS: usize = 128;
/// Behind a service that does not answer, later jobs fail at once and do not each wait their turn.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// What a job comes to.
pub(super) type Answer<T> = Result<T, Failure>;

type Job = Box<dyn FnOnce(&Client) + Send>;

pub(super) struct Worker {
    queue: Sender<Job>,
    thread: JoinHandle<()>,
}

impl Worker {
    pub fn start(name: &str, client: Client) -> io::Result<Self> {
        let (queue, jobs) = crossbeam_channel::bounded::<Job>(MAX_QUEUED_JOBS);
        let work = move || jobs.into_iter().for_each(|job| _ = jump_ffi::guard("a global request", || job(&client)));
        Ok(Self { queue, thread: jump_ffi::spawn_worker(name, work)? })
    }

    /// Queues a job. If it is never run, the receiver is disconnected.
    pub fn give<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Client) -> Answer<T> + Send + 'static,
    ) -> Receiver<Answer<T>> {
        let (sender, answer) = crossbeam_channel::bounded(1);
        let queued = Instant::now();
        _ = self.queue.try_send(Box::new(move |client| {
            if queued.elapsed() < LONGEST_WAIT {
                _ = sender.send(job(client));
            }
        }));
        answer
    }

    /// Waits for the queued jobs, which are quick once the client is aborted.
    pub fn stop(self) {
        drop(self.queue);
        _ = self.thread.join();
    }
}
