//! Records live play as an asciicast. The recording draws its own frames, so a slow terminal does
//! not affect it. If recording fails, the game carries on.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::cast_file::{CastFile, DEFAULT_RECORDING_FPS};
use crate::game::Game;

/// The recordings of one game. Every `Duration` counts from the start of play.
pub(crate) struct LiveRecording {
    fps: f64,
    /// The recording in progress, and the time at which it started.
    current: Option<(CastFile, Duration)>,
    next_frame: Duration,
    /// The finished recordings, which are listed once the terminal has been restored.
    saved: Vec<PathBuf>,
    failure: Option<anyhow::Error>,
}

impl LiveRecording {
    /// `fps` is the game's frame rate, which the recording never exceeds.
    pub(crate) fn new(fps: f64) -> Self {
        Self {
            fps: fps.min(DEFAULT_RECORDING_FPS),
            current: None,
            next_frame: Duration::ZERO,
            saved: Vec::new(),
            failure: None,
        }
    }

    /// Starts recording to `path`, or to a new numbered file if there is none.
    pub(crate) fn start(&mut self, path: Option<&Path>, game: &mut Game, now: Duration) {
        let unix_time = SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_secs());
        let file = match path {
            Some(path) => CastFile::create(path, game, self.fps, unix_time),
            None => CastFile::create_numbered(game, self.fps, unix_time),
        };
        self.current = self.stop_on_error(file, game).map(|file| (file, now));
        self.next_frame = now;
        game.set_recording(self.current.is_some());
    }

    pub(crate) fn toggle(&mut self, game: &mut Game, now: Duration) {
        let Some((file, started)) = self.current.take() else {
            return self.start(None, game, now);
        };
        game.set_recording(false);
        if let Some(path) = self.stop_on_error(file.finish(now - started), game) {
            game.say(&format!("Recorded {path:?}"));
            self.saved.push(path);
        }
    }

    /// Records a frame if one is due, and returns the time of the next.
    pub(crate) fn record_frame(&mut self, game: &mut Game, now: Duration) -> Duration {
        let Some((file, started)) = &mut self.current else { return Duration::MAX };
        if now >= self.next_frame {
            self.next_frame = (self.next_frame + Duration::from_secs_f64(1.0 / self.fps)).max(now);
            let written = file.write_frame(now - *started, game).and_then(|()| file.publish());
            self.stop_on_error(written, game);
        }
        self.next_frame
    }

    pub(crate) fn add_marker(&mut self, label: &str, game: &mut Game, now: Duration) {
        if let Some((file, started)) = &mut self.current {
            let written = file.write_marker(now - *started, label);
            self.stop_on_error(written, game);
        }
    }

    /// Ends any recording in progress, and lists all the recordings on standard error. Returns an
    /// error if any of them failed.
    pub(crate) fn finish(mut self, now: Duration) -> anyhow::Result<()> {
        let last = self.current.map(|(file, started)| file.finish(now - started)).transpose();
        self.saved.extend(last.as_ref().ok().and_then(Option::clone));
        for path in &self.saved {
            let _ = writeln!(io::stderr(), "Recorded {path:?}; `asciinema play` shows it.");
        }
        self.failure.map_or(last.map(drop), Err)
    }

    /// On an error, stops recording, tells the player, and keeps the error for [`Self::finish`].
    fn stop_on_error<T>(&mut self, outcome: anyhow::Result<T>, game: &mut Game) -> Option<T> {
        let failure = match outcome {
            Ok(value) => return Some(value),
            Err(failure) => failure,
        };
        game.warn(&format!("Not recording: {}", failure.root_cause()));
        game.set_recording(false);
        (self.current, self.failure) = (None, Some(failure));
        None
    }
}
