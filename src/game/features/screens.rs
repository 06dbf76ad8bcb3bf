//! The ways into the other screens: the action list, the menu, the replay, the map and the logbook.

use super::{Feature, view};
use crate::game::command::{Command, Group};
use crate::game::dialogs::{action_list, logbook, main_menu};
use crate::game::play::Context;
use crate::game::stages::{Stage, map, replay};
use crate::settings::Action;

pub(super) struct Screens;

impl Feature for Screens {
    fn command_for(&self, action: Action, _: &Context) -> Option<Command> {
        Some(match action {
            Action::Confirm => Command::new("Actions", action_list::open),
            Action::Menu => Command::new("Menu", main_menu::open),
            Action::Replay => Command::new("Replay, save a clip", replay::open),
            Action::Map => Command::new("Map", map::open),
            Action::Logbook => Command::new("Logbook", logbook::open),
            _ => return None,
        })
    }

    fn is_listed(&self, _: &Context) -> bool {
        true
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let row = |action| match (action, &cx.stage) {
            (Action::Map, Stage::Map(_)) => map::command_for(action),
            _ => self.command_for(action, cx),
        };
        [Action::Map, Action::Logbook, Action::Replay]
            .into_iter()
            .filter_map(row)
            .chain(logbook::name_this_world(cx).map(|row| row.in_group(Group::More)))
            .chain([view::share().in_group(Group::More)])
            .collect()
    }
}
