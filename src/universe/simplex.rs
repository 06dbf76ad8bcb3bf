//! Simplex noise with its gradient, one octave to a vector lane.
//!
//! Ground, cloud and rock all want many octaves at a single point. Laying the octaves across the
//! lanes leaves their callers as plain scalar code. Only exactly rounded operations are used, so
//! every instruction set gives the same bits.

use glam::Vec3A;
use multiversion::multiversion;

use super::Dice;
use super::field::Field;

/// `N` layers of noise, each with its own frequency and its own lattice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Octaves<const N: usize> {
    frequency: [f32; N],
    shift: [[f32; N]; 3],
    salt: [u32; N],
}

/// Every octave at one point, each within about `-1..1`.
pub(crate) struct Samples<const N: usize> {
    pub(crate) value: [f32; N],
    gradient: [[f32; N]; 3],
    /// How much of each octave a pixel can show: 1 when coarse, 0 once it would shimmer.
    /// The values and gradients are already multiplied by it.
    pub(crate) presence: [f32; N],
}

/// An octave fades out between these sizes of a pixel, measured in its lattice cells.
const FADE: std::ops::Range<f32> = 0.22..0.5;

impl<const N: usize> Octaves<N> {
    pub(crate) fn new(frequency: [f32; N], dice: &mut Dice) -> Self {
        Self {
            frequency,
            shift: [(); 3].map(|()| [(); N].map(|()| dice.range32(0.0..1.0))),
            salt: [(); N].map(|()| dice.bits()),
        }
    }

    /// The noise at `point`, without the octaves that are finer than `footprint`.
    #[inline]
    pub(crate) fn at(&self, point: Vec3A, footprint: f32) -> Samples<N> {
        sample(self, point.to_array(), footprint)
    }
}

impl<const N: usize> Samples<N> {
    #[inline]
    pub(crate) fn field(&self, octave: usize) -> Field {
        let [x, y, z] = &self.gradient;
        Field::new(self.value[octave], Vec3A::new(x[octave], y[octave], z[octave]))
    }

    /// The weighted sum of the first few octaves.
    #[inline]
    pub(crate) fn blend(&self, weights: &[f32]) -> Field {
        let terms = weights.iter().enumerate();
        terms.fold(Field::ZERO, |sum, (octave, &weight)| sum + self.field(octave) * weight)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn sample<const N: usize>(octaves: &Octaves<N>, point: [f32; 3], footprint: f32) -> Samples<N> {
    let mut samples = Samples { value: [0.0; N], gradient: [[0.0; N]; 3], presence: [0.0; N] };
    for lane in 0..N {
        let frequency = octaves.frequency[lane];
        let place = |axis: usize| point[axis] * frequency + octaves.shift[axis][lane];
        let [value, x, y, z] = simplex([place(0), place(1), place(2)], octaves.salt[lane]);
        let presence = (FADE.end - footprint * frequency) * (1.0 / (FADE.end - FADE.start));
        let presence = presence.clamp(0.0, 1.0);
        samples.presence[lane] = presence;
        samples.value[lane] = value * presence;
        samples.gradient[0][lane] = x * (presence * frequency);
        samples.gradient[1][lane] = y * (presence * frequency);
        samples.gradient[2][lane] = z * (presence * frequency);
    }
    samples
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
/// Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits. A whole `x` may go to
/// the cell on either side, where the noise is the same.
#[inline(always)]
fn floor(x: f32) -> (f32, u32) {
    const ROUNDER: f32 = 12_582_912.0;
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
    fn lanes_match_the_plain_sum_over_the_lattice() {
        let mut dice = Dice::loose(1);
        let octaves = Octaves::new([1.0; 16], &mut dice);
        for _ in 0..300 {
            let point = dice.in_cube(-9.0..9.0).as_vec3a();
            for (lane, value) in octaves.at(point, 0.0).value.into_iter().enumerate() {
                let shifted = point + Vec3A::from_array(octaves.shift.map(|axis| axis[lane]));
                assert!((value - plain_simplex(shifted, octaves.salt[lane])).abs() < 1e-4);
                let scalar = simplex(shifted.to_array(), octaves.salt[lane])[0];
                assert_eq!(value, scalar, "vector and scalar code must agree to the bit");
            }
        }
    }

    #[test]
    fn the_gradient_is_the_derivative() {
        let mut dice = Dice::loose(2);
        let octaves = Octaves::new([0.7, 1.0, 2.0, 3.0], &mut dice);
        for _ in 0..500 {
            let point = dice.in_cube(-2.0..2.0).as_vec3a();
            let step = dice.direction().as_vec3a() * 1e-3;
            let noise = |at: Vec3A| octaves.at(at, 0.0).blend(&[1.0; 4]);
            let change = (noise(point + step).value() - noise(point - step).value()) / 2.0;
            assert!((change - noise(point).gradient().dot(step)).abs() < 5e-5);
        }
    }
}
