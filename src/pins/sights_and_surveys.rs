//! Pins the black holes and pulsars, and the names by which logbooks know sights and finds.

use super::cases::check_recorded_cases;
use crate::places::{Sight, SightKind};
use crate::universe::{BodyKind, Sector, Survey, Universe};

/// Each case is a seed and a sector.
#[test]
fn pinned_sights_and_surveys() {
    check_recorded_cases("sights.txt", |case| {
        let (seed, sector) = case.split_once(' ').unwrap();
        let (universe, sector) =
            (Universe::new(seed.parse().unwrap()), sector.parse::<Sector>().unwrap());
        let system = universe.system(sector);
        let remnants = [BodyKind::BlackHole, BodyKind::Pulsar].map(|kind| {
            let system = universe.system(universe.nearest_remnant(kind, sector).unwrap());
            let body = system.remnant().unwrap();
            format!(
                "{} {} {} at {:.0}, radius {:.1}, mu {:.0}\n",
                kind.label(),
                body.address,
                body.name,
                system.centre,
                body.radius,
                body.mu
            )
        });
        let sights =
            Sight::all_in(&system, &SightKind::all(), &universe).into_iter().map(|sight| {
                format!("{} {}\n", sight.body, sight.title(&universe.generated_name(sight.body)))
            });
        let surveys =
            system.bodies.iter().filter_map(|body| Survey::of(&universe, body)).map(|survey| {
                let finds = Vec::from_iter(
                    survey
                        .finds
                        .iter()
                        .map(|find| format!("{} ({})", find.name, find.thing.label())),
                );
                format!("{} {}\n", survey.body.address, finds.join(", "))
            });
        remnants.into_iter().chain(sights).chain(surveys).collect()
    });
}
