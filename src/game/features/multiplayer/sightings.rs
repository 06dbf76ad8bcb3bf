//! Where the other pilots are, as seen from the flight on the screen.

use glam::DVec3;

use crate::cameras::OtherShip;
use crate::flight::{Condition, Motion, Target};
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::multiplayer::{self, Formation, Pilot, PilotId, Viewer};
use crate::raster::rgb;
use crate::scene::{Livery, ShipPose};
use crate::sim::{Direction, SimCommand};
use crate::ui::Peer;
use crate::universe::Neighbourhood;

/// Only so many of the nearest ships are drawn whole, and only within this distance. The rest are dots.
const MAX_HULLS: usize = 4;
const HULL_RANGE_M: f64 = 1500.0;
/// The hull of a nearer ship would cut through ours.
const OVERLAP_M: f64 = 6.0;

pub(crate) struct Sighting {
    pilot: Pilot,
    motion: Motion,
    range: f64,
}

/// The nearest comes first. A replay shows nobody else.
pub(crate) fn sightings(cx: &Context) -> Vec<Sighting> {
    let Some(others) = cx.others().filter(|_| !matches!(cx.stage, Stage::Replay(_))) else {
        return Vec::new();
    };
    let (flight, now) = (cx.shown_sim().flight(), cx.server_time());
    let viewer = Viewer::new(flight, now);
    let formation_of = |pilot: &Pilot| {
        let ship = &pilot.presence.ship;
        let formation = pilot
            .presence
            .formation?
            .rotated(ship.frame.axes(flight.neighbourhood(), flight.time()).rotation);
        Some(Formation {
            offset: formation.offset + formation.drift * ship.age_at(now),
            ..formation
        })
    };
    // Ships in one formation are placed from each other, so that no error in reckoning shows between them.
    let (shown, formation) = match &cx.stage {
        Stage::Watch(watch) => (watch.pilot, others.pilot(watch.pilot).and_then(formation_of)),
        _ => (others.view.badge.id, cx.live.formation()),
    };
    let (anchor, offset) =
        formation.map_or((shown, DVec3::ZERO), |formation| (formation.leader, formation.offset));
    let position_of = |id: PilotId| match id == anchor {
        true => Some(flight.ship.position - offset),
        false => others.pilot(id).map(|pilot| pilot.presence.ship.seen_by(&viewer).position),
    };
    let sight = |pilot: &Pilot| {
        let mut motion = pilot.presence.ship.seen_by(&viewer);
        let in_formation = match formation_of(pilot) {
            _ if pilot.badge.id == anchor => position_of(anchor),
            Some(formation) => {
                position_of(formation.leader).map(|leader| leader + formation.offset)
            }
            None => None,
        };
        motion.position = in_formation.unwrap_or(motion.position);
        Sighting {
            pilot: pilot.clone(),
            motion,
            range: motion.position.distance(flight.ship.position),
        }
    };
    let in_this_universe = others
        .view
        .pilots
        .iter()
        .filter(|pilot| pilot.badge.id != shown && others.shares_universe_with(pilot));
    let mut sightings = Vec::with_capacity(others.view.pilots.len());
    sightings.extend(in_this_universe.map(sight));
    sightings.sort_by_cached_key(|sighting| sighting.range.to_bits());
    sightings
}

pub(crate) fn other_ships(sightings: &[Sighting], cx: &Context) -> Vec<ShipPose> {
    let flight = cx.shown_sim().flight();
    let pose = |Sighting { pilot, motion, .. }: &Sighting| {
        let theirs = pilot.presence.ship.flight_with(
            motion,
            flight.neighbourhood().clone(),
            flight.ticks(),
            cx.server_time(),
        );
        let mut pose = ShipPose::of(&theirs).painted(Livery::Pilot(rgb(pilot.badge.color)));
        // Their flight may have moved its origin to the next sector.
        pose.position = motion.position;
        pose
    };
    with_hulls(sightings).map(pose).collect()
}

/// The ships that are drawn whole, as a camera knows them.
pub(crate) fn ships_in_sight(cx: &Context) -> Vec<OtherShip> {
    let ship = |Sighting { pilot, motion, .. }: &Sighting| OtherShip {
        id: pilot.badge.id.0,
        call_sign: pilot.badge.call_sign.clone(),
        position: motion.position,
    };
    with_hulls(&sightings(cx)).map(ship).collect()
}

fn with_hulls(sightings: &[Sighting]) -> impl Iterator<Item = &Sighting> {
    sightings
        .iter()
        .filter(|sighting| (OVERLAP_M..HULL_RANGE_M).contains(&sighting.range))
        .take(MAX_HULLS)
}

/// The paint of the ship that the camera is with.
pub(crate) fn shown_livery(cx: &Context) -> Livery {
    let badge = cx.others().and_then(|others| match &cx.stage {
        Stage::Watch(watch) => Some(&others.pilot(watch.pilot)?.badge),
        _ => Some(&others.view.badge),
    });
    badge.map_or(Livery::Standard, |badge| Livery::Pilot(rgb(badge.color)))
}

pub(crate) fn peers(sightings: &[Sighting]) -> Vec<Peer> {
    let peer = |Sighting { pilot, motion, .. }: &Sighting| Peer {
        call_sign: pilot.badge.call_sign.clone(),
        color: pilot.badge.color,
        position: motion.position,
        place: pilot.presence.place.clone(),
    };
    sightings.iter().map(peer).collect()
}

/// The nearest pilot whom a direction points at.
pub(crate) fn pilot_along(direction: DVec3, cx: &Context) -> Option<PilotId> {
    const AIM_RAD: f64 = 0.08;
    const SHIP_RADIUS_M: f64 = 8.0;
    const MAX_RANGE_M: f64 = 2e4;
    let is_meant = |Sighting { motion, range, .. }: &Sighting| {
        (OVERLAP_M..MAX_RANGE_M).contains(range)
            && (motion.position - cx.flight().ship.position).angle_between(direction)
                < AIM_RAD.max(SHIP_RADIUS_M / range)
    };
    sightings(cx).into_iter().find(is_meant).map(|sighting| sighting.pilot.badge.id)
}

pub(crate) fn target_pilot(id: PilotId, cx: &mut Context) {
    cx.live.targeted_pilot = Some(id);
    let target = cx.others().and_then(|others| others.in_reach(id)).map(|pilot| {
        locate(pilot, cx, |neighbourhood, motion| {
            Target::ship(&pilot.badge.call_sign, neighbourhood, cx.flight().time(), motion)
        })
    });
    cx.set_target(target);
}

pub(super) fn targeted_pilot(cx: &Context) -> Option<PilotId> {
    cx.live.targeted_pilot.filter(|_| cx.sim().target().is_some_and(Target::is_ship))
}

/// Moves the target to where its pilot now is. If they have gone, the nearest body takes their place.
pub(super) fn track_targeted_pilot(cx: &mut Context) {
    match targeted_pilot(cx) {
        Some(id) if cx.others().and_then(|others| others.in_reach(id)).is_some() => {
            target_pilot(id, cx)
        }
        Some(_) => drop(cx.apply(cx.cycle_target(Direction::Next))),
        None => {}
    }
}

/// Calls `use_it` with a pilot's motion by our clock, and a neighbourhood that has their sector.
pub(super) fn locate<T>(
    pilot: &Pilot,
    cx: &Context,
    use_it: impl FnOnce(&Neighbourhood, &Motion) -> T,
) -> T {
    let (flight, ship, now) = (cx.flight(), &pilot.presence.ship, cx.server_time());
    if flight.neighbourhood().system_in(ship.frame.sector).is_some() {
        return use_it(flight.neighbourhood(), &ship.seen_by(&Viewer::new(flight, now)));
    }
    let home = Neighbourhood::single_sector(cx.universe().clone(), ship.frame.sector);
    use_it(&home, &ship.placed_in(&home, flight.time(), now))
}

/// Moves a ship that starts inside another to a free place behind it.
pub(super) fn make_room(cx: &mut Context) {
    const SLOTS: usize = 8;
    let (sightings, ship) = (sightings(cx), cx.flight().ship);
    let is_free = |point: &DVec3| {
        sightings.iter().all(|sighting| sighting.motion.position.distance(*point) > OVERLAP_M)
    };
    let may_move = cx.flight().race().is_none()
        && matches!(cx.flight().condition(), Condition::Flying | Condition::Landed);
    let mut places =
        (0..SLOTS).map(|number| ship.position + ship.attitude * multiplayer::slot(number));
    if let Some(point) = places.find(is_free).filter(|_| may_move && !is_free(&ship.position)) {
        cx.apply(SimCommand::ShiftTo(point));
    }
}
