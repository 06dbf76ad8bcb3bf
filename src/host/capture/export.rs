//! Exports a headless flight as an asciicast, numbered PNG frames and a WAV file. Time is counted
//! in ticks, so the same flight always gives the same bytes.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

use super::cast_file::{CastFile, DEFAULT_RECORDING_FPS};
use super::png_file::save_png;
use super::wav_file::WavFile;
use crate::flight::TICKS_PER_SECOND;
use crate::game::Game;
use crate::host::cli::ExportArgs;

/// An export in progress. The first error stops it, and is kept for [`Export::finish`] to return.
pub(crate) struct Export {
    files: anyhow::Result<ExportFiles>,
}

struct ExportFiles {
    cast: Option<CastFile>,
    png_folder: Option<PathBuf>,
    wav: Option<WavFile>,
    fps: f64,
    ticks: u64,
    frames: u64,
}

impl Export {
    pub(crate) fn new(args: &ExportArgs, game: &Game) -> Self {
        Self { files: ExportFiles::create(args, game) }
    }

    /// Whether anything is being written.
    pub(crate) fn is_active(&self) -> bool {
        self.files.as_ref().is_ok_and(|files| {
            files.cast.is_some() || files.png_folder.is_some() || files.wav.is_some()
        })
    }

    /// Writes the frames and the sound that fall within the tick that was just simulated.
    pub(crate) fn tick(&mut self, game: &mut Game) {
        self.try_write(|files| {
            files.ticks += 1;
            while files.frames as f64 * f64::from(TICKS_PER_SECOND) < files.ticks as f64 * files.fps
            {
                files.write_frame(game)?;
            }
            files.wav.as_mut().map_or(Ok(()), |wav| wav.write_tick(game.soundscape()))
        });
    }

    pub(crate) fn add_marker(&mut self, label: &str) {
        self.try_write(|files| {
            let time = files.next_frame_time();
            files.cast.as_mut().map_or(Ok(()), |cast| cast.write_marker(time, label))
        });
    }

    pub(crate) fn finish(self) -> anyhow::Result<()> {
        let files = self.files?;
        let time = files.next_frame_time();
        files.warn_of_stale_frames();
        files.wav.map(WavFile::finish).transpose()?;
        files.cast.map_or(Ok(()), |cast| cast.finish(time).map(drop))
    }

    fn try_write(&mut self, work: impl FnOnce(&mut ExportFiles) -> anyhow::Result<()>) {
        if let Ok(Err(error)) = self.files.as_mut().map(work) {
            self.files = Err(error);
        }
    }
}

impl ExportFiles {
    fn create(args: &ExportArgs, game: &Game) -> anyhow::Result<Self> {
        let fps = args.fps.unwrap_or(DEFAULT_RECORDING_FPS);
        if let Some(folder) = &args.frames {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {folder:?}"))?;
        }
        let cast = args.cast.as_deref().map(|path| CastFile::create(path, game, fps, None));
        let wav = args.wav.as_deref().map(WavFile::create).transpose()?;
        Ok(Self {
            cast: cast.transpose()?,
            png_folder: args.frames.clone(),
            wav,
            fps,
            ticks: 0,
            frames: 0,
        })
    }

    fn write_frame(&mut self, game: &mut Game) -> anyhow::Result<()> {
        let time = self.next_frame_time();
        if let Some(cast) = &mut self.cast {
            cast.write_frame(time, game)?;
        }
        if let Some(folder) = &self.png_folder {
            let (_, frame) = game.render_view().context("the --size is too small for a view")?;
            save_png(&frame, 1, &folder.join(frame_name(self.frames)))?;
        }
        self.frames += 1;
        Ok(())
    }

    /// A video made from the folder would run on into the frames of an earlier, longer run.
    fn warn_of_stale_frames(&self) {
        let Some(folder) = &self.png_folder else { return };
        let names =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let numbers = names.filter_map(|name| {
            let number: u64 = name.to_str()?.strip_suffix(".png")?.parse().ok()?;
            (number >= self.frames && name == *frame_name(number)).then_some(number)
        });
        let stale: Vec<u64> = numbers.collect();
        if let Some((&first, &last)) = stale.iter().min().zip(stale.iter().max()) {
            let (first, last) = (frame_name(first), frame_name(last));
            let _ = writeln!(
                io::stderr(),
                "paledot: warning: {first} to {last} in {folder:?} are stale frames from an earlier run; delete them before making a video"
            );
        }
    }

    fn next_frame_time(&self) -> Duration {
        Duration::from_secs_f64(self.frames as f64 / self.fps)
    }
}

fn frame_name(number: u64) -> String {
    format!("{number:06}.png")
}
