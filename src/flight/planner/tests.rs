//! Checks the planner against closed forms, and its burns by flying them.

use std::f64::consts::PI;
use std::sync::Arc;

use super::*;
use crate::flight::tests::{first_bodies, launch, offset, run};
use crate::flight::{
    Assist, Autopilot, AutopilotProgress, BurnParts, ConicOutcome, Controls, FlightEvent, Ship,
    Task, facing,
};
use crate::universe::{Address, Body, Neighbourhood, Rng, Sector, System, Universe};

/// A ship in a circular orbit of `from`, up to 35 degrees out of its plane, and a target, in the first system of a
/// seed in which `pick` finds them.
fn setting(
    seed: u64,
    pick: impl Fn(&System, &Arc<Universe>, &mut Rng) -> Option<(Address, Target)>,
) -> (Flight, Target) {
    let (universe, mut rng) = (Arc::new(Universe::new(seed)), Rng::from_seed(seed));
    let (from, target) = Sector::ORIGIN
        .outward(6)
        .find_map(|sector| pick(&universe.system(sector), &universe, &mut rng))
        .unwrap();
    let neighbourhood = Neighbourhood::new(universe, from.sector);
    let state = neighbourhood.body_state(from, 0.0).unwrap();
    let axis = (state.body.orbital_axis() + rng.direction() * rng.range(0.0..0.57)).normalize();
    let outward =
        axis.cross(rng.direction()).normalize() * state.body.low_orbit() * rng.range(1.0..1.4);
    let velocity = axis.cross(outward).normalize() * (state.body.mu / outward.length()).sqrt();
    let ship = Ship::new(
        state.position + outward,
        state.velocity + velocity,
        facing(rng.direction(), axis),
    );
    (Flight::new(neighbourhood.clone(), ship), target)
}

fn any_body<'a>(
    system: &'a System,
    rng: &mut Rng,
    filter: impl Fn(&Body) -> bool,
) -> Option<&'a Body> {
    let bodies: Vec<&Body> = system.bodies.iter().filter(|body| filter(body)).collect();
    (!bodies.is_empty()).then(|| rng.pick(&bodies))
}

fn to_a_moon(seed: u64) -> (Flight, Target) {
    setting(seed, |system, universe, rng| {
        let moon = any_body(system, rng, |body| body.address.is_moon())?.address;
        Some((moon.parent()?, Target::body(universe, moon)?))
    })
}

/// Plans a burn, and has the autopilot make it without the cruise drive.
fn fly(manoeuvre: Manoeuvre, flight: &mut Flight, target: &Target) -> Result<(), PlanRefusal> {
    flight.set_burn(Some(manoeuvre.plan(flight, Some(target))?));
    let mut autopilot = Autopilot::engage(Task::Burn, None, flight).unwrap();
    while let AutopilotProgress::Flying(controls) = autopilot.fly(flight) {
        assert!(!flight.is_cruising());
        flight.tick(controls);
    }
    Ok(())
}

/// Flies a transfer tick by tick, and returns the least distance from the target's centre in its radii.
fn radii_at_the_pass(seed: u64) -> f64 {
    let (mut flight, moon) = to_a_moon(seed);
    if fly(Manoeuvre::Transfer, &mut flight, &moon).is_err() {
        return f64::MAX;
    }
    let Some(encounter) = Forecast::coasting(&flight).closest_to(&moon, &flight) else {
        return f64::MAX;
    };
    let (body, mut least) = (moon.as_body().unwrap(), f64::MAX);
    while flight.time() < encounter.at.time + 60.0 {
        if run(&mut flight, Controls::IDLE, 1.0).is_some() {
            return f64::MAX;
        }
        least = least.min(offset(&flight, body).length() / body.radius);
    }
    least
}

#[test]
fn a_planned_transfer_passes_the_moon() {
    for seed in 0..8 {
        let radii = radii_at_the_pass(seed);
        assert!((1.5..4.0).contains(&radii), "seed {seed}: {radii}");
    }
}

#[test]
#[ignore = "flies a hundred transfers; see docs/trials.md"]
fn a_hundred_transfers_pass_their_moons() {
    let mut radii: Vec<f64> = (0..100).map(radii_at_the_pass).collect();
    radii.sort_by(f64::total_cmp);
    let within = radii.iter().filter(|&&radii| radii < 4.0).count();
    println!("{within} of 100 within 4 radii; from {:.2} to {:.2}", radii[0], radii[within - 1]);
    assert!(within >= 95);
}

#[test]
fn from_the_moons_own_plane_the_transfer_is_hohmanns() {
    for moon in first_bodies(12, |body| body.address.moon == 1) {
        let (planet, orbit) = (crate::flight::tests::parent(&moon), moon.orbit.as_ref().unwrap());
        let (near, far, across) =
            (planet.low_orbit(), orbit.semi_major_axis, orbit.normal().any_orthonormal_vector());
        let circular = (planet.mu / near).sqrt();
        let mut flight = launch(&planet, across * near, orbit.normal().cross(across) * circular);
        let target = Target::body(flight.neighbourhood().universe(), moon.address).unwrap();
        let burn = Manoeuvre::Transfer.plan(&flight, Some(&target)).unwrap();
        flight.set_burn(Some(burn));
        let seconds =
            Forecast::planned(&flight).closest_to(&target, &flight).unwrap().at.time - burn.time();
        let hohmann_change = circular * ((2.0 * far / (near + far)).sqrt() - 1.0);
        let hohmann_seconds = PI * (((near + far) / 2.0).powi(3) / planet.mu).sqrt();
        // The ship aims to pass beside the moon, which is a few percent nearer and changes the time more.
        let ratios = (burn.remaining().length() / hohmann_change, seconds / hohmann_seconds);
        println!("change of velocity and time, over Hohmann's: {ratios:.3?}");
        assert!(
            (ratios.0 - 1.0).abs() < 0.05 && (0.75..1.25).contains(&ratios.1),
            "{}: {ratios:?}",
            moon.address
        );
        assert!(burn.parts().prograde > 0.97 * burn.remaining().length());
    }
}

#[test]
fn lamberts_arc_of_nearly_half_a_turn_has_hohmanns_speeds() {
    let (mu, near, far, short) = (3.986e14_f64, 6.678e6_f64, 4.2164e7, 1e-3_f64);
    let seconds = PI * (((near + far) / 2.0).powi(3) / mu).sqrt();
    let ends = [DVec3::X * near, DVec3::new(-short.cos(), short.sin(), 0.0) * far];
    let arc = lambert::solve(mu, ends, seconds, DVec3::Z).unwrap();
    let speed_at = |radius: f64| (mu * (2.0 / radius - 2.0 / (near + far))).sqrt();
    assert!((arc.departure.length() / speed_at(near) - 1.0).abs() < 1e-4);
    assert!((arc.arrival.length() / speed_at(far) - 1.0).abs() < 1e-3);
}

#[test]
fn two_burns_end_in_a_round_orbit_of_the_moon_and_two_more_come_home() {
    for seed in 20..24 {
        let (mut flight, moon) = to_a_moon(seed);
        let planet = Target::body(
            flight.neighbourhood().universe(),
            moon.as_body().unwrap().address.parent().unwrap(),
        )
        .unwrap();
        for target in [&moon, &planet] {
            fly(Manoeuvre::Transfer, &mut flight, target).unwrap();
            fly(Manoeuvre::Circularize, &mut flight, target).unwrap();
            let here = flight.surroundings().reference.unwrap();
            let conic = Conic::new(&flight.ship, &here);
            assert_eq!(Some(here.body), target.as_body(), "seed {seed}");
            assert!(
                conic.outcome(here.body) == ConicOutcome::Orbit && conic.eccentricity() < 0.03,
                "seed {seed}: {conic:?}"
            );
        }
    }
}

#[test]
fn a_transfer_and_a_match_end_at_the_station() {
    for seed in 0..12 {
        let (mut flight, station) = setting(seed, |system, universe, _| {
            let planet = system.stations.first()?.world;
            Some((planet, Target::station(universe, planet)?))
        });
        fly(Manoeuvre::Transfer, &mut flight, &station).unwrap();
        fly(Manoeuvre::MatchVelocity, &mut flight, &station).unwrap();
        assert!(
            station.is_reached(&flight) && flight.status() == Status::Flying,
            "seed {seed}: {}",
            station.range(&flight)
        );
    }
}

#[test]
fn most_transfers_to_another_planet_are_found() {
    let is_found = |&seed: &u64| {
        let (flight, target) = setting(seed, |system, universe, rng| {
            let from = any_body(system, rng, Body::is_planet)?.address;
            Some((
                from,
                Target::body(
                    universe,
                    any_body(system, rng, |body| body.is_planet() && body.address != from)?.address,
                )?,
            ))
        });
        Manoeuvre::Transfer.plan(&flight, Some(&target)).is_ok()
    };
    let found = (0..40).filter(is_found).count();
    println!("{found} of 40");
    assert!(found >= 36, "{found}");
}

#[test]
fn assist_cuts_a_burn_by_hand_at_exactly_its_change_and_early_thrust_drops_it() {
    let (mut flight, _) = to_a_moon(1);
    let parts = BurnParts { prograde: 12.0, normal: -5.0, radial: 0.0 };
    flight.set_burn(Some(Burn::from_parts(&flight, 30.0, parts)));
    let (mut coasting, change) = (
        Flight { assist: Assist::Off, burn: None, ..flight.clone() },
        flight.burn().unwrap().remaining(),
    );
    assert!((change.length() - 13.0).abs() < 1e-9);
    flight.ship.attitude = facing(change + DVec3::X, DVec3::Y);
    let throttle = Controls { thrust: DVec3::NEG_Z, ..Controls::IDLE };
    assert_eq!(run(&mut flight, throttle, 5.0), Some(FlightEvent::BurnFinished));
    run(&mut coasting, Controls::IDLE, flight.time());
    assert!((flight.ship.velocity - coasting.ship.velocity).distance(change) < 0.02);

    run(&mut flight, Controls::IDLE, 1.0);
    flight.set_burn(Some(Burn::from_parts(&flight, 200.0, parts)));
    assert_eq!(run(&mut flight, throttle, 1.0), Some(FlightEvent::BurnDropped));
}
