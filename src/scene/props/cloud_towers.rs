//! The heaps of cloud that stand on a gas giant's cloud tops. A ship passes through them.

use glam::{Mat3A, Vec3};

use super::lumps;
use super::prop_list::PropList;
use crate::math::simd::{LANES, Vec3x16};
use crate::math::upright_axes;
use crate::scene::material::Material;
use crate::scene::world::World;
use crate::universe::ScatterGrid;

/// The size of the cells of each grid, in radii. A heap is about a third as large as its cell.
const CELLS: [f32; 2] = [0.022, 0.06];
const RANGE_CELLS: f32 = 7.0;

pub(super) fn add_to(list: &mut PropList, world: &World) {
    const RADII_CELLS: std::ops::Range<f32> = 0.1..0.42;
    /// Each heap has a wide base and two smaller bulges. These are their heights and sizes, in its radii.
    const BULGES: [(f32, Vec3); 3] =
        [(0.0, Vec3::new(1.25, 0.5, 1.25)), (0.45, Vec3::splat(0.68)), (1.0, Vec3::splat(0.45))];
    const WHITENING: f32 = 0.28;
    let (globe, radius_m) = (list.globe, list.globe.body.radius as f32);
    for (salt, cell_m) in (0..).zip(CELLS.map(|cell| cell * radius_m)) {
        let range_m = RANGE_CELLS * cell_m;
        if list.altitude_m > range_m {
            continue;
        }
        let grid = ScatterGrid { seed: globe.body.scatter_seed.wrapping_add(salt), cell_m };
        let mut points = grid.points(globe.body.radius, globe.eye.normalize(), range_m);
        points.retain(|point| list.detail(point.up * radius_m, cell_m).is_some());
        for batch in points.chunks_mut(LANES) {
            let colors = world.belt_color(Vec3x16::gather(|lane| batch[lane % batch.len()].up));
            for (lane, point) in batch.iter_mut().enumerate() {
                let foot = point.up * radius_m;
                let Some(scale) = list.scale_at(foot, range_m) else { continue };
                let (size, bulges) = (
                    point.hash.range(RADII_CELLS) * cell_m * scale,
                    1 + point.hash.bits() as usize % BULGES.len(),
                );
                for (step, (height, radii)) in BULGES.into_iter().take(bulges).enumerate() {
                    let axes = upright_axes(point.up, point.hash.unit());
                    let (centre, mut hash) =
                        (foot + (point.up * height + axes.x_axis * 0.3) * size, point.hash);
                    let color = colors
                        .lane(lane)
                        .lerp(globe.palette.ground.dry, WHITENING * (step + 1) as f32);
                    if let Some(detail) = list.detail(centre, 1.3 * radii.x * size) {
                        list.add(
                            lumps::billow(detail, &mut hash),
                            Material::Cloud(color),
                            axes * Mat3A::from_diagonal(radii * size),
                            centre,
                        );
                    }
                }
            }
        }
    }
}
