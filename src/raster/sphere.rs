//! Rasterises spheres and billboards. Spheres are ray-cast at every sample, so they are round at
//! any size.

use glam::{DVec3, UVec2, Vec2, Vec3A};
use wide::f32x4;

use super::coverage::{SAMPLE_X, SAMPLE_Y, sample_offsets};
use super::{Camera, Coverage, SurfaceTag};
use crate::math::simd::{F32x16, gather, simd_dispatch};

/// A sphere whose centre is relative to the eye, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub(crate) centre: Vec3A,
    pub(crate) radius: f32,
    /// The power of the eye with respect to the sphere: its squared distance from the centre minus
    /// the squared radius, which is negative inside. It is computed in `f64`, so that it stays
    /// accurate one metre above a sea with a radius of ten kilometres.
    power: f32,
}

impl Sphere {
    pub(crate) fn new(centre: DVec3, radius: f64) -> Self {
        let power = (centre.length_squared() - radius * radius) as f32;
        // An eye exactly on the surface counts as just outside it.
        let power = if power == 0.0 { f32::EPSILON } else { power };
        Self { centre: centre.as_vec3a(), radius: radius as f32, power }
    }

    pub(crate) fn contains_eye(&self) -> bool {
        self.power < 0.0
    }

    /// The first and last pixel of a box around the sphere's image. `centre` is in view space.
    fn bounds(&self, camera: &Camera, centre: Vec3A) -> (UVec2, UVec2) {
        let last = camera.size - 1;
        if centre.z <= 1.01 * self.radius {
            return (UVec2::ZERO, last);
        }
        let corners = |depth: f32| {
            [-self.radius, self.radius]
                .map(|side| camera.project(centre + Vec3A::new(side, side, depth)))
        };
        let ([near_low, near_high], [far_low, far_high]) =
            (corners(-self.radius), corners(self.radius));
        (near_low.min(far_low).as_uvec2().min(last), near_high.max(far_high).as_uvec2().min(last))
    }
}

impl Coverage {
    /// Draws the outside of a sphere, or its inside if the eye is within it.
    pub(crate) fn sphere(&mut self, sphere: &Sphere, tag: SurfaceTag) {
        let camera = self.camera;
        let centre = camera.world_to_view() * sphere.centre;
        if !camera.may_see(centre, sphere.radius) || self.misses(centre, sphere.radius) {
            return;
        }
        let pitch = camera.pixel_pitch();
        let side = if sphere.contains_eye() { -1.0 } else { 1.0 };
        let (first, last) = sphere.bounds(&camera, centre);
        let columns = first.x as usize..last.x as usize + 1;
        simd_dispatch!({
            // The lanes hold the samples of four pixels.
            let across =
                gather(|lane| (lane / 4) as f32 + sample_offsets(SAMPLE_X).to_array()[lane % 4]);
            let down = gather(|lane| sample_offsets(SAMPLE_Y).to_array()[lane % 4]);
            for row in first.y.max(self.rows.start)..(last.y + 1).min(self.rows.end) {
                let y = (down + row as f32) * pitch.y - camera.tan_half_fov.y;
                let runs = self.row_mut(row)[columns.clone()].chunks_mut(4);
                for (column, pixels) in (first.x as i32..).step_by(4).zip(runs) {
                    // Solve the quadratic for the rays (x, y, 1), in a form that avoids catastrophic cancellation.
                    let x = (across + column as f32) * pitch.x - camera.tan_half_fov.x;
                    let along = x * centre.x + y * centre.y + centre.z;
                    let cross_squared = (y * centre.z - centre.y).squared()
                        + (centre.x - x * centre.z).squared()
                        + (x * centre.y - y * centre.x).squared();
                    let discriminant =
                        (x * x + y * y + 1.0) * (sphere.radius * sphere.radius) - cross_squared;
                    if !discriminant.any() {
                        continue;
                    }
                    let inverse_depth =
                        (along + discriminant.abs().sqrt() * side) * (1.0 / sphere.power);
                    for (pixel, samples) in pixels.iter_mut().enumerate().take(4) {
                        let of_pixel = |all: &F32x16| f32x4::from(&all.0[4 * pixel..][..4]);
                        let covered = of_pixel(&discriminant).simd_gt(f32x4::ZERO);
                        samples.test_and_write(covered, of_pixel(&inverse_depth), tag);
                    }
                }
            }
        })
    }

    /// Draws a flat disc that faces the eye, but only at the points for which `is_solid` is true.
    pub(crate) fn billboard(
        &mut self,
        centre: Vec3A,
        radius: f32,
        tag: SurfaceTag,
        is_solid: impl Fn(Vec3A) -> bool,
    ) {
        let camera = self.camera;
        let view = camera.world_to_view() * centre;
        let (first, last) = Sphere::new(centre.as_dvec3(), radius.into()).bounds(&camera, view);
        let [across, down] = [SAMPLE_X, SAMPLE_Y].map(|samples| sample_offsets(samples).to_array());
        let rows = first.y.max(self.rows.start)..(last.y + 1).min(self.rows.end);
        for (x, y) in rows.flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let covered = [0, 1, 2, 3].map(|sample| {
                let pixel = Vec2::new(x as f32, y as f32) + Vec2::new(across[sample], down[sample]);
                let ray = Vec3A::from(camera.unproject(pixel).extend(1.0));
                let point = ray * (view.length_squared() / view.dot(ray));
                point.distance_squared(view) < radius * radius
                    && is_solid(camera.view_to_world() * point)
            });
            let samples = &mut self.row_mut(y)[x as usize];
            let covered = f32x4::from_array(covered.map(f32::from)).simd_gt(f32x4::ZERO);
            samples.test_and_write(covered, f32x4::splat(1.0 / view.z), tag);
        }
    }
}
