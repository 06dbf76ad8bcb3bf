//! The simulation's results in the player's words. An empty text means that a result needs none.

use crate::flight::{Assist, Flight, FlightEvent, Task};
use crate::settings::{Action, KeyBindings};
use crate::sim::{CommandOutcome, Notice, Rejection};
use crate::universe::Address;

pub(crate) fn describe_outcome(outcome: &CommandOutcome, bindings: &KeyBindings) -> String {
    let key = |action| bindings.label(&[action]);
    match outcome {
        CommandOutcome::Done
        | CommandOutcome::AutopilotEngaged(_)
        | CommandOutcome::Targeted
        | CommandOutcome::Planned
        | CommandOutcome::Respawned => String::new(),
        CommandOutcome::AssistSet(Assist::On) => "Assist on".into(),
        CommandOutcome::AssistSet(Assist::Sport) => {
            "Sport mode: nothing keeps you off the ground".into()
        }
        CommandOutcome::AssistSet(Assist::Off) => "Assist off: nothing will slow you".into(),
        CommandOutcome::TookOver => "You have the ship".into(),
        CommandOutcome::AutopilotStopped => "Autopilot off".into(),
        CommandOutcome::CruisingAhead => "No star in sight: cruising straight ahead".into(),
        CommandOutcome::Marked => {
            format!("Marked this spot: {} flies back to it", key(Action::ReturnToMark))
        }
        CommandOutcome::Rejected(rejection) => describe_rejection(rejection, bindings),
    }
}

/// Something that has happened to the ship.
pub(crate) fn describe_event(notice: &Notice, flight: &Flight) -> String {
    let name = |address: Address| {
        flight.neighbourhood().body_state(address, 0.0).map_or("", |state| &state.body.name)
    };
    match notice {
        Notice::Flight(FlightEvent::Arrived(body)) => format!("Arrived at {}", name(*body)),
        Notice::Flight(FlightEvent::Landed(body)) => format!("Landed on {}", name(*body)),
        Notice::Flight(FlightEvent::Docked(_)) => "Docked".into(),
        Notice::Flight(FlightEvent::Undocked) => "Undocked".into(),
        Notice::Flight(FlightEvent::BurnFinished) => "Burn complete".into(),
        Notice::Flight(FlightEvent::BurnDropped) => {
            "The planned burn no longer fits: plan it again".into()
        }
        // These have captions of their own.
        Notice::Flight(FlightEvent::Crashed(_) | FlightEvent::RaceFinished)
        | Notice::AutopilotFinished { task: Task::Race, .. } => String::new(),
        Notice::AutopilotFinished { task, goal } => match (task, goal.world()) {
            (Task::Dock, _) => format!("Docked at {}", goal.name()),
            (Task::Burn, _) => "Burn complete".into(),
            (Task::Land, Some(world)) => format!("Landed on {}", world.name),
            (Task::Orbit, Some(world)) => format!("In orbit of {}", world.name),
            _ => format!("Arrived at {}", goal.name()),
        },
        Notice::AutopilotGaveUp { reason } => format!("The autopilot gave up: {reason}"),
    }
}

fn describe_rejection(rejection: &Rejection, bindings: &KeyBindings) -> String {
    let key = |action| bindings.label(&[action]);
    match rejection {
        Rejection::Autopilot(refusal) => format!("Cannot: {refusal}"),
        Rejection::Plan(refusal) => format!("Cannot: {refusal}"),
        Rejection::NotDocked => "The ship is not docked".into(),
        Rejection::AlreadyAtTarget => {
            format!("Already here: {} picks another target", key(Action::NextTarget))
        }
        Rejection::NothingToTarget => String::new(),
        Rejection::NoMark => {
            format!("No spot is marked: {} marks where you are", key(Action::Mark))
        }
        Rejection::TooLowToMatchVelocity => {
            format!("Too near the ground to match velocity: {} stops", key(Action::Brake))
        }
        Rejection::TooNearToCruise(body) => {
            format!("Turn away from {body} to cruise, or {} flies to the target", key(Action::Go))
        }
        Rejection::WarpCapped(warp) => format!("This server allows no more than {warp}x"),
        Rejection::WarpUnsafe(warp) => format!("More than {warp}x is not safe now"),
    }
}
