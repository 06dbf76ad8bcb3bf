//! Choosing a target, and marking a spot to come back to.

use glam::DVec3;

use super::{Feature, multiplayer};
use crate::flight::Target;
use crate::game::command::{Command, Group};
use crate::game::play::Context;
use crate::logbook::Skill;
use crate::settings::Action;
use crate::sim::{CommandOutcome, Direction, SimCommand};
use crate::universe::Body;

pub(super) struct Targets;

impl Feature for Targets {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        Some(match action {
            Action::NextTarget => {
                Command::for_ship("Next target", cx.cycle_target(Direction::Next))
            }
            Action::PreviousTarget => {
                Command::for_ship("Previous target", cx.cycle_target(Direction::Previous))
            }
            Action::TargetAhead => {
                let is_repeat = cx.previous_key == Some(action);
                Command::new("Target what is ahead", move |cx| {
                    target_along(cx.flight().ship.nose(), is_repeat, cx)
                })
            }
            Action::Mark => mark(),
            Action::ReturnToMark => return_to_mark(),
            _ => return None,
        })
    }

    fn is_listed(&self, _: &Context) -> bool {
        true
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let back = return_to_mark().unless(cx.helm().mark.as_ref().ok_or("no spot is marked"));
        vec![mark().in_group(Group::More), back.in_group(Group::Places)]
    }
}

fn mark() -> Command {
    Command::for_ship("Bookmark this spot", SimCommand::Mark)
}

fn return_to_mark() -> Command {
    Command::for_ship("Fly back to the mark", SimCommand::ReturnToMark)
}

/// Another pilot comes before whatever lies behind them. A repeat offers the next likeliest thing.
pub(crate) fn target_along(direction: DVec3, is_repeat: bool, cx: &mut Context) {
    if let Some(pilot) = multiplayer::pilot_along(direction, cx).filter(|_| !is_repeat) {
        multiplayer::target_pilot(pilot, cx);
    } else if matches!(
        cx.apply(SimCommand::TargetAlong { direction, is_repeat }),
        CommandOutcome::Targeted
    ) {
        cx.learn(Skill::Target);
    }
}

/// Changes the target under an open list, whose rows then name the new one.
pub(crate) fn cycle_in_list(direction: Direction) -> Command {
    let cycle = move |cx: &mut Context| {
        cx.apply(cx.cycle_target(direction));
        cx.learn(Skill::Target);
    };
    Command::new("Change the target", cycle).keeping_dialogs()
}

/// The bodies of the system that the ship is in.
pub(crate) fn rows_of_bodies(cx: &Context) -> Vec<Command> {
    let flight = cx.flight();
    let row = |&Body { address, .. }: &Body| {
        let title = format!("Target {}", cx.universe().name_of(address));
        Command::new(title, move |cx| cx.set_target(Target::body(cx.universe(), address)))
    };
    let systems =
        flight.neighbourhood().systems_around(flight.ship.position).filter(|_| !cx.is_racing());
    systems.flat_map(|placed| &placed.system.bodies).map(row).collect()
}
