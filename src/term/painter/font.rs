//! The shapes of glyphs in pixels. Letters come from Noto Sans Mono, and the rest are simple geometry.

use fxhash::FxHashMap;
use glam::{UVec2, Vec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::term::Cell;
use crate::term::glyph_shapes::{BRAILLE_INK, GlyphShape, LEFT_EIGHTHS, LOWER_EIGHTHS};

const HEIGHTS: [RasterHeight; 3] =
    [RasterHeight::Size16, RasterHeight::Size24, RasterHeight::Size32];

pub(super) struct Font {
    pub(super) cell_size: UVec2,
    masks: FxHashMap<char, Vec<u8>>,
}

impl Font {
    /// `cell_size` must be no smaller than [`Self::cell_size_for`] gives.
    pub(super) fn new(cell_size: UVec2) -> Self {
        Self { cell_size, masks: FxHashMap::default() }
    }

    /// The cell of the largest letters that are no taller than this, or else of the smallest.
    pub(super) fn cell_size_for(height: u32) -> UVec2 {
        let height = letter_height(height);
        UVec2::new(get_raster_width(FontWeight::Regular, height) as u32, height.val() as u32)
    }

    /// How much of each pixel of a cell the glyph covers, from 0 to 255, in row-major order.
    pub(super) fn mask(&mut self, glyph: char) -> &[u8] {
        let size = self.cell_size;
        self.masks.entry(glyph).or_insert_with(|| {
            let pixels =
                (0..size.element_product()).map(|index| UVec2::new(index % size.x, index / size.x));
            pixels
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

/// A letter that the font lacks is drawn as a question mark.
fn letter_ink(glyph: char, pixel: UVec2, cell_size: UVec2) -> u8 {
    let raster = |glyph| get_raster(glyph, FontWeight::Regular, letter_height(cell_size.y));
    let ink = raster(glyph).or(raster('?')).and_then(|letter| {
        let margin = (cell_size - UVec2::new(letter.width() as u32, letter.height() as u32)) / 2;
        let within = pixel.checked_sub(margin)?;
        letter.pixel(within.x as usize, within.y as usize)
    });
    // The font's coverage is linear, and light letters that are blended in tones come out too thin.
    const GAMMA: f32 = 0.7;
    ((f32::from(ink.unwrap_or(0)) / 255.0).powf(GAMMA) * 255.0).round() as u8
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
