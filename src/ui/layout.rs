//! Divides the window between the view and the instruments. The view is made as large as it can be.

use ratatui::layout::{Rect, Size};

use crate::settings::HudMode;

/// The smallest window that can be flown in.
pub(crate) const SMALLEST: Size = Size::new(40, 12);
/// The smallest that can show a view alone.
pub(crate) const SMALLEST_VIEW: Size = Size::new(20, 6);

const MIN_PANEL_WIDTH: u16 = 18;
const MAX_PANEL_WIDTH: u16 = 24;
/// A wide view is at most this many times as wide as it is high.
const MAX_VIEW_ASPECT: f32 = 2.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ViewShape {
    Square,
    Wide,
}

/// What decides the layout, apart from the window's size.
#[derive(Clone, Copy)]
pub(crate) struct LayoutRules {
    /// A cell's height over its width.
    pub(crate) cell_aspect: f32,
    /// The shape of a view between panels. Without panels, a view is always wide.
    pub(crate) shape: ViewShape,
    pub(crate) hud: HudMode,
    /// Whether, with the instruments off, the window need only be [`SMALLEST_VIEW`].
    pub(crate) may_be_tiny: bool,
    /// The most cells that the link can keep up to date.
    pub(crate) max_view_cells: Option<u32>,
    /// Whether the view must stay off the window's last row, where a sixel image would scroll the screen.
    pub(crate) avoids_last_row: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) view: Rect,
    /// With the instruments off, the header and the hint lie over the view's first and last rows.
    pub(super) header: Rect,
    pub(super) hint: Rect,
    pub(super) left: Option<Rect>,
    pub(super) right: Option<Rect>,
}

impl Layout {
    /// Returns `None` if the window is too small.
    pub(crate) fn new(window: Size, rules: LayoutRules) -> Option<Self> {
        let least =
            if rules.may_be_tiny && rules.hud == HudMode::Off { SMALLEST_VIEW } else { SMALLEST };
        if window.width < least.width || window.height < least.height {
            return None;
        }
        let mut layout = match rules.hud {
            HudMode::Full => Self::with_panels(window, rules.cell_aspect, rules.shape),
            HudMode::Minimal => {
                Self::around(Rect::new(0, 1, window.width, window.height - 2), window, 0, 0)
            }
            HudMode::Off => {
                let view =
                    Rect::new(0, 0, window.width, window.height - u16::from(rules.avoids_last_row));
                Self::around(view, window, 0, 0)
            }
        };
        if let Some(max_cells) =
            rules.max_view_cells.filter(|&max_cells| max_cells < layout.view.area())
        {
            layout = layout.shrunk(max_cells, window, rules);
        }
        Some(layout)
    }

    fn with_panels(window: Size, cell_aspect: f32, shape: ViewShape) -> Self {
        let rows = (window.height - 2).min((f32::from(window.width) / cell_aspect) as u16);
        let square = ((f32::from(rows) * cell_aspect).round() as u16).min(window.width);
        // A view a few columns narrower than square is better than a lost panel.
        let slack = square / 8;
        let room = (window.width - square + slack) / MIN_PANEL_WIDTH;
        let panels = room.min(if shape == ViewShape::Square || room > 4 { 2 } else { 1 });
        let max_columns = if shape == ViewShape::Square {
            square
        } else {
            (f32::from(square) * MAX_VIEW_ASPECT) as u16
        };
        let columns = max_columns.min(window.width - panels * MIN_PANEL_WIDTH);
        Self::centred(Size::new(columns, rows), panels, window)
    }

    /// The layout for a smaller view of at most `max_cells`. It stays tall enough for whole panels.
    fn shrunk(self, max_cells: u32, window: Size, rules: LayoutRules) -> Self {
        const PREFERRED_ASPECT: f32 = 1.4;
        const FULL_PANEL_ROWS: u16 = 22;
        let rows = (max_cells as f32 / (PREFERRED_ASPECT * rules.cell_aspect)).sqrt() as u16;
        let rows = rows.max(FULL_PANEL_ROWS).min(self.view.height).min(window.height - 2);
        let square = (f32::from(rows) * rules.cell_aspect).round() as u16;
        let widest = if rules.hud == HudMode::Full && rules.shape == ViewShape::Square {
            square
        } else {
            u16::MAX
        };
        let columns = ((max_cells / u32::from(rows)) as u16).min(widest).min(self.view.width);
        let room = (window.width - columns) / MIN_PANEL_WIDTH;
        Self::centred(
            Size::new(columns, rows),
            if rules.hud == HudMode::Full { room.min(2) } else { 0 },
            window,
        )
    }

    /// Centres a view and its panels in the window.
    fn centred(view: Size, panels: u16, window: Size) -> Self {
        let panel_width = ((window.width - view.width) / panels.max(1)).min(MAX_PANEL_WIDTH);
        let left =
            (window.width - view.width - panels * panel_width) / 2 + panels.min(1) * panel_width;
        Self::around(
            Rect::new(left, (window.height - view.height) / 2, view.width, view.height),
            window,
            panels,
            panel_width,
        )
    }

    /// Places the instruments around a view.
    fn around(view: Rect, window: Size, panels: u16, panel_width: u16) -> Self {
        let panel = |x| Rect { x, width: panel_width, ..view };
        let line = |y| match panels {
            2 => Rect::new(view.x - panel_width, y, view.width + 2 * panel_width, 1),
            _ => Rect::new(0, y, window.width, 1),
        };
        Self {
            view,
            header: line(0),
            hint: line(window.height - 1),
            left: (panels > 0).then(|| panel(view.x - panel_width)),
            right: (panels > 1).then(|| panel(view.right())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: LayoutRules = LayoutRules {
        cell_aspect: 2.0,
        shape: ViewShape::Square,
        hud: HudMode::Full,
        may_be_tiny: false,
        max_view_cells: None,
        avoids_last_row: false,
    };

    #[test]
    fn eighty_by_twenty_four_has_a_square_view_between_two_panels() {
        let layout = Layout::new(Size::new(80, 24), RULES).unwrap();
        assert_eq!(layout.view, Rect::new(18, 1, 44, 22));
        assert!(layout.left.is_some() && layout.right.is_some());
    }

    #[test]
    fn with_the_instruments_off_the_view_fills_the_window() {
        let rules = LayoutRules { hud: HudMode::Off, ..RULES };
        assert_eq!(Layout::new(Size::new(200, 50), rules).unwrap().view, Rect::new(0, 0, 200, 50));
    }

    #[test]
    fn at_every_size_the_parts_fit_and_do_not_overlap() {
        let wide = LayoutRules { shape: ViewShape::Wide, ..RULES };
        let all_rules = [
            RULES,
            LayoutRules { cell_aspect: 2.8, ..RULES },
            LayoutRules { cell_aspect: 1.5, ..wide },
            LayoutRules { cell_aspect: 2.8, ..wide },
            LayoutRules { hud: HudMode::Minimal, ..RULES },
            LayoutRules { max_view_cells: Some(1000), ..RULES },
            LayoutRules { max_view_cells: Some(2500), cell_aspect: 2.8, ..wide },
            LayoutRules { max_view_cells: Some(1000), hud: HudMode::Minimal, ..wide },
        ];
        for (width, height) in
            (40..=300).flat_map(|width| (12..=100).map(move |height| (width, height)))
        {
            for rules in all_rules {
                let Layout { view, header, hint, left, right } =
                    Layout::new(Size::new(width, height), rules).unwrap();
                assert!(view.area() <= rules.max_view_cells.unwrap_or(u32::MAX));
                let parts: Vec<Rect> =
                    [view, header, hint].into_iter().chain(left).chain(right).collect();
                for (index, part) in parts.iter().enumerate() {
                    assert!(!part.is_empty() && part.right() <= width && part.bottom() <= height);
                    assert!(parts[..index].iter().all(|other| !other.intersects(*part)));
                }
            }
        }
    }
}
