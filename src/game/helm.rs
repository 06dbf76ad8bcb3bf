//! Everything in the cockpit that stays as it is set: the throttle, the aids, the autopilot, the
//! target and the warp. Keys and scripts both fly through it.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::targeting;
use crate::flight::{
    Autopilot, BUSY_WARP, Controls, Event, Flight, Hold, Progress, Refusal, TOP_WARP, Target, Task,
    Whereabouts, is_low, match_velocity, warp_limit,
};
use crate::universe::Universe;

/// The steps that the warp keys go through, and that danger lowers it by.
pub(super) const WARPS: [u32; 7] = [1, 3, 10, 30, 100, 300, TOP_WARP];

pub(super) struct Helm {
    /// In `0..=1`.
    pub(super) throttle: f64,
    pub(super) keep: Option<Keep>,
    pub(super) hold: Option<Hold>,
    pub(super) target: Option<Target>,
    pub(super) mark: Option<Target>,
    /// Ticks to fly in the real time of one, danger permitting.
    pub(super) warp: u32,
    /// The most that the host allows.
    pub(super) top_warp: u32,
    autopilot: Option<Autopilot>,
    /// The target with which the autopilot was last engaged.
    destination: Option<Target>,
    /// How many times it has been.
    trips: u64,
}

/// A helm as plain data, which saves hold. Warp is left out: nobody wants to come back to that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Levers {
    throttle: f64,
    keep: Option<Keep>,
    hold: Option<Hold>,
    target: Option<Whereabouts>,
    mark: Option<Whereabouts>,
    /// The autopilot's task, and its target.
    trip: Option<(Task, Option<Whereabouts>)>,
}

/// An aid that works the thrusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Keep {
    Brake,
    Hover,
    /// The target's velocity.
    Match,
}

/// Something that a tick did which the pilot should hear of.
#[derive(Clone)]
pub(super) enum Notice {
    Event(Event),
    /// The autopilot finished this task, at this goal.
    Finished(Task, Box<Target>),
    GaveUp(&'static str),
}

impl Helm {
    pub(super) fn new(flight: &Flight) -> Self {
        Self {
            throttle: 0.0,
            keep: None,
            hold: None,
            target: targeting::first(flight),
            mark: None,
            warp: 1,
            top_warp: TOP_WARP,
            autopilot: None,
            destination: None,
            trips: 0,
        }
    }

    pub(super) fn levers(&self) -> Levers {
        let [target, mark, destination] = [&self.target, &self.mark, &self.destination]
            .map(|target| target.as_ref().map(Target::whereabouts));
        let trip = self.autopilot.as_ref().map(|autopilot| (autopilot.task(), destination));
        Levers { throttle: self.throttle, keep: self.keep, hold: self.hold, target, mark, trip }
    }

    /// An autopilot that was on plans the rest of its trip afresh.
    pub(super) fn restore(levers: Levers, flight: &mut Flight) -> Self {
        let Levers { throttle, keep, hold, target, mark, trip } = levers;
        let universe = Arc::clone(flight.locale().universe());
        let find = |place: Option<Whereabouts>| Some(Target::restore(&universe, place?));
        let mut helm = Self { throttle, keep, hold, mark: find(mark), ..Self::new(flight) };
        if let Some((task, destination)) = trip {
            helm.target = find(destination);
            if helm.engage(task, flight).is_err() {
                helm.stop(flight, Some(Keep::Brake));
            }
        }
        Self { target: find(target), ..helm }
    }

    /// Takes up the same universe under other names.
    pub(super) fn rechart(&mut self, universe: &Arc<Universe>) {
        for target in
            [&mut self.target, &mut self.mark, &mut self.destination].into_iter().flatten()
        {
            *target = Target::restore(universe, target.whereabouts());
        }
    }

    /// Flies one tick, with what the pilot's `hands` are doing added to what is set.
    pub(super) fn tick(&mut self, flight: &mut Flight, hands: Controls) -> Option<Notice> {
        let ending = match self.autopilot.as_mut().map(|autopilot| autopilot.fly(flight)) {
            Some(Progress::Flying(controls)) => {
                self.throttle = controls.throttle();
                flight.tick(controls);
                return None;
            }
            Some(Progress::Arrived) => self.autopilot.take().map(|autopilot| {
                self.stop(flight, autopilot.ends_still().then_some(Keep::Brake));
                Notice::Finished(autopilot.task(), Box::new(autopilot.goal().clone()))
            }),
            Some(Progress::GaveUp(reason)) => {
                self.stop(flight, Some(Keep::Brake));
                Some(Notice::GaveUp(reason))
            }
            None => None,
        };
        let event = flight.tick(self.controls(flight, hands));
        if let Some(event) = event {
            let would_fall = matches!(event, Event::Arrived(_)) && !flight.is_in_orbit();
            self.stop(flight, would_fall.then_some(Keep::Brake));
            self.hold = None;
        }
        ending.or(event.map(Notice::Event))
    }

    fn controls(&mut self, flight: &Flight, hands: Controls) -> Controls {
        if self.keep == Some(Keep::Match) && is_near_the_ground(flight) {
            self.keep = Some(Keep::Brake);
        }
        // Wired straight to the engine, the throttle's first steps must be fine enough to trim an orbit.
        let is_wired = !flight.assist && !flight.is_cruising() && self.keep.is_none();
        let throttle = if is_wired { self.throttle * self.throttle } else { self.throttle };
        let mut controls = Controls {
            thrust: (hands.thrust - DVec3::Z * throttle).max(DVec3::NEG_ONE),
            brake: hands.brake || self.keep == Some(Keep::Brake),
            hover: self.keep == Some(Keep::Hover),
            ..hands
        };
        if let Some(target) = self.target.as_ref().filter(|_| self.keep == Some(Keep::Match)) {
            controls = match_velocity(flight, target, controls);
        }
        self.hold.map_or(controls, |hold| hold.steer(flight, self.target.as_ref(), controls))
    }

    pub(super) fn engage(&mut self, task: Task, flight: &Flight) -> Result<(), Refusal> {
        let autopilot = Autopilot::engage(task, self.target.as_ref(), flight)?;
        if task == Task::Asteroid {
            self.target = Some(autopilot.goal().clone());
        }
        (self.autopilot, self.keep, self.hold) = (Some(autopilot), None, None);
        (self.destination, self.trips) = (self.target.clone(), self.trips + 1);
        Ok(())
    }

    /// Hands the ship back, and says whether the autopilot had it. A running drive is left running.
    pub(super) fn disengage(&mut self, flight: &mut Flight) -> bool {
        let was_engaged = self.autopilot.take().is_some();
        if was_engaged {
            let is_under_way = flight.is_cruising() && self.throttle > 0.5;
            (self.throttle, self.warp) = (f64::from(is_under_way), 1);
            flight.set_cruise(is_under_way);
        }
        was_engaged
    }

    /// Ends whatever was driving the ship, and leaves it to an aid or to coast.
    pub(super) fn stop(&mut self, flight: &mut Flight, keep: Option<Keep>) {
        (self.throttle, self.keep, self.autopilot, self.warp) = (0.0, keep, None, 1);
        flight.set_cruise(false);
    }

    /// The pilot wants to move, which ends any aid that holds the ship still.
    pub(super) fn release(&mut self) {
        self.keep.take_if(|keep| *keep != Keep::Hover);
    }

    pub(super) fn set_assist(&mut self, assist: bool, flight: &mut Flight) {
        flight.assist = assist;
        if !assist {
            self.keep = None;
        }
    }

    /// Lowers the warp to what is safe now, and returns it.
    pub(super) fn limit_warp(&mut self, flight: &Flight) -> u32 {
        if self.warp > 1 {
            let limit = if self.autopilot.is_some() { BUSY_WARP } else { warp_limit(flight) };
            let limit = limit.min(self.top_warp);
            if self.warp > limit {
                self.warp = WARPS.into_iter().rfind(|&step| step <= limit).unwrap_or(1);
            }
        }
        self.warp
    }

    /// Whether the autopilot is on, and the pilot has not picked another target since.
    pub(super) fn is_bound_for_the_target(&self) -> bool {
        self.autopilot.is_some() && self.destination == self.target
    }

    /// A number that tells the autopilot's present trip from any other, if that trip has an end.
    pub(super) fn trip(&self) -> Option<u64> {
        let has_an_end = |autopilot: &Autopilot| autopilot.task() != Task::ENDLESS_SKIM;
        self.autopilot.as_ref().is_some_and(has_an_end).then_some(self.trips)
    }

    pub(super) fn autopilot(&self) -> Option<&Autopilot> {
        self.autopilot.as_ref()
    }
}

impl Keep {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Brake => "Brake",
            Self::Hover => "Hover",
            Self::Match => "Match",
        }
    }
}

/// Where keeping pace with anything but the ground would be fatal.
pub(super) fn is_near_the_ground(flight: &Flight) -> bool {
    flight.surroundings().reference.is_some_and(|fix| is_low(&flight.ship, &fix))
}
