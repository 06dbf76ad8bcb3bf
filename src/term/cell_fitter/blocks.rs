//! Fits cells with block elements: quadrants, halves and eighths.
//!
//! Each shape splits the cell in two. The best colours for a shape are the means of its two sides,
//! and the best shape is the one whose split explains the most variance.

use glam::UVec2;

use super::marks::mark_tones;
use super::tone_split::ToneSplits;
use super::{CellFitter, from_ramp, mean};
use crate::math::simd::splat;
use crate::raster::{Bitmap, Rgb, luma};
use crate::term::dot_grid::{CellDots, CellMarks};
use crate::term::glyph_shapes::{LEFT_EIGHTHS, LOWER_EIGHTHS, QUADRANTS, SHADES};
use crate::term::palette::perceptual_distance;
use crate::term::{Cell, Color, ColorDepth};

/// The braille dots that lie in each quadrant.
const QUADRANT_DOTS: [u8; 4] = [0x05, 0x0a, 0x50, 0xa0];

/// The picture sampled finely enough to place an edge within an eighth of a cell.
pub(super) struct Eighths {
    /// Eight horizontal strips for each cell.
    rows: Bitmap,
    /// Eight vertical strips for each cell.
    columns: Bitmap,
}

/// One way to split a cell in two.
#[derive(Clone, Copy)]
struct Split {
    glyph: char,
    /// The fraction of the cell that the glyph covers.
    share: f32,
    /// The mean over the whole cell of the glyph's side's difference from the cell's mean.
    excess: Rgb,
    /// The reduction in mean squared error, compared with a flat cell.
    gain: f32,
}

impl CellFitter {
    #[inline(always)]
    pub(super) fn blocks(&self, cell_dots: &CellDots, eighths: &Eighths, at: UVec2) -> Cell {
        /// A split with less gain than this cannot be told from a flat cell, which takes fewer bytes.
        const MIN_GAIN: f32 = 3e-5;
        /// A full stop is larger than a braille dot, so a star is dimmed to match.
        const STAR_BRIGHTNESS: f32 = 0.75;
        let quadrants =
            [0, 1, 4, 5].map(|dot| cell_dots.tones[dot].midpoint(cell_dots.tones[dot + 2]));
        let (mean, marks) = (mean(&quadrants), &cell_dots.marks);
        if marks.is_marker {
            let pattern = QUADRANT_DOTS
                .iter()
                .rev()
                .fold(0, |pattern, dots| pattern << 1 | usize::from(marks.dots & dots != 0));
            let [ink, ground] = mark_tones(marks, mean);
            return Cell::new(QUADRANTS[pattern], self.color(ink), self.color(ground));
        }
        let splits =
            [best_quadrants(&quadrants, mean), eighths.best_row(at), eighths.best_column(at)];
        let best = splits.into_iter().reduce(Split::or_better).expect("there are three splits");
        if let Some(glyph) = star_glyph(marks, mean, best.gain) {
            return Cell::new(
                glyph,
                self.color(mean.lerp(marks.tone, STAR_BRIGHTNESS)),
                self.color(mean),
            );
        }
        match self.depth {
            ColorDepth::True if best.gain < MIN_GAIN => Cell::blank(self.color(mean)),
            ColorDepth::True => {
                let [inside, outside] = best.tones(mean);
                Cell::new(best.glyph, self.color(inside), self.color(outside))
            }
            ColorDepth::Extended | ColorDepth::Basic => self.blocks_from_palette(splits, mean, at),
            ColorDepth::None => monochrome(&quadrants, at),
        }
    }

    /// A palette may lack a split's colours, so each split is judged in the colours that it would
    /// get, against a shade that mixes two palette entries.
    fn blocks_from_palette(&self, splits: [Split; 3], mean: Rgb, at: UVec2) -> Cell {
        /// Converts a split's gain, which is a squared distance in RGB, to a perceptual one.
        const GAIN_WEIGHT: f32 = 0.5;
        let mix = self.mixes.get(mean, at);
        let (mut best, mut least_error) = (mix.cell, mix.error);
        for split in splits.into_iter().filter(|split| split.gain > 0.0) {
            let [inside, outside] = split.tones(mean).map(|tone| (tone, self.depth.nearest(tone)));
            let error = split.share * perceptual_distance(inside.0, inside.1.tone)
                + (1.0 - split.share) * perceptual_distance(outside.0, outside.1.tone)
                - split.gain * GAIN_WEIGHT;
            if error < least_error && inside.1.color != outside.1.color {
                (best, least_error) =
                    (Cell::new(split.glyph, inside.1.color, outside.1.color), error);
            }
        }
        best
    }
}

/// No block element is small enough for a star, so it is a point, if it stands out from the cell's
/// picture by more than an edge with this `gain` would.
#[inline(always)]
fn star_glyph(marks: &CellMarks, mean: Rgb, gain: f32) -> Option<char> {
    const MIN_GLOW: f32 = 0.28;
    const UPPER_DOTS: u8 = 0x0f;
    let stands_out = marks.dots != 0 && luma(marks.tone - mean) > MIN_GLOW.max(3.0 * gain.sqrt());
    stands_out.then_some(if marks.dots & UPPER_DOTS == 0 { '.' } else { '·' })
}

/// Without colour, a strong edge is drawn in quadrants, and anything else as a shade.
fn monochrome(quadrants: &[Rgb; 4], at: UVec2) -> Cell {
    const EDGE_CONTRAST: f32 = 0.48;
    let split = ToneSplits::new(&quadrants.map(splat), splat(mean(quadrants))).lane(0);
    let glyph = match split.light.distance(split.dark) > EDGE_CONTRAST {
        true => QUADRANTS[usize::from(split.pattern)],
        false => from_ramp(&SHADES, luma(mean(quadrants)), at),
    };
    Cell::new(glyph, Color::Default, Color::Default)
}

/// The best of the splits that are not straight lines. The others are among the eighths.
#[inline(always)]
fn best_quadrants(quadrants: &[Rgb; 4], mean: Rgb) -> Split {
    let excess = quadrants.map(|tone| (tone - mean) / 4.0);
    let diagonal = Split::new(QUADRANTS[0b1001], 0.5, excess[0] + excess[3]);
    (0..4)
        .map(|corner| Split::new(QUADRANTS[1 << corner], 0.25, excess[corner]))
        .fold(diagonal, Split::or_better)
}

impl Eighths {
    pub(super) fn new(picture: &Bitmap, cells: UVec2) -> Self {
        Self {
            rows: picture.resized(cells * UVec2::new(1, 8)),
            columns: picture.resized(cells * UVec2::new(8, 1)),
        }
    }

    #[inline(always)]
    fn best_row(&self, at: UVec2) -> Split {
        let from_bottom =
            |strip: usize| self.rows.tones[self.rows.index(at.with_y(8 * at.y + 7 - strip as u32))];
        best_strips(&std::array::from_fn(from_bottom), &LOWER_EIGHTHS)
    }

    #[inline(always)]
    fn best_column(&self, at: UVec2) -> Split {
        let first = self.columns.index(at.with_x(8 * at.x));
        best_strips(&std::array::from_fn(|strip| self.columns.tones[first + strip]), &LEFT_EIGHTHS)
    }
}

/// The best split that takes the first few strips.
#[inline(always)]
fn best_strips(strips: &[Rgb; 8], glyphs: &[char; 8]) -> Split {
    let mean = mean(strips);
    let mut excess = (strips[0] - mean) / 8.0;
    let mut best = Split::new(glyphs[1], 1.0 / 8.0, excess);
    for count in 2..8 {
        excess += (strips[count - 1] - mean) / 8.0;
        best = best.or_better(Split::new(glyphs[count], count as f32 / 8.0, excess));
    }
    best
}

impl Split {
    #[inline(always)]
    fn new(glyph: char, share: f32, excess: Rgb) -> Self {
        Self {
            glyph,
            share,
            excess,
            gain: excess.length_squared() * (1.0 / (share * (1.0 - share))),
        }
    }

    #[inline(always)]
    fn or_better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }

    /// The mean tones inside and outside the glyph.
    #[inline(always)]
    fn tones(&self, mean: Rgb) -> [Rgb; 2] {
        [mean + self.excess / self.share, mean - self.excess / (1.0 - self.share)]
    }
}
