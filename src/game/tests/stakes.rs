//! Crashes and rewinds, the action list, the burn editor, docking and landing sites, by their keys.

use glam::UVec2;

use super::*;
use crate::flight::{Forecast, Manoeuvre, Ship, Waypoint};
use crate::term::MouseAction;

impl Game {
    /// Searches the action list, and chooses the first match.
    pub(super) fn choose_action(&mut self, search: &str) {
        self.tap(Key::Enter);
        self.keys(search);
        self.tap(Key::Enter);
        assert!(self.dialogs.top().is_none(), "{}", self.text());
    }

    /// A game in low orbit of a planet, with its moon targeted.
    pub(super) fn facing_a_moon() -> Self {
        let universe = Universe::new(42);
        let mut bodies =
            Sector::ORIGIN.outward(2).flat_map(|sector| universe.system(sector).bodies);
        let planet = bodies.find(|body| body.address.is_moon()).unwrap().address.parent().unwrap();
        let mut game = game_at(&planet.to_string(), 42);
        game.choose_action("target moon");
        game
    }
}

#[test]
fn a_crash_is_seen_from_outside_and_then_rewinds_ten_seconds_and_waits() {
    let mut game = game_at("surface:desert", 42);
    game.wait(15.0);
    game.keys("z");
    game.wait_while(0.01, |game| !game.sim().is_wrecked());
    let crash_time = game.flight().time();
    assert!(game.text().contains("Hit the ground of") && game.viewpoint().offset.length() > 20.0);
    game.wait(20.0);
    assert!((crash_time - game.flight().time() - 10.0).abs() < 0.6, "{}", game.flight().time());
    assert!(game.text().contains("paused") && game.viewpoint().has_cockpit);
    game.keys(" ");
    game.wait(30.0);
    assert!(game.flight().status() == Status::Flying && game.flight().time() > crash_time);
}

#[test]
fn a_wreck_with_no_past_starts_again_safely_nearby() {
    let mut game = game_at("surface:desert", 42);
    game.keys("z");
    game.wait_for("Hit the ground of", 30);
    game.cx().live.history = Default::default();
    game.wait(10.0);
    game.tap(Key::Enter);
    game.wait(600.0);
    assert!(game.text().contains("hovering") && game.flight().assist == Assist::On);
}

#[test]
fn a_burn_can_be_undone_long_after_it_and_the_plan_comes_back() {
    let mut game = Game::facing_a_moon();
    game.choose_action("plan transfer");
    let (plan, before) = (*game.flight().burn().unwrap(), game.conic().apoapsis().unwrap());
    game.keys("c");
    game.wait_for("Burn complete", 30);
    game.wait(200.0);
    assert!(game.conic().apoapsis().unwrap() > 3.0 * before);
    game.choose_action("undo");
    assert_eq!(game.flight().burn(), Some(&plan));
    assert!((game.conic().apoapsis().unwrap() / before - 1.0).abs() < 0.02);
}

#[test]
fn any_warp_ends_before_a_burn_with_the_nose_on_it() {
    let mut game = Game::facing_a_moon();
    game.choose_action("plan transfer");
    game.choose_action("warp");
    game.wait_while(0.01, |game| game.sim().helm().warp > 1);
    let burn = *game.flight().burn().unwrap();
    assert!((5.0..9.0).contains(&(burn.start() - game.flight().time())));
    game.wait(5.0);
    assert!(game.flight().ship.nose().angle_between(burn.remaining()) < 0.01);
}

#[test]
fn on_the_map_the_arrows_change_each_part_of_a_burn_and_its_path() {
    let mut game = Game::facing_a_moon();
    game.choose_action("by hand");
    let top = |game: &Game| {
        let (flight, planet) =
            (game.flight(), game.flight().surroundings().reference.unwrap().body.address);
        let height = |at: &Waypoint| {
            flight
                .neighbourhood()
                .body_state(planet, at.time)
                .unwrap()
                .height_of(at.seen_from(flight.sector()))
        };
        Forecast::planned(flight).path.iter().map(height).fold(0.0, f64::max)
    };
    let (low, time) = (top(&game), game.flight().burn().unwrap().time());
    (0..12).for_each(|_| game.tap(Key::Right));
    assert!(top(&game) > 1.5 * low);
    for key in [Key::Down, Key::Left, Key::Down, Key::Right, Key::Down, Key::Right] {
        game.tap(key);
    }
    let burn = game.flight().burn().unwrap();
    assert!(
        burn.parts().prograde > 6.0
            && burn.parts().normal < 0.0
            && burn.parts().radial > 0.0
            && burn.time() > time
    );
}

#[test]
fn a_search_of_the_action_list_finds_any_world_of_the_system_by_name() {
    let mut game = game_at("orbit", 42);
    let sector = game.flight().nearest().unwrap().body.address.sector;
    for body in Universe::new(42).system(sector).bodies {
        game.choose_action(&format!("target {}", body.name.to_lowercase()));
        assert_eq!(game.sim().target().unwrap().world().unwrap().address, body.address);
    }
}

#[test]
fn a_planned_burn_sport_mode_and_a_docked_ship_survive_a_save() {
    let resumed = |game: &Game| {
        let json = serde_json::to_string(&SavedFlight::new(game.sim(), false)).unwrap();
        serde_json::from_str::<SavedFlight>(&json).unwrap().restore(Arc::new(Universe::new(42)))
    };
    let mut game = Game::facing_a_moon();
    game.sim_mut().apply(SimCommand::Plan(Manoeuvre::Transfer));
    game.choose_action("sport");
    assert!(game.flight().burn().is_some() && game.flight().assist == Assist::Sport);
    assert_eq!(resumed(&game).flight().snapshot(), game.flight().snapshot());

    let mut game = game_at("station", 42);
    game.keys("l");
    game.wait_for("docked", 90);
    game.wait(5.0);
    let shared = ShareCode::of(game.flight()).open(Arc::new(Universe::new(42)));
    *game.sim_mut() = resumed(&game);
    game.wait(600.0);
    assert!(
        matches!(game.flight().status(), Status::Docked(_))
            && shared.status() == game.flight().status()
    );
    game.keys("w");
    game.wait(10.0);
    assert!(game.text().contains("at a port") && game.speed() < 0.1);
}

#[test]
fn a_port_lets_a_fast_ship_bounce_and_wrecks_a_very_fast_one() {
    for (closing, outcome) in [(2.0, "docked"), (6.0, "at a port"), (15.0, "Hit the station")] {
        let mut game = game_at("station", 42);
        let port = game.flight().surroundings().port.unwrap();
        let ship = Ship::new(
            port.berth + port.outward() * 3.0,
            port.velocity - port.outward() * closing,
            port.axes,
        );
        game.sim_mut().flight_mut().relocate(ship);
        game.keys("z");
        game.wait(2.0);
        assert!(game.text().contains(outcome), "{}", game.text());
    }
}

#[test]
fn the_autopilot_lands_on_a_site_picked_with_the_arrows() {
    let mut game = game_at("orbit:desert", 42);
    game.choose_action("site");
    let first = game.sim().target().unwrap().pose(game.flight()).position;
    (0..20).for_each(|_| game.tap(Key::Left));
    let site = game.sim().target().unwrap().clone();
    assert!(site.pose(game.flight()).position.distance(first) > site.world().unwrap().radius);
    game.keys("l");
    game.wait_for("landed", 300);
    assert!(site.range(game.flight()) < 100.0, "{}", site.range(game.flight()));
}

#[test]
fn in_the_action_list_letters_only_search_and_the_mouse_chooses() {
    let mut game = game_at("orbit", 42);
    game.tap(Key::Enter);
    game.keys("j");
    assert!(game.text().contains(" j_ "), "{}", game.text());
    game.keys("\x7fsport");
    let row = game.text().lines().position(|line| line.contains("Sport mode")).unwrap();
    assert!(game.wants_mouse());
    game.input(Input::Mouse(MouseAction::Click, UVec2::new(30, row as u32)));
    assert_eq!(game.flight().assist, Assist::Sport);

    game.keys("m");
    game.input(Input::Mouse(MouseAction::Click, UVec2::new(42, 13)));
    assert!(game.sim().target().unwrap().is_grounded());
}
