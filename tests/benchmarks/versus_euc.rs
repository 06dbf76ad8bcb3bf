//! Compares our rasteriser with the `euc` crate, for correctness and speed, on the same lit, fogged
//! and depth-tested triangles.
//!
//! We take four samples in each pixel and `euc` takes one. It is therefore also timed at twice the
//! width and height, which it needs for equally smooth edges.

use std::time::Instant;

use euc::buffer::Buffer2d;
use euc::rasterizer::Triangles;
use euc::{Pipeline, Target};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3A};

use crate::math::simd::{Vec3x16, splat};
use crate::raster::{Camera, Coverage, Framebuffer, Mesh, Radiance, Rgb};
use crate::universe::Rng;

const SUN_DIRECTION: Vec3A = Vec3A::new(0.48, 0.6, 0.64);
const ROCK_COLOR: Rgb = Rgb::new(0.7, 0.5, 0.3);
const HAZE_COLOR: Rgb = Rgb::new(0.1, 0.2, 0.4);
const AMBIENT: f32 = 0.1;
const SPECULAR_STRENGTH: f32 = 0.2;
/// The distance at which haze makes up half of a colour.
const HALF_HAZE_DISTANCE_M: f32 = 60.0;

/// Boulders that overlap and fill most of the view, as one mesh with a normal for each face.
struct Boulders {
    mesh: Mesh,
    normals: Vec<Vec3A>,
    tan_half_fov: Vec2,
}

impl Boulders {
    fn new(size: UVec2) -> Self {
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

    fn draw_with_ours(&self, size: UVec2, frame: &mut Framebuffer) {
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

    fn euc_renderer(&self, size: UVec2) -> impl FnMut() -> Vec<Rgb> {
        let corners = (0..).zip(&self.mesh.faces).flat_map(|(face, corners)| {
            corners.map(|corner| (self.mesh.points()[usize::from(corner)], self.normals[face]))
        });
        let (corners, size): (Vec<_>, _) =
            (corners.collect(), size.to_array().map(|side| side as usize));
        let (mut colors, mut depths) = (Buffer2d::new(size, HAZE_COLOR), Buffer2d::new(size, 1.0));
        move || {
            colors.clear(HAZE_COLOR);
            depths.clear(1.0);
            self.draw::<Triangles<_>, _>(&corners, &mut colors, Some(&mut depths));
            colors.as_ref().to_vec()
        }
    }
}

/// What `euc` passes from vertices to fragments. Faces are flat, so only the point is interpolated.
#[derive(Clone)]
struct Varying {
    point: Vec3A,
    normal: Vec3A,
}

impl euc::Interpolate for Varying {
    fn lerp2(a: Self, b: Self, x: f32, y: f32) -> Self {
        Self { point: a.point * x + b.point * y, normal: a.normal }
    }

    fn lerp3(a: Self, b: Self, c: Self, x: f32, y: f32, z: f32) -> Self {
        Self { point: a.point * x + b.point * y + c.point * z, normal: a.normal }
    }
}

impl Pipeline for Boulders {
    type Vertex = (Vec3A, Vec3A);
    type VsOut = Varying;
    type Pixel = Rgb;

    fn vert(&self, &(point, normal): &Self::Vertex) -> ([f32; 4], Varying) {
        let projected = point.truncate() / self.tan_half_fov;
        ([projected.x, projected.y, -point.z - 1.0, -point.z], Varying { point, normal })
    }

    fn frag(&self, &Varying { point, normal }: &Varying) -> Rgb {
        let distance = point.length();
        let specular = normal.dot((SUN_DIRECTION - point / distance).normalize()).max(0.0).powi(8);
        let light = ROCK_COLOR * (normal.dot(SUN_DIRECTION).max(0.0) + AMBIENT)
            + specular * SPECULAR_STRENGTH;
        light.lerp(HAZE_COLOR, distance / (distance + HALF_HAZE_DISTANCE_M))
    }
}

const SIZES: [UVec2; 2] = [UVec2::new(64, 64), UVec2::new(400, 200)];

#[test]
fn our_picture_matches_the_picture_from_euc() {
    for size in SIZES {
        let (boulders, mut frame) = (Boulders::new(size), Framebuffer::default());
        boulders.draw_with_ours(size, &mut frame);
        let (supersampled, width) = (boulders.euc_renderer(size * 2)(), size.x as usize);
        let error = |(index, pixel): (usize, &crate::raster::Pixel)| {
            let first = index / width * 4 * width + index % width * 2;
            let theirs: Rgb = [0, 1, 2 * width, 2 * width + 1]
                .map(|step| supersampled[first + step])
                .iter()
                .sum();
            (pixel.light - theirs / 4.0).abs().max_element()
        };
        let mut errors: Vec<f32> = frame.pixels.iter().enumerate().map(error).collect();
        errors.sort_by(f32::total_cmp);
        // Pixels on an edge differ, because the samples are not in the same places.
        let (mean, median) =
            (errors.iter().sum::<f32>() / errors.len() as f32, errors[errors.len() / 2]);
        let covered = frame.pixels.iter().filter(|pixel| pixel.inverse_distance > 0.0).count();

        assert!(
            mean < 0.025 && median < 1e-4 && covered * 4 > errors.len() * 3,
            "mean error {mean}, median error {median}, {covered} pixels covered"
        );
    }
}

#[test]
#[ignore = "a measurement"]
fn speed_of_filling() {
    let fastest = |draw: &mut dyn FnMut()| {
        let time = |_| {
            let started = Instant::now();
            draw();
            started.elapsed()
        };
        (0..300).map(time).min().unwrap().as_secs_f64() * 1e3
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for size in SIZES {
        let (boulders, mut frame) = (Boulders::new(size), Framebuffer::default());
        let ours =
            one_thread.install(|| fastest(&mut || boulders.draw_with_ours(size, &mut frame)));
        let parallel = fastest(&mut || boulders.draw_with_ours(size, &mut frame));
        let [one_sample, four_samples] = [size, size * 2].map(|size| {
            let mut draw = boulders.euc_renderer(size);
            fastest(&mut || drop(std::hint::black_box(draw())))
        });
        println!(
            "{size} ms: ours {ours:.3}, or {parallel:.3} on all cores; euc {one_sample:.3}, or {four_samples:.3} with four samples"
        );
    }
}
