//! Nothing that a pilot has made goes without their clear word.

use super::exploring::pilot_game;
use super::server::Server;
use super::*;
use crate::ui::DialogView;

const KEY: Option<&str> = Some("key 0");

/// Ann has a flight on the ground, and is visiting some rings.
fn on_a_visit() -> (Server, Sector) {
    let mut server = Server::with_store();
    server.add("ann", "surface:lava");
    let home = server.game(0).flight().sector();
    server.disconnect(0);
    server.connect("ann", KEY, Start::At("void".parse().unwrap()));
    assert!(server.game(0).flight().sector() != home);
    (server, home)
}

fn resumed_sector(server: &mut Server) -> Sector {
    server.run(3.5);
    server.disconnect(0);
    server.connect("ann", KEY, Start::Resume);
    server.game(0).flight().sector()
}

#[test]
fn the_same_keys_reach_the_same_rows_of_the_menu_at_home_on_a_visit_and_in_a_race() {
    let rows = |game: &mut Game| {
        let Some(DialogView::List(list)) = game.dialog_view() else { panic!("no menu is open") };
        Vec::from_iter(list.rows.into_iter().map(|row| row.cells[0].clone()))
    };
    let (mut server, _) = on_a_visit();
    let rows_after = |keys, server: &mut Server| {
        server.type_in(0, keys);
        rows(server.game(0))
    };
    let on_visit = rows_after("\x1b", &mut server);
    server.disconnect(0);
    server.connect("ann", KEY, Start::At("race".parse().unwrap()));
    let [in_race, at_home] = ["\x1b", "back to\r\x1b"].map(|keys| rows_after(keys, &mut server));
    let (quit, others) = at_home.split_last().unwrap();
    assert_eq!([&others[1], quit], ["Picture...", "Quit"]);
    for rows in [on_visit, in_race] {
        assert!(
            rows.starts_with(others) && rows.last() == Some(quit) && rows.len() > at_home.len(),
            "{rows:?}"
        );
    }
}

#[test]
fn replacing_home_asks_first_and_enter_alone_says_no() {
    let (mut server, home) = on_a_visit();
    assert!(server.type_in(0, "\x1bsave me\r").contains("Replace your flight?"));
    assert!(server.type_in(0, "\r").lines().next().unwrap().contains("away from home"));
    assert_eq!(resumed_sector(&mut server), home);
}

#[test]
fn replacing_home_can_be_undone_in_a_later_game_and_that_can_be_undone_too() {
    let (mut server, home) = on_a_visit();
    let visit = server.game(0).flight().sector();
    server.type_in(0, "\x1bsave me\ryes\r");
    assert_eq!(resumed_sector(&mut server), visit);
    server.type_in(0, "\x1bundo\ryes\r");
    assert_eq!([server.game(0).flight().sector(), resumed_sector(&mut server)], [home; 2]);
    server.type_in(0, "\x1bundo\ryes\r");
    assert_eq!(resumed_sector(&mut server), visit);
}

#[test]
fn a_place_in_another_seed_is_a_visit_with_a_way_home() {
    let pilot = PilotData { last_seed: Some(31337), ..PilotData::default() };
    let mut game = pilot_game(7, Start::At(Place::default()), pilot);
    game.wait(4.0);
    assert!(!game.store_requests().iter().any(|request| matches!(request, StoreRequest::Save(_))));
    game.send("\x1bback to");
    assert_eq!(game.key_event(Key::Enter, KeyEventType::Press), Some(HostRequest::Resume(31337)));
}

#[test]
fn a_new_pilot_who_joins_or_watches_a_friend_comes_back_to_where_they_left_off() {
    for (start, keys) in [(Start::Join as fn(_) -> Start, "\x1b[D"), (Start::Watch, "\x1b")] {
        let mut server = Server::with_store();
        server.connect("bob", Some("his key"), Start::At("rings".parse().unwrap()));
        let bob = server.players[0].id;
        server.connect("ann", KEY, start(bob));
        server.disconnect(0);
        server.type_in(0, &format!("{keys}\x1b\x1b"));
        server.game(0).send("\x1b[Z\x1b[Z\x1b[Zc");
        let before = server.game(0).flight().sector();
        server.run(70.0);
        let left_at = server.game(0).flight().sector();
        assert!(left_at != before && resumed_sector(&mut server) == left_at);
    }
}

#[test]
fn an_erased_bookmark_comes_back_with_backspace_or_if_the_key_began_a_search() {
    let mut server = Server::with_store();
    server.add("ann", "void");
    server.type_in(0, "n");
    server.type_in(0, "9");
    assert!(server.type_in(0, "x").contains("0 of 0"));
    assert!(server.type_in(0, "\x7f").contains("1 of 1"));
    assert!(server.type_in(0, "xen").contains("xen_"));
    assert!(server.type_in(0, "\x15").contains("1 of 1"));
}
