//! A pilot's progress: discoveries, feats, skills and the saved flight.
//!
//! Nothing here touches a file. The logbook queues requests for the store, and announces a
//! discovery only when a reply says that it has been stored.

mod discoveries;
mod entry;
mod feat_detection;
mod feats;
mod race_times;
mod skills;
mod species;
mod store_protocol;

use std::collections::{HashMap, HashSet, VecDeque};

use crate::flight::Flight;
use crate::sim::{SavedFlight, Simulation};
use crate::universe::{CourseId, Sector, Universe};
pub(crate) use discoveries::{DiscoveryDetector, answered};
pub(crate) use entry::{Entry, EntryFilter, EntryKind, Page, StoredEntry};
use feat_detection::FeatDetector;
pub(crate) use feats::Feat;
pub(crate) use race_times::{Board, Medal, RaceTime, Run};
pub(crate) use skills::{Skill, Skills};
pub(crate) use store_protocol::{Admission, PilotData, StoreReply, StoreRequest};

#[derive(Default)]
pub(crate) struct Logbook {
    /// The sectors whose wonders the pilot has found.
    pub(crate) wonders: HashSet<Sector>,
    pub(crate) bests: HashMap<Feat, f64>,
    pub(crate) skills: Skills,
    /// The best time on each course that the pilot has finished, from the latest back.
    pub(crate) race_times: Vec<(CourseId, RaceTime)>,
    /// How many steps of the trail the pilot has solved.
    pub(crate) trail_steps: usize,
    /// Whether other pilots use the same store, as they do on a server.
    pub(crate) is_shared: bool,
    /// Whether the pilot's own flight is somewhere else, so that this one must not be saved over it.
    pub(crate) is_visiting: bool,
    /// Whether the store has reported that it cannot write to its file.
    pub(crate) is_store_unwritable: bool,
    /// Whether the pilot is left out of a server's list, and cannot be joined.
    pub(crate) is_hidden: bool,
    /// The speakers whom the pilot has muted.
    pub(crate) muted: HashSet<String>,
    requests: Vec<StoreRequest>,
    /// Stored discoveries and feats that the pilot has not yet been shown, oldest first.
    announcements: VecDeque<String>,
    last_saved: Option<SavedFlight>,
    feat_detector: FeatDetector,
}

impl Logbook {
    pub(crate) fn new(pilot: PilotData, is_shared: bool, is_visiting: bool) -> Self {
        let PilotData { wonders, bests, skills, race_times, trail_steps, is_hidden, muted, .. } =
            pilot;
        Self {
            wonders,
            bests,
            skills,
            race_times,
            trail_steps,
            is_hidden,
            muted,
            is_shared,
            is_visiting,
            ..Self::default()
        }
    }

    /// Asks for the flight to be saved, unless it is a visit or has not changed.
    pub(crate) fn save_flight(&mut self, flight: SavedFlight) {
        if !self.is_visiting && self.last_saved.as_ref() != Some(&flight) {
            self.requests.extend(self.last_saved.is_none().then_some(StoreRequest::ClaimFlight));
            self.requests.push(StoreRequest::Save(Box::new(flight.clone())));
            self.last_saved = Some(flight);
        }
    }

    /// Makes a visit the pilot's own flight, which the next save will take from any other game.
    pub(crate) fn adopt_visited_flight(&mut self) {
        (self.is_visiting, self.last_saved) = (false, None);
    }

    pub(crate) fn log(&mut self, entries: Vec<Entry>) {
        self.requests.extend(entries.into_iter().map(StoreRequest::Log));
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

    /// Replaces any queued read, because only the latest one will be shown.
    pub(crate) fn replace_read(&mut self, read: Option<StoreRequest>) {
        self.requests.retain(|request| !request.is_read());
        self.requests.extend(read);
    }

    /// Looks for feats. Call this after each real tick that the pilot flew by hand.
    pub(crate) fn detect_feats(&mut self, sim: &Simulation) {
        for (feat, score) in self.feat_detector.observe(sim) {
            let best = self.bests.get(&feat).copied();
            // A gain that is too small to show in the formatted score is not announced.
            let looks_different =
                best.is_none_or(|best| feat.format_score(best) != feat.format_score(score));
            if feat.is_new_best(score, best) && looks_different {
                self.bests.insert(feat, score);
                self.requests.push(StoreRequest::Record(feat, score));
            }
        }
    }

    /// Cancels the attempts at feats that are under way, because the pilot was not flying the ship.
    pub(crate) fn cancel_feat_attempts(&mut self) {
        self.feat_detector = FeatDetector::default();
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

    pub(crate) fn take_requests(&mut self) -> Vec<StoreRequest> {
        std::mem::take(&mut self.requests)
    }

    pub(crate) fn next_announcement(&mut self) -> Option<String> {
        self.announcements.pop_front()
    }

    pub(crate) fn on_entry_stored(&mut self, StoredEntry { entry, finder, .. }: StoredEntry) {
        let announcement = self.note_entry(entry, finder);
        self.announcements.extend(announcement);
    }

    /// Announces an entry that the store cannot write yet.
    pub(crate) fn on_entry_waiting(&mut self, entry: Entry) {
        let announcement = self.note_entry(entry, None);
        self.announcements.extend(announcement.map(|text| format!("{text} (not saved yet)")));
    }

    /// Returns the words that announce the entry, if it is worth announcing.
    fn note_entry(
        &mut self,
        Entry { kind, name, category, spot, .. }: Entry,
        finder: Option<String>,
    ) -> Option<String> {
        if kind == EntryKind::Wonder {
            self.wonders.insert(spot.wonder_sector(&Universe::new(spot.seed())));
        }
        Some(match (kind, finder) {
            (EntryKind::Reached, Some(finder)) => {
                format!("Logged {name}, first reached by {finder}")
            }
            (EntryKind::Reached, None) => format!("Discovered {name}: {category}"),
            (EntryKind::Landed, _) => format!("Logged: a landing on {name}"),
            (EntryKind::Dived, _) => format!("Logged: a dive on {name}"),
            (EntryKind::Life, _) => format!("Discovered life on {name}"),
            (EntryKind::Wonder, _) => format!("Discovered a wonder: {name}"),
            (EntryKind::Species, _) => format!("New species: {name}, a {category}"),
            (EntryKind::Bookmark | EntryKind::Trail | EntryKind::Woken, _) => return None,
        })
    }

    pub(crate) fn on_feat_stored(&mut self, feat: Feat, score: f64) {
        self.announcements.push_back(format!(
            "Feat: {}, {}",
            feat.title(),
            feat.format_score(score)
        ));
    }
}
