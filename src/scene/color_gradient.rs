//! Colour gradients written as lists of colours.

use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::raster::{Rgb, rgb};

/// Evenly spaced colours, written `0xRRGGBB`. Repeating a colour makes a random sample likelier to
/// hit it.
pub(super) type ColorGradient = &'static [u32];

/// The colour at `fraction` of the way along the gradient, in linear light.
pub(super) fn sample(gradient: ColorGradient, fraction: f32) -> Rgb {
    let last = gradient.len() - 1;
    let position = fraction.clamp(0.0, 1.0) * last as f32;
    let index = position as usize;
    rgb(gradient[index]).lerp(rgb(gradient[(index + 1).min(last)]), position - index as f32)
}

/// [`sample`] in each lane.
#[inline(always)]
pub(super) fn sample_lanes(gradient: ColorGradient, fraction: F32x16) -> Vec3x16 {
    let (position, mut color) = (fraction * (gradient.len() - 1) as f32, splat(rgb(gradient[0])));
    for (index, &next) in gradient[1..].iter().enumerate() {
        color = color.lerp(rgb(next), (position - index as f32).clamp(0.0, 1.0));
    }
    color
}
