//! The symplectic step: kick, drift, kick.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Motion {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
}

impl Motion {
    /// One leapfrog step from the `acceleration` here, asking `field` for that where it ends.
    ///
    /// It is second order and reversible, so an orbit's energy wobbles but never drifts.
    pub(super) fn leapfrog(
        self,
        acceleration: DVec3,
        seconds: f64,
        field: impl FnOnce(DVec3) -> DVec3,
    ) -> (Self, DVec3) {
        let drifted = self.kick(acceleration, seconds / 2.0).drift(seconds);
        let acceleration = field(drifted.position);
        (drifted.kick(acceleration, seconds / 2.0), acceleration)
    }

    fn kick(self, acceleration: DVec3, seconds: f64) -> Self {
        Self { velocity: self.velocity + acceleration * seconds, ..self }
    }

    fn drift(self, seconds: f64) -> Self {
        Self { position: self.position + self.velocity * seconds, ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::flight::TICK;

    const MU: f64 = 1.4e8;
    const RADIUS: f64 = 7e3;

    fn gravity(position: DVec3) -> DVec3 {
        position * (-MU / (position.length_squared() * position.length()))
    }

    fn circular() -> Motion {
        Motion { position: DVec3::X * RADIUS, velocity: DVec3::Y * (MU / RADIUS).sqrt() }
    }

    fn period() -> f64 {
        TAU * (RADIUS.powi(3) / MU).sqrt()
    }

    fn path(start: Motion, seconds: f64) -> impl Iterator<Item = Motion> {
        let step = move |&(motion, acceleration): &(Motion, DVec3)| {
            Some(motion.leapfrog(acceleration, seconds, gravity))
        };
        std::iter::successors(Some((start, gravity(start.position))), step)
            .map(|(motion, _)| motion)
    }

    #[test]
    fn energy_holds_to_a_millionth_over_a_thousand_orbits() {
        let energy = |m: Motion| m.velocity.length_squared() / 2.0 - MU / m.position.length();
        let ticks = (1000.0 * period() / TICK) as usize;
        let drift = path(circular(), TICK)
            .take(ticks)
            .map(|m| (energy(m) / energy(circular()) - 1.0).abs());
        assert!(drift.fold(0.0, f64::max) < 1e-6);
    }

    #[test]
    fn halving_the_step_quarters_the_error() {
        let error = |steps: usize| {
            // A quarter turn. Over a whole one, even a first-order method's errors cancel.
            let end = path(circular(), period() / (4 * steps) as f64).nth(steps).unwrap();
            end.position.distance(DVec3::Y * RADIUS)
        };
        for steps in [200, 400, 800] {
            assert!((error(steps) / error(2 * steps) - 4.0).abs() < 0.05);
        }
    }

    #[test]
    fn time_runs_backwards_to_the_start() {
        let start = Motion { velocity: circular().velocity * 0.7, ..circular() };
        let end = path(start, TICK).nth(50_000).unwrap();
        assert!(path(end, -TICK).nth(50_000).unwrap().position.distance(start.position) < 1e-6);
    }
}
