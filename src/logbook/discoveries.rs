//! Detects discoveries, and writes their logbook entries.

use std::collections::HashSet;
use std::f64::consts::TAU;

use super::{Entry, EntryKind};
use crate::flight::{Flight, Status};
use crate::places::{Place, ShareCode};
use crate::text::{describe_kind, units};
use crate::universe::{
    Address, Body, BodyKind, BodyState, PlacedSystem, SignalSource, Trail, Wonder, WonderKind,
    sea_habitat,
};

/// A body has been reached below these heights, in its own radii.
const WORLD_REACHED_RADII: f64 = 3.0;
const STAR_REACHED_RADII: f64 = 9.0;
const REMNANT_REACHED_RADII: f64 = 20.0;
/// Life can be seen from this far above the sea bed.
const LIFE_VISIBLE_M: f64 = 20.0;
/// A landmark has been found within this many times its own size.
const LANDMARK_SEEN_SIZES: f64 = 3.0;

/// Reports each thing once in a game. The store knows whether the pilot logged it in an earlier one.
#[derive(Default)]
pub(crate) struct DiscoveryDetector {
    reported: HashSet<(EntryKind, Address)>,
}

impl DiscoveryDetector {
    /// Returns an entry for each thing that the ship has newly found.
    pub(crate) fn detect(&mut self, flight: &Flight) -> Vec<Entry> {
        let Some(reference) = flight.surroundings().reference else { return Vec::new() };
        let Some(placed) = flight.neighbourhood().system_in(reference.body.address.sector) else {
            return Vec::new();
        };
        let situation = Situation { flight, reference, placed };
        let kinds = [
            EntryKind::Reached,
            EntryKind::Landed,
            EntryKind::Dived,
            EntryKind::Life,
            EntryKind::Wonder,
        ];
        let entries = kinds.into_iter().filter_map(|kind| {
            let subject = if kind == EntryKind::Wonder {
                Address::star(placed.system.sector)
            } else {
                reference.body.address
            };
            let is_new = !self.reported.contains(&(kind, subject)) && situation.has_found(kind);
            (is_new && self.reported.insert((kind, subject))).then(|| situation.entry(kind))
        });
        entries.collect()
    }
}

/// A bookmark of the ship's present spot.
pub(super) fn bookmark(flight: &Flight) -> Entry {
    let (name, facts) = match flight.surroundings().reference {
        Some(reference) => {
            let height =
                units::distance(reference.altitude_of(flight.ship.position, flight.time()));
            let facts = format!(
                "{height} over the {} at {}.",
                describe_kind(reference.body),
                reference.body.address
            );
            (format!("near {}", reference.body.name), facts)
        }
        None => ("open space".into(), format!("Between the stars, in sector {}.", flight.sector())),
    };
    Entry {
        kind: EntryKind::Bookmark,
        body: None,
        name,
        category: "spot".into(),
        facts,
        spot: ShareCode::of(flight),
    }
}

/// The ship, its reference body, and that body's system.
struct Situation<'a> {
    flight: &'a Flight,
    reference: BodyState<'a>,
    placed: &'a PlacedSystem,
}

impl Situation<'_> {
    fn has_found(&self, kind: EntryKind) -> bool {
        let (flight, body) = (self.flight, self.reference.body);
        match kind {
            _ if matches!(flight.status(), Status::Crashed(..)) => false,
            EntryKind::Reached => {
                let radii = match body.kind {
                    BodyKind::Star => STAR_REACHED_RADII,
                    BodyKind::BlackHole | BodyKind::Pulsar => REMNANT_REACHED_RADII,
                    _ => WORLD_REACHED_RADII,
                };
                self.height() < radii * body.radius
            }
            EntryKind::Landed => matches!(flight.status(), Status::Landed(_)),
            EntryKind::Dived => body.kind.has_sea() && self.height() < 0.0,
            EntryKind::Life => {
                body.kind.has_life()
                    && self.height() < 0.0
                    && sea_habitat::is_rich_in_life(-self.elevation() as f32)
                    && self.height() - self.elevation() < LIFE_VISIBLE_M
            }
            EntryKind::Wonder => {
                self.placed.system.wonder.is_some_and(|wonder| self.has_found_wonder(wonder))
            }
            EntryKind::Bookmark
            | EntryKind::Species
            | EntryKind::Landmark
            | EntryKind::Sight
            | EntryKind::Trail
            | EntryKind::Woken => false,
        }
    }

    fn has_found_wonder(&self, wonder: Wonder) -> bool {
        let (flight, body) = (self.flight, self.reference.body);
        match wonder {
            Wonder::TwinSuns(_) => {
                body.kind == BodyKind::Star && self.has_found(EntryKind::Reached)
            }
            Wonder::LoneWorld(_) => self.has_found(EntryKind::Reached),
            Wonder::GlowingReef(world) => body.address == world && self.has_found(EntryKind::Life),
            Wonder::Adrift(_) | Wonder::Standing(..) => flight
                .neighbourhood()
                .landmark(body.address.sector, flight.time())
                .is_some_and(|landmark| {
                    landmark.centre().distance(flight.ship.position)
                        < LANDMARK_SEEN_SIZES * landmark.size
                }),
        }
    }

    fn entry(&self, kind: EntryKind) -> Entry {
        let (body, spot) = (self.reference.body, ShareCode::of(self.flight));
        if let (EntryKind::Wonder, Some(wonder)) = (kind, self.placed.system.wonder) {
            let (name, category) =
                (wonder.kind().title().into(), <&str>::from(wonder.kind()).replace('-', " "));
            return Entry {
                kind,
                body: None,
                name,
                category,
                facts: self.wonder_facts(wonder),
                spot,
            };
        }
        let (latitude, elevation) = (self.latitude(), units::distance(self.elevation().abs()));
        let facts = match kind {
            EntryKind::Reached if body.kind == BodyKind::Star => self.star_facts(),
            EntryKind::Reached if body.kind.is_remnant() => {
                format!(
                    "Only {} in radius, and pulling {} there.",
                    units::distance(body.radius),
                    units::gravity(body.gravity())
                )
            }
            EntryKind::Reached => self.world_facts(),
            EntryKind::Landed => {
                let side = if self.elevation() < 0.0 { "below" } else { "above" };
                let datum = if body.kind.has_sea() { "sea level" } else { "the mean ground" };
                format!("Touched down at {latitude}, {elevation} {side} {datum}.")
            }
            EntryKind::Dived => {
                format!("Went under at {latitude}, where the sea is {elevation} deep.")
            }
            _ => format!(
                "Coral and kelp grow in its shallows, and fish swim over them. Met at {latitude}, in {elevation} of water."
            ),
        };
        // The entry holds the generated name. The store replaces it with any name that a pilot has given.
        let name = self.flight.neighbourhood().universe().generated_name(body.address);
        Entry { kind, body: Some(body.address), name, category: describe_kind(body), facts, spot }
    }

    fn star_facts(&self) -> String {
        let planets = counted(self.placed.families().count() - 1, "planet");
        let belt = if self.placed.system.belt.is_some() { " and a belt" } else { "" };
        format!("{} in radius, with {planets}{belt}.", units::distance(self.reference.body.radius))
    }

    fn world_facts(&self) -> String {
        let body = self.reference.body;
        let is_its_moon = |other: &&Body| {
            other.address != body.address && Address { moon: 0, ..other.address } == body.address
        };
        let moons = self.placed.system.bodies.iter().filter(is_its_moon).count();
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

    fn wonder_facts(&self, wonder: Wonder) -> String {
        let name =
            self.flight.neighbourhood().universe().generated_name(self.reference.body.address);
        let place = format!("the {} {name}", describe_kind(self.reference.body));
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
                let thing = match landmark.kind {
                    WonderKind::Monolith => "A black slab",
                    WonderKind::Arch => "A span of red rock",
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

    /// The ship's height above sea level, in metres.
    fn height(&self) -> f64 {
        self.reference.height_of(self.flight.ship.position)
    }

    /// The height above sea level of the ground under the ship, in metres.
    fn elevation(&self) -> f64 {
        self.height() - self.reference.altitude_of(self.flight.ship.position, self.flight.time())
    }

    fn latitude(&self) -> String {
        let degrees = 90.0
            - (self.flight.ship.position - self.reference.position)
                .angle_between(self.reference.body.pole())
                .to_degrees();
        format!("{:.0} deg {}", degrees.abs(), if degrees < 0.0 { "south" } else { "north" })
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The entry for a source that has answered, as this step of the trail if it is one.
pub(crate) fn answered(
    source: &SignalSource,
    step: Option<usize>,
    words: &str,
    flight: &Flight,
) -> Entry {
    Entry {
        kind: if step.is_some() { EntryKind::Trail } else { EntryKind::Woken },
        body: None,
        name: source.challenge.title().into(),
        category: step
            .map_or("woken".into(), |step| format!("signal {} of {}", step + 1, Trail::LENGTH)),
        facts: words.into(),
        spot: ShareCode::of(flight),
    }
}

impl Entry {
    /// A bookmark of the star that the trail's story ends on.
    pub(crate) fn of_pale_dot(star: Address, flight: &Flight) -> Option<Self> {
        let universe = flight.neighbourhood().universe();
        Some(Self {
            kind: EntryKind::Bookmark,
            body: None,
            name: "the pale dot".into(),
            category: "star".into(),
            facts: format!(
                "The old sun of those who left the lights. It is called {}.",
                universe.generated_name(star)
            ),
            spot: ShareCode::of(&Place::Sector(star.sector).start(universe.seed()).ok()?),
        })
    }
}
