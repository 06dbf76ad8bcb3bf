//! The colour of the ground, by height, slope, latitude and climate, with fine grain up close.

use super::globe::{Globe, RayHit};
use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::scene::lighting::Lighting;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Ground;

/// The ground at a point in each lane, seen from above the water.
pub(super) struct Land<'a> {
    globe: &'a Globe<'a>,
    ground: &'a Ground,
    hit: &'a RayHit,
    /// The tangent of the incline.
    steepness: F32x16,
    /// The share of the pixel that is below sea level, on a world with a sea.
    flooded: F32x16,
    /// The share of the pixel that a polar cap covers.
    polar_ice: F32x16,
}

impl<'a> Land<'a> {
    #[inline(always)]
    pub(super) fn new(globe: &'a Globe<'a>, ground: &'a Ground, hit: &'a RayHit) -> Self {
        let steepness = ground.slope.length();
        let flooded =
            if globe.body.kind.has_sea() { flooded(ground, hit, steepness) } else { F32x16::ZERO };
        Self { globe, ground, hit, steepness, flooded, polar_ice: polar_ice(globe, ground, hit) }
    }

    /// The share of the pixel that is unfrozen sea, which [`Self::shade`] does not draw.
    #[inline(always)]
    pub(super) fn open_water(&self) -> F32x16 {
        self.flooded * (1.0 - self.polar_ice)
    }

    #[inline(always)]
    pub(super) fn shade(&self, lighting: &Lighting) -> Vec3x16 {
        /// Slopes are flattened where a pixel is wide, because from orbit they would only be
        /// speckle.
        const SMOOTHING_BY_FOOTPRINT: Ramp = ramp(0.004, 0.03);
        let palette = &self.globe.palette;
        let smoothing = SMOOTHING_BY_FOOTPRINT.at(self.hit.footprint) * palette.orbit_smoothing;
        let relief = (1.0 - self.flooded) * (1.0 - smoothing);
        let normal = (self.hit.up - self.ground.slope * relief).normalize();
        let light = self.albedo(self.steepness * relief) * lighting.diffuse(&normal);
        if palette.style.has_lava { light + self.lava_emission() } else { light }
    }

    /// Layers soil, upland, beach or landform, cliff and snow, in that order.
    #[inline(always)]
    fn albedo(&self, steepness: F32x16) -> Vec3x16 {
        const DRY_BY_CLIMATE: Ramp = ramp(-0.4, 0.6);
        const UPLAND_BY_HEIGHT: Ramp = ramp(0.011, 0.024);
        const CLIFF_BY_STEEPNESS: Ramp = ramp(0.55, 1.1);
        /// How far noise shifts the inputs of those ramps, so that no boundary is a clean contour
        /// line.
        const HEIGHT_PER_CLIMATE: f32 = 0.12;
        const HEIGHT_PER_GRAIN: f32 = 0.1;
        const CLIMATE_PER_GRAIN: f32 = 0.45;
        const STEEPNESS_PER_GRAIN: f32 = 0.15;
        const STRATA_CONTRAST: f32 = 0.3;
        const ROCK_GRAIN_CONTRAST: f32 = 0.5;
        const ROCK_MIN_BRIGHTNESS: f32 = 0.3;
        const SNOW_BRIGHTNESS: f32 = 0.7;
        const SNOW_GRAIN_CONTRAST: f32 = 0.16;
        const SNOW_LOST_ON_CLIFFS: f32 = 0.5;

        let colors = &self.globe.palette.ground;
        let Ground { climate, height, .. } = *self.ground;
        let grain = self.ground.grain * self.globe.grain_contrast;
        let height = height * (1.0 + HEIGHT_PER_CLIMATE * climate + HEIGHT_PER_GRAIN * grain);
        let cliff_share = CLIFF_BY_STEEPNESS.at(steepness + STEEPNESS_PER_GRAIN * grain);
        let snow_share = self.snow(height) * (1.0 - SNOW_LOST_ON_CLIFFS * cliff_share);

        let soil = splat(colors.wet)
            .lerp(colors.dry, DRY_BY_CLIMATE.at(climate + CLIMATE_PER_GRAIN * grain));
        let cliff =
            splat(colors.cliff) * (1.0 + STRATA_CONTRAST * strata(height, self.hit.footprint));
        let snow = splat(colors.peak) * (SNOW_BRIGHTNESS + SNOW_GRAIN_CONTRAST * grain);
        let rock = soil
            .lerp(colors.upland, UPLAND_BY_HEIGHT.at(height))
            .lerp(colors.accent, self.accent(height))
            .lerp(cliff, cliff_share);
        let bare = (rock * (1.0 + ROCK_GRAIN_CONTRAST * grain).at_least(ROCK_MIN_BRIGHTNESS))
            .lerp(snow, snow_share);
        self.with_forests(bare)
    }

    /// Paints the crowns of the plants over ground that is too far away for each to be drawn, and their litter
    /// over the ground near by.
    #[inline(always)]
    fn with_forests(&self, bare: Vec3x16) -> Vec3x16 {
        const CANOPY_BY_DISTANCE_M: Ramp = ramp(60.0, 380.0);
        const LITTER_OPACITY: f32 = 0.3;
        const CANOPY_EXTRA_OPACITY: f32 = 0.55;
        /// A canopy is darker than its leaves, because it shades itself.
        const BRIGHTNESS: f32 = 0.7;
        const GRAIN_CONTRAST: f32 = 0.35;
        let Some(flora) = &self.globe.body.flora else { return bare };
        let [forest, lowland, highland] = flora.cover(&self.hit.up, self.ground);
        let [of_forest, of_lowland, of_highland] = self.globe.palette.ground.foliage;
        let crowns = (splat(of_forest) * forest
            + splat(of_lowland) * lowland
            + splat(of_highland) * highland)
            * (BRIGHTNESS + GRAIN_CONTRAST * self.globe.grain_contrast * self.ground.grain)
                .at_least(0.0);
        let opacity = (LITTER_OPACITY
            + CANOPY_EXTRA_OPACITY * CANOPY_BY_DISTANCE_M.at(self.globe.metres(self.hit.distance)))
            * flora.lushness;
        bare + (crowns - bare * (forest + lowland + highland)) * opacity
    }

    /// The share of the accent colour: beaches on a world with a sea, and its landform on any
    /// other.
    #[inline(always)]
    fn accent(&self, height: F32x16) -> F32x16 {
        const BEACH_BY_HEIGHT: Ramp = ramp(0.0011, 0.00055);
        const BEACH_BY_FOOTPRINT: Ramp = ramp(0.05, 0.005);
        const LANDFORM_OPACITY: f32 = 0.85;
        if self.globe.body.kind.has_sea() {
            BEACH_BY_HEIGHT.at(height) * BEACH_BY_FOOTPRINT.at(self.hit.footprint)
        } else {
            self.ground.feature * LANDFORM_OPACITY
        }
    }

    /// The share of level ground that is covered by snow or by a polar cap.
    #[inline(always)]
    fn snow(&self, height: F32x16) -> F32x16 {
        const SNOWLINE_DROP_AT_POLES: f32 = 0.55;
        const SNOW_BY_HEIGHT_OVER_LINE: Ramp = ramp(-0.002, 0.002);
        let snowline =
            self.globe.palette.snowline * (1.0 - SNOWLINE_DROP_AT_POLES * self.hit.up.y.squared());
        SNOW_BY_HEIGHT_OVER_LINE.at(height - snowline).at_least(self.polar_ice)
    }

    /// The light of lava, which a crust partly hides, and its glow on the low ground beside it.
    #[inline(always)]
    fn lava_emission(&self) -> Vec3x16 {
        const MEAN_HEAT: f32 = 0.8;
        const HEAT_PER_GRAIN: f32 = 0.5;
        const HEAT_PER_CLIMATE: f32 = 0.25;
        const YELLOW_BY_HEAT: Ramp = ramp(0.5, 1.2);
        const EMISSION_BY_HEAT: Ramp = ramp(0.0, 0.8);
        const BRIGHTNESS: f32 = 1.2;
        const SPILL_BY_HEIGHT: Ramp = ramp(0.008, 0.0);
        const SPILL_BRIGHTNESS: f32 = 0.03;
        let (colors, ground) = (&self.globe.palette.ground, self.ground);
        let heat = ground.feature
            * (MEAN_HEAT + HEAT_PER_GRAIN * ground.grain + HEAT_PER_CLIMATE * ground.climate);
        let spill = SPILL_BRIGHTNESS * SPILL_BY_HEIGHT.at(ground.height);
        splat(colors.deep).lerp(colors.shallows, YELLOW_BY_HEAT.at(heat))
            * (BRIGHTNESS * EMISSION_BY_HEAT.at(heat) + spill)
    }
}

/// The light from the sea bed, seen from under the water. It is sand, with weed on rough or steep
/// ground.
#[inline(always)]
pub(super) fn shade_sea_bed(
    globe: &Globe,
    ground: &Ground,
    hit: &RayHit,
    lighting: &Lighting,
) -> Vec3x16 {
    const WEED_BY_GRAIN: Ramp = ramp(0.2, 0.9);
    const GRAIN_PER_STEEPNESS: f32 = 0.5;
    const SAND_WATER_TINT: f32 = 0.6;
    const SAND_BRIGHTNESS: f32 = 0.8;
    let colors = &globe.palette.ground;
    let sand = colors.accent.lerp(colors.shallows, SAND_WATER_TINT) * SAND_BRIGHTNESS;
    let weed = colors.cliff.lerp(colors.wet, 0.5);
    let weed_share = WEED_BY_GRAIN
        .at(ground.grain * globe.grain_contrast + GRAIN_PER_STEEPNESS * ground.slope.length());
    splat(sand).lerp(weed, weed_share) * lighting.diffuse(&(hit.up - ground.slope).normalize())
}

/// The share of a pixel that is below sea level. The coast is blurred over about one pixel.
#[inline(always)]
fn flooded(ground: &Ground, hit: &RayHit, steepness: F32x16) -> F32x16 {
    const MIN_BLUR: f32 = 1e-5;
    const MAX_STEEPNESS: f32 = 0.2;
    let blur = MIN_BLUR + 0.5 * hit.footprint * steepness.at_most(MAX_STEEPNESS);
    ground.height.smoothstep_between(blur, -blur)
}

#[inline(always)]
fn polar_ice(globe: &Globe, ground: &Ground, hit: &RayHit) -> F32x16 {
    /// These are in sines of latitude. Noise makes the edge of a cap ragged.
    const SHIFT_PER_CLIMATE: f32 = 0.05;
    const SHIFT_PER_GRAIN: f32 = 0.006;
    const MIN_BLUR: f32 = 0.004;
    const BLUR_PER_FOOTPRINT: f32 = 0.4;
    let latitude =
        hit.up.y.abs() + SHIFT_PER_CLIMATE * ground.climate + SHIFT_PER_GRAIN * ground.grain;
    let blur = MIN_BLUR + BLUR_PER_FOOTPRINT * hit.footprint;
    (latitude - globe.palette.ice_cap_latitude).smoothstep_between(-blur, blur)
}

/// Level beds of rock, as a triangle wave of the height in `-1..1`. They fade when finer than a
/// pixel.
#[inline(always)]
fn strata(height: F32x16, footprint: F32x16) -> F32x16 {
    const BEDS_PER_RADIUS: f32 = 330.0;
    const FADE_BY_BEDS_PER_PIXEL: Ramp = ramp(0.5, 0.2);
    let beds = height * BEDS_PER_RADIUS;
    ((beds - beds.round()).abs() * 4.0 - 1.0)
        * FADE_BY_BEDS_PER_PIXEL.at(footprint * BEDS_PER_RADIUS)
}
