//! Wings. A member takes its leader's clock and warp, falls in when the leader cruises, and starts the leader's races.

use super::chat::post_notice;
use super::following::follow;
use crate::flight::{Condition, Motion, Race, TICK, Target, Task};
use crate::game::features::races;
use crate::game::play::{Context, Effect, FlightChange, FlownBy, Following};
use crate::multiplayer::{self, Formation, Pilot, PilotId, Request, ServerView, Viewer};
use crate::sim::{SimCommand, Simulation};

/// A member's clock may differ from its leader's by so many seconds, and by so many more for each step of warp.
const CLOCK_TOLERANCE_S: f64 = 0.2;
const CLOCK_TOLERANCE_PER_WARP_S: f64 = 0.2;

/// Enters a pilot's wing, and follows them. A parked ship has no wing, and is only stood beside. Unless they are close by, this starts a visit just behind them.
pub(super) fn join(id: PilotId, cx: &mut Context) {
    if !is_close_enough_to_fly_to(id, cx) {
        return join_from_afar(id, cx);
    }
    ask_to_join(id, cx);
    follow(id, cx);
}

/// Whether joining a pilot keeps the present flight.
pub(super) fn is_close_enough_to_fly_to(id: PilotId, cx: &Context) -> bool {
    /// Friends who both start in the first orbit are within this range of each other.
    const RANGE_M: f64 = 4e4;
    let is_close = |pilot: &Pilot| match pilot.is_parked() {
        true => is_within_reach_of(pilot, cx),
        false => {
            let range = motion_of(pilot, cx).position.distance(cx.flight().ship.position);
            pilot.presence.race.is_none() && range < RANGE_M
        }
    };
    let pilot = cx.others().and_then(|others| others.in_reach(id));
    pilot.is_some_and(is_close) && !cx.is_racing() && !cx.sim().is_wrecked()
}

/// Like [`join`], and always as a visit.
pub(crate) fn join_from_afar(id: PilotId, cx: &mut Context) {
    let Some(pilot) = cx.others().and_then(|others| others.in_reach(id)) else {
        return cx.notices.say("That pilot is no longer here");
    };
    let change = if pilot.is_parked() { FlightChange::Visit } else { FlightChange::JoinWing };
    let flight = if let Some(race) = &pilot.presence.race {
        races::at_start(race.course.clone(), Race::START_TICK, None, cx)
    } else {
        let theirs = pilot.presence.ship.flight_at(cx.server_time(), cx.flight().neighbourhood());
        let behind = theirs.ship.position + theirs.ship.attitude * multiplayer::slot(0) * 1.5;
        if !theirs.could_hover_at(behind) {
            return cx.notices.say("It is not safe to go where that pilot is");
        }
        let mut sim = Simulation::new(theirs);
        sim.apply(SimCommand::ShiftTo(behind));
        let mut flight = cx.new_flight(sim);
        flight.flown_by = FlownBy::Following(Following {
            pilot: id,
            formation: None,
            jumps: 0,
            is_landing: false,
        });
        flight
    };
    ask_to_join(id, cx);
    cx.request(Effect::Fly(change(flight)));
    cx.notices.say("");
}

fn ask_to_join(id: PilotId, cx: &mut Context) {
    if let Some(others) = cx.others.as_mut().filter(|others| others.view.parking.get(id).is_none())
    {
        others.request(Request::JoinWing(id));
    }
}

pub(super) fn leave(cx: &mut Context) {
    cx.take_ship();
    if let Some(others) = &mut cx.others {
        others.leave_wing();
    }
}

/// Gives a member its leader's warp and clock, before it flies a real tick.
pub(crate) fn keep_wing_time(cx: &mut Context) {
    let Some(leader) = cx.others().and_then(|others| others.leader()) else {
        return;
    };
    let (ship, helm) = (leader.presence.ship, cx.helm());
    // This tick has yet to be flown.
    let before_tick = cx.server_time() - TICK;
    let is_shared = ship.is_running_at(before_tick)
        && leader.presence.race.is_none()
        && cx.flight().race().is_none();
    // A ship that is being flown by hand keeps to real time, and only its clock hurries.
    let is_hands_off = helm.throttle == 0.0 || helm.autopilot().is_some();
    let warp = if is_shared && is_hands_off { ship.warp.min(helm.max_warp) } else { 1 };
    cx.apply(SimCommand::SetWarp(warp));

    let ticks = ship.ticks_at(before_tick);
    let lag = ticks.abs_diff(cx.flight().ticks()) as f64 * TICK;
    if is_shared && lag > CLOCK_TOLERANCE_S + CLOCK_TOLERANCE_PER_WARP_S * f64::from(ship.warp) {
        set_clock(ticks, cx);
    }
}

fn set_clock(ticks: u64, cx: &mut Context) {
    let before = cx.flight().ship.attitude;
    cx.apply(SimCommand::SetClock(ticks));
    let turn = cx.flight().ship.attitude * before.inverse();
    if let FlownBy::Following(Following { formation: Some(formation), .. }) = &mut cx.live.flown_by
    {
        *formation = formation.rotated(turn);
    }
}

/// Acts on what has changed in the wing since the view `before`.
pub(super) fn on_news(before: &ServerView, cx: &mut Context) {
    let Some(others) = cx.others() else { return };
    let leader = others.leader().cloned();
    if others.view.wing != before.wing {
        announce_wing(before, cx);
    }
    regroup(leader.as_ref(), cx);
    let old_id = before.wing.first().filter(|_| before.has_joined);
    let Some(old) = old_id.and_then(|&id| before.pilots.get(id)) else {
        return;
    };
    if let Some(leader) = leader.as_ref().filter(|leader| leader.badge.id == old.badge.id) {
        return on_leader_news(old, leader, cx);
    }
    let has_hidden = cx.others().is_some_and(|others| others.view.pilots.is_hidden(old.badge.id));
    cx.apply(SimCommand::SetWarp(1));
    if let FlownBy::Following(following) = &mut cx.live.flown_by
        && following.pilot == old.badge.id
    {
        match leader {
            Some(leader) => following.pilot = leader.badge.id,
            // Their trip would lead to them.
            None if has_hidden => {}
            None => go_on_without(old, cx),
        }
    }
}

/// Brings a member back to the leader once both have left a race that they shared, or have come back after a restart.
fn regroup(leader: Option<&Pilot>, cx: &mut Context) {
    let (is_racing, may_interrupt) = (cx.is_racing(), cx.may_interrupt());
    let is_busy = cx.helm().autopilot().is_some() || cx.live.following().is_some();
    let Some(others) = &mut cx.others else { return };
    let is_leader_racing = leader.is_some_and(|leader| leader.presence.race.is_some());
    if is_racing {
        others.is_to_regroup = is_leader_racing || others.is_to_regroup && leader.is_some();
    } else if let Some(leader) =
        leader.filter(|_| others.is_to_regroup && may_interrupt && !is_leader_racing)
    {
        others.is_to_regroup = false;
        if !is_busy {
            join(leader.badge.id, cx);
        }
    }
}

fn on_leader_news(before: &Pilot, leader: &Pilot, cx: &mut Context) {
    const MIN_COUNTDOWN_S: f64 = 0.3;
    if !cx.stage.is_live() {
        return;
    }
    let flight = cx.flight();
    let start_of = |pilot: &Pilot| pilot.presence.race.as_ref().map(|race| race.server_time);
    if let Some(race) =
        leader.presence.race.as_ref().filter(|_| start_of(leader) != start_of(before))
    {
        let countdown = race.server_time - cx.server_time();
        // Before the first gate there is nothing to lose, and both may have just asked for a rematch.
        let is_on_a_run = flight
            .race()
            .is_some_and(|race| race.progress.passed > 0 && race.next_gate().is_some());
        if countdown > MIN_COUNTDOWN_S && !is_on_a_run {
            // The flight that the race leads back to must not go on at the leader's speed.
            cx.leave_formation(false);
            let ticks = ((countdown / TICK).round() as u64).min(Race::START_TICK);
            let flight = races::at_start(race.course.clone(), ticks, None, cx);
            cx.request(Effect::Fly(FlightChange::Visit(flight)));
            cx.notices.say(&format!("{} starts a race for the wing", leader.badge.call_sign));
        } else if countdown > MIN_COUNTDOWN_S {
            post_notice(
                format!("{} starts a new race. Your run goes on.", leader.badge.call_sign),
                cx,
            );
        }
    } else if leader.presence.ship.is_cruising
        && !before.presence.ship.is_cruising
        && matches!(flight.condition(), Condition::Flying | Condition::Landed)
        && cx.helm().autopilot().is_none()
        && cx.live.following().is_none()
        && !cx.is_time_stopped()
        && is_within_reach_of(leader, cx)
    {
        follow(leader.badge.id, cx);
        cx.notices.say(&format!("Cruising with {}", leader.badge.call_sign));
    }
}

/// Takes over a lost leader's trip.
fn go_on_without(leader: &Pilot, cx: &mut Context) {
    cx.leave_formation(false);
    cx.take_ship();
    if let Some((task, destination)) =
        leader.presence.trip.clone().filter(|(task, _)| ![Task::Burn, Task::Race].contains(task))
    {
        cx.apply(SimCommand::SetTarget(Target::restore(cx.universe(), destination)));
        cx.apply(SimCommand::EngageAutopilot(task));
    }
}

fn announce_wing(before: &ServerView, cx: &mut Context) {
    let Some(others) = cx.others() else { return };
    let (view, own) = (&others.view, others.view.badge.id);
    let name = |id: &PilotId| {
        let pilot = view.pilots.get(*id).or(before.pilots.get(*id));
        pilot.map_or("A pilot", |pilot| pilot.badge.call_sign.as_str())
    };
    let only_in = |wing: &[PilotId], other: &[PilotId]| {
        wing.iter().copied().find(|id| *id != own && !other.contains(id))
    };
    let lead = match view.wing.first() {
        Some(leader) if *leader == own => "You lead it.".into(),
        Some(leader) => format!("{} leads it.", name(leader)),
        None => String::new(),
    };
    let news = match (only_in(&view.wing, &before.wing), only_in(&before.wing, &view.wing)) {
        (Some(_), _) if before.wing.is_empty() && view.is_hidden => {
            format!("You are in a wing. Its pilots can see you, though you hide. {lead}")
        }
        (Some(_), _) if view.wing.last() == Some(&own) => {
            format!("You are in a wing, which travels and races together. {lead}")
        }
        (Some(id), _) => format!("{} has joined the wing. {lead}", name(&id)),
        (None, Some(id)) if view.wing.is_empty() && view.pilots.get(id).is_none() => {
            format!("You are no longer in a wing: {} has gone.", name(&id))
        }
        (None, Some(_)) if view.wing.is_empty() => "You are no longer in a wing.".into(),
        (None, Some(id)) => format!("{} has left the wing. {lead}", name(&id)),
        (None, None) => match view.wing.first().filter(|leader| **leader != own) {
            Some(leader) => format!("{} leads the wing now.", name(leader)),
            None if view.has_joined => "The leader has stopped. You lead the wing now.".into(),
            None => "You lead the wing now.".into(),
        },
    };
    post_notice(news, cx);
}

/// Whether the ship could fall into a pilot's formation from where it is.
fn is_within_reach_of(pilot: &Pilot, cx: &Context) -> bool {
    Formation::fall_in(pilot.badge.id, &motion_of(pilot, cx), &cx.flight().ship).is_some()
}

/// A pilot's ship, as it is seen from this one now.
fn motion_of(pilot: &Pilot, cx: &Context) -> Motion {
    pilot.presence.ship.seen_by(&Viewer::new(cx.flight(), cx.server_time()))
}
