//! Rings: a thin, striped, partly clear sheet over the equator.

use glam::Vec3A;

use super::World;
use crate::lanes::{Wide, Wide3, splat, widest};
use crate::raster::{Rgb, rgb};
use crate::scene::light::Lighting;
use crate::universe::Rings;

const ICE: Rgb = rgb(0xffe8b4);
const DUST: Rgb = rgb(0x98602c);

/// Where rays pass through the rings.
pub(super) struct Crossing {
    pub(super) light: Wide3,
    pub(super) opacity: Wide,
    /// 1 where that is beyond the planet and its air.
    pub(super) is_behind: Wide,
}

impl World<'_> {
    #[inline(always)]
    pub(super) fn ring_crossing(&self, ray: &Wide3, limit: Wide) -> Option<Crossing> {
        /// The rings thin out this near the eye, so that flying through them is no flash.
        const PARTING: f32 = 0.12;
        let rings = self.body.rings?;
        let distance = (-self.eye.y / ray.y).within(0.0, 1e4);
        let point = *ray * distance + self.eye;
        let blur = distance * self.pixel_angle * (0.5 + 0.4 / ray.y.abs().at_least(0.05));
        let (tone, opacity) = self.ring_at(rings, point.length(), blur)?;

        let lit_side = self.eye.y * self.sun.direction.y > 0.0;
        let sunlight = splat(self.sun.color * if lit_side { 0.75 } else { 0.4 })
            * self.sun_past((Vec3A::ZERO, 1.0), &point);
        let albedo = splat(self.palette.land.upland.lerp(DUST, 0.75)).lerp(ICE, tone);
        Some(Crossing {
            light: albedo * (sunlight + Lighting::STARLIGHT * 0.5),
            opacity: opacity * distance.ease(0.0, PARTING) * limit.above(distance),
            is_behind: distance.above(-ray.dot(self.eye)),
        })
    }

    /// The share of sunlight that reaches `point` through the rings.
    #[inline(always)]
    pub(super) fn sun_past_rings(&self, point: &Wide3) -> Wide {
        let Some(rings) = self.body.rings else { return Wide::ONE };
        let distance = (-point.y / self.sun.direction.y).within(0.0, 1e4);
        let blur = 0.02 + distance * self.sun.angular_radius;
        let ring =
            self.ring_at(rings, (*point + splat(self.sun.direction) * distance).length(), blur);
        let Some((_, opacity)) = ring else { return Wide::ONE };
        1.0 - 0.8 * opacity * distance.above(0.0)
    }

    /// The tone and opacity at distances from the centre, if any of them is within the rings.
    fn ring_at(&self, rings: Rings, radius: Wide, blur: Wide) -> Option<(Wide, Wide)> {
        /// Shares of the width: where the great gap lies, and half its breadth.
        const GAP: (f32, f32) = (0.64, 0.045);
        widest!({
            let (inner, width) =
                (rings.inner as f32 * self.metre, (rings.outer - rings.inner) as f32 * self.metre);
            let (share, blur) = ((radius - inner) / width, (blur / width).at_most(0.3));
            let edges = share.ease_by(0.0, 0.15 + blur) * share.ease_by(1.0, 0.98 - blur);
            if !edges.anywhere() {
                return None;
            }

            let tone = self.palette.bands.tone(share * 0.33, blur * 0.33);
            let gap = (share - GAP.0).abs().ease_by(GAP.1 + blur, 0.0)
                * (1.6 * GAP.1 / (GAP.1 + blur)).at_most(1.0);
            Some((tone, edges * (1.0 - gap) * (0.62 + 0.36 * tone)))
        })
    }
}
