//! Rasterises spheres and billboards. Spheres are ray-cast at every sample, so they are round at
//! any size.

use glam::{DVec3, UVec2, Vec2, Vec3A};

use super::coverage::{RUN_PIXELS, SAMPLE_Y, SUBPIXELS, run_sample_x};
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
        simd_dispatch!({
            let [across, down] = run_samples();
            for row in first.y.max(self.rows.start)..(last.y + 1).min(self.rows.end) {
                let y = (down + row as f32) * pitch.y - camera.tan_half_fov.y;
                for column in (first.x..last.x + 1).step_by(RUN_PIXELS) {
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
                    let index = self.index(column, row);
                    self.samples_mut().test_and_write(
                        index,
                        inverse_depth * discriminant.step(0.0),
                        tag,
                    );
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
        let [across, down] = run_samples();
        for row in first.y.max(self.rows.start)..(last.y + 1).min(self.rows.end) {
            for column in (first.x..last.x + 1).step_by(RUN_PIXELS) {
                let inverse_depth = gather(|lane| {
                    let offset = Vec2::new(across.lane(lane), down.lane(lane));
                    let pixel = UVec2::new(column, row).as_vec2() + offset;
                    let ray = Vec3A::from(camera.unproject(pixel).extend(1.0));
                    let point = ray * (view.length_squared() / view.dot(ray));
                    let is_covered = point.distance_squared(view) < radius * radius
                        && is_solid(camera.view_to_world() * point);
                    if is_covered { 1.0 / view.z } else { 0.0 }
                });
                let index = self.index(column, row);
                self.samples_mut().test_and_write(index, inverse_depth, tag);
            }
        }
    }
}

/// The X and Y of each lane's sample, in pixels from the corner of its run.
#[inline(always)]
fn run_samples() -> [F32x16; 2] {
    let pixels = |subpixels: i32| subpixels as f32 / SUBPIXELS as f32;
    [gather(|lane| pixels(run_sample_x(lane))), gather(|lane| pixels(SAMPLE_Y[lane % 4]))]
}
