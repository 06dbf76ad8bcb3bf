//! Targets, aids, warp, the map and the autopilot, by their keys.

use glam::{DVec3, UVec2};

use super::*;
use crate::flight::{Conic, ConicOutcome, MAX_WARP, Ship, Target, facing};
use crate::term::MouseAction;
use crate::ui::DialogView;
use crate::universe::{Address, Body};

impl Game {
    pub(super) fn keys(&mut self, keys: &str) {
        for key in keys.chars() {
            self.send(&key.to_string());
            self.wait(0.25);
        }
    }

    pub(super) fn conic(&self) -> Conic {
        Conic::new(&self.flight().ship, &self.flight().surroundings().reference.unwrap())
    }

    fn target(&self) -> Address {
        self.sim().helm().target.as_ref().and_then(Target::as_body).unwrap().address
    }

    pub(super) fn speed(&self) -> f64 {
        self.flight().speed()
    }

    /// Waits in steps of a quarter second, as a person might watch.
    pub(super) fn wait_until(&mut self, what: &str, is_so: impl Fn(&mut Self) -> bool) {
        let is_in_time = (0..2400).any(|_| {
            self.wait(0.25);
            is_so(self)
        });
        assert!(is_in_time, "never {what}:\n{}", self.text());
    }

    /// The figure beside a label on the screen, in metres or seconds.
    pub(super) fn figure(&mut self, label: &str) -> Option<f64> {
        let text = self.text();
        let mut words = text.split_once(&format!(" {label}  "))?.1.split_whitespace();
        let (number, unit) = (words.next()?.parse::<f64>().ok()?, words.next()?);
        Some(number * if unit.starts_with("km") { 1e3 } else { 1.0 })
    }
}

fn bodies() -> impl Iterator<Item = Body> {
    let universe = Universe::new(42);
    Sector::ORIGIN.outward(3).flat_map(move |sector| universe.system(sector).bodies)
}

/// A game with the ship in a circular orbit of this radius, in the plane of the body's own.
fn game_in_circular_orbit(body: &Body, outward: DVec3) -> Game {
    let mut game = game_at(&body.address.to_string(), 42);
    let state = game.flight().surroundings().reference.unwrap();
    let velocity =
        body.orbital_axis().cross(outward).normalize() * (body.mu / outward.length()).sqrt();
    let ship =
        Ship::new(state.position + outward, state.velocity + velocity, facing(velocity, outward));
    game.sim_mut().flight_mut().relocate(ship);
    game
}

#[test]
fn a_flight_ends_in_the_same_state_at_1x_and_at_top_warp() {
    let (mut slow, mut fast) = (game_at("orbit", 42), game_at("orbit", 42));
    (0..6).for_each(|_| _ = fast.key_event(Key::Char('.'), KeyEventType::Press));
    fast.wait(2.0);
    slow.wait(2.0 * f64::from(MAX_WARP));
    assert!(fast.text().contains("warp 1000x"));
    assert_eq!(
        (fast.flight().time(), fast.flight().ship),
        (slow.flight().time(), slow.flight().ship)
    );

    for (game, warps) in [(&mut slow, ""), (&mut fast, "......")] {
        for key in "l".chars().chain(warps.chars()) {
            game.key_event(Key::Char(key), KeyEventType::Press);
        }
        game.wait_while(0.001, |game| game.sim().helm().autopilot().is_some());
    }
    assert_eq!(
        (fast.flight().time(), fast.flight().ship),
        (slow.flight().time(), slow.flight().ship)
    );
    assert!(
        fast.text().contains("landed") && fast.sim().helm().warp == 1,
        "touchdown must drop the warp"
    );
}

#[test]
fn a_high_orbit_keeps_its_shape_under_warp_and_across_a_change_of_reference_body() {
    for moon in bodies().filter(|body| body.address.moon == 1).take(4) {
        let planet =
            bodies().find(|body| body.address == Address { moon: 0, ..moon.address }).unwrap();
        // It starts in the fringe of the moon's reach, and draws ahead out of it.
        let to_moon = moon.orbit.as_ref().unwrap().at(0.0).position;
        let radius = to_moon.length() - 0.97 * moon.reach;
        let mut game = game_in_circular_orbit(&planet, to_moon.normalize() * radius);
        game.keys("......");
        let (mut references, period) =
            (vec![moon.address], std::f64::consts::TAU * (radius.powi(3) / planet.mu).sqrt());
        assert_eq!(
            game_in_circular_orbit(&planet, to_moon.normalize() * radius)
                .flight()
                .surroundings()
                .reference
                .unwrap()
                .body,
            &moon
        );
        game.wait_while(0.05, |game| {
            game.key_event(Key::Char('.'), KeyEventType::Press);
            let centre = game
                .flight()
                .neighbourhood()
                .body_state(planet.address, game.flight().time())
                .unwrap()
                .position;
            let stray = centre.distance(game.flight().ship.position) / radius - 1.0;
            // The star's tide flexes any orbit, by the cube of its size.
            assert!(
                stray.abs() < 0.02 + 2.0 * (radius / planet.reach).powi(3),
                "{stray} around {}",
                planet.address
            );
            references.push(game.flight().surroundings().reference.unwrap().body.address);
            game.flight().time() < 2.0 * period
        });
        assert!(references.contains(&planet.address) && game.sim().helm().warp == MAX_WARP);
    }
}

#[test]
fn warp_falls_as_danger_nears_and_any_flight_key_ends_it() {
    let mut game = game_at("orbit:barren", 42);
    game.keys(" ");
    game.wait(10.0);
    game.keys("z");
    let mut real_seconds_at_1x = 0.0;
    game.wait_while(0.05, |game| {
        real_seconds_at_1x += if game.sim().helm().warp == 1 { 0.05 } else { 0.0 };
        game.key_event(Key::Char('.'), KeyEventType::Press);
        game.flight().status() == Status::Flying
    });
    assert!(real_seconds_at_1x > 8.0 && game.flight().time() > 40.0, "{real_seconds_at_1x}");

    let mut game = game_at("orbit", 42);
    game.keys("....");
    assert_eq!(game.sim().helm().warp, 100);
    game.keys("q");
    assert_eq!(game.sim().helm().warp, 1);
}

#[test]
fn entering_a_system_at_full_cruise_never_ends_inside_a_star_or_planet() {
    let mut rng = Rng::from_seed(3);
    for (body, assist) in bodies().take(36).zip([Assist::On, Assist::Off].into_iter().cycle()) {
        let mut game = game_at(&body.address.to_string(), 42);
        let centre = game.flight().surroundings().reference.unwrap().position;
        let from = rng.direction() * 2e7;
        game.sim_mut().flight_mut().relocate(Ship::new(
            centre + from,
            from * -rng.range(0.0..0.5),
            facing(-from, DVec3::Y),
        ));
        game.sim_mut().apply(SimCommand::SetAssist(assist));
        game.sim_mut().apply(SimCommand::SetCruise(true));
        // Aimed anywhere from dead centre to just past the limb.
        let aside =
            from.any_orthonormal_vector() * body.radius * rng.pick(&[0.0, 0.0, 0.7, 1.0, 1.07]);
        for _ in 0..6000 {
            if let Some(state) =
                game.flight().neighbourhood().body_state(body.address, game.flight().time())
            {
                let attitude =
                    facing(state.position + aside - game.flight().ship.position, aside + 1.0);
                game.sim_mut().flight_mut().ship.attitude = attitude;
            }
            game.wait(if game.flight().is_cruising() { 0.01 } else { 0.0 });
        }
        game.keys(if game.flight().is_cruising() { " " } else { "" });
        game.wait(120.0);
        assert_eq!(game.flight().status(), Status::Flying, "{}", body.address);
    }
}

#[test]
fn two_keys_reach_any_dot_in_the_sky() {
    let mut rng = Rng::from_seed(1);
    for (seed, place) in (0..).zip(["orbit", "surface", "reef", "rings", "belt", "void", "0,0,0"]) {
        let mut game = game_at(place, seed);
        let (home, universe) =
            (game.flight().sector(), game.flight().neighbourhood().universe().clone());
        let stars: Vec<_> = home
            .outward(5)
            // Stars fade out of the sky at eight sectors.
            .filter(|&sector| home.metres_to(sector).length() < 6.0 * crate::universe::SECTOR_SIZE)
            .filter_map(|sector| Target::body(&universe, Address::star(sector)))
            .collect();
        let is_picked = |game: &mut Game, star: &Target| {
            game.sim_mut().flight_mut().ship.attitude =
                facing(star.pose(game.flight()).position - game.flight().ship.position, DVec3::Y);
            game.key_event(Key::Char('x'), KeyEventType::Press);
            game.key_event(Key::Char('t'), KeyEventType::Press);
            game.sim().helm().target.as_ref() == Some(star)
        };
        // A star can be pointed at unless a nearer body's disc covers it.
        let is_covered = |game: &Game, star: &Target| {
            let (flight, ship) = (game.flight(), game.flight().ship.position);
            let to_star = star.pose(flight).position - ship;
            let mut bodies = flight
                .neighbourhood()
                .systems()
                .iter()
                .flat_map(|placed| placed.locate_all(flight.time()));
            bodies.any(|other| {
                let to_other = other.position - ship;
                let angular_radius = (other.body.radius / to_other.length()).min(1.0).asin();
                to_other.length() < 0.999 * to_star.length()
                    && to_other.angle_between(to_star) < angular_radius
            })
        };
        let visible: Vec<_> = stars.iter().filter(|star| !is_covered(&game, star)).collect();
        let visible: Vec<_> = (0..12).map(|_| rng.pick(&visible)).collect();
        for star in visible.iter().rev() {
            assert!(is_picked(&mut game, star), "{} from {place}", star.name());
        }
        game.keys("c");
        game.wait_until("arrived", |game| game.sim().helm().autopilot().is_none());
        game.wait(200.0);
        assert!(
            visible[0].is_reached(game.flight()) && game.text().contains("hovering"),
            "from {place}"
        );
    }
}

#[test]
fn the_autopilot_says_what_it_is_doing_and_yields_to_any_flight_key() {
    let letters = "wsadrfqex h1".chars().map(Key::Char);
    for (key, seconds) in letters
        .chain([Key::Up, Key::Down, Key::Left, Key::Right])
        .zip([6.0, 16.0, 50.0, 80.0].repeat(4))
    {
        let mut game = game_at("orbit", 7);
        game.tap(Key::Tab);
        game.keys("l");
        game.wait(seconds);
        let text = game.text();
        assert!(text.contains("autopilot: ") && !text.contains("Arrive         -"), "{text}");
        game.tap(key);
        assert!(!game.text().contains("autopilot: "), "{key:?}");
        game.wait(60.0);
        assert!(
            !matches!(game.flight().status(), Status::Crashed(..)),
            "{key:?} after {seconds} s"
        );
    }
    let mut game = game_at("0,0,0", 42);
    game.keys("l");
    assert!(game.text().contains("is a star, with no ground"));
}

#[test]
fn holds_keep_the_nose_on_their_direction_with_assist_or_without() {
    for keys in ["", "z"] {
        let mut game = game_at("0,0,0/2", 42);
        game.tap(Key::Tab);
        game.keys(keys);
        for key in "1234".chars() {
            game.tap(Key::Char(key));
            game.wait(40.0);
            let (ship, state) =
                (game.flight().ship, game.flight().surroundings().reference.unwrap());
            let (travel, up) =
                (ship.velocity - state.velocity, (ship.position - state.position).normalize());
            let wanted = match key {
                '1' => travel,
                '2' => -travel,
                '3' => {
                    game.sim().helm().target.as_ref().unwrap().pose(game.flight()).position
                        - ship.position
                }
                _ => ship.nose().reject_from_normalized(up),
            };
            assert!(ship.nose().angle_between(wanted).to_degrees() < 0.6, "{key}");
        }
        assert!(game.conic().eccentricity() < 0.01, "a hold must not move the ship");
    }
}

#[test]
fn b_matches_a_moons_velocity_and_h_hovers_without_assist() {
    let moon = bodies().find(|body| body.address.is_moon()).unwrap();
    let planet = bodies().find(|body| body.address == Address { moon: 0, ..moon.address }).unwrap();
    let mut game = game_in_circular_orbit(
        &planet,
        planet.pole().any_orthonormal_vector() * 4.0 * planet.radius,
    );
    let target = Target::body(game.flight().neighbourhood().universe(), moon.address).unwrap();
    game.sim_mut().apply(SimCommand::SetTarget(target));
    game.keys("b");
    game.wait(20.0);
    assert!(
        game.sim()
            .helm()
            .target
            .as_ref()
            .unwrap()
            .pose(game.flight())
            .velocity
            .distance(game.flight().velocity())
            < 0.2
    );

    let mut game = game_at("sunrise", 42);
    game.keys("zh");
    game.wait(3.0);
    let height =
        |game: &Game| game.flight().nearest().unwrap().height_of(game.flight().ship.position);
    let before = height(&game);
    (0..10).for_each(|_| game.tap(Key::Down));
    game.keys("w");
    game.wait(10.0);
    assert!((height(&game) - before).abs() < 1.0 && game.speed() > 4.0);
}

#[test]
fn the_manuals_first_orbit_and_first_landing_work_on_instruments_alone() {
    for seed in [42, 1, 2, 3] {
        let mut game = game_at("surface:barren", seed);
        game.play.surface.settings.all_readings = true;
        game.wait_until("pitched up", |game| {
            let is_steep = game.figure("Pitch").unwrap() >= 60.0;
            if !is_steep {
                game.key_event(Key::Up, KeyEventType::Press);
            }
            is_steep
        });
        game.hold_without_releases(Key::Char('w'), 1.6);
        game.wait_until("high", |game| game.figure("Height") > game.figure("Radius"));
        game.keys(" 4");
        game.wait_until("still", |game| game.figure("Speed") == Some(0.0));
        game.keys("zwwww");
        game.wait_until("in orbit", |game| game.text().contains("ORBIT"));
        game.keys("x1");
        game.wait_until("at apoapsis", |game| {
            game.figure("Top in").is_some_and(|seconds| seconds <= 8.0)
        });
        game.keys("ww");
        game.wait_until("round", |game| {
            game.figure("Lowest") > game.figure("Height").map(|height| 0.9 * height)
        });
        game.keys("x");
        let outcome = game.conic().outcome(game.flight().nearest().unwrap().body);
        assert!(
            outcome == ConicOutcome::Orbit && game.conic().eccentricity() < 0.04,
            "seed {seed}:\n{}",
            game.text()
        );

        game.keys("2");
        game.wait(5.0);
        game.keys("wwww");
        game.wait_until("slow", |game| game.figure("Speed").unwrap() < 30.0);
        game.keys("x4");
        game.wait_until("warned", |game| game.text().contains("brake in 2 s"));
        game.keys(" ");
        game.wait_until("still", |game| game.figure("Speed") == Some(0.0));
        game.keys("h");
        game.hold_without_releases(Key::Char('f'), 60.0);
        assert!(game.text().contains("landed"), "seed {seed}:\n{}", game.text());
    }
}

#[test]
fn the_map_zooms_from_the_orbit_to_the_voids_and_picks_worlds_of_other_stars() {
    let mut game = game_at("orbit", 42);
    let home = game.target();
    game.keys("m");
    assert!(game.text().contains(" km across"));
    let mut picked = Vec::new();
    for _ in 0..10 {
        game.keys("-");
        game.wait(0.5);
        game.tap(Key::Right);
        picked.push(game.sim().target().and_then(Target::world).unwrap().address);
    }
    assert!(picked.iter().any(|body| body.sector == home.sector && *body != home));
    assert!(
        game.target().sector != home.sector && game.text().contains(" sectors across"),
        "{picked:?}{}",
        game.text()
    );

    let star = game.target();
    game.keys("t");
    game.keys("+++");
    game.wait(0.5);
    game.tap(Key::Up);
    assert!(game.target().sector == star.sector && game.target() != star);
    game.keys("c");
    assert!(matches!(game.play.stage, Stage::Flight) && game.sim().helm().autopilot().is_some());
}

#[test]
fn the_mouse_steers_only_when_asked_and_only_over_the_view() {
    let mut game = game_at("void", 42);
    let point = |game: &mut Game, x, y| {
        game.input(Input::Mouse(MouseAction::Move, UVec2::new(x, y)));
        game.wait(1.0);
        game.flight().ship.spin
    };
    assert_eq!(point(&mut game, 58, 12), DVec3::ZERO);
    game.keys("j");
    assert!(game.wants_mouse());
    let (gentle, hard) = (point(&mut game, 47, 12), point(&mut game, 58, 12));
    assert!(hard.y < 2.0 * gentle.y && gentle.y < 0.0 && point(&mut game, 40, 2).x > 0.5);
    assert_eq!([point(&mut game, 40, 12), point(&mut game, 3, 2)], [DVec3::ZERO; 2]);
}

#[test]
fn pausing_stops_time_and_the_chase_camera_changes_only_the_picture() {
    let mut game = game_at("surface", 42);
    game.keys("p");
    let (cockpit, ship) = (game.text(), game.flight().ship);
    game.keys("wi");
    assert!(game.text() != cockpit && game.text().contains("paused"));
    assert_eq!((game.flight().time(), game.flight().ship), (0.0, ship));
    game.keys("p");
    assert!(game.flight().time() > 0.0 && game.sim().helm().throttle == 0.0);
}

#[test]
fn any_keys_in_any_window_leave_a_whole_screen() {
    let mut rng = Rng::from_seed(9);
    let keys: Vec<Key> = "wsqexz hb1234tcol5678n.,pmm+--ijvgk?".chars().map(Key::Char).collect();
    let keys =
        [&keys[..], &[Key::Up, Key::Left, Key::Tab, Key::Enter, Key::Escape, Key::Backspace]]
            .concat();
    for place in ["orbit", "reef", "belt", "void"] {
        let mut game = game_at(place, 42);
        for _ in 0..250 {
            if rng.chance(0.1) {
                game.resize(Window::new(
                    Size::new(40 + rng.below(70) as u16, 12 + rng.below(20) as u16),
                    None,
                ));
            }
            if rng.chance(0.1) {
                game.play.surface.settings.glyphs = Glyphs::Ascii;
            }
            game.tap(rng.pick(&keys));
            let text = game.text();
            // A dialog can cover the hint line of a small window, and must then show its own title.
            let title = match game.dialog_view() {
                Some(DialogView::Help | DialogView::ReplayHelp) => "Controls",
                Some(DialogView::List(list)) => list.title,
                _ => "? help",
            };
            assert!(text.contains(title), "{text}");
            assert!(!text.contains("NaN") && !text.contains(" inf"), "{text}");
            assert!(text.is_ascii() || game.settings().glyphs != Glyphs::Ascii, "{text}");
        }
    }
}

#[test]
fn from_a_star_tab_picks_one_of_its_own_worlds() {
    let mut game = game_at("0,0,0/0", 42);
    game.tap(Key::Tab);
    let address = game.sim().target().unwrap().as_body().unwrap().address;
    assert!(address.sector == Sector::ORIGIN && address.planet > 0, "{address}");
}

#[test]
fn closing_the_throttle_leaves_a_hover_on() {
    let mut game = game_at("surface", 42);
    game.keys("hwwx");
    let helm = game.sim().helm();
    assert_eq!((helm.throttle, helm.velocity_hold), (0.0, Some(crate::sim::VelocityHold::Hover)));
}
