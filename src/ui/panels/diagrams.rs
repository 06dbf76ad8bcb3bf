//! The panels' diagrams: the orbit, the artificial horizon, a port and the system.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::symbols::Marker;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Context, Points};

use super::{CIRCULAR_ECCENTRICITY, Panel, Section};
use crate::flight::{Approach, Conic};
use crate::term::Glyphs;
use crate::ui::theme::{ACCENT, DIM, LABEL, RULE, TARGET, TEXT};
use crate::universe::{Address, Body, PlacedSystem};

pub(super) const SMALL_ROWS: u16 = 5;
/// This many points along an orbit leave no gap between its dots.
const POINTS: u32 = 160;

/// A drawing as wide as its panel.
pub(super) struct Diagram<'a> {
    panel: &'a Panel<'a>,
    rows: u16,
}

impl Panel<'_> {
    pub(super) fn diagram(&self, rows: u16) -> Diagram<'_> {
        Diagram { panel: self, rows }
    }
}

impl Diagram<'_> {
    /// Draws the orbit to scale, with periapsis on the right. The ship goes anticlockwise.
    pub(super) fn orbit(&self, body: &Body, conic: &Conic) -> Section {
        /// Multiples of the ship's distance beyond which the path is cut off.
        const MAX_EXTENT: f64 = 6.0;
        let flight = self.panel.readout.flight;
        let distance = flight
            .surroundings()
            .reference
            .map_or(0.0, |state| state.position.distance(flight.ship.position));
        let limit = (MAX_EXTENT * distance).min(body.reach).max(distance);
        let path: Vec<DVec2> = conic.outline(limit, POINTS).map(DVec3::xy).collect();
        // A circular orbit has no definite periapsis, so the ship is moved round it by the clock.
        let angle = match conic.period().filter(|_| conic.eccentricity() < CIRCULAR_ECCENTRICITY) {
            Some(period) => TAU * flight.time() / period,
            None => conic.true_anomaly(),
        };
        let corner = DVec2::splat(body.radius);
        let (low, high) =
            path.iter().fold((-corner, corner), |(low, high), &at| (low.min(at), high.max(at)));
        let half_height = ((high - low) / 2.0 / self.half_size()).max_element();
        let place = |point: DVec2| (point - (low + high) / 2.0) / half_height;

        self.sketch(|context| {
            self.fill(context, DIM, |at| {
                at.distance(place(DVec2::ZERO)) < body.radius / half_height + 0.04
            });
            let above_ground = path.iter().filter(|point| point.length() > body.radius);
            plot(context, ACCENT, above_ground.map(|&point| place(point)));
            let ship = place(DVec2::from_angle(angle) * distance);
            context.print(ship.x, ship.y, if self.panel.is_ascii() { "O" } else { "●" }.fg(TEXT));
        })
    }

    /// Draws an artificial horizon: the ground tilts behind the ship's wings, which stay level.
    pub(super) fn horizon(&self, up: DVec3) -> Section {
        /// Radians of pitch from the middle of the diagram to its top.
        const SPAN: f64 = 0.9;
        /// Half the thickness of the horizon's line, in dots.
        const LINE_DOTS: f64 = 0.55;
        /// The length of each wing.
        const WING_COLUMNS: f64 = 2.0;
        let up = self.panel.readout.flight.ship.attitude.inverse() * up;
        let pitch = (-up.z).clamp(-1.0, 1.0).asin();
        let (skyward, rise) = (up.xy().normalize_or(DVec2::Y), pitch / SPAN);
        let height = |at: DVec2| at.dot(skyward) + rise;
        self.sketch(|context| {
            let is_hatched =
                |at: DVec2| ((at.x + at.y) * f64::from(2 * self.rows)).round() as i32 % 3 == 0;
            // Solid blocks look much brighter than dots of the same colour.
            let is_solid = self.panel.glyphs == Glyphs::Blocks;
            let (ground, line) = if is_solid { (RULE, LABEL) } else { (DIM, TEXT) };
            self.fill(context, ground, |at| height(at) < 0.0 && (is_solid || is_hatched(at)));
            context.layer();
            self.fill(context, line, |at| height(at).abs() < LINE_DOTS / f64::from(2 * self.rows));
            context.layer();
            context.print(
                -WING_COLUMNS / f64::from(self.rows),
                0.0,
                if self.panel.is_ascii() { "--o--" } else { "──o──" }.fg(ACCENT),
            );
        })
    }

    /// Draws crosshairs for the ship, and a ring where the port's axis lies. Sliding towards the ring centres it.
    pub(super) fn port(&self, approach: &Approach, color: Color) -> Section {
        /// At this many metres off the axis, the ring is half way to the edge.
        const HALF_WAY_M: f64 = 5.0;
        const EDGE: f64 = 0.78;
        let at =
            -approach.offset.xy() / (approach.off_axis() + HALF_WAY_M) * self.half_size() * EDGE;
        self.sketch(|context| {
            let dot = 0.55 / f64::from(2 * self.rows);
            self.fill(context, DIM, |at| at.x.abs() < dot || at.y.abs() < dot);
            // The canvas rounds a letter's place down, so half a cell is added.
            let half_cell = self.half_size()
                / DVec2::new(self.panel.width as f64 - 1.0, f64::from(self.rows) - 1.0);
            context.print(at.x + half_cell.x, at.y - half_cell.y, "O".fg(color));
        })
    }

    /// Draws a system from above. Distances from its star are compressed, so that the inner planets
    /// stay apart.
    pub(super) fn system(&self, system: &PlacedSystem) -> Section {
        const OUTERMOST: f64 = 0.9;
        const DOTS_PER_ORBIT: f64 = 44.0;
        let flight = self.panel.readout.flight;
        let planets: Vec<_> = system
            .locate_all(flight.time())
            .skip(1)
            .filter(|state| !state.body.address.is_moon())
            .collect();
        let Some(pole) = planets.first().map(|planet| planet.body.orbital_axis()) else {
            return Vec::new();
        };
        let extent = planets
            .iter()
            .map(|planet| planet.position.distance(system.centre))
            .fold(0.0, f64::max);
        let place = |point: DVec3| {
            let offset = (DQuat::from_rotation_arc(pole, DVec3::Z) * (point - system.centre)).xy();
            offset.normalize_or_zero() * (OUTERMOST * (offset.length() / extent).sqrt()).min(1.0)
        };
        let target = self.panel.target_address().map(|body| Address { moon: 0, ..body });
        let [star, world, ship] =
            if self.panel.is_ascii() { ["*", "o", "O"] } else { ["*", "•", "●"] };
        self.sketch(|context| {
            for radius in planets.iter().map(|planet| place(planet.position).length()) {
                let count = (DOTS_PER_ORBIT * radius).ceil();
                plot(
                    context,
                    RULE,
                    (0..count as u32)
                        .map(|dot| DVec2::from_angle(TAU * f64::from(dot) / count) * radius),
                );
            }
            context.print(0.0, 0.0, star.fg(TEXT));
            for planet in &planets {
                let at = place(planet.position);
                context.print(
                    at.x,
                    at.y,
                    world.fg(if Some(planet.body.address) == target { TARGET } else { LABEL }),
                );
            }
            let at = place(flight.ship.position);
            context.print(at.x, at.y, ship.fg(ACCENT));
        })
    }

    /// Half the picture's width and height, in half heights.
    fn half_size(&self) -> DVec2 {
        DVec2::new(self.panel.width as f64 / f64::from(2 * self.rows), 1.0)
    }

    /// Sets each dot for which `is_inside` holds.
    fn fill(&self, context: &mut Context, color: Color, is_inside: impl Fn(DVec2) -> bool) {
        let dots = DVec2::new(2.0 * self.panel.width as f64, f64::from(4 * self.rows));
        let (half_size, mut coords) =
            (self.half_size(), Vec::with_capacity(dots.element_product() as usize));
        for y in 0..dots.y as u32 {
            for x in 0..dots.x as u32 {
                let at = (DVec2::new(x.into(), y.into()) / (dots - 1.0) * 2.0 - 1.0) * half_size;
                if is_inside(at) {
                    coords.push(at.into());
                }
            }
        }
        context.draw(&Points { coords: &coords, color });
    }

    fn sketch(&self, paint: impl Fn(&mut Context)) -> Section {
        let marker = match self.panel.glyphs {
            Glyphs::Braille | Glyphs::Dots | Glyphs::Pixels => Marker::Braille,
            Glyphs::Blocks => Marker::Quadrant,
            Glyphs::Ascii => Marker::Custom('.'),
        };
        let (mut buffer, edge) = (
            Buffer::empty(Rect::new(0, 0, self.panel.width as u16, self.rows)),
            self.half_size() * 1.001,
        );
        let canvas = Canvas::default()
            .marker(marker)
            .x_bounds([-edge.x, edge.x])
            .y_bounds([-edge.y, edge.y]);
        canvas.paint(paint).render(buffer.area, &mut buffer);
        let rows = buffer.content.chunks(self.panel.width);
        let span = |run: &[Cell]| String::from_iter(run.iter().map(Cell::symbol)).fg(run[0].fg);
        rows.map(|row| row.chunk_by(|a, b| a.fg == b.fg).map(span).collect()).collect()
    }
}

fn plot(context: &mut Context, color: Color, points: impl Iterator<Item = DVec2>) {
    context.draw(&Points { coords: &points.map(Into::into).collect::<Vec<_>>(), color });
}
