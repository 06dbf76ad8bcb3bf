//! A grid of character cells, in the colours that a terminal is told.

use glam::UVec2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Screen {
    /// Columns and rows.
    pub(crate) size: UVec2,
    /// Row by row from the top left.
    pub(crate) cells: Vec<Cell>,
}

/// One column wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) glyph: char,
    pub(crate) ink: Color,
    pub(crate) paper: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Color {
    /// The terminal's own.
    Default,
    /// One of the 256; the first 16 are sent with the codes that every terminal knows.
    Indexed(u8),
    Rgb([u8; 3]),
}

impl Screen {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.size.x.max(1) as usize)
    }
}

impl Cell {
    /// A space shows no ink, so all spaces on the same paper are equal.
    pub(crate) fn new(glyph: char, ink: Color, paper: Color) -> Self {
        Self { glyph, ink: if glyph == ' ' { Color::Default } else { ink }, paper }
    }

    pub(crate) fn blank(paper: Color) -> Self {
        Self::new(' ', Color::Default, paper)
    }
}
