//! The amount of air along a ray, in closed form.
//!
//! Density is `u⁴` with `u = (top² - r²) / (top² - 1)`, the law that also slows the ship. Measure
//! `s` along a ray from its closest approach to the centre, and let `c` be the `s` at which it
//! leaves the air. Then `u = (c² - s²) / (top² - 1)`, a polynomial, so both the amount of air along
//! any stretch and the place of its centre of mass have closed forms.

use glam::Vec3A;

use crate::math::simd::{F32x16, Vec3x16, splat};

/// Air or fog that thins from sea level to nothing.
pub(super) struct AirShell {
    /// The radius at which it ends.
    pub(super) top: f32,
    /// Density divided by `(c² - s²)⁴`, scaled so that shallow and tall shells look equally deep.
    density_scale: f32,
}

/// The air along part of a ray.
#[derive(Debug)]
pub(super) struct AirColumn {
    /// The amount of air, in radii of air at sea-level density.
    pub(super) depth: F32x16,
    /// The distance from the eye to the column's centre of mass.
    pub(super) centroid: F32x16,
}

impl AirShell {
    pub(super) fn new(top: f32) -> Self {
        /// For a solid world's air, this brings the density at sea level to 1.
        const NORMALISATION: f32 = 0.75;
        Self { top, density_scale: NORMALISATION / (top * top - 1.0).powf(4.5) }
    }

    /// The air in the first `length` of rays from `eye`.
    #[inline(always)]
    pub(super) fn column(&self, eye: Vec3A, ray: &Vec3x16, length: F32x16) -> AirColumn {
        let start = ray.dot(eye);
        let c2 = (self.top * self.top - splat(eye).reject(*ray).length_squared()).at_least(0.0);
        let c = c2.sqrt();
        let from = start.at_least(-c).at_most(c);
        let to = (start + length).at_least(from).at_most(c);
        let mass = (mass_integral(to, c2) - mass_integral(from, c2)).at_least(1e-12);
        let moment = moment_integral(to, c2) - moment_integral(from, c2);
        let centroid = (moment / mass).at_least(from).at_most(to);
        AirColumn { depth: mass * self.density_scale, centroid: centroid - start }
    }
}

/// The integral of `(c² - s²)⁴` with respect to `s`.
#[inline(always)]
fn mass_integral(s: F32x16, c2: F32x16) -> F32x16 {
    let (s2, c4) = (s * s, c2 * c2);
    let inner = (s2 * (1.0 / 9.0) - c2 * (4.0 / 7.0)) * s2 + c4 * (6.0 / 5.0);
    s * ((inner * s2 - c4 * c2 * (4.0 / 3.0)) * s2 + c4 * c4)
}

/// The integral of `s (c² - s²)⁴` with respect to `s`.
#[inline(always)]
fn moment_integral(s: F32x16, c2: F32x16) -> F32x16 {
    (c2 - s * s).squared().squared() * (c2 - s * s) * -0.1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::{Rng, Sector, Universe};

    #[test]
    fn the_closed_form_matches_marching_through_the_air_that_the_ship_feels() {
        let universe = Universe::new(42);
        let bodies = Sector::ORIGIN.outward(2).flat_map(|sector| universe.system(sector).bodies);
        let mut rng = Rng::from_seed(1);
        let mut compared = 0;
        for body in bodies.filter(|body| body.pressure.is_some() && body.is_solid()).take(300) {
            let (eye, ray) = (rng.direction() * rng.range(1.0..1.5), rng.direction());
            let (length, steps) = (rng.range(0.01..1.5), 4000);
            let samples =
                (0..steps).map(|step| length * (f64::from(step) + 0.5) / f64::from(steps));
            let density = |at: f64| {
                body.air_density((eye + ray * at).length() * body.radius) / body.pressure.unwrap()
            };
            let (sum, moment) = samples.fold((0.0, 0.0), |(sum, moment), at| {
                (sum + density(at), moment + at * density(at))
            });
            let depth = (sum * length / f64::from(steps)) as f32;

            let column = AirShell::new((body.atmosphere_radius() / body.radius) as f32).column(
                eye.as_vec3a(),
                &splat(ray.as_vec3a()),
                (length as f32).into(),
            );
            assert!((column.depth.lane(0) - depth).abs() < 1e-4 + 1e-3 * depth);
            if depth > 0.01 {
                assert!((column.centroid.lane(0) - (moment / sum) as f32).abs() < 0.005);
                compared += 1;
            }
        }
        assert!(compared > 20);
    }
}
