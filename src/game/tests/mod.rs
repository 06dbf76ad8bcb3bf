//! Tests that press keys in a whole game, and check the flight and the screen. This file has the helpers
//! and the tests of basic flying.

mod calm;
mod close_ups;
mod directing;
mod exploring;
mod fairness;
mod feats;
mod fuzz;
mod home;
mod instruments;
mod keyboards;
mod lessons;
mod lists;
mod modes;
mod news;
mod person;
mod picture;
mod piloting;
mod privacy;
mod races;
mod replay;
mod screens;
mod script_playback;
mod server;
mod settings;
mod sights;
mod slow_link;
mod soak;
mod stakes;
mod steering;
mod surveys;
mod together;
mod trail;
mod typing;
mod wandering;
mod wings;

use std::sync::Arc;
use std::time::Duration;

use clap::ValueEnum;
use ratatui::layout::Size;

use glam::UVec2;

use super::play::Context;
use super::*;
use crate::cameras::Viewpoint;
use crate::flight::{Assist, Status, TICKS_PER_SECOND};
use crate::logbook::PilotData;
use crate::places::{Scenery, ShareCode};
use crate::script::TOUR;
use crate::settings::{Action, Setting};
use crate::settings::{Resolution, SettingsFile};
use crate::sim::{SavedFlight, SimCommand};
use crate::term::{ColorDepth, Glyphs, Input, InputDecoder, Key, KeyEventType};
use crate::universe::{BodyKind, Rng, Sector, Universe};

const SETTINGS: Settings = Settings { resolution: Resolution::Auto, ..Settings::STANDARD };

fn game_at(place: &str, seed: u64) -> Game {
    let flight = place.parse::<Place>().unwrap().start(seed).unwrap();
    Game::new(flight, SETTINGS, Window::new(Window::STANDARD, None))
}

/// The inputs that a terminal's bytes stand for. An Esc that starts no arrow's sequence is the key itself.
fn decode(bytes: &str) -> Vec<Input> {
    let mut decoder = InputDecoder::default();
    let (mut inputs, mut now) = (Vec::new(), Duration::ZERO);
    for part in bytes.split_inclusive('\x1b') {
        if !part.starts_with('[') {
            now += Duration::from_secs(1);
            inputs.extend(decoder.feed(&[], now));
        }
        inputs.extend(decoder.feed(part.as_bytes(), now));
    }
    [inputs, decoder.feed(&[], now + Duration::from_secs(1))].concat()
}

impl Game {
    fn cx(&mut self) -> Context<'_> {
        self.play.context(self.dialogs.cover())
    }

    fn sim(&self) -> &Simulation {
        self.play.live().sim()
    }

    fn sim_mut(&mut self) -> &mut Simulation {
        self.cx().live.sim_mut()
    }

    fn shown_sim(&self) -> &Simulation {
        self.play.stage.sim(self.sim())
    }

    fn universe(&self) -> &Arc<Universe> {
        self.flight().neighbourhood().universe()
    }

    fn viewpoint(&mut self) -> Viewpoint {
        stages::viewpoint(self.surface().framing(), &mut self.cx())
    }

    fn banner(&mut self) -> Option<String> {
        features::banner(&self.cx())
    }

    fn top_line(&mut self) -> String {
        self.text().lines().next().unwrap().into()
    }

    /// Sends a key's event as a terminal does, after any character that it types.
    fn key_event(&mut self, key: Key, event_type: KeyEventType) -> Option<HostRequest> {
        if let (Key::Char(glyph), KeyEventType::Press | KeyEventType::Repeat) = (key, event_type) {
            self.input(Input::Text(glyph));
        }
        self.input(Input::Key(key, event_type))
    }

    fn wait(&mut self, seconds: f64) {
        self.advance(Duration::from_secs_f64(seconds));
    }

    fn tap(&mut self, key: Key) {
        self.key_event(key, KeyEventType::Press);
        self.wait(0.25);
    }

    /// Sends bytes as a terminal would, with no time between them.
    fn send(&mut self, bytes: &str) {
        for input in decode(bytes) {
            self.input(input);
        }
    }

    /// Holds a key as X11 reports it: a press, a pause, and presses at 25 a second.
    fn hold_without_releases(&mut self, key: Key, seconds: f64) {
        self.key_event(key, KeyEventType::Press);
        self.wait(0.66);
        for _ in 0..((seconds - 0.66) / 0.04).round() as u32 {
            self.key_event(key, KeyEventType::Press);
            self.wait(0.04);
        }
    }

    pub(crate) fn text(&mut self) -> String {
        let line = |row: &[crate::term::Cell]| {
            row.iter().map(|cell| cell.glyph).chain(['\n']).collect::<String>()
        };
        self.draw(|_| ()).rows().map(line).collect()
    }

    /// Waits until the screen shows this, and returns the seconds that it took.
    fn wait_for(&mut self, text: &str, max_seconds: u32) -> u32 {
        let seconds = (0..max_seconds).find(|_| {
            self.wait(1.0);
            self.text().contains(text)
        });
        seconds.unwrap_or_else(|| panic!("never saw {text:?}:\n{}", self.text()))
    }

    /// Advances in steps of so many seconds while a condition holds. Fails after an hour of real time.
    #[track_caller]
    fn wait_while(&mut self, step: f64, mut condition: impl FnMut(&mut Self) -> bool) {
        const MAX_SECONDS: f64 = 3600.0;
        for _ in 0..(MAX_SECONDS / step) as u32 {
            if !condition(self) {
                return;
            }
            self.wait(step);
        }
        panic!("the wait never ended:\n{}", self.text());
    }

    /// The degrees through which `act` turns the ship, once it has settled.
    fn degrees_turned(&mut self, act: impl FnOnce(&mut Self)) -> f64 {
        let before = self.flight().ship.attitude;
        act(self);
        self.wait(1.0);
        assert_eq!(self.flight().ship.spin.length(), 0.0);
        before.angle_between(self.flight().ship.attitude).to_degrees()
    }
}

#[test]
fn the_flight_is_the_same_at_any_frame_rate() {
    let fly = |fps: u32| {
        let mut game = game_at("orbit", 42);
        for key in [Key::Char('w'), Key::Left, Key::Char('q'), Key::Char('w'), Key::Down] {
            game.key_event(key, KeyEventType::Press);
            let at = |frame: u32| Duration::from_secs(frame.into()) / fps;
            (0..2 * fps).for_each(|frame| game.advance(at(frame + 1) - at(frame)));
            if fps == 30 {
                game.text();
            }
        }
        (game.flight().time(), game.flight().ship)
    };
    assert_eq!(fly(1).0, 10.0);
    for rate in [7, 30, 60, 144, 1000] {
        assert_eq!(fly(rate), fly(1));
    }
}

#[test]
fn a_step_that_runs_out_of_time_skips_its_other_ticks_and_never_owes_them() {
    let (mut game, mut ticks) = (game_at("orbit", 42), 0);
    game.advance_while(Duration::from_secs(2), || {
        ticks += 1;
        ticks < 5
    });
    game.wait(1.0);
    assert_eq!(game.flight().ticks(), 5 + u64::from(TICKS_PER_SECOND));
}

#[test]
fn with_releases_a_tap_turns_three_degrees() {
    let mut game = game_at("void", 42);
    game.key_event(Key::Right, KeyEventType::Release);
    for _ in 0..2 {
        let tap = |game: &mut Game| {
            game.key_event(Key::Right, KeyEventType::Press);
            game.wait(0.06);
            game.key_event(Key::Right, KeyEventType::Release);
        };
        assert!((game.degrees_turned(tap) - 3.0).abs() < 0.05);
    }
}

#[test]
fn with_releases_two_keys_are_held_exactly_and_losing_focus_lets_go() {
    let mut game = game_at("void", 42);
    game.key_event(Key::Enter, KeyEventType::Release);
    game.key_event(Key::Down, KeyEventType::Release);
    game.key_event(Key::Up, KeyEventType::Press);
    game.key_event(Key::Char('q'), KeyEventType::Press);
    game.wait(3.0);
    assert!(game.flight().ship.spin.x > 0.8 && game.flight().ship.spin.z > 1.0);
    game.key_event(Key::Up, KeyEventType::Release);
    game.wait(0.2);
    assert!(game.flight().ship.spin.x == 0.0 && game.flight().ship.spin.z > 1.0);
    game.input(Input::FocusLost);
    game.wait(0.3);
    assert_eq!(game.flight().ship.spin.length(), 0.0);
}

#[test]
fn each_tap_moves_the_throttle_by_a_tenth_and_it_stays_there() {
    let mut game = game_at("void", 42);
    (0..3).for_each(|_| game.tap(Key::Char('w')));
    game.wait(5.0);
    assert!(game.text().contains("30%"));
    (0..3).for_each(|_| game.tap(Key::Char('s')));
    assert_eq!(game.sim().helm().throttle, 0.0);
}

#[test]
fn from_the_first_screen_holding_w_is_a_landing_and_w_again_lifts_off() {
    for seed in 0..8 {
        let mut game = game_at("orbit", seed);
        game.hold_without_releases(Key::Char('w'), 1.6);
        assert!((30..100).contains(&game.wait_for("landed", 120)), "seed {seed}");
        game.tap(Key::Char('w'));
        game.wait(3.0);
        assert_eq!(game.flight().status(), Status::Flying, "seed {seed}");
    }
}

#[test]
fn full_throttle_straight_at_the_mountains_clears_them() {
    for seed in 5..15 {
        let mut game = game_at("surface", seed);
        game.hold_without_releases(Key::Char('w'), 1.6);
        game.wait(45.0);
        assert_eq!(game.flight().status(), Status::Flying, "seed {seed}");
    }
}

#[test]
fn every_place_is_found_in_any_seed_and_is_safe_left_alone() {
    let kinds = BodyKind::WORLDS
        .into_iter()
        .flat_map(|kind| ["orbit", "surface"].map(|scenery| format!("{scenery}:{}", kind.label())));
    let places = Scenery::ALL.map(|(name, _)| name.to_owned()).into_iter();
    let far =
        ["1000000000000000,-1000000000000000,7", "9223372036854775807,-9223372036854775808,0"]
            .map(String::from);
    let cases = [0, 1, 2, 3, 7, u64::MAX]
        .into_iter()
        .flat_map(|seed| places.clone().map(move |place| (place, seed)));
    for (place, seed) in cases.chain(kinds.chain(far).map(|place| (place, 5))) {
        let mut game = game_at(&place, seed);
        game.wait(60.0);
        assert_eq!(game.flight().status(), Status::Flying, "{place} in seed {seed}");
        assert!(game.text().contains("? help"));
    }
}

#[test]
fn every_address_is_a_circular_orbit_for_stars_and_starless_worlds_too() {
    let universe = Universe::new(42);
    let systems = || Sector::ORIGIN.outward(9).map(|sector| universe.system(sector));
    let starless =
        systems().filter(|system| system.star().is_none() && !system.bodies.is_empty()).take(3);
    for system in systems().take(6).chain(starless) {
        let sector = system.bodies.first().map(|_| Place::Sector(system.sector));
        for place in system.bodies.iter().map(|body| Place::Body(body.address)).chain(sector) {
            let flight = place.start(42).unwrap();
            let state = flight.surroundings().reference.unwrap();
            let (outward, velocity) =
                (flight.ship.position - state.position, flight.ship.velocity - state.velocity);
            let momentum = outward.cross(velocity).length_squared();
            assert!(
                (momentum / (state.body.mu * outward.length()) - 1.0).abs() < 1e-9,
                "{place:?}"
            );
            assert!(outward.normalize().dot(velocity).abs() < 1e-6, "{place:?}");
        }
    }
}

#[test]
fn a_light_theme_never_shows_through() {
    let mut game = game_at("orbit", 42);
    for &glyphs in Glyphs::value_variants() {
        game.play.surface.settings.glyphs = glyphs;
        assert!(
            game.draw(|_| ())
                .cells
                .iter()
                .all(|cell| cell.background != crate::term::Color::Default)
        );
    }
}

#[test]
fn only_the_help_is_titled_controls_and_it_pauses_the_flight() {
    let mut game = game_at("orbit", 42);
    assert!(!game.text().to_lowercase().contains("controls"));
    game.tap(Key::Char('?'));
    assert!(game.text().contains("Controls"));
    assert_eq!(game.flight().time(), 0.0);
    game.tap(Key::Escape);
    assert!(!game.text().contains("Controls") && game.flight().time() > 0.0);
}

#[test]
fn any_window_in_any_mode_is_filled_and_says_what_matters() {
    let (mut game, mut rng) = (game_at("orbit", 42), Rng::from_seed(2));
    let sizes =
        [(1, 1), (39, 12), (40, 11), (40, 12), (40, 100), (300, 12), (300, 100), (u16::MAX, 13)];
    let random: Vec<_> =
        (0..60).map(|_| (30 + rng.below(120) as u16, 8 + rng.below(40) as u16)).collect();
    for (width, height) in sizes.into_iter().chain(random) {
        game.resize(Window::new(Size::new(width, height), None));
        game.tap(Key::Char(rng.pick(&['v', 'k'])));
        game.play.surface.settings.glyphs = rng.pick(Glyphs::value_variants());
        let text = game.text();
        assert_eq!(text.lines().count(), usize::from(height));
        if width >= 40 && height >= 12 {
            assert!(
                ["? help", " km", "m/s", "0%", &game.flight().sector().to_string()]
                    .iter()
                    .all(|part| text.contains(part)),
                "{text}"
            );
            game.tap(Key::Char('?'));
            assert!(game.text().contains("Controls") && game.text().contains("Ctrl-C"));
            assert!(game.text().is_ascii() || game.settings().glyphs != Glyphs::Ascii);
            game.tap(Key::Char('?'));
        } else if width >= 30 {
            assert!(text.contains("Too small"));
        }
    }
}

#[test]
fn each_picture_key_goes_round_its_choices() {
    let mut game = game_at("void", 42);
    let mut cycle = |key: char, setting: Setting, presses: usize| {
        let press = |_| {
            game.tap(Key::Char(key));
            game.settings().get(setting)
        };
        Vec::from_iter((0..presses).map(press)).join(" ")
    };
    assert_eq!(cycle('g', Setting::Glyphs, 2), "blocks braille");
    assert_eq!(cycle('v', Setting::Resolution, 3), "native 64 auto");
    assert_eq!(cycle('\\', Setting::Hud, 3), "minimal off full");
}

#[test]
fn a_game_can_move_to_another_thread() {
    let mut game = game_at("void", 42);
    let here = game.text();
    assert_eq!(std::thread::spawn(move || game.text()).join().unwrap(), here);
}

#[test]
fn drawing_changes_nothing_that_a_later_frame_or_key_depends_on() {
    let play = |is_drawn: bool| {
        let mut game = game_at("orbit", 42);
        let mut screens = Vec::new();
        let keys = [
            Key::Char('i'),
            Key::Left,
            Key::Tab,
            Key::Char('l'),
            Key::Char('m'),
            Key::Char('-'),
            Key::Right,
        ];
        for (index, key) in keys.into_iter().enumerate() {
            game.key_event(key, KeyEventType::Press);
            for _ in 0..30 {
                game.advance(Duration::from_millis(25));
                if is_drawn {
                    game.draw(|_| ());
                }
            }
            if index % 3 == 0 {
                screens.push(game.draw(|_| ()).cells.clone());
            }
        }
        (screens, SavedFlight::new(game.sim(), true), game.sim().arrival_time())
    };
    assert!(play(true) == play(false));
}
