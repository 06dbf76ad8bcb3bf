//! Where the other pilots are, as seen from the flight on the screen.

use glam::DVec3;

use crate::cameras::OtherShip;
use crate::flight::{Condition, Flight, Motion, Target};
use crate::game::play::{Context, OtherPilots};
use crate::game::stages::Stage;
use crate::math::smoothstep64;
use crate::multiplayer::{self, Formation, Pilot, PilotId, ShipState, Viewer};
use crate::raster::rgb;
use crate::scene::{Livery, ShipPose};
use crate::sim::{Direction, SimCommand};
use crate::track::{Company, NearShip};
use crate::ui::{Peer, PeerKind};
use crate::universe::Neighbourhood;

/// Only so many of the nearest ships are drawn whole, and only within this distance. The rest are dots.
const MAX_HULLS: usize = 4;
const HULL_RANGE_M: f64 = 1500.0;
/// The hull of a nearer ship would cut through ours.
const OVERLAP_M: f64 = 6.0;

struct Sighting {
    pilot: Pilot,
    motion: Motion,
    range: f64,
}

/// The nearest comes first. A race has no parked ships.
fn sightings(cx: &Context) -> Vec<Sighting> {
    let Some(others) = cx.others() else {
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
        motion.position += lane_offset(pilot, motion.position, shown, flight);
        Sighting {
            pilot: pilot.clone(),
            motion,
            range: motion.position.distance(flight.ship.position),
        }
    };
    let in_this_universe = others
        .shown()
        .filter(|pilot| pilot.badge.id != shown && others.shares_universe_with(pilot));
    let parked = others.parked.iter().filter(|_| flight.race().is_none());
    let mut sightings = Vec::from_iter(in_this_universe.chain(parked).map(sight));
    sightings.sort_by_cached_key(|sighting| sighting.range.to_bits());
    sightings
}

/// Every racer starts at one spot, so that their times compare. So a rival who is close is shown in a lane to one side.
fn lane_offset(rival: &Pilot, position: DVec3, own: PilotId, flight: &Flight) -> DVec3 {
    const LANE_M: f64 = 10.0;
    const MAX_LANES: u64 = 3;
    /// The lanes merge as the ships draw apart.
    const GAPS_M: std::ops::Range<f64> = 4.0..40.0;
    let courses = flight.race().zip(rival.presence.race.as_ref());
    if courses.is_none_or(|(own, theirs)| own.course.id != theirs.course.id) {
        return DVec3::ZERO;
    }
    let lanes = 1 + (rival.badge.id.0.abs_diff(own.0) - 1) % MAX_LANES;
    let side = if rival.badge.id > own { DVec3::X } else { DVec3::NEG_X };
    let closeness = smoothstep64(GAPS_M.end, GAPS_M.start, position.distance(flight.ship.position));
    flight.ship.attitude * side * (LANE_M * lanes as f64 * closeness)
}

/// The hulls and the name tags of the other ships. A replay has those that its track holds.
pub(crate) fn ships_and_peers(cx: &Context) -> (Vec<ShipPose>, Vec<Peer>) {
    let pose = |ship: &NearShip| {
        let mut pose = ShipPose::of(&ship.flight).painted(Livery::Pilot(rgb(ship.color)));
        pose.position = ship.position;
        pose
    };
    if let Stage::Replay(replay) = &cx.stage {
        let peer = |&NearShip { ref call_sign, color, position, .. }| Peer {
            call_sign: call_sign.clone(),
            color,
            position,
            place: String::new(),
            kind: PeerKind::Flying,
        };
        return replay.moment.company.iter().map(|ship| (pose(ship), peer(ship))).unzip();
    }
    let sightings = sightings(cx);
    let peer = |Sighting { pilot, motion, .. }: &Sighting| Peer {
        call_sign: pilot.badge.call_sign.clone(),
        color: pilot.badge.color,
        position: motion.position,
        place: pilot.presence.place_in(cx.universe()),
        kind: if pilot.is_parked() { PeerKind::Parked } else { PeerKind::Flying },
    };
    (near_ships(&sightings, cx).iter().map(pose).collect(), sightings.iter().map(peer).collect())
}

fn near_ships(sightings: &[Sighting], cx: &Context) -> Vec<NearShip> {
    let flight = cx.shown_sim().flight();
    let ship = |Sighting { pilot: Pilot { badge, presence }, motion, .. }: &Sighting| NearShip {
        id: badge.id.0,
        call_sign: badge.call_sign.clone(),
        color: badge.color,
        position: motion.position,
        flight: presence.ship.flight_with(
            motion,
            flight.neighbourhood().clone(),
            flight.ticks(),
            cx.server_time(),
        ),
    };
    with_hulls(sightings).map(ship).collect()
}

/// Gives the track the ships that are drawn whole, when it wants them.
pub(crate) fn note_company(cx: &mut Context) {
    if cx.is_company_due() {
        cx.live.company = Company::of(cx.flight(), near_ships(&sightings(cx), cx));
    }
}

/// The ships that the view may close in on. It does not turn after parked ones that it is only passing.
pub(crate) fn ships_in_sight(cx: &Context) -> Vec<OtherShip> {
    let is_passing = !cx.flight().is_still() && cx.live.following().is_none();
    let ship = |Sighting { pilot, motion, .. }: &Sighting| OtherShip {
        id: pilot.badge.id.0,
        call_sign: pilot.badge.call_sign.clone(),
        position: motion.position,
    };
    with_hulls(&sightings(cx))
        .filter(|sighting| !(is_passing && sighting.pilot.is_parked()))
        .map(ship)
        .collect()
}

pub(super) fn choose_ships_to_show(cx: &mut Context) {
    if cx.host.is_asleep {
        return;
    }
    let wanted = cx.live.following().map(|following| following.pilot).or(targeted_pilot(cx));
    let ship = ShipState::at_rest(cx.shown_sim().flight());
    if let Some(others) = &mut cx.others {
        others.parked = others.view.parking.around(others.seed, &ship, wanted);
        others.nearest_of_crowd = nearest_of_crowd(others, &ship, wanted);
        others.chosen_at = cx.tick;
    }
}

/// `None` if there are few enough pilots to show them all. Wingmates and `wanted` count as the nearest.
fn nearest_of_crowd(
    others: &OtherPilots,
    ship: &ShipState,
    wanted: Option<PilotId>,
) -> Option<Vec<PilotId>> {
    let rank = |Pilot { badge, presence }: &Pilot| {
        let is_stranger = Some(badge.id) != wanted && !others.view.wing.contains(&badge.id);
        let range = ship.rough_range(presence.ship.frame, presence.ship.position());
        (is_stranger, range as u64, badge.id)
    };
    let in_reach = others.listed().filter(|pilot| others.shares_universe_with(pilot));
    let mut ranked = Vec::from_iter(in_reach.map(rank));
    (ranked.len() > Peer::MAX_FLYING).then(|| {
        ranked.select_nth_unstable(Peer::MAX_FLYING).0.iter().map(|&(.., id)| id).collect()
    })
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
