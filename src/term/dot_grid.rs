//! Samples a picture for fitting cells: one tone for each braille dot, and the overlay's marks.

use glam::UVec2;

use crate::math::simd::{LANES, Vec3x16};
use crate::raster::{Bitmap, Mark, Overlay, Rgb, gamma_encode, luma};

pub(crate) const DOTS_PER_CELL: UVec2 = UVec2::new(2, 4);

pub(super) struct DotGrid {
    dots: Bitmap,
    /// For each cell, the overlay dots that fall in it.
    marks: Vec<CellMarks>,
}

/// The eight dots of one cell, in row-major order.
pub(super) struct CellDots {
    pub(super) tones: [Rgb; 8],
    pub(super) marks: CellMarks,
}

/// The overlay dots in one cell. A cell has one foreground colour, so they all take the tone of the
/// brightest.
#[derive(Clone, Copy, Default)]
pub(super) struct CellMarks {
    /// One bit for each dot, in row-major order.
    pub(super) dots: u8,
    pub(super) tone: Rgb,
    /// Whether the dots belong to a marker, which is always shown, and not to a glow.
    pub(super) is_marker: bool,
}

impl DotGrid {
    /// The grid has the overlay's size.
    pub(super) fn new(picture: &Bitmap, overlay: &Overlay) -> Self {
        let cell_count = (overlay.size() / DOTS_PER_CELL).element_product() as usize;
        let mut grid = Self {
            dots: picture.resized(overlay.size()),
            marks: vec![CellMarks::default(); cell_count],
        };
        for &(dot, mark) in overlay.dots() {
            grid.add_mark(dot, mark);
        }
        grid
    }

    /// The number of columns and rows of cells.
    pub(super) fn size_in_cells(&self) -> UVec2 {
        self.dots.size / DOTS_PER_CELL
    }

    #[inline(always)]
    pub(super) fn cell_dots(&self, cell: UVec2) -> CellDots {
        let (first, width) = (self.dots.index(cell * DOTS_PER_CELL), self.dots.size.x as usize);
        CellDots {
            tones: std::array::from_fn(|dot| self.dots.tones[first + dot / 2 * width + dot % 2]),
            marks: *self.marks(cell),
        }
    }

    /// The eight dots of the cells from `first` rightward, with a cell in each lane. Past the end of the row,
    /// the last cell is repeated.
    #[inline(always)]
    pub(super) fn dots_of_run(&self, first: UVec2) -> [Vec3x16; 8] {
        let (start, width) = (self.dots.index(first * DOTS_PER_CELL), self.dots.size.x as usize);
        let count = (self.size_in_cells().x - first.x).min(LANES as u32) as usize;
        let mut dots = [Vec3x16::default(); 8];
        for (row, pair) in dots.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            let (cells, _) = self.dots.tones[start + row * width..][..2 * count].as_chunks::<2>();
            let mut padded;
            let cells = match cells.first_chunk::<LANES>() {
                Some(cells) => cells,
                None => {
                    padded = [cells[count - 1]; LANES];
                    padded[..count].copy_from_slice(cells);
                    &padded
                }
            };
            *pair =
                [Vec3x16::gather(|lane| cells[lane][0]), Vec3x16::gather(|lane| cells[lane][1])];
        }
        dots
    }

    #[inline(always)]
    pub(super) fn marks(&self, cell: UVec2) -> &CellMarks {
        &self.marks[(cell.y * self.size_in_cells().x + cell.x) as usize]
    }

    fn add_mark(&mut self, dot: UVec2, mark: Mark) {
        /// A glow that brightens its dot by less than this is not worth the cell's foreground
        /// colour.
        const MIN_GLOW: f32 = 0.07;
        let under = self.dots.tones[self.dots.index(dot)];
        let (tone, is_marker) = match mark {
            Mark::Glow(light) => (gamma_encode((under * under + light).min(Rgb::ONE)), false),
            Mark::Marker(light) => (gamma_encode(light), true),
        };
        let (cell, within) = (dot / DOTS_PER_CELL, dot % DOTS_PER_CELL);
        let index = (cell.y * self.size_in_cells().x + cell.x) as usize;
        let marks = &mut self.marks[index];
        if !is_marker && (marks.is_marker || luma(tone - under) < MIN_GLOW) {
            return;
        }
        if is_marker && !marks.is_marker {
            *marks = CellMarks { is_marker, ..CellMarks::default() };
        }
        marks.dots |= 1 << (within.y * 2 + within.x);
        marks.tone = if luma(tone) > luma(marks.tone) { tone } else { marks.tone };
    }
}
