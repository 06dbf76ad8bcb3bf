//! The two side panels: which sections they have, and which are left out when room is short.

mod destinations;
mod diagrams;
mod manoeuvres;
mod motion;
mod race;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use super::theme::{LABEL, RULE, TEXT};
use super::{Hud, Peer, Readout};
use crate::term::Glyphs;
pub(crate) use manoeuvres::BurnField;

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
/// `edited` is the part of the planned burn that the arrows change, if they do.
pub(crate) fn draw_panels(
    hud: &mut Hud,
    readout: &Readout,
    peers: &[Peer],
    edited: Option<BurnField>,
) {
    /// The heights of panel from which there is room for each thing.
    const ROWS_FOR_DIAGRAM: u16 = 20;
    const ROWS_FOR_LARGE_DIAGRAM: u16 = 30;
    const LONE_ROWS_FOR_FULL_TARGET: u16 = 27;
    const LONE_ROWS_FOR_LARGE_DIAGRAM: u16 = 36;
    let (layout, buffer) = (hud.layout, &mut *hud.buffer);
    let padded = |area: Rect| area.inner(Margin::new(1, 0));
    let Some(left) = layout.left.map(padded) else { return };
    let panel = Panel { readout, glyphs: hud.glyphs, width: left.width.into() };
    let regime = |rows_for_large: u16| {
        let rows =
            if left.height >= rows_for_large { left.width / 2 } else { diagrams::SMALL_ROWS };
        panel.regime((left.height >= ROWS_FOR_DIAGRAM).then_some(rows))
    };
    let with_system = |mut sections: Vec<Section>| {
        sections.push(
            panel.system(usize::from(left.height).saturating_sub(rows_with_gaps(&sections) + 1)),
        );
        sections
    };
    let burn = panel.burn(edited);
    match layout.right.map(padded) {
        Some(right) => {
            let mut sections = vec![
                panel.nearest(),
                panel.motion(),
                panel.throttle(),
                regime(ROWS_FOR_LARGE_DIAGRAM),
                panel.horizon_in_orbit(),
            ];
            if rows_with_gaps(&sections) > left.height.into() {
                sections.pop();
            }
            stack(sections, left, buffer);
            match () {
                _ if readout.flight.race().is_some() => stack(
                    vec![panel.race(), panel.wing(), panel.times_to_beat(), panel.leaders()],
                    right,
                    buffer,
                ),
                _ if !burn.is_empty() => stack(vec![panel.target(), burn], right, buffer),
                _ if panel.is_reading_a_clue() => {
                    stack(with_system(vec![panel.target_in_brief(), panel.signal()]), right, buffer)
                }
                _ if peers.is_empty() || readout.reception.is_some() && edited.is_none() => stack(
                    with_system(vec![panel.target(), panel.facts(), panel.signal()]),
                    right,
                    buffer,
                ),
                _ => stack(
                    with_system(vec![
                        panel.target(),
                        panel.facts(),
                        panel.peers(peers, right.height),
                    ]),
                    right,
                    buffer,
                ),
            }
        }
        None => {
            let motion = [panel.motion(), panel.throttle()[..1].to_vec()].concat();
            let regime = regime(LONE_ROWS_FOR_LARGE_DIAGRAM);
            let sections = match left.height {
                _ if readout.flight.race().is_some() => {
                    vec![
                        panel.race(),
                        panel.wing(),
                        motion,
                        panel.times_to_beat(),
                        panel.leaders(),
                        regime,
                    ]
                }
                _ if !burn.is_empty() => vec![burn, panel.target(), motion, regime],
                ..ROWS_FOR_DIAGRAM => {
                    vec![panel.nearest(), motion, panel.target_in_brief(), regime]
                }
                ..LONE_ROWS_FOR_FULL_TARGET if !regime.is_empty() => {
                    vec![panel.nearest(), motion, panel.signal(), regime, panel.target_in_brief()]
                }
                _ => with_system(vec![
                    panel.nearest(),
                    motion,
                    regime,
                    panel.target(),
                    panel.facts(),
                    panel.signal(),
                ]),
            };
            stack(sections, left, buffer);
        }
    }
}

/// Draws as many sections as fit, with a blank line before each if there is room for that.
fn stack(sections: Vec<Section>, area: Rect, buffer: &mut Buffer) {
    let height = usize::from(area.height);
    let is_roomy = rows_with_gaps(&sections) <= height;
    let mut lines = Vec::new();
    for section in sections.into_iter().filter(|section| !section.is_empty()) {
        if lines.len() + section.len() <= height {
            lines.extend(is_roomy.then(Line::default));
            lines.extend(section);
        }
    }
    for (line, row) in lines.iter().zip(area.rows()) {
        buffer.set_line(row.x, row.y, line, row.width);
    }
}

fn rows_with_gaps(sections: &[Section]) -> usize {
    sections.iter().filter(|section| !section.is_empty()).map(|section| section.len() + 1).sum()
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

    /// A name, cut or padded to leave room for a figure of so many columns and a space before it.
    fn fitted(&self, name: &str, figure_width: usize) -> String {
        let (mut name, room) = (name.to_owned(), self.width.saturating_sub(figure_width));
        while name.width() >= room.max(1) {
            name.pop();
        }
        format!("{name}{}", " ".repeat(room.saturating_sub(name.width())))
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
