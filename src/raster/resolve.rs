//! Shades the samples of a coverage buffer and resolves them to pixels.
//!
//! Each surface that is visible in a pixel is shaded once, and the results are blended by the
//! number of samples that each covers. Fragments that use the same shader are shaded together in
//! SIMD batches.

use glam::Vec2;

use wide::f32x4;

use super::coverage::{PixelSamples, SAMPLE_X, SAMPLE_Y, sample_offsets};
use super::{Camera, Coverage, Framebuffer, Pixel, SurfaceTag, map_rows};
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};

/// The distance to the background in metres. It is beyond everything, but still safe to square.
const BACKGROUND_DISTANCE: f32 = 1e12;

/// A band is about this many pixels, in whole rows, and is the unit of work for a thread. The bands
/// do not depend on the number of threads, so neither does the picture.
const BAND_PIXELS: usize = 4096;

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

/// Fragments of one shader that are waiting to fill a batch.
#[derive(Clone, Default)]
struct FragmentBatch {
    count: usize,
    pixels: [usize; LANES],
    /// The fraction of its pixel that each fragment covers.
    coverages: [f32; LANES],
    tags: [SurfaceTag; LANES],
    /// X and Y are the pixel coordinates of each fragment's centroid, and Z is its inverse depth.
    centroids: Vec3x16,
}

/// A subset of a pixel's samples that is shaded as one fragment.
struct SampleGroup {
    coverage: f32,
    /// Weights for the four samples, which give the mean over the subset.
    weights: f32x4,
    centroid: Vec2,
}

impl Coverage {
    /// Shades the samples into `frame`. `shaders` maps each surface to a shader number. `shade` is
    /// called with a shader number and a batch of fragments that all use that shader.
    pub(crate) fn resolve(
        &self,
        frame: &mut Framebuffer,
        shaders: &[usize],
        shade: impl Fn(usize, &Fragments) -> Radiance + Sync,
    ) {
        frame.size = self.camera.size;
        frame.pixels.resize(self.samples.len(), Pixel::default());
        let width = self.camera.size.x as usize;
        let rows = BAND_PIXELS.div_ceil(width);
        let bands = frame.pixels.chunks_mut(rows * width).enumerate();
        let resolve = |(index, pixels): (usize, &mut [Pixel])| {
            self.resolve_band(index * rows, pixels, shaders, &shade)
        };
        map_rows(self.samples.len(), bands, resolve);
    }

    fn resolve_band(
        &self,
        top: usize,
        pixels: &mut [Pixel],
        shaders: &[usize],
        shade: &impl Fn(usize, &Fragments) -> Radiance,
    ) {
        const ALL_SAMPLES: u32 = 0b1111;
        simd_dispatch!({
            pixels.fill(Pixel::default());
            let groups: [SampleGroup; 16] = std::array::from_fn(SampleGroup::new);
            let mut batches =
                vec![FragmentBatch::default(); shaders.iter().max().map_or(0, |last| last + 1)];

            let width = self.camera.size.x as usize;
            let band: &[PixelSamples] = &self.samples[top * width..][..pixels.len()];
            for (y, row) in band.chunks(width).enumerate() {
                for (x, samples) in row.iter().enumerate() {
                    let corner = Vec2::new(x as i32 as f32, (top + y) as i32 as f32);
                    // Only a pixel on an edge needs more than one iteration.
                    let mut remaining = ALL_SAMPLES;
                    while remaining != 0 {
                        let first = remaining.trailing_zeros() as usize % 4;
                        let members = samples.shading_group(first) & remaining;
                        let (group, tag) = (&groups[members as usize % 16], samples.tag(first));
                        let shader = shaders[usize::from(tag.surface)];
                        let inverse_depth = (samples.inverse_depth * group.weights).reduce_add();
                        let (batch, centroid) = (&mut batches[shader], corner + group.centroid);
                        if batch.push(y * width + x, group.coverage, tag, centroid, inverse_depth) {
                            batch.flush(&self.camera, pixels, |fragments| shade(shader, fragments));
                        }
                        remaining &= !members;
                    }
                }
            }
            for (shader, batch) in
                batches.iter_mut().enumerate().filter(|(_, batch)| batch.count > 0)
            {
                batch.flush(&self.camera, pixels, |fragments| shade(shader, fragments));
            }
        })
    }
}

impl SampleGroup {
    /// The group of the samples whose bits are set in `members`.
    fn new(members: usize) -> Self {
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
    fn push(
        &mut self,
        pixel: usize,
        coverage: f32,
        tag: SurfaceTag,
        centroid: Vec2,
        inverse_depth: f32,
    ) -> bool {
        let lane = self.count % LANES;
        (self.pixels[lane], self.coverages[lane], self.tags[lane]) = (pixel, coverage, tag);
        self.centroids.set(lane, centroid.extend(inverse_depth).into());
        self.count += 1;
        self.count == LANES
    }

    /// Shades the batch, adds the results to their pixels, and empties the batch.
    fn flush(
        &mut self,
        camera: &Camera,
        pixels: &mut [Pixel],
        shade: impl FnOnce(&Fragments) -> Radiance,
    ) {
        simd_dispatch!({
            let count = std::mem::take(&mut self.count);
            (count..LANES).for_each(|lane| self.centroids.set(lane, self.centroids.lane(0)));
            let (corner, pitch) = (camera.unproject(Vec2::ZERO), camera.pixel_pitch());
            let view = Vec3x16 {
                x: self.centroids.x * pitch.x + corner.x,
                y: self.centroids.y * pitch.y + corner.y,
                z: F32x16::ONE,
            };
            let inverse_length = 1.0 / view.length();
            let inverse_distance = self.centroids.z * inverse_length;
            let distance = 1.0 / inverse_distance.at_least(1.0 / BACKGROUND_DISTANCE);

            let radiance = shade(&Fragments {
                tags: &self.tags[..count],
                ray: (view * inverse_length).transformed(camera.view_to_world()),
                distance,
            });
            let coverages = F32x16(self.coverages);
            let (light, transmittance) =
                (radiance.light * coverages, (radiance.transmittance * coverages).0);
            for (lane, &index) in self.pixels[..count].iter().enumerate() {
                let pixel = &mut pixels[index];
                pixel.light += light.lane(lane);
                pixel.transmittance += transmittance[lane];
                pixel.inverse_distance = pixel.inverse_distance.max(inverse_distance.lane(lane));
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

    /// Blends a translucent layer of this colour over the light.
    #[inline(always)]
    pub(crate) fn blend_over(&mut self, color: Vec3x16, opacity: F32x16) {
        self.light = self.light.lerp(color, opacity);
        self.transmittance *= 1.0 - opacity;
    }
}
