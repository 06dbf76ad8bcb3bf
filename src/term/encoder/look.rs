//! How a cell looks, and how different two of them look.
//!
//! A cell is eight patches, one for each braille dot. A patch without its dot is the paper's colour.
//! One with it is 30% ink and 70% paper, mixed in linear light. Error is the mean square over the
//! patches and the three channels, in display levels from 0 to 255.

use crate::raster::Rgb;
use crate::term::fit::INK;
use crate::term::{Cell, Screen};

const BRAILLE: std::ops::RangeInclusive<char> = '\u{2800}'..='\u{28ff}';
const WHITE: f32 = 255.0;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    shape: Shape,
    /// Display tones in `0..=1`: of a patch with its dot, and without.
    on: Rgb,
    off: Rgb,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A bit for each dot.
    Dots(u8),
    /// Any other glyph is taken as half ink, and cannot stand in for another.
    Glyph(char),
}

impl Shape {
    pub(super) fn of(glyph: char) -> Self {
        match glyph {
            ' ' => Self::Dots(0),
            _ if BRAILLE.contains(&glyph) => Self::Dots(glyph as u8),
            _ => Self::Glyph(glyph),
        }
    }
}

impl Look {
    pub(super) fn of(cell: &Cell) -> Self {
        Self::new(Shape::of(cell.glyph), cell.ink.tone(Rgb::ONE), cell.paper.tone(Rgb::ZERO))
    }

    #[inline]
    pub(super) fn new(shape: Shape, ink: Rgb, paper: Rgb) -> Self {
        let on = match shape {
            Shape::Dots(_) => (paper * paper).lerp(ink * ink, INK).sqrt(),
            Shape::Glyph(_) => ink,
        };
        Self { shape, on, off: paper }
    }

    /// Infinite if one cannot stand in for the other.
    #[inline]
    pub(super) fn error(&self, other: &Self) -> f32 {
        let (ours, theirs) = match (self.shape, other.shape) {
            (Shape::Dots(ours), Shape::Dots(theirs)) => (ours, theirs),
            (ours, theirs) if ours == theirs => (0x0f, 0x0f),
            _ => return f32::INFINITY,
        };
        let part = |dots: u8, a: Rgb, b: Rgb| (a - b) * (a - b) * dots.count_ones() as f32;
        let sum = part(ours & theirs, self.on, other.on)
            + part(ours & !theirs, self.on, other.off)
            + part(!ours & theirs, self.off, other.on)
            + part(!ours & !theirs, self.off, other.off);
        sum.element_sum() * (WHITE * WHITE / 24.0)
    }

    /// The mean error of what is `shown`, over the cells of the `exact` screen that are picture.
    pub(crate) fn picture_error(shown: &Screen, exact: &Screen) -> f32 {
        let error = |index: usize| match (&shown.cells[index], &exact.cells[index]) {
            (shown, exact) if shown == exact => 0.0,
            (shown, exact) => Self::of(shown).error(&Self::of(exact)),
        };
        exact.picture().map(error).sum::<f32>() / exact.picture().count().max(1) as f32
    }
}

/// The peak signal-to-noise ratio of a mean error. Infinite if there is none.
pub(crate) fn decibels(error: f32) -> f32 {
    // An empty sum is minus zero.
    10.0 * (WHITE * WHITE / error.abs()).log10()
}
