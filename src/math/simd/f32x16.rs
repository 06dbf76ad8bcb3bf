//! `F32x16`: sixteen floats, with the usual shader functions.

use std::f32::consts::{FRAC_1_PI, PI};
use std::ops::{Add, Div, Mul, MulAssign, Neg, Sub};

use wide::f32x4;

use super::{LANES, ROUNDING_BIAS};

/// One `f32` in each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct F32x16(pub(crate) [f32; LANES]);

/// Fills each lane by calling `value` with the lane's index.
#[inline(always)]
pub(crate) fn gather(mut value: impl FnMut(usize) -> f32) -> F32x16 {
    let mut numbers = F32x16::ZERO;
    for lane in 0..LANES {
        numbers.0[lane] = value(lane);
    }
    numbers
}

impl F32x16 {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);
    pub(crate) const ONE: Self = Self([1.0; LANES]);

    /// The first sixteen values. If there are fewer, the last is repeated.
    #[inline(always)]
    pub(crate) fn padded(values: &[f32]) -> Self {
        let mut numbers = Self::from(values[values.len().min(LANES) - 1]);
        match values.first_chunk() {
            Some(first) => numbers.0 = *first,
            None => numbers.0[..values.len()].copy_from_slice(values),
        }
        numbers
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    fn zip(self, other: impl Into<Self>, combine: impl Fn(f32, f32) -> f32) -> Self {
        let other = other.into();
        gather(
            #[inline(always)]
            |lane| combine(self.0[lane], other.0[lane]),
        )
    }

    #[inline(always)]
    pub(crate) fn at_least(self, min: impl Into<Self>) -> Self {
        self.zip(min, |x, min| if x > min { x } else { min })
    }

    #[inline(always)]
    pub(crate) fn at_most(self, max: impl Into<Self>) -> Self {
        self.zip(max, |x, max| if x < max { x } else { max })
    }

    #[inline(always)]
    pub(crate) fn clamp(self, min: f32, max: f32) -> Self {
        self.at_least(min).at_most(max)
    }

    #[inline(always)]
    pub(crate) fn squared(self) -> Self {
        self * self
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        gather(|lane| self.0[lane].sqrt())
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        gather(|lane| self.0[lane].abs())
    }

    #[inline(always)]
    pub(crate) fn copysign(self, sign: Self) -> Self {
        self.zip(sign, f32::copysign)
    }

    /// Rounds to the nearest integer, for magnitudes below 2²². This uses addition because the
    /// oldest supported processors have no rounding instruction.
    #[inline(always)]
    pub(crate) fn round(self) -> Self {
        (self + ROUNDING_BIAS) - ROUNDING_BIAS
    }

    #[inline(always)]
    pub(crate) fn floor(self) -> Self {
        self.round() - self.round().step(self)
    }

    /// A smooth wave between -1 and 1 with a period of 1, which is within 0.02 of `cos(2π self)`.
    #[inline(always)]
    pub(crate) fn wave(self) -> Self {
        1.0 - 2.0 * (self - self.round()).abs().smoothstep(0.0, 0.5)
    }

    /// The sine and the cosine, to within 1e-5 for a few turns.
    #[inline(always)]
    pub(crate) fn sin_cos(self) -> (Self, Self) {
        let half_turns = (self * FRAC_1_PI).round();
        let sign = 1.0 - 4.0 * (half_turns * 0.5 - (half_turns * 0.5).round()).abs();
        let angle = self - half_turns * PI;
        // These are Taylor series, in Horner's form.
        let (mut sine, mut cosine) = (Self::ONE, Self::ONE);
        for power in [10.0, 8.0, 6.0, 4.0, 2.0] {
            sine = 1.0 - sine * angle.squared() * (1.0 / (power * (power + 1.0)));
            cosine = 1.0 - cosine * angle.squared() * (1.0 / (power * (power - 1.0)));
        }
        (sine * angle * sign, cosine * sign)
    }

    /// The angle of the point (`x`, `self`), to within 2e-6 of its size. `self` must not be negative.
    #[inline(always)]
    pub(crate) fn atan2(self, x: Self) -> Self {
        // Halving the angle twice leaves a tangent below 0.42, for which the Taylor series is short.
        let mut run = x.abs() + (x.squared() + self.squared()).sqrt();
        run = run + (run.squared() + self.squared()).sqrt();
        let (tangent, mut series) = (self / run.at_least(f32::MIN_POSITIVE), Self::ZERO);
        for power in [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
            series = 1.0 / power - series * tangent.squared();
        }
        let angle = 4.0 * series * tangent;
        angle + (PI - 2.0 * angle) * (-x).step(0.0)
    }

    /// Hermite interpolation: 0 at `from`, 1 at `to`, with zero slope at both. `to` may be smaller
    /// than `from`.
    #[inline(always)]
    pub(crate) fn smoothstep(self, from: f32, to: f32) -> Self {
        let t = ((self - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }

    /// [`Self::smoothstep`] between edges that differ from lane to lane.
    #[inline(always)]
    pub(crate) fn smoothstep_between(self, from: impl Into<Self>, to: impl Into<Self>) -> Self {
        let from = from.into();
        ((self - from) / (to.into() - from)).smoothstep(0.0, 1.0)
    }

    /// Returns 1 in the lanes that exceed the threshold, and 0 in the others.
    #[inline(always)]
    pub(crate) fn step(self, threshold: impl Into<Self>) -> Self {
        self.zip(threshold, |x, threshold| if x > threshold { 1.0 } else { 0.0 })
    }

    /// A bit for each lane that is below the limit, with the first lane lowest.
    #[inline(always)]
    pub(crate) fn lanes_below(self, limit: Self) -> u32 {
        let mut bits = 0;
        for first in (0..LANES).step_by(4) {
            let [values, limits] = [&self, &limit].map(|all| f32x4::from(&all.0[first..first + 4]));
            bits |= values.simd_lt(limits).to_bitmask() << first;
        }
        bits
    }

    /// The indices of the lanes that are above zero, in order.
    #[inline(always)]
    pub(crate) fn lanes_above_zero(self) -> impl Iterator<Item = usize> {
        let mut bits = Self::ZERO.lanes_below(self);
        std::iter::from_fn(move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }

    /// Whether any lane is above zero. Callers use this to skip work that no lane needs.
    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        let mut is_any = false;
        for lane in 0..LANES {
            is_any |= self.0[lane] > 0.0;
        }
        is_any
    }
}

impl From<f32> for F32x16 {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

impl Neg for F32x16 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        gather(|lane| -self.0[lane])
    }
}

impl MulAssign for F32x16 {
    #[inline(always)]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $operator<T> for F32x16 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.zip(other, f32::$method)
            }
        }

        impl $operator<F32x16> for f32 {
            type Output = F32x16;

            #[inline(always)]
            fn $method(self, other: F32x16) -> F32x16 {
                F32x16::from(self).$method(other)
            }
        }
    )*};
}

lanewise!(Add add, Sub sub, Mul mul, Div div);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::simd::simd_dispatch;
    use crate::universe::Rng;

    #[test]
    fn trigonometry_agrees_with_the_standard_library() {
        let mut rng = Rng::from_seed(2);
        for _ in 0..500 {
            let (angles, x) =
                (gather(|_| rng.range32(-12.0..12.0)), gather(|_| rng.range32(-2.0..2.0)));
            let y = gather(|_| 10_f32.powf(rng.range32(-5.0..1.0)));
            let ((sines, cosines), directions) = (angles.sin_cos(), y.atan2(x));
            for lane in 0..LANES {
                let (sine, cosine) = angles.lane(lane).sin_cos();
                assert!(
                    (sines.lane(lane) - sine).abs().max((cosines.lane(lane) - cosine).abs()) < 1e-5
                );
                assert!(
                    (directions.lane(lane) / y.lane(lane).atan2(x.lane(lane)) - 1.0).abs() < 2e-6
                );
            }
        }
    }

    #[test]
    fn simd_results_match_scalar_arithmetic_to_the_bit() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..2000 {
            let [a, b] =
                [(); 2].map(|()| gather(|_| (rng.range32(-9.0..9.0) * 64.0).round() / 64.0));
            let simd = simd_dispatch!({
                [a.floor(), a.round(), (a * b + a).abs().sqrt() / 3.0, a.at_least(b), a.step(b)]
            });
            for (lane, (a, b)) in a.0.into_iter().zip(b.0).enumerate() {
                let scalar = [
                    a.floor(),
                    a.round_ties_even(),
                    (a * b + a).abs().sqrt() / 3.0,
                    a.max(b),
                    f32::from(a > b),
                ];
                assert_eq!(simd.map(|numbers| numbers.lane(lane)), scalar);
            }
        }
    }
}
