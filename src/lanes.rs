//! Arithmetic on sixteen values at once, which is how pixels are shaded and ground is sampled.
//!
//! Code written with these reads like a shader: there are no branches, only blends. A lane's result
//! never depends on its neighbours, and every operation is exactly rounded, so it is the same on any
//! machine. Lanes that a blend will discard must still stay finite.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Mat3A, Vec3A};

pub(crate) const LANES: usize = 16;

/// A number in each lane.
pub(crate) type Wide = wide::f32x16;

/// A vector or a colour in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wide3 {
    pub(crate) x: Wide,
    pub(crate) y: Wide,
    pub(crate) z: Wide,
}

/// The shaping functions of shading.
pub(crate) trait Curves: Into<Wide> {
    #[inline(always)]
    fn at_least(self, least: impl Into<Wide>) -> Wide {
        self.into().fast_max(least.into())
    }

    #[inline(always)]
    fn at_most(self, most: impl Into<Wide>) -> Wide {
        self.into().fast_min(most.into())
    }

    #[inline(always)]
    fn within(self, least: f32, most: f32) -> Wide {
        self.at_least(least).at_most(most)
    }

    #[inline(always)]
    fn squared(self) -> Wide {
        let x = self.into();
        x * x
    }

    /// Hermite's smooth step: 0 at `from`, 1 at `to`, level at both. `to` may be the smaller.
    #[inline(always)]
    fn ease(self, from: f32, to: f32) -> Wide {
        let t = ((self.into() - from) * (1.0 / (to - from))).within(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }

    /// [`Self::ease`] between edges that differ from lane to lane.
    #[inline(always)]
    fn ease_by(self, from: impl Into<Wide>, to: impl Into<Wide>) -> Wide {
        let from = from.into();
        ((self.into() - from) / (to.into() - from)).ease(0.0, 1.0)
    }

    /// 1 where it is above the threshold, and 0 elsewhere.
    #[inline(always)]
    fn above(self, threshold: impl Into<Wide>) -> Wide {
        self.into().simd_gt(threshold.into()) & Wide::ONE
    }

    /// Whether any lane is above zero. Work that no lane needs is skipped.
    #[inline(always)]
    fn anywhere(self) -> bool {
        self.into().simd_gt(Wide::ZERO).any()
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> f32 {
        self.into().as_array()[lane]
    }
}

impl Curves for Wide {}

/// A number in each lane, from a function of the lane.
#[inline(always)]
pub(crate) fn gather(value: impl FnMut(usize) -> f32) -> Wide {
    Wide::from_array(std::array::from_fn(value))
}

/// The same vector or colour in every lane.
#[inline(always)]
pub(crate) fn splat(vector: Vec3A) -> Wide3 {
    vector.into()
}

impl Wide3 {
    #[inline(always)]
    pub(crate) fn gather(mut vector: impl FnMut(usize) -> Vec3A) -> Self {
        let mut vectors = Self::default();
        (0..LANES).for_each(|lane| vectors.set(lane, vector(lane)));
        vectors
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, vector: Vec3A) {
        self.x.as_mut_array()[lane] = vector.x;
        self.y.as_mut_array()[lane] = vector.y;
        self.z.as_mut_array()[lane] = vector.z;
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: impl Into<Self>) -> Wide {
        let product = self * other;
        product.x + product.y + product.z
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> Wide {
        self.dot(self)
    }

    #[inline(always)]
    pub(crate) fn length(self) -> Wide {
        self.length_squared().sqrt()
    }

    /// The unit vector, or zero for zero.
    #[inline(always)]
    pub(crate) fn normalize(self) -> Self {
        self / self.length().at_least(1e-18)
    }

    /// The part at right angles to a unit vector.
    #[inline(always)]
    pub(crate) fn across(self, unit: impl Into<Self>) -> Self {
        let unit = unit.into();
        self - unit * self.dot(unit)
    }

    #[inline(always)]
    pub(crate) fn lerp(self, to: impl Into<Self>, share: impl Into<Wide>) -> Self {
        self + (to.into() - self) * share.into()
    }

    #[inline(always)]
    pub(crate) fn turned(self, matrix: Mat3A) -> Self {
        splat(matrix.x_axis) * self.x
            + splat(matrix.y_axis) * self.y
            + splat(matrix.z_axis) * self.z
    }
}

impl From<Vec3A> for Wide3 {
    #[inline(always)]
    fn from(vector: Vec3A) -> Self {
        Self { x: vector.x.into(), y: vector.y.into(), z: vector.z.into() }
    }
}

impl From<Wide> for Wide3 {
    #[inline(always)]
    fn from(value: Wide) -> Self {
        Self { x: value, y: value, z: value }
    }
}

impl From<f32> for Wide3 {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Wide::splat(value).into()
    }
}

macro_rules! componentwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $operator<T> for Wide3 {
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

impl Div<Wide> for Wide3 {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: Wide) -> Self {
        self * (1.0 / divisor)
    }
}
