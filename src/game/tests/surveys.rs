//! Surveys and the field guide, and the last steps of the trail.

use rayon::prelude::*;

use super::exploring::pilot_game_at;
use super::*;
use crate::flight::{Approach, Ship, Target, facing};
use crate::logbook::EntryKind;
use crate::universe::{Challenge, PortId, Trail};

#[test]
fn every_survey_can_be_completed_by_seeking_each_find() {
    [("surface", 3), ("surface:ice", 4), ("surface:lava", 5), ("surface:toxic", 6)]
        .into_par_iter()
        .for_each(|(place, seed)| {
            let (mut game, mut names) = (pilot_game_at(place, seed), Vec::new());
            game.stop_recorder();
            game.wait(1.0);
            let survey = game.play.live().survey.clone().unwrap();
            for _ in &survey.finds {
                if game.play.logbook.as_ref().unwrap().finds.missing(&survey).next().is_some() {
                    game.send("\rseek\r");
                    game.finish_trip();
                    game.wait(4.0);
                }
                names.extend(
                    game.accept_entries()
                        .into_iter()
                        .filter(|entry| entry.kind.is_find())
                        .map(|entry| entry.name),
                );
            }
            let missing = Vec::from_iter(
                survey
                    .finds
                    .iter()
                    .filter(|find| !names.contains(&find.name))
                    .map(|find| find.thing.label()),
            );
            assert!(
                missing.is_empty() && names.len() == survey.finds.len(),
                "{place}: {missing:?}\n{}",
                game.text()
            );
            assert!(game.text().contains(&format!("{0} of {0}", names.len())), "{}", game.text());
        });
}

#[test]
fn the_field_guide_hints_at_what_is_unfound_and_draws_it_moving() {
    let mut game = pilot_game_at("orbit", 42);
    game.wait(1.0);
    game.send("\rfield guide\r");
    let first = game.text();
    assert!(first.contains("Not found yet. Look") && first.contains("0 of "), "{first}");
    game.wait(1.0);
    assert_ne!(game.text(), first);
}

/// A pilot at the wonder of a step of the trail, with the steps before it solved.
fn at_step(challenge: Challenge, seed: u64) -> (Game, crate::universe::Landmark) {
    let mut game = pilot_game_at("orbit", seed);
    let steps = &game.universe().trail().steps;
    let step = steps.iter().position(|step| step.site.challenge == challenge).unwrap();
    let sector = steps[step].site.sector();
    let flight = Place::Sector(sector).start(seed).unwrap();
    let landmark = flight.neighbourhood().landmark(sector, 0.0).unwrap();
    let rest = crate::flight::Surroundings::at(flight.neighbourhood(), landmark.vantage(), 0.0)
        .rest_velocity;
    *game.sim_mut().flight_mut() = flight;
    let attitude = facing(landmark.centre() - landmark.vantage(), landmark.axes * glam::DVec3::Y);
    game.sim_mut().flight_mut().relocate(Ship::new(landmark.vantage(), rest, attitude));
    game.play.logbook.as_mut().unwrap().trail_steps = step;
    game.send("u");
    (game, landmark)
}

#[test]
fn the_key_that_the_hint_offers_at_the_derelict_lines_the_nose_up_whatever_the_target() {
    let (mut game, _) = at_step(Challenge::DockWithDerelict, 42);
    let sector = game.flight().surroundings().reference.unwrap().body.address.sector;
    let flight = game.flight().clone();
    let port = flight.neighbourhood().port(PortId::Derelict(sector), game.flight().time()).unwrap();
    let position = port.berth + port.outward() * 40.0;
    let ship = Ship::new(position, port.velocity_at(position), glam::DQuat::IDENTITY);
    game.sim_mut().flight_mut().relocate(ship);
    game.wait_for("to line the nose up", 20);
    let key = game.cx().key(Action::FaceTarget);
    game.send(&key);
    game.wait(8.0);
    assert!(Approach::new(game.flight(), &game.flight().surroundings().port.unwrap()).is_aligned());
}

#[test]
fn while_a_clue_is_read_tab_goes_outward_through_the_planets_and_the_list_gives_their_kinds() {
    for seed in 0..4 {
        let mut game = pilot_game_at("orbit", seed);
        let sector = game.universe().trail().steps[0].site.sector();
        game.send("u\rc");
        game.finish_trip();
        let bodies = game.universe().system(sector).bodies;
        for planet in
            bodies.iter().filter(|body| body.address.planet > 0 && !body.address.is_moon())
        {
            assert!(
                game.text().contains(&planet.kind.label().replace('-', " ")),
                "{}",
                game.text()
            );
            game.send("\t");
            assert_eq!(game.sim().target().unwrap().as_body(), Some(planet), "seed {seed}");
        }
    }
}

#[test]
fn the_trail_ends_at_night_with_no_instruments_looking_at_a_real_star() {
    (40..44).into_par_iter().for_each(|seed| {
        let (mut game, _) = at_step(Challenge::LandUnderTree, seed);
        game.send("l");
        game.finish_trip();
        let solved = game.play.logbook.as_ref().unwrap().trail_steps;
        assert_eq!(solved, Trail::LENGTH, "seed {seed}\n{}", game.text());
        game.wait_for("is a pale dot", 40);
        assert!(
            crate::sim::challenges::is_night(game.flight()) && !game.text().contains("help"),
            "{}",
            game.text()
        );
        game.wait_for("One seed took", 10);
        let (star, view) = (game.sim().target().cloned().unwrap(), game.viewpoint());
        let way = star.pose(game.flight()).position - game.flight().ship.position;
        assert!(
            star.as_body().unwrap().kind == BodyKind::Star
                && way.angle_between(view.attitude * glam::DVec3::NEG_Z) < 0.3
        );
        assert!(
            game.accept_entries()
                .iter()
                .any(|entry| entry.kind == EntryKind::Bookmark
                    && entry.spot.sector() == star.sector())
        );
        game.send("\r");
        game.wait(0.1);
        assert!(game.text().contains("help"));
        game.send("c");
        game.finish_trip();
        assert!(Target::is_reached(&star, game.flight()));
        game.wait_for("still burning", 5);
    });
}
