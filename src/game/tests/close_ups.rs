//! The view that closes in on a subject, and the animals that come to a quiet ship.

use glam::DVec3;

use super::*;
use crate::cameras::{Subject, TAN_HALF_FOV};
use crate::flight::Task;

impl Game {
    fn subject(&self) -> Option<Subject> {
        self.play.live().close_up().map(|close_up| close_up.subject.clone())
    }

    fn view_direction(&mut self) -> DVec3 {
        self.viewpoint().attitude * DVec3::NEG_Z
    }

    /// The share of the view's rows in which something is drawn at the depth of the subject, near the middle columns.
    fn share_of_rows_in_focus(&mut self) -> f32 {
        let focus = self.viewpoint().focus.unwrap();
        self.render_view();
        let frame = self.display.framebuffer();
        let width = frame.size.x as usize;
        let stands_out = |row: &&[f32]| {
            let nearest = row[width / 4..3 * width / 4].iter().copied().fold(0.0, f32::max);
            let edge = row[0].max(row[width - 1]);
            (1.0..1.8).contains(&(nearest * focus.range_m)) && nearest > 1.15 * edge
        };
        frame.inverse_distances.chunks(width).filter(stands_out).count() as f32
            / frame.size.y as f32
    }
}

fn landed(kind: &str, seed: u64) -> Game {
    let mut game = game_at(&format!("orbit:{kind}"), seed);
    game.sim_mut().apply(SimCommand::EngageAutopilot(Task::Land));
    game.wait_while(0.1, |game| game.sim().helm().autopilot().is_some());
    game
}

#[test]
fn a_landing_on_a_living_world_ends_with_something_named_and_large_in_view() {
    let (mut animals, mut shares) = (0, Vec::new());
    for (seed, kind) in (0..12).zip(["temperate", "ocean", "toxic"].into_iter().cycle()) {
        let mut game = landed(kind, seed);
        game.wait(30.0);
        game.wait_while(1.0, |game| game.viewpoint().focus.unwrap().strength < 1.0);
        let Subject { name, kind, .. } = game.subject().unwrap();
        assert!(game.text().contains(&name) && game.text().contains(&kind), "{}", game.text());
        animals +=
            usize::from(["grazer", "walker", "flyer"].iter().any(|word| kind.contains(word)));
        shares.push(game.share_of_rows_in_focus());
    }
    shares.sort_by(f32::total_cmp);
    assert!(animals >= 8, "{animals}");
    assert!(shares[1] > 0.25 && (0.33..0.55).contains(&shares[6]), "{shares:?}");
}

#[test]
fn the_view_never_jumps_on_its_way_to_a_subject_or_from_one_to_the_next() {
    for (mut game, presses) in
        [(landed("temperate", 101), 3), (game_at("reef", 3), 3), (game_at("station", 4), 0)]
    {
        let mut last = game.viewpoint();
        for tick in 1..30 * TICKS_PER_SECOND {
            // The second press comes while the view is still moving.
            if [1200, 1300, 2400][..presses].contains(&tick) {
                game.send("t");
            }
            game.tick();
            let view = game.viewpoint();
            let view_heights = view.attitude.angle_between(last.attitude) * view.zoom
                / f64::from(2.0 * TAN_HALF_FOV);
            assert!(
                view_heights < 0.05 && (view.zoom / last.zoom).ln().abs() < 0.03,
                "tick {tick}: {last:?} {view:?}"
            );
            assert!(view.offset.distance(last.offset) < 3.0);
            last = view;
        }
        assert!(game.subject().is_some());
    }
}

#[test]
fn the_target_key_goes_round_the_subjects_and_a_flight_key_gives_the_view_back_at_once() {
    for flight_key in [Key::Left, Key::Char('w'), Key::Char('r'), Key::Char(' '), Key::Tab] {
        let mut game = landed("temperate", 101);
        game.wait(8.0);
        let first = game.subject().unwrap().kind;
        let next = |_| {
            game.tap(Key::Char('t'));
            game.subject().unwrap().kind
        };
        let kinds = Vec::from_iter((0..8).map(next));
        assert!(kinds[0] != first && kinds.contains(&first), "{first}: {kinds:?}");
        game.key_event(flight_key, KeyEventType::Press);
        assert!(
            game.viewpoint().has_cockpit
                && game.view_direction().distance(game.flight().ship.nose()) < 1e-9
        );
        game.wait(5.0);
        assert!(game.subject().is_none(), "{flight_key:?}");
    }
}

#[test]
fn with_reduced_motion_the_view_only_cuts() {
    let mut game = landed("temperate", 101);
    game.play.surface.settings.reduced_motion = true;
    let in_ship = |game: &mut Game| game.flight().ship.attitude.inverse() * game.view_direction();
    let (mut last, mut moves) = (in_ship(&mut game), 0);
    for _ in 0..200 {
        game.wait(0.1);
        moves +=
            usize::from(std::mem::replace(&mut last, in_ship(&mut game)).distance(last) > 1e-3);
    }
    assert!(game.subject().is_some() && (1..=7).contains(&moves), "{moves}");
}

#[test]
fn an_animal_comes_to_a_quiet_ship_and_a_replay_shows_the_same() {
    let mut game = landed("temperate", 101);
    game.wait(6.0);
    let first_range_m = game.viewpoint().focus.unwrap().range_m;
    game.wait(30.0);
    let (live, picture) = (game.viewpoint(), game.render_view().unwrap().1);
    assert_eq!(game.subject().unwrap().kind, "herding grazer");
    assert!(live.focus.unwrap().range_m < first_range_m.min(32.0), "{first_range_m}, {live:?}");

    let track = game.cx().track();
    let clip = Clip { ticks: track.end()..track.end(), track, camera: None, speed: 1.0 };
    let mut replay = Game::replaying(clip, SETTINGS, game.surface().window).unwrap();
    let replayed = replay.render_view().unwrap().1;
    let error: f32 = picture.tones.iter().zip(&replayed.tones).map(|(a, b)| a.distance(*b)).sum();
    assert!(error / (picture.tones.len() as f32) < 0.01, "{error}");
    assert!(replay.text().contains("herding grazer"));
}

#[test]
fn night_is_moonlit_and_turning_never_changes_the_exposure() {
    for (seed, kind) in (0..).zip(["temperate", "desert", "ice", "barren", "toxic"]) {
        let mut game = landed(kind, seed);
        game.sim_mut().apply(SimCommand::SetWarp(100));
        let sun_height = |game: &Game| {
            let (flight, target) = (game.flight(), game.sim().target().unwrap());
            let up = (flight.ship.position - flight.nearest().unwrap().position).normalize();
            (target.primary_position(flight).unwrap() - flight.ship.position).normalize().dot(up)
        };
        game.wait_while(0.1, |game| sun_height(game) > -0.25);
        game.sim_mut().apply(SimCommand::SetWarp(1));
        game.keys("p");
        let mut stops = Vec::new();
        for _ in 0..3 {
            // The ship's own lamp is ahead.
            game.hold_without_releases(Key::Left, 1.5);
            let picture = game.render_view().unwrap().1;
            let ground = &picture.tones[picture.tones.len() * 3 / 4..];
            let brightness = ground.iter().map(|&tone| crate::raster::luma(tone)).sum::<f32>()
                / ground.len() as f32;
            assert!((0.1..0.5).contains(&brightness), "{kind}: {brightness}");
            stops.push(game.display.framebuffer().exposure_stops);
        }
        assert!(stops.iter().all(|other| *other == stops[0]));
    }
}
