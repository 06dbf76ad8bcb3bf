//! Searches outward from the origin for an example of some scenery or wonder.

use std::sync::Arc;

use super::viewing::{SEARCH_RADIUS, best, sunward};
use super::{Scenery, ground_views, space_views, view_of_wonder};
use crate::flight::Ship;
use crate::universe::{
    Address, Body, BodyKind, BodyState, Neighbourhood, Sector, Universe, WonderKind,
};

/// Finds the scenery on a world of this `kind`, or else on the kind that shows it best.
pub(super) fn find_scenery(
    universe: &Arc<Universe>,
    scenery: Scenery,
    kind: Option<BodyKind>,
) -> Option<(Neighbourhood, Ship)> {
    let is = |usual: &[BodyKind], body: &Body| {
        kind.map_or(usual.contains(&body.kind), |kind| kind == body.kind)
    };
    let (with_seas, with_forests) = ([BodyKind::Ocean, BodyKind::Temperate], [BodyKind::Temperate]);
    match scenery {
        Scenery::Orbit => on_a_planet(
            universe,
            |body| is(&[BodyKind::Ocean], body) && body.rings.is_none(),
            |neighbourhood, world| {
                let space_views::ScoredView { score, ship } =
                    space_views::high_orbit(neighbourhood, world, 0.0);
                (score > space_views::GOOD_ORBIT_SCORE || !world.body.kind.has_sea())
                    .then_some(ship)
            },
        ),
        Scenery::Rings => on_a_planet(
            universe,
            |body| is(&[BodyKind::GasGiant], body) && body.rings.is_some(),
            space_views::over_rings,
        ),
        Scenery::Sunrise => {
            on_a_planet(universe, |body| is(&with_seas, body), ground_views::sunrise)
        }
        Scenery::Surface => {
            on_a_planet(universe, |body| is(&with_forests, body), ground_views::vista)
        }
        Scenery::Reef => on_a_planet(
            universe,
            |body| is(&with_seas, body),
            |neighbourhood, world| ground_views::reef(world, sunward(neighbourhood, world)),
        ),
        Scenery::Belt => Sector::ORIGIN
            .outward(SEARCH_RADIUS)
            .filter(|&sector| universe.system(sector).belt.is_some())
            .find_map(|sector| {
                let neighbourhood = Neighbourhood::new(Arc::clone(universe), sector);
                let placed = neighbourhood.system_in(sector)?;
                let ship = space_views::among_asteroids(
                    &placed.belt_within(f64::MAX, placed.centre, 0.0)?,
                    placed.centre + 1.0,
                )?;
                Some((neighbourhood, ship))
            }),
        Scenery::Void => space_views::void(universe),
        Scenery::Station => {
            let planet = find_station(universe)?;
            let neighbourhood = Neighbourhood::new(Arc::clone(universe), planet.sector);
            let ship = space_views::off_port(&neighbourhood.station_state(planet, 0.0)?.port());
            Some((neighbourhood, ship))
        }
    }
}

/// The planet of the station nearest the origin. Of several in one system, this is the one most in the sun.
pub(super) fn find_station(universe: &Arc<Universe>) -> Option<Address> {
    Sector::ORIGIN.outward(SEARCH_RADIUS).find_map(|sector| {
        let alone = Neighbourhood::single_sector(Arc::clone(universe), sector);
        let stations = alone.system_in(sector)?.system.stations.iter();
        best(stations.filter_map(|station| {
            let world = alone.body_state(station.world, 0.0)?;
            let outward = station.state(&world, 0.0).port().outward();
            Some((outward.dot(sunward(&alone, &world)), station.world))
        }))
    })
}

pub(super) fn find_wonder(
    universe: &Arc<Universe>,
    wonder_kind: WonderKind,
) -> Option<(Neighbourhood, Ship)> {
    let has_one = |sector: &Sector| {
        universe.wonder(*sector).is_some_and(|wonder| wonder.kind() == wonder_kind)
    };
    Sector::ORIGIN.outward(SEARCH_RADIUS).filter(has_one).find_map(|sector| {
        let neighbourhood = Neighbourhood::new(Arc::clone(universe), sector);
        Some((neighbourhood.clone(), view_of_wonder(&neighbourhood)?))
    })
}

/// Finds the sunlit planet nearest the origin that is `wanted` and of which `frame` finds a view.
fn on_a_planet(
    universe: &Arc<Universe>,
    wanted: impl Fn(&Body) -> bool,
    frame: impl Fn(&Neighbourhood, &BodyState) -> Option<Ship>,
) -> Option<(Neighbourhood, Ship)> {
    Sector::ORIGIN.outward(SEARCH_RADIUS).find_map(|sector| {
        let alone = Neighbourhood::single_sector(Arc::clone(universe), sector);
        let planets = alone
            .system_in(sector)?
            .system
            .bodies
            .iter()
            .filter(|body| body.orbit.is_some() && !body.address.is_moon());
        let ship = planets
            .filter(|body| wanted(body))
            .find_map(|body| frame(&alone, &alone.body_state(body.address, 0.0)?))?;
        Some((alone.moved_to(sector), ship))
    })
}
