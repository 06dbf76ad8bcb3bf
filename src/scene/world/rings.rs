//! Rings: a thin, striped, partly clear sheet over the equator.

use glam::Vec3A;

use super::World;
use crate::raster::{Rgb, rgb};
use crate::scene::light::Lighting;
use crate::universe::ease;

const ICE: Rgb = rgb(0xe8dcc4);

/// Where a ray passes through the rings.
pub(super) struct Crossing {
    pub(super) distance: f32,
    pub(super) light: Rgb,
    pub(super) opacity: f32,
}

impl World<'_> {
    #[inline]
    pub(super) fn ring_crossing(&self, ray: Vec3A, limit: f32) -> Option<Crossing> {
        /// The rings thin out this near the eye, so that flying through them is no flash.
        const PARTING: f32 = 0.06;
        self.body.rings?;
        let distance = -self.eye.y / ray.y;
        if !(distance > 0.0 && distance < limit) {
            return None;
        }
        let point = self.eye + ray * distance;
        let radial = ray.dot(point.normalize_or_zero()).abs();
        let blur = distance * self.pixel_angle * (0.5 + 0.5 * radial / ray.y.abs()).min(8.0);
        let (tone, opacity) = self.ring_at(point.length(), blur)?;

        let lit_side = self.eye.y * self.sun.direction.y > 0.0;
        let sunlight = self.sun.color
            * self.sun_past((Vec3A::ZERO, 1.0), point)
            * if lit_side { 0.75 } else { 0.4 };
        let albedo = (self.palette.land.upland * 0.7).lerp(ICE, tone);
        let light = albedo * (sunlight + Lighting::STARLIGHT * 0.5);
        Some(Crossing { distance, light, opacity: opacity * ease(0.0, PARTING, distance) })
    }

    /// The share of sunlight that reaches `point` through the rings.
    #[inline]
    pub(super) fn sun_past_rings(&self, point: Vec3A) -> f32 {
        let distance = -point.y / self.sun.direction.y;
        if self.body.rings.is_none() || !(distance > 0.0 && distance < 4.0) {
            return 1.0;
        }
        let blur = 0.02 + distance * self.sun.angular_radius;
        let ring = self.ring_at((point + self.sun.direction * distance).length(), blur);
        1.0 - ring.map_or(0.0, |(_, opacity)| 0.8 * opacity)
    }

    /// The tone and opacity at a distance from the centre.
    fn ring_at(&self, radius: f32, blur: f32) -> Option<(f32, f32)> {
        /// Shares of the width: where the great gap lies, and half its breadth.
        const GAP: (f32, f32) = (0.64, 0.045);
        let rings = self.body.rings?;
        let (inner, width) =
            (rings.inner as f32 * self.metre, (rings.outer - rings.inner) as f32 * self.metre);
        let (share, blur) = ((radius - inner) / width, (blur / width).min(0.3));
        if !(0.0..1.0).contains(&share) {
            return None;
        }
        let tone = self.palette.bands.tone(share * 0.7, blur * 0.7);
        let gap = ease(GAP.1 + blur, 0.0, (share - GAP.0).abs())
            * (1.6 * GAP.1 / (GAP.1 + blur)).min(1.0);
        let edges = ease(0.0, 0.15 + blur, share) * ease(1.0, 0.98 - blur, share);
        Some((tone, edges * (1.0 - gap) * (0.62 + 0.36 * tone)))
    }
}
