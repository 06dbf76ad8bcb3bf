//! The guided lessons. Each looks at the flight and says what to do next, so a pilot who strays is led back.

use strum::VariantArray;

use super::Game;
use crate::flight::{Assist, Conic, ConicOutcome, Flight, Manoeuvre, Status, TICK, Target, is_low};
use crate::logbook::Skill;
use crate::settings::Action;
use crate::sim::{SimCommand, VelocityHold, nearest_moon, nearest_station};
use crate::universe::{Address, BodyState};

/// The low-flight lesson asks for this many seconds above this speed in m/s, and under this height.
const LOW_FLIGHT_S: f64 = 20.0;
const LOW_FLIGHT_SPEED: f64 = 70.0;
const LOW_FLIGHT_HEIGHT_M: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(super) enum Topic {
    Transfer,
    Docking,
    LowFlight,
    Orbit,
    Landing,
}

pub(super) struct Tutorial {
    topic: Topic,
    /// The world or the station that the lesson leads to.
    goal: Target,
    /// Whether the ship has been out of the state that the lesson ends in.
    has_set_out: bool,
    seconds_flown_low: f64,
}

impl Topic {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Transfer => "transfer to a moon",
            Self::Docking => "dock at a station",
            Self::LowFlight => "low flight in sport mode",
            Self::Orbit => "reach orbit",
            Self::Landing => "land by hand",
        }
    }

    /// The words with which the hint line offers it.
    pub(super) fn offer(self) -> &'static str {
        match self {
            Self::Transfer => "learn to transfer",
            Self::Docking => "learn to dock",
            Self::LowFlight => "learn sport mode",
            Self::Orbit => "learn to orbit",
            Self::Landing => "learn to land",
        }
    }

    pub(super) fn lesson(self) -> Skill {
        match self {
            Self::Transfer => Skill::Transfer,
            Self::Docking => Skill::Docking,
            Self::LowFlight => Skill::LowFlight,
            Self::Orbit => Skill::Orbit,
            Self::Landing => Skill::LandByHand,
        }
    }
}

impl Game {
    pub(super) fn start_tutorial(&mut self, topic: Topic) {
        let (flight, target) = (self.flight(), self.sim.target().cloned());
        let here = flight.surroundings().reference.map(|world| world.body.address);
        let is_another_moon = |target: &Target| {
            target
                .as_body()
                .is_some_and(|body| body.address.is_moon() && Some(body.address) != here)
        };
        let goal = match topic {
            Topic::Transfer => target.filter(is_another_moon).or_else(|| nearest_moon(flight)),
            Topic::Docking => target
                .filter(|target| target.as_station().is_some())
                .or_else(|| nearest_station(flight)),
            _ => nearest_ground(flight),
        };
        let Some(goal) = goal else {
            return self.notify("There is nowhere near here for that lesson");
        };
        self.logbook.iter_mut().for_each(|logbook| logbook.learn(topic.lesson()));
        (self.mode.map, self.mode.is_paused) = (None, false);
        self.sim.apply(SimCommand::CancelBurn);
        self.messages.set_caption("");
        self.tutorial = Some(Tutorial { topic, goal, has_set_out: false, seconds_flown_low: 0.0 });
    }

    pub(super) fn is_learning(&self, topic: Topic) -> bool {
        self.tutorial.as_ref().is_some_and(|tutorial| tutorial.topic == topic)
    }

    /// Keeps the lesson's goal targeted, and ends the lesson once it is done. Call this after each real tick of flight.
    pub(super) fn follow_tutorial(&mut self) {
        let Some(tutorial) = &mut self.tutorial else { return };
        let (flight, goal) = (self.sim.flight(), &tutorial.goal);
        let (here, is_by_hand) = (flight.surroundings(), self.sim.helm().autopilot().is_none());
        let reference = here.reference.map(|world| world.body.address);
        let is_fast_and_low = flight.is_in_sport_flight()
            && flight.velocity().distance(here.rest_velocity) > LOW_FLIGHT_SPEED
            && here.reference.is_some_and(|world| clearance(flight, &world) < LOW_FLIGHT_HEIGHT_M);
        tutorial.seconds_flown_low += TICK * f64::from(is_fast_and_low);
        let is_settled = flight.is_in_orbit()
            && flight.burn().is_none()
            && is_by_hand
            && self.sim.helm().throttle == 0.0;
        let (is_done, praise) = match tutorial.topic {
            Topic::Transfer => (
                is_settled && reference == goal.as_body().map(|moon| moon.address),
                "You are in orbit of a moon. The same two burns reach any moon or planet.",
            ),
            Topic::Docking => (
                matches!(flight.status(), Status::Docked(_)),
                "Docked. That is all there is to it.",
            ),
            Topic::LowFlight => (
                tutorial.seconds_flown_low > LOW_FLIGHT_S,
                "That is low flight. Now find a canyon.",
            ),
            Topic::Orbit => (
                is_settled && self.sim.helm().velocity_hold.is_none(),
                "You are in orbit: falling, and always missing the ground.",
            ),
            Topic::Landing => (matches!(flight.status(), Status::Landed(_)), "Down in one piece."),
        };
        tutorial.has_set_out |= !is_done;
        if is_done && tutorial.has_set_out {
            self.tutorial = None;
            return self.messages.announce_at_length(praise);
        }
        // A transfer starts from an orbit of the moon's planet.
        let planet = goal.as_body().and_then(|moon| moon.address.parent()).filter(|&planet| {
            tutorial.topic == Topic::Transfer
                && flight.burn().is_none()
                && !(self.sim.is_coasting() && is_ready_to_transfer(flight, planet))
        });
        let wanted = match (planet, self.sim.target()) {
            (Some(planet), Some(target))
                if target.as_body().is_some_and(|body| body.address == planet) =>
            {
                None
            }
            (Some(planet), _) => Target::body(flight.neighbourhood().universe(), planet),
            (None, target) => Some(goal.clone()).filter(|goal| Some(goal) != target),
        };
        self.set_target(wanted);
    }

    /// What the lesson says to do now.
    pub(super) fn instruction(&self) -> Option<String> {
        let tutorial = self.tutorial.as_ref().filter(|_| !self.sim.is_wrecked())?;
        if self.flight().burn().is_some() {
            return Some(self.burn_instruction());
        }
        let is_skimming = tutorial.topic == Topic::LowFlight
            && self
                .low_over()
                .is_some_and(|world| clearance(self.flight(), &world) < LOW_FLIGHT_HEIGHT_M);
        if is_skimming && self.sim.helm().autopilot().is_some() {
            return Some(format!("Press {} to take the ship.", self.key(Action::Brake)));
        }
        if self.sim.helm().autopilot().is_some() {
            return Some(format!(
                "The autopilot is taking you there. {} hurries.",
                self.key(Action::WarpUp)
            ));
        }
        Some(match tutorial.topic {
            Topic::Transfer => self.transfer_instruction(&tutorial.goal),
            Topic::Docking => self.docking_instruction(),
            Topic::LowFlight => self.low_flight_instruction(tutorial.seconds_flown_low),
            Topic::Orbit => self.orbit_instruction(),
            Topic::Landing => self.landing_instruction(),
        })
    }

    fn burn_instruction(&self) -> String {
        let [enter, go, throttle] =
            [Action::Confirm, Action::Go, Action::ThrottleUp].map(|action| self.key(action));
        if self.sim.helm().autopilot().is_some() {
            "The autopilot is making the burn.".into()
        } else if self.sim.helm().throttle > 0.0 {
            "Assist cuts the engine when the burn is done.".into()
        } else if self.suggestion().is_some() {
            format!(
                "The burn is planned, in pink. {enter} twice warps to it, for you to fly. Or {go} has the autopilot do it."
            )
        } else {
            format!("When the count ends, tap {throttle} five times.")
        }
    }

    fn transfer_instruction(&self, moon: &Target) -> String {
        let (enter, name) = (self.key(Action::Confirm), moon.name());
        match self.next_plan() {
            _ if self.sim.target() != Some(moon) => format!(
                "{name} is a moon of your target. Press {} to get into orbit there first.",
                self.key(Action::Orbit)
            ),
            Some(Manoeuvre::Circularize) => format!(
                "You will pass close to {name}. To stay, you need a second burn there. Press {enter} twice to plan it."
            ),
            _ if self.sim.encounter().is_some() && self.history.has_burn() => format!(
                "Nearly: a small burn will correct your aim. Press {enter} twice to plan it."
            ),
            _ => format!(
                "One burn will stretch your orbit out to {name}. Press {enter} twice to plan it."
            ),
        }
    }

    fn docking_instruction(&self) -> String {
        match (self.flight().status(), self.flight().surroundings().port) {
            (Status::Docked(_), _) => {
                format!("Press {} to undock first.", self.key(Action::ThrottleUp))
            }
            (_, None) => format!("Press {} to fly to the station.", self.key(Action::Go)),
            (_, Some(_)) => {
                "Fly into the green ring, straight and slowly. The bottom line says what to tap."
                    .into()
            }
        }
    }

    fn low_flight_instruction(&self, seconds_flown: f64) -> String {
        let flight = self.flight();
        if self.low_over().is_none() || flight.is_underwater() {
            format!("Press {}, and the autopilot takes you down low.", self.key(Action::Skim))
        } else if flight.assist != Assist::Sport {
            format!(
                "Press {} twice for sport mode. Nothing will then keep you off the ground.",
                self.key(Action::Confirm)
            )
        } else if self.sim.helm().throttle < 0.55 {
            format!(
                "Open the throttle to 60% with {}. Steer with taps: the wings bank by themselves.",
                self.key(Action::ThrottleUp)
            )
        } else {
            format!(
                "Stay under {LOW_FLIGHT_HEIGHT_M} m on the radar for {:.0} s more.",
                (LOW_FLIGHT_S - seconds_flown).ceil()
            )
        }
    }

    fn orbit_instruction(&self) -> String {
        let (flight, helm) = (self.flight(), self.sim.helm());
        let is_high = flight.surroundings().reference.is_none_or(|world| {
            world.position.distance(flight.ship.position) > world.body.low_orbit()
        });
        if flight.is_in_orbit() && helm.throttle == 0.0 {
            format!(
                "An orbit is sideways speed. Press {} to lose yours, and then win it back.",
                self.key(Action::Brake)
            )
        } else if !is_high {
            format!(
                "Climb above the air: raise the nose steeply with {}, and open the throttle with {}.",
                self.key(self.nose_up()),
                self.key(Action::ThrottleUp)
            )
        } else if helm.velocity_hold != Some(VelocityHold::Brake) {
            format!("That is high enough. Press {} to stop.", self.key(Action::Brake))
        } else if flight.velocity().distance(flight.surroundings().rest_velocity) > 2.0 {
            "Wait for the ship to stop.".into()
        } else {
            format!(
                "Now for sideways speed. Press {} twice to plan the burn.",
                self.key(Action::Confirm)
            )
        }
    }

    fn landing_instruction(&self) -> String {
        const FINAL_HEIGHT_M: f64 = 120.0;
        let (flight, [throttle, hover, sink]) = (
            self.flight(),
            [Action::ThrottleUp, Action::Hover, Action::SlideDown].map(|action| self.key(action)),
        );
        if flight.status() != Status::Flying {
            format!("Lift off with {throttle} first.")
        } else if !self.sim.target().is_some_and(|world| world.is_reached(flight)) {
            format!("Press {} to fly to a world.", self.key(Action::Go))
        } else if self.low_over().is_none_or(|world| clearance(flight, &world) > FINAL_HEIGHT_M) {
            format!(
                "Point the nose at dry ground, and open the throttle with {throttle}. Assist slows you in time."
            )
        } else if self.sim.helm().velocity_hold != Some(VelocityHold::Hover) {
            format!("Press {hover} to hover, and look for a clear spot.")
        } else {
            format!("Sink with {sink} until you touch. Your shadow shows how near you are.")
        }
    }

    /// The solid world that the ship is flying low over.
    fn low_over(&self) -> Option<BodyState<'_>> {
        let flight = self.flight();
        flight
            .surroundings()
            .reference
            .filter(|world| world.body.is_solid() && is_low(&flight.ship, world))
    }

    fn nose_up(&self) -> Action {
        if self.settings.invert_pitch { Action::PitchDown } else { Action::PitchUp }
    }

    fn key(&self, action: Action) -> String {
        self.bindings.label(&[action])
    }
}

/// Whether the ship is coasting round this planet, or has already come to one of its moons.
fn is_ready_to_transfer(flight: &Flight, planet: Address) -> bool {
    let here = flight.surroundings().reference.filter(|_| flight.check_coasting().is_ok());
    here.is_some_and(|here| {
        here.body.address.parent() == Some(planet)
            || here.body.address == planet
                && Conic::new(&flight.ship, &here).outcome(here.body) != ConicOutcome::Impact
    })
}

/// Metres from the ship to the ground or the sea.
fn clearance(flight: &Flight, world: &BodyState) -> f64 {
    world.clearance_of(flight.ship.position, flight.time())
}

fn nearest_ground(flight: &Flight) -> Option<Target> {
    let systems = flight.neighbourhood().systems().iter();
    let worlds = systems
        .flat_map(|placed| placed.locate_all(flight.time()))
        .filter(|world| world.body.is_solid());
    let nearest = worlds.min_by_key(|world| world.height_of(flight.ship.position) as u64)?;
    Target::body(flight.neighbourhood().universe(), nearest.body.address)
}
