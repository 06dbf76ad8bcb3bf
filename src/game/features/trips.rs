//! Trips by autopilot.

use super::{Feature, multiplayer, signals};
use crate::flight::{Autopilot, Status, Target, Task};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::game::stages::{Stage, map};
use crate::settings::Action;
use crate::sim::{SimCommand, nearest_moon, nearest_station};
use crate::universe::{Address, BodyKind};

pub(super) struct Trips;

impl Feature for Trips {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        let task = match action {
            Action::Go => Task::Go,
            Action::Orbit => Task::Orbit,
            Action::Land if cx.sim().target_with_port().is_some() => Task::Dock,
            Action::Land => Task::Land,
            Action::Skim => Task::ENDLESS_SKIM,
            Action::Reef => Task::Reef,
            Action::Asteroid => Task::Asteroid,
            _ => return None,
        };
        let (helm, target) = (cx.helm(), cx.sim().target());
        let has_another_goal = multiplayer::pilot_to_fly_to(task, cx).is_some()
            || task == Task::Land
                && signals::beacon_in_sight(cx).is_some_and(|beacon| Some(&beacon) != target);
        let is_doing_it = helm.autopilot().is_some_and(|autopilot| autopilot.task() == task)
            && helm.is_bound_for_the_target();
        let has_nowhere_to_go =
            task == Task::Go && target.is_none_or(|target| target.is_reached(cx.flight()));
        Some(if (is_doing_it || has_nowhere_to_go) && !has_another_goal {
            Command::for_ship(
                "Stop the autopilot, or cruise ahead",
                SimCommand::ToggleAutopilot(task),
            )
        } else {
            trip(task, cx)
        })
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let (flight, target, port) = (cx.flight(), cx.sim().target(), cx.sim().target_with_port());
        let checked = |task| {
            let goal = if task == Task::Dock { port.as_ref() } else { target };
            let is_there = goal.is_some_and(|goal| goal.is_reached(flight))
                && (task == Task::Go
                    || task == Task::Land && matches!(flight.status(), Status::Landed(_)));
            trip(task, cx).unless(Autopilot::engage(task, goal, flight)).unless(if is_there {
                Err("the ship is there already")
            } else {
                Ok(())
            })
        };
        let aim = |kind: &str, found: Option<Target>| {
            let found = found.filter(|found| Some(found) != target)?;
            let title = format!("Target {kind}: {}", found.name());
            Some(
                Command::new(title, |cx| cx.set_target(Some(found)))
                    .with_detail("The nearest one.")
                    .in_group(Group::Places),
            )
        };
        let is_docked = matches!(flight.status(), Status::Docked(_));
        let has_ground = target.and_then(Target::world).is_some_and(|world| world.is_solid());
        // These take a search, so their rows name none.
        let aim_at_remnant = |title, kind| {
            let run = move |cx: &mut Context| {
                let sector = cx.universe().nearest_remnant(kind, cx.flight().sector());
                match sector.and_then(|sector| Target::body(cx.universe(), Address::star(sector))) {
                    Some(found) => cx.set_target(Some(found)),
                    None => cx.notices.say("There is none for a very long way round"),
                }
            };
            Some(Command::new(title, run).with_detail("The nearest one.").in_group(Group::Places))
        };
        let rows = [
            is_docked.then(|| {
                Command::for_ship("Undock", SimCommand::Undock).with_held_key(Action::ThrottleUp)
            }),
            Some(checked(Task::Go)),
            (port.is_some() && !is_docked).then(|| checked(Task::Dock)),
            Some(checked(Task::Orbit)),
            Some(checked(Task::Land)),
            aim("a station", nearest_station(flight)),
            aim("a moon", nearest_moon(flight)),
            aim_at_remnant("Target a black hole", BodyKind::BlackHole),
            aim_at_remnant("Target a pulsar", BodyKind::Pulsar),
            has_ground.then(|| {
                Command::new("Pick a landing site", map::open_to_pick_site)
                    .with_detail("Turn the globe to any spot, and land there.")
                    .in_group(Group::Places)
            }),
        ];
        rows.into_iter()
            .flatten()
            .chain(
                [Task::ENDLESS_SKIM, Task::Reef, Task::Asteroid]
                    .map(|task| checked(task).in_group(Group::Places)),
            )
            .collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let is_picking_site = matches!(&cx.stage, Stage::Map(map) if map.is_picking_site());
        is_picking_site.then(|| Rank::Status.of(trip(Task::Land, cx).with_hint("land there")))
    }
}

fn trip(task: Task, cx: &Context) -> Command {
    let target = cx.sim().target();
    let name = target.map_or("the target", Target::name);
    let world = target.and_then(Target::world).map_or(name, |world| &world.name);
    let command = |title: String| {
        // The target's name changes under an open list, and the row stays the same.
        Command::new(title, move |cx| set_out(task, cx))
            .with_id(format!("{task:?}"))
            .with_detail("The autopilot does it.")
    };
    match task {
        Task::Go => command(format!("Go to {name}")).with_hint(format!("go to {name}")),
        Task::Orbit => command(format!("Orbit {world}")),
        Task::Land => command(format!("Land on {world}")).with_hint("land"),
        Task::Dock => {
            let port = cx.sim().target_with_port();
            command(format!("Dock at {}", port.as_ref().map_or(name, Target::name)))
                .with_hint("autodock")
        }
        Task::Reef => command("Dive to a reef".into()),
        Task::Asteroid => command("Visit an asteroid".into()),
        _ => command("Skim the terrain".into()),
    }
}

/// A trip to a pilot follows them, and a landing with a beacon in sight is beside that.
fn set_out(task: Task, cx: &mut Context) {
    if let Some(pilot) = multiplayer::pilot_to_fly_to(task, cx) {
        return multiplayer::follow(pilot, cx);
    }
    if task == Task::Land {
        cx.set_target(signals::beacon_in_sight(cx));
    }
    cx.command_ship(SimCommand::EngageAutopilot(task));
}
