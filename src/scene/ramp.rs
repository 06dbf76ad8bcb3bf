//! A smoothstep whose two edges can be named as one constant.

use crate::math::simd::F32x16;
use crate::math::smoothstep;

/// A smooth change from 0 to 1 as some quantity goes from one value to another.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub(super) zero_at: f32,
    pub(super) one_at: f32,
}

/// A ramp that falls as its input rises has `zero_at` above `one_at`.
pub(super) const fn ramp(zero_at: f32, one_at: f32) -> Ramp {
    Ramp { zero_at, one_at }
}

impl Ramp {
    #[inline(always)]
    pub(super) fn at(self, input: F32x16) -> F32x16 {
        input.smoothstep(self.zero_at, self.one_at)
    }

    #[inline(always)]
    pub(super) fn at_scalar(self, input: f32) -> f32 {
        smoothstep(self.zero_at, self.one_at, input)
    }
}
