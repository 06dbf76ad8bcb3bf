//! A grid of character cells, in the colours that a terminal is told.

use glam::UVec2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Screen {
    /// Columns and rows.
    pub(crate) size: UVec2,
    /// Row by row from the top left.
    pub(crate) cells: Vec<Cell>,
    /// For each cell, whether it is text, which must be shown exactly. Empty if none is.
    pub(crate) text: Vec<bool>,
}

/// One column wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) glyph: char,
    pub(crate) ink: Color,
    pub(crate) paper: Color,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Color {
    /// The terminal's own.
    #[default]
    Default,
    /// One of the 256; the first 16 are sent with the codes that every terminal knows.
    Indexed(u8),
    Rgb([u8; 3]),
}

impl Screen {
    pub(super) fn is_text(&self, index: usize) -> bool {
        self.text.get(index).is_some_and(|&is_text| is_text)
    }

    /// The indices of the cells that are not text.
    pub(super) fn picture(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| !self.is_text(index))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.size.x.max(1) as usize)
    }
}

impl Cell {
    /// The glyph of the cell that the right half of a wide character covers.
    pub(crate) const WIDE_TAIL: char = '\0';
    /// Equal to no cell that is ever drawn.
    pub(super) const UNKNOWN: Self =
        Self { glyph: char::MAX, ink: Color::Default, paper: Color::Default };

    /// A space shows no ink, so all spaces on the same paper are equal.
    pub(crate) fn new(glyph: char, ink: Color, paper: Color) -> Self {
        Self { glyph, ink: if glyph == ' ' { Color::Default } else { ink }, paper }
    }

    pub(crate) fn blank(paper: Color) -> Self {
        Self::new(' ', Color::Default, paper)
    }
}
