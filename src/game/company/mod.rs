//! Flying with others on a server. This file trades presences with the hub, and the others each have one part of it.

mod actions;
mod chat;
mod following;
mod sightings;
mod watching;
mod wing;

use std::collections::HashSet;

use super::Game;
use super::mode::Dialog;
use crate::flight::{Condition, Status, TICK};
use crate::multiplayer::{Pilot, PilotId, Presence, Request, ServerView, SharedRun, ShipState};
use crate::sim::Simulation;
use crate::universe::PortId;
pub(super) use actions::{CompanyAction, PilotPage};
pub(super) use chat::ChatDraft;
use chat::Feed;
use following::Following;
pub(super) use sightings::Sighting;
pub(super) use watching::Watch;

pub(super) struct Company {
    view: ServerView,
    /// The server time at which the game's count of real ticks was zero.
    epoch: f64,
    /// The last state that was published, unless the ship has jumped since.
    published: Option<ShipState>,
    jumps: u32,
    requests: Vec<Request>,
    /// The pilots whose arrival has been announced.
    known: HashSet<PilotId>,
    feed: Feed,
    following: Option<Following>,
    /// Whom the target stands for, while the target is a ship.
    targeted: Option<PilotId>,
    /// When the countdown of the latest run ended, or will end.
    race_start: f64,
    /// Whether the pilot has yet to open the list of the others.
    is_list_unseen: bool,
    /// Whether the present visit began by joining a wing.
    is_visiting_wing: bool,
}

impl Company {
    fn pilot(&self, id: PilotId) -> Option<&Pilot> {
        self.view.pilots.iter().find(|pilot| pilot.badge.id == id)
    }

    fn listed(&self) -> impl Iterator<Item = &Pilot> {
        self.view.pilots.iter().filter(|pilot| !pilot.presence.is_hidden)
    }

    /// The wing's leader, if that is another pilot and this one chose to be led.
    fn leader(&self) -> Option<&Pilot> {
        self.pilot(*self.view.wing.first().filter(|_| self.view.has_joined)?)
    }

    pub(super) fn is_in_wing(&self) -> bool {
        !self.view.wing.is_empty()
    }

    pub(super) fn on_ship_jumped(&mut self) {
        (self.jumps, self.published) = (self.jumps.wrapping_add(1), None);
        self.following = None;
    }
}

impl Game {
    /// Tells the game of the other pilots. It has been advanced to `server_time`.
    pub(crate) fn receive(&mut self, mut view: ServerView, server_time: f64) {
        let (messages, epoch) =
            (std::mem::take(&mut view.messages), server_time - self.clock.seconds());
        match &mut self.company {
            Some(company) => {
                company.epoch = epoch;
                let before = std::mem::replace(&mut company.view, view);
                self.announce_departures(&before);
                // Whatever the wing does, a line that is being typed stays open, or its letters would fly the ship.
                let draft = self.mode.dialog.take_if(|dialog| matches!(dialog, Dialog::Chat(_)));
                self.on_wing_news(&before);
                self.mode.dialog = draft.or(self.mode.dialog.take());
            }
            None => {
                self.company = Some(Company {
                    view,
                    epoch,
                    published: None,
                    jumps: 0,
                    requests: Vec::new(),
                    known: HashSet::new(),
                    feed: Feed::default(),
                    following: None,
                    targeted: None,
                    race_start: 0.0,
                    is_list_unseen: true,
                    is_visiting_wing: false,
                });
                self.make_room();
            }
        }
        self.announce_arrivals();
        messages.into_iter().for_each(|message| self.on_message(message));
        self.track_targeted_pilot();
    }

    /// What to tell the other pilots, once the game has been advanced to `server_time`.
    pub(crate) fn presence(&mut self, server_time: f64) -> Option<(Presence, Vec<Request>)> {
        self.company.as_mut()?.epoch = server_time - self.clock.seconds();
        let (now, is_running, place) =
            (self.server_time(), !self.mode.is_time_stopped(), self.describe_place());
        let (company, flight) = (self.company.as_mut()?, self.sim.flight());
        let ship = ShipState::of(&self.sim, is_running, now, company.published.as_ref());
        company.published = Some(ship);
        let to_frame = ship.frame.axes(flight.neighbourhood(), flight.time()).rotation.inverse();
        let presence = Presence {
            seed: flight.neighbourhood().universe().seed(),
            place,
            is_hidden: self.logbook.as_ref().is_some_and(|logbook| logbook.is_hidden),
            is_watching: self.mode.watch.is_some(),
            ship,
            jumps: company.jumps,
            formation: company.formation().map(|formation| formation.rotated(to_frame)),
            trip: self.sim.helm().trip().map(|(task, destination)| (task, destination.saved())),
            race: flight.race().map(|race| SharedRun {
                course: race.course.clone(),
                progress: race.progress,
                server_time: company.race_start,
            }),
        };
        Some((presence, std::mem::take(&mut company.requests)))
    }

    /// The server time of the latest tick.
    fn server_time(&self) -> f64 {
        self.company.as_ref().map_or(0.0, |company| company.epoch)
            + self.clock.ticks() as f64 * TICK
    }

    /// A listed pilot whose ship is in this universe.
    fn pilot_in_reach(&self, id: PilotId) -> Option<&Pilot> {
        let company = self.company.as_ref()?;
        company
            .pilot(id)
            .filter(|pilot| !pilot.presence.is_hidden && self.shares_universe_with(pilot))
    }

    fn shares_universe_with(&self, pilot: &Pilot) -> bool {
        pilot.presence.seed == self.universe().seed() && !pilot.presence.is_watching
    }

    fn request(&mut self, request: Request) {
        /// Keys can come faster than anyone types.
        const MAX_IN_A_TURN: usize = 8;
        if let Some(company) =
            self.company.as_mut().filter(|company| company.requests.len() < MAX_IN_A_TURN)
        {
            company.requests.push(request);
        }
    }

    fn describe_place(&self) -> String {
        match self.mode.watch {
            Some(_) => "watching".into(),
            None => describe_place(&self.sim),
        }
    }

    /// Whether an open dialog leaves the flight running. Chat does, and so does any that was opened in a wing,
    /// unless the ship needs its pilot.
    pub(super) fn flies_on_under_dialog(&self) -> bool {
        let (flight, is_chatting) =
            (self.flight(), matches!(self.mode.dialog, Some(Dialog::Chat(_))));
        let was_running = self.mode.dialog.is_none() || self.mode.flies_on;
        (is_chatting || was_running && self.company.as_ref().is_some_and(Company::is_in_wing))
            && flight.race().is_none_or(|race| race.next_gate().is_none())
            && !matches!(flight.condition(), Condition::Crashed(_))
            && (flight.is_guarded()
                || flight.status() != Status::Flying
                || self.sim.helm().autopilot().is_some())
    }
}

fn describe_place(sim: &Simulation) -> String {
    let flight = sim.flight();
    let here = flight.surroundings();
    let Some(name) = here.reference.map(|world| &world.body.name) else {
        return format!("in sector {}", flight.sector());
    };
    match flight.status() {
        _ if flight.race().is_some() => format!("racing at {name}"),
        Status::Landed(_) => format!("landed on {name}"),
        Status::Docked(PortId::Station(_)) => format!("docked at {name}"),
        _ => format!("at {name}"),
    }
}
