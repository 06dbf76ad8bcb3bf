//! Simplex noise with its gradient, evaluated at sixteen points at once.
//!
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

mod runs;

use glam::Vec3A;

use super::Rng;
use super::dual::Dual;
use crate::math::simd::{F32x16, LANES, ROUNDING_BIAS, Vec3x16, simd_dispatch};
pub(super) use runs::{RunSamples, Runs};

/// `N` layers of noise in about `-1..1`, each with its own frequency and its own lattice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Octaves<const N: usize>([Octave; N]);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Octave {
    frequency: f32,
    shift: [f32; 3],
    salt: u32,
}

/// An octave fades out as a pixel's footprint grows through this range, measured in the octave's
/// lattice cells.
const FADE: std::ops::Range<f32> = 0.2..0.42;

impl<const N: usize> Octaves<N> {
    pub(crate) fn new(frequencies: [f32; N], rng: &mut Rng) -> Self {
        let octave = |frequency| Octave {
            frequency,
            shift: rng.in_cube(0.0..1.0).as_vec3().to_array(),
            salt: rng.bits(),
        };
        Self(frequencies.map(octave))
    }

    /// The weight of an octave for pixels of this `footprint`: 1 when the octave is much coarser
    /// than a pixel, and 0 once it is fine enough to shimmer.
    #[inline(always)]
    pub(crate) fn visibility(&self, octave: usize, footprint: F32x16) -> F32x16 {
        ((FADE.end - footprint * self.0[octave].frequency) * (1.0 / (FADE.end - FADE.start)))
            .clamp(0.0, 1.0)
    }

    /// Samples one octave, multiplied by its visibility at this `footprint`.
    pub(crate) fn sample(&self, octave: usize, point: &Vec3x16, footprint: F32x16) -> Dual {
        simd_dispatch!({
            let visibility = self.visibility(octave, footprint);
            if visibility.any() {
                self.0[octave].sample(point, &visibility)
            } else {
                Dual::default()
            }
        })
    }

    /// Sums the first octaves with these weights, fading out those that are finer than `footprint`.
    pub(crate) fn weighted_sum(&self, point: &Vec3x16, footprint: F32x16, weights: &[f32]) -> Dual {
        simd_dispatch!({ self.add_octaves(Dual::default(), point, footprint, weights, 0) })
    }

    /// [`Self::weighted_sum`] without the gradient, which saves a quarter of the work.
    pub(crate) fn values(&self, point: &Vec3x16, footprint: F32x16, weights: &[f32]) -> F32x16 {
        simd_dispatch!({ self.add_octaves(Dual::default(), point, footprint, weights, 0).value })
    }

    /// Adds the weighted octaves from the one with index `first` to `sum`.
    #[inline(always)]
    fn add_octaves(
        &self,
        mut sum: Dual,
        point: &Vec3x16,
        footprint: F32x16,
        weights: &[f32],
        first: usize,
    ) -> Dual {
        for (octave, &weight) in (first..).zip(&weights[first..]) {
            let weight = self.visibility(octave, footprint) * weight;
            if weight.any() {
                sum = sum + self.0[octave].sample(point, &weight);
            }
        }
        sum
    }

    /// Samples every octave at a single point. The octaves take the place of points in the lanes.
    pub(super) fn all_at(&self, point: Vec3A) -> PointSamples<N> {
        simd_dispatch!({
            let [x, y, z] = point.to_array();
            let mut samples = [[0.0; N]; 4];
            for (index, &Octave { frequency, shift, salt }) in self.0.iter().enumerate() {
                let at =
                    [x * frequency + shift[0], y * frequency + shift[1], z * frequency + shift[2]];
                [samples[0][index], samples[1][index], samples[2][index], samples[3][index]] =
                    simplex(at, salt);
            }
            PointSamples {
                parts: samples,
                frequencies: self.0.each_ref().map(|octave| octave.frequency),
            }
        })
    }

    /// Sums the first octaves with these weights at a single point, without fading or gradient.
    pub(crate) fn value(&self, point: Vec3A, weights: &[f32]) -> f32 {
        let term = |(octave, weight): (&Octave, &f32)| {
            let coordinate = point * octave.frequency + Vec3A::from_array(octave.shift);
            simplex(coordinate.to_array(), octave.salt)[0] * weight
        };
        self.0.iter().zip(weights).map(term).sum()
    }
}

impl Octave {
    /// The octave's noise, multiplied by `weight`. This is the hottest loop in the game.
    #[inline(always)]
    fn sample(&self, point: &Vec3x16, weight: &F32x16) -> Dual {
        let (Self { frequency, shift, salt }, mut noise) = (*self, Dual::default());
        for lane in 0..LANES {
            let coordinate = |along: &F32x16, axis: usize| along.0[lane] * frequency + shift[axis];
            let [value, x, y, z] = simplex(
                [coordinate(&point.x, 0), coordinate(&point.y, 1), coordinate(&point.z, 2)],
                salt,
            );
            let weight = weight.0[lane];
            noise.value.0[lane] = value * weight;
            noise.gradient.x.0[lane] = x * (weight * frequency);
            noise.gradient.y.0[lane] = y * (weight * frequency);
            noise.gradient.z.0[lane] = z * (weight * frequency);
        }
        noise
    }
}

/// Every octave of some noise at one point.
pub(super) struct PointSamples<const N: usize> {
    /// The values, and the three components of the gradients in lattice cells.
    parts: [[f32; N]; 4],
    frequencies: [f32; N],
}

impl<const N: usize> PointSamples<N> {
    /// One octave multiplied by `weight`, in every lane. It has the same bits as if each lane had been sampled.
    #[inline(always)]
    pub(super) fn weighted(&self, octave: usize, weight: f32) -> Dual {
        let [value, x, y, z] = [0, 1, 2, 3].map(|part| self.parts[part][octave]);
        let gradient = Vec3A::new(x, y, z) * (weight * self.frequencies[octave]);
        Dual { value: (value * weight).into(), gradient: gradient.into() }
    }
}

/// `SKEW` shears space so that cubes split into nearly regular tetrahedra, and `UNSKEW` undoes it.
const SKEW: f32 = 1.0 / 3.0;
const UNSKEW: f32 = 1.0 / 6.0;
/// The squared distance at which a corner's influence ends. Any larger value would leave seams.
const INFLUENCE: f32 = 0.5;
/// Scales the sum of the four corners to about `-1..1`. Their gradients have the range of an `i32`.
const GAIN: f32 = 84.0 / (1_u32 << 31) as f32;
/// Large odd numbers that spread each lattice axis over the hash.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

/// Returns the value at `p`, followed by the three components of the gradient. There are no
/// branches and no tables, so that a loop over this function vectorises.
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
    // Adding -0.0 changes no float, so the compiler leaves that addition out. It cannot do that for 0.0.
    let first = corner([x, y, z], hash, [false; 3], -0.0);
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
    let component = |shift: u32| (hash << shift) as i32 as f32;
    let (gx, gy, gz) = (component(0), component(10), component(20));

    let t = INFLUENCE - (x * x + y * y + z * z);
    let t = if t > 0.0 { t } else { 0.0 };
    let (t2, ramp) = (t * t, gx * x + gy * y + gz * z);
    let (t4, falloff) = (t2 * t2, -8.0 * t2 * t * ramp);
    [t4 * ramp, t4 * gx + falloff * x, t4 * gy + falloff * y, t4 * gz + falloff * z]
}

/// Returns the floor of `x` both as a float and as bits for hashing, for `|x|` below 2²².
///
/// The rounding leaves the integer in the low bits of the float. An `x` that is already an integer
/// may go to the cell on either side, and the noise is the same in both.
#[inline(always)]
fn floor(x: f32) -> (f32, u32) {
    let rounded = (x - 0.5) + ROUNDING_BIAS;
    (rounded - ROUNDING_BIAS, rounded.to_bits())
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, I64Vec3};

    use super::*;

    /// The noise by its definition: a sum in `f64` over every lattice point that is near enough to
    /// matter. It shares no code and no constants with the implementation, and picks no
    /// tetrahedron.
    fn reference_simplex(point: DVec3, salt: u32) -> f64 {
        let cell = (point + point.element_sum() / 3.0).floor().as_i64vec3();
        let mut sum = 0.0;
        for index in 0..64 {
            let lattice = cell + I64Vec3::new(index % 4, index / 4 % 4, index / 16) - 1;
            let offset = point - (lattice.as_dvec3() - lattice.element_sum() as f64 / 6.0);
            let weight = (0.5 - offset.length_squared()).max(0.0).powi(4);
            sum += weight * reference_gradient(lattice, salt).dot(offset);
        }
        84.0 * sum
    }

    /// The gradient at a lattice point, from a hash of its coordinates modulo 2³².
    fn reference_gradient(lattice: I64Vec3, salt: u32) -> DVec3 {
        const MODULUS: i64 = 1 << 32;
        // Each coordinate is hashed as the bit pattern of the float `1.5 * 2²³ + coordinate`.
        let [x, y, z] = (lattice + 0x4b40_0000).to_array().map(i128::from);
        let sum = i128::from(salt) + x * 0x8da6_b343 + y * 0xd816_3841 + z * 0xcb1a_b31f;
        let mut hash = (sum % i128::from(MODULUS)) as i64;
        hash = (hash ^ (hash >> 15)) * 0x2c1b_3c6d % MODULUS;
        hash ^= hash >> 16;
        DVec3::from_array([0, 10, 20].map(|shift| {
            let unsigned = 2.0 * ((hash << shift) % MODULUS) as f64 / MODULUS as f64;
            if unsigned < 1.0 { unsigned } else { unsigned - 2.0 }
        }))
    }

    #[test]
    fn simd_noise_matches_the_scalar_path_and_an_independent_reference() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..300 {
            let octaves = Octaves::new([1.0], &mut rng);
            let points = Vec3x16::gather(|_| rng.in_cube(-9.0..9.0).as_vec3a());
            let values = octaves.sample(0, &points, F32x16::ZERO).value.0;
            for (lane, value) in values.into_iter().enumerate() {
                let shifted = points.lane(lane) + Vec3A::from_array(octaves.0[0].shift);
                let expected = reference_simplex(shifted.as_dvec3(), octaves.0[0].salt);
                assert!((f64::from(value) - expected).abs() < 1e-4, "{value} is not {expected}");
                assert_eq!(value, octaves.value(points.lane(lane), &[1.0]));
            }
        }
    }

    #[test]
    fn the_gradient_is_the_derivative() {
        let mut rng = Rng::from_seed(2);
        let octaves = Octaves::new([0.7, 1.0, 2.0, 3.0], &mut rng);
        for _ in 0..50 {
            let point = Vec3x16::gather(|_| rng.in_cube(-2.0..2.0).as_vec3a());
            let step = Vec3x16::gather(|_| rng.direction().as_vec3a() * 1e-3);
            let noise = |at: Vec3x16| octaves.weighted_sum(&at, F32x16::ZERO, &[1.0; 4]);
            let change = (noise(point + step).value - noise(point - step).value) / 2.0;
            let errors = (change - noise(point).gradient.dot(step)).abs().0;
            assert!(errors.iter().all(|&error| error <= 5e-5), "{errors:?}");
        }
    }
}
