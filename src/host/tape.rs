//! Recording live play. It has its own frames, so a slow terminal does not show in it, and whatever
//! goes wrong with it, the flight goes on.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::RECORDING_FPS;
use super::recorder::Recorder;
use crate::game::Game;

/// Times are from the start of play.
pub(super) struct Tape {
    fps: f64,
    /// With the time at which it began.
    recorder: Option<(Recorder, Duration)>,
    next_frame: Duration,
    /// What to tell the player once the terminal is theirs again.
    saved: Vec<PathBuf>,
    failure: Option<anyhow::Error>,
}

impl Tape {
    /// It records no faster than the game is shown.
    pub(super) fn new(fps: f64) -> Self {
        Self {
            fps: fps.min(RECORDING_FPS),
            recorder: None,
            next_frame: Duration::ZERO,
            saved: Vec::new(),
            failure: None,
        }
    }

    /// To this path, or else to a new file.
    pub(super) fn start(&mut self, path: Option<&Path>, game: &mut Game, now: Duration) {
        let started = SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_secs());
        let recorder = match path {
            Some(path) => Recorder::create(path, game, self.fps, started),
            None => Recorder::create_next(game, self.fps, started),
        };
        self.recorder = self.unless_failed(recorder, game).map(|recorder| (recorder, now));
        self.next_frame = now;
        game.set_recording(self.recorder.is_some());
    }

    pub(super) fn toggle(&mut self, game: &mut Game, now: Duration) {
        let Some((recorder, began)) = self.recorder.take() else {
            return self.start(None, game, now);
        };
        game.set_recording(false);
        if let Some(path) = self.unless_failed(recorder.finish(now - began), game) {
            game.tell(&format!("Recorded {path:?}"));
            self.saved.push(path);
        }
    }

    /// Records a frame if one is due, and says when the next is.
    pub(super) fn roll(&mut self, game: &mut Game, now: Duration) -> Duration {
        let Some((recorder, began)) = &mut self.recorder else { return Duration::MAX };
        if now >= self.next_frame {
            self.next_frame = (self.next_frame + Duration::from_secs_f64(1.0 / self.fps)).max(now);
            let written = recorder.frame(now - *began, game);
            self.unless_failed(written, game);
        }
        self.next_frame
    }

    pub(super) fn mark(&mut self, label: &str, game: &mut Game, now: Duration) {
        if let Some((recorder, began)) = &mut self.recorder {
            let written = recorder.marker(now - *began, label);
            self.unless_failed(written, game);
        }
    }

    /// Ends any recording, and lists them all on standard error. A failure in any is a failure.
    pub(super) fn finish(mut self, now: Duration) -> anyhow::Result<()> {
        let last = self.recorder.map(|(recorder, began)| recorder.finish(now - began)).transpose();
        self.saved.extend(last.as_ref().ok().and_then(Option::clone));
        for path in &self.saved {
            let _ = writeln!(io::stderr(), "Recorded {path:?}; `asciinema play` shows it.");
        }
        self.failure.map_or(last.map(drop), Err)
    }

    fn unless_failed<T>(&mut self, outcome: anyhow::Result<T>, game: &mut Game) -> Option<T> {
        let failure = match outcome {
            Ok(value) => return Some(value),
            Err(failure) => failure,
        };
        game.tell(&format!("Not recording: {}", failure.root_cause()));
        game.set_recording(false);
        (self.recorder, self.failure) = (None, Some(failure));
        None
    }
}
