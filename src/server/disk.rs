//! The worker that reads and writes files during play.

use std::thread::JoinHandle;

use crossbeam_channel::{Sender, TryRecvError};
use jump_mapfile::Msets;

use crate::command::Caller;
use crate::game::{Feature, Game, Poll};

const MAX_QUEUED_JOBS: usize = 256;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct Worker(Option<(Sender<Job>, JoinHandle<()>)>);

impl Game {
    /// Runs `job` off the game thread, after those given earlier, and `then` with its result. By that time the caller
    /// may have left and the map may have changed. Jobs are done before the next map loads.
    pub fn on_disk<T: Send + 'static>(
        &mut self,
        caller: Option<Caller>,
        job: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Game, T) + 'static,
    ) -> Result<(), &'static str> {
        const BUSY: &str = "The server's disk is busy; try again in a moment.";
        let (queue, _) = self.states.get::<Worker>().0.as_ref().ok_or(BUSY)?;
        if caller.is_some_and(|caller| caller != Caller::Console && !self.has_room_to_ask(caller)) {
            return Err(BUSY);
        }
        let (sender, result) = crossbeam_channel::bounded(1);
        queue.try_send(Box::new(move || drop(sender.send(job())))).or(Err(BUSY))?;
        let mut then = Some(then);
        self.wait_for(caller, move |game| match result.try_recv() {
            Err(TryRecvError::Empty) => Poll::Waiting,
            Err(TryRecvError::Disconnected) => Poll::Done,
            Ok(result) => {
                if let Some(then) = then.take() {
                    then(game, result);
                }
                Poll::Done
            }
        });
        Ok(())
    }
}

/// Starts and ends the worker.
pub struct Disk;

impl Feature for Disk {
    fn start(&self, game: &mut Game) {
        let (queue, jobs) = crossbeam_channel::bounded::<Job>(MAX_QUEUED_JOBS);
        let work = move || jobs.into_iter().for_each(|job| _ = jump_ffi::guard("a file job", job));
        match jump_ffi::spawn_worker("jump-files", work) {
            Ok(thread) => game.states.get_mut::<Worker>().0 = Some((queue, thread)),
            Err(error) => log::error!("cannot start the file thread, so settings cannot be saved: {error}"),
        }
    }

    fn stop(&self, game: &mut Game) {
        if let Some((queue, thread)) = game.states.get_mut::<Worker>().0.take() {
            drop(queue);
            drop(thread.join());
        }
    }

    /// The map is about to read what the jobs write.
    fn map_changing(&self, game: &mut Game, _: &mut Msets) {
        if let Some((queue, _)) = &game.states.get::<Worker>().0 {
            let (sender, done) = crossbeam_channel::bounded::<()>(0);
            drop(queue.send(Box::new(move || drop(sender))));
            _ = done.recv();
        }
    }
}
