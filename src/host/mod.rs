//! Everything that touches the outside world: the command line, the local terminal, the SSH server,
//! files, the sound device and the clock.

mod audio;
mod capture;
mod checkup;
mod cli;
mod commands;
mod game_session;
mod image_sizer;
mod local;
mod rest;
mod server;
mod storage;
mod terminal_fit;
mod terminal_modes;

use crate::store::SanctionKind;
#[cfg(test)]
pub(crate) use capture::save_png;
use std::io::{self, Write};
use std::process::ExitCode;

use cli::{Cli, CliCommand};

/// Runs the command that the process's arguments name.
///
/// Wrong usage exits with 2 and any other failure with 1, each after one message on standard error.
pub fn run() -> ExitCode {
    let cli = Cli::from_arguments();
    survive_file_size_limits();
    let outcome = match cli.command {
        None => local::play(&cli.play),
        Some(CliCommand::Tour(args)) => commands::tour(&args),
        Some(CliCommand::Wander(args)) => commands::wander(&args),
        Some(CliCommand::Replay(args)) => commands::replay(&args),
        Some(CliCommand::Shot(args)) => commands::shot(&args),
        Some(CliCommand::Sector(args)) => commands::sector(&args),
        Some(CliCommand::Find(args)) => commands::find(&args),
        Some(CliCommand::Fly(args)) => commands::fly(&args),
        Some(CliCommand::Log(args)) => commands::log(&args),
        Some(CliCommand::Keys) => commands::keys(),
        Some(CliCommand::Doctor) => local::doctor(),
        Some(CliCommand::Serve(args)) => server::serve(&args),
        Some(CliCommand::Status { json }) => commands::status(json),
        Some(CliCommand::Announce(args)) => commands::announce(&args),
        Some(CliCommand::Kick(args)) => commands::kick(&args),
        Some(CliCommand::Mute(args)) => commands::sanction(SanctionKind::Mute, &args),
        Some(CliCommand::Backup { file }) => commands::backup(&file),
        Some(CliCommand::Unname(args)) => commands::unname(&args),
        Some(CliCommand::Ban(args)) => commands::sanction(SanctionKind::Ban, &args),
        Some(CliCommand::Completions { shell }) => commands::completions(shell),
        Some(CliCommand::Man) => commands::man(),
        Some(CliCommand::Bench(args)) => commands::bench(&args),
    };
    match outcome {
        Err(error) if !is_broken_pipe(&error) => {
            // If standard error is closed too, the exit code alone reports the failure.
            let _ = writeln!(io::stderr(), "paledot: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A write past `ulimit -f` raises a signal that kills the process. With any handler, the write fails instead.
fn survive_file_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// One that is short enough to note down.
fn random_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % 1_000_000
}

/// The date by UTC, which decides the daily course.
fn today() -> time::Date {
    time::OffsetDateTime::now_utc().date()
}

/// A reader such as `head` may close the pipe early, which does not count as a failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
