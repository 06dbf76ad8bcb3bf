//! What a lesson says to do now. It goes only by the state of the flight, so a pilot who strays is led back.

use super::{LOW_FLIGHT_HEIGHT_M, LOW_FLIGHT_S, Lesson, LessonProgress, clearance};
use crate::flight::{Assist, Manoeuvre, Status, Target, is_low};
use crate::game::features::burns;
use crate::game::play::Context;
use crate::settings::Action;
use crate::sim::VelocityHold;
use crate::universe::BodyState;

pub(super) fn instruction(progress: &LessonProgress, cx: &Context) -> String {
    if cx.flight().burn().is_some() {
        return burn_instruction(cx);
    }
    let is_skimming = progress.lesson == Lesson::LowFlight
        && low_over(cx).is_some_and(|world| clearance(cx.flight(), &world) < LOW_FLIGHT_HEIGHT_M);
    if is_skimming && cx.helm().autopilot().is_some() {
        return format!("Press {} to take the ship.", cx.key(Action::Brake));
    }
    if cx.helm().autopilot().is_some() {
        return format!("The autopilot is taking you there. {} hurries.", cx.key(Action::WarpUp));
    }
    match progress.lesson {
        Lesson::Transfer => transfer_instruction(&progress.goal, cx),
        Lesson::Docking => docking_instruction(cx),
        Lesson::LowFlight => low_flight_instruction(progress.seconds_flown_low, cx),
        Lesson::Orbit => orbit_instruction(cx),
        Lesson::Landing => landing_instruction(cx),
    }
}

fn burn_instruction(cx: &Context) -> String {
    let [enter, go, throttle] =
        [Action::Confirm, Action::Go, Action::ThrottleUp].map(|action| cx.key(action));
    if cx.helm().autopilot().is_some() {
        "The autopilot is making the burn.".into()
    } else if cx.helm().throttle > 0.0 {
        "Assist cuts the engine when the burn is done.".into()
    } else if burns::is_worth_warping_to(cx) {
        format!(
            "The burn is planned, in pink. {enter} twice warps to it, for you to fly. Or {go} has the autopilot do it."
        )
    } else {
        format!("When the count ends, tap {throttle} five times.")
    }
}

fn transfer_instruction(moon: &Target, cx: &Context) -> String {
    let (enter, name) = (cx.key(Action::Confirm), moon.name());
    match burns::next_plan(cx) {
        _ if cx.sim().target() != Some(moon) => format!(
            "{name} is a moon of your target. Press {} to get into orbit there first.",
            cx.key(Action::Orbit)
        ),
        Some(Manoeuvre::Circularize) => format!(
            "You will pass close to {name}. To stay, you need a second burn there. Press {enter} twice to plan it."
        ),
        _ if cx.sim().encounter().is_some() && cx.live.history.has_burn() => {
            format!("Nearly: a small burn will correct your aim. Press {enter} twice to plan it.")
        }
        _ => format!(
            "One burn will stretch your orbit out to {name}. Press {enter} twice to plan it."
        ),
    }
}

fn docking_instruction(cx: &Context) -> String {
    match (cx.flight().status(), cx.flight().surroundings().port) {
        (Status::Docked(_), _) => {
            format!("Press {} to undock first.", cx.key(Action::ThrottleUp))
        }
        (_, None) => format!("Press {} to fly to the station.", cx.key(Action::Go)),
        (_, Some(_)) => {
            "Fly into the green ring, straight and slowly. The bottom line says what to tap.".into()
        }
    }
}

fn low_flight_instruction(seconds_flown: f64, cx: &Context) -> String {
    let flight = cx.flight();
    if low_over(cx).is_none() || flight.is_underwater() {
        format!("Press {}, and the autopilot takes you down low.", cx.key(Action::Skim))
    } else if flight.assist != Assist::Sport {
        format!(
            "Press {} twice for sport mode. Nothing will then keep you off the ground.",
            cx.key(Action::Confirm)
        )
    } else if cx.helm().throttle < 0.55 {
        format!(
            "Open the throttle to 60% with {}. Steer with taps: the wings bank by themselves.",
            cx.key(Action::ThrottleUp)
        )
    } else {
        format!(
            "Stay within {LOW_FLIGHT_HEIGHT_M} m of the ground for {:.0} s more.",
            (LOW_FLIGHT_S - seconds_flown).ceil()
        )
    }
}

fn orbit_instruction(cx: &Context) -> String {
    let (flight, helm) = (cx.flight(), cx.helm());
    let is_high = flight
        .surroundings()
        .reference
        .is_none_or(|world| world.position.distance(flight.ship.position) > world.body.low_orbit());
    if flight.is_in_orbit() && helm.throttle == 0.0 {
        format!(
            "An orbit is sideways speed. Press {} to lose yours, and then win it back.",
            cx.key(Action::Brake)
        )
    } else if !is_high {
        format!(
            "Climb above the air: raise the nose steeply with {}, and open the throttle with {}.",
            cx.key(if cx.settings().invert_pitch { Action::PitchDown } else { Action::PitchUp }),
            cx.key(Action::ThrottleUp)
        )
    } else if helm.velocity_hold != Some(VelocityHold::Brake) {
        format!("That is high enough. Press {} to stop.", cx.key(Action::Brake))
    } else if flight.speed() > 2.0 {
        "Wait for the ship to stop.".into()
    } else {
        format!("Now for sideways speed. Press {} twice to plan the burn.", cx.key(Action::Confirm))
    }
}

fn landing_instruction(cx: &Context) -> String {
    const FINAL_HEIGHT_M: f64 = 120.0;
    let (flight, [throttle, hover, sink]) = (
        cx.flight(),
        [Action::ThrottleUp, Action::Hover, Action::SlideDown].map(|action| cx.key(action)),
    );
    if flight.status() != Status::Flying {
        format!("Lift off with {throttle} first.")
    } else if !cx.sim().target().is_some_and(|world| world.is_reached(flight)) {
        format!("Press {} to fly to a world.", cx.key(Action::Go))
    } else if low_over(cx).is_none_or(|world| clearance(flight, &world) > FINAL_HEIGHT_M) {
        format!(
            "Point the nose at dry ground, and open the throttle with {throttle}. Assist slows you in time."
        )
    } else if cx.helm().velocity_hold != Some(VelocityHold::Hover) {
        format!("Press {hover} to hover, and look for a clear spot.")
    } else {
        format!("Sink with {sink} until you touch. Your shadow shows how near you are.")
    }
}

/// The solid world that the ship is flying low over.
fn low_over<'a>(cx: &'a Context) -> Option<BodyState<'a>> {
    let flight = cx.flight();
    flight
        .surroundings()
        .reference
        .filter(|world| world.body.is_solid() && is_low(&flight.ship, world))
}
