//! A value together with its gradient, so that one formula gives both height and slope.

use std::ops::{Add, Mul, Neg, Sub};

use glam::{Vec3A, Vec4};

/// A dual number over three dimensions: the gradient in `xyz` and the value in `w`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field(Vec4);

impl Field {
    pub(crate) const ZERO: Self = Self(Vec4::ZERO);

    #[inline]
    pub(crate) fn new(value: f32, gradient: Vec3A) -> Self {
        Self(gradient.extend(value))
    }

    #[inline]
    pub(crate) fn value(self) -> f32 {
        self.0.w
    }

    #[inline]
    pub(crate) fn gradient(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    /// The chain rule: the field after a function that has this `value` and `derivative` here.
    #[inline]
    pub(crate) fn chain(self, value: f32, derivative: f32) -> Self {
        Self((self.0 * derivative).with_w(value))
    }

    /// The absolute value, with its crease rounded over `width`.
    #[inline]
    pub(crate) fn fold(self, width: f32) -> Self {
        let folded = (self.value() * self.value() + width * width).sqrt();
        self.chain(folded, self.value() / folded)
    }

    /// The smooth step of [`super::ease`].
    #[inline]
    pub(crate) fn ease(self, from: f32, to: f32) -> Self {
        let scale = 1.0 / (to - from);
        let t = ((self.value() - from) * scale).clamp(0.0, 1.0);
        self.chain(t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t) * scale)
    }

    /// Nearly the same when small, and never as large as `limit`.
    #[inline]
    pub(crate) fn saturate(self, limit: f32) -> Self {
        let share = self.value() / limit;
        let squeeze = 1.0 / (1.0 + (share * share) * (share * share)).sqrt().sqrt();
        self.chain(self.value() * squeeze, (squeeze * squeeze) * (squeeze * squeeze) * squeeze)
    }
}

impl Add for Field {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Add<f32> for Field {
    type Output = Self;
    #[inline]
    fn add(self, constant: f32) -> Self {
        Self(self.0 + Vec4::W * constant)
    }
}

impl Sub for Field {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Field {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f32> for Field {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl Mul for Field {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        // The product rule doubles the value, which is halved again.
        let doubled = self.0 * other.0.w + other.0 * self.0.w;
        Self(doubled * Vec4::new(1.0, 1.0, 1.0, 0.5))
    }
}
