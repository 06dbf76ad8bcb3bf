//! The fixed Kepler ellipses that planets and moons follow.

use glam::{DQuat, DVec3};

/// Starting from the mean anomaly, this many steps of Newton's method are exact to rounding for any
/// eccentricity up to [`MAX_ECCENTRICITY`].
const NEWTON_STEPS: usize = 3;
pub(super) const MAX_ECCENTRICITY: f64 = 0.03;

/// A nearly circular orbit about a parent body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Orbit {
    pub(crate) semi_major_axis: f64,
    pub(crate) eccentricity: f64,
    /// The mean angular speed, in radians a second.
    mean_motion: f64,
    /// The mean anomaly at time zero.
    phase: f64,
    /// The semi-major axis as a vector, which points to periapsis.
    major: DVec3,
    /// The semi-minor axis as a vector, a quarter turn after periapsis.
    minor: DVec3,
}

/// The position, velocity and acceleration of a body at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Kinematics {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
}

impl Orbit {
    /// Creates an orbit that runs anticlockwise about the Y axis of `plane`, with periapsis along
    /// its X axis.
    pub(super) fn new(
        parent_mu: f64,
        semi_major_axis: f64,
        eccentricity: f64,
        plane: DQuat,
        phase: f64,
    ) -> Self {
        let semi_minor_axis = semi_major_axis * (1.0 - eccentricity * eccentricity).sqrt();
        Self {
            semi_major_axis,
            eccentricity,
            mean_motion: (parent_mu / semi_major_axis).sqrt() / semi_major_axis,
            phase,
            major: plane * DVec3::X * semi_major_axis,
            minor: plane * DVec3::NEG_Z * semi_minor_axis,
        }
    }

    /// The position and motion relative to the parent at `time`.
    pub(crate) fn at(&self, time: f64) -> Kinematics {
        let e = self.eccentricity;
        let (sin, cos) = eccentric_anomaly(self.phase + self.mean_motion * time, e);
        let axis_over_distance = 1.0 / (1.0 - e * cos);
        let position = self.major * (cos - e) + self.minor * sin;
        let rate = self.mean_motion * axis_over_distance;
        Kinematics {
            position,
            velocity: (self.minor * cos - self.major * sin) * rate,
            acceleration: position * (-rate * rate * axis_over_distance),
        }
    }

    /// The point of the ellipse at an eccentric anomaly.
    pub(crate) fn point(&self, anomaly: f64) -> DVec3 {
        let (sin, cos) = libm::sincos(anomaly);
        self.major * (cos - self.eccentricity) + self.minor * sin
    }

    pub(crate) fn normal(&self) -> DVec3 {
        self.major.cross(self.minor).normalize()
    }

    pub(crate) fn periapsis(&self) -> f64 {
        self.semi_major_axis * (1.0 - self.eccentricity)
    }

    /// A lower bound on the distance from the orbit to a point that is `distance` from the parent.
    /// This needs no trigonometry, so a search can rule out most bodies without locating them.
    pub(crate) fn least_gap(&self, distance: f64) -> f64 {
        (distance - self.semi_major_axis).abs() - self.semi_major_axis * self.eccentricity
    }
}

/// Returns the sine and cosine of the `E` that solves Kepler's equation, `M = E - e sin E`.
///
/// `E` is within `e` of `M`, so one call to `sincos` is enough. The sine and cosine of the small
/// difference come from their Taylor series.
fn eccentric_anomaly(mean_anomaly: f64, e: f64) -> (f64, f64) {
    let (sin_mean, cos_mean) = libm::sincos(mean_anomaly);
    let (mut sin, mut cos, mut delta) = (sin_mean, cos_mean, 0.0);
    for _ in 0..NEWTON_STEPS {
        delta -= (delta - e * sin) / (1.0 - e * cos);
        let square = delta * delta;
        let sin_delta =
            delta * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
        let cos_delta = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
        sin = sin_mean * cos_delta + cos_mean * sin_delta;
        cos = cos_mean * cos_delta - sin_mean * sin_delta;
    }
    (sin, cos)
}

impl std::ops::Add for Kinematics {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            position: self.position + other.position,
            velocity: self.velocity + other.velocity,
            acceleration: self.acceleration + other.acceleration,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orbits_obey_newtons_law_of_gravity() {
        let mu = 3e11;
        let orbit = Orbit::new(mu, 2e6, MAX_ECCENTRICITY, DQuat::from_rotation_x(0.4), 1.0);
        for step in 0..100 {
            let time = f64::from(step) * 777.0;
            let [before, now, after] = [-0.1, 0.0, 0.1].map(|shift| orbit.at(time + shift));
            let gravity = now.position * -mu / now.position.length().powi(3);
            assert!(((after.position - before.position) / 0.2).distance(now.velocity) < 1e-6);
            assert!(((after.velocity - before.velocity) / 0.2).distance(gravity) < 1e-9);
            assert!(now.acceleration.distance(gravity) < 1e-12);
        }
    }
}
