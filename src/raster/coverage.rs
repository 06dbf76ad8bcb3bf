//! The multisampled depth buffer, which records the nearest surface at four samples in every pixel.

use std::ops::Range;

use glam::Vec3A;
use wide::{f32x4, u32x4};

use super::{Camera, Vertex};
use crate::math::simd::{F32x16, LANES};

/// Vertices and samples lie on a grid with this many steps to a pixel.
pub(super) const SUBPIXELS: i32 = 16;
/// Sample positions within a pixel, in subpixels. They form a rotated grid, so that a level horizon
/// crosses them one at a time.
pub(super) const SAMPLE_X: [i32; 4] = [6, 14, 2, 10];
pub(super) const SAMPLE_Y: [i32; 4] = [2, 6, 10, 14];

/// Surfaces are drawn in runs of this many pixels, which have one sample in each SIMD lane.
pub(super) const RUN_PIXELS: usize = LANES / 4;

/// Samples of one surface are shaded separately if their depths differ by more than this ratio. Otherwise a ridge and the
/// ridge behind it would be shaded as one point in the valley between them. The ratio is what a pixel of ground spans
/// when it is seen at the least of slants.
#[inline(always)]
pub(super) fn max_depth_ratio(camera: &Camera) -> f32 {
    const LEAST_SLANT_RAD: f32 = 0.08;
    1.0 + camera.pixel_angle() / LEAST_SLANT_RAD
}

/// Identifies what covers a sample. Surface 0 is the background, and the caller numbers the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SurfaceTag {
    pub(crate) surface: u16,
    pub(crate) face: u16,
}

/// Bounds in view space, for something flat. The axis is a unit vector.
pub(crate) struct Cylinder {
    pub(crate) centre: Vec3A,
    pub(crate) axis: Vec3A,
    pub(crate) radius: f32,
    pub(crate) half_height: f32,
}

/// The samples of a band of the picture's rows.
pub(crate) struct Coverage {
    pub(super) camera: Camera,
    pub(super) rows: Range<u32>,
    /// The unit normals in view space of the planes through the eye and the band's top and bottom. They point outward.
    pub(super) edge_normals: [Vec3A; 2],
    /// The pixels from one row to the next. Rows are padded, so that a run may start at any pixel.
    pub(super) stride: usize,
    inverse_depths: Vec<f32x4>,
    tags: Vec<u32x4>,
    /// Room for the projected points of one mesh at a time.
    pub(super) vertices: Vec<[Vertex; LANES]>,
}

/// A band's samples, borrowed for a loop that writes many.
pub(super) struct SamplesMut<'a> {
    inverse_depths: &'a mut [f32x4],
    tags: &'a mut [u32x4],
}

/// The four samples of one pixel.
#[derive(Clone, Copy)]
pub(super) struct PixelSamples {
    /// The reciprocal of view-space depth, which varies linearly across a triangle on the screen.
    pub(super) inverse_depth: f32x4,
    /// The surface is in the upper 16 bits, and the face in the lower.
    pub(super) tags: u32x4,
}

impl Coverage {
    pub(super) fn new(camera: Camera, rows: Range<u32>) -> Self {
        let downward = |row: u32| {
            Vec3A::new(0.0, 1.0, camera.tan_half_fov.y - row as f32 * camera.pixel_pitch().y)
                .normalize()
        };
        let stride = (camera.size.x as usize + RUN_PIXELS).next_multiple_of(RUN_PIXELS);
        Self {
            camera,
            edge_normals: [-downward(rows.start), downward(rows.end)],
            vertices: Vec::new(),
            stride,
            inverse_depths: vec![f32x4::ZERO; rows.len() * stride],
            tags: vec![u32x4::ZERO; rows.len() * stride],
            rows,
        }
    }

    /// Whether a sphere, whose centre is in view space, is wholly above or below the band.
    #[inline]
    pub(crate) fn misses(&self, centre: Vec3A, radius: f32) -> bool {
        self.edge_normals.iter().any(|normal| normal.dot(centre) > radius)
    }

    #[inline(always)]
    pub(crate) fn misses_cylinder(&self, cylinder: &Cylinder) -> bool {
        let Cylinder { centre, axis, radius, half_height } = *cylinder;
        let is_beyond = |normal: Vec3A| {
            let cosine = normal.dot(axis).abs();
            let gap = normal.dot(centre) - half_height * cosine;
            gap > 0.0 && gap * gap > radius * radius * normal.cross(axis).length_squared()
        };
        is_beyond(self.edge_normals[0]) || is_beyond(self.edge_normals[1])
    }

    /// The index of a pixel of the picture, which must be in the band.
    #[inline(always)]
    pub(super) fn index(&self, x: u32, y: u32) -> usize {
        (y - self.rows.start) as usize * self.stride + x as usize
    }

    /// The samples of `N` pixels of a row, from the one with this index.
    #[inline(always)]
    pub(super) fn pixels<const N: usize>(&self, index: usize) -> [PixelSamples; N] {
        let (inverse_depths, tags) = (&self.inverse_depths[index..][..N], &self.tags[index..][..N]);
        let mut pixels = [PixelSamples { inverse_depth: f32x4::ZERO, tags: u32x4::ZERO }; N];
        for (x, pixel) in pixels.iter_mut().enumerate() {
            *pixel = PixelSamples { inverse_depth: inverse_depths[x], tags: tags[x] };
        }
        pixels
    }

    /// Whether any sample of `count` pixels from this index is at least as far as `inverse_depth`.
    #[inline(always)]
    pub(super) fn has_any_beyond(&self, index: usize, count: usize, inverse_depth: f32) -> bool {
        let mut farthest = f32x4::splat(f32::INFINITY);
        for samples in &self.inverse_depths[index..][..count] {
            farthest = farthest.fast_min(*samples);
        }
        farthest.simd_le(f32x4::splat(inverse_depth)).any()
    }

    #[inline(always)]
    pub(super) fn samples_mut(&mut self) -> SamplesMut<'_> {
        let tags = &mut self.tags[..self.inverse_depths.len()];
        SamplesMut { inverse_depths: &mut self.inverse_depths, tags }
    }
}

impl SamplesMut<'_> {
    /// Writes a surface to those samples of the run at `index` where it passes the depth test. Its inverse
    /// depth must be zero or less at the samples that it does not cover.
    #[inline(always)]
    pub(super) fn test_and_write(&mut self, index: usize, inverse_depth: F32x16, tag: SurfaceTag) {
        let depths: &mut [i32] =
            bytemuck::cast_slice_mut(&mut self.inverse_depths[index..index + RUN_PIXELS]);
        let tags: &mut [u32] = bytemuck::cast_slice_mut(&mut self.tags[index..index + RUN_PIXELS]);
        let tag = u32::from(tag.surface) << 16 | u32::from(tag.face);
        let (mut new_depths, mut new_tags) = ([0; LANES], [0; LANES]);
        // Positive floats are in the same order as their bits. Comparing the bits, and storing the depths
        // first, keeps the compiler from using masked stores, which are very slow on AMD processors.
        for lane in 0..LANES {
            let (new, old, old_tag) =
                (inverse_depth.lane(lane).to_bits() as i32, depths[lane], tags[lane]);
            (new_depths[lane], new_tags[lane]) =
                (new.max(old), if new > old { tag } else { old_tag });
        }
        depths.copy_from_slice(&new_depths);
        tags.copy_from_slice(&new_tags);
    }
}

/// The position of a lane's sample along the X axis, in subpixels from the corner of its run.
#[inline(always)]
pub(super) const fn run_sample_x(lane: usize) -> i32 {
    SAMPLE_X[lane % 4] + (lane / 4) as i32 * SUBPIXELS
}

/// Converts the sample positions along one axis from subpixels to pixels.
#[inline]
pub(super) fn sample_offsets(subpixels: [i32; 4]) -> f32x4 {
    f32x4::from_array(subpixels.map(|offset| offset as f32 / SUBPIXELS as f32))
}

impl PixelSamples {
    #[inline(always)]
    pub(super) fn tag(&self, sample: usize) -> SurfaceTag {
        let bits = self.tags.as_array()[sample];
        SurfaceTag { surface: (bits >> 16) as u16, face: bits as u16 }
    }

    /// A bit mask of the samples that can be shaded together with `sample`, including itself.
    #[inline(always)]
    pub(super) fn shading_group(&self, sample: usize, max_depth_ratio: f32) -> u32 {
        let same_surface =
            (self.tags >> 16_u32).simd_eq(u32x4::splat(self.tag(sample).surface.into()));
        let inverse_depth = f32x4::splat(self.inverse_depth.as_array()[sample]);
        let similar_depth = self.inverse_depth.simd_le(inverse_depth * max_depth_ratio)
            & inverse_depth.simd_le(self.inverse_depth * max_depth_ratio);
        (f32x4::from_bits(same_surface) & similar_depth).to_bitmask() | 1 << sample
    }
}
