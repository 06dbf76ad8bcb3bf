//! `F32x16`: sixteen floats, with the usual shader functions.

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
