//! `Vec3x16`: sixteen 3D vectors or colours, stored as one `F32x16` for each component.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Mat3A, Vec3A};

use super::{F32x16, LANES, transpose, untranspose};

/// One vector or colour in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vec3x16 {
    pub(crate) x: F32x16,
    pub(crate) y: F32x16,
    pub(crate) z: F32x16,
}

/// Copies a vector or colour into every lane.
#[inline(always)]
pub(crate) fn splat(vector: Vec3A) -> Vec3x16 {
    vector.into()
}

impl Vec3x16 {
    #[inline(always)]
    pub(crate) fn gather(mut vector: impl FnMut(usize) -> Vec3A) -> Self {
        let mut vectors = [Vec3A::ZERO; LANES];
        for (lane, slot) in vectors.iter_mut().enumerate() {
            *slot = vector(lane);
        }
        let [x, y, z, _] = untranspose(bytemuck::cast(vectors));
        Self { x, y, z }
    }

    /// The vector in each lane. This is quicker than taking them one by one.
    #[inline(always)]
    pub(crate) fn to_array(self) -> [Vec3A; LANES] {
        bytemuck::cast(transpose([self.x, self.y, self.z, F32x16::ZERO]))
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, vector: Vec3A) {
        self.x.0[lane] = vector.x;
        self.y.0[lane] = vector.y;
        self.z.0[lane] = vector.z;
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: impl Into<Self>) -> F32x16 {
        let product = self * other;
        product.x + product.y + product.z
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> F32x16 {
        self.dot(self)
    }

    #[inline(always)]
    pub(crate) fn length(self) -> F32x16 {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        Self { x: self.x.sqrt(), y: self.y.sqrt(), z: self.z.sqrt() }
    }

    #[inline(always)]
    pub(crate) fn at_least(self, min: Self) -> Self {
        Self { x: self.x.at_least(min.x), y: self.y.at_least(min.y), z: self.z.at_least(min.z) }
    }

    #[inline(always)]
    pub(crate) fn at_most(self, max: Self) -> Self {
        Self { x: self.x.at_most(max.x), y: self.y.at_most(max.y), z: self.z.at_most(max.z) }
    }

    /// Scales each vector to unit length. A zero vector stays zero.
    #[inline(always)]
    pub(crate) fn normalize(self) -> Self {
        self / self.length().at_least(1e-18)
    }

    /// Returns the component that is perpendicular to the unit vector `unit`.
    #[inline(always)]
    pub(crate) fn reject(self, unit: impl Into<Self>) -> Self {
        let unit = unit.into();
        self - unit * self.dot(unit)
    }

    #[inline(always)]
    pub(crate) fn lerp(self, to: impl Into<Self>, fraction: impl Into<F32x16>) -> Self {
        self + (to.into() - self) * fraction.into()
    }

    #[inline(always)]
    pub(crate) fn transformed(self, matrix: Mat3A) -> Self {
        splat(matrix.x_axis) * self.x
            + splat(matrix.y_axis) * self.y
            + splat(matrix.z_axis) * self.z
    }
}

impl From<Vec3A> for Vec3x16 {
    #[inline(always)]
    fn from(vector: Vec3A) -> Self {
        Self { x: vector.x.into(), y: vector.y.into(), z: vector.z.into() }
    }
}

impl From<F32x16> for Vec3x16 {
    #[inline(always)]
    fn from(value: F32x16) -> Self {
        Self { x: value, y: value, z: value }
    }
}

impl From<f32> for Vec3x16 {
    #[inline(always)]
    fn from(value: f32) -> Self {
        F32x16::from(value).into()
    }
}

macro_rules! componentwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $operator<T> for Vec3x16 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    )*};
}

componentwise!(Add add, Sub sub, Mul mul);

impl Div<F32x16> for Vec3x16 {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: F32x16) -> Self {
        self * (1.0 / divisor)
    }
}
