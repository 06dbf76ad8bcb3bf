//! Talks a pilot down on to the top of a monolith, which is out of sight once the ship is over it.

use super::Feature;
use crate::flight::{Assist, MonolithTop, Status};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::settings::Action;
use crate::sim::VelocityHold;

pub(super) struct Monolith;

impl Feature for Monolith {
    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let flight = cx.flight();
        let is_by_hand = flight.status() == Status::Flying
            && flight.assist == Assist::On
            && cx.helm().autopilot().is_none();
        let top =
            flight.monolith_top().filter(|_| is_by_hand && matches!(cx.stage, Stage::Flight))?;
        Some(Rank::Advice.of(next_step(&top, cx)))
    }
}

fn next_step(top: &MonolithTop, cx: &Context) -> String {
    /// The ship is guided to within this of the top's middle line, and from this far above it.
    const TOLERANCE_M: f64 = 3.5;
    const CLEARANCE_M: f64 = 4.0;
    /// A pilot sees the hint late, so it looks this far ahead.
    const REACTION_S: f64 = 1.0;
    let (key, way, is_under_way) = (|action| cx.key(action), top.way, cx.helm().throttle > 0.0);
    let ahead_m = way.y - if is_under_way { cx.flight().speed() * REACTION_S } else { 0.0 };
    if ahead_m < TOLERANCE_M && is_under_way {
        format!("Press {} to stop", key(Action::ThrottleOff))
    } else if way.length() < TOLERANCE_M {
        format!("Over the top: hold {} to sink", key(Action::SlideDown))
    } else if top.height_m < CLEARANCE_M {
        format!(
            "Its top is {:.0} m up: hold {} to climb",
            CLEARANCE_M - top.height_m,
            key(Action::SlideUp)
        )
    } else if cx.helm().velocity_hold != Some(VelocityHold::Hover) {
        format!("To land on its top, press {} to fly like a helicopter", key(Action::Hover))
    } else if way.x.abs() > (TOLERANCE_M / 2.0).max(0.2 * way.y.abs()) {
        let (slide, side) =
            if way.x > 0.0 { (Action::SlideRight, "right") } else { (Action::SlideLeft, "left") };
        format!("The top is {:.0} m to the {side}: {} slides there", way.x.abs(), key(slide))
    } else if is_under_way {
        format!("The top is {:.0} m ahead", way.y)
    } else if way.y > 0.0 {
        format!("The top is {:.0} m ahead: {} moves on", way.y, key(Action::ThrottleUp))
    } else {
        format!("The top is {:.0} m behind: {} backs up", -way.y, key(Action::ThrottleDown))
    }
}
