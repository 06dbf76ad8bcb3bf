//! The Kepler ellipses that planets and moons ride.

use glam::{DQuat, DVec3};

/// Newton's method from the mean anomaly is exact to rounding by then, below this eccentricity.
const NEWTON_STEPS: usize = 3;
pub(super) const MAX_ECCENTRICITY: f64 = 0.03;

/// A nearly circular orbit about a parent body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Orbit {
    pub(crate) semi_major_axis: f64,
    pub(crate) eccentricity: f64,
    /// Radians a second.
    mean_motion: f64,
    /// The mean anomaly at time zero.
    phase: f64,
    /// The ellipse's half axes: towards periapsis, and a quarter turn on.
    major: DVec3,
    minor: DVec3,
}

/// Where something on rails is, and how that is changing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Track {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
}

impl Orbit {
    /// An orbit anticlockwise about the Y axis of `plane`, with periapsis along its X axis.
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

    /// The state relative to the parent at `time`.
    pub(crate) fn at(&self, time: f64) -> Track {
        let e = self.eccentricity;
        let (sin, cos) = eccentric_anomaly(self.phase + self.mean_motion * time, e);
        let nearness = 1.0 / (1.0 - e * cos);
        let position = self.major * (cos - e) + self.minor * sin;
        let rate = self.mean_motion * nearness;
        Track {
            position,
            velocity: (self.minor * cos - self.major * sin) * rate,
            acceleration: position * (-rate * rate * nearness),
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

    /// How near the orbit can come to a point `distance` from the parent. It takes no trigonometry,
    /// so most bodies are ruled out of a search without being located.
    pub(crate) fn least_gap(&self, distance: f64) -> f64 {
        (distance - self.semi_major_axis).abs() - self.semi_major_axis * self.eccentricity
    }
}

/// The sine and cosine of the `E` that solves Kepler's equation, `M = E - e sin E`.
///
/// `E` is within `e` of `M`, so one `sincos` serves: the small remainder is turned by its series.
fn eccentric_anomaly(mean_anomaly: f64, e: f64) -> (f64, f64) {
    let (sin_mean, cos_mean) = libm::sincos(mean_anomaly);
    let (mut sin, mut cos, mut lead) = (sin_mean, cos_mean, 0.0);
    for _ in 0..NEWTON_STEPS {
        lead -= (lead - e * sin) / (1.0 - e * cos);
        let square = lead * lead;
        let sin_lead =
            lead * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
        let cos_lead = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
        sin = sin_mean * cos_lead + cos_mean * sin_lead;
        cos = cos_mean * cos_lead - sin_mean * sin_lead;
    }
    (sin, cos)
}

impl std::ops::Add for Track {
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
    fn rails_obey_newton() {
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
