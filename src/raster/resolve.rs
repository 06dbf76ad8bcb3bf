//! Shades the samples of a coverage buffer and resolves them to pixels.
//!
//! Each surface that is visible in a pixel is shaded once, and the results are blended by the
//! number of samples that each covers. Fragments that use the same shader are shaded together in
//! SIMD batches. Most tiles of 4x4 pixels show one surface alone, and each of those is a batch by itself.

use glam::Vec2;
use wide::{f32x4, u32x4};

use super::coverage::{SAMPLE_X, SAMPLE_Y, max_depth_ratio, sample_offsets};
use super::parallel::MIN_PARALLEL_PIXELS;
use super::{Camera, Coverage, Framebuffer, Pixel, SurfaceTag, map_rows};
use crate::math::simd::{F32x16, LANES, Vec3x16, gather, simd_dispatch};

/// The distance to the background in metres. It is beyond everything, but still safe to square.
const BACKGROUND_DISTANCE: f32 = 1e12;

/// A band is about this many pixels, in whole rows, and is the unit of work for a thread. The bands
/// do not depend on the number of threads, so neither does the picture.
const BAND_PIXELS: usize = 3600;
/// A mesh is projected once for each band that it touches, so bands are not made thinner than this.
const MIN_BAND_ROWS: usize = 12;
/// Pixels are visited in square tiles of one batch each. Its fragments are then alike, and a shader can
/// more often skip what none of them needs.
const TILE_SIDE: usize = 4;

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
struct FragmentPlaces {
    /// The centroids, in pixels.
    x: F32x16,
    y: F32x16,
    inverse_depth: F32x16,
}

/// Fragments of one shader that are waiting to fill a batch.
#[derive(Clone, Default)]
struct FragmentBatch {
    count: usize,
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
struct SampleGroup {
    coverage: f32,
    /// Weights for the four samples, which give the mean over the subset.
    weights: f32x4,
    centroid: Vec2,
}

impl Framebuffer {
    /// Draws a picture in bands of rows, which may be on several threads. `rasterise` is called for each band,
    /// and draws every surface. `shaders` maps each surface to a shader number. `shade` is called with a
    /// shader number and a batch of fragments that all use that shader.
    pub(crate) fn render(
        &mut self,
        camera: &Camera,
        rasterise: impl Fn(&mut Coverage) + Sync,
        shaders: &[usize],
        shade: impl Fn(usize, &Fragments) -> Radiance + Sync,
    ) {
        let (width, count) = (camera.size.x as usize, camera.size.element_product() as usize);
        self.size = camera.size;
        self.pixels.resize(count, Pixel::default());
        let band_pixels = if count < MIN_PARALLEL_PIXELS { count } else { BAND_PIXELS };
        let rows = band_pixels.div_ceil(width).max(MIN_BAND_ROWS).next_multiple_of(TILE_SIDE);
        let bands = (0..).step_by(rows).zip(self.pixels.chunks_mut(rows * width));
        map_rows(count, bands, |(top, pixels): (u32, &mut [Pixel])| {
            let mut coverage = Coverage::new(*camera, top..top + (pixels.len() / width) as u32);
            rasterise(&mut coverage);
            coverage.resolve(pixels, shaders, &shade);
        });
    }
}

impl Coverage {
    fn resolve(
        &self,
        pixels: &mut [Pixel],
        shaders: &[usize],
        shade: &impl Fn(usize, &Fragments) -> Radiance,
    ) {
        const ALL_SAMPLES: u32 = 0b1111;
        simd_dispatch!({
            let groups: [SampleGroup; 16] = std::array::from_fn(SampleGroup::new);
            let mut batches =
                vec![FragmentBatch::default(); shaders.iter().max().map_or(0, |last| last + 1)];
            let (width, side) = (self.camera.size.x, TILE_SIDE as u32);
            let max_depth_ratio = max_depth_ratio(&self.camera);
            for top in self.rows.clone().step_by(TILE_SIDE) {
                for left in (0..width).step_by(TILE_SIDE) {
                    let (right, bottom) = (left + side, top + side);
                    let is_whole = right <= width && bottom <= self.rows.end;
                    if is_whole && self.shade_if_one_surface(left, top, pixels, shaders, shade) {
                        continue;
                    }
                    for y in top..bottom.min(self.rows.end) {
                        for x in left..right.min(width) {
                            let index = ((y - self.rows.start) * width + x) as usize;
                            let [samples] = self.pixels(self.index(x, y));
                            let corner = Vec2::new(x as i32 as f32, y as i32 as f32);
                            pixels[index] = Pixel::default();
                            // Only a pixel on an edge needs more than one iteration.
                            let mut remaining = ALL_SAMPLES;
                            while remaining != 0 {
                                let first = remaining.trailing_zeros() as usize % 4;
                                let members =
                                    samples.shading_group(first, max_depth_ratio) & remaining;
                                let (group, tag) =
                                    (&groups[members as usize % 16], samples.tag(first));
                                let shader = shaders[usize::from(tag.surface)];
                                let inverse_depths = samples.inverse_depth * group.weights;
                                let (batch, centroid) =
                                    (&mut batches[shader], corner + group.centroid);
                                if batch.push(index, group.coverage, tag, centroid, inverse_depths)
                                {
                                    batch.flush(&self.camera, pixels, |fragments| {
                                        shade(shader, fragments)
                                    });
                                }
                                remaining &= !members;
                            }
                        }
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

    /// Shades the tile with this corner, if each of its pixels is one fragment of the same surface.
    /// Returns whether it did.
    #[inline(always)]
    fn shade_if_one_surface(
        &self,
        left: u32,
        top: u32,
        pixels: &mut [Pixel],
        shaders: &[usize],
        shade: &impl Fn(usize, &Fragments) -> Radiance,
    ) -> bool {
        let [first] = self.pixels(self.index(left, top));
        let (surface, first_tags) = (first.tag(0).surface, u32x4::splat(first.tags.as_array()[0]));
        let (mut changed_tags, mut has_step) = (u32x4::ZERO, f32x4::ZERO);
        let (mut tags, mut means) = ([SurfaceTag::default(); LANES], [f32x4::ZERO; TILE_SIDE]);
        for row in 0..TILE_SIDE {
            let samples: [_; TILE_SIDE] = self.pixels(self.index(left, top + row as u32));
            for (column, pixel) in samples.iter().enumerate() {
                changed_tags |= pixel.tags ^ first_tags;
                tags[row * TILE_SIDE + column] = pixel.tag(0);
            }
            let [a, b, c, d] =
                f32x4::transpose([0, 1, 2, 3].map(|column| samples[column].inverse_depth));
            let (nearest, farthest) =
                (a.fast_max(b).fast_max(c.fast_max(d)), a.fast_min(b).fast_min(c.fast_min(d)));
            has_step |= nearest.simd_gt(farthest * max_depth_ratio(&self.camera));
            means[row] = ((a + b) + (c + d)) * 0.25;
        }
        if has_step.any() || changed_tags >> 16_u32 != u32x4::ZERO {
            return false;
        }
        let places = FragmentPlaces {
            x: gather(|lane| (lane % TILE_SIDE) as f32 + 0.5) + left as f32,
            y: gather(|lane| (lane / TILE_SIDE) as f32 + 0.5) + top as f32,
            inverse_depth: F32x16(bytemuck::cast(means)),
        };
        let (fragments, inverse_distance) = places.fragments(&self.camera, &tags);
        let Radiance { light, transmittance } = shade(shaders[usize::from(surface)], &fragments);
        let (light, width) = (light.to_array(), self.camera.size.x as usize);
        let corner = (top - self.rows.start) as usize * width + left as usize;
        for row in 0..TILE_SIDE {
            for (column, pixel) in
                pixels[corner + row * width..][..TILE_SIDE].iter_mut().enumerate()
            {
                let lane = row * TILE_SIDE + column;
                *pixel = Pixel {
                    light: light[lane],
                    transmittance: transmittance.lane(lane),
                    inverse_distance: inverse_distance.lane(lane),
                };
            }
        }
        true
    }
}

impl FragmentPlaces {
    /// The fragments, and the reciprocals of their distances, which are zero for the background.
    #[inline(always)]
    fn fragments<'a>(&self, camera: &Camera, tags: &'a [SurfaceTag]) -> (Fragments<'a>, F32x16) {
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
        inverse_depths: f32x4,
    ) -> bool {
        let lane = self.count % LANES;
        (self.pixels[lane], self.coverages[lane], self.tags[lane]) = (pixel, coverage, tag);
        (self.centroids[lane], self.inverse_depths[lane]) = (centroid, inverse_depths);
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
            let radiance = shade(&fragments);
            let coverages = F32x16(self.coverages);
            let (light, transmittance) =
                ((radiance.light * coverages).to_array(), (radiance.transmittance * coverages).0);
            for (lane, &index) in self.pixels[..count].iter().enumerate() {
                let pixel = &mut pixels[index];
                pixel.light += light[lane];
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
