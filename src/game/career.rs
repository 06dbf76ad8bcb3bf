//! A game that belongs to a pilot: carrying on from the last, saving, and keeping the logbook.

use std::sync::Arc;

use super::logbook::{Dossier, Entry, Errand, Lesson, Logbook, Reply};
use super::place::PlaceError;
use super::{Deed, Game, Output, Place, Save, Settings, Window, scanner};
use crate::flight::{Flight, Status, TICKS_PER_SECOND, Target};
use crate::universe::{Names, SECTOR_SIZE, Universe};

/// Ticks of real time between saves, and for which each tiding stands.
const SAVE_EVERY: u64 = 3 * TICKS_PER_SECOND as u64;
const TIDING_TIME: u32 = 7 * TICKS_PER_SECOND / 2;

pub(super) const NO_LOGBOOK: &str = "The tour keeps no logbook";

/// Who is playing, and from where.
pub(crate) struct Career {
    pub(crate) seed: u64,
    /// Where to start, if not where the pilot left off.
    pub(crate) at: Option<Place>,
    pub(crate) dossier: Dossier,
    /// Whether other pilots fly in the same universe.
    pub(crate) is_shared: bool,
}

impl Game {
    /// A pilot who has a saved flight and starts somewhere else is only visiting, and that stays saved.
    pub(crate) fn resume(
        career: Career,
        settings: Settings,
        window: Window,
    ) -> Result<Self, PlaceError> {
        let Career { seed, at, dossier, is_shared } = career;
        let mut game = match dossier.save.as_ref().filter(|_| at.is_none()) {
            Some(save) => {
                let (flight, helm, is_chasing) = save.restore(Arc::new(Universe::new(seed)));
                let mut game = Self { helm, ..Self::new(flight, settings, window) };
                game.display.set_chase(is_chasing);
                game.news.post("Welcome back");
                game
            }
            None => Self::new(at.unwrap_or_default().start(seed)?, settings, window),
        };
        game.is_visiting = at.is_some() && dossier.save.is_some();
        if game.is_visiting {
            game.news.post("Visiting: your own flight stays saved");
        }
        game.rename(Arc::clone(&dossier.names));
        game.logbook = Some(Logbook::new(dossier, is_shared));
        Ok(game)
    }

    /// Takes in what the keeper of the logbook has to say.
    pub(crate) fn hear(&mut self, reply: Reply) {
        match &reply {
            Reply::Names(names) => self.rename(Arc::clone(names)),
            Reply::Unsaved(cause) => self.news.post(format!("Not saving: {cause}")),
            Reply::Refused(reason) => self.news.post(reason),
            Reply::Superseded => self.stop_saving(),
            _ => {}
        }
        self.logbook.iter_mut().for_each(|logbook| logbook.hear(reply.clone()));
    }

    /// Asks for the flight to be saved, unless it is a visit or has not changed.
    pub(crate) fn save(&mut self) {
        let Some(logbook) = self.logbook.as_mut().filter(|_| !self.is_visiting) else { return };
        let save = Save::new(&self.flight, &self.helm, self.display.is_chasing());
        if self.saved.as_ref() != Some(&save) {
            logbook.errands.push(Errand::Save(Box::new(save.clone())));
            self.saved = Some(save);
        }
    }

    /// Saves the flight for the last time, if it is the one in this seed that another game is to carry on.
    pub(crate) fn hand_over(&mut self, seed: u64) {
        if self.logbook.is_some() && self.flight.locale().universe().seed() == seed {
            self.save();
            self.stop_saving();
        }
    }

    fn stop_saving(&mut self) {
        if !std::mem::replace(&mut self.is_visiting, true) {
            self.news.post("Your newer connection has your saved flight now");
        }
    }

    /// What the game has put out since this was last asked.
    pub(crate) fn outputs(&mut self) -> Vec<Output> {
        let errands = self.logbook.iter_mut().flat_map(|logbook| logbook.errands.drain(..));
        self.outputs.drain(..).chain(errands.map(Output::Errand)).collect()
    }

    /// The logbook's part in a real tick in which the ship has flown.
    pub(super) fn keep_the_log(&mut self, was_by_hand: bool) {
        let entries = self.explorer.look(&self.flight);
        if !entries.is_empty() {
            self.save();
        }
        let Some(logbook) = &mut self.logbook else {
            // With no logbook there is only the chime, and none for where the ship was put.
            return self.chimes += u32::from(!entries.is_empty() && self.age > 1);
        };
        logbook.errands.extend(entries.into_iter().map(Errand::Log));
        match was_by_hand {
            true => logbook.judge(&self.flight, self.helm.keep.is_some()),
            false => logbook.void_attempts(),
        }
        if let Some(tiding) =
            self.caption.fresh().is_none().then(|| logbook.tidings.pop_front()).flatten()
        {
            self.caption.post_for(tiding, TIDING_TIME);
            self.chimes += 1;
        }
        if matches!(self.flight.status(), Status::Landed(_)) {
            logbook.learn(Lesson::Land);
        }
    }

    pub(super) fn save_now_and_then(&mut self) {
        if self.age % SAVE_EVERY == 1 {
            self.save();
        }
    }

    pub(super) fn learn(&mut self, lesson: Lesson) {
        self.logbook.iter_mut().for_each(|logbook| logbook.learn(lesson));
    }

    pub(super) fn scan(&mut self) {
        let found =
            self.logbook.as_ref().map(|logbook| logbook.wonders.clone()).unwrap_or_default();
        let Some((marvel, target)) = scanner::scan(&self.flight, &found, self.helm.target.as_ref())
        else {
            return self.news.post("The scanner hears nothing within 24 sectors");
        };
        let sectors = target.range(&self.flight) / SECTOR_SIZE;
        let go = self.legend.spell("c");
        self.news.post(format!(
            "Scanner: {}, {sectors:.1} sectors off. {go} flies there",
            marvel.title()
        ));
        self.helm.target = Some(target);
        self.learn(Lesson::Scan);
    }

    /// Targets the body that was reached, or else the spot where the entry was made.
    pub(super) fn aim_at_entry(&mut self, entry: &Entry) {
        let universe = self.flight.locale().universe();
        self.helm.target = match entry.body.filter(|_| entry.deed == Deed::Reached) {
            Some(body) => Target::body(universe, body),
            None => Some(Target::mark(&entry.name, &entry.spot.open(Arc::clone(universe)))),
        };
        self.news.post(format!("Target: {}", entry.name));
    }

    fn rename(&mut self, names: Arc<Names>) {
        let universe = Arc::new(self.flight.locale().universe().renamed(names));
        self.helm.rechart(&universe);
        self.flight = Flight::restore(universe, &self.flight.snapshot());
    }
}
