//! Tests of the store, driven by a real game, and with full disks, locks and damaged files.

mod news;
mod sharing;

use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::display::Window;
use crate::game::{Game, GameOutput, Start, StartOptions};
use crate::logbook::{Admission, Entry, EntryKind, Run};
use crate::multiplayer::{Applicant, Hub};
use crate::places::{Place, ShareCode};
use crate::settings::Settings;
use crate::term::{Input, InputDecoder};
use crate::text::Name;
use crate::universe::{Address, Sector};

impl Store {
    fn set_banned(&mut self, who: &str, is_banned: bool) {
        match is_banned {
            true => self
                .impose(SanctionKind::Ban, &Sanction { who: who.into(), ..Sanction::default() })
                .unwrap(),
            false => self.lift(SanctionKind::Ban, who).unwrap(),
        }
    }
}

/// A game whose requests are run on the store directly, with no thread in between.
struct TestPilot {
    game: Game,
    account: Account,
}

impl TestPilot {
    fn new(store: &mut Store, pilot: &str, at: Option<&str>) -> Self {
        let identity = if pilot == "guest" { Identity::Guest } else { Identity::Key(pilot.into()) };
        let (account, pilot_data) = store.log_in(&Login { identity, ..login(pilot) }).unwrap();
        let mut hub = Hub::new(true);
        let call_sign = pilot_data.call_sign.clone();
        let id = hub.admit(Applicant {
            call_sign,
            key: None,
            network: String::new(),
            is_hidden: false,
            is_watching: false,
            former_wing: None,
        });
        let start = at.map_or(Start::Resume, |at| Start::At(at.parse().unwrap()));
        let server = hub.view(id).map(|view| (view, 0.0));
        let options = StartOptions { seed: 42, start, pilot: pilot_data, server };
        let game =
            Game::resume(options, Settings::STANDARD, Window::new(Window::STANDARD, None)).unwrap();
        Self { game, account: account.unwrap() }
    }

    /// Sends each key, advances a quarter of a second after each, and returns the screen. An empty
    /// string only lets the time pass.
    fn press(&mut self, store: &mut Store, keys: &[&str]) -> String {
        for bytes in keys {
            let mut decoder = InputDecoder::default();
            let inputs: Vec<Input> = [
                decoder.feed(bytes.as_bytes(), Duration::ZERO),
                decoder.feed(&[], Duration::from_secs(1)),
            ]
            .concat();
            inputs.into_iter().for_each(|input| _ = self.game.input(input));
            for _ in 0..2 {
                self.game.advance(Duration::from_millis(125));
                self.pump_messages(store);
            }
        }
        self.game.text()
    }

    fn pump_messages(&mut self, store: &mut Store) {
        let request = |output| {
            if let GameOutput::Store(request) = output {
                Some((self.account, request))
            } else {
                None
            }
        };
        let requests: Vec<_> = self.game.take_outputs().into_iter().filter_map(request).collect();
        for reply in store.run(&requests).unwrap().into_iter().flatten() {
            self.game.on_store_reply(reply);
        }
        self.game.on_store_reply(StoreReply::GivenNames(
            store.names(&Identity::Guest, 42).unwrap().into(),
        ));
    }
}

fn login(pilot: &str) -> Login {
    Login {
        identity: Identity::Key(pilot.into()),
        call_sign: Name::new(pilot).unwrap(),
        seed: 42,
        may_register: true,
        max_pilots: 100,
        network: None,
    }
}

fn new_store() -> (TempDir, Store) {
    let home = TempDir::new().unwrap();
    let store = Store::open(&home.path().join("db")).unwrap();
    store.db.pragma_update(None, "synchronous", "off").unwrap();
    (home, store)
}

fn log_star(number: i64, spot: ShareCode) -> StoreRequest {
    let (body, name) = (Address::star(Sector([number, 0, 0].into())), format!("Star{number}"));
    StoreRequest::Log(Entry {
        kind: EntryKind::Reached,
        body: Some(body),
        name,
        category: "star".into(),
        facts: "Hot.".into(),
        spot,
    })
}

fn any_share_code() -> ShareCode {
    ShareCode::of(&Place::default().start(42).unwrap())
}

fn assert_shows(screen: &str, texts: &[&str]) {
    assert!(texts.iter().all(|text| screen.contains(text)), "expected {texts:?} in:\n{screen}");
}

#[test]
fn a_discovery_is_shown_only_once_it_is_stored_and_only_once() {
    let (_home, mut store) = new_store();
    let mut pilot = TestPilot::new(&mut store, "ann", Some("reef"));
    pilot.game.advance(Duration::from_secs(2));
    assert!(!pilot.game.text().contains("Discovered"));
    assert_shows(&pilot.press(&mut store, &[""]), &["Discovered"]);
    let kinds =
        store.entries(pilot.account, false).unwrap().into_iter().map(|stored| stored.entry.kind);
    let others = Vec::from_iter(kinds.filter(|&kind| kind != EntryKind::Species));
    assert_eq!(others, [EntryKind::Life, EntryKind::Dived, EntryKind::Reached]);
    pilot.game.advance(Duration::from_secs(15));
    pilot.press(&mut store, &[""]);
    let entries = store.entries(pilot.account, false).unwrap();
    let species = entries.iter().find(|stored| stored.entry.kind == EntryKind::Species).unwrap();
    let finds = store.load(&login("ann")).unwrap().finds;
    assert!(finds.name_of(&species.entry.name, species.entry.spot.sector()).is_some());
    assert!(
        !TestPilot::new(&mut store, "ann", None).press(&mut store, &[""]).contains("Discovered")
    );
}

#[test]
fn a_visit_does_not_replace_the_saved_flight_until_the_pilot_chooses_to_stay() {
    let (_home, mut store) = new_store();
    let mut first = TestPilot::new(&mut store, "ann", None);
    first.press(&mut store, &["w"]);
    let saved = store.saved_flight(first.account).unwrap();
    let mut visit = TestPilot::new(&mut store, "ann", Some("rings"));
    visit.press(&mut store, &[""; 20]);
    assert!(saved.is_some() && store.saved_flight(first.account).unwrap() == saved);
    visit.press(&mut store, &[&["\x1b", "save me\ryes\r"], &[""; 20][..]].concat());
    assert_eq!(
        store.saved_flight(first.account).unwrap().unwrap().place.sector(),
        visit.game.flight().sector()
    );
}

#[test]
fn the_first_to_reach_a_world_names_it_for_everyone() {
    let (_home, mut store) = new_store();
    let [mut ann, mut bob] = ["ann", "bob"].map(|pilot| TestPilot::new(&mut store, pilot, None));
    let generated = ann.game.flight().nearest().unwrap().body.name.clone();
    ann.press(&mut store, &["", "9", "n", "Nova  9\u{202e}é\x1b[2J", "\r", "\x1b"]);
    assert_shows(&bob.press(&mut store, &[""]), &["Logged Nova 9é, first reached by ann"]);
    assert_shows(&bob.press(&mut store, &["9", "n", "Mine", "\r"]), &["Only ann", "> Nova 9é"]);
    assert_shows(&bob.press(&mut store, &["\t", "\t"]), &["1 of 1", " ann "]);
    assert_shows(&ann.press(&mut store, &["9", "n", "\r", "\x1b"]), &[&generated]);
    assert!(store.names(&Identity::Guest, 42).unwrap().is_empty());
}

#[test]
fn a_bookmark_can_be_named_targeted_and_erased() {
    let (_home, mut store) = new_store();
    let mut pilot = TestPilot::new(&mut store, "ann", Some("surface:barren"));
    let screen = pilot.press(&mut store, &["", "n", "9", "n", "Picnic", "\r", "\r"]);
    assert_shows(&screen, &["Target: Picnic", "Range        0 m"]);
    assert_shows(&pilot.press(&mut store, &["9", "x", "x"]), &["1 of 1"]);
}

#[test]
fn a_lesson_that_is_learnt_never_comes_back() {
    let (_home, mut store) = new_store();
    let mut pilot = TestPilot::new(&mut store, "ann", None);
    let lessons = [
        ("Look around", "\x1b[D"),
        ("Press w", "w"),
        ("Press l", "l "),
        ("Press Tab", "\t"),
        ("Press c", "c "),
        ("Press 9", "99"),
    ];
    for (prompt, key) in lessons {
        assert_shows(&pilot.press(&mut store, &[""; 18]), &[prompt]);
        pilot.press(&mut store, &[key]);
    }
    let screen = TestPilot::new(&mut store, "ann", None).press(&mut store, &[""; 18]);
    assert!(!screen.to_lowercase().contains("press") && !screen.contains("Look"), "{screen}");
}

#[test]
fn a_logbook_of_a_hundred_thousand_is_read_a_page_at_a_time() {
    let (_home, mut store) = new_store();
    let (mut pilot, spot) = (TestPilot::new(&mut store, "ann", Some("void")), any_share_code());
    let requests: Vec<_> =
        (1..=100_000).map(|number| (pilot.account, log_star(number, spot))).collect();
    store.run(&requests).unwrap();
    assert_shows(&pilot.press(&mut store, &["9"]), &["> Star100000", "1 of 100000"]);
    assert_shows(&pilot.press(&mut store, &["\x1b[F"]), &["> Star1 ", "100000 of 100000"]);
    assert_shows(&pilot.press(&mut store, &["\x1b[5~"; 20]), &["> Star281 "]);
}

#[test]
fn only_a_better_score_replaces_a_best_and_a_guest_leaves_only_what_others_see() {
    let (_home, mut store) = new_store();
    let [ann, guest, idler] =
        ["ann", "guest", "guest"].map(|pilot| TestPilot::new(&mut store, pilot, None).account);
    let dive = |depth| StoreRequest::Record(Feat::DeepDive, depth);
    let first = log_star(1, any_share_code());
    let requests = [
        (ann, dive(120.0)),
        (ann, dive(90.0)),
        (guest, dive(130.0)),
        (guest, first.clone()),
        (idler, first),
        (guest, StoreRequest::Leave),
        (idler, StoreRequest::Leave),
        (ann, StoreRequest::ReadRecords),
    ];
    let records = StoreReply::Records([(Feat::DeepDive, (130.0, "~guest".into()))].into());
    assert_eq!(store.run(&requests).unwrap().pop(), Some(Some(records)));
    assert_eq!(store.best_scores(ann).unwrap()[&Feat::DeepDive], 120.0);
    assert_eq!(store.db.query_row("SELECT count(*) FROM pilots", [], |row| row.get(0)), Ok(2));
}

#[test]
fn a_full_or_read_only_disk_fails_a_write_whole_and_lets_it_be_tried_again() {
    for (pragma, normal, cause) in [
        ("max_page_count", 1 << 20, "the disk is full"),
        ("query_only", 0, "the logbook is read-only"),
    ] {
        let (_home, mut store) = new_store();
        let (account, spot) = (TestPilot::new(&mut store, "ann", None).account, any_share_code());
        store.run(&[(account, log_star(0, spot))]).unwrap();
        store.db.pragma_update(None, pragma, 1).unwrap();
        let batch: Vec<_> = (1..500).map(|number| (account, log_star(number, spot))).collect();
        let error = store.run(&batch).unwrap_err();
        assert_eq!((error.summary(), error.is_temporary()), (cause, true));
        assert_eq!(store.entries(account, true).unwrap().len(), 1);
        store.db.pragma_update(None, pragma, normal).unwrap();
        store.run(&batch).unwrap();
        assert_eq!(store.entries(account, true).unwrap().len(), 500);
    }
}

#[test]
fn a_damaged_foreign_or_newer_file_is_refused_untouched() {
    let (home, mut store) = new_store();
    let (account, spot) = (TestPilot::new(&mut store, "ann", None).account, any_share_code());
    store
        .run(&(0..300).map(|number| (account, log_star(number, spot))).collect::<Vec<_>>())
        .unwrap();
    let path = home.path().join("db");
    let whole = std::fs::read(&path).unwrap();
    let overwritten =
        |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();
    // SQLite's header has `user_version` at byte 60 and `application_id` at byte 68.
    let cases = [
        (b"just some text, and long enough to be read".to_vec(), "is damaged"),
        (whole[..whole.len() / 2].to_vec(), "is damaged"),
        (overwritten(whole.len() - 8192, &[0xff; 4096]), "is damaged"),
        (overwritten(68, b"mine"), "another program's"),
        (overwritten(60, &[0, 0, 0, 99]), "a newer paledot"),
    ];
    drop(store);
    for (bytes, message) in cases {
        std::fs::write(&path, &bytes).unwrap();
        assert_shows(&Store::open(&path).err().unwrap().to_string(), &[message, "left as it is"]);
        assert!(std::fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn a_name_is_removed_in_any_letter_case_even_outside_ascii() {
    let (_home, mut store) = new_store();
    TestPilot::new(&mut store, "Élan", None).press(&mut store, &["", "9", "n", "éLAN", "\r"]);
    assert_eq!(
        store.remove_name(&Name::new("ÉLAN").unwrap()).unwrap(),
        RemovedNames { bodies: 1, pilots: 1 }
    );
}

#[test]
fn a_flood_of_keys_makes_only_a_few_requests() {
    let (_home, mut store) = new_store();
    let mut pilot = TestPilot::new(&mut store, "ann", None);
    pilot.press(&mut store, &[""]);
    for keys in ["n".repeat(5000), format!("9{}", "x\t".repeat(5000))] {
        let inputs = InputDecoder::default().feed(keys.as_bytes(), Duration::ZERO);
        inputs.into_iter().for_each(|input| _ = pilot.game.input(input));
        assert!((1..20).contains(&pilot.game.take_outputs().len()));
    }
}

#[test]
fn a_lock_is_called_a_lock_and_gives_nobody_an_empty_logbook() {
    let (home, mut store) = new_store();
    TestPilot::new(&mut store, "ann", None).press(&mut store, &["w"]);
    store.db.busy_timeout(Duration::ZERO).unwrap();
    let other = Connection::open(home.path().join("db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(matches!(store.log_in(&login("ann")), Err(StoreError::Locked(_))));
    drop(other);
    assert!(store.log_in(&login("ann")).unwrap().1.save.is_some());
}

#[test]
fn the_newest_game_owns_the_saved_flight_and_the_older_one_says_so() {
    let (_home, mut store) = new_store();
    let mut older = TestPilot::new(&mut store, "ann", None);
    older.press(&mut store, &[""]);
    let mut newer = TestPilot::new(&mut store, "ann", None);
    newer.press(&mut store, &[&["w"], &[""; 16][..]].concat());
    let saved = store.saved_flight(newer.account).unwrap();
    assert_shows(&older.press(&mut store, &[""; 16]), &["has your saved flight now"]);
    assert_eq!(store.saved_flight(newer.account).unwrap(), saved);
}

#[test]
fn a_damaged_flight_is_set_aside_and_the_rest_opens() {
    let (_home, mut store) = new_store();
    TestPilot::new(&mut store, "ann", None).press(&mut store, &["", ""]);
    store.db.execute("UPDATE flights SET save = '{broken'", []).unwrap();
    let mut pilot = TestPilot::new(&mut store, "ann", None);
    assert_shows(&pilot.press(&mut store, &[""; 17]), &["has been set aside"]);
    assert_eq!(store.entries(pilot.account, true).unwrap().len(), 1);
    assert_eq!(
        store.db.query_row("SELECT count(*) FROM damaged_flights", [], |row| row.get(0)),
        Ok(1)
    );
}

#[test]
fn a_struck_call_sign_stays_struck_and_a_banned_key_stays_out() {
    let (_home, mut store) = new_store();
    store.log_in(&login("Rude")).unwrap();
    store.remove_name(&Name::new("rude").unwrap()).unwrap();
    for (asked, given) in [("Rude", "someone"), ("ＲＵＤＥ", "someone-2"), ("rudе", "someone-3")]
    {
        assert_eq!(store.log_in(&login(asked)).unwrap().1.call_sign.as_str(), given);
    }
    for (is_banned, admission) in [(true, Admission::Banned), (false, Admission::Full)] {
        store.set_banned("Rude", is_banned);
        assert_eq!(store.log_in(&login("Rude")).unwrap().1.admission, admission);
    }
}

#[test]
fn past_the_cap_on_pilots_a_new_key_is_a_guest() {
    let (_home, mut store) = new_store();
    TestPilot::new(&mut store, "ann", None).press(&mut store, &[""]);
    let mut admission =
        |pilot| store.log_in(&Login { max_pilots: 1, ..login(pilot) }).unwrap().1.admission;
    assert_eq!([admission("bob"), admission("ann")], [Admission::AsGuest, Admission::Full]);
}

#[test]
fn a_pilot_who_logged_nothing_makes_way_only_if_the_room_is_needed() {
    let (_home, mut store) = new_store();
    TestPilot::new(&mut store, "finder", None).press(&mut store, &["", "n"]);
    for pilot in ["gone", "recent"] {
        TestPilot::new(&mut store, pilot, None).press(&mut store, &[""]);
    }
    store
        .db
        .execute("UPDATE pilots SET seen = '2020-01-01' WHERE identity != 'recent'", [])
        .unwrap();
    for (pilot, expected) in
        [("new", "finder gone new recent"), ("newer", "finder new newer recent")]
    {
        store.log_in(&Login { max_pilots: 4, ..login(pilot) }).unwrap();
        let pilots = "SELECT group_concat(identity, ' ' ORDER BY identity) FROM pilots";
        assert_eq!(store.db.query_row(pilots, [], |row| row.get(0)), Ok(expected.to_owned()));
    }
}

#[test]
fn a_guest_who_spoke_is_kept_for_as_long_as_their_line_is() {
    for (age_days, expected_lines) in [(2, 1), (8, 0)] {
        let (_home, mut store) = new_store();
        let guest = "INSERT INTO pilots (call_sign, seen) VALUES ('guest', '2020-01-01')";
        let line = "INSERT INTO chat (pilot, line, said_at) VALUES (last_insert_rowid(), 'hello', unixepoch() - ? * 86400)";
        store.db.execute(guest, []).unwrap();
        store.db.execute(line, [age_days]).unwrap();
        store.log_in(&login("ann")).unwrap();
        let lines = store.db.query_row("SELECT count(*) FROM chat", [], |row| row.get(0));
        assert_eq!(lines, Ok(expected_lines));
    }
}

#[test]
fn a_new_name_reaches_the_open_map_the_target_and_the_autopilot() {
    let (_home, mut store) = new_store();
    let mut pilot = TestPilot::new(&mut store, "ann", None);
    let generated = pilot.game.flight().nearest().unwrap().body.name.clone();
    let screen = pilot.press(&mut store, &["", "l", "m", "t", "9", "n", "किरण", "\r", "\x1b"]);
    assert!(
        screen.contains("किरण")
            && !screen
                .replace("Discovered ", "\0")
                .replace(&format!("\0{generated}"), "")
                .contains(&generated),
        "{screen}"
    );

    let mut pilot = TestPilot::new(&mut store, "bob", Some("surface"));
    let screen = pilot.press(&mut store, &["", "n", "9", "\r", "9", "n", "Picnic", "\r", "\x1b"]);
    assert_shows(&screen, &["Picnic"]);
}

#[test]
fn a_board_has_each_pilots_best_run_in_order_and_the_others_ghosts() {
    let (_home, mut store) = new_store();
    let course = "canyon:0,0,0/2:1".parse().unwrap();
    let mut run = |pilot: &str, ticks: u32| {
        let account = TestPilot::new(&mut store, pilot, None).account;
        let run = Run {
            course,
            time: RaceTime { ticks, pace_ticks: 5000 },
            ghost: ticks.to_le_bytes().into(),
        };
        let replies = store.run(&[
            (account, StoreRequest::RecordRun(run)),
            (account, StoreRequest::ReadBoard(course)),
        ]);
        let Some(Some(StoreReply::Board(board))) = replies.unwrap().pop() else {
            panic!("no board")
        };
        board
    };
    for (pilot, ticks) in [("ann", 6000), ("bob", 5500), ("ann", 5400), ("guest", 5400)] {
        run(pilot, ticks);
    }
    let board = run("bob", 7000);
    let leaders =
        Vec::from_iter(board.leaders.iter().map(|time| (time.call_sign.as_str(), time.ticks)));
    assert_eq!(leaders, [("ann", 5400), ("~guest", 5400), ("bob", 5500)]);
    let ghost = |ticks: u32| Vec::from(ticks.to_le_bytes());
    assert_eq!(board.own_ghost, Some(ghost(5500)));
    assert_eq!(board.ghosts, [("ann".into(), ghost(5400)), ("~guest".into(), ghost(5400))]);
}

#[test]
fn a_search_of_the_logbook_finds_entries_on_any_page_by_their_given_names() {
    let (_folder, mut store) = new_store();
    let mut ann = TestPilot::new(&mut store, "ann", None);
    ann.press(&mut store, &["", "9", "n", "Élan vital\r", "\x1b"]);
    for _ in 0..=crate::logbook::Page::LENGTH {
        ann.press(&mut store, &["n"]);
    }
    assert!(ann.press(&mut store, &["9"]).contains("1 of 162"));
    let screen = ann.press(&mut store, &["/", "OCE él"]);
    assert!(screen.contains("> Élan vital") && screen.contains("1 of 1 "), "{screen}");
    assert!(ann.press(&mut store, &["x"]).contains("Nothing matches"));
    let screen = ann.press(&mut store, &["\x1b", "9", "book"]);
    assert!(screen.contains("1 of 161"), "{screen}");
}

#[test]
fn going_home_from_a_visit_never_replaces_what_another_game_has_flown_since() {
    for has_flown_on in [false, true] {
        let (_folder, mut store) = new_store();
        let mut first = TestPilot::new(&mut store, "ann", None);
        first.press(&mut store, &[""]);
        let mut visitor = TestPilot::new(&mut store, "ann", Some("race"));
        if has_flown_on {
            first.press(&mut store, &[""; 20]);
        }
        let saved = store.saved_flight(first.account).unwrap();
        visitor.press(&mut store, &["\rleave the race\r"]);
        let screen = visitor.press(&mut store, &[""; 20]);
        assert_eq!(screen.contains("has your saved flight now"), has_flown_on, "{screen}");
        assert_eq!(store.saved_flight(first.account).unwrap() == saved, has_flown_on);
    }
}
