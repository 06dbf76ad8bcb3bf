//! Writes a GIF of what a terminal would show.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::size_limit::SizeLimit;
use crate::game::Game;
use crate::host::storage::PendingFile;
use crate::term::GifEncoder;

/// Browsers slow a faster GIF down to ten frames a second.
const MAX_FPS: f64 = 50.0;
/// With the encoder's reserve, this keeps ten seconds under 8 MB.
const DEFAULT_BYTES_PER_SECOND: f64 = 720e3;

pub(super) struct GifFile {
    path: PathBuf,
    encoder: GifEncoder,
    file: File,
    pending: PendingFile,
    bytes_per_second: Option<f64>,
    limit: Option<SizeLimit>,
    /// How long the frames in the file last.
    written: Duration,
}

impl GifFile {
    pub(super) fn create(
        path: &Path,
        game: &Game,
        bytes_per_second: Option<f64>,
        limit: Option<SizeLimit>,
    ) -> anyhow::Result<Self> {
        let (file, pending) = PendingFile::create(path).with_context(|| error_context(path))?;
        let encoder = GifEncoder::new(
            game.surface().window.cells(),
            bytes_per_second.unwrap_or(DEFAULT_BYTES_PER_SECOND),
        )?;
        Ok(Self {
            path: path.into(),
            encoder,
            file,
            pending,
            bytes_per_second,
            limit,
            written: Duration::ZERO,
        })
    }

    /// The frame rate, given any that was asked for. With few bytes, whole frames look better than many in which most cells lag.
    pub(super) fn fps(&self, wanted: Option<f64>, game: &Game) -> f64 {
        const BYTES_PER_CELL: f64 = 12.0;
        /// Each frame of these lasts a whole number of ticks.
        const RATES: [f64; 6] = [24.0, 20.0, 15.0, 12.0, 10.0, 8.0];
        let frame_bytes =
            BYTES_PER_CELL * f64::from(game.surface().window.cells().element_product());
        let affordable =
            self.limit.as_ref().map_or(f64::MAX, |limit| limit.mean_rate() / frame_bytes);
        wanted.or(RATES.into_iter().find(|&fps| fps <= affordable)).unwrap_or(5.0).min(MAX_FPS)
    }

    /// Adds a frame that stays up to the time `until`, unless the file is well ahead of its share of a limit.
    pub(super) fn write_frame(&mut self, until: Duration, game: &mut Game) -> anyhow::Result<()> {
        const MAX_DEBT_S: f64 = 0.2;
        if let Some(limit) = &self.limit {
            let (rate, credit) = (limit.rate_at(until), limit.credit(until));
            if credit < -MAX_DEBT_S * rate {
                return Ok(());
            }
            if self.bytes_per_second.is_none_or(|most| rate < most) {
                self.encoder.set_rate(rate, credit);
            }
        }
        let mut write = || -> anyhow::Result<()> {
            let bytes =
                self.encoder.frame(game.draw_for_gif(GifEncoder::PIXELS_PER_CELL), until)?;
            if self.limit.as_mut().map_or(Ok(true), |limit| limit.admit_frame(bytes.len()))? {
                self.file.write_all(&bytes)?;
                self.written = until;
            }
            Ok(())
        };
        write().with_context(|| error_context(&self.path))
    }

    pub(super) fn finish(mut self, until: Duration) -> anyhow::Result<()> {
        let context = || error_context(&self.path);
        self.file.write_all(&self.encoder.end(self.written, until)?).with_context(context)?;
        self.pending.commit().with_context(context)
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the GIF to {path:?}")
}
