//! The two side panels: which sections they have, and which are left out when room is short.

mod diagrams;
mod motion;
mod target_and_modes;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::theme::{LABEL, RULE, TEXT};
use super::{Hud, Peer, Readout};
use crate::settings::Settings;
use crate::term::Glyphs;

/// An orbit with a smaller eccentricity is shown as circular, with no apsides.
const CIRCULAR_ECCENTRICITY: f64 = 0.004;

/// A few lines that are shown whole or not at all.
type Section = Vec<Line<'static>>;

/// Builds the sections for a panel of one width.
struct Panel<'a> {
    readout: &'a Readout<'a>,
    glyphs: Glyphs,
    width: usize,
}

/// While there are `peers` to show, their list replaces the lower sections of the right panel.
pub(crate) fn draw_panels(hud: &mut Hud, readout: &Readout, peers: &[Peer], settings: &Settings) {
    /// Rows below which the left panel has no room for a diagram.
    const MIN_ROWS_FOR_DIAGRAM: u16 = 21;
    /// Rows below which a lone panel has no room for all of the target.
    const MIN_ROWS_FOR_FULL_TARGET: u16 = 18;
    let (layout, buffer) = (hud.layout, &mut *hud.buffer);
    let padded = |area: Rect| area.inner(Margin::new(1, 0));
    let Some(left) = layout.left.map(padded) else { return };
    let panel = Panel { readout, glyphs: hud.glyphs, width: left.width.into() };
    match layout.right.map(padded) {
        Some(right) => {
            let regime = panel.regime(left.height >= MIN_ROWS_FOR_DIAGRAM);
            stack([panel.nearest(), panel.motion(), panel.throttle(), regime], left, buffer);
            match peers {
                [] => stack(
                    [
                        panel.target(),
                        panel.facts(),
                        panel.modes(),
                        panel.picture(settings, hud.bindings),
                    ],
                    right,
                    buffer,
                ),
                _ => stack([panel.target(), panel.peers(peers, right.height)], right, buffer),
            }
        }
        None => {
            let mut motion = panel.motion();
            motion.extend(panel.throttle().into_iter().take(1));
            let regime = panel.regime(left.height >= 2 * MIN_ROWS_FOR_DIAGRAM);
            if left.height < MIN_ROWS_FOR_FULL_TARGET {
                stack([panel.nearest(), motion, panel.target_in_brief(), regime], left, buffer);
            } else {
                stack(
                    [panel.nearest(), motion, regime, panel.target(), panel.modes(), panel.facts()],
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
    fn is_ascii(&self) -> bool {
        self.glyphs == Glyphs::Ascii
    }

    fn heading(&self, title: &'static str, color: Color) -> Line<'static> {
        let rule = if self.is_ascii() { "-" } else { "─" };
        let rule = rule.repeat(self.width.saturating_sub(title.len() + 1));
        Line::from_iter([title.fg(color), " ".into(), rule.fg(RULE)])
    }

    /// A label with its figure, or with a dash if there is none.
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
