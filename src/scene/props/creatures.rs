//! Turtles, sharks and flotsam, built from stretched balls. Where each is follows from the time.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use super::scatter::{Grid, Plot};
use super::shapes::Shapes;
use super::upright;
use crate::raster::{Mesh, rgb};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::World;

pub(super) const SWIMMERS: Grid =
    Grid { salt: 5, cell: 20.0, range: 3, tallest: 18.0, thickest: 0.75, floats: false };
pub(super) const FLOTSAM: Grid =
    Grid { salt: 6, cell: 45.0, range: 3, tallest: 6.0, thickest: 0.25, floats: true };

/// A part of a body whose nose is along +Z: its centre, its radii, and how far its far end sweeps
/// back for each unit out from the spine. Parts off the middle are mirrored.
type Part = ([f32; 3], [f32; 3], f32);

const SHARK: [Part; 5] = [
    ([0.0, 0.0, 0.0], [0.17, 0.2, 1.0], 0.0),
    ([0.0, 0.24, 0.15], [0.03, 0.26, 0.15], 0.7),
    ([0.0, 0.16, -0.9], [0.025, 0.28, 0.09], 0.7),
    ([0.0, -0.1, -0.9], [0.025, 0.17, 0.08], 0.6),
    ([0.27, -0.1, 0.42], [0.27, 0.025, 0.11], 0.6),
];
const TURTLE: [Part; 4] = [
    ([0.0, 0.0, 0.0], [0.55, 0.25, 0.72], 0.0),
    ([0.0, 0.03, 0.86], [0.16, 0.14, 0.24], 0.0),
    ([0.8, -0.03, 0.75], [0.5, 0.05, 0.17], 0.5),
    ([0.42, -0.05, -0.42], [0.22, 0.04, 0.15], 0.6),
];
const DRIFTWOOD: [Part; 2] =
    [([0.0, 0.0, 0.0], [0.16, 0.14, 1.0], 0.0), ([0.0, 0.2, 0.5], [0.06, 0.3, 0.07], 0.8)];

/// A shark or a turtle, circling over its spot.
pub(super) fn swimmer(shapes: &Shapes, world: &World, mut plot: Plot) -> Option<Model> {
    const LEAST_DEPTH: f32 = 11.0;
    if plot.depth < LEAST_DEPTH {
        return None;
    }
    let is_shark = plot.hash.unit() < 0.45;
    let (size, speed, beats) = if is_shark { (3.6, 2.4, 4.0) } else { (2.0, 1.0, 2.0) };
    let circuit = plot.hash.range(7.0..12.0);
    let cycle = |rate: f32| (world.time * f64::from(rate) % f64::from(TAU)) as f32;
    let axes = upright(plot.up, cycle(speed / circuit) + plot.hash.range(0.0..TAU));
    // It follows the lie of the bed, and keeps under the surface.
    let outward = axes.x_axis * -circuit;
    let height = (plot.hash.range(4.5..9.0) + plot.ground.slope.dot(outward)).min(plot.depth - 2.0);

    let beat = cycle(beats) + circuit;
    let (mesh, material) = if is_shark {
        let flex = |p: Vec3A| p + Vec3A::X * (0.07 * (1.0 - p.z) * (beat + 2.5 * p.z).sin());
        (
            build(shapes, &SHARK).warped(flex),
            Material::Hide { back: rgb(0x303a48), belly: rgb(0xb8c0c4) },
        )
    } else {
        let flap = |p: Vec3A| p + Vec3A::Y * (0.7 * (p.x.abs() - 0.5).max(0.0) * beat.sin());
        (
            build(shapes, &TURTLE).warped(flap),
            Material::Hide { back: rgb(0x8c6c2c), belly: rgb(0xd8d098) },
        )
    };
    Some(plot.place(
        Arc::new(mesh.smoothed()),
        axes * size,
        plot.foot + outward + plot.up * height,
        material,
    ))
}

/// A log that bobs and wanders on the surface.
pub(super) fn flotsam(shapes: &Shapes, world: &World, plot: Plot) -> Option<Model> {
    (plot.depth > 3.0).then(|| {
        let swing = |rate: f64| libm::sin(world.time * rate + f64::from(plot.depth)) as f32;
        let axes =
            upright(plot.up, plot.depth + swing(0.05)) * Mat3A::from_rotation_x(0.1 * swing(1.1));
        let offset = plot.foot
            + plot.up * (plot.depth + 0.1 * swing(1.3))
            + axes.x_axis * (2.0 * swing(0.08));
        let material = Material::Mottled { base: rgb(0x805830), spots: rgb(0xb89868), scale: 2.0 };
        plot.place(Arc::new(build(shapes, &DRIFTWOOD).smoothed()), axes * 2.4, offset, material)
    })
}

fn build(shapes: &Shapes, parts: &[Part]) -> Mesh {
    let mut body = Mesh::default();
    // The trunk comes first, and only it needs to be round.
    for (&([x, y, z], radii, sweep), ball) in
        parts.iter().zip([&shapes.ball].into_iter().chain(std::iter::repeat(&shapes.nugget)))
    {
        for x in [x, -x].into_iter().take(if x == 0.0 { 1 } else { 2 }) {
            body.append(&ball.warped(|point| {
                let point = point * Vec3A::from_array(radii) + Vec3A::new(x, y, z);
                point - Vec3A::Z * (sweep * point.x.hypot(point.y))
            }));
        }
    }
    body
}
