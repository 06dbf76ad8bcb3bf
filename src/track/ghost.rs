//! A ghost: one finished run along a course, kept as a track, for a later run to race against.

use super::chunk::Event;
use super::{Entry, Track, TrackReader, parse_file};
use crate::flight::Flight;
use crate::universe::{Course, CourseId};

pub(crate) struct Ghost {
    reader: TrackReader,
    pub(crate) seed: u64,
    pub(crate) course: CourseId,
    /// The time at each gate, in ticks.
    splits: Vec<u32>,
    /// The tick of flight at which the track starts.
    first_tick: u64,
}

impl Ghost {
    /// The fastest finished run on the course that a track finished last.
    pub(crate) fn best_in(track: &Track) -> Option<Self> {
        let entries = Vec::from_iter(&track.entries);
        let ghosts: Vec<Self> =
            entries.chunk_by(|_, next| !next.chunk.follows_cut).filter_map(Self::of_run).collect();
        let course = ghosts.last().map(|ghost| (ghost.seed, ghost.course))?;
        ghosts
            .into_iter()
            .filter(|ghost| (ghost.seed, ghost.course) == course)
            .min_by_key(Self::ticks)
    }

    /// The run since the track's last cut, if that has finished.
    pub(crate) fn latest_in(track: &Track) -> Option<Self> {
        let cut = track.entries.back()?.last_cut;
        Self::of_run(&Vec::from_iter(track.entries.iter().filter(|entry| entry.start >= cut)))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::best_in(&parse_file(bytes).ok()?.track)
    }

    fn of_run(entries: &[&Entry]) -> Option<Self> {
        let (mut track, mut splits, mut course) = (Track::default(), Vec::new(), None);
        for entry in entries {
            track.push(entry.chunk.clone());
            for (_, event) in entry.chunk.contents().events {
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
            first_tick: first.samples[0].flight_ticks,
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

    /// The ghost's ship at a tick of flight, unless its run has ended. Every run starts at the same time of day,
    /// so the two ships share one clock.
    pub(crate) fn flight_at(&mut self, flight_tick: u64) -> Option<Flight> {
        let tick =
            flight_tick.checked_sub(self.first_tick).filter(|&tick| tick < self.track().end())?;
        Some(self.reader.flight_at(tick as f64))
    }
}
