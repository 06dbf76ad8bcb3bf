//! Caustics: the moving net of light that waves cast on whatever is under them.

use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};
use crate::scene::ramp::{Ramp, ramp};

/// How far a seed moves from the middle of its cell, in cells. This is small enough that the eight
/// cells around a point hold its two nearest seeds.
const JITTER: f32 = 0.27;

/// How far each seed is round its ellipse, as a sine and a cosine.
#[derive(Clone, Copy)]
pub(super) struct Phase((f32, f32));

impl Phase {
    pub(super) fn at(time: f64) -> Self {
        const RAD_PER_S: f64 = 0.9;
        Self(((time * RAD_PER_S % std::f64::consts::TAU) as f32).sin_cos())
    }
}

/// Worley noise in `0..1`, bright where a point is nearly as far from its second nearest seed as
/// from its nearest. `point` is in cells. The result depends only on the point and the phase, so
/// the same net runs unbroken over sand, coral and creatures.
#[inline(always)]
pub(super) fn caustics(point: &Vec3x16, phase: Phase) -> F32x16 {
    const BRIGHTNESS_BY_GAP: Ramp = ramp(0.42, -0.08);
    let corner = Vec3x16 {
        x: (point.x - 0.5).floor(),
        y: (point.y - 0.5).floor(),
        z: (point.z - 0.5).floor(),
    };
    let [nearest, second] = two_nearest_seeds(&corner, &(*point - corner - 0.5), phase.0);
    // Dividing by the sum bends the straight walls of the cells, and swells their junctions.
    BRIGHTNESS_BY_GAP.at((second.sqrt() - nearest.sqrt()) / (nearest + second)).squared()
}

/// The squared distances to the two nearest seeds, from a point that lies `offset` past the middle
/// of the cell at `corner`. The sine and cosine of the phase move each seed around an ellipse.
fn two_nearest_seeds(corner: &Vec3x16, offset: &Vec3x16, (sin, cos): (f32, f32)) -> [F32x16; 2] {
    const HASH_MULTIPLIERS: [i32; 3] = [0x1b87_3593, 0x2c9e_2d51, 0x45d9_f3b3];
    simd_dispatch!({
        let cells = [corner.x, corner.y, corner.z].map(|along| along.0.map(|whole| whole as i32));
        let offsets = [&offset.x.0, &offset.y.0, &offset.z.0];
        let (mut nearest, mut second) = ([f32::MAX; LANES], [f32::MAX; LANES]);
        for neighbour in 0..8 {
            for lane in 0..LANES {
                let step = |axis: usize| neighbour >> axis & 1;
                let term = |axis: usize| {
                    (cells[axis][lane] + step(axis)).wrapping_mul(HASH_MULTIPLIERS[axis])
                };
                let hash = term(0) ^ term(1) ^ term(2);
                let hash = (hash ^ hash >> 15).wrapping_mul(HASH_MULTIPLIERS[1]);
                let random = |shift: usize| (hash << shift) as f32 * (JITTER / i32::MAX as f32);
                let along = |axis: usize| {
                    step(axis) as f32 + random(5 * axis) * sin + random(5 * axis + 13) * cos
                        - offsets[axis][lane]
                };
                let distance = along(0) * along(0) + along(1) * along(1) + along(2) * along(2);
                second[lane] = second[lane].min(nearest[lane].max(distance));
                nearest[lane] = nearest[lane].min(distance);
            }
        }
        [F32x16(nearest), F32x16(second)]
    })
}
