//! The multisampled depth buffer, which records the nearest surface at four samples in every pixel.

use std::ops::Range;

use glam::Vec3A;
use wide::{f32x4, u32x4};

use super::{Camera, Vertex};

/// Vertices and samples lie on a grid with this many steps to a pixel.
pub(super) const SUBPIXELS: i32 = 16;
/// Sample positions within a pixel, in subpixels. They form a rotated grid, so that a level horizon
/// crosses them one at a time.
pub(super) const SAMPLE_X: [i32; 4] = [6, 14, 2, 10];
pub(super) const SAMPLE_Y: [i32; 4] = [2, 6, 10, 14];

/// Samples of one surface are shaded separately if their depths differ by more than this ratio.
/// That anti-aliases a ridge against the ridge behind it.
const MAX_DEPTH_RATIO: f32 = 1.5;

/// Identifies what covers a sample. Surface 0 is the background, and the caller numbers the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SurfaceTag {
    pub(crate) surface: u16,
    pub(crate) face: u16,
}

/// The samples of a band of the picture's rows.
pub(crate) struct Coverage {
    pub(super) camera: Camera,
    pub(super) rows: Range<u32>,
    /// The unit normals in view space of the planes through the eye and the band's top and bottom. They point outward.
    pub(super) edge_normals: [Vec3A; 2],
    pub(super) samples: Vec<PixelSamples>,
    /// Room for the projected points of one mesh at a time.
    pub(super) vertices: Vec<Vertex>,
}

/// The four samples of one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct PixelSamples {
    /// The reciprocal of view-space depth, which varies linearly across a triangle on the screen.
    pub(super) inverse_depth: f32x4,
    /// The surface is in the upper 16 bits, and the face in the lower.
    tags: u32x4,
}

impl Coverage {
    pub(super) fn new(camera: Camera, rows: Range<u32>) -> Self {
        let downward = |row: u32| {
            Vec3A::new(0.0, 1.0, camera.tan_half_fov.y - row as f32 * camera.pixel_pitch().y)
                .normalize()
        };
        Self {
            camera,
            edge_normals: [-downward(rows.start), downward(rows.end)],
            vertices: Vec::new(),
            samples: vec![PixelSamples::default(); rows.len() * camera.size.x as usize],
            rows,
        }
    }

    /// Whether a sphere, whose centre is in view space, is wholly above or below the band.
    #[inline]
    pub(crate) fn misses(&self, centre: Vec3A, radius: f32) -> bool {
        self.edge_normals.iter().any(|normal| normal.dot(centre) > radius)
    }

    /// The samples of one of the picture's rows, which must be in the band.
    #[inline(always)]
    pub(super) fn row_mut(&mut self, y: u32) -> &mut [PixelSamples] {
        let width = self.camera.size.x as usize;
        &mut self.samples[(y - self.rows.start) as usize * width..][..width]
    }
}

/// Converts the sample positions along one axis from subpixels to pixels.
#[inline]
pub(super) fn sample_offsets(subpixels: [i32; 4]) -> f32x4 {
    f32x4::from_array(subpixels.map(|offset| offset as f32 / SUBPIXELS as f32))
}

impl PixelSamples {
    /// Writes the surface to those samples in the `covered` mask where it passes the depth test.
    #[inline(always)]
    pub(super) fn test_and_write(&mut self, covered: f32x4, inverse_depth: f32x4, tag: SurfaceTag) {
        let passed = covered & inverse_depth.simd_gt(self.inverse_depth);
        let tag = u32x4::splat(u32::from(tag.surface) << 16 | u32::from(tag.face));
        self.inverse_depth = passed.select(inverse_depth, self.inverse_depth);
        self.tags = passed.to_bits().select(tag, self.tags);
    }

    #[inline(always)]
    pub(super) fn tag(&self, sample: usize) -> SurfaceTag {
        let bits = self.tags.as_array()[sample];
        SurfaceTag { surface: (bits >> 16) as u16, face: bits as u16 }
    }

    /// A bit mask of the samples that can be shaded together with `sample`, including itself.
    #[inline(always)]
    pub(super) fn shading_group(&self, sample: usize) -> u32 {
        let same_surface =
            (self.tags >> 16_u32).simd_eq(u32x4::splat(self.tag(sample).surface.into()));
        let inverse_depth = f32x4::splat(self.inverse_depth.as_array()[sample]);
        let similar_depth = self.inverse_depth.simd_le(inverse_depth * MAX_DEPTH_RATIO)
            & inverse_depth.simd_le(self.inverse_depth * MAX_DEPTH_RATIO);
        (f32x4::from_bits(same_surface) & similar_depth).to_bitmask() | 1 << sample
    }
}
