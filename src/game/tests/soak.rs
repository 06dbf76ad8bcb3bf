//! Soak tests, in which a random player presses keys, moves the mouse and resizes the window.

use glam::UVec2;

use super::exploring::pilot_game_at;
use super::*;
use crate::term::{Budget, Encoder, MouseAction, Quality};

const PLACES: [&str; 10] = [
    "orbit",
    "surface",
    "reef",
    "belt",
    "rings",
    "sunrise",
    "void",
    "surface:gas-giant",
    "derelict",
    "0,0,0",
];
/// These keys are pressed more often than the rest, so that the ship gets somewhere.
const FLIGHT_KEYS: &[u8] = b"wwwws..,clo\r\t zx";

/// Plays until so many seconds have been flown, checking the laws as it goes.
fn soak(seed: u64, seconds: f64) {
    let (mut rng, place) = (Rng::from_seed(seed), PLACES[seed as usize % PLACES.len()]);
    let (mut game, mut encoder, mut flown) = (pilot_game_at(place, seed), Encoder::default(), 0.0);
    while flown < seconds {
        game.press_anything(&mut rng);
        let before = game.flight().time();
        game.wait(rng.range(0.0..1.0).powi(4) * if rng.chance(0.05) { 8.0 } else { 0.5 });
        flown += (game.flight().time() - before).max(0.0);
        game.take_outputs();

        let (ship, moment) = (game.flight().ship, format!("seed {seed} after {flown} s"));
        assert!(
            ship.position.is_finite()
                && game.flight().velocity().is_finite()
                && ship.spin.is_finite(),
            "{moment}"
        );
        assert!(ship.attitude.is_normalized(), "{moment}");
        let ground = game.flight().nearest().filter(|state| state.body.is_solid());
        assert!(
            ground.is_none_or(|state| state.altitude_of(ship.position, game.flight().time()) > 0.0),
            "{moment}"
        );
        if rng.chance(0.15) {
            let budget = Budget { bytes: rng.below(9000), quality: Quality::Lean };
            encoder.encode(game.draw(|_| ()), budget, &mut Vec::new());
            assert!(!game.text().contains("NaN"), "{moment}:\n{}", game.text());
            let frame = &game.picture.frame;
            assert!(frame.pixels.iter().all(|pixel| pixel.light.is_finite()), "{moment}");
        }
    }
}

impl Game {
    fn press_anything(&mut self, rng: &mut Rng) {
        let glyph = match rng.below(100) {
            0 => {
                let [width, height] = [130, 45].map(|most| rng.below(most) as u16);
                return self.resize(Window::new(Size::new(width, height), None));
            }
            1..8 => {
                let mouse_action = rng.pick(&[
                    MouseAction::Move,
                    MouseAction::Click,
                    MouseAction::WheelUp,
                    MouseAction::WheelDown,
                ]);
                self.input(Input::Mouse(
                    mouse_action,
                    UVec2::new(rng.bits() % 140, rng.bits() % 50),
                ));
                return;
            }
            8..35 => None,
            35..65 => Some(rng.pick(FLIGHT_KEYS)),
            _ => Some(b' ' + rng.below(95) as u8),
        };
        let key = match glyph {
            None => rng.pick(&Key::NAMED).1,
            Some(b'\r') => Key::Enter,
            Some(b'\t') => Key::Tab,
            Some(glyph) => {
                self.input(Input::Text(glyph.into()));
                Key::Char(glyph.to_ascii_lowercase().into())
            }
        };
        let event_type = rng.weighted(&[
            (KeyEventType::Press, 8.0),
            (KeyEventType::Repeat, 1.0),
            (KeyEventType::Release, 1.0),
        ]);
        self.input(Input::Key(key, event_type));
    }
}

#[test]
fn a_minute_of_random_input_in_each_place_breaks_no_law() {
    (0..PLACES.len() as u64).for_each(|seed| soak(seed, 60.0));
}

#[test]
#[ignore = "it takes minutes"]
fn a_soak_of_thirty_hours() {
    const HOUR: f64 = 3600.0;
    let resident = || memory_stats::memory_stats().unwrap().physical_mem as f64 / 1e6;
    for seed in 0..80 {
        soak(seed, HOUR / 4.0);
        if seed % 20 == 19 {
            println!("{} seeds of a quarter of an hour: {:.1} MB", seed + 1, resident());
        }
    }
    soak(80, 10.0 * HOUR);
    println!("and one of ten hours: {:.1} MB", resident());
}
