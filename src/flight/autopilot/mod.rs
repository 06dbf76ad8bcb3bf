//! The autopilot. A trip is a list of legs, each of which looks at the flight and asks for controls
//! until it is done. It touches the ship only through those controls and the cruise switch.

mod cruising;
mod detour;
mod guide;
mod low;
mod plan;
mod rehearsal;
mod site;

use std::collections::VecDeque;

use super::{Controls, Flight, Status, Target};
use crate::universe::Address;
use cruising::Gate;
use guide::{Command, Guide};
use low::Skim;
pub(crate) use plan::{Refusal, Task};
pub(crate) use rehearsal::Rehearsal;
use site::Purpose;

/// Seconds for which anything that it says stands.
const READING_TIME: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct Autopilot {
    task: Task,
    /// The pilot's target, until a site on it has been chosen.
    goal: Target,
    legs: VecDeque<Leg>,
    ends_still: bool,
    /// What it last said that it was doing, and when.
    activity: (Activity, f64),
    /// The time at which it gives up.
    deadline: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Leg {
    /// Sheds any speed that the rest of the plan could not handle.
    Steady,
    /// Cruises until it is this many metres from the centre of the goal's world, and within the gate.
    Approach(f64, Gate),
    /// Cruises down or up to the height of an orbit.
    Insert,
    Circularise,
    /// Chooses a site, which becomes the goal.
    Survey(Purpose),
    /// Cruises to within gliding range of the goal, which is a spot on or over a world.
    Round,
    /// Flies to that spot on thrusters, and ends within this many metres of it.
    Glide(f64),
    Touchdown,
    Skim(Skim),
    /// Cruises to a spot that is well clear of any ground.
    Close,
    /// Stands still, and turns to face the view.
    Park,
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
    Rounding,
    Circularising,
    Descending,
    Diving,
    TouchingDown,
    Skimming,
    Stopping,
}

pub(crate) enum Progress {
    Flying(Controls),
    Arrived,
    GaveUp(&'static str),
}

impl Autopilot {
    /// Sets the cruise switch, and gives the controls for the next tick.
    pub(crate) fn fly(&mut self, flight: &mut Flight) -> Progress {
        let command = match flight.status() {
            Status::Crashed(..) => Err(Progress::GaveUp("the ship crashed")),
            _ if flight.time() > self.deadline => Err(Progress::GaveUp("it could not find a way")),
            _ => self.command(flight).ok_or(Progress::Arrived),
        };
        flight.set_cruise(command.as_ref().is_ok_and(|command| command.cruise));
        match command {
            Ok(command) => {
                if command.activity != self.activity.0
                    && flight.time() > self.activity.1 + READING_TIME
                {
                    self.activity = (command.activity, flight.time());
                }
                Progress::Flying(command.controls)
            }
            Err(end) => end,
        }
    }

    /// What the first leg that is not yet done asks for.
    fn command(&mut self, flight: &Flight) -> Option<Command> {
        let guide = Guide::new(flight);
        loop {
            let goal = &self.goal;
            let command = match self.legs.front_mut()? {
                Leg::Steady => cruising::steady(&guide),
                Leg::Approach(distance, gate) => cruising::approach(&guide, goal, *distance, *gate),
                Leg::Insert => cruising::insert(&guide, goal),
                Leg::Circularise => cruising::circularise(&guide, goal),
                Leg::Round => cruising::round(&guide, goal),
                Leg::Close => cruising::close(&guide, goal),
                Leg::Glide(within) => low::glide(&guide, goal, *within),
                Leg::Touchdown => low::touch_down(&guide, goal),
                Leg::Skim(skim) => skim.fly(&guide, goal),
                Leg::Park => guide.park(goal),
                Leg::Survey(purpose) => {
                    self.goal = site::on_the_ground(*purpose, goal, flight).unwrap_or(goal.clone());
                    None
                }
            };
            if command.is_some() {
                return command;
            }
            self.legs.pop_front();
        }
    }

    pub(crate) fn task(&self) -> Task {
        self.task
    }

    /// Whether the trip leaves the ship where only the brake will keep it.
    pub(crate) fn ends_still(&self) -> bool {
        self.ends_still
    }

    /// Where it is really going, which for a landing becomes the site.
    pub(crate) fn goal(&self) -> &Target {
        &self.goal
    }

    /// What it is doing, in a few words.
    pub(crate) fn describe(&self, flight: &Flight) -> String {
        let name = self.goal.world().map_or(self.goal.name(), |body| &body.name);
        match self.activity.0 {
            Activity::Braking => "shedding speed".into(),
            Activity::Dodging => "too fast to stop, swerving".into(),
            Activity::Surfacing => "surfacing".into(),
            Activity::Climbing => "climbing clear".into(),
            Activity::Turning => format!("turning for {name}"),
            Activity::Cruising => format!("cruising to {name}"),
            Activity::Avoiding(body) => {
                let obstacle = flight.locale().fix(body, 0.0).map_or("", |fix| &fix.body.name);
                format!("going round {obstacle}")
            }
            Activity::AvoidingBelt => "going over the belt".into(),
            Activity::Rounding => format!("rounding {name}"),
            Activity::Circularising => "burning into orbit".into(),
            Activity::Descending => format!("flying to {}", self.goal.name()),
            Activity::Diving => format!("diving to {}", self.goal.name()),
            Activity::TouchingDown => "touching down".into(),
            Activity::Skimming => format!("skimming {name}"),
            Activity::Stopping => "stopping".into(),
        }
    }
}

#[cfg(test)]
mod tests;
