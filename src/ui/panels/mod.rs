//! The two side panels: which sections they have, and what gives way when room is short.

mod diagram;
mod motion;
mod setup;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::theme::{LABEL, RULE, TEXT};
use super::{Console, Layout, Readout};

/// A few lines that are shown whole or not at all.
type Section = Vec<Line<'static>>;

struct Panel<'a> {
    readout: &'a Readout<'a>,
    console: &'a Console<'a>,
    width: usize,
}

pub(super) fn draw(layout: &Layout, readout: &Readout, console: &Console, buffer: &mut Buffer) {
    /// Rows below which the left panel has no room for a diagram.
    const TALL: u16 = 21;
    /// Rows below which a lone panel has no room for all of the target.
    const SHORT: u16 = 18;
    let padded = |area: Rect| area.inner(Margin::new(1, 0));
    let Some(left) = layout.left.map(padded) else { return };
    let panel = Panel { readout, console, width: left.width.into() };
    match layout.right.map(padded) {
        Some(right) => {
            let regime = panel.regime(left.height >= TALL);
            stack([panel.nearest(), panel.motion(), panel.throttle(), regime], left, buffer);
            match console.peers {
                [] => stack(
                    [panel.target(), panel.facts(), panel.helm(), panel.picture()],
                    right,
                    buffer,
                ),
                _ => stack([panel.target(), panel.peers(right.height)], right, buffer),
            }
        }
        None => {
            let mut motion = panel.motion();
            motion.extend(panel.throttle().into_iter().take(1));
            let regime = panel.regime(left.height >= 2 * TALL);
            if left.height < SHORT {
                stack([panel.nearest(), motion, panel.target_in_brief(), regime], left, buffer);
            } else {
                stack(
                    [panel.nearest(), motion, regime, panel.target(), panel.helm(), panel.facts()],
                    left,
                    buffer,
                );
            }
        }
    }
}

/// Draws as many sections as fit, with a blank line before each if there is room for that.
fn stack<const N: usize>(sections: [Section; N], area: Rect, buffer: &mut Buffer) {
    let height = usize::from(area.height);
    let sections = sections.into_iter().filter(|section| !section.is_empty());
    let roomy = sections.clone().map(|section| section.len() + 1).sum::<usize>() <= height;
    let mut lines = Vec::new();
    for section in sections {
        if lines.len() + section.len() <= height {
            lines.extend(roomy.then(Line::default));
            lines.extend(section);
        }
    }
    for (line, row) in lines.iter().zip(area.rows()) {
        buffer.set_line(row.x, row.y, line, row.width);
    }
}

impl Panel<'_> {
    fn heading(&self, title: &'static str, color: Color) -> Line<'static> {
        let rule = if self.console.is_ascii() { "-" } else { "─" };
        let rule = rule.repeat(self.width.saturating_sub(title.len() + 1));
        Line::from_iter([title.fg(color), " ".into(), rule.fg(RULE)])
    }

    /// A figure, or a dash for none.
    fn row(&self, label: &'static str, figure: impl Into<Option<String>>) -> Line<'static> {
        match figure.into() {
            Some(figure) => self.colored_row(label, &figure, TEXT),
            None => self.colored_row(label, "-", LABEL),
        }
    }

    fn colored_row(&self, label: &'static str, figure: &str, color: Color) -> Line<'static> {
        let is_cramped = label.len() + figure.len() >= self.width;
        let figure = if is_cramped { &figure.replace(' ', "") } else { figure };
        let label = &label[..label.len().min(self.width.saturating_sub(figure.len() + 1))];
        let width = self.width - label.len();
        Line::from_iter([label.fg(LABEL), format!("{figure:>width$}").fg(color)])
    }
}
