//! The autopilot. A trip is a list of legs, each of which reads the flight's state and asks for
//! controls until it is done. Besides those controls, the autopilot works the cruise switch, undocks,
//! selects sport mode for a race, and makes a race's run count for nothing.

mod cruise_legs;
mod docking_legs;
mod landing_sights;
mod landmark_detour;
mod leg_context;
mod obstacle_avoidance;
mod pace_ship;
mod plan;
mod site_selection;
mod station_avoidance;
mod thruster_legs;
mod trip_prediction;

use std::collections::VecDeque;

use super::{Assist, Controls, Flight, Status, Target};
use crate::universe::Address;
use cruise_legs::ArrivalSide;
pub(crate) use docking_legs::HOLDING_POINT_M;
use glam::DVec3;
use landmark_detour::StallWatch;
use leg_context::{LegCommand, LegContext};
use pace_ship::PaceShip;
pub(crate) use plan::{AutopilotRefusal, Task};
use site_selection::SitePurpose;
use thruster_legs::Skim;
pub(crate) use trip_prediction::TripPrediction;

/// The reported activity changes no more often than this, so that the pilot can read it.
const MIN_ACTIVITY_DISPLAY_S: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct Autopilot {
    task: Task,
    /// The pilot's target, until a site on it has been chosen.
    goal: Target,
    legs: VecDeque<Leg>,
    ends_still: bool,
    /// The activity that is reported to the pilot.
    activity: Activity,
    /// The flight time at which `activity` last changed.
    activity_since: f64,
    /// The flight time at which the autopilot gives up.
    deadline: f64,
    stall_watch: StallWatch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Leg {
    /// Sheds any speed that the rest of the plan could not handle.
    ShedSpeed,
    /// Cruises until the ship is this many metres from the centre of the goal's world, on the given
    /// side.
    Approach(f64, ArrivalSide),
    /// Cruises down or up to the height of an orbit.
    InsertIntoOrbit,
    Circularise,
    /// Chooses a site, which becomes the goal.
    ChooseSite(SitePurpose),
    /// Cruises to within gliding range of the goal, which is a spot on or over a world.
    CircleToSpot,
    /// Flies to the goal on thrusters, and ends within this many metres of it.
    Glide(f64),
    /// Flies to a point in the axes and sizes of the landmark that is in the way.
    Detour(DVec3),
    Touchdown,
    Skim(Skim),
    /// Cruises to a spot that is well clear of any ground.
    CruiseToSpot,
    /// Stands still, and turns to face the view.
    Park,
    /// Backs out of a port, and clear of what it belongs to.
    LeavePort,
    /// Cruises to a point above the goal's station.
    Rendezvous,
    /// Flies on thrusters to a point in the axes of the goal's port, and faces the port.
    HoldOffPort(DVec3),
    Dock,
    /// Coasts to the planned burn, and makes it.
    Burn,
    Race(PaceShip),
}

/// What the autopilot is doing at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    Braking,
    Dodging,
    Surfacing,
    Climbing,
    Turning,
    Cruising,
    Avoiding(Address),
    AvoidingBelt,
    AvoidingStation,
    AvoidingLandmark,
    Rounding,
    Circularising,
    Descending,
    Diving,
    TouchingDown,
    Skimming,
    Stopping,
    Undocking,
    Closing,
    Docking,
    AwaitingBurn,
    Burning,
    Racing,
}

pub(crate) enum AutopilotProgress {
    Flying(Controls),
    Arrived,
    GaveUp(&'static str),
}

impl Autopilot {
    /// Sets the cruise switch, and returns the controls for the next tick.
    pub(crate) fn fly(&mut self, flight: &mut Flight) -> AutopilotProgress {
        flight.void_run();
        match self.legs.front() {
            Some(Leg::LeavePort) => drop(flight.undock()),
            Some(Leg::Race(_)) if flight.race().is_some_and(|race| race.next_gate().is_some()) => {
                flight.assist = Assist::Sport
            }
            Some(Leg::Glide(_)) => {
                for point in self.stall_watch.detour(&self.goal, flight).into_iter().flatten().rev()
                {
                    self.legs.push_front(Leg::Detour(point));
                }
            }
            _ => {}
        }
        let command = match flight.status() {
            Status::Crashed(..) => Err(AutopilotProgress::GaveUp("the ship crashed")),
            _ if flight.time() > self.deadline => {
                Err(AutopilotProgress::GaveUp("it could not find a way"))
            }
            _ => self.command(flight).ok_or(AutopilotProgress::Arrived),
        };
        flight.set_cruise(command.as_ref().is_ok_and(|command| command.cruise));
        match command {
            Ok(command) => {
                if command.activity != self.activity
                    && flight.time() > self.activity_since + MIN_ACTIVITY_DISPLAY_S
                {
                    self.activity = command.activity;
                    self.activity_since = flight.time();
                }
                AutopilotProgress::Flying(command.controls)
            }
            Err(end) => end,
        }
    }

    /// Returns the command of the first unfinished leg, and drops the legs before it.
    fn command(&mut self, flight: &Flight) -> Option<LegCommand> {
        let context = LegContext::new(flight);
        loop {
            let goal = &self.goal;
            let command = match self.legs.front_mut()? {
                Leg::ShedSpeed => cruise_legs::shed_speed(&context),
                Leg::Approach(distance, side) => {
                    cruise_legs::approach(&context, goal, *distance, *side)
                }
                Leg::InsertIntoOrbit => cruise_legs::insert_into_orbit(&context, goal),
                Leg::Circularise => cruise_legs::circularise(&context, goal),
                Leg::CircleToSpot => cruise_legs::circle_to_spot(&context, goal),
                Leg::CruiseToSpot => cruise_legs::cruise_to_spot(&context, goal),
                Leg::Glide(within) => thruster_legs::glide(&context, goal, *within),
                Leg::Detour(point) => landmark_detour::fly_to_waypoint(&context, *point),
                Leg::Touchdown => thruster_legs::touch_down(&context, goal),
                Leg::Skim(skim) => skim.fly(&context, goal),
                Leg::Park => context.park(goal),
                Leg::LeavePort => docking_legs::leave_port(&context),
                Leg::Rendezvous => docking_legs::rendezvous(&context, goal),
                Leg::HoldOffPort(offset) => docking_legs::hold_off(&context, goal, *offset),
                Leg::Dock => docking_legs::dock(&context, goal),
                Leg::Burn => context.burn(),
                Leg::Race(pace_ship) => pace_ship.fly(&context),
                Leg::ChooseSite(purpose) => {
                    self.goal = site_selection::on_the_ground(*purpose, goal, flight)
                        .unwrap_or(goal.clone());
                    None
                }
            };
            if command.is_some() {
                return command;
            }
            self.legs.pop_front();
        }
    }

    /// Keeps the autopilot's times in step with a flight whose clock has been moved by so many seconds.
    pub(crate) fn shift_time(&mut self, seconds: f64) {
        self.deadline += seconds;
        self.activity_since += seconds;
    }

    pub(crate) fn task(&self) -> Task {
        self.task
    }

    /// Whether the trip ends at a place where the ship needs the brake to stay still.
    pub(crate) fn ends_still(&self) -> bool {
        self.ends_still
    }

    /// The trip's real destination. For a landing, this becomes the chosen site.
    pub(crate) fn goal(&self) -> &Target {
        &self.goal
    }

    pub(crate) fn goal_mut(&mut self) -> &mut Target {
        &mut self.goal
    }

    /// Says in a few words what the autopilot is doing.
    pub(crate) fn describe(&self, flight: &Flight) -> String {
        let world = self.goal.world().filter(|_| self.goal.as_station().is_none());
        let name = world.map_or(self.goal.name(), |body| &body.name);
        match self.activity {
            Activity::Braking => "shedding speed".into(),
            Activity::Dodging => "too fast to stop, swerving".into(),
            Activity::Surfacing => "surfacing".into(),
            Activity::Climbing => "climbing clear".into(),
            Activity::Turning => format!("turning for {name}"),
            Activity::Cruising => format!("cruising to {name}"),
            Activity::Avoiding(body) => {
                let obstacle = flight
                    .neighbourhood()
                    .body_state(body, 0.0)
                    .map_or("", |state| &state.body.name);
                format!("going round {obstacle}")
            }
            Activity::AvoidingBelt => "going over the belt".into(),
            Activity::AvoidingStation => "giving way to the station".into(),
            Activity::AvoidingLandmark => "finding a way round".into(),
            Activity::Rounding => format!("rounding {name}"),
            Activity::Circularising => "burning into orbit".into(),
            Activity::Descending => format!("flying to {}", self.goal.name()),
            Activity::Diving => format!("diving to {}", self.goal.name()),
            Activity::TouchingDown => "touching down".into(),
            Activity::Skimming => format!("skimming {name}"),
            Activity::Stopping => "stopping".into(),
            Activity::Undocking => "backing away".into(),
            Activity::Closing => format!("closing on {}", self.goal.name()),
            Activity::Docking => "docking".into(),
            Activity::AwaitingBurn => "coasting to the burn".into(),
            Activity::Burning => "burning".into(),
            Activity::Racing => "setting the pace".into(),
        }
    }
}

#[cfg(test)]
mod tests;
