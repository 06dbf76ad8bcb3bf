//! The colour of the ground: by height, slope, latitude and climate, with grain up close.

use super::{Spot, World};
use crate::raster::Rgb;
use crate::universe::{Ground, Kind, Terrain, ease};

/// Heights in radii between which low ground becomes upland, and below which there is beach.
const UPLAND: std::ops::Range<f32> = 0.011..0.024;
const BEACH: f32 = 0.0011;
/// Tangents of the incline between which soil gives way to bare cliff.
const STEEP: std::ops::Range<f32> = 0.55..1.1;

impl World<'_> {
    /// The surface from above the water: ground, sea, or the coast between.
    #[inline]
    pub(super) fn land_or_sea(&self, terrain: &Terrain, spot: &Spot) -> Rgb {
        let ground = terrain.ground(spot.up, spot.footprint);
        let lighting = self.lighting(spot);
        let polar = self.polar_ice(&ground, spot);
        let coast = 1e-5 + 0.5 * spot.footprint * ground.slope.length().min(0.2);
        let wet = if self.body.kind.has_sea() {
            ease(coast, -coast, ground.height) * (1.0 - polar)
        } else {
            0.0
        };

        let mut light = Rgb::ZERO;
        if wet < 1.0 {
            let is_floe = self.body.kind.has_sea() && ground.height < 0.0;
            let normal = if is_floe { spot.up } else { ground.normal(spot.up) };
            light += (self.albedo(&ground, spot, polar) * lighting.on(normal) + self.glow(&ground))
                * (1.0 - wet);
        }
        if wet > 0.0 {
            light += self.sea_from_above(&ground, spot, &lighting) * wet;
        }
        light
    }

    fn polar_ice(&self, ground: &Ground, spot: &Spot) -> f32 {
        let edge = 0.004 + 0.4 * spot.footprint;
        ease(
            -edge,
            edge,
            spot.up.y.abs() + 0.05 * ground.climate + 0.006 * ground.grain - self.palette.caps,
        )
    }

    #[inline]
    fn albedo(&self, ground: &Ground, spot: &Spot, polar: f32) -> Rgb {
        let land = &self.palette.land;
        let Ground { climate, grain, feature, .. } = *ground;
        let height = ground.height * (1.0 + 0.12 * climate + 0.1 * grain);
        let steep = ease(STEEP.start, STEEP.end, ground.slope.length() + 0.15 * grain);
        let accent = match self.body.kind.has_sea() {
            true => ease(BEACH, 0.5 * BEACH, height) * ease(0.05, 0.005, spot.footprint).max(0.4),
            false => feature * 0.85,
        };
        let snowline = self.palette.snowline * (1.0 - 0.55 * spot.up.y * spot.up.y);
        let snow =
            ease(snowline - 0.002, snowline + 0.002, height).max(polar) * (1.0 - 0.6 * steep);

        let soil = land.wet.lerp(land.dry, ease(-0.35, 0.45, climate + 0.3 * grain));
        let cliff = land.cliff * (1.0 + 0.3 * strata(height, spot.footprint));
        let rock = soil
            .lerp(land.upland, ease(UPLAND.start, UPLAND.end, height))
            .lerp(land.accent, accent)
            .lerp(cliff, steep);
        (rock * (1.0 + 0.32 * grain)).lerp(land.peak * (0.9 + 0.1 * grain), snow)
    }

    /// The light of molten rock, which a crust partly hides, and which warms the ground beside it.
    #[inline]
    fn glow(&self, ground: &Ground) -> Rgb {
        if self.body.kind != Kind::Lava {
            return Rgb::ZERO;
        }
        let land = &self.palette.land;
        let molten = ground.feature * (0.72 + 0.5 * ground.grain + 0.3 * ground.climate);
        let firelight = 0.03 * ease(0.008, 0.0, ground.height);
        land.deep.lerp(land.shallows, ease(0.5, 1.15, molten))
            * (1.2 * ease(0.0, 0.8, molten) + firelight)
    }
}

/// Level beds of rock, in `-1..1`.
fn strata(height: f32, footprint: f32) -> f32 {
    const BEDS_TO_A_RADIUS: f32 = 330.0;
    let place = height.abs() * BEDS_TO_A_RADIUS;
    ((place - place as i32 as f32 - 0.5).abs() * 4.0 - 1.0)
        * ease(0.5, 0.2, footprint * BEDS_TO_A_RADIUS)
}
