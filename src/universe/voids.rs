//! Where stars are and are not: simplex noise over sector coordinates.

use noise::{NoiseFn, Simplex};

use super::{Address, Dice, Sector, Stream};
use crate::curve::ease64;

/// The chance of a star in a sector of the thickest star cloud.
const THICKEST: f64 = 0.8;

/// The noise below which no star forms, and that above which they are thickest.
const SHORE: std::ops::Range<f64> = -0.13..0.02;

/// The `noise` crate's simplex repeats after this distance along any axis.
const NOISE_PERIOD: f64 = 768.0;

/// One layer of the noise.
///
/// A coordinate of 10¹⁵ has too few fractional bits as a float, so it is first reduced, in
/// integers, modulo the `period` in sectors that spans the noise's own period: the seam is
/// invisible. The periods are distinct primes, so their sum repeats only beyond the range of `i64`.
struct Octave {
    period: i64,
    /// An integer rotation (times 3), which turns the lattice and keeps the seam exact.
    axes: [[i64; 3]; 3],
    weight: f64,
}

const OCTAVES: [Octave; 5] = [
    Octave { period: 104_729, axes: [[1, 2, 2], [2, 1, -2], [2, -2, 1]], weight: 0.9 },
    Octave { period: 68_111, axes: [[2, -1, 2], [2, 2, -1], [-1, 2, 2]], weight: 0.7 },
    Octave { period: 41_687, axes: [[-2, 2, 1], [1, 2, -2], [2, 1, 2]], weight: 0.45 },
    Octave { period: 23_011, axes: [[2, 2, 1], [-2, 1, 2], [1, -2, 2]], weight: 0.25 },
    Octave { period: 12_347, axes: [[2, 1, -2], [1, 2, 2], [-2, 2, -1]], weight: 0.12 },
];

/// The density of stars through space.
#[derive(Clone)]
pub(super) struct Voids {
    layers: [(Simplex, [f64; 3]); OCTAVES.len()],
}

impl Voids {
    pub(super) fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, Address::star(Sector::ORIGIN), Stream::Voids);
        let layer = |_| (Simplex::new(dice.bits()), dice.in_cube(0.0..NOISE_PERIOD).to_array());
        Self { layers: std::array::from_fn(layer) }
    }

    /// The chance that the sector has a star: exactly 0 inside a void.
    pub(super) fn star_chance(&self, sector: Sector) -> f64 {
        let layers = OCTAVES.iter().zip(&self.layers);
        let noise: f64 = layers
            .map(|(octave, (noise, shift))| octave.weight * noise.get(octave.point(sector, shift)))
            .sum();
        THICKEST * ease64(SHORE.start, SHORE.end, noise).max(nursery(sector))
    }
}

/// The origin is a star cloud in every seed, so that every journey starts under a full sky.
fn nursery(sector: Sector) -> f64 {
    const FADES_BETWEEN_SECTORS: (f64, f64) = (7.0, 2.0);
    let (edge, core) = FADES_BETWEEN_SECTORS;
    ease64(edge, core, sector.0.as_dvec3().length())
}

impl Octave {
    fn point(&self, sector: Sector, shift: &[f64; 3]) -> [f64; 3] {
        let [x, y, z] = sector.0.to_array().map(|c| c.rem_euclid(self.period));
        std::array::from_fn(|axis| {
            let [a, b, c] = self.axes[axis];
            let along = (a * x + b * y + c * z).rem_euclid(self.period);
            along as f64 * NOISE_PERIOD / self.period as f64 + shift[axis]
        })
    }
}
