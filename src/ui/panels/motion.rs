//! The sections that say where the ship is and how it moves.

use glam::DVec3;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Panel, Section};
use crate::flight::{Conic, Fate};
use crate::ui::readout::{Regime, kind_of};
use crate::ui::theme::{ACCENT, DANGER, LABEL, RULE, TEXT};
use crate::ui::units;
use crate::universe::Body;

impl Panel<'_> {
    pub(super) fn nearest(&self) -> Section {
        let (name, kind) =
            self.readout.nearest.map_or(("nothing".into(), "deep void".into()), |fix| {
                (fix.body.name.clone(), kind_of(fix.body))
            });
        vec![self.heading("NEAREST", LABEL), name.fg(TEXT).into(), kind.fg(LABEL).into()]
    }

    pub(super) fn motion(&self) -> Section {
        let (readout, ship) = (self.readout, &self.readout.flight.ship);
        let below = readout.nearest.filter(|_| !readout.flight.is_cruising());
        let climb = below
            .map(|fix| readout.velocity.dot((ship.position - fix.position).normalize_or_zero()));
        let is_low = matches!(readout.regime, Regime::Ground { .. });
        vec![
            self.row(if is_low { "Radar" } else { "Alt" }, readout.altitude.map(units::distance)),
            self.row("Speed", units::speed(readout.velocity.length())),
            self.row("Climb", climb.map(units::speed)),
        ]
    }

    pub(super) fn throttle(&self) -> Section {
        let (full, empty) = if self.console.is_ascii() { ("#", "-") } else { ("━", "─") };
        let filled = ((self.console.throttle - 0.005) * self.width as f64).ceil() as usize;
        let bar = [full.repeat(filled).fg(ACCENT), empty.repeat(self.width - filled).fg(RULE)];
        vec![self.row("Throttle", units::percent(self.console.throttle)), Line::from_iter(bar)]
    }

    /// The instruments for an orbit or for the ground, whichever the ship has to do with.
    pub(super) fn regime(&self, with_diagram: bool) -> Section {
        let (heading, diagram, figures) = match self.readout.regime {
            Regime::Orbit { body, conic, fate } => {
                let diagram = with_diagram.then(|| self.orbit_diagram(body, &conic));
                (self.fate(fate), diagram, self.orbit(body, &conic, fate))
            }
            Regime::Ground { up, depth } => {
                let diagram = with_diagram.then(|| self.horizon(up));
                (self.heading("HORIZON", LABEL), diagram, self.ground(up, depth))
            }
            Regime::Open => return Vec::new(),
        };
        [vec![heading], diagram.unwrap_or_default(), figures].concat()
    }

    /// It is an alarm only if nothing is going to catch the ship.
    fn fate(&self, fate: Fate) -> Line<'static> {
        let is_minded = self.readout.flight.assist || self.console.autopilot.is_some();
        let warning = if is_minded { TEXT } else { DANGER };
        match fate {
            Fate::Orbit => self.heading("ORBIT", ACCENT),
            Fate::Escape => self.heading("ESCAPE", TEXT),
            Fate::Graze => self.heading("GRAZING", warning),
            Fate::Impact => self.heading("IMPACT", warning),
        }
    }

    fn orbit(&self, body: &Body, conic: &Conic, fate: Fate) -> Section {
        /// An orbit rounder than this has no apsis worth waiting for.
        const ROUND: f64 = 0.004;
        let height = |distance: f64| units::distance(distance - body.radius);
        let returns = |_: &f64| conic.apoapsis().is_some_and(|apoapsis| apoapsis < body.reach);
        let (to_high, to_low) =
            (conic.time_to_apoapsis().filter(returns), conic.time_to_periapsis());
        let next = match (to_high, to_low) {
            _ if conic.eccentricity() < ROUND => self.colored_row("Shape", "circular", ACCENT),
            (Some(high), Some(low)) if high < low => self.row("Apo in", units::duration(high)),
            _ if fate == Fate::Impact => {
                self.row("Hit in", conic.time_to_fall_to(body.radius).map(units::duration))
            }
            _ => self.row(
                "Peri in",
                to_low
                    .filter(|_| to_high.is_some() || conic.true_anomaly() < 0.0)
                    .map(units::duration),
            ),
        };
        vec![
            self.row("Apo", conic.apoapsis().filter(returns).map(height)),
            self.row("Peri", height(conic.periapsis())),
            self.row("Period", conic.period().filter(returns).map(units::duration)),
            next,
        ]
    }

    fn ground(&self, up: DVec3, depth: Option<f64>) -> Section {
        let pitch = self.readout.flight.ship.nose().dot(up).clamp(-1.0, 1.0).asin().to_degrees();
        let level = self.readout.velocity.reject_from_normalized(up).length();
        let rows = [
            self.row("Pitch", format!("{} deg", pitch.round() as i32)),
            self.row("Ground", units::speed(level)),
        ];
        rows.into_iter()
            .chain(depth.map(|depth| self.row("Depth", units::distance(depth))))
            .collect()
    }
}
