//! The panel's two diagrams: the orbit, and the artificial horizon.

use glam::{DVec2, DVec3, Vec3Swizzles};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::symbols::Marker;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Context, Points};

use super::{CIRCULAR_ECCENTRICITY, Panel, Section};
use crate::flight::Conic;
use crate::term::Glyphs;
use crate::ui::theme::{ACCENT, DIM, TEXT};
use crate::universe::Body;

const ROWS: u16 = 5;
/// This many points along an orbit leave no gap between its dots.
const POINTS: u32 = 160;

impl Panel<'_> {
    /// Draws the orbit to scale, with periapsis on the right. The ship goes anticlockwise.
    pub(super) fn orbit_diagram(&self, body: &Body, conic: &Conic) -> Section {
        /// Multiples of the ship's distance beyond which the path is cut off.
        const MAX_EXTENT: f64 = 6.0;
        let flight = self.readout.flight;
        let distance = flight
            .surroundings()
            .reference
            .map_or(0.0, |state| state.position.distance(flight.ship.position));
        let limit = (MAX_EXTENT * distance).min(body.reach).max(distance);
        let path: Vec<DVec2> = conic.outline(limit, POINTS).map(DVec3::xy).collect();
        // A circular orbit has no definite periapsis, so the ship is moved round it by the clock.
        let angle = match conic.period().filter(|_| conic.eccentricity() < CIRCULAR_ECCENTRICITY) {
            Some(period) => std::f64::consts::TAU * flight.time() / period,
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
            context.print(ship.x, ship.y, if self.is_ascii() { "O" } else { "●" }.fg(TEXT));
        })
    }

    /// Draws an artificial horizon: the ground tilts behind the ship's wings, which stay level.
    pub(super) fn horizon(&self, up: DVec3) -> Section {
        /// Radians of pitch from the middle of the diagram to its top.
        const SPAN: f64 = 0.9;
        /// Half the thickness of the horizon's line, in half heights of the diagram.
        const LINE: f64 = 0.055;
        /// Where the left wing starts, in the same unit.
        const WING: f64 = -0.4;
        let up = self.readout.flight.ship.attitude.inverse() * up;
        let pitch = (-up.z).clamp(-1.0, 1.0).asin();
        let height = |at: DVec2| at.dot(up.xy().normalize_or(DVec2::Y)) + pitch / SPAN;
        self.sketch(|context| {
            let is_hatched = |at: DVec2| ((at.x + at.y) * 10.0).round().rem_euclid(3.0) == 0.0;
            self.fill(context, DIM, |at| height(at) < 0.0 && is_hatched(at));
            context.layer();
            self.fill(context, TEXT, |at| height(at).abs() < LINE);
            context.layer();
            context.print(WING, 0.0, if self.is_ascii() { "--o--" } else { "──o──" }.fg(ACCENT));
        })
    }

    /// Half the picture's width and height, in half heights.
    fn half_size(&self) -> DVec2 {
        DVec2::new(self.width as f64 / f64::from(2 * ROWS), 1.0)
    }

    /// Sets each dot for which `is_inside` holds.
    fn fill(&self, context: &mut Context, color: Color, is_inside: impl Fn(DVec2) -> bool) {
        let dots = DVec2::new(2.0 * self.width as f64, f64::from(4 * ROWS));
        let all = (0..dots.y as u32)
            .flat_map(|y| (0..dots.x as u32).map(move |x| DVec2::new(x.into(), y.into())));
        let places = all.map(|dot| (dot / (dots - 1.0) * 2.0 - 1.0) * self.half_size());
        plot(context, color, places.filter(|&at| is_inside(at)));
    }

    fn sketch(&self, paint: impl Fn(&mut Context)) -> Section {
        let marker = match self.glyphs {
            Glyphs::Braille | Glyphs::Dots => Marker::Braille,
            Glyphs::Blocks => Marker::Quadrant,
            Glyphs::Ascii => Marker::Custom('.'),
        };
        let (mut buffer, edge) =
            (Buffer::empty(Rect::new(0, 0, self.width as u16, ROWS)), self.half_size() * 1.001);
        let canvas = Canvas::default()
            .marker(marker)
            .x_bounds([-edge.x, edge.x])
            .y_bounds([-edge.y, edge.y]);
        canvas.paint(paint).render(buffer.area, &mut buffer);
        let rows = buffer.content.chunks(self.width);
        rows.map(|row| row.iter().map(|cell| cell.symbol().to_owned().fg(cell.fg)).collect())
            .collect()
    }
}

fn plot(context: &mut Context, color: Color, points: impl Iterator<Item = DVec2>) {
    context.draw(&Points { coords: &points.map(Into::into).collect::<Vec<_>>(), color });
}
