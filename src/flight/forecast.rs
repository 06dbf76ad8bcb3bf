//! Where the ship will go if it coasts. It is flown through the same gravity and air as the ship
//! will be, moons and all, but in strides as long as the path's curve allows.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Flight, HULL_RADIUS, Medium, Ship, Surroundings, Target};
use crate::universe::{Address, Locale, SECTOR_SIZE, Sector};

const MOST_STRIDES: usize = 500;
/// A stride covers at most this share of the distance to the nearest body, or as many radians of an orbit.
const STRIDE: f64 = 0.06;
/// Seconds.
const SHORTEST: f64 = 0.03;
const LONGEST: f64 = 2e3;

/// A path that the ship is expected to take.
#[derive(Clone, Default)]
pub(crate) struct Forecast {
    pub(crate) path: Vec<Waypoint>,
    /// The body on which it ends.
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

    /// Its position from the corner of any sector.
    pub(crate) fn seen_from(&self, sector: Sector) -> DVec3 {
        sector.metres_to(self.sector) + self.position
    }
}

impl Forecast {
    /// It ends on a surface, after one turn around a body, or a sector away.
    pub(crate) fn coasting(flight: &Flight) -> Self {
        let (locale, start) = (flight.locale(), Waypoint::of(flight));
        let mut forecast = Self { path: vec![start], impact: None };
        let (mut ship, mut time) = (flight.ship, start.time);
        let (mut around, mut turned) = (None, 0.0);
        while forecast.path.len() < MOST_STRIDES
            && turned < TAU
            && ship.position.distance(start.position) < SECTOR_SIZE
        {
            let (seconds, room) = stride(&ship, locale, time);
            if room < 0.0 {
                forecast.impact = locale.nearest(ship.position, time).map(|fix| fix.body.address);
                break;
            }
            let reference = Surroundings::at(locale, ship.position, time).reference;
            if std::mem::replace(&mut around, reference.map(|fix| fix.body.address)) != around {
                turned = 0.0;
            }
            if let Some(fix) = reference {
                let outward = ship.position - fix.position;
                let momentum = outward.cross(ship.velocity - fix.velocity).length();
                turned += momentum / outward.length_squared() * seconds;
            }
            ship = runge_kutta(ship, locale, time, seconds);
            time += seconds;
            forecast.path.push(Waypoint { time, position: ship.position, ..start });
        }
        forecast
    }

    /// Where the path comes nearest to the target, and the metres between them there. `None` if it
    /// gets no nearer than it starts.
    pub(crate) fn closest_to(&self, target: &Target, sector: Sector) -> Option<(Waypoint, f64)> {
        /// The share of the distance that must be closed, which rules out a circle around the target.
        const NEARER: f64 = 0.98;
        let gap = |at: &Waypoint| {
            at.seen_from(sector).distance(target.pose_from(sector, at.time).position)
        };
        let closest =
            self.path.iter().map(|at| (*at, gap(at))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (closest.1 < NEARER * gap(&self.path[0])).then_some(closest)
    }
}

/// The seconds of the next stride, and the metres between the hull and the nearest ground or sea.
fn stride(ship: &Ship, locale: &Locale, time: f64) -> (f64, f64) {
    let Some(fix) = locale.nearest(ship.position, time) else {
        return ((STRIDE * SECTOR_SIZE / ship.velocity.length()).min(LONGEST), f64::MAX);
    };
    let (body, distance) = (fix.body, fix.position.distance(ship.position));
    let speed = ship.velocity.distance(fix.velocity).max((body.mu / distance).sqrt());
    let room = match distance - body.summit() - HULL_RADIUS {
        room @ 0.0.. => room + 0.01 * body.radius,
        _ if body.kind.has_sea() => {
            (fix.altitude_of(ship.position, time) - HULL_RADIUS).min(distance - body.radius)
        }
        _ => fix.altitude_of(ship.position, time) - HULL_RADIUS,
    };
    let reach = distance.min(locale.open_space(ship.position, time) + body.radius);
    let metres = (STRIDE * reach).min(room / 2.0);
    ((metres / speed).clamp(SHORTEST.min(body.radius / speed), LONGEST), room)
}

/// The classic fourth-order step. Over one orbit it beats leapfrog, stride for stride.
fn runge_kutta(ship: Ship, locale: &Locale, time: f64, seconds: f64) -> Ship {
    let after = |(velocity, acceleration): (DVec3, DVec3), seconds: f64| Ship {
        position: ship.position + velocity * seconds,
        velocity: ship.velocity + acceleration * seconds,
        ..ship
    };
    let rates = |earlier, share: f64| {
        let ship = after(earlier, share * seconds);
        let here = Surroundings::at(locale, ship.position, time + share * seconds);
        (ship.velocity, here.gravity + Medium::around(&ship, &here).push(ship.velocity))
    };
    let a = rates(Default::default(), 0.0);
    let b = rates(a, 0.5);
    let c = rates(b, 0.5);
    let d = rates(c, 1.0);
    after((a.0 + 2.0 * (b.0 + c.0) + d.0, a.1 + 2.0 * (b.1 + c.1) + d.1), seconds / 6.0)
}
