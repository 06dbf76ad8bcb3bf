//! The cockpit's controls that stay set between ticks: the throttle, the holds, the autopilot, the
//! target and the warp. Each tick, the helm turns them into the flight's controls.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Signal, targeting};
use crate::flight::{
    Assist, AttitudeHold, Autopilot, AutopilotProgress, AutopilotRefusal, Controls, Flight,
    FlightEvent, MANOEUVRE_WARP, MAX_WARP, SavedTarget, Status, Target, Task, match_velocity,
    warp_limit,
};
use crate::universe::Address;

/// The warp keys go through these steps, and danger lowers the warp to one of them.
pub(super) const WARP_STEPS: [u32; 7] = [1, 3, 10, 30, 100, 300, MAX_WARP];

pub(crate) struct Helm {
    /// In `0..=1`.
    pub(crate) throttle: f64,
    pub(crate) velocity_hold: Option<VelocityHold>,
    pub(crate) attitude_hold: Option<AttitudeHold>,
    pub(crate) target: Option<Target>,
    /// A spot that the pilot has marked, to fly back to.
    pub(crate) mark: Option<Target>,
    pub(crate) signal: Option<Signal>,
    /// The star that the trail has ended on, until the ship gets there.
    pub(crate) pale_dot: Option<Address>,
    /// Flight ticks to fly in each real tick.
    pub(crate) warp: u32,
    /// The highest warp that the host allows.
    pub(crate) max_warp: u32,
    /// Whether the ship was put in its present state, and not flown to it, so that it may earn no record. Every new helm
    /// starts so, and a save keeps it. It ends once nothing is left of the speed that the ship was given.
    pub(crate) is_staged: bool,
    autopilot: Option<Autopilot>,
    /// The target with which the autopilot was last engaged.
    destination: Option<Target>,
    /// How many times the autopilot has been engaged.
    trip_count: u64,
}

/// An aid that fires the thrusters to keep a velocity. Saves store the variants by name, and tracks by
/// their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum VelocityHold {
    /// Stays still relative to the surroundings.
    Brake,
    /// Keeps the height, and leaves level motion to the pilot.
    Hover,
    /// Matches the target's velocity.
    Match,
}

/// Something that happened during a tick, which the pilot should be told.
#[derive(Clone)]
pub(crate) enum Notice {
    Flight(FlightEvent),
    AutopilotFinished { task: Task, goal: Box<Target> },
    AutopilotGaveUp { reason: &'static str },
}

/// A helm as saves store it. Warp is left out, so that a resumed flight starts in real time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HelmSnapshot {
    throttle: f64,
    #[serde(rename = "keep")]
    velocity_hold: Option<VelocityHold>,
    #[serde(rename = "hold")]
    attitude_hold: Option<AttitudeHold>,
    target: Option<SavedTarget>,
    mark: Option<SavedTarget>,
    /// The autopilot's task and destination.
    trip: Option<(Task, Option<SavedTarget>)>,
    #[serde(default)]
    signal: Option<Signal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pale_dot: Option<Address>,
    #[serde(default)]
    is_staged: bool,
}

impl Helm {
    pub(super) fn new(flight: &Flight) -> Self {
        Self::with_target(targeting::initial(flight))
    }

    pub(crate) fn with_target(target: Option<Target>) -> Self {
        Self {
            throttle: 0.0,
            velocity_hold: None,
            attitude_hold: None,
            target,
            mark: None,
            signal: None,
            pale_dot: None,
            warp: 1,
            max_warp: MAX_WARP,
            is_staged: true,
            autopilot: None,
            destination: None,
            trip_count: 0,
        }
    }

    pub(super) fn snapshot(&self) -> HelmSnapshot {
        let [target, mark, destination] = [&self.target, &self.mark, &self.destination]
            .map(|target| target.as_ref().filter(|target| !target.is_ship()).map(Target::saved));
        let trip = self.autopilot.as_ref().map(|autopilot| (autopilot.task(), destination));
        let Self { throttle, velocity_hold, attitude_hold, signal, pale_dot, is_staged, .. } =
            *self;
        HelmSnapshot {
            throttle,
            velocity_hold,
            attitude_hold,
            target,
            mark,
            trip,
            signal,
            pale_dot,
            is_staged,
        }
    }

    /// If the autopilot was flying, it plans the rest of its trip again.
    pub(super) fn restore(snapshot: HelmSnapshot, flight: &mut Flight) -> Self {
        let HelmSnapshot {
            throttle,
            velocity_hold,
            attitude_hold,
            target,
            mark,
            trip,
            signal,
            pale_dot,
            is_staged,
        } = snapshot;
        let universe = Arc::clone(flight.neighbourhood().universe());
        let load = |saved: Option<SavedTarget>| Some(Target::restore(&universe, saved?));
        let mut helm = Self {
            throttle,
            velocity_hold,
            attitude_hold,
            mark: load(mark),
            signal,
            pale_dot,
            is_staged,
            ..Self::new(flight)
        };
        if let Some((task, destination)) = trip.filter(|(task, _)| *task != Task::Race) {
            helm.target = load(destination);
            if helm.engage(task, flight).is_err() {
                helm.stop(flight, Some(VelocityHold::Brake));
            }
        }
        Self { target: load(target), ..helm }
    }

    /// Every target that the helm holds, for changing their names.
    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let goal = self.autopilot.as_mut().map(Autopilot::goal_mut);
        [&mut self.target, &mut self.mark, &mut self.destination].into_iter().flatten().chain(goal)
    }

    pub(super) fn tick(&mut self, flight: &mut Flight, stick: Controls) -> Option<Notice> {
        self.is_staged = self.is_staged && !has_come_to_rest(flight);
        let trip_ending = match self.autopilot.as_mut().map(|autopilot| autopilot.fly(flight)) {
            Some(AutopilotProgress::Flying(controls)) => {
                self.throttle = controls.throttle();
                flight.tick(controls);
                return None;
            }
            Some(AutopilotProgress::Arrived) => self.autopilot.take().map(|autopilot| {
                self.stop(flight, autopilot.ends_still().then_some(VelocityHold::Brake));
                let goal = Box::new(autopilot.goal().clone());
                Notice::AutopilotFinished { task: autopilot.task(), goal }
            }),
            Some(AutopilotProgress::GaveUp(reason)) => {
                self.stop(flight, Some(VelocityHold::Brake));
                Some(Notice::AutopilotGaveUp { reason })
            }
            None => None,
        };
        let event = flight.tick(self.controls(flight, stick));
        if let Some(event) = event.filter(|&event| event != FlightEvent::BurnDropped) {
            let would_fall = matches!(event, FlightEvent::Arrived(_)) && !flight.is_in_orbit();
            self.stop(flight, would_fall.then_some(VelocityHold::Brake));
            self.attitude_hold = None;
        }
        trip_ending.or(event.map(Notice::Flight))
    }

    /// Combines the stick with the throttle and the holds.
    fn controls(&mut self, flight: &Flight, stick: Controls) -> Controls {
        // Near the ground, matching any velocity but the ground's would wreck the ship.
        if self.velocity_hold == Some(VelocityHold::Match) && flight.is_low() {
            self.velocity_hold = Some(VelocityHold::Brake);
        }
        // When the throttle drives the engine directly, squaring it makes its first steps fine
        // enough to trim an orbit.
        let is_direct =
            flight.assist.is_off() && !flight.is_cruising() && self.velocity_hold.is_none();
        let throttle = if is_direct { self.throttle * self.throttle } else { self.throttle };
        let mut controls = Controls {
            thrust: (stick.thrust - DVec3::Z * throttle).max(DVec3::NEG_ONE),
            brake: stick.brake || self.velocity_hold == Some(VelocityHold::Brake),
            hover: self.velocity_hold == Some(VelocityHold::Hover),
            ..stick
        };
        if let (Some(VelocityHold::Match), Some(target)) = (self.velocity_hold, &self.target)
            && flight.status() == Status::Flying
        {
            controls = match_velocity(flight, target, controls);
        }
        self.attitude_hold
            .map_or(controls, |hold| hold.steer(flight, self.target.as_ref(), controls))
    }

    pub(super) fn engage(
        &mut self,
        task: Task,
        flight: &mut Flight,
    ) -> Result<(), AutopilotRefusal> {
        let autopilot = Autopilot::engage(task, self.target.as_ref(), flight)?;
        autopilot.check_recovery(flight)?;
        if task != Task::Burn {
            flight.set_burn(None);
        }
        if task == Task::Asteroid {
            self.target = Some(autopilot.goal().clone());
        }
        self.autopilot = Some(autopilot);
        (self.velocity_hold, self.attitude_hold) = (None, None);
        self.destination = self.target.clone();
        self.trip_count += 1;
        Ok(())
    }

    /// Sends the autopilot to a goal that keeps moving, and leaves the target as it is.
    pub(super) fn pursue(
        &mut self,
        task: Task,
        goal: Target,
        flight: &mut Flight,
    ) -> Result<(), AutopilotRefusal> {
        if let Some(autopilot) = self.autopilot.as_mut().filter(|autopilot| {
            autopilot.task() == task && autopilot.goal().shares_frame_with(&goal)
        }) {
            *autopilot.goal_mut() = goal;
            return Ok(());
        }
        let target = self.target.replace(goal);
        let outcome = self.engage(task, flight);
        self.target = target;
        outcome
    }

    pub(super) fn set_clock(&mut self, ticks: u64, flight: &mut Flight) {
        let before = flight.time();
        flight.set_clock(ticks);
        self.is_staged = true;
        if let Some(autopilot) = &mut self.autopilot {
            autopilot.shift_time(flight.time() - before);
        }
        // The trip's prediction is for the old clock.
        self.trip_count += 1;
    }

    /// The autopilot's task and destination.
    pub(crate) fn trip(&self) -> Option<(Task, &Target)> {
        self.autopilot.as_ref().map(Autopilot::task).zip(self.destination.as_ref())
    }

    /// Switches the autopilot off, and returns whether it was on. A cruise under way goes on.
    pub(super) fn disengage(&mut self, flight: &mut Flight) -> bool {
        let was_engaged = self.autopilot.take().is_some();
        if was_engaged {
            let is_under_way = flight.is_cruising() && self.throttle > 0.5;
            (self.throttle, self.warp) = (f64::from(is_under_way), 1);
            flight.set_cruise(is_under_way);
        }
        was_engaged
    }

    /// Ends whatever was driving the ship. It then holds a velocity, or coasts.
    pub(super) fn stop(&mut self, flight: &mut Flight, hold: Option<VelocityHold>) {
        self.throttle = 0.0;
        self.velocity_hold = hold;
        self.autopilot = None;
        self.warp = 1;
        flight.set_cruise(false);
    }

    /// Ends any hold that would keep the ship from moving. Hover stays on.
    pub(super) fn release_brake(&mut self) {
        self.velocity_hold.take_if(|hold| *hold != VelocityHold::Hover);
    }

    pub(super) fn set_assist(&mut self, assist: Assist, flight: &mut Flight) {
        flight.assist = assist;
        if assist.is_off() {
            self.velocity_hold = None;
        }
    }

    /// Lowers the warp to what is safe now, and returns it.
    pub(super) fn limit_warp(&mut self, flight: &Flight) -> u32 {
        if self.warp > 1 {
            let is_steered =
                self.autopilot.as_ref().is_some_and(|autopilot| autopilot.task() != Task::Burn);
            let limit = if is_steered { MANOEUVRE_WARP } else { warp_limit(flight) };
            let limit = limit.min(self.max_warp);
            if self.warp > limit {
                self.warp = WARP_STEPS.into_iter().rfind(|&step| step <= limit).unwrap_or(1);
            }
        }
        self.warp
    }

    /// Whether the autopilot is on, and the pilot has not picked another target since engaging it.
    pub(crate) fn is_bound_for_the_target(&self) -> bool {
        self.autopilot.is_some() && self.destination == self.target
    }

    /// A number that identifies the autopilot's present trip. An endless skim, a burn and a race are not predicted.
    pub(super) fn trip_number(&self) -> Option<u64> {
        let has_an_end = |autopilot: &Autopilot| {
            ![Task::ENDLESS_SKIM, Task::Burn, Task::Race].contains(&autopilot.task())
        };
        self.autopilot.as_ref().is_some_and(has_an_end).then_some(self.trip_count)
    }

    pub(crate) fn autopilot(&self) -> Option<&Autopilot> {
        self.autopilot.as_ref()
    }
}

/// Whether the ship stands on the ground or in a port, or the cruise drive has taken away all its own speed.
fn has_come_to_rest(flight: &Flight) -> bool {
    const MAX_SPEED: f64 = 5.0;
    match flight.status() {
        Status::Landed(_) | Status::Docked(_) => true,
        Status::Flying => {
            flight.is_cruising()
                && flight.ship.velocity.distance(flight.surroundings().rest_velocity) < MAX_SPEED
        }
        Status::Crashed(..) => false,
    }
}

impl VelocityHold {
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Brake => "Brake",
            Self::Hover => "Hover",
            Self::Match => "Match",
        }
    }
}
