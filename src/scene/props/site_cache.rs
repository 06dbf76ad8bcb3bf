//! Remembers what stands around the eye, so that the ground under it is not looked up in every frame.
//!
//! A grid is divided into cubic blocks. As the eye moves, only the blocks that come into range are looked up.

use std::sync::Arc;

use glam::{IVec3, Vec3A};

use super::PropList;
use crate::scene::cache::Cache;
use crate::universe::{Address, ScatterGrid, ScatterPoint};

/// The eye's place is rounded to one of this many steps along a block's side.
const STEPS_PER_BLOCK: f32 = 4.0;
/// A block's side is half the range of what stands in it, within these limits.
const MIN_BLOCK_CELLS: i32 = 2;
const MAX_BLOCK_CELLS: i32 = 8;
/// A far block leaves out what cannot be seen from so far. It is looked up again as the gap to it passes each of
/// these shares of the longest range.
const GAP_STEPS: [f32; 3] = [0.8, 0.6, 0.4];

/// A list of blocks, each with the things that stand in it.
pub(super) type Blocks<T> = Arc<[Arc<[T]>]>;

pub(super) struct SiteCache<T> {
    /// The key has the eye's rounded place.
    in_range: Cache<(Scattering, IVec3), Blocks<T>, 1>,
    /// The key has a block's corner, and the least range of the points that are kept.
    blocks: Cache<(Scattering, IVec3, u32), Arc<[T]>, 250>,
}

/// What decides the contents of a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scattering {
    world: Address,
    grid_seed: u32,
    range_factor_bits: u32,
}

impl<T> Default for SiteCache<T> {
    fn default() -> Self {
        Self { in_range: Cache::default(), blocks: Cache::default() }
    }
}

impl<T> SiteCache<T> {
    /// What `find` makes of the points of a grid that may be in range, in blocks from near to far. `range_of` gives
    /// a point's own range, which is at most `range_m`.
    pub(super) fn around_eye(
        &mut self,
        list: &PropList,
        grid: ScatterGrid,
        range_m: f32,
        range_of: impl Fn(&ScatterPoint) -> f32,
        find: impl Fn(&[ScatterPoint]) -> Vec<T>,
    ) -> Blocks<T> {
        if list.altitude_m > 2.0 * range_m {
            return Arc::default();
        }
        let (body, range_factor_bits) = (list.globe.body, list.range_factor().to_bits());
        let scattering =
            Scattering { world: body.address, grid_seed: grid.seed, range_factor_bits };
        let radius = body.radius as f32 / grid.cell_m;
        let side = ((0.5 * range_m / grid.cell_m) as i32).clamp(MIN_BLOCK_CELLS, MAX_BLOCK_CELLS);
        let place = rounded_place(list.globe.eye.normalize() * radius, side);
        self.in_range.get_or_insert_with((scattering, place), || {
            let contents = |(gap, corner): (f32, IVec3)| {
                let least_range_m = GAP_STEPS
                    .map(|share| share * range_m)
                    .into_iter()
                    .find(|&least_m| least_m < gap * grid.cell_m)
                    .unwrap_or(0.0);
                self.blocks.get_or_insert_with(
                    (scattering, corner, least_range_m.to_bits()),
                    || {
                        let mut points = grid.points_in_cube(body.radius, corner, side);
                        points.retain(|point| range_of(point) > least_range_m);
                        find(&points).into()
                    },
                )
            };
            let blocks = blocks_near(place, side, radius, range_m / grid.cell_m);
            blocks.into_iter().map(contents).filter(|block| !block.is_empty()).collect()
        })
    }
}

/// A point that is given in cells, in steps of a block with this side.
fn rounded_place(point: Vec3A, side: i32) -> IVec3 {
    (point * (STEPS_PER_BLOCK / side as f32)).round().as_ivec3()
}

/// The blocks at sea level that may be within `range` of an eye that has been rounded to `place`, from near to far.
/// Each has the least distance at which it may be, and its lowest cell. All lengths are in cells.
fn blocks_near(place: IVec3, side: i32, radius: f32, range: f32) -> Vec<(f32, IVec3)> {
    let step = side as f32 / STEPS_PER_BLOCK;
    // A point may be half a cell off sea level, and the rounding moves the eye by up to half a step's diagonal.
    let (place, slack) = (place.as_vec3a() * step, 0.6 + 0.87 * step);
    let [low, high] =
        [-1.0, 1.0].map(|sign| ((place + sign * (range + slack)) / side as f32).floor().as_ivec3());
    let mut blocks = Vec::new();
    for x in low.x..=high.x {
        for y in low.y..=high.y {
            for z in low.z..=high.z {
                let corner = IVec3::new(x, y, z) * side;
                let (least, most) = (corner.as_vec3a(), (corner + side).as_vec3a());
                let (inner, outer) = (Vec3A::ZERO.clamp(least, most), least.abs().max(most.abs()));
                let is_at_sea_level = inner.length_squared() < radius * (radius + 1.0)
                    && outer.length_squared() > radius * (radius - 1.0);
                if is_at_sea_level {
                    blocks.push((place.distance(place.clamp(least, most)), corner));
                }
            }
        }
    }
    blocks.retain(|&(distance, _)| distance < range + slack);
    blocks.sort_by_key(|(distance, _)| distance.to_bits());
    blocks.into_iter().map(|(distance, corner)| (distance - slack, corner)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn the_blocks_hold_every_point_in_range_and_none_nearer_than_they_say() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..100 {
            let (radius_m, cell_m) = (rng.range(1200.0..1e4), rng.pick(&[4.5, 13.0, 170.0, 900.0]));
            let (grid, up) = (ScatterGrid { seed: rng.bits(), cell_m }, rng.direction().as_vec3a());
            let (radius, range) = (radius_m as f32 / cell_m, rng.range32(1.0..14.0));
            // A longer range would reach round to the far side of the world.
            let range = range.min(radius);
            let (side, mut found) = (rng.pick(&[2, 5, 8]), 0);
            for (gap, corner) in blocks_near(rounded_place(up * radius, side), side, radius, range)
            {
                for point in grid.points_in_cube(radius_m, corner, side) {
                    let distance = point.up.distance(up) * radius;
                    assert!(distance >= gap);
                    found += usize::from(distance < range);
                }
            }
            assert_eq!(found, grid.points(radius_m, up, range * cell_m).len());
        }
    }
}
