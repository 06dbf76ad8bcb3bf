//! What a pilot is likely to be turning towards.

use glam::{DVec2, DVec3};

use crate::flight::{Flight, Race, is_low};
use crate::sim::Simulation;

/// The turn from the nose to something. Each pair is pitch up and yaw left.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// The turn that flies there, in radians, as the stick would make it.
    pub(super) turn: DVec2,
    /// The turn that points straight at it.
    pub(super) bearing: DVec2,
    /// The unit direction in which the pilot sees it. That differs from the bearing's while the ship banks.
    seen: DVec2,
    pub(super) is_gate: bool,
}

impl Aim {
    /// The marked gate of a race, or else a target that is still some way off.
    pub(super) fn of(sim: &Simulation) -> Option<Self> {
        let flight = sim.flight();
        let (way, heading) = match flight.race() {
            Some(race) => {
                let way = race.way_to_gate(race.marked_gate(flight), flight)?;
                (way, heading_for(way.normalize(), race, flight)?)
            }
            None => {
                let target = sim.target().filter(|target| !target.is_reached(flight))?;
                let way = target.pose(flight).position - flight.ship.position;
                (way, way)
            }
        };
        let in_view = flight.ship.attitude.inverse() * way;
        Some(Self {
            turn: flight.turn_to(heading),
            bearing: flight.turn_to(way),
            seen: DVec2::new(in_view.y, -in_view.x).normalize_or_zero(),
            is_gate: flight.race().is_some(),
        })
    }

    /// The cosine of the angle between it and the unit direction of a key.
    pub(super) fn agreement_with(&self, key: DVec2) -> f64 {
        self.bearing.normalize_or_zero().dot(key).max(self.seen.dot(key))
    }
}

/// Where the nose must point to fly along a unit `way`, or as nearly along it as still leads through the next gate.
fn heading_for(way: DVec3, race: &Race, flight: &Flight) -> Option<DVec3> {
    /// The share of a gate's radius that a line may use.
    const LINE_WIDTH: f64 = 0.5;
    /// The path lags behind the nose, so the nose turns further by this share of the path's error.
    const LEAD: f64 = 0.8;
    /// Within this many of its radii, the next gate is as good as passed.
    const THROUGH_RADII: f64 = 1.2;
    /// In m/s.
    const MIN_SPEED: f64 = 10.0;
    let to_gate = race.way_to_gate(race.progress.passed.into(), flight)?;
    let half_angle = libm::asin((LINE_WIDTH * race.course.gate_radius / to_gate.length()).min(1.0));
    let is_through = to_gate.length() < THROUGH_RADII * race.course.gate_radius;
    let way = if is_through { way } else { to_gate.normalize().rotate_towards(way, half_angle) };
    let velocity = flight.local_velocity();
    let path = velocity.normalize_or(way);
    let is_under_way = velocity.length() > MIN_SPEED && path.dot(way) > 0.0;
    Some(if is_under_way { way + (way - path) * LEAD } else { way })
}

/// The pitch that would bring the nose of a low ship to the horizon, in radians.
pub(super) fn pitch_to_level(sim: &Simulation) -> Option<f64> {
    let flight = sim.flight();
    let world = flight.surroundings().reference?;
    (is_low(&flight.ship, &world) && flight.race().is_none())
        .then(|| -flight.ship.pitch_over(&world))
}
