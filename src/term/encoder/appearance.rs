//! The encoder's distortion measure: a model of how a cell looks, and the error between two cells.
//!
//! A cell is modelled as eight patches, one for each braille dot, and its glyph's shape says how much
//! of each patch has the foreground colour. The eye blurs neighbouring dots together, so the error is
//! a blend of two mean squared errors: that of the patches, and that of the cell's upper and lower
//! halves. It is in display levels from 0 to 255.

use crate::raster::{Rgb, gamma_encode};
use crate::term::Cell;
use crate::term::glyph_shapes::GlyphShape;

/// The weight of the patches' error. The halves' error has the rest.
pub(super) const PATCH_WEIGHT: f32 = 0.4;
const PEAK_LEVEL: f32 = 255.0;
/// Converts a sum of squared tones over the eight patches and three channels to an error.
pub(super) const ERROR_SCALE: f32 = PEAK_LEVEL * PEAK_LEVEL / (8.0 * 3.0);

#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    /// The tone of each patch, in row-major order.
    pub(super) patches: [Rgb; 8],
}

impl Appearance {
    #[inline(always)]
    pub(super) fn of(cell: &Cell) -> Self {
        let (shape, background) = (GlyphShape::of(cell.glyph), cell.background.tone(Rgb::ZERO));
        let step = inked(cell.foreground.tone(Rgb::ONE), background, shape.ink) - background;
        Self { patches: shape.coverage.map(|coverage| background + step * coverage) }
    }

    /// The mean tones of the upper and the lower half.
    #[inline(always)]
    pub(super) fn halves(&self) -> [Rgb; 2] {
        let [a, b, c, d, e, f, g, h] = self.patches;
        [((a + b) + (c + d)) * 0.25, ((e + f) + (g + h)) * 0.25]
    }

    #[inline(always)]
    pub(super) fn mean(&self) -> Rgb {
        let [upper, lower] = self.halves();
        upper.midpoint(lower)
    }

    #[inline(always)]
    pub(super) fn error(&self, other: &Self) -> f32 {
        let difference = Self {
            patches: std::array::from_fn(|patch| self.patches[patch] - other.patches[patch]),
        };
        let [upper, lower] = difference.halves();
        let of_patches: Rgb = difference.patches.iter().map(|&patch| patch * patch).sum();
        let of_halves = (upper * upper + lower * lower) * 4.0;
        ERROR_SCALE * of_halves.lerp(of_patches, PATCH_WEIGHT).element_sum()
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

/// The tone of an area of which the fraction `ink` is foreground. The two mix in linear light.
#[inline(always)]
fn inked(foreground: Rgb, background: Rgb, ink: f32) -> Rgb {
    gamma_encode((background * background).lerp(foreground * foreground, ink))
}

/// The peak signal-to-noise ratio in decibels for a mean squared error. It is infinite for zero.
pub(crate) fn psnr(error: f32) -> f32 {
    // The sum of no errors is negative zero, which would give NaN without `abs`.
    10.0 * (PEAK_LEVEL * PEAK_LEVEL / error.abs()).log10()
}
