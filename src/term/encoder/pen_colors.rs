//! Chooses the colours that the encoder sets. A pair of colours usually serves many cells, so the
//! best pair is rarely the exact colours of any one of them.

use super::agree_on_default;
use super::appearance::{Appearance, ERROR_SCALE, inked};
use super::dirty_cell::DirtyCell;
use super::escape_codes::color_bytes;
use crate::raster::{Rgb, gamma_encode};
use crate::term::palette::Swatch;
use crate::term::{Cell, Color, ColorDepth};

/// A palette colour's code is about this much shorter than an RGB colour's.
const PALETTE_SAVING_BYTES: f32 = 7.0;
/// A fitted background that is darker than this is made black, because the faintest blotch shows in empty space.
const FAINTEST_BACKGROUND: f32 = 3.5 / 255.0;

#[derive(Clone, Copy)]
pub(super) struct PenColors {
    pub(super) foreground: Swatch,
    pub(super) background: Swatch,
}

impl PenColors {
    pub(super) const DEFAULT: Self = Self {
        foreground: Swatch { color: Color::Default, tone: Rgb::ONE },
        background: Swatch { color: Color::Default, tone: Rgb::ZERO },
    };

    /// The colours that are worth trying for a cell, when these are set.
    #[inline(always)]
    pub(super) fn options_for(self, dirty: &DirtyCell) -> [Self; 4] {
        let swatch = |color: Color, default_tone| Swatch { color, tone: color.tone(default_tone) };
        let foreground = swatch(dirty.cell.foreground, Rgb::ONE);
        let background = swatch(dirty.cell.background, Rgb::ZERO);
        let flat = match background.color {
            _ if dirty.keeps_background => background,
            Color::Rgb(_) => ColorDepth::True.nearest(dirty.appearance.mean),
            Color::Indexed(16..) => ColorDepth::Extended.nearest(dirty.appearance.mean),
            _ => background,
        };
        [
            Self { foreground, background },
            Self { foreground, ..self },
            Self { background, ..self },
            Self { background: flat, ..self },
        ]
    }

    #[inline(always)]
    pub(super) fn tones(&self) -> [Rgb; 2] {
        [self.foreground.tone, self.background.tone]
    }

    /// The size of the escape sequence that changes the colours from `old` to these.
    #[inline(always)]
    pub(super) fn bytes_from(&self, old: &Self) -> f32 {
        let bytes = |new: Color, old: Color| u32::from(new != old) * color_bytes(new);
        let parameters = bytes(self.foreground.color, old.foreground.color)
            + bytes(self.background.color, old.background.color);
        (parameters + 2 * u32::from(parameters > 0)) as f32
    }

    /// Whether a cell may be drawn in these colours. The terminal's default colours are unknown, so
    /// they never stand in for others, nor others for them.
    #[inline(always)]
    pub(super) fn may_draw(&self, wanted: &Cell, is_blank: bool) -> bool {
        agree_on_default(self.background.color, wanted.background)
            & (is_blank | agree_on_default(self.foreground.color, wanted.foreground))
    }
}

/// Fits a pair of colours to the cells that share it, by least squares. The two unknowns are the
/// changes to the background's tone and to the inked tone.
pub(super) struct ColorFit {
    start: PenColors,
    /// The ink of the glyphs, which is taken to be the same in all of them.
    ink: f32,
    contrast: Rgb,
    /// The symmetric matrix of the normal equations, and their right-hand sides.
    background_weight: f32,
    inked_weight: f32,
    cross_weight: f32,
    background_pull: Rgb,
    inked_pull: Rgb,
}

impl ColorFit {
    #[inline(always)]
    pub(super) fn new(start: PenColors, ink: f32) -> Self {
        let [foreground, background] = start.tones();
        Self {
            start,
            ink,
            contrast: inked(foreground, background, ink) - background,
            background_weight: f32::EPSILON,
            inked_weight: f32::EPSILON,
            cross_weight: 0.0,
            background_pull: Rgb::ZERO,
            inked_pull: Rgb::ZERO,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, wanted: &Appearance, weight: f32, is_blank: bool) {
        let is_glyph = f32::from(!is_blank);
        let (covered, of_contrast) =
            (wanted.pattern.coverage * is_glyph, wanted.pattern.contrast_weight() * is_glyph);
        let bare = 1.0 - covered;
        let mean_error = wanted.mean - self.start.background.tone - self.contrast * covered;
        let pattern_error = (wanted.contrast - self.contrast) * of_contrast;
        self.background_weight += weight * (bare * bare + of_contrast);
        self.inked_weight += weight * (covered * covered + of_contrast);
        self.cross_weight += weight * (bare * covered - of_contrast);
        self.background_pull += (mean_error * bare - pattern_error) * weight;
        self.inked_pull += (mean_error * covered + pattern_error) * weight;
    }

    /// The best colours. One that is already set in `current` stays, because it is free.
    #[inline(always)]
    pub(super) fn solve(&self, current: &PenColors, lambda: f32) -> PenColors {
        const MIN_DETERMINANT: f32 = 1e-3;
        let Self { start, ink, background_weight, inked_weight, cross_weight, .. } = *self;
        let (mut fitted, background) = (start, start.background.tone);
        let (old_inked, rate) = (background + self.contrast, ERROR_SCALE / lambda);
        let is_background_new = start.background.color != current.background.color;
        if start.foreground.color != current.foreground.color {
            let determinant = background_weight * inked_weight - cross_weight * cross_weight;
            let background_step = match is_background_new && determinant > MIN_DETERMINANT {
                true => {
                    (self.background_pull * inked_weight - self.inked_pull * cross_weight)
                        / determinant
                }
                false => Rgb::ZERO,
            };
            let inked_step = (self.inked_pull - background_step * cross_weight) / inked_weight;
            let (under, wanted) =
                (background + background_step, (old_inked + inked_step).max(Rgb::ZERO));
            let light = (wanted * wanted - under * under * (1.0 - ink)) / ink;
            let tone = gamma_encode(light.max(Rgb::ZERO));
            // Ink mixes in linear light, so a bright foreground counts for more than its share.
            let leverage = 2.0 * ink * ink * inked_weight;
            fitted.foreground = cheapest_code(tone, start.foreground, rate * leverage);
        }
        if is_background_new {
            // The background also shows between the dots, and so moves the inked tone.
            let (inked_step, gap) =
                (inked(fitted.foreground.tone, background, ink) - old_inked, 1.0 - ink);
            let leverage = background_weight + gap * (2.0 * cross_weight + gap * inked_weight);
            let pull = self.background_pull + self.inked_pull * gap
                - inked_step * (cross_weight + gap * inked_weight);
            let tone = background + pull / leverage.max(MIN_DETERMINANT);
            let tone = if tone.max_element() < FAINTEST_BACKGROUND { Rgb::ZERO } else { tone };
            fitted.background = cheapest_code(tone, start.background, rate * leverage);
        }
        fitted
    }
}

/// The tone as a colour that the terminal is known to have, since it has `like`. That is a palette
/// colour, even in truecolour, if its shorter code pays for its error.
#[inline(always)]
fn cheapest_code(tone: Rgb, like: Swatch, bytes_per_distance: f32) -> Swatch {
    if let Color::Default | Color::Indexed(..16) = like.color {
        return like;
    }
    let indexed = ColorDepth::Extended.nearest(tone);
    let is_far = indexed.tone.distance_squared(tone) * bytes_per_distance > PALETTE_SAVING_BYTES;
    match like.color {
        Color::Rgb(_) if is_far => ColorDepth::True.nearest(tone),
        _ => indexed,
    }
}
