//! Going from one flight, stage or dialog to another: what must carry over, and what must not.

use super::exploring::{pilot_game, pilot_game_at};
use super::server::Server;
use super::*;
use crate::logbook::{Admission, EntryFilter, EntryKind, EntryQuery, Page, StoredEntry};
use crate::store::{Login, Store};
use crate::track::Ghost;

const ESCAPE: &str = "\x1b";
const BACKSPACE: &str = "\x7f";
const DOWN: &str = "\x1b[B";

fn resumed(at: Option<&str>, pilot: PilotData) -> Game {
    let start = at.map_or(Start::Resume, |place| Start::At(place.parse().unwrap()));
    pilot_game(42, start, pilot)
}

/// A pilot beside the trail's first beacon, which has just answered.
fn at_the_first_beacon() -> Game {
    let mut game = pilot_game_at("orbit", 42);
    game.keys("u");
    game.solve_next_step(false);
    game
}

impl Game {
    fn last_save(&mut self) -> SavedFlight {
        self.save();
        self.requested_save().unwrap()
    }

    /// Answers as a store does to which every entry is new.
    fn store_entries(&mut self) {
        for entry in self.entries() {
            let (time, pilot) = Default::default();
            let stored = StoredEntry { id: 1, entry, time, pilot, finder: None };
            self.on_store_reply(StoreReply::Logged(Box::new(stored)));
        }
    }

    #[track_caller]
    fn assert_tuned_to_step(&self, step: usize) {
        let site = self.universe().trail().steps[step].site;
        assert_eq!(self.sim().helm().signal.map(|signal| signal.source), Some(site));
    }

    /// Moves down the open list to a row, and chooses it.
    #[track_caller]
    fn choose_row(&mut self, title: &str) {
        let is_selected = |_: &u32| {
            self.send(DOWN);
            self.text().contains(&format!("> {title}"))
        };
        assert!((0..60).find(is_selected).is_some(), "no {title:?} in:\n{}", self.text());
        self.send("\r");
    }
}

#[test]
fn a_rewind_leaves_the_signal_on_the_next_step_of_the_trail() {
    let mut game = at_the_first_beacon();
    game.send("\rrewind\r");
    game.assert_tuned_to_step(1);
    let save = Some(game.last_save());
    resumed(None, PilotData { save, trail_steps: 1, ..PilotData::default() })
        .assert_tuned_to_step(1);
}

#[test]
fn a_released_save_that_is_tuned_to_a_solved_step_opens_on_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("logbook.db");
    std::fs::write(&path, include_bytes!("../../../tests/fixtures/logbook-3-progress.db")).unwrap();
    let seed = 7;
    let login = Login::local(seed);
    let pilot = Store::open(&path).unwrap().load(&login).unwrap();
    pilot_game(seed, Start::Resume, pilot).assert_tuned_to_step(1);
}

#[test]
fn a_clip_has_the_lights_of_a_beacon_that_its_replay_showed() {
    let mut game = at_the_first_beacon();
    game.wait(4.0);
    game.send(BACKSPACE);
    // The orbit camera has the beacon in view.
    game.send("ii\x1b[F\x1b[D2a1");
    let (_, mut player) = game.clip_to_export(ExportFormat::Video720).unwrap();
    for _ in 0..4 {
        assert!(game.render_view().unwrap().1 == player.render_view().unwrap().1);
        game.wait(1.0);
        player.wait(1.0);
    }
}

#[test]
fn typing_goes_on_when_the_leader_starts_a_race_or_a_cruise() {
    for leaders_keys in ["\rrace\r", "\x1b[Z\x1b[Z\x1b[Zc"] {
        let mut server = Server::with_wing("orbit");
        server.type_in(1, "\x1b[D\rdoc");
        let settings = *server.game(1).settings();
        server.type_in(0, leaders_keys);
        server.run(8.0);
        let screen = server.type_in(1, "king");
        assert!(screen.contains("docking_"), "{screen}");
        assert_eq!(*server.game(1).settings(), settings);
    }
}

#[test]
fn a_member_can_leave_a_wing_whose_leader_keeps_restarting_a_race() {
    let mut server = Server::with_wing("orbit");
    server.type_in(0, "\rrace\r");
    for key in "\rleave wing\r".chars() {
        server.type_in(1, &key.to_string());
        server.type_in(0, BACKSPACE);
    }
    assert!(!server.game(1).top_line().contains("wing"));
}

#[test]
fn a_story_waits_for_a_line_of_chat() {
    let mut server = Server::new();
    server.add("ann", "orbit");
    server.game(0).keys("u");
    server.game(0).solve_next_step(false);
    server.type_in(0, "'look at");
    server.run(10.0);
    assert!(server.type_in(0, " this").contains("look at this_"));
    assert!(server.type_in(0, "\r").contains("Signal 1 of 7"));
}

#[test]
fn a_story_waits_for_the_end_of_a_race() {
    let mut game = at_the_first_beacon();
    game.send("\rrace\r");
    for _ in 0..30 {
        game.wait(1.0);
        assert!(!game.text().contains("Signal 1 of 7"));
    }
    game.send("\rleave the race\r");
    game.wait_for("Signal 1 of 7", 10);
}

#[test]
fn leaving_a_race_that_the_game_opened_on_goes_home() {
    let mut home = pilot_game_at("surface", 42);
    home.wait(2.0);
    let save = home.last_save();
    let mut winner = pilot_game_at("race", 42);
    winner.race_by_hand().unwrap();
    let run = winner.track_file().unwrap();
    for ghost in [None, Ghost::from_bytes(&run)] {
        let mut game =
            resumed(Some("race"), PilotData { save: Some(save.clone()), ..PilotData::default() });
        ghost.into_iter().for_each(|ghost| game.race_against(ghost));
        game.wait(5.0);
        game.send("\rleave the race\r");
        assert!(!game.text().contains("away from home"), "{}", game.text());
        assert_eq!(game.last_save(), save);
    }
}

#[test]
fn a_held_enter_leaves_the_logbook_open() {
    let mut game = pilot_game_at("orbit", 42);
    game.wait(1.0);
    let entry = game.entries().remove(0);
    let (time, pilot) = Default::default();
    let entries = vec![StoredEntry { id: 1, entry, time, pilot, finder: None }];
    game.send(ESCAPE);
    game.choose_row("Logbook");
    let query = EntryQuery { filter: EntryFilter::Own, search: String::new() };
    game.on_store_reply(StoreReply::Page(Page { query, first: 0, total: 1, entries }));
    for _ in 0..5 {
        game.input(Input::Key(Key::Enter, KeyEventType::Repeat));
        assert!(game.text().contains("Finds  Feats"), "{}", game.text());
    }
}

#[test]
fn a_warning_outlasts_keys_and_dialogs_and_another_warning() {
    let pilot = PilotData {
        was_flight_damaged: true,
        admission: Admission::AsGuest,
        ..PilotData::default()
    };
    let mut game = resumed(None, pilot);
    game.send("\tz?");
    game.wait(60.0);
    game.send(ESCAPE);
    game.wait_for("could not be read", 5);
    game.wait_for("you are a guest", 15);
}

#[test]
fn finds_that_were_not_yet_announced_are_dropped_on_leaving_their_world() {
    let mut game = pilot_game_at("surface:temperate", 42);
    game.keys("l");
    game.wait_for("landed", 60);
    let entry = game.entries().into_iter().find(|entry| entry.kind == EntryKind::Species).unwrap();
    for _ in 0..8 {
        game.on_store_reply(StoreReply::Waiting(Box::new(entry.clone())));
    }
    game.wait(0.1);
    assert!(game.text().contains("New species"));
    game.send("\tc..");
    game.wait_while(0.1, |game| game.sim().helm().autopilot().is_some());
    assert!(!game.text().contains("New species"), "{}", game.text());
}

#[test]
fn ones_own_caption_is_not_shown_over_a_watched_pilot() {
    let mut server = Server::new();
    server.add("ann", "surface");
    server.add("bob", "orbit");
    server.game(1).store_entries();
    assert!(server.type_in(1, "").contains("Discovered"));
    server.type_in(1, "\r\r\rwatch\r");
    server.run(5.0);
    let screen = server.game(1).text();
    assert!(screen.contains("watching") && !screen.contains("Discovered"), "{screen}");
}

#[test]
fn flying_from_a_replay_ends_a_lesson() {
    let mut game = pilot_game_at("orbit", 42);
    game.wait(3.0);
    game.send("\rlesson dock\r");
    assert!(game.text().contains("to fly to the station"));
    game.send(BACKSPACE);
    game.send("\r");
    game.choose_row("Fly from here");
    assert!(!game.text().contains("to fly to the station"), "{}", game.text());
}

#[test]
fn after_saving_oneself_in_a_wing_a_later_visit_does_not_end_the_wing() {
    let mut server = Server::with_wing("orbit");
    server.type_in(1, ESCAPE);
    server.game(1).choose_row("Save me here");
    server.type_in(1, "\rrace\r");
    server.type_in(1, "\rleave the race\r");
    server.run(1.0);
    assert!(server.game(1).top_line().contains("wing"));
}
