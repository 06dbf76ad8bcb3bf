//! The colour of the ground: by height, slope, latitude and climate, with grain up close.

use super::{Spot, World};
use crate::lanes::{Wide, Wide3, splat};
use crate::universe::{Ground, Kind, Terrain};

/// Heights in radii between which low ground becomes upland, and below which there is beach.
const UPLAND: std::ops::Range<f32> = 0.011..0.024;
const BEACH: f32 = 0.0011;
/// Tangents of the incline between which soil gives way to bare cliff.
const STEEP: std::ops::Range<f32> = 0.55..1.1;

impl World<'_> {
    /// The surface from above the water: ground, sea, or the coast between.
    #[inline(always)]
    pub(super) fn land_or_sea(&self, terrain: &Terrain, spot: &Spot) -> Wide3 {
        let ground = terrain.ground(&spot.up, spot.footprint);
        let lighting = self.lighting(spot);
        let (steepness, polar) = (ground.slope.length(), self.polar_ice(&ground, spot));
        let coast = 1e-5 + 0.5 * spot.footprint * steepness.at_most(0.2);
        let flooded = if self.body.kind.has_sea() {
            ground.height.ease_by(coast, -coast)
        } else {
            Wide::ZERO
        };
        let wet = flooded * (1.0 - polar);

        let mut light = Wide3::default();
        if (1.0 - wet).anywhere() {
            // From orbit full relief would only be speckle.
            let relief =
                (1.0 - flooded) * (1.0 - spot.footprint.ease(0.004, 0.03) * self.palette.smoothing);
            let normal = (spot.up - ground.slope * relief).normalize();
            light = self.albedo(&ground, spot, steepness * relief, polar) * lighting.on(&normal);
            if self.body.kind == Kind::Lava {
                light = light + self.molten_rock(&ground);
            }
        }
        if wet.anywhere() {
            light = light.lerp(self.sea_from_above(&ground, spot, &lighting), wet);
        }
        light
    }

    #[inline(always)]
    fn polar_ice(&self, ground: &Ground, spot: &Spot) -> Wide {
        let edge = 0.004 + 0.4 * spot.footprint;
        (spot.up.y.abs() + 0.05 * ground.climate + 0.006 * ground.grain - self.palette.caps)
            .ease_by(-edge, edge)
    }

    #[inline(always)]
    fn albedo(&self, ground: &Ground, spot: &Spot, steepness: Wide, polar: Wide) -> Wide3 {
        let land = &self.palette.land;
        let Ground { climate, grain, feature, .. } = *ground;
        let height = ground.height * (1.0 + 0.12 * climate + 0.1 * grain);
        let steep = (steepness + 0.15 * grain).ease(STEEP.start, STEEP.end);
        let accent = match self.body.kind.has_sea() {
            true => height.ease(BEACH, 0.5 * BEACH) * spot.footprint.ease(0.05, 0.005),
            false => feature * 0.85,
        };
        let snowline = self.palette.snowline * (1.0 - 0.55 * spot.up.y.squared());
        let snow = (height - snowline).ease(-0.002, 0.002).at_least(polar) * (1.0 - 0.5 * steep);

        let soil = splat(land.wet).lerp(land.dry, (climate + 0.45 * grain).ease(-0.4, 0.6));
        let cliff = splat(land.cliff) * (1.0 + 0.3 * strata(height, spot.footprint));
        let rock = soil
            .lerp(land.upland, height.ease(UPLAND.start, UPLAND.end))
            .lerp(land.accent, accent)
            .lerp(cliff, steep);
        (rock * (1.0 + 0.5 * grain).at_least(0.3))
            .lerp(splat(land.peak) * (0.86 + 0.16 * grain), snow)
    }

    /// The light of lava, which a crust partly hides, and which warms the ground beside it.
    #[inline(always)]
    fn molten_rock(&self, ground: &Ground) -> Wide3 {
        let land = &self.palette.land;
        let molten = ground.feature * (0.8 + 0.5 * ground.grain + 0.25 * ground.climate);
        let firelight = 0.03 * ground.height.ease(0.008, 0.0);
        splat(land.deep).lerp(land.shallows, molten.ease(0.5, 1.2))
            * (1.2 * molten.ease(0.0, 0.8) + firelight)
    }
}

/// Level beds of rock, in `-1..1`.
#[inline(always)]
fn strata(height: Wide, footprint: Wide) -> Wide {
    const BEDS_TO_A_RADIUS: f32 = 330.0;
    let place = height * BEDS_TO_A_RADIUS;
    ((place - place.round()).abs() * 4.0 - 1.0) * (footprint * BEDS_TO_A_RADIUS).ease(0.5, 0.2)
}
