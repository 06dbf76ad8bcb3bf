//! `paledot fly`: a script, flown with no terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::cli::FlyArgs;
use super::picture;
use crate::flight::{Flight, TICK, TICKS_PER_SECOND};
use crate::game::{Cue, Display, Performer, Window};

/// Bytes.
const LARGEST_SCRIPT: usize = 1 << 20;

pub(super) fn fly(args: &FlyArgs) -> anyhow::Result<()> {
    let from_stdin = args.script == Path::new("-");
    let name =
        || if from_stdin { "standard input".to_owned() } else { format!("{:?}", args.script) };
    let text = if from_stdin {
        read(io::stdin())
    } else {
        File::open(&args.script).map_err(Into::into).and_then(read)
    };
    let script =
        text.with_context(|| format!("cannot read {}", name()))?.parse().with_context(name)?;

    let mut performer = Performer::new(script, args.start.universe.seed, args.start.at);
    let mut film = args.frames.as_deref().map(|folder| Film::new(folder, args)).transpose()?;
    let mut out = io::stdout().lock();
    loop {
        match performer.step().with_context(name)? {
            Cue::Tick(flight, warp) => {
                if let Some(film) = &mut film {
                    film.tick(flight, warp)?;
                }
            }
            Cue::Report(report) => writeln!(out, "{}", serde_json::to_string(&report)?)?,
            Cue::End => return Ok(()),
        }
    }
}

/// The frames of a flight, as files.
struct Film<'a> {
    folder: &'a Path,
    args: &'a FlyArgs,
    display: Option<Display>,
    /// Of real time, of which a tick under warp is only a part.
    ticks: f64,
    frames: u64,
}

impl<'a> Film<'a> {
    fn new(folder: &'a Path, args: &'a FlyArgs) -> anyhow::Result<Self> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {folder:?}"))?;
        Ok(Self { folder, args, display: None, ticks: 0.0, frames: 0 })
    }

    /// Writes the frames that fall within the tick just flown.
    fn tick(&mut self, flight: &Flight, warp: u32) -> anyhow::Result<()> {
        let (picture, is_new_flight) = (&self.args.picture, flight.time() <= TICK);
        self.display.take_if(|_| is_new_flight);
        let display = self.display.get_or_insert_with(|| {
            Display::new(
                flight.locale().universe(),
                picture.settings(),
                Window::new(picture.size, None),
            )
        });
        self.ticks += 1.0 / f64::from(warp);
        while self.frames as f64 * f64::from(TICKS_PER_SECOND) < self.ticks * self.args.fps {
            let (_, frame) =
                display.photograph(flight).context("the --size is too small for a view")?;
            picture::save(&frame, 1, &self.folder.join(format!("{:06}.png", self.frames)))?;
            self.frames += 1;
        }
        Ok(())
    }
}

fn read(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_SCRIPT as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= LARGEST_SCRIPT, "a script may be at most 1 MiB; split it into several");
    String::from_utf8(bytes).context("it is not UTF-8 text; save it as UTF-8")
}
