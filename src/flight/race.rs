//! A run along a race course: the countdown, the gates and the time. Times are counted in ticks of flight.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Assist, Flight, FlightEvent, Ship, Surroundings, TICKS_PER_SECOND, facing};
use crate::universe::{Course, CourseId, Gate, Neighbourhood, Universe};

/// A ship that goes past a gate within this many of its radii has missed it, and flies on to the next. From
/// further away it has to come back.
const MISS_RADII: f64 = 5.0;

#[derive(Clone)]
pub(crate) struct Race {
    pub(crate) course: Arc<Course>,
    pub(crate) progress: RaceProgress,
    /// Where the ship was after the last tick, in the course's axes.
    position: DVec3,
}

/// Tracks store these fields by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RaceProgress {
    pub(crate) course: CourseId,
    /// How many gates are behind the ship, and how many of those it missed.
    pub(crate) passed: u8,
    pub(crate) missed: u8,
    /// The time at the last of them, with any penalties.
    pub(crate) split_ticks: u32,
    /// Whether the run has had help, such as the autopilot or a pause, so that its time does not count.
    pub(crate) is_void: bool,
}

impl Race {
    /// Every race starts at this tick of flight.
    pub(crate) const START_TICK: u64 = 3 * TICKS_PER_SECOND as u64;
    /// What each missed gate adds to the time.
    pub(crate) const PENALTY_TICKS: u32 = 3 * TICKS_PER_SECOND;

    pub(crate) fn next_gate(&self) -> Option<&Gate> {
        self.course.gates.get(usize::from(self.progress.passed))
    }

    /// Metres from the flight's ship to the middle of the next gate.
    pub(crate) fn way_to_next_gate(&self, flight: &Flight) -> Option<DVec3> {
        let (origin, rotation) = self.course.frame(flight.neighbourhood(), flight.time())?;
        Some(origin + rotation * self.next_gate()?.centre - flight.ship.position)
    }

    /// The run's time, once it has finished.
    pub(crate) fn finish_ticks(&self) -> Option<u32> {
        self.next_gate().is_none().then_some(self.progress.split_ticks)
    }

    /// The time on the clock at a tick of flight.
    pub(crate) fn clock_ticks(&self, flight_tick: u64) -> u32 {
        let flown =
            flight_tick.saturating_sub(Self::START_TICK).min(u64::from(u32::MAX / 2)) as u32;
        self.finish_ticks().unwrap_or(flown + u32::from(self.progress.missed) * Self::PENALTY_TICKS)
    }
}

impl Flight {
    /// A ship at the start of a course, in sport mode, with so many ticks of the countdown to go.
    pub(crate) fn at_start(
        universe: Arc<Universe>,
        course: Arc<Course>,
        countdown_ticks: u64,
    ) -> Self {
        let neighbourhood = Neighbourhood::new(universe, course.id.place.sector);
        let ticks = Race::START_TICK - countdown_ticks;
        let ship = ship_at_start(&course, &neighbourhood, super::seconds(ticks));
        let progress = RaceProgress {
            course: course.id,
            passed: 0,
            missed: 0,
            split_ticks: 0,
            is_void: false,
        };
        Self { ticks, assist: Assist::Sport, ..Self::new(neighbourhood, ship) }
            .with_race(course, progress)
    }

    /// Puts the flight on a run that has got this far.
    pub(crate) fn with_race(self, course: Arc<Course>, progress: RaceProgress) -> Self {
        let position = self.position_on(&course, self.time()).unwrap_or_default();
        Self { race: Some(Race { course, progress, position }), ..self }
    }

    pub(crate) fn race(&self) -> Option<&Race> {
        self.race.as_ref()
    }

    pub(crate) fn leave_race(&mut self) {
        self.race = None;
    }

    /// Makes a run that is under way count for nothing.
    pub(crate) fn void_run(&mut self) {
        if let Some(race) = self.race.as_mut().filter(|race| race.finish_ticks().is_none()) {
            race.progress.is_void = true;
        }
    }

    pub(crate) fn is_counting_down(&self) -> bool {
        self.race.is_some() && self.ticks < Race::START_TICK
    }

    pub(super) fn hold_at_start(&mut self) -> Option<FlightEvent> {
        self.ship =
            ship_at_start(&self.race.as_ref()?.course, &self.neighbourhood, self.next_time());
        None
    }

    /// Notes any gate that this tick has passed. At the finish, assist takes over to stop the ship safely.
    pub(super) fn follow_race(&mut self) -> Option<FlightEvent> {
        let position = self.position_on(&self.race.as_ref()?.course, self.next_time())?;
        let race = self.race.as_mut()?;
        let (before, gate) = (std::mem::replace(&mut race.position, position), *race.next_gate()?);
        let [from, to] = [before, position].map(|point| (point - gate.centre).dot(gate.normal));
        let radii = before.lerp(position, from / (from - to)).distance(gate.centre)
            / race.course.gate_radius;
        if from < 0.0 && to >= 0.0 && radii < MISS_RADII {
            race.progress.missed += u8::from(radii > 1.0);
            race.progress.split_ticks = race.clock_ticks(self.ticks + 1);
            race.progress.passed += 1;
        }
        race.finish_ticks()?;
        self.assist = Assist::On;
        Some(FlightEvent::RaceFinished)
    }

    fn position_on(&self, course: &Course, time: f64) -> Option<DVec3> {
        let (origin, rotation) = course.frame(&self.neighbourhood, time)?;
        Some(rotation.inverse() * (self.ship.position - origin))
    }
}

fn ship_at_start(course: &Course, neighbourhood: &Neighbourhood, time: f64) -> Ship {
    let (origin, rotation) =
        course.frame(neighbourhood, time).expect("the neighbourhood is the course's own");
    let (start, position) = (course.route[0], origin + rotation * course.route[0]);
    let attitude = rotation * facing(course.gates[0].centre - start, course.up_at(start));
    Ship::new(position, Surroundings::at(neighbourhood, position, time).rest_velocity, attitude)
}
