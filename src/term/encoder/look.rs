//! How a cell looks, and how different two of them look.
//!
//! A cell is eight patches, one for each braille dot. A patch without its dot is the paper's colour.
//! One with it is 30% ink and 70% paper, mixed in linear light. Error is the mean square over the
//! patches and the three channels, in display levels from 0 to 255.

use wide::f32x4;

use crate::raster::{Rgb, tones};
use crate::term::Cell;
use crate::term::fit::INK;

const BRAILLE: std::ops::RangeInclusive<char> = '\u{2800}'..='\u{28ff}';
const WHITE: f32 = 255.0;
/// Four dots of the eight.
const HALF: u8 = 0x0f;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    shape: Shape,
    /// Display tones in `0..=1`: of a patch with its dot, and without.
    on: Rgb,
    off: Rgb,
    /// The shares of the cell that have each, times the square of white.
    weights: [f32; 2],
}

/// Four tones, as their reds, their greens and their blues.
pub(super) struct Tones([f32x4; 3]);

impl Tones {
    #[inline(always)]
    pub(super) fn new(tones: [Rgb; 4]) -> Self {
        let [red, green, blue, _] =
            f32x4::transpose(tones.map(|tone| f32x4::from_array(tone.extend(0.0).to_array())));
        Self([red, green, blue])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// A bit for each dot.
    Dots(u8),
    /// Any other glyph is taken as half ink, and cannot stand in for another.
    Glyph(char),
}

impl Shape {
    #[inline(always)]
    fn of(glyph: char) -> Self {
        match glyph {
            ' ' => Self::Dots(0),
            _ if BRAILLE.contains(&glyph) => Self::Dots(glyph as u8),
            _ => Self::Glyph(glyph),
        }
    }
}

impl Look {
    #[inline(always)]
    pub(super) fn of(cell: &Cell) -> Self {
        let (shape, ink, paper) =
            (Shape::of(cell.glyph), cell.ink.tone(Rgb::ONE), cell.paper.tone(Rgb::ZERO));
        let (on, dots) = match shape {
            Shape::Dots(dots) => (tones((paper * paper).lerp(ink * ink, INK)), dots),
            Shape::Glyph(_) => (ink, HALF),
        };
        Self { shape, on, off: paper, weights: [weight(dots), weight(!dots)] }
    }

    /// Infinite if one cannot stand in for the other.
    #[inline(always)]
    pub(super) fn error(&self, other: &Self) -> f32 {
        let (ours, theirs) = match (self.shape, other.shape) {
            (Shape::Dots(ours), Shape::Dots(theirs)) => (ours, theirs),
            (ours, theirs) if ours == theirs => (HALF, HALF),
            _ => return f32::INFINITY,
        };
        let part = |dots: u8, a: Rgb, b: Rgb| (a - b) * (a - b) * weight(dots);
        let sum = part(ours & theirs, self.on, other.on)
            + part(ours & !theirs, self.on, other.off)
            + part(!ours & theirs, self.off, other.on)
            + part(!ours & !theirs, self.off, other.off);
        sum.element_sum()
    }

    /// The errors of the same glyph in four other pairs of colours.
    #[inline(always)]
    pub(super) fn errors(&self, inks: &Tones, papers: &Tones) -> f32x4 {
        let share = if matches!(self.shape, Shape::Dots(_)) { INK } else { 1.0 };
        let (mut on, mut off) = (f32x4::ZERO, f32x4::ZERO);
        for (channel, (&ink, &paper)) in inks.0.iter().zip(&papers.0).enumerate() {
            let dot = (paper * paper * (1.0 - share) + ink * ink * share).sqrt();
            let misses = (dot - self.on[channel], paper - self.off[channel]);
            (on, off) = (on + misses.0 * misses.0, off + misses.1 * misses.1);
        }
        on * self.weights[0] + off * self.weights[1]
    }

    /// The mean error of what is `shown`, over the cells of the `exact` screen that are picture.
    #[cfg(test)]
    pub(crate) fn picture_error(shown: &crate::term::Screen, exact: &crate::term::Screen) -> f32 {
        let error = |index: usize| match (&shown.cells[index], &exact.cells[index]) {
            (shown, exact) if shown == exact => 0.0,
            (shown, exact) => Self::of(shown).error(&Self::of(exact)),
        };
        exact.picture().map(error).sum::<f32>() / exact.picture().count().max(1) as f32
    }
}

/// What the squared difference in one channel of these patches adds to a cell's error.
#[inline(always)]
fn weight(dots: u8) -> f32 {
    dots.count_ones() as f32 * (WHITE * WHITE / (8.0 * 3.0))
}

/// The peak signal-to-noise ratio of a mean error. Infinite if there is none.
pub(crate) fn decibels(error: f32) -> f32 {
    // An empty sum is minus zero.
    10.0 * (WHITE * WHITE / error.abs()).log10()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::Color;
    use crate::universe::Dice;

    #[test]
    fn four_errors_at_once_are_those_of_one_at_a_time() {
        let mut dice = Dice::loose(1);
        for glyph in [' ', '⠡', '⣷', '⣿', '▀'].repeat(200) {
            let mut color = || Color::Rgb([(); 3].map(|()| dice.bits() as u8));
            let (look, others) = (
                Look::of(&Cell::new(glyph, color(), color())),
                [(); 4].map(|()| (color(), color())),
            );
            let tones = |colors: [Color; 4]| Tones::new(colors.map(|color| color.tone(Rgb::ONE)));
            let errors =
                look.errors(&tones(others.map(|pair| pair.0)), &tones(others.map(|pair| pair.1)));
            for ((ink, paper), error) in others.into_iter().zip(errors.to_array()) {
                assert!(
                    (error / look.error(&Look::of(&Cell::new(glyph, ink, paper))) - 1.0).abs()
                        < 1e-4
                );
            }
        }
    }
}
