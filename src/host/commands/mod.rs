//! The subcommands that do one job and exit. Playing is in `local`, and serving is in `server`.

mod backup;
mod bench;
mod export_progress;
mod find;
mod fly;
mod keys;
mod log;
mod man_and_completions;
mod moderate;
mod operate;
mod pilot_argument;
mod replay;
mod sector;
mod shot;

pub(super) use backup::backup;
pub(super) use bench::bench;
pub(super) use find::find;
pub(super) use fly::{fly, tour, wander};
pub(super) use keys::keys;
pub(super) use log::log;
pub(super) use man_and_completions::{completions, man};
pub(super) use moderate::{sanction, unname};
pub(super) use operate::{announce, kick, status};
pub(super) use replay::replay;
pub(super) use sector::sector;
pub(super) use shot::shot;

/// How long a command waits for another program to release the logbook.
const LOCK_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(10);
