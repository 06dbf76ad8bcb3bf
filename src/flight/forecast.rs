//! Predicts the path of a coasting ship. The prediction uses the same gravity and air as the real
//! flight, including moons, but takes steps as long as the path's curvature allows.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Flight, Fluid, HULL_RADIUS, Ship, Surroundings, Target};
use crate::universe::{Address, Neighbourhood, SECTOR_SIZE, Sector};

const MAX_STEPS: usize = 500;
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
}

impl Waypoint {
    pub(super) fn of(flight: &Flight) -> Self {
        Self { time: flight.time(), sector: flight.sector(), position: flight.ship.position }
    }

    /// The waypoint's position relative to the corner of any sector.
    pub(crate) fn seen_from(&self, sector: Sector) -> DVec3 {
        sector.metres_to(self.sector) + self.position
    }
}

impl Forecast {
    /// Predicts the path with the engines off. The path ends on a surface, after one turn around a
    /// body, or a sector away.
    pub(crate) fn coasting(flight: &Flight) -> Self {
        let (neighbourhood, start) = (flight.neighbourhood(), Waypoint::of(flight));
        let mut forecast = Self { path: vec![start], impact: None };
        let (mut ship, mut time) = (flight.ship, start.time);
        let (mut orbited, mut swept_angle) = (None, 0.0);
        while forecast.path.len() < MAX_STEPS
            && swept_angle < TAU
            && ship.position.distance(start.position) < SECTOR_SIZE
        {
            let (seconds, clearance) = next_step(&ship, neighbourhood, time);
            if clearance < 0.0 {
                forecast.impact =
                    neighbourhood.nearest(ship.position, time).map(|state| state.body.address);
                break;
            }
            let reference = Surroundings::at(neighbourhood, ship.position, time).reference;
            if std::mem::replace(&mut orbited, reference.map(|state| state.body.address)) != orbited
            {
                swept_angle = 0.0;
            }
            if let Some(state) = reference {
                let outward = ship.position - state.position;
                let momentum = outward.cross(ship.velocity - state.velocity).length();
                swept_angle += momentum / outward.length_squared() * seconds;
            }
            ship = runge_kutta(ship, neighbourhood, time, seconds);
            time += seconds;
            forecast.path.push(Waypoint { time, position: ship.position, ..start });
        }
        forecast
    }

    /// Finds where the path comes nearest to the target, and the distance there in metres. Returns
    /// `None` if the path gets no nearer than it starts.
    pub(crate) fn closest_to(&self, target: &Target, sector: Sector) -> Option<(Waypoint, f64)> {
        /// The closest distance must be below this fraction of the first one, which rules out a
        /// circle around the target.
        const MAX_DISTANCE_RATIO: f64 = 0.98;
        let gap = |at: &Waypoint| {
            at.seen_from(sector).distance(target.pose_from(sector, at.time).position)
        };
        let closest =
            self.path.iter().map(|at| (*at, gap(at))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (closest.1 < MAX_DISTANCE_RATIO * gap(&self.path[0])).then_some(closest)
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
