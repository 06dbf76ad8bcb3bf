//! Talks a pilot in to a port.

use super::Feature;
use crate::flight::{Approach, AttitudeHold, Status};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::settings::Action;
use crate::universe::Port;

pub(super) struct Docking;

impl Feature for Docking {
    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let flight = cx.flight();
        let is_by_hand = flight.status() == Status::Flying && cx.helm().autopilot().is_none();
        let port = flight
            .surroundings()
            .port
            .filter(|_| is_by_hand && matches!(cx.stage, Stage::Flight))?;
        Some(Rank::Task.of(next_step(&Approach::new(flight, &port), cx)))
    }
}

/// The one thing that most needs doing to dock by hand.
fn next_step(approach: &Approach, cx: &Context) -> String {
    const STILL_SPEED: f64 = 0.3;
    const SLOW_ARRIVAL_S: f64 = 40.0;
    const TRUE_RAD: f64 = 0.04;
    let (key, offset) = (|action| cx.key(action), approach.offset);
    let is_lining_up = cx.helm().attitude_hold == Some(AttitudeHold::Target);
    let (slide, way) = match (offset.x.abs() > offset.y.abs(), offset.x < 0.0, offset.y < 0.0) {
        (true, true, _) => (Action::SlideRight, "right"),
        (true, false, _) => (Action::SlideLeft, "left"),
        (false, _, true) => (Action::SlideUp, "up"),
        (false, _, false) => (Action::SlideDown, "down"),
    };
    if offset.z < -Port::DEPTH_M {
        "Fly round to the green ring".into()
    } else if !approach.is_slow_enough() {
        format!("Too fast: tap {}", key(Action::ThrottleDown))
    } else if approach.misalignment > TRUE_RAD && !is_lining_up {
        format!("Press {} to line the nose up", key(Action::FaceTarget))
    } else if !approach.is_aligned() {
        "Lining up".into()
    } else if !approach.is_centred() {
        format!("Tap {} to slide {way}", key(slide))
    } else if approach.closing < STILL_SPEED.max(offset.z / SLOW_ARRIVAL_S) {
        format!("Tap {} to close in", key(Action::ThrottleUp))
    } else {
        "On course".into()
    }
}
