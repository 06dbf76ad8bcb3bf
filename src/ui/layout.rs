//! Divides the window between the view and the instruments. The view is made as large as it can be.

use ratatui::layout::{Rect, Size};

/// The smallest window that can be flown in.
pub(crate) const SMALLEST: Size = Size::new(40, 12);

const MIN_PANEL_WIDTH: u16 = 18;
const MAX_PANEL_WIDTH: u16 = 24;
/// A wide view is at most this many times as wide as it is high.
const MAX_VIEW_ASPECT: f32 = 2.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ViewShape {
    Square,
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) view: Rect,
    pub(super) header: Rect,
    pub(super) hint: Rect,
    pub(super) left: Option<Rect>,
    pub(super) right: Option<Rect>,
}

impl Layout {
    /// `cell_aspect` is a cell's height over its width. Returns `None` if the window is too small.
    pub(crate) fn new(window: Size, cell_aspect: f32, shape: ViewShape) -> Option<Self> {
        if window.width < SMALLEST.width || window.height < SMALLEST.height {
            return None;
        }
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
        let panel_width = ((window.width - columns) / panels.max(1)).min(MAX_PANEL_WIDTH);

        let width = columns + panels * panel_width;
        let (left, top) = ((window.width - width) / 2, (window.height - rows) / 2);
        let view = Rect::new(left + panels.min(1) * panel_width, top, columns, rows);
        let line = |y| {
            if panels == 2 {
                Rect::new(left, y, width, 1)
            } else {
                Rect::new(0, y, window.width, 1)
            }
        };
        Some(Self {
            view,
            header: line(top - 1),
            hint: line(view.bottom()),
            left: (panels > 0).then(|| Rect::new(left, top, panel_width, rows)),
            right: (panels > 1).then(|| Rect::new(view.right(), top, panel_width, rows)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eighty_by_twenty_four_has_a_square_view_between_two_panels() {
        let layout = Layout::new(Size::new(80, 24), 2.0, ViewShape::Square).unwrap();
        assert_eq!(layout.view, Rect::new(18, 1, 44, 22));
        assert!(layout.left.is_some() && layout.right.is_some());
    }

    #[test]
    fn at_every_size_the_parts_fit_and_do_not_overlap() {
        for (width, height) in
            (40..=300).flat_map(|width| (12..=100).map(move |height| (width, height)))
        {
            for (aspect, shape) in [
                (2.0, ViewShape::Square),
                (1.5, ViewShape::Wide),
                (2.8, ViewShape::Square),
                (2.8, ViewShape::Wide),
            ] {
                let Layout { view, header, hint, left, right } =
                    Layout::new(Size::new(width, height), aspect, shape).unwrap();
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
