//! The density of stars across space: simplex noise over sector coordinates, which leaves star
//! clouds and voids.

use noise::{NoiseFn, Simplex};

use super::{Address, RandomStream, Rng, Sector};
use crate::math::smoothstep64;

/// The probability of a star in a sector of the densest star cloud.
const MAX_STAR_CHANCE: f64 = 0.8;

/// No star forms where the noise is below this range, and stars are densest where it is above.
const VOID_EDGE: std::ops::Range<f64> = -0.13..0.02;

/// The `noise` crate's simplex repeats after this distance along any axis.
const NOISE_PERIOD: f64 = 768.0;

/// One layer of the noise.
///
/// A coordinate of 10¹⁵ has too few fractional bits as a float, so it is first reduced, in
/// integers, modulo `period`. That many sectors span exactly one period of the noise, so the seam
/// is invisible. The periods are distinct primes, so the sum of the layers repeats only beyond the
/// range of `i64`.
struct VoidOctave {
    period: i64,
    /// A rotation matrix multiplied by 3. Its entries are integers, so it rotates the noise lattice
    /// and keeps the seam exact.
    axes: [[i64; 3]; 3],
    weight: f64,
}

const OCTAVES: [VoidOctave; 5] = [
    VoidOctave { period: 104_729, axes: [[1, 2, 2], [2, 1, -2], [2, -2, 1]], weight: 0.9 },
    VoidOctave { period: 68_111, axes: [[2, -1, 2], [2, 2, -1], [-1, 2, 2]], weight: 0.7 },
    VoidOctave { period: 41_687, axes: [[-2, 2, 1], [1, 2, -2], [2, 1, 2]], weight: 0.45 },
    VoidOctave { period: 23_011, axes: [[2, 2, 1], [-2, 1, 2], [1, -2, 2]], weight: 0.25 },
    VoidOctave { period: 12_347, axes: [[2, 1, -2], [1, 2, 2], [-2, 2, -1]], weight: 0.12 },
];

/// The density of stars across the universe of one seed.
#[derive(Clone)]
pub(super) struct Voids {
    layers: [(Simplex, [f64; 3]); OCTAVES.len()],
}

impl Voids {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, Address::star(Sector::ORIGIN), RandomStream::Voids);
        let layer = |_| (Simplex::new(rng.bits()), rng.in_cube(0.0..NOISE_PERIOD).to_array());
        Self { layers: std::array::from_fn(layer) }
    }

    /// The probability that the sector has a star. It is exactly 0 inside a void.
    pub(super) fn star_chance(&self, sector: Sector) -> f64 {
        let layers = OCTAVES.iter().zip(&self.layers);
        let noise: f64 = layers
            .map(|(octave, (noise, shift))| octave.weight * noise.get(octave.point(sector, shift)))
            .sum();
        MAX_STAR_CHANCE
            * smoothstep64(VOID_EDGE.start, VOID_EDGE.end, noise).max(origin_cloud_density(sector))
    }
}

/// Every seed has a star cloud at the origin, so that every journey starts under a sky full of
/// stars.
fn origin_cloud_density(sector: Sector) -> f64 {
    const EDGE_SECTORS: f64 = 7.0;
    const CORE_SECTORS: f64 = 2.0;
    smoothstep64(EDGE_SECTORS, CORE_SECTORS, sector.0.as_dvec3().length())
}

impl VoidOctave {
    fn point(&self, sector: Sector, shift: &[f64; 3]) -> [f64; 3] {
        let [x, y, z] = sector.0.to_array().map(|c| c.rem_euclid(self.period));
        std::array::from_fn(|axis| {
            let [a, b, c] = self.axes[axis];
            let along = (a * x + b * y + c * z).rem_euclid(self.period);
            along as f64 * NOISE_PERIOD / self.period as f64 + shift[axis]
        })
    }
}
