//! Pilots who meet: seeing each other, wings, following, chat, hiding and watching.

use glam::DVec3;

use super::server::Server;
use super::*;

impl Game {
    /// In our own ship's axes.
    pub(super) fn nearest_ship(&mut self) -> DVec3 {
        let ship = self.flight().ship;
        ship.attitude.inverse() * (self.nearest_ship_position() - ship.position)
    }

    fn nearest_ship_position(&mut self) -> DVec3 {
        multiplayer::ships_and_peers(&self.cx()).1[0].position
    }

    fn is_led(&self) -> bool {
        self.play.others.as_ref().unwrap().leader().is_some()
    }
}

#[test]
fn pilots_with_different_clocks_see_each_other_on_the_ground_in_orbit_in_a_belt_and_at_a_station() {
    for place in ["surface", "belt", "station", "void", "sunrise"] {
        let mut server = Server::new();
        server.add("ann", place);
        server.type_in(0, " ");
        server.run(3.0);
        server.game(0).sim_mut().apply(SimCommand::SetClock(500_000));
        server.add("bob", place);
        server.type_in(1, " ");
        server.run(2.0);
        assert!(
            server.greatest_gap(1, 1.0) < 400.0 && server.greatest_gap(0, 1.0) < 400.0,
            "{place}"
        );
        assert_eq!(server.game(1).other_ships_in_sight(), 1, "{place}");
        server.assert_shows(0, &["bob is flying here too", "PILOTS"]);
    }
}

impl Game {
    fn other_ships_in_sight(&mut self) -> usize {
        let cx = self.cx();
        multiplayer::ships_and_peers(&cx).0.len()
    }
}

/// The pace ship flies the same line every time, so its ghost gives the true position.
#[test]
fn at_a_hundred_metres_a_second_another_ship_jitters_by_less_than_half_a_metre() {
    for max_gap in [0.045, 0.2] {
        let mut server = Server::with_wing("race:canyon");
        for number in 0..2 {
            server.players[number].max_gap = max_gap;
            server.game(number).send("\x7f");
            server
                .game(number)
                .sim_mut()
                .apply(SimCommand::EngageAutopilot(crate::flight::Task::Race));
        }
        server.players[1].max_gap = 0.033;
        server.run(12.0);
        let (mut seen, mut truth) = (Vec::new(), Vec::new());
        let course = Arc::clone(&server.game(0).flight().race().unwrap().course);
        let on_course = |game: &Game, point: DVec3| {
            let (origin, rotation) =
                course.frame(game.flight().neighbourhood(), game.flight().time()).unwrap();
            rotation.inverse() * (point - origin)
        };
        let mut pace = features::races::fly_pace_ship(
            Arc::clone(server.game(0).universe()),
            Arc::clone(&course),
        )
        .unwrap();
        let [ann, bob] = [0, 1].map(|number| {
            server.players[number].game.flight().time() - server.players[number].advanced_to
        });
        // Bob does not steer, so penalties move his flight's clock. His real one is steady.
        let penalties =
            server.game(1).flight().ticks() as i64 - server.game(1).play.clock.ticks() as i64;
        let lead = ((ann - bob) / crate::flight::TICK).round() as i64 + penalties;
        server.run_watching(25.0, |number, game| {
            if number == 1 {
                let real =
                    pace.flight_at(game.play.clock.ticks().saturating_add_signed(lead)).unwrap();
                let (origin, rotation) = course.frame(real.neighbourhood(), real.time()).unwrap();
                assert!(real.speed() > 85.0);
                truth.push(rotation.inverse() * (real.ship.position - origin));
                let position = game.nearest_ship_position();
                seen.push(on_course(game, position));
            }
        });
        let errors = Vec::from_iter(seen.iter().zip(&truth).map(|(seen, truth)| *seen - *truth));
        let jitter = errors.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
        println!("turns of up to {max_gap} s: {jitter:.3} m");
        assert!(jitter < 0.5, "{jitter}");
    }
}

#[test]
fn a_pilot_who_joins_is_just_behind_on_the_leaders_clock_and_shares_its_warp() {
    let mut server = Server::with_wing("orbit");
    assert!((10.0..25.0).contains(&-server.game(1).nearest_ship().z));
    server.assert_shows(1, &["formation  wing  away from home", "Following ann"]);
    server.assert_shows(0, &["bob has joined the wing"]);
    assert!(server.type_in(1, ".").contains("leader sets the warp"));
    assert!(server.type_in(0, "...").contains("warp 30x"));
    assert!(server.greatest_gap(1, 10.0) < 40.0 && server.greatest_gap(0, 1.0) < 40.0);
    server.type_in(0, ",,,");
    server.run(1.0);
    let [ann, bob] = [0, 1].map(|number| server.game(number).flight().time());
    assert!(ann > 300.0 && (ann - bob).abs() < 0.5, "{ann} {bob}");
    server.type_in(1, "\x1b[D");
    assert!(
        server.game(1).flight().is_in_orbit() && server.game(1).play.live().following().is_none()
    );
}

#[test]
fn a_wing_crosses_to_another_star_and_goes_on_when_its_leader_drops_out() {
    let mut server = Server::with_wing("orbit");
    server.add("cy", "void");
    server.type_in(2, "\r\r\r\r");
    server.run(3.0);
    // Bob is flying by himself when the cruise begins.
    server.type_in(1, "\x1b[D");
    let home = server.game(0).flight().sector();
    server.type_in(0, "\x1b[Z\x1b[Z\x1b[Z");
    let star = server.game(0).sim().target().unwrap().clone();
    assert!(star.sector() != home && star.as_body().is_some());
    server.type_in(0, "c");
    server.run(8.0);
    assert!(server.greatest_gap(1, 5.0) < 60.0);
    // A menu holds nobody up.
    server.type_in(0, "\x1b");
    let before = star.range(server.game(1).flight());
    assert!(
        server.greatest_gap(2, 3.0) < 60.0 && star.range(server.game(1).flight()) < before - 1e4
    );
    server.disconnect(0);
    server.run(90.0);
    assert!(
        star.is_reached(server.game(0).flight()) && server.greatest_gap(1, 1.0) < 40.0,
        "{}",
        server.game(1).text()
    );
}

#[test]
fn a_follower_flies_to_a_far_pilot_and_lands_beside_them() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    server.add("bob", "station");
    server.type_in(1, "\r\r\rfly\r");
    server.type_in(0, "l");
    server.run(200.0);
    for number in 0..2 {
        server.assert_shows(number, &["landed"]);
    }
    assert!((8.0..40.0).contains(&server.greatest_gap(1, 1.0)));
    server.type_in(0, "wwww");
    server.run(15.0);
    assert!(
        server.greatest_gap(1, 5.0) < 60.0 && server.game(1).flight().status() == Status::Flying
    );
}

#[test]
fn a_leader_who_crashes_stalls_or_jumps_does_nothing_of_the_kind_to_the_wing() {
    let mut server = Server::with_wing("surface");
    server.type_in(0, "\rsport\rwwwwwwwwww");
    server.run(5.0);
    server.type_in(0, &"\x1b[B".repeat(8));
    server.run_watching(30.0, |number, game| assert!(number == 0 || !game.sim().is_wrecked()));
    assert!(server.game(0).play.live().is_waiting_for_key() && !server.game(1).is_led());

    let mut server = Server::with_wing("orbit");
    server.players[0].next_turn += 1e3;
    let before = server.game(1).flight().time();
    server.run(6.0);
    assert!(server.game(1).flight().time() > before + 5.9);
    server.assert_shows(1, &["The leader has stopped. You lead"]);

    let mut server = Server::new();
    server.add("ann", "orbit");
    server.add("bob", "orbit");
    server.add("cy", "void");
    server.type_in(1, "\r\r\rfly\r");
    server.run(8.0);
    let (cy, home) = (server.players[2].id, server.game(1).flight().sector());
    server.game(0).act(|cx| multiplayer::join_from_afar(cy, cx));
    server.run(1.0);
    assert!(server.game(1).flight().sector() == home && server.game(0).flight().sector() != home);
}

#[test]
fn a_wing_starts_a_race_at_one_moment() {
    let mut server = Server::with_wing("orbit");
    server.type_in(0, "\rrace\r");
    server.run(4.0);
    let [ann, bob] = [0, 1].map(|number| {
        let player = &server.players[number];
        (
            player.game.flight().race().unwrap().progress,
            player.game.flight().time() - player.advanced_to,
        )
    });
    assert!(
        ann.0.course == bob.0.course && !bob.0.is_void && (ann.1 - bob.1).abs() < 0.03,
        "{ann:?} {bob:?}"
    );
}

#[test]
fn chat_reaches_its_audience_as_plain_text_and_never_flies_the_ship() {
    let mut server = Server::with_wing("orbit");
    server.add("near", "orbit");
    server.add("far", "void");
    server.type_in(0, "'wwwzp l\r'\tclose by\r'\t\tall \u{202e}of\u{9b} you\r");
    let screens = [1, 2, 3].map(|number| server.game(number).text());
    let heard = |text: &str| screens.each_ref().map(|screen| screen.contains(text));
    assert_eq!(
        (heard("ann to wing: wwwzp l"), heard("close by"), heard("ann: all of")),
        ([true, false, false], [true, true, false], [true; 3])
    );
    let ann = server.game(0);
    assert!(
        ann.sim().helm().throttle == 0.0
            && ann.flight().assist == Assist::On
            && ann.play.live().pause == play::Pause::Running
            && ann.sim().helm().autopilot().is_none()
    );

    assert!(server.type_in(3, &"'flood\r".repeat(8)).contains("too fast"));
    server.type_in(1, "\r");
    server.type_in(1, "pilots\rfar\rmute\r");
    server.run(10.0);
    server.type_in(3, &format!("'{}\r", "x".repeat(500)));
    assert!(!server.type_in(1, "'").contains("far:"));
    assert_eq!(
        server.type_in(2, "").matches('x').count() / 10,
        crate::multiplayer::MAX_LINE_COLUMNS / 10
    );
}

#[test]
fn a_ping_marks_the_ground_ahead_and_a_friend_can_fly_there() {
    let mut server = Server::with_wing("orbit");
    server.type_in(0, "\rping\r");
    server.type_in(1, "\rfly to the ping\r");
    let spot = server.game(1).sim().target().unwrap().clone();
    assert!(spot.name() == "the ping" && server.game(1).sim().helm().autopilot().is_some());
}

#[test]
fn no_call_sign_is_taken_twice_and_none_can_act_in_a_shell() {
    let mut server = Server::with_store();
    for name in ["ann", "ANN", "ann?", "~ann", "$(id)'"] {
        server.add(name, "void");
    }
    let badges = Vec::from_iter(
        server.hub.listed().map(|pilot| (pilot.badge.call_sign.clone(), pilot.badge.shell_word())),
    );
    let expected = [
        ("ann", "ann"),
        ("ANN-2", "ANN-2"),
        ("~ann", "\"~ann\""),
        ("ann-3", "ann-3"),
        ("id)'", "+5"),
    ];
    assert_eq!(badges, expected.map(|(call_sign, word)| (call_sign.to_owned(), word.to_owned())));
    for (typed, number) in [("Ann", 0), ("~ann", 2), ("+5", 4)] {
        assert_eq!(server.hub.find(typed).unwrap().badge.id, server.players[number].id);
    }
    assert!(server.type_in(0, "/").contains("ssh -t host join ann"));
}

#[test]
fn watching_shows_the_other_flight_and_leaves_ones_own_as_it_was() {
    let mut server = Server::new();
    server.add("ann", "surface");
    server.add("bob", "orbit");
    server.type_in(1, "\r\r\rwatch\r");
    let before = server.game(1).flight().snapshot();
    server.type_in(1, "wwil");
    server.assert_shows(1, &["watching"]);
    assert!(
        (server.game(1).shown_altitude() - server.game(0).shown_altitude()).abs() < 1.0
            && server.game(1).flight().snapshot() == before
    );
    server.disconnect(0);
    server.run(1.0);
    assert!(server.game(0).play.stage.is_live());
}

impl Game {
    fn shown_altitude(&self) -> f64 {
        let flight = self.shown_sim().flight();
        flight.nearest().unwrap().altitude_of(flight.ship.position, flight.time())
    }
}

#[test]
fn a_stranger_who_joins_cannot_lead_unpause_or_move_the_pilot_whom_they_joined() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    server.type_in(0, "\x1b");
    let before = server.game(0).flight().snapshot();
    server.add("bob", "void");
    server.type_in(1, "\r\r\r\r");
    server.run(7.0);
    server.type_in(1, "\x1b[D\rrace\r");
    server.run(2.0);
    assert!(
        server.game(0).flight().snapshot() == before && server.game(1).flight().race().is_some()
    );
    server.type_in(0, "\x1b");
    assert!(!server.game(0).is_led() && server.game(1).is_led());
}

#[test]
fn a_line_stays_open_when_the_wing_starts_a_race_and_going_home_leaves_the_wing() {
    let mut server = Server::with_wing("orbit");
    server.type_in(1, "'wait");
    server.type_in(0, "\rrace\r");
    assert!(
        server.type_in(1, " for me").contains("wait for me_")
            && server.game(1).flight().race().is_some()
    );
    for keys in ["\r", "\x1b", "back to my\r"] {
        server.type_in(1, keys);
    }
    server.run(1.0);
    assert!(server.game(1).flight().time() < 10.0 && !server.game(1).is_led());
}

#[test]
fn two_pilots_in_formation_each_see_the_other_and_both_lists_stay_in_the_panels() {
    for place in ["orbit", "surface"] {
        let mut server = Server::with_wing(place);
        server.game(0).send("u\r");
        server.run(12.0);
        for (number, other) in [(0, "bob"), (1, "ann")] {
            let game = server.game(number);
            let (view, way) =
                (game.viewpoint(), game.nearest_ship_position() - game.flight().ship.position);
            assert!(
                (view.attitude * DVec3::NEG_Z).angle_between(way) < 0.02,
                "{place}:\n{}",
                game.text()
            );
            game.assert_panels_show(&["PILOTS", other, "WORLDS"].map(String::from));
        }
        server.game(0).assert_panels_show(&["SIGNAL".into()]);
    }
}
