//! Tests of the autopilot's guarantees.

mod docking;
mod random_trips;

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::*;
use crate::flight::tests::{
    bodies, first, first_bodies, in_low_orbit, launch, offset, parent, run, universe,
};
use crate::flight::{Conic, ConicOutcome, Ship, TICK, facing};
use crate::universe::{Address, Asteroid, Body, BodyKind, Neighbourhood, Rng};
use random_trips::on_the_ground;

/// A trip that ended as it should.
#[derive(Debug)]
struct CompletedTrip {
    seconds: f64,
    has_landed: bool,
    is_sunlit: bool,
}

/// Flies a task to its end, and checks the result from the ship's state instead of trusting the
/// autopilot's report.
fn fly(flight: &mut Flight, task: Task, target: &Target) -> Result<CompletedTrip, String> {
    fly_observed(flight, task, target, |_, _| ())
}

/// Like [`fly`], and calls `each_tick` before every tick.
fn fly_observed(
    flight: &mut Flight,
    task: Task,
    target: &Target,
    mut each_tick: impl FnMut(&Flight, Controls),
) -> Result<CompletedTrip, String> {
    let began = flight.time();
    let mut autopilot =
        Autopilot::engage(task, Some(target), flight).map_err(|why| why.to_string())?;
    loop {
        assert!(flight.time() - began < 3600.0, "the autopilot neither arrived nor gave up");
        match autopilot.fly(flight) {
            AutopilotProgress::Flying(controls) => {
                assert!(controls.thrust.abs().max(controls.turn.abs()).max_element() <= 1.0 + 1e-9);
                each_tick(flight, controls);
                flight.tick(controls);
            }
            AutopilotProgress::Arrived => break,
            AutopilotProgress::GaveUp(why) => {
                let (leg, status) = (autopilot.legs.front(), flight.status());
                return Err(format!(
                    "{why} in {leg:?}, {}, {:.0} m short: {status:?}",
                    autopilot.describe(flight),
                    autopilot.goal().range(flight)
                ));
            }
        }
    }
    let here = flight.surroundings();
    let world = here.reference.filter(|state| Some(state.body) == target.world());
    let has_landed = matches!(flight.status(), Status::Landed(_));
    let is_still = flight.velocity().distance(here.rest_velocity) < 1.0;
    let is_done = match task {
        Task::Go => target.is_reached(flight) && is_still,
        Task::Land => has_landed && world.is_some(),
        Task::Orbit => world.is_some_and(|state| {
            let conic = Conic::new(&flight.ship, &state);
            conic.outcome(state.body) == ConicOutcome::Orbit && conic.eccentricity() < 0.01
        }),
        Task::Dock => matches!(flight.status(), Status::Docked(_)),
        Task::Burn => flight.burn().is_none(),
        Task::Race => flight
            .race()
            .is_some_and(|race| race.finish_ticks().is_some() && race.progress.missed == 0),
        Task::Reef => flight.is_underwater() && is_still && world.is_some(),
        Task::Asteroid => {
            is_still && here.belt.is_some_and(|belt| belt.gap_to(flight.ship.position) < 0.0)
        }
        Task::Skim(_) | Task::Sunrise => world.is_some() && !has_landed,
    };
    let is_sunlit = world.zip(target.primary_position(flight)).is_some_and(|(state, star)| {
        (star - state.position).dot(flight.ship.position - state.position) > 0.0
    });
    let trip = CompletedTrip { seconds: flight.time() - began, has_landed, is_sunlit };
    if is_done {
        Ok(trip)
    } else {
        Err(format!("ended {:.0} m from its target", target.range(flight)))
    }
}

fn target(body: &Body) -> Target {
    Target::body(&universe(), body.address).unwrap()
}

/// The least height in radii at which a trip passes a body.
fn closest_pass(flight: &mut Flight, task: Task, goal: &Body, obstacle: &Body) -> f64 {
    let mut closest = f64::MAX;
    let trip = fly_observed(flight, task, &target(goal), |flight, _| {
        closest = closest.min(offset(flight, obstacle).length() / obstacle.radius - 1.0);
    });
    assert!(trip.is_ok(), "{} past {}: {trip:?}", goal.address, obstacle.address);
    closest
}

#[test]
fn a_trip_avoids_a_moon_or_star_that_is_exactly_in_the_way() {
    let moons = first_bodies(6, |body| body.address.is_moon())
        .into_iter()
        .map(|moon| (parent(&moon), moon));
    let planets = first_bodies(3 * 6, Body::is_planet).into_iter().step_by(3);
    let star =
        |planet: &Body| bodies().find(|body| body.address == Address::star(planet.address.sector));
    for (goal, obstacle) in
        moons.chain(planets.map(|planet| (planet.clone(), star(&planet).unwrap())))
    {
        for radii in [1.5, 4.0, 12.0] {
            let behind = offset(&launch(&obstacle, DVec3::ZERO, DVec3::ZERO), &goal).normalize();
            let mut flight = launch(&obstacle, behind * radii * obstacle.radius, -behind * 1e-3);
            assert!(closest_pass(&mut flight, Task::Go, &goal, &obstacle) > 0.45);
        }
    }
}

#[test]
fn a_ship_too_fast_to_stop_misses_the_body_and_comes_back() {
    for body in first_bodies(12, |_| true) {
        // The first two are too fast for the thrusters, so the drive must stop the ship. The last
        // is too fast even for the drive.
        for (radii, seconds_to_impact) in [(3.0, 3.0), (30.0, 2.0), (300.0, 0.39)] {
            let from = body.pole() * radii * body.radius;
            let mut flight = launch(&body, from, -from / seconds_to_impact);
            assert!(closest_pass(&mut flight, Task::Orbit, &body, &body) > 0.05);
        }
    }
}

#[test]
fn landing_on_rough_ground_neither_cancels_itself_nor_slides_away() {
    let mut rng = Rng::from_seed(1);
    for body in first_bodies(25, Body::is_solid) {
        let slope =
            |up: &DVec3| body.terrain.as_ref().unwrap().ground_under(up.as_vec3a()).slope.length();
        let cliff = (0..2000)
            .map(|_| rng.direction())
            .max_by(|a, b| slope(a).total_cmp(&slope(b)))
            .unwrap();
        let mut flight = in_low_orbit(&body);
        let centre = flight.ship.position - offset(&flight, &body);
        let point = centre + body.rotation(0.0) * cliff * body.ground_radius(cliff);
        let spot = Target::spot("the cliff", flight.neighbourhood(), 0.0, point, DQuat::IDENTITY);
        assert!(slope(&cliff) > 0.5, "{:?} has no rough ground", body.kind);
        fly(&mut flight, Task::Land, &spot).unwrap();
        let range = spot.range(&flight);
        assert!(range < 6.0, "{range} m off on {}", body.address);
        assert_eq!(run(&mut flight, Controls::IDLE, 600.0), None);
        assert!((spot.range(&flight) - range).abs() < 1e-6);
    }
}

#[test]
fn hops_and_landings_take_the_intended_time() {
    let (mut hops, mut landings) = (Vec::new(), Vec::new());
    let planets = first_bodies(30, Body::is_planet);
    for pair in planets.windows(2) {
        let seconds =
            fly(&mut in_low_orbit(&pair[0]), Task::Go, &target(&pair[1])).unwrap().seconds;
        if pair[0].address.sector == pair[1].address.sector {
            hops.push(seconds);
        }
    }
    for body in first_bodies(30, Body::is_solid) {
        landings.push(fly(&mut in_low_orbit(&body), Task::Land, &target(&body)).unwrap().seconds);
    }
    // The drive itself takes over 35 s between outer planets on opposite sides of their star.
    let mean = hops.iter().sum::<f64>() / hops.len() as f64;
    assert!(mean < 35.0 && hops.iter().all(|seconds| (20.0..45.0).contains(seconds)), "{hops:.0?}");
    assert!(landings.iter().all(|seconds| (50.0..95.0).contains(seconds)), "{landings:.0?}");
}

#[test]
fn a_trip_uses_only_the_pilots_controls_and_faces_forward() {
    let (from, to) = (first(BodyKind::Ocean), first(BodyKind::Desert));
    let mut flight = on_the_ground(
        Neighbourhood::new(universe(), from.address.sector),
        &from,
        &mut Rng::from_seed(2),
    );
    let mut copy = flight.clone();
    let (mut moving, mut facing) = (0, 0);
    let trip = fly_observed(&mut flight, Task::Land, &target(&to), |flight, controls| {
        copy.set_cruise(flight.is_cruising());
        copy.tick(controls);
        let velocity = flight.local_velocity();
        if velocity.length() > 30.0 {
            moving += 1;
            facing += u32::from(velocity.angle_between(flight.ship.nose()) < 0.6);
        }
    });
    assert!(trip.unwrap().is_sunlit);
    assert_eq!(copy.ship, flight.ship);
    assert!(facing > moving * 9 / 10, "{facing} of {moving}");
}

#[test]
fn trips_reach_reefs_skim_hills_and_stop_beside_asteroids() {
    let mut rng = Rng::from_seed(3);
    for body in first_bodies(16, |body| body.kind.has_life()) {
        let mut flight =
            on_the_ground(Neighbourhood::new(universe(), body.address.sector), &body, &mut rng);
        let fail = |why| panic!("{}: {why}", body.address);
        assert!(fly(&mut flight, Task::Reef, &target(&body)).unwrap_or_else(fail).is_sunlit);
        let depth = body.radius - offset(&flight, &body).length();
        assert!((5.0..18.0).contains(&depth), "{depth} m deep on {}", body.address);

        let mut heights = Vec::new();
        let skim = fly_observed(&mut flight, Task::Skim(60.0), &target(&body), |flight, _| {
            let state = flight.nearest().unwrap();
            heights.push(
                state
                    .altitude_of(flight.ship.position, flight.time())
                    .min(state.height_of(flight.ship.position)),
            );
        });
        assert!(skim.unwrap_or_else(fail).is_sunlit);
        let last = &heights[heights.len() - (50.0 / TICK) as usize..];
        assert!(
            last.iter().all(|&height| height > 8.0)
                && last.iter().sum::<f64>() / (last.len() as f64) < 70.0
        );

        fly(&mut flight, Task::Asteroid, &target(&body)).unwrap_or_else(fail);
        let belt = flight.surroundings().belt.unwrap();
        let ahead = (1..100).map(|step| {
            belt.to_local(flight.ship.position + flight.ship.nose() * f64::from(step) * 10.0)
        });
        assert!({ ahead }.any(|point| {
            let is_its_middle = |asteroid: Asteroid| {
                asteroid.centre.distance(point) < f64::from(asteroid.radius) / 4.0
            };
            belt.belt
                .asteroids_at(point)
                .filter(|asteroid| asteroid.radius > 100.0)
                .any(is_its_middle)
        }));
    }
}

#[test]
fn a_trip_returns_to_a_mark_made_anywhere() {
    let mut rng = Rng::from_seed(4);
    for (body, height) in first_bodies(30, |body| body.kind != BodyKind::Star)
        .into_iter()
        .zip([0.0, 0.1, 0.35, 1.0, 3.0, 200.0].repeat(5))
    {
        let up = rng.direction();
        let ground = body.ground_radius(body.rotation(0.0).inverse() * up)
            + if body.is_solid() { 4.0 } else { 900.0 };
        let mut there = launch(&body, up * (ground + height * body.radius), DVec3::ZERO);
        there.ship.attitude = facing(rng.direction(), rng.direction());
        let mark = Target::mark("the mark", &there);
        let mut flight = in_low_orbit(&first(BodyKind::Lava));
        fly(&mut flight, Task::Go, &mark)
            .unwrap_or_else(|why| panic!("{height} over {}: {why}", body.address));
        assert!(flight.ship.attitude.angle_between(mark.pose(&flight).attitude) < 0.06);
    }
}

#[test]
fn a_trip_to_where_the_ship_already_is_ends_safely_at_any_speed() {
    for body in first_bodies(10, |_| true) {
        for (radii, speed) in [(1.4, 0.0), (2.0, 1e3), (2.3, 1e4)] {
            let start = launch(
                &body,
                body.pole() * radii * body.radius,
                body.pole() * -speed * body.radius / 1e4,
            );
            for goal in [target(&body), Target::mark("the mark", &start)] {
                let outcome = fly(&mut start.clone(), Task::Go, &goal);
                // Only a spot deep in a star's gravity may be refused.
                let is_refused = body.kind == BodyKind::Star
                    && goal.as_body().is_none()
                    && outcome.as_ref().is_err_and(|why| why.contains("so near"));
                assert!(
                    is_refused || outcome.as_ref().is_ok_and(|trip| trip.seconds < 60.0),
                    "{}: {outcome:?}",
                    body.address
                );
            }
        }
    }
    for speed in [1e3, 1e5] {
        let mut flight = launch(&first(BodyKind::Star), DVec3::Y * 2e7, DVec3::Y * speed);
        let mark = Target::mark("the mark", &flight);
        assert!(
            fly(&mut flight, Task::Go, &mark).unwrap().seconds < 40.0 && mark.range(&flight) < 12.0
        );
    }
}

#[test]
fn impossible_tasks_are_refused_with_the_reason() {
    let flight = in_low_orbit(&first(BodyKind::Ice));
    let refusal = |task, target: &Target| {
        Autopilot::engage(task, Some(target), &flight).err().unwrap().to_string()
    };
    let (star, giant, desert) =
        (first(BodyKind::Star), first(BodyKind::GasGiant), first(BodyKind::Desert));
    assert_eq!(
        refusal(Task::Land, &target(&star)),
        format!("{} is a star, with no ground", star.name)
    );
    assert_eq!(
        refusal(Task::Skim(1.0), &target(&giant)),
        format!("{} is a gas giant, with no ground", giant.name)
    );
    assert_eq!(refusal(Task::Reef, &target(&desert)), format!("{} has no living sea", desert.name));

    let far = Neighbourhood::new(
        Arc::clone(flight.neighbourhood().universe()),
        "5000,0,0".parse().unwrap(),
    );
    let far = Target::mark(
        "the mark",
        &Flight::new(far, Ship::new(DVec3::ZERO, DVec3::ZERO, DQuat::IDENTITY)),
    );
    assert_eq!(refusal(Task::Go, &far), "the mark is more than 1000 sectors away");
}

#[test]
fn a_trip_prediction_is_exact_to_the_tick() {
    let (mut flight, goal) =
        (in_low_orbit(&first(BodyKind::Ice)), target(&first(BodyKind::Temperate)));
    let mut prediction =
        TripPrediction::new(&Autopilot::engage(Task::Land, Some(&goal), &flight).unwrap(), &flight);
    prediction.advance(10_000);
    fly(&mut flight, Task::Land, &goal).unwrap();
    assert_eq!(prediction.arrival(), Some(flight.time()));
    assert_eq!(
        prediction.forecast().path.last().unwrap().seen_from(flight.sector()),
        flight.ship.position
    );
}
