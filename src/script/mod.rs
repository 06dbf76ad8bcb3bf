//! Flight scripts: text files that fly the ship. `docs/scripts.md` describes the language.

mod auto_warp;
mod parser;
mod report;
mod runner;
mod wanderer;

use std::collections::VecDeque;

use glam::DVec3;
use time::Date;

use crate::cameras::{CameraKind, CameraMove};
use crate::flight::{Assist, AttitudeHold, Controls, Manoeuvre, Task};
use crate::places::Place;
use crate::sim::{TimeOfDay, VelocityHold};
pub(crate) use auto_warp::AutoWarp;
pub(crate) use report::Report;
pub(crate) use runner::{ScriptEvent, ScriptRunner};

/// The script that `paledot tour` flies.
pub(crate) const TOUR: &str = include_str!("../../docs/scripts/tour.txt");

/// A parsed script. All of it is checked before any of it is flown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Script(VecDeque<ScriptLine>);

impl Script {
    /// Makes the place `daily` mean the course of this date.
    pub(crate) fn on_date(mut self, today: Date) -> Self {
        for line in &mut self.0 {
            if let ScriptCommand::At(place) | ScriptCommand::Target(place) = &mut line.command {
                *place = place.on_date(today);
            }
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
struct ScriptLine {
    /// The line's number in the file, counted from 1.
    number: usize,
    command: ScriptCommand,
}

#[derive(Clone, Debug, PartialEq)]
enum ScriptCommand {
    Seed(u64),
    At(Place),
    /// Holds the stick in this position for a number of ticks.
    Hold {
        stick: Controls,
        ticks: u64,
    },
    Assist(Assist),
    Cruise(bool),
    SetPosition(DVec3),
    SetVelocity(DVec3),
    Warp(u32),
    /// It goes so many times as fast as usual.
    AutoWarp(f64),
    /// Lets time pass at this share of its real rate.
    SlowMotion(f64),
    Time(TimeOfDay),
    /// Whether what follows is filmed.
    Record(bool),
    Keep(Option<VelocityHold>),
    Face(Option<AttitudeHold>),
    Target(Place),
    Mark,
    TargetMark,
    Autopilot(Task),
    Plan(Manoeuvre),
    Undock,
    Caption(String),
    Camera(CameraCue),
    Within(Deferred),
    Report,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraCue {
    Kind(CameraKind),
    Move(CameraMove),
    Zoom { factor: f64, seconds: f64 },
}

/// A command that waits until the autopilot is near its goal, while the script goes on.
#[derive(Clone, Debug, PartialEq)]
struct Deferred {
    within_metres: f64,
    command: Box<ScriptCommand>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct ScriptError {
    line: usize,
    cause: String,
}
