//! What the instruments are given: figures read off the flight, and the state of the pilot's console.

use glam::DVec3;

use super::Dialog;
use crate::flight::{Crash, Flight, HULL_RADIUS, Status, is_low};
use crate::universe::{Address, Body, Kind, Sector};

/// The flight as a pilot thinks of it.
pub(crate) struct Readout<'a> {
    pub(super) sector: Sector,
    pub(super) nearest: Option<&'a Body>,
    /// Metres from the hull to the ground, or to the sea where there is one.
    pub(super) altitude: Option<f64>,
    /// Metres under the sea.
    pub(super) depth: Option<f64>,
    /// Relative to the local standard of rest.
    pub(super) velocity: DVec3,
    pub(super) climb: Option<f64>,
    /// Degrees of the nose above the horizon, when that is near enough to matter.
    pub(super) pitch: Option<f64>,
    pub(super) situation: &'static str,
    /// Why the ship is a wreck, if it is.
    pub(super) wreck: Option<String>,
    pub(super) assist: bool,
    pub(super) cruising: bool,
}

/// What belongs to the player rather than to the ship.
pub(crate) struct Console<'a> {
    pub(crate) throttle: f64,
    pub(crate) braking: bool,
    pub(crate) target: Option<Sighting<'a>>,
    pub(crate) hint: Hint,
    pub(crate) dialog: Option<Dialog>,
    /// The names of the resolution, glyphs and colours in use.
    pub(crate) picture: [&'static str; 3],
    /// Whether the terminal can show nothing but ASCII.
    pub(crate) ascii: bool,
}

/// A target as seen from the ship.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub(crate) body: &'a Body,
    /// Metres to its centre.
    pub(crate) way: DVec3,
    /// Its place among the targets, and their number.
    pub(crate) rank: (usize, usize),
}

/// The line under the view: news, then keys with what they do, the most useful first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hint {
    pub(crate) news: Option<String>,
    pub(crate) keys: Vec<(&'static str, String)>,
}

impl<'a> Readout<'a> {
    pub(crate) fn new(flight: &'a Flight) -> Self {
        let (position, here) = (flight.ship.position, flight.surroundings());
        let nearest = flight.nearest();
        let velocity = flight.velocity() - here.rest_velocity;
        let above_sea =
            nearest.filter(|fix| fix.body.kind.has_sea()).map(|fix| fix.height_of(position));
        let afloat = above_sea.filter(|&height| height >= 0.0).unwrap_or(f64::MAX);
        Self {
            sector: flight.sector(),
            nearest: nearest.map(|fix| fix.body),
            altitude: nearest
                .map(|fix| (fix.altitude_of(position, flight.time()) - HULL_RADIUS).min(afloat)),
            depth: above_sea.filter(|&height| height < 0.0).map(f64::abs),
            velocity,
            climb: nearest.map(|fix| velocity.dot((position - fix.position).normalize_or_zero())),
            pitch: nearest
                .filter(|fix| is_low(&flight.ship, fix))
                .map(|fix| flight.ship.pitch_over(&fix).to_degrees()),
            situation: situation(flight, velocity),
            wreck: match flight.status() {
                Status::Crashed(crash, _) => Some(describe(crash, flight)),
                _ => None,
            },
            assist: flight.assist,
            cruising: flight.is_cruising(),
        }
    }
}

fn situation(flight: &Flight, velocity: DVec3) -> &'static str {
    /// In m/s.
    const STILL: f64 = 1.0;
    let here = flight.surroundings();
    match flight.status() {
        Status::Landed(_) if flight.is_underwater() => "on the sea bed",
        Status::Landed(_) => "landed",
        Status::Crashed(..) => "crashed",
        Status::Flying if flight.is_cruising() => "cruising",
        Status::Flying if flight.is_underwater() => "under the sea",
        Status::Flying if velocity.length() < STILL => {
            if here.reference.is_some() {
                "hovering"
            } else {
                "at rest"
            }
        }
        Status::Flying if flight.is_in_orbit() => "in orbit",
        Status::Flying => "flying",
    }
}

fn describe(crash: Crash, flight: &Flight) -> String {
    let name =
        |address: Address| flight.locale().fix(address, 0.0).map_or("", |fix| &fix.body.name);
    match crash {
        Crash::Ground(body, speed) => {
            format!("Hit the ground of {} at {}.", name(body), super::units::speed(speed))
        }
        Crash::Sea(body, speed) => {
            format!("Hit the sea of {} at {}.", name(body), super::units::speed(speed))
        }
        Crash::Asteroid(speed) => format!("Hit an asteroid at {}.", super::units::speed(speed)),
        Crash::Burnt(star) => format!("Burnt up in the star {}.", name(star)),
        Crash::Crushed(giant) => format!("Crushed in the depths of {}.", name(giant)),
    }
}

/// A body's kind in everyday words.
pub(super) fn kind_of(body: &Body) -> String {
    match body.kind {
        Kind::Star => "star".into(),
        Kind::GasGiant => "gas giant".into(),
        kind => {
            format!("{} {}", kind.label(), if body.address.is_moon() { "moon" } else { "world" })
        }
    }
}
