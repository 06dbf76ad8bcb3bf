//! The map's words: names where there is room for them, its scale, and what lies ahead.

use glam::Vec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::Map;
use super::projection::Projection;
use crate::flight::{Flight, Target};
use crate::ui::theme::{DANGER, LABEL, PAPER, PEER, TARGET, TEXT};
use crate::ui::{Console, units};
use crate::universe::SECTOR_SIZE;

/// What a coast comes to.
pub(super) enum Verdict {
    Impact {
        name: String,
        seconds: f64,
    },
    /// The nearest that it comes to the target.
    Pass {
        metres: f64,
        seconds: f64,
    },
}

/// The part of the screen that the map is on, and what of it is taken.
struct Sheet<'a> {
    view: Rect,
    breadth: f32,
    taken: Vec<Rect>,
    buffer: &'a mut Buffer,
}

impl Map {
    pub(crate) fn label(
        &self,
        flight: &Flight,
        console: &Console,
        view: Rect,
        breadth: f32,
        buffer: &mut Buffer,
    ) {
        let mut sheet = Sheet { view, breadth, taken: Vec::new(), buffer };
        sheet.caption(view.y, self.scale(breadth));
        if let Some(verdict) = &self.verdict {
            sheet.caption(view.bottom() - 1, verdict.words());
        }
        let projection = Projection::new(flight, self.focus.as_ref(), self.half_height);
        if let Some(cell) = sheet.cell(projection.place(flight.ship.position)) {
            let arrow = arrow(projection.direction(flight.ship.nose()), console.is_ascii());
            sheet.write(cell, arrow.fg(TEXT));
        }
        let cells: Vec<_> = self
            .features
            .iter()
            .filter(|feature| feature.name.is_some())
            .filter_map(|feature| sheet.cell(feature.at))
            .collect();
        sheet.taken.extend(cells.into_iter().map(|cell| Rect::new(cell.x, cell.y, 1, 1)));

        let target = console.target.and_then(Target::as_body);
        let is_target = |address| target.is_some_and(|body| body.address == address);
        let (first, rest) =
            self.features.iter().partition::<Vec<_>, _>(|feature| is_target(feature.address));
        for feature in first.into_iter().chain(rest) {
            let color = if is_target(feature.address) { TARGET } else { LABEL };
            let margin = if is_target(feature.address) { 0.14 } else { 0.07 };
            if let Some(name) = &feature.name {
                sheet.name(feature.at, feature.radius + margin, name.clone().fg(color));
            }
        }
        for peer in console.peers {
            sheet.name(
                projection.place(peer.position(flight)),
                0.1,
                peer.call_sign.clone().fg(PEER),
            );
        }
    }

    fn scale(&self, breadth: f32) -> Span<'static> {
        let metres = 2.0 * self.half_height * f64::from(breadth);
        let across = match metres / SECTOR_SIZE {
            ..2.0 => units::distance(metres),
            sectors => format!("{sectors:.0} sectors"),
        };
        let around =
            self.focus.as_ref().map_or(String::new(), |focus| format!(", at {}", focus.name()));
        format!("MAP  {across} across{around}").fg(LABEL)
    }
}

impl Verdict {
    fn words(&self) -> Span<'static> {
        match self {
            Self::Impact { name, seconds } => {
                format!("impact on {name} in {}", units::duration(*seconds)).fg(DANGER)
            }
            Self::Pass { metres, seconds } => {
                format!("closest {} in {}", units::distance(*metres), units::duration(*seconds))
                    .fg(TARGET)
            }
        }
    }
}

impl Sheet<'_> {
    fn caption(&mut self, y: u16, text: Span) {
        let row = Rect { y, height: 1, ..self.view };
        Line::from(text).bg(PAPER).centered().render(row, self.buffer);
        self.taken.push(row);
    }

    /// Writes a name to the right of a thing, or else to its left, above or below it, or not at all.
    fn name(&mut self, at: Vec2, clearance: f32, name: Span) {
        let width = name.width() as u16;
        let sides = [
            (Vec2::X, 0),
            (Vec2::NEG_X, width - 1),
            (Vec2::NEG_Y, width / 2),
            (Vec2::Y, width / 2),
        ];
        let mut starts = sides.into_iter().filter_map(|(side, lead)| {
            let cell = self.cell(at + side * clearance)?;
            Some(Position::new(cell.x.checked_sub(lead)?, cell.y))
        });
        let is_free = |start: &Position| {
            let area = Rect::new(start.x, start.y, width, 1);
            let padded = Rect::new(start.x.saturating_sub(1), start.y, width + 2, 1);
            let is_clear =
                |other: &Rect| !other.intersects(if other.width > 1 { padded } else { area });
            self.view.union(area) == self.view && self.taken.iter().all(is_clear)
        };
        if let Some(start) = starts.find(is_free) {
            self.write(start, name);
        }
    }

    fn write(&mut self, start: Position, text: Span) {
        let area = Rect::new(start.x, start.y, text.width() as u16, 1);
        text.bg(PAPER).render(area, self.buffer);
        self.taken.push(area);
    }

    fn cell(&self, at: Vec2) -> Option<Position> {
        let share = (at / Vec2::new(self.breadth, 1.0) + 1.0) / 2.0;
        let cell = share * Vec2::new(self.view.width.into(), self.view.height.into());
        (share.min_element() >= 0.0 && share.max_element() < 1.0)
            .then(|| Position::new(self.view.x + cell.x as u16, self.view.y + cell.y as u16))
    }
}

/// The ship, pointing the way that its nose does.
fn arrow(nose: Vec2, is_ascii: bool) -> &'static str {
    let arrows = if is_ascii { [">", "v", "<", "^"] } else { ["►", "▼", "◄", "▲"] };
    arrows[(nose.to_angle() / std::f32::consts::FRAC_PI_2).round().rem_euclid(4.0) as usize]
}
