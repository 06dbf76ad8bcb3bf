//! Compares our rasteriser with the `euc` crate, for correctness and speed, on the same lit, fogged
//! and depth-tested triangles.
//!
//! We take four samples in each pixel and `euc` takes one. It is therefore also timed at twice the
//! width and height, which it needs for equally smooth edges.

use euc::buffer::Buffer2d;
use euc::rasterizer::Triangles;
use euc::{Pipeline, Target};
use glam::{UVec2, Vec3A};

use super::boulders::*;
use crate::raster::{Framebuffer, Rgb};

impl Boulders {
    fn euc_renderer(&self, size: UVec2) -> impl FnMut() -> Vec<Rgb> {
        let (corners, size) = (self.corners(), size.to_array().map(|side| side as usize));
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
pub(super) struct Varying {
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

#[test]
fn our_picture_matches_the_picture_from_euc() {
    for size in SIZES {
        let (boulders, mut frame) = (Boulders::new(size), Framebuffer::default());
        boulders.draw_with_ours(size, &mut frame);
        let (supersampled, width) = (boulders.euc_renderer(size * 2)(), size.x as usize);
        let error = |(index, pixel): (usize, crate::raster::Pixel)| {
            let first = index / width * 4 * width + index % width * 2;
            let theirs: Rgb = [0, 1, 2 * width, 2 * width + 1]
                .map(|step| supersampled[first + step])
                .iter()
                .sum();
            (pixel.light - theirs / 4.0).abs().max_element()
        };
        let mut errors: Vec<f32> = frame.pixels().enumerate().map(error).collect();
        errors.sort_by(f32::total_cmp);
        // Pixels on an edge differ, because the samples are not in the same places.
        let (mean, median) =
            (errors.iter().sum::<f32>() / errors.len() as f32, errors[errors.len() / 2]);
        let covered = frame.pixels().filter(|pixel| pixel.inverse_distance > 0.0).count();

        assert!(
            mean < 0.025 && median < 1e-4 && covered * 4 > errors.len() * 3,
            "mean error {mean}, median error {median}, {covered} pixels covered"
        );
    }
}

#[test]
#[ignore = "a measurement"]
fn speed_of_filling_beside_euc() {
    for size in SIZES {
        let boulders = Boulders::new(size);
        let ours = boulders.time_ours(size);
        let [one_sample, four_samples] = [size, size * 2].map(|size| {
            let mut draw = boulders.euc_renderer(size);
            fastest_ms(|| drop(std::hint::black_box(draw())))
        });
        println!(
            "{size} ms: ours {ours:.3}; euc {one_sample:.3}, or {four_samples:.3} with four samples"
        );
    }
}
