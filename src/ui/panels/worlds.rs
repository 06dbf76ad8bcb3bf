//! The list of the local system's bodies, outward from its centre.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Panel, Room, Section};
use crate::flight::Target;
use crate::text::units;
use crate::ui::theme::{LABEL, TARGET, TEXT};
use crate::universe::{Address, Body, BodyState};

impl Panel<'_> {
    /// Gives the fullest list that fits in so many `rows`. If that would be too short to be of use, the list is longer than
    /// they are, so that the rest of the panel makes room.
    pub(super) fn worlds(&self, rows: usize) -> Section {
        const MIN_BODIES: usize = 6;
        let (flight, nearest) = (self.readout.flight, self.nearest_address());
        let Some(system) =
            nearest.and_then(|address| flight.neighbourhood().system_in(address.sector))
        else {
            return Vec::new();
        };
        let mut bodies: Vec<BodyState> = system.locate_all(flight.time()).collect();
        if bodies.len() < 2 {
            return Vec::new();
        }
        let (target, is_reading_a_clue) = (self.target_address(), self.readout.is_reading_a_clue());
        let unit = if is_reading_a_clue { "size km" } else { "km" };
        let heading = Panel { width: self.width - unit.len() - 1, ..*self }
            .heading("WORLDS", LABEL)
            + format!(" {unit}").fg(LABEL);
        let list = |bodies: &[BodyState], has_kinds: bool| -> Section {
            let lines = bodies
                .iter()
                .flat_map(|state| self.world(state, has_kinds))
                .flat_map(|line| self.folded(line));
            [heading.clone()].into_iter().chain(lines).collect()
        };
        let mut lines = list(&bodies, is_reading_a_clue);
        if lines.len() <= rows {
            if let Some(diagram_rows) = self
                .diagram_rows()
                .filter(|&more| self.room == Room::Ample && lines.len() + usize::from(more) <= rows)
            {
                lines.splice(1..1, self.diagram(diagram_rows).system(system));
            }
            return lines;
        }
        let is_planet = |state: &BodyState| state.body.is_planet();
        if is_reading_a_clue {
            // A clue compares the planets, so the others are the first to go.
            let planets = Vec::from_iter(bodies.iter().copied().filter(is_planet));
            let with_kinds = list(&planets, true);
            if with_kinds.len() <= rows || self.room != Room::Tight {
                return with_kinds;
            }
            bodies = planets;
        }
        let is_of_interest =
            |planet| [nearest, target].iter().flatten().any(|address| address.planet == planet);
        bodies.retain(|state| {
            !state.body.address.is_moon() || is_of_interest(state.body.address.planet)
        });
        let index_of =
            |address| bodies.iter().position(|state| Some(state.body.address) == address);
        let middle = index_of(target).or(index_of(nearest)).unwrap_or(0);
        let around_the_target = |count: usize| {
            list(
                &bodies[middle.saturating_sub(count / 2).min(bodies.len() - count)..][..count],
                false,
            )
        };
        let least = match self.room {
            Room::Tight => 1,
            Room::Dense => bodies.len().min(MIN_BODIES / 2),
            _ => MIN_BODIES.min(bodies.len()),
        };
        (least..=bodies.len())
            .rev()
            .map(around_the_target)
            .find(|lines| lines.len() <= rows)
            .unwrap_or_else(|| around_the_target(least))
    }

    /// A name that leaves no room for its range goes without.
    fn world(&self, state: &BodyState, has_kind: bool) -> Section {
        const HERE_RADII: f64 = 12.0;
        let (body, address) = (state.body, Some(state.body.address));
        let indent = if body.address.is_moon() { " " } else { "" };
        let name = format!("{indent}{}", body.name).fg(if address == self.target_address() {
            TARGET
        } else {
            TEXT
        });
        if has_kind {
            return vec![
                self.spread(name, self.companions(body).fg(LABEL)),
                self.spread(
                    body.kind.label().replace('-', " ").fg(LABEL),
                    format!("{:.1}", body.radius / 1e3).fg(LABEL),
                ),
            ];
        }
        if self.readout.is_reading_a_clue() {
            return vec![self.spread(name, format!("{:.1}", body.radius / 1e3).fg(LABEL))];
        }
        let height = state.height_of(self.readout.flight.ship.position);
        let range = match address == self.nearest_address() && height < HERE_RADII * body.radius {
            true => "here".into(),
            false => units::rough_kilometres(height),
        };
        vec![if name.width() + range.len() < self.width {
            self.spread(name, range.fg(LABEL))
        } else {
            Line::from(name)
        }]
    }

    /// The rings and the moons by which a clue may tell a planet. Moons are left out unless the clue is about one.
    fn companions(&self, planet: &Body) -> String {
        let Address { sector, planet: number, .. } = planet.address;
        let are_wanted = !planet.address.is_moon()
            && self.readout.helm.signal.is_some_and(|signal| signal.source.body.is_moon());
        let system = self.readout.flight.neighbourhood().system_in(sector).filter(|_| are_wanted);
        let bodies = system.into_iter().flat_map(|placed| &placed.system.bodies);
        let is_its_moon = |body: &&Body| body.address.is_moon() && body.address.planet == number;
        let moons = match bodies.filter(is_its_moon).count() {
            0 => None,
            1 => Some("1 moon".into()),
            count => Some(format!("{count} moons")),
        };
        Vec::from_iter(planet.rings.map(|_| String::from("rings")).into_iter().chain(moons))
            .join(", ")
    }

    fn nearest_address(&self) -> Option<Address> {
        self.readout.nearest.map(|state| state.body.address)
    }

    pub(super) fn target_address(&self) -> Option<Address> {
        self.readout.helm.target.as_ref().and_then(Target::world).map(|body| body.address)
    }
}
