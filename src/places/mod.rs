//! The places that `--at` and scripts can name: addresses, scenery, wonders and share codes.
//!
//! A place only gives a ship its starting state. Nothing else in the game treats it specially.

mod races;
mod search;
mod share_code;
mod sights;

use std::str::FromStr;
use std::sync::Arc;

use strum::VariantArray;
use time::Date;

use crate::flight::{Flight, Ship, Target};
use crate::text::look_up;
use crate::universe::{
    Address, AddressError, BodyKind, CourseId, CourseKind, Neighbourhood, Sector, Universe,
    WonderKind,
};
pub(crate) use races::RacePlace;
pub(crate) use share_code::ShareCode;
use share_code::ShareCodeError;
pub(crate) use sights::{Itinerary, Sight, SightKind, best_near, hovering_at};
use sights::{ground_views, space_views};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Sector(Sector),
    Body(Address),
    /// Scenery near the origin, on a world of the given kind if there is one.
    Scenery(Scenery, Option<BodyKind>),
    Wonder(WonderKind),
    Code(ShareCode),
    Race(RacePlace),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scenery {
    Orbit,
    Sunrise,
    Surface,
    Rings,
    Belt,
    Reef,
    Void,
    Station,
    BlackHole,
    Pulsar,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum PlaceError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Code(#[from] ShareCodeError),
    #[error(
        "the code is of seed {theirs}, and this flight is in seed {ours}; start with `seed {theirs}`"
    )]
    OtherSeed { theirs: u64, ours: u64 },
    #[error("{0}")]
    BadName(String),
    #[error("there is no body {address} in seed {seed}; `paledot sector {} --seed {seed}` lists what is there", address.sector)]
    NoBody { address: Address, seed: u64 },
    #[error("seed {0} has no such place near the origin; try another --seed")]
    NotFound(u64),
    #[error("there is no course {0} in this seed")]
    NoCourse(CourseId),
    #[error("the date is not known here; give one, as in daily:2027-01-31")]
    NoDate,
}

impl Scenery {
    pub(crate) const ALL: [(&str, Self); 10] = [
        ("orbit", Self::Orbit),
        ("sunrise", Self::Sunrise),
        ("surface", Self::Surface),
        ("rings", Self::Rings),
        ("belt", Self::Belt),
        ("reef", Self::Reef),
        ("void", Self::Void),
        ("station", Self::Station),
        ("black-hole", Self::BlackHole),
        ("pulsar", Self::Pulsar),
    ];
}

impl Place {
    /// The seed that the place is in: a code carries its own, and the rest use the one `asked` for.
    pub(crate) fn seed(self, asked: u64) -> u64 {
        match self {
            Self::Code(code) => code.seed(),
            Self::Race(RacePlace::Course { seed, .. }) => seed,
            _ => asked,
        }
    }

    /// Makes `daily` mean the course of this date.
    pub(crate) fn on_date(self, today: Date) -> Self {
        if self == Self::Race(RacePlace::Daily(None)) {
            Self::Race(RacePlace::Daily(Some(today)))
        } else {
            self
        }
    }

    /// Starts a flight at this place, at time zero or at the time in a share code.
    pub(crate) fn start(self, seed: u64) -> Result<Flight, PlaceError> {
        let universe = Arc::new(Universe::new(self.seed(seed)));
        let (neighbourhood, ship) = match self {
            Self::Code(code) => return Ok(code.open(universe)),
            Self::Race(race) => return race.start(universe),
            Self::Wonder(wonder_kind) => {
                search::find_wonder(&universe, wonder_kind).ok_or(PlaceError::NotFound(seed))?
            }
            Self::Sector(sector) => {
                let neighbourhood = Neighbourhood::new(universe, sector);
                let ship = space_views::in_sector(&neighbourhood);
                (neighbourhood, ship)
            }
            Self::Body(address) => {
                let neighbourhood = Neighbourhood::new(universe, address.sector);
                let world = neighbourhood
                    .body_state(address, 0.0)
                    .ok_or(PlaceError::NoBody { address, seed })?;
                let ship = match world.body.kind.is_remnant() {
                    true => {
                        space_views::facing_star(&world, world.body.pole().any_orthonormal_vector())
                    }
                    false => space_views::low_orbit(&neighbourhood, &world),
                };
                (neighbourhood, ship)
            }
            Self::Scenery(scenery, kind) => {
                search::find_scenery(&universe, scenery, kind).ok_or(PlaceError::NotFound(seed))?
            }
        };
        Ok(Flight::new(neighbourhood, ship))
    }

    /// The place as a target: a body, a sector's primary, or else the spot where a flight would start.
    pub(crate) fn target(self, seed: u64) -> Result<Target, PlaceError> {
        let universe = Arc::new(Universe::new(seed));
        let spot = |name| Ok(Target::mark(name, &self.start(seed)?));
        match self {
            Self::Body(address) => {
                Target::body(&universe, address).ok_or(PlaceError::NoBody { address, seed })
            }
            Self::Sector(sector) => match universe.system(sector).bodies.first() {
                Some(primary) => Self::Body(primary.address).target(seed),
                None => spot("the empty sector"),
            },
            Self::Scenery(Scenery::Reef, _) => spot("the reef"),
            Self::Scenery(Scenery::Belt, _) => spot("the belt"),
            Self::Scenery(Scenery::Void, _) => spot("the void"),
            Self::Scenery(Scenery::Station, _) => {
                let planet = search::find_station(&universe);
                planet
                    .and_then(|planet| Target::station(&universe, planet))
                    .ok_or(PlaceError::NotFound(seed))
            }
            Self::Scenery(Scenery::BlackHole | Scenery::Pulsar, _) => {
                Self::Sector(self.start(seed)?.sector()).target(seed)
            }
            Self::Scenery(..) => {
                let flight = self.start(seed)?;
                Ok(Target::mark(
                    flight.nearest().map_or("the spot", |world| &world.body.name),
                    &flight,
                ))
            }
            Self::Wonder(wonder_kind) => spot(wonder_kind.title()),
            _ if self.seed(seed) != seed => {
                Err(PlaceError::OtherSeed { theirs: self.seed(seed), ours: seed })
            }
            Self::Code(_) => spot("the spot"),
            Self::Race(_) => spot("the start"),
        }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::Scenery(Scenery::Orbit, None)
    }
}

impl FromStr for Place {
    type Err = PlaceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        if ShareCode::has_prefix(&text) {
            return Ok(Self::Code(text.parse()?));
        }
        if !text.starts_with(char::is_alphabetic) {
            return Ok(if text.contains('/') {
                Self::Body(text.parse()?)
            } else {
                Self::Sector(text.parse()?)
            });
        }
        let (name, kind) = text
            .split_once(':')
            .map_or((&text[..], None), |(name, kind)| (name.trim_end(), Some(kind)));
        let sceneries = Scenery::ALL.map(|(name, scenery)| (name, Self::Scenery(scenery, None)));
        let wonders = WonderKind::VARIANTS
            .iter()
            .map(|&wonder_kind| (wonder_kind.into(), Self::Wonder(wonder_kind)));
        let races = [
            ("race", RacePlace::Near(Sector::ORIGIN, CourseKind::Gorge)),
            ("daily", RacePlace::Daily(None)),
        ]
        .map(|(name, race)| (name, Self::Race(race)));
        let places: Vec<(&str, Self)> = sceneries.into_iter().chain(wonders).chain(races).collect();
        let place = look_up("place", name, &places).map_err(PlaceError::BadName)?;
        match (place, kind) {
            (Self::Race(RacePlace::Daily(_)), Some(date)) => {
                return RacePlace::parse_date(date).map(Self::Race);
            }
            (Self::Race(_), Some(course)) => return RacePlace::parse(course).map(Self::Race),
            _ => {}
        }
        let (Self::Scenery(scenery, _), Some(kind)) = (place, kind) else {
            return if kind.is_none() { Ok(place) } else { Err(PlaceError::has_no_kinds(name)) };
        };
        let suits = |kind: &BodyKind| match scenery {
            Scenery::Belt
            | Scenery::Void
            | Scenery::Station
            | Scenery::BlackHole
            | Scenery::Pulsar => false,
            Scenery::Reef => kind.has_life(),
            _ => true,
        };
        let kinds: Vec<_> =
            BodyKind::WORLDS.into_iter().filter(suits).map(|kind| (kind.label(), kind)).collect();
        if kinds.is_empty() {
            return Err(PlaceError::has_no_kinds(name));
        }
        let kind = look_up("kind of world", kind, &kinds).map_err(PlaceError::BadName)?;
        Ok(Self::Scenery(scenery, Some(kind)))
    }
}

impl PlaceError {
    fn has_no_kinds(name: &str) -> Self {
        Self::BadName(format!(
            "{name} has no kinds to choose from; leave out the colon and what follows it"
        ))
    }
}

/// The state in which a wrecked ship starts again: safe, and in sight of what it hit.
pub(crate) fn respawn_point(flight: &Flight) -> Ship {
    let here = flight.surroundings();
    if let Some(port) = here.port.filter(|_| here.belt.is_none()) {
        return space_views::off_port(&port);
    }
    let belt = here.belt.and_then(|belt| space_views::among_asteroids(&belt, flight.ship.position));
    let body = here.reference.map(|world| match world.body.kind {
        kind if kind.is_stellar() => {
            space_views::facing_star(&world, flight.ship.position - world.position)
        }
        BodyKind::GasGiant => space_views::over_rings(flight.neighbourhood(), &world)
            .unwrap_or_else(|| {
                space_views::high_orbit(flight.neighbourhood(), &world, flight.time()).ship
            }),
        _ => ground_views::over_the_wreck(flight, &world),
    });
    belt.or(body).unwrap_or(flight.ship)
}
