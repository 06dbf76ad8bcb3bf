//! Random trips in many universes, each judged by where the ship really ends up.

use std::fmt::Write;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::*;
use crate::flight::{Controls, HULL_RADIUS, Ship, facing};
use crate::universe::{Body, Dice, Locale, Sector, System, Universe};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    WithinASystem,
    BetweenStars,
    GroundOrSea,
}

struct Outcome {
    number: u64,
    start: Start,
    task: Task,
    trip: Result<Trip, String>,
}

const STARTS: [Start; 3] = [Start::WithinASystem, Start::BetweenStars, Start::GroundOrSea];
const TASKS: [Task; 4] = [Task::Land, Task::Go, Task::Land, Task::Orbit];

/// Everything about a trip follows from its number, which is also its universe's seed.
fn outcome(number: u64) -> Outcome {
    let (start, task) = (STARTS[number as usize % 3], TASKS[number as usize / 3 % 4]);
    let (universe, mut dice) = (Arc::new(Universe::new(number)), Dice::loose(number));
    let pick =
        |system: &System, dice: &mut Dice| system.bodies[dice.below(system.bodies.len())].clone();
    let (from, to) = loop {
        let mut near = |sector: Sector| {
            universe.system(sector.offset(dice.in_cube(-1.0..2.0).floor().as_i64vec3()))
        };
        let home = near(Sector::ORIGIN);
        let other = near(home.sector);
        let is_foreign =
            start == Start::BetweenStars || (start == Start::GroundOrSea && dice.chance(0.3));
        let away = if is_foreign { &other } else { &home };
        if home.bodies.is_empty() || away.bodies.is_empty() || is_foreign == (away == &home) {
            continue;
        }
        let (from, to) = (pick(&home, &mut dice), pick(away, &mut dice));
        let can_stand = from.is_solid() || start != Start::GroundOrSea;
        if from != to && can_stand && (to.is_solid() || task != Task::Land) {
            break (from, to);
        }
    };
    let locale = Locale::new(Arc::clone(&universe), from.address.sector);
    let mut flight = match start {
        Start::GroundOrSea => on_the_ground(locale, &from, &mut dice),
        _ => in_orbit(locale, &from, &mut dice),
    };
    let trip = fly(&mut flight, task, &Target::body(&universe, to.address).unwrap());
    Outcome { number, start, task, trip }
}

/// In a circular orbit of any tilt, from the lowest to twice that, facing any way.
fn in_orbit(locale: Locale, body: &Body, dice: &mut Dice) -> Flight {
    let fix = locale.fix(body.address, 0.0).unwrap();
    let outward = dice.direction() * body.low_orbit() * dice.range(1.0..2.0);
    let velocity =
        outward.cross(dice.direction()).normalize() * (body.mu / outward.length()).sqrt();
    let attitude = DQuat::from_scaled_axis(dice.direction() * dice.angle());
    let ship = Ship::new(fix.position + outward, fix.velocity + velocity, attitude);
    Flight::new(locale, ship)
}

/// Landed at a random spot, which may be a cliff or the bed of a deep sea.
pub(super) fn on_the_ground(locale: Locale, body: &Body, dice: &mut Dice) -> Flight {
    let (fix, up) = (locale.fix(body.address, 0.0).unwrap(), dice.direction());
    let ground = body.ground_radius(body.rotation(0.0).inverse() * up);
    let position = fix.position + up * (ground + HULL_RADIUS + 0.01);
    let attitude = facing(up.cross(dice.direction()), up);
    let mut flight =
        Flight::new(locale.clone(), Ship::new(position, fix.ground_velocity(position), attitude));
    while flight.status() == Status::Flying {
        flight.tick(Controls::IDLE.accelerating(DVec3::NEG_Y));
    }
    flight
}

fn campaign(numbers: std::ops::Range<u64>) -> Vec<Outcome> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let share = |first| numbers.clone().skip(first).step_by(threads).map(outcome);
        let workers: Vec<_> = (0..threads)
            .map(share)
            .map(|trips| scope.spawn(|| trips.collect::<Vec<_>>()))
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

fn summary(outcomes: &[Outcome]) -> String {
    let mut text =
        String::from("start          task   trips  least median   95%   most (seconds)\n");
    for (start, task) in STARTS
        .into_iter()
        .flat_map(|start| [Task::Go, Task::Orbit, Task::Land].map(|task| (start, task)))
    {
        let alike =
            outcomes.iter().filter(|outcome| (outcome.start, outcome.task) == (start, task));
        let mut times: Vec<f64> =
            alike.filter_map(|outcome| Some(outcome.trip.as_ref().ok()?.seconds)).collect();
        times.sort_by(f64::total_cmp);
        let [least, median, high, most] =
            [0, 50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
        let (start, task, count) = (format!("{start:?}"), format!("{task:?}"), times.len());
        _ = writeln!(
            text,
            "{start:14} {task:6} {count:5} {least:6.0} {median:6.0} {high:5.0} {most:6.0}"
        );
    }
    let trips = || outcomes.iter().filter_map(|outcome| outcome.trip.as_ref().ok());
    let landings = trips().filter(|trip| trip.has_landed).count();
    let sunlit = trips().filter(|trip| trip.has_landed && trip.is_sunlit).count();
    _ = writeln!(
        text,
        "{} of {} arrived; {sunlit} of {landings} landings were in daylight",
        trips().count(),
        outcomes.len()
    );
    for Outcome { number, start, task, trip } in outcomes {
        if let Err(failure) = trip {
            _ = writeln!(text, "trip {number}, {start:?}, {task:?}: {failure}");
        }
    }
    text
}

#[test]
fn a_slice_of_the_campaign_all_arrives() {
    let outcomes = campaign(0..72);
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()), "{}", summary(&outcomes));
}

#[test]
#[ignore = "the whole campaign; see docs/measurements.md"]
fn a_thousand_trips_arrive() {
    let count = std::env::var("TRIPS").map_or(1000, |count| count.parse().unwrap());
    let outcomes = campaign(0..count);
    println!("{}", summary(&outcomes));
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()));
}
