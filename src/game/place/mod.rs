//! Places to start from: an address, or a kind of scenery that is searched for near the origin.
//! A place only sets the ship down. The engine never learns how it got there.

mod code;
mod ground;
mod space;
mod wonder;

use std::str::FromStr;
use std::sync::Arc;

use strum::VariantArray;

use super::spelling::look_up;
use crate::flight::{Flight, Ship, Target};
use crate::universe::{Address, AddressError, Body, Fix, Kind, Locale, Marvel, Sector, Universe};
pub(crate) use code::Code;
use code::CodeError;
pub(super) use wonder::vantage;

/// Sectors from the origin within which scenery is looked for. A few are nearly always enough.
const SEARCH_RADIUS: i64 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Sector(Sector),
    Body(Address),
    /// On a world of this kind, if one is given.
    Scenery(Scenery, Option<Kind>),
    Wonder(Marvel),
    Code(Code),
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
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum PlaceError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error(
        "the share code is of seed {theirs}, and this flight is in seed {ours}; start with `seed {theirs}`"
    )]
    OtherSeed { theirs: u64, ours: u64 },
    #[error("{0}")]
    Word(String),
    #[error("there is no body {address} in seed {seed}; `paledot sector {} --seed {seed}` lists what is there", address.sector)]
    NoBody { address: Address, seed: u64 },
    #[error("seed {0} has no such place near the origin; try another --seed")]
    NotFound(u64),
}

impl Scenery {
    pub(crate) const ALL: [(&str, Self); 7] = [
        ("orbit", Self::Orbit),
        ("sunrise", Self::Sunrise),
        ("surface", Self::Surface),
        ("rings", Self::Rings),
        ("belt", Self::Belt),
        ("reef", Self::Reef),
        ("void", Self::Void),
    ];
}

impl Place {
    /// The seed that it is in, if it is asked for in this one.
    pub(crate) fn seed(self, asked: u64) -> u64 {
        if let Self::Code(code) = self { code.seed() } else { asked }
    }

    /// A new flight here, at time zero unless it is a share code.
    pub(crate) fn start(self, seed: u64) -> Result<Flight, PlaceError> {
        let universe = Arc::new(Universe::new(self.seed(seed)));
        let (locale, ship) = match self {
            Self::Code(code) => return Ok(code.open(universe)),
            Self::Wonder(marvel) => {
                find_wonder(&universe, marvel).ok_or(PlaceError::NotFound(seed))?
            }
            Self::Sector(sector) => {
                let locale = Locale::new(universe, sector);
                let ship = space::in_sector(&locale);
                (locale, ship)
            }
            Self::Body(address) => {
                let locale = Locale::new(universe, address.sector);
                let fix = locale.fix(address, 0.0).ok_or(PlaceError::NoBody { address, seed })?;
                let ship = space::low_orbit(&locale, &fix);
                (locale, ship)
            }
            Self::Scenery(scenery, kind) => {
                find(&universe, scenery, kind).ok_or(PlaceError::NotFound(seed))?
            }
        };
        Ok(Flight::new(locale, ship))
    }

    /// The body, the sector's star or starless world, or else the spot where a flight would start.
    pub(super) fn target(self, seed: u64) -> Result<Target, PlaceError> {
        let universe = Arc::new(Universe::new(seed));
        let spot = |name| Ok(Target::mark(name, &self.start(seed)?));
        match self {
            Self::Body(address) => {
                Target::body(&universe, address).ok_or(PlaceError::NoBody { address, seed })
            }
            Self::Sector(sector) => match universe.system(sector).bodies.first() {
                Some(hub) => Self::Body(hub.address).target(seed),
                None => spot("the empty sector"),
            },
            Self::Scenery(Scenery::Reef, _) => spot("the reef"),
            Self::Scenery(Scenery::Belt, _) => spot("the belt"),
            Self::Scenery(Scenery::Void, _) => spot("the void"),
            Self::Scenery(..) => spot("the view"),
            Self::Wonder(marvel) => spot(marvel.title()),
            Self::Code(code) if code.seed() == seed => spot("the spot"),
            Self::Code(code) => Err(PlaceError::OtherSeed { theirs: code.seed(), ours: seed }),
        }
    }
}

/// Where a wrecked ship starts again: somewhere safe, in sight of what it hit.
pub(super) fn restart(flight: &Flight) -> Ship {
    let here = flight.surroundings();
    let belt = here.belt.and_then(|belt| space::among_asteroids(&belt, flight.ship.position));
    let body = here.reference.map(|fix| match fix.body.kind {
        Kind::Star => space::facing_star(&fix, flight.ship.position - fix.position),
        Kind::GasGiant => space::over_rings(flight.locale(), &fix)
            .unwrap_or_else(|| space::high_orbit(flight.locale(), &fix, flight.time()).1),
        _ => ground::over_the_wreck(flight, &fix),
    });
    belt.or(body).unwrap_or(flight.ship)
}

fn find(universe: &Arc<Universe>, scenery: Scenery, kind: Option<Kind>) -> Option<(Locale, Ship)> {
    let is = |usual: &[Kind], body: &Body| {
        kind.map_or(usual.contains(&body.kind), |kind| kind == body.kind)
    };
    let (blue, green) = ([Kind::Ocean, Kind::Temperate], [Kind::Temperate]);
    match scenery {
        Scenery::Orbit => on_a_planet(
            universe,
            |body| is(&[Kind::Ocean], body) && body.rings.is_none(),
            |locale, fix| {
                let (merit, ship) = space::high_orbit(locale, fix, 0.0);
                (merit > space::FINE_VIEW || !fix.body.kind.has_sea()).then_some(ship)
            },
        ),
        Scenery::Rings => on_a_planet(
            universe,
            |body| is(&[Kind::GasGiant], body) && body.rings.is_some(),
            space::over_rings,
        ),
        Scenery::Sunrise => on_a_planet(universe, |body| is(&blue, body), ground::sunrise),
        Scenery::Surface => on_a_planet(universe, |body| is(&green, body), ground::vista),
        Scenery::Reef => on_a_planet(
            universe,
            |body| is(&blue, body),
            |locale, fix| ground::reef(fix, sunward(locale, fix)),
        ),
        Scenery::Belt => Sector::ORIGIN
            .outward(SEARCH_RADIUS)
            .filter(|&sector| universe.system(sector).belt.is_some())
            .find_map(|sector| {
                let locale = Locale::new(Arc::clone(universe), sector);
                let site = locale.site(sector)?;
                let ship = space::among_asteroids(
                    &site.belt_within(f64::MAX, site.centre, 0.0)?,
                    site.centre + 1.0,
                )?;
                Some((locale, ship))
            }),
        Scenery::Void => space::void(universe),
    }
}

fn find_wonder(universe: &Arc<Universe>, marvel: Marvel) -> Option<(Locale, Ship)> {
    let has_one =
        |sector: &Sector| universe.wonder(*sector).is_some_and(|wonder| wonder.marvel() == marvel);
    Sector::ORIGIN.outward(SEARCH_RADIUS).filter(has_one).find_map(|sector| {
        let locale = Locale::new(Arc::clone(universe), sector);
        Some((locale.clone(), vantage(&locale, 0.0)?))
    })
}

/// The first sunlit planet from the origin that is `wanted`, and that `frame` finds a view of.
fn on_a_planet(
    universe: &Arc<Universe>,
    wanted: impl Fn(&Body) -> bool,
    frame: impl Fn(&Locale, &Fix) -> Option<Ship>,
) -> Option<(Locale, Ship)> {
    Sector::ORIGIN.outward(SEARCH_RADIUS).find_map(|sector| {
        let alone = Locale::alone(Arc::clone(universe), sector);
        let planets = alone
            .site(sector)?
            .system
            .bodies
            .iter()
            .filter(|body| body.orbit.is_some() && !body.address.is_moon());
        let ship = planets
            .filter(|body| wanted(body))
            .find_map(|body| frame(&alone, &alone.fix(body.address, 0.0)?))?;
        Some((alone.moved_to(sector), ship))
    })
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
        if Code::is_meant(&text) {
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
        let wonders = Marvel::VARIANTS.iter().map(|&marvel| (marvel.into(), Self::Wonder(marvel)));
        let places: Vec<(&str, Self)> = sceneries.into_iter().chain(wonders).collect();
        let place = look_up("place", name, &places).map_err(PlaceError::Word)?;
        let (Self::Scenery(scenery, _), Some(kind)) = (place, kind) else {
            return if kind.is_none() { Ok(place) } else { Err(PlaceError::has_no_kinds(name)) };
        };
        let suits = |kind: &Kind| match scenery {
            Scenery::Belt | Scenery::Void => false,
            Scenery::Reef => kind.has_life(),
            _ => true,
        };
        let kinds: Vec<_> =
            Kind::WORLDS.into_iter().filter(suits).map(|kind| (kind.label(), kind)).collect();
        if kinds.is_empty() {
            return Err(PlaceError::has_no_kinds(name));
        }
        let kind = look_up("kind of world", kind, &kinds).map_err(PlaceError::Word)?;
        Ok(Self::Scenery(scenery, Some(kind)))
    }
}

impl PlaceError {
    fn has_no_kinds(name: &str) -> Self {
        Self::Word(format!(
            "{name} has no kinds to choose from; leave out the colon and what follows it"
        ))
    }
}

/// A unit vector from a body to its star, or across its equator if it is a star or has none.
fn sunward(locale: &Locale, fix: &Fix) -> glam::DVec3 {
    let star = locale.site(fix.body.address.sector).map_or(fix.position, |site| site.centre);
    (star - fix.position).normalize_or(fix.body.pole().any_orthonormal_vector())
}

/// The candidate with the highest score.
fn best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}
