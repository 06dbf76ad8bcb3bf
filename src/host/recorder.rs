//! An asciicast on its way to a file. Each line is written whole as it happens, so that whatever
//! ends the process, what is on the disk plays.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use crate::game::Game;
use crate::term::Cast;

pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    /// Bytes of whole lines in the file.
    length: u64,
    cast: Cast,
}

impl Recorder {
    /// Replaces any file at the path. `started` is in seconds since 1970.
    pub(super) fn create(
        path: &Path,
        game: &Game,
        fps: f64,
        started: Option<u64>,
    ) -> anyhow::Result<Self> {
        let file = File::create(path).with_context(|| failure(path))?;
        Self::begin(path.into(), file, game, fps, started)
    }

    /// In a new file of the present folder.
    pub(super) fn create_next(game: &Game, fps: f64, started: Option<u64>) -> anyhow::Result<Self> {
        let (file, path) = super::keepsake::create_next("cast");
        let file = file.with_context(|| failure(&path))?;
        Self::begin(path, file, game, fps, started)
    }

    fn begin(
        path: PathBuf,
        file: File,
        game: &Game,
        fps: f64,
        started: Option<u64>,
    ) -> anyhow::Result<Self> {
        let (cast, header) = Cast::new(game.size(), Duration::from_secs_f64(1.0 / fps), started);
        let mut recorder = Self { path, file, length: 0, cast };
        recorder.write(&header)?;
        Ok(recorder)
    }

    pub(super) fn frame(&mut self, time: Duration, game: &mut Game) -> anyhow::Result<()> {
        let depth = game.settings().colors;
        let lines = self.cast.frame(time, game.draw(|_| ()), depth);
        self.write(&lines)
    }

    pub(super) fn marker(&mut self, time: Duration, label: &str) -> anyhow::Result<()> {
        self.write(&Cast::marker(time, label))
    }

    /// Ends the recording, and says where it is.
    pub(super) fn finish(mut self, time: Duration) -> anyhow::Result<PathBuf> {
        self.write(&self.cast.end(time))?;
        Ok(self.path)
    }

    fn write(&mut self, lines: &str) -> anyhow::Result<()> {
        if let Err(error) = self.file.write_all(lines.as_bytes()) {
            // A full disk takes half a line. What is not a plain file cannot be mended, and need not be.
            let _ = self.file.set_len(self.length);
            return Err(error).with_context(|| failure(&self.path));
        }
        self.length += lines.len() as u64;
        Ok(())
    }
}

fn failure(path: &Path) -> String {
    format!("cannot record to {path:?}")
}
