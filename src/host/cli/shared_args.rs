//! The groups of flags that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Once;

use clap::Args;
use ratatui::layout::Size;

use super::value_parsers::{bandwidth, frame_rate, seed, size};
use crate::host::storage::AppPaths;
use crate::host::terminal_detection::{self, process_variable};
use crate::places::Place;
use crate::settings::{HudMode, Resolution, Settings};
use crate::term::{ColorDepth, Glyphs};

pub(crate) const DEFAULT_SEED: u64 = 42;

#[derive(Args)]
pub(crate) struct SeedArgs {
    /// Which universe: any whole number from 0 [default: 42; in play with no --at, that of your last flight]
    #[arg(long = "seed", value_name = "SEED", allow_negative_numbers = true, value_parser = seed)]
    pub(crate) given_seed: Option<u64>,
}

impl SeedArgs {
    pub(crate) fn seed(&self) -> u64 {
        self.given_seed.unwrap_or(DEFAULT_SEED)
    }
}

#[derive(Args)]
pub(crate) struct StartArgs {
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    /// Where to start: orbit, sunrise, surface, rings, belt, reef or void, with a kind of world if
    /// you like (surface:ice); a wonder (monolith); a sector (3,-1,0); a body (3,-1,0/2); or a share
    /// code [default: in play, where you left off; or else orbit]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub(crate) at: Option<Place>,
}

#[derive(Args)]
pub(crate) struct DisplayArgs {
    /// The framebuffer's resolution [default: auto; 64 for shot and runs with no terminal]
    #[arg(long, ignore_case = true)]
    res: Option<Resolution>,
    /// What the view is drawn with [default: braille, or ascii without UTF-8]
    #[arg(long, ignore_case = true)]
    glyphs: Option<Glyphs>,
    /// How many colours the terminal has [default: detected; NO_COLOR is honoured]
    #[arg(long, alias = "colour", ignore_case = true)]
    pub(crate) color: Option<ColorDepth>,
    /// How much of the instruments is shown [default: full]
    #[arg(long, ignore_case = true)]
    hud: Option<HudMode>,
    /// The window's size, where no terminal gives it
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = size)]
    pub(crate) size: Size,
}

impl DisplayArgs {
    /// The settings for a run with no terminal: those detected from the environment, overridden by
    /// whichever flags were given.
    pub(crate) fn headless_settings(&self) -> Settings {
        if self.glyphs == Some(Glyphs::Pixels) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| eprintln!("Pixels need a live terminal, so this uses blocks."));
        }
        self.apply_to(terminal_detection::default_settings(process_variable))
    }

    /// Returns `settings` with whichever flags were given applied on top.
    pub(crate) fn apply_to(&self, settings: Settings) -> Settings {
        Settings {
            resolution: self.res.unwrap_or(settings.resolution),
            glyphs: self.glyphs.unwrap_or(settings.glyphs),
            colors: self.color.unwrap_or(settings.colors),
            hud: self.hud.unwrap_or(settings.hud),
            ..settings
        }
    }
}

#[derive(Args)]
pub(crate) struct ExportArgs {
    /// With no terminal, record an asciicast in this file
    #[arg(long, value_name = "FILE")]
    pub(crate) cast: Option<PathBuf>,
    /// With no terminal, write each framebuffer into this folder as a numbered PNG
    #[arg(long, value_name = "DIR")]
    pub(crate) frames: Option<PathBuf>,
    /// With no terminal, write the sound to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) wav: Option<PathBuf>,
    /// Frames a second, from 1 to 240; it never changes the flight [default: 30 in a recording]
    #[arg(long, value_parser = frame_rate)]
    pub(crate) fps: Option<f64>,
}

impl ExportArgs {
    /// Refuses outputs that would overwrite each other, the `script` or the game's own files.
    pub(crate) fn check_paths(&self, script: Option<&Path>) -> anyhow::Result<()> {
        let outputs = [("--cast", &self.cast), ("--wav", &self.wav), ("--frames", &self.frames)];
        AppPaths::check_outputs(&outputs.map(|(flag, path)| (flag, path.as_deref())), script)
    }

    /// Whether any output file was asked for.
    pub(crate) fn has_output(&self) -> bool {
        self.cast.is_some() || self.frames.is_some() || self.wav.is_some()
    }
}

#[derive(Args)]
pub(crate) struct BandwidthArgs {
    /// Send no more than this a second, such as 30kB or 256kbit [default: what the link is found to carry]
    #[arg(long, value_name = "RATE", value_parser = bandwidth)]
    pub(crate) bandwidth: Option<f64>,
}
