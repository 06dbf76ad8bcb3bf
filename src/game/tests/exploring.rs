//! Wonders, share codes and saves.

use std::sync::Arc;

use glam::UVec2;
use strum::VariantArray;

use super::*;
use crate::logbook::{Entry, EntryKind};
use crate::sim::Signal;
use crate::universe::WonderKind;

pub(super) fn pilot_game_at(place: &str, seed: u64) -> Game {
    pilot_game(seed, Start::At(place.parse().unwrap()), PilotData::default())
}

pub(super) fn pilot_game(seed: u64, start: Start, pilot: PilotData) -> Game {
    let options = StartOptions { seed, start, pilot, server: None };
    Game::resume(options, SETTINGS, Window::new(Window::STANDARD, None)).unwrap()
}

impl Game {
    pub(super) fn store_requests(&mut self) -> Vec<StoreRequest> {
        let request =
            |output| if let GameOutput::Store(request) = output { Some(request) } else { None };
        self.take_outputs().into_iter().filter_map(request).collect()
    }

    pub(super) fn entries(&mut self) -> Vec<Entry> {
        let entry =
            |request| if let StoreRequest::Log(entry) = request { Some(entry) } else { None };
        self.store_requests().into_iter().filter_map(entry).collect()
    }

    /// The latest flight that the store has been asked to save.
    pub(super) fn requested_save(&mut self) -> Option<SavedFlight> {
        let save =
            |request| if let StoreRequest::Save(save) = request { Some(*save) } else { None };
        self.store_requests().into_iter().filter_map(save).next_back()
    }
}

#[test]
fn every_wonder_is_a_safe_place_that_is_logged() {
    for (seed, &kind) in
        (0..4).flat_map(|seed| WonderKind::VARIANTS.iter().map(move |kind| (seed, kind)))
    {
        let mut game = pilot_game_at(kind.into(), seed);
        game.wait(20.0);
        assert_eq!(game.flight().status(), Status::Flying, "{kind:?} {seed}");
        assert!(game.entries().iter().any(|entry| entry.name == kind.title()), "{kind:?} {seed}");
    }
}

#[test]
fn a_wonder_across_a_border_from_its_star_is_found_in_the_sector_of_that_star() {
    let mut game = pilot_game_at("monolith", 5);
    game.wait(20.0);
    let home = game.flight().surroundings().reference.unwrap().body.address.sector;
    let wonder = game.entries().into_iter().find(|entry| entry.name.contains("onolith")).unwrap();
    assert_ne!(wonder.spot.sector(), home);
    assert_eq!(wonder.spot.wonder_sector(game.universe()), home);
}

#[test]
fn signals_pass_over_what_has_been_found() {
    let game = pilot_game_at("monolith", 42);
    let here = game.flight().sector();
    let nearest = |found: &[Sector]| {
        Signal::of_wonders(game.flight(), &found.iter().copied().collect())[0].source.sector()
    };
    assert!(nearest(&[]) == here && nearest(&[here]) != here);
}

#[test]
fn the_facts_are_those_of_the_catalogue() {
    let mut game = pilot_game_at("0,0,0/2", 42);
    game.wait(0.1);
    let (entries, state) = (game.entries(), game.flight().nearest().unwrap());
    let pull = state.body.mu / state.body.radius.powi(2) / 9.81;
    let facts = format!("{:.2} km in radius, pulling {pull:.2} g", state.body.radius / 1e3);
    assert!(entries.len() == 1 && entries[0].facts.starts_with(&facts), "{entries:?}");
}

#[test]
fn a_share_code_opens_to_the_same_view_in_its_own_seed() {
    for (place, keys, seconds) in [
        ("orbit", "wwq", 9.0),
        ("belt", "", 77.0),
        ("surface", "l", 60.0),
        ("-9223372036854775808,5,9223372036854775807", "e", 1.0),
    ] {
        let mut game = game_at(place, u64::MAX);
        keys.chars().for_each(|key| game.tap(Key::Char(key)));
        game.wait(seconds);
        // A code holds the ship alone, and the view finds its subject again from there.
        game.cx().live.camera.lookout.give_way();
        game.cx().live.quiet_ship = None;
        let code = ShareCode::of(game.flight()).to_string();
        assert!(code.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let mut copy = game_at(&format!(" {} │\n│ {}", code[..30].to_uppercase(), &code[30..]), 7);
        let (ours, theirs) = (game.flight(), copy.flight());
        assert_eq!((ours.sector(), ours.time()), (theirs.sector(), theirs.time()));
        assert_eq!(ours.status() == Status::Flying, theirs.status() == Status::Flying);
        assert!(
            ours.ship.position.distance(theirs.ship.position) < 0.002
                && ours.ship.velocity.distance(theirs.ship.velocity) < 0.001
        );
        let [ours, theirs] = [&mut game, &mut copy]
            .map(|game| game.snapshot_view().render(UVec2::splat(64)).to_rgb8().concat());
        let difference: u32 =
            ours.iter().zip(&theirs).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(difference < ours.len() as u32 / 4, "{place}: {difference}");
    }
}

#[test]
fn a_share_code_with_any_mistyped_character_is_rejected() {
    let code = ShareCode::of(game_at("orbit", 42).flight()).to_string();
    for at in 3..code.len() {
        let changed = format!(
            "{}{}{}",
            &code[..at],
            if &code[at..=at] == "a" { "q" } else { "a" },
            &code[at + 1..]
        );
        for mistyped in [&code[..at], &changed] {
            assert!(
                mistyped.parse::<Place>().unwrap_err().to_string().contains("mistyped"),
                "{mistyped}"
            );
        }
    }
    assert!(
        code.replacen("pd1", "pd2", 1).parse::<Place>().unwrap_err().to_string().contains("newer")
    );
}

#[test]
fn a_saved_flight_carries_on_bit_for_bit() {
    for (place, keys, seconds) in [
        ("orbit", "wwwi2n", 5.0),
        ("surface", "l", 60.0),
        ("reef", "hw", 3.0),
        ("surface", "zwwwww", 0.5),
        ("belt", "\t3b", 2.0),
    ] {
        let mut game = game_at(place, 42);
        keys.chars().for_each(|key| game.tap(if key == '\t' { Key::Tab } else { Key::Char(key) }));
        game.wait(seconds);
        let save =
            SavedFlight::new(game.sim(), game.play.live().camera.kind() == CameraKind::Chase);
        let save = serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
        let mut copy =
            pilot_game(42, Start::Resume, PilotData { save: Some(save), ..PilotData::default() });
        let [ours, theirs] = [&mut game, &mut copy].map(|game| {
            // A save has no past to rewind to.
            game.cx().live.history = Default::default();
            game.wait(10.0);
            SavedFlight::new(game.sim(), game.play.live().camera.kind() == CameraKind::Chase)
        });
        assert_eq!(ours, theirs, "{place}");
    }
}

#[test]
fn an_autopilot_that_is_saved_at_any_moment_still_arrives() {
    let mut game = game_at("orbit", 42);
    [Key::Tab, Key::Tab, Key::Char('l')].into_iter().for_each(|key| game.tap(key));
    let goal = game.sim().helm().target.clone().unwrap();
    game.wait_while(11.0, |game| {
        let sim = SavedFlight::new(game.sim(), false).restore(Arc::new(Universe::new(42)));
        let mut copy = game_at("void", 42);
        *copy.sim_mut() = sim;
        copy.wait(200.0);
        assert!(
            matches!(copy.flight().status(), Status::Landed(_)) && goal.is_reached(copy.flight())
        );
        game.sim().helm().autopilot().is_some()
    });
}

#[test]
fn a_landing_on_a_living_world_logs_named_species_once_each() {
    for seed in 0..4 {
        let mut game = pilot_game_at("surface:temperate", seed);
        game.tap(Key::Char('l'));
        game.wait_for("landed", 60);
        game.wait(5.0);
        let species: Vec<_> =
            game.entries().into_iter().filter(|entry| entry.kind == EntryKind::Species).collect();
        let names: std::collections::HashSet<_> = species.iter().map(|entry| &entry.name).collect();
        assert!(!species.is_empty() && names.len() == species.len(), "seed {seed}: {names:?}");
    }
}
