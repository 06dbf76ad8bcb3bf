//! Visits: flying somewhere else, such as a race, while the pilot's own flight waits.

use std::sync::Arc;

use super::Game;
use super::rewind::History;
use crate::logbook::Logbook;
use crate::sim::{SavedFlight, SimCommand, Simulation};

/// The flight that the pilot left for a visit.
pub(super) struct OwnFlight {
    saved: SavedFlight,
    /// Whether that was itself a visit.
    was_visiting: bool,
}

impl Game {
    /// Saves the flight, and keeps it to come back to. One visit may lead to another.
    pub(super) fn begin_visit(&mut self) {
        self.save();
        let was_visiting = self
            .logbook
            .as_mut()
            .is_some_and(|logbook| std::mem::replace(&mut logbook.is_visiting, true));
        if self.own_flight.is_none() && self.flight().race().is_none() && self.logbook.is_some() {
            self.own_flight =
                Some(OwnFlight { saved: SavedFlight::new(&self.sim, false), was_visiting });
        }
    }

    pub(super) fn return_to_own_flight(&mut self) {
        let (Some(own), Some(logbook)) = (self.own_flight.take(), &mut self.logbook) else {
            return;
        };
        logbook.is_visiting = own.was_visiting;
        (self.mode.dialog, self.tutorial) = (None, None);
        self.end_wing_visit();
        self.restore_flight(&own.saved);
        self.notify(if own.was_visiting {
            "Back, and still on a visit: the menu can save you here"
        } else {
            "Back in your own flight"
        });
    }

    /// Puts the ship and the helm back as they were, in the same universe.
    pub(super) fn restore_flight(&mut self, saved: &SavedFlight) {
        self.replace_simulation(saved.restore(Arc::clone(self.universe())));
    }

    /// Goes on with another flight. Nothing that was under way carries over.
    pub(super) fn replace_simulation(&mut self, mut sim: Simulation) {
        sim.apply(SimCommand::SetMaxWarp(self.sim.helm().max_warp));
        (self.sim, self.history) = (sim, History::default());
        self.manual_input.release_all();
        self.logbook.iter_mut().for_each(Logbook::cancel_feat_attempts);
        self.on_ship_jumped();
    }
}
