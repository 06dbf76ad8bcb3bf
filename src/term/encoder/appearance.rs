//! The encoder's distortion measure: a model of how a cell looks, and the error between two cells.
//!
//! A cell is modelled as eight patches, one for each braille dot, and its glyph's shape says how much
//! of each patch has the foreground colour. The eye blurs neighbouring dots together, so the error is
//! a blend of two mean squared errors: that of the patches, and that of the cell's upper and lower
//! halves. It is in display levels from 0 to 255.
//!
//! That error is the sum of two independent parts: the error of the cell's mean tone, and the error of
//! the pattern around the mean.

use std::sync::LazyLock;

use glam::Vec4;

use crate::raster::{Rgb, gamma_encode};
use crate::term::Cell;
use crate::term::glyph_shapes::GlyphShape;

/// The weight of the patches' error. The halves' error has the rest.
const PATCH_WEIGHT: f32 = 0.4;
const PEAK_LEVEL: f32 = 255.0;
/// Converts a squared distance between tones to an error.
pub(super) const ERROR_SCALE: f32 = PEAK_LEVEL * PEAK_LEVEL / 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub(super) mean: Rgb,
    /// The tone within the glyph's outline, minus the background's.
    pub(super) contrast: Rgb,
    pub(super) pattern: &'static Pattern,
}

/// What the error needs to know of a glyph's shape.
pub(super) struct Pattern {
    /// The fraction of the cell that lies within the glyph's outline.
    pub(super) coverage: f32,
    /// The fraction of the area within the outline that has the foreground colour.
    pub(super) ink: f32,
    /// The squared length of `deviations`.
    pub(super) variance: f32,
    /// How far each patch of the upper and the lower half is from the mean coverage, scaled so that
    /// the error between two patterns is their squared distance.
    deviations: [Vec4; 2],
}

impl Appearance {
    #[inline(always)]
    pub(super) fn of(cell: &Cell) -> Self {
        let (pattern, background) = (Pattern::of(cell.glyph), cell.background.tone(Rgb::ZERO));
        let contrast = inked(cell.foreground.tone(Rgb::ONE), background, pattern.ink) - background;
        Self { mean: background + contrast * pattern.coverage, contrast, pattern }
    }

    #[inline(always)]
    pub(super) fn error(&self, other: &Self) -> f32 {
        let ([a, b], [c, d]) = (self.pattern.deviations, other.pattern.deviations);
        let (shift, covariance) = (self.mean - other.mean, (a * c + b * d).element_sum());
        let of_patterns = self.contrast
            * (self.contrast * self.pattern.variance - other.contrast * (2.0 * covariance))
            + other.contrast * other.contrast * other.pattern.variance;
        ERROR_SCALE * (shift * shift + of_patterns).element_sum().max(0.0)
    }

    /// The mean error of `shown` against `exact`, over the cells of the picture.
    #[cfg(test)]
    pub(crate) fn picture_error(shown: &crate::term::Screen, exact: &crate::term::Screen) -> f32 {
        let error =
            |index: usize| Self::of(&shown.cells[index]).error(&Self::of(&exact.cells[index]));
        exact.picture_indices().map(error).sum::<f32>()
            / exact.picture_indices().count().max(1) as f32
    }
}

impl Pattern {
    #[inline(always)]
    fn of(glyph: char) -> &'static Self {
        /// The table covers ASCII, the block elements and braille, in that order. Any other glyph takes
        /// the last entry of ASCII, which is a faint, even ink.
        static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
            let glyphs = ('\0'..='\x7f').chain('▀'..='▟').chain('⠀'..='⣿');
            glyphs.map(|glyph| Pattern::new(GlyphShape::of(glyph))).collect()
        });
        // A point must not be taken for an even grey, or a star would be sent as a grey cell.
        let glyph = match glyph {
            '.' => '⠄',
            '·' => '⠂',
            other => other,
        };
        let index = match glyph {
            '⠀'..='⣿' => glyph as usize - '⠀' as usize + 160,
            '▀'..='▟' => glyph as usize - '▀' as usize + 128,
            _ => (glyph as usize).min(127),
        };
        &PATTERNS[index]
    }

    /// How much a wrong contrast counts when colours are chosen. That is more than the variance, because the error
    /// does not see single dots, and would let dark dots on a light cell stand in for light dots on a dark one.
    #[inline(always)]
    pub(super) fn contrast_weight(&self) -> f32 {
        const DOT_VISIBILITY: f32 = 0.15;
        self.variance + DOT_VISIBILITY * self.coverage * (1.0 - self.ink)
    }

    fn new(shape: GlyphShape) -> Self {
        let coverage = shape.coverage.iter().sum::<f32>() / 8.0;
        let deviations = [0, 4].map(|first| {
            let half = Vec4::from_slice(&shape.coverage[first..]);
            let mean = half.element_sum() / 4.0;
            ((half - mean) * PATCH_WEIGHT.sqrt() + (mean - coverage)) / 8_f32.sqrt()
        });
        let variance = deviations.iter().map(|half| half.length_squared()).sum();
        Self { coverage, ink: shape.ink, variance, deviations }
    }
}

/// The tone of an area of which the fraction `ink` is foreground. The two mix in linear light.
#[inline(always)]
pub(super) fn inked(foreground: Rgb, background: Rgb, ink: f32) -> Rgb {
    gamma_encode((background * background).lerp(foreground * foreground, ink))
}

/// The peak signal-to-noise ratio in decibels for a mean squared error. It is infinite for zero.
pub(crate) fn psnr(error: f32) -> f32 {
    // The sum of no errors is negative zero, which would give NaN without `abs`.
    10.0 * (PEAK_LEVEL * PEAK_LEVEL / error.abs()).log10()
}
