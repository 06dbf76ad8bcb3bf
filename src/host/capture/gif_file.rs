//! Writes a GIF of what a terminal would show.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use crate::game::Game;
use crate::host::storage::PendingFile;
use crate::term::GifEncoder;

/// Every frame then lasts exactly five ticks.
pub(super) const DEFAULT_GIF_FPS: f64 = 24.0;
/// Browsers slow a faster GIF down to ten frames a second.
pub(super) const MAX_GIF_FPS: f64 = 50.0;
/// With the encoder's reserve, this keeps ten seconds under 8 MB.
const DEFAULT_BYTES_PER_SECOND: f64 = 720e3;

pub(super) struct GifFile {
    path: PathBuf,
    encoder: GifEncoder<BufWriter<File>>,
    pending: PendingFile,
}

impl GifFile {
    pub(super) fn create(
        path: &Path,
        game: &Game,
        bytes_per_second: Option<f64>,
    ) -> anyhow::Result<Self> {
        let (file, pending) = PendingFile::create(path).with_context(|| error_context(path))?;
        let rate = bytes_per_second.unwrap_or(DEFAULT_BYTES_PER_SECOND);
        let encoder = GifEncoder::new(BufWriter::new(file), game.surface().window.cells(), rate)
            .with_context(|| error_context(path))?;
        Ok(Self { path: path.into(), encoder, pending })
    }

    /// Adds a frame that stays up to the time `until`.
    pub(super) fn write_frame(&mut self, until: Duration, game: &mut Game) -> anyhow::Result<()> {
        self.encoder
            .write_frame(game.draw_for_recording(), until)
            .with_context(|| error_context(&self.path))
    }

    pub(super) fn finish(self) -> anyhow::Result<()> {
        let context = || error_context(&self.path);
        self.encoder.finish().with_context(context)?.flush().with_context(context)?;
        self.pending.commit().with_context(context)
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the GIF to {path:?}")
}
