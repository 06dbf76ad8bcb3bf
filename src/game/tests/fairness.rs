//! A record is earned by flying, on a clock that never stopped.

use glam::DVec3;

use super::exploring::pilot_game_at;
use super::server::Server;
use super::*;

/// A share code for a ship that will graze a star within ten seconds, and leave it again.
fn aimed_past_a_star() -> String {
    let mut game = game_at("0,0,0/0", 42);
    let radius = game.flight().nearest().unwrap().body.radius;
    game.sim_mut().apply(SimCommand::SetPosition(DVec3::new(-6.0, 1.3, 0.0) * radius));
    game.sim_mut().apply(SimCommand::SetVelocity(DVec3::X * radius));
    ShareCode::of(game.flight()).to_string()
}

fn has_record(game: &mut Game) -> bool {
    game.store_requests().iter().any(|request| matches!(request, StoreRequest::Record(..)))
}

#[test]
fn no_route_from_a_state_that_was_not_flown_to_leads_to_a_servers_record() {
    let code = aimed_past_a_star();
    let mut alone = pilot_game_at(&code, 42);
    alone.wait(15.0);
    assert!(has_record(&mut alone), "the code must set up a feat");

    let routes = ["", "\x7f\x1b[H\rfly from\r", "\rrewind\r", "\rrace\r\rleave the race\r"];
    for keys in routes {
        let mut server = Server::new();
        server.add("ann", &code);
        server.type_in(0, keys);
        server.game(0).act(|cx| cx.live.end_wait());
        server.run(15.0);
        assert!(!has_record(server.game(0)) && server.game(0).sim().helm().is_staged, "{keys:?}");
    }

    let mut server = Server::new();
    server.add("ann", &code);
    let ann = server.players[0].id;
    server.connect("bob", None, Start::Join(ann));
    server.game(1).act(|cx| cx.take_ship());
    let saved = server.game(0).play.live().saved().restore(Arc::clone(alone.universe()));
    assert!(server.game(1).sim().helm().is_staged && saved.helm().is_staged);
}

#[test]
fn a_staged_flight_may_earn_records_only_once_cruise_has_taken_away_the_speed_that_it_was_given() {
    let mut server = Server::new();
    server.add("ann", &aimed_past_a_star());
    server.add("bob", "orbit");
    server.type_in(0, "]");
    assert_eq!([0, 1].map(|number| server.game(number).sim().helm().is_staged), [true, false]);
    server.run(10.0);
    assert!(!server.game(0).sim().helm().is_staged);
}

#[test]
fn a_stopped_clock_makes_a_run_practice_and_a_busy_host_skips_none_of_its_ticks() {
    let mut game = pilot_game_at("race", 42);
    game.note_stopped_clock();
    game.advance_while(Duration::from_secs(4), || false);
    assert!(game.flight().time() == 4.0 && !game.text().contains("PRACTICE"));
    game.note_stopped_clock();
    assert!(game.text().contains("PRACTICE"));
}
