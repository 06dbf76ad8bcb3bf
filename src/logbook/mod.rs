//! A pilot's progress: discoveries, feats, skills and the saved flight.
//!
//! Nothing here touches a file. The logbook queues requests for the store.

mod discoveries;
mod entry;
mod feat_detection;
mod feats;
mod finds;
mod news;
mod race_times;
mod skills;
mod store_protocol;

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::sync::Arc;

use crate::flight::Flight;
use crate::sim::SavedFlight;
use crate::universe::{Address, CourseId, Sector, Universe};
pub(crate) use discoveries::{DiscoveryDetector, answered};
pub(crate) use entry::{Entry, EntryFilter, EntryKind, EntryQuery, Page, StoredEntry};
pub(crate) use feat_detection::FeatDetector;
pub(crate) use feats::Feat;
pub(crate) use finds::{Finds, facts, whereabouts};
pub(crate) use news::{KeptLine, News, NewsItem, NewsQuery};
pub(crate) use race_times::{Board, BoardTime, Medal, RaceTime, Run};
pub(crate) use skills::{Skill, Skills};
pub(crate) use store_protocol::{
    Admission, FormerHome, Interruption, PilotData, StoreReply, StoreRequest, TrackPart, Visit,
};

#[derive(Default)]
pub(crate) struct Logbook {
    /// The sectors whose wonders the pilot has found.
    pub(crate) wonders: HashSet<Sector>,
    pub(crate) reached: Arc<HashSet<Address>>,
    pub(crate) finds: Finds,
    pub(crate) bests: HashMap<Feat, f64>,
    pub(crate) skills: Skills,
    /// The best time on each course that the pilot has finished, from the latest back.
    pub(crate) race_times: Vec<(CourseId, RaceTime)>,
    /// How many steps of the trail the pilot has solved.
    pub(crate) trail_steps: usize,
    pub(crate) former_home: Option<FormerHome>,
    /// For how long each skill has been offered in this game.
    offered_seconds: HashMap<Skill, u32>,
    requests: Vec<StoreRequest>,
    last_saved: Option<SavedFlight>,
}

impl Logbook {
    pub(crate) fn new(pilot: PilotData) -> Self {
        let PilotData {
            wonders,
            reached,
            finds,
            bests,
            skills,
            race_times,
            trail_steps,
            former_home,
            ..
        } = pilot;
        Self {
            wonders,
            reached,
            finds,
            bests,
            skills,
            race_times,
            trail_steps,
            former_home,
            ..Self::default()
        }
    }

    /// Asks for the flight to be saved, unless it has not changed.
    pub(crate) fn save_flight(&mut self, flight: SavedFlight) {
        if self.last_saved.as_ref() != Some(&flight) {
            self.requests.push(StoreRequest::Save(Box::new(flight.clone())));
            self.last_saved = Some(flight);
        }
    }

    /// Sends one of the requests that make this game the one that saves the pilot's flight.
    pub(crate) fn claim_flight(&mut self, claim: StoreRequest) {
        self.requests.push(claim);
        self.last_saved = None;
    }

    pub(crate) fn log(&mut self, entry: Entry) {
        self.requests.push(StoreRequest::Log(entry));
    }

    /// A find counts at once, before the store has replied.
    pub(crate) fn log_find(&mut self, entry: Entry) {
        self.finds.insert(&entry.name, entry.spot.sector(), entry.name.clone());
        self.log(entry);
    }

    pub(crate) fn bookmark(&mut self, flight: &Flight) {
        self.queue_rate_limited(StoreRequest::Log(discoveries::bookmark(flight)));
    }

    /// Queues a request that a key caused. It is dropped if keys come faster than anyone can type.
    pub(crate) fn queue_rate_limited(&mut self, request: StoreRequest) {
        const MAX_REQUESTS_PER_FRAME: usize = 16;
        if self.requests.len() < MAX_REQUESTS_PER_FRAME {
            self.requests.push(request);
        }
    }

    /// Queues a choice that must not be dropped, in place of any earlier one of its kind.
    pub(crate) fn queue_latest(&mut self, request: StoreRequest) {
        self.requests.retain(|old| discriminant(old) != discriminant(&request));
        self.requests.push(request);
    }

    /// Replaces any queued read of a logbook page, because only the latest one will be shown.
    pub(crate) fn replace_read(&mut self, read: Option<StoreRequest>) {
        self.requests.retain(|request| {
            !matches!(request, StoreRequest::Read(..) | StoreRequest::ReadRecords)
        });
        self.requests.extend(read);
    }

    /// Stores a score if it is the pilot's best.
    pub(crate) fn record_score(&mut self, feat: Feat, score: f64) {
        let best = self.bests.get(&feat).copied();
        // A gain that is too small to show in the formatted score is not announced.
        let looks_different =
            best.is_none_or(|best| feat.format_score(best) != feat.format_score(score));
        if feat.is_new_best(score, best) && looks_different {
            self.bests.insert(feat, score);
            self.requests.push(StoreRequest::Record(feat, score));
        }
    }

    pub(crate) fn best_time(&self, course: CourseId) -> Option<RaceTime> {
        self.race_times.iter().find(|(other, _)| *other == course).map(|&(_, time)| time)
    }

    /// Stores a run that beats the pilot's best.
    pub(crate) fn record_run(&mut self, run: Run) {
        let course = run.course;
        self.race_times.retain(|(other, _)| *other != course);
        self.race_times.insert(0, (course, run.time));
        self.requests.extend([StoreRequest::RecordRun(run), StoreRequest::ReadBoard(course)]);
    }

    pub(crate) fn learn(&mut self, skill: Skill) {
        if !self.skills.contains(skill) {
            self.skills = self.skills.with(skill);
            self.requests.push(StoreRequest::Learn(self.skills));
        }
    }

    /// A skill has been on offer for another second. One that the pilot goes on ignoring counts as declined.
    pub(crate) fn note_offer(&mut self, skill: Skill) {
        const PATIENCE_SECONDS: u32 = 40;
        let seconds = self.offered_seconds.entry(skill).or_default();
        *seconds += 1;
        if *seconds == PATIENCE_SECONDS {
            self.skills = self.skills.declining(skill);
            self.requests.push(StoreRequest::Learn(self.skills));
        }
    }

    pub(crate) fn take_requests(&mut self) -> Vec<StoreRequest> {
        std::mem::take(&mut self.requests)
    }

    /// Takes note of an entry that the store has accepted.
    pub(crate) fn note_entry(&mut self, Entry { kind, spot, body, .. }: &Entry) {
        Arc::make_mut(&mut self.reached).extend(*body);
        if *kind == EntryKind::Wonder {
            self.wonders.insert(spot.wonder_sector(&Universe::new(spot.seed())));
        }
    }
}
