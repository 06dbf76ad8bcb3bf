//! Tests of local play in a real pseudo-terminal, watched through an independent terminal emulator.
#![cfg(unix)]

mod capabilities;
#[path = "../child_process/mod.rs"]
mod child_process;
mod harness;
mod output_files;
mod persistence;
mod replay;

use std::time::{Duration, Instant};

use harness::{PtyGame, TIMEOUT, new_home};
use rustix::process::Signal;

#[test]
fn every_way_of_quitting_restores_the_terminal() {
    let ways: [fn(&mut PtyGame); 5] = [
        |game| game.send(b"\x03"),
        |game| game.send(b"\x1b[99;5u"),
        |game| game.signal(Signal::TERM),
        |game| game.signal(Signal::INT),
        |game| game.signal(Signal::HUP),
    ];
    for quit in ways {
        let mut game = PtyGame::start();
        quit(&mut game);
        assert!(game.wait_for_exit().success());
        game.assert_terminal_restored();
    }
}

#[test]
fn suspending_restores_the_terminal_and_continuing_repaints() {
    const STOPPED: i32 = 128 + Signal::STOP.as_raw();
    let mut game = PtyGame::start_as_job("");
    let ways: [fn(&mut PtyGame); 2] =
        [|game| game.send(b"\x1a"), |game| game.signal_foreground_job(Signal::TSTP)];
    for (prompt, suspend) in (1..).zip(ways) {
        suspend(&mut game);
        game.wait_for(&format!("prompt {prompt}, status {STOPPED}"));
        game.assert_terminal_restored();
        assert!(!game.screen().contains("Throttle"));
        game.send(b"fg\n");
        game.wait_for("Throttle");
    }
    game.send(b"\x1a");
    game.wait_for(&format!("prompt 3, status {STOPPED}"));
    game.assert_terminal_restored();
    let written = game.output.len();
    game.send(b"kill %1; bg; wait %1\n");
    game.wait_for("prompt 4, status 0");
    assert!(
        !game.output[written..].contains(&b'\x1b'),
        "a job killed in the background must not touch the terminal"
    );
}

#[test]
fn a_game_that_runs_in_place_of_a_shell_is_not_suspended() {
    let mut game = PtyGame::start();
    game.send(b"\x1a");
    game.wait_until(|game| game.find_last("\x1b[?1049l"));
    game.wait_for("Throttle");
    game.quit();
}

#[test]
fn a_hang_up_ends_the_process() {
    let mut game = PtyGame::start();
    game.pty = None;
    assert!(game.wait_for_exit().success());
}

#[test]
fn the_game_survives_any_resize() {
    let mut game = PtyGame::start();
    for (columns, rows) in [(1, 1), (300, 100), (2, 90), (700, 300), (30, 8)] {
        game.resize(columns, rows);
        game.read_output();
    }
    game.wait_for("Too small");
    game.resize(100, 30);
    game.wait_for("Throttle");
}

#[test]
fn keys_work_after_garbage_and_garbage_presses_nothing() {
    let mut game = PtyGame::start();
    game.send(b"\x1b]11;rgb:aaaa/cccc/dddd\x1b\\\xff\x1b[99;99z\x1b[200~wwwz\x1b[201~w");
    game.wait_for(" 10%");
    game.send(b"?");
    game.wait_for("Controls");
    game.send(b"?");
    game.wait_for("Throttle");
    assert!(game.screen().contains(" 10%") && !game.screen().contains("assist off"));
}

#[test]
fn a_stalled_terminal_stalls_neither_the_flight_nor_its_recording_which_survives_a_kill() {
    let mut game = PtyGame::start_with("--cast a.cast --color truecolor", new_home());
    game.send(b"l");
    let started = Instant::now();
    while game.recording("a.cast").len() < 300_000 {
        assert!(started.elapsed() < TIMEOUT, "the game stopped when nobody read its output");
        std::thread::sleep(Duration::from_millis(200));
    }
    game.signal(Signal::KILL);
    game.wait_for_exit();
    game.emulator.feed([game.recording("a.cast").as_str()]);
    assert!(game.screen().contains("autopilot: "), "{}", game.screen());
}

#[test]
fn a_key_starts_and_stops_recordings_and_overwrites_none() {
    let mut game = PtyGame::start();
    for name in ["paledot-1.cast", "paledot-2.cast"] {
        game.send(b"y");
        game.wait_for("  rec");
        game.send(b"y");
        game.wait_for(name);
        assert!(game.recording(name).contains("Throttle"));
    }
}

#[test]
fn a_recording_that_fails_says_why_and_the_flight_goes_on() {
    let mut game = PtyGame::start_with("--cast no/such/folder", new_home());
    game.wait_for("Not recording: No such file");
    game.send(b"w");
    game.wait_for(" 10%");
    game.send(b"\x03");
    assert_eq!(game.wait_for_exit().code(), Some(1));
    game.wait_for("no/such/folder");
}

#[test]
fn a_recording_that_reaches_the_file_size_limit_ends_with_a_message() {
    let args = "--at surface --cast a.cast --color truecolor";
    let mut game = PtyGame::spawn_after("ulimit -f 400", args, new_home());
    game.wait_for("? help");
    game.send(b"5");
    game.wait_for("Not recording: File too large");
    game.send(b"\x03");
    assert_eq!(game.wait_for_exit().code(), Some(1));
    game.assert_terminal_restored();
}

#[test]
fn under_asciinema_the_game_sends_no_query_and_sets_no_input_mode() {
    let mut game = PtyGame::spawn_after("export ASCIINEMA_REC=1", "--mouse", new_home());
    game.wait_for("? help");
    game.quit();
    let output = String::from_utf8_lossy(&game.output);
    for sequence in ["[5n", "[c", "[>", "[?1003h", "[?1004h", "[?2004h"] {
        assert!(!output.contains(&format!("\x1b{sequence}")), "{sequence}");
    }
}

#[test]
fn changing_the_glyphs_leaves_no_cell_of_the_old_look() {
    let mut game = PtyGame::start_with("--at surface --cast a.cast", new_home());
    let has_braille =
        |screen: String| screen.contains(|glyph| ('\u{2801}'..='\u{28ff}').contains(&glyph));
    game.send(b"g");
    game.wait_for("Look: blocks");
    game.wait_for("IN VIEW");
    assert!(!has_braille(game.screen()));
    game.quit();
    game.emulator.feed([game.recording("a.cast").as_str()]);
    assert!(!has_braille(game.screen()));
}

#[test]
fn a_flight_key_takes_over_the_tour() {
    let mut game = PtyGame::start_with("tour", new_home());
    game.wait_for("autopilot:");
    game.send(b"\x1b[D");
    game.wait_for("You have the ship");
}
