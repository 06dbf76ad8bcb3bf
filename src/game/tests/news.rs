//! A server on which nobody else is flying: parked ships, the news, and the operator's mutes.

use std::collections::HashSet;

use super::server::Server;
use super::*;
use crate::universe::Course;

impl Game {
    pub(super) fn close_dialogs(&mut self) {
        self.dialogs.close_all();
    }
}

impl Server {
    fn arrive(&mut self, name: &str, start: Start) -> usize {
        let number = self.connect(name, Some(name), start);
        self.game(number).welcome(Welcome::default());
        self.run(0.2);
        number
    }

    /// Ann has landed, named her world, won a time on a reef, and left.
    fn left_by_ann() -> Self {
        let mut server = Self::with_store();
        server.arrive("ann", Start::At("surface".parse().unwrap()));
        server.type_in(0, "l");
        server.game(0).finish_trip();
        server.run(0.3);
        server.type_in(0, "\rname this\rAnnwn\r");
        server.game(0).act(|cx| {
            features::races::start(
                crate::places::RacePlace::Near(Sector::ORIGIN, crate::universe::CourseKind::Reef),
                cx,
            )
        });
        server.game(0).race_by_hand().unwrap();
        server.leave(0);
        server
    }
}

#[test]
fn a_newcomer_is_told_of_a_named_world_and_a_time_and_races_its_ghost() {
    let mut server = Server::left_by_ann();
    server.arrive("bob", Start::Resume);
    server.assert_shows(0, &["ann named a world Annwn", "ann raced", "ann came by", "Enter news"]);
    server.type_in(0, "\r\r");
    server.type_in(0, "raced\r");
    server.assert_shows(0, &["racing", "You race the ghost of ann"]);
}

#[test]
fn a_ship_stays_parked_with_its_name_can_be_visited_and_goes_when_its_pilot_returns_or_hides() {
    let mut server = Server::left_by_ann();
    let parked = server.hub.find("ANN").unwrap();
    assert!(parked.is_parked() && parked.presence.place.starts_with("landed on"));
    server.arrive("bob", Start::Join(parked.badge.id));
    server.run(30.0);
    server.assert_shows(0, &["landed", "PARKED", "ann"]);
    assert!(server.type_in(0, "\rpilots here\r").contains("landed on Annwn"));
    server.game(0).close_dialogs();
    assert!(server.game(0).nearest_ship().length() < 40.0 && !server.game(0).cx().is_in_wing());

    server.arrive("ann", Start::Resume);
    assert_eq!(multiplayer::ships_and_peers(&server.game(0).cx()).1.len(), 1);
    server.type_in(1, "\rpilots here\rhide me\r");
    server.leave(1);
    server.run(0.3);
    assert!(
        server.hub.find("ann").is_none()
            && multiplayer::ships_and_peers(&server.game(0).cx()).1.is_empty()
    );
    server.leave(0);
    let cy = server.arrive("cy", Start::At("void".parse().unwrap()));
    for keys in ["", "\rnews\r"] {
        let screen = server.type_in(cy, keys);
        assert!(screen.contains("bob came by") && !screen.contains("ann "), "{screen}");
    }
    let dee = server.arrive("dee", Start::At("void".parse().unwrap()));
    assert!(server.type_in(dee, "\rnews\r").contains("> bob came by"), "cy has not left");
}

#[test]
fn the_day_the_greeting_and_a_guests_note_are_shown_on_arrival_and_then_go() {
    let (mut server, universe) = (Server::with_store(), Universe::new(42));
    let date = time::Date::from_ordinal_date(2027, 31).unwrap();
    let (course, sight) = (
        Course::daily(&universe, date).map(|course| course.id),
        crate::places::Sight::of_the_day(&universe, date),
    );
    assert_ne!(sight, crate::places::Sight::of_the_day(&universe, date.next_day().unwrap()));
    server.add("ann?", "orbit");
    let day = Some(Day { date, course, yesterdays_course: None, sight });
    server.game(0).welcome(Welcome {
        server_name: Some("The Pier".into()),
        greeting: "Be kind".into(),
        day,
        is_for_guest: true,
    });
    server.run(1.0);
    server.assert_shows(0, &["The Pier", "Be kind", "Today's race", "Today's sight", "ssh-keygen"]);
    server.run(35.0);
    assert!(!server.game(0).text().contains("ssh-keygen"));
    server.type_in(0, "\rnews\rsight\r");
    server.assert_shows(0, &["autopilot"]);
    server.type_in(0, "\rnews\rrace\r");
    assert_eq!(server.game(0).flight().race().map(|race| race.course.id), course);
}

#[test]
fn the_operators_mute_of_a_guest_outlasts_a_change_of_name_and_spares_the_others() {
    let mut server = Server::new();
    for name in ["ann?", "bob?"] {
        server.add(name, "orbit");
    }
    server.hub.set_muted(HashSet::from(["127.0.0.1 bob".into()]));
    server.add("rob?", "orbit");
    server.add("cy", "orbit");
    let are_muted =
        [0, 1, 2, 3].map(|number| server.type_in(number, "'hello\r").contains("has muted you"));
    assert_eq!(are_muted, [false, true, true, false]);
    server.hub.set_muted(HashSet::new());
    server.type_in(2, "'sorry\r");
    server.assert_shows(0, &["~rob: sorry"]);
}
