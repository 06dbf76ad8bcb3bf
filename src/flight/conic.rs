//! The osculating conic: the path that a ship would follow if only one body pulled it.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::Ship;
use crate::universe::{Body, BodyState};

/// A two-body orbit or escape path. Distances are in metres from the body's centre, and angles are
/// in radians from periapsis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conic {
    mu: f64,
    /// The distance a quarter turn from periapsis.
    semi_latus_rectum: f64,
    /// This is negative for a hyperbola.
    semi_major_axis: f64,
    eccentricity: f64,
    inclination: f64,
    /// The ship's angle from periapsis, in `-π..=π`.
    true_anomaly: f64,
    /// `e sin E`, where `E` is the eccentric anomaly. For a hyperbola it is `e sinh E`.
    e_sin_anomaly: f64,
    /// `e cos E`, or `e cosh E` for a hyperbola.
    e_cos_anomaly: f64,
}

/// How a coast along a conic ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConicOutcome {
    Orbit,
    Escape,
    /// The path dips into the air or below the highest peaks.
    Graze,
    Impact,
}

impl Conic {
    pub(crate) fn new(ship: &Ship, state: &BodyState) -> Self {
        let (outward, velocity) = (ship.position - state.position, ship.velocity - state.velocity);
        let (mu, distance) = (state.body.mu, outward.length().max(1.0));
        let (momentum, pole) = (outward.cross(velocity), state.body.pole());
        let semi_latus_rectum = momentum.length_squared() / mu;
        let semi_major_axis = 1.0 / (2.0 / distance - velocity.length_squared() / mu);
        let radial_speed = outward.dot(velocity) / distance;
        let (sine, cosine) =
            (radial_speed * (semi_latus_rectum / mu).sqrt(), semi_latus_rectum / distance - 1.0);
        Self {
            mu,
            semi_latus_rectum,
            semi_major_axis,
            eccentricity: (sine * sine + cosine * cosine).sqrt(),
            true_anomaly: libm::atan2(sine, cosine),
            inclination: libm::atan2(momentum.cross(pole).length(), momentum.dot(pole)),
            e_sin_anomaly: radial_speed * distance / (mu * semi_major_axis.abs()).sqrt(),
            e_cos_anomaly: 1.0 - distance / semi_major_axis,
        }
    }

    pub(crate) fn outcome(&self, body: &Body) -> ConicOutcome {
        let returns = self.apoapsis().is_some_and(|apoapsis| apoapsis < body.reach);
        match self.periapsis() {
            _ if !returns && self.e_sin_anomaly >= 0.0 => ConicOutcome::Escape,
            periapsis if periapsis < body.radius => ConicOutcome::Impact,
            _ if !self.clears(body) => ConicOutcome::Graze,
            _ if returns => ConicOutcome::Orbit,
            _ => ConicOutcome::Escape,
        }
    }

    /// Whether the path stays above the body's air and its peaks.
    pub(crate) fn clears(&self, body: &Body) -> bool {
        self.periapsis() > body.clear_radius()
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

    /// The seconds until the lowest point, or `None` if an escaping ship has already passed it.
    pub(crate) fn time_to_periapsis(&self) -> Option<f64> {
        let remaining = -self.mean_anomaly();
        let remaining = if self.is_closed() { remaining.rem_euclid(TAU) } else { remaining };
        (remaining >= 0.0).then(|| remaining / self.mean_motion())
    }

    pub(crate) fn time_to_apoapsis(&self) -> Option<f64> {
        self.is_closed().then(|| (PI - self.mean_anomaly()) / self.mean_motion())
    }

    /// The seconds until the ship descends to this distance from the centre, if it ever does.
    pub(crate) fn time_to_fall_to(&self, distance: f64) -> Option<f64> {
        let cosine = 1.0 - distance / self.semi_major_axis;
        let sine = -(self.eccentricity * self.eccentricity - cosine * cosine).abs().sqrt();
        let there = Self { e_sin_anomaly: sine, e_cos_anomaly: cosine, ..*self };
        let seconds = self.time_to_periapsis()? - there.time_to_periapsis()?;
        (self.periapsis() < distance).then_some(seconds.max(0.0))
    }

    /// The angle between the orbit's plane and the body's equator, in radians. It is over a right angle for an
    /// orbit that runs against the body's spin.
    pub(crate) fn inclination(&self) -> f64 {
        self.inclination
    }

    pub(crate) fn eccentricity(&self) -> f64 {
        self.eccentricity
    }

    pub(crate) fn true_anomaly(&self) -> f64 {
        self.true_anomaly
    }

    /// Returns `count + 1` points along the path, out to `limit` metres from the centre. They lie
    /// in the XY plane, with periapsis along X.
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

    /// The mean angular speed, in radians a second.
    fn mean_motion(&self) -> f64 {
        (self.mu / self.semi_major_axis.abs()).sqrt() / self.semi_major_axis.abs()
    }

    /// The mean anomaly, from Kepler's equation.
    fn mean_anomaly(&self) -> f64 {
        let (sine, cosine) = (self.e_sin_anomaly, self.e_cos_anomaly);
        match self.is_closed() {
            true => libm::atan2(sine, cosine) - sine,
            false => sine - libm::asinh(sine / self.eccentricity),
        }
    }
}
