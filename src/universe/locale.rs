//! The 27 sectors around a ship, and where their bodies are in the middle one's coordinates.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::orbit::Track;
use super::{Address, Belt, Body, Landmark, Sector, System, Universe, Wonder};

/// Everything that can pull, stop or light a ship in one sector. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Locale {
    universe: Arc<Universe>,
    sector: Sector,
    sites: Arc<[Site]>,
}

/// A system with bodies, placed in the locale's coordinates.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) centre: DVec3,
    pub(crate) system: Arc<System>,
}

/// A body at an instant, in the locale's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Fix<'a> {
    pub(crate) body: &'a Body,
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
}

/// A belt at an instant, in the locale's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct BeltFix<'a> {
    pub(crate) belt: &'a Belt,
    pub(crate) centre: DVec3,
    /// Turns the belt's own axes, in which its asteroids keep their places, into the locale's.
    pub(crate) rotation: DQuat,
}

impl Locale {
    pub(crate) fn new(universe: Arc<Universe>, sector: Sector) -> Self {
        Self::alone(universe, sector).moved_to(sector)
    }

    /// One sector without its neighbours: enough to look around in, but not to fly.
    pub(crate) fn alone(universe: Arc<Universe>, sector: Sector) -> Self {
        let system = Arc::new(universe.system(sector));
        let site = (!system.bodies.is_empty()).then(|| Site { centre: system.centre, system });
        Self { universe, sector, sites: site.into_iter().collect() }
    }

    /// The locale around another sector, sharing the systems that the two have in common.
    pub(crate) fn moved_to(&self, sector: Sector) -> Self {
        let load = |other: Sector| match self.site(other) {
            Some(site) => Arc::clone(&site.system),
            None => Arc::new(self.universe.system(other)),
        };
        let sites = (sector.cube(1).map(load))
            .filter(|system| !system.bodies.is_empty())
            .map(|system| Site { centre: sector.metres_to(system.sector) + system.centre, system })
            .collect();
        Self { universe: Arc::clone(&self.universe), sector, sites }
    }

    pub(crate) fn universe(&self) -> &Arc<Universe> {
        &self.universe
    }

    pub(crate) fn sector(&self) -> Sector {
        self.sector
    }

    pub(crate) fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub(crate) fn site(&self, sector: Sector) -> Option<&Site> {
        self.sites.iter().find(|site| site.system.sector == sector)
    }

    /// The sites whose first body reaches `point`: seldom more than one.
    pub(crate) fn sites_around(&self, point: DVec3) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(move |site| {
            let reach = site.system.bodies[0].reach;
            site.centre.distance_squared(point) < reach * reach
        })
    }

    /// The body at `address`, if it is within the locale.
    pub(crate) fn fix(&self, address: Address, time: f64) -> Option<Fix<'_>> {
        let site = self.site(address.sector)?;
        let body = site.system.body(address)?;
        let parent = match address.is_moon() {
            true => self.fix(Address { moon: 0, ..address }, time)?,
            false => site.hub(),
        };
        Some(parent.locate(body, time))
    }

    /// The body whose surface, taken as a sphere, is nearest to `point`.
    /// Planets count only within the reach of their star.
    pub(crate) fn nearest(&self, point: DVec3, time: f64) -> Option<Fix<'_>> {
        let by_distance = |a: &&Site, b: &&Site| {
            a.centre.distance_squared(point).total_cmp(&b.centre.distance_squared(point))
        };
        let mut best = self.sites.iter().min_by(by_distance)?.hub();
        let mut least = best.height_of(point);
        for site in self.sites_around(point) {
            let distance = site.centre.distance(point);
            for family in site.families() {
                if !family[0].may_come_near(distance, least) {
                    continue;
                }
                for fix in site.locate_family(family, time) {
                    if fix.height_of(point) < least {
                        (best, least) = (fix, fix.height_of(point));
                    }
                }
            }
        }
        Some(best)
    }

    /// The landmark of a sector's system, in the locale's coordinates.
    pub(crate) fn landmark(&self, sector: Sector, time: f64) -> Option<Landmark> {
        let site = self.site(sector)?;
        match site.system.wonder? {
            Wonder::Adrift(landmark) => {
                Some(landmark.carried(site.system.belt.as_ref()?.rotation(time), site.centre))
            }
            Wonder::Standing(world, landmark) => {
                let fix = self.fix(world, time)?;
                Some(landmark.carried(fix.body.rotation(time), fix.position))
            }
            _ => None,
        }
    }

    /// Metres around `point` that are sure to hold no body.
    pub(crate) fn open_space(&self, point: DVec3, time: f64) -> f64 {
        /// [`Self::nearest`] passes over the planets of a star that does not reach the point.
        /// They are at least this far away.
        const UNSEEN_PLANETS: f64 = 3e6;
        self.nearest(point, time)
            .map_or(UNSEEN_PLANETS, |fix| fix.height_of(point).min(UNSEEN_PLANETS))
    }

    /// The belt nearest to `point` among those whose stars reach it.
    pub(crate) fn belt_near(&self, point: DVec3, time: f64) -> Option<BeltFix<'_>> {
        let belts =
            self.sites_around(point).filter_map(|site| site.belt_within(f64::MAX, point, time));
        belts.min_by(|a, b| a.gap_to(point).total_cmp(&b.gap_to(point)))
    }
}

impl Site {
    /// The star or starless world in the middle.
    pub(crate) fn hub(&self) -> Fix<'_> {
        Fix::new(&self.system.bodies[0], Track { position: self.centre, ..Track::default() })
    }

    /// The hub alone, and then each planet together with its moons.
    pub(crate) fn families(&self) -> impl Iterator<Item = &[Body]> {
        self.system.bodies.chunk_by(|_, next| next.address.is_moon())
    }

    /// Every body of the system.
    pub(crate) fn locate_all(&self, time: f64) -> impl Iterator<Item = Fix<'_>> {
        self.families().flat_map(move |family| self.locate_family(family, time))
    }

    /// The system's belt, if its edge is within `range` metres of `point`.
    pub(crate) fn belt_within(&self, range: f64, point: DVec3, time: f64) -> Option<BeltFix<'_>> {
        let belt = self.system.belt.as_ref()?;
        (belt.gap_from_star(point - self.centre) < range).then(|| BeltFix {
            belt,
            centre: self.centre,
            rotation: belt.rotation(time),
        })
    }

    fn locate_family<'a>(&'a self, family: &'a [Body], time: f64) -> impl Iterator<Item = Fix<'a>> {
        let head = self.hub().locate(&family[0], time);
        std::iter::once(head).chain(family[1..].iter().map(move |moon| head.locate(moon, time)))
    }
}

impl Body {
    /// Whether its reach can come within `within` of a point that is `distance` from its parent.
    pub(crate) fn may_come_near(&self, distance: f64, within: f64) -> bool {
        self.orbit.as_ref().is_none_or(|orbit| orbit.least_gap(distance) - self.reach < within)
    }
}

impl<'a> Fix<'a> {
    fn new(body: &'a Body, track: Track) -> Self {
        let Track { position, velocity, acceleration } = track;
        Self { body, position, velocity, acceleration }
    }

    /// Where a body that orbits this one is.
    pub(crate) fn locate(&self, satellite: &'a Body, time: f64) -> Self {
        let Self { position, velocity, acceleration, .. } = *self;
        let orbit = satellite.orbit.as_ref().map(|orbit| orbit.at(time)).unwrap_or_default();
        Self::new(satellite, Track { position, velocity, acceleration } + orbit)
    }

    /// The same body in coordinates whose origin is `by` metres further back.
    pub(crate) fn shifted(self, by: DVec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    /// How far `point` is above the body's radius.
    pub(crate) fn height_of(&self, point: DVec3) -> f64 {
        self.position.distance(point) - self.body.radius
    }

    /// How far `point` is above the ground or sea bed, or above the radius if nothing is solid.
    pub(crate) fn altitude_of(&self, point: DVec3, time: f64) -> f64 {
        let local = self.body.rotation(time).inverse() * (point - self.position);
        local.length() - self.body.ground_radius(local.normalize_or(DVec3::Y))
    }

    /// The velocity of a point that turns with the ground.
    pub(crate) fn ground_velocity(&self, point: DVec3) -> DVec3 {
        self.velocity + self.body.angular_velocity().cross(point - self.position)
    }
}

impl BeltFix<'_> {
    /// A point of the locale, in the belt's own axes.
    pub(crate) fn localise(&self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.centre)
    }

    /// The distance from the belt's edge to `point`; negative inside.
    pub(crate) fn gap_to(&self, point: DVec3) -> f64 {
        self.belt.gap_from_star(point - self.centre)
    }

    /// The velocity of a point that turns with the belt.
    pub(crate) fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.belt.angular_velocity().cross(point - self.centre)
    }
}
