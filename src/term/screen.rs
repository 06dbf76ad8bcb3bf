//! A grid of character cells, with colours in the form that is sent to a terminal.

use glam::UVec2;

use super::{ColorDepth, Glyphs, Image};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Screen {
    /// The number of columns and rows.
    pub(crate) size: UVec2,
    /// The cells in row-major order, from the top left.
    pub(crate) cells: Vec<Cell>,
    /// How exactly each cell must be shown.
    pub(crate) roles: Vec<CellRole>,
    /// Combining marks, each with the index of the text cell that it is drawn on, in order.
    pub(crate) combining_marks: Vec<(usize, char)>,
    /// Where the picture is, if there is one.
    pub(crate) view: Option<ViewArea>,
    /// Real pixels that fill the view, behind any text.
    pub(crate) image: Option<Image>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellRole {
    /// The cell must be shown exactly.
    Text,
    /// Any glyph and colours that look alike may stand in for the cell.
    Picture,
    /// The glyph must be exact, but the colours may be approximated.
    Marker,
    /// The cell is blank, and the screen's image shows in it.
    Image,
}

/// The rectangle of cells that shows the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ViewArea {
    /// The column and row of the top left cell.
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
    /// The glyphs and the colours that the picture is drawn with.
    pub(crate) glyphs: Glyphs,
    pub(crate) colors: ColorDepth,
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
    /// The indices of the cells that may be approximated.
    pub(super) fn picture_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| !self.roles[index].is_exact())
    }

    /// The combining marks on one cell.
    pub(crate) fn combining_marks_on(&self, index: usize) -> impl Iterator<Item = char> {
        self.combining_marks.iter().filter(move |&&(cell, _)| cell == index).map(|&(_, mark)| mark)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.size.x.max(1) as usize)
    }
}

impl CellRole {
    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Text | Self::Image)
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
