//! What each camera keeps in view, and what it keeps out of.

use strum::VariantArray;

use super::*;
use crate::flight::{AttitudeHold, Controls, TICKS_PER_SECOND, Task};
use crate::places::Place;
use crate::sim::{SimCommand, Simulation};
use crate::universe::Rng;

/// The tangent of half the field of view, with no zoom.
const TAN_HALF_FOV: f64 = 0.7;

fn sim_at(place: &str, seed: u64) -> Simulation {
    Simulation::new(place.parse::<Place>().unwrap().start(seed).unwrap())
}

/// Whether a square view shows a point that is this far from the ship.
fn shows(view: Viewpoint, from_ship: DVec3) -> bool {
    let seen = view.attitude.inverse() * (from_ship - view.offset);
    seen.truncate().abs().max_element() < -seen.z * TAN_HALF_FOV / view.zoom
}

#[test]
fn the_chase_camera_lags_in_a_turn_and_then_catches_up() {
    let mut sim = sim_at("void", 42);
    let mut rig = CameraRig::new(CameraKind::Chase, &sim);
    let mut lag_after = |seconds: u32, controls: Controls| {
        for _ in 0..seconds * TICKS_PER_SECOND {
            sim.tick(controls);
            rig.advance(&sim);
        }
        view_of(&rig, &sim, false).attitude.angle_between(view_of(&rig, &sim, true).attitude)
    };
    let in_turn = lag_after(2, Controls { turn: DVec3::Y, ..Controls::IDLE });
    assert!((0.1..0.401).contains(&in_turn), "the camera lags by {in_turn} radians");
    assert!(lag_after(4, Controls::IDLE) < 1e-3);
}

#[test]
fn however_it_is_moved_no_camera_goes_under_the_ground_or_loses_the_ship() {
    let mut rng = Rng::from_seed(4);
    let trips = [
        ("surface", Task::Land),
        ("surface:barren", Task::Skim(40.0)),
        ("reef", Task::Land),
        ("orbit", Task::Reef),
    ];
    for (place, task) in trips {
        let mut sim = sim_at(place, 7);
        sim.apply(SimCommand::EngageAutopilot(task));
        let mut rigs: Vec<_> =
            CameraKind::VARIANTS.iter().map(|&kind| CameraRig::new(kind, &sim)).collect();
        for _ in 0..100 {
            let (turn, is_closer) = (rng.in_cube(-1.0..1.0), rng.chance(0.4));
            rigs.iter_mut().for_each(|rig| rig.look.zoom(is_closer));
            for _ in 0..TICKS_PER_SECOND {
                sim.tick(Controls::IDLE);
                let flight = sim.flight();
                for rig in &mut rigs {
                    rig.look.turn(turn);
                    rig.advance(&sim);
                    let view = view_of(rig, &sim, false);
                    let altitude = flight
                        .nearest()
                        .unwrap()
                        .altitude_of(flight.ship.position + view.offset, flight.time());
                    assert!(altitude > 1.49, "{:?} at {place}: {altitude} m", rig.kind());
                    assert!(
                        view.offset == DVec3::ZERO || shows(view, DVec3::ZERO),
                        "{:?} at {place}",
                        rig.kind()
                    );
                }
            }
        }
    }
}

#[test]
fn the_target_camera_shows_where_a_retrograde_ship_will_come_down() {
    let mut sim = sim_at("orbit:barren", 42);
    let mut rig = CameraRig::new(CameraKind::Target, &sim);
    sim.apply(SimCommand::SetAssist(crate::flight::Assist::Off));
    sim.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Retrograde)));
    let mut checked = 0;
    for tick in 0.. {
        sim.apply(SimCommand::SetThrottle(f64::from((600..900).contains(&tick))));
        if sim.tick(Controls::IDLE).is_some() {
            break;
        }
        rig.advance(&sim);
        let (flight, view) = (sim.flight(), view_of(&rig, &sim, false));
        let (world, course) = (flight.nearest().unwrap(), flight.local_velocity());
        if world.altitude_of(flight.ship.position, flight.time()) < 300.0 {
            assert!(shows(view, course * 5.0) && !shows(Viewpoint::cockpit(flight), course * 5.0));
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn a_fly_by_camera_stands_still_while_a_low_ship_goes_past() {
    let mut sim = sim_at("surface", 42);
    sim.apply(SimCommand::SetThrottle(0.8));
    (0..10 * TICKS_PER_SECOND).for_each(|_| drop(sim.tick(Controls::IDLE)));
    let (mut rig, mut spots, mut distances) =
        (CameraRig::new(CameraKind::Flyby, &sim), Vec::new(), Vec::new());
    for _ in 1..5 * TICKS_PER_SECOND {
        sim.tick(Controls::IDLE);
        rig.advance(&sim);
        let (flight, offset) = (sim.flight(), view_of(&rig, &sim, false).offset);
        let world = flight.nearest().unwrap();
        spots.push(
            world.body.rotation(flight.time()).inverse()
                * (flight.ship.position + offset - world.position),
        );
        distances.push(offset.length());
    }
    assert!(spots.iter().all(|spot| spot.distance(spots[0]) < 0.01));
    let nearest = distances.iter().copied().fold(f64::MAX, f64::min);
    assert!(distances[0] > 1.5 * nearest && distances[distances.len() - 1] > 1.5 * nearest);
}

fn view_of(rig: &CameraRig, sim: &Simulation, is_motion_reduced: bool) -> Viewpoint {
    rig.viewpoint(sim, Outlook::of(sim.flight()), Framing { smallness: 0.0, is_motion_reduced })
}

#[test]
fn no_hill_hides_a_monument_from_the_camera_that_circles_it() {
    for (seed, place) in (1..=6).zip(["surface", "surface:barren", "surface:ice"].iter().cycle()) {
        let sim = sim_at(place, seed);
        let (flight, ship) = (sim.flight(), sim.flight().ship.position);
        let world = flight.surroundings().reference.unwrap();
        let up = (ship - world.position).normalize();
        let foot = ship - up * world.altitude_of(ship, flight.time());
        for seconds in (0..90).step_by(5) {
            let view = monument_view(flight, foot, 300.0, seconds.into());
            assert!(shows(view, foot - ship), "{place} in seed {seed}");
            for percent in 20..=100 {
                let point = foot.lerp(ship + view.offset, f64::from(percent) / 100.0);
                let altitude = world.altitude_of(point, flight.time());
                assert!(altitude > -3.0, "{place} in seed {seed}: {altitude} m");
            }
        }
    }
}
