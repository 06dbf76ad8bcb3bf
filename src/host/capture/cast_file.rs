//! Writes an asciicast file. Each line is written whole as soon as it is made, so the file is
//! playable however the process ends.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::numbered_file;
use crate::game::Game;
use crate::host::storage::PendingFile;
use crate::term::AsciicastEncoder;

/// The frame rate of a recording, unless a flag says otherwise.
pub(super) const DEFAULT_RECORDING_FPS: f64 = 30.0;

pub(super) struct CastFile {
    path: PathBuf,
    file: File,
    /// Until this is committed, the file has not replaced whatever was at its path.
    pending: Option<PendingFile>,
    /// The number of bytes in the file that belong to complete lines.
    complete_bytes: u64,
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
        let (file, pending) = PendingFile::create(path).with_context(|| error_context(path))?;
        Ok(Self {
            pending: Some(pending),
            ..Self::with_header(path.into(), file, game, fps, unix_time)?
        })
    }

    /// Records to the next free numbered file in the current directory.
    pub(super) fn create_numbered(
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let (file, path) = numbered_file::create("cast");
        let file = file.with_context(|| error_context(&path))?;
        Self::with_header(path, file, game, fps, unix_time)
    }

    fn with_header(
        path: PathBuf,
        file: File,
        game: &Game,
        fps: f64,
        unix_time: Option<u64>,
    ) -> anyhow::Result<Self> {
        let (cast, header) =
            AsciicastEncoder::new(game.size(), Duration::from_secs_f64(1.0 / fps), unix_time);
        let mut cast_file = Self { path, file, pending: None, complete_bytes: 0, cast };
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
        self.pending
            .take()
            .map_or(Ok(()), PendingFile::commit)
            .with_context(|| error_context(&self.path))
    }

    /// Ends the recording and returns its path.
    pub(super) fn finish(mut self, time: Duration) -> anyhow::Result<PathBuf> {
        self.write(&self.cast.end(time))?;
        self.publish()?;
        Ok(self.path)
    }

    fn write(&mut self, lines: &str) -> anyhow::Result<()> {
        if let Err(error) = self.file.write_all(lines.as_bytes()) {
            // A full disk may accept half a line, so cut that off. This fails harmlessly if the
            // file is a pipe or a device.
            let _ = self.file.set_len(self.complete_bytes);
            self.pending.take().into_iter().for_each(PendingFile::keep_if_new);
            return Err(error).with_context(|| error_context(&self.path));
        }
        self.complete_bytes += lines.len() as u64;
        Ok(())
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot record to {path:?}")
}
