//! A ghost: one finished run along a course, kept as a track, for a later run to race against.

use std::ops::Range;

use super::chunk::Event;
use super::{Entry, Track, TrackReader, parse_file};
use crate::flight::{Flight, Race};
use crate::universe::{Course, CourseId};

pub(crate) struct Ghost {
    reader: TrackReader,
    pub(crate) seed: u64,
    pub(crate) course: CourseId,
    /// The time at each gate, in ticks.
    splits: Vec<u32>,
    /// For each chunk, the tick of flight at which it starts and its ticks in the track. A recovery skips ticks of flight.
    chunk_times: Vec<(u64, Range<u64>)>,
}

impl Ghost {
    /// The fastest finished run on the course that a track finished last.
    pub(crate) fn best_in(track: &Track) -> Option<Self> {
        let entries = Vec::from_iter(&track.entries);
        let ghosts: Vec<Self> =
            entries.chunk_by(|_, next| !starts_a_run(next)).filter_map(Self::of_run).collect();
        let course = ghosts.last().map(|ghost| (ghost.seed, ghost.course))?;
        ghosts
            .into_iter()
            .filter(|ghost| (ghost.seed, ghost.course) == course)
            .min_by_key(Self::ticks)
    }

    /// The track's last run, if that has finished.
    pub(crate) fn latest_in(track: &Track) -> Option<Self> {
        let start = track.entries.iter().rposition(starts_a_run).unwrap_or(0);
        Self::of_run(&Vec::from_iter(track.entries.range(start..)))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::best_in(&parse_file(bytes).ok()?.track)
    }

    fn of_run(entries: &[&Entry]) -> Option<Self> {
        let (mut track, mut splits, mut course) = (Track::default(), Vec::new(), None);
        let mut chunk_times = Vec::new();
        for entry in entries {
            let (contents, start) = (entry.chunk.contents(), track.end());
            track.push(entry.chunk.clone());
            chunk_times.push((contents.samples[0].flight_ticks, start..track.end()));
            for (_, event) in contents.events {
                if let Event::Race(Some(progress)) = event
                    && usize::from(progress.passed) == splits.len() + 1
                {
                    splits.push(progress.split_ticks);
                    course = Some(progress.course);
                }
            }
            if splits.len() >= Course::GATES {
                break;
            }
        }
        let (course, first) =
            (course.filter(|_| splits.len() == Course::GATES)?, entries.first()?.chunk.contents());
        Some(Self {
            reader: TrackReader::new(track, None)?,
            seed: first.seed,
            course,
            splits,
            chunk_times,
        })
    }

    /// The run's whole time.
    pub(crate) fn ticks(&self) -> u32 {
        self.splits[Course::GATES - 1]
    }

    /// The time at which it had passed so many gates.
    pub(crate) fn split(&self, passed: u8) -> Option<u32> {
        self.splits.get(usize::from(passed).checked_sub(1)?).copied()
    }

    pub(crate) fn track(&self) -> &Track {
        self.reader.track()
    }

    /// The ghost's ship at a tick of flight, unless its run has ended or it is being put back at a gate. Every run starts at the same time of day,
    /// so the two ships share one clock.
    pub(crate) fn flight_at(&mut self, flight_tick: u64) -> Option<Flight> {
        let (start, ticks) = self.chunk_times.iter().rfind(|(start, _)| *start <= flight_tick)?;
        let tick = Some(ticks.start + flight_tick - start).filter(|tick| ticks.contains(tick))?;
        Some(self.reader.flight_at(tick as f64))
    }
}

/// Every cut does, except a recovery, after which the ship is on a course with its clock already running.
fn starts_a_run(entry: &Entry) -> bool {
    let is_recovery = || {
        let contents = entry.chunk.contents();
        contents.samples[0].flight_ticks > Race::START_TICK
            && contents
                .events
                .iter()
                .any(|(tick, event)| matches!((tick, event), (0, Event::Race(Some(_)))))
    };
    entry.chunk.follows_cut && !is_recovery()
}
