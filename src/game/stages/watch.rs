//! Watching another pilot through a camera, while one's own flight waits.

use super::Stage;
use crate::cameras::{CameraKind, CameraRig};
use crate::game::command::Command;
use crate::game::features::multiplayer;
use crate::game::play::{Context, Pause};
use crate::multiplayer::{Pilot, PilotId};
use crate::settings::Action;
use crate::sim::{Helm, Simulation};
use crate::universe::Neighbourhood;

pub(crate) struct Watch {
    pub(crate) pilot: PilotId,
    /// Their flight, by their own clock.
    pub(super) sim: Simulation,
    pub(super) camera: CameraRig,
}

pub(crate) fn start(id: PilotId, cx: &mut Context) {
    let Some(pilot) = cx.others().and_then(|others| others.in_reach(id)) else {
        return cx.notices.say("That pilot is no longer here");
    };
    let sim = simulation_of(pilot, cx.server_time(), cx.flight().neighbourhood());
    let kind =
        if let Stage::Watch(watch) = &cx.stage { watch.camera.kind() } else { CameraKind::Chase };
    *cx.stage =
        Stage::Watch(Box::new(Watch { pilot: id, camera: CameraRig::new(kind, &sim), sim }));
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
            watch.sim = simulation_of(pilot, now, watch.sim.flight().neighbourhood());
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

fn simulation_of(pilot: &Pilot, server_time: f64, neighbourhood: &Neighbourhood) -> Simulation {
    let (ship, mut helm) = (&pilot.presence.ship, Helm::with_target(None));
    (helm.throttle, helm.warp) = (ship.throttle, ship.warp.max(1));
    Simulation::with_helm(helm, ship.flight_at(server_time, neighbourhood))
}
