//! Each feat, flown from a set start with the keys, and scored against what the physics says.

use glam::DVec3;

use super::exploring::pilot_game_at;
use super::*;
use crate::flight::{Ship, facing};
use crate::logbook::Feat;
use crate::universe::Belt;
use crate::universe::BodyState;
use glam::IVec3;

impl Game {
    /// Sets the ship's offset and velocity relative to its reference body, with the nose along the velocity.
    fn place_ship(&mut self, relative_state: impl Fn(&BodyState) -> (DVec3, DVec3)) {
        let state = self.flight().surroundings().reference.unwrap();
        let (outward, velocity) = relative_state(&state);
        let ship = Ship::new(
            state.position + outward,
            state.velocity + velocity,
            facing(velocity, outward),
        );
        self.sim_mut().flight_mut().relocate(ship);
    }

    fn best_after(&mut self, seconds: f64, feat: Feat) -> Option<f64> {
        self.wait(seconds);
        self.store_requests().into_iter().rev().find_map(|request| match request {
            StoreRequest::Record(earned, score) if earned == feat => Some(score),
            _ => None,
        })
    }
}

fn assert_near(score: Option<f64>, expected: f64, share: f64) {
    assert!(
        score.is_some_and(|score| (score / expected - 1.0).abs() < share),
        "{score:?} for {expected}"
    );
}

#[test]
fn neither_a_starting_place_nor_the_autopilot_earns_anything() {
    let mut game = pilot_game_at("0,0,0/2", 42);
    for keys in ["", "l", "o", "6", "o"] {
        game.keys(keys);
        game.wait(200.0);
    }
    assert!(game.flight().is_in_orbit());
    assert!(
        !game.store_requests().iter().any(|request| matches!(request, StoreRequest::Record(..)))
    );
}

#[test]
fn a_circular_orbit_is_scored_by_its_eccentricity() {
    let mut game = pilot_game_at("0,0,0/2", 42);
    game.keys("z");
    for (excess, score) in [(0.08, None), (0.02, None), (0.005, Some(0.005))] {
        game.keys("wx");
        game.place_ship(|state| {
            let (outward, radius) =
                (state.body.orbital_axis().any_orthonormal_vector(), state.body.low_orbit());
            (
                outward * radius,
                state.body.orbital_axis().cross(outward)
                    * (state.body.mu * (1.0 + excess) / radius).sqrt(),
            )
        });
        match (game.best_after(4.0, Feat::CircularOrbit), score) {
            (best, Some(score)) => assert_near(best, score, 0.1),
            (best, None) => assert_eq!(best, None),
        }
    }
}

#[test]
fn a_slingshot_turns_by_the_angle_of_its_hyperbola() {
    let mut game = pilot_game_at("lone-world", 42);
    let body = game.flight().nearest().unwrap().body.clone();
    let (start, speed) =
        (DVec3::new(-4.5, 2.6, 0.0) * body.radius, (0.6 * body.mu / body.radius).sqrt());
    game.place_ship(|_| (start, DVec3::X * speed));
    game.keys("z");
    // The velocity at true anomaly v is along (-sin v, e + cos v).
    let conic = crate::flight::Conic::new(&game.flight().ship, &game.flight().nearest().unwrap());
    let e = conic.eccentricity();
    let anomaly = ((conic.periapsis() * (1.0 + e) / (4.0 * body.radius) - 1.0) / e).acos();
    assert_near(
        game.best_after(600.0, Feat::Slingshot),
        2.0 * anomaly.sin().atan2(e + anomaly.cos()),
        0.01,
    );
}

#[test]
fn a_ring_pass_must_coast_through_the_rings_in_orbit_with_no_aid() {
    for (share, speed_share, keys, is_earned) in [
        (0.9, 1.0, "z", true),
        (1.1, 1.0, "z", false),
        (0.9, 1.5, "z", false),
        (0.9, 1.0, "", false),
        (0.9, 1.0, "z..", false),
    ] {
        let mut game = pilot_game_at("rings", 42);
        game.keys(keys);
        game.place_ship(|state| {
            let (pole, radius) = (state.body.pole(), state.body.rings.unwrap().outer * share);
            (
                pole.any_orthonormal_vector() * radius + pole * 300.0,
                pole * -(state.body.mu / radius).sqrt() * speed_share,
            )
        });
        let speed =
            game.flight().ship.velocity.distance(game.flight().surroundings().rest_velocity);
        let best = game.best_after(3.0, Feat::RingPass);
        if is_earned {
            assert_near(best, speed, 0.01)
        } else {
            assert_eq!(best, None, "{share} {keys}")
        }
    }
}

#[test]
fn a_belt_run_needs_steering_and_is_scored_by_its_mean_speed() {
    let mut game = pilot_game_at("belt", 42);
    game.keys("z");
    let ship = &mut game.sim_mut().flight_mut().ship;
    ship.velocity += ship.attitude * DVec3::Y * 250.0;
    assert_eq!(game.best_after(60.0, Feat::BeltRun), None);

    let mut game = pilot_game_at("belt", 42);
    game.keys("z");
    let belt = game.flight().surroundings().belt.unwrap();
    let cell = Belt::cell_of(1, belt.to_local(game.flight().ship.position));
    let asteroids: Vec<_> =
        (0..100).filter_map(|step| belt.belt.asteroid(1, cell + IVec3::X * step)).take(5).collect();
    let mut best = None;
    for asteroid in asteroids {
        let belt = game.flight().surroundings().belt.unwrap();
        let position = belt.centre
            + belt.rotation * (asteroid.centre + DVec3::Y * (f64::from(asteroid.radius) + 15.0));
        let velocity = belt.velocity_at(position) + belt.rotation * DVec3::X * 120.0;
        game.sim_mut().flight_mut().ship =
            Ship::new(position, velocity, game.flight().ship.attitude);
        assert_eq!(best, None);
        best = game.best_after(0.1, Feat::BeltRun);
    }
    assert_near(best, 120.0, 0.02);
}

#[test]
fn a_sun_graze_is_scored_on_the_way_out() {
    let mut game = pilot_game_at("0,0,0/0", 42);
    let star = game.flight().nearest().unwrap().body.clone();
    let (far, near) = (4.5 * star.radius, 1.5 * star.radius);
    game.place_ship(|_| {
        (DVec3::X * far, DVec3::Z * (2.0 * star.mu * near / (far * (far + near))).sqrt())
    });
    game.keys("z");
    assert_eq!(game.best_after(800.0, Feat::SunGraze), None);
    assert_near(game.best_after(700.0, Feat::SunGraze), 0.5, 0.01);
}

#[test]
fn a_feather_landing_a_ground_run_and_a_climb_to_orbit_can_be_flown_without_assist() {
    /// Flies at the velocity that `wanted` gives for an altitude, up and level, with the thrusters alone.
    fn fly(game: &mut Game, is_done: impl Fn(&Flight) -> bool, wanted: impl Fn(f64) -> (f64, f64)) {
        while !is_done(game.flight()) {
            let (ship, here) = (game.flight().ship, game.flight().surroundings());
            let state = here.reference.unwrap();
            let up = (ship.position - state.position).normalize();
            let ahead = |seconds: f64| {
                ship.position + (ship.velocity - here.rest_velocity).reject_from(up) * seconds
            };
            let altitudes = [0.0, 0.4, 0.8, 1.2]
                .map(|seconds| state.altitude_of(ahead(seconds), game.flight().time()));
            let (climb, level) = wanted(altitudes.into_iter().fold(f64::MAX, f64::min));
            let goal =
                here.rest_velocity + up * climb + state.body.pole().cross(up).normalize() * level;
            let thrust = ship.attitude.inverse()
                * ((goal - ship.velocity) * 4.0 - here.felt_gravity())
                / 30.0;
            let thrust = thrust.clamp_length_max(1.0)
                * DVec3::new(1.0, 1.0, if thrust.z < 0.0 { 0.75 } else { 1.0 });
            game.sim_mut()
                .flight_mut()
                .tick(crate::flight::Controls { thrust, ..crate::flight::Controls::IDLE });
            play::flying::log_finds(true, &mut game.cx());
            assert!(
                game.flight().time() < 900.0
                    && !matches!(game.flight().status(), Status::Crashed(..))
            );
        }
    }
    let mut game = pilot_game_at("surface:barren", 42);
    game.keys("z");
    fly(
        &mut game,
        |flight| flight.time() > 60.0,
        |altitude| ((30.0 - 2.0 * altitude).clamp(-20.0, 30.0), 34.0),
    );
    assert_near(game.best_after(0.0, Feat::GroundRun), 35.0, 0.1);
    fly(&mut game, |flight| flight.time() > 75.0, |altitude| (130.0 - altitude, 0.0));
    fly(
        &mut game,
        |flight| flight.status() != Status::Flying,
        |altitude| (-1.2 - (altitude - 5.0).max(0.0) / 3.0, 0.0),
    );
    assert_near(game.best_after(0.0, Feat::FeatherLanding), 1.2, 0.05);
    let (began, body) = (game.flight().time(), game.flight().nearest().unwrap().body.clone());
    let speed = (body.mu / body.radius).sqrt();
    fly(&mut game, Flight::is_in_orbit, |altitude| {
        if altitude < 0.15 * body.radius { (60.0, 0.0) } else { (0.0, speed) }
    });
    let took = game.flight().time() - began;
    assert_near(game.best_after(0.0, Feat::GroundToOrbit), took, 0.01);
}

#[test]
fn docking_gently_with_assist_off_is_no_feather_landing() {
    let mut game = pilot_game_at("station", 42);
    let port = game.flight().surroundings().port.unwrap();
    let ship =
        Ship::new(port.berth + port.outward() * 3.0, port.velocity - port.outward(), port.axes);
    game.sim_mut().flight_mut().relocate(ship);
    game.keys("z");
    game.wait_for("docked", 10);
    assert_eq!(game.best_after(5.0, Feat::FeatherLanding), None);
}

#[test]
fn a_deep_dive_is_scored_by_the_depth_of_the_bed() {
    let mut game = pilot_game_at("orbit", 42);
    let (body, mut rng) = (game.flight().nearest().unwrap().body.clone(), Rng::from_seed(1));
    let spots = std::iter::repeat_with(|| rng.direction());
    let up = body.rotation(0.0)
        * spots.take(200).min_by_key(|&up| body.ground_radius(up) as u64).unwrap();
    game.place_ship(|state| {
        (up * (body.radius + 9.0), state.body.angular_velocity().cross(up) * body.radius)
    });
    game.keys("z");
    let best = game.best_after(200.0, Feat::DeepDive);
    assert_near(
        best,
        -game.flight().nearest().unwrap().height_of(game.flight().ship.position),
        1e-6,
    );
}

#[test]
fn a_void_crossing_counts_only_from_edge_to_edge() {
    let mut game = pilot_game_at("void", 42);
    let velocity = game.flight().ship.nose() * 5e7;
    let mut crossing = |velocity| {
        let universe = game.flight().neighbourhood().universe().clone();
        game.sim_mut().flight_mut().ship.velocity = velocity;
        let mut seconds = 0.0;
        for is_void in [false, true] {
            while universe.is_void(game.flight().sector()) == is_void {
                game.tick();
                seconds += f64::from(is_void) / 120.0;
                assert!(game.flight().time() < 600.0, "the ship never crossed the edge of a void");
            }
        }
        (game.best_after(0.0, Feat::VoidCrossing), seconds)
    };
    assert_eq!(crossing(velocity).0, None);
    let (best, seconds) = crossing(-velocity);
    assert_near(best, seconds, 0.01);
}
