//! Steering with presses alone, as the simulated person finds it.

use glam::DVec3;
use rayon::prelude::*;
use strum::VariantArray;

use super::exploring::pilot_game_at;
use super::person::{Device, Person, Style};
use super::*;
use crate::flight::{Race, TICK};
use crate::places::RacePlace;
use crate::term::Capabilities;
use crate::universe::{Course, CourseId, CourseKind};

const PLAIN_TERMINALS: [Device; 3] = [
    Device::Presses { repeat_delay: 0.25 },
    Device::Presses { repeat_delay: 0.5 },
    Device::Presses { repeat_delay: 0.66 },
];

/// What came of a first try.
#[derive(Clone, Copy)]
struct Attempt {
    /// Over the pace ship's. It is `None` unless the run finished.
    time: Option<f64>,
    recoveries: u8,
}

/// What came of first tries at many courses.
#[derive(Debug)]
struct Results {
    finished: usize,
    /// Finished with at most two recoveries.
    clean: usize,
    bronze: usize,
    gold: usize,
    /// Of the clean runs, over the pace ship's.
    median_time: f64,
}

/// The code of the first course of a kind that a seed has, however hard that is.
fn first_course(kind: CourseKind, seed: u64) -> String {
    let universe = Universe::new(seed);
    let mut places =
        Sector::ORIGIN.outward(20).flat_map(|sector| kind.places(&universe.system(sector)));
    let course =
        places.find_map(|place| Course::generate(&universe, CourseId { kind, place, number: 1 }));
    RacePlace::code(seed, course.unwrap().id)
}

fn first_courses(kind: CourseKind, count: u64) -> Vec<String> {
    (0..count).into_par_iter().map(|seed| first_course(kind, seed)).collect()
}

/// During the countdown the person opens the throttle by one step, as the hint line invites them to.
fn attempt(code: &str, device: Device, style: Style, seed: u64) -> Attempt {
    let (mut game, mut person) = (game_at(code, 0), Person::new(device, style, seed));
    let release = |game: &mut Game| _ = game.key_event(Key::Char('w'), KeyEventType::Release);
    match device {
        Device::Releases => release(&mut game),
        Device::Mouse => game.send("j"),
        Device::Presses { .. } => {}
    }
    game.key_event(Key::Char('w'), KeyEventType::Press);
    if device == Device::Releases {
        release(&mut game);
    }
    let ticks = game.race_as(&mut person, |_| ());
    let standings = features::races::standings(&game.cx());
    let gold = standings.times.iter().find(|(label, _)| *label == "Gold").unwrap().1;
    Attempt {
        time: ticks.map(|ticks| f64::from(ticks) / f64::from(gold)),
        recoveries: standings.recoveries.0,
    }
}

/// Each course is tried by another person, and they take turns with the devices.
fn results(codes: &[String], devices: &[Device], style: Style) -> Results {
    let one = |(number, code): (usize, &String)| {
        attempt(code, devices[number % devices.len()], style, number as u64)
    };
    let attempts: Vec<Attempt> = codes.par_iter().enumerate().map(one).collect();
    let mut times = Vec::from_iter(
        attempts
            .iter()
            .filter(|attempt| attempt.recoveries <= 2)
            .filter_map(|attempt| attempt.time),
    );
    times.sort_by(f64::total_cmp);
    Results {
        finished: attempts.iter().filter(|attempt| attempt.time.is_some()).count(),
        clean: times.len(),
        bronze: times.partition_point(|&time| time <= 1.5),
        gold: times.partition_point(|&time| time <= 1.0),
        median_time: times.get(times.len() / 2).copied().unwrap_or(f64::NAN),
    }
}

fn check_people(count: usize) {
    for &kind in CourseKind::VARIANTS {
        let codes = first_courses(kind, count as u64);
        let results = |name: &str, devices: &[Device], style| {
            let results = results(&codes, devices, style);
            println!("{kind:?}, {name}: {results:.2?}");
            results
        };
        let presses = results("presses", &PLAIN_TERMINALS, Style::Careful);
        let releases = results("releases", &[Device::Releases], Style::Careful);
        let mouse = results("mouse", &[Device::Mouse], Style::Careful);
        let random = results("random", &PLAIN_TERMINALS, Style::Random);
        let idle = results("idle", &PLAIN_TERMINALS, Style::Idle);
        assert!(presses.clean.min(mouse.clean) >= 9 * count / 10, "{kind:?} is too hard");
        assert!(presses.bronze >= count / 2 && presses.gold <= count / 10, "{kind:?}");
        assert!(presses.median_time <= 1.15 * releases.median_time, "{kind:?}");
        assert_eq!(random.finished + idle.finished, 0, "{kind:?} needs no skill");
    }
}

#[test]
fn people_finish_with_presses_alone_or_the_mouse_and_never_by_luck() {
    check_people(6);
}

#[test]
#[ignore = "flies 2,000 races; see docs/trials.md"]
fn people_fly_a_hundred_courses_of_each_kind() {
    check_people(100);
}

/// What one hold of a key did, in degrees.
#[derive(Debug)]
struct Turn {
    total: f64,
    after_release: f64,
    /// While the key was down, in degrees a second.
    least_rate: f64,
}

fn hold_left(person: &mut Person, seconds: f64, game: &mut Game) -> Turn {
    /// The time for a press to cross a jittery link, and for the ship to start turning.
    const START_S: f64 = 0.07;
    let mut turn = Turn { total: 0.0, after_release: 0.0, least_rate: f64::MAX };
    let mut nose = game.flight().ship.nose();
    person.hold(Key::Left, seconds, 2.0, game, |time, game| {
        let (flight, ship) = (game.flight(), game.flight().ship);
        let ground = flight.nearest().filter(|_| flight.is_low());
        let up = ground
            .map_or(ship.attitude * DVec3::Y, |world| (ship.position - world.position).normalize());
        let degrees =
            std::mem::replace(&mut nose, ship.nose()).cross(ship.nose()).dot(up).to_degrees();
        turn.total += degrees;
        if time > seconds {
            turn.after_release += degrees;
        } else if time > START_S {
            turn.least_rate = turn.least_rate.min(degrees / TICK);
        }
    });
    turn
}

#[test]
fn a_hold_never_stalls_and_stops_soon_and_a_press_is_limited() {
    let in_sport_flight = || {
        let mut game = game_at("surface", 42);
        game.send("\rsport\rwwwww");
        game.hold_without_releases(Key::Up, 0.8);
        game.wait(20.0);
        game
    };
    for device in PLAIN_TERMINALS {
        for (place, mut game) in [
            ("void", game_at("void", 42)),
            ("low", game_at("surface", 42)),
            ("sport", in_sport_flight()),
        ] {
            let mut person = Person::new(device, Style::Idle, 1);
            for seconds in [0.08, 0.5, 1.5, 0.08, 0.3, 0.55, 0.72, 1.0, 1.21] {
                let turn = hold_left(&mut person, seconds, &mut game);
                let case = format!("{place}, {device:?}, {seconds} s: {turn:.1?}");
                println!("{case}");
                assert_eq!(game.flight().status(), Status::Flying, "{case}");
                if seconds < 0.1 {
                    assert!((5.0..12.0).contains(&turn.total), "{case}");
                } else {
                    assert!(turn.after_release < 8.0 && turn.least_rate > 2.0, "{case}");
                }
            }
        }
    }
}

#[test]
fn the_opposite_key_stops_a_glide_and_each_correction_is_half_as_large() {
    let mut game = game_at("void", 42);
    let turns = [Key::Left, Key::Right, Key::Left, Key::Right]
        .map(|key| game.degrees_turned(|game| game.tap(key)));
    for (turn, expected) in turns.into_iter().zip([8.0, 4.0, 2.0, 2.0]) {
        assert!((turn - expected).abs() < 0.1, "{turns:?}");
    }
    game.wait(2.0);
    game.tap(Key::Left);
    game.key_event(Key::Right, KeyEventType::Press);
    game.wait(0.1);
    assert!(game.flight().ship.spin.y < 0.0);
}

#[test]
fn a_press_is_three_degrees_where_precision_matters() {
    let without_assist = |game: &mut Game| game.choose_action("assist");
    let zoomed_in = |game: &mut Game| game.keys("++");
    for prepare in [&without_assist as &dyn Fn(&mut Game), &zoomed_in] {
        let mut game = game_at("void", 42);
        prepare(&mut game);
        let nose = game.flight().ship.nose();
        game.key_event(Key::Left, KeyEventType::Press);
        game.wait(0.5);
        let degrees = nose.angle_between(game.flight().ship.nose()).to_degrees();
        assert!((2.0..3.5).contains(&degrees), "{degrees}");
    }
}

#[test]
fn a_glide_towards_a_target_stops_on_it() {
    let mut game = game_at("orbit", 42);
    game.keys("\t");
    game.sim_mut().apply(SimCommand::SetAttitudeHold(Some(crate::flight::AttitudeHold::Target)));
    game.wait(10.0);
    let error = |game: &Game| {
        let way =
            game.sim().target().unwrap().pose(game.flight()).position - game.flight().ship.position;
        way.angle_between(game.flight().ship.nose()).to_degrees()
    };
    game.sim_mut().apply(SimCommand::SetAttitudeHold(None));
    let ship = &mut game.sim_mut().flight_mut().ship;
    ship.attitude *= glam::DQuat::from_scaled_axis(DVec3::new(2.0, 4.5, 0.0).map(f64::to_radians));
    game.tap(Key::Right);
    game.wait(2.0);
    assert!(error(&game) < 1.5, "{}", error(&game));
}

#[test]
fn a_crash_is_put_right_within_two_seconds_with_a_penalty_and_the_throttle_kept() {
    let mut game = game_at("race", 42);
    game.keys("ww");
    game.wait(3.0);
    let throttle = game.sim().helm().throttle;
    game.wait_while(0.04, |game| {
        game.key_event(Key::Down, KeyEventType::Press);
        !game.sim().is_wrecked() && features::races::standings(&game.cx()).recoveries.0 == 0
    });
    game.wait(1.9);
    let race = game.flight().race().unwrap();
    let flown = (game.play.clock.ticks() - Race::START_TICK) as u32;
    assert_eq!(race.clock_ticks(game.flight().ticks()), flown + Race::PENALTY_TICKS);
    assert!(!race.progress.is_void && game.flight().status() == Status::Flying);
    assert_eq!(game.sim().helm().throttle, throttle);
    assert!(game.text().contains("Back at the start, 3 s added"), "{}", game.text());
}

#[test]
fn a_pilot_who_turns_away_is_told_and_put_back() {
    for kind in ["gorge", "reef", "belt"] {
        let mut game = game_at(&format!("race:{kind}"), 7);
        game.wait(3.0);
        game.wait_while(0.04, |game| {
            game.key_event(Key::Left, KeyEventType::Press);
            assert!(game.flight().time() < 20.0, "{kind}");
            features::races::standings(&game.cx()).recoveries.0 == 0
        });
        assert!(
            game.text().contains("Back at the") && game.text().contains("leave"),
            "{}",
            game.text()
        );
    }
}

#[test]
fn a_gorge_starts_between_walls() {
    for seed in 0..12 {
        let universe = Universe::new(seed);
        let course = Course::near(&universe, Sector::ORIGIN, CourseKind::Gorge).unwrap();
        let system = universe.system(course.id.place.sector);
        let (world, start) = (system.body(course.id.place).unwrap(), course.route[2]);
        let across = (course.route[3] - start).cross(start).normalize();
        for side in [across, -across] {
            let rises_above = |metres: u32| {
                world.ground_radius((start + side * f64::from(metres)).normalize()) > start.length()
            };
            assert!((20..=300).step_by(20).any(rises_above), "seed {seed}");
        }
    }
}

#[test]
fn the_first_race_offers_the_mouse_which_is_on_only_until_the_race_is_left() {
    let mut game = pilot_game_at("orbit", 42);
    game.choose_action("race");
    assert!(game.text().contains("mouse") && !game.wants_mouse(), "{}", game.text());
    game.keys("j");
    game.tap(Key::Backspace);
    assert!(game.wants_mouse());
    game.choose_action("leave");
    assert!(!game.wants_mouse() && game.flight().race().is_none());
}

#[test]
fn key_releases_are_offered_once_in_one_key_and_only_where_they_would_work() {
    for has_key_releases in [false, true] {
        let mut game = pilot_game_at("void", 42);
        game.play.surface.settings.key_releases = false;
        game.play.surface.limits.terminal =
            Some(Capabilities { has_key_releases, ..Capabilities::default() });
        game.tap(Key::Left);
        assert_eq!(game.text().contains("held keys exact"), has_key_releases, "{}", game.text());
        game.keys("y");
        assert_eq!(game.settings().key_releases, has_key_releases);
        game.tap(Key::Left);
        game.wait(10.0);
        assert!(!game.text().contains("held keys exact"));
    }
}

#[test]
fn the_hints_alone_set_a_ship_down_on_the_monolith() {
    const ADVICE: [(&str, char); 8] = [
        ("to stop", 'x'),
        ("to sink", 'f'),
        ("to climb", 'r'),
        ("like a helicopter", 'h'),
        ("to the right", 'd'),
        ("to the left", 'a'),
        ("moves on", 'w'),
        ("backs up", 's'),
    ];
    for seed in 0..4 {
        let mut game = game_at("monolith", seed);
        game.keys("w");
        game.wait_while(0.5, |game| game.flight().monolith_top().is_none());
        game.wait_while(0.4, |game| {
            let text = game.text();
            assert!(game.flight().time() < 400.0, "seed {seed}:\n{text}");
            if let Some(&(_, key)) = ADVICE.iter().find(|(advice, _)| text.contains(advice)) {
                game.key_event(Key::Char(key), KeyEventType::Press);
            }
            game.flight().status() == Status::Flying
        });
        let top = game.flight().monolith_top().unwrap();
        assert!(
            top.is_in_line && top.height_m.abs() < 0.5 && !game.sim().is_wrecked(),
            "seed {seed}:\n{}",
            game.text()
        );
    }
}
