//! Measures one game's turns, for the operator's status and the metrics.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::metrics::Counters;
use crate::scene::Detail;

const PERIOD: Duration = Duration::from_secs(1);

/// How a game ran over the last second.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) fps: f64,
    /// How long its turns waited for a core, on average.
    pub(crate) delay_ms: f64,
    pub(crate) core_share: f64,
    pub(crate) bytes_per_s: f64,
    /// `full`, unless the server is shedding load.
    pub(crate) detail: String,
}

#[derive(Clone)]
pub(super) struct SharedPace(Arc<Mutex<Pace>>);

pub(super) struct Turn {
    pub(super) delay: Duration,
    pub(super) cost: Duration,
    pub(super) bytes: usize,
    pub(super) detail: Detail,
}

pub(super) struct PlayerMeter {
    pub(super) pace: SharedPace,
    counters: Counters,
    since: Instant,
    turns: Vec<Turn>,
}

impl SharedPace {
    pub(super) fn get(&self) -> Pace {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl PlayerMeter {
    pub(super) fn new(counters: Counters) -> Self {
        let pace = SharedPace(Arc::new(Mutex::new(Pace::of(&[], PERIOD))));
        Self { pace, counters, since: Instant::now(), turns: Vec::new() }
    }

    pub(super) fn note(&mut self, turn: Turn, now: Instant) {
        self.counters.turn_delay.observe(turn.delay.as_secs_f64());
        self.counters.frames.inc_by((turn.bytes > 0).into());
        self.counters.sent_bytes.inc_by(turn.bytes as u64);
        self.turns.push(turn);
        if now >= self.since + PERIOD {
            *self.pace.0.lock().unwrap_or_else(PoisonError::into_inner) =
                Pace::of(&self.turns, now - self.since);
            self.turns.clear();
            self.since = now;
        }
    }
}

impl Pace {
    fn of(turns: &[Turn], period: Duration) -> Self {
        let total = |part: fn(&Turn) -> f64| turns.iter().fold(0.0, |sum, turn| sum + part(turn));
        let seconds = period.as_secs_f64();
        Self {
            fps: total(|turn| (turn.bytes > 0).into()) / seconds,
            delay_ms: total(|turn| turn.delay.as_secs_f64() * 1e3) / turns.len().max(1) as f64,
            core_share: total(|turn| turn.cost.as_secs_f64()) / seconds,
            bytes_per_s: total(|turn| turn.bytes as f64) / seconds,
            detail: turns.last().map_or(Detail::Full, |turn| turn.detail).name().into(),
        }
    }
}
