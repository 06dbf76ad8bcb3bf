//! The list that Enter opens. It starts with what suits the moment, and a search finds everything.

use strum::VariantArray;

use super::Menu;
use crate::game::command::{Command, Group};
use crate::game::features::{self, FEATURES, multiplayer, targets};
use crate::game::play::Context;

const MAX_ROWS: usize = 14;

pub(crate) fn open(cx: &mut Context) {
    cx.open(Menu::large("Actions", first_rows).with_rows_for_searches(everything));
}

/// Every command, with the group that it is listed in. The suggested one comes first.
fn commands(cx: &Context) -> Vec<Command> {
    let listed = FEATURES.iter().filter(|feature| feature.is_listed(cx));
    let mut commands: Vec<Command> = listed.flat_map(|feature| feature.rows(cx)).collect();
    if let Some(suggested) = features::suggestion(cx) {
        commands.sort_by_key(|command| command.id() != suggested.id());
        if let Some(first) = commands.first_mut().filter(|first| first.id() == suggested.id()) {
            first.group = None;
        }
    }
    let own_rows =
        commands.iter_mut().filter(|command| command.group.is_none() && command.detail.is_ok());
    for command in own_rows.skip(MAX_ROWS - Group::VARIANTS.len()) {
        command.group = Some(Group::More);
    }
    commands
}

/// What cannot be done now is left out.
fn first_rows(cx: &Context) -> Vec<Command> {
    let mut rows = commands(cx);
    rows.retain(|command| command.detail.is_ok());
    let groups = Group::VARIANTS
        .iter()
        .filter(|&&group| rows.iter().any(|command| command.group == Some(group)));
    let groups: Vec<Command> = groups.map(|&group| row_of(group)).collect();
    rows.retain(|command| command.group.is_none());
    rows.extend(groups);
    rows
}

fn row_of(group: Group) -> Command {
    let (title, detail) = match group {
        Group::Places => {
            ("Places", "Stations, moons, reefs, asteroids, and a landing site of your own.")
        }
        Group::Races => ("Races", "Through a gorge, a reef or a belt, against a ghost."),
        Group::Plans => ("Plan a burn", "Change your orbit, and see the result on the map first."),
        Group::Flying => ("Ways to fly", "Sport mode, the cruise drive, or no assist at all."),
        Group::Lessons => ("Lessons", "Orbits, transfers, docking, landing and low flight."),
        Group::More => ("More", "Bookmarks, sharing and the rest."),
    };
    let members = move |cx: &Context| {
        commands(cx).into_iter().filter(|command| command.group == Some(group)).collect()
    };
    Command::new(format!("{title}..."), move |cx| {
        cx.open(Menu::large(title, members).with_rows_for_searches(everything))
    })
    .with_detail(detail)
    .on_right()
}

fn everything(cx: &Context) -> Vec<Command> {
    let groups = Group::VARIANTS.iter().map(|&group| row_of(group));
    // Someone who types a world's name more likely wants to go there than to race there.
    let (races, others): (Vec<_>, _) =
        commands(cx).into_iter().partition(|command| command.group == Some(Group::Races));
    let names = targets::rows_of_bodies(cx).into_iter().chain(multiplayer::rows_of_pilots(cx));
    others.into_iter().chain(names).chain(races).chain(groups).collect()
}
