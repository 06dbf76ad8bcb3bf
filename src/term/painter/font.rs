//! The shapes of glyphs in pixels. Latin letters come from Noto Sans Mono and all others from GNU Unifont. Dots, blocks
//! and lines are simple geometry.

use std::borrow::Cow;

use fxhash::FxHashMap;
use glam::{UVec2, Vec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use unicode_width::UnicodeWidthChar;

use crate::term::glyph_shapes::{BRAILLE_INK, GlyphShape, LEFT_EIGHTHS, LOWER_EIGHTHS};
use crate::term::{Cell, Screen};
use crate::text::is_shaping_control;

const HEIGHTS: [RasterHeight; 3] =
    [RasterHeight::Size16, RasterHeight::Size24, RasterHeight::Size32];

pub(super) struct Font {
    pub(super) cell_size: UVec2,
    masks: FxHashMap<char, Vec<u8>>,
    stand_ins: FxHashMap<LetterPart, char>,
}

/// What one cell shows of a letter and the marks on it.
#[derive(PartialEq, Eq, Hash)]
struct LetterPart {
    letter: char,
    marks: Vec<char>,
    /// It is 1 for the right half of a wide letter.
    column: u32,
}

impl Font {
    /// `cell_size` must be no smaller than [`Self::cell_size_for`] gives.
    pub(super) fn new(cell_size: UVec2) -> Self {
        Self { cell_size, masks: FxHashMap::default(), stand_ins: FxHashMap::default() }
    }

    /// The cell of the largest letters that are no taller than this, or else of the smallest.
    pub(super) fn cell_size_for(height: u32) -> UVec2 {
        let height = letter_height(height);
        UVec2::new(get_raster_width(FontWeight::Regular, height) as u32, height.val() as u32)
    }

    /// A screen's cells, changed so that each glyph says by itself what its cell shows. A letter with marks, and the right
    /// half of a wide one, get a stand-in that [`Self::mask`] knows.
    pub(super) fn separate_cells<'a>(&mut self, screen: &'a Screen) -> Cow<'a, [Cell]> {
        let mut cells = Cow::Borrowed(&screen.cells[..]);
        let marked = screen.combining_marks.iter().map(|&(index, _)| (index, 0));
        let wide = (1..cells.len()).filter(|&index| screen.cells[index].glyph == Cell::WIDE_TAIL);
        for (index, column) in marked.chain(wide.map(|tail| (tail - 1, 1))) {
            let cell = screen.cells[index];
            let marks = screen
                .combining_marks_on(index)
                .filter(|&mark| !is_shaping_control(mark))
                .collect();
            let glyph = self.stand_in(LetterPart { letter: cell.glyph, marks, column });
            cells.to_mut()[index + column as usize] = Cell { glyph, ..cell };
        }
        cells
    }

    fn stand_in(&mut self, part: LetterPart) -> char {
        /// The start of the last plane for private use.
        const FIRST: char = '\u{100000}';
        let free = (FIRST..).nth(self.stand_ins.len()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let (size, masks) = (self.cell_size, &mut self.masks);
        *self.stand_ins.entry(part).or_insert_with_key(|LetterPart { letter, marks, column }| {
            let columns = letter.width().unwrap_or(1) as u32;
            let ink = |pixel: UVec2| {
                let (pixel, size) =
                    (pixel + UVec2::X * column * size.x, size * UVec2::new(columns, 1));
                [letter]
                    .into_iter()
                    .chain(marks)
                    .map(|&glyph| unifont_ink(glyph, pixel, size))
                    .fold(0, u8::max)
            };
            masks.insert(free, pixels_of(size).map(ink).collect());
            free
        })
    }

    /// How much of each pixel of a cell the glyph covers, from 0 to 255, in row-major order.
    pub(super) fn mask(&mut self, glyph: char) -> &[u8] {
        let size = self.cell_size;
        self.masks.entry(glyph).or_insert_with(|| {
            pixels_of(size)
                .map(|pixel| {
                    shape_ink(glyph, pixel, size).unwrap_or_else(|| letter_ink(glyph, pixel, size))
                })
                .collect()
        })
    }
}

fn letter_height(cell_height: u32) -> RasterHeight {
    HEIGHTS.into_iter().rfind(|height| height.val() as u32 <= cell_height).unwrap_or(HEIGHTS[0])
}

fn pixels_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.element_product()).map(move |index| UVec2::new(index % size.x, index / size.x))
}

/// For a wide letter, this gives the left half.
fn letter_ink(glyph: char, pixel: UVec2, cell_size: UVec2) -> u8 {
    let Some(letter) = get_raster(glyph, FontWeight::Regular, letter_height(cell_size.y)) else {
        let columns = glyph.width().unwrap_or(1).max(1) as u32;
        return unifont_ink(glyph, pixel, cell_size * UVec2::new(columns, 1));
    };
    let margin = (cell_size - UVec2::new(letter.width() as u32, letter.height() as u32)) / 2;
    let ink = pixel
        .checked_sub(margin)
        .and_then(|within| letter.pixel(within.x as usize, within.y as usize));
    // The font's coverage is linear, and light letters that are blended in tones come out too thin.
    const GAMMA: f32 = 0.7;
    ((f32::from(ink.unwrap_or(0)) / 255.0).powf(GAMMA) * 255.0).round() as u8
}

/// The ink at a pixel of a glyph that is stretched to `size`. Unifont lacks only emoji and rare ideographs, which are
/// drawn as the replacement character.
fn unifont_ink(glyph: char, pixel: UVec2, size: UVec2) -> u8 {
    const HEIGHT: u32 = 16;
    const SAMPLES: UVec2 = UVec2::splat(2);
    let bitmap = unifont::get_glyph(glyph).or(unifont::get_glyph(char::REPLACEMENT_CHARACTER));
    let Some(bitmap) = bitmap else { return 0 };
    let is_inked = |sample: &UVec2| {
        let at = (pixel * SAMPLES + sample) * UVec2::new(bitmap.get_width() as u32, HEIGHT)
            / (size * SAMPLES);
        bitmap.get_pixel(at.x as usize, at.y as usize)
    };
    (pixels_of(SAMPLES).filter(is_inked).count() as u32 * 255 / SAMPLES.element_product()) as u8
}

/// Returns `None` if the glyph is a letter.
fn shape_ink(glyph: char, pixel: UVec2, cell_size: UVec2) -> Option<u8> {
    let (centre, size) = (pixel.as_vec2() + 0.5, cell_size.as_vec2());
    // The pixel's place in the cell, from 0 to 1, and the patch that holds it: one for each braille dot.
    let place = centre / size;
    let patch = (place * Vec2::new(2.0, 4.0)).floor();
    let in_patch = || GlyphShape::of(glyph).coverage[(patch.y * 2.0 + patch.x) as usize];
    let disc = |middle: Vec2, radius: f32| (radius + 0.5 - centre.distance(middle)).clamp(0.0, 1.0);
    let rule = |thickness: f32| {
        f32::from((0.0..thickness).contains(&(centre.y - (size.y / 2.0 - thickness / 2.0).floor())))
    };
    let eighths = |glyphs: [char; 8]| {
        glyphs.iter().position(|&other| other == glyph).map(|count| count as f32 / 8.0)
    };
    let ink = match glyph {
        ' ' | Cell::WIDE_TAIL => 0.0,
        '⠀'..='⣿' => {
            let patch_size = size / Vec2::new(2.0, 4.0);
            let radius = (BRAILLE_INK * patch_size.element_product() / std::f32::consts::PI).sqrt();
            in_patch() * disc((patch + 0.5) * patch_size, radius)
        }
        '▀'..='▟' => match (eighths(LOWER_EIGHTHS), eighths(LEFT_EIGHTHS)) {
            (Some(share), _) => f32::from(1.0 - place.y < share),
            (_, Some(share)) => f32::from(place.x < share),
            _ => in_patch() * GlyphShape::of(glyph).ink,
        },
        '─' => rule((size.y / 16.0).round()),
        '━' => rule((size.y / 6.0).round()),
        '●' => disc(size / 2.0, size.x * 0.42),
        '•' => disc(size / 2.0, size.x * 0.24),
        _ => return None,
    };
    Some((ink * 255.0).round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::Color;

    #[test]
    fn every_script_has_its_own_letters_with_their_marks_and_both_their_halves() {
        let glyphs = "?șệ’—…жλאกก青\0星\0";
        let screen = Screen {
            cells: glyphs
                .chars()
                .map(|glyph| Cell::new(glyph, Color::Default, Color::Default))
                .collect(),
            combining_marks: vec![(10, '\u{e34}')],
            ..Screen::default()
        };
        for height in [16, 24] {
            let mut font = Font::new(Font::cell_size_for(height));
            let cells = font.separate_cells(&screen);
            let mut masks = Vec::from_iter(cells.iter().map(|cell| font.mask(cell.glyph).to_vec()));
            assert!(masks.iter().all(|mask| mask.iter().any(|&ink| ink > 100)));
            masks.sort();
            masks.dedup();
            assert_eq!(masks.len(), cells.len());
        }
    }
}
