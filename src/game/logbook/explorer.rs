//! Noticing discoveries, and putting into words what is true of them.

use std::collections::HashSet;
use std::f64::consts::TAU;

use super::{Deed, Entry};
use crate::flight::{Flight, Status};
use crate::game::Code;
use crate::ui::{kind_of, units};
use crate::universe::{Address, Body, Fix, Kind, Marvel, Site, Wonder};

/// Heights in radii at which a world, and a star, have been reached.
const NEAR_A_WORLD: f64 = 3.0;
const NEAR_A_STAR: f64 = 9.0;
/// The depths of sea, in metres, in which there are both reefs and swimmers; and the height over
/// the bed from which they can be seen.
const LIVING_DEPTHS: std::ops::Range<f64> = 11.0..60.0;
const SIGHT: f64 = 20.0;
/// In its sizes: the distance from which a landmark has been seen.
const NEAR_A_LANDMARK: f64 = 3.0;

/// It notices each thing once. Whether a pilot has logged that before is for the logbook to say.
#[derive(Default)]
pub(in crate::game) struct Explorer {
    noticed: HashSet<(Deed, Address)>,
}

impl Explorer {
    pub(in crate::game) fn look(&mut self, flight: &Flight) -> Vec<Entry> {
        let Some(fix) = flight.surroundings().reference else { return Vec::new() };
        let Some(site) = flight.locale().site(fix.body.address.sector) else { return Vec::new() };
        let sight = Sight { flight, fix, site };
        let deeds = [Deed::Reached, Deed::Landed, Deed::Dived, Deed::Life, Deed::Wonder];
        let entries = deeds.into_iter().filter_map(|deed| {
            let subject = if deed == Deed::Wonder {
                Address::star(site.system.sector)
            } else {
                fix.body.address
            };
            let is_new = !self.noticed.contains(&(deed, subject)) && sight.shows(deed);
            (is_new && self.noticed.insert((deed, subject))).then(|| sight.entry(deed))
        });
        entries.collect()
    }
}

/// An entry for wherever the ship is.
pub(super) fn bookmark(flight: &Flight) -> Entry {
    let (name, facts) = match flight.surroundings().reference {
        Some(fix) => {
            let height = units::distance(fix.altitude_of(flight.ship.position, flight.time()));
            let facts = format!("{height} over the {} at {}.", kind_of(fix.body), fix.body.address);
            (format!("near {}", fix.body.name), facts)
        }
        None => ("open space".into(), format!("Between the stars, in sector {}.", flight.sector())),
    };
    Entry {
        deed: Deed::Bookmark,
        body: None,
        name,
        kind: "spot".into(),
        facts,
        spot: Code::of(flight),
    }
}

/// The ship, its reference body, and that body's system.
struct Sight<'a> {
    flight: &'a Flight,
    fix: Fix<'a>,
    site: &'a Site,
}

impl Sight<'_> {
    fn shows(&self, deed: Deed) -> bool {
        let (flight, body) = (self.flight, self.fix.body);
        match deed {
            _ if matches!(flight.status(), Status::Crashed(..)) => false,
            Deed::Reached => {
                self.height()
                    < body.radius * if body.kind == Kind::Star { NEAR_A_STAR } else { NEAR_A_WORLD }
            }
            Deed::Landed => flight.status() != Status::Flying,
            Deed::Dived => body.kind.has_sea() && self.height() < 0.0,
            Deed::Life => {
                body.kind.has_life()
                    && self.height() < 0.0
                    && LIVING_DEPTHS.contains(&-self.elevation())
                    && self.height() - self.elevation() < SIGHT
            }
            Deed::Wonder => self.site.system.wonder.is_some_and(|wonder| self.shows_wonder(wonder)),
            Deed::Bookmark => false,
        }
    }

    fn shows_wonder(&self, wonder: Wonder) -> bool {
        let (flight, body) = (self.flight, self.fix.body);
        match wonder {
            Wonder::TwinSuns(_) => body.kind == Kind::Star && self.shows(Deed::Reached),
            Wonder::LoneWorld(_) => self.shows(Deed::Reached),
            Wonder::GlowingReef(world) => body.address == world && self.shows(Deed::Life),
            Wonder::Adrift(_) | Wonder::Standing(..) => flight
                .locale()
                .landmark(body.address.sector, flight.time())
                .is_some_and(|landmark| {
                    landmark.middle().distance(flight.ship.position)
                        < NEAR_A_LANDMARK * landmark.size
                }),
        }
    }

    fn entry(&self, deed: Deed) -> Entry {
        let (body, spot) = (self.fix.body, Code::of(self.flight));
        if let (Deed::Wonder, Some(wonder)) = (deed, self.site.system.wonder) {
            let (name, kind) =
                (wonder.marvel().title().into(), <&str>::from(wonder.marvel()).replace('-', " "));
            return Entry { deed, body: None, name, kind, facts: self.wonder(wonder), spot };
        }
        let (latitude, elevation) = (self.latitude(), units::distance(self.elevation().abs()));
        let facts = match deed {
            Deed::Reached if body.kind == Kind::Star => self.star(),
            Deed::Reached => self.world(),
            Deed::Landed => {
                let side = if self.elevation() < 0.0 { "below" } else { "above" };
                let datum = if body.kind.has_sea() { "sea level" } else { "the mean ground" };
                format!("Touched down at {latitude}, {elevation} {side} {datum}.")
            }
            Deed::Dived => format!("Went under at {latitude}, where the sea is {elevation} deep."),
            _ => format!(
                "Coral and kelp grow in its shallows, and turtles and sharks swim over them. Met at {latitude}, in {elevation} of water."
            ),
        };
        // The entry keeps the name that the body was generated with, for when it has no other.
        let name = self.flight.locale().universe().generated_name(body.address);
        Entry { deed, body: Some(body.address), name, kind: kind_of(body), facts, spot }
    }

    fn star(&self) -> String {
        let planets = counted(self.site.families().count() - 1, "planet");
        let belt = if self.site.system.belt.is_some() { " and a belt" } else { "" };
        format!("{} in radius, with {planets}{belt}.", units::distance(self.fix.body.radius))
    }

    fn world(&self) -> String {
        let body = self.fix.body;
        let is_its_moon = |other: &&Body| {
            other.address != body.address && Address { moon: 0, ..other.address } == body.address
        };
        let moons = self.site.system.bodies.iter().filter(is_its_moon).count();
        let has = [
            Some(if body.pressure.is_some() { "air" } else { "no air" }.into()),
            body.kind.has_sea().then(|| "seas".into()),
            body.rings.map(|_| "rings".into()),
            (moons > 0).then(|| counted(moons, "moon")),
        ];
        let mut has: Vec<String> = has.into_iter().flatten().collect();
        let last_two = has.split_off(has.len().saturating_sub(2));
        has.push(last_two.join(" and "));
        format!(
            "{} in radius, pulling {}, with {}. Its day lasts {}.",
            units::distance(body.radius),
            units::gravity(body.gravity()),
            has.join(", "),
            units::duration(TAU / body.angular_velocity().length()),
        )
    }

    fn wonder(&self, wonder: Wonder) -> String {
        let name = self.flight.locale().universe().generated_name(self.fix.body.address);
        let place = format!("the {} {name}", kind_of(self.fix.body));
        match wonder {
            Wonder::TwinSuns(way) => {
                format!("Two stars only {} apart.", units::distance(way.length()))
            }
            Wonder::LoneWorld(_) => format!("No sun has ever risen on {place}."),
            Wonder::GlowingReef(_) => format!(
                "The coral of {place} makes its own light. By night its coasts shine from orbit."
            ),
            Wonder::Adrift(ship) => format!(
                "A broken ship with a wheel {} across, adrift in a belt. Its beacons still burn.",
                units::distance(0.8 * ship.size)
            ),
            Wonder::Standing(_, landmark) => {
                let thing = match landmark.marvel {
                    Marvel::Monolith => "A black slab",
                    Marvel::Arch => "A span of red rock",
                    _ => "A tree in blossom",
                };
                format!(
                    "{thing} about {:.0}0 m high, at {} on {place}.",
                    landmark.size / 10.0,
                    self.latitude()
                )
            }
        }
    }

    /// Metres of the ship, and of the ground under it, above sea level.
    fn height(&self) -> f64 {
        self.fix.height_of(self.flight.ship.position)
    }

    fn elevation(&self) -> f64 {
        self.height() - self.fix.altitude_of(self.flight.ship.position, self.flight.time())
    }

    fn latitude(&self) -> String {
        let degrees = 90.0
            - (self.flight.ship.position - self.fix.position)
                .angle_between(self.fix.body.pole())
                .to_degrees();
        format!("{:.0} deg {}", degrees.abs(), if degrees < 0.0 { "south" } else { "north" })
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
