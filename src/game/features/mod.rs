//! The things that a player can do, each in its own module. One ordered list joins them to the game.

pub(super) mod burns;
mod close_ups;
mod docking;
pub(super) mod ending;
pub(super) mod lessons;
mod monolith;
pub(super) mod multiplayer;
pub(super) mod news;
mod piloting;
pub(super) mod races;
pub(super) mod rewinds;
mod screens;
pub(super) mod sightseeing;
pub(super) mod signals;
pub(super) mod surveys;
pub(super) mod targets;
mod tips;
mod trips;
pub(super) mod view;

use super::HostRequest;
use super::command::Command;
use super::notices::{Rank, Ranked, highest};
use super::play::{Context, Effect};
use super::stages::{Stage, map, replay, watch};
use crate::settings::Action;
use crate::term::Key;

/// They tick in this order, and their rows are listed in it. Where two want a key, or tie in rank, the earlier wins.
pub(super) const FEATURES: &[&dyn Feature] = &[
    &races::RaceUnderWay,
    &burns::PlannedBurn,
    &trips::Trips,
    &multiplayer::Multiplayer,
    &news::ServerNews,
    &signals::Signals,
    &ending::Endings,
    &surveys::Surveys,
    &sightseeing::Sightseeing,
    &races::Courses,
    &burns::Plans,
    &piloting::Piloting,
    &docking::Docking,
    &monolith::Monolith,
    &rewinds::Rewinds,
    &lessons::Lessons,
    &close_ups::CloseUps,
    &targets::Targets,
    &screens::Screens,
    &tips::Tips,
];

/// A feature has no fields. What it keeps goes in the live flight, and so ends with that.
pub(crate) trait Feature {
    /// What the key for an action does now, if the feature has a use for it.
    fn command_for(&self, _action: Action, _cx: &Context) -> Option<Command> {
        None
    }

    /// Whether its rows and its suggestion are offered now.
    fn is_listed(&self, cx: &Context) -> bool {
        !cx.is_racing() && !cx.sim().is_wrecked()
    }

    /// Its rows in the action list.
    fn rows(&self, _cx: &Context) -> Vec<Command> {
        Vec::new()
    }

    /// One of its rows that deserves to come first. The hint line offers it if it has a hint.
    fn suggestion(&self, _cx: &Context) -> Option<Ranked<Command>> {
        None
    }

    /// A message for the hint line, of up to about 60 characters.
    fn hint(&self, _cx: &Context) -> Option<Ranked<String>> {
        None
    }

    /// An instruction across the top of the view.
    fn banner(&self, _cx: &Context) -> Option<Ranked<String>> {
        None
    }

    /// The game has started, or the live flight has been replaced.
    fn on_new_flight(&self, _cx: &mut Context) {}

    /// The live flight has run for one real tick.
    fn tick(&self, _cx: &mut Context) {}
}

/// The command that a key gives now. A key that has none may still steer.
pub(super) fn command_for_key(key: Key, action: Option<Action>, cx: &Context) -> Option<Command> {
    match &cx.stage {
        Stage::Replay(replay) => {
            replay::command_for(key, action, replay).or_else(|| command_for(action?, cx))
        }
        _ => command_for(action?, cx),
    }
}

pub(crate) fn command_for(action: Action, cx: &Context) -> Option<Command> {
    let of_features = || FEATURES.iter().find_map(|feature| feature.command_for(action, cx));
    let of_view = || view::command_for(action);
    match &cx.stage {
        Stage::Flight => of_features().or_else(of_view),
        Stage::Map(_) => of_view().or_else(|| map::command_for(action)).or_else(of_features),
        Stage::Replay(_) => of_view().or_else(|| replay::refusal(action)),
        Stage::Watch(watch) => of_view().or_else(|| watch::command_for(action, watch)),
    }
}

/// Each action that gives a command now, with that command.
pub(crate) fn commands_of_keys(cx: &Context) -> Vec<(Action, Command)> {
    Action::rebindable().filter_map(|action| Some((action, command_for(action, cx)?))).collect()
}

/// The command at the top of the action list. A pilot with a burn to make, or a leader to follow, gets no idle ones.
pub(crate) fn suggestion(cx: &Context) -> Option<Command> {
    let is_occupied = cx.flight().burn().is_some() || cx.live.following().is_some();
    let listed = FEATURES.iter().filter(|feature| feature.is_listed(cx));
    let suggestions = listed.filter_map(|feature| feature.suggestion(cx));
    highest(suggestions.filter(|suggestion| !is_occupied || suggestion.rank >= Rank::Task))
}

pub(super) fn banner(cx: &Context) -> Option<String> {
    let of_server = cx.notices.server_notice().map(|text| Rank::Warning.of(text.to_owned()));
    let of_features =
        FEATURES.iter().filter(|_| cx.stage.is_live()).filter_map(|feature| feature.banner(cx));
    highest(of_server.into_iter().chain(of_features))
}

pub(super) fn on_new_flight(cx: &mut Context) {
    for feature in FEATURES {
        feature.on_new_flight(cx);
    }
}

pub(crate) fn quit(cx: &mut Context) {
    cx.request(Effect::Ask(HostRequest::Quit));
}
