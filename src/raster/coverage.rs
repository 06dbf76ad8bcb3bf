//! Which surface is nearest at each of four samples in every pixel, and their blend into a pixel.

use glam::{BVec4A, Vec2, Vec3A, Vec4};

use super::{Camera, Framebuffer, Pixel};

/// Sample positions in sixteenths of a pixel. They form a rotated square, so that a level horizon
/// crosses them one at a time.
pub(super) const SUBPIXELS: i32 = 16;
pub(super) const SAMPLE_X: [i32; 4] = [6, 14, 2, 10];
pub(super) const SAMPLE_Y: [i32; 4] = [2, 6, 10, 14];

/// Samples of one surface whose depths differ by more than this ratio are shaded apart,
/// which smooths a ridge against the ridge behind it.
const SAME_DEPTH: f32 = 1.5;

/// What covers a sample. The numbers mean whatever the caller likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub(crate) surface: u16,
    pub(crate) face: u16,
}

/// The part of a pixel that one surface covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment {
    /// `None` where nothing was drawn.
    pub(crate) tag: Option<Tag>,
    /// A unit vector in the world's axes.
    pub(crate) ray: Vec3A,
    /// Metres along the ray; infinite where nothing was drawn.
    pub(crate) distance: f32,
}

pub(crate) struct Coverage {
    pub(super) camera: Camera,
    pub(super) samples: Vec<Samples>,
}

#[derive(Clone, Copy)]
pub(super) struct Samples {
    /// One over the depth, which varies linearly across a flat triangle.
    pub(super) nearness: Vec4,
    /// The bits of four [`Tag`]s, held as floats so that one mask selects both fields.
    tags: Vec4,
}

impl Coverage {
    pub(crate) fn new(camera: Camera) -> Self {
        let empty = Samples { nearness: Vec4::ZERO, tags: Tag::NOTHING.splat() };
        Self { camera, samples: vec![empty; camera.size.element_product() as usize] }
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Shades every fragment once, and blends those of a pixel by the samples that each covers.
    /// The shader returns the light, and the share of the background that shows through it.
    pub(crate) fn resolve(
        &self,
        frame: &mut Framebuffer,
        shade: impl Fn(Fragment) -> (Vec3A, f32),
    ) {
        frame.size = self.camera.size;
        frame.pixels.clear();
        for (y, row) in self.samples.chunks(self.camera.size.x as usize).enumerate() {
            frame.pixels.extend(row.iter().enumerate().map(|(x, samples)| {
                let mut pixel = Pixel::default();
                let mut left = Vec4::ONE;
                while let Some(first) = left.to_array().iter().position(|&lane| lane > 0.0) {
                    let group = Vec4::select(samples.alike(first), left, Vec4::ZERO);
                    let fragment =
                        self.fragment(Vec2::new(x as f32, y as f32), samples, first, group);
                    let (light, clarity) = shade(fragment);
                    let share = group.element_sum() / 4.0;
                    pixel.light += light * share;
                    pixel.clarity += clarity * share;
                    pixel.nearness = pixel.nearness.max(1.0 / fragment.distance);
                    left -= group;
                }
                pixel
            }));
        }
    }

    /// The fragment at the centroid of the samples whose lanes in `group` are 1.
    #[inline]
    fn fragment(&self, corner: Vec2, samples: &Samples, first: usize, group: Vec4) -> Fragment {
        let weights = group / group.element_sum();
        let centroid = Vec2::new(weights.dot(offsets(SAMPLE_X)), weights.dot(offsets(SAMPLE_Y)));
        let view = Vec3A::from(self.camera.unproject(corner + centroid).extend(1.0));
        let length = view.length();
        Fragment {
            tag: Some(samples.tag(first)).filter(|&tag| tag != Tag::NOTHING),
            ray: self.camera.world() * view / length,
            distance: length / weights.dot(samples.nearness),
        }
    }
}

/// Sample positions along one axis, in pixels.
#[inline]
pub(super) fn offsets(subpixels: [i32; 4]) -> Vec4 {
    Vec4::from_array(subpixels.map(|offset| offset as f32)) / SUBPIXELS as f32
}

impl Samples {
    /// The depth test: takes those of the `covered` samples at which the surface is nearer.
    #[inline]
    pub(super) fn claim(&mut self, covered: BVec4A, nearness: Vec4, tag: Tag) {
        let taken = covered & nearness.cmpgt(self.nearness);
        self.nearness = Vec4::select(taken, nearness, self.nearness);
        self.tags = Vec4::select(taken, tag.splat(), self.tags);
    }

    #[inline]
    pub(super) fn tag(&self, sample: usize) -> Tag {
        let bits = self.tags[sample].to_bits();
        Tag { surface: (bits >> 16) as u16, face: bits as u16 }
    }

    /// The samples that can be shaded together with this one, itself included.
    #[inline]
    fn alike(&self, sample: usize) -> BVec4A {
        let same = [0, 1, 2, 3].map(|other| self.tag(other).surface == self.tag(sample).surface);
        let nearness = Vec4::splat(self.nearness[sample]);
        BVec4A::from_array(same)
            & self.nearness.cmple(nearness * SAME_DEPTH)
            & nearness.cmple(self.nearness * SAME_DEPTH)
    }
}

impl Tag {
    const NOTHING: Self = Self { surface: u16::MAX, face: 0 };

    #[inline]
    fn splat(self) -> Vec4 {
        Vec4::splat(f32::from_bits(u32::from(self.surface) << 16 | u32::from(self.face)))
    }
}
