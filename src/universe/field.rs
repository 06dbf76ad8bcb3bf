//! A value together with its gradient, so that one formula gives both height and slope.

use std::ops::{Add, Mul, Sub};

use crate::lanes::{Wide, Wide3};

/// A dual number over three dimensions, in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Field {
    pub(crate) value: Wide,
    pub(crate) gradient: Wide3,
}

impl Field {
    /// The chain rule: the field after a function that has this `value` and `derivative` here.
    #[inline(always)]
    fn chain(self, value: Wide, derivative: Wide) -> Self {
        Self { value, gradient: self.gradient * derivative }
    }

    /// One less this.
    #[inline(always)]
    pub(super) fn complement(self) -> Self {
        self * -1.0 + 1.0
    }

    /// The absolute value, with its crease rounded over `width`.
    #[inline(always)]
    pub(super) fn fold(self, width: impl Into<Wide>) -> Self {
        let folded = (self.value.squared() + width.into().squared() + 1e-20).sqrt();
        self.chain(folded, self.value / folded)
    }

    /// The smooth step of [`Curves::ease`].
    #[inline(always)]
    pub(super) fn ease(self, from: f32, to: f32) -> Self {
        let scale = 1.0 / (to - from);
        let t = ((self.value - from) * scale).within(0.0, 1.0);
        self.chain(t * t * (3.0 - 2.0 * t), t * (1.0 - t) * (6.0 * scale))
    }

    /// Nearly the same when small, and never as large as `limit`.
    #[inline(always)]
    pub(super) fn saturate(self, limit: f32) -> Self {
        let squeeze = 1.0 / (1.0 + (self.value * (1.0 / limit)).squared().squared()).sqrt().sqrt();
        self.chain(self.value * squeeze, squeeze.squared().squared() * squeeze)
    }
}

impl Add for Field {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, gradient: self.gradient + other.gradient }
    }
}

impl Sub for Field {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, gradient: self.gradient - other.gradient }
    }
}

impl Mul for Field {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let gradient = self.gradient * other.value + other.gradient * self.value;
        Self { value: self.value * other.value, gradient }
    }
}

/// Arithmetic with a number that counts as constant.
macro_rules! with_constant {
    ($($constant:ty),*) => {$(
        impl Add<$constant> for Field {
            type Output = Self;
            #[inline(always)]
            fn add(self, constant: $constant) -> Self {
                Self { value: self.value + constant, ..self }
            }
        }

        impl Mul<$constant> for Field {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: $constant) -> Self {
                Self { value: self.value * factor, gradient: self.gradient * factor }
            }
        }
    )*};
}

with_constant!(f32, Wide);
