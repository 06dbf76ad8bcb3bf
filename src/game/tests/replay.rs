//! The replay and the cameras, as a player works them.

use strum::VariantArray;

use super::exploring::pilot_game_at;
use super::*;
use crate::term::MouseAction;

/// A pilot who has skimmed for 30 s, and has just opened the replay.
fn in_replay() -> Game {
    let mut game = pilot_game_at("surface", 42);
    game.key_event(Key::Char('5'), KeyEventType::Press);
    game.wait(30.0);
    game.key_event(Key::Backspace, KeyEventType::Press);
    game
}

impl Game {
    fn shown_time(&self) -> f64 {
        self.shown_sim().flight().time()
    }

    /// Presses keys with no time between them, and returns the last request to the host.
    fn press(&mut self, keys: &[Key]) -> Option<HostRequest> {
        keys.iter().fold(None, |_, &key| self.key_event(key, KeyEventType::Press))
    }
}

#[test]
fn the_replay_plays_seeks_and_changes_speed_and_leaving_it_changes_nothing() {
    let mut game = in_replay();
    let before = SavedFlight::new(game.sim(), false);
    let mut time_after = |keys: &[Key], seconds: f64| {
        game.press(keys);
        game.wait(seconds);
        game.shown_time()
    };
    let [space, slower, faster] = [' ', ',', '.'].map(Key::Char);
    assert_eq!(time_after(&[], 1.0), 21.0);
    assert_eq!(time_after(&[Key::Left, Key::Left], 1.0), 12.0);
    assert_eq!(time_after(&[slower, slower], 2.0), 12.5);
    assert_eq!(time_after(&[faster; 4], 1.0), 16.5);
    assert_eq!(time_after(&[space, Key::Char('d')], 1.0), 17.5);
    assert_eq!(time_after(&[space], 9.0), 30.0);
    assert_eq!(time_after(&[space, space], 1.0), 20.0);
    assert_eq!(time_after(&[Key::Home], 1.0), 0.0);
    game.input(Input::Mouse(MouseAction::Click, UVec2::new(60, 22)));
    assert_eq!(game.shown_time(), 30.0);
    game.press(&[Key::Char('w'), Key::Char('z'), Key::Char('i'), Key::Escape]);
    assert_eq!(
        (SavedFlight::new(game.sim(), false), stages::camera(&game.cx())),
        (before, CameraKind::Cockpit)
    );
    game.wait(1.0);
    assert!(game.flight().time() == 31.0 && game.text().contains("autopilot"));
}

#[test]
fn the_clip_that_is_marked_is_the_one_exported_and_it_has_no_hints_or_notices() {
    let mut game = in_replay();
    game.set_recording(true);
    game.press(&[Key::Left, Key::Char('1'), Key::Right, Key::Char('2')]);
    assert_eq!(game.press(&[Key::Enter, Key::Enter]), Some(HostRequest::Export(ExportFormat::Gif)));
    let (clip, mut player) = game.clip_to_export(ExportFormat::Gif).unwrap();
    assert_eq!(clip.ticks, 15 * 120..20 * 120);
    game.wait(0.1);
    for game in [&mut player, &mut game] {
        let text: String = game.draw_for_recording().cells.iter().map(|cell| cell.glyph).collect();
        assert!(text.contains("autopilot: ") && text.contains("Height"));
        assert!(
            ["help", "replay", "paused", " rec", "clip", "0:"]
                .iter()
                .all(|word| !text.contains(word)),
            "{text}"
        );
    }
}

#[test]
fn flying_from_a_replay_is_a_visit_that_leaves_the_saved_flight() {
    let mut game = in_replay();
    game.set_max_warp(10);
    let own = SavedFlight::new(game.sim(), false);
    game.press(&[Key::Enter, Key::End, Key::Up, Key::Enter]);
    assert!(
        game.flight().time() == 20.0
            && game.sim().helm().autopilot().is_none()
            && game.sim().helm().max_warp == 10
    );
    game.wait(10.0);
    assert_eq!(game.flight().status(), Status::Flying);
    let last_save =
        game.store_requests().into_iter().rfind(|request| matches!(request, StoreRequest::Save(_)));
    assert_eq!(last_save, Some(StoreRequest::Save(Box::new(own))));
    game.press(&[Key::Backspace, Key::Left]);
    assert_eq!(game.shown_time(), 25.0, "the replay goes on across the jump");
}

#[test]
fn a_replayed_picture_depends_only_on_its_moment() {
    for &camera in CameraKind::VARIANTS {
        let picture = |seek: &[Key], frames: u32, seconds: f64| {
            let mut game = in_replay();
            game.fix_camera(camera);
            game.press(seek);
            for _ in 0..frames {
                game.draw(|_| ());
                game.wait(seconds / f64::from(frames));
            }
            assert_eq!(game.shown_time(), 23.0);
            game.render_view().unwrap().1
        };
        assert!(picture(&[], 1, 3.0) == picture(&[Key::Left, Key::Left], 26, 13.0), "{camera:?}");
    }
}

#[test]
fn while_paused_the_arrows_move_the_camera_and_a_photo_shows_what_was_framed() {
    let mut game = game_at("surface", 42);
    let ship = game.flight().ship;
    game.press(&[Key::Char('p'), Key::Char('i')]);
    let behind = game.viewpoint();
    (0..15).for_each(|_| game.tap(Key::Left));
    game.tap(Key::Char('-'));
    let beside = game.viewpoint();
    assert!((70.0..90.0).contains(&behind.offset.angle_between(beside.offset).to_degrees()));
    assert!(beside.offset.length() > 1.2 * behind.offset.length() && game.flight().ship == ship);

    let (framed, photo) =
        (game.render_view().unwrap().1, game.snapshot_view().render(UVec2::splat(64)));
    let error: f32 = framed.tones.iter().zip(&photo.tones).map(|(a, b)| a.distance(*b)).sum();
    assert!(error / 4096.0 < 0.06, "{error}");

    game.tap(Key::Char('p'));
    assert!(
        game.viewpoint().offset.angle_between(beside.offset) < 0.1,
        "the view stays until the pilot steers"
    );
    game.tap(Key::Up);
    game.wait(0.5);
    assert!(game.viewpoint().offset.angle_between(behind.offset) < 0.2);
}

#[test]
fn a_server_offers_no_exports_and_quitting_during_one_takes_two_presses() {
    let mut game = in_replay();
    game.set_export_percent(Some(40));
    assert_eq!(
        [game.press(&[Key::Interrupt]), game.press(&[Key::Interrupt])],
        [None, Some(HostRequest::Quit)]
    );
    assert_eq!(game.press(&[Key::Enter, Key::Enter]), Some(HostRequest::CancelExport));
    game.set_export_percent(None);
    game.set_ssh_command("ssh host".into());
    game.press(&[Key::Enter]);
    assert!(game.text().contains("Fly from here") && !game.text().contains("GIF"));
}

#[test]
fn the_fall_in_the_readme_goes_from_space_to_a_reef_with_no_warp() {
    let mut game =
        super::script_playback::scripted(include_str!("../../../docs/scripts/fall.txt"), 42);
    game.wait(3.0);
    assert_eq!(
        crate::flight::Fluid::around(&game.flight().ship, &game.flight().surroundings())
            .air_density,
        0.0
    );
    game.wait(25.0);
    let flight = game.flight();
    assert!(
        !game.is_scripted()
            && flight.time() > 18.0
            && flight.is_underwater()
            && flight.status() == Status::Flying
    );
}

#[test]
fn the_replay_of_a_parked_ship_opens_on_its_landing() {
    let mut game = game_at("surface:desert", 1);
    game.tap(Key::Char('l'));
    game.wait_for("landed", 60);
    game.wait(20.0);
    game.tap(Key::Backspace);
    assert_eq!(game.shown_sim().flight().status(), Status::Flying);
    game.wait(11.0);
    assert!(game.top_line().contains("paused") && game.text().contains("landed"));
}

#[test]
fn a_clip_is_exported_at_the_speed_that_it_plays_at() {
    let mut game = game_at("surface", 1);
    game.wait(12.0);
    [Key::Backspace, Key::Char('.'), Key::Char('.')].into_iter().for_each(|key| game.tap(key));
    let (_, mut player) = game.clip_to_export(ExportFormat::Gif).unwrap();
    player.wait(2.4);
    assert!(player.is_running_by_itself());
    player.wait(0.2);
    assert!(!player.is_running_by_itself());
}

#[test]
fn the_menu_leads_back_from_a_visit_that_began_in_a_replay() {
    let mut game = exploring::pilot_game_at("orbit", 42);
    game.wait(20.0);
    let own = game.flight().snapshot();
    [Key::Backspace, Key::Enter, Key::Up, Key::Up, Key::Enter]
        .into_iter()
        .for_each(|key| game.tap(key));
    assert!(game.text().contains("away from home") && game.flight().time() < 15.0);
    game.send("\x1bback to\r");
    assert!(game.flight().snapshot() == own && !game.text().contains("away from home"));
}
