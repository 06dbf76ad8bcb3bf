//! Races, by their keys.

use glam::DVec3;
use rayon::prelude::*;
use strum::VariantArray;

use super::exploring::pilot_game_at;
use super::person::{Device, Person, Style};
use super::*;
use crate::flight::{Race, TICK};
use crate::logbook::{Board, Run};
use crate::track::{Ghost, TrackReader};
use crate::universe::{Course, CourseId, CourseKind};

impl Game {
    fn race(&self) -> &Race {
        self.flight().race().unwrap()
    }

    /// Has the simulated person fly in a plain terminal. Returns the time, if the first try finishes.
    pub(super) fn race_by_hand(&mut self) -> Option<u32> {
        self.race_as(&mut plain_person(), |_| ())
    }

    /// Calls `look` before each tick.
    pub(super) fn race_as(
        &mut self,
        person: &mut Person,
        mut look: impl FnMut(&mut Self),
    ) -> Option<u32> {
        const MAX_SECONDS: f64 = 200.0;
        for _ in 0..2 * MAX_SECONDS as u32 * crate::flight::TICKS_PER_SECOND {
            if self.race().finish_ticks().is_some() {
                break;
            }
            let before = self.flight().ticks();
            look(self);
            person.play_tick(self);
            if self.flight().ticks() < before || self.flight().time() > MAX_SECONDS {
                return None;
            }
        }
        self.race().finish_ticks()
    }

    fn ghost_position(&mut self) -> DVec3 {
        features::races::ghost_ships(&mut self.cx())[0].0.position
    }

    fn stored_runs(&mut self) -> Vec<Run> {
        let run =
            |request| if let StoreRequest::RecordRun(run) = request { Some(run) } else { None };
        self.store_requests().into_iter().filter_map(run).collect()
    }
}

fn plain_person() -> Person {
    Person::new(Device::Presses { repeat_delay: 0.5 }, Style::Careful, 1)
}

/// A course of some kind in each of so many seeds.
fn courses(count: u64) -> impl ParallelIterator<Item = (Arc<Universe>, Arc<Course>)> {
    (0..count).into_par_iter().map(|seed| {
        let universe = Universe::new(seed);
        let course =
            Course::near(&universe, Sector::ORIGIN, CourseKind::VARIANTS[seed as usize % 4])
                .unwrap();
        (Arc::new(universe), Arc::new(course))
    })
}

fn check_courses(count: u64) {
    let check = |(universe, course): (Arc<Universe>, Arc<Course>)| {
        let code = crate::places::RacePlace::code(universe.seed(), course.id);
        let pace = features::races::fly_pace_ship(universe, Arc::clone(&course))
            .unwrap_or_else(|| panic!("the pace ship failed {code}"));
        let seconds = f64::from(pace.ticks()) * TICK;
        let mut reader = TrackReader::new(pace.track().clone(), None).unwrap();
        let progress = reader.moment_at(f64::MAX).sim.flight().race().unwrap().progress;
        assert!(
            progress.missed == 0 && (30.0..150.0).contains(&seconds),
            "{code}: {seconds} s, {progress:?}"
        );
        (course.id.kind, seconds)
    };
    let results: Vec<_> = courses(count).map(check).collect();
    for &kind in CourseKind::VARIANTS {
        let seconds = results.iter().filter(|result| result.0 == kind).map(|result| result.1);
        let (least, most) = (seconds.clone().fold(f64::MAX, f64::min), seconds.fold(0.0, f64::max));
        println!("{kind:?}: {least:.0} to {most:.0} s");
    }
}

#[test]
fn the_pace_ship_flies_every_gate() {
    check_courses(32);
}

#[test]
#[ignore = "flies 400 courses; see docs/trials.md"]
fn the_pace_ship_flies_four_hundred_courses() {
    check_courses(400);
}

#[test]
fn a_finish_stores_a_ghost_that_flies_the_same_line_in_the_next_run() {
    let mut game = pilot_game_at("race", 42);
    let ticks = game.race_by_hand().unwrap();
    let [run] = &game.stored_runs()[..] else { panic!("{}", game.text()) };
    assert!(run.time.ticks == ticks && game.text().contains("Now race your ghost"));

    let mut again = pilot_game_at("race", 42);
    again.on_store_reply(StoreReply::Board(Board {
        course: run.course,
        own_ghost: Some(run.ghost.clone()),
        leaders: Vec::new(),
        ghosts: Vec::new(),
    }));
    // The same keys fly the same line, so the ghost must be where the ship is, all the way.
    let mut looks = 0;
    let second_time = again.race_as(&mut plain_person(), |game| {
        let gap = game.ghost_position().distance(game.flight().ship.position);
        assert!(gap < 0.5, "{gap} m at {} s", game.flight().time());
        looks += 1;
    });
    assert!(second_time == Some(ticks) && looks > 300);
    assert!(again.stored_runs().is_empty() && again.text().contains("+0.00"), "{}", again.text());
}

#[test]
fn a_pilot_who_holds_gold_is_set_no_medal_to_beat_after_a_slower_run() {
    let mut game = pilot_game_at("race", 42);
    let (universe, course) = (game.cx().universe().clone(), game.race().course.clone());
    let gold = features::races::fly_pace_ship(universe, course.clone()).unwrap();
    game.on_store_reply(StoreReply::Board(Board {
        course: course.id,
        own_ghost: Some(gold.track().to_file()),
        leaders: Vec::new(),
        ghosts: Vec::new(),
    }));
    assert!(game.race_by_hand().unwrap() > gold.ticks());
    let text = game.text();
    assert!(text.contains("on your best") && text.contains("vs best"), "{text}");
    assert!(!text.to_lowercase().contains("beat"), "{text}");
}

/// A run by hand on the first reef course, and its time.
fn a_run() -> Run {
    let mut game = pilot_game_at("race:reef", 42);
    game.race_by_hand().unwrap();
    game.stored_runs().remove(0)
}

#[test]
fn a_ghost_from_a_file_or_the_board_takes_the_place_of_the_pace_ship() {
    let run = a_run();
    let from_file = |game: &mut Game| game.race_against(Ghost::from_bytes(&run.ghost).unwrap());
    let from_board = |game: &mut Game| {
        game.on_store_reply(StoreReply::Board(Board {
            course: run.course,
            own_ghost: None,
            leaders: Vec::new(),
            ghosts: vec![("ann".into(), run.ghost.clone())],
        }));
        assert!(game.text().contains("You race the ghost of ann"), "{}", game.text());
    };
    for choose in [&from_file as &dyn Fn(&mut Game), &from_board] {
        let mut game = pilot_game_at("race:reef", 42);
        choose(&mut game);
        game.wait(10.0);
        let rival =
            Ghost::from_bytes(&run.ghost).unwrap().flight_at(game.flight().ticks()).unwrap();
        assert_eq!(game.ghost_position(), rival.ship.position);
    }
    let mut game = pilot_game_at("race:reef", 42);
    from_file(&mut game);
    let time = crate::ui::format_race_time(run.time.ticks);
    assert!(
        game.text().lines().any(|line| line.contains("Rival") && line.contains(&time)),
        "{}",
        game.text()
    );
}

#[test]
fn a_best_run_is_saved_as_a_track_that_is_a_ghost_of_it() {
    let mut game = pilot_game_at("race:reef", 42);
    let ticks = game.race_by_hand().unwrap();
    game.send("\rbest run\r");
    let (clip, _) = game.clip_to_export(ExportFormat::Track).unwrap();
    let mut file = crate::track::FILE_HEADER.to_vec();
    file.extend(clip.chunks().flat_map(crate::track::file_block));
    let ghost = Ghost::from_bytes(&file).unwrap();
    assert_eq!((ghost.course, ghost.ticks()), (game.race().course.id, ticks));
}

#[test]
fn no_pause_menu_warp_or_autopilot_earns_a_time_and_a_restart_makes_amends() {
    for help in ["pp", "??", "o"] {
        let mut game = pilot_game_at("race:reef", 42);
        game.wait(3.1);
        game.keys(help);
        assert!(game.race().progress.is_void, "{help}");
        game.tap(Key::Backspace);
        assert!(!game.race().progress.is_void && game.flight().is_counting_down());
    }
    let mut game = pilot_game_at("race:reef", 42);
    game.keys("...");
    assert_eq!(game.sim().helm().warp, 1);
    game.choose_action("pace");
    game.wait_for("not count", 90);
    assert!(game.stored_runs().is_empty() && game.cx().live.history.is_empty());
}

#[test]
fn a_race_is_a_visit_that_leaves_the_pilots_own_flight_as_it_was() {
    let mut game = pilot_game_at("orbit", 42);
    game.wait(1.0);
    game.tap(Key::Enter);
    let before = game.flight().snapshot();
    game.keys("race");
    game.tap(Key::Enter);
    game.store_requests();
    game.wait(20.0);
    assert!(
        game.flight().race().is_some()
            && !game
                .store_requests()
                .iter()
                .any(|request| matches!(request, StoreRequest::Save(_)))
    );
    game.tap(Key::Enter);
    game.keys("leave");
    game.key_event(Key::Enter, KeyEventType::Press);
    assert!(game.flight().snapshot() == before && !game.top_line().contains("away from home"));
}

#[test]
fn the_daily_course_goes_by_its_date_and_a_code_opens_it_in_any_seed() {
    let id = |place: &str, seed| -> CourseId { game_at(place, seed).race().course.id };
    let today = id("daily:2027-01-31", 7);
    assert_eq!(today.title(&Universe::new(7)), "Daily 2027-01-31");
    assert!(today != id("daily:2027-02-01", 7) && today == id(&format!(" RACE:{today}@7 "), 1));
    for (text, cause) in [
        ("daily:2027-02-30", "a date looks like"),
        ("race:canon", "canyon"),
        ("race:reef:0,0,0/2", "copy all"),
    ] {
        assert!(text.parse::<Place>().unwrap_err().to_string().contains(cause), "{text}");
    }
    assert!("race:reef:0,0,0/0:1@42".parse::<Place>().unwrap().start(0).is_err());
}
