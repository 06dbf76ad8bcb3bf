//! The instruments, as ratatui widgets drawn into a buffer. They show the flight and never change it.

mod console;
mod dialog;
mod layout;
mod legend;
mod lines;
mod list;
mod map;
mod markers;
mod panels;
mod peer;
mod readout;
mod theme;
pub(crate) mod units;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

pub(crate) use console::{Console, Hint, Repertoire, Route};
pub(crate) use dialog::Dialog;
pub(crate) use layout::{Layout, SMALLEST, Shape};
pub(crate) use legend::Legend;
pub(crate) use list::{List, Row};
pub(crate) use map::Map;
pub(crate) use markers::draw_markers;
pub(crate) use peer::Peer;
pub(crate) use readout::{Readout, kind_of};
pub(crate) use theme::{PAPER, basic_color};

/// Draws everything but the view. Where something covers the view, it is given a background.
pub(crate) fn draw(layout: &Layout, readout: &Readout, console: &Console, buffer: &mut Buffer) {
    panels::draw(layout, readout, console, buffer);
    lines::draw(layout, readout, console, buffer);
    if let Some(dialog) = console.dialog {
        dialog.draw(layout, readout, console, buffer);
    }
}

/// What is shown in a window that is too small to fly in.
pub(crate) fn draw_too_small(buffer: &mut Buffer) {
    let Rect { width, height, .. } = buffer.area;
    let notice = format!(
        "Too small: {width}x{height}. Enlarge the window to {}x{}.",
        SMALLEST.width, SMALLEST.height
    );
    let paragraph = Paragraph::new(Line::from(notice)).wrap(Wrap { trim: true });
    paragraph.style(Style::new().fg(theme::TEXT).bg(PAPER)).render(buffer.area, buffer);
}
