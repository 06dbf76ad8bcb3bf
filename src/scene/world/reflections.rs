//! The mirror image of the shore and the sky in the sea. It is taken from the shaded picture, so where a
//! reflected ray leaves the picture the sea keeps the plain sky that it was shaded with.

use glam::Vec2;

use super::globe::Globe;
use super::ocean::Ocean;
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch};
use crate::raster::{Camera, Framebuffer, Rgb, map_rows};
use crate::scene::ramp::{Ramp, ramp};

pub(super) fn draw(globe: &Globe, ocean: &Ocean, camera: &Camera, frame: &mut Framebuffer) {
    const STRENGTH_BY_EYE_HEIGHT_M: Ramp = ramp(260.0, 90.0);
    let strength = STRENGTH_BY_EYE_HEIGHT_M.at_scalar(globe.eye_height() / globe.metre);
    if strength == 0.0 || globe.is_eye_underwater() {
        return;
    }
    let (mirror, width) = (Mirror { globe, ocean, camera, frame, strength }, frame.size.x as usize);
    let row = |y: usize| {
        Vec::from_iter(
            (0..width).step_by(LANES).filter_map(|x| Some((x, y, mirror.reflect(x, y)?))),
        )
    };
    let reflections = map_rows(frame.radiances.len(), 0..frame.size.y as usize, row);
    for (x, y, (light, share)) in reflections.into_iter().flatten() {
        frame.blend_run(x, y, light, share);
    }
}

struct Mirror<'a> {
    globe: &'a Globe<'a>,
    ocean: &'a Ocean,
    camera: &'a Camera,
    frame: &'a Framebuffer,
    strength: f32,
}

impl Mirror<'_> {
    /// The reflected light, and its share of each pixel, for a run of pixels that starts at `x` and `y`.
    fn reflect(&self, x: usize, y: usize) -> Option<(Vec3x16, F32x16)> {
        /// A pixel shows the sea if it is at sea level, to within this share of the eye's height.
        const WATER_BY_HEIGHT: Ramp = ramp(0.03, 0.01);
        const WATER_BY_LATITUDE_PAST_ICE: Ramp = ramp(0.0, -0.05);
        const REFLECTANCE_BY_INCIDENCE: Ramp = ramp(0.75, 0.0);
        const MAX_REFLECTANCE: f32 = 0.62;
        /// The share of the waves' slope that bends a reflection. All of it would leave no image.
        const RIPPLE: f32 = 0.3;
        const FAR_M: f32 = 1e5;
        let Self { globe, camera, frame, .. } = *self;
        let row = &frame.inverse_distances[y * frame.size.x as usize..][..frame.size.x as usize];
        simd_dispatch!({
            let nearness = F32x16::padded(&row[x..]);
            if !nearness.any() {
                return None;
            }
            let first = camera.unproject(Vec2::new(x as f32, y as f32) + 0.5);
            let pitch = camera.pixel_pitch().x;
            let ray = Vec3x16 {
                x: gather(|lane| first.x + lane as f32 * pitch),
                y: first.y.into(),
                z: F32x16::ONE,
            }
            .normalize();
            let distance = 1.0 / nearness.at_least(1.0 / FAR_M);
            let hit = globe.hit(&ray.transformed(camera.view_to_world()), distance);
            let share = WATER_BY_HEIGHT
                .at((hit.point.dot(hit.up) - 1.0).abs() / globe.eye_height())
                * WATER_BY_LATITUDE_PAST_ICE.at(hit.up.y.abs() - globe.palette.ice_cap_latitude)
                * REFLECTANCE_BY_INCIDENCE.at(-hit.ray.dot(hit.up)).squared();
            if !share.any() {
                return None;
            }
            let normal = hit.up.lerp(self.ocean.surface_normal(globe, &hit), RIPPLE).normalize();
            let bounce = (hit.ray - normal * (2.0 * hit.ray.dot(normal)))
                .transformed(camera.world_to_view() * globe.to_sector());
            let (light, found) = self.march(&ray, &bounce, distance);
            Some((light, share * found * (MAX_REFLECTANCE * self.strength)))
        })
    }

    /// Follows rays that leave the sea along `bounce`, `distance` metres along `ray`, both in view space. Returns
    /// the light that they meet, and how far each can be trusted.
    #[inline(always)]
    fn march(&self, ray: &Vec3x16, bounce: &Vec3x16, distance: F32x16) -> (Vec3x16, F32x16) {
        /// The lengths at which a ray is tested, as multiples of the distance at which it left the sea.
        const STEPS: [f32; 5] = [1e3, 4.0, 1.5, 0.55, 0.18];
        const TRUST_BY_EDGE: Ramp = ramp(1.0, 0.85);
        let (frame, tan_half_fov) = (self.frame, self.camera.tan_half_fov);
        let (mut nearest, mut trust) = (F32x16::ZERO, F32x16::ZERO);
        for (index, step) in STEPS.into_iter().enumerate() {
            let point = *ray + *bounce * step;
            let depth = point.z.at_least(1e-3);
            let (x, y) = (point.x / (depth * tan_half_fov.x), point.y / (depth * tan_half_fov.y));
            let pixel = |at: F32x16, size: u32| {
                ((at * 0.5 + 0.5) * size as f32).clamp(0.1, size as f32 - 0.1).floor()
            };
            let indices = pixel(y, frame.size.y) * frame.size.x as f32 + pixel(x, frame.size.x);
            let nearness =
                gather(|lane| frame.inverse_distances[indices.lane(lane) as i32 as usize])
                    * distance;
            // What is nearer than the sea itself is in front of the ray, and not in its way.
            let is_beyond = (1.0 - nearness).step(0.0);
            let is_hit = if index == 0 {
                is_beyond
            } else {
                is_beyond * (nearness * point.length()).step(1.0)
            };
            nearest = nearest + (indices - nearest) * is_hit;
            // The sky changes little from side to side, so a ray may leave the picture that way.
            trust = trust + (TRUST_BY_EDGE.at(y.abs().at_least(x.abs() * 0.8)) - trust) * is_hit;
        }
        let light = Vec3x16::gather(|lane| {
            Rgb::from_vec4(frame.radiances[nearest.lane(lane) as i32 as usize])
        });
        (light.at_most(1.0.into()), trust)
    }
}
