//! Scatters sites for props evenly over a world. They are found anew in each frame, and never
//! stored.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use crate::math::simd::{F32x16, LANES, Vec3x16};
use crate::math::smoothstep;
use crate::raster::{Camera, Mesh};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::Globe;
use crate::universe::{CellHash, Ground, Terrain};

/// A cubic grid through the world. Each cell has one random point, which makes a site if it lies
/// within half a cell of sea level. Sites are therefore equally dense whichever way the surface
/// faces.
pub(super) struct ScatterGrid {
    /// This is added to the world's seed, so that each grid has its own random points.
    pub(super) salt: u32,
    pub(super) cell_m: f32,
    /// How far from the eye props are drawn.
    pub(super) range_cells: i32,
    /// How far a prop may extend from its site.
    pub(super) bound_m: f32,
    /// The share of the random points that become sites.
    pub(super) density: f32,
    /// Whether the props float on the sea rather than stand on the ground.
    pub(super) floats: bool,
}

/// A place where a prop may stand. Vectors are in the world's axes.
pub(super) struct PropSite {
    /// The source of the prop's random numbers.
    pub(super) hash: CellHash,
    pub(super) ground: Ground<f32, Vec3A>,
    pub(super) up: Vec3A,
    /// The depth of the sea over the ground, which is negative on land.
    pub(super) depth_m: f32,
    /// Metres from the eye to the ground at the site.
    pub(super) offset: Vec3A,
    /// Turns the world's axes into the sector's.
    to_sector: Mat3A,
    range_m: f32,
    pixel_angle: f32,
}

impl ScatterGrid {
    pub(super) const fn range_m(&self) -> f32 {
        self.cell_m * self.range_cells as f32
    }

    /// The sites whose props may be in the picture.
    pub(super) fn sites_in_view(
        &self,
        globe: &Globe,
        terrain: &Terrain,
        camera: &Camera,
    ) -> Vec<PropSite> {
        let (radius, to_sector) = (globe.body.radius as f32, globe.to_sector());
        let altitude_m =
            (globe.eye_height() - terrain.ground_under(globe.eye.normalize()).height) * radius;
        let mut sites = Vec::new();
        if altitude_m >= 2.0 * self.range_m() {
            return sites;
        }
        let (to_view, range_m) = (camera.world_to_view() * to_sector, self.range_m());
        for batch in self.candidates(globe, camera).chunks(LANES) {
            let grounds =
                terrain.ground(&Vec3x16::gather(|lane| batch[lane % batch.len()].0), F32x16::ZERO);
            for (lane, &(up, hash)) in batch.iter().enumerate() {
                let ground = grounds.lane(lane);
                let depth_m =
                    if globe.body.kind.has_sea() { -ground.height * radius } else { f32::MIN };
                let offset = (up * (1.0 + ground.height) - globe.eye) * radius;
                let prop = if self.floats { offset + up * depth_m } else { offset };
                if prop.length() < range_m && camera.may_see(to_view * prop, self.bound_m) {
                    let pixel_angle = camera.detail_angle();
                    sites.push(PropSite {
                        hash,
                        ground,
                        up,
                        depth_m,
                        offset,
                        to_sector,
                        range_m,
                        pixel_angle,
                    });
                }
            }
        }
        sites
    }

    /// The unit vector and the hash of each site that may be in view, before its ground is known.
    fn candidates(&self, globe: &Globe, camera: &Camera) -> Vec<(Vec3A, CellHash)> {
        /// A site could be at any height, so a column is tested at these heights from the eye's
        /// level. They are in steps of the grid's range divided by `STEPS_IN_RANGE`.
        const TEST_HEIGHTS: [f32; 8] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, -4.0];
        const STEPS_IN_RANGE: f32 = 4.0;
        let (radius, nadir) = (globe.body.radius as f32, globe.eye.normalize());
        let (radius_cells, to_view) =
            (radius / self.cell_m, camera.world_to_view() * globe.to_sector());
        let step = to_view * nadir * (self.range_m() / STEPS_IN_RANGE);
        let bound_m = self.bound_m + self.cell_m + 0.5 * self.range_m() / STEPS_IN_RANGE;

        let mut candidates = Vec::new();
        for (surface_cell, axis) in self.columns(nadir, radius_cells) {
            let level = to_view * (((surface_cell.as_vec3a() + 0.5).normalize() - nadir) * radius);
            if !TEST_HEIGHTS.into_iter().any(|steps| camera.may_see(level + step * steps, bound_m))
            {
                continue;
            }
            for cell in [-2, -1, 0, 1, 2].map(|cells| surface_cell + axis * cells) {
                let mut hash =
                    CellHash::new(globe.palette.scatter_seed.wrapping_add(self.salt), cell);
                let point = cell.as_vec3a() + 0.5 + hash.offset() * 0.5;
                let is_at_sea_level =
                    (point.length_squared() - radius_cells * radius_cells).abs() < radius_cells;
                if is_at_sea_level && hash.unit() < self.density {
                    candidates.push((point.normalize(), hash));
                }
            }
        }
        candidates
    }

    /// The columns of cells around `nadir`, which run along the grid's most nearly vertical axis
    /// there. Each item is the cell in which a column meets sea level, and that axis.
    fn columns(
        &self,
        nadir: Vec3A,
        radius_cells: f32,
    ) -> impl Iterator<Item = (IVec3, IVec3)> + use<> {
        let vertical = nadir.abs().max_position();
        let [axis, first, second] = [0, 1, 2].map(|turn| IVec3::AXES[(vertical + turn) % 3]);
        let eye_column = (nadir * radius_cells).floor().as_ivec3() * (1 - axis);
        let (range, side) = (self.range_cells + 1, 2 * (self.range_cells + 1) + 1);
        let steps =
            (0..side * side).map(move |n| first * (n % side - range) + second * (n / side - range));
        steps.filter(move |step| step.length_squared() <= range * range).map(move |step| {
            let off_axis = ((eye_column + step).as_vec3a() + 0.5) * (1 - axis).as_vec3a();
            let surface =
                (radius_cells * radius_cells - off_axis.length_squared()).max(0.0).sqrt() as i32;
            (
                eye_column
                    + step
                    + axis * if nadir[vertical] > 0.0 { surface } else { -1 - surface },
                axis,
            )
        })
    }
}

impl PropSite {
    /// An upright model with a random heading, whose origin is `lift_m` over the ground.
    pub(super) fn standing_model(
        &mut self,
        mesh: Arc<Mesh>,
        scale_m: Vec3A,
        lift_m: f32,
        material: Material,
    ) -> Model {
        let heading = self.hash.range(0.0..std::f32::consts::TAU);
        let axes = self.upright_axes(heading) * Mat3A::from_diagonal(scale_m.into());
        let offset = self.offset + self.up * (lift_m * self.distance_scale(self.offset));
        self.model(mesh, axes, offset, material)
    }

    /// A model with these axes, `offset` metres from the eye.
    pub(super) fn model(
        &self,
        mesh: Arc<Mesh>,
        axes: Mat3A,
        offset: Vec3A,
        material: Material,
    ) -> Model {
        let axes = self.to_sector * axes * self.distance_scale(offset);
        Model::new(mesh, axes, self.to_sector * offset, material)
    }

    /// Axes whose Y points up, turned about it by `heading` radians.
    pub(super) fn upright_axes(&self, heading: f32) -> Mat3A {
        let level = self.up.any_orthonormal_vector();
        Mat3A::from_cols(level, self.up, level.cross(self.up)) * Mat3A::from_rotation_y(heading)
    }

    /// The pixels that a length at the site spans.
    pub(super) fn pixels(&self, metres: f32) -> f32 {
        metres / (self.offset.length() * self.pixel_angle)
    }

    /// Props shrink away towards the edge of their range, so that none pops into view.
    fn distance_scale(&self, offset: Vec3A) -> f32 {
        const FULL_SIZE_WITHIN: f32 = 0.7;
        /// A model's transform must stay invertible.
        const MIN_SCALE: f32 = 1e-3;
        smoothstep(self.range_m, FULL_SIZE_WITHIN * self.range_m, offset.length()).max(MIN_SCALE)
    }
}
