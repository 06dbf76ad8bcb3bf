//! The list of the other pilots, and the page of each.

use super::{call_sign, following, sightings, wing};
use crate::game::command::Command;
use crate::game::dialogs::Menu;
use crate::game::play::{Context, OtherPilots};
use crate::game::stages::{Stage, watch};
use crate::logbook::StoreRequest;
use crate::multiplayer::{Badge, Pilot, PilotId, Role};
use crate::universe::Universe;

pub(super) fn list_command(others: &OtherPilots) -> Command {
    let title = format!("Pilots here ({}): join, follow, watch", others.listed().count());
    Command::new(title, |cx| open(Menu::large("Pilots", list_rows), cx))
        .with_id("pilots")
        .with_hint("other pilots")
}

pub(crate) fn open_pilot_page(id: PilotId, cx: &mut Context) {
    open(Menu::large("Pilots", move |cx| pilot_rows(id, cx).unwrap_or_default()), cx);
}

fn open(menu: Menu, cx: &mut Context) {
    if let Some(others) = &mut cx.others {
        others.has_seen_list = true;
    }
    cx.open(menu);
}

fn list_rows(cx: &Context) -> Vec<Command> {
    let Some(others) = cx.others() else { return Vec::new() };
    let (hides, mutes) = (!others.view.is_hidden, !others.is_everyone_muted);
    let choices = [
        Command::new(if hides { "Hide me" } else { "Stop hiding" }, move |cx| {
            set_hidden(hides, cx)
        })
        .with_detail("Nobody sees your ship, your finds or your name, and chat passes you by."),
        Command::new(if mutes { "Mute everyone" } else { "Hear everyone again" }, move |cx| {
            if let Some(others) = &mut cx.others {
                others.is_everyone_muted = mutes;
            }
        }),
    ];
    rows_of_pilots(cx)
        .into_iter()
        .chain(choices)
        .chain([call_sign::change_command(others)])
        .collect()
}

pub(crate) fn rows_of_pilots(cx: &Context) -> Vec<Command> {
    let Some(others) = cx.others() else { return Vec::new() };
    others
        .listed()
        .chain(&others.parked)
        .map(|pilot| pilot_row(pilot, others, cx.universe()))
        .collect()
}

/// The row that leads to a pilot's page.
pub(crate) fn pilot_row(pilot: &Pilot, others: &OtherPilots, universe: &Universe) -> Command {
    let (id, badge) = (pilot.badge.id, &pilot.badge);
    let wing = if others.view.wing.contains(&id) { ", wing" } else { "" };
    let (mark, detail) = if pilot.is_parked() {
        (", parked", "They are away, and have left their ship there.")
    } else {
        (wing, "")
    };
    Command::new(
        format!("{}{mark}: {}", badge.call_sign, pilot.presence.place_in(universe)),
        move |cx| open_pilot_page(id, cx),
    )
    .with_id(format!("{id:?}"))
    .with_detail(if badge.is_guest() {
        "A guest, who may have taken any name."
    } else {
        detail
    })
}

fn pilot_rows(id: PilotId, cx: &Context) -> Option<Vec<Command>> {
    let others = cx.others()?;
    let pilot = others.pilot(id)?;
    let (name, is_watching) = (&pilot.badge.call_sign, matches!(cx.stage, Stage::Watch(_)));
    let is_here = others.in_reach(id).ok_or(match pilot.presence.role == Role::Watching {
        true => "that pilot is only watching",
        false => "that pilot is in another seed; connect again with `join NAME`",
    });
    let with_them = |title: String, detail: &str, run: fn(PilotId, &mut Context)| {
        let run = move |cx: &mut Context| {
            if is_watching {
                *cx.stage = Stage::Flight;
            }
            run(id, cx);
        };
        Command::new(title, run).with_detail(detail).unless(is_here)
    };
    if pilot.is_parked() {
        return Some(vec![
            with_them(
                format!("Fly to {name}'s ship"),
                "The autopilot stops or lands beside it.",
                following::follow,
            ),
            with_them(
                format!("Jump to {name}'s ship"),
                "Puts you there at once. Your own flight waits for you.",
                wing::join,
            ),
            with_them(format!("Target {name}'s ship"), "", sightings::target_pilot),
            toggle_muting(pilot, others),
        ]);
    }
    let rows = [
        Some(with_them(
            format!("Join {name}"),
            match wing::is_close_enough_to_fly_to(id, cx) {
                true => "The autopilot brings you alongside, and you travel as a wing.",
                false => "Jumps into their wing. Next time, you resume from here.",
            },
            wing::join,
        )),
        Some(with_them(
            format!("Fly to {name}, and follow"),
            "The autopilot keeps formation, and lands beside them.",
            following::follow,
        )),
        Some(with_them(format!("Target {name}"), "", sightings::target_pilot)),
        (!is_watching).then(|| {
            with_them(
                format!("Watch {name}"),
                "Through a camera, while your own flight waits.",
                watch::start,
            )
        }),
        Some(toggle_muting(pilot, others)),
        is_watching.then(|| Command::new("Stop watching", watch::stop)),
    ];
    Some(rows.into_iter().flatten().collect())
}

fn set_hidden(is_hidden: bool, cx: &mut Context) {
    let (Some(others), Some(logbook)) = (&mut cx.others, &mut cx.logbook) else { return };
    others.set_hidden(is_hidden);
    logbook.queue_latest(StoreRequest::SetHidden(is_hidden));
    if is_hidden {
        wing::leave(cx);
    }
    cx.notices.say(if is_hidden {
        "Hidden: nobody can see you"
    } else {
        "You are on the list again"
    });
}

fn toggle_muting(pilot: &Pilot, others: &OtherPilots) -> Command {
    let badge = pilot.badge.clone();
    let mutes = !others.muted.contains(&badge.speaker);
    let title = format!("{} {}", if mutes { "Mute" } else { "Unmute" }, badge.call_sign);
    Command::new(title, move |cx| set_muted(&badge, mutes, cx)).with_detail("They are not told.")
}

/// Only a mute of a pilot with a key is stored.
fn set_muted(badge: &Badge, is_muted: bool, cx: &mut Context) {
    let (Some(others), Some(logbook)) = (&mut cx.others, &mut cx.logbook) else { return };
    if is_muted {
        others.muted.insert(badge.speaker.clone());
        others.feed.forget(badge);
    } else {
        others.muted.remove(&badge.speaker);
    }
    if !badge.is_guest() {
        logbook.queue_rate_limited(StoreRequest::SetMuted(badge.speaker.clone(), is_muted));
    }
    cx.notices.say(&format!("{} {}", if is_muted { "Muted" } else { "Unmuted" }, badge.call_sign));
}
