//! What a server shows of a pilot, and whose a call sign is.

use super::server::Server;
use super::*;
use crate::logbook::{EntryFilter, EntryQuery, Feat};
use crate::store::Identity;

const HIDE: &str = "\rpilots here\rhide me\r";
const ALL_PILOTS_TAB: &str = "9\t\t";

#[test]
fn a_pilot_who_hides_is_not_seen_even_from_close_by_and_cannot_be_joined() {
    let mut server = Server::new();
    server.add("ann", "void");
    server.type_in(0, HIDE);
    server.add("bob", "void");
    assert!(server.hub.find("ann").is_none());
    let seen = [0, 1].map(|number| multiplayer::ships_and_peers(&server.game(number).cx()).1.len());
    assert_eq!(seen, [1, 0]);
    let ann = server.players[0].id;
    server.game(1).act(|cx| multiplayer::join_from_afar(ann, cx));
    server.run(1.0);
    assert!(!server.game(0).cx().is_in_wing());
}

#[test]
fn the_finds_of_a_pilot_who_hides_are_shown_to_nobody_until_they_stop() {
    let mut server = Server::with_store();
    server.add("ann", "surface:ice");
    server.add("bob", "void");
    assert!(server.type_in(1, ALL_PILOTS_TAB).contains(" ann "));
    server.type_in(0, HIDE);
    assert!(server.type_in(1, &format!("\x1b{ALL_PILOTS_TAB}")).contains("0 of 0"));
    server.add("cy", "surface:ice");
    server.assert_shows(2, &["first reached by someone"]);
    server.type_in(0, "\rpilots here\rstop hiding\r");
    assert!(server.type_in(1, &format!("\x1b{ALL_PILOTS_TAB}")).contains(" ann "));
}

#[test]
fn whoever_can_read_a_line_is_listed_to_its_writer() {
    let mut server = Server::new();
    for name in ["ann", "bob", "cy"] {
        server.add(name, "orbit");
    }
    server.type_in(0, HIDE);
    server.type_in(1, "'to all\r'\tto those near\r");
    assert!(server.type_in(0, "'may I\r").contains("only your wing can hear"));
    assert!(
        !server.game(0).text().contains("bob:") && !server.game(0).text().contains("those near")
    );

    server.type_in(0, "\rpilots here\rbob\rjoin\r");
    server.type_in(1, "'to the wing\r");
    server.assert_shows(0, &["bob to wing: to the wing"]);
    let lists_ann = [1, 2].map(|number| server.type_in(number, "\rpilots here\r").contains("ann"));
    assert_eq!(lists_ann, [true, false]);
}

#[test]
fn neither_a_ping_a_pursuit_nor_a_shared_trip_goes_on_to_a_pilot_who_has_hidden() {
    let mut server = Server::with_wing("orbit");
    server.add("cy", "void");
    server.type_in(2, "\rpilots here\rann\rfly to\r");
    server.type_in(0, "\rping\r\x1b[Z\x1b[Z\x1b[Zc");
    server.run(4.0);
    assert!(
        server.game(2).sim().helm().autopilot().is_some() && server.game(1).flight().is_cruising()
    );
    server.type_in(0, HIDE);
    for number in [1, 2] {
        let game = server.game(number);
        assert!(game.sim().helm().autopilot().is_none() && game.play.live().following().is_none());
        assert!(multiplayer::shown_ping(&game.cx()).is_none());
    }
}

/// The pilot who hides has a name that no other text holds. Her finds are all that the logbook has, apart from the
/// strangers' own.
#[test]
fn after_any_sequence_of_play_no_list_page_notice_or_query_leads_to_a_hidden_pilot() {
    const HER_MOVES: [&str; 9] = [
        "\tc",
        "l",
        "n",
        "'hello\r",
        "'\thello\r",
        "\rping\r",
        "\rrace\r",
        "\rpilots here\rbob\rwatch\r",
        "wwww",
    ];
    const THEIR_MOVES: [&str; 12] = [
        "\rpilots here\r",
        "\rpilots here\r\r\r",
        "\rpilots here\r\rwatch\r\t",
        "\rzyx",
        ALL_PILOTS_TAB,
        "9\t\t\r",
        "9\t\t\t",
        "m",
        "m-----",
        "t",
        "\rrace\r",
        "'",
    ];
    for seed in 0..6 {
        let (mut server, mut rng) = (Server::with_store(), Rng::from_seed(seed));
        server.add("zyx", rng.pick(&["orbit", "surface", "rings"]));
        server.type_in(0, HIDE);
        let her = server.players[0].id;
        let account = server
            .store
            .as_ref()
            .unwrap()
            .find_account(&Identity::Key("key 0".into()), 42)
            .unwrap()
            .unwrap();
        server
            .store
            .as_mut()
            .unwrap()
            .run(&[(account, StoreRequest::Record(Feat::DeepDive, 60.0))])
            .unwrap();
        server.add("bob", "orbit");
        server.add("cy?", "surface");
        for _ in 0..40 {
            let number = rng.below(3);
            while server.game(number).dialogs.is_open()
                || !matches!(server.game(number).play.stage, Stage::Flight)
            {
                server.game(number).send("\x1b");
            }
            if number == 0 && rng.chance(0.2) {
                server.disconnect(0);
                server.connect("zyx", Some("key 0"), Start::Resume);
                server.players.rotate_right(1);
            }
            server.type_in(
                number,
                rng.pick(if number == 0 { &HER_MOVES[..] } else { &THEIR_MOVES[..] }),
            );
            server.run(rng.range(0.0..2.0));
            for stranger in [1, 2] {
                let screen = server.game(stranger).text().replace("zyx_", "");
                assert!(!screen.contains("zyx"), "{screen}");
                let view = &server.game(stranger).play.others.as_ref().unwrap().view;
                assert!(view.pilots.iter().count() == 1 && view.pilots.get(her).is_none());
            }
            assert!(server.hub.listed().count() == 2 && server.hub.find("zyx").is_none());
        }
        let store = server.store.as_mut().unwrap();
        let bob = store.find_account(&Identity::Key("key 1".into()), 42).unwrap().unwrap();
        let query = EntryQuery { filter: EntryFilter::Recent, search: String::new() };
        let Some(Some(StoreReply::Page(page))) =
            store.run(&[(bob, StoreRequest::Read(query, 0))]).unwrap().pop()
        else {
            panic!("no page")
        };
        assert!(!store.entries(account, false).unwrap().is_empty());
        assert!(page.entries.iter().all(|stored| ["bob", "~cy"].contains(&stored.pilot.as_str())));
    }
}

#[test]
fn a_key_keeps_its_call_sign_is_told_it_and_can_change_it_in_the_game() {
    let mut server = Server::with_store();
    server.connect("Starling", Some("her key"), Start::Resume);
    server.disconnect(0);
    server.connect("StarIing", Some("his key"), Start::Resume);
    server.assert_shows(0, &["Welcome, StarIing-2"]);
    server.game(0).wait_for("StarIing is taken, so you are StarIing-2", 8);
    server.connect("unixname", Some("her key"), Start::Resume);
    server.assert_shows(1, &["Welcome back, Starling"]);

    assert!(server.type_in(0, "\rcall sign\rstarling\r").contains("starling is taken"));
    assert!(server.type_in(0, "\rcall sign\rWren\r").contains("Your call sign is now Wren"));
    server.type_in(0, "'hello\r");
    server.assert_shows(1, &["Wren: hello"]);
    server.disconnect(0);
    server.connect("StarIing", Some("his key"), Start::Resume);
    server.assert_shows(1, &["Welcome back, Wren"]);
}

#[test]
fn a_pilot_who_reconnects_past_a_frozen_game_is_herself_in_her_wing() {
    let mut server = Server::with_wing("orbit");
    server.connect("ann", Some("key 0"), Start::At("orbit".parse().unwrap()));
    server.run(1.0);
    let listed = Vec::from_iter(server.hub.listed().map(|pilot| pilot.badge.call_sign.clone()));
    assert_eq!(listed, ["ann", "bob"]);
    let view = &server.game(2).play.others.as_ref().unwrap().view;
    assert_eq!((view.pilots.iter().count(), view.wing.first()), (1, Some(&view.badge.id)));
    assert!(
        server.game(1).play.live().following().is_some() && !server.game(1).text().contains("left")
    );
    assert!(server.type_in(0, "'hello\r").contains("your other connection"));

    server.type_in(2, HIDE);
    server.disconnect(2);
    assert!(server.hub.find("ann").is_none());
}

#[test]
fn a_pilot_can_watch_herself_on_a_second_screen() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    let ann = server.players[0].id;
    server.connect("ann", Some("key 0"), Start::Watch(ann));
    server.run(5.0);
    server.assert_shows(1, &["Watching ann"]);
    assert!(
        server
            .hub
            .listed()
            .map(|pilot| pilot.presence.role == crate::multiplayer::Role::Watching)
            .eq([false])
    );
}
