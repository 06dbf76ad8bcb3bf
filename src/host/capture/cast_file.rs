//! Writes an asciicast file. Each line is written whole as soon as it is made, so the file is
//! playable however the process ends.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::growing_file::GrowingFile;
use super::numbered_file;
use crate::game::Game;
use crate::term::AsciicastEncoder;

/// The frame rate of a recording, unless a flag says otherwise.
pub(super) const DEFAULT_RECORDING_FPS: f64 = 30.0;

pub(super) struct CastFile {
    path: PathBuf,
    file: GrowingFile,
    cast: AsciicastEncoder,
}

impl CastFile {
    /// Any file at `path` stays until [`Self::publish`] or [`Self::finish`]. `unix_time` is the start of
    /// the recording, in seconds since 1970.
    pub(super) fn create(
        path: &Path,
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let file = GrowingFile::create(path).with_context(|| error_context(path))?;
        Self::with_header(path.into(), file, game, fps, unix_time)
    }

    /// Records to the next free numbered file in the current directory.
    pub(super) fn create_numbered(
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let (file, path) = numbered_file::create("cast");
        let file = file.with_context(|| error_context(&path))?;
        Self::with_header(path, GrowingFile::in_place(file), game, fps, unix_time)
    }

    fn with_header(
        path: PathBuf,
        file: GrowingFile,
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let (cast, header) = AsciicastEncoder::new(
            game.surface().window.cells(),
            Duration::from_secs_f64(1.0 / fps),
            unix_time,
        );
        let mut cast_file = Self { path, file, cast };
        cast_file.write(&header)?;
        Ok(cast_file)
    }

    pub(super) fn write_frame(&mut self, time: Duration, game: &mut Game) -> anyhow::Result<()> {
        let depth = game.settings().colors;
        let lines = self.cast.frame(time, game.draw_for_recording(), depth);
        self.write(&lines)
    }

    pub(super) fn write_marker(&mut self, time: Duration, label: &str) -> anyhow::Result<()> {
        self.write(&AsciicastEncoder::marker(time, label))
    }

    /// Puts the recording at its path while it is still growing, so that it survives a kill.
    pub(super) fn publish(&mut self) -> anyhow::Result<()> {
        self.file.publish().with_context(|| error_context(&self.path))
    }

    /// Ends the recording and returns its path.
    pub(super) fn finish(mut self, time: Duration) -> anyhow::Result<PathBuf> {
        self.write(&self.cast.end(time))?;
        self.publish()?;
        Ok(self.path)
    }

    fn write(&mut self, lines: &str) -> anyhow::Result<()> {
        self.file.append(lines.as_bytes()).with_context(|| error_context(&self.path))
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot record to {path:?}")
}
