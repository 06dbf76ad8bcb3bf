//! A planet's rings: a thin, striped, translucent sheet over the equator.

use super::eclipse::Occluder;
use super::globe::Globe;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Rgb, rgb};
use crate::scene::lighting::STARLIGHT;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Rings;

/// A ray that runs along the ring plane is cut off at this distance, to keep it finite.
const MAX_DISTANCE: f32 = 1e4;

#[derive(Clone, Copy)]
pub(super) struct PlanetRings {
    inner_radius: f32,
    width: f32,
}

/// The rings where rays pass through their plane.
pub(super) struct RingCrossing {
    pub(super) light: Vec3x16,
    pub(super) opacity: F32x16,
    /// 1 where the crossing is on the far side of the planet and its air, and 0 elsewhere.
    pub(super) is_behind: F32x16,
}

/// The rings at some distance from the planet's centre.
struct RingSample {
    /// From 0 for dark dust to 1 for bright ice.
    iciness: F32x16,
    opacity: F32x16,
}

impl PlanetRings {
    pub(super) fn new(globe: &Globe, rings: Rings) -> Self {
        Self {
            inner_radius: rings.inner as f32 * globe.metre,
            width: (rings.outer - rings.inner) as f32 * globe.metre,
        }
    }

    /// The rings that rays meet within the distance `limit`. `None` if every ray misses them.
    #[inline(always)]
    pub(super) fn crossing(
        &self,
        globe: &Globe,
        ray: &Vec3x16,
        limit: F32x16,
    ) -> Option<RingCrossing> {
        const ICE: Rgb = rgb(0xffe8b4);
        const DUST: Rgb = rgb(0x98602c);
        /// The rest of both colours comes from the planet's own.
        const OWN_SHARE: f32 = 0.45;
        const LIT_FACE: f32 = 0.75;
        const BACKLIT_FACE: f32 = 0.4;
        const STARLIGHT_SHARE: f32 = 0.5;
        /// The rings fade near the eye, so that flying through them does not flash.
        const FADE_BY_DISTANCE: Ramp = ramp(0.0, 0.12);
        /// The blur in pixels has a fixed part, and a part that grows as a ray grazes the plane.
        const BLUR_PIXELS: f32 = 0.5;
        const GRAZING_BLUR_PIXELS: f32 = 0.4;
        const MIN_INCIDENCE: f32 = 0.05;

        let distance = (-globe.eye.y / ray.y).clamp(0.0, MAX_DISTANCE);
        let point = *ray * distance + globe.eye;
        let blur_pixels = BLUR_PIXELS + GRAZING_BLUR_PIXELS / ray.y.abs().at_least(MIN_INCIDENCE);
        let ring =
            self.sample(globe, point.length(), distance * globe.pixel_angle * blur_pixels)?;

        let is_lit_face = globe.eye.y * globe.sun.direction.y > 0.0;
        let sunlight = splat(globe.sun.color * if is_lit_face { LIT_FACE } else { BACKLIT_FACE })
            * Occluder::THIS_WORLD.sun_visibility(&globe.sun, &point);
        let colors = &globe.palette.ground;
        let albedo = splat(colors.wet.lerp(DUST, OWN_SHARE))
            .lerp(colors.dry.lerp(ICE, OWN_SHARE), ring.iciness);
        Some(RingCrossing {
            light: albedo * (sunlight + STARLIGHT * STARLIGHT_SHARE),
            opacity: ring.opacity * FADE_BY_DISTANCE.at(distance) * limit.step(distance),
            is_behind: distance.step(-ray.dot(globe.eye)),
        })
    }

    /// The share of sunlight that reaches `point` through the rings.
    #[inline(always)]
    pub(super) fn sun_transmittance(&self, globe: &Globe, point: &Vec3x16) -> F32x16 {
        const MIN_PENUMBRA: f32 = 0.02;
        const SHADOW_DARKNESS: f32 = 0.8;
        let distance = (-point.y / globe.sun.direction.y).clamp(0.0, MAX_DISTANCE);
        let penumbra = MIN_PENUMBRA + distance * globe.sun.angular_radius;
        let radius = (*point + splat(globe.sun.direction) * distance).length();
        let Some(ring) = self.sample(globe, radius, penumbra) else { return F32x16::ONE };
        1.0 - SHADOW_DARKNESS * ring.opacity * distance.step(0.0)
    }

    /// The opacity of the rings at each radius.
    pub(super) fn opacity(&self, globe: &Globe, radius: F32x16) -> F32x16 {
        self.sample(globe, radius, F32x16::ZERO).map_or(F32x16::ZERO, |ring| ring.opacity)
    }

    /// The rings at each `radius`, averaged over the length `blur`. `None` if every lane is outside
    /// them.
    fn sample(&self, globe: &Globe, radius: F32x16, blur: F32x16) -> Option<RingSample> {
        /// These five are fractions of the rings' width, from the inner edge outward.
        const INNER_FADE_END: f32 = 0.15;
        const OUTER_FADE_START: f32 = 0.98;
        const GAP_CENTRE: f32 = 0.64;
        const GAP_HALF_WIDTH: f32 = 0.045;
        const MAX_BLUR: f32 = 0.3;
        /// The gap stays fully clear until blur has widened it by this factor.
        const GAP_CONTRAST: f32 = 1.6;
        /// The share of the world's stripe pattern that is spread across the rings.
        const STRIPE_SHARE: f32 = 0.33;
        /// Finer and finer ringlets show from near by. There are this many of each size across the rings.
        const RINGLET_COUNTS: [f32; 4] = [13.0, 29.0, 47.0, 109.0];
        const RINGLET_CONTRAST: f32 = 0.13;
        const RINGLETS_BY_COUNT_BLURRED: Ramp = ramp(0.45, 0.15);
        const DUST_OPACITY: f32 = 0.62;
        const ICE_EXTRA_OPACITY: f32 = 0.36;
        simd_dispatch!({
            let fraction = (radius - self.inner_radius) / self.width;
            let blur = (blur / self.width).at_most(MAX_BLUR);
            let within_edges = fraction.smoothstep_between(0.0, INNER_FADE_END + blur)
                * fraction.smoothstep_between(1.0, OUTER_FADE_START - blur);
            if !within_edges.any() {
                return None;
            }

            let mut iciness =
                globe.palette.stripes.tone(fraction * STRIPE_SHARE, blur * STRIPE_SHARE);
            for count in RINGLET_COUNTS {
                iciness = iciness
                    + RINGLET_CONTRAST
                        * (fraction * count).wave()
                        * RINGLETS_BY_COUNT_BLURRED.at(blur * count);
            }
            let iciness = iciness.clamp(0.0, 1.0);
            let gap = (fraction - GAP_CENTRE).abs().smoothstep_between(GAP_HALF_WIDTH + blur, 0.0)
                * (GAP_CONTRAST * GAP_HALF_WIDTH / (GAP_HALF_WIDTH + blur)).at_most(1.0);
            let opacity = within_edges * (1.0 - gap) * (DUST_OPACITY + ICE_EXTRA_OPACITY * iciness);
            Some(RingSample { iciness, opacity })
        })
    }
}
