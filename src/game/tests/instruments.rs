//! Tests that the instruments and the hints tell the truth, in any script and on any terminal.

use glam::{DQuat, DVec3};
use unicode_width::UnicodeWidthChar;

use super::*;
use crate::flight::{Ship, Target, Task};
use crate::sim::CommandOutcome;
use crate::term::{Budget, Capabilities, Encoder, Quality};

/// The number after a label on the screen, in metres, metres a second or seconds.
fn reading(game: &mut Game, label: &str) -> f64 {
    let text = game.text();
    let mut words = text
        .split_once(label)
        .unwrap_or_else(|| panic!("no {label}:\n{text}"))
        .1
        .split_whitespace();
    let number: f64 =
        words.next().unwrap().replace(',', "").parse().unwrap_or_else(|_| panic!("{text}"));
    number * if words.next().unwrap().starts_with("km") { 1e3 } else { 1.0 }
}

/// Puts the ship at a height over the nearest body, with its nose so many degrees below the horizon.
fn place_ship(game: &mut Game, height: f64, dive_degrees: f64, speed: f64) {
    let flight = game.sim_mut().flight_mut();
    let body = flight.nearest().unwrap();
    let up = (flight.ship.position - body.position).normalize();
    let attitude = flight.ship.levelled(up) * DQuat::from_rotation_x(-dive_degrees.to_radians());
    let position = body.position + up * (body.body.radius + height);
    flight.relocate(Ship { position, attitude, ..flight.ship });
    let velocity = flight.surroundings().rest_velocity + attitude * DVec3::NEG_Z * speed;
    flight.relocate(Ship { velocity, ..flight.ship });
}

#[test]
fn climb_is_the_rate_of_the_altitude_and_an_orbit_names_its_body_if_that_is_not_the_nearest() {
    let mut game = game_at("-2,-1,-2/3", 42);
    game.play.surface.settings.all_readings = true;
    let flight = game.sim_mut().flight_mut();
    let planet = flight.surroundings().reference.unwrap();
    let name = planet.body.name.clone();
    let system = flight.neighbourhood().system_in(planet.body.address.sector).unwrap();
    let moon = system
        .locate_all(0.0)
        .find(|state| {
            state.body.address.is_moon() && state.body.address.planet == planet.body.address.planet
        })
        .unwrap();
    let outward = (moon.position - planet.position).normalize();
    let (position, velocity) =
        (moon.position + outward * 1.2 * moon.body.reach, moon.velocity - outward * 30.0);
    flight.relocate(Ship { position, velocity, ..flight.ship });
    assert!((reading(&mut game, "Climb") + 30.0).abs() < 1.0);
    assert!(game.text().contains(&format!("of {name}")), "{}", game.text());
}

#[test]
fn the_range_of_a_landmark_is_to_the_thing_itself() {
    for kind in ["derelict", "monolith", "arch", "great-tree"] {
        let mut game = game_at(kind, 42);
        let flight = game.flight();
        let landmark = flight.neighbourhood().landmark(flight.sector(), flight.time()).unwrap();
        let distance = landmark.centre().distance(flight.ship.position);
        let mark = Target::mark(kind, flight);
        game.sim_mut().apply(SimCommand::SetTarget(mark));
        assert!(
            distance > 100.0 && (reading(&mut game, "Range") - distance).abs() < 1.0,
            "{kind}: {}",
            game.text()
        );
    }
}

#[test]
fn a_cruise_by_hand_to_a_star_is_offered_and_takes_about_as_long_as_it_says() {
    for seed in 0..6 {
        let mut game = game_at("void", seed);
        let universe = Arc::clone(game.flight().neighbourhood().universe());
        let star = game
            .flight()
            .sector()
            .outward(12)
            .find_map(|sector| Some(universe.system(sector).star()?.address));
        game.sim_mut()
            .apply(SimCommand::SetTarget(Target::body(&universe, star.unwrap()).unwrap()));
        game.tap(Key::Char('3'));
        game.wait(10.0);
        game.tap(Key::Char('w'));
        assert!(game.text().contains("] cruise"), "{}", game.text());
        game.tap(Key::Char(']'));
        let (started, estimate) = (
            game.flight().time(),
            crate::flight::cruise_seconds(game.flight(), game.sim().target().unwrap()),
        );
        game.wait_while(0.5, |game| game.flight().is_cruising());
        let ratio = (game.flight().time() - started) / estimate;
        assert!((0.7..1.5).contains(&ratio), "seed {seed}: {ratio} times {estimate} s");
    }
}

#[test]
fn a_cruise_at_a_world_that_is_already_near_is_refused_with_the_reason() {
    let mut game = game_at("orbit", 42);
    game.tap(Key::Char(']'));
    assert!(game.text().contains("Turn away from") && !game.flight().is_cruising());
}

#[test]
fn the_hint_says_how_to_dive_and_why_a_gas_giant_stops_the_ship() {
    let mut game = game_at("reef", 42);
    place_ship(&mut game, 40.0, 14.0, 0.0);
    game.tap(Key::Char('w'));
    assert!(game.text().contains("steeper, to dive"), "{}", game.text());

    let mut game = game_at("orbit:gas-giant", 42);
    place_ship(&mut game, 500.0, 60.0, 0.0);
    game.tap(Key::Char('w'));
    game.wait_for("has no ground", 10);
}

#[test]
fn low_and_fast_the_autopilot_recovers_or_refuses() {
    let mut refusals = 0;
    for seed in 0..24 {
        let mut game = game_at("surface", seed);
        let flight = game.flight();
        let (height, body) = (
            flight.nearest().unwrap().height_of(flight.ship.position),
            flight.nearest().unwrap().body.address,
        );
        let target = Target::body(flight.neighbourhood().universe(), body).unwrap();
        place_ship(
            &mut game,
            height + 200.0,
            10.0 * (seed % 4) as f64 - 10.0,
            310.0 + 5.0 * seed as f64,
        );
        game.sim_mut().apply(SimCommand::SetTarget(target));
        match game.sim_mut().apply(SimCommand::EngageAutopilot(Task::Land)) {
            CommandOutcome::AutopilotEngaged(_) => {
                game.wait(60.0);
                assert!(!game.sim().is_wrecked(), "seed {seed}");
            }
            _ => refusals += 1,
        }
    }
    assert!((1..24).contains(&refusals), "{refusals}");
}

#[test]
fn a_wreck_teaches_no_landing() {
    let mut game = super::exploring::pilot_game_at("surface:desert", 42);
    game.tap(Key::Char('z'));
    game.wait_for("Hit the ground of", 30);
    game.tap(Key::Char('l'));
    assert!(!game.play.logbook.unwrap().skills.contains(crate::logbook::Skill::Land));
}

#[test]
fn whole_graphemes_reach_the_terminal_and_leave_it() {
    let (mut game, mut encoder) = (game_at("void", 42), Encoder::default());
    let mut send = |game: &mut Game, text: &str| {
        game.say(text);
        let mut bytes = Vec::new();
        encoder.encode(
            game.draw(|_| ()),
            Budget { bytes: 1 << 20, quality: Quality::Fine },
            &mut bytes,
        );
        String::from_utf8(bytes).unwrap()
    };
    for word in ["किरण", "नमस्ते", "สวัสดี"] {
        send(&mut game, "");
        assert!(send(&mut game, word).contains(word), "{word}");
    }
    send(&mut game, "q\u{301}");
    assert!(send(&mut game, "q").contains('q'));
}

#[test]
fn a_terminal_that_draws_symbols_wide_is_sent_none() {
    let mut game = game_at("orbit", 42);
    game.set_capabilities(Capabilities { has_wide_symbols: true, ..Capabilities::default() });
    for key in ['w', 'g', 'm', '?', '/'] {
        game.tap(Key::Char(key));
        game.say("élève");
        assert!(
            game.text().chars().all(|glyph| glyph.width() == glyph.width_cjk()),
            "{}",
            game.text()
        );
    }
}

#[test]
fn quotes_in_a_script_make_no_difference() {
    let place_after = |text: &str| {
        let mut game = super::script_playback::scripted(text, 42);
        game.wait(0.1);
        ShareCode::of(game.flight())
    };
    assert_eq!(place_after("at \"reef\"\nwait 1"), place_after("at reef\nwait 1"));
}
