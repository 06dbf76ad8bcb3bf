//! The commands and their flags. Their spellings are a public promise: add, never change.

mod serve;
mod values;

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use ratatui::layout::Size;

use super::environment;
use crate::game::{Place, Resolution, Settings};
use crate::term::{ColorDepth, Glyphs};
use crate::universe::Sector;
pub(super) use serve::{ServeArgs, ServerLimits, UnnameArgs};
use values::{bandwidth, frame_rate, seed, size};

pub(super) const DEFAULT_SEED: u64 = 42;

const EXAMPLES: &str = "\
Examples:
  paledot                          play; ? shows the keys, Ctrl-C quits
  paledot --at reef --seed 7       start under the sea, in another universe
  paledot tour                     watch the showcase
  paledot tour --cast tour.cast    record it, with no terminal
  paledot log                      print your logbook
  paledot serve                    host it; then ssh -p 2222 localhost
  paledot shot --at rings          print one frame
  paledot sector 3,-1,0            list what a sector holds
  echo report | paledot fly -      fly a script with no terminal";

/// A space-flight simulator for the terminal. With no command, it plays.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) play: PlayArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Watch a three-minute flight from the stars to a reef; any flight key takes over
    Tour(TourArgs),
    /// Print one frame of the view as terminal text, or write it as a PNG
    Shot(ShotArgs),
    /// Describe the star, planets and moons of a sector
    Sector(SectorArgs),
    /// Fly a script with no terminal, as fast as possible
    Fly(FlyArgs),
    /// Print your logbook, and the share code of your saved ship
    Log(LogArgs),
    /// Print the key bindings, as the settings file would have them
    Keys,
    /// Serve the game over SSH, in one shared universe
    Serve(ServeArgs),
    /// Remove a name that a player gave a body, or a call sign, from a server
    Unname(UnnameArgs),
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
pub(super) struct PlayArgs {
    #[command(flatten)]
    pub(super) start: Start,
    #[command(flatten)]
    pub(super) picture: Picture,
    /// Frames a second, from 1 to 240 [default: 60, or 30 over SSH]
    #[arg(long, value_parser = frame_rate)]
    pub(super) fps: Option<f64>,
    /// Steer with the mouse from the start; the key j switches it
    #[arg(long)]
    pub(super) mouse: bool,
    /// Record the game in this file, as an asciicast; the key y stops and starts recording
    #[arg(long, value_name = "FILE")]
    pub(super) cast: Option<PathBuf>,
    #[command(flatten)]
    pub(super) link: Link,
}

#[derive(Args)]
pub(super) struct TourArgs {
    #[command(flatten)]
    pub(super) universe: Seed,
    #[command(flatten)]
    pub(super) footage: Footage,
    #[command(flatten)]
    pub(super) picture: Picture,
    #[command(flatten)]
    pub(super) link: Link,
    /// Print the tour's flight script, and do not fly it
    #[arg(long)]
    pub(super) script: bool,
}

#[derive(Args)]
pub(super) struct ShotArgs {
    #[command(flatten)]
    pub(super) start: Start,
    #[command(flatten)]
    pub(super) picture: Picture,
    /// Write the framebuffer to this file instead
    #[arg(long, value_name = "FILE")]
    pub(super) png: Option<PathBuf>,
    /// Make each pixel of the PNG this many times as wide and high
    #[arg(long, default_value_t = 1, requires = "png", value_parser = value_parser!(u32).range(1..=8))]
    pub(super) scale: u32,
}

#[derive(Args)]
pub(super) struct SectorArgs {
    /// The sector, such as 3,-1,0
    #[arg(value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub(super) sector: Sector,
    #[command(flatten)]
    pub(super) universe: Seed,
    /// Also describe the sectors within this many along each axis, up to 50
    #[arg(long, value_name = "R", default_value_t = 0, value_parser = value_parser!(i64).range(0..=50))]
    pub(super) radius: i64,
    /// Print a line of JSON for each sector
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct FlyArgs {
    /// The script's file, or - for standard input
    pub(super) script: PathBuf,
    #[command(flatten)]
    pub(super) start: Start,
    #[command(flatten)]
    pub(super) footage: Footage,
    #[command(flatten)]
    pub(super) picture: Picture,
}

#[derive(Args)]
pub(super) struct LogArgs {
    /// Only this universe [default: the entries of all, and the ship of 42]
    #[arg(long, allow_negative_numbers = true, value_parser = seed)]
    pub(super) seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct Footage {
    /// With no terminal, record an asciicast in this file
    #[arg(long, value_name = "FILE")]
    pub(super) cast: Option<PathBuf>,
    /// With no terminal, write each framebuffer into this folder as a numbered PNG
    #[arg(long, value_name = "DIR")]
    pub(super) frames: Option<PathBuf>,
    /// With no terminal, write the sound to this file
    #[arg(long, value_name = "FILE")]
    pub(super) wav: Option<PathBuf>,
    /// Frames a second, from 1 to 240; it never changes the flight [default: 30 in a recording]
    #[arg(long, value_parser = frame_rate)]
    pub(super) fps: Option<f64>,
}

#[derive(Args)]
pub(super) struct Link {
    /// Send no more than this a second, such as 30kB or 256kbit [default: what the link is found to carry]
    #[arg(long, value_name = "RATE", value_parser = bandwidth)]
    pub(super) bandwidth: Option<f64>,
}

#[derive(Args)]
pub(super) struct BenchArgs {
    #[command(flatten)]
    pub(super) universe: Seed,
    #[command(flatten)]
    pub(super) picture: Picture,
}

#[derive(Args)]
pub(super) struct Seed {
    /// Which universe: any whole number from 0
    #[arg(long, default_value_t = DEFAULT_SEED, allow_negative_numbers = true, value_parser = seed)]
    pub(super) seed: u64,
}

#[derive(Args)]
pub(super) struct Start {
    #[command(flatten)]
    pub(super) universe: Seed,
    /// Where to start: orbit, sunrise, surface, rings, belt, reef or void, with a kind of world if
    /// you like (surface:ice); a wonder (monolith); a sector (3,-1,0); a body (3,-1,0/2); or a share
    /// code [default: in play, where you left off; or else orbit]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub(super) at: Option<Place>,
}

#[derive(Args)]
pub(super) struct Picture {
    /// The framebuffer's resolution [default: 64]
    #[arg(long, ignore_case = true)]
    res: Option<Resolution>,
    /// What the view is drawn with [default: braille, or ascii without UTF-8]
    #[arg(long, ignore_case = true)]
    glyphs: Option<Glyphs>,
    /// How many colours the terminal has [default: detected; NO_COLOR is honoured]
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Option<ColorDepth>,
    /// The window's size, where no terminal gives it
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = size)]
    pub(super) size: Size,
}

impl Cli {
    /// Parses the process's arguments, or exits with a message.
    pub(super) fn from_arguments() -> Self {
        // clap repeats a wrong argument as it was typed, and a terminal would obey an escape in it.
        let mut arguments =
            std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        let is_escape = |glyph: char| glyph.is_control() && !glyph.is_ascii_whitespace();
        if let Some(argument) = arguments.find(|argument| argument.contains(is_escape)) {
            let message =
                format!("the argument {argument:?} has a control character in it; leave that out");
            Self::command().error(ErrorKind::InvalidValue, message).exit();
        }
        Self::parse()
    }
}

impl Footage {
    pub(super) fn is_wanted(&self) -> bool {
        self.cast.is_some() || self.frames.is_some() || self.wav.is_some()
    }
}

impl Picture {
    /// The flags, with the environment's word where they are silent.
    pub(super) fn settings(&self) -> Settings {
        self.over(environment::settings(environment::variable))
    }

    /// The flags, and these settings where they are silent.
    pub(super) fn over(&self, settings: Settings) -> Settings {
        Settings {
            resolution: self.res.unwrap_or(settings.resolution),
            glyphs: self.glyphs.unwrap_or(settings.glyphs),
            colors: self.color.unwrap_or(settings.colors),
            ..settings
        }
    }
}
