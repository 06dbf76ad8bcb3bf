//! Sixel graphics.
//!
//! A terminal does not scale sixels, so each pixel of the image is repeated to fill the view. Sixels
//! are drawn over text, so the cells that hold text are left transparent.

use glam::UVec2;

use super::Image;
use super::adaptive_palette::AdaptivePalette;
use crate::term::ViewArea;
use crate::term::encoder::escape_codes::{move_cursor, write_number};

/// xterm cuts off an image at this many pixels on a side, so a larger view is sent as tiles.
const MAX_TILE_PIXELS: u32 = 1000;
/// One sixel is a column of this many pixels, and a band is one row of sixels.
const BAND_HEIGHT: u32 = 6;
const EMPTY_SIXEL: u8 = b'?';

#[derive(Default)]
pub(super) struct SixelEncoder {
    palette: AdaptivePalette,
}

/// The image as palette entries, stretched over the view.
struct IndexedView<'a, F> {
    image: &'a Image,
    entries: Vec<u8>,
    view: &'a ViewArea,
    /// Whether the image shows in a cell of the screen.
    is_visible: F,
}

/// A stretch of a band over which neither the image's column nor the screen's changes.
struct Span {
    image_column: u32,
    screen_column: u32,
    start: u32,
    end: u32,
}

/// The sixels of one colour in one band, run-length encoded.
#[derive(Clone, Default)]
struct ColorRow {
    bytes: Vec<u8>,
    /// The sixel of the run that is still growing, and the pixel columns at which that starts and ends.
    sixel: u8,
    start: u32,
    end: u32,
}

impl SixelEncoder {
    pub(super) fn write(
        &mut self,
        image: &Image,
        view: &ViewArea,
        colors: usize,
        is_visible: impl Fn(UVec2) -> bool,
        out: &mut Vec<u8>,
    ) {
        self.palette.adapt(&image.pixels, colors.min(u8::MAX.into()));
        let indexed = IndexedView {
            image,
            entries: self.palette.index(&image.pixels, image.size.x),
            view,
            is_visible,
        };
        let tile_cells = (MAX_TILE_PIXELS / image.cell_size).max(UVec2::ONE);
        for top in (0..view.size.y).step_by(tile_cells.y as usize) {
            for left in (0..view.size.x).step_by(tile_cells.x as usize) {
                let first = UVec2::new(left, top);
                let size = tile_cells.min(view.size - first) * image.cell_size;
                move_cursor((view.corner.y + top) as usize, (view.corner.x + left) as usize, out);
                self.write_header(size, out);
                indexed.write_bands(first * image.cell_size, size, self.palette.colors.len(), out);
                out.extend(b"\x1b\\");
            }
        }
    }

    /// Starts an image with square pixels, in which any that are not set are transparent.
    fn write_header(&self, size: UVec2, out: &mut Vec<u8>) {
        out.extend(format!("\x1bP9;1q\"1;1;{};{}", size.x, size.y).bytes());
        for (entry, color) in self.palette.colors.iter().enumerate() {
            let percent = (color * (100.0 / 255.0)).round();
            out.extend(
                format!("#{entry};2;{};{};{}", percent.x as u8, percent.y as u8, percent.z as u8)
                    .bytes(),
            );
        }
    }
}

impl<F: Fn(UVec2) -> bool> IndexedView<'_, F> {
    /// Writes the rectangle at `corner`. Both it and `size` are in the terminal's pixels.
    fn write_bands(&self, corner: UVec2, size: UVec2, colors: usize, out: &mut Vec<u8>) {
        let (spans, mut rows) = (self.spans(corner.x, size.x), vec![ColorRow::default(); colors]);
        for top in (0..size.y).step_by(BAND_HEIGHT as usize) {
            let lines: Vec<UVec2> = (top..size.y.min(top + BAND_HEIGHT))
                .map(|y| self.locate(corner.y + y, 1))
                .collect();
            for span in &spans {
                let mut sixels = [(0, 0); BAND_HEIGHT as usize];
                for (bit, line) in lines.iter().enumerate() {
                    if (self.is_visible)(UVec2::new(span.screen_column, line.y)) {
                        let entry =
                            self.entries[(line.x * self.image.size.x + span.image_column) as usize];
                        let slot =
                            sixels.iter_mut().find(|(other, bits)| *other == entry || *bits == 0);
                        let slot = slot.expect("six pixels have at most six colours");
                        *slot = (entry, slot.1 | 1 << bit);
                    }
                }
                for (entry, bits) in sixels.into_iter().take_while(|&(_, bits)| bits != 0) {
                    rows[usize::from(entry)].add(EMPTY_SIXEL + bits, span.start, span.end);
                }
            }
            // A new band at the very end would make some terminals scroll.
            out.extend((top > 0).then_some(b'-'));
            for (entry, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.end > 0) {
                row.flush();
                out.push(b'#');
                out.extend(itoa::Buffer::new().format(entry).bytes());
                out.append(&mut row.bytes);
                out.push(b'$');
                (row.start, row.end) = (0, 0);
            }
        }
    }

    fn spans(&self, left: u32, width: u32) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for x in 0..width {
            let [image_column, screen_column] = self.locate(left + x, 0).to_array();
            match spans.last_mut() {
                Some(span)
                    if (span.image_column, span.screen_column) == (image_column, screen_column) =>
                {
                    span.end += 1
                }
                _ => spans.push(Span { image_column, screen_column, start: x, end: x + 1 }),
            }
        }
        spans
    }

    /// The pixel of the image and the cell of the screen at a pixel of the view, along one axis.
    fn locate(&self, pixel: u32, axis: usize) -> UVec2 {
        let cell_size = self.image.cell_size[axis];
        UVec2::new(
            pixel * self.image.size[axis] / (self.view.size[axis] * cell_size),
            self.view.corner[axis] + pixel / cell_size,
        )
    }
}

impl ColorRow {
    fn add(&mut self, sixel: u8, start: u32, end: u32) {
        if (sixel, start) != (self.sixel, self.end) {
            self.flush();
            write_run(EMPTY_SIXEL, start - self.end, &mut self.bytes);
            (self.sixel, self.start) = (sixel, start);
        }
        self.end = end;
    }

    fn flush(&mut self) {
        write_run(self.sixel, self.end - self.start, &mut self.bytes);
        self.start = self.end;
    }
}

fn write_run(sixel: u8, count: u32, out: &mut Vec<u8>) {
    /// A shorter run is no longer than its repeat code.
    const MIN_REPEAT: u32 = 4;
    if count < MIN_REPEAT {
        out.extend(std::iter::repeat_n(sixel, count as usize));
    } else {
        out.push(b'!');
        write_number(count as usize, sixel, out);
    }
}
