//! The ways to pick a target from the cockpit: in turn, or by pointing at it.

use glam::DVec3;

use super::keyboard::Sign;
use crate::flight::{Flight, Target};
use crate::universe::{Address, Kind, SECTOR_SIZE, Sector};

/// How many other stars take a turn, and the sectors within which stars can be seen.
const NEIGHBOURS: usize = 4;
const SKY_RADIUS: i64 = 8;

/// Something in the sky.
struct Dot {
    address: Address,
    way: DVec3,
    radius: f64,
}

/// The body that the ship is at, or else the first of the choices.
pub(super) fn first(flight: &Flight) -> Option<Target> {
    let near = flight.surroundings().reference.map(|fix| fix.body.address);
    Target::body(flight.locale().universe(), near.or_else(|| choices(flight).first().copied())?)
}

/// The choice after or before the present one. The `mark` comes after them all.
pub(super) fn next(
    present: Option<&Target>,
    mark: Option<&Target>,
    sign: Sign,
    flight: &Flight,
) -> Option<Target> {
    let universe = flight.locale().universe();
    let bodies = choices(flight).into_iter().filter_map(|address| Target::body(universe, address));
    let mut choices: Vec<Target> = bodies.chain(mark.cloned()).collect();
    if sign == Sign::Minus {
        choices.reverse();
    }
    let index = choices.iter().position(|choice| Some(choice) == present);
    choices.into_iter().cycle().nth(index.map_or(0, |index| index + 1))
}

/// The disc that `direction` lands on, or else the dot that it most likely means. If the pilot has
/// just `rejected` one of the likeliest, it is the next.
pub(super) fn pointed_at(
    direction: DVec3,
    rejected: Option<&Target>,
    flight: &Flight,
) -> Option<Target> {
    /// Angular radii: a world too small to be seen, and a dot as bright as any.
    const INVISIBLE: f64 = 2e-4;
    const BRIGHT: f64 = 1e-3;
    const OFFERS: usize = 4;
    let (locale, ship) = (flight.locale(), flight.ship.position);
    let worlds = (locale.sites_around(ship).flat_map(|site| site.locate_all(flight.time())))
        .map(|fix| Dot {
            address: fix.body.address,
            way: fix.position - ship,
            radius: fix.body.radius,
        })
        .filter(|dot| dot.address.planet != 0 && dot.size() > INVISIBLE);
    let mut dots: Vec<Dot> = worlds.chain(stars(flight)).collect();

    let miss = |dot: &Dot| {
        (dot.way.angle_between(direction) - libm::asin(dot.size())).max(0.0)
            / dot.size().min(BRIGHT)
    };
    dots.sort_by(|a, b| {
        miss(a).total_cmp(&miss(b)).then(a.way.length().total_cmp(&b.way.length()))
    });
    let is_on_a_disc = dots.first().is_some_and(|dot| miss(dot) == 0.0);
    dots.truncate(if is_on_a_disc { 1 } else { OFFERS });
    let rejected = rejected.and_then(Target::as_body).map(|body| body.address);
    let index = dots.iter().position(|dot| Some(dot.address) == rejected);
    let dot = dots.iter().cycle().nth(index.map_or(0, |index| index + 1))?;
    Target::body(locale.universe(), dot.address)
}

/// The worlds of the nearest system from the nearest on, its star, and then the nearest other stars.
/// A star that is itself the nearest comes first, so that its worlds are next.
fn choices(flight: &Flight) -> Vec<Address> {
    let local = flight.nearest().and_then(|fix| flight.locale().site(fix.body.address.sector));
    let mut bodies: Vec<_> = local.iter().flat_map(|site| site.locate_all(flight.time())).collect();
    bodies.sort_by_key(|fix| fix.height_of(flight.ship.position) as u64);
    if let Some(others) = bodies.get_mut(1..) {
        others.sort_by_key(|fix| fix.body.kind == Kind::Star);
    }

    let is_foreign = |dot: &Dot| local.is_none_or(|site| site.system.sector != dot.address.sector);
    let mut stars: Vec<Dot> = stars(flight).filter(is_foreign).take(8 * NEIGHBOURS).collect();
    stars.sort_by_key(|dot| dot.way.length() as u64);
    let neighbours = stars.into_iter().take(NEIGHBOURS).map(|dot| dot.address);
    bodies.into_iter().map(|fix| fix.body.address).chain(neighbours).collect()
}

/// The stars in the sky, in shells outward from the ship's sector.
fn stars(flight: &Flight) -> impl Iterator<Item = Dot> {
    let star = |sector: Sector| {
        let star = flight.locale().universe().star(sector)?;
        let way = flight.sector().metres_to(sector) + star.position - flight.ship.position;
        Some(Dot { address: Address::star(sector), way, radius: star.radius })
    };
    let stars = flight.sector().outward(SKY_RADIUS).filter_map(star);
    stars.filter(|dot| dot.way.length() < SKY_RADIUS as f64 * SECTOR_SIZE)
}

impl Dot {
    /// The sine of its angular radius.
    fn size(&self) -> f64 {
        (self.radius / self.way.length()).min(1.0)
    }
}
