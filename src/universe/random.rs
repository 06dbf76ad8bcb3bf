//! Random numbers that are a function of place: ChaCha streams for bodies, and a fast hash for grid
//! cells.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec3, IVec3, Vec3A};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

use super::Address;

/// The random number generator for one property of one body.
///
/// The seed and the three sector coordinates exactly fill a ChaCha key, so no two sectors share a
/// key.
pub(crate) struct Rng(ChaCha8Rng);

/// The property that a random stream decides. Each property has its own stream, so that adding a
/// property changes no other.
///
/// Every released seed depends on these numbers: add new ones, and never change the old.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RandomStream {
    Voids = 0,
    Star = 1,
    Plane = 2,
    OrbitSlots = 3,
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
    Flora = 20,
    Fauna = 21,
    SpeciesNames = 22,
    Weather = 23,
    Vents = 24,
    DeepSky = 25,
    Station = 26,
    Course = 27,
    DailyCourse = 28,
    Trail = 29,
    Remnant = 30,
    Sights = 31,
    Rumours = 32,
}

impl Rng {
    pub(super) fn new(seed: u64, address: Address, stream: RandomStream) -> Self {
        let [x, y, z] = address.sector.0.to_array().map(i64::to_le_bytes);
        let mut key = [0; 32];
        key.copy_from_slice([seed.to_le_bytes(), x, y, z].as_flattened());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(
            (stream as u64) << 16 | u64::from(address.planet) << 8 | u64::from(address.moon),
        );
        Self(generator)
    }

    /// Creates a generator from a plain number. Courses and stations' shapes depend on it, so it must never change.
    pub(crate) fn from_seed(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// One of any number of independent generators that follow from this one.
    pub(super) fn numbered(mut self, number: u64) -> Self {
        Self::from_seed(self.0.next_u64() ^ scramble(number))
    }

    /// Returns a uniform value in `0..1`.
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

    /// Returns a uniform integer in `0..count`.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Picks one of the options, with a probability proportional to its weight.
    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(T, f64)]) -> T {
        let mut remaining = self.unit() * options.iter().map(|(_, weight)| weight).sum::<f64>();
        let mut chosen = options[0].0;
        for &(option, weight) in options {
            if remaining >= 0.0 {
                chosen = option;
            }
            remaining -= weight;
        }
        chosen
    }

    pub(crate) fn angle(&mut self) -> f64 {
        self.range(0.0..TAU)
    }

    pub(crate) fn in_cube(&mut self, side: Range<f64>) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.range(side.clone())))
    }

    /// Returns a uniformly distributed unit vector.
    pub(crate) fn direction(&mut self) -> DVec3 {
        let height = self.range(-1.0..1.0);
        let (sin, cos) = libm::sincos(self.angle());
        let ring_radius = (1.0 - height * height).sqrt();
        DVec3::new(ring_radius * cos, height, ring_radius * sin)
    }

    /// Returns a rotation that spins about Y by any angle, and tilts Y in any direction by up to
    /// `max_tilt` radians.
    pub(crate) fn tilt(&mut self, max_tilt: f64) -> DQuat {
        DQuat::from_rotation_y(self.angle())
            * DQuat::from_rotation_x(self.range(0.0..max_tilt))
            * DQuat::from_rotation_y(self.angle())
    }
}

/// A short random sequence for one cell of a grid, for things too numerous to afford an [`Rng`]
/// each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellHash(u64);

impl CellHash {
    /// The increment of the SplitMix64 generator: 2⁶⁴ divided by the golden ratio.
    const INCREMENT: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline]
    pub(crate) fn new(salt: u32, cell: IVec3) -> Self {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let cell = cell.as_uvec3();
        Self(scramble(pair(salt, cell.x)) ^ pair(cell.y, cell.z).wrapping_mul(Self::INCREMENT))
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(Self::INCREMENT);
        scramble(self.0)
    }

    /// Returns a uniform value in `0..1`.
    #[inline]
    pub(crate) fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as i32 as f32 / (1 << 24) as f32
    }

    #[inline]
    pub(crate) fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// Returns a uniform point in the cube `-1..1`.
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

/// The finaliser of SplitMix64. Changing any bit of the input flips about half the bits of the
/// output.
#[inline]
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
