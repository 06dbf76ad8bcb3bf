//! Paints screens as a terminal would, for GIFs and videos.

mod animated_gif;
mod font;

use glam::UVec2;

use super::{Cell, CellRole, Screen};
use crate::raster::Rgb;
pub(crate) use animated_gif::GifEncoder;
use font::Font;

/// What the painted terminal shows for its default colours.
const DEFAULT_FOREGROUND: Rgb = Rgb::splat(0.85);
const DEFAULT_BACKGROUND: Rgb = Rgb::ZERO;

/// Paints screens whose view is an image, at a fixed size in pixels.
pub(crate) struct ScreenPainter {
    size: UVec2,
    font: Font,
}

impl ScreenPainter {
    pub(crate) fn new(size: UVec2) -> Self {
        /// The text is sized for about this many rows.
        const ROWS: u32 = 30;
        let least = Font::cell_size_for(size.y / ROWS);
        // Cells that overhang the picture are cropped, so a cell may grow a little to fit it better.
        let best_fit = |length: u32, sides: std::ops::Range<u32>| {
            let least = sides.start;
            sides.min_by_key(|&side| length.next_multiple_of(side) - length).unwrap_or(least)
        };
        let cell_size = UVec2::new(
            best_fit(size.x, least.x..least.x + 2),
            best_fit(size.y, least.y..least.y + 5),
        );
        Self { size, font: Font::new(cell_size) }
    }

    /// The columns and rows of a screen that covers the picture.
    pub(crate) fn cells(&self) -> UVec2 {
        (self.size + self.font.cell_size - 1) / self.font.cell_size
    }

    pub(crate) fn cell_size(&self) -> UVec2 {
        self.font.cell_size
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    /// Returns the red, green and blue levels of each pixel. The screen must have [`Self::cells`].
    pub(crate) fn paint(&mut self, screen: &Screen) -> Vec<[u8; 3]> {
        let (size, cell_size) = (self.size, self.font.cell_size);
        let mut pixels = vec![[0; 3]; size.element_product() as usize];
        let image = screen.image.as_ref().zip(screen.view);
        if let Some((image, view)) = image {
            let corner = (view.corner * cell_size).min(size);
            let rows = pixels.chunks_exact_mut(size.x as usize).skip(corner.y as usize);
            let width = image.size.x.min(size.x - corner.x) as usize;
            for (row, source) in rows.zip(image.pixels.chunks_exact(image.size.x as usize)) {
                row[corner.x as usize..][..width].copy_from_slice(&source[..width]);
            }
        }
        let cells = self.font.separate_cells(screen);
        for (index, (&cell, &role)) in (0..).zip(cells.iter().zip(&screen.roles)) {
            if role == CellRole::Image && image.is_some() {
                continue;
            }
            let corner = UVec2::new(index % screen.size.x, index / screen.size.x) * cell_size;
            let visible = cell_size.min(size.saturating_sub(corner));
            let (mask, (foreground, background)) = (self.font.mask(cell.glyph), tones(cell));
            let paper = levels(background);
            for y in 0..visible.y {
                let row = &mut pixels[((corner.y + y) * size.x + corner.x) as usize..]
                    [..visible.x as usize];
                for (pixel, &ink) in row.iter_mut().zip(&mask[(y * cell_size.x) as usize..]) {
                    *pixel = match ink {
                        0 => paper,
                        _ => levels(background.lerp(foreground, f32::from(ink) / 255.0)),
                    };
                }
            }
        }
        pixels
    }
}

/// A cell's foreground and background.
fn tones(cell: Cell) -> (Rgb, Rgb) {
    (cell.foreground.tone(DEFAULT_FOREGROUND), cell.background.tone(DEFAULT_BACKGROUND))
}

fn levels(tone: Rgb) -> [u8; 3] {
    (tone * 255.0 + 0.5).to_array().map(|level| level as u8)
}
