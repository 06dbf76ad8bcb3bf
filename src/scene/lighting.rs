//! Sunlight, and the diffuse and specular terms that every lit surface uses.

use glam::{DVec3, Vec3A};

use super::color_gradient::{self, ColorGradient};
use super::ramp::{Ramp, ramp};
use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::raster::{Rgb, rgb};
use crate::universe::{Neighbourhood, STAR_RADII};

/// The ambient light of open space, which is dark but leaves shapes readable.
pub(super) const STARLIGHT: Rgb = rgb(0x283148);

/// The light that falls on a point in each lane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lighting {
    /// A unit vector towards the sun.
    pub(super) to_sun: Vec3A,
    /// The direct light on a surface that faces the sun.
    pub(super) sun: Vec3x16,
    /// The light from the sky or the stars on a surface that faces `up`.
    pub(super) ambient: Vec3x16,
    pub(super) up: Vec3x16,
    pub(super) moon: Moonlight,
}

/// The light that gives things their shape at night. It casts no shadows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moonlight {
    /// A unit vector towards the source.
    pub(super) direction: Vec3A,
    pub(super) color: Rgb,
}

/// A directional light.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sunlight {
    /// A unit vector towards the source.
    pub(super) direction: Vec3A,
    pub(super) color: Rgb,
    /// In radians. It sets the width of penumbras.
    pub(super) angular_radius: f32,
}

impl Lighting {
    pub(super) fn in_space(sun: Sunlight) -> Self {
        Self {
            to_sun: sun.direction,
            sun: splat(sun.color),
            ambient: splat(STARLIGHT),
            up: splat(-sun.direction),
            moon: Moonlight::default(),
        }
    }

    /// The light that a matt white surface with this unit normal reflects.
    #[inline(always)]
    pub(super) fn diffuse(&self, normal: &Vec3x16) -> Vec3x16 {
        /// The share of the ambient light that a vertical wall gets, and what facing up adds to it.
        const AMBIENT_SIDEWAYS: f32 = 0.7;
        const AMBIENT_UPWARD: f32 = 0.3;
        /// Moonlight reaches this far round a shape, as a cosine, so that nothing at night is lost in its own shade.
        const MOON_WRAP: f32 = 0.45;
        let moonlit =
            (normal.dot(self.moon.direction) + MOON_WRAP).at_least(0.0) * (1.0 / (1.0 + MOON_WRAP));
        self.sun * normal.dot(self.to_sun).at_least(0.0)
            + splat(self.moon.color) * moonlit
            + self.ambient * (AMBIENT_SIDEWAYS + AMBIENT_UPWARD * normal.dot(self.up))
    }

    /// The Blinn-Phong highlight, in `0..=1`. It approximates `cos^shininess` of the angle between
    /// the normal and the half vector by `(1 - shininess (1 - cos) / 4)⁴`.
    #[inline(always)]
    pub(super) fn specular(
        &self,
        normal: &Vec3x16,
        ray: &Vec3x16,
        shininess: impl Into<F32x16>,
    ) -> F32x16 {
        let deviation = 1.0 - normal.dot((splat(self.to_sun) - *ray).normalize());
        (1.0 - deviation * shininess.into() * 0.25).at_least(0.0).squared().squared()
    }
}

impl Sunlight {
    /// The light at `point`, in the sector's axes. All the nearby stars are averaged into one
    /// source, weighted by the fourth power of their angular radii, so the light never jumps
    /// between them.
    pub(super) fn at(neighbourhood: &Neighbourhood, point: DVec3) -> Self {
        /// The eye adapts, so every planet is lit equally brightly, and with mostly white light.
        const BRIGHTNESS: f32 = 1.25;
        const STAR_TINT: f32 = 0.36;
        /// How far the star's light replaces the galaxy's glow, by its angular radius in radians.
        const STAR_DOMINANCE: Ramp = ramp(0.001, 0.006);
        const GALACTIC_GLOW: Rgb = rgb(0x6c7896);

        // The sums start with a faint white light, so that they are defined where there is no star.
        let mut total_weight = STAR_DOMINANCE.zero_at.powi(4);
        let (mut direction, mut color) = (Vec3A::Y * total_weight, Rgb::ONE * total_weight);
        let mut angular_radius = 0.0_f32;
        for placed in neighbourhood.systems() {
            let Some(star) = placed.system.star() else { continue };
            let offset = (placed.centre - point).as_vec3a();
            let size = star.radius as f32 / offset.length().max(star.radius as f32);
            let weight = (size * size) * (size * size);
            direction += offset.normalize_or_zero() * weight;
            color += star_color(star.radius) * weight;
            total_weight += weight;
            angular_radius = angular_radius.max(size);
        }
        let color = Rgb::ONE.lerp(color / total_weight, STAR_TINT) * BRIGHTNESS;
        Self {
            direction: direction.normalize_or(Vec3A::Y),
            color: GALACTIC_GLOW.lerp(color, STAR_DOMINANCE.at_scalar(angular_radius)),
            angular_radius,
        }
    }
}

/// The colour of a star with this radius in metres.
pub(super) fn star_color(radius: f64) -> Rgb {
    const SMALLEST_TO_LARGEST: ColorGradient =
        &[0xff8a50, 0xffb870, 0xffe0a8, 0xfff6e0, 0xfff6e0, 0xe4ecff, 0xa8c4ff];
    let fraction = (radius - STAR_RADII.start) / (STAR_RADII.end - STAR_RADII.start);
    color_gradient::sample(SMALLEST_TO_LARGEST, fraction as f32)
}
