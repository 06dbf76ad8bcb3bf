//! Tests of landmarks, plants and boulders as solid things.

use super::*;
use crate::places::{Place, ShareCode};
use crate::universe::{Landmark, Plant};

fn landmark_of(flight: &Flight) -> Landmark {
    let home = flight.nearest().unwrap().body.address.sector;
    flight.neighbourhood().landmark(home, flight.time()).unwrap()
}

/// A flight whose ship is at a point of a landmark, in its axes and sizes. The velocity is in its axes and m/s.
fn at_landmark(kind: &str, seed: u64, point: DVec3, velocity: DVec3) -> Flight {
    let flight = kind.parse::<Place>().unwrap().start(seed).unwrap();
    let Landmark { base, axes, size, .. } = landmark_of(&flight);
    let position = base + axes * point * size;
    let rest = Surroundings::at(flight.neighbourhood(), position, 0.0).rest_velocity;
    let attitude = facing(axes * velocity.with_y(0.0).normalize_or(DVec3::Z), axes * DVec3::Y);
    Flight::new(
        flight.neighbourhood().clone(),
        Ship::new(position, rest + axes * velocity, attitude),
    )
}

fn place_on_landmark(flight: &Flight) -> DVec3 {
    let landmark = landmark_of(flight);
    landmark.axes.inverse() * (flight.ship.position - landmark.base) / landmark.size
}

fn clearance(flight: &Flight) -> f64 {
    nearest_obstacle(flight.neighbourhood(), flight.ship.position, 50.0, flight.time())
        .map_or(50.0, |near| near.metres)
}

#[test]
fn a_ship_lands_on_top_of_the_monolith_and_a_share_code_puts_it_back_there() {
    for seed in 0..4 {
        let mut flight = at_landmark("monolith", seed, DVec3::Y * 1.3, DVec3::ZERO);
        let event = run(&mut flight, Controls { thrust: DVec3::NEG_Y, ..IDLE }, 30.0);
        assert!(matches!(event, Some(FlightEvent::Landed(_))), "{event:?} in seed {seed}");
        run(&mut flight, IDLE, 100.0);
        let shared = ShareCode::of(&flight).open(Arc::clone(flight.neighbourhood().universe()));
        for flight in [flight, shared] {
            let over_top_m = (place_on_landmark(&flight).y - 1.0) * landmark_of(&flight).size;
            assert!(
                (over_top_m - HULL_RADIUS).abs() < 0.1
                    && matches!(flight.status(), Status::Landed(_)),
                "{over_top_m}"
            );
        }
    }
}

#[test]
fn the_arch_can_be_flown_through_but_its_leg_cannot() {
    for seed in 0..4 {
        let fly_at = |x: f64, is_assisted: bool| {
            let mut flight = at_landmark(
                "arch",
                seed,
                DVec3::new(x, 0.4, 0.5),
                DVec3::NEG_Z * if is_assisted { 0.0 } else { 200.0 },
            );
            flight.assist = if is_assisted { Assist::On } else { Assist::Off };
            let event = if is_assisted {
                run(&mut flight, FORWARD, 20.0)
            } else {
                run(&mut flight, IDLE, 0.7)
            };
            (event, place_on_landmark(&flight).z)
        };
        assert!(matches!(fly_at(-0.05, false), (None, ..0.0)), "seed {seed}");
        assert!(
            matches!(
                fly_at(0.37, false).0,
                Some(FlightEvent::Crashed(Crash::Obstacle(ObstacleKind::Landmark, _)))
            ),
            "seed {seed}"
        );
        assert!(!matches!(fly_at(0.37, true).0, Some(FlightEvent::Crashed(_))), "seed {seed}");
    }
}

#[test]
fn the_autopilot_goes_round_a_landmark_that_is_in_its_way() {
    for (kind, seed) in ["monolith", "arch", "great-tree"]
        .into_iter()
        .flat_map(|kind| (0..3).map(move |seed| (kind, seed)))
    {
        let goal = Target::mark(
            "the far side",
            &at_landmark(kind, seed, DVec3::new(0.0, 0.5, -1.6), DVec3::ZERO),
        );
        let mut flight = at_landmark(kind, seed, DVec3::new(0.02, 0.5, 1.6), DVec3::ZERO);
        let mut autopilot = Autopilot::engage(Task::Go, Some(&goal), &flight).unwrap();
        while let AutopilotProgress::Flying(controls) = autopilot.fly(&mut flight) {
            flight.tick(controls);
            assert!(
                flight.time() < 200.0 && flight.status() == Status::Flying,
                "{kind} in seed {seed}"
            );
        }
        assert!(goal.is_reached(&flight), "{kind} in seed {seed}");
    }
}

/// Ships that are inside the stems of trees, on the first temperate worlds.
fn inside_trees() -> Vec<Flight> {
    let inside = |body: &Body| {
        let (flora, mut rng) = (body.flora.as_ref().unwrap(), Rng::from_seed(1));
        let mut plants = (0..200).flat_map(|_| {
            flora.plants_at(body, &flora.grid.points(body.radius, rng.direction().as_vec3a(), 30.0))
        });
        let Plant { site, .. } = plants.next().unwrap();
        above_ground(body, body.rotation(0.0) * site.up.as_dvec3().normalize(), 4.0)
    };
    first_bodies(6, |body| body.kind == BodyKind::Temperate).iter().map(inside).collect()
}

#[test]
fn a_save_or_a_share_code_from_inside_something_opens_beside_it_unharmed() {
    for flight in inside_trees().into_iter().chain([at_landmark(
        "monolith",
        42,
        DVec3::Y * 0.5,
        DVec3::X * 80.0,
    )]) {
        assert!(clearance(&flight) < -1.0);
        let universe = Arc::clone(flight.neighbourhood().universe());
        for mut opened in [
            Flight::restore(Arc::clone(&universe), &flight.snapshot()),
            ShareCode::of(&flight).open(universe),
        ] {
            assert!(
                clearance(&opened) > 0.0
                    && opened.ship.position.distance(flight.ship.position) < 40.0
            );
            opened.assist = Assist::On;
            run(&mut opened, IDLE, 5.0);
            assert!(!matches!(opened.status(), Status::Crashed(..)));
        }
    }
}

#[test]
fn assist_takes_a_ship_out_of_a_forest_at_full_throttle_and_down_into_one() {
    for mut flight in inside_trees() {
        flight.relocate(flight.ship);
        flight.assist = Assist::On;
        assert_eq!(run(&mut flight, FORWARD, 20.0), None);
        flight.ship.attitude *= DQuat::from_rotation_x(-0.7);
        assert!(!matches!(run(&mut flight, FORWARD, 60.0), Some(FlightEvent::Crashed(_))));
    }
}
