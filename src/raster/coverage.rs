//! Which surface is nearest at each of four samples in every pixel.

use wide::{f32x4, u32x4};

use super::Camera;

/// Sample positions in sixteenths of a pixel. They form a rotated square, so that a level horizon
/// crosses them one at a time.
pub(super) const SUBPIXELS: i32 = 16;
pub(super) const SAMPLE_X: [i32; 4] = [6, 14, 2, 10];
pub(super) const SAMPLE_Y: [i32; 4] = [2, 6, 10, 14];

/// Samples of one surface whose depths differ by more than this ratio are shaded apart,
/// which smooths a ridge against the ridge behind it.
const SAME_DEPTH: f32 = 1.5;

/// What covers a sample. Surface 0 is the background; the rest mean whatever the caller likes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag {
    pub(crate) surface: u16,
    pub(crate) face: u16,
}

pub(crate) struct Coverage {
    pub(super) camera: Camera,
    pub(super) samples: Vec<Samples>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Samples {
    /// One over the depth, which varies linearly across a flat triangle.
    pub(super) nearness: f32x4,
    tags: u32x4,
}

impl Coverage {
    pub(crate) fn new(camera: Camera) -> Self {
        Self { camera, samples: vec![Samples::default(); camera.size.element_product() as usize] }
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.camera
    }
}

/// Sample positions along one axis, in pixels.
#[inline]
pub(super) fn offsets(subpixels: [i32; 4]) -> f32x4 {
    f32x4::from_array(subpixels.map(|offset| offset as f32 / SUBPIXELS as f32))
}

impl Samples {
    /// The depth test: takes those samples of the `covered` mask at which the surface is nearer.
    #[inline(always)]
    pub(super) fn claim(&mut self, covered: f32x4, nearness: f32x4, tag: Tag) {
        let taken = covered & nearness.simd_gt(self.nearness);
        let tag = u32x4::splat(u32::from(tag.surface) << 16 | u32::from(tag.face));
        self.nearness = taken.select(nearness, self.nearness);
        self.tags = taken.to_bits().select(tag, self.tags);
    }

    #[inline(always)]
    pub(super) fn tag(&self, sample: usize) -> Tag {
        let bits = self.tags.as_array()[sample];
        Tag { surface: (bits >> 16) as u16, face: bits as u16 }
    }

    /// A bit for each sample that can be shaded together with this one, itself included.
    #[inline(always)]
    pub(super) fn alike(&self, sample: usize) -> u32 {
        let same = (self.tags >> 16_u32).simd_eq(u32x4::splat(self.tag(sample).surface.into()));
        let nearness = f32x4::splat(self.nearness.as_array()[sample]);
        let level = self.nearness.simd_le(nearness * SAME_DEPTH)
            & nearness.simd_le(self.nearness * SAME_DEPTH);
        (f32x4::from_bits(same) & level).to_bitmask() | 1 << sample
    }
}
