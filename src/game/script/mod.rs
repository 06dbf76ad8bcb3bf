//! Flight scripts: a pilot that reads its controls from text, and is asked for them each tick.

mod parse;
mod tempo;

use std::collections::VecDeque;

use glam::DVec3;

use super::Place;
use super::helm::{Helm, Keep, Notice};
use super::place::PlaceError;
use super::report::Report;
use crate::flight::{Controls, Flight, Hold, Refusal, Ship, Status, Target, Task};
use tempo::Tempo;

/// A whole script, checked before any of it is flown. Each command has its line's number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script(VecDeque<(usize, Command)>);

#[derive(Clone, Debug, PartialEq)]
enum Command {
    Seed(u64),
    At(Place),
    /// Keeps the hands on these controls for so many ticks.
    Hold(Controls, u64),
    Assist(bool),
    Cruise(bool),
    SetPosition(DVec3),
    SetVelocity(DVec3),
    /// `None` leaves it to the [`Tempo`].
    Warp(Option<u32>),
    Keep(Option<Keep>),
    Face(Option<Hold>),
    Target(Place),
    Mark,
    TargetMark,
    Autopilot(Task),
    Caption(String),
    Chase(bool),
    /// Waits, while the script goes on, until the ship is within so many metres of where it is bound.
    Within(f64, Box<Command>),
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
    script: Script,
    /// The number of the line that is being flown.
    line: usize,
    seed: u64,
    place: Place,
    hands: Controls,
    ticks_left: u64,
    tempo: Option<Tempo>,
    /// Commands that wait for their distance, in order.
    waiting: VecDeque<(f64, Command)>,
}

/// What a script did when it was asked.
pub(super) enum Cue {
    Tick,
    /// The flight and the helm are new.
    Restart,
    Chase(bool),
    Caption(String),
    Report(Box<Report>),
    End,
}

impl Performer {
    /// A performer and its first flight, which is at this seed and place unless the script says otherwise.
    pub(super) fn begin(
        script: Script,
        seed: u64,
        place: Place,
    ) -> Result<(Self, Flight), ScriptError> {
        let mut performer = Self {
            script,
            line: 1,
            seed,
            place,
            hands: Controls::IDLE,
            ticks_left: 0,
            tempo: None,
            waiting: VecDeque::new(),
        };
        let flight = performer.start(true).map_err(|failure| performer.error(&failure))?;
        Ok((performer, flight))
    }

    /// How many ticks to fly in the next tick of real time.
    pub(super) fn warp(&mut self, flight: &Flight, helm: &mut Helm) -> u32 {
        match &mut self.tempo {
            Some(tempo) => tempo.beat(flight, helm),
            None => helm.limit_warp(flight),
        }
    }

    /// Carries out lines until one has something to tell, or else flies one tick.
    pub(super) fn step(
        &mut self,
        flight: &mut Flight,
        helm: &mut Helm,
    ) -> Result<Cue, ScriptError> {
        loop {
            let command = match self.due(flight, helm) {
                Some(command) => command,
                None if self.ticks_left > 0 || helm.autopilot().is_some() => break,
                None => {
                    let Some((line, command)) = self.script.0.pop_front() else {
                        return Ok(Cue::End);
                    };
                    (self.line, self.hands) = (line, Controls::IDLE);
                    command
                }
            };
            if let Some(cue) =
                self.run(command, flight, helm).map_err(|failure| self.error(&failure))?
            {
                return Ok(cue);
            }
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        match helm.tick(flight, self.hands) {
            Some(Notice::GaveUp(reason)) => Err(self.error(&Failure::GaveUp(reason))),
            _ => Ok(Cue::Tick),
        }
    }

    /// The first waiting command, if the ship is near enough to where the autopilot is taking it.
    fn due(&mut self, flight: &Flight, helm: &Helm) -> Option<Command> {
        let (&(metres, _), autopilot) = self.waiting.front().zip(helm.autopilot())?;
        (autopilot.goal().range(flight) < metres)
            .then(|| self.waiting.pop_front())?
            .map(|(_, command)| command)
    }

    fn run(
        &mut self,
        command: Command,
        flight: &mut Flight,
        helm: &mut Helm,
    ) -> Result<Option<Cue>, Failure> {
        match command {
            Command::Seed(_) | Command::At(_) => {
                self.script.0.push_front((self.line, command));
                *flight = self.start(flight.assist)?;
                *helm = Helm::new(flight);
                self.waiting.clear();
                return Ok(Some(Cue::Restart));
            }
            Command::Caption(text) => return Ok(Some(Cue::Caption(text))),
            Command::Chase(is_on) => return Ok(Some(Cue::Chase(is_on))),
            Command::Within(metres, command) => self.waiting.push_back((metres, *command)),
            Command::Report => return Ok(Some(Cue::Report(Box::new(Report::new(flight, helm))))),
            Command::Hold(hands, ticks) => {
                (self.hands, self.ticks_left) = (hands, ticks);
                take_hold(hands, helm);
            }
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
            Command::Warp(warp) => {
                (helm.warp, self.tempo) = (warp.unwrap_or(1), warp.is_none().then(Tempo::default));
            }
            Command::Keep(keep) => helm.stop(flight, keep),
            Command::Face(hold) => helm.hold = hold,
            Command::Target(place) => helm.target = Some(place.target(self.seed)?),
            Command::Mark => helm.mark = Some(Target::mark("the mark", flight)),
            Command::TargetMark => helm.target = Some(helm.mark.clone().ok_or(Failure::NoMark)?),
            Command::Autopilot(task) => helm.engage(task, flight)?,
        }
        Ok(None)
    }

    /// A new flight, after the lines that say where: any seeds, and the first place. So a seed that is
    /// followed by a place is never searched for the place before.
    fn start(&mut self, mut assist: bool) -> Result<Flight, Failure> {
        while let Some((line, command)) = self.script.0.front() {
            let is_placed = matches!(command, Command::At(_));
            match *command {
                Command::Seed(seed) => self.seed = seed,
                Command::At(place) => self.place = place,
                Command::Assist(on) => assist = on,
                _ => break,
            }
            self.line = *line;
            self.script.0.pop_front();
            if is_placed {
                break;
            }
        }
        self.seed = self.place.seed(self.seed);
        let mut flight = self.place.start(self.seed)?;
        flight.assist = assist;
        Ok(flight)
    }

    fn error(&self, failure: &Failure) -> ScriptError {
        ScriptError { line: self.line, cause: failure.to_string() }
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
