//! The thread that owns the database and serves any number of games, so that no frame waits for the
//! disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

use crate::logbook::{Name, PilotData, StoreReply, StoreRequest};
use crate::store::{Account, Identity, Store, StoreError};
use crate::universe::GivenNames;

/// How often an idle thread checks for changes that other processes have written.
const IDLE_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The most messages that are handled in one transaction.
const MAX_BATCH: usize = 1024;
const DAMAGED_MESSAGE: &str = "the logbook is damaged";

/// The handle of the thread. Dropping it waits until every [`StoreClient`] has been dropped and
/// everything has been written.
pub(crate) struct StoreThread {
    to_worker: Option<Sender<WorkerMessage>>,
    thread: Option<JoinHandle<()>>,
}

/// One game's connection to the store thread.
pub(crate) struct StoreClient {
    id: u64,
    to_worker: Sender<WorkerMessage>,
    replies: Receiver<StoreReply>,
}

enum WorkerMessage {
    LogIn(LoginRequest),
    Request { client_id: u64, request: StoreRequest },
}

struct LoginRequest {
    identity: Identity,
    call_sign: Name,
    seed: u64,
    to_worker: Sender<WorkerMessage>,
    answer: oneshot::Sender<LoginResult>,
}

type LoginResult = Result<(StoreClient, PilotData), StoreError>;

impl StoreThread {
    pub(crate) fn new(store: Store) -> anyhow::Result<Self> {
        let (to_worker, queue) = mpsc::channel();
        let worker = StoreWorker {
            store,
            clients: HashMap::new(),
            last_client_id: 0,
            saving_clients: HashMap::new(),
            names: HashMap::new(),
            data_version: 0,
            reported_failure: None,
        };
        let thread =
            std::thread::Builder::new().name("store".into()).spawn(move || worker.run(&queue))?;
        Ok(Self { to_worker: Some(to_worker), thread: Some(thread) })
    }

    /// Logs a pilot in. The answer arrives after every request that any client has sent so far has
    /// been carried out.
    pub(crate) fn log_in(
        &self,
        identity: Identity,
        call_sign: Name,
        seed: u64,
    ) -> oneshot::Receiver<LoginResult> {
        let (answer, result) = oneshot::channel();
        if let Some(to_worker) = &self.to_worker {
            let _ = to_worker.send(WorkerMessage::LogIn(LoginRequest {
                identity,
                call_sign,
                seed,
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

/// The state of the store thread.
struct StoreWorker {
    store: Store,
    clients: HashMap<u64, ClientRecord>,
    last_client_id: u64,
    /// For each account, the id of the one client that may save its flight.
    saving_clients: HashMap<Account, u64>,
    /// The names that players have given to bodies, by seed. All games in a seed share one copy.
    names: HashMap<u64, Arc<GivenNames>>,
    /// The database's data version when it was last checked.
    data_version: i64,
    /// Why nothing is being saved. It is set when the clients are told.
    reported_failure: Option<String>,
}

struct ClientRecord {
    account: Account,
    replies: Sender<StoreReply>,
}

impl StoreWorker {
    /// Serves until every sender has been dropped. Whatever queued up while the disk was busy goes
    /// into one transaction.
    fn run(mut self, queue: &Receiver<WorkerMessage>) {
        loop {
            let first = match queue.recv_timeout(IDLE_POLL_INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut requests, mut logins) = (Vec::new(), Vec::new());
            for message in first.into_iter().chain(queue.try_iter()).take(MAX_BATCH) {
                match message {
                    WorkerMessage::Request { client_id, request } => {
                        requests.push((client_id, request))
                    }
                    WorkerMessage::LogIn(login) => logins.push(login),
                }
            }
            let failure = self.handle_requests(requests).err().map(|_| DAMAGED_MESSAGE.to_owned());
            logins.into_iter().for_each(|login| self.log_in(login));
            if let (None, Some(cause)) =
                (&self.reported_failure, failure.or(self.store.unsaved_reason().map(String::from)))
            {
                tracing::error!(cause, "not saving");
                self.broadcast(|_| true, &StoreReply::Unsaved(cause.clone()));
                self.reported_failure = Some(cause);
            }
        }
    }

    fn log_in(&mut self, login: LoginRequest) {
        let LoginRequest { identity, call_sign, seed, to_worker, answer } = login;
        let (sender, replies) = mpsc::channel();
        let result =
            self.store.log_in(&identity, &call_sign, seed).map(|(account, mut pilot_data)| {
                match self.names.entry(seed) {
                    Entry::Occupied(shared) => pilot_data.names = Arc::clone(shared.get()),
                    Entry::Vacant(slot) => drop(slot.insert(Arc::clone(&pilot_data.names))),
                }
                self.reported_failure.clone().map(|cause| sender.send(StoreReply::Unsaved(cause)));
                self.last_client_id += 1;
                self.clients.insert(self.last_client_id, ClientRecord { account, replies: sender });
                (StoreClient { id: self.last_client_id, to_worker, replies }, pilot_data)
            });
        let _ = answer.send(result);
    }

    fn handle_requests(
        &mut self,
        mut requests: Vec<(u64, StoreRequest)>,
    ) -> Result<(), StoreError> {
        requests.retain(|(client_id, request)| {
            !matches!(request, StoreRequest::Save(_)) || self.may_save(*client_id)
        });
        let (client_ids, requests): (Vec<u64>, Vec<(Account, StoreRequest)>) = requests
            .into_iter()
            .map(|(client_id, request)| (client_id, (self.clients[&client_id].account, request)))
            .unzip();
        let replies = self.run_batch(&requests);
        for (client_id, reply) in client_ids.iter().zip(replies) {
            // A game that has ended needs no reply.
            reply.map(|reply| self.clients[client_id].replies.send(reply));
        }
        for (client_id, _) in client_ids
            .iter()
            .zip(&requests)
            .filter(|(_, (_, request))| *request == StoreRequest::Leave)
        {
            self.clients.remove(client_id);
        }
        self.saving_clients.retain(|_, client_id| self.clients.contains_key(client_id));
        let last_version = std::mem::replace(&mut self.data_version, self.store.data_version()?);
        self.names
            .retain(|&seed, _| self.clients.values().any(|client| client.account.seed == seed));
        if last_version != self.data_version
            || requests.iter().any(|(_, request)| matches!(request, StoreRequest::Rename(..)))
        {
            self.broadcast_names()?;
        }
        Ok(())
    }

    /// Runs the requests in one transaction. If that fails, runs them one at a time, so that one
    /// pilot's bad request does not lose the others.
    fn run_batch(&mut self, requests: &[(Account, StoreRequest)]) -> Vec<Option<StoreReply>> {
        match requests {
            [] => Vec::new(),
            [_] => self.store.run(requests).unwrap_or_else(|error| {
                tracing::error!(%error, "a store request failed");
                vec![Some(StoreReply::Unsaved(DAMAGED_MESSAGE.into()))]
            }),
            _ => self.store.run(requests).unwrap_or_else(|_| {
                requests.chunks(1).flat_map(|one| self.run_batch(one)).collect()
            }),
        }
    }

    /// If two games try to save the same flight, the newer one may, and the older is told that it
    /// has been superseded.
    fn may_save(&mut self, client_id: u64) -> bool {
        let saver =
            self.saving_clients.entry(self.clients[&client_id].account).or_insert(client_id);
        if *saver != client_id {
            let _ = self.clients[&client_id.min(*saver)].replies.send(StoreReply::Superseded);
        }
        *saver = client_id.max(*saver);
        *saver == client_id
    }

    /// Reloads the names of each seed in play, and sends any that have changed to the games in that
    /// seed.
    fn broadcast_names(&mut self) -> Result<(), StoreError> {
        for (seed, old) in self.names.clone() {
            let names = Arc::new(self.store.names(seed)?);
            if names != old {
                self.broadcast(
                    |account| account.seed == seed,
                    &StoreReply::GivenNames(Arc::clone(&names)),
                );
                self.names.insert(seed, names);
            }
        }
        Ok(())
    }

    fn broadcast(&self, is_recipient: impl Fn(&Account) -> bool, reply: &StoreReply) {
        for client in self.clients.values().filter(|client| is_recipient(&client.account)) {
            let _ = client.replies.send(reply.clone());
        }
    }
}
