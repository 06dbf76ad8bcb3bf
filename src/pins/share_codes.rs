//! Pins where released share codes put the ship, relative to the things around it.

use glam::DVec3;

use super::cases::check_recorded_cases;
use super::universe_survey::orientation;
use crate::flight::{Flight, Status};
use crate::places::Place;
use crate::universe::Belt;

/// Each case is a share code, followed by a note of where it was taken.
#[test]
fn pinned_landing_places_of_share_codes() {
    check_recorded_cases("share-codes.txt", |case| {
        let code = case.split(' ').next().unwrap();
        let flight = code.parse::<Place>().unwrap().start(0).unwrap();
        let state = if flight.status() == Status::Flying { "flying" } else { "landed" };
        let seed = flight.neighbourhood().universe().seed();
        let summary =
            format!("seed {seed}, sector {}, {:.3} s, {state}", flight.sector(), flight.time());
        let lines = [
            Some(summary),
            over_the_ground(&flight),
            by_an_asteroid(&flight),
            by_a_landmark(&flight),
        ];
        lines.into_iter().flatten().map(|line| line + "\n").collect()
    });
}

/// The ship in the turning axes of its reference body.
fn over_the_ground(flight: &Flight) -> Option<String> {
    let (ship, reference) = (&flight.ship, flight.surroundings().reference?);
    let to_body = reference.body.rotation(flight.time()).inverse();
    Some(format!(
        "{} {}: at {:.2} altitude {:.2} moving {:.2} {}",
        reference.body.address,
        reference.body.name,
        to_body * (ship.position - reference.position),
        reference.altitude_of(ship.position, flight.time()),
        without_negative_zero(to_body * (ship.velocity - reference.ground_velocity(ship.position))),
        orientation(to_body * ship.attitude),
    ))
}

/// The ship in the tumbling axes of the nearest asteroid.
fn by_an_asteroid(flight: &Flight) -> Option<String> {
    let state = flight.surroundings().belt?;
    let ship = state.to_local(flight.ship.position);
    let rocks = (0..Belt::SIZES).flat_map(|size| state.belt.asteroids_around(size, ship, 1));
    let rock = rocks.min_by(|a, b| a.centre.distance(ship).total_cmp(&b.centre.distance(ship)))?;
    let offset = rock.tumble(flight.time()).inverse() * (ship - rock.centre);
    let surface = rock.radius * rock.shape()(offset.normalize().as_vec3a());
    Some(format!("nearest asteroid: at {offset:.2} over a surface at {surface:.2}"))
}

/// The ship in the axes of the sector's landmark.
fn by_a_landmark(flight: &Flight) -> Option<String> {
    let landmark = flight.neighbourhood().landmark(flight.sector(), flight.time())?;
    let offset =
        without_negative_zero(landmark.axes.inverse() * (flight.ship.position - landmark.base));
    Some(format!("{}: at {offset:.2}", landmark.kind.title()))
}

/// A part that prints as zero must not take its sign from rounding noise.
fn without_negative_zero(vector: DVec3) -> DVec3 {
    vector.map(|part| if part.abs() < 0.005 { 0.0 } else { part })
}
