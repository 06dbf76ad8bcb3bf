//! Following signals: tuning to one, help with finding it, and what happens when its source answers.

use super::Game;
use super::mode::Dialog;
use crate::cameras::{self, Viewpoint};
use crate::flight::Status;
use crate::logbook::{Skill, answered};
use crate::scene::ShownSite;
use crate::settings::Action;
use crate::sim::{Help, SIGNAL_RANGE_SECTORS, SearchStage, Signal, SimCommand, challenges};
use crate::universe::{Challenge, SECTOR_SIZE, Sector, SignalSource, Trail};

/// What the game remembers of the pilot's search.
#[derive(Default)]
pub(super) struct Search {
    /// The most help that has been given with the present signal.
    help: Option<Help>,
    /// The source that answered last, and the flight time at which it did.
    woken: Option<(SignalSource, f64)>,
    /// The step of the trail whose story is told once its answer has been seen.
    untold_step: Option<usize>,
    /// The sector that the ship was last in, and its wonder.
    local_wonder: Option<(Sector, Option<SignalSource>)>,
}

impl Game {
    /// Tunes to the trail, or targets the present signal again. A repeat goes on to the next signal.
    pub(super) fn listen(&mut self, is_repeat: bool) {
        let present = self.sim.helm().signal;
        let signal = present.filter(|_| !is_repeat).or_else(|| self.next_signal(present));
        let Some(signal) = signal else {
            return self.notify(&format!("No signal within {SIGNAL_RANGE_SECTORS} sectors"));
        };
        if present != Some(signal) {
            self.search.help = None;
            self.sim.apply(SimCommand::Tune(Some(signal)));
        }
        let (stage, go) = (signal.stage(self.flight()), self.bindings.label(&[Action::Go]));
        if stage == SearchStage::OtherSystem
            || stage == SearchStage::SameSystem
                && signal.source.challenge == Challenge::DockWithDerelict
        {
            self.set_target(signal.target(Help::Region, self.flight()));
        }
        let what = if signal.is_trail { "The trail's signal" } else { "A signal" };
        self.notify(&match stage {
            SearchStage::OtherSystem => {
                let sectors =
                    self.sim.target().map_or(0.0, |star| star.range(self.flight()) / SECTOR_SIZE);
                format!("{what}, {sectors:.1} sectors off: {go} flies to its system")
            }
            SearchStage::SameSystem if signal.source.challenge == Challenge::DockWithDerelict => {
                format!("{what} is in the belt: {go} flies near it")
            }
            SearchStage::SameSystem => format!("{what} is in this system"),
            SearchStage::Near | SearchStage::InSight => {
                format!("{what} is near: fly towards the pink ring")
            }
        });
        let Some(logbook) = &mut self.logbook else { return };
        if signal.is_trail && logbook.trail_steps == 0 && present.is_none() {
            self.mode.dialog = Some(Dialog::Story(None));
        }
        logbook.learn(Skill::Scan);
    }

    fn next_signal(&self, present: Option<Signal>) -> Option<Signal> {
        let trail = self.open_step().map(|(_, source)| Signal { source, is_trail: true });
        if present.is_none() && trail.is_some() {
            return trail;
        }
        let mut found =
            self.logbook.as_ref().map(|logbook| logbook.wonders.clone()).unwrap_or_default();
        found.extend(trail.map(|signal| signal.source.sector()));
        let signals =
            Vec::from_iter(trail.into_iter().chain(Signal::of_wonders(self.flight(), &found)));
        let next =
            signals.iter().position(|&signal| Some(signal) == present).map_or(0, |index| index + 1);
        signals.iter().cycle().nth(next).copied()
    }

    /// The number and the site of the step that the pilot has yet to solve. Only a logbook can keep a trail.
    fn open_step(&self) -> Option<(usize, SignalSource)> {
        let step = self.logbook.as_ref()?.trail_steps;
        Some((step, self.universe().trail().steps.get(step)?.site))
    }

    /// First targets the signal's world, and then its very spot.
    pub(super) fn give_more_help(&mut self) {
        let Some(signal) = self.sim.helm().signal else { return };
        let is_near =
            matches!(signal.stage(self.flight()), SearchStage::Near | SearchStage::InSight);
        let help = if is_near || self.search.help.is_some() { Help::Spot } else { Help::World };
        self.search.help = Some(help);
        self.set_target(signal.target(help, self.flight()));
        let name = self.sim.target().map_or("", |target| target.name());
        self.advise(&format!(
            "Targeted {name}: {} flies there",
            self.bindings.label(&[Action::Go])
        ));
    }

    /// Makes the key for landing land beside a beacon that is in sight, whatever was the target.
    pub(super) fn target_beacon_in_sight(&mut self) {
        let is_beacon = |signal: &Signal| {
            matches!(signal.source.challenge, Challenge::LandAtBeacon | Challenge::LandOnLoneWorld)
        };
        let beacon = self
            .sim
            .helm()
            .signal
            .filter(is_beacon)
            .filter(|signal| signal.stage(self.flight()) == SearchStage::InSight);
        self.set_target(beacon.and_then(|signal| signal.target(Help::Spot, self.flight())));
    }

    /// What is shown over the view to lead a pilot who is searching a system.
    pub(super) fn clue(&self) -> Option<String> {
        let (flight, helm) = (self.flight(), self.sim.helm());
        let signal = helm.signal.filter(|_| {
            helm.autopilot().is_none() && !self.sim.is_wrecked() && self.mode.dialog.is_none()
        })?;
        let (stage, challenge) = (signal.stage(flight), signal.source.challenge);
        let clue = || {
            Some(self.universe().trail().steps.get(self.open_step()?.0)?.clue.clone())
                .filter(|_| signal.is_trail)
        };
        match stage {
            SearchStage::OtherSystem => None,
            SearchStage::InSight
                if challenge == Challenge::DiveToHeartByNight
                    && flight.is_underwater()
                    && !challenges::is_night(flight) =>
            {
                Some(format!(
                    "It sleeps by day. Stop beside it, and {} warps time.",
                    self.bindings.label(&[Action::WarpUp])
                ))
            }
            SearchStage::InSight if challenge == Challenge::LandOnMonolith => {
                let [hover, climb, sink] = [Action::Hover, Action::SlideUp, Action::SlideDown]
                    .map(|action| self.bindings.label(&[action]));
                Some(format!("Stand on its top: {hover} hovers, {climb} climbs and {sink} sinks."))
            }
            SearchStage::InSight if self.search.help == Some(Help::Spot) || !signal.is_trail => {
                Some(challenges::instructions(challenge).into())
            }
            _ => clue(),
        }
    }

    /// Call this after each real tick that the pilot flew.
    pub(super) fn follow_signals(&mut self) {
        /// An answer is watched for this long before its story is told. The last one is worth more.
        const ANSWER_S: f64 = 6.0;
        const LAST_ANSWER_S: f64 = 22.0;
        let (flight, search) = (self.sim.flight(), &mut self.search);
        let since_woken = search.woken.map_or(f64::MAX, |(_, time)| (flight.time() - time).abs());
        if let Some(step) = search.untold_step.take_if(|step| {
            since_woken > if *step + 1 == Trail::LENGTH { LAST_ANSWER_S } else { ANSWER_S }
        }) {
            self.mode.toggle(Dialog::Story(Some(step)));
            return self.manual_input.release_all();
        }
        let Some(placed) = flight
            .surroundings()
            .reference
            .and_then(|body| flight.neighbourhood().system_in(body.body.address.sector))
        else {
            return;
        };
        search.local_wonder.take_if(|(sector, _)| *sector != placed.system.sector);
        let find = || {
            (
                placed.system.sector,
                SignalSource::of_wonder(flight.neighbourhood().universe(), &placed.system),
            )
        };
        let wonder = search
            .local_wonder
            .get_or_insert_with(find)
            .1
            .filter(|&wonder| search.woken.is_none_or(|(woken, _)| woken != wonder));
        let has_begun =
            self.logbook.as_ref().is_some_and(|logbook| logbook.skills.contains(Skill::Scan));
        let step = has_begun
            .then(|| self.open_step())
            .flatten()
            .filter(|(_, site)| challenges::is_met(site, flight));
        if let Some((step, site)) = step {
            self.wake(site, Some(step));
        } else if let Some(wonder) = wonder.filter(|wonder| challenges::is_met(wonder, flight)) {
            self.wake(wonder, None);
        }
    }

    fn wake(&mut self, source: SignalSource, step: Option<usize>) {
        let words = step.map_or(challenges::answer(source.challenge), |step| {
            self.universe().trail().steps[step].story
        });
        (self.search.woken, self.search.untold_step) = (Some((source, self.flight().time())), step);
        self.messages.announce_at_length(if step.is_some() { "It answers." } else { words });
        if let Some(logbook) = &mut self.logbook {
            logbook.log(vec![answered(&source, step, words, self.sim.flight())]);
            logbook.trail_steps += usize::from(step.is_some());
        }
        if step.is_some() || self.sim.helm().signal.is_some_and(|signal| signal.source == source) {
            let next =
                step.and(self.open_step()).map(|(_, source)| Signal { source, is_trail: true });
            self.search.help = None;
            self.sim.apply(SimCommand::Tune(next));
        }
        self.sim.apply(SimCommand::SetWarp(1));
        self.save();
    }

    /// The camera that steps back to show a source's answer, while the ship is standing still beside it.
    pub(super) fn answer_viewpoint(&self) -> Option<Viewpoint> {
        let ((source, time), flight) =
            (self.search.woken.filter(|_| self.search.untold_step.is_some())?, self.flight());
        let (position, is_still) = (
            source.position(flight.neighbourhood(), flight.time())?,
            flight.status() != Status::Flying,
        );
        let distance_m = match source.challenge {
            Challenge::LandAtBeacon => 130.0,
            Challenge::DockWithDerelict => 520.0,
            _ => 300.0,
        };
        (is_still && self.mode.replay.is_none()).then(|| {
            cameras::monument_view(
                flight,
                position,
                distance_m,
                if self.settings.reduced_motion { 0.0 } else { flight.time() - time },
            )
        })
    }

    /// Closes a story, and targets the signal that it leads to.
    pub(super) fn close_story(&mut self) {
        self.mode.dialog = None;
        if self.sim.helm().signal.is_some() {
            self.listen(false);
        }
    }

    pub(super) fn shown_sites(&self) -> Vec<ShownSite> {
        let woken =
            self.search.woken.map(|(source, time)| ShownSite { source, woken_at: Some(time) });
        let waiting = [
            self.sim.helm().signal.map(|signal| signal.source),
            self.search.local_wonder.and_then(|(_, wonder)| wonder),
        ];
        let mut sites = Vec::from_iter(woken);
        for source in waiting.into_iter().flatten() {
            if sites.iter().all(|site| site.source != source) {
                sites.push(ShownSite { source, woken_at: None });
            }
        }
        sites
    }
}
