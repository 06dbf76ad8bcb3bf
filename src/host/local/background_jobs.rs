//! A thread for slow work that a frame must not wait for: rendering photos and writing the settings
//! file.

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

const MAX_QUEUED_JOBS: usize = 64;

/// What to tell the player of a job that worked, or of one that failed.
type Outcome = Result<String, String>;
type BackgroundJob = Box<dyn FnOnce() -> Option<Outcome> + Send>;

/// Runs jobs in the order in which they were added. Dropping it waits for the last one to finish.
pub(super) struct BackgroundJobs {
    queue: Option<SyncSender<BackgroundJob>>,
    outcomes: Receiver<Outcome>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundJobs {
    pub(super) fn new() -> io::Result<Self> {
        let ((queue, jobs), (done, outcomes)) =
            (mpsc::sync_channel::<BackgroundJob>(MAX_QUEUED_JOBS), mpsc::channel());
        let work =
            move || jobs.iter().filter_map(|job| job()).for_each(|text| drop(done.send(text)));
        let thread = std::thread::Builder::new().name("background-jobs".into()).spawn(work)?;
        Ok(Self { queue: Some(queue), outcomes, thread: Some(thread) })
    }

    /// Queues a job. Returns `false` if the queue is full.
    pub(super) fn add(&self, job: impl FnOnce() -> Option<Outcome> + Send + 'static) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.try_send(Box::new(job)).is_ok())
    }

    /// The outcomes of the jobs that have finished since the last call.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.outcomes.try_iter()
    }
}

impl Drop for BackgroundJobs {
    fn drop(&mut self) {
        self.queue = None;
        self.thread.take().map(JoinHandle::join);
    }
}
