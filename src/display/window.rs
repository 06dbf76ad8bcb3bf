//! The size and cell shape of the player's terminal window.

use glam::UVec2;
use ratatui::layout::Size;

use crate::settings::CELL_SHAPES;
use crate::ui::SMALLEST;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    /// Columns and rows.
    pub(crate) size: Size,
    /// A cell's height over its width.
    pub(super) cell_aspect: f32,
    /// The size of a cell in pixels, if the terminal reports it.
    pub(super) cell_size: Option<UVec2>,
}

impl Window {
    pub(crate) const STANDARD: Size = Size::new(80, 24);
    /// The game uses only this much of a larger window.
    pub(crate) const LARGEST: Size = Size::new(500, 200);

    /// Takes the size in cells and, if the terminal reports it, in pixels. A terminal that has just
    /// opened may report no cells, which is taken as the standard size.
    pub(crate) fn new(cells: Size, pixels: Option<Size>) -> Self {
        const USUAL_ASPECT: f32 = 2.0;
        let cells = if cells.width == 0 || cells.height == 0 { Self::STANDARD } else { cells };
        let aspect = |pixels: Size| {
            f32::from(pixels.height) * f32::from(cells.width)
                / (f32::from(pixels.width) * f32::from(cells.height))
        };
        Self {
            size: Size::new(
                cells.width.min(Self::LARGEST.width),
                cells.height.min(Self::LARGEST.height),
            ),
            cell_aspect: pixels
                .map(aspect)
                .filter(|aspect| CELL_SHAPES.contains(aspect))
                .unwrap_or(USUAL_ASPECT),
            cell_size: pixels.map(|pixels| {
                UVec2::new(
                    (pixels.width / cells.width).into(),
                    (pixels.height / cells.height).into(),
                )
            }),
        }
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
