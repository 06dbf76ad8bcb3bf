//! What is on the screen: the live flight, its map, a replay or another pilot's flight.

pub(super) mod map;
pub(super) mod replay;
pub(super) mod watch;

use glam::UVec2;

use super::dialogs::Cover;
use super::features::{multiplayer, races, signals};
use super::notices::{Rank, Ranked};
use super::play::{Context, Pause};
use crate::cameras::{CameraKind, CameraRig, Framing, Look, Outlook, Subject, Viewpoint};
use crate::display::Shot;
use crate::scene::{Extras, ShipPose};
use crate::sim::Simulation;
use crate::term::MouseAction;
use crate::ui::Peer;
use map::MapStage;
use replay::Replay;
use watch::Watch;

pub(crate) enum Stage {
    Flight,
    /// The map takes the place of the view, and the flight goes on.
    Map(Box<MapStage>),
    /// The live flight waits during this and the next.
    Replay(Box<Replay>),
    Watch(Box<Watch>),
}

/// The parts of a shot that fill caches as they are found.
pub(super) struct Filming {
    viewpoint: Viewpoint,
    ghosts: Vec<(ShipPose, Option<Peer>)>,
}

impl Stage {
    /// Whether it shows the live flight.
    pub(crate) fn is_live(&self) -> bool {
        matches!(self, Self::Flight | Self::Map(_))
    }

    pub(crate) fn sim<'a>(&'a self, live: &'a Simulation) -> &'a Simulation {
        match self {
            Self::Flight | Self::Map(_) => live,
            Self::Replay(replay) => &replay.moment.sim,
            Self::Watch(watch) => &watch.sim,
        }
    }

    /// Whether the flight that it shows is standing still.
    pub(super) fn is_stopped(&self, pause: Pause, cover: Cover) -> bool {
        match self {
            Self::Flight | Self::Map(_) => pause != Pause::Running || cover == Cover::StoppingTime,
            Self::Replay(replay) => !replay.is_playing || cover != Cover::None,
            Self::Watch(_) => false,
        }
    }

    pub(super) fn status(&self, cx: &Context) -> Option<Ranked<String>> {
        let Self::Watch(watch) = self else { return None };
        Some(
            Rank::Status
                .of(format!("Watching {}", cx.others()?.in_reach(watch.pilot)?.badge.call_sign)),
        )
    }
}

pub(super) fn tick(cx: &mut Context) {
    match cx.stage {
        Stage::Flight => {}
        Stage::Map(map) => map.view.animate_zoom(cx.surface.settings.reduced_motion),
        Stage::Replay(_) => replay::tick(cx),
        Stage::Watch(_) => watch::tick(cx),
    }
}

/// Over the plain flight, the mouse steers instead.
pub(super) fn on_mouse(action: MouseAction, cell: UVec2, cx: &mut Context) {
    match (action, &cx.stage) {
        (MouseAction::WheelUp | MouseAction::WheelDown, _) => {
            zoom(action == MouseAction::WheelUp, cx)
        }
        (MouseAction::Click, Stage::Map(_)) => map::on_click(cell, cx),
        (MouseAction::Click, Stage::Replay(_)) => replay::on_click(cell, cx),
        _ => {}
    }
}

pub(crate) fn zoom(is_closer: bool, cx: &mut Context) {
    match cx.stage {
        Stage::Map(map) => map.view.zoom(is_closer),
        _ => look_mut(cx).zoom(is_closer),
    }
}

pub(crate) fn camera(cx: &Context) -> CameraKind {
    match &cx.stage {
        Stage::Flight | Stage::Map(_) => cx.live.camera.kind(),
        Stage::Replay(replay) => replay.camera(),
        Stage::Watch(watch) => watch.camera.kind(),
    }
}

pub(crate) fn set_camera(kind: CameraKind, cx: &mut Context) {
    match cx.stage {
        Stage::Flight | Stage::Map(_) => cx.live.fix_camera(kind),
        Stage::Replay(replay) => replay.set_camera(kind),
        Stage::Watch(watch) => watch.camera = CameraRig::new(kind, &watch.sim),
    }
}

/// How the player has turned and zoomed the camera that is in use.
pub(super) fn look_mut<'a>(cx: &'a mut Context) -> &'a mut Look {
    match cx.stage {
        Stage::Flight | Stage::Map(_) => &mut cx.live.camera.look,
        Stage::Replay(replay) => &mut replay.look,
        Stage::Watch(watch) => &mut watch.camera.look,
    }
}

pub(super) fn viewpoint(framing: Framing, cx: &mut Context) -> Viewpoint {
    match cx.stage {
        Stage::Flight | Stage::Map(_) => signals::answer_viewpoint(cx).unwrap_or_else(|| {
            let other_ships = if cx.live.close_up().is_some() {
                multiplayer::ships_in_sight(cx)
            } else {
                Vec::new()
            };
            cx.live.camera.viewpoint(cx.sim(), cx.live.outlook(&other_ships), framing)
        }),
        Stage::Replay(replay) => replay.viewpoint(framing),
        Stage::Watch(watch) => {
            watch.camera.viewpoint(&watch.sim, Outlook::of(watch.sim.flight()), framing)
        }
    }
}

/// What the view has closed in on.
pub(super) fn subject<'a>(cx: &'a Context) -> Option<&'a Subject> {
    let close_up = match &cx.stage {
        Stage::Flight => cx.live.close_up().filter(|_| cx.live.ending.is_none()),
        Stage::Replay(replay) if replay.camera() == CameraKind::Cockpit => {
            replay.moment.close_up.as_ref()
        }
        _ => None,
    };
    close_up.map(|close_up| &close_up.subject)
}

pub(super) fn film(framing: Framing, cx: &mut Context) -> Filming {
    let ghosts = if cx.stage.is_live() { races::ghost_ships(cx) } else { Vec::new() };
    Filming { viewpoint: viewpoint(framing, cx), ghosts }
}

/// All that the view shows. A replay shows only what its track holds, so a clip made from that shows the same.
pub(super) fn shot<'a>(Filming { viewpoint, ghosts }: Filming, cx: &'a Context) -> Shot<'a> {
    let sim = cx.shown_sim();
    let (trip, sites) = match &cx.stage {
        Stage::Replay(replay) => (replay.moment.trip.clone(), replay.moment.sites.clone()),
        Stage::Watch(watch) => (watch.trip.clone(), Vec::new()),
        Stage::Flight | Stage::Map(_) => (
            sim.trip_status().or_else(|| multiplayer::leaders_trip(cx)),
            cx.live.search.shown_sites(cx.helm()),
        ),
    };
    let quiet_ship = match &cx.stage {
        Stage::Flight | Stage::Map(_) => cx.live.quiet_ship,
        Stage::Replay(replay) => replay.moment.quiet_ship,
        Stage::Watch(_) => None,
    };
    let (mut ships, mut peers) = multiplayer::ships_and_peers(cx);
    for (ship, peer) in ghosts {
        ships.push(ship);
        peers.extend(peer);
    }
    let is_answering = cx.stage.is_live() && signals::answer_viewpoint(cx).is_some();
    let ending = cx.live.ending.as_ref().filter(|_| cx.stage.is_live());
    let noted_star = ending.and_then(|ending| ending.shown_star(cx.flight()));
    Shot {
        sim,
        portrait: None,
        trip,
        viewpoint,
        extras: Extras {
            livery: multiplayer::shown_livery(cx),
            ships,
            sites,
            quiet_ship,
            noted_star,
        },
        map: if let Stage::Map(map) = &cx.stage { Some(&map.view) } else { None },
        peers,
        ping: multiplayer::shown_ping(cx).map(|ping| ping.seen_from(sim.flight())),
        has_markers: camera(cx).is_for_piloting() && !is_answering && viewpoint.focus.is_none(),
        pointer: None,
        is_moving: false,
        steady_text: None,
    }
}
