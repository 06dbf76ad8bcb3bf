//! Short-lived text: toasts in the hint line and captions over the view. This file also words the
//! simulation's results for the player.

use crate::flight::{Assist, Flight, FlightEvent, TICKS_PER_SECOND, Task};
use crate::settings::{Action, KeyBindings};
use crate::sim::{CommandOutcome, Notice, Rejection};
use crate::universe::Address;

const TOAST_TICKS: u32 = 4 * TICKS_PER_SECOND;
const ANNOUNCEMENT_TICKS: u32 = 7 * TICKS_PER_SECOND / 2;
/// A script's caption stays for a base time, and longer for each character in it.
const CAPTION_BASE_TICKS: u32 = 3 * TICKS_PER_SECOND;
const CAPTION_TICKS_PER_CHAR: u32 = TICKS_PER_SECOND / 16;

#[derive(Default)]
pub(super) struct Messages {
    toast: TimedText,
    caption: TimedText,
    /// Discovery chimes so far. The sound plays one whenever this rises.
    pub(super) chime_count: u32,
}

#[derive(Default)]
struct TimedText {
    text: String,
    ticks_left: u32,
}

impl Messages {
    pub(super) fn toast(&self) -> Option<&str> {
        self.toast.visible()
    }

    pub(super) fn caption(&self) -> Option<&str> {
        self.caption.visible()
    }

    /// An empty text clears the toast.
    pub(super) fn set_toast(&mut self, text: &str) {
        self.toast = TimedText { text: text.into(), ticks_left: TOAST_TICKS };
    }

    /// Shows a toast that comes only once, and so must not be missed.
    pub(super) fn set_long_toast(&mut self, text: &str) {
        self.toast = TimedText { text: text.into(), ticks_left: 3 * TOAST_TICKS };
    }

    /// An empty text clears the caption.
    pub(super) fn set_caption(&mut self, text: &str) {
        let ticks_left = CAPTION_BASE_TICKS + CAPTION_TICKS_PER_CHAR * text.chars().count() as u32;
        self.caption = TimedText { text: text.into(), ticks_left };
    }

    /// Shows a discovery or a feat as a caption, with a chime.
    pub(super) fn announce(&mut self, text: &str) {
        self.caption = TimedText { text: text.into(), ticks_left: ANNOUNCEMENT_TICKS };
        self.chime_count += 1;
    }

    /// Like [`Self::announce`], for a text that needs time to read.
    pub(super) fn announce_at_length(&mut self, text: &str) {
        self.set_caption(text);
        self.chime_count += 1;
    }

    pub(super) fn age_toast(&mut self) {
        self.toast.ticks_left = self.toast.ticks_left.saturating_sub(1);
    }

    pub(super) fn age_caption(&mut self) {
        self.caption.ticks_left = self.caption.ticks_left.saturating_sub(1);
    }

    /// Replaces the toast with the result of a command. A result that needs no words clears it.
    pub(super) fn show_outcome(&mut self, outcome: &CommandOutcome, bindings: &KeyBindings) {
        let key = |action| bindings.label(&[action]);
        self.set_toast(&match outcome {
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
        });
    }

    /// Replaces the toast with something that has happened to the ship.
    pub(super) fn show_notice(&mut self, notice: &Notice, flight: &Flight) {
        let name = |address: Address| {
            flight.neighbourhood().body_state(address, 0.0).map_or("", |state| &state.body.name)
        };
        self.set_toast(&match notice {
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
        });
    }
}

impl TimedText {
    fn visible(&self) -> Option<&str> {
        (self.ticks_left > 0 && !self.text.is_empty()).then_some(&self.text)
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
