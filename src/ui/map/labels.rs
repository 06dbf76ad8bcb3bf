//! The text on the map: the names that there is room for, the scale, and how the ship's coast ends.

use glam::Vec2;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{Map, MapLayout};
use crate::text::units;
use crate::ui::Hud;
use crate::ui::theme::{BACKGROUND, DANGER, LABEL, PEER, TARGET, TEXT};
use crate::universe::SECTOR_SIZE;

/// The gaps between things and their names, in map units. The target's gap leaves room for its
/// brackets.
const BODY_CLEARANCE: f32 = 0.07;
const TARGET_CLEARANCE: f32 = 0.14;
const PEER_CLEARANCE: f32 = 0.1;

/// What will happen if the ship keeps coasting.
pub(super) enum CoastOutcome {
    Impact {
        name: String,
        seconds: f64,
    },
    /// The closest approach to the target.
    ClosestApproach {
        metres: f64,
        seconds: f64,
    },
}

/// Places labels in the map's area of the screen, so that none overlaps another.
struct LabelPlacer<'a> {
    view: Rect,
    aspect_ratio: f32,
    occupied: Vec<Rect>,
    buffer: &'a mut Buffer,
}

impl MapLayout {
    /// Writes the map's text over the view.
    pub(crate) fn draw_labels(&self, hud: &mut Hud) {
        let (view, arrow) = (hud.layout.view, arrow(self.ship_nose, hud.is_ascii()));
        let mut placer = LabelPlacer {
            view,
            aspect_ratio: self.aspect_ratio,
            occupied: Vec::new(),
            buffer: hud.buffer,
        };
        placer.caption(view.y, self.scale_caption.as_str().fg(LABEL));
        if let Some(coast_outcome) = &self.coast_outcome {
            placer.caption(view.bottom() - 1, coast_outcome.description());
        }
        if let Some(cell) = placer.cell(self.ship_position) {
            placer.write(cell, arrow.fg(TEXT));
        }
        let cells: Vec<_> = self
            .features
            .iter()
            .filter(|feature| feature.name.is_some())
            .filter_map(|feature| placer.cell(feature.position))
            .collect();
        placer.occupied.extend(cells.into_iter().map(|cell| Rect::new(cell.x, cell.y, 1, 1)));

        let is_target = |id| self.target == Some(id);
        let (first, rest) =
            self.features.iter().partition::<Vec<_>, _>(|feature| is_target(feature.id));
        for feature in first.into_iter().chain(rest) {
            let color = if is_target(feature.id) { TARGET } else { LABEL };
            let margin = if is_target(feature.id) { TARGET_CLEARANCE } else { BODY_CLEARANCE };
            if let Some(name) = &feature.name {
                placer.place_name(
                    feature.position,
                    feature.radius + margin,
                    name.clone().fg(color),
                );
            }
        }
        for (call_sign, position) in &self.peers {
            placer.place_name(*position, PEER_CLEARANCE, call_sign.as_str().fg(PEER));
        }
    }
}

impl Map {
    pub(super) fn scale_caption(&self, aspect_ratio: f32) -> String {
        let metres = 2.0 * self.half_height * f64::from(aspect_ratio);
        let across = match metres / SECTOR_SIZE {
            ..2.0 => units::distance(metres),
            sectors => format!("{sectors:.0} sectors"),
        };
        let around =
            self.focus.target().map_or(String::new(), |focus| format!(", at {}", focus.name()));
        format!("MAP  {across} across{around}")
    }
}

impl CoastOutcome {
    fn description(&self) -> Span<'static> {
        match self {
            Self::Impact { name, seconds } => {
                format!("impact on {name} in {}", units::duration(*seconds)).fg(DANGER)
            }
            Self::ClosestApproach { metres, seconds } => {
                format!("closest {} in {}", units::distance(*metres), units::duration(*seconds))
                    .fg(TARGET)
            }
        }
    }
}

impl LabelPlacer<'_> {
    fn caption(&mut self, y: u16, text: Span) {
        let row = Rect { y, height: 1, ..self.view };
        Line::from(text).bg(BACKGROUND).centered().render(row, self.buffer);
        self.occupied.push(row);
    }

    /// Writes a name in the first free position to the right of, left of, above or below a point.
    /// If none is free, the name is left out.
    fn place_name(&mut self, at: Vec2, clearance: f32, name: Span) {
        let width = name.width() as u16;
        let sides = [
            (Vec2::X, 0),
            (Vec2::NEG_X, width - 1),
            (Vec2::NEG_Y, width / 2),
            (Vec2::Y, width / 2),
        ];
        let mut starts = sides.into_iter().filter_map(|(side, columns_before)| {
            let cell = self.cell(at + side * clearance)?;
            Some(Position::new(cell.x.checked_sub(columns_before)?, cell.y))
        });
        let is_free = |start: &Position| {
            let area = Rect::new(start.x, start.y, width, 1);
            let padded = Rect::new(start.x.saturating_sub(1), start.y, width + 2, 1);
            let is_clear =
                |other: &Rect| !other.intersects(if other.width > 1 { padded } else { area });
            self.view.union(area) == self.view && self.occupied.iter().all(is_clear)
        };
        if let Some(start) = starts.find(is_free) {
            self.write(start, name);
        }
    }

    fn write(&mut self, start: Position, text: Span) {
        let area = Rect::new(start.x, start.y, text.width() as u16, 1);
        text.bg(BACKGROUND).render(area, self.buffer);
        self.occupied.push(area);
    }

    /// The screen cell at these map coordinates, if they are in view.
    fn cell(&self, at: Vec2) -> Option<Position> {
        let fraction = (at / Vec2::new(self.aspect_ratio, 1.0) + 1.0) / 2.0;
        let cell = fraction * Vec2::new(self.view.width.into(), self.view.height.into());
        (fraction.min_element() >= 0.0 && fraction.max_element() < 1.0)
            .then(|| Position::new(self.view.x + cell.x as u16, self.view.y + cell.y as u16))
    }
}

/// The arrow that stands for the ship, pointing in the direction of its nose.
fn arrow(nose: Vec2, is_ascii: bool) -> &'static str {
    let arrows = if is_ascii { [">", "v", "<", "^"] } else { ["►", "▼", "◄", "▲"] };
    arrows[(nose.to_angle() / std::f32::consts::FRAC_PI_2).round().rem_euclid(4.0) as usize]
}
