//! The sections that say where the ship is and how it moves.

use glam::DVec3;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{CIRCULAR_ECCENTRICITY, Panel, Room, Section};
use crate::flight::{Conic, ConicOutcome};
use crate::text::{describe_kind, units};
use crate::ui::readout::Regime;
use crate::ui::theme::{ACCENT, DANGER, LABEL, RULE, TARGET, TEXT};
use crate::universe::Body;

impl Panel<'_> {
    /// The nearest body. Its name has the target's colour if it is the target.
    pub(super) fn here(&self) -> Section {
        let Some(state) = self.readout.nearest else {
            return vec![self.heading("Deep void", TEXT)];
        };
        let color = if self.readout.is_target_here() { TARGET } else { TEXT };
        let survey = self.readout.survey.as_ref();
        let survey =
            survey.map(|progress| self.spread("Found".fg(LABEL), progress.clone().fg(TEXT)));
        [self.heading(&state.body.name, color), describe_kind(state.body).fg(LABEL).into()]
            .into_iter()
            .chain(survey)
            .collect()
    }

    /// What the view has closed in on.
    pub(super) fn subject(&self) -> Section {
        let Some((name, kind)) = self.readout.subject else { return Vec::new() };
        let heading = (self.room < Room::Tight).then(|| self.heading("IN VIEW", LABEL));
        let name = (!name.is_empty()).then(|| name.to_owned().fg(ACCENT).into());
        heading.into_iter().chain(name).chain([kind.to_owned().fg(TEXT).into()]).collect()
    }

    pub(super) fn motion(&self) -> Section {
        let (readout, ship) = (self.readout, &self.readout.flight.ship);
        let is_at_a_port = matches!(readout.regime, Regime::Port(_));
        let is_low_by_hand =
            matches!(readout.regime, Regime::Ground { .. }) && readout.is_flying_by_hand();
        let below = readout.nearest.filter(|_| {
            (readout.has_all_readings || is_low_by_hand && self.room < Room::Tight)
                && !readout.flight.is_cruising()
                && !is_at_a_port
        });
        let climb = below.map(|state| {
            (ship.velocity - state.velocity)
                .dot((ship.position - state.position).normalize_or_zero())
        });
        let rows = [
            readout
                .altitude
                .filter(|_| !is_at_a_port)
                .map(|metres| self.row("Height", units::distance(metres))),
            Some(self.row("Speed", units::speed(readout.velocity.length()))),
            climb.map(|rate| self.row("Climb", units::speed(rate))),
            Some(self.row("Throttle", units::percent(readout.helm.throttle))),
            (self.room < Room::Dense).then(|| self.throttle_bar()),
        ];
        rows.into_iter().flatten().collect()
    }

    fn throttle_bar(&self) -> Line<'static> {
        let (full, empty) = if self.is_ascii() { ("#", "-") } else { ("━", "─") };
        let filled = ((self.readout.helm.throttle - 0.005) * self.width as f64).ceil() as usize;
        Line::from_iter([
            full.repeat(filled).fg(ACCENT),
            empty.repeat(self.width - filled).fg(RULE),
        ])
    }

    /// The instruments for an orbit, for low flight or for docking, while the pilot has a use for them.
    pub(super) fn regime(&self) -> Section {
        let (readout, diagram_rows) = (self.readout, self.diagram_rows());
        let (heading, diagram, figures) = match readout.regime {
            Regime::Orbit { body, conic, outcome }
                if readout.is_flying_an_orbit(&conic, outcome) =>
            {
                // It has one row of figures more than the others.
                let diagram = diagram_rows.map(|rows| self.diagram(rows - 1).orbit(body, &conic));
                (self.outcome(outcome), diagram, self.orbit(body, &conic, outcome))
            }
            Regime::Ground { up, depth }
                if readout.has_all_readings || readout.is_flying_by_hand() =>
            {
                let diagram = diagram_rows.map(|rows| self.diagram(rows).horizon(up));
                (self.heading("HORIZON", LABEL), diagram, self.ground(up, depth))
            }
            Regime::Ground { depth: Some(depth), .. } => {
                return vec![self.row("Depth", units::distance(depth))];
            }
            Regime::Port(approach) => return self.docking(&approach, diagram_rows),
            Regime::Orbit { .. } | Regime::Ground { .. } | Regime::Open => return Vec::new(),
        };
        // The orbit is round the body whose gravity rules, and the height is over the nearest.
        let nearest = readout.nearest.map(|state| state.body.address);
        let ruling = readout
            .flight
            .surroundings()
            .reference
            .filter(|state| Some(state.body.address) != nearest);
        let name = ruling.map(|state| format!("of {}", state.body.name).fg(TEXT).into());
        let horizon = if self.room == Room::Ample { self.horizon_in_orbit() } else { Vec::new() };
        [vec![heading], Vec::from_iter(name), diagram.unwrap_or_default(), figures, horizon]
            .concat()
    }

    /// The horizon of the body below, for a panel that has room for it as well as for the orbit.
    fn horizon_in_orbit(&self) -> Section {
        let flight = self.readout.flight;
        let (Regime::Orbit { .. }, Some(below)) =
            (self.readout.regime, flight.surroundings().reference)
        else {
            return Vec::new();
        };
        let up = (flight.ship.position - below.position).normalize_or(DVec3::Y);
        let pitch = self.ground(up, None).swap_remove(0);
        [
            vec![Line::default(), self.heading("HORIZON", LABEL)],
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
        let countdown =
            |label, seconds: Option<f64>| Some(self.row(label, units::duration(seconds?)));
        let next = match (to_apoapsis, to_periapsis) {
            _ if conic.eccentricity() < CIRCULAR_ECCENTRICITY => {
                Some(self.colored_row("Shape", "circular", ACCENT))
            }
            (Some(high), Some(low)) if high < low => countdown("Top in", Some(high)),
            _ if outcome == ConicOutcome::Impact => {
                countdown("Hit in", conic.time_to_fall_to(body.radius))
            }
            _ => countdown(
                "Low in",
                to_periapsis.filter(|_| to_apoapsis.is_some() || conic.true_anomaly() < 0.0),
            ),
        };
        let has_room = self.room < Room::Tight;
        let rows = [
            conic.apoapsis().filter(returns).map(|distance| self.row("Highest", height(distance))),
            Some(self.row("Lowest", height(conic.periapsis()))),
            countdown("Lap", conic.period().filter(returns).filter(|_| has_room)),
            has_room
                .then(|| self.row("Tilt", format!("{:.0} deg", conic.inclination().to_degrees()))),
            next,
        ];
        rows.into_iter().flatten().collect()
    }

    fn ground(&self, up: DVec3, depth: Option<f64>) -> Section {
        let readout = self.readout;
        let pitch = readout.flight.ship.nose().dot(up).clamp(-1.0, 1.0).asin().to_degrees();
        let level = readout.velocity.reject_from_normalized(up).length();
        let rows = [
            Some(self.row("Pitch", format!("{} deg", pitch.round() as i32))),
            (readout.has_all_readings || readout.flight.assist.is_off())
                .then(|| self.row("Ground", units::speed(level))),
            depth.map(|depth| self.row("Depth", units::distance(depth))),
        ];
        rows.into_iter().flatten().collect()
    }
}
