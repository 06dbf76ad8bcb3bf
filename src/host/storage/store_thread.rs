//! The thread that owns the database and serves any number of games, so that no frame waits for the
//! disk.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use tokio::sync::oneshot;

use super::store_worker::StoreWorker;
use crate::logbook::{PilotData, StoreReply, StoreRequest};
use crate::store::{Login, Store, StoreError};

/// The handle of the thread. Dropping it waits until every [`StoreClient`] has been dropped and
/// everything has been written, or until a last attempt to write it has failed.
pub(crate) struct StoreThread {
    to_worker: Option<Sender<WorkerMessage>>,
    thread: Option<JoinHandle<()>>,
}

/// One game's connection to the store thread.
pub(crate) struct StoreClient {
    pub(super) id: u64,
    pub(super) to_worker: Sender<WorkerMessage>,
    pub(super) replies: Receiver<StoreReply>,
}

pub(super) enum WorkerMessage {
    LogIn(LoginRequest),
    Read(Box<dyn FnOnce(&Store) + Send>),
    Request { client_id: u64, request: StoreRequest },
}

pub(super) struct LoginRequest {
    pub(super) login: Login,
    pub(super) to_worker: Sender<WorkerMessage>,
    pub(super) answer: oneshot::Sender<LoginResult>,
}

type LoginResult = Result<(StoreClient, PilotData), StoreError>;

impl StoreThread {
    pub(crate) fn new(store: Store) -> anyhow::Result<Self> {
        let (to_worker, queue) = mpsc::channel();
        let thread = std::thread::Builder::new()
            .name("store".into())
            .spawn(move || StoreWorker::new(store).run(&queue))?;
        Ok(Self { to_worker: Some(to_worker), thread: Some(thread) })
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
    /// tried. It is [`StoreError::Locked`] while the pilot's data cannot be read.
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
        self.to_worker = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl StoreClient {
    pub(crate) fn send(&self, request: StoreRequest) {
        // The thread outlives every client unless it has panicked, and a panic has already been
        // reported.
        let _ = self.to_worker.send(WorkerMessage::Request { client_id: self.id, request });
    }

    pub(crate) fn replies(&self) -> impl Iterator<Item = StoreReply> {
        self.replies.try_iter()
    }
}

impl Drop for StoreClient {
    fn drop(&mut self) {
        self.send(StoreRequest::Leave);
    }
}
