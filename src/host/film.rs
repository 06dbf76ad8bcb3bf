//! The footage of a headless flight: an asciicast, numbered pictures, sound. Its clock is a count
//! of ticks, so the same flight gives the same bytes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::cli::Footage;
use super::picture;
use super::recorder::Recorder;
use super::soundtrack::Soundtrack;
use crate::flight::TICKS_PER_SECOND;
use crate::game::Game;

/// The first failure ends the footage, and is kept for [`Film::finish`].
pub(super) struct Film {
    reel: anyhow::Result<Reel>,
}

struct Reel {
    recorder: Option<Recorder>,
    folder: Option<PathBuf>,
    soundtrack: Option<Soundtrack>,
    fps: f64,
    ticks: u64,
    frames: u64,
}

impl Film {
    pub(super) fn new(footage: &Footage, game: &Game) -> Self {
        let make = |folder: &Path| {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {folder:?}"))
        };
        let (fps, folder) = (footage.fps.unwrap_or(super::RECORDING_FPS), footage.frames.clone());
        let reel = folder.as_deref().map(make).transpose().and_then(|_| {
            let recorder =
                footage.cast.as_deref().map(|path| Recorder::create(path, game, fps, None));
            let soundtrack = footage.wav.as_deref().map(Soundtrack::create).transpose()?;
            Ok(Reel {
                recorder: recorder.transpose()?,
                folder,
                soundtrack,
                fps,
                ticks: 0,
                frames: 0,
            })
        });
        Self { reel }
    }

    pub(super) fn is_rolling(&self) -> bool {
        self.reel.as_ref().is_ok_and(|reel| {
            reel.recorder.is_some() || reel.folder.is_some() || reel.soundtrack.is_some()
        })
    }

    /// Takes the frames that fall within the tick just flown.
    pub(super) fn tick(&mut self, game: &mut Game) {
        self.attempt(|reel| {
            reel.ticks += 1;
            while reel.frames as f64 * f64::from(TICKS_PER_SECOND) < reel.ticks as f64 * reel.fps {
                reel.shoot(game)?;
            }
            reel.soundtrack.as_mut().map_or(Ok(()), |soundtrack| soundtrack.tick(game.soundscape()))
        });
    }

    pub(super) fn mark(&mut self, label: &str) {
        self.attempt(|reel| {
            let time = reel.time();
            reel.recorder.as_mut().map_or(Ok(()), |recorder| recorder.marker(time, label))
        });
    }

    pub(super) fn finish(self) -> anyhow::Result<()> {
        let reel = self.reel?;
        let time = reel.time();
        reel.soundtrack.map(Soundtrack::finish).transpose()?;
        reel.recorder.map_or(Ok(()), |recorder| recorder.finish(time).map(drop))
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Reel) -> anyhow::Result<()>) {
        if let Ok(Err(error)) = self.reel.as_mut().map(work) {
            self.reel = Err(error);
        }
    }
}

impl Reel {
    fn shoot(&mut self, game: &mut Game) -> anyhow::Result<()> {
        let time = self.time();
        if let Some(recorder) = &mut self.recorder {
            recorder.frame(time, game)?;
        }
        if let Some(folder) = &self.folder {
            let frame = game.photograph().context("the --size is too small for a view")?;
            picture::save(&frame, 1, &folder.join(format!("{:06}.png", self.frames)))?;
        }
        self.frames += 1;
        Ok(())
    }

    /// That of the next frame.
    fn time(&self) -> Duration {
        Duration::from_secs_f64(self.frames as f64 / self.fps)
    }
}
