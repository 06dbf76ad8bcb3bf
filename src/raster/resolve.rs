//! From samples to pixels: each surface that shows in a pixel is shaded once, and the results are
//! blended by the samples that each covers. Fragments that shade alike are handed over together.

use glam::Vec2;
use rayon::prelude::*;
use wide::f32x4;

use super::coverage::{SAMPLE_X, SAMPLE_Y, Samples, offsets};
use super::{Camera, Coverage, Framebuffer, Pixel, Tag};
use crate::lanes::{LANES, Wide, Wide3, widest};

/// Metres to the background: beyond everything, and still safe to square.
const BEYOND: f32 = 1e12;

/// About this many pixels, in whole rows, are resolved together, and such bands are shared among
/// threads. They are the same however many threads there are, and so is the picture.
const BAND: usize = 4096;
/// Fewer bands than this are not worth waking a thread for.
const FEW_BANDS: usize = 4;

/// A fragment in each lane: the part of a pixel that one surface covers.
pub(crate) struct Fragments<'a> {
    /// Lanes without a tag repeat another, and their results are dropped.
    pub(crate) tags: &'a [Tag],
    /// Unit vectors in the world's axes.
    pub(crate) ray: Wide3,
    /// Metres along the ray.
    pub(crate) distance: Wide,
}

/// What arrives along a ray in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub(crate) light: Wide3,
    /// As in [`Pixel`].
    pub(crate) clarity: Wide,
}

/// Fragments waiting for their lanes to fill.
#[derive(Clone, Default)]
struct Batch {
    count: usize,
    pixels: [usize; LANES],
    shares: [f32; LANES],
    tags: [Tag; LANES],
    /// Each centroid's pixel coordinates, and its nearness.
    places: Wide3,
}

/// Some of a pixel's samples.
struct Group {
    share: f32,
    /// Multiplies the four samples' values into their mean.
    weights: f32x4,
    centroid: Vec2,
}

impl Coverage {
    /// Fills the framebuffer. `shaders` numbers the shader of each surface, and `shade` is called
    /// with that number and fragments of those surfaces only.
    pub(crate) fn resolve(
        &self,
        frame: &mut Framebuffer,
        shaders: &[usize],
        shade: impl Fn(usize, &Fragments) -> Seen + Sync,
    ) {
        frame.size = self.camera.size;
        frame.pixels.resize(self.samples.len(), Pixel::default());
        let width = self.camera.size.x as usize;
        let rows = BAND.div_ceil(width);
        let band = |(index, pixels): (usize, &mut [Pixel])| {
            self.resolve_band(index * rows, pixels, shaders, &shade)
        };
        if self.samples.len() < FEW_BANDS * BAND || rayon::current_num_threads() == 1 {
            frame.pixels.chunks_mut(rows * width).enumerate().for_each(band);
        } else {
            frame.pixels.par_chunks_mut(rows * width).enumerate().for_each(band);
        }
    }

    fn resolve_band(
        &self,
        top: usize,
        pixels: &mut [Pixel],
        shaders: &[usize],
        shade: &impl Fn(usize, &Fragments) -> Seen,
    ) {
        const ALL_SAMPLES: u32 = 0b1111;
        widest!({
            pixels.fill(Pixel::default());
            let groups: [Group; 16] = std::array::from_fn(Group::new);
            let mut batches =
                vec![Batch::default(); shaders.iter().max().map_or(0, |last| last + 1)];

            let width = self.camera.size.x as usize;
            let band: &[Samples] = &self.samples[top * width..][..pixels.len()];
            for (y, row) in band.chunks(width).enumerate() {
                for (x, samples) in row.iter().enumerate() {
                    let corner = Vec2::new(x as i32 as f32, (top + y) as i32 as f32);
                    // Only a pixel on an edge has any samples left after the first turn.
                    let mut left = ALL_SAMPLES;
                    while left != 0 {
                        let first = left.trailing_zeros() as usize % 4;
                        let members = samples.alike(first) & left;
                        let (group, tag) = (&groups[members as usize % 16], samples.tag(first));
                        let (shader, nearness) = (
                            shaders[usize::from(tag.surface)],
                            (samples.nearness * group.weights).reduce_add(),
                        );
                        if batches[shader].push(
                            y * width + x,
                            group.share,
                            tag,
                            corner + group.centroid,
                            nearness,
                        ) {
                            batches[shader]
                                .flush(&self.camera, pixels, |fragments| shade(shader, fragments));
                        }
                        left &= !members;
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

impl Group {
    /// The samples that have a bit in `members`.
    fn new(members: usize) -> Self {
        let count = members.count_ones() as f32;
        let weights =
            f32x4::from_array([0, 1, 2, 3].map(|bit| (members >> bit & 1) as f32 / count.max(1.0)));
        let mean = |samples| (offsets(samples) * weights).reduce_add();
        Self { share: count / 4.0, weights, centroid: Vec2::new(mean(SAMPLE_X), mean(SAMPLE_Y)) }
    }
}

impl Batch {
    /// Adds a fragment, and says whether that was the last that there is room for.
    #[inline(always)]
    fn push(&mut self, pixel: usize, share: f32, tag: Tag, place: Vec2, nearness: f32) -> bool {
        let lane = self.count % LANES;
        (self.pixels[lane], self.shares[lane], self.tags[lane]) = (pixel, share, tag);
        self.places.set(lane, place.extend(nearness).into());
        self.count += 1;
        self.count == LANES
    }

    fn flush(
        &mut self,
        camera: &Camera,
        pixels: &mut [Pixel],
        shade: impl FnOnce(&Fragments) -> Seen,
    ) {
        widest!({
            let count = std::mem::take(&mut self.count);
            (count..LANES).for_each(|lane| self.places.set(lane, self.places.lane(0)));
            let (corner, pitch) = (camera.unproject(Vec2::ZERO), camera.pixel_pitch());
            let view = Wide3 {
                x: self.places.x * pitch.x + corner.x,
                y: self.places.y * pitch.y + corner.y,
                z: Wide::ONE,
            };
            let shrink = 1.0 / view.length();
            let nearness = self.places.z * shrink;
            let distance = 1.0 / nearness.at_least(1.0 / BEYOND);

            let seen = shade(&Fragments {
                tags: &self.tags[..count],
                ray: (view * shrink).turned(camera.world()),
                distance,
            });
            let shares = Wide(self.shares);
            let (light, clarity) = (seen.light * shares, (seen.clarity * shares).0);
            for (lane, &index) in self.pixels[..count].iter().enumerate() {
                let pixel = &mut pixels[index];
                pixel.light += light.lane(lane);
                pixel.clarity += clarity[lane];
                pixel.nearness = pixel.nearness.max(nearness.lane(lane));
            }
        })
    }
}

impl Seen {
    /// The light of a surface, which hides whatever is behind it.
    #[inline(always)]
    pub(crate) fn opaque(light: Wide3) -> Self {
        Self { light, clarity: Wide::ZERO }
    }

    /// Lays a veil of this colour over it.
    #[inline(always)]
    pub(crate) fn cover(&mut self, color: Wide3, opacity: Wide) {
        self.light = self.light.lerp(color, opacity);
        self.clarity *= 1.0 - opacity;
    }
}
