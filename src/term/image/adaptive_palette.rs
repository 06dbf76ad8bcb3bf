//! A palette that follows a moving picture, for sixel images and GIFs.
//!
//! A palette that is chosen afresh for each frame makes still areas shimmer. This one takes a single
//! step of k-means from the last frame's, so its colours drift as smoothly as the picture's do.

use glam::UVec2;

use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch};
use crate::raster::Rgb;
use crate::term::cell_fitter::dither_threshold;

/// Colours are looked up with this many bits in each channel.
const LOOKUP_BITS: u32 = 6;
const LOOKUP_STEP: f32 = (256 >> LOOKUP_BITS) as f32;
/// The most pixels that a step of k-means looks at.
const MAX_SAMPLES: usize = 4096;
/// The markers are too small to be sampled reliably, so their white and amber are always there.
const FIXED_COLORS: [Rgb; 2] = [Rgb::new(215.0, 218.0, 224.0), Rgb::new(255.0, 190.0, 95.0)];

/// Colours are in levels from 0 to 255.
#[derive(Default)]
pub(in crate::term) struct AdaptivePalette {
    pub(in crate::term) colors: Vec<Rgb>,
}

impl AdaptivePalette {
    /// Moves the palette towards the colours of a picture. `size` is at most 255.
    pub(in crate::term) fn adapt(&mut self, pixels: &[[u8; 3]], size: usize) {
        /// A new palette takes several steps at once.
        const FIRST_STEPS: usize = 8;
        // An odd stride does not fall in step with the columns of an even width.
        let samples: Vec<Rgb> =
            pixels.iter().step_by((pixels.len() / MAX_SAMPLES) | 1).map(levels).collect();
        let steps = if self.colors.len() == size { 1 } else { FIRST_STEPS };
        if self.colors.len() != size {
            self.colors = (0..size).map(|entry| samples[entry * samples.len() / size]).collect();
        }
        for _ in 0..steps {
            self.step(&samples);
            self.colors.iter_mut().zip(FIXED_COLORS).for_each(|(color, fixed)| *color = fixed);
        }
    }

    /// The palette entry for each pixel, with an ordered dither to hide banding.
    pub(super) fn index(&self, pixels: &[[u8; 3]], width: u32) -> Vec<u8> {
        const UNKNOWN: u8 = u8::MAX;
        // The fewer the colours, the further apart they lie.
        let dither_levels = 100.0 / (self.colors.len() as f32).sqrt();
        let (search, mut nearest) = (self.search(), vec![UNKNOWN; 1 << (3 * LOOKUP_BITS)]);
        let mut indices = Vec::with_capacity(pixels.len());
        simd_dispatch!({
            for (y, row) in (0..).zip(pixels.chunks_exact(width as usize)) {
                for (x, pixel) in (0..).zip(row) {
                    // Black space is left undithered, which keeps it clean and its runs long.
                    let color = levels(pixel);
                    let dither = (dither_threshold(UVec2::new(x, y)) - 0.5)
                        * dither_levels.min(color.max_element());
                    let bin = ((color + dither) / LOOKUP_STEP + 0.5)
                        .as_uvec3()
                        .min(glam::UVec3::splat((1 << LOOKUP_BITS) - 1));
                    let entry = &mut nearest
                        [((bin.x << LOOKUP_BITS | bin.y) << LOOKUP_BITS | bin.z) as usize];
                    if *entry == UNKNOWN {
                        *entry = search.nearest(bin.as_vec3a() * LOOKUP_STEP).0 as u8;
                    }
                    indices.push(*entry);
                }
            }
        });
        indices
    }

    /// Moves each colour to the mean of the samples that are nearest to it. Colours that serve no
    /// sample jump to the samples that are served worst.
    fn step(&mut self, samples: &[Rgb]) {
        /// A colour jumps only to a sample that is at least this many levels from every other.
        const MIN_JUMP_LEVELS: f32 = 10.0;
        let search = self.search();
        let mut clusters = vec![Cluster::default(); self.colors.len()];
        simd_dispatch!({
            for &sample in samples {
                let (entry, error) = search.nearest(sample);
                let cluster = &mut clusters[entry];
                (cluster.sum, cluster.count, cluster.error) =
                    (cluster.sum + sample, cluster.count + 1.0, cluster.error + error);
                if error > cluster.worst_error {
                    (cluster.worst, cluster.worst_error) = (sample, error);
                }
            }
        });
        let mut unused = Vec::new();
        for (entry, cluster) in clusters.iter().enumerate() {
            match cluster.count {
                0.0 => unused.push(entry),
                count => self.colors[entry] = cluster.sum / count,
            }
        }
        clusters.retain(|cluster| cluster.worst_error > MIN_JUMP_LEVELS * MIN_JUMP_LEVELS);
        clusters.sort_by(|a, b| b.error.total_cmp(&a.error));
        for (entry, cluster) in unused.into_iter().zip(clusters) {
            self.colors[entry] = cluster.worst;
        }
    }

    fn search(&self) -> NearestSearch {
        // The spare lanes of the last batch repeat its last colour, and lose every tie to it.
        let batch = |colors: &[Rgb]| Vec3x16::gather(|lane| colors[lane.min(colors.len() - 1)]);
        NearestSearch(self.colors.chunks(LANES).map(batch).collect())
    }
}

/// The samples that are nearest to one palette entry.
#[derive(Clone, Default)]
struct Cluster {
    sum: Rgb,
    count: f32,
    /// The sum of their squared distances from the entry.
    error: f32,
    worst: Rgb,
    worst_error: f32,
}

/// The palette in SIMD batches.
struct NearestSearch(Vec<Vec3x16>);

impl NearestSearch {
    /// The entry that is nearest to a colour, and its squared distance. A tie goes to the first.
    #[inline(always)]
    fn nearest(&self, color: Rgb) -> (usize, f32) {
        let (mut least, mut batches) = (F32x16::from(f32::MAX), F32x16::ZERO);
        for (batch, &entries) in self.0.iter().enumerate() {
            let distance = (entries - color).length_squared();
            batches = batches.at_least(least.step(distance) * batch as f32);
            least = least.at_most(distance);
        }
        let error = least.0.into_iter().fold(f32::MAX, f32::min);
        let entries = (0..LANES)
            .filter(|&lane| least.lane(lane) == error)
            .map(|lane| batches.lane(lane) as usize * LANES + lane);
        (entries.min().unwrap_or(0), error)
    }
}

fn levels(pixel: &[u8; 3]) -> Rgb {
    Rgb::from_array(pixel.map(f32::from))
}
