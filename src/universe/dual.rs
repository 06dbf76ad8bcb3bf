//! Dual numbers: a value carried with its gradient, so that one formula gives both height and
//! slope.

use std::ops::{Add, Mul, Sub};

use crate::math::simd::{F32x16, Vec3x16};

/// A value and its 3D gradient, in each SIMD lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dual {
    pub(crate) value: F32x16,
    pub(crate) gradient: Vec3x16,
}

impl Dual {
    /// Applies the chain rule for a function that has this `value` and `derivative` at `self`.
    #[inline(always)]
    fn chain(self, value: F32x16, derivative: F32x16) -> Self {
        Self { value, gradient: self.gradient * derivative }
    }

    /// Returns `1 - self`.
    #[inline(always)]
    pub(super) fn complement(self) -> Self {
        self * -1.0 + 1.0
    }

    /// Returns the absolute value, with the crease at zero rounded off over `width`.
    #[inline(always)]
    pub(super) fn smooth_abs(self, width: impl Into<F32x16>) -> Self {
        let magnitude = (self.value.squared() + width.into().squared() + 1e-20).sqrt();
        self.chain(magnitude, self.value / magnitude)
    }

    /// Hermite interpolation from 0 at `from` to 1 at `to`, as in [`F32x16::smoothstep`].
    #[inline(always)]
    pub(super) fn smoothstep(self, from: f32, to: f32) -> Self {
        let scale = 1.0 / (to - from);
        let t = ((self.value - from) * scale).clamp(0.0, 1.0);
        self.chain(t * t * (3.0 - 2.0 * t), t * (1.0 - t) * (6.0 * scale))
    }

    /// Limits the magnitude smoothly. Small values are nearly unchanged, and no value reaches
    /// `limit`.
    #[inline(always)]
    pub(super) fn soft_clamp(self, limit: f32) -> Self {
        let scale = 1.0 / (1.0 + (self.value * (1.0 / limit)).squared().squared()).sqrt().sqrt();
        self.chain(self.value * scale, scale.squared().squared() * scale)
    }
}

impl Add for Dual {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, gradient: self.gradient + other.gradient }
    }
}

impl Sub for Dual {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, gradient: self.gradient - other.gradient }
    }
}

impl Mul for Dual {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let gradient = self.gradient * other.value + other.gradient * self.value;
        Self { value: self.value * other.value, gradient }
    }
}

/// Implements addition and multiplication by a value whose gradient is zero.
macro_rules! with_constant {
    ($($constant:ty),*) => {$(
        impl Add<$constant> for Dual {
            type Output = Self;
            #[inline(always)]
            fn add(self, constant: $constant) -> Self {
                Self { value: self.value + constant, ..self }
            }
        }

        impl Mul<$constant> for Dual {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: $constant) -> Self {
                Self { value: self.value * factor, gradient: self.gradient * factor }
            }
        }
    )*};
}

with_constant!(f32, F32x16);
