//! Wonders, the scanner, share codes and saves.

use std::sync::Arc;

use glam::UVec2;
use strum::VariantArray;

use super::*;
use crate::universe::Marvel;

pub(super) fn career_at(place: &str, seed: u64) -> Game {
    let career = Career {
        seed,
        at: Some(place.parse().unwrap()),
        dossier: Dossier::default(),
        is_shared: false,
    };
    Game::resume(career, SETTINGS, Window::new(Window::STANDARD, None)).unwrap()
}

impl Game {
    pub(super) fn errands(&mut self) -> Vec<Errand> {
        let errand = |output| if let Output::Errand(errand) = output { Some(errand) } else { None };
        self.outputs().into_iter().filter_map(errand).collect()
    }

    fn entries(&mut self) -> Vec<Entry> {
        let entry = |errand| if let Errand::Log(entry) = errand { Some(entry) } else { None };
        self.errands().into_iter().filter_map(entry).collect()
    }
}

#[test]
fn every_wonder_is_a_safe_place_that_is_logged() {
    for (seed, &marvel) in
        (0..4).flat_map(|seed| Marvel::VARIANTS.iter().map(move |marvel| (seed, marvel)))
    {
        let mut game = career_at(marvel.into(), seed);
        game.wait(20.0);
        assert_eq!(game.flight.status(), Status::Flying, "{marvel:?} {seed}");
        assert!(
            game.entries().iter().any(|entry| entry.name == marvel.title()),
            "{marvel:?} {seed}"
        );
    }
}

#[test]
fn the_scanner_and_the_autopilot_lead_to_every_kind_of_wonder() {
    let mut kinds = std::collections::HashSet::new();
    for (seed, presses) in (0..4).flat_map(|seed| (1..=6).map(move |presses| (seed, presses))) {
        let mut game = career_at("orbit", seed);
        game.wait(0.1);
        let at_the_start = game.entries();
        (0..presses).for_each(|_| game.tap(Key::Char('u')));
        let sector = game.helm.target.as_ref().unwrap().sector();
        let marvel = game.flight.locale().universe().wonder(sector).unwrap().marvel();
        game.tap(Key::Char('c'));
        while game.helm.autopilot().is_some() {
            game.wait(1.0);
        }
        let is_found = [at_the_start, game.entries()]
            .concat()
            .iter()
            .any(|entry| entry.name == marvel.title());
        assert!(
            is_found && game.flight.status() == Status::Flying,
            "{seed} {marvel:?}\n{}",
            game.text()
        );
        kinds.insert(marvel);
    }
    assert!(kinds.len() >= 6, "{kinds:?}");
}

#[test]
fn the_scanner_passes_over_what_has_been_found() {
    let game = career_at("monolith", 42);
    let here = game.flight.sector();
    let nearest = |found: &[Sector]| {
        scanner::scan(&game.flight, &found.iter().copied().collect(), None).unwrap().1.sector()
    };
    assert!(nearest(&[]) == here && nearest(&[here]) != here);
}

#[test]
fn the_facts_are_those_of_the_catalogue() {
    let mut game = career_at("0,0,0/2", 42);
    game.wait(0.1);
    let (entries, fix) = (game.entries(), game.flight.nearest().unwrap());
    let pull = fix.body.mu / fix.body.radius.powi(2) / 9.81;
    let facts = format!("{:.2} km in radius, pulling {pull:.2} g", fix.body.radius / 1e3);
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
        let code = Code::of(&game.flight).to_string();
        assert!(code.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        let mut twin = game_at(&format!(" {} │\n│ {}", code[..30].to_uppercase(), &code[30..]), 7);
        let (ours, theirs) = (&game.flight, &twin.flight);
        assert_eq!((ours.sector(), ours.time()), (theirs.sector(), theirs.time()));
        assert_eq!(ours.status() == Status::Flying, theirs.status() == Status::Flying);
        assert!(
            ours.ship.position.distance(theirs.ship.position) < 0.002
                && ours.ship.velocity.distance(theirs.ship.velocity) < 0.001
        );
        let [ours, theirs] =
            [&mut game, &mut twin].map(|game| game.photo().develop(UVec2::splat(64)).to_rgb8());
        let difference: u32 =
            ours.iter().zip(&theirs).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(difference < ours.len() as u32 / 4, "{place}: {difference}");
    }
}

#[test]
fn a_share_code_with_any_slip_in_it_is_refused() {
    let code = Code::of(&game_at("orbit", 42).flight).to_string();
    for at in 3..code.len() {
        let changed = format!(
            "{}{}{}",
            &code[..at],
            if &code[at..=at] == "a" { "q" } else { "a" },
            &code[at + 1..]
        );
        for slip in [&code[..at], &changed] {
            assert!(slip.parse::<Place>().unwrap_err().to_string().contains("mistyped"), "{slip}");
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
        let save = Save::new(&game.flight, &game.helm, game.display.is_chasing());
        let save = serde_json::from_str(&serde_json::to_string(&save).unwrap()).unwrap();
        let career = Career {
            seed: 42,
            at: None,
            dossier: Dossier { save: Some(save), ..Dossier::default() },
            is_shared: false,
        };
        let mut twin = Game::resume(career, SETTINGS, game.window()).unwrap();
        let [ours, theirs] = [&mut game, &mut twin].map(|game| {
            game.wait(10.0);
            Save::new(&game.flight, &game.helm, game.display.is_chasing())
        });
        assert_eq!(ours, theirs, "{place}");
    }
}

#[test]
fn an_autopilot_that_is_saved_at_any_moment_still_arrives() {
    let mut game = game_at("orbit", 42);
    [Key::Tab, Key::Tab, Key::Char('l')].into_iter().for_each(|key| game.tap(key));
    let goal = game.helm.target.clone().unwrap();
    while game.helm.autopilot().is_some() {
        let save = Save::new(&game.flight, &game.helm, false);
        let (flight, helm, _) = save.restore(Arc::new(Universe::new(42)));
        let mut twin = Game { helm, ..Game::new(flight, SETTINGS, game.window()) };
        twin.wait(200.0);
        assert!(matches!(twin.flight.status(), Status::Landed(_)) && goal.is_reached(&twin.flight));
        game.wait(11.0);
    }
}
