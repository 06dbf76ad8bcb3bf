//! Finds the glyph that best stands in for a cell when the colours are already given.
//!
//! Changing a colour costs up to 19 bytes, and a glyph costs three, or one for a space. So it often
//! pays to keep the colours and draw whichever glyph comes closest in them.
//!
//! With background `b`, a glyph adds `c[i] * d` to patch `i`, where `c` is its coverage and `d` is the
//! step from the background to its ink. Expanding the square in [`Appearance::error`] gives
//!
//! ```text
//! error = error of a space + |d|² * self_overlap(c) - 2 * sum of c[i] * dot(d, t[i] - b)
//! ```
//!
//! where `t[i]` is the wanted patch, blended with the mean of its half as the error's weights are.
//! Sixteen pairs of colours are evaluated at once.

use super::appearance::{Appearance, ERROR_SCALE, PATCH_WEIGHT};
use crate::math::simd::{F32x16, Vec3x16};
use crate::raster::Rgb;
use crate::term::Glyphs;
use crate::term::glyph_shapes::{BRAILLE_INK, GlyphShape, QUADRANTS, braille};

/// The error that is charged for drawing any glyph but the wanted one. It keeps the braille grain
/// whole, instead of patchy, for as long as the bytes can be spared.
const SUBSTITUTION_ERROR: f32 = 8.0;
/// A braille or block glyph takes this many bytes of UTF-8.
const PATTERN_BYTES: f32 = 3.0;
/// The code of the wanted glyph. Any other code is a pattern, in which zero is a space.
const WANTED: f32 = -1.0;

/// The glyphs that may stand in for the wanted one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Substitutes {
    None,
    Space,
    Braille,
    Quadrants,
}

/// A wanted cell, prepared for comparing glyphs with.
pub(super) struct GlyphTarget {
    glyph: char,
    substitutes: Substitutes,
    blended_patches: [Rgb; 8],
    mean: Rgb,
    /// The error of a space whose background is the mean.
    flat_error: f32,
}

/// The best glyph in each lane.
pub(super) struct GlyphChoice {
    /// The glyph's bytes, plus its error converted to bytes.
    pub(super) cost: F32x16,
    code: F32x16,
}

impl Substitutes {
    pub(super) fn for_glyphs(glyphs: Glyphs) -> Self {
        match glyphs {
            Glyphs::Braille | Glyphs::Dots => Self::Braille,
            Glyphs::Blocks | Glyphs::Pixels => Self::Quadrants,
            Glyphs::Ascii => Self::Space,
        }
    }
}

impl GlyphTarget {
    #[inline(always)]
    pub(super) fn new(glyph: char, appearance: &Appearance, substitutes: Substitutes) -> Self {
        let (halves, mean) = (appearance.halves(), appearance.mean());
        Self {
            glyph,
            substitutes,
            blended_patches: std::array::from_fn(|patch| {
                halves[patch / 4].lerp(appearance.patches[patch], PATCH_WEIGHT)
            }),
            mean,
            flat_error: appearance.error(&Appearance { patches: [mean; 8] }),
        }
    }

    /// Chooses a glyph for each lane's colours. `ink_cost` is added to any glyph but a space.
    #[inline(always)]
    pub(super) fn choose(
        &self,
        foreground: &Vec3x16,
        background: &Vec3x16,
        ink_cost: F32x16,
        bytes_per_error: f32,
    ) -> GlyphChoice {
        let rate = ERROR_SCALE * bytes_per_error;
        let substitution = SUBSTITUTION_ERROR * bytes_per_error;
        let space_error = (*background - self.mean).length_squared() * (8.0 * rate)
            + self.flat_error * bytes_per_error;
        let mut best = GlyphChoice { cost: F32x16::from(1.0), code: F32x16::from(WANTED) };
        let shape = GlyphShape::of(self.glyph);
        let mut ink = Projection::new(self, foreground, background, shape.ink);
        if self.glyph != ' ' {
            best.cost =
                ink.error_change(&shape.coverage) * rate + ink_cost + self.glyph.len_utf8() as f32;
            if self.substitutes != Substitutes::None {
                best.keep_cheaper(F32x16::from(1.0 + substitution), F32x16::ZERO);
            }
        }
        let pattern_ink = if self.substitutes == Substitutes::Braille { BRAILLE_INK } else { 1.0 };
        if matches!(self.substitutes, Substitutes::Braille | Substitutes::Quadrants) {
            if pattern_ink != shape.ink {
                ink = Projection::new(self, foreground, background, pattern_ink);
            }
            let (error_change, pattern) = match self.substitutes {
                Substitutes::Braille => ink.best_dots(),
                _ => ink.best_quadrants(),
            };
            best.keep_cheaper(
                error_change * rate + ink_cost + (PATTERN_BYTES + substitution),
                pattern,
            );
        }
        GlyphChoice { cost: best.cost + space_error, code: best.code }
    }

    #[inline(always)]
    pub(super) fn glyph(&self, choice: &GlyphChoice, lane: usize) -> char {
        match (choice.code.lane(lane), self.substitutes) {
            (..0.0, _) => self.glyph,
            (pattern, Substitutes::Braille) => braille(pattern as u8),
            (pattern, _) => QUADRANTS[pattern as usize % 16],
        }
    }
}

impl GlyphChoice {
    #[inline(always)]
    fn keep_cheaper(&mut self, cost: F32x16, code: F32x16) {
        self.code = self.code + (code - self.code) * self.cost.step(cost);
        self.cost = self.cost.at_most(cost);
    }
}

/// The terms of the error that depend on the colours, for one density of ink.
struct Projection {
    /// `|d|²`.
    step_squared: F32x16,
    /// `2 * dot(d, t[i] - b)`: how much each patch wants the ink.
    pulls: [F32x16; 8],
}

impl Projection {
    #[inline(always)]
    fn new(target: &GlyphTarget, foreground: &Vec3x16, background: &Vec3x16, ink: f32) -> Self {
        let light = *background * *background * (1.0 - ink) + *foreground * *foreground * ink;
        let step =
            Vec3x16 { x: light.x.sqrt(), y: light.y.sqrt(), z: light.z.sqrt() } - *background;
        let (double_step, mut pulls) = (step * 2.0, [F32x16::ZERO; 8]);
        let offset = double_step.dot(*background);
        for (pull, &patch) in pulls.iter_mut().zip(&target.blended_patches) {
            *pull = double_step.dot(patch) - offset;
        }
        Self { step_squared: step.length_squared(), pulls }
    }

    /// The error of a glyph, minus that of a space.
    #[inline(always)]
    fn error_change(&self, coverage: &[f32; 8]) -> F32x16 {
        let of_half =
            |half: &[f32]| self_overlap(half.iter().map(|c| c * c).sum(), half.iter().sum());
        let mut change = self.step_squared * (of_half(&coverage[..4]) + of_half(&coverage[4..]));
        for (&pull, &coverage) in self.pulls.iter().zip(coverage) {
            change = change - pull * coverage;
        }
        change
    }

    /// The error change and the pattern of the best braille glyph.
    #[inline(always)]
    fn best_dots(&self) -> (F32x16, F32x16) {
        let [a, b, c, d, e, f, g, h] = self.pulls;
        let (upper, lower) = (self.best_parts([a, b, c, d]), self.best_parts([e, f, g, h]));
        (upper.0 + lower.0, upper.1 + lower.1 * 16.0)
    }

    /// The error change and the pattern of the best quadrant glyph.
    #[inline(always)]
    fn best_quadrants(&self) -> (F32x16, F32x16) {
        let [a, b, c, d, e, f, g, h] = self.pulls;
        let (upper, lower) = (self.best_parts([a + c, b + d]), self.best_parts([e + g, f + h]));
        (upper.0 + lower.0, upper.1 + lower.1 * 4.0)
    }

    /// Chooses which of the `N` equal parts of a half cell to ink. Each further part adds more
    /// self-overlap than the last, so it is best to take them in order of their pull, while that pays.
    #[inline(always)]
    fn best_parts<const N: usize>(&self, pulls: [F32x16; N]) -> (F32x16, F32x16) {
        let patches = 4.0 / N as f32;
        let first = self_overlap(patches, patches);
        let growth = self_overlap(2.0 * patches, 2.0 * patches) - 2.0 * first;
        let mut ranks = [F32x16::ZERO; N];
        for part in 0..N {
            for later in part + 1..N {
                let is_stronger = pulls[later].step(pulls[part]);
                ranks[part] = ranks[part] + is_stronger;
                ranks[later] = ranks[later] + (1.0 - is_stronger);
            }
        }
        let (mut change, mut pattern) = (F32x16::ZERO, F32x16::ZERO);
        for part in 0..N {
            let saving = pulls[part] - self.step_squared * (ranks[part] * growth + first);
            change = change - saving.at_least(0.0);
            pattern = pattern + saving.step(0.0) * (1 << part) as f32;
        }
        (change, pattern)
    }
}

/// The weighted square of a half cell's coverage, given the sum of its patches' squares and their sum.
#[inline(always)]
fn self_overlap(sum_of_squares: f32, sum: f32) -> f32 {
    PATCH_WEIGHT * sum_of_squares + (1.0 - PATCH_WEIGHT) * sum * sum / 4.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::{Cell, Color};
    use crate::universe::Rng;

    #[test]
    fn the_choice_matches_an_exhaustive_search() {
        const BYTES_PER_ERROR: f32 = 0.05;
        let mut rng = Rng::from_seed(1);
        let families = [
            (Substitutes::Braille, (0..=255).map(braille).collect::<Vec<_>>()),
            (Substitutes::Quadrants, QUADRANTS.to_vec()),
            (Substitutes::Space, vec![' ']),
            (Substitutes::None, vec![]),
        ];
        for glyph in [' ', '⠡', '⣷', '▃', '▚', '▊', '▒', 'x'].repeat(8) {
            let mut color = || Color::Rgb([(); 3].map(|()| rng.bits() as u8));
            let wanted = Appearance::of(&Cell::new(glyph, color(), color()));
            let pens = [(); 16].map(|()| [color(), color()]);
            let [foregrounds, backgrounds] =
                [0, 1].map(|side| Vec3x16::gather(|lane| pens[lane][side].tone(Rgb::ZERO)));
            for (substitutes, others) in &families {
                let target = GlyphTarget::new(glyph, &wanted, *substitutes);
                let choice =
                    target.choose(&foregrounds, &backgrounds, F32x16::ZERO, BYTES_PER_ERROR);
                for (lane, [foreground, background]) in pens.into_iter().enumerate() {
                    let cost = |other: char| {
                        let error = Appearance::of(&Cell::new(other, foreground, background))
                            .error(&wanted);
                        let substitution = if other == glyph { 0.0 } else { SUBSTITUTION_ERROR };
                        other.len_utf8() as f32 + (error + substitution) * BYTES_PER_ERROR
                    };
                    let least = others.iter().copied().map(cost).fold(cost(glyph), f32::min);
                    for found in [choice.cost.lane(lane), cost(target.glyph(&choice, lane))] {
                        assert!(
                            (found / least - 1.0).abs() < 1e-3,
                            "{glyph}: {found} is not {least}"
                        );
                    }
                }
            }
        }
    }
}
