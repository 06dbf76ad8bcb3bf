//! The autopilot's guarantees.

mod campaign;

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::*;
use crate::flight::tests::{bodies, first, in_low_orbit, launch, offset, run, universe};
use crate::flight::{Conic, Fate, Ship, TICK, facing};
use crate::universe::{Address, Asteroid, Body, Dice, Kind, Locale};
use campaign::on_the_ground;

/// A trip that ended as it should.
#[derive(Debug)]
struct Trip {
    seconds: f64,
    has_landed: bool,
    is_sunlit: bool,
}

/// Flies a task to its end, and checks the end against the physics rather than the autopilot's word.
fn fly(flight: &mut Flight, task: Task, target: &Target) -> Result<Trip, String> {
    watch(flight, task, target, |_, _| ())
}

fn watch(
    flight: &mut Flight,
    task: Task,
    target: &Target,
    mut each_tick: impl FnMut(&Flight, Controls),
) -> Result<Trip, String> {
    let began = flight.time();
    let mut autopilot =
        Autopilot::engage(task, Some(target), flight).map_err(|why| why.to_string())?;
    loop {
        match autopilot.fly(flight) {
            Progress::Flying(controls) => {
                assert!(controls.thrust.abs().max(controls.turn.abs()).max_element() <= 1.0 + 1e-9);
                each_tick(flight, controls);
                flight.tick(controls);
            }
            Progress::Arrived => break,
            Progress::GaveUp(why) => {
                let (leg, status) = (autopilot.legs.front(), flight.status());
                return Err(format!(
                    "{why} in {leg:?}, {}: {status:?}",
                    autopilot.describe(flight)
                ));
            }
        }
    }
    let here = flight.surroundings();
    let world = here.reference.filter(|fix| Some(fix.body) == target.world());
    let has_landed = matches!(flight.status(), Status::Landed(_));
    let is_still = flight.velocity().distance(here.rest_velocity) < 1.0;
    let is_done = match task {
        Task::Go => target.is_reached(flight) && is_still,
        Task::Land => has_landed && world.is_some(),
        Task::Orbit => world.is_some_and(|fix| {
            let conic = Conic::new(&flight.ship, &fix);
            conic.fate(fix.body) == Fate::Orbit && conic.eccentricity() < 0.01
        }),
        Task::Reef => flight.is_underwater() && is_still && world.is_some(),
        Task::Asteroid => {
            is_still && here.belt.is_some_and(|belt| belt.gap_to(flight.ship.position) < 0.0)
        }
        Task::Skim(_) | Task::Sunrise => world.is_some() && !has_landed,
    };
    let is_sunlit = world.zip(target.hub(flight)).is_some_and(|(fix, star)| {
        (star - fix.position).dot(flight.ship.position - fix.position) > 0.0
    });
    let trip = Trip { seconds: flight.time() - began, has_landed, is_sunlit };
    if is_done {
        Ok(trip)
    } else {
        Err(format!("ended {:.0} m from its target", target.range(flight)))
    }
}

fn target(body: &Body) -> Target {
    Target::body(&universe(), body.address).unwrap()
}

fn parent(moon: &Body) -> Body {
    bodies().find(|body| body.address == Address { moon: 0, ..moon.address }).unwrap()
}

/// The least height in radii at which a trip passes a body.
fn closest_pass(flight: &mut Flight, task: Task, goal: &Body, obstacle: &Body) -> f64 {
    let mut closest = f64::MAX;
    let trip = watch(flight, task, &target(goal), |flight, _| {
        closest = closest.min(offset(flight, obstacle).length() / obstacle.radius - 1.0);
    });
    assert!(trip.is_ok(), "{} past {}: {trip:?}", goal.address, obstacle.address);
    closest
}

#[test]
fn with_a_moon_or_the_star_exactly_in_the_way_it_goes_round() {
    let moons =
        bodies().filter(|body| body.address.is_moon()).take(6).map(|moon| (parent(&moon), moon));
    let planets =
        bodies().filter(|body| body.orbit.is_some() && !body.address.is_moon()).step_by(3).take(6);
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
fn engaged_too_fast_to_stop_it_misses_the_body_and_comes_back() {
    for body in bodies().take(12) {
        // Too fast for the thrusters, and the drive stops it; then too fast even for the drive.
        for (radii, seconds_to_impact) in [(3.0, 3.0), (30.0, 2.0), (300.0, 0.39)] {
            let from = body.pole() * radii * body.radius;
            let mut flight = launch(&body, from, -from / seconds_to_impact);
            assert!(closest_pass(&mut flight, Task::Orbit, &body, &body) > 0.05);
        }
    }
}

#[test]
fn landing_on_rough_ground_neither_cancels_itself_nor_slides_away() {
    let mut dice = Dice::loose(1);
    for body in bodies().filter(Body::is_solid).take(25) {
        let slope =
            |up: &DVec3| body.terrain.as_ref().unwrap().ground_under(up.as_vec3a()).slope.length();
        let cliff = (0..2000)
            .map(|_| dice.direction())
            .max_by(|a, b| slope(a).total_cmp(&slope(b)))
            .unwrap();
        let mut flight = in_low_orbit(&body);
        let centre = flight.ship.position - offset(&flight, &body);
        let point = centre + body.rotation(0.0) * cliff * body.ground_radius(cliff);
        let spot = Target::spot("the cliff", flight.locale(), 0.0, point, DQuat::IDENTITY);
        assert!(slope(&cliff) > 0.5, "{:?} has no rough ground", body.kind);
        fly(&mut flight, Task::Land, &spot).unwrap();
        let range = spot.range(&flight);
        assert!(range < 6.0, "{range} m off on {}", body.address);
        assert_eq!(run(&mut flight, Controls::IDLE, 600.0), None);
        assert!((spot.range(&flight) - range).abs() < 1e-6);
    }
}

#[test]
fn it_keeps_the_pace() {
    let (mut hops, mut landings) = (Vec::new(), Vec::new());
    let planets: Vec<Body> =
        bodies().filter(|body| body.orbit.is_some() && !body.address.is_moon()).take(30).collect();
    for pair in planets.windows(2) {
        let seconds =
            fly(&mut in_low_orbit(&pair[0]), Task::Go, &target(&pair[1])).unwrap().seconds;
        if pair[0].address.sector == pair[1].address.sector {
            hops.push(seconds);
        }
    }
    for body in bodies().filter(Body::is_solid).take(30) {
        landings.push(fly(&mut in_low_orbit(&body), Task::Land, &target(&body)).unwrap().seconds);
    }
    // The drive itself takes over 35 s between outer planets on opposite sides of their star.
    let mean = hops.iter().sum::<f64>() / hops.len() as f64;
    assert!(mean < 35.0 && hops.iter().all(|seconds| (20.0..45.0).contains(seconds)), "{hops:.0?}");
    assert!(landings.iter().all(|seconds| (60.0..90.0).contains(seconds)), "{landings:.0?}");
}

#[test]
fn it_flies_by_the_pilots_controls_alone_and_faces_where_it_is_going() {
    let (from, to) = (first(Kind::Ocean), first(Kind::Desert));
    let mut flight =
        on_the_ground(Locale::new(universe(), from.address.sector), &from, &mut Dice::loose(2));
    let mut copy = flight.clone();
    let (mut moving, mut facing) = (0, 0);
    let trip = watch(&mut flight, Task::Land, &target(&to), |flight, controls| {
        copy.set_cruise(flight.is_cruising());
        copy.tick(controls);
        let velocity = flight.velocity() - flight.surroundings().rest_velocity;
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
fn it_dives_to_reefs_skims_hills_and_stops_beside_asteroids() {
    let mut dice = Dice::loose(3);
    for body in bodies().filter(|body| body.kind.has_life()).take(16) {
        let mut flight =
            on_the_ground(Locale::new(universe(), body.address.sector), &body, &mut dice);
        let fail = |why| panic!("{}: {why}", body.address);
        assert!(fly(&mut flight, Task::Reef, &target(&body)).unwrap_or_else(fail).is_sunlit);
        let depth = body.radius - offset(&flight, &body).length();
        assert!((5.0..18.0).contains(&depth), "{depth} m deep on {}", body.address);

        let mut heights = Vec::new();
        let skim = watch(&mut flight, Task::Skim(60.0), &target(&body), |flight, _| {
            let fix = flight.nearest().unwrap();
            heights.push(
                fix.altitude_of(flight.ship.position, flight.time())
                    .min(fix.height_of(flight.ship.position)),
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
            belt.localise(flight.ship.position + flight.ship.nose() * f64::from(step) * 10.0)
        });
        assert!({ ahead }.any(|point| {
            let is_its_middle =
                |rock: Asteroid| rock.centre.distance(point) < f64::from(rock.radius) / 4.0;
            belt.belt.asteroids_at(point).filter(|rock| rock.radius > 100.0).any(is_its_middle)
        }));
    }
}

#[test]
fn it_returns_to_a_mark_made_anywhere() {
    let mut dice = Dice::loose(4);
    for (body, height) in bodies()
        .filter(|body| body.kind != Kind::Star)
        .zip([0.0, 0.1, 0.35, 1.0, 3.0, 200.0].repeat(5))
    {
        let up = dice.direction();
        let ground = body.ground_radius(body.rotation(0.0).inverse() * up)
            + if body.is_solid() { 4.0 } else { 900.0 };
        let mut there = launch(&body, up * (ground + height * body.radius), DVec3::ZERO);
        there.ship.attitude = facing(dice.direction(), dice.direction());
        let mark = Target::mark("the mark", &there);
        let mut flight = in_low_orbit(&first(Kind::Lava));
        fly(&mut flight, Task::Go, &mark)
            .unwrap_or_else(|why| panic!("{height} over {}: {why}", body.address));
        assert!(flight.ship.attitude.angle_between(mark.pose(&flight).attitude) < 0.06);
    }
}

#[test]
fn going_where_it_already_is_leaves_the_ship_safe_however_it_was_moving() {
    for body in bodies().take(10) {
        for (radii, speed) in [(1.4, 0.0), (2.0, 1e3), (2.3, 1e4)] {
            let start = launch(
                &body,
                body.pole() * radii * body.radius,
                body.pole() * -speed * body.radius / 1e4,
            );
            for goal in [target(&body), Target::mark("the mark", &start)] {
                let outcome = fly(&mut start.clone(), Task::Go, &goal);
                let is_refused = outcome.as_ref().is_err_and(|why| why.contains("so near"));
                assert!(
                    is_refused || outcome.as_ref().is_ok_and(|trip| trip.seconds < 60.0),
                    "{}: {outcome:?}",
                    body.address
                );
            }
        }
    }
    for speed in [1e3, 1e5] {
        let mut flight = launch(&first(Kind::Star), DVec3::Y * 2e7, DVec3::Y * speed);
        let mark = Target::mark("the mark", &flight);
        assert!(
            fly(&mut flight, Task::Go, &mark).unwrap().seconds < 40.0 && mark.range(&flight) < 12.0
        );
    }
}

#[test]
fn it_refuses_with_the_reason() {
    let flight = in_low_orbit(&first(Kind::Ice));
    let refusal = |task, target: &Target| {
        Autopilot::engage(task, Some(target), &flight).err().unwrap().to_string()
    };
    let (star, giant, desert) = (first(Kind::Star), first(Kind::GasGiant), first(Kind::Desert));
    assert_eq!(
        refusal(Task::Land, &target(&star)),
        format!("{} is a star, with no ground", star.name)
    );
    assert_eq!(
        refusal(Task::Skim(1.0), &target(&giant)),
        format!("{} is a gas giant, with no ground", giant.name)
    );
    assert_eq!(refusal(Task::Reef, &target(&desert)), format!("{} has no living sea", desert.name));

    let far = Locale::new(Arc::clone(flight.locale().universe()), "5000,0,0".parse().unwrap());
    let far = Target::mark(
        "the mark",
        &Flight::new(far, Ship::new(DVec3::ZERO, DVec3::ZERO, DQuat::IDENTITY)),
    );
    assert_eq!(refusal(Task::Go, &far), "the mark is more than 1000 sectors away");
}

#[test]
fn a_rehearsal_foretells_the_trip_to_the_tick() {
    let (mut flight, goal) = (in_low_orbit(&first(Kind::Ice)), target(&first(Kind::Temperate)));
    let mut rehearsal =
        Rehearsal::new(&Autopilot::engage(Task::Land, Some(&goal), &flight).unwrap(), &flight);
    rehearsal.advance(usize::MAX);
    fly(&mut flight, Task::Land, &goal).unwrap();
    assert_eq!(rehearsal.arrival(), Some(flight.time()));
    assert_eq!(
        rehearsal.forecast().path.last().unwrap().seen_from(flight.sector()),
        flight.ship.position
    );
}
