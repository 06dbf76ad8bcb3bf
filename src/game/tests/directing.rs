//! The script lines that direct a film.

use glam::DVec3;

use super::script_playback::scripted;
use super::*;

impl Game {
    /// Where the camera is and which way it looks, in the sector's coordinates.
    fn eye(&mut self) -> (DVec3, DVec3) {
        let view = self.viewpoint();
        (self.flight().ship.position + view.offset, view.attitude * DVec3::NEG_Z)
    }

    fn ticks_on_camera(&mut self) -> u32 {
        let mut ticks = 0;
        while self.is_scripted() {
            self.tick();
            ticks += u32::from(self.is_on_camera());
        }
        ticks
    }
}

#[test]
fn the_camera_circles_a_monolith_at_one_distance_and_a_replay_shows_the_same() {
    let mut game = scripted("at monolith\ntarget monolith\ncamera circle\nzoom 2 10\nwait 60", 42);
    let sightings = [1.0, 15.0].map(|seconds| {
        game.wait(seconds);
        let ((eye, ahead), flight) = (game.eye(), game.flight());
        let way =
            flight.neighbourhood().landmark(flight.sector(), flight.time()).unwrap().centre() - eye;
        assert!(way.angle_between(ahead) < 0.1);
        way
    });
    assert!(
        sightings[0].angle_between(sightings[1]) > 1.0
            && (sightings[0].length() / sightings[1].length() - 1.0).abs() < 0.1
    );
    let live = game.viewpoint();
    game.send("\x7f\x1b[F");
    let replayed = game.viewpoint();
    assert!(!game.play.stage.is_live() && live.zoom == 2.0 && replayed.zoom == 2.0);
    assert!(live.offset.distance(replayed.offset) < 2.0, "{live:?} {replayed:?}");
}

#[test]
fn a_still_camera_stays_over_its_ground_and_watches_the_ship() {
    let mut game = scripted("at surface\ncamera still\nhold forward 30% up 20% 9", 42);
    let spots = [0.5, 5.0].map(|seconds| {
        game.wait(seconds);
        let ((eye, ahead), flight) = (game.eye(), game.flight());
        assert!(ahead.angle_between(flight.ship.position - eye) < 0.2);
        [eye, flight.ship.position]
            .map(|point| flight.surroundings().reference.unwrap().to_local(point, flight.time()))
    });
    assert!(spots[0][0].distance(spots[1][0]) < 0.1 && spots[0][1].distance(spots[1][1]) > 20.0);
}

#[test]
fn controls_add_up_and_half_strength_gives_half_the_spin() {
    let ship = |controls: &str| {
        let mut game = scripted(&format!("assist off\nat void\nhold {controls} 0.2"), 42);
        game.ticks_on_camera();
        game.flight().ship
    };
    let (rolled, pushed, both) =
        (ship("roll-left"), ship("forward"), ship("forward roll-left 50%"));
    assert!(
        both.spin.distance(rolled.spin / 2.0) < 0.01 * rolled.spin.length()
            && rolled.spin.length() > 0.01
    );
    assert!(both.velocity.distance(pushed.velocity) < 1e-6 && pushed.velocity != rolled.velocity);
}

#[test]
fn each_time_of_day_has_the_sun_where_it_should_be() {
    for (time, heights, rise) in [
        ("dawn", 0.0..0.15, 1.0),
        ("dusk", 0.0..0.15, -1.0),
        ("noon", 0.3..1.0, 0.0),
        ("night", -1.0..-0.2, 0.0),
    ] {
        let mut game = scripted(&format!("at surface\ntime {time}\nwait 9"), 42);
        let [before, after] = [0.1, 1.0].map(|seconds| {
            game.wait(seconds);
            let (flight, world) = (game.flight(), game.flight().surroundings().reference.unwrap());
            let star = flight.neighbourhood().system_in(world.body.address.sector).unwrap().centre;
            (flight.ship.position - world.position)
                .normalize()
                .dot((star - world.position).normalize())
        });
        assert!(
            heights.contains(&before) && (after - before) * rise >= 0.0,
            "{time}: {before} {after}"
        );
    }
}

#[test]
fn slow_motion_and_a_set_up_off_camera_change_the_film_and_never_the_flight() {
    let film = |first: &str, second: &str| {
        let mut game =
            scripted(&format!("{first}\nhold forward 20\n{second}\nhold yaw-left 2"), 42);
        (game.ticks_on_camera() / TICKS_PER_SECOND, game.flight().ship)
    };
    let (seconds, ship) = film("", "");
    assert!(
        seconds == 22
            && film("record off", "record on") == (2, ship)
            && film("", "warp 0.25") == (28, ship)
    );
}
