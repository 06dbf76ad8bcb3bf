//! The scanner, which finds the wonders near the ship that the pilot has not seen.

use std::collections::HashSet;
use std::sync::Arc;

use super::place::vantage;
use crate::flight::{Flight, Target};
use crate::universe::{Locale, Marvel, SECTOR_SIZE, Sector, Wonder};

/// Sectors to which it listens; and further, if it has heard nothing.
const RANGES: [i64; 3] = [4, 10, 24];
/// Seconds that a trip to a reef takes, and more for each sector of it.
const TRIP: (f64, f64) = (150.0, 2.5);

/// The nearest wonder that has not been `found`. If the `present` target is one that it offers, the
/// nearest of the next kind.
pub(super) fn scan(
    flight: &Flight,
    found: &HashSet<Sector>,
    present: Option<&Target>,
) -> Option<(Marvel, Target)> {
    let heard = RANGES
        .into_iter()
        .map(|range| signals(flight, found, range))
        .find(|heard| !heard.is_empty())?;
    let is_present = |&(sector, wonder): &(Sector, Wonder)| {
        present.is_some_and(|target| target.sector() == sector && is_of(target, wonder))
    };
    let first = heard.iter().position(is_present).map_or(0, |index| index + 1);
    let mut in_turn = heard.iter().cycle().skip(first).take(heard.len());
    in_turn.find_map(|&(sector, wonder)| Some((wonder.marvel(), target(flight, sector, wonder)?)))
}

/// The nearest of each kind, from the nearest on.
fn signals(flight: &Flight, found: &HashSet<Sector>, range: i64) -> Vec<(Sector, Wonder)> {
    let (here, universe) = (flight.sector(), flight.locale().universe());
    let unfound = here.cube(range).filter(|sector| !found.contains(sector));
    let mut heard: Vec<_> =
        unfound.filter_map(|sector| Some((sector, universe.wonder(sector)?))).collect();
    heard.sort_by_key(|&(sector, _)| here.metres_to(sector).length() as u64);
    let mut kinds = HashSet::new();
    heard.retain(|(_, wonder)| kinds.insert(wonder.marvel()));
    heard
}

fn target(flight: &Flight, sector: Sector, wonder: Wonder) -> Option<Target> {
    let universe = flight.locale().universe();
    if let Wonder::LoneWorld(world) = wonder {
        return Target::body(universe, world);
    }
    let locale = Locale::new(Arc::clone(universe), sector);
    let sectors = flight.sector().metres_to(sector).length() / SECTOR_SIZE;
    let ship = vantage(&locale, flight.time() + TRIP.0 + TRIP.1 * sectors)?;
    Some(Target::spot(wonder.marvel().title(), &locale, 0.0, ship.position, ship.attitude))
}

fn is_of(target: &Target, wonder: Wonder) -> bool {
    matches!(wonder, Wonder::LoneWorld(_)) || target.name() == wonder.marvel().title()
}
