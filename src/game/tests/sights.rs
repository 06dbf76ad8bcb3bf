//! Arrivals, trips to sights, rumours, and black holes.

use std::collections::HashSet;

use rayon::prelude::*;

use super::exploring::pilot_game_at;
use super::*;
use crate::flight::{Ship, Target, Task};
use crate::logbook::{Entry, EntryKind};
use crate::universe::Address;

impl Game {
    /// Answers the requests to log entries as a store would, and returns the entries.
    pub(super) fn accept_entries(&mut self) -> Vec<Entry> {
        let entries = self.entries();
        entries
            .iter()
            .for_each(|entry| self.on_store_reply(StoreReply::Waiting(Box::new(entry.clone()))));
        entries
    }

    /// Returns the real seconds that the trip took.
    pub(super) fn finish_trip(&mut self) -> f64 {
        let start = self.play.clock.seconds();
        assert!(self.sim().helm().autopilot().is_some(), "{}", self.text());
        self.wait_while(1.0, |game| game.sim().helm().autopilot().is_some());
        self.wait(1.0);
        self.play.clock.seconds() - start
    }

    pub(super) fn send_autopilot(&mut self, task: Task, body: Address) {
        let target = Target::body(self.universe(), body).unwrap();
        self.sim_mut().apply(SimCommand::SetTarget(target));
        self.sim_mut().apply(SimCommand::EngageAutopilot(task));
        self.finish_trip();
    }

    fn angle_to(&self, body: Address) -> f64 {
        let (flight, target) = (self.flight(), Target::body(self.universe(), body).unwrap());
        (target.pose(flight).position - flight.ship.position).angle_between(flight.ship.nose())
    }
}

#[test]
fn somewhere_remarkable_is_always_reached_and_never_the_same() {
    [("orbit", 42), ("reef", 5), ("void", 6), ("station", 7)].into_par_iter().for_each(
        |(place, seed)| {
            let (mut game, mut seen) = (pilot_game_at(place, seed), Vec::new());
            game.stop_recorder();
            for trip in 1..=5 {
                game.send("\rremarkable\r");
                assert!(game.finish_trip() < 240.0);
                seen.extend(
                    game.accept_entries()
                        .into_iter()
                        .filter(|entry| entry.kind == EntryKind::Sight),
                );
                assert_eq!(
                    seen.len(),
                    trip,
                    "seed {seed}: {:?}\n{}",
                    game.sim().target().map(Target::name).map(String::from),
                    game.text()
                );
            }
            assert_eq!(
                HashSet::<&String>::from_iter(seen.iter().map(|entry| &entry.category)).len(),
                5,
                "{seen:?}"
            );
        },
    );
}

#[test]
fn a_station_tells_of_three_sights_and_each_can_be_targeted() {
    let mut game = pilot_game_at("station", 42);
    game.send("l");
    game.finish_trip();
    game.wait_for("hear rumours", 30);
    let targets = (0..3).map(|row| {
        game.send(&format!("\r\r{}\r", "\x1b[B".repeat(row)));
        assert!(game.text().contains("A rumour"), "{}", game.text());
        game.send("\x1b");
        assert!(game.text().contains("Rumours"), "{}", game.text());
        game.close_dialogs();
        game.sim().target().unwrap().name().to_owned()
    });
    assert_eq!(HashSet::<String>::from_iter(targets).len(), 3);
}

#[test]
fn a_station_calls_a_pilot_who_has_reached_a_second_world_and_its_rumour_leads_to_a_sight() {
    let mut game = pilot_game_at("orbit", 42);
    game.stop_recorder();
    game.wait(1.0);
    for _ in 0..2 {
        game.accept_entries();
        game.send("\tc");
        game.finish_trip();
    }
    game.accept_entries();
    game.wait_for("hear the rumour", 30);
    game.send("\r\r");
    assert!(game.text().contains("A rumour"), "{}", game.text());
    game.send("\r");
    assert!(game.sim().helm().autopilot().is_some() && !game.text().contains("faint signal"));
    game.send(" \rgorge\r");
    game.wait(1.0);
    game.send("\rleave\r");
    game.wait(3.0);
    assert!(!game.text().contains("rumour"), "a race made it call again: {}", game.text());
    game.send("c");
    game.finish_trip();
    assert!(game.accept_entries().iter().any(|entry| entry.kind == EntryKind::Sight));
    game.wait_for("A faint signal", 30);
}

#[test]
fn the_tip_that_offers_the_signal_stays_away_once_the_pilot_has_listened() {
    let mut game = pilot_game_at("orbit", 42);
    game.cx().sights.has_reached_one = true;
    game.wait_for("A faint signal", 5);
    game.send("u\r");
    // No tip shows while a signal is tuned to.
    game.sim_mut().apply(SimCommand::Tune(None));
    // The signal's tip comes before any other, so the next one shows only if that has gone.
    game.wait_for("Look around", 10);
    assert!(!game.text().contains("faint signal"), "{}", game.text());
}

#[test]
fn somewhere_remarkable_is_never_the_wonder_that_the_ship_is_at() {
    for place in ["monolith", "arch", "great-tree"] {
        let mut game = pilot_game_at(place, 42);
        game.send("wwww");
        game.wait(3.0);
        game.send(" \rremarkable\r");
        assert!(game.sim().target().unwrap().range(game.flight()) > 1e3, "{place}");
    }
}

#[test]
fn tab_goes_on_to_another_world_from_a_spot_on_this_one() {
    let mut game = pilot_game_at("surface", 42);
    let (here, spot) = (game.sim().target().cloned(), Target::mark("here", game.flight()));
    game.sim_mut().apply(SimCommand::SetTarget(spot));
    game.send("\t");
    assert!(game.sim().target().unwrap().as_body().is_some());
    assert!(game.sim().target() != here.as_ref());
}

#[test]
fn tab_and_go_never_return_to_a_world_and_long_legs_hurry() {
    let (mut game, mut reached, mut real_s) = (pilot_game_at("orbit", 42), HashSet::new(), 0.0);
    game.stop_recorder();
    game.wait(1.0);
    for _ in 0..8 {
        game.accept_entries();
        game.send("\tc");
        real_s += game.finish_trip();
        assert!(reached.insert(game.sim().target().unwrap().as_body().unwrap().address));
        assert_eq!(game.sim().helm().warp, 1);
    }
    assert!(game.flight().time() > 1.1 * real_s, "{} in {real_s}", game.flight().time());
}

#[test]
fn a_moon_is_met_before_its_planet_and_a_landing_on_it_faces_that() {
    let in_view = (0..8).into_par_iter().filter(|&seed| {
        let mut game = game_at("rings", seed);
        let giant = game.flight().surroundings().reference.unwrap().body.address;
        let moon = Address { moon: 1, ..giant };
        if Target::body(game.universe(), moon).is_none() {
            return false;
        }
        game.stop_recorder();
        game.send_autopilot(Task::Go, moon);
        let is_behind = game.angle_to(giant) < 0.4;
        assert!(game.angle_to(moon) < 0.45);
        game.send_autopilot(Task::Land, moon);
        assert!(game.angle_to(giant) < 0.6, "seed {seed}: {}", game.angle_to(giant));
        is_behind
    });
    assert!(in_view.count() >= 2, "only a planet that shows its dark side is left out");
}

#[test]
fn an_orbit_of_a_black_hole_takes_keplers_period_and_a_fall_can_be_rewound() {
    let mut game = pilot_game_at("black-hole", 3);
    let hole = game.flight().surroundings().reference.unwrap();
    let (centre, start, mu) = (hole.position, game.flight().ship.position, hole.body.mu);
    let period = std::f64::consts::TAU * (start.distance(centre).powi(3) / mu).sqrt();
    let mut flight = game.flight().clone();
    (0..(period * f64::from(TICKS_PER_SECOND)) as u32)
        .for_each(|_| _ = flight.tick(crate::flight::Controls::IDLE));
    assert!(flight.ship.position.distance(start) < 1e-3 * start.distance(centre));

    game.sim_mut().apply(SimCommand::SetVelocity(glam::DVec3::ZERO));
    game.wait_while(0.5, |game| !game.sim().is_wrecked());
    assert!(game.text().contains("Fell through the horizon"), "{}", game.text());
    game.send("\r");
    game.wait(1.0);
    game.send("p");
    game.wait(120.0);
    assert_eq!(game.flight().status(), Status::Flying);
}

#[test]
fn a_code_from_before_a_remnant_was_there_opens_in_place_and_stays_safe() {
    for (place, radii) in
        [("black-hole", 6.0), ("black-hole", 80.0), ("pulsar", 9.0), ("black-hole", 0.3)]
    {
        let mut flight = game_at(place, 8).flight().clone();
        let remnant = flight.surroundings().reference.unwrap();
        let position = remnant.position + glam::DVec3::X * radii * remnant.body.radius;
        flight.ship = Ship::new(position, glam::DVec3::ZERO, flight.ship.attitude);
        let mut game = pilot_game_at(&ShareCode::of(&flight).to_string(), 8);
        game.wait(200.0);
        assert_eq!(game.flight().status(), Status::Flying);
        assert!(radii < 1.0 || game.flight().ship.position.distance(position) < 5.0);
    }
}

#[test]
fn a_pulsar_never_flashes_even_down_its_beam_or_under_warp() {
    for warp in [1, 100] {
        let mut game = game_at("pulsar", 42);
        let pulsar = game.flight().surroundings().reference.unwrap().body;
        let (pole, radius) = (pulsar.pole(), pulsar.radius);
        let side = pole * 0.62_f64.cos() + pole.any_orthonormal_vector() * 0.62_f64.sin();
        game.sim_mut().apply(SimCommand::SetPosition(side * 13.0 * radius));
        game.sim_mut().apply(SimCommand::Stop(Some(crate::sim::VelocityHold::Brake)));
        game.sim_mut().flight_mut().ship.attitude = crate::flight::facing(-side, pole);
        game.sim_mut().apply(SimCommand::SetVelocity(glam::DVec3::ZERO));
        game.sim_mut().apply(SimCommand::SetWarp(warp));
        let brightness = Vec::from_iter((0..75).map(|_| {
            game.wait(1.0 / 3.0);
            let tones = game.render_view().unwrap().1.tones;
            tones.iter().map(|&tone| crate::raster::luma(tone)).sum::<f32>() / tones.len() as f32
        }));
        assert!(
            brightness.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1),
            "{brightness:?}"
        );
    }
}
