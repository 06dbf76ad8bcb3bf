//! Scatters points evenly over a world, for plants, boulders and animals to stand at. The points are a
//! function of place, and are found anew whenever they are needed.

use std::f32::consts::PI;

use glam::{IVec3, Vec3A};

use super::{Body, CellHash, Ground};
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};

/// A cubic grid through the world. Each cell has one random point, which counts if it lies within half a
/// cell of sea level. Points are therefore equally dense whichever way the surface faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ScatterGrid {
    pub(crate) seed: u32,
    pub(crate) cell_m: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct ScatterPoint {
    /// A unit vector from the world's centre, in its own axes.
    pub(crate) up: Vec3A,
    /// The source of random numbers for whatever stands here.
    pub(crate) hash: CellHash,
}

/// A point with the ground under it.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) up: Vec3A,
    pub(crate) hash: CellHash,
    pub(crate) ground: Ground<f32, Vec3A>,
    /// The ground's position in metres from the world's centre.
    pub(crate) foot: Vec3A,
    /// The depth of the sea over the ground. It is negative on land.
    pub(crate) depth_m: f32,
}

impl ScatterGrid {
    /// The points within `range_m` of the unit vector `centre`, measured at sea level.
    pub(crate) fn points(&self, radius_m: f64, centre: Vec3A, range_m: f32) -> Vec<ScatterPoint> {
        let (radius, range) = (radius_m as f32 / self.cell_m, range_m / self.cell_m);
        // A point may lie half a cell above or below the place where it counts as standing.
        let reach = range + 0.6;
        let [low, high] = [-reach, reach].map(|side| (centre * radius + side).floor().as_ivec3());
        let vertical = centre.abs().max_position();
        let (first, second, is_above) =
            ((vertical + 1) % 3, (vertical + 2) % 3, centre[vertical] > 0.0);
        // These are the steps along the two level axes and along the vertical one.
        let [across, along, upward] = [first, second, vertical].map(|axis| IVec3::AXES[axis]);
        let (levels, mut points) =
            (low[vertical]..high[vertical] + 1, Vec::with_capacity((PI * range * range) as usize));
        simd_dispatch!({
            for a in low[first]..high[first] + 1 {
                for b in low[second]..high[second] + 1 {
                    // The heights along the vertical axis between which this column crosses the shell of sea level.
                    let (x, y) = ((a as f32 + 0.5).abs(), (b as f32 + 0.5).abs());
                    let off_axis = |corner: f32| (x + corner).powi(2) + (y + corner).powi(2);
                    let inner = (radius * radius - radius - off_axis(0.5)).max(0.0).sqrt();
                    let outer = (radius * radius + radius - off_axis(-0.5)).max(0.0).sqrt();
                    let near_end = if inner > 0.0 { inner } else { -outer };
                    let (from, to) = if is_above { (near_end, outer) } else { (-outer, -near_end) };
                    let column = across * a + along * b;
                    let middle =
                        column.as_vec3a() + 0.5 + upward.as_vec3a() * (from.midpoint(to) - 0.5);
                    if inner > 0.0
                        && middle.distance(centre * radius) >= reach + 1.0 + 0.5 * (to - from)
                    {
                        continue;
                    }
                    for level in (from.floor() as i32).max(levels.start)
                        ..(to.floor() as i32 + 1).min(levels.end)
                    {
                        if let Some(point) = self.point_in(column + upward * level, radius)
                            && point.up.distance(centre) * radius < range
                        {
                            points.push(point);
                        }
                    }
                }
            }
        });
        points
    }

    /// The points in a cube of `side` cells, whose lowest cell is `corner`.
    pub(crate) fn points_in_cube(
        &self,
        radius_m: f64,
        corner: IVec3,
        side: i32,
    ) -> Vec<ScatterPoint> {
        /// Half a cell's diagonal, and the half cell by which a point may miss sea level.
        const REACH: f32 = 1.4;
        let (radius, mut points) = (radius_m as f32 / self.cell_m, Vec::new());
        let shell = (radius - REACH).max(0.0).powi(2)..(radius + REACH).powi(2);
        for x in 0..side {
            for y in 0..side {
                for z in 0..side {
                    let cell = corner + IVec3::new(x, y, z);
                    if shell.contains(&(cell.as_vec3a() + 0.5).length_squared()) {
                        points.extend(self.point_in(cell, radius));
                    }
                }
            }
        }
        points
    }

    /// A cell's point, if it counts on a world whose `radius` is given in cells.
    #[inline(always)]
    fn point_in(&self, cell: IVec3, radius: f32) -> Option<ScatterPoint> {
        let mut hash = CellHash::new(self.seed, cell);
        let point = cell.as_vec3a() + 0.5 + hash.offset() * 0.5;
        if (point.length_squared() - radius * radius).abs() >= radius {
            return None;
        }
        Some(ScatterPoint { up: unit(point), hash })
    }
}

/// `Vec3A::normalize` rounds differently on some processors, and flights depend on these points.
#[inline(always)]
fn unit(vector: Vec3A) -> Vec3A {
    let vector = vector.as_dvec3();
    (vector * (1.0 / vector.length_squared().sqrt())).as_vec3a()
}

impl Body {
    /// Looks up the ground under some points.
    pub(crate) fn sites(&self, points: &[ScatterPoint]) -> Vec<Site> {
        let mut sites = Vec::with_capacity(points.len());
        self.for_each_batch(points, |batch, _, _| sites.extend_from_slice(batch));
        sites
    }

    /// Calls `visit` with up to [`LANES`] sites at a time, and with their directions and grounds in lanes.
    pub(super) fn for_each_batch(
        &self,
        points: &[ScatterPoint],
        mut visit: impl FnMut(&[Site], &Vec3x16, &Ground),
    ) {
        let (Some(terrain), radius) = (&self.terrain, self.radius as f32) else { return };
        for batch in points.chunks(LANES) {
            let ups = Vec3x16::gather(|lane| batch[lane % batch.len()].up);
            let grounds = terrain.ground(&ups, F32x16::ZERO);
            let sites: [Site; LANES] = std::array::from_fn(|lane| {
                let (ScatterPoint { up, hash }, ground) =
                    (batch[lane % batch.len()], grounds.lane(lane));
                let depth_m = if self.kind.has_sea() { -ground.height * radius } else { f32::MIN };
                Site { up, hash, ground, foot: up * ((1.0 + ground.height) * radius), depth_m }
            });
            visit(&sites[..batch.len()], &ups, &grounds);
        }
    }
}

impl Site {
    /// Whether the ground is neither under the sea nor molten.
    pub(crate) fn is_dry(&self, body: &Body) -> bool {
        /// On a lava world, ground whose `feature` exceeds this is molten.
        const MOLTEN_FROM: f32 = 0.3;
        self.depth_m < 0.0
            && (body.kind.has_sea() || !body.kind.is_flooded() || self.ground.feature < MOLTEN_FROM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    #[test]
    fn the_points_are_those_that_a_search_of_every_cell_finds() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..300 {
            let (radius_m, cell_m) = (rng.range(1200.0..1e4), rng.pick(&[13.0, 170.0, 900.0]));
            let (grid, centre) =
                (ScatterGrid { seed: rng.bits(), cell_m }, rng.direction().as_vec3a());
            let (radius, range) = (radius_m as f32 / cell_m, rng.range32(0.2..3.0));
            let cells = crate::universe::Sector::ORIGIN
                .cube(5)
                .map(|step| step.0.as_ivec3() + (centre * radius).as_ivec3());
            let expected = cells.filter(|&cell| {
                let point = cell.as_vec3a() + 0.5 + CellHash::new(grid.seed, cell).offset() * 0.5;
                (point.length_squared() - radius * radius).abs() < radius
                    && unit(point).distance(centre) * radius < range
            });
            assert_eq!(grid.points(radius_m, centre, range * cell_m).len(), expected.count());
        }
    }
}
