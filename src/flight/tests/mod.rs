//! Tests of the laws of flight, run in a generated universe, and helpers that the other flight
//! tests share.

mod obstacles;
mod prediction;
mod sport;

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::I64Vec3;

use super::*;
use crate::universe::{Body, BodyKind, Rng, Universe};

const IDLE: Controls = Controls::IDLE;
const FORWARD: Controls = Controls { thrust: DVec3::NEG_Z, ..IDLE };

pub(super) fn universe() -> Arc<Universe> {
    Arc::new(Universe::new(42))
}

pub(super) fn bodies() -> impl Iterator<Item = Body> {
    let universe = universe();
    Sector::ORIGIN.outward(12).flat_map(move |sector| universe.system(sector).bodies)
}

/// The first `count` bodies that pass the filter. Having fewer is a failure, so a loop over the
/// result cannot pass by being empty.
pub(super) fn first_bodies(count: usize, filter: impl FnMut(&Body) -> bool) -> Vec<Body> {
    let found: Vec<Body> = bodies().filter(filter).take(count).collect();
    assert_eq!(found.len(), count, "too few bodies pass the filter");
    found
}

pub(super) fn first(kind: BodyKind) -> Body {
    bodies().find(|body| body.kind == kind && !body.address.is_moon()).unwrap()
}

pub(super) fn parent(moon: &Body) -> Body {
    bodies().find(|body| body.address == Address { moon: 0, ..moon.address }).unwrap()
}

/// A starless, airless world. It stands still and nothing else pulls, so flight near it is the
/// two-body problem.
pub(super) fn starless() -> Body {
    bodies()
        .find(|body| body.orbit.is_none() && body.kind != BodyKind::Star && body.pressure.is_none())
        .unwrap()
}

/// An unassisted ship with this state relative to the body, its nose along its velocity.
pub(super) fn launch(body: &Body, position: DVec3, velocity: DVec3) -> Flight {
    let neighbourhood = Neighbourhood::new(universe(), body.address.sector);
    let state = neighbourhood.body_state(body.address, 0.0).unwrap();
    let attitude = facing(velocity.normalize_or(DVec3::X), position);
    let ship = Ship::new(state.position + position, state.velocity + velocity, attitude);
    Flight { assist: Assist::Off, ..Flight::new(neighbourhood, ship) }
}

/// An unassisted ship `height` metres above the ground in the direction `up`, at rest relative to
/// the ground.
pub(super) fn above_ground(body: &Body, up: DVec3, height: f64) -> Flight {
    let position = up * (body.ground_radius(body.rotation(0.0).inverse() * up) + height);
    let mut flight = launch(body, position, body.angular_velocity().cross(position));
    flight.ship.attitude = facing(up.any_orthonormal_vector(), up);
    flight
}

pub(super) fn in_low_orbit(body: &Body) -> Flight {
    let (across, radius) = (body.orbital_axis().any_orthonormal_vector(), body.low_orbit());
    launch(body, across * radius, body.orbital_axis().cross(across) * (body.mu / radius).sqrt())
}

pub(super) fn offset(flight: &Flight, body: &Body) -> DVec3 {
    flight.ship.position
        - flight.neighbourhood.body_state(body.address, flight.time()).unwrap().position
}

fn altitude(flight: &Flight) -> f64 {
    flight.nearest().unwrap().altitude_of(flight.ship.position, flight.time())
}

/// Flies until an event happens or the time is up.
pub(super) fn run(flight: &mut Flight, controls: Controls, seconds: f64) -> Option<FlightEvent> {
    (0..(seconds / TICK).round() as u64).find_map(|_| flight.tick(controls))
}

#[test]
fn an_orbit_takes_keplers_period() {
    let body = starless();
    let mut flight = in_low_orbit(&body);
    let start = offset(&flight, &body);
    let period = TAU * (body.low_orbit().powi(3) / body.mu).sqrt();
    run(&mut flight, IDLE, period);
    let step = TICK * (body.mu / body.low_orbit()).sqrt();
    assert!(offset(&flight, &body).distance(start) < step);
}

#[test]
fn an_eccentric_orbit_follows_the_analytic_ellipse() {
    let body = starless();
    let (periapsis, e) = (body.low_orbit(), 0.6);
    let axis = periapsis / (1.0 - e);
    let speed = (body.mu * (1.0 + e) / periapsis).sqrt();
    let mut flight = launch(&body, DVec3::X * periapsis, DVec3::Y * speed);
    for _ in 0..30 {
        run(&mut flight, IDLE, 100.0);
        let mean = flight.time() * (body.mu / axis.powi(3)).sqrt();
        let anomaly = (0..200).fold(mean, |anomaly, _| mean + e * anomaly.sin());
        let exact = DVec3::new(anomaly.cos() - e, (1.0 - e * e).sqrt() * anomaly.sin(), 0.0) * axis;
        assert!(offset(&flight, &body).distance(exact) < 0.05);
    }
}

/// The largest fraction by which the radius of a low orbit changes in 100 turns.
fn orbit_radius_error(body: &Body) -> f64 {
    let mut flight = Flight { assist: Assist::On, ..in_low_orbit(body) };
    let period = TAU * (body.low_orbit().powi(3) / body.mu).sqrt();
    let sample = |_| {
        assert_eq!(run(&mut flight, IDLE, period / 20.0), None, "{}", body.address);
        (offset(&flight, body).length() / body.low_orbit() - 1.0).abs()
    };
    (0..100 * 20).map(sample).fold(0.0, f64::max)
}

#[test]
fn low_orbits_under_the_strongest_tides_keep_their_radius() {
    for moon in [false, true] {
        let worlds = bodies().filter(|body| body.orbit.is_some() && body.address.is_moon() == moon);
        let tightest = worlds.take(300).min_by_key(|body| (1e3 * body.reach / body.radius) as u64);
        assert!(orbit_radius_error(&tightest.unwrap()) < 0.1);
    }
}

#[test]
#[ignore = "takes several minutes; see docs/trials.md"]
fn two_hundred_low_orbits_keep_their_radius() {
    let worlds = first_bodies(7 * 200, |body| body.kind != BodyKind::Star).into_iter().step_by(7);
    let worst = worlds.map(|body| orbit_radius_error(&body)).fold(0.0, f64::max);
    println!("the worst strayed by {:.2}%", worst * 100.0);
    assert!(worst < 0.1);
}

#[test]
fn gravity_matches_each_worlds_acceleration_even_where_systems_overlap() {
    let mut shared = 0;
    let mut neighbourhood = Neighbourhood::new(universe(), Sector::ORIGIN);
    for body in first_bodies(2000, |_| true) {
        neighbourhood = neighbourhood.moved_to(body.address.sector);
        let state = neighbourhood.body_state(body.address, 1234.0).unwrap();
        if body.orbit.is_some() && neighbourhood.systems_around(state.position).count() > 1 {
            shared += 1;
            assert!(
                Surroundings::at(&neighbourhood, state.position, 1234.0)
                    .gravity
                    .distance(state.acceleration)
                    < 1e-12
            );
        }
    }
    assert!(shared > 10);
}

#[test]
fn leaving_a_moon_its_planet_and_their_sector_is_one_smooth_motion() {
    let moon = bodies().find(|body| body.address.is_moon()).unwrap();
    let mut flight = launch(&moon, DVec3::Y * moon.radius * 3.0, DVec3::Y * 2e3);
    let reference =
        |flight: &Flight| flight.surroundings().reference.map(|state| state.body.address);
    let (mut changes, mut acceleration) = (0, flight.surroundings().gravity);
    while flight.sector() == moon.address.sector {
        assert!(flight.time() < 2e3, "the ship never left the sector");
        if reference(&flight).is_none_or(|address| address.planet == 0) {
            flight.ship.velocity = DVec3::Y * 2e5;
        }
        let before = flight.clone();
        flight.tick(IDLE);
        changes += usize::from(reference(&before) != reference(&flight));
        let moved = before.sector().metres_to(flight.sector()) + flight.ship.position
            - before.ship.position;
        let now = (flight.ship.velocity - before.ship.velocity) / TICK;
        assert!(moved.distance((flight.ship.velocity + before.ship.velocity) * TICK / 2.0) < 1e-5);
        assert!(now.distance(acceleration) < 0.01, "the acceleration jumps at {} s", flight.time());
        acceleration = now;
    }
    assert!(changes >= 2);
}

#[test]
fn flight_is_the_same_far_away_and_where_coordinates_wrap() {
    let fly = |corner: i64| {
        let universe = universe();
        let sectors = (0..100_000).map(|step| Sector(I64Vec3::new(corner, step, corner)));
        let empty = |sector: &Sector| {
            Neighbourhood::new(Arc::clone(&universe), *sector).systems().is_empty()
        };
        let start = { sectors }.find(empty).unwrap();
        let ship = Ship::new(DVec3::splat(SECTOR_SIZE - 50.0), DVec3::X * 9.0, DQuat::IDENTITY);
        let mut flight = Flight {
            assist: Assist::Off,
            ..Flight::new(Neighbourhood::new(universe, start), ship)
        };
        run(&mut flight, Controls { turn: DVec3::X * 0.1, ..FORWARD }, 10.0);
        (flight.sector().0.wrapping_sub(start.0), flight.ship)
    };
    assert_eq!(fly(0).0.x, 1);
    assert_eq!(fly(0), fly(10_i64.pow(15)));
    assert_eq!(fly(0), fly(i64::MAX));
}

#[test]
fn a_ship_set_down_on_its_roof_rests_turns_with_the_world_and_lifts_off() {
    let mut rng = Rng::from_seed(1);
    for kind in
        [BodyKind::Temperate, BodyKind::Desert, BodyKind::Ice, BodyKind::Barren, BodyKind::Lava]
    {
        let body = first(kind);
        let mut flight = above_ground(&body, rng.direction(), HULL_RADIUS + 1.0);
        flight.ship.attitude *= DQuat::from_rotation_z(PI);
        assert_eq!(
            run(&mut flight, IDLE, 20.0),
            Some(FlightEvent::Landed(body.address)),
            "{kind:?}"
        );

        let spot = |flight: &Flight| body.rotation(flight.time()).inverse() * offset(flight, &body);
        let landed = spot(&flight);
        assert_eq!(run(&mut flight, IDLE, 300.0), None);
        assert!(spot(&flight).distance(landed) < 1e-6);

        flight.assist = Assist::On;
        run(&mut flight, IDLE, 5.0);
        assert_eq!(run(&mut flight, Controls { thrust: DVec3::Y, ..IDLE }, 5.0), None);
        assert!(altitude(&flight) > 20.0, "{kind:?}");
    }
}

#[test]
fn no_speed_passes_through_a_body() {
    let mut rng = Rng::from_seed(2);
    for body in first_bodies(40, |_| true) {
        for speed in [400.0, 1e4, 1e6, 1e9] {
            let from = rng.direction();
            let distance = body.radius * 1.1 + speed * TICK * rng.range(0.0..0.01);
            let mut flight = launch(&body, from * distance, -from * speed);
            let event = run(&mut flight, IDLE, 120.0);
            if body.pressure.is_none() || speed > 1e3 {
                assert!(
                    matches!(event, Some(FlightEvent::Crashed(_))),
                    "{} at {speed}",
                    body.address
                );
            }
            assert!(offset(&flight, &body).dot(from) > 0.0 && altitude(&flight) > 0.0);
        }
    }
}

#[test]
fn a_planet_stops_a_ship_that_starts_the_tick_outside_its_whole_system() {
    let mut rng = Rng::from_seed(7);
    let outermost =
        |body: &Body| body.orbit.as_ref().is_some_and(|orbit| orbit.semi_major_axis > 7e6);
    for body in first_bodies(20, outermost) {
        let outward = (body.orbit.as_ref().unwrap().at(0.0).position.normalize()
            + rng.direction() * 0.2)
            .normalize();
        let mut flight = launch(&body, outward * 8e6, outward * -1e9);
        assert!(matches!(flight.tick(IDLE), Some(FlightEvent::Crashed(_))), "{}", body.address);
    }
}

#[test]
fn cruise_leaves_the_ship_to_the_thrusters_when_low_or_idle() {
    let mut rng = Rng::from_seed(8);
    for body in first_bodies(20, Body::is_solid) {
        let mut flight =
            Flight { assist: Assist::On, ..above_ground(&body, rng.direction(), 20.0) };
        flight.set_cruise(true);
        assert!(
            !matches!(run(&mut flight, FORWARD, 30.0), Some(FlightEvent::Crashed(_))),
            "{}",
            body.address
        );
    }
    let [mut armed, mut plain] = [(); 2].map(|()| in_low_orbit(&first(BodyKind::Ice)));
    armed.set_cruise(true);
    for flight in [&mut armed, &mut plain] {
        run(flight, Controls { thrust: DVec3::X, ..IDLE }, 2.0);
    }
    assert_eq!(armed.ship, plain.ship);
}

#[test]
fn the_ship_is_never_under_the_ground_however_it_meets_a_slope() {
    let mut rng = Rng::from_seed(3);
    for body in first_bodies(60, Body::is_solid) {
        let mut flight = above_ground(&body, rng.direction(), rng.range(3.0..20.0));
        flight.ship.velocity += flight.ship.nose() * libm::exp(rng.range(0.0..7.0));
        for _ in 0..1500 {
            flight.tick(Controls { thrust: DVec3::NEG_Z * 0.2, ..IDLE });
            assert!(altitude(&flight) > HULL_RADIUS - 0.01, "{}", body.address);
        }
    }
}

#[test]
fn with_assist_any_dive_at_full_throttle_ends_in_a_landing() {
    let mut rng = Rng::from_seed(4);
    for body in first_bodies(60, Body::is_solid) {
        let mut flight = Flight { assist: Assist::On, ..in_low_orbit(&body) };
        let down = -offset(&flight, &body).normalize();
        flight.ship.attitude = facing(down + rng.direction() * 0.45, rng.direction());
        let event = run(&mut flight, FORWARD, 200.0);
        assert_eq!(event, Some(FlightEvent::Landed(body.address)), "{:?}", body.kind);
        assert_eq!(run(&mut flight, FORWARD, 5.0), None);
        assert!(matches!(flight.status, Status::Landed(_)), "touchdown must cut the throttle");
    }
}

#[test]
fn with_assist_level_flight_clears_the_mountains_and_letting_go_hovers() {
    let mut rng = Rng::from_seed(5);
    for body in first_bodies(40, Body::is_solid) {
        let mut flight =
            Flight { assist: Assist::On, ..above_ground(&body, rng.direction(), 20.0) };
        assert_eq!(run(&mut flight, FORWARD, 90.0), None, "{} {:?}", body.address, body.kind);
        assert_eq!(run(&mut flight, IDLE, 10.0), None, "{} {:?}", body.address, body.kind);
        let height = altitude(&flight);
        run(&mut flight, IDLE, 100.0);
        assert!((altitude(&flight) - height).abs() < 0.5, "{}", body.address);
    }
}

#[test]
fn the_brake_stops_an_orbit_and_a_spin_even_without_assist() {
    let mut flight = in_low_orbit(&first(BodyKind::Barren));
    flight.ship.spin = DVec3::ONE;
    run(&mut flight, Controls { brake: true, ..IDLE }, 20.0);
    assert!(flight.speed() < 0.1);
    assert!(flight.ship.spin.length() < 0.01);
}

#[test]
fn air_slows_a_fall_and_the_sea_slows_it_more() {
    let body = first(BodyKind::Ocean);
    let mut rng = Rng::from_seed(6);
    let deep =
        |up: &DVec3| body.ground_radius(body.rotation(0.0).inverse() * *up) < body.radius - 40.0;
    let up = std::iter::repeat_with(|| rng.direction()).take(10_000).find(deep).unwrap();
    let position = up * (body.radius + 200.0);
    let mut flight = launch(&body, position, body.angular_velocity().cross(position));
    while offset(&flight, &body).length() > body.radius + HULL_RADIUS {
        assert!(flight.time() < 120.0, "the ship never reached the sea");
        flight.tick(IDLE);
    }
    let in_vacuum = (2.0 * body.mu * (1.0 / body.radius - 1.0 / position.length())).sqrt();
    assert!((0.85..0.98).contains(&(flight.speed() / in_vacuum)));
    assert_eq!(run(&mut flight, IDLE, 120.0), Some(FlightEvent::Landed(body.address)));
}

/// Cruises with the nose held on `goal`, and returns the seconds until the drive switches off
/// there.
fn cruise_time(from: &Body, goal: Address) -> f64 {
    let neighbourhood = Neighbourhood::new(universe(), from.address.sector);
    let direction = neighbourhood.body_state(goal, 0.0).unwrap().position
        - neighbourhood.body_state(from.address, 0.0).unwrap().position;
    let mut flight = launch(from, direction.normalize() * from.low_orbit(), DVec3::ZERO);
    flight.set_cruise(true);
    let event = std::iter::repeat_with(|| {
        let goal = flight.neighbourhood.body_state(goal, flight.time()).unwrap();
        flight.ship.attitude = facing(goal.position - flight.ship.position, DVec3::Y);
        flight.tick(FORWARD)
    });
    assert_eq!(event.take(20_000).flatten().next(), Some(FlightEvent::Arrived(goal)));
    let seconds = flight.time();
    run(&mut flight, Controls { brake: true, ..IDLE }, 4.0);
    assert!(flight.speed() < 1.0);
    seconds
}

#[test]
fn cruising_between_planets_and_between_stars_takes_the_intended_time() {
    let universe = universe();
    let systems = Sector::ORIGIN.outward(1).map(|sector| universe.system(sector));
    let systems: Vec<_> =
        systems.filter(|system| system.belt.is_none() && system.bodies.len() > 3).take(5).collect();
    assert_eq!(systems.len(), 5);
    for system in systems {
        let seconds = cruise_time(&system.bodies[1], Address::planet(system.sector, 2));
        assert!((20.0..40.0).contains(&seconds), "{seconds} s between planets");
        let beside = system
            .sector
            .cube(1)
            .find(|&other| other != system.sector && universe.star(other).is_some());
        let seconds = cruise_time(&system.bodies[1], Address::star(beside.unwrap()));
        assert!((20.0..60.0).contains(&seconds), "{seconds} s between stars");
    }
}

#[test]
fn asteroids_are_solid() {
    let neighbourhood = Neighbourhood::new(universe(), Sector::ORIGIN);
    let belt = neighbourhood
        .systems()
        .iter()
        .find_map(|placed| placed.belt_within(f64::MAX, placed.centre, 0.0))
        .unwrap();
    let points = (0..10_000).map(|step| DVec3::new(belt.belt.radius, 0.0, f64::from(step) * 700.0));
    let asteroid = points
        .flat_map(|point| belt.belt.asteroids_at(point))
        .find(|asteroid| asteroid.radius > 40.0)
        .unwrap();
    for (speed, wrecks) in [(4.0, false), (50.0, true), (1e5, true)] {
        let position = belt.centre
            + belt.rotation * (asteroid.centre + DVec3::Y * f64::from(asteroid.radius + 3.0));
        let velocity = belt.velocity_at(position) + belt.rotation * DVec3::NEG_Y * speed;
        let ship = Ship::new(position, velocity, DQuat::IDENTITY);
        let mut flight = Flight { assist: Assist::Off, ..Flight::new(neighbourhood.clone(), ship) };
        let event = run(&mut flight, IDLE, f64::from(asteroid.radius) / 3.0);
        assert_eq!(matches!(event, Some(FlightEvent::Crashed(Crash::Asteroid(_)))), wrecks);
        let now = flight.surroundings().belt.unwrap().to_local(flight.ship.position);
        assert!(now.y > asteroid.centre.y, "the ship passed through the asteroid at {speed} m/s");
    }
}
