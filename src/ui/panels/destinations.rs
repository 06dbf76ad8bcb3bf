//! The panel sections for where the ship might go: the target, a signal and other pilots.

use ratatui::style::Stylize;

use super::{Panel, Room, Section};
use crate::flight::Target;
use crate::sim::SearchStage;
use crate::text::{describe_kind, units};
use crate::ui::readout::{Regime, TargetReadout};
use crate::ui::theme::{LABEL, PLAN, TARGET, pilot_color};
use crate::ui::{Peer, PeerKind};

impl Panel<'_> {
    /// A target that the ship is at has been described already.
    pub(super) fn target(&self) -> Section {
        let (readout, is_reading_a_clue) = (self.readout, self.readout.is_reading_a_clue());
        let is_shown = !readout.is_target_here()
            || readout.has_all_readings && self.room < Room::Dense
            || is_reading_a_clue;
        let Some(reading) = readout.target.filter(|_| is_shown) else { return Vec::new() };
        let mut lines =
            vec![self.heading("TARGET", LABEL), reading.target.name().to_owned().fg(TARGET).into()];
        if self.room < Room::Tight || is_reading_a_clue {
            lines.push(self.description(reading.target).fg(LABEL).into());
        }
        // A port and a signal each have a range of their own.
        let has_another_range = reading.target.as_body().is_none()
            && !reading.target.is_ship()
            && (matches!(readout.regime, Regime::Port(_))
                || readout.reception.is_some_and(|reception| reception.range.is_some()));
        if !has_another_range && !readout.is_target_here() {
            lines.extend(self.approach(reading));
        }
        let is_choosing = readout.trip.is_none()
            && !readout.flight.is_cruising()
            && !reading.target.is_reached(readout.flight);
        if self.room < Room::Dense && (readout.has_all_readings || is_choosing || is_reading_a_clue)
        {
            lines.extend(self.facts(reading.target));
        }
        lines
    }

    fn approach(&self, reading: TargetReadout) -> Section {
        /// Within this distance of a ship or a station, the pilot may be closing on it by hand.
        const RENDEZVOUS_M: f64 = 5e3;
        let (readout, flight) = (self.readout, self.readout.flight);
        let mut lines = vec![self.row("Range", units::distance(reading.range))];
        let is_rendezvous = reading.target.as_body().is_none()
            && reading.range < RENDEZVOUS_M
            && readout.is_flying_by_hand();
        if (is_rendezvous || readout.has_all_readings)
            && !flight.is_cruising()
            && self.room < Room::Tight
        {
            let label = if reading.closing < -0.5 { "Leaving" } else { "Closing" };
            lines.push(self.row(label, units::speed(reading.closing.abs())));
        }
        let is_under_way = readout.trip.is_some() || readout.helm.throttle > 0.0;
        match readout.encounter.filter(|_| readout.is_planning()) {
            Some(encounter) => {
                lines.push(
                    self.row(
                        "Closest",
                        units::distance(encounter.clearance(reading.target).max(0.0)),
                    ),
                );
                lines.push(self.row("  in", units::duration(encounter.at.time - flight.time())));
            }
            None => {
                let seconds =
                    reading.seconds_to_arrive.filter(|_| is_under_way || readout.has_all_readings);
                lines.extend(seconds.map(|seconds| self.row("Arrive", units::duration(seconds))));
            }
        }
        lines
    }

    fn description(&self, target: &Target) -> String {
        let is_local = self
            .readout
            .nearest
            .is_some_and(|nearest| nearest.body.address.sector == target.sector());
        match (target.as_body(), target.world()) {
            _ if target.is_ship() => "ship".into(),
            (Some(body), _) if is_local => describe_kind(body),
            (Some(body), _) => format!("far {}", describe_kind(body)),
            (None, Some(_)) if target.as_station().is_some() => "station".into(),
            (None, Some(world)) if world.name == target.name() => describe_kind(world),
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
        let heading = self.heading("SIGNAL", PLAN);
        let strength =
            self.colored_row("Strength", &format!("{:.1}%", 100.0 * reception.strength), PLAN);
        let way = reception
            .range
            .map_or(stage.fg(LABEL).into(), |range| self.row("Range", units::distance(range)));
        match self.room {
            // The strength would give away the world that the clue describes, so it has none to show.
            _ if self.readout.is_reading_a_clue() => vec![heading, way],
            Room::Tight if reception.range.is_some() => vec![heading, way],
            Room::Tight => vec![heading, strength],
            _ => vec![heading, strength, way],
        }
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
            self.row("Ground", units::distance(height)),
            row("Surface", !is_sea, ["land", "sea"]),
            row("Light", is_day, ["day", "night"]),
        ])
    }

    fn facts(&self, target: &Target) -> Section {
        match target.as_body() {
            Some(body) => vec![
                self.row("Radius", units::distance(body.radius)),
                self.row("Gravity", units::gravity(body.gravity())),
                self.row("Air", if body.pressure.is_some() { "yes" } else { "none" }.to_owned()),
            ],
            None if target.is_grounded() && !target.is_ship() => {
                self.site_facts(target).unwrap_or_default()
            }
            None => Vec::new(),
        }
    }

    /// The nearest other pilots. If there are none, it gives the nearest ships that are parked in this system.
    pub(super) fn pilots(&self) -> Section {
        /// Further than this, a pilot's place says more than their range.
        const MAX_RANGE_M: f64 = 1e4;
        let of_kind = |kind| Vec::from_iter(self.peers.iter().filter(|peer| peer.kind == kind));
        let (title, peers) = match of_kind(PeerKind::Flying) {
            flying if flying.is_empty() => ("PARKED", of_kind(PeerKind::Parked)),
            flying => ("PILOTS", flying),
        };
        if peers.is_empty() {
            return Vec::new();
        }
        let count = match self.room {
            Room::Ample => 6,
            Room::Usual => 3,
            Room::Dense => 2,
            Room::Tight => 1,
        };
        let is_cut = peers.len() > count && peers[0].kind == PeerKind::Flying;
        let title = match peers.len() {
            _ if !is_cut => title.into(),
            Peer::MAX_FLYING.. => format!("MANY {title}"),
            count => format!("{count} {title}"),
        };
        let mut lines = vec![self.heading(&title, LABEL)];
        for peer in peers.into_iter().take(count) {
            let name = peer.call_sign.clone().fg(pilot_color(peer.color));
            match peer.position.distance(self.readout.flight.ship.position) {
                range if range < MAX_RANGE_M => {
                    lines.push(self.spread(name, units::distance(range).fg(LABEL)))
                }
                _ if self.room == Room::Tight => lines.push(name.into()),
                _ => lines.extend([name.into(), format!(" {}", peer.place).fg(LABEL).into()]),
            }
        }
        lines
    }
}
