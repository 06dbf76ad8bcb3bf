//! The pilot's own flight, and the only code that replaces the live one.

use std::sync::Arc;

use super::{Activity, LiveFlight, Play};
use crate::game::dialogs::Cover;
use crate::game::stages::Stage;
use crate::logbook::StoreRequest;
use crate::places::Place;
use crate::sim::{SavedFlight, SimCommand, Simulation};

/// Where the pilot's own flight is. That is the only one that is ever saved.
pub(crate) enum Home {
    /// It is the live flight.
    Here,
    /// It waits, while the live flight is a visit.
    Away {
        flight: Box<SavedFlight>,
        /// Going home leaves a wing that was joined on the visit, so that it does not set the clock at home.
        has_joined_wing: bool,
    },
    /// It is in this other seed, where only a new game can go.
    InSeed(u64),
    /// The pilot has none yet, or the game keeps no logbook.
    None,
    /// A newer game has it.
    Superseded,
}

pub(crate) enum FlightChange {
    /// An earlier moment of the live flight.
    Rewind(Box<LiveFlight>),
    Visit(Box<LiveFlight>),
    /// A visit to a wing.
    JoinWing(Box<LiveFlight>),
    GoHome,
}

impl Play {
    pub(crate) fn replace_flight(&mut self, change: FlightChange) {
        let is_joining = matches!(change, FlightChange::JoinWing(_));
        if !matches!(change, FlightChange::Rewind(_)) {
            self.stage = Stage::Flight;
        }
        self.live = match change {
            FlightChange::Rewind(flight) => *flight,
            FlightChange::Visit(flight) | FlightChange::JoinWing(flight) => {
                self.leave_home(is_joining);
                *flight
            }
            FlightChange::GoHome => {
                let Some(sim) = self.come_home() else { return };
                LiveFlight::new(sim, self.live.camera.kind())
            }
        };
        self.live.sim.apply(SimCommand::SetMaxWarp(self.host.max_warp));
        self.notices.clear_caption();
        self.context(Cover::None).note_jump();
        self.make_home_if_none();
    }

    fn leave_home(&mut self, is_joining: bool) {
        match &mut self.home {
            Home::Here => {
                let flight = Box::new(self.live.saved());
                self.save();
                self.home = Home::Away { flight, has_joined_wing: is_joining };
            }
            Home::Away { has_joined_wing, .. } => *has_joined_wing |= is_joining,
            Home::InSeed(_) | Home::None | Home::Superseded => {}
        }
    }

    /// Returns the flight to go on with. A pilot who has none gets the usual first one.
    fn come_home(&mut self) -> Option<Simulation> {
        let universe = Arc::clone(self.live.sim.flight().neighbourhood().universe());
        let flight = match &self.home {
            Home::Here | Home::InSeed(_) | Home::Superseded => return None,
            Home::Away { flight, has_joined_wing } => {
                if let (true, Some(others)) = (has_joined_wing, &mut self.others) {
                    others.leave_wing();
                }
                flight.clone()
            }
            Home::None => {
                let first = Simulation::at(Place::default(), universe.seed()).ok()?;
                Box::new(SavedFlight::new(&first, false))
            }
        };
        let sim = flight.restore(universe);
        self.home = Home::Here;
        if let Some(logbook) = &mut self.logbook {
            logbook.claim_flight(StoreRequest::ClaimFlightIfStill(flight));
        }
        Some(sim)
    }

    /// Makes the live flight the pilot's own. The store keeps the one that it replaces.
    pub(crate) fn make_home(&mut self) {
        if self.live.sim.flight().race().is_some() {
            self.live.sim.apply(SimCommand::LeaveRace);
            self.live.activity = Activity::Free;
        }
        self.home = Home::Here;
        if let Some(logbook) = &mut self.logbook {
            logbook.claim_flight(StoreRequest::MoveHome);
        }
        self.save();
    }

    /// A pilot with no flight of their own is not visiting. But a race is never a first flight, since leaving it must lead
    /// somewhere, and nor is a ship that waits while its pilot watches another.
    pub(crate) fn make_home_if_none(&mut self) {
        let is_flying_freely = self.stage.is_live() && self.live.sim.flight().race().is_none();
        if matches!(self.home, Home::None) && self.logbook.is_some() && is_flying_freely {
            self.home = Home::Here;
        }
    }

    /// Asks for the flight to be saved, unless it is a visit or has not changed.
    pub(crate) fn save(&mut self) {
        self.make_home_if_none();
        if let (Home::Here, Some(logbook)) = (&self.home, &mut self.logbook) {
            logbook.save_flight(self.live.saved());
        }
    }

    /// Another game of the same pilot saves their flight from now on.
    pub(crate) fn give_up_home(&mut self) {
        if matches!(self.home, Home::Here) {
            self.home = Home::Superseded;
            let newer = if self.others.is_some() { "connection" } else { "game" };
            self.notices.warn(&format!("Your newer {newer} has your saved flight now"));
        }
    }
}
