//! The leapfrog integrator, in its kick-drift-kick form.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PhaseState {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
}

impl PhaseState {
    /// Takes one step, given the `acceleration` at the start. `field` gives the acceleration at the
    /// end position, which is also returned.
    ///
    /// The method is second order and symplectic, so an orbit's energy oscillates but never drifts.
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

    fn circular() -> PhaseState {
        PhaseState { position: DVec3::X * RADIUS, velocity: DVec3::Y * (MU / RADIUS).sqrt() }
    }

    fn period() -> f64 {
        TAU * (RADIUS.powi(3) / MU).sqrt()
    }

    fn path(start: PhaseState, seconds: f64) -> impl Iterator<Item = PhaseState> {
        let step = move |&(motion, acceleration): &(PhaseState, DVec3)| {
            Some(motion.leapfrog(acceleration, seconds, gravity))
        };
        std::iter::successors(Some((start, gravity(start.position))), step)
            .map(|(motion, _)| motion)
    }

    #[test]
    fn energy_holds_to_a_millionth_over_a_thousand_orbits() {
        let energy = |m: PhaseState| m.velocity.length_squared() / 2.0 - MU / m.position.length();
        let ticks = (1000.0 * period() / TICK) as usize;
        let drift = path(circular(), TICK)
            .take(ticks)
            .map(|m| (energy(m) / energy(circular()) - 1.0).abs());
        assert_eq!(drift.filter(|&error| error < 1e-6).count(), ticks);
    }

    #[test]
    fn halving_the_step_quarters_the_error() {
        let error = |steps: usize| {
            // Use a quarter turn, because over a whole turn even a first-order method's errors
            // cancel.
            let end = path(circular(), period() / (4 * steps) as f64).nth(steps).unwrap();
            end.position.distance(DVec3::Y * RADIUS)
        };
        for steps in [200, 400, 800] {
            assert!((error(steps) / error(2 * steps) - 4.0).abs() < 0.05);
        }
    }

    #[test]
    fn time_runs_backwards_to_the_start() {
        let start = PhaseState { velocity: circular().velocity * 0.7, ..circular() };
        let end = path(start, TICK).nth(50_000).unwrap();
        assert!(path(end, -TICK).nth(50_000).unwrap().position.distance(start.position) < 1e-6);
    }
}
