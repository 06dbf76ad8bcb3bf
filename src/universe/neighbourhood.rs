//! The 27 sectors around a ship, with their systems placed in the coordinates of the middle sector.

use std::sync::Arc;

use glam::DVec3;

use super::orbit::Kinematics;
use super::{
    Address, BeltState, Body, BodyState, Landmark, Sector, StationState, System, Universe, Wonder,
};

/// Everything that can pull, stop or light a ship in one sector. Positions are in metres from that
/// sector's corner. Cloning is cheap, because the systems are shared.
#[derive(Clone)]
pub(crate) struct Neighbourhood {
    universe: Arc<Universe>,
    sector: Sector,
    systems: Arc<[PlacedSystem]>,
}

/// A system that has at least one body, placed in a neighbourhood's coordinates.
#[derive(Clone)]
pub(crate) struct PlacedSystem {
    pub(crate) centre: DVec3,
    pub(crate) system: Arc<System>,
}

impl Neighbourhood {
    pub(crate) fn new(universe: Arc<Universe>, sector: Sector) -> Self {
        Self::single_sector(universe, sector).moved_to(sector)
    }

    /// Loads one sector without its neighbours. That is enough to locate its bodies, but not to fly
    /// in it.
    pub(crate) fn single_sector(universe: Arc<Universe>, sector: Sector) -> Self {
        let system = Arc::new(universe.system(sector));
        let placed =
            (!system.bodies.is_empty()).then(|| PlacedSystem { centre: system.centre, system });
        Self { universe, sector, systems: placed.into_iter().collect() }
    }

    /// Returns the neighbourhood of another sector, sharing the systems that the two have in
    /// common.
    pub(crate) fn moved_to(&self, sector: Sector) -> Self {
        let load = |other: Sector| match self.system_in(other) {
            Some(placed) => Arc::clone(&placed.system),
            None => Arc::new(self.universe.system(other)),
        };
        let systems = (sector.cube(1).map(load))
            .filter(|system| !system.bodies.is_empty())
            .map(|system| PlacedSystem {
                centre: sector.metres_to(system.sector) + system.centre,
                system,
            })
            .collect();
        Self { universe: Arc::clone(&self.universe), sector, systems }
    }

    pub(crate) fn universe(&self) -> &Arc<Universe> {
        &self.universe
    }

    pub(crate) fn sector(&self) -> Sector {
        self.sector
    }

    pub(crate) fn systems(&self) -> &[PlacedSystem] {
        &self.systems
    }

    pub(crate) fn system_in(&self, sector: Sector) -> Option<&PlacedSystem> {
        self.systems.iter().find(|placed| placed.system.sector == sector)
    }

    /// The systems whose primary has `point` within its reach. There is seldom more than one.
    pub(crate) fn systems_around(&self, point: DVec3) -> impl Iterator<Item = &PlacedSystem> {
        self.systems.iter().filter(move |placed| {
            let reach = placed.system.bodies[0].reach;
            placed.centre.distance_squared(point) < reach * reach
        })
    }

    /// Locates the body at `address`, if it is within the neighbourhood.
    pub(crate) fn body_state(&self, address: Address, time: f64) -> Option<BodyState<'_>> {
        let placed = self.system_in(address.sector)?;
        let body = placed.system.body(address)?;
        let parent = match address.is_moon() {
            true => self.body_state(Address { moon: 0, ..address }, time)?,
            false => placed.primary(),
        };
        Some(parent.locate(body, time))
    }

    /// Finds the body whose surface, taken as a sphere, is nearest to `point`. Planets count only
    /// when `point` is within the reach of their star.
    pub(crate) fn nearest(&self, point: DVec3, time: f64) -> Option<BodyState<'_>> {
        let by_distance = |a: &&PlacedSystem, b: &&PlacedSystem| {
            a.centre.distance_squared(point).total_cmp(&b.centre.distance_squared(point))
        };
        let mut best = self.systems.iter().min_by(by_distance)?.primary();
        let mut least_height = best.height_of(point);
        for placed in self.systems_around(point) {
            let distance = placed.centre.distance(point);
            for family in placed.families() {
                if !family[0].may_come_near(distance, least_height) {
                    continue;
                }
                for state in placed.locate_family(family, time) {
                    if state.height_of(point) < least_height {
                        (best, least_height) = (state, state.height_of(point));
                    }
                }
            }
        }
        Some(best)
    }

    /// Returns the landmark of a sector's system, in the neighbourhood's coordinates.
    pub(crate) fn landmark(&self, sector: Sector, time: f64) -> Option<Landmark> {
        let placed = self.system_in(sector)?;
        match placed.system.wonder? {
            Wonder::Adrift(landmark) => Some(
                landmark.transformed(placed.system.belt.as_ref()?.rotation(time), placed.centre),
            ),
            Wonder::Standing(world, landmark) => {
                let state = self.body_state(world, time)?;
                Some(landmark.transformed(state.body.rotation(time), state.position))
            }
            _ => None,
        }
    }

    /// Locates the station of a planet, if it has one.
    pub(crate) fn station_state(&self, planet: Address, time: f64) -> Option<StationState<'_>> {
        let station = self.system_in(planet.sector)?.system.station(planet)?;
        Some(station.state(&self.body_state(planet, time)?, time))
    }

    /// Locates the station of `world`, if its centre is within `range_m` of `point`. This is quick when it is not.
    pub(crate) fn station_within(
        &self,
        range_m: f64,
        point: DVec3,
        world: &BodyState,
        time: f64,
    ) -> Option<StationState<'_>> {
        let address = world.body.address;
        let station = self.system_in(address.sector)?.system.station(address)?;
        let is_near = station.orbit.least_gap(world.position.distance(point)) < range_m
            && (world.position + station.orbit.at(time).position).distance(point) < range_m;
        is_near.then(|| station.state(world, time))
    }

    /// The radius in metres of a sphere around `point` that is sure to hold no body.
    pub(crate) fn clear_radius(&self, point: DVec3, time: f64) -> f64 {
        /// [`Self::nearest`] skips the planets of a star that does not reach the point. Those
        /// planets are at least this far away.
        const SKIPPED_PLANET_DISTANCE_M: f64 = 3e6;
        self.nearest(point, time).map_or(SKIPPED_PLANET_DISTANCE_M, |state| {
            state.height_of(point).min(SKIPPED_PLANET_DISTANCE_M)
        })
    }

    /// Finds the belt nearest to `point`, among the systems whose stars reach that point.
    pub(crate) fn belt_near(&self, point: DVec3, time: f64) -> Option<BeltState<'_>> {
        let belts = self
            .systems_around(point)
            .filter_map(|placed| placed.belt_within(f64::MAX, point, time));
        belts.min_by(|a, b| a.gap_to(point).total_cmp(&b.gap_to(point)))
    }
}

impl PlacedSystem {
    /// The star or starless world at the centre of the system.
    pub(crate) fn primary(&self) -> BodyState<'_> {
        BodyState::new(
            &self.system.bodies[0],
            Kinematics { position: self.centre, ..Kinematics::default() },
        )
    }

    /// Groups the bodies into families: first the primary alone, then each planet with its moons.
    pub(crate) fn families(&self) -> impl Iterator<Item = &[Body]> {
        self.system.bodies.chunk_by(|_, next| next.address.is_moon())
    }

    /// Locates every body of the system.
    pub(crate) fn locate_all(&self, time: f64) -> impl Iterator<Item = BodyState<'_>> {
        self.families().flat_map(move |family| self.locate_family(family, time))
    }

    /// Returns the system's belt, if its edge is within `range` metres of `point`.
    pub(crate) fn belt_within(&self, range: f64, point: DVec3, time: f64) -> Option<BeltState<'_>> {
        let belt = self.system.belt.as_ref()?;
        (belt.gap_from_star(point - self.centre) < range).then(|| BeltState {
            belt,
            centre: self.centre,
            rotation: belt.rotation(time),
        })
    }

    fn locate_family<'a>(
        &'a self,
        family: &'a [Body],
        time: f64,
    ) -> impl Iterator<Item = BodyState<'a>> {
        let parent = self.primary().locate(&family[0], time);
        std::iter::once(parent).chain(family[1..].iter().map(move |moon| parent.locate(moon, time)))
    }
}
