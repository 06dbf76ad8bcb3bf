//! Docking by autopilot, from random starts in many universes.

use rayon::prelude::*;

use super::random_trips::in_orbit;
use super::*;
use crate::places::Place;
use crate::universe::{Sector, Station, Universe, WonderKind};

/// Docks from an orbit of any body near by, from the ground, or from any side of the station itself. Then it
/// flies off again to orbit the planet. Returns the seconds that the docking took.
fn dock(number: u64) -> Result<f64, String> {
    let (universe, mut rng) = (Arc::new(Universe::new(number)), Rng::from_seed(number));
    let systems = || Sector::ORIGIN.outward(4).map(|sector| universe.system(sector));
    let system = systems().find(|system| !system.stations.is_empty()).unwrap();
    let planet = system.stations[rng.below(system.stations.len())].world;
    let neighbourhood = Neighbourhood::new(Arc::clone(&universe), planet.sector);
    let mut flight = match number % 4 {
        0 => in_orbit(neighbourhood, system.body(planet).unwrap(), &mut rng),
        1 => {
            let bodies: Vec<Body> = systems()
                .take(27)
                .flat_map(|system| system.bodies)
                .chain(system.bodies.clone())
                .collect();
            let body = &bodies[rng.below(bodies.len())];
            in_orbit(neighbourhood.moved_to(body.address.sector), body, &mut rng)
        }
        2 => on_the_ground(neighbourhood, system.body(planet).unwrap(), &mut rng),
        _ => {
            let station = neighbourhood.station_state(planet, 0.0).unwrap();
            let position =
                station.position + rng.direction() * rng.range(Station::BOUND_M + 10.0..600.0);
            let velocity = station.velocity_at(position) + rng.direction() * rng.range(0.0..15.0);
            let attitude = DQuat::from_scaled_axis(rng.direction() * rng.angle());
            Flight::new(neighbourhood.clone(), Ship::new(position, velocity, attitude))
        }
    };
    let station = Target::station(&universe, planet).unwrap();
    let trip = fly(&mut flight, Task::Dock, &station)
        .and_then(|trip| fly(&mut flight, Task::Orbit, &station).map(|_| trip));
    trip.map(|trip| trip.seconds).map_err(|why| format!("trip {number}: {why}"))
}

fn dock_many(count: u64) {
    let (mut seconds, failures): (Vec<f64>, Vec<String>) =
        (0..count).into_par_iter().map(dock).partition_map(|trip| match trip {
            Ok(seconds) => rayon::iter::Either::Left(seconds),
            Err(why) => rayon::iter::Either::Right(why),
        });
    seconds.sort_by(f64::total_cmp);
    let spread = [0, 50, 95, 100].map(|percent| seconds[(seconds.len() - 1) * percent / 100]);
    println!("{} of {count} docked; least, median, 95% and most: {spread:.0?} s", seconds.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_sample_of_random_dockings_all_succeed() {
    dock_many(24);
}

#[test]
#[ignore = "flies a thousand trips; see docs/trials.md"]
fn a_thousand_dockings_succeed() {
    dock_many(1000);
}

#[test]
fn the_derelict_has_a_port_too() {
    for seed in 0..12 {
        let place = Place::Wonder(WonderKind::Derelict);
        let trip = fly(&mut place.start(seed).unwrap(), Task::Dock, &place.target(seed).unwrap());
        assert!(trip.is_ok(), "seed {seed}: {trip:?}");
    }
}

#[test]
fn the_autopilot_lands_without_hitting_the_station_that_it_has_just_left() {
    let place = "station".parse::<Place>().unwrap();
    let mut flight = place.start(2).unwrap();
    fly(&mut flight, Task::Dock, &place.target(2).unwrap()).unwrap();
    fly(&mut flight, Task::Land, &"0,0,0/2".parse::<Place>().unwrap().target(2).unwrap()).unwrap();
}
