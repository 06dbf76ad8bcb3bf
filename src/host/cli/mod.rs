//! The subcommands and their flags. The spellings are a public interface: add to them, but never
//! change one.
//!
//! clap turns `///` comments in this folder into help text, so notes for programmers on those items
//! use `//`.

mod idle_flags;
mod server_args;
mod shared_args;
mod value_parsers;

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};

use crate::places::SightKind;
use crate::universe::Sector;
pub(crate) use server_args::{
    AnnounceArgs, KickArgs, PublicAddress, SanctionArgs, ServeArgs, ServerLimits, UnnameArgs,
};
use shared_args::{BandwidthArgs, SeedArgs, StartArgs};
pub(crate) use shared_args::{DEFAULT_SEED, DisplayArgs, ExportArgs, is_standard_stream, to_ticks};
pub(crate) use value_parsers::MAX_VIDEO_SIZE;
use value_parsers::{frame_rate, replay_speed, seed, sight_kind, track_time, view_size};

const EXAMPLES: &str = "\
Examples:
  paledot                          play; ? shows the keys, Ctrl-C quits
  paledot --at reef --seed 7       start under the sea, in another universe
  paledot tour                     watch the showcase
  paledot tour --cast tour.cast --max-size 8MB
  paledot wander                   fly from sight to sight, for ever
  paledot replay                   watch your last flight again
  paledot replay --from 1:05 --to 1:15 --camera auto --gif clip.gif
  paledot log                      print your logbook
  paledot serve                    host it; then ssh -p 2222 localhost
  paledot shot --at rings          print one frame
  paledot find                     list sights worth a visit
  paledot sector 3,-1,0            list what a sector holds
  echo report | paledot fly -      fly a script with no terminal";

/// A space-flight simulator for the terminal. With no command, it plays.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<CliCommand>,
    #[command(flatten)]
    pub(crate) play: PlayArgs,
}

impl Cli {
    /// Parses the process's arguments, or exits with a message.
    pub(crate) fn from_arguments() -> Self {
        // clap echoes a wrong argument as it was typed, and the terminal would obey any escape
        // sequence in it.
        let mut arguments =
            std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let is_escape =
            |character: char| character.is_control() && !character.is_ascii_whitespace();
        if let Some(argument) = arguments.find(|argument| argument.contains(is_escape)) {
            let message =
                format!("the argument {argument:?} has a control character in it; leave that out");
            Self::command().error(ErrorKind::InvalidValue, message).exit();
        }
        let cli = Self::parse();
        if let Err(message) = idle_flags::check(&cli) {
            clap::Error::raw(ErrorKind::ArgumentConflict, message + "\n").exit();
        }
        cli
    }
}

#[derive(Subcommand)]
pub(crate) enum CliCommand {
    /// Watch a three-minute flight from a black hole to a reef, or any script; a flight key takes over
    Tour(TourArgs),
    /// Fly from sight to sight without end; a flight key takes over
    Wander(WanderArgs),
    /// Play a track, or your last flight; or export part of it as a GIF, a video or an asciicast
    Replay(ReplayArgs),
    /// Print one frame of the view as terminal text, or write it as a PNG
    Shot(ShotArgs),
    /// Describe the star, planets and moons of a sector
    Sector(SectorArgs),
    /// List the best sights near a place, each with a code that --at opens
    Find(FindArgs),
    /// Fly a script with no terminal, as fast as possible
    Fly(FlyArgs),
    /// Print your logbook, and the share code of your saved ship
    Log(LogArgs),
    /// Print the key bindings, as the settings file would have them
    Keys,
    /// Say what was detected of this terminal and why, and print a test card
    Doctor,
    /// Serve the game over SSH, in one shared universe
    Serve(ServeArgs),
    /// Say who is on the running server, from where, and its load
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Show a line to everyone on the running server
    Announce(AnnounceArgs),
    /// Save and disconnect a pilot, who may come back
    Kick(KickArgs),
    /// Stop a pilot's chat and pings on the running server
    Mute(SanctionArgs),
    /// Copy the logbook safely, even while it is in use
    Backup { file: PathBuf },
    /// Remove a name that a player gave a body, or a call sign, from a server
    Unname(UnnameArgs),
    /// Shut a pilot's key or address out of a server
    Ban(SanctionArgs),
    /// Time the standard scenes, stage by stage
    Bench(BenchArgs),
    /// Print a shell's script for completing these commands
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, for `man -l -`
    Man,
}

#[derive(Args)]
pub(crate) struct PlayArgs {
    #[command(flatten)]
    pub(crate) start: StartArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
    /// Frames a second, from 1 to 240 [default: 60, or 30 over SSH]
    #[arg(long, value_parser = frame_rate)]
    pub(crate) fps: Option<f64>,
    /// Steer with the mouse from the start; the key j switches it
    #[arg(long)]
    pub(crate) mouse: bool,
    /// Race against the run in this track, on its course
    #[arg(long, value_name = "FILE", conflicts_with = "at")]
    pub(crate) ghost: Option<PathBuf>,
    /// Record the game in this file, as an asciicast; the key y stops and starts recording
    #[arg(long, value_name = "FILE")]
    pub(crate) cast: Option<PathBuf>,
    /// Write the whole flight to this file as a track, which `paledot replay` plays
    #[arg(long, value_name = "FILE")]
    pub(crate) track: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) link: BandwidthArgs,
}

#[derive(Args)]
pub(crate) struct TourArgs {
    /// A script to play in place of the tour
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
    /// Print the tour's flight script, and do not fly it
    #[arg(long, exclusive = true)]
    pub(crate) script: bool,
}

#[derive(Args)]
#[command(mut_arg("given_seed", |arg| arg.help("Which universe: any whole number from 0 [default: one at random]")))]
#[command(mut_arg("hud", |arg| arg.help("How much of the instruments is shown [default: off]")))]
#[command(mut_arg("size", |arg| arg.value_parser(view_size)))]
pub(crate) struct WanderArgs {
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    /// End at any key, as a screensaver does
    #[arg(long)]
    pub(crate) exit_on_key: bool,
    /// End after this many seconds; 30:00 also works
    #[arg(long, value_name = "S", conflicts_with = "to", allow_negative_numbers = true, value_parser = track_time)]
    pub(crate) duration: Option<f64>,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// The track [default: your last flight]
    pub(crate) file: Option<PathBuf>,
    /// Play this many times as fast as it was flown, from 0.125 to 16 [default: 1]
    #[arg(long, value_name = "X", value_parser = replay_speed)]
    pub(crate) speed: Option<f64>,
    /// Print a line of JSON for the moment --from, as a script's `report` does, and do not play
    #[arg(long)]
    pub(crate) report: bool,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
}

#[derive(Args)]
pub(crate) struct ShotArgs {
    #[command(flatten)]
    pub(crate) start: StartArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
    /// Write the framebuffer to this file instead
    #[arg(long, value_name = "FILE")]
    pub(crate) png: Option<PathBuf>,
    /// Make each pixel of the PNG this many times as wide and high
    #[arg(long, default_value_t = 1, requires = "png", value_parser = value_parser!(u32).range(1..=8))]
    pub(crate) scale: u32,
}

#[derive(Args)]
pub(crate) struct SectorArgs {
    /// The sector, such as 3,-1,0
    #[arg(value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub(crate) sector: Sector,
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    /// Also describe the sectors within this many along each axis, up to 50
    #[arg(long, value_name = "R", default_value_t = 0, value_parser = value_parser!(i64).range(0..=50))]
    pub(crate) radius: i64,
    /// Print a line of JSON for each sector
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
#[command(mut_arg("at", |arg| arg.help("Look around this place [default: the origin]")))]
pub(crate) struct FindArgs {
    /// Only this kind of sight, such as aurora, giant-animal, rings or black-hole
    #[arg(value_parser = sight_kind)]
    pub(crate) kind: Option<SightKind>,
    #[command(flatten)]
    pub(crate) start: StartArgs,
    /// Look within this many sectors along each axis, up to 20 [default: 3, and further if that has too few]
    #[arg(long, value_name = "R", value_parser = value_parser!(i64).range(0..=20))]
    pub(crate) radius: Option<i64>,
    /// List at most this many, up to 1000
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=1000))]
    pub(crate) limit: u16,
    /// Print a line of JSON for each sight
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct FlyArgs {
    /// The script's file, or - for standard input
    pub(crate) script: PathBuf,
    #[command(flatten)]
    pub(crate) start: StartArgs,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
}

#[derive(Args)]
pub(crate) struct LogArgs {
    /// Only this universe [default: the entries of all, and the ship and the races of 42]
    #[arg(long, allow_negative_numbers = true, value_parser = seed)]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct BenchArgs {
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    #[command(flatten)]
    pub(crate) display: DisplayArgs,
}
