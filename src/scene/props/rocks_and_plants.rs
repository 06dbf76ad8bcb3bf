//! The props that are fixed to the ground: rocks, land vegetation, coral and kelp.
//!
//! Each takes its random numbers from its site's hash, so reordering those calls changes its look.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3A;

use super::PropKind;
use super::meshes::PropMeshes;
use super::scatter::{PropSite, ScatterGrid};
use crate::raster::{Rgb, rgb};
use crate::scene::color_gradient::{self, ColorGradient};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::ramp::{Ramp, ramp};
use crate::scene::world::Globe;
use crate::universe::sea_habitat;

pub(super) const ROCKS: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 1,
        cell_m: 30.0,
        range_cells: 6,
        bound_m: 6.0,
        density: 0.7,
        floats: false,
    },
    build: rock,
};
pub(super) const VEGETATION: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 2,
        cell_m: 24.0,
        range_cells: 11,
        bound_m: 15.0,
        density: 0.9,
        floats: false,
    },
    build: land_plant,
};
pub(super) const CORAL: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 3,
        cell_m: 5.0,
        range_cells: 9,
        bound_m: 4.5,
        density: 0.7,
        floats: false,
    },
    build: coral,
};
pub(super) const KELP: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 4,
        cell_m: 9.0,
        range_cells: 6,
        bound_m: 12.0,
        density: 0.8,
        floats: false,
    },
    build: kelp,
};

fn rock(meshes: &PropMeshes, globe: &Globe, mut site: PropSite) -> Option<Model> {
    const MIN_RADIUS_M: f32 = 0.8;
    const MAX_EXTRA_RADIUS_M: f32 = 3.6;
    const SQUASH: Vec3A = Vec3A::new(1.0, 0.75, 1.0);
    /// The height of a rock's centre over the ground, in its radii.
    const LIFT: f32 = 0.2;
    /// Rocks are commoner where the climate is dry.
    const CHANCE: f32 = 0.65;
    const CHANCE_PER_DRYNESS: f32 = 0.7;
    /// On a lava world, ground whose `feature` exceeds this is molten.
    const MOLTEN_FROM: f32 = 0.3;

    let is_molten = globe.palette.style.has_lava && site.ground.feature > MOLTEN_FROM;
    let is_hidden_by_sea = site.depth_m > 0.0 && !globe.is_eye_underwater();
    let radius = MIN_RADIUS_M + MAX_EXTRA_RADIUS_M * site.hash.unit().powi(3);
    let chance = CHANCE + CHANCE_PER_DRYNESS * site.ground.climate;
    (site.hash.unit() < chance && !is_molten && !is_hidden_by_sea).then(|| {
        let colors = &globe.palette.ground;
        let spots = colors.cliff.lerp(colors.upland, 0.6) * 1.4;
        let material = Material::Mottled { base: colors.cliff, spots, scale: 1.0 };
        let mesh = meshes.rocks.pick(site.pixels(radius), &mut site.hash);
        site.standing_model(mesh, SQUASH * radius, LIFT * radius, material)
    })
}

/// A tree, a fungus or a spire of ice, as the world's style says.
fn land_plant(meshes: &PropMeshes, globe: &Globe, mut site: PropSite) -> Option<Model> {
    const FERTILITY_BY_CLIMATE: Ramp = ramp(0.45, -0.1);
    const FERTILITY_BY_STEEPNESS: Ramp = ramp(0.7, 0.4);
    /// These two heights are in radii of the world.
    const FERTILITY_BY_HEIGHT: Ramp = ramp(0.02, 0.012);
    const TOP_OF_BEACH: f32 = 0.0012;
    const MAX_LATITUDE_SINE: f32 = 0.84;
    const HEIGHT_M: Range<f32> = 7.0..12.5;
    const SUNK_M: f32 = 0.3;

    let (vegetation, ground) = (globe.palette.style.vegetation.as_ref()?, site.ground);
    let fertility = FERTILITY_BY_CLIMATE.at_scalar(ground.climate)
        * FERTILITY_BY_STEEPNESS.at_scalar(ground.slope.length())
        * FERTILITY_BY_HEIGHT.at_scalar(ground.height);
    let can_grow = ground.height > TOP_OF_BEACH && site.up.y.abs() < MAX_LATITUDE_SINE;
    let height = site.hash.range(HEIGHT_M);
    (site.hash.unit() < vegetation.density * fertility && can_grow).then(|| {
        let colors = &globe.palette.ground;
        let (base, spots) = ((vegetation.base)(colors), (vegetation.spots)(colors));
        let material = Material::Mottled { base, spots, scale: 1.5 };
        site.standing_model(meshes.plant(vegetation.shape), Vec3A::splat(height), -SUNK_M, material)
    })
}

fn coral(meshes: &PropMeshes, globe: &Globe, mut site: PropSite) -> Option<Model> {
    const COLORS: ColorGradient = &[0xff4860, 0xff7830, 0xffd038, 0xff70b0, 0xc058f0, 0xff5040];
    const GLOWING_COLORS: ColorGradient =
        &[0x30ffd0, 0x30c8ff, 0x5080ff, 0xd060ff, 0xff60c0, 0x90ff60];
    const BRIGHTNESS: f32 = 1.3;
    const SPOT_WHITENESS: f32 = 0.3;
    const RADIUS_M: Range<f32> = 0.8..1.8;
    const VERTICAL_STRETCH: Range<f32> = 0.6..1.35;
    /// The height of a coral's centre over the ground, in its vertical radii.
    const LIFT: f32 = 0.4;

    (site.hash.unit() < sea_habitat::reef_density(site.depth_m, &site.ground)).then(|| {
        let hue = site.hash.unit();
        let (radius, stretch) = (site.hash.range(RADIUS_M), site.hash.range(VERTICAL_STRETCH));
        let mesh = meshes.corals.pick(site.pixels(radius), &mut site.hash);
        let material = if globe.has_glowing_reefs {
            Material::GlowingCoral(color_gradient::sample(GLOWING_COLORS, hue))
        } else {
            let base = color_gradient::sample(COLORS, hue) * BRIGHTNESS;
            Material::Mottled { base, spots: base.lerp(Rgb::ONE, SPOT_WHITENESS), scale: 1.6 }
        };
        site.standing_model(
            mesh,
            Vec3A::new(1.0, stretch, 1.0) * radius,
            LIFT * radius * stretch,
            material,
        )
    })
}

fn kelp(meshes: &PropMeshes, globe: &Globe, mut site: PropSite) -> Option<Model> {
    const FROND: Rgb = rgb(0x3c8c2c);
    const SUNLIT_FROND: Rgb = rgb(0xa8c040);
    const HEIGHT_M: Range<f32> = 5.0..11.0;
    const MIN_TIP_DEPTH_M: f32 = 1.0;
    /// Each strand starts at its own phase, and they all swing slowly back and forth through the
    /// noise.
    const PHASE_SPREAD: f32 = 9.0;
    const PHASE_SWING: f32 = 40.0;
    const SWING_S_PER_RAD: f64 = 300.0;

    (site.hash.unit() < sea_habitat::kelp_density(site.depth_m, &site.ground)).then(|| {
        let height = site.hash.range(HEIGHT_M).min(site.depth_m - MIN_TIP_DEPTH_M);
        let phase = site.hash.unit() * PHASE_SPREAD
            + PHASE_SWING * libm::sin(globe.time / SWING_S_PER_RAD) as f32;
        let material = Material::Mottled { base: FROND * 1.6, spots: SUNLIT_FROND, scale: 3.0 };
        site.standing_model(
            Arc::new(meshes.swayed_kelp(phase)),
            Vec3A::splat(height),
            0.0,
            material,
        )
    })
}
