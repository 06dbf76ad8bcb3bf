//! Writes the track of live play as it is flown, on a thread of its own: to the file that keeps the last
//! flight, and to any file that `--track` names. What a full disk refuses is kept, and written once there is room.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Context;

use super::track_file::{TrackFile, read_track};
use crate::track::{Chunk, MIN_FLIGHT_TICKS, Track, TrackError};

/// At this size, the last flight's file is rewritten with only its last 30 minutes.
const MAX_LAST_FLIGHT_BYTES: u64 = 6 << 20;
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct LiveTracks {
    chunks: Sender<Chunk>,
    warnings: Receiver<String>,
    thread: JoinHandle<TrackWriter>,
}

impl LiveTracks {
    /// This fails at once if the `named` file cannot be made.
    pub(crate) fn start(last_flight: PathBuf, named: Option<&Path>) -> anyhow::Result<Self> {
        let named = named.map(TrackFile::create).transpose()?;
        let writer = TrackWriter {
            named: named.map(|file| NamedTrack { file, unwritten: VecDeque::new() }),
            last_flight: LastFlight {
                path: last_flight,
                recent: Track::default(),
                file: None,
                written_ticks: 0,
            },
        };
        let ((chunks, queue), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let thread = std::thread::Builder::new()
            .name("tracks".into())
            .spawn(move || writer.run(&queue, &warn))?;
        Ok(Self { chunks, warnings, thread })
    }

    pub(crate) fn append(&self, chunk: Chunk) {
        // The thread ends only if it has panicked, which has already been reported.
        let _ = self.chunks.send(chunk);
    }

    /// What the player should be told since the last call.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }

    /// Makes a last attempt to write everything.
    pub(crate) fn finish(self) -> anyhow::Result<()> {
        drop(self.chunks);
        let TrackWriter { mut named, mut last_flight } =
            self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let outcome =
            named.as_mut().map_or(Ok(()), NamedTrack::catch_up).and(last_flight.catch_up());
        if let Some(named) = named {
            named.file.say_if_continued();
        }
        outcome
    }
}

struct TrackWriter {
    named: Option<NamedTrack>,
    last_flight: LastFlight,
}

impl TrackWriter {
    fn run(mut self, queue: &Receiver<Chunk>, warn: &Sender<String>) -> Self {
        let mut was_behind = false;
        loop {
            match queue.recv_timeout(RETRY_INTERVAL) {
                Ok(chunk) => {
                    if let Some(named) = &mut self.named {
                        named.unwritten.push_back(chunk.clone());
                    }
                    self.last_flight.recent.push(chunk);
                    self.last_flight.recent.keep_recent();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self,
            }
            let failure = self.named.as_mut().and_then(|named| named.catch_up().err());
            if let Some(error) = failure.as_ref().filter(|_| !was_behind) {
                let _ = warn.send(format!("The track waits to be written: {}", error.root_cause()));
            }
            was_behind = failure.is_some();
            // The logbook is on the same disk, and has told the player of any trouble with that.
            let _ = self.last_flight.catch_up();
        }
    }
}

struct NamedTrack {
    file: TrackFile,
    unwritten: VecDeque<Chunk>,
}

impl NamedTrack {
    fn catch_up(&mut self) -> anyhow::Result<()> {
        while let Some(chunk) = self.unwritten.front() {
            self.file.append(chunk)?;
            self.unwritten.pop_front();
        }
        if self.file.is_empty() { Ok(()) } else { self.file.publish() }
    }
}

struct LastFlight {
    path: PathBuf,
    recent: Track,
    /// `None` until there is a chunk to put in it. If a newer game moves the file aside, it goes on growing there.
    file: Option<TrackFile>,
    /// Where the file ends, on the clock of `recent`.
    written_ticks: u64,
}

impl LastFlight {
    fn catch_up(&mut self) -> anyhow::Result<()> {
        let (start, end) = (self.recent.start(), self.recent.end());
        match &mut self.file {
            _ if self.written_ticks == end => {}
            Some(file) if file.length() < MAX_LAST_FLIGHT_BYTES && self.written_ticks >= start => {
                for chunk in self.recent.chunks(self.written_ticks..end) {
                    file.append(chunk)?;
                    self.written_ticks += chunk.ticks();
                }
            }
            // A newer game has put its own file at the path.
            Some(file) if self.path.metadata().is_ok_and(|found| found.len() != file.length()) => {}
            _ => self.write_afresh()?,
        }
        Ok(())
    }

    /// No old file is touched until the new one is whole.
    fn write_afresh(&mut self) -> anyhow::Result<()> {
        let mut file = TrackFile::create(&self.path)?;
        self.recent.chunks(0..u64::MAX).try_for_each(|chunk| file.append(chunk))?;
        if self.file.is_none() {
            self.keep_previous_flight()?;
        }
        file.publish()?;
        (self.file, self.written_ticks) = (Some(file), self.recent.end());
        Ok(())
    }

    /// Moves the last game's track aside, unless it is only a few seconds long.
    fn keep_previous_flight(&self) -> anyhow::Result<()> {
        let is_short = match read_track(&self.path) {
            Ok((track, _)) => track.end() < MIN_FLIGHT_TICKS,
            Err(error) => error.downcast_ref() == Some(&TrackError::Empty),
        };
        if is_short || !self.path.is_file() {
            return Ok(());
        }
        let previous = self.path.with_file_name("previous-flight.track");
        std::fs::rename(&self.path, &previous)
            .with_context(|| format!("cannot keep the last track as {previous:?}"))
    }
}
