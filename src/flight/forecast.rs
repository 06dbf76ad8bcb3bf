//! Predicts the path of a coasting ship. The prediction uses the same gravity and air as the real
//! flight, including moons, but takes steps as long as the path's curvature allows.

use std::f64::consts::TAU;
use std::ops::RangeBounds;

use glam::{DQuat, DVec3};

use super::{Flight, Fluid, HULL_RADIUS, Ship, Surroundings, Target};
use crate::universe::{Address, Neighbourhood, SECTOR_SIZE, Sector};

const MAX_STEPS: usize = 700;
/// A step covers at most this fraction of the distance to the nearest body, or this many radians of
/// an orbit.
const STEP_FRACTION: f64 = 0.06;
const MIN_STEP_S: f64 = 0.03;
const MAX_STEP_S: f64 = 2e3;

/// A path that the ship is expected to take.
#[derive(Clone, Default)]
pub(crate) struct Forecast {
    pub(crate) path: Vec<Waypoint>,
    /// The body that the path ends on, if it hits one.
    pub(crate) impact: Option<Address>,
}

#[derive(Clone, Copy)]
pub(crate) struct Waypoint {
    pub(crate) time: f64,
    sector: Sector,
    position: DVec3,
    pub(super) velocity: DVec3,
}

impl Waypoint {
    pub(super) fn of(flight: &Flight) -> Self {
        Self {
            time: flight.time(),
            sector: flight.sector(),
            position: flight.ship.position,
            velocity: flight.ship.velocity,
        }
    }

    /// The state after coasting for so many seconds in one step, which may be negative.
    pub(super) fn after(&self, seconds: f64, neighbourhood: &Neighbourhood) -> Self {
        let Ship { position, velocity, .. } =
            runge_kutta(self.as_ship(), neighbourhood, self.time, seconds);
        Self { time: self.time + seconds, position, velocity, ..*self }
    }

    pub(super) fn with_change(self, change: DVec3) -> Self {
        Self { velocity: self.velocity + change, ..self }
    }

    pub(super) fn as_ship(&self) -> Ship {
        Ship::new(self.position, self.velocity, DQuat::IDENTITY)
    }

    /// The waypoint's position relative to the corner of any sector.
    pub(crate) fn seen_from(&self, sector: Sector) -> DVec3 {
        sector.metres_to(self.sector) + self.position
    }
}

/// A ship's closest approach to its target.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    pub(crate) at: Waypoint,
    /// The ship's position and velocity relative to the target's centre.
    pub(super) offset: DVec3,
    pub(super) velocity: DVec3,
}

impl Encounter {
    /// The distance in metres from the target's surface, or from the target itself if it is no body.
    pub(crate) fn clearance(&self, target: &Target) -> f64 {
        self.offset.length() - target.as_body().map_or(0.0, |body| body.radius)
    }
}

impl Forecast {
    /// A burn can be planned up to this many turns of the orbit ahead.
    pub(super) const PLANNING_TURNS: f64 = 3.0;

    /// Predicts the path with the engines off. The path ends on a surface, after one turn around a
    /// body, or a sector away.
    pub(crate) fn coasting(flight: &Flight) -> Self {
        Self::starting(Waypoint::of(flight), flight.neighbourhood(), 1.0)
    }

    /// Predicts the path from the planned burn on, as if what is left of it were made at its time.
    pub(crate) fn after_burn(flight: &Flight) -> Option<Self> {
        let burn = flight.burn()?;
        let start = Self::state_at(flight, burn.time()).with_change(burn.remaining());
        Some(Self::starting(start, flight.neighbourhood(), 1.0))
    }

    /// The path that the ship will be on once any planned burn has been made.
    pub(crate) fn planned(flight: &Flight) -> Self {
        Self::after_burn(flight).unwrap_or_else(|| Self::coasting(flight))
    }

    /// Where the coasting ship will be at `time`, up to [`Self::PLANNING_TURNS`] ahead.
    pub(super) fn state_at(flight: &Flight, time: f64) -> Waypoint {
        let neighbourhood = flight.neighbourhood();
        Self::until(time, Waypoint::of(flight), neighbourhood, Self::PLANNING_TURNS)
            .at(time, neighbourhood)
    }

    /// The state at any time. A time outside the path gives the nearer end.
    pub(super) fn at(&self, time: f64, neighbourhood: &Neighbourhood) -> Waypoint {
        match self.path.partition_point(|at| at.time <= time) {
            0 => self.path[0],
            end if end == self.path.len() => self.path[end - 1],
            next => self.path[next - 1].after(time - self.path[next - 1].time, neighbourhood),
        }
    }

    pub(super) fn starting(start: Waypoint, neighbourhood: &Neighbourhood, turns: f64) -> Self {
        Self::until(f64::MAX, start, neighbourhood, turns)
    }

    /// The path also ends with the first step past `end_time`.
    fn until(end_time: f64, start: Waypoint, neighbourhood: &Neighbourhood, turns: f64) -> Self {
        let mut forecast = Self { path: vec![start], impact: None };
        let (mut ship, mut time) = (start.as_ship(), start.time);
        let (mut orbited, mut swept_angle) = (None, 0.0);
        while forecast.path.len() < MAX_STEPS
            && swept_angle < turns * TAU
            && time <= end_time
            && ship.position.distance(start.position) < SECTOR_SIZE
        {
            let (seconds, clearance) = next_step(&ship, neighbourhood, time);
            if clearance < 0.0 {
                forecast.impact =
                    neighbourhood.nearest(ship.position, time).map(|state| state.body.address);
                break;
            }
            let reference = Surroundings::at(neighbourhood, ship.position, time).reference;
            let body = reference.map(|state| state.body.address);
            if body != orbited {
                (orbited, swept_angle) = (body, 0.0);
            }
            if let Some(state) = reference {
                let outward = ship.position - state.position;
                let momentum = outward.cross(ship.velocity - state.velocity).length();
                swept_angle += momentum / outward.length_squared() * seconds;
            }
            ship = runge_kutta(ship, neighbourhood, time, seconds);
            time += seconds;
            forecast.path.push(Waypoint {
                time,
                position: ship.position,
                velocity: ship.velocity,
                ..start
            });
        }
        forecast
    }

    /// Finds where a coasting path comes nearest to the target. Returns `None` if it gets no nearer than it starts.
    pub(crate) fn closest_to(&self, target: &Target, flight: &Flight) -> Option<Encounter> {
        /// The closest distance must be below this fraction of the first one, which rules out a
        /// circle around the target.
        const MAX_DISTANCE_RATIO: f64 = 0.98;
        let first = encounter(self.path[0], target, flight).offset.length();
        Some(self.closest_within(..f64::MAX, target, flight))
            .filter(|closest| closest.offset.length() < MAX_DISTANCE_RATIO * first)
    }

    /// The closest approach among the waypoints at these times, refined between them.
    pub(super) fn closest_within(
        &self,
        times: impl RangeBounds<f64>,
        target: &Target,
        flight: &Flight,
    ) -> Encounter {
        /// Each step at least halves the error in time.
        const REFINEMENTS: usize = 5;
        let last = self.path[self.path.len() - 1];
        let candidates = self
            .path
            .iter()
            .filter(|at| times.contains(&at.time))
            .map(|&at| encounter(at, target, flight));
        let nearest = candidates
            .min_by(|a, b| a.offset.length_squared().total_cmp(&b.offset.length_squared()));
        (0..REFINEMENTS).fold(
            nearest.unwrap_or_else(|| encounter(last, target, flight)),
            |best, _| {
                let seconds =
                    -best.offset.dot(best.velocity) / best.velocity.length_squared().max(1e-9);
                let next = encounter(
                    self.at(best.at.time + seconds, flight.neighbourhood()),
                    target,
                    flight,
                );
                if next.offset.length() < best.offset.length() { next } else { best }
            },
        )
    }
}

fn encounter(at: Waypoint, target: &Target, flight: &Flight) -> Encounter {
    let pose = target.pose_from(flight.sector(), at.time);
    Encounter {
        at,
        offset: at.seen_from(flight.sector()) - pose.position,
        velocity: at.velocity - pose.velocity,
    }
}

/// Returns the length of the next step in seconds, and the clearance in metres between the hull and
/// the nearest ground or sea.
fn next_step(ship: &Ship, neighbourhood: &Neighbourhood, time: f64) -> (f64, f64) {
    let Some(state) = neighbourhood.nearest(ship.position, time) else {
        return ((STEP_FRACTION * SECTOR_SIZE / ship.velocity.length()).min(MAX_STEP_S), f64::MAX);
    };
    let (body, distance) = (state.body, state.position.distance(ship.position));
    let speed = ship.velocity.distance(state.velocity).max((body.mu / distance).sqrt());
    let clearance = match distance - body.max_surface_radius() - HULL_RADIUS {
        clearance @ 0.0.. => clearance + 0.01 * body.radius,
        _ if body.kind.has_sea() => {
            (state.altitude_of(ship.position, time) - HULL_RADIUS).min(distance - body.radius)
        }
        _ => state.altitude_of(ship.position, time) - HULL_RADIUS,
    };
    let reach = distance.min(neighbourhood.clear_radius(ship.position, time) + body.radius);
    let metres = (STEP_FRACTION * reach).min(clearance / 2.0);
    ((metres / speed).clamp(MIN_STEP_S.min(body.radius / speed), MAX_STEP_S), clearance)
}

/// The classic fourth-order Runge-Kutta step. Over one orbit it is more accurate than leapfrog with
/// the same step.
fn runge_kutta(ship: Ship, neighbourhood: &Neighbourhood, time: f64, seconds: f64) -> Ship {
    let after = |(velocity, acceleration): (DVec3, DVec3), seconds: f64| Ship {
        position: ship.position + velocity * seconds,
        velocity: ship.velocity + acceleration * seconds,
        ..ship
    };
    let rates = |earlier, share: f64| {
        let ship = after(earlier, share * seconds);
        let here = Surroundings::at(neighbourhood, ship.position, time + share * seconds);
        (ship.velocity, here.gravity + Fluid::around(&ship, &here).acceleration(ship.velocity))
    };
    let a = rates(Default::default(), 0.0);
    let b = rates(a, 0.5);
    let c = rates(b, 0.5);
    let d = rates(c, 1.0);
    after((a.0 + 2.0 * (b.0 + c.0) + d.0, a.1 + 2.0 * (b.1 + c.1) + d.1), seconds / 6.0)
}
