//! Colours by their hue. A hue is a fraction of the colour wheel, from red through green and blue.

use std::f32::consts::TAU;

use glam::Quat;

use crate::raster::{Rgb, gamma_encode};

/// The bright colour of this hue, mixed with a share of white.
pub(super) fn from_hue(hue: f32, whiteness: f32) -> Rgb {
    let channel =
        |offset: f32| (((hue + offset).rem_euclid(1.0) * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
    let tone =
        Rgb::new(channel(0.0), channel(2.0 / 3.0), channel(1.0 / 3.0)).lerp(Rgb::ONE, whiteness);
    tone * tone
}

/// Moves a colour round the wheel. Greys stay as they are.
pub(super) fn shift_hue(color: Rgb, by: f32) -> Rgb {
    let tone = (Quat::from_axis_angle(Rgb::ONE.normalize().into(), by * TAU) * gamma_encode(color))
        .max(Rgb::ZERO);
    tone * tone
}

/// The distance between two colours as they are displayed. Black and white are √3 apart.
pub(super) fn contrast(a: Rgb, b: Rgb) -> f32 {
    gamma_encode(a).distance(gamma_encode(b))
}
