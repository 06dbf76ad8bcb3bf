//! Draws the paths ahead of the ship: its coast, the path after a planned burn, or the autopilot's trip.

use glam::Vec2;
use ratatui::style::Color;

use super::labels::CoastOutcome;
use super::painter::MapPainter;
use crate::flight::{Forecast, Target};
use crate::sim::Simulation;
use crate::ui::markers::draw_symmetric;
use crate::ui::theme::{ACCENT, DANGER, PLAN, TARGET, marker};

/// One quarter of each marker, as offsets in dots. It is rotated three times to make the rest.
const IMPACT_MARKER: [[i32; 2]; 2] = [[1, 1], [2, 2]];
const FUTURE_TARGET_MARKER: [[i32; 2]; 2] = [[2, 0], [1, 1]];
const BURN_MARKER: [[i32; 2]; 2] = [[3, 0], [0, 3]];

const AFTER_MEETING_S: f64 = 120.0;

impl MapPainter<'_> {
    /// For a coasting ship, returns the impact or the closest approach that follows any planned burn.
    pub(super) fn draw_routes(&mut self, sim: &Simulation) -> Option<CoastOutcome> {
        if !sim.is_coasting() {
            let trip = self.project_path(sim.prediction()?.forecast());
            let ship = (self.projection.project(self.flight.ship.position), self.flight.time());
            self.draw_path(&[vec![ship], trip].concat(), ACCENT);
            return None;
        }
        let coast = Forecast::coasting(self.flight);
        let path = self.project_path(&coast);
        self.draw_path(&path, ACCENT);
        self.path = path;
        let Some(planned) = Forecast::after_burn(self.flight) else {
            return self.draw_outcome(&coast, sim.target());
        };
        // What follows a meeting with the target would only clutter the map.
        let met = sim.target().zip(sim.encounter()).filter(|(target, encounter)| {
            target.as_body().is_some_and(|body| encounter.clearance(target) < body.reach)
        });
        let end = met.map_or(f64::MAX, |(_, encounter)| encounter.at.time + AFTER_MEETING_S);
        let mut path = self.project_path(&planned);
        path.retain(|&(_, time)| time < end);
        self.draw_path(&path, PLAN);
        draw_symmetric(self.overlay, self.to_overlay(path.first()?.0), &BURN_MARKER, marker(PLAN));
        self.draw_outcome(&planned, sim.target())
    }

    /// The points of a path that are still ahead, each with its flight time.
    fn project_path(&self, forecast: &Forecast) -> Vec<(Vec2, f64)> {
        let ahead = forecast.path.iter().filter(|waypoint| waypoint.time >= self.flight.time());
        ahead.map(|waypoint| (self.projection.project_waypoint(waypoint), waypoint.time)).collect()
    }

    fn draw_path(&mut self, path: &[(Vec2, f64)], color: Color) {
        for pair in path.windows(2) {
            // The overlay limits a line's length, so start from the end nearer to the map's centre.
            let (from, to) = (pair[0].0, pair[1].0);
            let ends = if from.length() < to.length() { [from, to] } else { [to, from] };
            if ends[0].abs().cmplt(self.half_extent * 1.5).all() {
                let [near, far] = ends.map(|end| self.to_overlay(end));
                self.overlay.line(near, far, |_, _| Some(marker(color)));
            }
        }
    }

    fn draw_outcome(
        &mut self,
        forecast: &Forecast,
        target: Option<&Target>,
    ) -> Option<CoastOutcome> {
        let Some(body) = forecast.impact else {
            return self.draw_closest_approach(forecast, target?);
        };
        let end = forecast.path.last()?;
        draw_symmetric(
            self.overlay,
            self.to_overlay(self.projection.project_waypoint(end)),
            &IMPACT_MARKER,
            marker(DANGER),
        );
        let name = self.flight.neighbourhood().body_state(body, 0.0)?.body.name.clone();
        let impact = CoastOutcome::Impact { name, seconds: end.time - self.flight.time() };
        // A ship that is to meet another body first can change its path there.
        let met_first = target.filter(|target| {
            let other = target.as_body().filter(|other| other.address != body);
            other
                .zip(forecast.closest_to(target, self.flight))
                .is_some_and(|(other, encounter)| encounter.clearance(target) < other.reach)
        });
        met_first.and_then(|target| self.draw_closest_approach(forecast, target)).or(Some(impact))
    }

    /// Marks where the ship and the target will each be at their closest approach.
    fn draw_closest_approach(
        &mut self,
        forecast: &Forecast,
        target: &Target,
    ) -> Option<CoastOutcome> {
        /// The target's future position is marked only if it moves this many map units.
        const MIN_TARGET_MOVEMENT: f32 = 0.05;
        const SHIP_SPOT_DOTS: f32 = 1.2;
        let encounter = forecast.closest_to(target, self.flight)?;
        let time = encounter.at.time;
        let future_target = self
            .projection
            .project_at_time(target.pose_from(self.flight.sector(), time).position, time);
        let present_target = self.projection.project(target.pose(self.flight).position);
        if future_target.distance(present_target) > MIN_TARGET_MOVEMENT {
            draw_symmetric(
                self.overlay,
                self.to_overlay(future_target),
                &FUTURE_TARGET_MARKER,
                marker(TARGET),
            );
        }
        self.draw_spot(
            self.projection.project_waypoint(&encounter.at),
            SHIP_SPOT_DOTS,
            marker(TARGET),
        );
        Some(CoastOutcome::ClosestApproach {
            metres: encounter.clearance(target),
            seconds: time - self.flight.time(),
        })
    }
}
