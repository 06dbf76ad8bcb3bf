//! Figures read off the flight, as a pilot thinks of them.

use glam::DVec3;

use super::{Console, units};
use crate::flight::{
    Conic, Crash, Fate, Flight, HULL_RADIUS, Status, Target, Task, is_low, seconds_to_brake,
};
use crate::universe::{Address, Body, Fix, Kind};

/// In m/s: a slower ship is standing still.
const STILL: f64 = 1.0;

pub(crate) struct Readout<'a> {
    pub(super) flight: &'a Flight,
    pub(super) nearest: Option<Fix<'a>>,
    /// Metres from the hull to the ground, or to the sea where there is one.
    pub(super) altitude: Option<f64>,
    /// Relative to the local standard of rest.
    pub(super) velocity: DVec3,
    pub(super) regime: Regime<'a>,
    pub(super) sighting: Option<Sighting<'a>>,
    /// Seconds until it is too late to brake, once that is soon.
    pub(super) brake_in: Option<f64>,
}

/// Which instruments matter.
#[derive(Clone, Copy)]
pub(super) enum Regime<'a> {
    Ground { up: DVec3, depth: Option<f64> },
    Orbit { body: &'a Body, conic: Conic, fate: Fate },
    Open,
}

/// The target as seen from the ship.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub(super) target: &'a Target,
    /// Metres to its centre.
    pub(super) way: DVec3,
    /// Metres to its surface.
    pub(super) range: f64,
    /// In m/s.
    pub(super) closing: f64,
    pub(super) seconds_to_arrive: Option<f64>,
}

impl<'a> Readout<'a> {
    pub(crate) fn new(flight: &'a Flight, console: &Console<'a>) -> Self {
        /// Seconds of warning that the cue to brake gives.
        const WARNING: f64 = 10.0;
        let (position, nearest) = (flight.ship.position, flight.nearest());
        let velocity = flight.velocity() - flight.surroundings().rest_velocity;
        let altitude = nearest.map(|fix| {
            let over_the_sea = Some(fix.height_of(position))
                .filter(|&height| height >= 0.0 && fix.body.kind.has_sea());
            (fix.altitude_of(position, flight.time()) - HULL_RADIUS)
                .min(over_the_sea.unwrap_or(f64::MAX))
        });
        let is_minded = console.autopilot.is_some() || console.keep.is_some();
        let overhead = nearest.map(|fix| fix.body).zip(altitude);
        Self {
            flight,
            nearest,
            altitude,
            velocity,
            regime: Regime::of(flight, velocity, console),
            sighting: console
                .target
                .map(|target| Sighting::new(target, flight, overhead, console.arrival)),
            brake_in: seconds_to_brake(flight).filter(|&seconds| seconds < WARNING && !is_minded),
        }
    }

    pub(super) fn situation(&self) -> &'static str {
        let flight = self.flight;
        match (flight.status(), self.regime) {
            (Status::Landed(_), _) if flight.is_underwater() => "on the sea bed",
            (Status::Landed(_), _) => "landed",
            (Status::Crashed(..), _) => "crashed",
            _ if flight.is_cruising() => "cruising",
            _ if flight.is_underwater() => "under the sea",
            _ if self.velocity.length() < STILL && flight.burn() == DVec3::ZERO => "at rest",
            _ if self.velocity.length() < STILL => "hovering",
            (_, Regime::Orbit { fate: Fate::Orbit, .. }) => "in orbit",
            (_, Regime::Orbit { fate: Fate::Escape, .. }) => "escaping",
            (_, Regime::Orbit { .. }) if flight.burn() == DVec3::ZERO => "falling",
            _ => "flying",
        }
    }

    /// Why the ship is a wreck, if it is.
    pub(super) fn wreck(&self) -> Option<String> {
        let Status::Crashed(crash, _) = self.flight.status() else { return None };
        let name = |address: Address| {
            self.flight.locale().fix(address, 0.0).map_or("", |fix| &fix.body.name)
        };
        Some(match crash {
            Crash::Ground(body, speed) => {
                format!("Hit the ground of {} at {}.", name(body), units::speed(speed))
            }
            Crash::Sea(body, speed) => {
                format!("Hit the sea of {} at {}.", name(body), units::speed(speed))
            }
            Crash::Asteroid(speed) => format!("Hit an asteroid at {}.", units::speed(speed)),
            Crash::Burnt(star) => format!("Burnt up in the star {}.", name(star)),
            Crash::Crushed(giant) => format!("Crushed in the depths of {}.", name(giant)),
        })
    }
}

impl<'a> Regime<'a> {
    fn of(flight: &'a Flight, velocity: DVec3, console: &Console) -> Self {
        let here = flight.surroundings();
        let Some(fix) = here.reference else { return Self::Open };
        let (ship, body) = (&flight.ship, fix.body);
        let conic = Conic::new(ship, &fix);
        let fate = conic.fate(body);
        let is_carried = flight.is_cruising()
            || velocity.length() < STILL
            || here.belt.is_some_and(|belt| belt.gap_to(ship.position) < 0.0)
            || console.autopilot.is_some_and(|autopilot| autopilot.task() != Task::Orbit);
        if is_low(ship, &fix) && body.kind != Kind::Star && fate != Fate::Orbit {
            let depth = Some(-fix.height_of(ship.position))
                .filter(|&depth| depth > 0.0 && body.kind.has_sea());
            Self::Ground { up: (ship.position - fix.position).normalize_or(DVec3::Y), depth }
        } else if is_carried {
            Self::Open
        } else {
            Self::Orbit { body, conic, fate }
        }
    }
}

impl<'a> Sighting<'a> {
    fn new(
        target: &'a Target,
        flight: &Flight,
        overhead: Option<(&Body, f64)>,
        arrival: Option<f64>,
    ) -> Self {
        /// Seconds: a later arrival is none.
        const NEVER: f64 = 99.0 * 3600.0;
        let pose = target.pose(flight);
        let way = pose.position - flight.ship.position;
        let is_below = |(body, _): &(&Body, f64)| {
            target.as_body().is_some_and(|own| own.address == body.address)
        };
        let range = overhead
            .filter(is_below)
            .map_or_else(|| target.range(flight), |(_, altitude)| altitude);
        let closing = (flight.velocity() - pose.velocity).dot(way.normalize_or_zero());
        // The drive slows in proportion to the range, so under it the time goes by the logarithm.
        let stretch = match target.as_body().filter(|_| flight.is_cruising()) {
            Some(body) => (range / body.radius).ln().max(1.0),
            None => 1.0,
        };
        let estimate =
            Some(range / closing * stretch).filter(|&seconds| closing > STILL && seconds < NEVER);
        Self {
            target,
            way,
            range,
            closing,
            seconds_to_arrive: arrival.map(|time| time - flight.time()).or(estimate),
        }
    }
}

/// A body's kind in everyday words.
pub(crate) fn kind_of(body: &Body) -> String {
    match body.kind {
        Kind::Star => "star".into(),
        Kind::GasGiant => "gas giant".into(),
        kind => {
            format!("{} {}", kind.label(), if body.address.is_moon() { "moon" } else { "world" })
        }
    }
}
