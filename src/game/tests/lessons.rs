//! Takes each guided lesson as a newcomer would: by reading the screen, and tapping what it says.

use super::*;

impl Game {
    /// Once a second, taps the keys of the first rule whose words the lesson or the hint line has. Returns the
    /// seconds until the lesson ends.
    fn take_lesson(&mut self, search: &str, rules: &[(&str, &str)]) -> f64 {
        const MAX_SECONDS: f64 = 600.0;
        self.choose_action(search);
        let seconds = |game: &Self| game.play.clock.ticks() as f64 / f64::from(TICKS_PER_SECOND);
        let began = seconds(self);
        while let Some(instruction) = self.banner() {
            assert!(seconds(self) - began < MAX_SECONDS, "{instruction}\n{}", self.text());
            let hint = hints::hint(&Default::default(), &self.cx());
            let words = instruction + &hint.message.unwrap_or_default();
            let keys =
                rules.iter().find(|(cue, _)| words.contains(cue)).map_or("", |(_, keys)| keys);
            for key in keys.chars() {
                self.tap(match key {
                    '\r' => Key::Enter,
                    '↑' => Key::Up,
                    _ => Key::Char(key),
                });
            }
            self.wait(1.0);
        }
        assert!(self.cx().is_free(), "{}", self.text());
        seconds(self) - began
    }
}

const BURN_BY_HAND: [(&str, &str); 4] =
    [("Enter twice", "\r\r"), ("Burn now: tap w", "wwwww"), ("3 faces", "3"), ("Press o", "o")];

#[test]
fn the_transfer_lesson_ends_in_orbit_of_a_moon() {
    for seed in 0..5 {
        let mut game = game_at("orbit", seed);
        let seconds = game.take_lesson("lesson moon", &BURN_BY_HAND);
        println!("seed {seed}: {seconds:.0} s");
        assert!(
            game.flight().is_in_orbit()
                && game.flight().surroundings().reference.unwrap().body.address.is_moon()
        );
    }
}

#[test]
fn the_docking_lesson_can_be_flown_with_taps_alone() {
    let rules = [
        ("Press c", "c"),
        ("Press 3", "3"),
        ("Tap w", "w"),
        ("tap s", "s"),
        ("Tap a", "a"),
        ("Tap d", "d"),
        ("Tap r", "r"),
        ("Tap f", "f"),
    ];
    for seed in 0..5 {
        let mut game = game_at("orbit", seed);
        let seconds = game.take_lesson("lesson dock", &rules);
        println!("seed {seed}: {seconds:.0} s");
        assert!(seconds < 180.0 && matches!(game.flight().status(), Status::Docked(_)));
    }
}

#[test]
fn the_orbit_lesson_leads_from_the_ground_to_orbit() {
    for place in ["surface", "surface:barren", "orbit"] {
        let mut game = game_at(place, 42);
        (0..20).for_each(|_| game.tap(Key::Up));
        let rules = [("Press Space", " "), ("Climb above", "w")];
        game.take_lesson("lesson orbit", &[&rules[..], &BURN_BY_HAND].concat());
        assert!(game.conic().eccentricity() < 0.1, "{place}\n{}", game.text());
    }
}

#[test]
fn the_landing_lesson_ends_on_the_ground() {
    let mut game = game_at("orbit", 42);
    game.take_lesson(
        "lesson land",
        &[("Point the nose", "w"), ("Press h", "h"), ("Sink with f", "fff")],
    );
    assert!(matches!(game.flight().status(), Status::Landed(_)));
}

#[test]
fn the_low_flight_lesson_ends_after_twenty_seconds_low_and_fast_in_sport_mode() {
    let mut game = game_at("orbit:ocean", 42);
    game.choose_action("lesson low");
    let rules = [
        ("Press 5", "5"),
        ("take the ship", " "),
        ("Enter twice", "\r\r"),
        ("Open the throttle", "w"),
    ];
    let mut seconds_low = 0.0;
    game.wait_while(0.25, |game| {
        let Some(instruction) = game.banner() else { return false };
        game.send(
            rules.iter().find(|(cue, _)| instruction.contains(cue)).map_or("", |(_, keys)| keys),
        );
        let flight = game.flight();
        if flight.is_in_sport_flight() {
            // The pilot looks three seconds ahead, and keeps about 60 m up.
            let world = flight.nearest().unwrap();
            let velocity = flight.local_velocity();
            let [now, soon] = [0.0, 3.0]
                .map(|s| world.clearance_of(flight.ship.position + velocity * s, flight.time()));
            seconds_low += 0.25 * f64::from(now < 100.0 && velocity.length() > 70.0);
            game.send(if soon < 45.0 {
                "\x1b[A"
            } else if soon > 85.0 {
                "\x1b[B"
            } else {
                ""
            });
        }
        true
    });
    assert!(game.text().contains("That is low flight"), "{}", game.text());
    assert!((19.0..21.0).contains(&seconds_low), "{seconds_low}");
}

#[test]
fn the_hint_line_offers_a_lesson_until_it_is_started() {
    let mut game = super::exploring::pilot_game_at("station", 42);
    assert!(game.text().contains("Enter learn to dock"), "{}", game.text());
    game.choose_action("");
    game.choose_action("end the");
    assert!(!game.text().contains("learn to dock"));
}

#[test]
fn a_lesson_begun_on_a_visit_ends_with_that_visit() {
    let mut game = super::exploring::pilot_game_at("orbit", 42);
    game.wait(1.0);
    game.send("\x7f\rfly from\r");
    game.choose_action("lesson dock");
    assert!(game.banner().is_some());
    game.send("\x1b");
    game.send("back to\r");
    assert!(game.banner().is_none() && !game.top_line().contains("away from home"));
}
