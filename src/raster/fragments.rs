//! What a shader is given and what it returns, and the gathering of fragments into batches for it.

use glam::{UVec2, Vec2, Vec4};
use wide::f32x4;

use super::coverage::{SAMPLE_X, SAMPLE_Y, sample_offsets};
use super::framebuffer::Band;
use super::{Camera, SurfaceTag};
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch, transpose};

/// The distance to the background in metres. It is beyond everything, but still safe to square.
const BACKGROUND_DISTANCE: f32 = 1e12;

/// Pixels are visited in square tiles of one batch each. Its fragments are then alike, and a shader can
/// more often skip what none of them needs.
pub(super) const TILE_SIDE: usize = 4;

/// A batch of fragments, one in each SIMD lane. A fragment is the part of a pixel that one surface
/// covers.
pub(crate) struct Fragments<'a> {
    /// One tag for each lane in use. The other lanes repeat the first, and their results are
    /// dropped.
    pub(crate) tags: &'a [SurfaceTag],
    /// The unit direction from the eye, in the world's axes.
    pub(crate) ray: Vec3x16,
    /// The distance along the ray, in metres.
    pub(crate) distance: F32x16,
}

/// The light that reaches the eye along the ray in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Radiance {
    pub(crate) light: Vec3x16,
    /// The fraction of light from behind everything drawn, such as a star's, that reaches the eye.
    pub(crate) transmittance: F32x16,
}

/// Where the fragments of a batch are.
pub(super) struct FragmentPlaces {
    /// The centroids, in pixels.
    x: F32x16,
    y: F32x16,
    inverse_depth: F32x16,
}

/// Fragments of one shader that are waiting to fill a batch.
#[derive(Clone, Default)]
pub(super) struct FragmentBatch {
    pub(super) count: usize,
    pixels: [usize; LANES],
    /// The fraction of its pixel that each fragment covers.
    coverages: [f32; LANES],
    tags: [SurfaceTag; LANES],
    /// In pixels.
    centroids: [Vec2; LANES],
    /// Each fragment's four samples, weighted so that their sum is its mean inverse depth.
    inverse_depths: [f32x4; LANES],
}

/// A subset of a pixel's samples that is shaded as one fragment.
pub(super) struct SampleGroup {
    pub(super) coverage: f32,
    /// Weights for the four samples, which give the mean over the subset.
    pub(super) weights: f32x4,
    pub(super) centroid: Vec2,
}

impl FragmentPlaces {
    /// The middles of the pixels in these rows and columns, counted from `corner`.
    #[inline(always)]
    pub(super) fn on_grid(corner: UVec2, lines: [usize; 4], inverse_depths: [f32x4; 4]) -> Self {
        let [a, b, c, d] = [lines[0] as f32, lines[1] as f32, lines[2] as f32, lines[3] as f32];
        Self {
            x: F32x16(bytemuck::cast([[a, b, c, d]; 4])) + (corner.x as f32 + 0.5),
            y: F32x16(bytemuck::cast([[a; 4], [b; 4], [c; 4], [d; 4]])) + (corner.y as f32 + 0.5),
            inverse_depth: F32x16(bytemuck::cast(inverse_depths)),
        }
    }

    /// The fragments, and the reciprocals of their distances, which are zero for the background.
    #[inline(always)]
    pub(super) fn fragments<'a>(
        &self,
        camera: &Camera,
        tags: &'a [SurfaceTag],
    ) -> (Fragments<'a>, F32x16) {
        let (corner, pitch) = (camera.unproject(Vec2::ZERO), camera.pixel_pitch());
        let view = Vec3x16 {
            x: self.x * pitch.x + corner.x,
            y: self.y * pitch.y + corner.y,
            z: F32x16::ONE,
        };
        let inverse_length = 1.0 / view.length();
        let inverse_distance = self.inverse_depth * inverse_length;
        let fragments = Fragments {
            tags,
            ray: (view * inverse_length).transformed(camera.view_to_world()),
            distance: 1.0 / inverse_distance.at_least(1.0 / BACKGROUND_DISTANCE),
        };
        (fragments, inverse_distance)
    }
}

impl SampleGroup {
    /// The group of the samples whose bits are set in `members`.
    pub(super) fn new(members: usize) -> Self {
        let count = members.count_ones() as f32;
        let weights =
            f32x4::from_array([0, 1, 2, 3].map(|bit| (members >> bit & 1) as f32 / count.max(1.0)));
        let mean = |samples| (sample_offsets(samples) * weights).reduce_add();
        Self { coverage: count / 4.0, weights, centroid: Vec2::new(mean(SAMPLE_X), mean(SAMPLE_Y)) }
    }
}

impl FragmentBatch {
    /// Adds a fragment, and returns whether the batch is now full.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        pixel: usize,
        coverage: f32,
        tag: SurfaceTag,
        centroid: Vec2,
        inverse_depths: f32x4,
    ) -> bool {
        let lane = self.count % LANES;
        (self.pixels[lane], self.coverages[lane], self.tags[lane]) = (pixel, coverage, tag);
        (self.centroids[lane], self.inverse_depths[lane]) = (centroid, inverse_depths);
        self.count += 1;
        self.count == LANES
    }

    /// Shades the batch, adds the results to their pixels, and empties the batch.
    pub(super) fn flush(
        &mut self,
        camera: &Camera,
        band: &mut Band,
        shade: impl FnOnce(&Fragments) -> Radiance,
    ) {
        simd_dispatch!({
            let count = std::mem::take(&mut self.count);
            for lane in count..LANES {
                (self.centroids[lane], self.inverse_depths[lane]) =
                    (self.centroids[0], self.inverse_depths[0]);
            }
            let mut inverse_depth = F32x16::ZERO;
            for (sums, parts) in
                inverse_depth.0.chunks_exact_mut(4).zip(self.inverse_depths.as_chunks().0)
            {
                let [a, b, c, d] = f32x4::transpose(*parts);
                sums.copy_from_slice(((a + b) + (c + d)).as_array());
            }
            let places = FragmentPlaces {
                x: gather(|lane| self.centroids[lane].x),
                y: gather(|lane| self.centroids[lane].y),
                inverse_depth,
            };
            let (fragments, inverse_distance) = places.fragments(camera, &self.tags[..count]);
            let radiances = shade(&fragments).to_array();
            for (lane, &index) in self.pixels[..count].iter().enumerate() {
                band.radiances[index] += radiances[lane] * self.coverages[lane];
                let nearest = &mut band.inverse_distances[index];
                *nearest = nearest.max(inverse_distance.lane(lane));
            }
        })
    }
}

impl Radiance {
    /// The radiance of an opaque surface, which hides whatever is behind it.
    #[inline(always)]
    pub(crate) fn opaque(light: Vec3x16) -> Self {
        Self { light, transmittance: F32x16::ZERO }
    }

    /// Each lane's light, with its transmittance in W.
    #[inline(always)]
    pub(super) fn to_array(self) -> [Vec4; LANES] {
        bytemuck::cast(transpose([self.light.x, self.light.y, self.light.z, self.transmittance]))
    }

    /// Blends a translucent layer of this colour over the light.
    #[inline(always)]
    pub(crate) fn blend_over(&mut self, color: Vec3x16, opacity: F32x16) {
        self.light = self.light.lerp(color, opacity);
        self.transmittance *= 1.0 - opacity;
    }
}
