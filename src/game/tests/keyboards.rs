//! Tests that any keyboard can fly, and that no lost event leaves a key held.

use super::*;
use crate::term::MouseAction;

fn open_key_editor(game: &mut Game) {
    [Key::Escape, Key::BackTab, Key::BackTab, Key::Enter].into_iter().for_each(|key| game.tap(key));
}

#[test]
fn a_keyboard_with_no_arrows_can_choose_letters_and_steer_with_them() {
    let mut game = game_at("void", 42);
    open_key_editor(&mut game);
    game.tap(Key::Enter);
    game.tap(Key::Tab);
    assert!(game.text().contains("> Default layout"), "{}", game.text());
    game.send("\x1b\x1b");
    assert!(
        game.take_outputs()
            .iter()
            .any(|output| matches!(output, GameOutput::Settings(SettingsChange::Keys(_))))
    );
    assert!((game.degrees_turned(|game| game.tap(Key::Char('j'))) - 8.0).abs() < 0.1);
    assert!(game.text().contains("i k j l steer"));
    assert!(game.play.bindings.all().all(|(_, keys)| !keys.is_empty()));
}

#[test]
fn taking_a_key_from_another_action_swaps_them_and_the_file_keeps_its_comments() {
    let mut game = game_at("void", 42);
    open_key_editor(&mut game);
    [Key::Tab, Key::Tab, Key::Enter, Key::Char('w')].into_iter().for_each(|key| game.tap(key));
    assert_eq!(
        [Key::Char('w'), Key::Up].map(|key| game.play.bindings.action(key)),
        [Some(Action::PitchUp), Some(Action::ThrottleUp)]
    );

    let old = "mute = true # quiet\r\n[Keys]\r\nbrake = \"End\" # mine\r\n";
    let mut bindings = SettingsFile::read(old, SETTINGS).unwrap().bindings;
    for (action, key) in [
        (Action::PitchUp, Key::Char('w')),
        (Action::Map, Key::Char('"')),
        (Action::Go, Key::Char(' ')),
    ] {
        bindings.rebind(action, key);
    }
    for text in [old, ""] {
        let new = SettingsFile::rewrite_keys(text, &bindings).unwrap();
        assert!(
            SettingsFile::read(&new, SETTINGS).unwrap().bindings.all().eq(bindings.all()),
            "{new}"
        );
        assert_eq!(new.matches('#').count(), text.matches('#').count());
    }
}

#[test]
fn a_setting_below_the_keys_heading_is_told_where_to_go() {
    for line in ["mute = true", "volume = 30", "glyphs = \"blocks\""] {
        let error = SettingsFile::read(&format!("[keys]\n{line}"), SETTINGS).unwrap_err();
        assert!(error.to_string().contains("settings go above [keys]"), "{error}");
    }
}

#[test]
fn space_or_the_opposite_key_ends_a_hold_whose_release_was_lost() {
    for remedy in [Key::Char(' '), Key::Right] {
        let mut game = game_at("void", 42);
        game.key_event(Key::Enter, KeyEventType::Release);
        game.key_event(Key::Left, KeyEventType::Press);
        game.wait(2.0);
        game.key_event(remedy, KeyEventType::Press);
        game.key_event(remedy, KeyEventType::Release);
        game.wait(1.0);
        assert_eq!(game.flight().ship.spin.length(), 0.0, "{remedy}");
    }
}

#[test]
fn a_click_or_a_clear_move_of_the_mouse_takes_over_and_a_nudge_does_not() {
    for (action, column, takes_over) in [
        (MouseAction::Move, 41, false),
        (MouseAction::Move, 55, true),
        (MouseAction::Click, 40, true),
    ] {
        let mut game = game_at("orbit", 42);
        game.tap(Key::Char('j'));
        game.tap(Key::Char('l'));
        game.input(Input::Mouse(MouseAction::Move, UVec2::new(40, 12)));
        game.input(Input::Mouse(action, UVec2::new(column, 12)));
        assert_eq!(game.sim().helm().autopilot().is_none(), takes_over, "{action:?} to {column}");
    }
}

#[test]
fn giving_away_a_steering_letter_leaves_a_way_to_steer_without_arrows() {
    let mut bindings = KeyBindings::letter_layout();
    bindings.rebind(Action::Land, Key::Char('l'));
    assert_eq!(bindings.label(&Action::STEER), "i k j '");
    assert_eq!(bindings.action(Key::Right), Some(Action::YawRight));
}

#[test]
fn a_held_enter_does_not_choose_a_row_of_a_list() {
    let mut game = game_at("orbit", 42);
    game.tap(Key::Escape);
    let menu = game.text();
    game.input(Input::Key(Key::Enter, KeyEventType::Repeat));
    assert_eq!(game.text(), menu);
}
