//! The thread that owns the database and serves any number of games, so that no frame waits for the
//! disk.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::store_client::{LoginRequest, LoginResult, WorkerMessage};
use super::store_worker::{StoreHealth, StoreWorker};
use crate::store::{Login, Store};

/// The handle of the thread. Dropping it waits as [`StoreThread::finish`] does.
pub(crate) struct StoreThread {
    pub(crate) health: Arc<StoreHealth>,
    to_worker: Option<Sender<WorkerMessage>>,
    thread: Option<JoinHandle<anyhow::Result<()>>>,
}

impl StoreThread {
    pub(crate) fn new(store: Store) -> anyhow::Result<Self> {
        let (to_worker, queue) = mpsc::channel();
        let health = Arc::default();
        let worker = StoreWorker::new(store, Arc::clone(&health));
        let thread =
            std::thread::Builder::new().name("store".into()).spawn(move || worker.run(&queue))?;
        Ok(Self { health, to_worker: Some(to_worker), thread: Some(thread) })
    }

    /// Waits until every client has been dropped and everything has been written, or until a last attempt to write it
    /// has failed.
    pub(crate) fn finish(&mut self) -> anyhow::Result<()> {
        self.to_worker = None;
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|_| Err(anyhow::anyhow!("the logbook's thread failed")))
    }

    /// Runs a query, after every request that any client has sent so far has been tried.
    pub(crate) fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Store) -> T + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (answer, result) = oneshot::channel();
        if let Some(to_worker) = &self.to_worker {
            let _ = to_worker
                .send(WorkerMessage::Read(Box::new(|store| drop(answer.send(query(store))))));
        }
        result
    }

    /// Logs a pilot in. The answer comes after every request that any client has sent so far has been
    /// tried. It is `StoreError::Locked` while the pilot's data cannot be read.
    pub(crate) fn log_in(&self, login: Login) -> oneshot::Receiver<LoginResult> {
        let (answer, result) = oneshot::channel();
        if let Some(to_worker) = &self.to_worker {
            let _ = to_worker.send(WorkerMessage::LogIn(LoginRequest {
                login,
                to_worker: to_worker.clone(),
                answer,
            }));
        }
        result
    }
}

impl Drop for StoreThread {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
