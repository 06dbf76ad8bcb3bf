//! The menu, the settings file and rebound keys.

use strum::VariantArray;

use super::*;

fn read(text: &str) -> Result<SettingsFile, String> {
    SettingsFile::read(text, SETTINGS).map_err(|error| error.to_string())
}

#[test]
fn every_value_that_the_menu_reaches_is_remembered() {
    let (mut game, mut text) = (game_at("void", 42), String::new());
    for &setting in Setting::VARIANTS {
        game.tap(Key::Escape);
        if setting.is_of_picture() {
            [Key::Down, Key::Enter].into_iter().for_each(|key| game.tap(key));
        }
        game.wait_while(0.0625, |game| {
            game.key_event(Key::Down, KeyEventType::Press);
            !game.text().contains(&format!("> {}", setting.label()))
        });
        for key in [[Key::Right; 9].as_slice(), &[Key::Left; 2]].concat() {
            game.tap(key);
            assert!(
                matches!(game.take_outputs()[..], [GameOutput::Settings(SettingsChange::Setting(chosen, _))] if chosen == setting)
            );
            text = SettingsFile::rewrite(&text, setting, game.settings(), &SETTINGS).unwrap();
            assert_eq!(read(&text).unwrap().settings, *game.settings(), "{text}");
            assert!(
                game.text().contains(&game.settings().display_value(setting)),
                "{}",
                game.text()
            );
        }
        while game.dialogs.is_open() {
            game.key_event(Key::Escape, KeyEventType::Press);
        }
    }
    assert_eq!(game.flight().time(), 0.0);
}

#[test]
fn a_change_keeps_the_rest_of_the_file() {
    let text =
        "# Mine\nVolume = 30 # for night\nmute = true\n\n[keys] # left-handed\nbrake = 'b'\n";
    let chosen = Settings { volume: 50, mouse: true, ..SETTINGS };
    let change =
        |text: String, setting| SettingsFile::rewrite(&text, setting, &chosen, &SETTINGS).unwrap();
    let changed =
        [Setting::Volume, Setting::Mute, Setting::Mouse].into_iter().fold(text.into(), change);
    assert_eq!(
        changed,
        "# Mine\nVolume = 50 # for night\nmouse = true\n\n[keys] # left-handed\nbrake = 'b'\n"
    );
    assert!(SettingsFile::rewrite("volume = ", Setting::Mute, &chosen, &SETTINGS).is_err());
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean =
        read("color = \"256\"\ninvert-pitch = true\n[keys]\nbrake = [\"PgUp\"]\ngo = \"1\"")
            .unwrap();
    let typed = "\u{feff}\r\n  Colour=256\r\nINVERT_PITCH = ' On '\r\n\r\n[Keys]\r\nBrake = 'pgup'\r\ngo = 1\r\n";
    assert_eq!(read(typed), Ok(clean));
}

#[test]
fn mistakes_name_their_line_and_their_cause() {
    let cases = [
        ("\nvolme = 3", "line 2: unknown setting \"volme\"; did you mean volume?"),
        ("volume = 101", "line 1: volume: \"101\" is not a whole number from 0 to 100"),
        (
            "cell-shape = nan",
            "line 1: cell-shape: \"nan\" is not \"auto\" or a number from 1.5 to 2.8",
        ),
        ("glyphs = 'brialle'", "line 1: glyphs: unknown value \"brialle\"; did you mean braille?"),
        ("color = 16\ncolour = 256", "line 2: color is given twice; keep one"),
        ("[keys]\n\nbrak = 'b'", "line 3: unknown action \"brak\"; did you mean brake?"),
        ("[keys]\nmap = 'b'\nland = 'B'", "line 3: b is given to both map and land; choose one"),
        ("[keys]\nmap = 'esc'", "line 2: Esc cannot be rebound; choose another key"),
        ("[keys]\nmap = \"\\u001b[2J\"", "line 2: \"\\u{1b}[2J\" is not a key"),
        ("mute = true\n\nglyphs = dots", "line 3: "),
    ];
    for (text, message) in cases {
        assert!(read(text).unwrap_err().starts_with(message), "{:?}", read(text));
    }
}

#[test]
fn rebound_keys_fly_and_are_the_ones_shown() {
    let mut game = game_at("void", 42);
    game.set_bindings(
        read("[keys]\nyaw-left = 'j'\nthrottle-up = 'PgUp'\nhelp = 'w'").unwrap().bindings,
    );
    assert_eq!(game.degrees_turned(|game| game.tap(Key::Left)), 0.0);
    assert!((game.degrees_turned(|game| game.tap(Key::Char('j'))) - 8.0).abs() < 0.1);
    assert!(game.text().contains("PgUp fly") && game.text().contains("w help"), "{}", game.text());
    game.tap(Key::Char('w'));
    for line in ["Up Down j Right point the nose", "PgUp s x  throttle", "none      mouse steering"]
    {
        assert!(game.text().contains(line), "{}", game.text());
    }
}

#[test]
fn inverted_pitch_turns_the_nose_the_other_way() {
    let rise = |invert_pitch| {
        let mut game = game_at("void", 42);
        game.play.surface.settings.invert_pitch = invert_pitch;
        let roof = game.flight().ship.attitude * glam::DVec3::Y;
        game.tap(Key::Up);
        game.flight().ship.nose().dot(roof)
    };
    assert!(rise(false) > 0.02 && (rise(true) + rise(false)).abs() < 1e-9);
}
