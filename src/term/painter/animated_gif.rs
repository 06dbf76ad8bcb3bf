//! Encodes screens of cells as an animated GIF, within a limit of bytes a second.
//!
//! Each frame paints only the cells that are worth it, and leaves the others transparent. A cell's error
//! adds up from frame to frame until it passes a threshold, which rises as the allowance of bytes runs out.

use std::time::Duration;

use fxhash::FxHashMap;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glam::UVec2;

use super::font::Font;
use super::{levels, tones};
use crate::raster::Rgb;
use crate::term::glyph_shapes::GlyphShape;
use crate::term::image::AdaptivePalette;
use crate::term::{Cell, CellRole, Screen};

const CELL_SIZE: UVec2 = UVec2::new(8, 16);
/// An image has half the resolution of the text, which saves three quarters of its bytes.
const TILE_SIZE: UVec2 = UVec2::new(4, 8);
type Tile = [[u8; 3]; GifEncoder::PIXELS_PER_CELL as usize];
const TRANSPARENT: u8 = 255;
/// The palette entries that the picture shares, when it has more colours than a frame can.
const PICTURE_COLORS: usize = 200;
/// A cell has this many shades from its background to its foreground.
const SHADES: usize = 5;

/// The allowance starts with the bytes of this many seconds, to pay for the first frame and for cuts.
const RESERVE_S: f64 = 0.5;
/// The threshold, as a sum of squared tones over a cell's patches, with the reserve full and with it empty.
const THRESHOLDS: std::ops::Range<f64> = 0.002..4.0;

pub(crate) struct GifEncoder {
    encoder: Encoder<Vec<u8>>,
    font: Font,
    palette: AdaptivePalette,
    /// What the GIF shows so far. Before the first frame, that is nothing.
    shown: Vec<Option<ShownCell>>,
    bytes_per_second: f64,
    /// The bytes that may be spent now.
    allowance: f64,
    /// The length so far, in the hundredths of a second that GIF counts in.
    centiseconds: u64,
}

#[derive(Clone, Copy)]
struct ShownCell {
    cell: Cell,
    role: CellRole,
    /// The pixels of a cell that is part of an image.
    tile: Option<Tile>,
    /// The error that has added up since the cell was painted.
    error: f32,
}

impl GifEncoder {
    pub(crate) const PIXELS_PER_CELL: u32 = TILE_SIZE.x * TILE_SIZE.y;

    /// `cells` is the size of every screen.
    pub(crate) fn new(cells: UVec2, bytes_per_second: f64) -> Result<Self, EncodingError> {
        let size = (cells * CELL_SIZE).as_u16vec2();
        let mut encoder = Encoder::new(Vec::new(), size.x, size.y, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            font: Font::new(CELL_SIZE),
            palette: AdaptivePalette::default(),
            shown: vec![None; cells.element_product() as usize],
            bytes_per_second,
            allowance: RESERVE_S * bytes_per_second,
            centiseconds: 0,
        })
    }

    /// Changes the limit, for a file that may now take `credit` bytes more than it has.
    pub(crate) fn set_rate(&mut self, bytes_per_second: f64, credit: f64) {
        self.bytes_per_second = bytes_per_second;
        self.allowance = credit + RESERVE_S * bytes_per_second / 2.0;
    }

    /// Returns the bytes of a frame that stays up to the time `until`. The first also has the file's header.
    pub(crate) fn frame(
        &mut self,
        screen: &Screen,
        until: Duration,
    ) -> Result<Vec<u8>, EncodingError> {
        let screen = &Screen { cells: self.font.separate_cells(screen).into(), ..screen.clone() };
        let changed = self.choose_cells(screen);
        let frame = self.paint(screen, &changed);
        self.encode(frame, until)
    }

    /// Returns the last bytes of a file whose frames last for `written`. They keep its picture up to the time `until`.
    pub(crate) fn end(
        mut self,
        written: Duration,
        until: Duration,
    ) -> Result<Vec<u8>, EncodingError> {
        let mut bytes = Vec::new();
        self.centiseconds = centiseconds(written);
        if centiseconds(until) > self.centiseconds {
            let nothing = Frame::from_palette_pixels(1, 1, [0], [0; 6], Some(0));
            bytes = self.encode(nothing, until)?;
        }
        Ok([bytes, self.encoder.into_inner()?].concat())
    }

    fn encode(&mut self, frame: Frame, until: Duration) -> Result<Vec<u8>, EncodingError> {
        let delay = (centiseconds(until) - self.centiseconds).min(u16::MAX.into());
        self.encoder.write_frame(&Frame {
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            ..frame
        })?;
        let bytes = std::mem::take(self.encoder.get_mut());
        self.centiseconds += delay;
        self.allowance += self.bytes_per_second * delay as f64 / 100.0 - bytes.len() as f64;
        Ok(bytes)
    }

    /// Returns the indices of the cells to paint, and counts them as shown.
    fn choose_cells(&mut self, screen: &Screen) -> Vec<usize> {
        let spent = (1.0 - self.allowance / (RESERVE_S * self.bytes_per_second)).max(0.0);
        let threshold = (THRESHOLDS.start * (THRESHOLDS.end / THRESHOLDS.start).powf(spent)) as f32;
        let mut changed = Vec::new();
        for (index, (shown, &cell)) in self.shown.iter_mut().zip(&screen.cells).enumerate() {
            let (role, tile) = (screen.roles[index], tile_at(index, screen));
            let is_worth_it = shown.as_mut().is_none_or(|old| {
                old.error += match (&old.tile, &tile) {
                    (Some(old), Some(new)) => tile_difference(old, new),
                    (None, None) => difference(old.cell, cell),
                    _ => f32::INFINITY,
                };
                let is_text = [old.role, role].contains(&CellRole::Text);
                let is_marker = [old.role, role].contains(&CellRole::Marker);
                (is_text && old.cell != cell)
                    || (is_marker && old.cell.glyph != cell.glyph)
                    || old.error > threshold
            });
            if is_worth_it {
                *shown = Some(ShownCell { cell, role, tile, error: 0.0 });
                changed.push(index);
            }
        }
        changed
    }

    /// A frame that is just large enough to hold these cells.
    fn paint(&mut self, screen: &Screen, changed: &[usize]) -> Frame<'static> {
        let places = || {
            changed.iter().map(|&index| {
                UVec2::new(index as u32 % screen.size.x, index as u32 / screen.size.x)
            })
        };
        let first = places().reduce(UVec2::min).unwrap_or_default();
        let size = (places().fold(first, UVec2::max) + 1 - first) * CELL_SIZE;
        let (palette, entries) = self.choose_palette(screen, changed);
        let mut pixels = vec![TRANSPARENT; size.element_product() as usize];
        for (place, &index) in places().zip(changed) {
            let (cell, corner) = (screen.cells[index], (place - first) * CELL_SIZE);
            let colors = Vec::from_iter(self.colors_of(index).iter().map(|color| entries[color]));
            let rows =
                pixels[(corner.y * size.x + corner.x) as usize..].chunks_mut(size.x as usize);
            if screen.roles[index] == CellRole::Image {
                for (y, row) in rows.take(CELL_SIZE.y as usize).enumerate() {
                    for (x, pixel) in row[..CELL_SIZE.x as usize].iter_mut().enumerate() {
                        *pixel = colors[y / 2 * TILE_SIZE.x as usize + x / 2];
                    }
                }
                continue;
            }
            for (row, inks) in rows.zip(self.font.mask(cell.glyph).chunks(CELL_SIZE.x as usize)) {
                for (pixel, &ink) in row.iter_mut().zip(inks) {
                    *pixel = colors[(usize::from(ink) * (SHADES - 1) + 127) / 255];
                }
            }
        }
        let (corner, size) = ((first * CELL_SIZE).as_u16vec2(), size.as_u16vec2());
        Frame {
            left: corner.x,
            top: corner.y,
            ..Frame::from_palette_pixels(
                size.x,
                size.y,
                pixels,
                palette.as_flattened(),
                Some(TRANSPARENT),
            )
        }
    }

    /// The pixels of a cell of an image, or else the cell's shades.
    fn colors_of(&self, index: usize) -> Vec<[u8; 3]> {
        self.shown[index].map_or(Vec::new(), |shown| {
            shown.tile.map_or_else(|| shades(shown.cell).into(), Vec::from)
        })
    }

    /// Returns a full palette for these cells, and the entry for each of their shades. The text's colours are exact.
    fn choose_palette(
        &mut self,
        screen: &Screen,
        changed: &[usize],
    ) -> (Vec<[u8; 3]>, FxHashMap<[u8; 3], u8>) {
        let colors_of = |is_text: bool| -> Vec<[u8; 3]> {
            let cells =
                changed.iter().filter(|&&index| (screen.roles[index] == CellRole::Text) == is_text);
            cells.flat_map(|&index| self.colors_of(index)).collect()
        };
        let (text, picture) = (colors_of(true), colors_of(false));
        let (mut palette, distinct_picture) = (distinct(text.clone()), distinct(picture.clone()));
        palette.truncate(usize::from(TRANSPARENT) - PICTURE_COLORS);
        if palette.len() + distinct_picture.len() <= TRANSPARENT.into() {
            palette.extend(&distinct_picture);
        } else {
            self.palette.adapt(&picture, PICTURE_COLORS);
            palette.extend(self.palette.colors.iter().map(|&color| levels(color / 255.0)));
        }
        let nearest = |color: [u8; 3]| {
            let distance = |other: [u8; 3]| {
                (0..3)
                    .map(|channel| u32::from(color[channel].abs_diff(other[channel])).pow(2))
                    .sum::<u32>()
            };
            (
                color,
                (0..palette.len()).min_by_key(|&entry| distance(palette[entry])).unwrap_or(0) as u8,
            )
        };
        let entries = distinct(text).into_iter().chain(distinct_picture).map(nearest).collect();
        palette.resize(usize::from(TRANSPARENT) + 1, [0; 3]);
        (palette, entries)
    }
}

fn centiseconds(time: Duration) -> u64 {
    (time.as_secs_f64() * 100.0).round() as u64
}

/// The image's pixels in a cell that shows it. They are rounded a little, which makes for longer runs of one colour.
fn tile_at(index: usize, screen: &Screen) -> Option<Tile> {
    let (image, view) = screen
        .image
        .as_ref()
        .zip(screen.view)
        .filter(|_| screen.roles[index] == CellRole::Image)?;
    let corner = (UVec2::new(index as u32 % screen.size.x, index as u32 / screen.size.x)
        - view.corner)
        * TILE_SIZE;
    Some(std::array::from_fn(|pixel| {
        let within = corner + UVec2::new(pixel as u32 % TILE_SIZE.x, pixel as u32 / TILE_SIZE.x);
        let at = within * image.size / (view.size * TILE_SIZE);
        image.pixels[(at.y * image.size.x + at.x) as usize].map(|level| level & !3)
    }))
}

/// It is on the scale of [`difference`], which has eight patches.
fn tile_difference(a: &Tile, b: &Tile) -> f32 {
    let levels = a.as_flattened().iter().zip(b.as_flattened());
    levels.map(|(&a, &b)| (f32::from(a.abs_diff(b)) / 255.0).powi(2)).sum::<f32>() * 8.0
        / a.len() as f32
}

fn distinct(mut colors: Vec<[u8; 3]>) -> Vec<[u8; 3]> {
    colors.sort_unstable();
    colors.dedup();
    colors
}

fn is_picture_glyph(glyph: char) -> bool {
    matches!(glyph, ' ' | '⠀'..='⣿' | '▀'..='▟')
}

/// The colours of a cell, from no ink to full. Dots and blocks have hard edges, which compress far better.
fn shades(cell: Cell) -> [[u8; 3]; SHADES] {
    let (foreground, background) = tones(cell);
    std::array::from_fn(|shade| {
        let ink = shade as f32 / (SHADES - 1) as f32;
        let ink = match cell.glyph {
            ' ' => 0.0,
            '░'..='▓' => GlyphShape::of(cell.glyph).ink,
            glyph if is_picture_glyph(glyph) => f32::from(ink > 0.5),
            _ => ink,
        };
        levels(background.lerp(foreground, ink))
    })
}

/// The sum of the squared differences between the tones of two cells' patches.
fn difference(a: Cell, b: Cell) -> f32 {
    let patches = |cell: Cell| -> [Rgb; 8] {
        let ((foreground, background), shape) = (tones(cell), GlyphShape::of(cell.glyph));
        shape.coverage.map(|coverage| background.lerp(foreground, coverage * shape.ink))
    };
    patches(a).into_iter().zip(patches(b)).map(|(a, b)| a.distance_squared(b)).sum()
}
