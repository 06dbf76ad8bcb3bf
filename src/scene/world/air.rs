//! Air: the rim seen from space, the haze on far ridges and the sky overhead are all one integral.
//!
//! Density is `u⁴` with `u = (top² - r²) / (top² - 1)`, the law that also slows the ship. Measure
//! `s` along a ray from its closest approach to the centre, and let `c` be the `s` at which it
//! leaves the air. Then `u = (c² - s²) / (top² - 1)`, a polynomial, so both the amount of air along
//! any stretch and the place of its centre of mass have closed forms. The amount sets the opacity;
//! the height of the sun at that place sets the colour.

use glam::Vec3A;

use super::World;
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat, widest};
use crate::raster::Seen;
use crate::universe::{Body, MAX_RELIEF};

/// Opacity for each radius of air at sea level: in front of a surface and in front of space, each as
/// seen from orbit and from the ground. A real sky is a thousand times deeper than its mountains
/// are far. These worlds are too small for that, so the sky is thickened as the eye sinks into it.
const VEIL: f32 = 1.1;
const HAZE: f32 = 2.2;
const RIM: f32 = 3.0;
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
    depth: Wide,
    /// The distance to its centre of mass.
    middle: Wide,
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

    /// The air in the first `length` of rays from `eye`.
    #[inline(always)]
    fn column(&self, eye: Vec3A, ray: &Wide3, length: Wide) -> Column {
        let start = ray.dot(eye);
        let c2 = (self.top * self.top - splat(eye).across(*ray).length_squared()).at_least(0.0);
        let c = c2.sqrt();
        let from = start.at_least(-c).at_most(c);
        let to = (start + length).at_least(from).at_most(c);
        let total = (amount(to, c2) - amount(from, c2)).at_least(1e-12);
        let middle = ((moment(to, c2) - moment(from, c2)) / total).at_least(from).at_most(to);
        Column { depth: total * self.scale, middle: middle - start }
    }
}

/// The integral of `(c² - s²)⁴` by `s`.
#[inline(always)]
fn amount(s: Wide, c2: Wide) -> Wide {
    let (s2, c4) = (s * s, c2 * c2);
    let inner = (s2 * (1.0 / 9.0) - c2 * (4.0 / 7.0)) * s2 + c4 * (6.0 / 5.0);
    s * ((inner * s2 - c4 * c2 * (4.0 / 3.0)) * s2 + c4 * c4)
}

/// That of `s (c² - s²)⁴`.
#[inline(always)]
fn moment(s: Wide, c2: Wide) -> Wide {
    (c2 - s * s).squared().squared() * (c2 - s * s) * -0.1
}

impl World<'_> {
    /// Lays on the air, and the clouds in it, that lie in the first `distance` of rays.
    pub(super) fn veil_with_air(&self, air: &Air, seen: &mut Seen, ray: &Wide3, distance: Wide) {
        widest!({
            let column = air.column(self.eye, ray, distance);
            let (color, daylight) = self.air_color(&column, ray);
            let haze = air.pressure * (VEIL + (HAZE - VEIL) * air.immersion);

            // A batch of rays ends either all on this world or all beyond it.
            let end = ray.lane(0) * distance.lane(0) + self.eye;
            if end.length() > 1.0 + 2.0 * MAX_RELIEF {
                let rim = column.depth * (RIM * air.pressure);
                let sky = column.depth * (SKY * air.immersion * air.immersion);
                // A bright sky outshines what is behind it, but moons and the stars of night show through.
                seen.light =
                    seen.light * (1.0 - opacity(rim + sky * 0.25)) + color * opacity(rim + sky);
                seen.clarity *= 1.0 - opacity(rim + 3.0 * sky * daylight);
            } else {
                seen.cover(color, opacity(column.depth * haze));
            }

            if let Some(cloud) = self.cloud(ray, distance) {
                // From above there is little air in front of a cloud, and no need to ask how much.
                let before = if air.immersion > 0.0 {
                    air.column(self.eye, ray, cloud.distance).depth
                } else {
                    Wide::ZERO
                };
                let before = before * air.immersion + column.depth * (0.4 - 0.4 * air.immersion);
                seen.cover(cloud.light.lerp(color, opacity(before * haze)), cloud.opacity);
            }
        })
    }

    /// The light that a column of air scatters to the eye, and how much of that is day.
    #[inline(always)]
    fn air_color(&self, column: &Column, ray: &Wide3) -> (Wide3, Wide) {
        const NIGHT: f32 = 0.012;
        let sky = &self.palette.sky;
        let middle = *ray * column.middle + self.eye;
        let sun_height = self.sun_height(&middle, &middle.normalize());
        let sunward = 0.5 + 0.5 * ray.dot(self.sun.direction);
        let halo = sunward.squared().squared().squared();

        let pale = column.depth.ease(PALING.start, PALING.end);
        let dusk = sun_height.ease(0.62, 0.12) * (0.3 + 0.7 * sunward.squared());
        let low = splat(sky.horizon).lerp(splat(sky.dusk) * (0.8 + 0.6 * halo), dusk);
        let color =
            splat(sky.zenith).lerp(low, (pale + 0.12 * halo + 0.5 * dusk * pale).at_most(1.0));
        let daylight =
            sun_height.ease_by(-0.32, 0.6 - 0.4 * pale * sunward) * self.sun_past_others(&middle);
        (color * (self.sun.color * 0.78) * daylight + sky.zenith * NIGHT, daylight)
    }
}

/// About `1 - exp(-depth)`, for a fraction of the cost.
#[inline(always)]
pub(super) fn opacity(depth: Wide) -> Wide {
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

            let column = Air::new(&body, 2.0).unwrap().column(
                eye.as_vec3a(),
                &splat(ray.as_vec3a()),
                (length as f32).into(),
            );
            assert!((column.depth.lane(0) - depth).abs() < 1e-4 + 1e-3 * depth);
            if depth > 0.01 {
                assert!((column.middle.lane(0) - (moment / sum) as f32).abs() < 0.005);
                compared += 1;
            }
        }
        assert!(compared > 20);
    }
}
