//! Text snapshots of the main screens, kept in `tests/pins/screens`. The picture's cells are shown
//! as `░`, because the golden images cover the picture.

use std::fs;
use std::path::Path;

use super::exploring::pilot_game_at;
use super::*;
use crate::pins::cases::is_accepting;

#[test]
fn pinned_screens() {
    let typed = |place: &str, keys: &str, seconds: f64| {
        let mut game = pilot_game_at(place, 42);
        game.wait(0.1);
        for glyph in keys.chars() {
            game.tap(match glyph {
                '\r' => Key::Enter,
                '\t' => Key::Tab,
                '\x1b' => Key::Escape,
                '⌫' => Key::Backspace,
                '↓' => Key::Down,
                '→' => Key::Right,
                _ => Key::Char(glyph),
            });
        }
        game.wait(seconds);
        game
    };
    let resized = |mut game: Game, columns, rows| {
        game.resize(Window::new(Size::new(columns, rows), None));
        game
    };
    let rebound = |mut game: Game| {
        let file = "[keys]\nyaw-left = 'j'\nthrottle-up = 'PgUp'\nland = 'w'\nmap = 'Home'";
        game.set_bindings(SettingsFile::read(file, SETTINGS).unwrap().bindings);
        game
    };
    let tour = || {
        let mut tour = super::script_playback::scripted(TOUR, 42);
        tour.wait(1.0);
        tour
    };
    let crashed = || {
        let mut crashed = typed("surface:desert", "z", 0.0);
        crashed.wait_for("crashed", 30);
        crashed
    };
    let screens: &[(&str, &dyn Fn() -> Game)] = &[
        ("first", &|| typed("orbit", "", 0.0)),
        ("help", &|| typed("orbit", "?", 0.0)),
        ("menu", &|| typed("orbit", "\x1b", 0.0)),
        ("action-list", &|| typed("orbit", "\r", 0.0)),
        ("action-search", &|| typed("orbit", "\rplan", 0.0)),
        ("burn-map", &|| typed("orbit", "\rby hand\r→→↓→", 1.0)),
        ("docking", &|| typed("station", "3", 5.0)),
        ("docked", &|| typed("station", "l", 60.0)),
        ("lesson", &|| typed("orbit", "\rlesson dock\r", 0.0)),
        ("map", &|| typed("orbit", "\tm", 1.0)),
        ("logbook", &|| typed("orbit", "9", 0.0)),
        ("feats", &|| typed("orbit", "9→", 0.0)),
        ("share", &|| typed("orbit", "/", 0.0)),
        ("paused", &|| typed("orbit", "p", 0.0)),
        ("warp", &|| typed("orbit", "1...", 1.0)),
        ("first-signal", &|| typed("orbit", "u", 0.0)),
        ("signal", &|| typed("orbit", "u\r", 0.0)),
        ("trail", &|| typed("orbit", "9→→", 0.0)),
        ("race", &|| typed("race", "", 5.0)),
        ("skimming", &|| typed("surface", "www", 3.0)),
        ("landed", &|| typed("surface", "l", 90.0)),
        ("under-water", &|| typed("reef", "h", 1.0)),
        ("falling", &|| typed("surface:desert", "z", 1.0)),
        ("crashed", &crashed),
        ("rewound", &|| typed("surface:desert", "z", 30.0)),
        ("void", &|| typed("void", "", 0.0)),
        ("ascii", &|| in_ascii(typed("orbit", "", 0.0))),
        ("native", &|| typed("orbit", "v", 0.0)),
        ("large", &|| resized(typed("surface", "", 0.0), 160, 45)),
        ("largest", &|| resized(typed("orbit", "", 0.0), 200, 50)),
        ("picture-menu", &|| typed("orbit", "\x1b↓\r", 0.0)),
        ("hud-minimal", &|| typed("orbit", "\t\\", 5.0)),
        ("hud-off", &|| typed("orbit", "\\\\p", 0.0)),
        ("smallest", &|| resized(typed("orbit", "", 0.0), 40, 12)),
        ("smallest-help", &|| resized(typed("orbit", "?", 0.0), 40, 12)),
        ("rebound-keys", &|| rebound(typed("orbit", "", 0.0))),
        ("rebound-help", &|| rebound(typed("orbit", "?", 0.0))),
        ("tour", &tour),
        ("replay", &|| typed("surface", "wwwwwwww⌫", 0.0)),
        ("replay-paused", &|| typed("surface", "wwwwwwww⌫ ", 0.0)),
        ("replay-menu", &|| typed("surface", "wwwwwwww⌫\r", 0.0)),
        ("replay-help", &|| resized(typed("surface", "w⌫?", 0.0), 40, 12)),
    ];
    let failures: Vec<String> =
        screens.iter().filter_map(|(name, game)| compare(name, &snapshot(game())).err()).collect();
    assert!(
        failures.is_empty(),
        "{}\nIf that is intended, see docs/architecture.md.",
        failures.join("\n")
    );
}

fn in_ascii(mut game: Game) -> Game {
    game.play.surface.settings.glyphs = crate::term::Glyphs::Ascii;
    game
}

fn snapshot(mut game: Game) -> String {
    let screen = game.draw(|_| ());
    let glyphs: Vec<char> = (screen.cells.iter().zip(&screen.roles))
        .map(|(cell, &role)| if role == crate::term::CellRole::Text { cell.glyph } else { '░' })
        .collect();
    let rows = glyphs.chunks(screen.size.x as usize);
    rows.map(|row| String::from_iter(row).trim_end().to_owned() + "\n").collect()
}

fn compare(name: &str, screen: &str) -> Result<(), String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/pins/screens/{name}.txt"));
    let recorded = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    if recorded == screen {
        Ok(())
    } else if is_accepting() {
        fs::write(path, screen).map_err(|error| error.to_string())
    } else {
        Err(format!("The screen `{name}` was:\n{recorded}and is now:\n{screen}"))
    }
}
