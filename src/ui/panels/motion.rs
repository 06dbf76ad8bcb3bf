//! The sections that say where the ship is and how it moves.

use glam::DVec3;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{CIRCULAR_ECCENTRICITY, Panel, Section};
use crate::flight::{Conic, ConicOutcome};
use crate::text::{describe_kind, units};
use crate::ui::readout::Regime;
use crate::ui::theme::{ACCENT, DANGER, LABEL, RULE, TEXT};
use crate::universe::Body;

impl Panel<'_> {
    pub(super) fn nearest(&self) -> Section {
        let (name, kind) =
            self.readout.nearest.map_or(("nothing".into(), "deep void".into()), |state| {
                (state.body.name.clone(), describe_kind(state.body))
            });
        vec![self.heading("NEAREST", LABEL), name.fg(TEXT).into(), kind.fg(LABEL).into()]
    }

    pub(super) fn motion(&self) -> Section {
        let (readout, ship) = (self.readout, &self.readout.flight.ship);
        let is_at_a_port = matches!(readout.regime, Regime::Port(_));
        let below = readout.nearest.filter(|_| !readout.flight.is_cruising() && !is_at_a_port);
        let climb = below.map(|state| {
            (ship.velocity - state.velocity)
                .dot((ship.position - state.position).normalize_or_zero())
        });
        let is_low = matches!(readout.regime, Regime::Ground { .. });
        vec![
            self.row(if is_low { "Radar" } else { "Alt" }, readout.altitude.map(units::distance)),
            self.row("Speed", units::speed(readout.velocity.length())),
            self.row("Climb", climb.map(units::speed)),
        ]
    }

    pub(super) fn throttle(&self) -> Section {
        let (full, empty) = if self.is_ascii() { ("#", "-") } else { ("━", "─") };
        let filled = ((self.readout.helm.throttle - 0.005) * self.width as f64).ceil() as usize;
        let bar = [full.repeat(filled).fg(ACCENT), empty.repeat(self.width - filled).fg(RULE)];
        vec![self.row("Throttle", units::percent(self.readout.helm.throttle)), Line::from_iter(bar)]
    }

    /// The instruments for an orbit or for low flight, whichever the ship is in.
    pub(super) fn regime(&self, diagram_rows: Option<u16>) -> Section {
        let (heading, diagram, figures) = match self.readout.regime {
            Regime::Orbit { body, conic, outcome } => {
                // It has one row of figures more than the others.
                let diagram = diagram_rows.map(|rows| self.diagram(rows - 1).orbit(body, &conic));
                (self.outcome(outcome), diagram, self.orbit(body, &conic, outcome))
            }
            Regime::Ground { up, depth } => {
                let diagram = diagram_rows.map(|rows| self.diagram(rows).horizon(up));
                (self.heading("HORIZON", LABEL), diagram, self.ground(up, depth))
            }
            Regime::Port(approach) => return self.docking(&approach, diagram_rows),
            Regime::Open => return Vec::new(),
        };
        // The orbit is round the body whose gravity rules, and the altitude is over the nearest.
        let nearest = self.readout.nearest.map(|state| state.body.address);
        let ruling = self
            .readout
            .flight
            .surroundings()
            .reference
            .filter(|state| Some(state.body.address) != nearest);
        let name = ruling.map(|state| format!("of {}", state.body.name).fg(TEXT).into());
        [vec![heading], Vec::from_iter(name), diagram.unwrap_or_default(), figures].concat()
    }

    /// The horizon of the body below, for a panel that has room for it as well as for the orbit.
    pub(super) fn horizon_in_orbit(&self) -> Section {
        let flight = self.readout.flight;
        let (Regime::Orbit { .. }, Some(below)) =
            (self.readout.regime, flight.surroundings().reference)
        else {
            return Vec::new();
        };
        let up = (flight.ship.position - below.position).normalize_or(DVec3::Y);
        let pitch = self.ground(up, None).swap_remove(0);
        [
            vec![self.heading("HORIZON", LABEL)],
            self.diagram(self.width as u16 / 2).horizon(up),
            vec![pitch],
        ]
        .concat()
    }

    /// The heading that says where the orbit leads. It is red only if nothing will save the ship.
    fn outcome(&self, outcome: ConicOutcome) -> Line<'static> {
        let is_controlled = !self.readout.flight.assist.is_off() || self.readout.trip.is_some();
        let warning = if is_controlled { TEXT } else { DANGER };
        match outcome {
            ConicOutcome::Orbit => self.heading("ORBIT", ACCENT),
            ConicOutcome::Escape => self.heading("ESCAPE", TEXT),
            ConicOutcome::Graze => self.heading("GRAZING", warning),
            ConicOutcome::Impact => self.heading("IMPACT", warning),
        }
    }

    fn orbit(&self, body: &Body, conic: &Conic, outcome: ConicOutcome) -> Section {
        let height = |distance: f64| units::distance(distance - body.radius);
        let returns = |_: &f64| conic.apoapsis().is_some_and(|apoapsis| apoapsis < body.reach);
        let (to_apoapsis, to_periapsis) =
            (conic.time_to_apoapsis().filter(returns), conic.time_to_periapsis());
        let next = match (to_apoapsis, to_periapsis) {
            _ if conic.eccentricity() < CIRCULAR_ECCENTRICITY => {
                self.colored_row("Shape", "circular", ACCENT)
            }
            (Some(high), Some(low)) if high < low => self.row("Apo in", units::duration(high)),
            _ if outcome == ConicOutcome::Impact => {
                self.row("Hit in", conic.time_to_fall_to(body.radius).map(units::duration))
            }
            _ => self.row(
                "Peri in",
                to_periapsis
                    .filter(|_| to_apoapsis.is_some() || conic.true_anomaly() < 0.0)
                    .map(units::duration),
            ),
        };
        vec![
            self.row("Apo", conic.apoapsis().filter(returns).map(height)),
            self.row("Peri", height(conic.periapsis())),
            self.row("Period", conic.period().filter(returns).map(units::duration)),
            self.row("Incl", format!("{:.0} deg", conic.inclination().to_degrees())),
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
