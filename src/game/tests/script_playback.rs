//! Scripts as they are watched: captions, the tour, and taking over.

use super::*;
use crate::term::encoder::tests::Emulator;
use crate::term::{Budget, Encoder, Quality};

pub(super) fn scripted(script: &str, seed: u64) -> Game {
    let window = Window::new(Window::STANDARD, None);
    Game::scripted(script.parse().unwrap(), (seed, Place::default()), SETTINGS, window).unwrap()
}

/// Flies the tour, and returns the real seconds that it took. Each caption must be true, and there must be no cut.
fn tour(seed: u64) -> f64 {
    let mut game = scripted(TOUR, seed);
    game.stop_recorder();
    let (mut ticks, mut captions, start) = (0, Vec::new(), game.flight().sector());
    while game.is_scripted() {
        let before = game.flight().time();
        game.tick();
        ticks += 1;
        assert!(ticks < 600 * TICKS_PER_SECOND, "seed {seed}: the tour never ends");
        let outputs = game.take_outputs();
        let flight = game.flight();
        assert!(flight.time() >= before && flight.status() == Status::Flying, "seed {seed}");
        for output in outputs {
            let GameOutput::Caption(text) = output else { panic!("seed {seed}: the tour failed") };
            let (body, here) = (flight.nearest().map(|state| state.body), flight.surroundings());
            let is_true = match &text[..] {
                "Past the rings" => {
                    let world = game.sim().helm().target.as_ref().unwrap().world().unwrap();
                    let state =
                        flight.neighbourhood().body_state(world.address, flight.time()).unwrap();
                    let is_ahead =
                        flight.ship.nose().angle_between(state.position - flight.ship.position)
                            < 0.6;
                    world.rings.is_some() && is_ahead && flight.sector() != start
                }
                _ if text.starts_with("A black hole") => body.unwrap().kind == BodyKind::BlackHole,
                "Through a belt" => here.belt.is_some(),
                "Into the sunrise" | "Over the mountains" => {
                    body.unwrap().kind == BodyKind::Temperate
                }
                _ if text.starts_with("One unbroken shot") => flight.is_underwater(),
                "Every dot in the sky is a place" => {
                    flight.neighbourhood().universe().is_void(flight.sector())
                }
                "Between the stars" => game.sim().target().unwrap().sector() != flight.sector(),
                "That pale dot is a living world" => {
                    let target = game.sim().target().unwrap();
                    target.world().unwrap().kind.has_life() && !target.is_reached(flight)
                }
                "Down to a reef" => body.unwrap().kind.has_life() && !flight.is_underwater(),
                _ => panic!("the caption {text:?} has no check"),
            };
            assert!(is_true, "seed {seed}: {text}");
            captions.push(text);
        }
    }
    assert_eq!(captions.len(), TOUR.matches("caption ").count(), "seed {seed}: {captions:?}");
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}

#[test]
fn the_tour_shows_what_it_says_in_about_three_minutes() {
    for seed in [42, 1, u64::MAX] {
        let seconds = tour(seed);
        assert!((140.0..230.0).contains(&seconds), "seed {seed}: {seconds}");
    }
}

#[test]
#[ignore = "a measurement, which takes a few minutes"]
fn the_tour_in_three_hundred_seeds() {
    let mut seconds: Vec<(u32, u64)> = (0..300).map(|seed| (tour(seed) as u32, seed)).collect();
    seconds.sort();
    println!("Seconds and seed: {:?}", [0, 15, 150, 285, 299].map(|rank| seconds[rank]));
}

#[test]
fn a_flight_key_takes_over_and_a_picture_key_does_not() {
    let mut game = scripted(TOUR, 42);
    game.wait(18.0);
    "gki".chars().for_each(|key| game.tap(Key::Char(key)));
    assert!(game.is_scripted() && game.sim().helm().warp > 1);
    game.tap(Key::Left);
    assert!(
        !game.is_scripted()
            && game.sim().helm().autopilot().is_none()
            && game.sim().helm().warp == 1
    );
    assert!(game.text().contains("You have the ship"));
}

#[test]
fn warp_changes_how_long_a_script_takes_and_never_the_flight() {
    let fly = |warp: &str| {
        let mut game =
            scripted(&format!("warp {warp}\ntarget 0,0,0/2\nautopilot orbit\nwait 9"), 42);
        let ticks = std::iter::repeat_with(|| {
            game.tick();
            game.is_scripted()
        });
        (ticks.take(100_000).position(|is_scripted| !is_scripted).unwrap(), game.flight().ship)
    };
    let ((slow, plain), (quick, hurried)) = (fly("1"), fly("auto"));
    assert!(quick < slow * 3 / 4 && plain == hurried, "{quick} {slow}");
}

#[test]
fn a_caption_is_exact_text_in_any_script_and_leaves_nothing_behind() {
    let mut game = scripted(
        "caption 青い点 \x1b[2Jé\u{9b}#1 # note\nwait 0.5\ncaption a青\nwait 0.5\ncaption\nwait 1",
        42,
    );
    let (mut terminal, mut encoder) =
        (Emulator::new(game.surface().window.cells()), Encoder::default());
    let shown = [0.25, 0.5, 0.5].map(|seconds| {
        game.wait(seconds);
        terminal.show(
            game.draw(|_| ()),
            Budget { bytes: 900, quality: Quality::Lean },
            &mut encoder,
        );
        terminal.text()
    });
    assert!(shown[0].contains(" 青い点 [2Jé#1 ") && !shown[0].contains("note"), "{}", shown[0]);
    assert!(shown[1].contains(" a青 ") && !shown[1].contains("2J") && !shown[2].contains('青'));
}
