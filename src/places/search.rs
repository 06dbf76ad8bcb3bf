//! Finds the named places: each is the first sight of some kind, outward from the origin.

use std::sync::Arc;

use super::Scenery;
use super::sights::{SEARCH_RADIUS, Sight, SightKind, best, space_views, sunward};
use crate::flight::Ship;
use crate::universe::{Address, Body, BodyKind, Neighbourhood, Sector, Universe, WonderKind};

/// Finds the scenery on a world of this `kind`, or else on the kind that shows it best.
pub(super) fn find_scenery(
    universe: &Arc<Universe>,
    scenery: Scenery,
    kind: Option<BodyKind>,
) -> Option<(Neighbourhood, Ship)> {
    let outward = |sight| first_sight(universe, sight, kind, Sector::ORIGIN.outward(SEARCH_RADIUS));
    let remnant = |sight, kind| {
        first_sight(universe, sight, None, universe.nearest_remnant(kind, Sector::ORIGIN))
    };
    match scenery {
        Scenery::Orbit => outward(SightKind::Globe),
        Scenery::Rings => outward(SightKind::Rings),
        Scenery::Sunrise => outward(SightKind::Sunrise),
        Scenery::Surface => outward(SightKind::Vista),
        Scenery::Reef => outward(SightKind::Reef),
        Scenery::Belt => outward(SightKind::Belt),
        Scenery::BlackHole => remnant(SightKind::BlackHole, BodyKind::BlackHole),
        Scenery::Pulsar => remnant(SightKind::Pulsar, BodyKind::Pulsar),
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
    kind: WonderKind,
) -> Option<(Neighbourhood, Ship)> {
    let sectors =
        Sector::ORIGIN.outward(SEARCH_RADIUS).filter(|&sector| universe.wonder(sector).is_some());
    first_sight(universe, SightKind::Wonder(kind), None, sectors)
}

/// The first that can be seen at time zero. With a kind of `planet`, any such planet will do, however poor an example it is.
fn first_sight(
    universe: &Arc<Universe>,
    kind: SightKind,
    planet: Option<BodyKind>,
    sectors: impl IntoIterator<Item = Sector>,
) -> Option<(Neighbourhood, Ship)> {
    sectors.into_iter().find_map(|sector| {
        let home = Neighbourhood::single_sector(Arc::clone(universe), sector);
        let system = &home.system_in(sector)?.system;
        let is_wanted = |body: &&Body| match planet {
            None => kind.suits(body, system, universe),
            Some(planet) => {
                let rings_spoil_it = kind == SightKind::Globe && body.rings.is_some();
                body.kind == planet && body.is_planet() && !rings_spoil_it
            }
        };
        let mut sights =
            system.bodies.iter().filter(is_wanted).map(|body| Sight { kind, body: body.address });
        let ship = sights.find_map(|sight| sight.view(&home, 0.0))?;
        Some((home.moved_to(sector), ship))
    })
}
