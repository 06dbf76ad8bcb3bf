//! Runs a script, by sending its commands to a simulation and holding the stick for it.

use std::collections::VecDeque;

use glam::DVec3;

use super::auto_warp::AutoWarp;
use super::wanderer::Wanderer;
use super::{CameraCue, Deferred, Report, Script, ScriptCommand, ScriptError, ScriptLine};
use crate::flight::{Assist, AutopilotRefusal, Controls, Flight, MAX_WARP, PlanRefusal};
use crate::places::{Place, PlaceError};
use crate::sim::{CommandOutcome, Notice, Rejection, SimCommand, Simulation};

pub(crate) struct ScriptRunner {
    /// The lines that have not yet been run.
    lines: VecDeque<ScriptLine>,
    /// The number of the line that is running, for error messages.
    line_number: usize,
    seed: u64,
    place: Place,
    stick: Controls,
    /// How much longer the present `hold` or `wait` line lasts.
    ticks_left: u64,
    pace: Pace,
    is_on_camera: bool,
    deferred: VecDeque<Deferred>,
    /// It writes more lines whenever they run out.
    wanderer: Option<Wanderer>,
}

enum Pace {
    /// That of the helm's warp.
    Set,
    Auto(AutoWarp),
    /// `owed` is the part of a tick that has yet to be flown.
    Slow {
        share: f64,
        owed: f64,
    },
}

/// What one step of a script did.
pub(crate) enum ScriptEvent {
    /// It flew one tick.
    Ticked,
    /// It replaced the simulation with a new one.
    Restarted,
    /// It put the ship somewhere else, or changed its velocity at a stroke.
    Jumped,
    /// It has finished a part that is not filmed.
    BackOnCamera,
    Camera(CameraCue),
    Caption(String),
    Report(Box<Report>),
    Ended,
}

/// Why a line could not be run.
#[derive(Debug, thiserror::Error)]
enum LineFailure {
    #[error(transparent)]
    Place(#[from] PlaceError),
    #[error("the autopilot refuses: {0}")]
    Refused(AutopilotRefusal),
    #[error("the autopilot gave up: {0}")]
    GaveUp(&'static str),
    #[error("no spot is marked; put a `mark` line before this one")]
    NoMark,
    #[error("no burn can be planned: {0}")]
    Plan(PlanRefusal),
    #[error("the ship is not docked")]
    NotDocked,
    #[error("there is no time of day here; the ship must be low over a world that has a sun")]
    NoTimeOfDay,
}

impl ScriptRunner {
    /// Returns a runner and its first flight, which is at this seed and place unless the script says otherwise.
    pub(crate) fn start(
        script: Script,
        seed: u64,
        place: Place,
    ) -> Result<(Self, Flight), ScriptError> {
        let mut runner = Self {
            lines: script.0,
            line_number: 1,
            seed,
            place,
            stick: Controls::IDLE,
            ticks_left: 0,
            pace: Pace::Set,
            is_on_camera: true,
            wanderer: None,
            deferred: VecDeque::new(),
        };
        let flight = runner.new_flight(Assist::On).map_err(|failure| runner.error(&failure))?;
        Ok((runner, flight))
    }

    /// Like [`Self::start`], for a flight from sight to sight that never ends.
    pub(crate) fn wander(seed: u64) -> Result<(Self, Flight), ScriptError> {
        let (runner, flight) = Self::start(Wanderer::opening(seed), seed, Place::default())?;
        Ok((Self { wanderer: Some(Wanderer::new(seed)), ..runner }, flight))
    }

    /// Whether the present lines are filmed. Those that are not go by as fast as they may.
    pub(crate) fn is_on_camera(&self) -> bool {
        self.is_on_camera
    }

    /// How many flight ticks to fly in the next real tick.
    pub(crate) fn ticks_to_fly(&mut self, sim: &mut Simulation) -> u32 {
        match &mut self.pace {
            _ if !self.is_on_camera => MAX_WARP,
            Pace::Set => sim.limit_warp(),
            Pace::Auto(auto_warp) => auto_warp.ticks_to_fly(sim),
            Pace::Slow { share, owed } => {
                *owed = owed.fract() + *share;
                *owed as u32
            }
        }
    }

    /// Runs lines until one produces an event, or else flies one tick.
    pub(crate) fn step(&mut self, sim: &mut Simulation) -> Result<ScriptEvent, ScriptError> {
        let outcome = self.run_lines(sim);
        match (&mut self.wanderer, outcome) {
            // A sight that cannot be reached is only one of many.
            (Some(wanderer), Ok(ScriptEvent::Ended) | Err(_)) => {
                let was_wrecked = sim.is_wrecked();
                if was_wrecked {
                    sim.apply(SimCommand::Respawn);
                }
                self.deferred.clear();
                self.lines = wanderer.next_leg(sim).0;
                sim.tick(Controls::IDLE);
                Ok(if was_wrecked { ScriptEvent::Jumped } else { ScriptEvent::Ticked })
            }
            (_, outcome) => outcome,
        }
    }

    fn run_lines(&mut self, sim: &mut Simulation) -> Result<ScriptEvent, ScriptError> {
        loop {
            let command = match self.take_due_command(sim) {
                Some(command) => command,
                None if self.ticks_left > 0 || sim.helm().autopilot().is_some() => break,
                None => {
                    let Some(line) = self.lines.pop_front() else { return Ok(ScriptEvent::Ended) };
                    (self.line_number, self.stick) = (line.number, Controls::IDLE);
                    line.command
                }
            };
            if let Some(event) = self.run(command, sim).map_err(|failure| self.error(&failure))? {
                return Ok(event);
            }
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        match sim.tick(self.stick) {
            Some(Notice::AutopilotGaveUp { reason }) => {
                Err(self.error(&LineFailure::GaveUp(reason)))
            }
            _ => Ok(ScriptEvent::Ticked),
        }
    }

    /// Takes the first deferred command, if the ship is now near enough to the autopilot's goal.
    fn take_due_command(&mut self, sim: &Simulation) -> Option<ScriptCommand> {
        let (next, autopilot) = self.deferred.front().zip(sim.helm().autopilot())?;
        let is_due = autopilot.goal().range(sim.flight()) < next.within_metres;
        if is_due { self.deferred.pop_front().map(|deferred| *deferred.command) } else { None }
    }

    fn run(
        &mut self,
        command: ScriptCommand,
        sim: &mut Simulation,
    ) -> Result<Option<ScriptEvent>, LineFailure> {
        let sim_command = match command {
            ScriptCommand::Seed(_) | ScriptCommand::At(_) => {
                self.lines.push_front(ScriptLine { number: self.line_number, command });
                *sim = Simulation::new(self.new_flight(sim.flight().assist)?);
                self.deferred.clear();
                return Ok(Some(ScriptEvent::Restarted));
            }
            ScriptCommand::Caption(text) => return Ok(Some(ScriptEvent::Caption(text))),
            ScriptCommand::Camera(cue) => return Ok(Some(ScriptEvent::Camera(cue))),
            ScriptCommand::Record(is_on) => {
                let was_on = std::mem::replace(&mut self.is_on_camera, is_on);
                return Ok((is_on && !was_on).then_some(ScriptEvent::BackOnCamera));
            }
            ScriptCommand::Time(time) => {
                SimCommand::SetClock(time.next(sim.flight()).ok_or(LineFailure::NoTimeOfDay)?)
            }
            ScriptCommand::SlowMotion(share) => {
                self.pace = Pace::Slow { share, owed: 0.0 };
                SimCommand::SetWarp(1)
            }
            ScriptCommand::Report => {
                return Ok(Some(ScriptEvent::Report(Box::new(Report::new(sim)))));
            }
            ScriptCommand::Within(deferred) => {
                self.deferred.push_back(deferred);
                return Ok(None);
            }
            ScriptCommand::Hold { stick, ticks } => {
                (self.stick, self.ticks_left) = (stick, ticks);
                override_helm(stick, sim);
                return Ok(None);
            }
            ScriptCommand::Warp(warp) => {
                self.pace = Pace::Set;
                SimCommand::SetWarp(warp)
            }
            ScriptCommand::AutoWarp(haste) => {
                self.pace = Pace::Auto(AutoWarp::hastened(haste));
                SimCommand::SetWarp(1)
            }
            ScriptCommand::Assist(assist) => SimCommand::SetAssist(assist),
            ScriptCommand::Plan(manoeuvre) => SimCommand::Plan(manoeuvre),
            ScriptCommand::Undock => SimCommand::Undock,
            ScriptCommand::Cruise(is_on) => SimCommand::SetCruise(is_on),
            ScriptCommand::SetPosition(position) => SimCommand::SetPosition(position),
            ScriptCommand::SetVelocity(velocity) => SimCommand::SetVelocity(velocity),
            ScriptCommand::Keep(hold) => SimCommand::Stop(hold),
            ScriptCommand::Face(hold) => SimCommand::SetAttitudeHold(hold),
            ScriptCommand::Target(place) => SimCommand::SetTarget(place.target(self.seed)?),
            ScriptCommand::Mark => SimCommand::Mark,
            ScriptCommand::TargetMark => SimCommand::TargetMark,
            ScriptCommand::Autopilot(task) => SimCommand::EngageAutopilot(task),
        };
        let is_jump = matches!(
            sim_command,
            SimCommand::SetPosition(_) | SimCommand::SetVelocity(_) | SimCommand::SetClock(_)
        );
        match sim.apply(sim_command) {
            CommandOutcome::Rejected(Rejection::Autopilot(refusal)) => {
                Err(LineFailure::Refused(refusal))
            }
            CommandOutcome::Rejected(Rejection::NoMark) => Err(LineFailure::NoMark),
            CommandOutcome::Rejected(Rejection::Plan(refusal)) => Err(LineFailure::Plan(refusal)),
            CommandOutcome::Rejected(Rejection::NotDocked) => Err(LineFailure::NotDocked),
            _ => Ok(is_jump.then_some(ScriptEvent::Jumped)),
        }
    }

    /// Starts a flight, after taking any `seed` and `assist` lines up to the next `at`. Taking them
    /// together means that a new seed is never searched for the previous place.
    fn new_flight(&mut self, mut assist: Assist) -> Result<Flight, LineFailure> {
        while let Some(ScriptLine { number, command }) = self.lines.front() {
            let is_place = matches!(command, ScriptCommand::At(_));
            match *command {
                ScriptCommand::Seed(seed) => self.seed = seed,
                ScriptCommand::At(place) => self.place = place,
                ScriptCommand::Assist(mode) => assist = mode,
                _ => break,
            }
            self.line_number = *number;
            self.lines.pop_front();
            if is_place {
                break;
            }
        }
        self.seed = self.place.seed(self.seed);
        let mut flight = self.place.start(self.seed)?;
        if flight.race().is_none() {
            flight.assist = assist;
        }
        Ok(flight)
    }

    fn error(&self, failure: &LineFailure) -> ScriptError {
        ScriptError { line: self.line_number, cause: failure.to_string() }
    }
}

/// Ends the helm's settings that this stick position would fight, as the same keys do.
fn override_helm(stick: Controls, sim: &mut Simulation) {
    if stick.thrust.z != 0.0 || stick.brake {
        sim.apply(SimCommand::SetThrottle(0.0));
    }
    if stick.thrust != DVec3::ZERO {
        sim.apply(SimCommand::ReleaseBrake);
    }
    if stick.turn != DVec3::ZERO {
        sim.apply(SimCommand::SetAttitudeHold(None));
    }
}
