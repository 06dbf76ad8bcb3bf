//! Tests that conics, forecasts and the braking cue agree with the flight that follows.

use super::*;

fn conic(flight: &Flight) -> Conic {
    Conic::new(&flight.ship, &flight.surroundings().reference.unwrap())
}

#[test]
fn a_conic_predicts_the_times_of_its_apsides_and_its_impact() {
    let (body, mut rng) = (starless(), Rng::from_seed(11));
    let (mut outcomes, mut checked) = (Vec::new(), 0);
    for _ in 0..40 {
        let outward = rng.direction() * body.radius * rng.range(2.0..4.0);
        let speed = (body.mu / outward.length()).sqrt() * rng.range(0.5..1.7);
        let start = launch(&body, outward, rng.direction() * speed);
        let (conic, after) = (conic(&start), |seconds: f64| {
            let mut flight = start.clone();
            run(&mut flight, IDLE, seconds);
            offset(&flight, &body).length()
        });
        outcomes.push(conic.outcome(&body));
        let predicted = match conic.outcome(&body) {
            ConicOutcome::Impact => vec![
                conic
                    .time_to_fall_to(body.max_surface_radius())
                    .zip(Some(body.max_surface_radius())),
            ],
            ConicOutcome::Graze => vec![],
            ConicOutcome::Orbit | ConicOutcome::Escape => vec![
                conic.time_to_periapsis().zip(Some(conic.periapsis())),
                conic.time_to_apoapsis().zip(conic.apoapsis()),
            ],
        };
        for (seconds, distance) in predicted.into_iter().flatten().filter(|pair| pair.0 < 2e3) {
            assert!((after(seconds) - distance).abs() < 2.0, "{conic:?}");
            checked += 1;
        }
    }
    assert!(checked >= 20, "only {checked} predictions were checked");
    assert!(
        [ConicOutcome::Orbit, ConicOutcome::Escape, ConicOutcome::Impact]
            .iter()
            .all(|outcome| outcomes.contains(outcome))
    );
}

/// Returns the ship's largest distance from its forecast, in body radii, and the body that the
/// forecast hits.
fn forecast_error(mut flight: Flight, body: &Body) -> (f64, Option<Address>) {
    let (forecast, mut worst) = (Forecast::coasting(&flight), 0.0_f64);
    assert!(forecast.path.len() > 5, "the forecast at {} is too short", body.address);
    for waypoint in forecast.path.iter().take_while(|waypoint| waypoint.time < 3e3) {
        let remaining = waypoint.time - flight.time();
        if run(&mut flight, IDLE, remaining.max(0.0)).is_some() {
            let end = forecast.path.last().unwrap().time;
            assert!(
                forecast.impact.is_some() && (end - flight.time()).abs() < 1.0,
                "{}",
                body.address
            );
            break;
        }
        let between_ticks = flight.ship.velocity * (waypoint.time - flight.time());
        worst = worst.max(
            waypoint.seen_from(flight.sector()).distance(flight.ship.position + between_ticks),
        );
    }
    (worst / body.radius, forecast.impact)
}

#[test]
fn the_forecast_agrees_with_orbits_escapes_and_falls_through_air() {
    let (mut rng, mut impacts) = (Rng::from_seed(12), 0);
    for body in first_bodies(40, |body| !body.kind.has_sea()) {
        let outward = rng.direction() * body.radius * rng.range(1.4..3.0);
        let speed = (body.mu / outward.length()).sqrt() * rng.range(0.6..1.5);
        let (error, impact) =
            forecast_error(launch(&body, outward, rng.direction() * speed), &body);
        assert!(error < 0.005, "{error} at {}", body.address);
        impacts += usize::from(impact.is_some());
    }
    assert!((5..35).contains(&impacts));
}

#[test]
fn the_forecast_agrees_with_a_slingshot_which_changes_the_orbit() {
    for moon in first_bodies(6, |body| body.address.is_moon()) {
        let (axis, speed) = (moon.orbital_axis(), (moon.mu / moon.radius).sqrt());
        let along = moon.orbit.as_ref().unwrap().at(0.0).velocity.normalize();
        let direction = axis.cross(along);
        let mut flight = launch(
            &moon,
            -direction * 1.2 * moon.reach - along * 2.5 * moon.radius,
            direction * speed,
        );
        assert!(forecast_error(flight.clone(), &moon).0 < 0.02, "{}", moon.address);

        // Orbital energy about the planet is defined whether or not the orbit is closed.
        let planet = parent(&moon);
        let energy = |flight: &Flight| {
            let state = flight.neighbourhood.body_state(planet.address, flight.time()).unwrap();
            flight.ship.velocity.distance_squared(state.velocity) / 2.0
                - planet.mu / flight.ship.position.distance(state.position)
        };
        let before = energy(&flight);
        assert_eq!(run(&mut flight, IDLE, 2.6 * moon.reach / speed), None);
        let gain = energy(&flight) - before;
        // This gain would lengthen the period of the ship's orbit, or of the moon's, by a tenth.
        let moon_energy = planet.mu / (2.0 * moon.orbit.as_ref().unwrap().semi_major_axis);
        let min_gain = (1.0 - 1.1_f64.powf(-2.0 / 3.0)) * moon_energy.max(-before);
        assert!(
            gain > min_gain,
            "passing behind {} gained {gain} J/kg, not {min_gain}",
            moon.address
        );
    }
}

#[test]
fn braking_on_the_cue_saves_the_ship_and_braking_well_after_it_does_not() {
    const BRAKE: Controls = Controls { brake: true, ..IDLE };
    let (mut rng, mut too_late) = (Rng::from_seed(13), 0);
    for body in first_bodies(40, |_| true) {
        let (up, height) = (rng.direction(), if body.kind == BodyKind::Star { 6.0 } else { 2.0 });
        let speed = (body.mu / body.radius).sqrt() * rng.range(0.0..0.5);
        let mut flight =
            launch(&body, up * height * body.radius, (rng.direction() * 0.5 - up) * speed);
        while seconds_to_brake(&flight).is_none_or(|seconds| seconds > 0.5) {
            assert!(flight.time() < 2e3, "no braking cue came at {}", body.address);
            assert_eq!(flight.tick(IDLE), None, "the ship hit {} before any cue", body.address);
        }
        let mut late = flight.clone();
        assert!(
            !matches!(run(&mut flight, BRAKE, 200.0), Some(FlightEvent::Crashed(_))),
            "{}",
            body.address
        );
        let event = run(&mut late, IDLE, 3.0).or_else(|| run(&mut late, BRAKE, 200.0));
        too_late += usize::from(matches!(event, Some(FlightEvent::Crashed(_))));
    }
    assert!(too_late > 20, "only {too_late} ships crashed after braking late");
}
