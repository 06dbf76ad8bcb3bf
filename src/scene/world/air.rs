//! Air: the rim seen from space, the haze on far ridges and the sky overhead are all one integral.
//!
//! Density is `u⁴` with `u = (top² - r²) / (top² - 1)`, the law that also slows the ship. Measure
//! `s` along a ray from its closest approach to the centre, and let `c` be the `s` at which it
//! leaves the air. Then `u = (c² - s²) / (top² - 1)`, a polynomial, so both the amount of air along
//! any stretch and the place of its centre of mass have closed forms. The amount sets the opacity;
//! the height of the sun at that place sets the colour.

use glam::Vec3A;

use super::World;
use crate::raster::Rgb;
use crate::scene::stage::Seen;
use crate::universe::{Body, MAX_RELIEF, ease};

/// Opacity for each radius of air at sea level: in front of a surface, and in front of space as
/// seen from orbit and from the ground. A real sky is a thousand times deeper than its mountains
/// are far. These worlds are too small for that, so the sky is thickened as the eye sinks into it.
const HAZE: f32 = 2.0;
const RIM: f32 = 3.2;
const SKY: f32 = 60.0;

/// Radii of air between which its colour pales from the zenith's to the horizon's.
const PALING: std::ops::Range<f32> = 0.03..0.36;

pub(super) struct Air {
    top: f32,
    /// Density over `(c² - s²)⁴`, scaled so that thin and thick atmospheres look equally deep.
    scale: f32,
    pressure: f32,
    /// How deep the eye is: 0 above the air, 1 near the ground.
    pub(super) immersion: f32,
}

/// The air along part of a ray.
#[derive(Debug)]
struct Column {
    /// Radii of air at sea-level density.
    depth: f32,
    /// The distance to its centre of mass.
    middle: f32,
}

impl Air {
    /// The air of a body, if it has any, for an eye `distance` radii from its centre.
    pub(super) fn new(body: &Body, distance: f32) -> Option<Self> {
        let pressure = body.pressure? as f32;
        let top = (body.air_top() / body.radius) as f32;
        let thickness = top * top - 1.0;
        let immersion = ease(top, 1.0 + 0.2 * (top - 1.0), distance);
        Some(Self { top, scale: 0.75 / thickness.powf(4.5), pressure, immersion })
    }

    /// The air in the first `length` of a ray from `eye`, if there is any.
    #[inline]
    fn column(&self, eye: Vec3A, ray: Vec3A, length: f32) -> Option<Column> {
        let (start, c2) = (eye.dot(ray), self.top * self.top - eye.cross(ray).length_squared());
        let c = c2.max(0.0).sqrt();
        let (from, to) = (start.max(-c), (start + length).min(c));
        if from >= to {
            return None;
        }
        let amount = |s: f32| {
            let s2 = s * s;
            let inner = (s2 * (1.0 / 9.0) - c2 * (4.0 / 7.0)) * s2 + c2 * c2 * (6.0 / 5.0);
            s * ((inner * s2 - c2 * c2 * c2 * (4.0 / 3.0)) * s2 + (c2 * c2) * (c2 * c2))
        };
        let moment = |s: f32| {
            let u = c2 - s * s;
            (u * u) * (u * u) * u * -0.1
        };
        let total = (amount(to) - amount(from)).max(1e-12);
        let middle = ((moment(to) - moment(from)) / total).clamp(from, to);
        Some(Column { depth: total * self.scale, middle: middle - start })
    }
}

impl World<'_> {
    /// Lays on the air, and the clouds in it, that lie in the first `distance` of a ray.
    #[inline]
    pub(super) fn veil_with_air(&self, air: &Air, seen: &mut Seen, ray: Vec3A, distance: f32) {
        let Some(column) = air.column(self.eye, ray, distance) else { return };
        let (color, daylight) = self.air_color(&column, ray);
        let haze = |depth: f32| opacity(depth * HAZE * air.pressure);

        let is_sky = (self.eye + ray * distance.min(1e6)).length() > 1.0 + 2.0 * MAX_RELIEF;
        if is_sky {
            let rim = column.depth * RIM * air.pressure;
            let sky = column.depth * SKY * air.immersion * air.immersion;
            // A bright sky outshines what is behind it, but moons and the stars of night show through.
            let behind = seen.light * (1.0 - opacity(rim)) * (1.0 - 0.6 * opacity(sky));
            seen.light = behind + color * opacity(rim + sky);
            seen.clarity *= 1.0 - opacity(rim + 2.0 * sky * daylight);
        } else {
            seen.cover(color, haze(column.depth));
        }

        if let Some(cloud) = self.cloud(ray, distance) {
            let before =
                air.column(self.eye, ray, cloud.distance).map_or(0.0, |column| haze(column.depth));
            seen.cover(cloud.light.lerp(color, before), cloud.opacity);
        }
    }

    /// The light that a column of air scatters to the eye, and how much of that is day.
    #[inline]
    fn air_color(&self, column: &Column, ray: Vec3A) -> (Rgb, f32) {
        const NIGHT: f32 = 0.012;
        let sky = &self.palette.sky;
        let middle = self.eye + ray * column.middle;
        let sun_height = self.sun_height(middle, middle.normalize());
        let sunward = 0.5 + 0.5 * ray.dot(self.sun.direction);
        let sunward2 = sunward * sunward;
        let halo = (sunward2 * sunward2) * (sunward2 * sunward2);

        let pale = ease(PALING.start, PALING.end, column.depth);
        let dusk = ease(0.62, 0.12, sun_height) * (0.3 + 0.7 * sunward2);
        let low = sky.horizon.lerp(sky.dusk * (0.8 + 0.6 * halo), dusk);
        let color = sky.zenith.lerp(low, (pale + 0.12 * halo + 0.3 * dusk * pale.sqrt()).min(1.0));
        let daylight = ease(-0.32, 0.2 + 0.4 * (1.0 - pale * sunward), sun_height)
            * self.sun_past_others(middle);
        (
            color * self.sun.color * (0.78 * daylight) + sky.zenith.lerp(sky.horizon, pale) * NIGHT,
            daylight,
        )
    }
}

/// About `1 - exp(-depth)`, for a fraction of the cost.
#[inline]
pub(super) fn opacity(depth: f32) -> f32 {
    1.0 - 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + depth * 0.24)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::{Dice, Sector, Universe};

    #[test]
    fn the_closed_form_matches_marching_through_the_air_that_the_ship_feels() {
        let universe = Universe::new(42);
        let bodies = Sector::ORIGIN.outward(2).flat_map(|sector| universe.system(sector).bodies);
        let mut dice = Dice::loose(1);
        let mut compared = 0;
        for body in bodies.filter(|body| body.pressure.is_some() && body.is_solid()).take(300) {
            let (eye, ray) = (dice.direction() * dice.range(1.0..1.5), dice.direction());
            let (length, steps) = (dice.range(0.01..1.5), 4000);
            let samples =
                (0..steps).map(|step| length * (f64::from(step) + 0.5) / f64::from(steps));
            let density = |at: f64| {
                body.air_density((eye + ray * at).length() * body.radius) / body.pressure.unwrap()
            };
            let (sum, moment) = samples.fold((0.0, 0.0), |(sum, moment), at| {
                (sum + density(at), moment + at * density(at))
            });
            let depth = (sum * length / f64::from(steps)) as f32;

            let column =
                Air::new(&body, 2.0).unwrap().column(eye.as_vec3a(), ray.as_vec3a(), length as f32);
            assert!(
                (column.as_ref().map_or(0.0, |column| column.depth) - depth).abs()
                    < 1e-4 + 1e-3 * depth
            );
            if depth > 0.01 {
                assert!((column.unwrap().middle - (moment / sum) as f32).abs() < 0.005);
                compared += 1;
            }
        }
        assert!(compared > 20);
    }
}
