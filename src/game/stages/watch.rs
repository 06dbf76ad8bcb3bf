//! Watching another pilot through a camera, while one's own flight waits.

use super::Stage;
use crate::cameras::{CameraKind, CameraRig};
use crate::flight::Target;
use crate::game::command::Command;
use crate::game::features::multiplayer;
use crate::game::play::{Context, Pause};
use crate::multiplayer::{Pilot, PilotId};
use crate::settings::Action;
use crate::sim::{Helm, Simulation, TripStatus};

pub(crate) struct Watch {
    pub(crate) pilot: PilotId,
    /// Their flight, by their own clock.
    pub(super) sim: Simulation,
    pub(super) trip: Option<TripStatus>,
    pub(super) camera: CameraRig,
}

pub(crate) fn start(id: PilotId, cx: &mut Context) {
    let Some(pilot) =
        cx.others().and_then(|others| others.in_reach(id)).filter(|pilot| !pilot.is_parked())
    else {
        return cx.notices.say("That pilot is no longer here");
    };
    let sim = simulation_of(pilot, cx.server_time(), cx.sim());
    let kind =
        if let Stage::Watch(watch) = &cx.stage { watch.camera.kind() } else { CameraKind::Chase };
    *cx.stage = Stage::Watch(Box::new(Watch {
        pilot: id,
        camera: CameraRig::new(kind, &sim),
        sim,
        trip: None,
    }));
}

/// A ship that needs its pilot is then paused.
pub(crate) fn stop(cx: &mut Context) {
    *cx.stage = Stage::Flight;
    if !cx.flight().is_guarded() && cx.live.pause == Pause::Running {
        cx.live.pause = Pause::Paused;
    }
}

pub(super) fn tick(cx: &mut Context) {
    let now = cx.server_time();
    let (Stage::Watch(watch), Some(others)) = (&mut *cx.stage, &mut cx.others) else { return };
    match others.in_reach(watch.pilot) {
        Some(pilot) => {
            watch.sim = simulation_of(pilot, now, &watch.sim);
            watch.trip = pilot.presence.trip_status.clone();
            watch.camera.advance(&watch.sim);
        }
        None => {
            others.feed.post_notice("The pilot you were watching has gone.".into(), cx.tick);
            stop(cx);
        }
    }
}

pub(crate) fn command_for(action: Action, watch: &Watch) -> Option<Command> {
    let watched = watch.pilot;
    Some(match action {
        Action::Menu => Command::new("Stop watching", stop),
        Action::NextTarget => {
            Command::new("Watch the next pilot", move |cx| watch_next(watched, cx))
        }
        Action::Confirm => {
            Command::new("This pilot", move |cx| multiplayer::open_pilot_page(watched, cx))
        }
        Action::Chat => multiplayer::chat_command(),
        _ => return None,
    })
}

fn watch_next(present: PilotId, cx: &mut Context) {
    let Some(others) = cx.others() else { return };
    let pilots = others.listed().filter(|pilot| others.shares_universe_with(pilot));
    if let Some(next) = pilots.map(|pilot| pilot.badge.id).min_by_key(|&id| (id <= present, id)) {
        start(next, cx);
    }
}

/// Whatever `earlier` has loaded is used again.
fn simulation_of(
    Pilot { presence, .. }: &Pilot,
    server_time: f64,
    earlier: &Simulation,
) -> Simulation {
    let (ship, neighbourhood) = (&presence.ship, earlier.flight().neighbourhood());
    let target = presence.target.as_ref().map(|saved| {
        let same = earlier.target().filter(|target| target.saved() == *saved);
        same.cloned().unwrap_or_else(|| Target::restore(neighbourhood.universe(), saved.clone()))
    });
    let (mut helm, flight) =
        (Helm::with_target(target), ship.flight_as_flown(server_time, neighbourhood));
    (helm.throttle, helm.warp) = (ship.throttle, ship.warp.max(1));
    let flight = match &presence.race {
        Some(run) => flight.with_race(run.course.clone(), run.progress),
        None => flight,
    };
    Simulation::with_helm(helm, flight)
}
