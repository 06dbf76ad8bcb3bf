//! The sea: its surface from both sides, the water as a medium, and the light that filters through
//! it.

use super::atmosphere::opacity;
use super::caustics::{self, caustics};
use super::globe::{Globe, RayHit};
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Radiance, Rgb, rgb};
use crate::scene::lighting::Lighting;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Ground;

/// The length of water that hides half of what is behind it.
const VISIBILITY_M: f32 = 38.0;
/// The length of water that hides everything behind it.
pub(super) const MAX_SIGHT_M: f32 = 8.0 * VISIBILITY_M;
/// The optical depth that lets half of the light through, which is about ln 2.
const HALVING_DEPTH: f32 = 0.7;
/// The light of a glowing reef, as seen through water.
const REEF_GLOW: Rgb = rgb(0x18c8c0);

pub(super) struct Ocean {
    /// The radius in metres at which the waves' noise is sampled. Sliding it in and out through the
    /// noise makes the waves rise and fall without a current.
    wave_radius_m: f32,
    /// How far the surf is through one of its periods.
    surf_phase: f32,
    caustic_phase: caustics::Phase,
}

/// The sea's surface at a point in each lane.
struct Waves {
    normal: Vec3x16,
    /// In about `-1..1`.
    height: F32x16,
}

impl Ocean {
    /// The sea of a world, if it has one.
    pub(super) fn new(globe: &Globe) -> Option<Self> {
        const SLIDE_M: f32 = 300.0;
        const SLIDE_S_PER_RAD: f64 = 200.0;
        const SURF_PERIOD_S: f64 = 4.5;
        globe.body.kind.has_sea().then(|| {
            let slide = SLIDE_M * libm::sin(globe.time / SLIDE_S_PER_RAD) as f32;
            Self {
                wave_radius_m: 1.0 / globe.metre + slide,
                surf_phase: (globe.time / SURF_PERIOD_S).fract() as f32,
                caustic_phase: caustics::Phase::at(globe.time),
            }
        })
    }

    /// The light from the surface seen from above, where `ground` is the sea bed under it.
    pub(super) fn shade_from_above(
        &self,
        globe: &Globe,
        ground: &Ground,
        hit: &RayHit,
        lighting: &Lighting,
    ) -> Vec3x16 {
        /// The depth in radii at which the colour is halfway from the shallows' to the deep's.
        const HALF_DEEP: f32 = 0.0019;
        /// Waves, sand and surf show only where a pixel covers few enough metres.
        const DETAIL_BY_FOOTPRINT_M: Ramp = ramp(24.0, 1.0);
        const SAND_BY_DEPTH_M: Ramp = ramp(3.0, 0.0);
        const SAND_OPACITY: f32 = 0.5;
        const SURF_OPACITY: f32 = 0.7;
        const SWELL_M: f32 = 0.45;
        /// The brightness of the reflected sky, as a share of the sunlight.
        const SKY_BRIGHTNESS: f32 = 0.5;
        const GRAZING_REFLECTANCE: f32 = 0.6;
        /// The sun's highlight is brighter at a grazing angle, and where single waves show.
        const SHININESS: f32 = 150.0;
        const HIGHLIGHT: f32 = 0.2;
        const HIGHLIGHT_GRAZING: f32 = 2.2;
        const HIGHLIGHT_ON_WAVES: f32 = 0.9;
        simd_dispatch!({
            let (colors, sky) = (&globe.palette.ground, &globe.palette.sky);
            let depth_m = globe.metres(-ground.height).at_least(0.0);
            let detail = DETAIL_BY_FOOTPRINT_M.at(globe.metres(hit.footprint));
            let deep_share = opacity(ground.height.at_most(0.0) * (-HALVING_DEPTH / HALF_DEEP));
            let mut albedo = splat(colors.shallows).lerp(colors.deep, deep_share);
            let mut normal = hit.up;
            if detail.any() {
                let waves = self.waves(globe, hit);
                let surf = self.surf(depth_m + SWELL_M * waves.height);
                normal = waves.normal;
                albedo = albedo
                    .lerp(colors.accent, SAND_OPACITY * SAND_BY_DEPTH_M.at(depth_m) * detail)
                    .lerp(1.0, SURF_OPACITY * surf * detail);
            }

            let fresnel = (1.0 - hit.ray.dot(normal).abs()).squared().squared();
            let reflected_sky = splat(sky.zenith).lerp(sky.horizon, fresnel)
                * (lighting.sun * SKY_BRIGHTNESS + lighting.ambient);
            let highlight = lighting.specular(&normal, &hit.ray, SHININESS)
                * (HIGHLIGHT + HIGHLIGHT_GRAZING * fresnel + HIGHLIGHT_ON_WAVES * detail);
            let light = (albedo * lighting.diffuse(&normal))
                .lerp(reflected_sky, GRAZING_REFLECTANCE * fresnel)
                + lighting.sun * highlight;
            if globe.has_glowing_reefs {
                light + reef_glow(ground, depth_m, lighting)
            } else {
                light
            }
        })
    }

    /// The light from the underside of the surface, given the `daylight` on top of it.
    #[inline(always)]
    pub(super) fn shade_from_below(
        &self,
        globe: &Globe,
        hit: &RayHit,
        daylight: &Lighting,
    ) -> Vec3x16 {
        /// Refraction makes the waves look steeper from below.
        const STEEPENING: f32 = 2.5;
        /// Snell's window: only steep rays leave the water, and flatter ones are reflected back
        /// into it.
        const WINDOW_BY_INCIDENCE: Ramp = ramp(0.3, 0.8);
        const SUN_BY_COSINE: Ramp = ramp(0.7, 1.0);
        const REFLECTION_BRIGHTNESS: f32 = 0.55;
        const SKY_BRIGHTNESS: f32 = 1.3;
        let normal = hit.up.lerp(self.waves(globe, hit).normal, STEEPENING).normalize();
        let sky = splat(globe.palette.sky.horizon * SKY_BRIGHTNESS)
            + SUN_BY_COSINE.at(hit.ray.dot(globe.sun.direction));
        let reflection = splat(globe.palette.ground.shallows * REFLECTION_BRIGHTNESS);
        reflection.lerp(sky, WINDOW_BY_INCIDENCE.at(hit.ray.dot(normal)))
            * daylight.diffuse(&hit.up)
    }

    /// The share of foam on water of this depth: breakers that run towards the shore, and the wash along it.
    #[inline(always)]
    fn surf(&self, depth_m: F32x16) -> F32x16 {
        const WASH_BY_DEPTH_M: Ramp = ramp(0.5, 0.1);
        const BREAKERS_BY_DEPTH_M: Ramp = ramp(3.2, 0.8);
        const DEPTH_BETWEEN_BREAKERS_M: f32 = 1.1;
        const CREST: Ramp = ramp(0.2, 0.95);
        let crest = CREST.at((depth_m / DEPTH_BETWEEN_BREAKERS_M + self.surf_phase).wave());
        WASH_BY_DEPTH_M.at(depth_m).at_least(crest * BREAKERS_BY_DEPTH_M.at(depth_m))
    }

    #[inline(always)]
    pub(super) fn surface_normal(&self, globe: &Globe, hit: &RayHit) -> Vec3x16 {
        self.waves(globe, hit).normal
    }

    #[inline(always)]
    fn waves(&self, globe: &Globe, hit: &RayHit) -> Waves {
        const OCTAVE_HEIGHTS_M: [f32; 4] = [1.1, 0.5, 0.2, 0.06];
        const BLUR: f32 = 0.6;
        let noise = globe.palette.wave_noise.weighted_sum(
            &(hit.up * self.wave_radius_m),
            hit.footprint * (BLUR / globe.metre),
            &OCTAVE_HEIGHTS_M,
        );
        Waves { normal: (hit.up - noise.gradient.reject(hit.up)).normalize(), height: noise.value }
    }

    /// Dims, tints and dapples daylight on its way down to points under the sea.
    pub(super) fn filter_light(&self, globe: &Globe, hit: &RayHit, lighting: &mut Lighting) {
        const CAUSTIC_CELL_M: f32 = 2.1;
        const CAUSTICS_BY_FOOTPRINT_M: Ramp = ramp(1.0, 0.3);
        const CAUSTICS_BY_DEPTH_M: Ramp = ramp(90.0, 15.0);
        /// Caustics add light along their lines, and take some from everywhere.
        const CAUSTIC_GAIN: f32 = 1.25;
        const CAUSTIC_LOSS: f32 = 0.25;
        /// The shares of the sunlight that stay direct, and that the water scatters into ambient
        /// light.
        const DIRECT_SHARE: f32 = 0.85;
        const SCATTERED_SHARE: f32 = 0.16;
        const REEF_AMBIENT: f32 = 0.14;
        simd_dispatch!({
            let depth_m = globe.metres((1.0 - hit.point.length()).at_least(0.0));
            let transmittance = transmittance(depth_m);
            let dappling = CAUSTICS_BY_FOOTPRINT_M.at(globe.metres(hit.footprint))
                * CAUSTICS_BY_DEPTH_M.at(depth_m);
            let caustic = if dappling.any() {
                caustics(&(hit.up * (1.0 / (globe.metre * CAUSTIC_CELL_M))), self.caustic_phase)
            } else {
                F32x16::ZERO
            };
            lighting.ambient = (lighting.ambient + lighting.sun * SCATTERED_SHARE) * transmittance;
            if globe.has_glowing_reefs {
                lighting.ambient = lighting.ambient + REEF_GLOW * REEF_AMBIENT;
            }
            lighting.sun = lighting.sun
                * transmittance
                * (DIRECT_SHARE + dappling * (CAUSTIC_GAIN * caustic - CAUSTIC_LOSS));
            // Refraction bends the sunlight towards the vertical.
            lighting.to_sun = (lighting.to_sun + globe.eye).normalize_or(globe.eye);
        })
    }

    /// Composites the water that lies in the first `distance` of rays from an eye under the sea.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        globe: &Globe,
        radiance: &mut Radiance,
        ray: &Vec3x16,
        distance: F32x16,
    ) {
        const MAX_DISTANCE_M: f32 = 1e4;
        const DAY_BY_SUN_ELEVATION: Ramp = ramp(-0.25, 0.9);
        const NIGHT_BRIGHTNESS: f32 = 0.04;
        /// The water has more of the shallows' colour as a ray points further upward.
        const UPWARD_BY_SINE: Ramp = ramp(-0.5, 0.9);
        const SHALLOWS_SHARE: f32 = 0.22;
        const SHALLOWS_SHARE_UPWARD: f32 = 0.7;
        const SHALLOWS_BRIGHTNESS: f32 = 0.7;

        let colors = &globe.palette.ground;
        let distance_m = globe.metres(distance).at_most(MAX_DISTANCE_M);
        let rise = ray.dot(globe.eye.normalize());
        // The water is lit as it is at the end of the ray, or at the limit of visibility.
        let depth_m = (-globe.eye_height() / globe.metre - rise * distance_m.at_most(VISIBILITY_M))
            .at_least(0.0);
        let day = DAY_BY_SUN_ELEVATION.at_scalar(globe.eye.dot(globe.sun.direction));
        let color = splat(colors.deep).lerp(
            colors.shallows * SHALLOWS_BRIGHTNESS,
            UPWARD_BY_SINE.at(rise) * SHALLOWS_SHARE_UPWARD + SHALLOWS_SHARE,
        );
        radiance.blend_over(
            color * (globe.sun.color * day + NIGHT_BRIGHTNESS) * transmittance(depth_m),
            opacity(distance_m * (HALVING_DEPTH / VISIBILITY_M)),
        );
    }
}

/// 1 where a ray from under the sea has hit the surface, and 0 where it has hit the bed.
#[inline(always)]
pub(super) fn is_surface_from_below(globe: &Globe, hit: &RayHit) -> F32x16 {
    const TOLERANCE_M: f32 = 0.1;
    hit.ray.dot(hit.up).step(0.0) * hit.point.length().step(1.0 - TOLERANCE_M * globe.metre)
}

/// The light of glowing reefs, which shows through the surface at night.
#[inline(always)]
fn reef_glow(ground: &Ground, depth_m: F32x16, lighting: &Lighting) -> Vec3x16 {
    const GLOW_BY_DEPTH_M: Ramp = ramp(45.0, 2.0);
    const GLOW_BY_GRAIN: Ramp = ramp(-0.9, 0.5);
    const GLOW_BY_DAYLIGHT: Ramp = ramp(0.5, 0.0);
    const GLOW_BY_CLIMATE: Ramp = ramp(-0.7, 0.9);
    let reef = GLOW_BY_DEPTH_M.at(depth_m).squared()
        * GLOW_BY_CLIMATE.at(ground.climate)
        * GLOW_BY_GRAIN.at(ground.grain);
    splat(REEF_GLOW) * (reef * GLOW_BY_DAYLIGHT.at(lighting.sun.y + lighting.ambient.y))
}

/// The share of each colour of daylight that reaches a depth.
#[inline(always)]
fn transmittance(depth_m: F32x16) -> Vec3x16 {
    /// Water absorbs red first.
    const ABSORPTION_PER_M: Rgb = Rgb::new(0.026, 0.011, 0.008);
    let Vec3x16 { x, y, z } = splat(ABSORPTION_PER_M) * depth_m;
    Vec3x16 { x: 1.0 - opacity(x), y: 1.0 - opacity(y), z: 1.0 - opacity(z) }
}
