//! Tests of the rules that every generated system obeys.

use std::collections::HashSet;
use std::sync::Arc;

use glam::I64Vec3;

use super::*;

fn systems(seed: u64, radius: i64) -> Vec<System> {
    let universe = Universe::new(seed);
    Sector::ORIGIN.cube(radius).map(|sector| universe.system(sector)).collect()
}

fn planets(system: &System) -> impl Iterator<Item = &Body> {
    system.bodies.iter().filter(|body| body.is_planet())
}

#[test]
fn a_sector_is_the_same_however_it_is_reached() {
    let universe = Arc::new(Universe::new(7));
    let goal = Sector(I64Vec3::new(1, 0, 1));
    let neighbourhood = Neighbourhood::new(Arc::clone(&universe), Sector::ORIGIN).moved_to(goal);
    assert!(neighbourhood.systems().len() > 10);
    for placed in neighbourhood.systems() {
        assert_eq!(*placed.system, Universe::new(7).system(placed.system.sector));
    }
}

#[test]
fn no_two_sectors_are_alike() {
    let mut seen = HashSet::new();
    for seed in [0, 1, u64::MAX] {
        let universe = Universe::new(seed);
        for star in Sector::ORIGIN.cube(12).filter_map(|sector| universe.star(sector)) {
            assert!(seen.insert(star.position.to_array().map(f64::to_bits)));
        }
    }
    assert!(seen.len() > 10_000);
}

#[test]
fn systems_keep_to_their_stated_proportions() {
    let systems = systems(42, 4);
    let (mut count, mut with_air, mut kinds) = (0, 0, HashSet::new());
    for system in &systems {
        let distance = |body: &Body| body.orbit.as_ref().unwrap().semi_major_axis;
        let distances: Vec<f64> = planets(system).map(distance).collect();
        if system.belt.is_none() {
            assert!(
                distances.windows(3).all(|d| d[2] - d[1] > d[1] - d[0]),
                "the gaps between orbits must widen outward"
            );
        }
        for planet in planets(system) {
            count += 1;
            with_air += usize::from(planet.pressure.is_some());
            kinds.insert(planet.kind);
            assert!((3.0..=12.0).contains(&(planet.mu / planet.radius.powi(2))));
            assert!(
                planet.low_orbit() < 0.3 * planet.reach
                    && planet.low_orbit() > planet.atmosphere_radius()
            );
        }
        for body in &system.bodies {
            assert!(
                body.name.len() <= name_generator::MAX_NAME_LENGTH
                    && body.name.contains(['a', 'e', 'i', 'o', 'u', 'y'])
            );
        }
    }
    assert!((0.4..0.65).contains(&(with_air as f64 / f64::from(count))), "{with_air} of {count}");
    assert_eq!(kinds.len(), 8);
}

#[test]
fn unrelated_worlds_stay_out_of_each_others_reach_even_where_systems_overlap() {
    let universe = Arc::new(Universe::new(42));
    let mut overlaps = 0;
    for sector in Sector::ORIGIN.cube(4) {
        let neighbourhood = Neighbourhood::new(Arc::clone(&universe), sector);
        let Some(home) = neighbourhood.system_in(sector) else { continue };
        let nearby = || neighbourhood.systems_around(home.centre);
        overlaps += nearby().count() - 1;
        for step in 0..if nearby().count() > 1 { 300 } else { 3 } {
            let time = f64::from(step) * 4321.0;
            let states: Vec<BodyState> =
                nearby().flat_map(|placed| placed.locate_all(time)).collect();
            for (index, a) in states.iter().enumerate() {
                for b in &states[..index] {
                    let (here, there) = (a.body.address, b.body.address);
                    let own_moon = Address { moon: 0, ..here } == there;
                    let clearance = |body: &Body| match body.kind == BodyKind::Star || own_moon {
                        true => 2.0 * body.radius,
                        false => body.reach,
                    };
                    let apart = a.position.distance(b.position);
                    assert!(apart > clearance(a.body) + clearance(b.body), "{here} meets {there}");
                }
            }
        }
    }
    assert!(overlaps > 5, "only {overlaps} overlaps were tried");
}

/// Returns whether each sector of a 48x48 slice, sampled at every second sector, is in a void.
fn void_map(universe: &Universe, corner: I64Vec3) -> Vec<bool> {
    let sector = |n: i64| Sector(corner).offset(I64Vec3::new(n % 48, n / 48, 0) * 2);
    (0..48 * 48).map(|n| universe.is_void(sector(n))).collect()
}

/// The fraction of positions at which two maps are equal.
fn agreement(a: &[bool], b: &[bool]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a == b).count() as f64 / a.len().min(b.len()) as f64
}

#[test]
fn voids_are_large_everywhere_and_do_not_tile() {
    let universe = Universe::new(42);
    let home = void_map(&universe, I64Vec3::splat(50));
    let shifts = [128, 256, 768, 12_347, 104_729, 1 << 32, 10_i64.pow(15), i64::MAX - 200];
    for shift in shifts {
        let there = void_map(&universe, I64Vec3::splat(50 + shift));
        let fraction = there.iter().filter(|&&void| void).count() as f64 / there.len() as f64;
        assert!(
            (0.05..0.6).contains(&fraction),
            "a fraction {fraction} of sectors is void at offset {shift}"
        );
        assert!(agreement(&there, &there[1..]) > 0.85, "voids are ragged at {shift}");
        assert!(agreement(&there, &home) < 0.8, "voids repeat at {shift}");
    }
}

#[test]
fn starless_worlds_are_rare_and_alone() {
    let systems = systems(3, 11);
    let starless: Vec<_> = systems
        .iter()
        .filter(|system| system.star().is_none() && !system.ordinary_bodies().is_empty())
        .collect();
    assert!((1..systems.len() / 200).contains(&starless.len()));
    assert!(starless.iter().all(|system| system.bodies.len() == 1));
}

#[test]
fn nearest_agrees_with_a_brute_force_search() {
    let neighbourhood = Neighbourhood::new(Arc::new(Universe::new(5)), Sector::ORIGIN);
    let mut rng = Rng::from_seed(5);
    for _ in 0..500 {
        let time = rng.range(0.0..1e5);
        let all: Vec<BodyState> =
            neighbourhood.systems().iter().flat_map(|placed| placed.locate_all(time)).collect();
        let point = rng.pick(&all).position + rng.direction() * libm::exp(rng.range(8.0..15.0));
        let least = all.iter().map(|state| state.height_of(point)).fold(f64::MAX, f64::min);
        assert_eq!(neighbourhood.nearest(point, time).unwrap().height_of(point), least);
    }
}

#[test]
fn asteroids_come_in_five_sizes_and_never_touch() {
    let belt = systems(42, 1).into_iter().find_map(|system| system.belt).unwrap();
    let middle = DVec3::X * belt.radius;
    let mut asteroids = Vec::new();
    for size in 0..Belt::SIZES {
        let before = asteroids.len();
        asteroids.extend(belt.asteroids_around(size, middle, 5));
        assert!(asteroids.len() > before + 20);
    }
    let mut rng = Rng::from_seed(6);
    for (index, a) in asteroids.iter().enumerate() {
        assert!((0.2..=1.001).contains(&a.shape()(rng.direction().as_vec3a())));
        for b in &asteroids[..index] {
            assert!(a.centre.distance(b.centre) >= f64::from(a.radius + b.radius));
            assert_ne!(a.hash, b.hash);
        }
    }
}

#[test]
fn each_wonder_is_rare_and_the_fast_lookup_misses_none() {
    let universe = Universe::new(42);
    let systems: Vec<System> =
        Sector::ORIGIN.cube(12).map(|sector| universe.system(sector)).collect();
    assert!(systems.iter().all(|system| system.wonder == universe.wonder(system.sector)));
    let stars = systems.iter().filter(|system| system.star().is_some()).count();
    for kind in <WonderKind as strum::VariantArray>::VARIANTS {
        let count = systems
            .iter()
            .filter_map(|system| system.wonder)
            .filter(|wonder| wonder.kind() == *kind)
            .count();
        assert!(count > 0, "there is no {kind:?} among {stars} stars");
        println!("{kind:?}: one for every {} stars", stars / count);
        assert!((60..1500).contains(&(stars / count)), "{kind:?}: {count} among {stars} stars");
    }
}

#[test]
fn stations_vary_and_each_fits_its_bound_and_leaves_its_berth_free() {
    let (universe, mut designs) = (Arc::new(Universe::new(7)), Vec::new());
    for sector in Sector::ORIGIN.cube(2) {
        let alone = Neighbourhood::single_sector(Arc::clone(&universe), sector);
        for station in alone.systems().iter().flat_map(|placed| &placed.system.stations) {
            let state = alone.station_state(station.world, 33.0).unwrap();
            let gap = |point| state.gaps_to(point).map(|gap| gap.distance).fold(f32::MAX, f32::min);
            let mut rng = Rng::from_seed(1);
            assert!(
                (0..400).all(|_| gap(state.position + rng.direction() * Station::BOUND_M) > 0.0)
            );
            let port = state.port();
            assert!(
                (0..50).all(|step| gap(port.berth + port.outward() * 4.0 * f64::from(step)) > 5.0)
            );
            designs.push(<&str>::from(station.shape().design));
        }
    }
    assert!(
        ["wheel", "drum", "truss"].iter().all(|design| designs.contains(design)),
        "{designs:?}"
    );
}
