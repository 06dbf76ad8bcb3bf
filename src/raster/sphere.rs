//! Spheres, solved for every sample so that they are round at any size, and flat stand-ins for them.

use glam::{DVec3, UVec2, Vec2, Vec3A};
use wide::f32x4;

use super::coverage::{SAMPLE_X, SAMPLE_Y, offsets};
use super::{Camera, Coverage, Tag};
use crate::lanes::widest;

/// A sphere as seen from the eye, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub(crate) centre: Vec3A,
    pub(crate) radius: f32,
    /// The squared distance less the squared radius; negative inside. It is taken in `f64`,
    /// which keeps a metre above a ten-kilometre sea exact.
    power: f32,
}

impl Sphere {
    pub(crate) fn new(centre: DVec3, radius: f64) -> Self {
        let power = (centre.length_squared() - radius * radius) as f32;
        // An eye exactly on the surface counts as just outside it.
        let power = if power == 0.0 { f32::EPSILON } else { power };
        Self { centre: centre.as_vec3a(), radius: radius as f32, power }
    }

    pub(crate) fn holds_eye(&self) -> bool {
        self.power < 0.0
    }

    /// The first and last pixel of a box around the sphere's image.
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
    pub(crate) fn sphere(&mut self, sphere: &Sphere, tag: Tag) {
        widest!({
            let camera = self.camera;
            let centre = camera.view() * sphere.centre;
            if !camera.may_see(centre, sphere.radius) {
                return;
            }
            let pitch = camera.pixel_pitch();
            let side = if sphere.holds_eye() { -1.0 } else { 1.0 };
            let (first, last) = sphere.bounds(&camera, centre);
            for row in first.y..=last.y {
                let y = (offsets(SAMPLE_Y) + row as f32) * pitch.y - camera.half_view.y;
                for column in first.x..=last.x {
                    // The quadratic for the four rays (x, y, 1), arranged so that nothing cancels.
                    let x = (offsets(SAMPLE_X) + column as f32) * pitch.x - camera.half_view.x;
                    let along = x * centre.x + y * centre.y + centre.z;
                    let cross = [
                        y * centre.z - centre.y,
                        centre.x - x * centre.z,
                        x * centre.y - y * centre.x,
                    ];
                    let miss = cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2];
                    let spare = (x * x + y * y + 1.0) * (sphere.radius * sphere.radius) - miss;
                    let covered = spare.simd_ge(f32x4::ZERO);
                    if covered.any() {
                        let nearness = (along + spare.abs().sqrt() * side) * (1.0 / sphere.power);
                        self.samples[(row * camera.size.x + column) as usize]
                            .claim(covered, nearness, tag);
                    }
                }
            }
        })
    }

    /// Draws the points of a flat disc, facing the eye, for which `solid` holds.
    pub(crate) fn billboard(
        &mut self,
        centre: Vec3A,
        radius: f32,
        tag: Tag,
        solid: impl Fn(Vec3A) -> bool,
    ) {
        let camera = self.camera;
        let view = camera.view() * centre;
        let (first, last) = Sphere::new(centre.as_dvec3(), radius.into()).bounds(&camera, view);
        let [across, down] = [SAMPLE_X, SAMPLE_Y].map(|samples| offsets(samples).to_array());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let covered = [0, 1, 2, 3].map(|sample| {
                let pixel = Vec2::new(x as f32, y as f32) + Vec2::new(across[sample], down[sample]);
                let ray = Vec3A::from(camera.unproject(pixel).extend(1.0));
                let point = ray * (view.length_squared() / view.dot(ray));
                point.distance_squared(view) < radius * radius && solid(camera.world() * point)
            });
            let samples = &mut self.samples[(y * camera.size.x + x) as usize];
            let covered = f32x4::from_array(covered.map(f32::from)).simd_gt(f32x4::ZERO);
            samples.claim(covered, f32x4::splat(1.0 / view.z), tag);
        }
    }
}
