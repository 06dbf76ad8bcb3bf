//! The lit, fogged and depth-tested triangles on which rasterisers are compared.

use std::time::Instant;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3A};

use crate::math::simd::{Vec3x16, splat};
use crate::raster::{Camera, Coverage, Framebuffer, Mesh, Radiance, Rgb};
use crate::universe::Rng;

pub(super) const SIZES: [UVec2; 2] = [UVec2::new(64, 64), UVec2::new(400, 200)];

pub(super) const SUN_DIRECTION: Vec3A = Vec3A::new(0.48, 0.6, 0.64);
pub(super) const ROCK_COLOR: Rgb = Rgb::new(0.7, 0.5, 0.3);
pub(super) const HAZE_COLOR: Rgb = Rgb::new(0.1, 0.2, 0.4);
pub(super) const AMBIENT: f32 = 0.1;
pub(super) const SPECULAR_STRENGTH: f32 = 0.2;
/// The distance at which haze makes up half of a colour.
pub(super) const HALF_HAZE_DISTANCE_M: f32 = 60.0;

/// Boulders that overlap and fill most of the view, as one mesh with a normal for each face.
pub(super) struct Boulders {
    pub(super) mesh: Mesh,
    pub(super) normals: Vec<Vec3A>,
    pub(super) tan_half_fov: Vec2,
}

impl Boulders {
    pub(super) fn new(size: UVec2) -> Self {
        let (mut rng, mut mesh) = (Rng::from_seed(1), Mesh::default());
        let tan_half_fov = size.as_vec2() * (0.7 / size.y as f32);
        for _ in 0..60 {
            let (at, depth) = (rng.in_cube(-1.0..1.0).as_vec3a(), rng.range32(12.0..30.0));
            let centre = Vec3A::from((at.truncate() * tan_half_fov).extend(-1.0)) * depth;
            let radius = rng.range32(2.5..5.0);
            mesh.append(&Mesh::icosphere(1).warped(|point| centre + point * radius));
        }
        let normals = (0..mesh.faces.len() as u16)
            .map(|face| mesh.normal_at(face, Vec3A::ZERO).normalize())
            .collect();
        Self { mesh, normals, tan_half_fov }
    }

    pub(super) fn draw_with_ours(&self, size: UVec2, frame: &mut Framebuffer) {
        let camera = Camera::new(Quat::IDENTITY, size, self.tan_half_fov);
        let rasterise = |coverage: &mut Coverage| coverage.mesh(&self.mesh, Affine3A::IDENTITY, 1);
        frame.render(&camera, rasterise, &[0, 1], |shader, fragments| {
            if shader == 0 {
                return Radiance::opaque(splat(HAZE_COLOR));
            }
            let normal = Vec3x16::gather(|lane| {
                fragments
                    .tags
                    .get(lane)
                    .map_or(SUN_DIRECTION, |tag| self.normals[usize::from(tag.face)])
            });
            let specular = normal
                .dot((splat(SUN_DIRECTION) - fragments.ray).normalize())
                .at_least(0.0)
                .squared()
                .squared()
                .squared();
            let light = splat(ROCK_COLOR) * (normal.dot(SUN_DIRECTION).at_least(0.0) + AMBIENT)
                + specular * SPECULAR_STRENGTH;
            Radiance::opaque(
                light.lerp(
                    HAZE_COLOR,
                    fragments.distance / (fragments.distance + HALF_HAZE_DISTANCE_M),
                ),
            )
        });
    }

    /// The corners of each triangle in turn, with its normal.
    pub(super) fn corners(&self) -> Vec<(Vec3A, Vec3A)> {
        let corners = self.mesh.faces.iter().zip(&self.normals).flat_map(|(corners, &normal)| {
            corners.map(|corner| (self.mesh.points()[usize::from(corner)], normal))
        });
        corners.collect()
    }

    /// Our time on one thread, in milliseconds.
    pub(super) fn time_ours(&self, size: UVec2) -> f64 {
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let mut frame = Framebuffer::default();
        one_thread.install(|| fastest_ms(|| self.draw_with_ours(size, &mut frame)))
    }
}

pub(super) fn fastest_ms(mut draw: impl FnMut()) -> f64 {
    let time = |_| {
        let started = Instant::now();
        draw();
        started.elapsed()
    };
    (0..300).map(time).min().unwrap().as_secs_f64() * 1e3
}
