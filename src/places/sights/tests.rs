use rayon::prelude::*;

use super::*;
use crate::flight::{Controls, Status};
use crate::universe::{Rng, SECTOR_SIZE, Sector};

#[test]
fn each_kind_is_about_as_rare_as_its_row_says() {
    const SECTORS: usize = 40_000;
    let sights =
        Vec::from_par_iter((0..SECTORS as u64 / 1000).into_par_iter().flat_map_iter(|seed| {
            let (universe, mut rng) = (Universe::new(seed), Rng::from_seed(seed));
            let sectors = (0..1000).map(|_| Sector(rng.in_cube(-1e6..1e6).as_i64vec3()));
            Vec::from_iter(sectors.flat_map(|sector| {
                Sight::all_in(&universe.system(sector), &SightKind::all(), &universe)
            }))
        }));
    let measured =
        |kind| SECTORS as f64 / sights.iter().filter(|sight| sight.kind == kind).count() as f64;
    let rows = SightKind::ALL.map(|(name, kind, stated)| (name, stated, measured(kind)));
    assert!(
        rows.iter().all(|(_, stated, measured)| (0.6..1.6).contains(&(stated / measured))),
        "{rows:.1?}"
    );
}

#[test]
fn every_kind_has_words_and_a_place_where_a_ship_is_safe() {
    SightKind::all().into_par_iter().zip(100..125_u16).for_each(
        |(kind, seed): (SightKind, u16)| {
            let universe = Arc::new(Universe::new(seed.into()));
            let radius = if matches!(kind, SightKind::Wonder(_)) { 9 } else { 2 };
            let sights = best_near(&universe, Sector::ORIGIN, radius, &[kind], |_| 1.0);
            let (sight, code) = sights
                .iter()
                .find_map(|sight| Some((sight, sight.place(&universe)?)))
                .unwrap_or_else(|| panic!("no view of {kind:?}"));
            let words = sight.description(&universe) + &sight.rumour(&universe);
            assert!(
                words.contains(&universe.name_of(sight.body)) && !words.contains(['{', '}']),
                "{words}"
            );
            let mut flight = code.open(universe);
            (0..60 * TICKS_PER_SECOND).for_each(|_| _ = flight.tick(Controls::IDLE));
            assert_eq!(flight.status(), Status::Flying, "{kind:?}");
        },
    );
}

/// Between stars the drive crosses about a third of a sector in a second, and long legs hurry.
#[test]
fn a_black_hole_and_a_pulsar_lie_in_a_void_near_every_start() {
    (0..200).into_par_iter().for_each(|seed| {
        let universe = Universe::new(seed);
        for kind in [BodyKind::BlackHole, BodyKind::Pulsar] {
            let sector = universe.nearest_remnant(kind, Sector::ORIGIN).unwrap();
            let sectors = Sector::ORIGIN.metres_to(sector).length() / SECTOR_SIZE;
            assert!(universe.is_void(sector) && sectors < 80.0, "seed {seed}: {sectors}");
        }
    });
}
