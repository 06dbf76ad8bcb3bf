//! All input, output and real time: the command line, the local terminal, the server and headless runs.

mod bench;
mod chores;
mod clerk;
mod cli;
mod environment;
mod film;
mod fly;
mod home;
mod keepsake;
mod keys;
mod log;
mod manual;
mod picture;
mod play;
mod recorder;
mod sector;
mod serve;
mod session;
mod shot;
mod soundtrack;
mod speaker;
mod tape;
mod terminal;
mod unname;

use std::io::{self, Write};
use std::process::ExitCode;

use cli::{Cli, Command};

/// Frames a second, unless a flag says otherwise.
const RECORDING_FPS: f64 = 30.0;

/// Runs the command that the process's arguments name.
///
/// Wrong usage exits with 2 and any other failure with 1, each after one message on standard error.
pub fn run() -> ExitCode {
    let cli = Cli::from_arguments();
    let outcome = match cli.command {
        None => play::play(&cli.play),
        Some(Command::Tour(args)) => fly::tour(&args),
        Some(Command::Shot(args)) => shot::shot(&args),
        Some(Command::Sector(args)) => sector::describe(&args),
        Some(Command::Fly(args)) => fly::fly(&args),
        Some(Command::Log(args)) => log::log(&args),
        Some(Command::Keys) => keys::keys(),
        Some(Command::Serve(args)) => serve::serve(&args),
        Some(Command::Unname(args)) => unname::unname(&args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man(),
        Some(Command::Bench(args)) => bench::bench(&args),
    };
    match outcome {
        Err(error) if !is_reader_gone(&error) => {
            // If standard error is gone too, the exit code is all that is left to say it with.
            let _ = writeln!(io::stderr(), "paledot: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Output piped to `head` ends early, which is no failure.
fn is_reader_gone(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
