//! The panel sections for where the ship might go: the target, the bodies of the system and other pilots.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Panel, Section};
use crate::flight::Target;
use crate::sim::SearchStage;
use crate::text::{describe_kind, units};
use crate::ui::Peer;
use crate::ui::theme::{LABEL, PLAN, TARGET, TEXT, pilot_color};
use crate::universe::BodyState;

impl Panel<'_> {
    pub(super) fn target(&self) -> Section {
        let Some(reading) = self.readout.target else { return Vec::new() };
        let mut lines = vec![
            self.heading("TARGET", LABEL),
            reading.target.name().to_owned().fg(TARGET).into(),
            self.description(reading.target).fg(LABEL).into(),
            self.row("Range", units::distance(reading.range)),
            self.row("Closing", units::speed(reading.closing)),
            self.row("Arrive", reading.seconds_to_arrive.map(units::duration)),
        ];
        if let Some(encounter) = self.readout.encounter {
            let clearance = encounter.clearance(reading.target).max(0.0);
            lines.pop();
            lines.push(self.row("Closest", units::distance(clearance)));
            lines.push(
                self.row("  in", units::duration(encounter.at.time - self.readout.flight.time())),
            );
        }
        lines
    }

    pub(super) fn target_in_brief(&self) -> Section {
        let mut lines = self.target().into_iter();
        [lines.next(), lines.next(), lines.nth(1)].into_iter().flatten().collect()
    }

    fn description(&self, target: &Target) -> String {
        let is_local = self
            .readout
            .nearest
            .is_some_and(|nearest| nearest.body.address.sector == target.sector());
        match (target.as_body(), target.world()) {
            _ if target.is_ship() => "pilot".into(),
            (Some(body), _) if is_local => describe_kind(body),
            (Some(body), _) => format!("far {}", describe_kind(body)),
            (None, Some(_)) if target.as_station().is_some() => "station".into(),
            (None, Some(world)) => format!("at {}", world.name),
            (None, None) => if target.is_in_a_belt() { "in a belt" } else { "in space" }.into(),
        }
    }

    pub(super) fn signal(&self) -> Section {
        let Some(reception) = self.readout.reception else { return Vec::new() };
        let stage = match (reception.stage, reception.bearing) {
            (SearchStage::OtherSystem, _) => "another system",
            (SearchStage::SameSystem, None) => "read the clue",
            (SearchStage::SameSystem, Some(_)) => "this system",
            (SearchStage::Near, _) => "follow the ring",
            (SearchStage::InSight, _) => "very close",
        };
        vec![
            self.heading("SIGNAL", PLAN),
            self.colored_row("Strength", &format!("{:.1}%", 100.0 * reception.strength), PLAN),
            reception
                .range
                .map_or(stage.fg(LABEL).into(), |range| self.row("Range", units::distance(range))),
        ]
    }

    /// Whether the pilot has to tell the system's worlds apart, so that their kinds matter more than their ranges.
    pub(super) fn is_reading_a_clue(&self) -> bool {
        self.readout.reception.is_some_and(|reception| reception.bearing.is_none())
    }

    /// What it is like at a spot on a world.
    fn site_facts(&self, site: &Target) -> Option<Section> {
        let flight = self.readout.flight;
        let (world, position) = (site.body_state(flight)?, site.pose(flight).position);
        let is_sea = world.body.kind.has_sea()
            && world.altitude_of(position, flight.time()) > world.height_of(position);
        let is_day =
            (site.primary_position(flight)? - world.position).dot(position - world.position) > 0.0;
        let row = |label, is_good, [good, bad]: [&str; 2]| {
            if is_good {
                self.row(label, good.to_owned())
            } else {
                self.colored_row(label, bad, TARGET)
            }
        };
        let up = (position - world.position).normalize();
        let latitude = up.dot(world.body.pole()).clamp(-1.0, 1.0).asin().to_degrees();
        let height = world.height_of(position) - world.altitude_of(position, flight.time());
        Some(vec![
            self.row(
                "Latitude",
                format!("{:.0} {}", latitude.abs(), if latitude < 0.0 { "S" } else { "N" }),
            ),
            self.row("Height", units::distance(height)),
            row("Surface", !is_sea, ["land", "sea"]),
            row("Light", is_day, ["day", "night"]),
        ])
    }

    pub(super) fn facts(&self) -> Section {
        if let Some(site) = self
            .readout
            .helm
            .target
            .as_ref()
            .filter(|target| target.is_grounded() && !target.is_ship())
        {
            return self.site_facts(site).unwrap_or_default();
        }
        let Some(body) = self.readout.helm.target.as_ref().and_then(Target::as_body) else {
            return Vec::new();
        };
        vec![
            self.row("Radius", units::distance(body.radius)),
            self.row("Gravity", units::gravity(body.gravity())),
            self.row("Air", if body.pressure.is_some() { "yes" } else { "none" }.to_owned()),
        ]
    }

    /// Lists as many of the nearest other pilots as fit under the target in a panel with this many `rows`.
    pub(super) fn peers(&self, peers: &[Peer], rows: u16) -> Section {
        const ROWS_ABOVE_LIST: u16 = 14;
        /// Further than this, a pilot's place says more than their range.
        const MAX_RANGE_M: f64 = 1e4;
        let lines = peers
            .iter()
            .take(usize::from(rows.saturating_sub(ROWS_ABOVE_LIST) / 2))
            .flat_map(|peer| {
                let range = peer.position.distance(self.readout.flight.ship.position);
                let place = if range < MAX_RANGE_M {
                    format!("{} off", units::distance(range))
                } else {
                    peer.place.clone()
                };
                [
                    peer.call_sign.clone().fg(pilot_color(peer.color)).into(),
                    format!(" {place}").fg(LABEL).into(),
                ]
            });
        [self.heading("PILOTS", LABEL), self.row("Others", peers.len().to_string())]
            .into_iter()
            .chain(lines)
            .collect()
    }

    /// Lists the bodies of the local system outward from its centre, in at most `rows` lines. If they do
    /// not all fit, the moons of distant planets are left out, and then the outermost planets.
    pub(super) fn system(&self, rows: usize) -> Section {
        const MIN_ROWS: usize = 4;
        const MAX_KIND_CHARS: usize = 9;
        let unit = if self.is_reading_a_clue() { "" } else { " km" };
        let (flight, nearest) =
            (self.readout.flight, self.readout.nearest.map(|state| state.body.address));
        let system = nearest.and_then(|address| flight.neighbourhood().system_in(address.sector));
        let mut bodies: Vec<BodyState> =
            system.iter().flat_map(|system| system.locate_all(flight.time())).collect();
        if bodies.len() < 2 || rows < MIN_ROWS {
            return Vec::new();
        }
        let target =
            self.readout.helm.target.as_ref().and_then(Target::world).map(|body| body.address);
        if bodies.len() >= rows {
            let is_of_interest =
                |planet| [nearest, target].iter().flatten().any(|address| address.planet == planet);
            bodies.retain(|state| {
                !state.body.address.is_moon() || is_of_interest(state.body.address.planet)
            });
        }
        let line = |state: &BodyState| {
            let address = Some(state.body.address);
            let range = match address == nearest {
                _ if self.is_reading_a_clue() => {
                    state.body.kind.label().chars().take(MAX_KIND_CHARS).collect()
                }
                true => "here".into(),
                false => units::rough_kilometres(state.height_of(flight.ship.position)),
            };
            let indent = if state.body.address.is_moon() { " " } else { "" };
            let name = self.fitted(&format!("{indent}{}", state.body.name), range.len());
            Line::from_iter([
                name.fg(if address == target { TARGET } else { TEXT }),
                range.fg(LABEL),
            ])
        };
        let heading = Panel { width: self.width - unit.len(), ..*self }.heading("SYSTEM", LABEL)
            + unit.fg(LABEL);
        let diagram_rows = self.width / 2;
        let diagram = system
            .filter(|_| rows > bodies.len() + diagram_rows)
            .map(|system| self.diagram(diagram_rows as u16).system(system));
        [heading]
            .into_iter()
            .chain(diagram.unwrap_or_default())
            .chain(bodies.iter().map(line))
            .take(rows)
            .collect()
    }
}
