//! Tracks: a ship's state over time, for replays.
//!
//! A track stores results and not inputs, so it survives changes to the physics and can be sought at
//! once. It is a list of [`Chunk`]s, each of which holds about two seconds and needs no other.
//!
//! A track's clock counts the real ticks in which the flight ran. So a pause takes no time, and warp
//! plays as fast as it was watched.

mod chunk;
mod company;
mod file_format;
mod frame_locator;
mod ghost;
mod motion;
mod reader;
mod recorder;
mod sample_selection;

use std::collections::VecDeque;
use std::ops::Range;

use crate::flight::TICKS_PER_SECOND;
pub(crate) use chunk::Chunk;
pub(crate) use company::{Company, NearShip};
pub(crate) use file_format::{
    FILE_HEADER, MAX_FILE_BYTES, ParsedTrack, TrackError, file_block, parse_file,
};
pub(crate) use ghost::Ghost;
pub(crate) use reader::{Moment, TrackReader};
pub(crate) use recorder::{Observation, Recorder};

/// The recorder keeps at least this much.
const RECENT_TICKS: u64 = 30 * 60 * TICKS_PER_SECOND as u64;
/// The recorder keeps at most this many bytes, even if that is under 30 minutes. It takes a script that jumps or
/// retargets in every tick to reach it, or wild flying among several other ships.
const MAX_RECENT_BYTES: usize = 4 << 20;

/// A game that is shorter than this, such as a glance at who is on a server, does not push out the track of an earlier one.
pub(crate) const MIN_FLIGHT_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;

/// Cloning is cheap, because the chunks' bytes are shared.
#[derive(Clone, Default)]
pub(crate) struct Track {
    entries: VecDeque<Entry>,
    bytes: usize,
}

/// A chunk, with its place on the track's clock.
#[derive(Clone)]
struct Entry {
    chunk: Chunk,
    start: u64,
    /// When the ship last jumped, as it does when it replaces a wreck.
    last_cut: u64,
}

impl Track {
    pub(crate) fn push(&mut self, chunk: Chunk) {
        let start = self.end();
        let previous = self.entries.back().filter(|_| !chunk.follows_cut);
        let last_cut = previous.map_or(start, |entry| entry.last_cut);
        self.bytes += chunk.bytes.len();
        self.entries.push_back(Entry { chunk, start, last_cut });
    }

    /// Drops the chunks that a recorder need not keep. The clock of the rest stays as it is.
    pub(crate) fn keep_recent(&mut self) {
        while self.entries.get(1).is_some_and(|second| {
            self.end() - second.start >= RECENT_TICKS || self.bytes > MAX_RECENT_BYTES
        }) {
            self.bytes -= self.entries.pop_front().map_or(0, |entry| entry.chunk.bytes.len());
        }
    }

    pub(crate) fn start(&self) -> u64 {
        self.entries.front().map_or(0, |entry| entry.start)
    }

    pub(crate) fn end(&self) -> u64 {
        self.entries.back().map_or(0, |entry| entry.start + entry.chunk.ticks)
    }

    /// The chunks that show any of these ticks.
    pub(crate) fn chunks(&self, ticks: Range<u64>) -> impl Iterator<Item = &Chunk> {
        let overlaps = move |entry: &&Entry| {
            entry.start < ticks.end && entry.start + entry.chunk.ticks > ticks.start
        };
        self.entries.iter().filter(overlaps).map(|entry| &entry.chunk)
    }

    /// The whole track as a file.
    pub(crate) fn to_file(&self) -> Vec<u8> {
        FILE_HEADER.iter().copied().chain(self.chunks(0..u64::MAX).flat_map(file_block)).collect()
    }

    /// The index of the entry that shows a tick. At a cut, that is the one after it.
    fn index_at(&self, tick: f64) -> usize {
        self.entries.partition_point(|entry| entry.start as f64 <= tick).saturating_sub(1)
    }
}

/// Whether a recorder could have written this text.
fn is_plain(text: &str) -> bool {
    const MAX_BYTES: usize = 1000;
    text.len() <= MAX_BYTES && !text.contains(char::is_control)
}

#[cfg(test)]
mod tests;
