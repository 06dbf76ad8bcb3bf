//! The thread that works the store for any number of games, so that no frame waits for a disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::oneshot;

use crate::game::{Dossier, Errand, Name, Reply};
use crate::store::{Account, Identity, Store, StoreError};
use crate::universe::Names;

/// How often it looks for what other processes have written, when it has nothing else to do.
const GLANCE: Duration = Duration::from_secs(1);

/// The most jobs in one transaction.
const BATCH: usize = 1024;
const DAMAGED: &str = "the logbook is damaged";

/// Dropping it waits until every desk has gone and all is written.
pub(super) struct Clerk {
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

/// One game's way to the clerk.
pub(super) struct Desk {
    number: u64,
    jobs: Sender<Job>,
    replies: Receiver<Reply>,
}

enum Job {
    Enrol(Applicant),
    Errand(u64, Errand),
}

struct Applicant {
    identity: Identity,
    call_sign: Name,
    seed: u64,
    jobs: Sender<Job>,
    answer: oneshot::Sender<Enrolment>,
}

type Enrolment = Result<(Desk, Dossier), StoreError>;

impl Clerk {
    pub(super) fn new(store: Store) -> anyhow::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let office = Office {
            store,
            desks: HashMap::new(),
            enrolled: 0,
            savers: HashMap::new(),
            names: HashMap::new(),
            edition: 0,
            trouble: None,
        };
        let thread =
            std::thread::Builder::new().name("clerk".into()).spawn(move || office.work(&queue))?;
        Ok(Self { jobs: Some(jobs), thread: Some(thread) })
    }

    /// The answer comes after all that has been sent from any desk so far is done.
    pub(super) fn enrol(
        &self,
        identity: Identity,
        call_sign: Name,
        seed: u64,
    ) -> oneshot::Receiver<Enrolment> {
        let (answer, enrolment) = oneshot::channel();
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send(Job::Enrol(Applicant {
                identity,
                call_sign,
                seed,
                jobs: jobs.clone(),
                answer,
            }));
        }
        enrolment
    }
}

impl Drop for Clerk {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

impl Desk {
    pub(super) fn send(&self, errand: Errand) {
        // The clerk outlives every desk, unless it has panicked, which has been reported.
        let _ = self.jobs.send(Job::Errand(self.number, errand));
    }

    pub(super) fn replies(&self) -> impl Iterator<Item = Reply> {
        self.replies.try_iter()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.send(Errand::Leave);
    }
}

struct Office {
    store: Store,
    desks: HashMap<u64, (Account, Sender<Reply>)>,
    enrolled: u64,
    /// The desk whose flight each account keeps.
    savers: HashMap<Account, u64>,
    /// One copy for all the games in each seed.
    names: HashMap<u64, Arc<Names>>,
    edition: i64,
    /// Why it is not saving, once the desks have been told.
    trouble: Option<String>,
}

impl Office {
    /// Whatever has queued up while the disk was busy goes in one transaction.
    fn work(mut self, queue: &Receiver<Job>) {
        loop {
            let first = match queue.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut errands, mut applicants) = (Vec::new(), Vec::new());
            for job in first.into_iter().chain(queue.try_iter()).take(BATCH) {
                match job {
                    Job::Errand(desk, errand) => errands.push((desk, errand)),
                    Job::Enrol(applicant) => applicants.push(applicant),
                }
            }
            let failure = self.run(errands).err().map(|_| DAMAGED.to_owned());
            applicants.into_iter().for_each(|applicant| self.enrol(applicant));
            if let (None, Some(cause)) =
                (&self.trouble, failure.or(self.store.unsaved().map(String::from)))
            {
                tracing::error!(cause, "not saving");
                self.tell(|_| true, &Reply::Unsaved(cause.clone()));
                self.trouble = Some(cause);
            }
        }
    }

    fn enrol(&mut self, applicant: Applicant) {
        let Applicant { identity, call_sign, seed, jobs, answer } = applicant;
        let (sender, replies) = mpsc::channel();
        let enrolled =
            self.store.enrol(&identity, &call_sign, seed).map(|(account, mut dossier)| {
                match self.names.entry(seed) {
                    Entry::Occupied(shared) => dossier.names = Arc::clone(shared.get()),
                    Entry::Vacant(place) => drop(place.insert(Arc::clone(&dossier.names))),
                }
                self.trouble.clone().map(|cause| sender.send(Reply::Unsaved(cause)));
                self.enrolled += 1;
                self.desks.insert(self.enrolled, (account, sender));
                (Desk { number: self.enrolled, jobs, replies }, dossier)
            });
        let _ = answer.send(enrolled);
    }

    fn run(&mut self, mut errands: Vec<(u64, Errand)>) -> Result<(), StoreError> {
        errands.retain(|(desk, errand)| !matches!(errand, Errand::Save(_)) || self.may_save(*desk));
        let (desks, errands): (Vec<u64>, Vec<(Account, Errand)>) =
            errands.into_iter().map(|(desk, errand)| (desk, (self.desks[&desk].0, errand))).unzip();
        let replies = self.together_or_apart(&errands);
        for (desk, reply) in desks.iter().zip(replies) {
            // A game that has ended needs no reply.
            reply.map(|reply| self.desks[desk].1.send(reply));
        }
        for (desk, _) in
            desks.iter().zip(&errands).filter(|(_, (_, errand))| *errand == Errand::Leave)
        {
            self.desks.remove(desk);
        }
        self.savers.retain(|_, desk| self.desks.contains_key(desk));
        let last_edition = std::mem::replace(&mut self.edition, self.store.edition()?);
        self.names.retain(|&seed, _| self.desks.values().any(|(account, _)| account.seed == seed));
        if last_edition != self.edition
            || errands.iter().any(|(_, errand)| matches!(errand, Errand::Rename(..)))
        {
            self.share_names()?;
        }
        Ok(())
    }

    /// One pilot's errand that fails takes no other with it.
    fn together_or_apart(&mut self, errands: &[(Account, Errand)]) -> Vec<Option<Reply>> {
        match errands {
            [] => Vec::new(),
            [_] => self.store.run(errands).unwrap_or_else(|error| {
                tracing::error!(%error, "an errand failed");
                vec![Some(Reply::Unsaved(DAMAGED.into()))]
            }),
            _ => self.store.run(errands).unwrap_or_else(|_| {
                errands.chunks(1).flat_map(|one| self.together_or_apart(one)).collect()
            }),
        }
    }

    /// Of two games that would save one flight, the newer does, and the older is told.
    fn may_save(&mut self, desk: u64) -> bool {
        let saver = self.savers.entry(self.desks[&desk].0).or_insert(desk);
        if *saver != desk {
            let _ = self.desks[&desk.min(*saver)].1.send(Reply::Superseded);
        }
        *saver = desk.max(*saver);
        *saver == desk
    }

    fn share_names(&mut self) -> Result<(), StoreError> {
        for (seed, old) in self.names.clone() {
            let names = Arc::new(self.store.names(seed)?);
            if names != old {
                self.tell(|account| account.seed == seed, &Reply::Names(Arc::clone(&names)));
                self.names.insert(seed, names);
            }
        }
        Ok(())
    }

    fn tell(&self, is_concerned: impl Fn(&Account) -> bool, reply: &Reply) {
        for (_, replies) in self.desks.values().filter(|(account, _)| is_concerned(account)) {
            let _ = replies.send(reply.clone());
        }
    }
}
