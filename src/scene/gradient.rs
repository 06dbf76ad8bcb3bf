//! Authored colour gradients.

use crate::raster::{Rgb, rgb};

/// Evenly spaced colours, written `0xRRGGBB`. Repeating one widens its band, and makes it likelier.
pub(super) type Gradient = &'static [u32];

/// The colour at `share` of the way along, in linear light.
pub(super) fn sample(gradient: Gradient, share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (gradient.len() - 1) as f32;
    let index = place as usize;
    rgb(gradient[index])
        .lerp(rgb(gradient[(index + 1).min(gradient.len() - 1)]), place - index as f32)
}
