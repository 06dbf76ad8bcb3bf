//! Flying with others on a server. This file trades presences with the hub, and the others each have one part of it.

mod call_sign;
mod chat;
mod following;
mod pilot_pages;
mod sightings;
mod wing;

use std::sync::Arc;

use super::Feature;
use crate::flight::{TICKS_PER_SECOND, Target};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Activity, Context};
use crate::game::stages::Stage;
use crate::multiplayer::{
    Presence, Request, Role, ServerView, SharedRun, ShipState, describe_place,
};
use crate::settings::Action;
pub(crate) use chat::{Feed, chat_command, post_announcement, recent_chat, shown_ping};
pub(crate) use following::{fly_in_formation, follow, leaders_trip, pilot_to_fly_to};
pub(crate) use pilot_pages::{open_pilot_page, pilot_row, rows_of_pilots};
pub(crate) use sightings::{
    note_company, pilot_along, ships_and_peers, ships_in_sight, shown_livery, target_pilot,
};
pub(crate) use wing::{join_from_afar, keep_wing_time};

pub(super) struct Multiplayer;

impl Feature for Multiplayer {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        match action {
            Action::Chat => Some(chat_command()),
            Action::WarpUp | Action::WarpDown if cx.others()?.leader().is_some() => {
                Some(Command::new("Warp", |cx| cx.notices.say("The wing's leader sets the warp")))
            }
            _ => None,
        }
    }

    fn is_listed(&self, cx: &Context) -> bool {
        cx.is_racing() || !cx.sim().is_wrecked()
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let Some(others) = cx.others() else { return Vec::new() };
        let has_company = others.listed().next().is_some();
        let rows = [
            Some(pilot_pages::list_command(others)),
            others.leader().filter(|_| cx.live.following().is_none()).map(following::follow_leader),
            shown_ping(cx).map(chat::go_to_ping),
            (has_company && others.view.is_chat_on).then(chat_command),
            has_company.then(|| {
                Command::new("Ping a spot", chat::ping)
                    .with_detail("Shows your wing and those nearby what your nose is on.")
                    .in_group(Group::More)
            }),
            others.is_in_wing().then(|| Command::new("Leave the wing", wing::leave)),
            (!others.view.badge.is_guest())
                .then(|| call_sign::change_command(others).in_group(Group::More)),
        ];
        rows.into_iter().flatten().collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let others = cx.others().filter(|_| cx.is_free())?;
        let ping = shown_ping(cx)
            .filter(|ping| ping.is_worth_flying_to(cx.flight()) && cx.helm().autopilot().is_none());
        let command = match (ping, others.leader()) {
            (Some(ping), _) => chat::go_to_ping(ping),
            (_, Some(leader)) if following::leader_for(leader.badge.id, cx).is_ok() => {
                following::follow_leader(leader)
            }
            _ if !others.has_seen_list
                && !others.is_in_wing()
                && others.listed().next().is_some() =>
            {
                pilot_pages::list_command(others)
            }
            _ => return None,
        };
        Some(Rank::Advice.of(command))
    }

    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let followed = cx.others()?.pilot(cx.live.following()?.pilot)?;
        let name = &followed.badge.call_sign;
        Some(Rank::Status.of(if followed.is_parked() {
            format!("Visiting {name}'s parked ship")
        } else {
            format!("Following {name}")
        }))
    }
}

/// The game has just started.
pub(crate) fn on_arrival(cx: &mut Context) {
    sightings::choose_ships_to_show(cx);
    sightings::make_room(cx);
    chat::announce_arrivals(cx);
}

/// Acts on the hub's latest view.
pub(crate) fn receive(mut view: ServerView, cx: &mut Context) {
    let Some(others) = &mut cx.others else { return };
    let messages = std::mem::take(&mut view.messages);
    let before = std::mem::replace(&mut others.view, view);
    let has_new_members = !others.view.pilots.has_same_members(&before.pilots);
    let has_greeted_nobody = others.known.is_empty();
    let is_choice_stale = has_new_members
        || !Arc::ptr_eq(&before.parking, &others.view.parking)
        || cx.tick >= others.chosen_at + u64::from(TICKS_PER_SECOND);
    if others.view.is_spare && !before.is_spare {
        chat::post_notice("The others now see the ship of your newer connection.".into(), cx);
    }
    if is_choice_stale {
        sightings::choose_ships_to_show(cx);
    }
    following::on_news(&before, cx);
    chat::drop_ping_of_hidden_pilot(cx);
    if has_new_members {
        chat::announce_departures(&before, cx);
    }
    wing::on_news(&before, cx);
    if (has_new_members || has_greeted_nobody) && !cx.host.is_asleep {
        chat::announce_arrivals(cx);
    }
    for message in messages {
        chat::on_message(message, cx);
    }
    sightings::track_targeted_pilot(cx);
}

/// What to tell the hub.
pub(crate) fn presence(cx: &mut Context) -> Option<(Presence, Vec<Request>)> {
    let (now, is_running) = (cx.server_time(), !cx.is_time_stopped() && !cx.host.is_asleep);
    let is_watching = matches!(cx.stage, Stage::Watch(_));
    let (others, sim) = (cx.others.as_mut()?, cx.live.sim());
    let flight = sim.flight();
    let ship = ShipState::of(sim, is_running, now, others.published.as_ref());
    others.published = Some(ship);
    let to_frame = ship.frame.axes(flight.neighbourhood(), flight.time()).rotation.inverse();
    let starts_at =
        if let Activity::Race(session) = &cx.live.activity { session.starts_at } else { 0.0 };
    // A follower's trip bears its leader's name, and a pilot's own spots are private.
    let trip = sim.helm().trip().filter(|_| cx.live.following().is_none());
    let is_public = |target: &&Target| target.as_body().is_some() || target.as_station().is_some();
    let target = trip.map(|(_, destination)| destination).or(sim.target().filter(is_public));
    let presence = Presence {
        seed: flight.neighbourhood().universe().seed(),
        place: if is_watching { "watching".into() } else { describe_place(flight) },
        unnamed_world: None,
        role: if is_watching { Role::Watching } else { Role::Flying },
        ship,
        jumps: others.jumps,
        formation: cx.live.formation().map(|formation| formation.rotated(to_frame)),
        trip: trip.map(|(task, destination)| (task, destination.saved())),
        trip_status: trip.and_then(|_| sim.trip_status()),
        target: target.map(Target::saved),
        race: flight.race().map(|race| SharedRun {
            course: race.course.clone(),
            progress: race.progress,
            server_time: starts_at,
        }),
    };
    Some((presence, others.take_requests()))
}
