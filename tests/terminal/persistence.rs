//! Tests of what is kept after a game ends: the flight, the logbook, the settings and photos.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;
use serde_json::Value;

use crate::child_process::wait_for_output;
use crate::harness::{PtyGame, new_home};

/// Runs a subcommand that must succeed, and parses the JSON that it prints.
fn json(args: &str, input: &str, home: &Path) -> Value {
    let child = Command::new(env!("CARGO_BIN_EXE_paledot"))
        .args(args.split_whitespace())
        .env("PALEDOT_HOME", home)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let output = wait_for_output(child.unwrap(), input.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn quitting_saves_the_flight_and_visits_leave_it_alone() {
    let home = new_home();
    assert_eq!(json("log --json", "", home.path())["place"], Value::Null);
    let mut game = PtyGame::start_with("", home.clone());
    game.send(b"www/");
    game.wait_for("opens this view");
    let code = format!("pd1{}", game.word_after(" pd1").unwrap());
    game.quit();
    for visit in ["--at rings", "--seed 7"] {
        PtyGame::start_with(visit, home.clone()).quit();
        assert_eq!(json("log --json", "", home.path())["place"], code);
    }
    PtyGame::start_with("", home).wait_for("Welcome back");
}

#[test]
fn with_no_seed_the_last_flight_is_resumed() {
    let mut game = PtyGame::start_with("--seed 99 --at reef", new_home());
    game.quit();
    PtyGame::start_with("", game.home.clone()).wait_for("under the sea");
}

#[test]
fn saving_resumes_after_a_lock_with_all_that_was_found_meanwhile() {
    let mut game = PtyGame::start();
    game.wait_for("Discovered");
    let lock = rusqlite::Connection::open(game.home.path().join("logbook.db")).unwrap();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    game.send(b"n");
    game.wait_for("has locked the logbook");
    let mut second = PtyGame::spawn("--at rings", game.home.clone());
    second.wait_for("another program has locked");
    drop(lock);
    game.wait_for("Saving again");
    second.wait_for("? help");
    assert!(json("log --json", "", game.home.path()).to_string().contains("bookmark"));
}

#[test]
fn keys_that_are_rebound_in_the_game_are_remembered() {
    let mut game = PtyGame::start();
    game.send(b"\x1b");
    game.wait_for("Change keys");
    game.send(b"\x1b[Z\x1b[Z\r\r");
    game.wait_for("Now i k j l");
    game.quit();
    PtyGame::start_with("", game.home.clone()).wait_for("i k j l");
}

struct KillOutcome {
    had_shown_a_discovery: bool,
    seconds_lost: f64,
}

#[test]
fn a_hundred_kills_lose_nothing_that_was_shown_as_saved() {
    kill_at_random_moments(100);
}

#[test]
#[ignore = "takes five minutes"]
fn a_thousand_kills_lose_nothing_that_was_shown_as_saved() {
    kill_at_random_moments(1000);
}

/// Checks that no discovery that was shown is lost, and under ten seconds of flight. Ten games at a
/// time share one logbook. Each plays a different seed, so each has something to discover.
fn kill_at_random_moments(count: u64) {
    let home = new_home();
    let kill = |seed: u64| {
        let chance = f64::from(ChaCha8Rng::seed_from_u64(seed).next_u32()) / f64::from(u32::MAX);
        let lifetime_seconds = if seed.is_multiple_of(11) { 10.5 + chance } else { 1.5 * chance };
        let (mut game, started) =
            (PtyGame::spawn(&format!("--seed {seed} --at 0,0,0"), home.clone()), Instant::now());
        let (mut shown, mut first_frame) = (None, None);
        while started.elapsed().as_secs_f64() < lifetime_seconds {
            game.read_output();
            first_frame = first_frame.or(game.word_after("? help").map(|_| Instant::now()));
            shown = shown.or(game
                .word_after("Discovered ")
                .filter(|_| game.screen().contains(": star") && !game.screen().contains("saved")));
        }
        assert!(game.child.try_wait().unwrap().is_none(), "{}", game.screen());
        let flown = first_frame.map_or(0.0, |first| first.elapsed().as_secs_f64());
        game.signal(Signal::KILL);
        game.wait_for_exit();

        let log = json(&format!("log --json --seed {seed}"), "", home.path());
        assert!(shown.as_ref().is_none_or(|name| log["discoveries"][0]["name"] == *name), "{log}");
        let saved_time = |code| {
            json(&format!("fly - --at {code}"), "report", home.path())["t"].as_f64().unwrap()
        };
        KillOutcome {
            had_shown_a_discovery: shown.is_some(),
            seconds_lost: flown - log["place"].as_str().map_or(0.0, saved_time),
        }
    };
    let kills: Vec<KillOutcome> = std::thread::scope(|scope| {
        let workers = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|worker| {
            scope.spawn(move || (worker..count).step_by(10).map(kill).collect::<Vec<_>>())
        });
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    let (shown, lost) = (
        kills.iter().filter(|kill| kill.had_shown_a_discovery).count(),
        kills.iter().map(|kill| kill.seconds_lost).fold(0.0, f64::max),
    );
    println!("{shown} kills came after a discovery; at most {lost:.1} s of flight was lost");
    assert!(shown >= 3 && lost < 10.0);
}

#[test]
fn the_logbook_of_every_release_opens_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut expected: Value =
        serde_json::from_slice(&std::fs::read(fixtures.join("logbook-1.json")).unwrap()).unwrap();
    expected["races"] = Value::Array(Vec::new());
    // Each holds what the first does, in its own schema.
    for logbook in ["logbook-1.db", "logbook-2.db", "logbook-3.db", "logbook-4.db", "logbook-5.db"]
    {
        let home = new_home();
        for (fixture, name) in [(logbook, "logbook.db"), ("settings-1.toml", "settings.toml")] {
            std::fs::write(home.path().join(name), std::fs::read(fixtures.join(fixture)).unwrap())
                .unwrap();
        }
        assert_eq!(json("log --json", "", home.path()), expected);
        let mut game = PtyGame::start_with("", home);
        for text in ["Welcome back", "Blåhav", "autopilot:", "▒"] {
            game.wait_for(text);
        }
    }
}

/// In seed 42, its pilot has finished a reef race, solved three steps of the trail, and docked.
#[test]
fn a_released_logbook_keeps_its_race_its_ghost_its_trail_and_its_docked_flight() {
    let home = new_home();
    let logbook = include_bytes!("../fixtures/logbook-3-progress.db");
    std::fs::write(home.path().join("logbook.db"), logbook).unwrap();
    let expected: Value =
        serde_json::from_str(include_str!("../fixtures/logbook-3-progress.json")).unwrap();
    assert_eq!(json("log --json", "", home.path()), expected);

    let mut game = PtyGame::start_with("", home.clone());
    for text in ["docked", "Port Usken", "SIGNAL"] {
        game.wait_for(text);
    }
    game.send(b"9\t\t");
    game.wait_for("Signal 4 of 7");
    game.quit();

    let mut game = PtyGame::start_with("--at race:reef:-2,-1,-2/2:1@42", home);
    game.wait_for("Best       67.39");
    game.send(b"\rbest run\r");
    game.wait_for("replay");
    game.send(b"\x1b[F");
    game.wait_for("17 of 17");
}

#[test]
fn a_bad_file_is_explained_and_left_as_it_was() {
    for (name, text, message) in [
        ("logbook.db", "This is no database at all.", "is damaged"),
        ("settings.toml", "mute = true\r\nvolum = 3\r\n", "line 2"),
    ] {
        let home = new_home();
        std::fs::write(home.path().join(name), text).unwrap();
        let error = PtyGame::spawn("", home.clone()).startup_error();
        assert!(error.contains(name) && error.contains(message), "{error}");
        assert_eq!(std::fs::read_to_string(home.path().join(name)).unwrap(), text);
    }
}

#[test]
fn with_nowhere_to_save_it_plays_on_and_says_so() {
    let home = new_home();
    std::fs::create_dir(home.path().join("logbook.db")).unwrap();
    let mut game = PtyGame::start_with("", home);
    game.wait_for("not saving");
    game.wait_for("Discovered");
    game.send(b"\x03");
    assert!(game.startup_error().contains("was not saved"));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_is_full_for_a_while_costs_nothing_of_this_track_or_the_last() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let home = new_home();
    let old_track = include_bytes!("../fixtures/track-1.track");
    std::fs::write(home.path().join("last-flight.track"), old_track).unwrap();
    let mut game = PtyGame::start_with("--track named.track", home.clone());
    let limit_files = |game: &PtyGame, current| {
        prlimit(
            Some(Pid::from_child(&game.child)),
            Resource::Fsize,
            Rlimit { current, maximum: None },
        )
        .unwrap();
    };
    limit_files(&game, Some(40));
    game.wait_for("not saving");
    let full_since = Instant::now();
    game.wait_until(|_| (full_since.elapsed().as_secs() >= 5).then_some(()));
    limit_files(&game, None);
    game.wait_for("nothing was lost");
    game.quit();

    let read = |name| std::fs::read(home.path().join(name)).unwrap();
    assert!(
        read("previous-flight.track") == old_track
            && read("last-flight.track") == read("named.track")
    );
    let times = [0, 5]
        .map(|from| json(&format!("replay --report --from {from}"), "", home.path())["t"].as_f64());
    assert_eq!(times, [Some(0.0), Some(5.0)]);
}

#[test]
fn a_friends_code_from_another_seed_leaves_ones_own_flight_to_be_resumed() {
    let home = new_home();
    let mut own = PtyGame::start_with("--seed 31337 --at reef", home.clone());
    own.wait_for("under the sea");
    own.quit();
    let friends = new_home();
    PtyGame::start_with("--seed 7", friends.clone()).quit();
    let code =
        json("log --json --seed 7", "", friends.path())["place"].as_str().unwrap().to_owned();

    let mut visit = PtyGame::start_with(&format!("--at {code}"), home.clone());
    visit.wait_for("Away from home");
    visit.quit();
    PtyGame::start_with("", home.clone()).wait_for("under the sea");

    let mut visit = PtyGame::start_with(&format!("--at {code}"), home);
    visit.send(b"\x1b");
    visit.wait_for("Back to my flight");
    visit.send(b"back to\r");
    visit.wait_for("under the sea");
}

#[test]
fn a_setting_is_remembered_and_a_photo_is_large() {
    let mut game = PtyGame::start();
    game.send(b"v;");
    game.wait_for("paledot-1.png");
    game.quit();
    let photo = std::fs::read(game.home.path().join("paledot-1.png")).unwrap();
    assert_eq!(
        png::Decoder::new(std::io::Cursor::new(photo)).read_info().unwrap().info().size(),
        (1920, 1080)
    );
    let mut game = PtyGame::start_with("", game.home.clone());
    game.send(b"\x1b");
    game.wait_for("Picture...");
    game.send(b"\x1b[B\r");
    game.wait_for("Resolution     native");
}
