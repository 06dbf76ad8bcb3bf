//! The scanner, which finds nearby wonders that the pilot has not yet seen.

use std::collections::HashSet;
use std::sync::Arc;

use crate::flight::{Flight, Target};
use crate::places::view_of_wonder;
use crate::universe::{Neighbourhood, SECTOR_SIZE, Sector, Wonder, WonderKind};

pub(crate) const SCANNER_RANGE_SECTORS: i64 = 24;
/// The search widens through these radii, in sectors, until it finds something.
const SEARCH_RADII: [i64; 3] = [4, 10, SCANNER_RANGE_SECTORS];
/// A glowing reef is targeted where it will be night on arrival. These estimate the trip's length.
const TRIP_BASE_SECONDS: f64 = 150.0;
const TRIP_SECONDS_PER_SECTOR: f64 = 2.5;

/// Finds the nearest wonder outside the `found` sectors. If the wonder of the sector `after` has just
/// been offered, this finds the nearest one of the next kind instead.
pub(super) fn scan(
    flight: &Flight,
    found: &HashSet<Sector>,
    after: Option<Sector>,
) -> Option<(WonderKind, Target)> {
    let wonders = SEARCH_RADII
        .into_iter()
        .map(|radius| nearest_of_each_kind(flight, found, radius))
        .find(|wonders| !wonders.is_empty())?;
    let offered = wonders.iter().position(|&(sector, _)| Some(sector) == after);
    let first = offered.map_or(0, |index| index + 1);
    let mut in_turn = wonders.iter().cycle().skip(first).take(wonders.len());
    in_turn.find_map(|&(sector, wonder)| Some((wonder.kind(), target(flight, sector, wonder)?)))
}

/// The result is sorted with the nearest first.
fn nearest_of_each_kind(
    flight: &Flight,
    found: &HashSet<Sector>,
    radius: i64,
) -> Vec<(Sector, Wonder)> {
    let (here, universe) = (flight.sector(), flight.neighbourhood().universe());
    let unfound = here.cube(radius).filter(|sector| !found.contains(sector));
    let mut wonders: Vec<_> =
        unfound.filter_map(|sector| Some((sector, universe.wonder(sector)?))).collect();
    wonders.sort_by_key(|&(sector, _)| here.metres_to(sector).length() as u64);
    let mut kinds = HashSet::new();
    wonders.retain(|(_, wonder)| kinds.insert(wonder.kind()));
    wonders
}

fn target(flight: &Flight, sector: Sector, wonder: Wonder) -> Option<Target> {
    let universe = flight.neighbourhood().universe();
    if let Wonder::LoneWorld(world) = wonder {
        return Target::body(universe, world);
    }
    let neighbourhood = Neighbourhood::new(Arc::clone(universe), sector);
    let sectors = flight.sector().metres_to(sector).length() / SECTOR_SIZE;
    let arrival_time = flight.time() + TRIP_BASE_SECONDS + TRIP_SECONDS_PER_SECTOR * sectors;
    let ship = view_of_wonder(&neighbourhood, arrival_time)?;
    Some(Target::spot(wonder.kind().title(), &neighbourhood, 0.0, ship.position, ship.attitude))
}
