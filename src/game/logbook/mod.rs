//! A pilot's logbook, as a game has it. The game stores nothing itself: it sends errands, and shows a
//! discovery only once a reply says that it has been stored.

mod browser;
mod explorer;
mod feats;
mod judge;
mod lessons;
mod records;

use std::collections::{HashMap, HashSet, VecDeque};

use crate::flight::{Flight, Target};
use crate::universe::Sector;
use browser::Browser;
pub(super) use browser::Choice;
pub(super) use explorer::Explorer;
pub(crate) use feats::Feat;
use judge::Judge;
pub(super) use lessons::Lesson;
pub(crate) use lessons::Lessons;
pub(crate) use records::{Deed, Dossier, Entry, Errand, Filed, Name, Page, Reply, Shelf};

#[derive(Default)]
pub(super) struct Logbook {
    pub(super) errands: Vec<Errand>,
    /// What there is to tell the pilot, in order.
    pub(super) tidings: VecDeque<String>,
    /// The sectors whose wonders have been found.
    pub(super) wonders: HashSet<Sector>,
    /// Why it will not outlast the game, if it will not.
    pub(super) unsaved: Option<String>,
    bests: HashMap<Feat, f64>,
    lessons: Lessons,
    judge: Judge,
    browser: Browser,
    /// Whether other pilots write in the same store.
    pub(super) is_shared: bool,
}

impl Logbook {
    pub(super) fn new(dossier: Dossier, is_shared: bool) -> Self {
        let Dossier { wonders, bests, lessons, .. } = dossier;
        Self { wonders, bests, lessons, is_shared, ..Self::default() }
    }

    pub(super) fn bookmark(&mut self, flight: &Flight) {
        self.ask(Errand::Log(explorer::bookmark(flight)));
    }

    /// Sends the errand of a key, unless keys are coming faster than any hand could press them.
    fn ask(&mut self, errand: Errand) {
        const MOST_IN_A_FRAME: usize = 16;
        if self.errands.len() < MOST_IN_A_FRAME {
            self.errands.push(errand);
        }
    }

    /// Looks for feats after some ticks by hand. `is_aided` if the brake or its like is on.
    pub(super) fn judge(&mut self, flight: &Flight, is_aided: bool) {
        for (feat, score) in self.judge.watch(flight, is_aided) {
            let best = self.bests.get(&feat).copied();
            // A gain too small to show would be an odd thing to be told of.
            if feat.is_bettered(score, best)
                && best.is_none_or(|best| feat.score(best) != feat.score(score))
            {
                self.bests.insert(feat, score);
                self.errands.push(Errand::Record(feat, score));
            }
        }
    }

    /// Something other than the pilot has moved the ship.
    pub(super) fn void_attempts(&mut self) {
        self.judge = Judge::default();
    }

    pub(super) fn learn(&mut self, lesson: Lesson) {
        if self.lessons.with(lesson) != self.lessons {
            self.lessons = self.lessons.with(lesson);
            self.errands.push(Errand::Learn(self.lessons));
        }
    }

    pub(super) fn prompt(&self, flight: &Flight, target: Option<&Target>) -> Option<&'static str> {
        self.lessons.prompt(flight, target)
    }

    fn file(&mut self, Filed { entry, finder, .. }: Filed) {
        let Entry { deed, name, kind, spot, .. } = entry;
        self.wonders.extend((deed == Deed::Wonder).then(|| spot.sector()));
        self.tidings.extend(match (deed, finder) {
            (Deed::Reached, Some(finder)) => {
                Some(format!("Logged {name}, first reached by {finder}"))
            }
            (Deed::Reached, None) => Some(format!("Discovered {name}: {kind}")),
            (Deed::Landed, _) => Some(format!("Logged: a landing on {name}")),
            (Deed::Dived, _) => Some(format!("Logged: a dive on {name}")),
            (Deed::Life, _) => Some(format!("Discovered life on {name}")),
            (Deed::Wonder, _) => Some(format!("Discovered a wonder: {name}")),
            (Deed::Bookmark, _) => None,
        });
    }

    pub(super) fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Logged(filed) => self.file(*filed),
            Reply::Recorded(feat, score) => {
                self.tidings.push_back(format!("Feat: {}, {}", feat.title(), feat.score(score)));
            }
            Reply::Page(page) => self.turn_to(page),
            Reply::Records(records) => self.browser.records = records,
            Reply::Refused(reason) => self.browser.notice = Some(reason),
            Reply::Unsaved(cause) => self.unsaved = Some(cause),
            Reply::Names(_) | Reply::Superseded => {}
        }
    }
}
