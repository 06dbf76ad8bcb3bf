//! Fits each cell of a picture with a glyph, a foreground and a background colour.

mod ascii;
mod blocks;
mod braille;
mod few_colors;
mod marks;
mod palette_mix;
mod tone_split;

use std::borrow::Cow;

use glam::UVec2;

use super::dot_grid::DotGrid;
use super::{BrailleInk, Cell, CellRole, Color, ColorDepth, Screen};
use crate::math::simd::{LANES, simd_dispatch};
use crate::math::smoothstep;
use crate::raster::{Bitmap, Overlay, Rgb, map_rows};
use blocks::Eighths;
use palette_mix::MixTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Glyphs {
    /// Braille dots over coloured backgrounds
    Braille,
    /// Real pixels, by kitty graphics or sixel; blocks in a terminal that has neither
    Pixels,
    /// Block elements, which are sharper than braille
    Blocks,
    /// Braille dots alone
    Dots,
    /// Plain characters, for terminals without UTF-8
    Ascii,
}

/// Converts pictures to cells for one glyph set and colour depth.
pub(crate) struct CellFitter {
    glyphs: Glyphs,
    depth: ColorDepth,
    ink: BrailleInk,
    mixes: MixTable,
}

impl CellFitter {
    pub(crate) fn new(glyphs: Glyphs, depth: ColorDepth, ink: BrailleInk) -> Self {
        Self { glyphs, depth, ink, mixes: MixTable::new(glyphs, depth, ink) }
    }

    pub(crate) fn is_for(&self, glyphs: Glyphs, depth: ColorDepth, ink: BrailleInk) -> bool {
        (self.glyphs, self.depth, self.ink) == (glyphs, depth, ink)
    }

    /// Fills `screen` with the picture. The overlay must have one dot for each braille dot of the screen.
    pub(crate) fn fit(&self, picture: &Bitmap, overlay: &Overlay, screen: &mut Screen) {
        let mut picture = Cow::Borrowed(picture);
        match self.depth {
            ColorDepth::True | ColorDepth::Extended => {}
            ColorDepth::Basic => few_colors::boost_saturation(&mut picture.to_mut().tones),
            ColorDepth::None => few_colors::stretch_contrast(&mut picture.to_mut().tones),
        }
        let grid = &DotGrid::new(&picture, overlay);
        screen.size = grid.size_in_cells();
        let eighths = (self.glyphs == Glyphs::Blocks).then(|| Eighths::new(&picture, screen.size));
        let (width, count) = (screen.size.x as usize, screen.size.element_product() as usize);
        screen.cells.resize(count, Cell::blank(Color::Default));
        screen.roles.resize(count, CellRole::Picture);
        let rows = (0..).zip(screen.cells.chunks_mut(width).zip(screen.roles.chunks_mut(width)));
        map_rows(overlay.size().element_product() as usize, rows, |(y, (cells, roles))| {
            simd_dispatch!({
                for (x, role) in (0..).zip(roles) {
                    let is_marker = grid.marks(UVec2::new(x, y)).is_marker;
                    *role = if is_marker { CellRole::Marker } else { CellRole::Picture };
                }
                let is_stippled = self.glyphs == Glyphs::Dots || self.depth == ColorDepth::None;
                if eighths.is_none() && self.glyphs != Glyphs::Ascii && !is_stippled {
                    for (x, run) in (0..).step_by(LANES).zip(cells.chunks_mut(LANES)) {
                        self.braille(grid, UVec2::new(x, y), run);
                    }
                    return;
                }
                for (x, cell) in (0..).zip(cells) {
                    let at = UVec2::new(x, y);
                    let dots = grid.cell_dots(at);
                    *cell = match (&eighths, self.glyphs) {
                        (Some(eighths), _) => self.blocks(&dots, eighths, at),
                        (_, Glyphs::Ascii) => self.ascii(&dots, at),
                        _ => self.stipple(&dots, at),
                    };
                }
            })
        });
    }

    #[inline(always)]
    fn color(&self, tone: Rgb) -> Color {
        self.depth.nearest(tone).color
    }
}

/// The glyph of a ramp whose density matches a brightness, dithered by the cell's position.
fn from_ramp(ramp: &[char], tone: f32, at: UVec2) -> char {
    let level = smoothstep(-0.05, 1.1, tone) * (ramp.len() - 1) as f32 - 0.35;
    ramp[((level + 0.25 + 0.5 * dither_threshold(at)) as usize).min(ramp.len() - 1)]
}

#[inline(always)]
fn mean<const N: usize>(tones: &[Rgb; N]) -> Rgb {
    tones.iter().sum::<Rgb>() / N as f32
}

/// The ordered-dither threshold in `0..1` at a position. The Bayer matrix spreads any density of
/// dots evenly, and its pattern does not move from frame to frame.
#[inline]
pub(super) fn dither_threshold(at: UVec2) -> f32 {
    const BAYER_MATRIX: [[u8; 4]; 4] =
        [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (f32::from(BAYER_MATRIX[at.y as usize % 4][at.x as usize % 4]) + 0.5) / 16.0
}

#[cfg(test)]
mod tests;
