//! Wings. A member takes its leader's clock and warp, falls in when the leader cruises, and starts the leader's races.

use super::Game;
use super::following::Following;
use crate::flight::{Condition, Race, RaceProgress, TICK, Target, Task};
use crate::multiplayer::{self, Formation, Pilot, PilotId, Request, ServerView, Viewer};
use crate::sim::{SimCommand, Simulation};
use crate::track::Recorder;

/// A member's clock may differ from its leader's by so many seconds, and by so many more for each step of warp.
const CLOCK_TOLERANCE_S: f64 = 0.2;
const CLOCK_TOLERANCE_PER_WARP_S: f64 = 0.2;

impl Game {
    /// Enters a pilot's wing, and follows them. Unless they are close by, this starts a visit just behind them.
    pub(super) fn join(&mut self, id: PilotId) {
        let is_close = self.pilot_in_reach(id).is_some_and(|pilot| self.is_within_reach_of(pilot));
        self.enter_wing(id, !is_close || self.flight().race().is_some() || self.sim.is_wrecked());
    }

    /// Like [`Self::join`], and always as a visit.
    pub(crate) fn join_from_afar(&mut self, id: PilotId) {
        self.enter_wing(id, true);
    }

    fn enter_wing(&mut self, id: PilotId, is_visit: bool) {
        let Some(pilot) = self.pilot_in_reach(id).cloned() else {
            return self.notify("That pilot is no longer here");
        };
        self.mode.watch = None;
        if let Some(race) = &pilot.presence.race {
            self.request(Request::JoinWing(id));
            self.begin_wing_visit();
            return self.go_to_start(race.course.clone(), Race::START_TICK);
        }
        if is_visit {
            let theirs =
                pilot.presence.ship.flight_at(self.server_time(), self.flight().neighbourhood());
            let behind = theirs.ship.position + theirs.ship.attitude * multiplayer::slot(0) * 1.5;
            if !theirs.could_hover_at(behind) {
                return self.notify("It is not safe to go where that pilot is");
            }
            self.begin_wing_visit();
            let mut sim = Simulation::new(theirs);
            sim.apply(SimCommand::ShiftTo(behind));
            self.replace_simulation(sim);
            (self.tutorial, self.discoveries) = (None, Default::default());
        }
        self.request(Request::JoinWing(id));
        self.follow(id);
    }

    fn begin_wing_visit(&mut self) {
        self.begin_visit();
        self.company.iter_mut().for_each(|company| company.is_visiting_wing = true);
    }

    /// Call this when a visit ends, so that a wing that it joined does not set the clock of the pilot's own flight.
    pub(in crate::game) fn end_wing_visit(&mut self) {
        if self
            .company
            .as_mut()
            .is_some_and(|company| std::mem::take(&mut company.is_visiting_wing))
        {
            self.leave_wing();
        }
    }

    pub(super) fn leave_wing(&mut self) {
        self.stop_following();
        self.request(Request::LeaveWing);
        self.company.iter_mut().for_each(|company| company.view.has_joined = false);
    }

    /// Whether the wing's leader sets the warp, and the pilot cannot.
    pub(in crate::game) fn is_led(&self) -> bool {
        self.company.as_ref().is_some_and(|company| company.leader().is_some())
    }

    /// Call this in each real tick, before the pilot flies.
    pub(in crate::game) fn keep_wing_time(&mut self) {
        let Some(leader) = self.company.as_ref().and_then(|company| company.leader()) else {
            return;
        };
        let (ship, helm) = (leader.presence.ship, self.sim.helm());
        // This tick has yet to be flown.
        let before_tick = self.server_time() - TICK;
        let is_shared = ship.is_running_at(before_tick)
            && leader.presence.race.is_none()
            && self.flight().race().is_none();
        // A ship that is being flown by hand keeps to real time, and only its clock hurries.
        let is_hands_off = helm.throttle == 0.0 || helm.autopilot().is_some();
        let warp = if is_shared && is_hands_off { ship.warp.min(helm.max_warp) } else { 1 };
        self.sim.apply(SimCommand::SetWarp(warp));

        let ticks = ship.ticks_at(before_tick);
        let lag = ticks.abs_diff(self.flight().ticks()) as f64 * TICK;
        if is_shared && lag > CLOCK_TOLERANCE_S + CLOCK_TOLERANCE_PER_WARP_S * f64::from(ship.warp)
        {
            self.set_clock(ticks);
        }
    }

    fn set_clock(&mut self, ticks: u64) {
        let before = self.flight().ship.attitude;
        self.sim.apply(SimCommand::SetClock(ticks));
        let turn = self.flight().ship.attitude * before.inverse();
        if let Some(company) = &mut self.company {
            company.published = None;
            company.following = company.following.map(|mut following: Following| {
                following.formation = following.formation.map(|formation| formation.rotated(turn));
                following
            });
        }
        self.logbook.iter_mut().for_each(|logbook| logbook.cancel_feat_attempts());
        self.tell_recorder(Recorder::cut_to);
    }

    /// Acts on what has changed in the wing since the view `before`.
    pub(super) fn on_wing_news(&mut self, before: &ServerView) {
        let Some(company) = &self.company else { return };
        let find = |id: PilotId| before.pilots.iter().find(|pilot| pilot.badge.id == id);
        let (old_leader, leader) = (
            before.wing.first().copied().filter(|_| before.has_joined).and_then(find),
            company.leader().cloned(),
        );
        let wing = company.view.wing.clone();
        if wing != before.wing {
            self.announce_wing(before);
        }
        match (old_leader, leader) {
            (Some(old), Some(leader)) if old.badge.id == leader.badge.id => {
                self.on_leader_news(old, &leader)
            }
            (Some(old), leader) => {
                self.sim.apply(SimCommand::SetWarp(1));
                let was_following = self
                    .company
                    .as_ref()
                    .and_then(|company| company.following)
                    .is_some_and(|following| following.pilot == old.badge.id);
                match leader {
                    Some(leader) if was_following => self.follow_instead(leader.badge.id),
                    None if was_following => self.go_on_without(old),
                    _ => {}
                }
            }
            (None, _) => {}
        }
    }

    fn on_leader_news(&mut self, before: &Pilot, leader: &Pilot) {
        const MIN_COUNTDOWN_S: f64 = 0.3;
        if self.mode.watch.is_some() || self.mode.replay.is_some() {
            return;
        }
        let flight = self.flight();
        let start_of = |pilot: &Pilot| pilot.presence.race.as_ref().map(|race| race.server_time);
        if let Some(race) =
            leader.presence.race.as_ref().filter(|_| start_of(leader) != start_of(before))
        {
            let countdown = race.server_time - self.server_time();
            let is_on_a_run = flight.race().is_some_and(|race| race.next_gate().is_some())
                && !flight.is_counting_down();
            if countdown > MIN_COUNTDOWN_S && !is_on_a_run {
                self.begin_visit();
                self.go_to_start(
                    race.course.clone(),
                    ((countdown / TICK).round() as u64).min(Race::START_TICK),
                );
                self.post_notice(format!("{} starts a race for the wing.", leader.badge.call_sign));
            } else if countdown > MIN_COUNTDOWN_S {
                self.post_notice(format!(
                    "{} starts a new race. Your run goes on.",
                    leader.badge.call_sign
                ));
            }
        } else if leader.presence.ship.is_cruising
            && !before.presence.ship.is_cruising
            && matches!(flight.condition(), Condition::Flying | Condition::Landed)
            && self.sim.helm().autopilot().is_none()
            && self.company.as_ref().is_some_and(|company| company.following.is_none())
            && !self.mode.is_time_stopped()
            && self.is_within_reach_of(leader)
        {
            self.follow(leader.badge.id);
            self.notify(&format!("Cruising with {}", leader.badge.call_sign));
        }
    }

    /// Takes over a lost leader's trip.
    fn go_on_without(&mut self, leader: &Pilot) {
        self.break_formation(false);
        self.stop_following();
        if let Some((task, destination)) = leader
            .presence
            .trip
            .clone()
            .filter(|(task, _)| ![Task::Burn, Task::Race].contains(task))
        {
            self.sim.apply(SimCommand::SetTarget(Target::restore(self.universe(), destination)));
            self.sim.apply(SimCommand::EngageAutopilot(task));
        }
    }

    fn announce_wing(&mut self, before: &ServerView) {
        let Some(company) = &self.company else { return };
        let (view, own) = (&company.view, company.view.badge.id);
        let name = |id: &PilotId| {
            let pilot =
                view.pilots.iter().chain(&before.pilots).find(|pilot| pilot.badge.id == *id);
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
            (Some(_), _) if view.wing.last() == Some(&own) => {
                format!("You are in a wing, which travels and races together. {lead}")
            }
            (Some(id), _) => format!("{} has joined the wing. {lead}", name(&id)),
            (None, Some(_)) if view.wing.is_empty() => "You are no longer in a wing.".into(),
            (None, Some(id)) => format!("{} has left the wing. {lead}", name(&id)),
            (None, None) => format!("The wing has a new leader. {lead}"),
        };
        self.post_notice(news);
    }

    /// Whether the ship could fall into a pilot's formation from where it is.
    fn is_within_reach_of(&self, pilot: &Pilot) -> bool {
        let seen = pilot.presence.ship.seen_by(&Viewer::new(self.flight(), self.server_time()));
        Formation::fall_in(pilot.badge.id, &seen, &self.flight().ship).is_some()
    }

    /// How far each other member of the wing has got on the present course.
    pub(in crate::game) fn wing_progress(&self) -> Vec<(String, RaceProgress)> {
        let course = self.flight().race().map(|race| race.course.id);
        let members = self
            .company
            .iter()
            .flat_map(|company| company.view.wing.iter().filter_map(|&id| company.pilot(id)));
        let progress = |pilot: &Pilot| {
            let race =
                pilot.presence.race.as_ref().filter(|race| Some(race.course.id) == course)?;
            Some((pilot.badge.call_sign.clone(), race.progress))
        };
        members.filter_map(progress).collect()
    }

    /// Call this when a countdown of so many ticks begins, so that the wing can share it.
    pub(in crate::game) fn note_countdown(&mut self, ticks: u64) {
        let start = self.server_time() + ticks as f64 * TICK;
        self.company.iter_mut().for_each(|company| company.race_start = start);
    }
}
