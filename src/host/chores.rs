//! Slow work that a frame must not wait for: photographs, and the settings file.

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

/// How many may be waiting.
const BACKLOG: usize = 64;

/// It may end with something to tell the player.
type Chore = Box<dyn FnOnce() -> Option<String> + Send>;

/// They are done in order. Dropping it waits for the last.
pub(super) struct Chores {
    queue: Option<SyncSender<Chore>>,
    news: Receiver<String>,
    thread: Option<JoinHandle<()>>,
}

impl Chores {
    pub(super) fn new() -> io::Result<Self> {
        let ((queue, chores), (done, news)) =
            (mpsc::sync_channel::<Chore>(BACKLOG), mpsc::channel());
        let work = move || {
            chores.iter().filter_map(|chore| chore()).for_each(|news| drop(done.send(news)))
        };
        let thread = std::thread::Builder::new().name("chores".into()).spawn(work)?;
        Ok(Self { queue: Some(queue), news, thread: Some(thread) })
    }

    /// Says whether there was room for it.
    pub(super) fn add(&self, chore: impl FnOnce() -> Option<String> + Send + 'static) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.try_send(Box::new(chore)).is_ok())
    }

    pub(super) fn news(&self) -> impl Iterator<Item = String> {
        self.news.try_iter()
    }
}

impl Drop for Chores {
    fn drop(&mut self) {
        self.queue = None;
        self.thread.take().map(JoinHandle::join);
    }
}
