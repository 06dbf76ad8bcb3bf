//! The size and cell shape of the player's terminal window.

use glam::{UVec2, Vec2};
use ratatui::layout::Size;

use crate::ui::SMALLEST;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    /// Columns and rows.
    pub(crate) size: Size,
    /// The size of a cell in pixels, if the window has a size in pixels that can be believed.
    pub(crate) cell_size: Option<Vec2>,
}

impl Window {
    pub(crate) const STANDARD: Size = Size::new(80, 24);
    /// The game uses only this much of a larger window.
    pub(crate) const LARGEST: Size = Size::new(500, 200);

    /// Takes the size in cells and, if the terminal reports it, in pixels. A terminal that has just
    /// opened may report no cells, which is taken as the standard size.
    pub(crate) fn new(cells: Size, pixels: Option<Size>) -> Self {
        /// Windows' `ssh.exe` claims this for any window.
        const MADE_UP_PIXELS: Size = Size::new(640, 480);
        let cells = if cells.width == 0 || cells.height == 0 { Self::STANDARD } else { cells };
        let as_vector = |size: Size| Vec2::new(size.width.into(), size.height.into());
        let cell_size = pixels
            .filter(|&pixels| pixels != MADE_UP_PIXELS)
            .map(|pixels| as_vector(pixels) / as_vector(cells));
        Self { size: cells, cell_size: cell_size.filter(is_likely_cell) }.within(Self::LARGEST)
    }

    /// The same window, cut down to at most this size.
    pub(crate) fn within(self, limit: Size) -> Self {
        Self {
            size: Size::new(self.size.width.min(limit.width), self.size.height.min(limit.height)),
            ..self
        }
    }

    /// Whether there is room to fly in.
    pub(crate) fn is_large_enough(&self) -> bool {
        self.size.width >= SMALLEST.width && self.size.height >= SMALLEST.height
    }

    /// Columns and rows.
    pub(crate) fn cells(&self) -> UVec2 {
        UVec2::new(self.size.width.into(), self.size.height.into())
    }
}

/// Whether a cell of this many pixels could be that of a real font.
pub(super) fn is_likely_cell(size: &Vec2) -> bool {
    (6.0..=96.0).contains(&size.y) && (size.y / 4.0..=size.y).contains(&size.x)
}
