//! Random trips in many universes, each checked by where the ship really ends up.

use std::fmt::Write;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use rayon::prelude::*;

use super::*;
use crate::flight::{Controls, FlightEvent, HULL_RADIUS, Ship, TICKS_PER_SECOND, facing};
use crate::places::{Place, Scenery};
use crate::universe::{Body, Neighbourhood, Rng, Sector, System, Universe, WonderKind};

#[derive(Clone, Copy, Debug, PartialEq)]
enum TripStart {
    WithinASystem,
    BetweenStars,
    GroundOrSea,
    Station,
    Derelict,
    Wonder,
}

struct TripOutcome {
    number: u64,
    start: TripStart,
    task: Task,
    trip: Result<CompletedTrip, String>,
}

const STARTS: [TripStart; 6] = [
    TripStart::WithinASystem,
    TripStart::BetweenStars,
    TripStart::GroundOrSea,
    TripStart::Station,
    TripStart::Derelict,
    TripStart::Wonder,
];
const TASKS: [Task; 4] = [Task::Land, Task::Go, Task::Land, Task::Orbit];

/// Flies one trip. Everything about the trip follows from its number, which is also its universe's
/// seed.
fn outcome(number: u64) -> TripOutcome {
    let (start, task) = (STARTS[number as usize % 6], TASKS[number as usize / 6 % 4]);
    let mut rng = Rng::from_seed(number);
    let (mut flight, to) = match start {
        TripStart::Station => {
            departure(Place::Scenery(Scenery::Station, None), task, number, &mut rng)
        }
        TripStart::Derelict => {
            departure(Place::Wonder(WonderKind::Derelict), task, number, &mut rng)
        }
        TripStart::Wonder => {
            use WonderKind::{Arch, GlowingReef, GreatTree, LoneWorld, Monolith};
            let kind = rng.pick(&[
                Arch,
                Arch,
                GreatTree,
                GreatTree,
                Monolith,
                Monolith,
                GlowingReef,
                LoneWorld,
            ]);
            departure(Place::Wonder(kind), task, number, &mut rng)
        }
        _ => between_bodies(start, task, number, &mut rng),
    };
    let target = Target::body(flight.neighbourhood().universe(), to).unwrap();
    TripOutcome { number, start, task, trip: fly(&mut flight, task, &target) }
}

/// A ship at a random time, somewhere on its way into a port or up to a landmark, or already there. Half of these are
/// bound for the nearest body, which is the trip that stays closest to what they leave.
fn departure(place: Place, task: Task, seed: u64, rng: &mut Rng) -> (Flight, Address) {
    let mut flight = place.start(seed).unwrap();
    flight.set_clock(rng.below(1 << 22) as u64);
    let mut docking =
        Autopilot::engage(Task::Dock, Some(&place.target(seed).unwrap()), &flight).ok();
    let thrust = DVec3::new(rng.range(-0.2..0.2), rng.range(-0.3..0.1), -0.5);
    for _ in 0..rng.below(60 * TICKS_PER_SECOND as usize) {
        let controls = match docking.as_mut().map(|docking| docking.fly(&mut flight)) {
            Some(AutopilotProgress::Flying(controls)) => controls,
            Some(_) => Controls::IDLE,
            None => Controls { thrust, ..Controls::IDLE },
        };
        let before = flight.clone();
        if matches!(flight.tick(controls), Some(FlightEvent::Crashed(_))) {
            assert!(docking.is_none(), "the autopilot crashed as it docked in seed {seed}");
            return (place.start(seed).unwrap(), destination(&before, task, rng));
        }
    }
    let to = destination(&flight, task, rng);
    (flight, to)
}

fn destination(flight: &Flight, task: Task, rng: &mut Rng) -> Address {
    let suits = |body: &Body| match task {
        Task::Land => body.is_solid(),
        Task::Go => flight.nearest().is_none_or(|here| here.body.address != body.address),
        _ => true,
    };
    let nearest =
        flight.nearest().map(|state| state.body).filter(|body| suits(body) && rng.chance(0.5));
    let systems =
        flight.sector().outward(3).map(|sector| flight.neighbourhood().universe().system(sector));
    let bodies = Vec::from_iter(systems.flat_map(|system| system.bodies).filter(suits).take(12));
    nearest.unwrap_or(&bodies[rng.below(bodies.len())]).address
}

fn between_bodies(start: TripStart, task: Task, number: u64, rng: &mut Rng) -> (Flight, Address) {
    let universe = Arc::new(Universe::new(number));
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
        let (from, to) = (pick(&home, rng), pick(away, rng));
        let can_stand = from.is_solid() || start != TripStart::GroundOrSea;
        if from != to && can_stand && (to.is_solid() || task != Task::Land) {
            break (from, to);
        }
    };
    let neighbourhood = Neighbourhood::new(Arc::clone(&universe), from.address.sector);
    let flight = match start {
        TripStart::GroundOrSea => on_the_ground(neighbourhood, &from, rng),
        _ => in_orbit(neighbourhood, &from, rng),
    };
    (flight, to.address)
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
    numbers.into_par_iter().map(outcome).collect()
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
    let outcomes = fly_trips(0..96);
    assert_eq!(outcomes.len(), 96);
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()), "{}", summary(&outcomes));
}

#[test]
fn trips_that_start_under_an_overhang_arrive() {
    for number in [683, 3935, 4991, 6947, 7991, 9179] {
        assert_eq!(outcome(number).trip.err(), None, "trip {number}");
    }
}

#[test]
fn glides_that_a_station_or_a_wonder_stands_in_the_way_of_arrive() {
    for number in [5115, 7085, 8633] {
        assert_eq!(outcome(number).trip.err(), None, "trip {number}");
    }
}

#[test]
#[ignore = "flies ten thousand trips; see docs/trials.md"]
fn ten_thousand_trips_arrive() {
    let count = std::env::var("TRIPS").map_or(10_000, |count| count.parse().unwrap());
    let outcomes = fly_trips(0..count);
    println!("{}", summary(&outcomes));
    assert!(outcomes.iter().all(|outcome| outcome.trip.is_ok()));
}
