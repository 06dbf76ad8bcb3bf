//! What the instruments foretell, against the flight that follows.

use super::*;

fn conic(flight: &Flight) -> Conic {
    Conic::new(&flight.ship, &flight.surroundings().reference.unwrap())
}

#[test]
fn a_conic_times_its_apsides_and_its_impact() {
    let (body, mut dice) = (starless(), Dice::loose(11));
    let mut fates = Vec::new();
    for _ in 0..40 {
        let outward = dice.direction() * body.radius * dice.range(2.0..4.0);
        let speed = (body.mu / outward.length()).sqrt() * dice.range(0.5..1.7);
        let start = launch(&body, outward, dice.direction() * speed);
        let (conic, after) = (conic(&start), |seconds: f64| {
            let mut flight = start.clone();
            run(&mut flight, IDLE, seconds);
            offset(&flight, &body).length()
        });
        fates.push(conic.fate(&body));
        let foretold = match conic.fate(&body) {
            Fate::Impact => vec![conic.time_to_fall_to(body.summit()).zip(Some(body.summit()))],
            Fate::Graze => vec![],
            Fate::Orbit | Fate::Escape => vec![
                conic.time_to_periapsis().zip(Some(conic.periapsis())),
                conic.time_to_apoapsis().zip(conic.apoapsis()),
            ],
        };
        for (seconds, distance) in foretold.into_iter().flatten().filter(|pair| pair.0 < 2e3) {
            assert!((after(seconds) - distance).abs() < 2.0, "{conic:?}");
        }
    }
    assert!([Fate::Orbit, Fate::Escape, Fate::Impact].iter().all(|fate| fates.contains(fate)));
}

/// The furthest that the ship strays from its forecast, as a share of the radius, and how it ends.
fn strays_from_forecast(mut flight: Flight, body: &Body) -> (f64, Option<Address>) {
    let (forecast, mut worst) = (Forecast::coasting(&flight), 0.0_f64);
    for waypoint in forecast.path.iter().take_while(|waypoint| waypoint.time < 3e3) {
        let left = waypoint.time - flight.time();
        if run(&mut flight, IDLE, left.max(0.0)).is_some() {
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
    let (mut dice, mut impacts) = (Dice::loose(12), 0);
    for body in bodies().filter(|body| !body.kind.has_sea()).take(40) {
        let outward = dice.direction() * body.radius * dice.range(1.4..3.0);
        let speed = (body.mu / outward.length()).sqrt() * dice.range(0.6..1.5);
        let (stray, impact) =
            strays_from_forecast(launch(&body, outward, dice.direction() * speed), &body);
        assert!(stray < 0.005, "{stray} at {}", body.address);
        impacts += usize::from(impact.is_some());
    }
    assert!((5..35).contains(&impacts));
}

#[test]
fn the_forecast_agrees_with_a_slingshot_which_changes_the_orbit() {
    for moon in bodies().filter(|body| body.address.is_moon()).take(6) {
        let (axis, speed) = (moon.orbital_axis(), (moon.mu / moon.radius).sqrt());
        let along = moon.orbit.as_ref().unwrap().at(0.0).velocity.normalize();
        let way = axis.cross(along);
        let mut flight =
            launch(&moon, -way * 1.2 * moon.reach - along * 2.5 * moon.radius, way * speed);
        assert!(strays_from_forecast(flight.clone(), &moon).0 < 0.02, "{}", moon.address);

        let before = conic(&flight).period();
        run(&mut flight, IDLE, 2.6 * moon.reach / speed);
        let (before, after) =
            (before.unwrap_or(f64::MAX), conic(&flight).period().unwrap_or(f64::MAX));
        assert!(
            after > 1.1 * before || before == f64::MAX,
            "passing behind {} gave nothing",
            moon.address
        );
    }
}

#[test]
fn braking_on_the_cue_saves_the_ship_and_braking_well_after_it_does_not() {
    const BRAKE: Controls = Controls { brake: true, ..IDLE };
    let (mut dice, mut too_late) = (Dice::loose(13), 0);
    for body in bodies().take(40) {
        let (up, height) = (dice.direction(), if body.kind == Kind::Star { 6.0 } else { 2.0 });
        let speed = (body.mu / body.radius).sqrt() * dice.range(0.0..0.5);
        let mut flight =
            launch(&body, up * height * body.radius, (dice.direction() * 0.5 - up) * speed);
        while seconds_to_brake(&flight).is_none_or(|seconds| seconds > 0.5) {
            assert_eq!(flight.tick(IDLE), None, "no cue at {}", body.address);
        }
        let mut late = flight.clone();
        assert!(
            !matches!(run(&mut flight, BRAKE, 200.0), Some(Event::Crashed(_))),
            "{}",
            body.address
        );
        let event = run(&mut late, IDLE, 3.0).or_else(|| run(&mut late, BRAKE, 200.0));
        too_late += usize::from(matches!(event, Some(Event::Crashed(_))));
    }
    assert!(too_late > 20, "{too_late}");
}
