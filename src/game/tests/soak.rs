//! Soak tests, in which random players press keys, move the mouse and resize the window, while the game's laws are checked.

use std::collections::BTreeSet;

use super::dialogs::Kind;
use super::exploring::pilot_game_at;
use super::server::Server;
use super::*;
use crate::term::{Budget, Encoder, MouseAction, Quality};
use crate::ui::DialogView;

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

/// Single random keys would seldom start or end a visit.
const ERRANDS: [&str; 10] = [
    "\rrace\r",
    "\rleave the\r",
    "\x7f",
    "\x7f\rfly from\r",
    "\x1bback to\r",
    "\x1bsave me\ry",
    "\rlesson\r",
    "\rrewind\r",
    "\rpilots\r\r\r",
    "'",
];

/// What the laws need to remember of one player.
#[derive(Default)]
struct Observer {
    encoder: Encoder,
    last_save: Option<SavedFlight>,
    /// The situations in which a law has had something to say.
    cases: BTreeSet<&'static str>,
}

impl Observer {
    fn play(&mut self, game: &mut Game, rng: &mut Rng) {
        if rng.chance(0.01) {
            let [width, height] = [130, 45].map(|most| rng.below(most) as u16);
            game.resize(Window::new(Size::new(width, height), None));
        }
        for input in random_move(rng) {
            self.give(input, game);
        }
    }

    /// A visit saves nothing, and ends in the flight that was saved, unless the player chose `Save me here`.
    fn give(&mut self, input: Input, game: &mut Game) {
        self.collect_saves(game);
        let was_visiting = game.is_visiting();
        let may_move_home = game
            .listed_titles()
            .iter()
            .any(|title| ["Save me here", "Yes, replace it"].contains(&title.as_str()));
        let ticks = game.flight().ticks();
        let own = game.play.live().saved();
        game.input(input);
        let has_saved = self.collect_saves(game);
        match (was_visiting, game.is_visiting()) {
            (true, true) => assert!(!has_saved),
            (false, true) => {
                assert_eq!(self.last_save.as_ref().map(|save| &save.place), Some(&own.place));
                self.cases.insert("left home");
            }
            (true, false) if may_move_home && game.play.live().saved() == own => {}
            (true, false) => {
                let home = self.last_save.as_ref().unwrap().restore(Arc::clone(game.universe()));
                assert!(game.flight().snapshot() == home.flight().snapshot());
                self.cases.insert("came home");
            }
            (false, false) => {
                let has_jumped = game.flight().ticks() != ticks;
                assert!(
                    !has_jumped || game.play.live().is_waiting_for_key(),
                    "only a rewind turns the clock"
                );
            }
        }
    }

    fn collect_saves(&mut self, game: &mut Game) -> bool {
        let last = game.requested_save();
        self.last_save = last.clone().or(self.last_save.take());
        last.is_some()
    }

    /// Checks what must hold once time has passed, during which `before` was the state of the dialogs and the visit.
    fn check(&mut self, game: &mut Game, before: Before, rng: &mut Rng) {
        let has_saved = self.collect_saves(game);
        assert!(!(before.is_visiting && has_saved), "a visit was saved");
        assert!(
            game.is_visiting() || game.flight().race().is_none(),
            "a race became the home flight"
        );
        assert!(
            before.depth == 0 || game.dialogs.depth() == before.depth,
            "a dialog closed or opened by itself"
        );
        check_the_ship(game);
        match rng.below(20) {
            0..3 => self.check_the_picture(game, rng),
            3 => self.check_escape(game),
            4..8 => self.check_typing(game),
            8..12 => self.check_the_clip(game, rng),
            _ => {}
        }
    }

    fn check_the_picture(&mut self, game: &mut Game, rng: &mut Rng) {
        let budget = Budget { bytes: rng.below(9000), quality: Quality::Lean };
        self.encoder.encode(game.draw(|_| ()), budget, &mut Vec::new());
        assert!(!game.text().contains("NaN"), "{}", game.text());
        assert!(game.display.framebuffer().pixels().all(|pixel| pixel.light.is_finite()));
    }

    /// Each Esc goes back one level, and the last leads to the live flight.
    fn check_escape(&mut self, game: &mut Game) {
        for depth in (0..game.dialogs.depth()).rev() {
            game.send("\x1b");
            assert_eq!(game.dialogs.depth(), depth, "{}", game.text());
            self.cases.insert("closed a dialog");
        }
        if !matches!(game.play.stage, Stage::Flight) {
            game.send("\x1b");
        }
        assert!(matches!(game.play.stage, Stage::Flight) && !game.dialogs.is_open());
    }

    /// Letters that would change the picture and fly the ship do neither in a list or a line of chat.
    fn check_typing(&mut self, game: &mut Game) {
        if game
            .dialogs
            .top()
            .is_some_and(|dialog| dialog.kind().is_list() || dialog.kind() == Kind::Chat)
        {
            let state =
                |game: &Game| (*game.settings(), game.play.live().saved(), game.dialogs.depth());
            let before = state(game);
            // The first letter begins a search with any keys.
            game.send("ägvkzwlcp9");
            assert!(state(game) == before, "{}", game.text());
            self.cases.insert("typed");
        }
    }

    /// A server saves no clips.
    fn check_the_clip(&mut self, game: &mut Game, rng: &mut Rng) {
        let has_usual_keys = game.play.bindings == KeyBindings::default();
        if !matches!(game.play.stage, Stage::Replay(_))
            || game.dialogs.is_open()
            || !has_usual_keys
            || !game.play.host.can_export()
        {
            return;
        }
        game.send("\x1b[H");
        game.send(&format!("{}1", "d".repeat(rng.below(4))));
        let (clip, mut player) = game.clip_to_export(ExportFormat::Video720).unwrap();
        if clip.ticks.start + 1 < clip.track.end() {
            player.play.surface.settings.hud = game.settings().hud;
            let frame = |game: &mut Game| game.render_view().map(|(_, frame)| frame);
            assert!(frame(game) == frame(&mut player));
            self.cases.insert("compared a clip");
        }
    }
}

#[derive(Clone, Copy)]
struct Before {
    is_visiting: bool,
    is_racing: bool,
    depth: usize,
}

impl Before {
    fn of(game: &mut Game) -> Self {
        Self {
            is_visiting: game.is_visiting(),
            is_racing: game.cx().is_racing(),
            depth: game.dialogs.depth(),
        }
    }
}

fn check_the_ship(game: &Game) {
    let (flight, ship) = (game.flight(), game.flight().ship);
    assert!(ship.position.is_finite() && flight.velocity().is_finite() && ship.spin.is_finite());
    assert!(ship.attitude.is_normalized());
    let ground = flight.nearest().filter(|state| state.body.is_solid());
    assert!(ground.is_none_or(|state| state.altitude_of(ship.position, flight.time()) > 0.0));
}

fn random_pause(rng: &mut Rng) -> f64 {
    rng.range(0.0..1.0).powi(4) * if rng.chance(0.05) { 8.0 } else { 0.5 }
}

/// Plays alone until so many seconds have been flown. Returns the cases that the laws met.
fn soak(seed: u64, seconds: f64) -> BTreeSet<&'static str> {
    println!("seed {seed}");
    let (mut rng, place) = (Rng::from_seed(seed), PLACES[seed as usize % PLACES.len()]);
    let (mut game, mut observer, mut flown) =
        (pilot_game_at(place, seed), Observer::default(), 0.0);
    game.tick();
    while flown < seconds {
        observer.play(&mut game, &mut rng);
        let (before, time) = (Before::of(&mut game), game.flight().time());
        game.wait(random_pause(&mut rng));
        flown += (game.flight().time() - time).max(0.0);
        observer.check(&mut game, before, &mut rng);
    }
    observer.cases
}

/// Two pilots start in a wing, and make so many moves between them.
fn soak_a_wing(seed: u64, moves: u32) -> BTreeSet<&'static str> {
    println!("seed {seed}");
    let (mut rng, mut server) =
        (Rng::from_seed(seed), Server::with_wing(PLACES[seed as usize % 4]));
    let mut observers = [(); 2].map(|()| Observer::default());
    for _ in 0..moves {
        let number = rng.below(2);
        observers[number].play(server.game(number), &mut rng);
        let before = [0, 1].map(|number| {
            observers[number].collect_saves(server.game(number));
            Before::of(server.game(number))
        });
        server.run(random_pause(&mut rng));
        for (number, observer) in observers.iter_mut().enumerate() {
            let game = server.game(number);
            if !before[number].is_racing && game.cx().is_racing() && before[number].depth > 0 {
                observer.cases.insert("was taken to a race under a dialog");
            }
            observer.check(game, before[number], &mut rng);
        }
    }
    observers.into_iter().flat_map(|observer| observer.cases).collect()
}

impl Game {
    fn is_visiting(&mut self) -> bool {
        !matches!(self.cx().home, Home::Here)
    }

    fn listed_titles(&mut self) -> Vec<String> {
        let is_menu = self.dialogs.top().is_some_and(|dialog| dialog.kind() == Kind::Menu);
        match is_menu.then(|| self.dialog_view()).flatten() {
            Some(DialogView::List(list)) => {
                list.rows.into_iter().map(|row| row.cells[0].clone()).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn random_move(rng: &mut Rng) -> Vec<Input> {
    use MouseAction::{Click, Move, WheelDown, WheelUp};
    let glyph = match rng.below(100) {
        0..8 => {
            let cell = UVec2::new(rng.bits() % 140, rng.bits() % 50);
            return vec![Input::Mouse(rng.pick(&[Move, Click, WheelUp, WheelDown]), cell)];
        }
        8..14 => return decode(rng.pick(&ERRANDS)),
        14..35 => None,
        35..65 => Some(char::from(rng.pick(FLIGHT_KEYS))),
        _ => Some(char::from(b' ' + rng.below(95) as u8)),
    };
    let key = match glyph {
        None => rng.pick(&Key::NAMED).1,
        Some('\r') => Key::Enter,
        Some('\t') => Key::Tab,
        Some(glyph) => Key::Char(glyph.to_ascii_lowercase()),
    };
    let event_type = rng.weighted(&[
        (KeyEventType::Press, 8.0),
        (KeyEventType::Repeat, 1.0),
        (KeyEventType::Release, 1.0),
    ]);
    let text = glyph.filter(|glyph| !glyph.is_control()).map(Input::Text);
    text.into_iter().chain([Input::Key(key, event_type)]).collect()
}

#[test]
fn a_minute_of_random_input_in_each_place_breaks_no_law() {
    let cases = BTreeSet::from_iter((0..PLACES.len() as u64).flat_map(|seed| soak(seed, 60.0)));
    assert_eq!(
        cases,
        ["came home", "closed a dialog", "compared a clip", "left home", "typed"].into()
    );
}

#[test]
fn random_input_from_two_pilots_in_a_wing_breaks_no_law() {
    let cases = BTreeSet::from_iter((0..4).flat_map(|seed| soak_a_wing(seed, 600)));
    assert!(
        cases.is_superset(&["came home", "closed a dialog", "left home", "typed"].into()),
        "{cases:?}"
    );
}

#[test]
#[ignore = "it takes minutes"]
fn a_soak_of_thirty_wings() {
    let cases = BTreeSet::from_iter((0..30).flat_map(|seed| soak_a_wing(seed, 1000)));
    assert!(cases.contains("was taken to a race under a dialog"));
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
