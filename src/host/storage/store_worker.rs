//! The work of the store thread: batches the games' requests, and keeps those that cannot be written
//! yet, so that a lock or a full disk loses nothing once it has passed.

use std::collections::HashMap;
use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::store_client::{LoginRequest, StoreClient, WorkerMessage};
use crate::logbook::{StoreReply, StoreRequest};
use crate::store::{Account, Identity, Login, Store, StoreError};
use crate::universe::GivenNames;

/// How often the thread tries a failed write again, and checks what other processes have written.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long the thread waits for a lock, once the last game has ended.
const EXIT_TIMEOUT: Duration = Duration::from_secs(10);
/// A commit costs far more than a change, so a change waits for others until this long after the last batch.
const BATCH_INTERVAL: Duration = Duration::from_millis(100);
/// The most messages that are taken from the queue at once.
const MAX_BATCH: usize = 1024;
/// The most changes that are kept for one game while they cannot be written.
const MAX_WAITING: usize = 2000;

pub(super) struct StoreWorker {
    store: Store,
    clients: HashMap<u64, Client>,
    last_client_id: u64,
    /// The requests that have not been carried out, oldest first, each with its client's id.
    waiting: Vec<(u64, StoreRequest)>,
    /// Why the last write failed, and when. The clients have been told.
    failure: Option<(String, Instant)>,
    /// The names that players have given to bodies, by seed. All games in a seed share one copy.
    names: HashMap<u64, Arc<GivenNames>>,
    /// The database's data version when it was last checked.
    data_version: i64,
    /// How many changes will never be written.
    lost_changes: usize,
    health: Arc<StoreHealth>,
}

#[derive(Default)]
pub(crate) struct StoreHealth {
    /// How many attempts to write have failed.
    pub(crate) failed_saves: AtomicU64,
    /// Whether the latest did.
    pub(crate) is_failing: AtomicBool,
}

struct Client {
    login: Login,
    /// `None` until the login has been written.
    account: Option<Account>,
    /// The changes that there was no room to keep since writing last failed.
    lost_changes: usize,
    replies: Sender<StoreReply>,
}

impl StoreWorker {
    pub(super) fn new(store: Store, health: Arc<StoreHealth>) -> Self {
        Self {
            store,
            health,
            clients: HashMap::new(),
            last_client_id: 0,
            waiting: Vec::new(),
            failure: None,
            names: HashMap::new(),
            data_version: 0,
            lost_changes: 0,
        }
    }

    /// Serves until every sender has been dropped. Each batch of messages goes into one transaction. It fails if any change was
    /// not written in the end.
    pub(super) fn run(mut self, queue: &Receiver<WorkerMessage>) -> anyhow::Result<()> {
        while let Some(batch) = next_batch(queue) {
            let (mut logins, mut queries) = (Vec::new(), Vec::new());
            for message in batch {
                match message {
                    WorkerMessage::Request { client_id, request } => {
                        self.accept(client_id, request)
                    }
                    WorkerMessage::LogIn(login) => logins.push(login),
                    WorkerMessage::Read(query) => queries.push(query),
                }
            }
            let mut is_locked = false;
            if self
                .failure
                .as_ref()
                .is_none_or(|(_, failed_at)| failed_at.elapsed() >= POLL_INTERVAL)
            {
                let outcome = self.write_waiting();
                is_locked = matches!(outcome, Err(StoreError::Locked(_)));
                self.report(outcome);
            }
            if !is_locked {
                self.answer_waiting_reads();
            }
            logins.into_iter().for_each(|login| self.log_in(login));
            queries.into_iter().for_each(|query| query(&self.store));
        }
        self.finish()
    }

    fn finish(mut self) -> anyhow::Result<()> {
        let started = Instant::now();
        while let Err(error) = self.write_waiting() {
            if self
                .waiting
                .iter()
                .all(|(_, request)| request.is_read() || *request == StoreRequest::Leave)
            {
                break;
            }
            if !matches!(error, StoreError::Locked(_)) || started.elapsed() > EXIT_TIMEOUT {
                return Err(error).context("the end of this flight was not saved");
            }
        }
        ensure!(
            self.lost_changes == 0,
            "{} changes to the logbook could not be saved",
            self.lost_changes
        );
        Ok(())
    }

    fn accept(&mut self, client_id: u64, request: StoreRequest) {
        if self.failure.is_some() {
            self.drop_outdated(client_id, &request);
            // The game makes only so many of these, and each outdates older ones.
            let is_bounded = |request: &StoreRequest| {
                use StoreRequest::{AppendTrack, Leave, Save, SetHidden};
                matches!(request, Save(_) | SetHidden(_) | AppendTrack(_) | Leave)
            };
            let counted =
                self.waiting.iter().filter(|(id, old)| *id == client_id && !is_bounded(old));
            if !is_bounded(&request) && counted.count() >= MAX_WAITING {
                self.lost_changes += 1;
                self.clients.entry(client_id).and_modify(|client| client.lost_changes += 1);
                return self.reply(
                    client_id,
                    StoreReply::Refused("Not kept: too much is waiting to be saved".into()),
                );
            }
            self.tell_if_entry_waits(client_id, &request);
        }
        self.waiting.push((client_id, request));
    }

    /// Drops a game's waiting requests that a new one makes pointless. A flight that was saved before the pilot moved home
    /// still matters, since undoing the move brings it back.
    fn drop_outdated(&mut self, client_id: u64, new: &StoreRequest) {
        let last_move = self
            .waiting
            .iter()
            .rposition(|(id, old)| *id == client_id && *old == StoreRequest::MoveHome);
        let mut indices = 0..;
        self.waiting.retain(|(id, old)| {
            let is_after_move = indices.next() > last_move;
            let is_outdated = match (old, new) {
                (StoreRequest::Save(_), StoreRequest::Save(_)) => is_after_move,
                (StoreRequest::SetHidden(_), StoreRequest::SetHidden(_)) => true,
                (StoreRequest::AppendTrack(old), StoreRequest::AppendTrack(new)) => {
                    old.ticks.end <= new.kept_from
                }
                _ => old.is_read() && discriminant(old) == discriminant(new),
            };
            *id != client_id || !is_outdated
        });
    }

    fn tell_if_entry_waits(&self, client_id: u64, request: &StoreRequest) {
        if let StoreRequest::Log(entry) = request {
            self.reply(client_id, StoreReply::Waiting(Box::new(entry.clone())));
        }
    }

    /// Tells the games when saving stops, and when it resumes.
    fn report(&mut self, outcome: Result<(), StoreError>) {
        self.health.is_failing.store(outcome.is_err(), Ordering::Relaxed);
        self.health.failed_saves.fetch_add(outcome.is_err().into(), Ordering::Relaxed);
        match (outcome, self.failure.take()) {
            (Ok(()), None) => {}
            (Ok(()), Some(_)) => {
                tracing::info!("saving again");
                for client in self.clients.values_mut() {
                    let lost_changes = std::mem::take(&mut client.lost_changes);
                    let _ = client.replies.send(StoreReply::SavingAgain { lost_changes });
                }
            }
            (Err(error), earlier) => {
                let cause = error.summary().to_owned();
                if earlier.as_ref().is_none_or(|(old_cause, _)| *old_cause != cause) {
                    tracing::error!(cause, "not saving");
                    self.clients
                        .keys()
                        .for_each(|&id| self.reply(id, StoreReply::Unsaved(cause.clone())));
                }
                if earlier.is_none() {
                    self.waiting
                        .iter()
                        .for_each(|(id, request)| self.tell_if_entry_waits(*id, request));
                }
                self.failure = Some((cause, Instant::now()));
            }
        }
    }

    /// Carries out every waiting request, or else keeps those that it could not.
    fn write_waiting(&mut self) -> Result<(), StoreError> {
        self.write_late_logins()?;
        let has_rename = self.waiting.iter().any(|(_, request)| {
            matches!(
                request,
                StoreRequest::Rename(..)
                    | StoreRequest::NameWorld(..)
                    | StoreRequest::SetCallSign(_)
            )
        });
        let mut batch_length = self.waiting.len();
        while !self.waiting.is_empty() {
            let batch = self.waiting[..batch_length].to_vec();
            match self.run_requests(&batch) {
                Err(error) if error.is_temporary() || matches!(error, StoreError::Newer(_)) => {
                    return Err(error);
                }
                // The requests are tried one at a time, so that one pilot's bad request loses no others.
                Err(_) if batch_length > 1 => {
                    batch_length = 1;
                    continue;
                }
                Err(error) => {
                    tracing::error!(%error, "a store request failed");
                    self.health.failed_saves.fetch_add(1, Ordering::Relaxed);
                    self.lost_changes += usize::from(!self.waiting[0].1.is_read());
                    self.reply(self.waiting[0].0, StoreReply::Unsaved(error.summary().into()));
                }
                Ok(()) => {}
            }
            for (client_id, request) in self.waiting.drain(..batch_length) {
                if request == StoreRequest::Leave {
                    self.clients.remove(&client_id);
                }
            }
        }
        // Names that cannot be read now are sent after a later poll.
        let _ = self.pass_on_changes(has_rename);
        Ok(())
    }

    /// The requests of a client with no account are dropped. A banned client has none, and nor does one whose
    /// login is not yet written, of whose requests only the reads come here.
    fn run_requests(&mut self, requests: &[(u64, StoreRequest)]) -> Result<(), StoreError> {
        let with_account = |(id, request): &(u64, StoreRequest)| {
            Some((*id, (self.clients[id].account?, request.clone())))
        };
        let (client_ids, batch): (Vec<u64>, Vec<_>) =
            requests.iter().filter_map(with_account).unzip();
        for (client_id, reply) in client_ids.into_iter().zip(self.store.run(&batch)?) {
            if let Some(reply) = reply {
                self.reply(client_id, reply);
            }
        }
        Ok(())
    }

    /// A full disk stops no reading, so reads need not wait behind the changes.
    fn answer_waiting_reads(&mut self) {
        let reads: Vec<_> =
            self.waiting.iter().filter(|(_, request)| request.is_read()).cloned().collect();
        if !reads.is_empty() && self.run_requests(&reads).is_ok() {
            self.waiting.retain(|(_, request)| !request.is_read());
        }
    }

    /// Writes the logins of the games that started while the file could only be read.
    fn write_late_logins(&mut self) -> Result<(), StoreError> {
        if self.failure.is_none() {
            return Ok(());
        }
        for client in self.clients.values_mut().filter(|client| client.account.is_none()) {
            let (account, data) = self.store.log_in(&client.login)?;
            client.account = account;
            let _ = client.replies.send(StoreReply::CallSign(data.call_sign));
        }
        Ok(())
    }

    fn log_in(&mut self, LoginRequest { login, to_worker, answer }: LoginRequest) {
        if answer.is_closed() {
            return;
        }
        let loaded = match self.store.log_in(&login) {
            Err(error @ StoreError::Unusable { .. }) => {
                self.report(Err(error));
                self.store.load(&login).map(|data| (None, data))
            }
            loaded => loaded,
        };
        let _ = answer.send(loaded.map(|(account, mut data)| {
            // The pilot's last game may have left a later flight that has not been written yet.
            let is_same_flight = |id: &u64| {
                let other = &self.clients[id].login;
                other.identity == login.identity
                    && other.identity != Identity::Guest
                    && other.seed == login.seed
            };
            for (id, request) in &self.waiting {
                if let (StoreRequest::Save(flight), true) = (request, is_same_flight(id)) {
                    data.save = Some((**flight).clone());
                }
            }
            data.names = Arc::clone(self.names.entry(login.seed).or_insert(data.names));
            let (sender, replies) = mpsc::channel();
            self.last_client_id += 1;
            self.clients.insert(
                self.last_client_id,
                Client { login, account, lost_changes: 0, replies: sender },
            );
            if let Some((cause, _)) = &self.failure {
                self.reply(self.last_client_id, StoreReply::Unsaved(cause.clone()));
            }
            (StoreClient { id: self.last_client_id, to_worker, replies }, data)
        }));
    }

    /// If the file may have changed, tells the games of any new names of bodies, their call signs, and any bans.
    fn pass_on_changes(&mut self, has_rename: bool) -> Result<(), StoreError> {
        self.names.retain(|&seed, _| self.clients.values().any(|client| client.login.seed == seed));
        let version = self.store.data_version()?;
        if version == self.data_version && !has_rename {
            return Ok(());
        }
        for (seed, old) in self.names.clone() {
            // A thread serves either the local pilot or a server's, so any of its games may ask for all.
            let Some(viewer) = self.clients.values().next() else { break };
            let names = Arc::new(self.store.names(&viewer.login.identity, seed)?);
            if names != old {
                for (&id, _) in self.clients.iter().filter(|(_, client)| client.login.seed == seed)
                {
                    self.reply(id, StoreReply::GivenNames(Arc::clone(&names)));
                }
                self.names.insert(seed, names);
            }
        }
        for (&id, client) in &self.clients {
            if self.store.ban_of(&client.login)?.is_some() {
                self.reply(id, StoreReply::Banned);
            } else if let Some(account) = client.account {
                self.reply(id, StoreReply::CallSign(self.store.call_sign(account)?));
            }
        }
        self.data_version = version;
        Ok(())
    }

    fn reply(&self, client_id: u64, reply: StoreReply) {
        // A game that has ended needs no reply.
        let _ = self.clients[&client_id].replies.send(reply);
    }
}

/// Waits for the next messages. There are none if a poll is due first. Returns `None` once every sender has been dropped.
fn next_batch(queue: &Receiver<WorkerMessage>) -> Option<Vec<WorkerMessage>> {
    let due = Instant::now() + BATCH_INTERVAL;
    let mut batch = match queue.recv_timeout(POLL_INTERVAL) {
        Err(RecvTimeoutError::Disconnected) => return None,
        first => Vec::from_iter(first.ok()),
    };
    let is_change = |message: &WorkerMessage| matches!(message, WorkerMessage::Request { request, .. } if !request.is_read());
    while batch.last().is_some_and(is_change)
        && batch.len() < MAX_BATCH
        && let Ok(message) = queue.recv_timeout(due.saturating_duration_since(Instant::now()))
    {
        batch.push(message);
    }
    batch.extend(queue.try_iter().take(MAX_BATCH - batch.len()));
    Some(batch)
}
