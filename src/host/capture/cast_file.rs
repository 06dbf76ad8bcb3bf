//! Writes an asciicast file. Each line is written whole as soon as it is made, so the file is
//! playable however the process ends.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::growing_file::GrowingFile;
use super::numbered_file;
use super::size_limit::SizeLimit;
use crate::game::Game;
use crate::host::cli::is_standard_stream;
use crate::term::AsciicastEncoder;

/// The frame rate of a recording, unless a flag says otherwise.
pub(super) const DEFAULT_RECORDING_FPS: f64 = 30.0;

pub(super) struct CastFile {
    path: PathBuf,
    /// `None` stands for standard output.
    file: Option<GrowingFile>,
    cast: AsciicastEncoder,
    frame_time: Duration,
    /// The most that a frame may send to the terminal that plays it.
    max_frame_bytes: f64,
    limit: Option<SizeLimit>,
    header_bytes: usize,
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
        let file = (!is_standard_stream(path))
            .then(|| GrowingFile::create(path))
            .transpose()
            .with_context(|| error_context(path))?;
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
        Self::with_header(path, Some(GrowingFile::in_place(file)), game, fps, unix_time)
    }

    fn with_header(
        path: PathBuf,
        file: Option<GrowingFile>,
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let frame_time = Duration::from_secs_f64(1.0 / fps);
        let (cast, header) =
            AsciicastEncoder::new(game.surface().window.cells(), frame_time, unix_time);
        let mut cast_file = Self {
            path,
            file,
            cast,
            frame_time,
            max_frame_bytes: f64::MAX,
            limit: None,
            header_bytes: header.len(),
        };
        cast_file.write(&header)?;
        Ok(cast_file)
    }

    /// Limits the bytes a second that its playback sends, and the file's size.
    pub(super) fn limited(
        self,
        bytes_per_second: Option<f64>,
        mut limit: Option<SizeLimit>,
    ) -> Self {
        if let Some(limit) = &mut limit {
            limit.admit(self.header_bytes);
        }
        Self {
            max_frame_bytes: bytes_per_second
                .map_or(f64::MAX, |rate| rate * self.frame_time.as_secs_f64()),
            limit,
            ..self
        }
    }

    pub(super) fn write_frame(&mut self, time: Duration, game: &mut Game) -> anyhow::Result<()> {
        /// JSON spells each escape character in six bytes.
        const FILE_BYTES_PER_BYTE: f64 = 1.6;
        let credit =
            self.limit.as_ref().map_or(f64::MAX, |limit| limit.credit(time + self.frame_time));
        if credit <= 0.0 {
            return Ok(());
        }
        let (depth, max_bytes) =
            (game.settings().colors, self.max_frame_bytes.min(credit / FILE_BYTES_PER_BYTE));
        let lines = self.cast.frame(time, game.draw_for_recording(), depth, max_bytes as usize);
        let fits = self.limit.as_mut().map_or(Ok(true), |limit| limit.admit_frame(lines.len()));
        if fits.with_context(|| error_context(&self.path))? { self.write(&lines) } else { Ok(()) }
    }

    pub(super) fn write_marker(&mut self, time: Duration, label: &str) -> anyhow::Result<()> {
        let line = AsciicastEncoder::marker(time, label);
        if self.limit.as_mut().is_none_or(|limit| limit.admit(line.len())) {
            self.write(&line)
        } else {
            Ok(())
        }
    }

    /// Puts the recording at its path while it is still growing, so that it survives a kill.
    pub(super) fn publish(&mut self) -> anyhow::Result<()> {
        self.file
            .as_mut()
            .map_or(Ok(()), GrowingFile::publish)
            .with_context(|| error_context(&self.path))
    }

    /// Ends the recording and returns its path.
    pub(super) fn finish(mut self, time: Duration) -> anyhow::Result<PathBuf> {
        self.write(&self.cast.end(time))?;
        self.publish()?;
        Ok(self.path)
    }

    fn write(&mut self, lines: &str) -> anyhow::Result<()> {
        let written = match &mut self.file {
            Some(file) => file.append(lines.as_bytes()),
            None => io::stdout().write_all(lines.as_bytes()),
        };
        written.with_context(|| error_context(&self.path))
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot record to {path:?}")
}
