//! The groups of flags that several subcommands share.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Once;

use clap::Args;
use glam::UVec2;
use ratatui::layout::Size;

use super::value_parsers::{
    bandwidth, file_size, frame_rate, place, seed, size, track_time, video_size,
};
use crate::cameras::CameraKind;
use crate::display::Window;
use crate::flight::TICKS_PER_SECOND;
use crate::host::storage::AppPaths;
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
    /// Where to start: orbit, sunrise, surface, rings, belt, reef, void or station, with a kind of world if
    /// you like (surface:ice); a wonder (monolith); black-hole or pulsar; a race (race, race:reef, daily); a sector (3,-1,0); a body (3,-1,0/2); or a share
    /// code [default: in play, where you left off; or else orbit]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true, value_parser = place)]
    pub(crate) at: Option<Place>,
}

#[derive(Args)]
pub(crate) struct DisplayArgs {
    /// The framebuffer's resolution [default: auto; 64 for shot and runs with no terminal]
    #[arg(long, ignore_case = true)]
    pub(super) res: Option<Resolution>,
    /// What the view is drawn with [default: braille, or what this terminal needs instead]
    #[arg(long, ignore_case = true)]
    pub(crate) glyphs: Option<Glyphs>,
    /// How many colours the terminal has [default: detected, and NO_COLOR is honoured; truecolor in an export]
    #[arg(long, alias = "colour", ignore_case = true)]
    pub(crate) color: Option<ColorDepth>,
    /// How much of the instruments is shown [default: full]
    #[arg(long, ignore_case = true)]
    pub(crate) hud: Option<HudMode>,
    /// The window's size, where no terminal gives it [default: 80x24]
    #[arg(long, value_name = "COLSxROWS", value_parser = size)]
    pub(crate) size: Option<Size>,
}

impl DisplayArgs {
    pub(crate) fn window(&self) -> Window {
        Window::new(self.size.unwrap_or(Window::STANDARD), None)
    }

    /// The settings for output that is not live: `defaults`, overridden by whichever flags were given. `has_cells` says
    /// that some of it can only be text.
    pub(crate) fn headless_settings(&self, defaults: Settings, has_cells: bool) -> Settings {
        if self.glyphs == Some(Glyphs::Pixels) && has_cells {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                eprintln!("Pixels need a live terminal, --gif or --video, so cells use blocks.")
            });
        }
        let has_pixels = self.glyphs == Some(Glyphs::Pixels) && !has_cells;
        self.apply_to(if has_pixels {
            Settings { resolution: Resolution::Native, ..defaults }
        } else {
            defaults
        })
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

#[derive(Args, Default)]
pub(crate) struct ExportArgs {
    /// With no terminal, record an asciicast in this file; - is standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) cast: Option<PathBuf>,
    /// With no terminal, write a GIF of what a terminal would show
    #[arg(long, value_name = "FILE")]
    pub(crate) gif: Option<PathBuf>,
    /// With no terminal, write a video in real pixels, with sound; it needs ffmpeg
    #[arg(long, value_name = "FILE")]
    pub(crate) video: Option<PathBuf>,
    /// With no terminal, write each framebuffer into this folder as a numbered PNG
    #[arg(long, value_name = "DIR")]
    pub(crate) frames: Option<PathBuf>,
    /// With no terminal, write the sound to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) wav: Option<PathBuf>,
    /// With no terminal, write the flight as a track, which `paledot replay` plays
    #[arg(long, value_name = "FILE")]
    pub(crate) track: Option<PathBuf>,
    /// Film with this camera [default: the one that the pilot or the script chose]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub(crate) camera: Option<CameraKind>,
    /// Frames a second, from 1 to 240; it never changes the flight [default: 30 in a recording, and 24 in a GIF]
    #[arg(long, value_parser = frame_rate)]
    pub(crate) fps: Option<f64>,
    /// The video's size in pixels, up to 1920x1080; with it, --frames writes the video's frames [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = video_size)]
    pub(crate) video_size: Option<UVec2>,
    /// The most that a second of the GIF may take, such as 400kB [default: 720kB]
    #[arg(long, value_name = "RATE", requires = "gif", value_parser = bandwidth)]
    pub(crate) gif_rate: Option<f64>,
    /// Make each cast, GIF or video no larger than this, such as 8MB
    #[arg(long, value_name = "SIZE", value_parser = file_size)]
    pub(crate) max_size: Option<u64>,
    /// Start this many seconds in; 1:15 also works [default: 0]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = track_time)]
    pub(crate) from: Option<f64>,
    /// Stop this many seconds in [default: at the end]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = track_time)]
    pub(crate) to: Option<f64>,
    #[command(flatten)]
    pub(crate) link: BandwidthArgs,
}

impl ExportArgs {
    /// Refuses outputs that would overwrite each other, the named `input` or the game's own files.
    pub(crate) fn check_paths(&self, input: Option<(&str, &Path)>) -> anyhow::Result<()> {
        let files = self
            .outputs()
            .map(|(flag, path)| (flag, path.filter(|path| !is_standard_stream(path))));
        AppPaths::check_outputs(&files, input)
    }

    /// The real ticks from `--from` to `--to`.
    pub(crate) fn ticks(&self) -> Range<u64> {
        self.from.map_or(0, to_ticks)..self.to.map_or(u64::MAX, to_ticks)
    }

    /// A video's codec makes its own first pass.
    pub(crate) fn needs_rehearsal(&self) -> bool {
        self.max_size.is_some() && (self.cast.is_some() || self.gif.is_some())
    }

    /// Whether any output file was asked for.
    pub(crate) fn has_output(&self) -> bool {
        self.outputs().iter().any(|(_, path)| path.is_some())
    }

    pub(crate) fn outputs(&self) -> [(&'static str, Option<&Path>); 6] {
        let Self { cast, gif, video, frames, wav, track, .. } = self;
        [
            ("--cast", cast),
            ("--gif", gif),
            ("--video", video),
            ("--wav", wav),
            ("--frames", frames),
            ("--track", track),
        ]
        .map(|(flag, path)| (flag, path.as_deref()))
    }
}

pub(crate) fn to_ticks(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// Whether a path is `-`, which stands for standard input or output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

#[derive(Args, Default)]
pub(crate) struct BandwidthArgs {
    /// Send no more than this a second, to the terminal or in a cast, such as 30kB or 256kbit [default: what the link is found to carry]
    #[arg(long, value_name = "RATE", value_parser = bandwidth)]
    pub(crate) bandwidth: Option<f64>,
}
