//! What stands on the ground and swims in the sea. It is scenery: the ship does not touch it.

mod creatures;
mod plankton;
mod scatter;
mod shapes;

use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use super::gradient::{self, Gradient};
use super::material::Material;
use super::model::Model;
use super::world::World;
use crate::curve::ease;
use crate::raster::{Camera, Rgb, rgb};
use crate::universe::Kind;
pub(super) use plankton::draw_plankton;
use scatter::{Grid, Plot};
use shapes::Shapes;

const ROCKS: Grid =
    Grid { salt: 1, cell: 30.0, range: 6, tallest: 6.0, thickest: 0.7, floats: false };
const GROWTH: Grid =
    Grid { salt: 2, cell: 24.0, range: 11, tallest: 15.0, thickest: 0.9, floats: false };
const CORAL: Grid =
    Grid { salt: 3, cell: 5.0, range: 9, tallest: 4.5, thickest: 0.7, floats: false };
const KELP: Grid =
    Grid { salt: 4, cell: 9.0, range: 6, tallest: 12.0, thickest: 0.8, floats: false };

const CORAL_COLORS: Gradient = &[0xff4860, 0xff7830, 0xffd038, 0xff70b0, 0xc058f0, 0xff5040];
const GLOW_COLORS: Gradient = &[0x30ffd0, 0x30c8ff, 0x5080ff, 0xd060ff, 0xff60c0, 0x90ff60];

/// The meshes are made when the ship first comes near the ground.
#[derive(Default)]
pub(super) struct Props(Option<Shapes>);

impl Props {
    /// Everything within sight on this world.
    pub(super) fn near(&mut self, world: &World, camera: &Camera) -> Vec<Model> {
        let mut models = Vec::new();
        let Some(terrain) = &world.body.terrain else { return models };
        let mut scatter = |grid: &Grid, place: fn(&Shapes, &World, Plot) -> Option<Model>| {
            if world.may_be_within(grid.sight()) {
                let shapes = self.0.get_or_insert_with(Shapes::new);
                let plots = grid.plots(world, terrain, camera).into_iter();
                models.extend(plots.filter_map(|plot| place(shapes, world, plot)));
            }
        };
        scatter(&ROCKS, rock);
        if !world.is_underwater() {
            scatter(&GROWTH, growth);
        } else if world.body.kind.has_life() {
            scatter(&CORAL, coral);
            scatter(&KELP, kelp);
            scatter(&creatures::SWIMMERS, creatures::swimmer);
        }
        if world.body.kind.has_life() {
            scatter(&creatures::FLOTSAM, creatures::flotsam);
        }
        models
    }
}

fn rock(shapes: &Shapes, world: &World, mut plot: Plot) -> Option<Model> {
    let land = &world.palette.land;
    let is_molten = world.body.kind == Kind::Lava && plot.ground.feature > 0.3;
    let hidden = plot.depth > 0.0 && !world.is_underwater();
    let size = 0.8 + 3.6 * plot.hash.unit().powi(3);
    (plot.hash.unit() < 0.65 + 0.7 * plot.ground.climate && !is_molten && !hidden).then(|| {
        let material = Material::Mottled {
            base: land.cliff,
            spots: land.cliff.lerp(land.upland, 0.6) * 1.4,
            scale: 1.0,
        };
        let mesh = shapes.rocks.pick(plot.pixels(size), &mut plot.hash);
        plot.model(mesh, Vec3A::new(1.0, 0.75, 1.0) * size, 0.2 * size, material)
    })
}

/// What gives each kind of world its skyline: trees, ice spires or fungi.
fn growth(shapes: &Shapes, world: &World, mut plot: Plot) -> Option<Model> {
    let land = &world.palette.land;
    let ground = plot.ground;
    let (mesh, base, spots, thickest) = match world.body.kind {
        Kind::Temperate => (&shapes.conifer, land.wet * 0.4, land.wet * 0.9, 1.0),
        Kind::Ocean => (&shapes.parasol, land.wet * 0.6, land.dry, 0.6),
        Kind::Toxic => (&shapes.parasol, land.dry * 1.5, land.accent, 0.45),
        Kind::Ice => (&shapes.spire, land.cliff * 1.5, land.peak, 0.2),
        _ => return None,
    };
    let fertile = ease(0.45, -0.1, ground.climate)
        * ease(0.7, 0.4, ground.slope.length())
        * ease(0.02, 0.012, ground.height);
    let size = plot.hash.range(7.0..12.5);
    (plot.hash.unit() < thickest * fertile && ground.height > 0.0012 && plot.up.y.abs() < 0.84)
        .then(|| {
            plot.model(
                Arc::clone(mesh),
                Vec3A::splat(size),
                -0.3,
                Material::Mottled { base, spots, scale: 1.5 },
            )
        })
}

/// How well a reef grows here, in `0..1`: in the sunlit shallows, and in patches.
fn reef(plot: &Plot) -> f32 {
    ease(3.0, 6.0, plot.depth) * ease(70.0, 40.0, plot.depth) * ease(-0.8, 0.0, plot.ground.grain)
}

fn coral(shapes: &Shapes, world: &World, mut plot: Plot) -> Option<Model> {
    (plot.hash.unit() < reef(&plot)).then(|| {
        let hue = plot.hash.unit();
        let base = gradient::sample(CORAL_COLORS, hue) * 1.3;
        let (size, stretch) = (plot.hash.range(0.8..1.8), plot.hash.range(0.6..1.35));
        let mesh = shapes.corals.pick(plot.pixels(size), &mut plot.hash);
        let material = match world.is_luminous {
            true => Material::Luminous(gradient::sample(GLOW_COLORS, hue)),
            false => Material::Mottled { base, spots: base.lerp(Rgb::ONE, 0.3), scale: 1.6 },
        };
        plot.model(mesh, Vec3A::new(1.0, stretch, 1.0) * size, 0.4 * size * stretch, material)
    })
}

fn kelp(shapes: &Shapes, world: &World, mut plot: Plot) -> Option<Model> {
    const FROND: Rgb = rgb(0x3c8c2c);
    const SUNLIT: Rgb = rgb(0xa8c040);
    let thickness =
        ease(6.0, 10.0, plot.depth) * ease(80.0, 50.0, plot.depth) * (1.0 - 0.7 * reef(&plot));
    (plot.hash.unit() < thickness).then(|| {
        let height = plot.hash.range(5.0..11.0).min(plot.depth - 1.0);
        let phase = plot.hash.unit() * 9.0 + 40.0 * libm::sin(world.time / 300.0) as f32;
        let mesh = shapes.swayed_kelp(phase);
        plot.model(
            Arc::new(mesh),
            Vec3A::splat(height),
            0.0,
            Material::Mottled { base: FROND * 1.6, spots: SUNLIT, scale: 3.0 },
        )
    })
}

/// Axes with Y along `up`, turned about it by `heading` radians.
fn upright(up: Vec3A, heading: f32) -> Mat3A {
    let east = up.any_orthonormal_vector();
    Mat3A::from_cols(east, up, east.cross(up)) * Mat3A::from_rotation_y(heading)
}
