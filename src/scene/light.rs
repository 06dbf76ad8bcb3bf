//! Starlight, and the light that falls on things near the ship.

use glam::{DVec3, Vec3A};

use super::gradient::{self, Gradient};
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat};
use crate::raster::{Rgb, rgb};
use crate::universe::{Locale, STAR_RADII};

/// From the smallest star to the largest.
const STAR_COLORS: Gradient =
    &[0xff8a50, 0xffb870, 0xffe0a8, 0xfff6e0, 0xfff6e0, 0xe4ecff, 0xa8c4ff];

/// The eye adapts, so every planet is lit as brightly, and mostly white.
const EXPOSURE: f32 = 1.25;
const TINT: f32 = 0.3;

/// Angular radii between which a star stops lighting things, and the galaxy's glow is all there is.
const FADING: std::ops::Range<f32> = 0.001..0.006;
const GALAXY: Rgb = rgb(0x6c7896);

/// Light from one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sunlight {
    /// A unit vector towards the source.
    pub(super) direction: Vec3A,
    pub(super) color: Rgb,
    /// Radians.
    pub(super) angular_radius: f32,
}

/// The light at a spot in each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lighting {
    /// A unit vector.
    pub(super) sunward: Vec3A,
    pub(super) sun: Wide3,
    /// From the sky or the stars, on a surface that faces `up`.
    pub(super) ambient: Wide3,
    pub(super) up: Wide3,
}

pub(super) fn star_color(radius: f64) -> Rgb {
    let share = (radius - STAR_RADII.start) / (STAR_RADII.end - STAR_RADII.start);
    gradient::sample(STAR_COLORS, share as f32)
}

impl Sunlight {
    /// The light at `point`: all the nearby stars', as if from one place, so it never jumps.
    pub(super) fn at(locale: &Locale, point: DVec3) -> Self {
        let faintest = FADING.start.powi(4);
        let mut sum = (Vec3A::Y * faintest, Rgb::ONE * faintest, faintest, 0.0_f32);
        for site in locale.sites() {
            let Some(star) = site.system.star() else { continue };
            let way = (site.centre - point).as_vec3a();
            let size = star.radius as f32 / way.length().max(star.radius as f32);
            let weight = (size * size) * (size * size);
            let direction = way.normalize_or_zero() * weight;
            sum = (
                sum.0 + direction,
                sum.1 + star_color(star.radius) * weight,
                sum.2 + weight,
                sum.3.max(size),
            );
        }
        let (direction, color, weight, angular_radius) = sum;
        let color = Rgb::ONE.lerp(color / weight, TINT) * EXPOSURE;
        Self {
            direction: direction.normalize_or(Vec3A::Y),
            color: GALAXY.lerp(color, ease(FADING.start, FADING.end, angular_radius)),
            angular_radius,
        }
    }
}

impl Lighting {
    /// What the stars alone give: dark, but readable.
    pub(super) const STARLIGHT: Rgb = rgb(0x283148);

    pub(super) fn in_space(sun: Sunlight) -> Self {
        Self {
            sunward: sun.direction,
            sun: splat(sun.color),
            ambient: splat(Self::STARLIGHT),
            up: splat(-sun.direction),
        }
    }

    /// The light that falls on a matt surface with this unit normal.
    #[inline(always)]
    pub(super) fn on(&self, normal: &Wide3) -> Wide3 {
        self.sun * normal.dot(self.sunward).at_least(0.0)
            + self.ambient * (0.7 + 0.3 * normal.dot(self.up))
    }

    /// The highlight that a ray sees, in `0..=1`: about the cosine of its miss to the power of `polish`.
    #[inline(always)]
    pub(super) fn glint(&self, normal: &Wide3, ray: &Wide3, polish: impl Into<Wide>) -> Wide {
        let miss = 1.0 - normal.dot((splat(self.sunward) - *ray).normalize());
        (1.0 - miss * polish.into() * 0.25).at_least(0.0).squared().squared()
    }
}
