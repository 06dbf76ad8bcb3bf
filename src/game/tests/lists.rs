//! What every list does: the arrows, the mouse, a search, and going back.

use super::exploring::pilot_game_at;
use super::server::Server;
use super::*;
use crate::term::MouseAction;

/// The keys that open each list, two rows of it, and a search that finds only the second.
const LISTS: [(&str, &str, &str, &str); 6] = [
    ("\r", "Land on Joror", "Sport mode", "spo"),
    ("\x1b", "Picture...", "Reduced motion", "red"),
    ("\x1bpicture\r", "Resolution", "Instruments", "inst"),
    ("\x1bchange\r", "Default layout", "roll-left", "left ro"),
    ("\x7f\r", "Save video 720p", "Save sound", "sou"),
    ("9\t", "Feather landing", "Sun graze", "sun"),
];

fn with_list_open(keys: &str) -> Game {
    let mut game = pilot_game_at("orbit", 42);
    game.wait(1.0);
    game.send(keys);
    game
}

impl Game {
    fn click_on(&mut self, text: &str) -> Option<HostRequest> {
        let screen = self.text();
        let find = |(row, line): (usize, &str)| {
            Some(UVec2::new(line[..line.find(text)?].chars().count() as u32, row as u32))
        };
        let cell = screen.lines().enumerate().find_map(find).unwrap_or_else(|| panic!("{screen}"));
        self.input(Input::Mouse(MouseAction::Click, cell))
    }

    #[track_caller]
    fn assert_selects(&mut self, row: &str) {
        assert!(self.text().contains(&format!("> {row}")), "{row}:\n{}", self.text());
    }
}

#[test]
fn every_list_takes_the_arrows_the_wheel_and_a_search() {
    for (keys, second_row, found, search) in LISTS {
        let mut game = with_list_open(keys);
        assert!(game.wants_mouse());
        game.send("\x1b[B");
        game.assert_selects(second_row);
        game.send("\x1b[H");
        game.input(Input::Mouse(MouseAction::WheelDown, UVec2::ZERO));
        game.assert_selects(second_row);
        let settings = *game.settings();
        game.send(search);
        game.assert_selects(found);
        assert!(!game.text().contains(second_row) && *game.settings() == settings);
        game.send(&"\x7f".repeat(search.len()));
        assert!(game.text().contains(second_row));
    }
}

#[test]
fn a_click_chooses_a_row_or_a_tab_and_one_outside_goes_back() {
    let mut game = with_list_open("\x1b");
    game.click_on("Invert pitch");
    assert!(game.settings().invert_pitch);
    game.click_on("Picture...");
    game.click_on("Resolution");
    assert_eq!(game.settings().resolution, Resolution::Native);
    game.input(Input::Mouse(MouseAction::Click, UVec2::new(70, 12)));
    game.click_on("Logbook");
    game.click_on("Feats");
    game.click_on("Deep dive");
    game.assert_selects("Deep dive");
    let mut game = with_list_open("\x7f\r");
    assert_eq!(game.click_on("Save sound"), Some(HostRequest::Export(ExportFormat::Wav)));
}

#[test]
fn escape_goes_back_one_level() {
    let mut game = with_list_open("\x1bchange\ryaw\r");
    for shown in ["press a key", "> yaw-left", "> Change keys"] {
        assert!(game.text().contains(shown), "{}", game.text());
        game.send("\x1b");
    }
    assert!(!game.dialogs.is_open() && game.play.bindings == KeyBindings::default());
}

#[test]
fn the_selected_row_stays_selected_when_others_come_and_go() {
    let mut server = Server::new();
    for name in ["ann", "bob", "cy", "di"] {
        server.add(name, "void");
    }
    server.type_in(3, "\rpilots\r\x1b[B");
    server.game(3).assert_selects("bob");
    server.disconnect(0);
    assert!(server.type_in(2, "").contains("> bob"));
    assert!(server.type_in(2, "\r").contains("Join bob"));
}

#[test]
fn a_row_that_shows_a_key_does_what_that_key_does() {
    let mut rows = 0;
    for (place, keys) in [
        ("orbit", "\t"),
        ("station", ""),
        ("surface", "n"),
        ("orbit", "\rby hand\rm"),
        ("race", ""),
    ] {
        let start = || {
            let mut game = pilot_game_at(place, 42);
            game.wait(1.0);
            game.send(keys);
            game
        };
        let after = |keys: &str| {
            let mut game = start();
            game.send(keys);
            game.wait(1.0);
            (game.play.live().saved(), std::mem::discriminant(&game.play.stage))
        };
        let mut lists = vec!["\r".to_owned()];
        while let Some(opening) = lists.pop() {
            let mut game = start();
            game.send(&opening);
            let Some(crate::ui::DialogView::List(list)) = game.dialog_view() else {
                panic!("the action list is open")
            };
            for (index, row) in list.rows.iter().enumerate().filter(|(_, row)| !row.is_dim) {
                let by_row = format!("{opening}{}\r", "\x1b[B".repeat(index));
                if row.cells[0].ends_with("...") {
                    lists.push(by_row);
                } else if !row.cells[1].is_empty() {
                    let key = if row.cells[1] == "Backspace" { "\x7f" } else { &row.cells[1] };
                    assert!(after(key) == after(&by_row), "{} at {place}", row.cells[0]);
                    rows += 1;
                }
            }
        }
    }
    assert!(rows > 50);
}

#[test]
fn the_row_for_landing_follows_a_landed_pilot_as_its_key_does() {
    let mut server = Server::new();
    server.add("ann", "surface");
    server.type_in(0, "l");
    server.run(60.0);
    server.add("bob", "surface");
    server.type_in(1, "\rpilots\rann\rtarget\r");
    assert!(server.type_in(1, "\rland on\r").contains("Following ann"));
}
