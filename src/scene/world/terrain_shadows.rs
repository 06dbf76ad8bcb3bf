//! The shadows of hills and mountains near the eye.
//!
//! Heights are sampled on a lattice over one face of a cube, which is turned so that sunlight runs down its
//! rows. One sweep then finds the top of the shadow at every point: it is the ground or the shadow one row
//! nearer the sun, whichever is higher, less the fall of the sunlight over that step.

use std::sync::Arc;

use glam::{IVec2, IVec3, Mat3A, Vec2, Vec3A, Vec3Swizzles};
use wide::f32x4;

use super::globe::{Globe, RayHit};
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch, untranspose};
use crate::scene::cache::Cache;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::{Address, MAX_RELIEF, Terrain};

/// The lattice has this many steps from the middle of a face to its edge.
const STEPS: f32 = 256.0;
/// The swept square has this many tiles along its side, and a tile has [`LANES`] points along its own.
const TILES: usize = 7;
const SIDE: usize = TILES * LANES;
/// The ground casts shadows from within this many steps of the eye. The swept square always reaches so far.
const CASTS_BY_STEPS: Ramp = ramp(48.0, 40.0);
const SHOWS_BY_STEPS: Ramp = ramp(46.0, 30.0);

type Tile = [F32x16; LANES];

/// The tiles of heights that have been used lately. The key has the lattice's outward and sunward axes.
#[derive(Default)]
pub(super) struct HeightTiles(Cache<(Address, [IVec3; 2], IVec2), Arc<Tile>, 100>);

pub(super) struct TerrainShadows {
    /// Turns the world's axes into those of the lattice: along a row, away from the sun, and outward.
    to_lattice: Mat3A,
    /// The lattice coordinates of the swept square's first point, and of the eye.
    corner: Vec2,
    eye: Vec2,
    /// At each point, the height of the ground and of the shadow's top.
    heights: Vec<Vec2>,
    strength: f32,
}

impl TerrainShadows {
    /// `None` if no shadow can show.
    pub(super) fn new(globe: &Globe, terrain: &Terrain, tiles: &mut HeightTiles) -> Option<Self> {
        const STRENGTH_BY_EYE_HEIGHT: Ramp = ramp(0.18, 0.1);
        const STRENGTH_BY_SUN_ELEVATION: Ramp = ramp(0.85, 0.75);
        const NIGHT_ELEVATION: f32 = -0.45;
        let nadir = globe.eye.normalize();
        let elevation = nadir.dot(globe.sun.direction);
        let strength = STRENGTH_BY_EYE_HEIGHT.at_scalar(globe.eye_height())
            * STRENGTH_BY_SUN_ELEVATION.at_scalar(elevation);
        if strength == 0.0 || elevation < NIGHT_ELEVATION || globe.is_eye_underwater() {
            return None;
        }
        let outward = nearest_axis(nadir);
        let sunward = nearest_axis(
            globe.sun.direction - nadir * (globe.sun.direction.dot(outward) / nadir.dot(outward)),
        );
        let to_world = Mat3A::from_cols(outward.cross(sunward), -sunward, outward);
        let to_lattice = to_world.transpose();
        let eye = (to_lattice * nadir).xy() / nadir.dot(outward) * STEPS;
        let first_tile = (eye / LANES as f32).floor().as_ivec2() - TILES as i32 / 2;

        let mut rows = vec![[F32x16::ZERO; TILES]; SIDE];
        for (x, y) in (0..TILES).flat_map(|y| (0..TILES).map(move |x| (x, y))) {
            let place = first_tile + IVec2::new(x as i32, y as i32);
            let key = (globe.body.address, [outward, sunward].map(|axis| axis.as_ivec3()), place);
            let tile = tiles
                .0
                .get_or_insert_with(key, || Arc::new(sample_tile(globe, terrain, to_world, place)));
            rows[y * LANES..]
                .iter_mut()
                .zip(tile.iter())
                .for_each(|(row, heights)| row[x] = *heights);
        }
        let corner = first_tile.as_vec2() * LANES as f32;
        let mut shadows =
            Self { to_lattice, corner, eye, heights: Vec::with_capacity(SIDE * SIDE), strength };
        shadows.sweep(&rows, to_lattice * globe.sun.direction);
        Some(shadows)
    }

    /// `sun` is in the lattice's axes.
    fn sweep(&mut self, rows: &[[F32x16; TILES]], sun: Vec3A) {
        /// The sun is taken to be higher by this sine, so that the last light of the day still reaches the plains.
        const ELEVATION_BIAS: f32 = 0.06;
        simd_dispatch!({
            // Moving one radius towards the sun moves a point this far across the cube's face.
            let on_face = (self.eye / STEPS).extend(1.0);
            let drift = (sun.xy() - on_face.xy() * sun.z) * on_face.length();
            let (step, sideways) = (1.0 / (STEPS * drift.y.abs()), drift.x / drift.y.abs());
            let mut tops = [-MAX_RELIEF; SIDE + 2];
            for (y, row) in rows.iter().enumerate() {
                let (before, down) = (tops, self.corner.y + y as f32);
                for (tile, &ground) in row.iter().enumerate() {
                    let first = tile * LANES;
                    let across = gather(|lane| lane as f32) + (self.corner.x + first as f32);
                    let up = Vec3x16 { x: across, y: down.into(), z: STEPS.into() }.normalize();
                    let beside = if sideways > 0.0 { first + 2 } else { first };
                    let [straight, beside] =
                        [first + 1, beside].map(|start| gather(|lane| before[start + lane]));
                    let shadow = straight + (beside - straight) * sideways.abs()
                        - (up.dot(sun) + ELEVATION_BIAS) * step;
                    let from_eye =
                        ((across - self.eye.x).squared() + (down - self.eye.y).powi(2)).sqrt();
                    let caster = ground - (1.0 - CASTS_BY_STEPS.at(from_eye)) * (4.0 * MAX_RELIEF);
                    tops[first + 1..][..LANES].copy_from_slice(&shadow.at_least(caster).0);
                    self.heights.extend(
                        (0..LANES).map(|lane| Vec2::new(ground.lane(lane), shadow.lane(lane))),
                    );
                }
            }
        })
    }

    /// The share of the sun that the terrain hides from points on or above the ground.
    #[inline(always)]
    pub(super) fn at(&self, hit: &RayHit) -> F32x16 {
        const SHADOW_BY_DEPTH: Ramp = ramp(-0.0001, 0.0007);
        let up = hit.up.transformed(self.to_lattice);
        let scale = STEPS / up.z.at_least(0.1);
        let (x, y) = (up.x * scale, up.y * scale);
        let fade =
            SHOWS_BY_STEPS.at(((x - self.eye.x).squared() + (y - self.eye.y).squared()).sqrt());
        if !fade.any() {
            return F32x16::ZERO;
        }
        let [ground, top] = bilinear(&self.heights, SIDE, x - self.corner.x, y - self.corner.y);
        // The lattice is coarse, so a hollow between its points must not count as being in shadow.
        let height = (hit.point.dot(hit.up) - 1.0).at_least(ground);
        SHADOW_BY_DEPTH.at(top - height) * fade * self.strength
    }
}

/// Interpolates both values of a square grid. Coordinates outside it are moved to its edge.
#[inline(always)]
pub(super) fn bilinear(grid: &[Vec2], side: usize, x: F32x16, y: F32x16) -> [F32x16; 2] {
    let last = side as f32 - 1.001;
    let (x, y) = (x.clamp(0.0, last), y.clamp(0.0, last));
    let (corners, across, down) =
        (y.floor() * side as f32 + x.floor(), x - x.floor(), y - y.floor());
    // Two neighbours in a row are four floats, so they are read together.
    let mut pairs = [f32x4::ZERO; LANES];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        let cells = &grid[corners.lane(lane) as i32 as usize..][..side + 2];
        let upper: f32x4 = bytemuck::cast([cells[0], cells[1]]);
        let lower: f32x4 = bytemuck::cast([cells[side], cells[side + 1]]);
        *pair = upper + (lower - upper) * down.lane(lane);
    }
    let [left_x, left_y, right_x, right_y] = untranspose(pairs);
    [left_x + (right_x - left_x) * across, left_y + (right_y - left_y) * across]
}

/// The unit vector along an axis, in either direction, that is nearest to `vector`.
fn nearest_axis(vector: Vec3A) -> Vec3A {
    let axis = vector.abs().max_position();
    Vec3A::AXES[axis] * vector[axis].signum()
}

fn sample_tile(globe: &Globe, terrain: &Terrain, to_world: Mat3A, place: IVec2) -> Tile {
    let (first, lowest) =
        (place.as_vec2() * LANES as f32, if globe.body.kind.has_sea() { 0.0 } else { -MAX_RELIEF });
    std::array::from_fn(|row| {
        let ups = Vec3x16::gather(|lane| {
            to_world * Vec3A::new(first.x + lane as f32, first.y + row as f32, STEPS)
        });
        terrain.ground(&ups.normalize(), (0.5 / STEPS).into()).height.at_least(lowest)
    })
}
