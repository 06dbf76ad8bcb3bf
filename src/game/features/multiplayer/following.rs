//! Following a pilot: the autopilot flies to them, the ship falls into formation, and it lands when they do.

use glam::DVec3;

use super::sightings;
use crate::flight::{Condition, Motion, TICK, TICKS_PER_SECOND, Target, Task};
use crate::game::command::Command;
use crate::game::notices::describe_outcome;
use crate::game::play::{Context, FlownBy, Following, OtherPilots};
use crate::multiplayer::{self, Formation, Pilot, PilotId, ServerView, Viewer};
use crate::sim::{CommandOutcome, SimCommand, TripStatus, VelocityHold};

/// How often the autopilot is told where the pilot has got to.
const TICKS_BETWEEN_GOALS: u64 = TICKS_PER_SECOND as u64 / 4;
/// The landing begins once the ship is this near to its slot.
const LANDING_START_M: f64 = 4.0;
/// A ship that is this near to a landed pilot, and has landed, stays where it is.
const BESIDE_M: f64 = 60.0;
/// The formation is this much looser while the leader is in a port, so that it stays outside.
const DOCKED_SPREAD: f64 = 3.0;

pub(super) fn follow_leader(leader: &Pilot) -> Command {
    let id = leader.badge.id;
    Command::new(format!("Follow {}", leader.badge.call_sign), move |cx| follow(id, cx))
        .with_hint("follow the leader")
        .with_detail("Flies to them, keeps formation, and lands beside them.")
}

pub(crate) fn follow(pilot: PilotId, cx: &mut Context) {
    if let Err(reason) = leader_for(pilot, cx) {
        return cx.notices.say(reason);
    }
    let (formation, jumps) =
        cx.live.following().map_or((None, 0), |old| (old.formation, old.jumps));
    cx.live.flown_by = FlownBy::Following(Following { pilot, formation, jumps, is_landing: false });
    cx.fly_on();
    cx.apply(SimCommand::SetThrottle(0.0));
    cx.notices.say("");
}

/// Whose formation following a pilot leads to: their own, or the one that they are in.
pub(super) fn leader_for<'a>(id: PilotId, cx: &'a Context) -> Result<&'a Pilot, &'static str> {
    let (others, pilot) = cx
        .others()
        .and_then(|others| Some((others, others.in_reach(id)?)))
        .ok_or("That pilot is no longer here")?;
    match pilot.presence.formation.map(|formation| formation.leader) {
        _ if cx.sim().is_wrecked() => Err("A wreck cannot follow"),
        _ if pilot.presence.race.is_some() || cx.is_racing() => {
            Err("There is no following in a race")
        }
        Some(leader) if leader == others.view.badge.id => {
            Err("That pilot is following you: lead the way")
        }
        Some(leader) => Ok(others.in_reach(leader).unwrap_or(pilot)),
        None => Ok(pilot),
    }
}

/// One real tick of following. Returns whether it has moved the ship, in place of the helm.
pub(crate) fn fly_in_formation(cx: &mut Context) -> bool {
    let Some((others, mut following)) = cx.others().zip(cx.live.following()) else { return false };
    let leader = match leader_for(following.pilot, cx) {
        Ok(leader) => leader.clone(),
        Err(reason) => return give_up_following(reason, cx),
    };
    let (ship, slot, now) = (&leader.presence.ship, slot_behind(&leader, others), cx.server_time());
    let ticks = if ship.is_running_at(now) { ship.warp.min(cx.helm().max_warp) } else { 1 };
    let leading = ship.seen_by(&Viewer::new(cx.flight(), now).after(ticks));
    if !cx.flight().could_hover_at(leading.position) {
        return give_up_following("It is not safe to follow there", cx);
    }
    if following.jumps != leader.presence.jumps
        && following.formation.is_some_and(|formation| formation.leader == leader.badge.id)
    {
        cx.leave_formation(false);
        return false;
    }

    let (own, has_landed) = (cx.flight().ship, ship.condition == Condition::Landed);
    let is_in_slot = following.formation.is_some_and(|formation| {
        formation
            .offset
            .reject_from(leading.attitude * DVec3::Y)
            .distance(leading.attitude * slot.with_y(0.0))
            < LANDING_START_M
            && formation.offset.length() < BESIDE_M
    });
    let is_beside = cx.flight().condition() == Condition::Landed
        && own.position.distance(leading.position) < BESIDE_M;
    if has_landed && (following.is_landing || is_beside) {
        return false;
    }
    if has_landed && is_in_slot {
        cx.leave_formation(false);
        cx.live.flown_by =
            FlownBy::Following(Following { formation: None, is_landing: true, ..following });
        return pursue(Task::Land, &leader, slot, cx);
    }

    let formation = following.formation.filter(|formation| formation.leader == leader.badge.id);
    let Some(mut formation) =
        formation.or_else(|| Formation::fall_in(leader.badge.id, &leading, &own))
    else {
        cx.leave_formation(false);
        return cx.tick.is_multiple_of(TICKS_BETWEEN_GOALS) && pursue(Task::Go, &leader, slot, cx);
    };
    let motion = formation.step(&leading, slot, own.attitude, ticks);
    let sector = cx.flight().sector();
    cx.carry(&motion, &ship.propulsion(&motion), ship.throttle, ticks);
    // The ground may have lifted the ship.
    formation.offset +=
        sector.metres_to(cx.flight().sector()) + cx.flight().ship.position - motion.position;
    if following.formation.is_none() {
        target_destination_of(&leader, cx);
    }
    (following.formation, following.jumps, following.is_landing) =
        (Some(formation), leader.presence.jumps, false);
    cx.live.flown_by = FlownBy::Following(following);
    true
}

/// A ship in formation takes up each new destination of its leader.
pub(super) fn on_news(before: &ServerView, cx: &mut Context) {
    let Some(leader) = formation_leader(cx) else { return };
    let old = before.pilots.get(leader.badge.id);
    if old.is_none_or(|old| old.presence.trip != leader.presence.trip) {
        target_destination_of(&leader.clone(), cx);
    }
}

fn target_destination_of(leader: &Pilot, cx: &mut Context) {
    if let Some((_, destination)) =
        leader.presence.trip.clone().filter(|(task, _)| *task != Task::Burn)
    {
        cx.apply(SimCommand::SetTarget(Target::restore(cx.universe(), destination)));
    }
}

/// The trip that is carrying a ship in formation to its target, by that ship's clock.
pub(crate) fn leaders_trip(cx: &Context) -> Option<TripStatus> {
    let presence = &formation_leader(cx)?.presence;
    let is_bound_for_target = cx.sim().target().map(Target::saved) == presence.target;
    let trip = presence.trip_status.clone()?;
    let lag_s = cx.flight().time() - presence.ship.ticks_at(cx.server_time()) as f64 * TICK;
    Some(TripStatus {
        arrival_time: trip.arrival_time.filter(|_| is_bound_for_target).map(|time| time + lag_s),
        ..trip
    })
}

fn formation_leader<'a>(cx: &'a Context) -> Option<&'a Pilot> {
    cx.others()?.pilot(cx.live.formation()?.leader)
}

/// The targeted pilot, if a trip with this task would follow them.
pub(crate) fn pilot_to_fly_to(task: Task, cx: &Context) -> Option<PilotId> {
    let pilot = cx.others()?.in_reach(sightings::targeted_pilot(cx)?)?;
    (task == Task::Go || task == Task::Land && pilot.presence.ship.condition == Condition::Landed)
        .then_some(pilot.badge.id)
}

/// A leader's followers have their slots in the order of arrival.
fn slot_behind(leader: &Pilot, others: &OtherPilots) -> DVec3 {
    let is_ahead = |pilot: &&Pilot| {
        pilot.badge.id < others.view.badge.id
            && pilot.presence.formation.is_some_and(|formation| formation.leader == leader.badge.id)
    };
    let spread =
        if leader.presence.ship.condition == Condition::Docked { DOCKED_SPREAD } else { 1.0 };
    multiplayer::slot(others.view.pilots.iter().filter(is_ahead).count()) * spread
}

/// Sends the autopilot to a slot behind the leader. The helm still has to fly the tick, so this returns `false`.
fn pursue(task: Task, leader: &Pilot, slot: DVec3, cx: &mut Context) -> bool {
    let goal =
        sightings::locate(leader, cx, |neighbourhood, &Motion { position, attitude, .. }| {
            Target::spot(
                &leader.badge.call_sign,
                neighbourhood,
                cx.flight().time(),
                position + attitude * slot,
                attitude,
            )
        });
    if let outcome @ CommandOutcome::Rejected(_) = cx.apply(SimCommand::Pursue(task, goal)) {
        cx.take_ship();
        cx.notices.say(&describe_outcome(&outcome, cx.bindings));
    }
    false
}

/// The autopilot stops too, or it would go on to where the pilot last was.
fn give_up_following(reason: &str, cx: &mut Context) -> bool {
    if cx.helm().autopilot().is_some() {
        cx.apply(SimCommand::Stop(Some(VelocityHold::Brake)));
    }
    cx.leave_formation(false);
    cx.take_ship();
    cx.notices.say(reason);
    false
}
