//! Following a pilot: the autopilot flies to them, the ship falls into formation, and it lands when they do.

use glam::DVec3;

use super::{Company, Game};
use crate::flight::{Condition, Motion, TICKS_PER_SECOND, Target, Task};
use crate::multiplayer::{self, Formation, Pilot, PilotId, Viewer};
use crate::sim::{CommandOutcome, SimCommand};

/// How often the autopilot is told where the pilot has got to.
const TICKS_BETWEEN_GOALS: u64 = TICKS_PER_SECOND as u64 / 4;
/// The landing begins once the ship is this near to its slot.
const LANDING_START_M: f64 = 4.0;
/// A ship that is this near to a landed pilot, and has landed, stays where it is.
const BESIDE_M: f64 = 60.0;
/// The formation is this much looser while the leader is in a port, so that it stays outside.
const DOCKED_SPREAD: f64 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Following {
    pub(super) pilot: PilotId,
    /// In the sector's axes. It is `None` while the ship flies by itself.
    pub(super) formation: Option<Formation>,
    /// The leader's count of jumps when the ship fell in.
    jumps: u32,
    /// Whether the ship has been sent down beside a leader who has landed.
    is_landing: bool,
}

impl Company {
    pub(in crate::game) fn formation(&self) -> Option<Formation> {
        self.following?.formation
    }

    /// The call sign of the pilot who is being followed.
    pub(in crate::game) fn followed(&self) -> Option<&str> {
        Some(&self.pilot(self.following?.pilot)?.badge.call_sign)
    }

    /// A leader's followers have their slots in the order of arrival.
    fn slot_behind(&self, leader: &Pilot) -> DVec3 {
        let is_ahead = |pilot: &&Pilot| {
            pilot.badge.id < self.view.badge.id
                && pilot
                    .presence
                    .formation
                    .is_some_and(|formation| formation.leader == leader.badge.id)
        };
        let spread =
            if leader.presence.ship.condition == Condition::Docked { DOCKED_SPREAD } else { 1.0 };
        multiplayer::slot(self.view.pilots.iter().filter(is_ahead).count()) * spread
    }
}

impl Game {
    pub(in crate::game) fn follow(&mut self, pilot: PilotId) {
        if let Err(reason) = self.leader_for(pilot) {
            return self.notify(reason);
        }
        let (formation, jumps) = self
            .company
            .as_ref()
            .and_then(|company| company.following)
            .map_or((None, 0), |old| (old.formation, old.jumps));
        self.set_following(Following { pilot, formation, jumps, is_landing: false });
        (self.mode.dialog, self.mode.map, self.mode.is_paused) = (None, None, false);
        self.manual_input.release_all();
        self.sim.apply(SimCommand::SetThrottle(0.0));
        self.messages.set_toast("");
    }

    pub(super) fn follow_instead(&mut self, pilot: PilotId) {
        self.company
            .iter_mut()
            .flat_map(|company| &mut company.following)
            .for_each(|following| following.pilot = pilot);
    }

    /// Gives the ship back to its pilot, moving as it was.
    pub(in crate::game) fn stop_following(&mut self) {
        if self.company.as_ref().is_some_and(|company| company.following.is_some()) {
            self.break_formation(true);
            self.company.iter_mut().for_each(|company| company.following = None);
        }
    }

    /// A ship that did not ask to leave the formation is left at rest, unless it is in orbit.
    pub(in crate::game) fn break_formation(&mut self, is_asked_for: bool) {
        if self
            .company
            .as_mut()
            .and_then(|company| company.following.as_mut()?.formation.take())
            .is_some()
        {
            let keeps_velocity =
                is_asked_for && !self.flight().is_cruising() || self.flight().is_in_orbit();
            self.sim.apply(SimCommand::SetDown { keeps_velocity });
        }
    }

    /// Whose formation following a pilot leads to: their own, or the one that they are in.
    pub(super) fn leader_for(&self, id: PilotId) -> Result<&Pilot, &'static str> {
        let pilot = self.pilot_in_reach(id).ok_or("That pilot is no longer here")?;
        let leader = pilot.presence.formation.map(|formation| formation.leader);
        match self.company.as_ref().zip(leader) {
            _ if self.sim.is_wrecked() => Err("A wreck cannot follow"),
            _ if pilot.presence.race.is_some() || self.flight().race().is_some() => {
                Err("There is no following in a race")
            }
            Some((company, leader)) if leader == company.view.badge.id => {
                Err("That pilot is following you: lead the way")
            }
            Some((_, leader)) => Ok(self.pilot_in_reach(leader).unwrap_or(pilot)),
            None => Ok(pilot),
        }
    }

    /// Call this in each real tick that the pilot flies. Returns whether it has moved the ship, in place of the helm.
    pub(in crate::game) fn fly_in_formation(&mut self) -> bool {
        let Some((company, mut following)) =
            self.company.as_ref().and_then(|company| Some((company, company.following?)))
        else {
            return false;
        };
        let leader = match self.leader_for(following.pilot) {
            Ok(leader) => leader.clone(),
            Err(reason) => return self.give_up_following(reason),
        };
        let (ship, slot, now) =
            (&leader.presence.ship, company.slot_behind(&leader), self.server_time());
        let ticks =
            if ship.is_running_at(now) { ship.warp.min(self.sim.helm().max_warp) } else { 1 };
        let leading = ship.seen_by(&Viewer::new(self.flight(), now).after(ticks));
        if !self.flight().could_hover_at(leading.position) {
            return self.give_up_following("It is not safe to follow there");
        }
        if following.jumps != leader.presence.jumps
            && following.formation.is_some_and(|formation| formation.leader == leader.badge.id)
        {
            self.break_formation(false);
            return false;
        }

        let (own, has_landed) = (self.flight().ship, ship.condition == Condition::Landed);
        let is_in_slot = following.formation.is_some_and(|formation| {
            formation
                .offset
                .reject_from(leading.attitude * DVec3::Y)
                .distance(leading.attitude * slot.with_y(0.0))
                < LANDING_START_M
                && formation.offset.length() < BESIDE_M
        });
        let is_beside = self.flight().condition() == Condition::Landed
            && own.position.distance(leading.position) < BESIDE_M;
        if has_landed && (following.is_landing || is_beside) {
            return false;
        }
        if has_landed && is_in_slot {
            self.break_formation(false);
            self.set_following(Following { formation: None, is_landing: true, ..following });
            return self.pursue(Task::Land, &leader, slot);
        }

        let formation = following.formation.filter(|formation| formation.leader == leader.badge.id);
        let Some(mut formation) =
            formation.or_else(|| Formation::fall_in(leader.badge.id, &leading, &own))
        else {
            self.break_formation(false);
            return self.clock.ticks().is_multiple_of(TICKS_BETWEEN_GOALS)
                && self.pursue(Task::Go, &leader, slot);
        };
        let motion = formation.step(&leading, slot, own.attitude, ticks);
        let sector = self.flight().sector();
        self.sim.carry(&motion, &ship.propulsion(&motion), ship.throttle, ticks);
        // The ground may have lifted the ship.
        formation.offset += sector.metres_to(self.flight().sector()) + self.flight().ship.position
            - motion.position;
        (following.formation, following.jumps, following.is_landing) =
            (Some(formation), leader.presence.jumps, false);
        self.set_following(following);
        true
    }

    /// The pilot whom the key for going, or for landing, would follow.
    pub(in crate::game) fn pilot_to_fly_to(&self, is_to_land: bool) -> Option<PilotId> {
        let pilot = self.pilot_in_reach(self.targeted_pilot()?)?;
        (!is_to_land || pilot.presence.ship.condition == Condition::Landed)
            .then_some(pilot.badge.id)
    }

    /// Sends the autopilot to a slot behind the leader. The helm still has to fly the tick, so this returns `false`.
    fn pursue(&mut self, task: Task, leader: &Pilot, slot: DVec3) -> bool {
        let goal = self.locate(leader, |neighbourhood, &Motion { position, attitude, .. }| {
            Target::spot(
                &leader.badge.call_sign,
                neighbourhood,
                self.flight().time(),
                position + attitude * slot,
                attitude,
            )
        });
        if let outcome @ CommandOutcome::Rejected(_) =
            self.sim.apply(SimCommand::Pursue(task, goal))
        {
            self.stop_following();
            self.messages.show_outcome(&outcome, &self.bindings);
        }
        false
    }

    fn give_up_following(&mut self, reason: &str) -> bool {
        self.break_formation(false);
        self.stop_following();
        self.notify(reason);
        false
    }

    pub(super) fn set_following(&mut self, following: Following) {
        self.company.iter_mut().for_each(|company| company.following = Some(following));
    }
}
