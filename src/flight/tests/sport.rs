//! The laws of sport mode.

use super::*;

/// A ship in level sport flight above the peaks of a world with air, at this speed.
fn gliding(speed: f64) -> Flight {
    let body = first(BodyKind::Temperate);
    let mut flight = Flight { assist: Assist::Sport, ..above_ground(&body, DVec3::X, 0.0) };
    let state = flight.nearest().unwrap();
    let position = state.position + DVec3::X * (body.max_surface_radius() + 150.0);
    flight.ship.velocity = state.ground_velocity(position) + flight.ship.nose() * speed;
    flight.ship.position = position;
    flight
}

fn height(flight: &Flight) -> f64 {
    flight.nearest().unwrap().height_of(flight.ship.position)
}

#[test]
fn full_throttle_reaches_about_150_and_holds_its_height_round_the_world() {
    let mut flight = gliding(0.0);
    let before = height(&flight);
    run(&mut flight, FORWARD, 60.0);
    assert!((flight.speed() - 150.0 - 0.03 * before).abs() < 4.0, "{}", flight.speed());
    assert!((height(&flight) - before).abs() < 60.0, "{before} {}", height(&flight));
}

#[test]
fn a_turn_banks_keeps_its_height_and_is_carried_by_the_wings() {
    let mut flight = gliding(130.0);
    let before = height(&flight);
    run(&mut flight, Controls { turn: DVec3::Y * 0.3, ..FORWARD }, 10.0);
    let up = (flight.ship.position - flight.nearest().unwrap().position).normalize();
    assert!((flight.ship.attitude * DVec3::X).dot(up) > 0.6, "the right wing is up in a left turn");
    assert!((height(&flight) - before).abs() < 12.0, "{before} {}", height(&flight));
    assert!(flight.thrust_fraction().truncate().length() < 0.15, "{}", flight.thrust_fraction());
    run(&mut flight, FORWARD, 3.0);
    assert!((flight.ship.attitude * DVec3::X).dot(up).abs() < 0.1);
}

#[test]
fn a_glide_trades_speed_for_height_and_only_drag_takes_energy() {
    for pitch in [0.6, -0.6] {
        let mut flight = gliding(110.0);
        let energy = |flight: &Flight| {
            flight.speed().powi(2) / 2.0
                - flight.nearest().unwrap().body.mu
                    / (height(flight) + flight.nearest().unwrap().body.radius)
        };
        let (before, low, mut lost) = (energy(&flight), height(&flight), 0.0);
        for tick in 0..2 * TICKS_PER_SECOND {
            let speed = flight.speed();
            lost +=
                Fluid::around(&flight.ship, &flight.surroundings()).drag_at(speed) * speed * TICK;
            flight.tick(Controls {
                turn: DVec3::X * pitch * f64::from(tick < TICKS_PER_SECOND),
                ..IDLE
            });
        }
        let climb = height(&flight) - low;
        assert!(climb * pitch.signum() > 40.0, "{climb}");
        let traded = climb.abs() * flight.nearest().unwrap().body.gravity();
        assert!(
            (energy(&flight) + lost - before).abs() < 0.15 * traded,
            "{} of {traded}",
            energy(&flight) + lost - before
        );
    }
}

#[test]
fn nothing_keeps_a_diving_ship_off_the_ground_but_the_brake_still_stops_it() {
    let mut flight = gliding(100.0);
    run(&mut flight, Controls { turn: DVec3::NEG_X * 0.3, ..FORWARD }, 1.0);
    let mut braked = flight.clone();
    assert!(matches!(run(&mut flight, FORWARD, 60.0), Some(FlightEvent::Crashed(_))));
    assert_eq!(run(&mut braked, Controls { brake: true, ..IDLE }, 20.0), None);
    assert!(braked.speed() < 0.1);
}
