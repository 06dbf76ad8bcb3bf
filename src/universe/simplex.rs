//! Simplex noise with its gradient, at sixteen points at once.
//!
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

use glam::Vec3A;

use super::Dice;
use super::field::Field;
use crate::lanes::{LANES, ROUNDER, Wide, Wide3, widest};

/// `N` layers of noise in about `-1..1`, each with its own frequency and its own lattice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Octaves<const N: usize>([Octave; N]);

#[derive(Clone, Debug, PartialEq)]
struct Octave {
    frequency: f32,
    shift: [f32; 3],
    salt: u32,
}

/// An octave fades out between these sizes of a pixel, measured in its lattice cells.
const FADE: std::ops::Range<f32> = 0.2..0.42;

impl<const N: usize> Octaves<N> {
    pub(crate) fn new(frequencies: [f32; N], dice: &mut Dice) -> Self {
        let octave = |frequency| Octave {
            frequency,
            shift: dice.in_cube(0.0..1.0).as_vec3().to_array(),
            salt: dice.bits(),
        };
        Self(frequencies.map(octave))
    }

    /// How much of an octave a pixel of this size can show: 1 when coarse, 0 once it would shimmer.
    #[inline(always)]
    pub(crate) fn presence(&self, octave: usize, footprint: Wide) -> Wide {
        ((FADE.end - footprint * self.0[octave].frequency) * (1.0 / (FADE.end - FADE.start)))
            .within(0.0, 1.0)
    }

    /// One octave, times its presence.
    pub(crate) fn field(&self, octave: usize, point: &Wide3, footprint: Wide) -> Field {
        widest!({
            let mut field = Field::default();
            add_octave(&self.0[octave], point, &self.presence(octave, footprint), &mut field);
            field
        })
    }

    /// The weighted sum of the first few octaves, without those that are finer than `footprint`.
    pub(crate) fn blend(&self, point: &Wide3, footprint: Wide, weights: &[f32]) -> Field {
        widest!({
            let mut sum = Field::default();
            for (octave, &weight) in weights.iter().enumerate() {
                add_octave(
                    &self.0[octave],
                    point,
                    &(self.presence(octave, footprint) * weight),
                    &mut sum,
                );
            }
            sum
        })
    }

    /// The value of such a sum at a single point.
    pub(crate) fn value(&self, point: Vec3A, weights: &[f32]) -> f32 {
        let term = |(octave, weight): (&Octave, &f32)| {
            let place = point * octave.frequency + Vec3A::from_array(octave.shift);
            simplex(place.to_array(), octave.salt)[0] * weight
        };
        self.0.iter().zip(weights).map(term).sum()
    }
}

/// The hottest loop of the game.
#[inline(always)]
fn add_octave(octave: &Octave, point: &Wide3, weight: &Wide, sum: &mut Field) {
    if !weight.anywhere() {
        return;
    }
    let Octave { frequency, shift, salt } = *octave;
    for lane in 0..LANES {
        let place = |along: &Wide, axis: usize| along.0[lane] * frequency + shift[axis];
        let [value, x, y, z] =
            simplex([place(&point.x, 0), place(&point.y, 1), place(&point.z, 2)], salt);
        let weight = weight.0[lane];
        sum.value.0[lane] += value * weight;
        sum.gradient.x.0[lane] += x * (weight * frequency);
        sum.gradient.y.0[lane] += y * (weight * frequency);
        sum.gradient.z.0[lane] += z * (weight * frequency);
    }
}

/// Skews space so that cubes split into regular-looking tetrahedra, and back.
const SKEW: f32 = 1.0 / 3.0;
const UNSKEW: f32 = 1.0 / 6.0;
/// The squared distance at which a corner's influence ends: the most that leaves no seam.
const INFLUENCE: f32 = 0.5;
/// Brings the sum of the four corners to about `-1..1`.
const GAIN: f32 = 84.0;
/// Large odd numbers that spread each lattice axis over the hash.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

/// The value and gradient at `p`. It has no branch and no table, so that a loop over it vectorises.
#[inline(always)]
fn simplex(p: [f32; 3], salt: u32) -> [f32; 4] {
    let skew = (p[0] + p[1] + p[2]) * SKEW;
    let (i, j, k) = (floor(p[0] + skew), floor(p[1] + skew), floor(p[2] + skew));
    let unskew = (i.0 + j.0 + k.0) * UNSKEW;
    let (x, y, z) = (p[0] - i.0 + unskew, p[1] - j.0 + unskew, p[2] - k.0 + unskew);
    let hash = salt
        .wrapping_add(i.1.wrapping_mul(STRIDES[0]))
        .wrapping_add(j.1.wrapping_mul(STRIDES[1]))
        .wrapping_add(k.1.wrapping_mul(STRIDES[2]));

    // The tetrahedron's corners are reached by stepping along the axes, largest offset first.
    let (xy, yz, xz) = (x >= y, y >= z, x >= z);
    let first = corner([x, y, z], hash, [false; 3], 0.0);
    let second = corner([x, y, z], hash, [xy & xz, !xy & yz, !xz & !yz], UNSKEW);
    let third = corner([x, y, z], hash, [xy | xz, !xy | yz, !xz | !yz], 2.0 * UNSKEW);
    let fourth = corner([x, y, z], hash, [true; 3], 3.0 * UNSKEW);
    let sum = |part: usize| ((first[part] + second[part]) + (third[part] + fourth[part])) * GAIN;
    [sum(0), sum(1), sum(2), sum(3)]
}

/// One corner's contribution, `t⁴ (g·d)` with `t = INFLUENCE - |d|²`, and its gradient.
#[inline(always)]
fn corner(offset: [f32; 3], hash: u32, steps: [bool; 3], unskew: f32) -> [f32; 4] {
    let along = |axis: usize| offset[axis] + if steps[axis] { unskew - 1.0 } else { unskew };
    let stride = |axis: usize| if steps[axis] { STRIDES[axis] } else { 0 };
    let (x, y, z) = (along(0), along(1), along(2));

    let hash = hash.wrapping_add(stride(0)).wrapping_add(stride(1)).wrapping_add(stride(2));
    let hash = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    let hash = hash ^ hash >> 16;
    let component = |shift: u32| (hash << shift) as i32 as f32 * (1.0 / (1u32 << 31) as f32);
    let (gx, gy, gz) = (component(0), component(10), component(20));

    let t = INFLUENCE - (x * x + y * y + z * z);
    let t = if t > 0.0 { t } else { 0.0 };
    let (t2, ramp) = (t * t, gx * x + gy * y + gz * z);
    let (t4, falloff) = (t2 * t2, -8.0 * t2 * t * ramp);
    [t4 * ramp, t4 * gx + falloff * x, t4 * gy + falloff * y, t4 * gz + falloff * z]
}

/// The floor of `x` as a float and as integer bits, for `|x|` below 2²².
///
/// The rounding leaves the whole number in the low bits. A whole `x` may go to
/// the cell on either side, where the noise is the same.
#[inline(always)]
fn floor(x: f32) -> (f32, u32) {
    let rounded = (x - 0.5) + ROUNDER;
    (rounded - ROUNDER, rounded.to_bits())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition: sum over every lattice point near enough to matter.
    fn plain_simplex(p: Vec3A, salt: u32) -> f32 {
        let cell = (p + p.element_sum() * SKEW).floor();
        let nearby =
            (0..64).map(|n| cell + glam::ivec3(n & 3, n >> 2 & 3, n >> 4).as_vec3a() - 1.0);
        let contribution = |lattice: Vec3A| {
            let offset = p - (lattice - lattice.element_sum() * UNSKEW);
            let bits = lattice.to_array().map(|whole| floor(whole + 0.5).1);
            let terms = bits.iter().zip(STRIDES).map(|(bits, stride)| bits.wrapping_mul(stride));
            corner(offset.to_array(), terms.fold(salt, u32::wrapping_add), [false; 3], 0.0)[0]
        };
        nearby.map(contribution).sum::<f32>() * GAIN
    }

    #[test]
    fn lanes_match_scalar_code_to_the_bit_and_the_plain_sum_over_the_lattice() {
        let mut dice = Dice::loose(1);
        for _ in 0..300 {
            let octaves = Octaves::new([1.0], &mut dice);
            let points = Wide3::gather(|_| dice.in_cube(-9.0..9.0).as_vec3a());
            let values = octaves.field(0, &points, Wide::ZERO).value.0;
            for (lane, value) in values.into_iter().enumerate() {
                let shifted = points.lane(lane) + Vec3A::from_array(octaves.0[0].shift);
                assert!((value - plain_simplex(shifted, octaves.0[0].salt)).abs() < 1e-4);
                assert_eq!(value, octaves.value(points.lane(lane), &[1.0]));
            }
        }
    }

    #[test]
    fn the_gradient_is_the_derivative() {
        let mut dice = Dice::loose(2);
        let octaves = Octaves::new([0.7, 1.0, 2.0, 3.0], &mut dice);
        for _ in 0..50 {
            let point = Wide3::gather(|_| dice.in_cube(-2.0..2.0).as_vec3a());
            let step = Wide3::gather(|_| dice.direction().as_vec3a() * 1e-3);
            let noise = |at: Wide3| octaves.blend(&at, Wide::ZERO, &[1.0; 4]);
            let change = (noise(point + step).value - noise(point - step).value) / 2.0;
            assert!(!((change - noise(point).gradient.dot(step)).abs() - 5e-5).anywhere());
        }
    }
}
