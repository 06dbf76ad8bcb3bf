//! Picking a target from the cockpit, by cycling through nearby bodies or by pointing at one.

use std::collections::HashSet;

use glam::DVec3;

use super::{Direction, Helm};
use crate::flight::{Flight, Target};
use crate::universe::{Address, Body, CourseKind, PortId, SECTOR_SIZE, Sector, Station};

/// How many other stars the cycle of targets includes.
const NEIGHBOUR_STARS: usize = 4;
/// Stars can be seen within this many sectors.
const SKY_RADIUS_SECTORS: i64 = 8;

/// A body as seen from the ship.
struct SkyObject {
    address: Address,
    /// Metres from the ship to the body's centre.
    offset: DVec3,
    radius: f64,
}

/// A new flight's target: the station that the ship is at, its reference body, or else the first body in the cycle.
pub(super) fn initial(flight: &Flight) -> Option<Target> {
    if let Some(PortId::Station(planet)) = flight.surroundings().port.map(|port| port.id) {
        return Target::station(flight.neighbourhood().universe(), planet);
    }
    let near = flight.surroundings().reference.map(|state| state.body.address);
    Target::body(
        flight.neighbourhood().universe(),
        near.or_else(|| choices(flight).first().copied())?,
    )
}

/// The target after or before the helm's. The nearest station and the mark come last in the cycle.
pub(super) fn cycle(
    helm: &Helm,
    direction: Direction,
    reached: &HashSet<Address>,
    flight: &Flight,
) -> Option<Target> {
    let (universe, present) = (flight.neighbourhood().universe(), helm.target.as_ref());
    let bodies = match helm.signal.filter(|signal| signal.is_masked(flight)) {
        Some(signal) => in_a_clues_order(choices(flight), signal.source.body),
        None => unseen_first(choices(flight), reached),
    };
    let bodies = bodies.into_iter().filter_map(|address| Target::body(universe, address));
    let mut choices: Vec<Target> =
        bodies.chain(nearest_station(flight)).chain(helm.mark.clone()).collect();
    if direction == Direction::Previous {
        choices.reverse();
    }
    // A spot on the nearest world has that world's place in the cycle.
    let nearest = flight.nearest().map(|state| state.body.address);
    let is_nearest = |body: Option<&Body>| body.is_some_and(|body| Some(body.address) == nearest);
    let is_on_nearest = is_nearest(present.and_then(Target::world));
    let index = (choices.iter().position(|choice| Some(choice) == present)).or_else(|| {
        choices.iter().position(|choice| is_on_nearest && is_nearest(choice.as_body()))
    });
    choices.into_iter().cycle().nth(index.map_or(0, |index| index + 1))
}

/// A clue counts planets outward from the star, as the list of worlds does. Moons come last, unless the `answer` is one.
fn in_a_clues_order(mut bodies: Vec<Address>, answer: Address) -> Vec<Address> {
    bodies.sort_by_key(|body| {
        let is_beside_the_point = body.is_moon() && !answer.is_moon();
        (body.sector != answer.sector, is_beside_the_point, body.planet, body.moon)
    });
    bodies
}

/// After the nearest body come the worlds that the pilot has not reached. If there are none, a star that they have not comes next.
fn unseen_first(mut bodies: Vec<Address>, reached: &HashSet<Address>) -> Vec<Address> {
    let Some((nearest, others)) = bodies.split_first_mut() else { return bodies };
    let is_new_world = |body: &Address| body.planet > 0 && !reached.contains(body);
    let is_new_system = |body: &&Address| body.sector != nearest.sector && !reached.contains(body);
    let next_star =
        others.iter().find(is_new_system).copied().filter(|_| !others.iter().any(is_new_world));
    others.sort_by_key(|body| !(is_new_world(body) || Some(*body) == next_star));
    bodies
}

/// The nearest station in this sector or the next ones.
pub(crate) fn nearest_station(flight: &Flight) -> Option<Target> {
    let systems = flight.neighbourhood().systems().iter();
    let planets = systems.flat_map(|placed| &placed.system.stations).map(|station| station.world);
    Target::station(flight.neighbourhood().universe(), nearest_of(planets, flight)?)
}

/// The nearest moon in this sector or the next ones, other than one that the ship is at.
pub(crate) fn nearest_moon(flight: &Flight) -> Option<Target> {
    let here = flight.surroundings().reference.map(|state| state.body.address);
    let bodies = flight.neighbourhood().systems().iter().flat_map(|placed| &placed.system.bodies);
    let moons =
        bodies.map(|body| body.address).filter(|&body| body.is_moon() && Some(body) != here);
    Target::body(flight.neighbourhood().universe(), nearest_of(moons, flight)?)
}

/// The nearest planet or star, in this sector or the next ones, that has courses of a kind.
pub(crate) fn nearest_course_place(flight: &Flight, kind: CourseKind) -> Option<Address> {
    let systems = flight.neighbourhood().systems().iter().map(|placed| &placed.system);
    nearest_of(systems.flat_map(|system| kind.places(system)), flight)
}

fn nearest_of(bodies: impl Iterator<Item = Address>, flight: &Flight) -> Option<Address> {
    let states = bodies.filter_map(|body| flight.neighbourhood().body_state(body, flight.time()));
    states
        .min_by_key(|state| state.position.distance(flight.ship.position) as u64)
        .map(|state| state.body.address)
}

/// The body whose disc lies along `direction`, or else the nearby dot that the pilot most likely means.
/// If the pilot has just `rejected` one of the likeliest dots, this gives the next one.
pub(super) fn along(
    direction: DVec3,
    rejected: Option<&Target>,
    flight: &Flight,
) -> Option<Target> {
    /// A world with a smaller angular radius, in radians, cannot be seen.
    const MIN_VISIBLE_SIZE: f64 = 2e-4;
    /// Brighter dots are likelier to be meant, up to this angular radius.
    const FULL_BRIGHTNESS_SIZE: f64 = 1e-3;
    /// How many of the likeliest dots repeated presses go through.
    const MAX_CANDIDATES: usize = 4;
    /// A station counts as pointed at within this many radians, or by any part of it.
    const STATION_AIM: f64 = 0.04;
    let (neighbourhood, ship) = (flight.neighbourhood(), flight.ship.position);
    let world = flight.surroundings().reference.map(|world| world.body.address);
    let station =
        world.and_then(|world| neighbourhood.station_state(world, flight.time())).filter(|state| {
            let offset = state.position - ship;
            offset.angle_between(direction) < STATION_AIM.max(Station::BOUND_M / offset.length())
        });
    if let Some(state) =
        station.filter(|_| rejected.is_none_or(|target| target.as_station().is_none()))
    {
        return Target::station(neighbourhood.universe(), state.station.world);
    }
    let worlds =
        (neighbourhood.systems_around(ship).flat_map(|placed| placed.locate_all(flight.time())))
            .map(|state| SkyObject {
                address: state.body.address,
                offset: state.position - ship,
                radius: state.body.radius,
            })
            .filter(|dot| dot.address.planet != 0 && dot.angular_size() > MIN_VISIBLE_SIZE);
    let mut dots: Vec<SkyObject> = worlds.chain(stars(flight)).collect();

    let miss = |dot: &SkyObject| {
        (dot.offset.angle_between(direction) - libm::asin(dot.angular_size())).max(0.0)
            / dot.angular_size().min(FULL_BRIGHTNESS_SIZE)
    };
    dots.sort_by(|a, b| {
        miss(a).total_cmp(&miss(b)).then(a.offset.length().total_cmp(&b.offset.length()))
    });
    let is_on_a_disc = dots.first().is_some_and(|dot| miss(dot) == 0.0);
    dots.truncate(if is_on_a_disc { 1 } else { MAX_CANDIDATES });
    let rejected = rejected.and_then(Target::as_body).map(|body| body.address);
    let index = dots.iter().position(|dot| Some(dot.address) == rejected);
    let dot = dots.iter().cycle().nth(index.map_or(0, |index| index + 1))?;
    Target::body(neighbourhood.universe(), dot.address)
}

/// The cycle of targets: the local worlds by distance, their star, and then the nearest other stars.
/// If the local star is the nearest body of all, it comes first, so that its worlds are next.
fn choices(flight: &Flight) -> Vec<Address> {
    let local = flight
        .nearest()
        .and_then(|state| flight.neighbourhood().system_in(state.body.address.sector));
    let mut bodies: Vec<_> =
        local.iter().flat_map(|placed| placed.locate_all(flight.time())).collect();
    bodies.sort_by_key(|state| state.height_of(flight.ship.position) as u64);
    if let Some(others) = bodies.get_mut(1..) {
        others.sort_by_key(|state| state.body.kind.is_stellar());
    }

    let is_foreign =
        |dot: &SkyObject| local.is_none_or(|placed| placed.system.sector != dot.address.sector);
    let mut stars: Vec<SkyObject> =
        stars(flight).filter(is_foreign).take(8 * NEIGHBOUR_STARS).collect();
    stars.sort_by_key(|dot| dot.offset.length() as u64);
    let neighbours = stars.into_iter().take(NEIGHBOUR_STARS).map(|dot| dot.address);
    bodies.into_iter().map(|state| state.body.address).chain(neighbours).collect()
}

/// The stars in the sky, in shells outward from the ship's sector.
fn stars(flight: &Flight) -> impl Iterator<Item = SkyObject> {
    let star = |sector: Sector| {
        let star = flight.neighbourhood().universe().star(sector)?;
        let offset = flight.sector().metres_to(sector) + star.position - flight.ship.position;
        Some(SkyObject { address: Address::star(sector), offset, radius: star.radius })
    };
    let stars = flight.sector().outward(SKY_RADIUS_SECTORS).filter_map(star);
    stars.filter(|dot| dot.offset.length() < SKY_RADIUS_SECTORS as f64 * SECTOR_SIZE)
}

impl SkyObject {
    /// The sine of the body's angular radius.
    fn angular_size(&self) -> f64 {
        (self.radius / self.offset.length()).min(1.0)
    }
}
