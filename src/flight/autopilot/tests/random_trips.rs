//! Random trips in many universes, each checked by where the ship really ends up.

use std::fmt::Write;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::*;
use crate::flight::{Controls, HULL_RADIUS, Ship, facing};
use crate::universe::{Body, Neighbourhood, Rng, Sector, System, Universe};

#[derive(Clone, Copy, Debug, PartialEq)]
enum TripStart {
    WithinASystem,
    BetweenStars,
    GroundOrSea,
}

struct TripOutcome {
    number: u64,
    start: TripStart,
    task: Task,
    trip: Result<CompletedTrip, String>,
}

const STARTS: [TripStart; 3] =
    [TripStart::WithinASystem, TripStart::BetweenStars, TripStart::GroundOrSea];
const TASKS: [Task; 4] = [Task::Land, Task::Go, Task::Land, Task::Orbit];

/// Flies one trip. Everything about the trip follows from its number, which is also its universe's
/// seed.
fn outcome(number: u64) -> TripOutcome {
    let (start, task) = (STARTS[number as usize % 3], TASKS[number as usize / 3 % 4]);
    let (universe, mut rng) = (Arc::new(Universe::new(number)), Rng::from_seed(number));
    let pick =
        |system: &System, rng: &mut Rng| system.bodies[rng.below(system.bodies.len())].clone();
    let mut attempts = 0;
    let (from, to) = loop {
        attempts += 1;
        assert!(attempts < 10_000, "found no pair of bodies for trip {number}");
        let mut near = |sector: Sector| {
            universe.system(sector.offset(rng.in_cube(-1.0..2.0).floor().as_i64vec3()))
        };
        let home = near(Sector::ORIGIN);
        let other = near(home.sector);
        let is_foreign = start == TripStart::BetweenStars
            || (start == TripStart::GroundOrSea && rng.chance(0.3));
        let away = if is_foreign { &other } else { &home };
        if home.bodies.is_empty() || away.bodies.is_empty() || is_foreign == (away == &home) {
            continue;
        }
        let (from, to) = (pick(&home, &mut rng), pick(away, &mut rng));
        let can_stand = from.is_solid() || start != TripStart::GroundOrSea;
        if from != to && can_stand && (to.is_solid() || task != Task::Land) {
            break (from, to);
        }
    };
    let neighbourhood = Neighbourhood::new(Arc::clone(&universe), from.address.sector);
    let mut flight = match start {
        TripStart::GroundOrSea => on_the_ground(neighbourhood, &from, &mut rng),
        _ => in_orbit(neighbourhood, &from, &mut rng),
    };
    let trip = fly(&mut flight, task, &Target::body(&universe, to.address).unwrap());
    TripOutcome { number, start, task, trip }
}

/// A ship in a circular orbit of any inclination, from a low orbit to twice that radius, facing any
/// way.
pub(super) fn in_orbit(neighbourhood: Neighbourhood, body: &Body, rng: &mut Rng) -> Flight {
    let state = neighbourhood.body_state(body.address, 0.0).unwrap();
    let outward = rng.direction() * body.low_orbit() * rng.range(1.0..2.0);
    let velocity = outward.cross(rng.direction()).normalize() * (body.mu / outward.length()).sqrt();
    let attitude = DQuat::from_scaled_axis(rng.direction() * rng.angle());
    let ship = Ship::new(state.position + outward, state.velocity + velocity, attitude);
    Flight::new(neighbourhood, ship)
}

/// A ship landed at a random spot, which may be a cliff or the bed of a deep sea.
pub(super) fn on_the_ground(neighbourhood: Neighbourhood, body: &Body, rng: &mut Rng) -> Flight {
    let (state, up) = (neighbourhood.body_state(body.address, 0.0).unwrap(), rng.direction());
    let ground = body.ground_radius(body.rotation(0.0).inverse() * up);
    let position = state.position + up * (ground + HULL_RADIUS + 0.01);
    let attitude = facing(up.cross(rng.direction()), up);
    let mut flight = Flight::new(
        neighbourhood.clone(),
        Ship::new(position, state.ground_velocity(position), attitude),
    );
    while flight.status() == Status::Flying {
        assert!(flight.time() < 600.0, "the ship never came to rest on {}", body.address);
        flight.tick(Controls::IDLE.accelerating(DVec3::NEG_Y));
    }
    flight
}

fn fly_trips(numbers: std::ops::Range<u64>) -> Vec<TripOutcome> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let trips_from = |first| numbers.clone().skip(first).step_by(threads).map(outcome);
        let workers: Vec<_> = (0..threads)
            .map(trips_from)
            .map(|trips| scope.spawn(|| trips.collect::<Vec<_>>()))
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

fn summary(outcomes: &[TripOutcome]) -> String {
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
    for TripOutcome { number, start, task, trip } in outcomes {
        if let Err(failure) = trip {
            _ = writeln!(text, "trip {number}, {start:?}, {task:?}: {failure}");
        }
    }
    text
}

#[test]
fn a_sample_of_random_trips_all_arrive() {
    let outcomes = fly_trips(0..72);
    assert_eq!(outcomes.len(), 72);
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()), "{}", summary(&outcomes));
}

#[test]
#[ignore = "flies a thousand trips; see docs/figures.md"]
fn a_thousand_trips_arrive() {
    let count = std::env::var("TRIPS").map_or(1000, |count| count.parse().unwrap());
    let outcomes = fly_trips(0..count);
    println!("{}", summary(&outcomes));
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()));
}
