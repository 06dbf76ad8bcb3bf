//! A run along a race course: the countdown, the gates and the time. Times are counted in ticks of flight.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Assist, Flight, FlightEvent, Ship, Surroundings, TICKS_PER_SECOND, facing, sport};
use crate::universe::{Course, CourseId, CourseKind, Gate, Neighbourhood, Universe};

/// A ship that goes past a gate within this many of its radii has missed it, and flies on to the next. One that is
/// further than that from the route is lost.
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

/// How a ship has left the way to its next gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Straying {
    /// It is flying away from the gate.
    WrongWay,
    /// It has gone past the gate too widely to fly on.
    PastTheGate,
    OffTheRoute,
}

impl Race {
    /// Every race starts at this tick of flight.
    pub(crate) const START_TICK: u64 = 3 * TICKS_PER_SECOND as u64;
    /// What each missed gate, and each recovery, adds to the time.
    pub(crate) const PENALTY_TICKS: u32 = 3 * TICKS_PER_SECOND;

    pub(crate) fn next_gate(&self) -> Option<&Gate> {
        self.course.gates.get(usize::from(self.progress.passed))
    }

    /// Metres from the flight's ship to the middle of a gate, counted from zero.
    pub(crate) fn way_to_gate(&self, index: usize, flight: &Flight) -> Option<DVec3> {
        let (origin, rotation) = self.course.frame(flight.neighbourhood(), flight.time())?;
        Some(origin + rotation * self.course.gates.get(index)?.centre - flight.ship.position)
    }

    /// The gate to steer for. That is the next one, until it is too near for any key to matter, and then the one after it.
    pub(crate) fn marked_gate(&self, flight: &Flight) -> usize {
        /// About the time from seeing something, over a link, until the ship's path has answered.
        const REACTION_S: f64 = 1.2;
        let next = usize::from(self.progress.passed);
        let velocity = flight.local_velocity();
        let is_upon_it = self.way_to_gate(next, flight).is_some_and(|way| {
            way.length() < MISS_RADII * self.course.gate_radius
                && way.dot(velocity) < REACTION_S * velocity.length_squared()
        });
        next + usize::from(is_upon_it && next + 1 < self.course.gates.len())
    }

    pub(crate) fn straying(&self, flight: &Flight) -> Option<Straying> {
        /// A slower ship, in m/s, is not going any way.
        const MIN_SPEED: f64 = 3.0;
        let (gate, next) = (self.next_gate()?, usize::from(self.progress.passed));
        let to_route = self
            .course
            .leg(next)
            .iter()
            .map(|point| point.distance(self.position))
            .fold(f64::MAX, f64::min);
        let velocity = flight.local_velocity();
        if (self.position - gate.centre).dot(gate.normal) > 0.0 {
            Some(Straying::PastTheGate)
        } else if to_route > 1.5 * MISS_RADII * self.course.gate_radius {
            Some(Straying::OffTheRoute)
        } else {
            let way = self.way_to_gate(self.marked_gate(flight), flight)?;
            (velocity.dot(way.normalize()) < -MIN_SPEED).then_some(Straying::WrongWay)
        }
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
        let ship = ship_at_start_of_leg(&course, 0, &neighbourhood, super::seconds(ticks));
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

    /// Puts a ship that is on a run back at the last gate, on its way at about half the speed of this throttle. The penalty
    /// moves the flight's own clock, so that a ghost flies on meanwhile. Returns whether there was a run.
    pub(crate) fn recover_run(&mut self, throttle: f64) -> bool {
        let Some(Race { course, progress, .. }) =
            self.race.take_if(|race| race.next_gate().is_some())
        else {
            return false;
        };
        let ticks = self.ticks + u64::from(Race::PENALTY_TICKS);
        let neighbourhood = self.neighbourhood.moved_to(course.id.place.sector);
        let mut ship = ship_at_start_of_leg(
            &course,
            progress.passed.into(),
            &neighbourhood,
            super::seconds(ticks),
        );
        let top_speed = if course.id.kind == CourseKind::Reef {
            sport::SEA_TOP_SPEED
        } else {
            sport::TOP_SPEED
        };
        ship.velocity += ship.nose() * top_speed * throttle / 2.0;
        *self = Self { ticks, assist: Assist::Sport, ..Self::new(neighbourhood, ship) }
            .with_race(course, progress);
        true
    }

    pub(crate) fn is_counting_down(&self) -> bool {
        self.race.is_some() && self.ticks < Race::START_TICK
    }

    /// The number that a countdown has reached: 3, 2 or 1.
    pub(crate) fn countdown_seconds(&self) -> Option<u32> {
        self.is_counting_down()
            .then(|| ((Race::START_TICK - self.ticks) as u32).div_ceil(TICKS_PER_SECOND))
    }

    pub(super) fn hold_at_start(&mut self) -> Option<FlightEvent> {
        self.ship = ship_at_start_of_leg(
            &self.race.as_ref()?.course,
            0,
            &self.neighbourhood,
            self.next_time(),
        );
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

/// It is at rest, and faces along the route.
fn ship_at_start_of_leg(
    course: &Course,
    leg: usize,
    neighbourhood: &Neighbourhood,
    time: f64,
) -> Ship {
    let (origin, rotation) =
        course.frame(neighbourhood, time).expect("the neighbourhood is the course's own");
    let points = course.leg(leg);
    let (start, position) = (points[0], origin + rotation * points[0]);
    let ahead = if leg == 0 { course.gates[0].centre } else { points[points.len() / 2] };
    let attitude = rotation * facing(ahead - start, course.up_at(start));
    Ship::new(position, Surroundings::at(neighbourhood, position, time).rest_velocity, attitude)
}
