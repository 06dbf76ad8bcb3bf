//! The screen at 80x24: few things on it, each of them whole, and nothing missing that the pilot needs.

use super::exploring::pilot_game_at;
use super::*;
use crate::term::{Capabilities, ImageProtocol};

const LOOKS: [Glyphs; 3] = [Glyphs::Braille, Glyphs::Blocks, Glyphs::Pixels];
const KITTY: Option<ImageProtocol> = Some(ImageProtocol::Kitty);

impl Game {
    /// The lines of the panels, from the top of the left one to the foot of the right one.
    pub(super) fn panel_lines(&mut self) -> Vec<String> {
        let (view, text) = (self.surface().layout().unwrap().view, self.text());
        let rows = || text.lines().skip(1).take(22);
        let left = rows().map(|row| String::from_iter(row.chars().take(view.x.into())));
        let right = rows().map(|row| String::from_iter(row.chars().skip(view.right().into())));
        left.chain(right)
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    }

    /// Checks that each text is in the panels in every look, though it may be folded.
    #[track_caller]
    pub(super) fn assert_panels_show(&mut self, texts: &[String]) {
        self.set_capabilities(Capabilities { images: KITTY, ..Capabilities::default() });
        for look in LOOKS {
            self.play.surface.settings.glyphs = look;
            let shown = self.panel_lines().concat().replace(' ', "");
            for text in texts {
                assert!(
                    shown.contains(&text.replace(' ', "")),
                    "no {text:?} in {look:?}:\n{}",
                    self.text()
                );
            }
            assert!(self.text().lines().last().unwrap().contains("Enter"), "{}", self.text());
        }
        self.play.surface.settings.glyphs = Glyphs::Braille;
    }

    /// What a pilot needs wherever they are.
    fn essentials(&self) -> Vec<String> {
        let (flight, helm) = (self.flight(), self.sim().helm());
        let mut texts = vec!["Speed".to_owned(), "Throttle".into()];
        if flight.race().is_some() {
            return [texts, vec!["Time".into(), "Gate".into()]].concat();
        }
        texts.extend(helm.target.as_ref().map(|target| target.name().into()));
        let bodies = flight
            .nearest()
            .map_or(0, |world| self.universe().system(world.body.address.sector).bodies.len());
        texts.extend((bodies > 1 && flight.burn().is_none()).then(|| "WORLDS".into()));
        texts.extend((helm.signal.is_some() && flight.burn().is_none()).then(|| "SIGNAL".into()));
        texts.extend(flight.burn().map(|_| "To go".into()));
        texts
    }

    fn action_rows(&mut self) -> usize {
        self.send("\r");
        let Some(crate::ui::DialogView::List(list)) = self.dialog_view() else {
            panic!("{}", self.text())
        };
        assert!(
            list.rows.iter().all(|row| self.text().contains(&row.cells[0]) && !row.is_dim),
            "{}",
            self.text()
        );
        self.send("\x1b");
        list.length
    }

    pub(super) fn dialog_view(&mut self) -> Option<crate::ui::DialogView> {
        Some(self.dialogs.top()?.view(&self.play.context(self.dialogs.cover())))
    }
}

#[test]
fn nothing_is_cut_or_pushed_out_in_any_look() {
    let states = [
        ("orbit", ""),
        ("orbit", "\t\tc"),
        ("orbit", "u\r\tz"),
        ("orbit", "\t\rby hand\r"),
        ("orbit", "\t]wwww"),
        ("surface", "u\r\tww"),
        ("surface", "\t"),
        ("reef", "u\r\t"),
        ("station", "u\r"),
        ("void", "u\r"),
        ("race:belt", ""),
    ];
    for seed in 0..6 {
        for (place, keys) in states {
            let mut game = pilot_game_at(place, seed);
            if seed % 2 == 1 {
                let sector = game.flight().sector();
                let bodies = game.universe().system(sector).bodies;
                let names = (1..).zip(bodies).map(|(number, body)| {
                    (body.address, format!("The longest of names {number:03}"))
                });
                game.sim_mut().rename_bodies(Arc::new(names.collect()));
            }
            game.keys(keys);
            for _ in 0..2 {
                game.wait(4.0);
                let essentials = game.essentials();
                game.assert_panels_show(&essentials);
            }
            assert!(game.action_rows() <= 14);
        }
    }
}

#[test]
fn a_clue_comes_with_the_name_and_the_size_of_every_planet() {
    for seed in [31337, 1, 2, 3] {
        let mut game = pilot_game_at("orbit", seed);
        game.keys("u\rc");
        game.wait_while(1.0, |game| game.sim().helm().autopilot().is_some());
        game.keys("\t");
        let system = game.universe().system(game.flight().nearest().unwrap().body.address.sector);
        let planets = system.bodies.iter().filter(|body| body.is_planet());
        let mut texts = Vec::from_iter(
            planets.flat_map(|body| [body.name.clone(), format!("{:.1}", body.radius / 1e3)]),
        );
        texts.push(crate::text::describe_kind(game.sim().target().unwrap().as_body().unwrap()));
        game.assert_panels_show(&texts);
    }
}

#[test]
fn the_first_screen_has_three_readings_and_the_orbit_shows_when_it_is_flown_or_asked_for() {
    let readings = |game: &mut Game| {
        let lines = game.panel_lines().into_iter().take_while(|line| !line.starts_with("WORLDS"));
        lines.filter(|line| line.contains(|glyph: char| glyph.is_ascii_digit())).count()
    };
    for seed in 0..5 {
        assert_eq!(readings(&mut game_at("orbit", seed)), 3);
    }
    for keys in ["z", "m", "1", "\rby hand\rm", "\x1bpicture\rall\r\x1b\x1b"] {
        let mut game = game_at("orbit", 42);
        game.send(keys);
        assert!(game.text().contains("Lowest"), "{keys:?}:\n{}", game.text());
    }
}

#[test]
fn the_first_look_is_the_sharpest_and_wide_and_is_offered_once_within_ten_seconds() {
    for (images, looks) in [(KITTY, "pixels blocks braille"), (None, "blocks braille blocks")] {
        let mut game = pilot_game_at("orbit", 42);
        game.set_capabilities(Capabilities { images, ..Capabilities::default() });
        game.keys("ww");
        game.wait_for("Press g for a sharper picture", 9);
        let press = |_| {
            game.tap(Key::Char('g'));
            let is_wide = game.surface().viewport().unwrap().aspect() > 1.2;
            assert_eq!(is_wide, game.settings().glyphs != Glyphs::Braille);
            game.settings().get(Setting::Glyphs)
        };
        assert_eq!(Vec::from_iter((0..3).map(press)).join(" "), looks);
    }
}

#[test]
fn tips_that_are_ignored_go_away_for_good_and_none_comes_during_a_close_up() {
    let mut game = pilot_game_at("orbit", 42);
    let mut tips: Vec<String> = Vec::new();
    for _ in 0..500 {
        game.wait(1.0);
        let hint = hints::hint(&DialogStack::default(), &game.cx()).message.unwrap_or_default();
        if tips.last() != Some(&hint) {
            tips.push(hint);
        }
    }
    assert_eq!(tips.last().unwrap(), "", "{tips:?}");
    assert_eq!(tips.iter().filter(|tip| tip.contains("larger window")).count(), 1, "{tips:?}");
    assert!(!game.cx().logbook().unwrap().skills.is_worth_offering(crate::logbook::Skill::Turn));

    let mut game = pilot_game_at("reef", 42);
    game.wait_for("IN VIEW", 5);
    assert!(!game.text().contains("Look around") && !game.text().contains("learn to"));
}

#[test]
fn a_message_that_is_too_long_for_the_hint_line_is_still_shown_whole() {
    let mut game = game_at("void", 42);
    let words = "alpha bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike";
    game.say(words);
    let text = game.text();
    assert!(words.split(' ').chain(["Enter", "? help"]).all(|word| text.contains(word)), "{text}");
}
