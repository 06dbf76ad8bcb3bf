//! Writes the track of live play as it is flown, on a thread of its own: to the file that keeps the last
//! flight, and to any file that `--track` names.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use super::track_file::TrackFile;
use crate::track::{Chunk, Track};

/// At this size, the last flight's file is rewritten with only its last 30 minutes.
const MAX_LAST_FLIGHT_BYTES: u64 = 6 << 20;

pub(crate) struct LiveTracks {
    chunks: Sender<Chunk>,
    messages: Receiver<String>,
    /// Its result is that of the named file.
    thread: JoinHandle<anyhow::Result<()>>,
}

impl LiveTracks {
    /// This fails at once if the `named` file cannot be made.
    pub(crate) fn start(last_flight: PathBuf, named: Option<&Path>) -> anyhow::Result<Self> {
        let mut named = Ok(named.map(TrackFile::create).transpose()?);
        let ((chunks, queue), (tell, messages)) = (mpsc::channel::<Chunk>(), mpsc::channel());
        let work = move || {
            let mut last_flight =
                Some(LastFlight { path: last_flight, recent: Track::default(), file: None });
            for chunk in queue {
                if let Ok(Some(file)) = &mut named
                    && let Err(error) = file.append(&chunk).and_then(|()| file.publish())
                {
                    let _ = tell.send(format!("Not writing the track: {}", error.root_cause()));
                    named = Err(error);
                }
                // The logbook is on the same disk, and has told the player of any trouble with that.
                last_flight.take_if(|last_flight| !last_flight.append(chunk).unwrap_or(false));
            }
            named.map(drop)
        };
        let thread = std::thread::Builder::new().name("tracks".into()).spawn(work)?;
        Ok(Self { chunks, messages, thread })
    }

    pub(crate) fn append(&self, chunk: Chunk) {
        // The thread ends only if it has panicked, which has already been reported.
        let _ = self.chunks.send(chunk);
    }

    /// What the player should be told since the last call.
    pub(crate) fn messages(&self) -> impl Iterator<Item = String> {
        self.messages.try_iter()
    }

    /// Waits until everything has been written.
    pub(crate) fn finish(self) -> anyhow::Result<()> {
        drop(self.chunks);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct LastFlight {
    path: PathBuf,
    recent: Track,
    /// `None` until there is a chunk to put in it.
    file: Option<TrackFile>,
}

impl LastFlight {
    /// Returns `false` once a newer game has put its own file at the path.
    fn append(&mut self, chunk: Chunk) -> anyhow::Result<bool> {
        self.recent.push(chunk.clone());
        self.recent.keep_recent();
        match &mut self.file {
            Some(file) if self.path.metadata()?.len() != file.length() => return Ok(false),
            Some(file) if file.length() < MAX_LAST_FLIGHT_BYTES => file.append(&chunk)?,
            _ => {
                if self.file.is_none() {
                    self.keep_previous_flight();
                }
                let mut file = TrackFile::create(&self.path)?;
                self.recent.chunks(0..u64::MAX).try_for_each(|chunk| file.append(chunk))?;
                file.publish()?;
                self.file = Some(file);
            }
        }
        Ok(true)
    }

    /// Copies the last game's track aside, unless it is only a few seconds long.
    fn keep_previous_flight(&self) {
        const MIN_BYTES: u64 = 3000;
        if self.path.metadata().is_ok_and(|file| file.len() > MIN_BYTES) {
            // Failing to keep the old track is no reason to lose the new one.
            let _ = std::fs::copy(&self.path, self.path.with_file_name("previous-flight.track"));
        }
    }
}
