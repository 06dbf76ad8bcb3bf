//! What outlasts a game: the flight, the logbook, the settings and photographs.

use std::path::Path;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use super::*;

pub(super) fn new_home() -> Arc<TempDir> {
    Arc::new(TempDir::new().unwrap())
}

/// The JSON that a command prints.
pub(super) fn json(args: &str, input: &str, home: &Path) -> Value {
    let mut input_file = tempfile::tempfile().unwrap();
    input_file
        .write_all(input.as_bytes())
        .and_then(|()| std::io::Seek::rewind(&mut input_file))
        .unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_paledot"));
    let output = command
        .args(args.split_whitespace())
        .env("PALEDOT_HOME", home)
        .stdin(input_file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

impl Session {
    fn quit(&mut self) {
        self.send(b"\x03");
        assert!(self.exit().success());
    }

    /// The first word on the screen that follows this text.
    fn word_after(&self, text: &str) -> Option<String> {
        let screen = self.screen();
        Some(screen.split_once(text)?.1.chars().take_while(char::is_ascii_alphanumeric).collect())
    }

    /// What it said as it failed to start.
    fn refusal(&mut self) -> String {
        assert_eq!(self.exit().code(), Some(1));
        while self.listen() {}
        String::from_utf8_lossy(&self.output).into_owned()
    }
}

#[test]
fn quitting_saves_the_spot_and_visits_leave_it_alone() {
    let home = new_home();
    assert_eq!(json("log --json", "", home.path())["place"], Value::Null);
    let mut session = Session::with("", home.clone());
    session.send(b"www/");
    session.wait_for("opens this view");
    let code = format!("pd1{}", session.word_after(" pd1").unwrap());
    session.quit();
    for visit in ["--at rings", "--seed 7"] {
        Session::with(visit, home.clone()).quit();
        assert_eq!(json("log --json", "", home.path())["place"], code);
    }
    Session::with("", home).wait_for("Welcome back");
}

/// Ten games at a time share one logbook. Each is in a seed of its own, so each has things to find.
#[test]
fn a_hundred_kills_lose_no_discovery_that_was_shown_and_under_ten_seconds_of_flight() {
    let home = new_home();
    let kill = |seed: u64| {
        let chance = f64::from(ChaCha8Rng::seed_from_u64(seed).next_u32()) / f64::from(u32::MAX);
        let life = if seed.is_multiple_of(11) { 10.5 + chance } else { 1.5 * chance };
        let (mut session, began) =
            (Session::spawn(&format!("--seed {seed} --at 0,0,0"), home.clone()), Instant::now());
        let (mut shown, mut first_frame) = (None, None);
        while began.elapsed().as_secs_f64() < life {
            session.listen();
            first_frame = first_frame.or(session.word_after("? help").map(|_| Instant::now()));
            shown = shown.or(session
                .word_after("Discovered ")
                .filter(|_| session.screen().contains(": star")));
        }
        assert!(
            session.child.try_wait().unwrap().is_none() && !session.screen().contains("not saving"),
            "{}",
            session.screen()
        );
        let flown = first_frame.map_or(0.0, |first| first.elapsed().as_secs_f64());
        session.signal(Signal::KILL);
        session.exit();

        let log = json(&format!("log --json --seed {seed}"), "", home.path());
        assert!(shown.as_ref().is_none_or(|name| log["discoveries"][0]["name"] == *name), "{log}");
        let report = |code| {
            json(&format!("fly - --at {code}"), "report", home.path())["t"].as_f64().unwrap()
        };
        (shown.is_some(), flown - log["place"].as_str().map_or(0.0, report))
    };
    let kills: Vec<(bool, f64)> = std::thread::scope(|scope| {
        let games = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|game| {
            scope.spawn(move || (10 * game..10 * game + 10).map(kill).collect::<Vec<_>>())
        });
        games.into_iter().flat_map(|game| game.join().unwrap()).collect()
    });
    let (shown, lost) = (
        kills.iter().filter(|kill| kill.0).count(),
        kills.iter().map(|kill| kill.1).fold(0.0, f64::max),
    );
    println!("{shown} kills came after a discovery; at most {lost:.1} s of flight was lost");
    assert!(shown >= 3 && lost < 10.0);
}

#[test]
fn the_logbook_of_every_release_opens_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let (home, expected) = (new_home(), std::fs::read(fixtures.join("logbook-1.json")).unwrap());
    for (fixture, name) in [("logbook-1.db", "logbook.db"), ("settings-1.toml", "settings.toml")] {
        std::fs::write(home.path().join(name), std::fs::read(fixtures.join(fixture)).unwrap())
            .unwrap();
    }
    let (log, expected): (_, Value) =
        (json("log --json", "", home.path()), serde_json::from_slice(&expected).unwrap());
    assert_eq!(log, expected);
    let mut session = Session::with("", home);
    for text in ["Welcome back", "Blåhav", "autopilot:", "blocks"] {
        session.wait_for(text);
    }
}

#[test]
fn a_bad_file_is_explained_and_left_as_it_was() {
    for (name, text, message) in [
        ("logbook.db", "This is no database at all.", "is damaged"),
        ("settings.toml", "mute = true\r\nvolum = 3\r\n", "line 2"),
    ] {
        let home = new_home();
        std::fs::write(home.path().join(name), text).unwrap();
        let refusal = Session::spawn("", home.clone()).refusal();
        assert!(refusal.contains(name) && refusal.contains(message), "{refusal}");
        assert_eq!(std::fs::read_to_string(home.path().join(name)).unwrap(), text);
    }
}

#[test]
fn with_nowhere_to_save_it_plays_on_and_says_so() {
    let home = new_home();
    std::fs::create_dir(home.path().join("logbook.db")).unwrap();
    let mut session = Session::with("", home);
    session.wait_for("not saving");
    session.wait_for("Discovered");
    session.quit();
}

#[test]
fn a_setting_is_remembered_and_a_photo_is_large() {
    let mut session = Session::start();
    session.send(b"v;");
    session.wait_for("paledot-1.png");
    session.quit();
    let photo = std::fs::read(session.home.path().join("paledot-1.png")).unwrap();
    assert_eq!(
        png::Decoder::new(std::io::Cursor::new(photo)).read_info().unwrap().info().size(),
        (1920, 1080)
    );
    let mut session = Session::with("", session.home.clone());
    session.send(b"\x1b");
    session.wait_for("Resolution      native");
}
