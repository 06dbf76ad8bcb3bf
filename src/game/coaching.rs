//! Works out what a pilot in the middle of a burn or a docking should do next, and what Enter should offer first.

use strum::VariantArray;

use super::Game;
use super::actions::ListedAction;
use super::tutorial::Topic;
use crate::flight::{
    Approach, Assist, AttitudeHold, Burn, Conic, ConicOutcome, Manoeuvre, Status, Task, is_low,
};
use crate::places::RacePlace;
use crate::settings::Action;
use crate::sim::{SearchStage, nearest_course_place};
use crate::text::units;
use crate::universe::{CourseId, CourseKind, Port, PortId};

/// The action at the top of the action list, with the words that the hint line has for it.
#[derive(Clone, Copy)]
pub(super) struct Suggestion {
    pub(super) action: ListedAction,
    pub(super) words: &'static str,
}

impl Game {
    pub(super) fn suggestion(&self) -> Option<Suggestion> {
        let suggest = |action, words| Some(Suggestion { action, words });
        let flight = self.flight();
        if flight.race().is_some() {
            return None;
        }
        if self.mode.is_waiting && self.tutorial.is_none() && !self.history.is_empty() {
            return suggest(ListedAction::Rewind, "further back");
        }
        if self.mode.map.as_ref().is_some_and(|map| map.is_picking_site) {
            return suggest(ListedAction::Autopilot(Task::Land), "land there");
        }
        if let Some(burn) = flight.burn() {
            let is_far_off = burn.start() - flight.time() > 10.0 && self.sim.helm().warp == 1;
            return suggest(ListedAction::WarpToBurn, "warp to it, fly it yourself")
                .filter(|_| is_far_off);
        }
        if let Some(suggestion) = self.company_suggestion() {
            return Some(suggestion);
        }
        if matches!(flight.status(), Status::Docked(PortId::Station(_))) {
            let (kind, place) = CourseKind::VARIANTS
                .iter()
                .find_map(|&kind| Some((kind, nearest_course_place(flight, kind)?)))?;
            return suggest(
                ListedAction::Race(RacePlace::Course {
                    seed: self.universe().seed(),
                    id: CourseId { kind, place, number: 1 },
                }),
                "races",
            );
        }
        if self
            .sim
            .helm()
            .signal
            .is_some_and(|signal| signal.stage(flight) != SearchStage::OtherSystem)
            && self.tutorial.is_none()
        {
            return suggest(ListedAction::AskForHelp, "help me");
        }
        if self.company.as_ref().is_some_and(|company| company.followed().is_some()) {
            return None;
        }
        if let Some(topic) = self.lesson_to_offer() {
            return suggest(ListedAction::Skill(topic), topic.offer());
        }
        let wants_speed = self.sim.helm().throttle > 0.0 || self.is_learning(Topic::LowFlight);
        if flight.is_low()
            && wants_speed
            && (flight.assist == Assist::On
                || flight.assist.is_off() && self.is_learning(Topic::LowFlight))
            && self.sim.helm().autopilot().is_none()
            && !self.is_learning(Topic::Orbit)
            && !self.is_learning(Topic::Landing)
        {
            return suggest(ListedAction::SetAssist(Assist::Sport), "sport mode");
        }
        self.next_plan().and_then(|manoeuvre| {
            suggest(
                ListedAction::Plan(manoeuvre),
                match manoeuvre {
                    Manoeuvre::Transfer => "plan a transfer",
                    Manoeuvre::Circularize => "plan to circularize",
                    Manoeuvre::MatchVelocity => "plan to match",
                },
            )
        })
    }

    /// The burn that would take a coasting ship a step nearer to being at its target.
    pub(super) fn next_plan(&self) -> Option<Manoeuvre> {
        /// A pass within these distances counts as meeting a body, in its radii, and a station.
        const NEAR_RADII: std::ops::Range<f64> = 0.35..4.0;
        const NEAR_STATION_M: f64 = 600.0;
        let (flight, target) = (self.flight(), self.sim.target()?);
        if self.is_learning(Topic::Orbit) {
            return Some(Manoeuvre::Circularize)
                .filter(|_| !flight.is_in_orbit() && flight.check_coasting().is_ok());
        }
        let here = flight
            .surroundings()
            .reference
            .filter(|_| self.sim.is_coasting() && flight.check_coasting().is_ok())?;
        let clearance = self.sim.encounter().map(|encounter| encounter.clearance(target));
        match target.as_body() {
            Some(body) if body.address == here.body.address => {
                let conic = Conic::new(&flight.ship, &here);
                let is_arriving = conic.true_anomaly() < 0.0
                    && here.height_of(flight.ship.position) > body.radius;
                match conic.outcome(body) {
                    ConicOutcome::Escape => Some(Manoeuvre::Circularize),
                    ConicOutcome::Impact | ConicOutcome::Graze
                        if is_arriving && self.history.has_burn() =>
                    {
                        Some(Manoeuvre::Transfer)
                    }
                    _ => None,
                }
            }
            Some(body)
                if clearance.is_some_and(|metres| NEAR_RADII.contains(&(metres / body.radius))) =>
            {
                Some(Manoeuvre::Circularize)
            }
            Some(body) => Some(Manoeuvre::Transfer).filter(|_| {
                body.address.is_moon() && body.address.parent() == Some(here.body.address)
            }),
            None => Some(Manoeuvre::MatchVelocity).filter(|_| {
                target.as_station().is_some()
                    && clearance.is_some_and(|metres| metres < NEAR_STATION_M)
            }),
        }
    }

    /// The lesson that fits what the pilot is doing, unless they have taken it.
    fn lesson_to_offer(&self) -> Option<Topic> {
        let (flight, target) = (self.flight(), self.sim.target()?);
        let world = flight.surroundings().reference.filter(|_| {
            self.tutorial.is_none()
                && self.sim.helm().autopilot().is_none()
                && self.sim.helm().signal.is_none()
        })?;
        let is_low =
            is_low(&flight.ship, &world) && world.body.is_solid() && !flight.is_underwater();
        let topic = match (flight.status(), target.as_body()) {
            (Status::Landed(_), _) => Topic::Orbit,
            (Status::Flying, None) if target.as_station().is_some() => Topic::Docking,
            (Status::Flying, Some(body))
                if body.address.is_moon() && body.address != world.body.address =>
            {
                Topic::Transfer
            }
            (Status::Flying, _)
                if is_low && self.sim.helm().throttle > 0.0 && flight.assist == Assist::On =>
            {
                Topic::LowFlight
            }
            (Status::Flying, _) if is_low && self.sim.helm().throttle == 0.0 => Topic::Landing,
            _ => return None,
        };
        self.logbook
            .as_ref()
            .filter(|logbook| !logbook.skills.contains(topic.lesson()))
            .map(|_| topic)
    }

    /// The countdown to a burn, and then what is left of it.
    pub(super) fn burn_advice(&self, burn: &Burn) -> String {
        const AIMED_RAD: f64 = 0.3;
        let (flight, helm, key) =
            (self.flight(), self.sim.helm(), |action| self.bindings.label(&[action]));
        let (wait, left) = (burn.start() - flight.time(), burn.remaining().length());
        let is_aimed = flight.ship.nose().angle_between(burn.remaining()) < AIMED_RAD
            || helm.attitude_hold == Some(AttitudeHold::Burn);
        if left == 0.0 {
            "The burn is empty: adjust it on the map".into()
        } else if wait > 0.0 && !burn.has_begun() {
            format!("Burn in {}", units::duration(wait.ceil()))
        } else if !is_aimed && helm.autopilot().is_none() {
            format!("Burn now: {} faces the pink diamond", key(Action::FaceTarget))
        } else if helm.throttle == 0.0 && helm.autopilot().is_none() {
            format!("Burn now: tap {} five times", key(Action::ThrottleUp))
        } else {
            format!("Burning: {left:.1} m/s to go")
        }
    }

    /// The one thing that most needs doing to dock by hand.
    pub(super) fn docking_advice(&self, approach: &Approach) -> String {
        const STILL_SPEED: f64 = 0.3;
        const SLOW_ARRIVAL_S: f64 = 40.0;
        const TRUE_RAD: f64 = 0.04;
        let (key, offset) = (|action| self.bindings.label(&[action]), approach.offset);
        let is_lining_up = self.sim.helm().attitude_hold == Some(AttitudeHold::Target);
        let (slide, way) = match (offset.x.abs() > offset.y.abs(), offset.x < 0.0, offset.y < 0.0) {
            (true, true, _) => (Action::SlideRight, "right"),
            (true, false, _) => (Action::SlideLeft, "left"),
            (false, _, true) => (Action::SlideUp, "up"),
            (false, _, false) => (Action::SlideDown, "down"),
        };
        if offset.z < -Port::DEPTH_M {
            "Fly round to the green ring".into()
        } else if !approach.is_slow_enough() {
            format!("Too fast: tap {}", key(Action::ThrottleDown))
        } else if approach.misalignment > TRUE_RAD && !is_lining_up {
            format!("Press {} to line the nose up", key(Action::FaceTarget))
        } else if !approach.is_aligned() {
            "Lining up".into()
        } else if !approach.is_centred() {
            format!("Tap {} to slide {way}", key(slide))
        } else if approach.closing < STILL_SPEED.max(offset.z / SLOW_ARRIVAL_S) {
            format!("Tap {} to close in", key(Action::ThrottleUp))
        } else {
            "On course".into()
        }
    }
}
