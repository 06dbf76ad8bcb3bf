//! Flight scripts: a pilot that reads its controls from text, and is asked for them each tick.

mod parse;

use glam::DVec3;

use super::Place;
use super::helm::{Helm, Keep, Notice};
use super::place::PlaceError;
use super::report::Report;
use crate::flight::{Controls, Flight, Hold, Refusal, Ship, Status, Target, Task};

/// A whole script, checked before any of it is flown.
#[derive(Debug, PartialEq)]
pub(crate) struct Script(Vec<(usize, Command)>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Seed(u64),
    At(Place),
    /// Keeps the hands on these controls for so many ticks.
    Hold(Controls, u64),
    Assist(bool),
    Cruise(bool),
    SetPosition(DVec3),
    SetVelocity(DVec3),
    Warp(u32),
    Keep(Option<Keep>),
    Face(Option<Hold>),
    Target(Place),
    Mark,
    TargetMark,
    Autopilot(Task),
    Report,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct ScriptError {
    line: usize,
    cause: String,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Place(#[from] PlaceError),
    #[error("the autopilot refuses: {0}")]
    Refused(#[from] Refusal),
    #[error("the autopilot gave up: {0}")]
    GaveUp(&'static str),
    #[error("no spot is marked; put a `mark` line before this one")]
    NoMark,
}

/// Plays a script.
pub(crate) struct Performer {
    commands: std::vec::IntoIter<(usize, Command)>,
    /// The number of the line that is being flown.
    line: usize,
    seed: u64,
    place: Place,
    /// `None` from a change of seed until it is needed, since an `at` is likely to follow.
    voyage: Option<(Flight, Helm)>,
    assist: bool,
    hands: Controls,
    ticks_left: u64,
}

/// What a script did when it was asked.
pub(crate) enum Cue<'a> {
    /// With the warp at which it is to be shown.
    Tick(&'a Flight, u32),
    Report(Box<Report>),
    End,
}

impl Performer {
    pub(crate) fn new(script: Script, seed: u64, place: Place) -> Self {
        Self {
            commands: script.0.into_iter(),
            line: 0,
            seed,
            place,
            voyage: None,
            assist: true,
            hands: Controls::IDLE,
            ticks_left: 0,
        }
    }

    /// Flies one tick, after carrying out the lines that come before it.
    pub(crate) fn step(&mut self) -> Result<Cue<'_>, ScriptError> {
        let fail = |line, failure: Failure| ScriptError { line, cause: failure.to_string() };
        while !self.is_busy() {
            let Some((line, command)) = self.commands.next() else { return Ok(Cue::End) };
            (self.line, self.hands) = (line, Controls::IDLE);
            if let Some(report) = self.run(command).map_err(|failure| fail(line, failure))? {
                return Ok(Cue::Report(Box::new(report)));
            }
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let (flight, helm) = self.voyage.as_mut().expect("only a voyage can be busy");
        let warp = helm.limit_warp(flight);
        match helm.tick(flight, self.hands) {
            Some(Notice::GaveUp(reason)) => Err(fail(self.line, Failure::GaveUp(reason))),
            _ => Ok(Cue::Tick(flight, warp)),
        }
    }

    fn is_busy(&self) -> bool {
        let helm = self.voyage.as_ref().map(|(_, helm)| helm);
        self.ticks_left > 0 || helm.is_some_and(|helm| helm.autopilot().is_some())
    }

    fn run(&mut self, command: Command) -> Result<Option<Report>, Failure> {
        match command {
            Command::Seed(seed) => (self.seed, self.voyage) = (seed, None),
            Command::At(place) => (self.place, self.voyage) = (place, None),
            Command::Assist(on) => self.assist = on,
            Command::Hold(hands, ticks) => (self.hands, self.ticks_left) = (hands, ticks),
            _ => {}
        }
        if matches!(command, Command::Seed(_) | Command::Assist(_)) && self.voyage.is_none() {
            return Ok(None);
        }
        let (flight, helm) = match &mut self.voyage {
            Some(voyage) => voyage,
            vacant => {
                let mut flight = self.place.start(self.seed)?;
                flight.assist = self.assist;
                let helm = Helm::new(&flight);
                vacant.insert((flight, helm))
            }
        };
        match command {
            Command::Seed(_) | Command::At(_) => {}
            Command::Hold(hands, _) => take_hold(hands, helm),
            Command::Assist(on) => helm.set_assist(on, flight),
            Command::Cruise(on) => {
                flight.set_cruise(on);
                helm.throttle = f64::from(on);
                helm.release();
            }
            Command::SetPosition(position) => {
                set(flight, helm, |ship, (origin, _)| ship.position = origin + position)
            }
            Command::SetVelocity(velocity) => {
                set(flight, helm, |ship, (_, drift)| ship.velocity = drift + velocity)
            }
            Command::Warp(warp) => helm.warp = warp,
            Command::Keep(keep) => helm.stop(flight, keep),
            Command::Face(hold) => helm.hold = hold,
            Command::Target(place) => helm.target = Some(place.target(self.seed)?),
            Command::Mark => helm.mark = Some(Target::mark("the mark", flight)),
            Command::TargetMark => helm.target = Some(helm.mark.clone().ok_or(Failure::NoMark)?),
            Command::Autopilot(task) => helm.engage(task, flight)?,
            Command::Report => return Ok(Some(Report::new(flight, helm))),
        }
        Ok(None)
    }
}

/// Ends whatever these controls overrule, as keys would.
fn take_hold(hands: Controls, helm: &mut Helm) {
    if hands.thrust.z != 0.0 || hands.brake {
        helm.throttle = 0.0;
    }
    if hands.thrust != DVec3::ZERO {
        helm.release();
    }
    if hands.turn != DVec3::ZERO {
        helm.hold = None;
    }
}

/// Changes the ship, given its reference body's position and velocity. A wreck stays a wreck.
fn set(flight: &mut Flight, helm: &mut Helm, change: impl FnOnce(&mut Ship, (DVec3, DVec3))) {
    if !matches!(flight.status(), Status::Crashed(..)) {
        let (mut ship, reference) = (flight.ship, flight.surroundings().reference);
        change(&mut ship, reference.map(|fix| (fix.position, fix.velocity)).unwrap_or_default());
        flight.relocate(ship);
        helm.keep = None;
    }
}
