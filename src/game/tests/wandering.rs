//! The flight from sight to sight that never ends.

use ratatui::layout::Size;
use rayon::prelude::*;

use super::*;

fn wandering(seed: u64, size: Size) -> Game {
    Game::wandering(seed, (None, None), SETTINGS, Window::new(size, None)).unwrap()
}

/// Returns the name of each sight, which the ship must be at when its caption shows.
fn wander(game: &mut Game, minutes: u32) -> Vec<String> {
    let mut names = Vec::new();
    for _ in 0..minutes * 60 * TICKS_PER_SECOND {
        game.tick();
        assert!(game.is_wandering() && !game.sim().is_wrecked(), "after {names:?}");
        for output in game.take_outputs() {
            match output {
                GameOutput::Caption(name) if !name.starts_with("Seed") => {
                    let target = game.sim().target().unwrap();
                    assert!(
                        target.name().eq_ignore_ascii_case(&name)
                            && target.is_reached(game.flight()),
                        "{name}"
                    );
                    names.push(name);
                }
                GameOutput::Caption(_) | GameOutput::Track(_) => {}
                _ => panic!("wandering stores nothing, and never fails"),
            }
        }
    }
    names
}

#[test]
fn it_goes_from_sight_to_sight_and_shows_no_kind_twice_running() {
    (0..2).into_par_iter().for_each(|seed| {
        let names = wander(&mut wandering(seed, Window::STANDARD), 10);
        let kinds = Vec::from_iter(names.iter().map(|name| name.split(" of ").next()));
        assert!(names.len() >= 4 && kinds.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
    });
}

#[test]
#[ignore = "a simulated day, which takes several minutes"]
fn a_day_of_wandering() {
    let mut game = wandering(7, Window::STANDARD);
    for hour in 1..=24 {
        let sights =
            (0..60).map(|_| (wander(&mut game, 1).len(), game.draw(|_| ()).size).0).sum::<usize>();
        let memory = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        println!(
            "hour {hour}: {sights} sights, {}",
            memory.lines().find(|line| line.starts_with("VmRSS")).unwrap_or_default()
        );
        assert!(sights >= 15);
    }
}

#[test]
fn it_fills_a_tiny_pane_and_a_flight_key_brings_the_instruments() {
    let mut game = wandering(3, Size::new(20, 6));
    game.wait(1.0);
    assert!(
        game.text().contains("Seed 3")
            && game.draw(|_| ()).view.unwrap().size == glam::UVec2::new(20, 6)
    );
    game.resize(Window::new(Window::STANDARD, None));
    game.wait(20.0);
    assert!(!game.text().contains("Speed"));
    game.tap(Key::Left);
    assert!(
        game.text().contains("Speed")
            && !game.is_wandering()
            && game.sim().helm().autopilot().is_none()
    );
}
