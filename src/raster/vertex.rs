//! Projects points into the picture, and notes which clipping planes each is outside of.

use glam::{IVec2, Vec3A, Vec4};
use wide::{f32x4, i32x4};

use super::Camera;
use super::coverage::SUBPIXELS;
use crate::math::simd::{F32x16, LANES, ROUNDING_BIAS, Vec3x16, gather, transpose};

/// The distance to the near clipping plane, in metres.
const NEAR_PLANE: f32 = 0.1;

/// Triangles are clipped only where they extend past this multiple of the view, which few do. The
/// guard band bounds the edge functions, which fit an `i32` in pictures of up to 3.7 million
/// pixels.
const GUARD_BAND: f32 = 1.5;

/// The clipping planes are the near plane and the four sides of the guard band. They take the low
/// bits of an outcode, and the four sides of the view take the bits after them.
const CLIP_PLANES: usize = 5;
pub(super) const MUST_CLIP: i32 = (1 << CLIP_PLANES) - 1;

/// A point in view space, projected once for all the triangles that share it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub(super) view: Vec3A,
    /// The fields of a [`Projection`], which are loaded and compared together.
    pub(super) packed: i32x4,
}

#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// The position in subpixels. It is meaningless if the vertex must be clipped.
    pub(super) screen: IVec2,
    pub(super) inverse_depth: f32,
    /// A bit for each plane that the vertex is outside of.
    pub(super) outcode: i32,
}

impl Vertex {
    /// Projects points in view space, one from each lane.
    #[inline(always)]
    pub(crate) fn project_all(camera: &Camera, view: &Vec3x16) -> [Self; LANES] {
        let (inverse_depth, scale) = (1.0 / view.z, camera.focal_length() * SUBPIXELS as f32);
        let screen_x = (view.x * inverse_depth + camera.tan_half_fov.x) * scale.x;
        let screen_y = (view.y * inverse_depth + camera.tan_half_fov.y) * scale.y;
        let outcodes = F32x16::from(NEAR_PLANE).step(view.z)
            + sides_beyond(camera, view, GUARD_BAND) * 2.0
            + sides_beyond(camera, view, 1.0) * (MUST_CLIP + 1) as f32;
        let packed: [f32x4; LANES] = transpose([
            integer_bits(screen_x),
            integer_bits(screen_y),
            inverse_depth,
            integer_bits(outcodes),
        ]);
        let (views, mut vertices) = (view.to_array(), [Self::default(); LANES]);
        for lane in 0..LANES {
            vertices[lane] = Self { view: views[lane], packed: bytemuck::cast(packed[lane]) };
        }
        vertices
    }
}

impl Projection {
    #[inline(always)]
    pub(super) fn unpack([x, y, inverse_depth, outcode]: [i32; 4]) -> Self {
        Self {
            screen: IVec2::new(x, y),
            inverse_depth: f32::from_bits(inverse_depth as u32),
            outcode,
        }
    }
}

/// Rounds each lane to an `i32`, and returns the bits of that.
#[inline(always)]
fn integer_bits(numbers: F32x16) -> F32x16 {
    // A rounded float has its integer in its low bits.
    let rounded = numbers + ROUNDING_BIAS;
    gather(|lane| {
        f32::from_bits(rounded.lane(lane).to_bits().wrapping_sub(ROUNDING_BIAS.to_bits()))
    })
}

/// A bit for each side of the view that a point is outside of, in the order of [`side_distances`].
#[inline(always)]
fn sides_beyond(camera: &Camera, view: &Vec3x16, band: f32) -> F32x16 {
    let depth = view.z * band;
    let (half_width, half_height) = (depth * camera.tan_half_fov.x, depth * camera.tan_half_fov.y);
    (-view.x).step(half_width)
        + view.x.step(half_width) * 2.0
        + (-view.y).step(half_height) * 4.0
        + view.y.step(half_height) * 8.0
}

/// How far a point is inside each of the four sides of the guard band.
#[inline]
fn side_distances(camera: &Camera, view: Vec3A) -> Vec4 {
    let half = camera.tan_half_fov * (GUARD_BAND * view.z);
    Vec4::new(half.x + view.x, half.x - view.x, half.y + view.y, half.y - view.y)
}

/// The part of a triangle in view space that is inside every clipping plane, as a convex polygon.
pub(super) fn clip_triangle(camera: &Camera, corners: [Vec3A; 3]) -> Vec<Vec3A> {
    (0..CLIP_PLANES).fold(corners.to_vec(), |polygon, plane| {
        clip(&polygon, |point| match plane {
            0 => point.z - NEAR_PLANE,
            side => side_distances(camera, point)[side - 1],
        })
    })
}

/// Clips a convex polygon to the region where `distance` is not negative.
fn clip(polygon: &[Vec3A], distance: impl Fn(Vec3A) -> f32) -> Vec<Vec3A> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        if distance(from) >= 0.0 {
            kept.push(from);
        }
        if (distance(from) >= 0.0) != (distance(to) >= 0.0) {
            // Start from the inner end, so that both triangles on this edge get the same point.
            let (inner, outer) = if distance(from) >= 0.0 { (from, to) } else { (to, from) };
            let fraction = distance(inner) / (distance(inner) - distance(outer));
            kept.push(inner + (outer - inner) * fraction);
        }
    }
    kept
}
