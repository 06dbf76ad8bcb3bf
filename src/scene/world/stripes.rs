//! A random pattern of stripes, used for the belts of a gas giant and for rings.

use crate::math::simd::{F32x16, gather};
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Rng;

const COUNT: usize = 18;

/// Stripes of equal width and irregular tone, alternately dark and light.
pub(super) struct Stripes {
    tones: [f32; COUNT],
}

impl Stripes {
    pub(super) fn generate(rng: &mut Rng) -> Self {
        const DARK: std::ops::Range<f32> = 0.0..0.45;
        const LIGHT: std::ops::Range<f32> = 0.6..1.0;
        let tone = |stripe: usize| rng.range32(if stripe.is_multiple_of(2) { DARK } else { LIGHT });
        Self { tones: std::array::from_fn(tone) }
    }

    /// The tone in `0..1` at `fraction` of the way across the pattern, averaged over the fraction
    /// `blur`.
    #[inline(always)]
    pub(super) fn tone(&self, fraction: F32x16, blur: F32x16) -> F32x16 {
        /// Half the width of the unblurred edge between two stripes, in stripes.
        const EDGE: f32 = 0.25;
        const CONTRAST_BY_STRIPES_BLURRED: Ramp = ramp(1.6, 0.5);
        let position = fraction.clamp(0.0, 0.999) * (COUNT - 1) as f32;
        let (index, blur) = (position.floor(), blur * COUNT as f32);
        let below = gather(|lane| self.tones[index.lane(lane) as usize]);
        let above = gather(|lane| self.tones[index.lane(lane) as usize + 1]);
        let edge = (EDGE + blur).at_most(0.5);
        let tone =
            below + (above - below) * (position - index - 0.5).smoothstep_between(-edge, edge);
        0.5 + (tone - 0.5) * CONTRAST_BY_STRIPES_BLURRED.at(blur)
    }
}
