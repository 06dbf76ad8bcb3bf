//! While the ship is left alone, the view closes in on the best thing in sight.

use std::mem::take;

use super::{Feature, multiplayer};
use crate::cameras::{CameraKind, Lookout, Outlook, Scope};
use crate::flight::{Assist, Flight, Status};
use crate::game::command::Command;
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::settings::Action;
use crate::universe::Port;

pub(super) struct CloseUps;

impl Feature for CloseUps {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        let is_shown = matches!(cx.stage, Stage::Flight)
            && cx.live.close_up().is_some()
            && !cx.is_time_stopped();
        (action == Action::TargetAhead && is_shown)
            .then(|| Command::new("Look at the next thing", go_on))
    }

    fn tick(&self, cx: &mut Context) {
        let may_begin = cx.live.camera.look.is_untouched() || cx.live.close_up().is_some();
        match scope(cx).filter(|_| may_begin) {
            None => cx.live.camera.lookout.stand_by(),
            Some(Scope::OtherShips)
                if cx.live.close_up().is_some_and(|close_up| !close_up.subject.is_ship()) =>
            {
                cx.live.camera.lookout.stand_by()
            }
            Some(scope) if cx.live.camera.lookout.wait() => {
                with_lookout(cx, |lookout, outlook| lookout.look_round(outlook, scope))
            }
            Some(_) => {}
        }
    }
}

/// What the view may turn to. It is `None` whenever the pilot may need to see ahead.
fn scope(cx: &Context) -> Option<Scope> {
    /// In radians a second. Standing on a world that turns is slower than this.
    const MAX_SPIN: f64 = 0.03;
    let (flight, helm) = (cx.flight(), cx.helm());
    if cx.live.camera.kind() != CameraKind::Cockpit || cx.sim().is_wrecked() || !cx.is_free() {
        return None;
    }
    if cx.live.search.is_answering(flight.time()) {
        return None;
    }
    if cx.live.formation().is_some() {
        return Some(Scope::OtherShips);
    }
    let is_busy = helm.autopilot().is_some()
        || helm.throttle > 0.0
        || helm.warp > 1
        || flight.burn().is_some();
    if is_busy || flight.ship.spin.length() > MAX_SPIN {
        None
    } else if !flight.is_still() {
        (cx.others().is_some() && flight.assist == Assist::On && flight.is_in_orbit())
            .then_some(Scope::OtherShips)
    } else if flight.status() == Status::Flying && is_lining_up(flight) {
        None
    } else {
        Some(if cx.settings().reduced_motion { Scope::SlowThings } else { Scope::Everything })
    }
}

/// Whether the ship is so near a port or the top of a monolith that a pause is part of getting there.
fn is_lining_up(flight: &Flight) -> bool {
    const FINAL_APPROACH_M: f64 = 150.0;
    let is_near = |port: Port| port.berth.distance(flight.ship.position) < FINAL_APPROACH_M;
    flight.surroundings().port.is_some_and(is_near)
        || flight.monolith_top().is_some_and(|top| top.height_m > 0.0)
}

fn go_on(cx: &mut Context) {
    let Some(scope) = scope(cx) else { return };
    if !with_lookout(cx, |lookout, outlook| lookout.go_on(outlook, scope)) {
        cx.notices.say("Nothing else is in sight");
    }
}

fn with_lookout<T>(cx: &mut Context, use_it: impl FnOnce(&mut Lookout, Outlook) -> T) -> T {
    let (mut lookout, other_ships) =
        (take(&mut cx.live.camera.lookout), multiplayer::ships_in_sight(cx));
    let result = use_it(&mut lookout, cx.live.outlook(&other_ships));
    cx.live.camera.lookout = lookout;
    result
}
