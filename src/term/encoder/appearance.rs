//! The encoder's distortion measure: a model of how a cell looks, and the error between two cells.
//!
//! A cell is modelled as eight patches, one for each braille dot. A patch whose dot is off has the
//! background colour. A patch whose dot is on is 30% foreground and 70% background, mixed in linear
//! light. The error is the mean squared difference over the patches and the three channels, in
//! display levels from 0 to 255.

use wide::f32x4;

use crate::raster::{Rgb, gamma_encode};
use crate::term::Cell;
use crate::term::cell_fitter::BRAILLE_COVERAGE;

const BRAILLE_BLOCK: std::ops::RangeInclusive<char> = '\u{2800}'..='\u{28ff}';
const PEAK_LEVEL: f32 = 255.0;
/// A pattern with four of the eight dots on.
const HALF_PATTERN: u8 = 0x0f;

#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    shape: GlyphShape,
    /// The tones of a patch whose dot is on, and of one whose dot is off.
    on: Rgb,
    off: Rgb,
    /// The error weights of all the patches that are on, and of all those that are off.
    on_weight: f32,
    off_weight: f32,
}

/// Four tones, transposed into one SIMD vector for each channel.
pub(super) struct TonesX4([f32x4; 3]);

impl TonesX4 {
    #[inline(always)]
    pub(super) fn new(tones: [Rgb; 4]) -> Self {
        let [red, green, blue, _] =
            f32x4::transpose(tones.map(|tone| f32x4::from_array(tone.extend(0.0).to_array())));
        Self([red, green, blue])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum GlyphShape {
    /// A braille pattern or a space, with one bit for each dot.
    Dots(u8),
    /// Any other glyph. It is modelled as half foreground, and never approximates a different
    /// glyph.
    Glyph(char),
}

impl GlyphShape {
    #[inline(always)]
    fn of(glyph: char) -> Self {
        match glyph {
            ' ' => Self::Dots(0),
            _ if BRAILLE_BLOCK.contains(&glyph) => Self::Dots(glyph as u8),
            _ => Self::Glyph(glyph),
        }
    }
}

impl Appearance {
    #[inline(always)]
    pub(super) fn of(cell: &Cell) -> Self {
        let (shape, foreground, background) = (
            GlyphShape::of(cell.glyph),
            cell.foreground.tone(Rgb::ONE),
            cell.background.tone(Rgb::ZERO),
        );
        let (on, dots) = match shape {
            GlyphShape::Dots(dots) => (
                gamma_encode(
                    (background * background).lerp(foreground * foreground, BRAILLE_COVERAGE),
                ),
                dots,
            ),
            GlyphShape::Glyph(_) => (foreground, HALF_PATTERN),
        };
        Self { shape, on, off: background, on_weight: weight(dots), off_weight: weight(!dots) }
    }

    /// The mean squared error between two cells. It is infinite if neither can approximate the
    /// other.
    #[inline(always)]
    pub(super) fn error(&self, other: &Self) -> f32 {
        let (ours, theirs) = match (self.shape, other.shape) {
            (GlyphShape::Dots(ours), GlyphShape::Dots(theirs)) => (ours, theirs),
            (ours, theirs) if ours == theirs => (HALF_PATTERN, HALF_PATTERN),
            _ => return f32::INFINITY,
        };
        let part = |dots: u8, a: Rgb, b: Rgb| (a - b) * (a - b) * weight(dots);
        let sum = part(ours & theirs, self.on, other.on)
            + part(ours & !theirs, self.on, other.off)
            + part(!ours & theirs, self.off, other.on)
            + part(!ours & !theirs, self.off, other.off);
        sum.element_sum()
    }

    /// The errors of drawing the same glyph in each of four other pairs of colours.
    #[inline(always)]
    pub(super) fn errors(&self, foregrounds: &TonesX4, backgrounds: &TonesX4) -> f32x4 {
        let coverage =
            if matches!(self.shape, GlyphShape::Dots(_)) { BRAILLE_COVERAGE } else { 1.0 };
        let (mut on, mut off) = (f32x4::ZERO, f32x4::ZERO);
        for (channel, (&foreground, &background)) in
            foregrounds.0.iter().zip(&backgrounds.0).enumerate()
        {
            let dot = (background * background * (1.0 - coverage)
                + foreground * foreground * coverage)
                .sqrt();
            let (on_error, off_error) = (dot - self.on[channel], background - self.off[channel]);
            (on, off) = (on + on_error * on_error, off + off_error * off_error);
        }
        on * self.on_weight + off * self.off_weight
    }

    /// The mean error of `shown` against `exact`, over the cells that are not text.
    #[cfg(test)]
    pub(crate) fn picture_error(shown: &crate::term::Screen, exact: &crate::term::Screen) -> f32 {
        let error = |index: usize| match (&shown.cells[index], &exact.cells[index]) {
            (shown, exact) if shown == exact => 0.0,
            (shown, exact) => Self::of(shown).error(&Self::of(exact)),
        };
        exact.picture_indices().map(error).sum::<f32>()
            / exact.picture_indices().count().max(1) as f32
    }
}

/// The factor by which a squared difference in one channel of these patches enters a cell's error.
#[inline(always)]
fn weight(dots: u8) -> f32 {
    dots.count_ones() as f32 * (PEAK_LEVEL * PEAK_LEVEL / (8.0 * 3.0))
}

/// The peak signal-to-noise ratio in decibels for a mean squared error. It is infinite for zero.
pub(crate) fn psnr(error: f32) -> f32 {
    // The sum of no errors is negative zero, which would give NaN without `abs`.
    10.0 * (PEAK_LEVEL * PEAK_LEVEL / error.abs()).log10()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::Color;
    use crate::universe::Rng;

    #[test]
    fn simd_errors_match_scalar_errors() {
        let mut rng = Rng::from_seed(1);
        for glyph in [' ', '⠡', '⣷', '⣿', '▀'].repeat(200) {
            let mut color = || Color::Rgb([(); 3].map(|()| rng.bits() as u8));
            let (appearance, others) = (
                Appearance::of(&Cell::new(glyph, color(), color())),
                [(); 4].map(|()| (color(), color())),
            );
            let tones = |colors: [Color; 4]| TonesX4::new(colors.map(|color| color.tone(Rgb::ONE)));
            let errors = appearance
                .errors(&tones(others.map(|pair| pair.0)), &tones(others.map(|pair| pair.1)));
            for ((foreground, background), error) in others.into_iter().zip(errors.to_array()) {
                assert!(
                    (error
                        / appearance
                            .error(&Appearance::of(&Cell::new(glyph, foreground, background)))
                        - 1.0)
                        .abs()
                        < 1e-4
                );
            }
        }
    }
}
