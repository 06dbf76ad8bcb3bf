//! Randomness that is a function of place: ChaCha streams for bodies, and a quick hash for grids.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec3, IVec3, Vec3A};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Address;

/// The random stream of one property of one body.
///
/// The seed and the three sector coordinates are exactly a ChaCha key, so no two sectors share one.
pub(crate) struct Dice(ChaCha8Rng);

/// What a stream decides. Each property has its own, so that adding one moves no other.
/// The numbers are part of every released seed: add to them, and never change them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stream {
    Voids = 0,
    Star = 1,
    Plane = 2,
    Lanes = 3,
    Orbit = 4,
    Kind = 5,
    Size = 6,
    Spin = 7,
    Air = 8,
    Rings = 9,
    Moons = 10,
    Name = 11,
    Terrain = 12,
    Belt = 13,
    Starless = 14,
    Palette = 15,
    Clouds = 16,
    Backdrop = 17,
    Scatter = 18,
    Wonder = 19,
}

impl Dice {
    pub(super) fn new(seed: u64, address: Address, stream: Stream) -> Self {
        let [x, y, z] = address.sector.0.to_array().map(i64::to_le_bytes);
        let mut key = [0; 32];
        key.copy_from_slice([seed.to_le_bytes(), x, y, z].as_flattened());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(
            (stream as u64) << 16 | u64::from(address.planet) << 8 | u64::from(address.moon),
        );
        Self(generator)
    }

    /// Dice for things that belong to no body, such as the cases of a property test.
    pub(crate) fn loose(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Uniform in `0..1`.
    pub(crate) fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(crate) fn range(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.unit()
    }

    pub(crate) fn range32(&mut self, range: Range<f32>) -> f32 {
        self.range(range.start.into()..range.end.into()) as f32
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// One of the options, each as likely as its weight is large.
    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(T, f64)]) -> T {
        let mut left = self.unit() * options.iter().map(|(_, weight)| weight).sum::<f64>();
        let mut chosen = options[0].0;
        for &(option, weight) in options {
            if left >= 0.0 {
                chosen = option;
            }
            left -= weight;
        }
        chosen
    }

    pub(crate) fn angle(&mut self) -> f64 {
        self.range(0.0..TAU)
    }

    pub(crate) fn in_cube(&mut self, side: Range<f64>) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.range(side.clone())))
    }

    /// Uniform over the unit sphere.
    pub(crate) fn direction(&mut self) -> DVec3 {
        let height = self.range(-1.0..1.0);
        let (sin, cos) = libm::sincos(self.angle());
        let girth = (1.0 - height * height).sqrt();
        DVec3::new(girth * cos, height, girth * sin)
    }

    /// A turn about Y by any angle, and then a lean of Y by up to `most` radians.
    pub(crate) fn tilt(&mut self, most: f64) -> DQuat {
        DQuat::from_rotation_y(self.angle())
            * DQuat::from_rotation_x(self.range(0.0..most))
            * DQuat::from_rotation_y(self.angle())
    }
}

/// A few random numbers for one cell of a grid, for things too numerous to afford [`Dice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellHash(u64);

impl CellHash {
    /// 2⁶⁴ over the golden ratio: the stride of the SplitMix64 generator.
    const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline]
    pub(crate) fn new(salt: u32, cell: IVec3) -> Self {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let cell = cell.as_uvec3();
        Self(scramble(pair(salt, cell.x)) ^ pair(cell.y, cell.z).wrapping_mul(Self::STRIDE))
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(Self::STRIDE);
        scramble(self.0)
    }

    /// Uniform in `0..1`.
    #[inline]
    pub(crate) fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as i32 as f32 / (1 << 24) as f32
    }

    #[inline]
    pub(crate) fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// Uniform in the cube `-1..1`.
    #[inline]
    pub(crate) fn offset(&mut self) -> Vec3A {
        let bits = self.bits();
        let part = |shift: u32| f32::from((bits >> shift) as i16);
        Vec3A::new(part(0), part(16), part(32)) / -f32::from(i16::MIN)
    }

    pub(crate) fn direction(&mut self) -> Vec3A {
        self.offset().normalize_or(Vec3A::Y)
    }
}

/// SplitMix64's finaliser: every bit of the input flips about half of the output.
#[inline]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
