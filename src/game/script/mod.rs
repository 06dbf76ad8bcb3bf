//! Flight scripts: a pilot that reads its controls from text, and is asked for them each tick.

mod parse;

use glam::DVec3;

use super::Place;
use super::place::PlaceError;
use super::report::Report;
use crate::flight::{Controls, Flight, Ship, Status};

/// A whole script, checked before any of it is flown.
#[derive(Debug, PartialEq)]
pub(crate) struct Script(Vec<(usize, Command)>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Command {
    Seed(u64),
    At(Place),
    /// Keeps these controls for so many ticks; `None` is a wait.
    Hold(Option<Controls>, u64),
    Assist(bool),
    Cruise(bool),
    SetPosition(DVec3),
    SetVelocity(DVec3),
    Report,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct ScriptError {
    line: usize,
    cause: String,
}

/// Plays a script.
pub(crate) struct Performer {
    commands: std::vec::IntoIter<(usize, Command)>,
    seed: u64,
    place: Place,
    /// `None` from a change of seed until it is needed, since an `at` is likely to follow.
    flight: Option<Flight>,
    assist: bool,
    /// Whether the throttle was opened by `cruise on`, and stays so through waits.
    throttle_open: bool,
    held: Controls,
    ticks_left: u64,
}

/// What a script did when it was asked.
pub(crate) enum Cue<'a> {
    Tick(&'a Flight),
    Report(Box<Report>),
    End,
}

impl Performer {
    pub(crate) fn new(script: Script, seed: u64, place: Place) -> Self {
        Self {
            commands: script.0.into_iter(),
            seed,
            place,
            flight: None,
            assist: true,
            throttle_open: false,
            held: Controls::default(),
            ticks_left: 0,
        }
    }

    /// Flies one tick, after carrying out the lines that come before it.
    pub(crate) fn step(&mut self) -> Result<Cue<'_>, ScriptError> {
        while self.ticks_left == 0 {
            let Some((line, command)) = self.commands.next() else { return Ok(Cue::End) };
            let outcome =
                self.run(command).map_err(|error| ScriptError { line, cause: error.to_string() });
            if let Some(report) = outcome? {
                return Ok(Cue::Report(Box::new(report)));
            }
        }
        self.ticks_left -= 1;
        let flight = self.flight.as_mut().expect("a hold starts the flight");
        if flight.tick(self.held).is_some() && std::mem::take(&mut self.throttle_open) {
            self.held.thrust.z = 0.0;
        }
        Ok(Cue::Tick(flight))
    }

    fn run(&mut self, command: Command) -> Result<Option<Report>, PlaceError> {
        match command {
            Command::Seed(seed) => (self.seed, self.flight) = (seed, None),
            Command::At(place) => {
                (self.place, self.flight) = (place, None);
                self.flight()?;
            }
            Command::Hold(controls, ticks) => {
                self.flight()?;
                self.held = controls.unwrap_or_default();
                self.throttle_open &= self.held.thrust.z == 0.0 && !self.held.brake;
                self.held.thrust.z -= f64::from(self.throttle_open);
                self.ticks_left = ticks;
            }
            Command::Assist(on) => {
                self.assist = on;
                self.flight.iter_mut().for_each(|flight| flight.assist = on);
            }
            Command::Cruise(on) => {
                self.flight()?.set_cruise(on);
                self.throttle_open = on;
            }
            Command::SetPosition(position) => {
                self.set(|ship, (origin, _)| ship.position = origin + position)?
            }
            Command::SetVelocity(velocity) => {
                self.set(|ship, (_, drift)| ship.velocity = drift + velocity)?
            }
            Command::Report => return Ok(Some(Report::new(self.flight()?))),
        }
        Ok(None)
    }

    /// Changes the ship, given its reference body's position and velocity. A wreck stays a wreck.
    fn set(&mut self, change: impl FnOnce(&mut Ship, (DVec3, DVec3))) -> Result<(), PlaceError> {
        let flight = self.flight()?;
        if !matches!(flight.status(), Status::Crashed(..)) {
            let mut ship = flight.ship;
            change(
                &mut ship,
                flight
                    .surroundings()
                    .reference
                    .map(|fix| (fix.position, fix.velocity))
                    .unwrap_or_default(),
            );
            flight.relocate(ship);
        }
        Ok(())
    }

    fn flight(&mut self) -> Result<&mut Flight, PlaceError> {
        let flight = match self.flight.take() {
            Some(flight) => flight,
            None => {
                self.throttle_open = false;
                let mut flight = self.place.start(self.seed)?;
                flight.assist = self.assist;
                flight
            }
        };
        Ok(self.flight.insert(flight))
    }
}
