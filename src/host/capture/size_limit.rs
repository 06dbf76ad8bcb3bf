//! Keeps a cast or a GIF within a size. A rehearsal finds how much the picture changes at each moment, and the bytes are shared out by that.

use std::time::Duration;

use anyhow::ensure;
use indicatif::DecimalBytes;

use crate::flight::TICKS_PER_SECOND;
use crate::game::Game;
use crate::term::{Budget, Encoder, Quality};

/// A rehearsal looks at the flight this many times a second.
const LOOKS_PER_SECOND: u32 = 5;

/// The bytes that a flight's picture would take up to each look, with no limit.
#[derive(Clone)]
pub(crate) struct ChangeProfile(Vec<f64>);

pub(super) struct SizeLimit {
    max_bytes: f64,
    changes: ChangeProfile,
    spent: f64,
    /// The first frame paints every cell, so it is paid for before the rest is shared out.
    first_frame: Option<f64>,
    /// Whether something has been refused. All that follows builds on that, and is refused too.
    is_full: bool,
}

impl ChangeProfile {
    /// Plays a game that is showing a clip to the clip's end, or for as long as that `is_wanted`.
    pub(crate) fn of_clip(mut game: Game, is_wanted: impl Fn() -> bool) -> Self {
        Self::rehearse(&mut game, |game| {
            game.tick();
            game.is_on_camera() && is_wanted()
        })
    }

    /// `film_tick` runs the game to its next tick that is filmed, and returns whether there was one.
    pub(crate) fn rehearse(game: &mut Game, mut film_tick: impl FnMut(&mut Game) -> bool) -> Self {
        /// Even a still picture gets a little, so that a change between two looks does not wait.
        const LEAST_PER_CELL: f64 = 0.5;
        let (mut encoder, mut totals, mut ticks) = (Encoder::default(), vec![0.0], 0_u32);
        game.stop_recorder();
        while film_tick(game) {
            if ticks.is_multiple_of(TICKS_PER_SECOND / LOOKS_PER_SECOND) {
                let (screen, mut bytes) = (game.draw_for_recording(), Vec::new());
                encoder.encode(
                    screen,
                    Budget { bytes: 1 << 24, quality: Quality::Lean },
                    &mut bytes,
                );
                totals.push(
                    totals[totals.len() - 1]
                        + bytes.len() as f64
                        + LEAST_PER_CELL * screen.cells.len() as f64,
                );
            }
            ticks += 1;
        }
        Self(totals)
    }

    fn seconds(&self) -> f64 {
        (self.0.len() - 1).max(1) as f64 / f64::from(LOOKS_PER_SECOND)
    }

    /// The share of it that comes before a time.
    fn share_before(&self, time: Duration) -> f64 {
        let (look, total) =
            (time.as_secs_f64() * f64::from(LOOKS_PER_SECOND), self.0[self.0.len() - 1]);
        match self.0.get(look as usize..look as usize + 2) {
            Some(&[before, after]) => (before + (after - before) * look.fract()) / total,
            _ => 1.0,
        }
    }
}

impl SizeLimit {
    /// The bytes that are kept for a file's last record.
    const ENDING: f64 = 100.0;
    /// A frame may overrun its share, since text is always exact. This share of the file is held back for that.
    const MARGIN: f64 = 0.02;

    pub(super) fn new(max_bytes: u64, changes: ChangeProfile) -> Self {
        Self { max_bytes: max_bytes as f64, changes, spent: 0.0, first_frame: None, is_full: false }
    }

    /// In bytes a second, over the whole file.
    pub(super) fn mean_rate(&self) -> f64 {
        self.max_bytes / self.changes.seconds()
    }

    /// In bytes a second, around a time.
    pub(super) fn rate_at(&self, time: Duration) -> f64 {
        let window = Duration::from_secs(1);
        let start = time.saturating_sub(window / 2);
        self.max_bytes
            * (self.changes.share_before(start + window) - self.changes.share_before(start))
    }

    /// The bytes that may be written for a frame that lasts up to a time. It is negative if the file is ahead of its share.
    pub(super) fn credit(&self, until: Duration) -> f64 {
        let Some(first) = self.first_frame else { return self.max_bytes / 4.0 };
        first + (self.max_bytes * (1.0 - Self::MARGIN) - first) * self.changes.share_before(until)
            - self.spent
    }

    /// Counts bytes that are to be written, and returns whether they fit.
    pub(super) fn admit(&mut self, bytes: usize) -> bool {
        self.is_full |= self.spent + bytes as f64 + Self::ENDING > self.max_bytes;
        self.spent += if self.is_full { 0.0 } else { bytes as f64 };
        !self.is_full
    }

    /// The same for a frame. It fails if there is no room even for the first.
    pub(super) fn admit_frame(&mut self, bytes: usize) -> anyhow::Result<bool> {
        let fits = self.admit(bytes);
        ensure!(
            fits || self.first_frame.is_some(),
            "--max-size is too small, since the first frame takes {}",
            DecimalBytes(bytes as u64)
        );
        self.first_frame.get_or_insert(self.spent);
        Ok(fits)
    }
}
