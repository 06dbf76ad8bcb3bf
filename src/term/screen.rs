//! A grid of character cells, with colours in the form that is sent to a terminal.

use glam::UVec2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Screen {
    /// The number of columns and rows.
    pub(crate) size: UVec2,
    /// The cells in row-major order, from the top left.
    pub(crate) cells: Vec<Cell>,
    /// For each cell, whether it is text. Text must be shown exactly, whereas the cells of the
    /// picture may be approximated. This is empty if the screen has no text.
    pub(crate) text: Vec<bool>,
}

/// A character cell, one column wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) glyph: char,
    pub(crate) foreground: Color,
    pub(crate) background: Color,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Color {
    /// The terminal's default foreground or background, whose actual colour is unknown.
    #[default]
    Default,
    /// An entry of the 256-colour palette. The first 16 are sent with the basic ANSI codes, which
    /// every terminal supports.
    Indexed(u8),
    Rgb([u8; 3]),
}

impl Screen {
    pub(super) fn is_text(&self, index: usize) -> bool {
        self.text.get(index).is_some_and(|&is_text| is_text)
    }

    /// The indices of the cells that are not text.
    pub(super) fn picture_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| !self.is_text(index))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.size.x.max(1) as usize)
    }
}

impl Cell {
    /// The placeholder glyph of a cell that is covered by the right half of a wide character.
    pub(crate) const WIDE_TAIL: char = '\0';
    /// A placeholder that differs from every cell that is ever drawn.
    pub(super) const UNKNOWN: Self =
        Self { glyph: char::MAX, foreground: Color::Default, background: Color::Default };

    /// A space shows no foreground, so its foreground is normalised to the default. That makes all
    /// spaces on the same background compare equal.
    pub(crate) fn new(glyph: char, foreground: Color, background: Color) -> Self {
        let foreground = if glyph == ' ' { Color::Default } else { foreground };
        Self { glyph, foreground, background }
    }

    pub(crate) fn blank(background: Color) -> Self {
        Self::new(' ', Color::Default, background)
    }
}
