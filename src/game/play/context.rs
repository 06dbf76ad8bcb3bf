//! All that a feature, a stage or a dialog may see and do.

use std::sync::Arc;

use super::{
    Activity, FlightChange, FlownBy, Home, HostState, LiveFlight, OtherPilots, Pause, flying,
};
use crate::display::Surface;
use crate::flight::{Flight, Motion, Propulsion, TICK, TICKS_PER_SECOND, Target, Task};
use crate::game::dialogs::{Cover, Dialog};
use crate::game::features::sightseeing::Sights;
use crate::game::notices::{Notices, describe_outcome};
use crate::game::stages::Stage;
use crate::game::{GameOutput, HostRequest};
use crate::logbook::{FeatDetector, Logbook, Skill};
use crate::settings::{Action, KeyBindings, Setting, Settings};
use crate::sim::{CommandOutcome, Direction, Helm, SimCommand, Simulation};
use crate::term::Glyphs;
use crate::track::{Recorder, Track};
use crate::universe::Universe;

/// What is borrowed mutably may be changed at once. The rest is changed only by an [`Effect`].
pub(crate) struct Context<'a> {
    pub(crate) live: &'a mut LiveFlight,
    pub(crate) stage: &'a mut Stage,
    pub(crate) logbook: Option<&'a mut Logbook>,
    pub(crate) others: Option<&'a mut OtherPilots>,
    pub(crate) notices: &'a mut Notices,
    pub(crate) sights: &'a mut Sights,
    pub(crate) home: &'a Home,
    pub(crate) surface: &'a Surface,
    pub(crate) bindings: &'a KeyBindings,
    pub(crate) host: &'a HostState,
    pub(crate) cover: Cover,
    /// The count of real ticks, 120 to the second. Neither a pause nor warp changes it.
    pub(crate) tick: u64,
    /// The action of the key before this one.
    pub(crate) previous_key: Option<Action>,
    pub(super) recorder: Option<&'a mut Recorder>,
    pub(super) effects: &'a mut Vec<Effect>,
}

/// Something that the game does once the command or the tick that asked for it has returned.
pub(crate) enum Effect {
    /// A command opens the dialog at once. From a tick, it waits until the player can be interrupted.
    Open(Box<dyn Dialog>),
    /// The same, and not before the flight has run for so many more real ticks.
    OpenLater(Box<dyn Dialog>, u32),
    /// Closes the topmost dialog.
    Back,
    Fly(FlightChange),
    /// Makes the live flight the pilot's own.
    MakeHome,
    Save,
    StepSetting(Setting, Direction),
    SetLook(Glyphs),
    Rebind(KeyBindings),
    ToggleClipInstruments,
    /// Lets go of every held key, and of the pointer.
    ReleaseKeys,
    Ask(HostRequest),
    Output(GameOutput),
}

/// What there is to know.
impl Context<'_> {
    pub(crate) fn sim(&self) -> &Simulation {
        &self.live.sim
    }

    pub(crate) fn flight(&self) -> &Flight {
        self.sim().flight()
    }

    pub(crate) fn helm(&self) -> &Helm {
        self.sim().helm()
    }

    /// The simulation that is on the screen: a replay's, a watched pilot's, or else the live one.
    pub(crate) fn shown_sim(&self) -> &Simulation {
        self.stage.sim(self.sim())
    }

    pub(crate) fn universe(&self) -> &Arc<Universe> {
        self.flight().neighbourhood().universe()
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.surface.settings
    }

    pub(crate) fn logbook(&self) -> Option<&Logbook> {
        self.logbook.as_deref()
    }

    pub(crate) fn others(&self) -> Option<&OtherPilots> {
        self.others.as_deref()
    }

    /// What the player presses for an action.
    pub(crate) fn key(&self, action: Action) -> String {
        self.bindings.label(&[action])
    }

    /// The server time of the latest tick.
    pub(crate) fn server_time(&self) -> f64 {
        self.others().map_or(0.0, |others| others.epoch) + self.tick as f64 * TICK
    }

    pub(crate) fn is_racing(&self) -> bool {
        self.flight().race().is_some()
    }

    /// Whether no activity is under way.
    pub(crate) fn is_free(&self) -> bool {
        matches!(self.live.activity, Activity::Free)
    }

    pub(crate) fn is_in_wing(&self) -> bool {
        self.others().is_some_and(OtherPilots::is_in_wing)
    }

    /// Whether the live flight is standing still.
    pub(crate) fn is_time_stopped(&self) -> bool {
        self.cover == Cover::StoppingTime
            || self.live.pause != Pause::Running
            || !self.stage.is_live()
    }

    /// Whether the game may bring up something that the player did not ask for.
    pub(crate) fn may_interrupt(&self) -> bool {
        self.cover == Cover::None && !self.is_time_stopped() && !self.is_racing()
    }

    /// Whether the pilot is being shown something that no tip should take their eyes from.
    pub(crate) fn is_great_moment(&self) -> bool {
        const CLOSE_UP_S: f64 = 12.0;
        let time = self.flight().time();
        self.live.is_scripted()
            || self.live.ending.is_some()
            || self.live.search.is_answering(time)
            || self.live.close_up().is_some_and(|close_up| close_up.age_s(time) < CLOSE_UP_S)
    }

    /// Whether the track wants to know in this tick where the other ships are.
    pub(crate) fn is_company_due(&self) -> bool {
        self.others.is_some()
            && self.recorder.as_ref().is_some_and(|recorder| recorder.is_company_due())
    }

    /// The flight so far.
    pub(crate) fn track(&mut self) -> Track {
        let Some(recorder) = &mut self.recorder else { return Track::default() };
        recorder.flush();
        recorder.track().clone()
    }
}

/// What there is to do.
impl Context<'_> {
    pub(crate) fn request(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub(crate) fn open(&mut self, dialog: impl Dialog + 'static) {
        self.request(Effect::Open(Box::new(dialog)));
    }

    /// A flight with nothing under way, seen through the present camera. [`Effect::Fly`] makes it the live one.
    pub(crate) fn new_flight(&self, sim: Simulation) -> Box<LiveFlight> {
        Box::new(LiveFlight::new(sim, self.live.camera.kind()))
    }

    pub(crate) fn learn(&mut self, skill: Skill) {
        if let Some(logbook) = &mut self.logbook {
            logbook.learn(skill);
        }
    }

    /// Call this in each tick. It counts the time for which a skill has been on offer, if `offered` gives one.
    pub(crate) fn note_offer(&mut self, offered: impl FnOnce(&Self) -> Option<Skill>) {
        let is_due =
            self.tick.is_multiple_of(TICKS_PER_SECOND.into()) && self.notices.message().is_none();
        if let (Some(skill), Some(logbook)) =
            (is_due.then(|| offered(self)).flatten(), &mut self.logbook)
        {
            logbook.note_offer(skill);
        }
    }

    /// Sends the player's own command to the ship, and says what came of it. This takes the ship from any script.
    pub(crate) fn command_ship(&mut self, command: SimCommand) -> CommandOutcome {
        self.live.end_wait();
        if !matches!(command, SimCommand::StepWarp(_) | SimCommand::Mark) {
            self.take_ship();
        }
        if self.sim().is_wrecked() && !matches!(command, SimCommand::Respawn) {
            return CommandOutcome::Done;
        }
        let outcome = self.apply(command);
        match outcome {
            CommandOutcome::AutopilotEngaged(task) => {
                if self.sim().target().is_some_and(|target| !target.is_reached(self.flight())) {
                    self.learn(Skill::Travel);
                }
                if task == Task::Land {
                    self.learn(Skill::Land);
                }
                self.fly_on();
            }
            CommandOutcome::Targeted => self.learn(Skill::Target),
            CommandOutcome::Marked => {
                if let Some(logbook) = &mut self.logbook {
                    logbook.bookmark(self.live.sim.flight());
                }
            }
            _ => {}
        }
        self.notices.say(&describe_outcome(&outcome, self.bindings));
        outcome
    }

    /// Sends the game's own command to the ship.
    pub(crate) fn apply(&mut self, command: SimCommand) -> CommandOutcome {
        let is_jump = matches!(
            command,
            SimCommand::Respawn | SimCommand::ShiftTo(_) | SimCommand::RecoverRun(_)
        );
        let is_clock_set = matches!(command, SimCommand::SetClock(_));
        let outcome = self.live.sim.apply(command);
        if is_jump {
            self.note_jump();
        } else if is_clock_set {
            self.note_gap();
        }
        outcome
    }

    /// The command for the next or the previous target, which knows where the pilot has been.
    pub(crate) fn cycle_target(&self, direction: Direction) -> SimCommand {
        SimCommand::CycleTarget(
            direction,
            self.logbook().map(|logbook| Arc::clone(&logbook.reached)).unwrap_or_default(),
        )
    }

    /// Leaves the target as it is if there is no new one.
    pub(crate) fn set_target(&mut self, target: Option<Target>) {
        if let Some(target) = target {
            self.apply(SimCommand::SetTarget(target));
            self.learn(Skill::Target);
        }
    }

    /// Closes the map and ends any pause, so that the pilot sees what the autopilot does next.
    pub(crate) fn fly_on(&mut self) {
        (*self.stage, self.live.pause) = (Stage::Flight, Pause::Running);
        self.request(Effect::ReleaseKeys);
    }

    /// Gives the ship, and the ordinary view, to the player. The helm stays as a script left it, except for the warp.
    pub(crate) fn take_ship(&mut self) {
        self.live.camera.lookout.give_way();
        match self.live.flown_by {
            FlownBy::Player => {}
            FlownBy::Following(_) => self.leave_formation(!self.flight().is_cruising()),
            FlownBy::Script { .. } => {
                self.apply(SimCommand::SetWarp(1));
                self.notices.clear_caption();
                self.live.end_scripted_camera();
            }
        }
        self.live.flown_by = FlownBy::Player;
    }

    /// Moves the ship with another, in place of so many ticks of its own flight.
    pub(crate) fn carry(
        &mut self,
        motion: &Motion,
        propulsion: &Propulsion,
        throttle: f64,
        ticks: u32,
    ) {
        self.live.sim.carry(motion, propulsion, throttle, ticks);
    }

    /// Lets a ship in formation fly by itself. One in orbit always keeps its velocity.
    pub(crate) fn leave_formation(&mut self, keeps_velocity: bool) {
        if let FlownBy::Following(following) = &mut self.live.flown_by
            && following.formation.take().is_some()
        {
            let keeps_velocity = keeps_velocity || self.flight().is_in_orbit();
            self.apply(SimCommand::SetDown { keeps_velocity });
        }
    }

    /// The ship has been put somewhere else.
    pub(super) fn note_jump(&mut self) {
        self.live.set_camera(self.live.camera.kind());
        if let Some(others) = &mut self.others {
            others.jumps = others.jumps.wrapping_add(1);
        }
        self.note_gap();
    }

    /// The ship did not fly from its last state to this one, so nothing may be interpolated or earned across the gap.
    fn note_gap(&mut self) {
        (self.live.feats, self.live.company) = (FeatDetector::default(), None);
        if let Some(recorder) = &mut self.recorder {
            recorder.cut_to(&flying::observe(self.live, self.notices));
        }
        if let Some(others) = &mut self.others {
            others.published = None;
        }
    }
}
