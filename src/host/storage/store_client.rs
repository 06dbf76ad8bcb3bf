//! A game's end of its connection to the store thread, and the messages that the thread takes.

use std::sync::mpsc::{Receiver, Sender};

use tokio::sync::oneshot;

use crate::logbook::{PilotData, StoreReply, StoreRequest};
use crate::store::{Login, Store, StoreError};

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

pub(super) type LoginResult = Result<(StoreClient, PilotData), StoreError>;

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
