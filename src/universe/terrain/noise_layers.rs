//! The noise octaves that terrain is built from: what each is for, and the mountain and hill
//! patterns that they make.

use std::ops::Range;

use crate::math::simd::{F32x16, Vec3x16};
use crate::universe::dual::Dual;
use crate::universe::simplex::{PointSamples, RunSamples, Runs};
use crate::universe::{Octaves, Rng};

/// The terrain's octaves at sixteen points, as seen by pixels of a given size.
#[derive(Clone, Copy)]
pub(super) struct NoiseSource<'a> {
    pub(super) octaves: &'a TerrainOctaves,
    /// Unit vectors from the body's centre, in its own axes.
    pub(super) up: &'a Vec3x16,
    /// The width of ground that a pixel covers, in body radii.
    pub(super) footprint: F32x16,
    pub(super) shortcut: Shortcut<'a>,
}

/// Octaves that have been sampled already, in a way that is quicker than lane by lane.
#[derive(Clone, Copy)]
pub(super) enum Shortcut<'a> {
    None,
    /// All lanes hold the same point at full detail, and these are its octaves.
    OnePoint(&'a PointSamples<{ GRAIN.end }>),
    /// The lanes hold pixels, and these are as many of the [`QUARTETS`] as are coarse enough to be sampled by runs.
    Pixels(&'a Runs, &'a [Option<RunSamples>; QUARTETS.len()]),
}

/// The octaves that the terrain's features are made from.
pub(super) struct NoiseLayers<'a> {
    pub(super) source: NoiseSource<'a>,
    /// Several features use the climate and hill octaves, so those are sampled once and kept here.
    pub(super) climate: Dual,
    pub(super) hills: [Dual; 3],
}

pub(super) type TerrainOctaves = Octaves<{ GRAIN.end }>;

/// The weights of the first three octaves, which make the continents.
const CONTINENT_WEIGHTS: [f32; 3] = [0.66, 0.28, 0.12];
// The indices of the other octaves, by purpose.
pub(super) const REGION: usize = 3;
pub(super) const CLIMATE: usize = 4;
const RIDGES: Range<usize> = 5..10;
pub(super) const HILLS: Range<usize> = 10..13;
pub(super) const GRAIN: Range<usize> = 13..17;

/// The frequencies of the landscape octaves, in lattice cells per body radius, so that the
/// landscape scales with the world.
const FREQUENCIES: [f32; GRAIN.start] =
    [0.8, 1.75, 3.9, 1.7, 2.1, 4.6, 9.9, 21.0, 45.0, 97.0, 7.3, 16.1, 35.0];
/// The twelve coarsest octaves, in order of frequency.
pub(super) const QUARTETS: [[usize; 4]; 3] = [[0, 3, 1, 4], [2, 5, 10, 6], [11, 7, 12, 8]];
/// The place of each octave in that order. The finer ones come after all twelve.
const RANKS: [usize; GRAIN.end] = {
    let (mut ranks, mut rank) = ([12; GRAIN.end], 0);
    while rank < 12 {
        ranks[QUARTETS[rank / 4][rank % 4]] = rank;
        rank += 1;
    }
    ranks
};
/// The lattice cell sizes of the grain octaves. Grain is the same size on every world.
const GRAIN_CELLS_M: [f32; 4] = [34.0, 11.0, 3.4, 1.0];
/// The height of the bumps that each grain octave adds.
pub(super) const GRAIN_HEIGHTS_M: [f32; 4] = [0.9, 0.3, 0.09, 0.02];

/// The mean absolute value of one octave.
const MEAN_ABS_NOISE: f32 = 0.27;

/// Generates a world's octaves. `scale` multiplies the landscape frequencies, and `metre` is the
/// length of one metre in body radii.
pub(super) fn generate_octaves(scale: f32, metre: f32, rng: &mut Rng) -> TerrainOctaves {
    let frequency = |octave: usize| match FREQUENCIES.get(octave) {
        Some(frequency) => frequency * scale,
        None => 1.0 / (GRAIN_CELLS_M[octave - GRAIN.start] * metre),
    };
    Octaves::new(std::array::from_fn(frequency), rng)
}

impl NoiseSource<'_> {
    #[inline(always)]
    pub(super) fn sample(&self, octave: usize) -> Dual {
        match self.shortcut {
            Shortcut::OnePoint(samples) => return samples.weighted(octave, 1.0),
            Shortcut::Pixels(runs, quartets) => {
                if let Some(Some(samples)) = quartets.get(RANKS[octave] / 4) {
                    return runs.extend(samples, RANKS[octave] % 4);
                }
            }
            Shortcut::None => {}
        }
        self.octaves.sample(octave, self.up, self.footprint)
    }

    #[inline(always)]
    pub(super) fn continents(&self) -> Dual {
        let [first, second, third] = CONTINENT_WEIGHTS;
        match self.shortcut {
            Shortcut::OnePoint(at) => {
                at.weighted(0, first) + at.weighted(1, second) + at.weighted(2, third)
            }
            Shortcut::Pixels(_, [Some(_), ..]) => {
                self.sample(0) * first + self.sample(1) * second + self.sample(2) * third
            }
            _ => self.octaves.weighted_sum(self.up, self.footprint, &CONTINENT_WEIGHTS),
        }
    }
}

impl NoiseLayers<'_> {
    /// The weight of an octave at this footprint: 1 when fully visible, and 0 when too fine to see.
    #[inline(always)]
    pub(super) fn visibility(&self, octave: usize) -> F32x16 {
        self.source.octaves.visibility(octave, self.source.footprint)
    }

    /// The visibility of `self.hills[octave]`.
    #[inline(always)]
    pub(super) fn hill_visibility(&self, octave: usize) -> F32x16 {
        self.visibility(HILLS.start + octave)
    }

    /// Ridged noise for mountains, in about `0..1`. The crests are sharp, and the finer spurs count
    /// most on high ground.
    #[inline(always)]
    pub(super) fn ridged(&self) -> Dual {
        const CREASE: f32 = 0.02;
        const WEIGHTS: [f32; 5] = [1.25, 0.62, 0.27, 0.11, 0.04];
        let mut massif = Dual::default() + 0.66;
        for (octave, weight) in RIDGES.zip(WEIGHTS) {
            let visibility = self.visibility(octave);
            if visibility.any() {
                let noise = self.source.sample(octave);
                massif = massif - centred_abs(noise, visibility, CREASE) * weight;
            }
        }
        massif * massif
    }

    /// Billow noise for hills, in about `-0.5..0.7`. The tops are round, with creased valleys
    /// between them.
    #[inline(always)]
    pub(super) fn billowed(&self) -> Dual {
        const CREASE: f32 = 0.08;
        const WEIGHTS: [f32; 3] = [1.0, 0.42, 0.18];
        let mut hills = Dual::default();
        for (octave, weight) in WEIGHTS.into_iter().enumerate() {
            let visibility = self.hill_visibility(octave);
            if visibility.any() {
                hills = hills + centred_abs(self.hills[octave], visibility, CREASE) * weight;
            }
        }
        hills
    }
}

/// The smoothed absolute value of an octave, less its mean, so that the average height does not
/// change when the octave fades with distance.
#[inline(always)]
fn centred_abs(noise: Dual, visibility: F32x16, crease: f32) -> Dual {
    noise.smooth_abs(visibility * crease) + visibility * -MEAN_ABS_NOISE
}
