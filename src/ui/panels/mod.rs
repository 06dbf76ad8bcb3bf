//! The side panels: which parts they have at each moment, and how those are made to fit.

mod destinations;
mod diagrams;
mod manoeuvres;
mod motion;
mod race;
mod worlds;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use strum::VariantArray;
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
#[derive(Clone, Copy)]
struct Panel<'a> {
    readout: &'a Readout<'a>,
    peers: &'a [Peer],
    /// The part of the planned burn that the arrows change, if they do.
    edited: Option<BurnField>,
    glyphs: Glyphs,
    width: usize,
    room: Room,
}

/// A panel takes the first of these in which all of its parts fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
enum Room {
    /// With large diagrams.
    Ample,
    Usual,
    /// With no blank lines.
    Dense,
    /// With no diagrams, and only the readings that matter most.
    Tight,
}

/// Each is empty while it has nothing to say.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Here,
    Motion,
    Regime,
    Subject,
    Target,
    Signal,
    Burn,
    Pilots,
    Race,
    Wing,
    TimesToBeat,
    Leaders,
    /// It comes last, and takes the rows that are left.
    Worlds,
}

pub(crate) fn draw_panels(
    hud: &mut Hud,
    readout: &Readout,
    peers: &[Peer],
    edited: Option<BurnField>,
) {
    use Part::*;
    let (layout, flight) = (hud.layout, readout.flight);
    let (is_racing, has_burn) = (flight.race().is_some(), flight.burn().is_some());
    let [left, right]: [&[Part]; 2] = match layout.right {
        Some(_) if is_racing => [&[Here, Motion, Regime], &[Race, Wing, TimesToBeat, Leaders]],
        Some(_) if has_burn => [&[Here, Motion, Regime], &[Target, Burn, Pilots]],
        Some(_) if readout.is_reading_a_clue() => {
            [&[Here, Motion, Signal, Target, Subject, Regime], &[Pilots, Worlds]]
        }
        Some(_) => [&[Here, Motion, Regime, Subject], &[Target, Signal, Pilots, Worlds]],
        None if is_racing => [&[Race, Wing, Motion, TimesToBeat, Leaders, Regime], &[]],
        None if has_burn => [&[Burn, Target, Motion, Regime, Pilots], &[]],
        None if readout.is_reading_a_clue() => [&[Motion, Target, Signal, Pilots, Worlds], &[]],
        None => [&[Here, Motion, Regime, Subject, Target, Signal, Pilots, Worlds], &[]],
    };
    for (area, parts) in [(layout.left, left), (layout.right, right)] {
        let Some(area) = area.map(|area| area.inner(Margin::new(1, 0))) else { continue };
        let panel = Panel {
            readout,
            peers,
            edited,
            glyphs: hud.glyphs,
            width: area.width.into(),
            room: Room::Tight,
        };
        panel.draw(parts, area, hud.buffer);
    }
}

impl Panel<'_> {
    /// In a window that is too low even for tight sections, those that do not fit are left out.
    fn draw(self, parts: &[Part], area: Rect, buffer: &mut Buffer) {
        const MIN_ROWS_FOR_AMPLE: usize = 30;
        let height = usize::from(area.height);
        let mut lines = Vec::new();
        for &room in Room::VARIANTS
            .iter()
            .filter(|&&room| room != Room::Ample || height >= MIN_ROWS_FOR_AMPLE)
        {
            let (panel, gap) = (Self { room, ..self }, usize::from(room < Room::Dense));
            let mut is_whole = true;
            lines.clear();
            for &part in parts {
                let rows = height.saturating_sub(lines.len() + gap);
                let section = Vec::from_iter(
                    panel.section(part, rows).into_iter().flat_map(|line| panel.folded(line)),
                );
                is_whole &= section.len() <= rows;
                if (1..=rows).contains(&section.len()) {
                    lines.extend((gap > 0).then(Line::default).into_iter().chain(section));
                }
            }
            if is_whole {
                break;
            }
        }
        for (line, row) in lines.iter().zip(area.rows()) {
            buffer.set_line(row.x, row.y, line, row.width);
        }
    }

    /// So many `rows` are left for it.
    fn section(&self, part: Part, rows: usize) -> Section {
        match part {
            Part::Here => self.here(),
            Part::Motion => self.motion(),
            Part::Regime => self.regime(),
            Part::Subject => self.subject(),
            Part::Target => self.target(),
            Part::Signal => self.signal(),
            Part::Burn => self.burn(),
            Part::Pilots => self.pilots(),
            Part::Race => self.race(),
            Part::Wing => self.wing(),
            Part::TimesToBeat => self.times_to_beat(),
            Part::Leaders => self.leaders(),
            Part::Worlds => self.worlds(rows),
        }
    }

    /// Nothing is ever cut. A line that is too long becomes several, with any figure after its name.
    fn folded(&self, line: Line<'static>) -> Section {
        if line.width() <= self.width {
            return vec![line];
        }
        let mut lines = Vec::new();
        for (index, span) in
            line.spans.iter().filter(|span| !span.content.trim().is_empty()).enumerate()
        {
            for part in textwrap::wrap(span.content.trim(), self.width) {
                let indent = if index == 0 { 0 } else { self.width.saturating_sub(part.width()) };
                lines.push(Span::styled(format!("{:indent$}{part}", ""), span.style).into());
            }
        }
        lines
    }

    fn is_ascii(&self) -> bool {
        self.glyphs == Glyphs::Ascii
    }

    fn diagram_rows(&self) -> Option<u16> {
        match self.room {
            Room::Ample => Some(self.width as u16 / 2),
            Room::Usual | Room::Dense => Some(diagrams::SMALL_ROWS),
            Room::Tight => None,
        }
    }

    fn heading(&self, title: &str, color: Color) -> Line<'static> {
        let rule = if self.is_ascii() { "-" } else { "─" }
            .repeat(self.width.saturating_sub(title.width() + 1));
        let rule = (!rule.is_empty()).then(|| format!(" {rule}").fg(RULE));
        Line::from_iter([title.to_owned().fg(color)].into_iter().chain(rule))
    }

    fn row(&self, label: &str, figure: String) -> Line<'static> {
        self.colored_row(label, &figure, TEXT)
    }

    fn colored_row(&self, label: &str, figure: &str, color: Color) -> Line<'static> {
        let is_cramped = label.width() + figure.width() >= self.width;
        let figure = if is_cramped { figure.replace(' ', "") } else { figure.into() };
        self.spread(label.to_owned().fg(LABEL), figure.fg(color))
    }

    /// One text at each end of a line.
    fn spread(&self, left: Span<'static>, right: Span<'static>) -> Line<'static> {
        let gap = self.width.saturating_sub(left.width() + right.width()).max(1);
        Line::from_iter([left, " ".repeat(gap).into(), right])
    }
}
