//! Flying by hand: the holds, flight assist, the cruise drive, warp and the pause.

use super::Feature;
use crate::flight::{Assist, AttitudeHold, is_low};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect, Pause};
use crate::settings::Action;
use crate::sim::{Direction, SimCommand, VelocityHold};
use crate::universe::BodyKind;

pub(super) struct Piloting;

impl Feature for Piloting {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        let face = |title, hold| after_any_turn(title, SimCommand::ToggleAttitudeHold(hold));
        let keep = |title, hold| Command::for_ship(title, SimCommand::ToggleVelocityHold(hold));
        Some(match action {
            Action::ThrottleOff => {
                let hover = cx.helm().velocity_hold.filter(|&hold| hold == VelocityHold::Hover);
                Command::for_ship("Close the throttle", SimCommand::Stop(hover))
            }
            Action::Brake => {
                after_any_turn("Brake", SimCommand::ToggleVelocityHold(VelocityHold::Brake))
            }
            Action::Hover => keep("Hover", VelocityHold::Hover),
            Action::Match => keep("Match velocity", VelocityHold::Match),
            Action::FacePrograde => face("Face prograde", AttitudeHold::Prograde),
            Action::FaceRetrograde => face("Face retrograde", AttitudeHold::Retrograde),
            Action::FaceTarget => face("Face the target", AttitudeHold::Target),
            Action::FaceLevel => face("Level out", AttitudeHold::Level),
            Action::Assist => set_assist(cx.flight().assist.toggled(), cx),
            Action::Cruise => cruise(),
            Action::WarpUp => after_any_turn("Faster", SimCommand::StepWarp(Direction::Next)),
            Action::WarpDown => {
                Command::for_ship("Slower", SimCommand::StepWarp(Direction::Previous))
            }
            Action::Pause => Command::new("Pause", |cx| {
                cx.live.pause =
                    if cx.live.pause == Pause::Running { Pause::Paused } else { Pause::Running };
            }),
            _ => return None,
        })
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let others = [Assist::Sport, Assist::On, Assist::Off]
            .into_iter()
            .filter(|&mode| mode != cx.flight().assist);
        others
            .map(|mode| set_assist(mode, cx))
            .chain([cruise()])
            .map(|command| command.in_group(Group::Flying))
            .collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let (flight, helm) = (cx.flight(), cx.helm());
        let wants_speed = helm.throttle > 0.0 && helm.autopilot().is_none();
        (cx.is_free() && wants_speed && flight.is_low() && flight.assist == Assist::On)
            .then(|| Rank::Tip.of(set_assist(Assist::Sport, cx)))
    }

    /// Says why assist is holding the ship back, where the view gives no reason.
    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let (flight, helm) = (cx.flight(), cx.helm());
        let giant = flight.nearest().filter(|nearest| nearest.body.kind == BodyKind::GasGiant)?;
        let is_descending = is_low(&flight.ship, &giant)
            && flight.ship.pitch_over(&giant) < 0.0
            && helm.throttle > 0.0;
        let is_held_back =
            flight.is_guarded() && helm.autopilot().is_none() && !cx.sim().is_wrecked();
        (is_descending && is_held_back && !cx.is_time_stopped())
            .then(|| Rank::Advice.of("A gas giant has no ground: assist keeps you above it".into()))
    }
}

pub(super) fn set_assist(mode: Assist, cx: &Context) -> Command {
    let command = |title| Command::for_ship(title, SimCommand::SetAssist(mode));
    match mode {
        Assist::Sport => command("Sport mode")
            .with_detail("Fast and low on the wings. Nothing keeps you off the ground.")
            .with_hint("sport mode"),
        Assist::On => command(if cx.flight().assist == Assist::Sport {
            "Leave sport mode: assist on"
        } else {
            "Assist on"
        })
        .with_detail("The ship keeps itself off the ground."),
        Assist::Off => {
            command("Assist off").with_detail("Each key fires its thruster, and no more.")
        }
    }
}

fn cruise() -> Command {
    Command::for_ship("Cruise by hand", SimCommand::ToggleCruise)
}

/// What is left of the last press's turn would undo these commands, and so would a key whose release was lost.
fn after_any_turn(title: &str, command: SimCommand) -> Command {
    Command::new(title, |cx| {
        cx.request(Effect::ReleaseKeys);
        cx.command_ship(command);
    })
}
