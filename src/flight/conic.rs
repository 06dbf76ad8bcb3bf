//! The path that a ship would follow if one body alone pulled it.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::Ship;
use crate::universe::{Body, Fix};

/// Distances are in metres from the body's centre, and angles in radians from periapsis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conic {
    mu: f64,
    /// The distance a quarter turn from periapsis.
    semi_latus_rectum: f64,
    /// Negative for a path that never returns.
    semi_major_axis: f64,
    eccentricity: f64,
    /// Where the ship is, in `-π..=π`.
    true_anomaly: f64,
    /// The sine and cosine of the eccentric anomaly (or their hyperbolic kin), times the eccentricity.
    phase: (f64, f64),
}

/// How a coast along a conic ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Orbit,
    Escape,
    /// It dips into the air, or among the peaks.
    Graze,
    Impact,
}

impl Conic {
    pub(crate) fn new(ship: &Ship, fix: &Fix) -> Self {
        let (outward, velocity) = (ship.position - fix.position, ship.velocity - fix.velocity);
        let (mu, distance) = (fix.body.mu, outward.length().max(1.0));
        let semi_latus_rectum = outward.cross(velocity).length_squared() / mu;
        let semi_major_axis = 1.0 / (2.0 / distance - velocity.length_squared() / mu);
        let climb = outward.dot(velocity) / distance;
        let (sine, cosine) =
            (climb * (semi_latus_rectum / mu).sqrt(), semi_latus_rectum / distance - 1.0);
        Self {
            mu,
            semi_latus_rectum,
            semi_major_axis,
            eccentricity: (sine * sine + cosine * cosine).sqrt(),
            true_anomaly: libm::atan2(sine, cosine),
            phase: (
                climb * distance / (mu * semi_major_axis.abs()).sqrt(),
                1.0 - distance / semi_major_axis,
            ),
        }
    }

    pub(crate) fn fate(&self, body: &Body) -> Fate {
        let returns = self.apoapsis().is_some_and(|apoapsis| apoapsis < body.reach);
        match self.periapsis() {
            _ if !returns && self.phase.0 >= 0.0 => Fate::Escape,
            periapsis if periapsis < body.radius => Fate::Impact,
            _ if !self.clears(body) => Fate::Graze,
            _ if returns => Fate::Orbit,
            _ => Fate::Escape,
        }
    }

    /// Whether it passes above the body's air and its peaks.
    pub(super) fn clears(&self, body: &Body) -> bool {
        self.periapsis() > body.ceiling()
    }

    pub(crate) fn periapsis(&self) -> f64 {
        self.semi_latus_rectum / (1.0 + self.eccentricity)
    }

    pub(crate) fn apoapsis(&self) -> Option<f64> {
        self.is_closed().then_some(self.semi_major_axis * (1.0 + self.eccentricity))
    }

    pub(crate) fn period(&self) -> Option<f64> {
        self.is_closed().then(|| TAU / self.mean_motion())
    }

    /// Seconds until the lowest point, unless that has been passed for good.
    pub(crate) fn time_to_periapsis(&self) -> Option<f64> {
        let left = -self.mean_anomaly();
        let left = if self.is_closed() { left.rem_euclid(TAU) } else { left };
        (left >= 0.0).then(|| left / self.mean_motion())
    }

    pub(crate) fn time_to_apoapsis(&self) -> Option<f64> {
        self.is_closed().then(|| (PI - self.mean_anomaly()) / self.mean_motion())
    }

    /// Seconds until it comes down to this distance, if it ever does.
    pub(crate) fn time_to_fall_to(&self, distance: f64) -> Option<f64> {
        let cosine = 1.0 - distance / self.semi_major_axis;
        let sine = -(self.eccentricity * self.eccentricity - cosine * cosine).abs().sqrt();
        let there = Self { phase: (sine, cosine), ..*self };
        let seconds = self.time_to_periapsis()? - there.time_to_periapsis()?;
        (self.periapsis() < distance).then_some(seconds.max(0.0))
    }

    pub(crate) fn eccentricity(&self) -> f64 {
        self.eccentricity
    }

    pub(crate) fn true_anomaly(&self) -> f64 {
        self.true_anomaly
    }

    /// Points along it, with periapsis along X, out to a `limit` in metres.
    pub(crate) fn outline(&self, limit: f64, count: u32) -> impl Iterator<Item = DVec3> + use<> {
        let Self { semi_major_axis: axis, eccentricity: e, .. } = *self;
        let (minor, is_closed) = ((axis.abs() * self.semi_latus_rectum).sqrt(), self.is_closed());
        let edge = (1.0 - limit / axis) / e.max(f64::EPSILON);
        let span = if is_closed { libm::acos(edge.clamp(-1.0, 1.0)) } else { libm::acosh(edge) };
        (0..=count).map(move |step| {
            let anomaly = span * (2.0 * f64::from(step) / f64::from(count) - 1.0);
            let (sine, cosine) = match is_closed {
                true => libm::sincos(anomaly),
                false => (libm::sinh(anomaly), libm::cosh(anomaly)),
            };
            DVec3::new(axis * (cosine - e), minor * sine, 0.0)
        })
    }

    fn is_closed(&self) -> bool {
        self.semi_major_axis > 0.0
    }

    /// Radians a second.
    fn mean_motion(&self) -> f64 {
        (self.mu / self.semi_major_axis.abs()).sqrt() / self.semi_major_axis.abs()
    }

    /// Kepler's equation.
    fn mean_anomaly(&self) -> f64 {
        let (sine, cosine) = self.phase;
        match self.is_closed() {
            true => libm::atan2(sine, cosine) - sine,
            false => sine - libm::asinh(sine / self.eccentricity),
        }
    }
}
