//! Exaggerates a picture for a terminal that has 16 colours or none.

use crate::raster::{Rgb, luma};

/// With 16 colours there are few levels of brightness, so hue must tell things apart.
pub(super) fn boost_saturation(tones: &mut [Rgb]) {
    const SATURATION_GAIN: f32 = 2.4;
    for tone in tones {
        *tone = ((*tone - luma(*tone)) * SATURATION_GAIN + luma(*tone)).clamp(Rgb::ZERO, Rgb::ONE);
    }
}

/// Converts to grey, and stretches the picture's range of brightness over that of the glyphs.
pub(super) fn stretch_contrast(tones: &mut [Rgb]) {
    /// Darker tones are empty space, and are left out of the statistics.
    const BLACK_LEVEL: f32 = 0.1;
    const MAX_CONTRAST_GAIN: f32 = 3.0;
    /// The mean and the standard deviation that the lit tones are mapped to.
    const TARGET_MEAN: f32 = 0.52;
    const TARGET_DEVIATION: f32 = 0.27;
    /// The limits on the factor by which any one dot's brightness changes.
    const MIN_DOT_GAIN: f32 = 0.5;
    const MAX_DOT_GAIN: f32 = 3.0;
    let lit = || tones.iter().map(|&tone| luma(tone)).filter(|&tone| tone > BLACK_LEVEL);
    // The prior keeps a few lit dots from setting the exposure of a dark view.
    let prior = tones.len() as f32 / 20.0;
    let count = lit().count() as f32 + prior;
    let mean = (lit().sum::<f32>() + TARGET_MEAN * prior) / count;
    let variance = (lit().map(|tone| (tone - mean).powi(2)).sum::<f32>()
        + TARGET_DEVIATION * TARGET_DEVIATION * prior)
        / count;
    let gain = (TARGET_DEVIATION / variance.sqrt()).min(MAX_CONTRAST_GAIN);
    for tone in tones {
        let brightness = luma(*tone);
        let stretched = TARGET_MEAN + (brightness - mean) * gain;
        *tone = Rgb::splat(
            stretched.clamp(MIN_DOT_GAIN * brightness, 1.0).min(MAX_DOT_GAIN * brightness),
        );
    }
}
