//! A logbook that many pilots share: who is shown what, whose call signs are, tracks, and the upgrade of older ones.

use super::*;
use crate::logbook::{Board, EntryFilter, EntryQuery, TrackPart};
use crate::track::FILE_HEADER;

pub(super) fn account(store: &mut Store, login: &Login) -> Account {
    store.log_in(login).unwrap().0.unwrap()
}

pub(super) fn ask(
    store: &mut Store,
    account: Account,
    request: StoreRequest,
) -> Option<StoreReply> {
    store.run(&[(account, request)]).unwrap().pop().flatten()
}

/// Logs a star, sets a record and finishes a race.
fn achieve(store: &mut Store, account: Account) {
    let run =
        Run { course: course(), time: RaceTime { ticks: 6000, pace_ticks: 5000 }, ghost: vec![1] };
    for request in [
        log_star(1, any_share_code()),
        StoreRequest::Record(Feat::DeepDive, 60.0),
        StoreRequest::RecordRun(run),
    ] {
        ask(store, account, request);
    }
}

fn course() -> CourseId {
    "canyon:0,0,0/2:1".parse().unwrap()
}

/// The names that a viewer is shown among everyone's finds, the records and a race's board.
fn names_shown(store: &mut Store, viewer: Account) -> [Vec<String>; 3] {
    let query = EntryQuery { filter: EntryFilter::Recent, search: String::new() };
    [StoreRequest::Read(query, 0), StoreRequest::ReadRecords, StoreRequest::ReadBoard(course())]
        .map(|request| match ask(store, viewer, request).unwrap() {
            StoreReply::Page(page) => page.entries.into_iter().map(|stored| stored.pilot).collect(),
            StoreReply::Records(records) => {
                records.into_values().map(|(_, holder)| holder).collect()
            }
            StoreReply::Board(Board { leaders, ghosts, .. }) => {
                assert_eq!(ghosts.len(), leaders.len());
                leaders.into_iter().map(|time| time.call_sign).collect()
            }
            other => panic!("{other:?}"),
        })
}

#[test]
fn a_hidden_pilots_times_stand_without_a_name_and_a_banned_pilots_go_until_the_ban_is_lifted() {
    let mut store = Store::in_memory();
    let [ann, bob] = ["ann", "bob"].map(|pilot| account(&mut store, &login(pilot)));
    achieve(&mut store, ann);
    ask(&mut store, ann, StoreRequest::SetHidden(true));
    assert_eq!(names_shown(&mut store, bob), [vec![], vec!["someone"], vec!["someone"]]);
    ask(&mut store, ann, StoreRequest::SetHidden(false));
    store.set_banned("ann", true);
    assert!(names_shown(&mut store, bob).iter().all(Vec::is_empty));
    store.set_banned("ann", false);
    assert_eq!(names_shown(&mut store, bob), [["ann"]; 3]);
}

#[test]
fn a_guests_times_go_when_their_address_is_banned() {
    let mut store = Store::in_memory();
    let guest =
        Login { identity: Identity::Guest, network: Some("192.0.2.7".into()), ..login("cy") };
    let [guest, bob] = [guest, login("bob")].map(|login| account(&mut store, &login));
    achieve(&mut store, guest);
    ask(&mut store, guest, StoreRequest::Leave);
    assert_eq!(names_shown(&mut store, bob), [["~cy"]; 3]);
    store.set_banned("192.0.2.7", true);
    assert!(names_shown(&mut store, bob).iter().all(Vec::is_empty));
}

#[test]
fn the_local_pilots_finds_feats_and_names_stay_theirs_and_stay_stored() {
    let mut store = Store::in_memory();
    let local = account(&mut store, &Login::local(42));
    achieve(&mut store, local);
    let id = store.entries(local, false).unwrap()[0].id;
    ask(&mut store, local, StoreRequest::Rename(id, Name::new("Mine")));

    store.start_serving(42).unwrap();
    let bob = account(&mut store, &login("bob"));
    assert!(names_shown(&mut store, bob).iter().all(Vec::is_empty));
    let Some(StoreReply::Logged(stored)) = ask(&mut store, bob, log_star(1, any_share_code()))
    else {
        panic!("not logged")
    };
    assert_eq!((stored.entry.name.as_str(), stored.finder), ("Star1", None));
    ask(&mut store, bob, StoreRequest::Rename(stored.id, Name::new("Ours")));
    let names =
        [local, bob].map(|account| store.entries(account, false).unwrap().remove(0).entry.name);
    assert_eq!(names, ["Mine", "Ours"]);
}

#[test]
fn a_server_that_starts_clears_what_a_killed_one_left_of_its_guests() {
    let (_home, mut store) = new_store();
    let [guest, ann] = ["guest", "ann"].map(|pilot| {
        let mut pilot = TestPilot::new(&mut store, pilot, Some("void"));
        pilot.press(&mut store, &["", "n"]);
        pilot.account
    });
    store.start_serving(42).unwrap();
    let kept = |account| {
        (
            store.saved_flight(account).unwrap().is_some(),
            store.entries(account, true).unwrap().len(),
        )
    };
    assert_eq!([guest, ann].map(kept), [(false, 0), (true, 1)]);
}

#[test]
fn pilots_resume_in_the_seed_of_their_last_flight_until_the_operator_serves_another() {
    let mut store = Store::in_memory();
    store.start_serving(1).unwrap();
    TestPilot::new(&mut store, "ann", None).press(&mut store, &[""]);
    for (served, last_seed) in [(1, Some(42)), (2, None), (42, Some(42))] {
        store.start_serving(served).unwrap();
        assert_eq!(store.last_seed(&login("ann").identity).unwrap(), last_seed);
    }
}

#[test]
fn watching_the_tour_takes_no_call_sign() {
    let mut store = Store::in_memory();
    for (name, may_register, given) in [
        ("unixname", false, "unixname"),
        ("Starling", true, "Starling"),
        ("unixname", false, "Starling"),
    ] {
        let login = Login { call_sign: Name::call_sign(name), may_register, ..login("key") };
        assert_eq!(store.log_in(&login).unwrap().1.call_sign.as_str(), given);
    }
}

#[test]
fn a_brief_game_does_not_push_out_the_track_of_a_flight() {
    let mut store = Store::in_memory();
    let fly = |store: &mut Store, mark: u8, seconds: u64| {
        let account = account(store, &login("ann"));
        for second in 0..seconds {
            let (ticks, kept_from) =
                (second * 120..(second + 1) * 120, second.saturating_sub(2) * 120);
            ask(
                store,
                account,
                StoreRequest::AppendTrack(TrackPart { ticks, blocks: vec![mark], kept_from }),
            );
        }
        [WhichFlight::Last, WhichFlight::Previous].map(|which| {
            let file = store.track(&login("ann").identity, which).unwrap();
            file.map_or(String::new(), |file| {
                String::from_utf8(file[FILE_HEADER.len()..].into()).unwrap()
            })
        })
    };
    assert_eq!(fly(&mut store, b'a', 1), ["a", ""]);
    assert_eq!(fly(&mut store, b'b', 20), ["bbb", "a"]);
    assert_eq!(fly(&mut store, b'c', 20), ["ccc", "bbb"]);
    for _ in 0..3 {
        assert_eq!(fly(&mut store, b'd', 1), ["ccc", "bbb"]);
    }
}

/// In this logbook of version 3, the local pilot named the first world `Home`. Then four keys played there, in
/// this order: `ann`, `ANN`, `ann-2`, and `аnn` with a Cyrillic letter. Each made a bookmark.
#[test]
fn an_older_logbook_gives_a_shared_call_sign_to_its_oldest_key_and_nobody_loses_a_find() {
    let home = TempDir::new().unwrap();
    let path = home.path().join("db");
    std::fs::write(&path, include_bytes!("../../../tests/fixtures/logbook-3-namesakes.db"))
        .unwrap();
    let store = Store::open(&path).unwrap();
    let mut query = store
        .db
        .prepare("SELECT identity FROM pilots WHERE identity != 'local' ORDER BY id")
        .unwrap();
    let keys =
        query.query_map([], |row| row.get(0)).unwrap().map(|key| Identity::Key(key.unwrap()));
    let describe = |identity: Identity| {
        let account = store.find_account(&identity, 42).unwrap().unwrap();
        let entries = store.entries(account, true).unwrap();
        let first = entries.last().unwrap();
        format!(
            "{}: {} {} {:?}",
            first.pilot,
            entries.len(),
            first.entry.name == "Home",
            first.finder
        )
    };
    let expected = [
        "the host: 1 true None",
        "ann: 2 false None",
        "ANN-3: 2 false Some(\"ann\")",
        "ann-2: 2 false Some(\"ann\")",
        "аnn-4: 2 false Some(\"ann\")",
    ];
    assert_eq!(Vec::from_iter([Identity::Local].into_iter().chain(keys).map(describe)), expected);
}
