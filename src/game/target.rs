//! The body that the pilot has picked, and the way to it.

use glam::DVec3;

use super::keyboard::Sign;
use crate::curve::ease64;
use crate::flight::{Flight, arrival_height};
use crate::ui::Sighting;
use crate::universe::{Body, Kind, System};

/// How many other stars can be picked, and the sectors within which they are looked for.
const NEIGHBOURS: usize = 4;
const SEARCH_RADIUS: i64 = 8;

/// In radii: how wide of a body in the way a course passes.
const BERTH: f64 = 1.6;

#[derive(Clone)]
pub(super) struct Target {
    body: Body,
    /// Its system's centre within its sector, which stands for it from afar.
    centre: DVec3,
    /// Its place among the choices when it was picked, from 1, and how many there were.
    rank: (usize, usize),
}

impl Target {
    /// Somewhere worth going first: the nearest world other than the one that the ship is at.
    pub(super) fn first(flight: &Flight) -> Option<Self> {
        Self::choices(flight).into_iter().find(|target| !target.is_reached(flight))
    }

    /// The choice after or before the present one.
    pub(super) fn next(present: Option<&Self>, sign: Sign, flight: &Flight) -> Option<Self> {
        let mut choices = Self::choices(flight);
        if sign == Sign::Minus {
            choices.reverse();
        }
        let index = choices.iter().position(|choice| {
            Some(choice.body.address) == present.map(|target| target.body.address)
        });
        choices.into_iter().cycle().nth(index.map_or(0, |index| index + 1))
    }

    /// The worlds of the nearest system from the nearest on, its star, and then the nearest others.
    fn choices(flight: &Flight) -> Vec<Self> {
        let (universe, home) = (flight.locale().universe(), flight.sector());
        let stars =
            home.outward(SEARCH_RADIUS).filter_map(|sector| Some((sector, universe.star(sector)?)));
        let mut stars: Vec<_> = stars.take(8 * NEIGHBOURS).collect();
        stars.sort_by_key(|(sector, star)| {
            (home.metres_to(*sector) + star.position).distance(flight.ship.position) as u64
        });

        let local = flight.nearest().map(|fix| fix.body.address.sector);
        let others =
            stars.into_iter().map(|(sector, _)| sector).filter(|&sector| Some(sector) != local);
        let targets = |System { bodies, centre, .. }| {
            bodies.into_iter().map(move |body| Self { body, centre, rank: (0, 0) })
        };
        let mut choices: Vec<Self> =
            local.into_iter().flat_map(|sector| targets(universe.system(sector))).collect();
        choices.sort_by_cached_key(|target| {
            (target.body.kind == Kind::Star, target.sighting(flight).way.length() as u64)
        });
        choices.extend(
            others.take(NEIGHBOURS).filter_map(|sector| targets(universe.system(sector)).next()),
        );
        let count = choices.len();
        (1..).zip(choices).map(|(place, target)| Self { rank: (place, count), ..target }).collect()
    }

    pub(super) fn name(&self) -> &str {
        &self.body.name
    }

    pub(super) fn sighting(&self, flight: &Flight) -> Sighting<'_> {
        let position = match flight.locale().fix(self.body.address, flight.time()) {
            Some(fix) => fix.position,
            None => flight.sector().metres_to(self.body.address.sector) + self.centre,
        };
        Sighting { body: &self.body, way: position - flight.ship.position, rank: self.rank }
    }

    /// Whether the ship is as near as the cruise drive would bring it.
    pub(super) fn is_reached(&self, flight: &Flight) -> bool {
        self.sighting(flight).way.length() - self.body.radius < arrival_height(&self.body)
    }

    /// A unit vector to fly along: to the target, or past the body that is in the way.
    pub(super) fn course(&self, flight: &Flight) -> DVec3 {
        let way = self.towards_the_day_side(flight);
        let Some(obstacle) = flight.nearest().filter(|fix| fix.body.address != self.body.address)
        else {
            return way.normalize();
        };
        let inward = obstacle.position - flight.ship.position;
        // From inside the berth this passes a right angle, and the course climbs.
        let ratio = BERTH * obstacle.body.radius / inward.length();
        let clear = libm::asin(ratio.min(1.0)) + (ratio - 1.0).max(0.0) * 1.5;
        if way.angle_between(inward) > clear || way.length() < inward.length() {
            return way.normalize();
        }
        let inward = inward.normalize();
        let aside =
            way.reject_from_normalized(inward).normalize_or(inward.any_orthonormal_vector());
        inward * libm::cos(clear) + aside * libm::sin(clear)
    }

    /// The way to the target, bent over the last stretch so that the ship arrives in daylight.
    fn towards_the_day_side(&self, flight: &Flight) -> DVec3 {
        /// The tangent of the bend; the radii between which it is made; and the radians from noon
        /// between which it is needed.
        const BEND: f64 = 0.5;
        const STRETCH: [f64; 4] = [3.0, 5.0, 150.0, 300.0];
        const SHADE: (f64, f64) = (0.7, 1.1);
        let way = self.sighting(flight).way;
        let star = flight.sector().metres_to(self.body.address.sector) + self.centre
            - flight.ship.position;
        let Some(sunward) = (star - way).try_normalize().filter(|_| self.body.orbit.is_some())
        else {
            return way;
        };
        let radii = way.length() / self.body.radius;
        let stretch = ease64(STRETCH[0], STRETCH[1], radii) * ease64(STRETCH[3], STRETCH[2], radii);
        let shade = ease64(SHADE.0, SHADE.1, sunward.angle_between(-way));
        way + sunward.reject_from(way).normalize_or_zero() * (way.length() * BEND * stretch * shade)
    }
}
