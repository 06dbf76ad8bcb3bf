//! What a wing or a watcher shares: races, trips, instruments, clips, and a restart of the server.

use super::server::Server;
use super::*;
use crate::flight::{Conic, Target};

fn highest_point(sim: &Simulation) -> f64 {
    let world = sim.flight().surroundings().reference.unwrap();
    let (outward, velocity) =
        (sim.flight().ship.position - world.position, sim.flight().ship.velocity - world.velocity);
    let semi_major_axis =
        1.0 / (2.0 / outward.length() - velocity.length_squared() / world.body.mu);
    semi_major_axis * (1.0 + Conic::new(&sim.flight().ship, &world).eccentricity())
}

#[test]
fn a_wing_starts_a_race_side_by_side_and_is_together_again_whoever_leaves_it_first() {
    for order in [[0, 1], [1, 0]] {
        let mut server = Server::with_wing("orbit");
        server.type_in(0, "\rrace thr\r");
        server.run(1.0);
        let [bob, ann] = [0, 1].map(|number| server.game(number).nearest_ship());
        assert!(bob.x > 8.0 && ann.x < -8.0 && bob.z.abs() < 1.0, "{bob} and {ann}");
        server.run(5.0);
        for number in order {
            server.type_in(number, "\rleave the race\r");
            server.run(2.0);
        }
        server.run(10.0);
        assert!(server.greatest_gap(1, 3.0) < 60.0, "{order:?}");
        server.assert_shows(1, &["formation", "wing"]);
    }
}

#[test]
fn a_watcher_sees_a_racers_gates_and_time_and_is_announced_as_one() {
    let mut server = Server::new();
    server.add("ann", "race");
    server.connect("bob", None, Start::Watch(server.players[0].id));
    server.assert_shows(0, &["has come to watch"]);
    server.run(6.0);
    server.assert_shows(1, &["watching", "RACE", "Time", "Gate"]);
    let clocks = [server.game(0).flight().time(), server.game(1).shown_sim().flight().time()];
    assert!((clocks[0] - clocks[1]).abs() < 0.1, "{clocks:?}");
}

#[test]
fn a_watcher_sees_the_true_orbit_under_warp_and_in_a_pause() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    server.connect("bob", None, Start::Watch(server.players[0].id));
    for keys in [".....", "p"] {
        server.type_in(0, keys);
        let (mut highest, mut error) = (Vec::new(), 0.0_f64);
        server.run_watching(2.0, |number, game| {
            let point = highest_point(game.shown_sim());
            match number {
                0 => highest.push(point),
                _ if highest.len() > 4 => {
                    error = error.max(
                        highest
                            .iter()
                            .map(|true_one| (true_one - point).abs())
                            .fold(f64::MAX, f64::min),
                    )
                }
                _ => {}
            }
        });
        assert!(error < 1.0 && server.game(0).sim().helm().warp >= 100, "{error} m");
    }
}

#[test]
fn a_follower_has_the_leaders_target_and_time_of_arrival() {
    let mut server = Server::with_wing("orbit");
    server.type_in(0, "\tc");
    server.run(6.0);
    let targets = [0, 1].map(|number| server.game(number).sim().target().map(Target::saved));
    assert_eq!(targets[0], targets[1]);
    let arrival = server.game(0).sim().arrival_time().unwrap();
    let trip = multiplayer::leaders_trip(&server.game(1).cx()).unwrap();
    assert!((trip.arrival_time.unwrap() - arrival).abs() < 0.5);
}

#[test]
fn a_clip_shows_a_friend_where_they_were_seen_with_no_server() {
    let mut server = Server::with_wing("surface");
    server.type_in(0, "wwwww");
    let mut seen = Vec::new();
    for keys in ["\x1b[D", "\x1b[A", "\x1b[C"] {
        server.type_in(0, keys);
        server.run_watching(3.0, |number, game| {
            if number == 1 {
                seen.push((game.flight().ticks(), game.nearest_ship()));
            }
        });
    }
    let file = server.game(1).track_file().unwrap();
    let track = crate::track::parse_file(&file).unwrap().track;
    let clip = Clip { ticks: track.end() - 960..track.end() - 60, track, camera: None, speed: 1.0 };
    let mut replay = Game::replaying(clip, SETTINGS, Window::new(Window::STANDARD, None)).unwrap();
    assert!(replay.text().contains("ann"), "{}", replay.text());
    let mut compared = 0;
    while replay.is_running_by_itself() {
        replay.tick();
        let flight = replay.shown_sim().flight().clone();
        if let Some((_, truth)) = seen.iter().find(|(ticks, _)| *ticks == flight.ticks()) {
            let shown =
                multiplayer::ships_and_peers(&replay.cx()).0[0].position - flight.ship.position;
            assert!((flight.ship.attitude.inverse() * shown).distance(*truth) < 0.5);
            compared += 1;
        }
    }
    assert!(compared > 100);
}

#[test]
fn after_a_restart_a_wing_is_where_it_was_whoever_comes_back_first_and_home_still_waits() {
    for order in [["ann", "bob"], ["bob", "ann"]] {
        let mut server = Server::with_store();
        server.connect("ann", Some("ann"), Start::At("surface".parse().unwrap()));
        server.connect("bob", Some("bob"), Start::At("void".parse().unwrap()));
        let home = server.game(1).flight().sector();
        server.type_in(1, "\r\r\r\r");
        server.run(5.0);
        server.restart();
        let [first, second] = order.map(|name| server.connect(name, Some(name), Start::Resume));
        let (ann, bob) = if order[0] == "ann" { (first, second) } else { (second, first) };
        server.run(8.0);
        server.assert_shows(bob, &["formation", "wing", "Following ann"]);
        assert!(
            server.greatest_gap(bob, 2.0) < 60.0
                && server.game(ann).cx().others().unwrap().leader().is_none()
        );
        server.game(bob).act(dialogs::home_rows::go_home);
        assert_eq!(server.game(bob).flight().sector(), home);
    }
}

#[test]
fn joining_a_friend_in_the_same_orbit_keeps_your_own_flight() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    server.run(60.0);
    server.add("bob", "orbit");
    server.run(1.0);
    let range = server.game(1).nearest_ship().length();
    assert!(range > 3e3, "{range} m");
    server.type_in(1, "\rann:\r\r");
    server.run(90.0);
    assert!(server.greatest_gap(1, 3.0) < 60.0);
    assert!(!server.game(1).text().contains("away from home"));
}

#[test]
fn a_line_of_chat_waits_behind_a_menu() {
    let mut server = Server::with_wing("orbit");
    server.type_in(1, "\r");
    server.type_in(0, "'hello there\r");
    server.run(40.0);
    server.type_in(1, "\x1b");
    server.run(1.0);
    server.assert_shows(1, &["hello there"]);
}

#[test]
fn a_wings_race_has_a_winner_and_marks_a_run_that_does_not_count() {
    let mut server = Server::with_store().and_wing("orbit");
    server.type_in(0, "\rrace thr\r");
    server.run(1.0);
    server.type_in(1, "s");
    let times = [0, 1].map(|number| {
        let time = server.game(number).race_by_hand().unwrap();
        server.run(0.2);
        if number == 0 {
            server.assert_shows(0, &["bob is still racing"]);
            server.assert_shows(1, &["ann finished in"]);
        }
        time
    });
    assert!(times[0] < times[1]);
    let margin = crate::ui::format_race_time(times[1] - times[0]);
    server.assert_shows(0, &[&format!("You won by {margin} s"), "starts the wing again"]);
    server.assert_shows(1, &[&format!("ann won, {margin} s ahead"), "A rematch is up to ann"]);
    server.run(1.5);
    for number in [0, 1] {
        let board = features::races::standings(&server.game(number).cx()).leaders;
        assert_eq!(board, [("ann".into(), times[0]), ("bob".into(), times[1])]);
    }

    // A member who has set off alone is called back. Each has only their own ghost, since the other is there in person.
    server.type_in(1, "\x7f");
    server.run(3.0);
    assert!(!server.game(1).flight().is_counting_down());
    server.type_in(0, "\x7f");
    server.run(1.0);
    for number in [0, 1] {
        server.assert_shows(number, &["Start in"]);
        let ghosts = features::races::ghost_ships(&mut server.game(number).cx());
        assert_eq!(ghosts.len(), 1);
    }
    server.type_in(1, "\rlet the pace\r");
    server.run(5.0);
    server.assert_shows(0, &["practice"]);
}
