//! A game that times each stage of its frames.

use std::time::{Duration, Instant};

use crate::flight::Flight;
use crate::game::Game;
use crate::host::cli::BenchArgs;
use crate::places::Place;
use crate::settings::Settings;
use crate::term::{Budget, Encoder, Input, Key, KeyEventType, Quality};

pub(super) struct TimedGame {
    pub(super) game: Game,
    encoder: Encoder,
    bytes: Vec<u8>,
    pub(super) frames: Vec<FrameTiming>,
}

pub(super) struct FrameTiming {
    /// The time of each stage, in order: ticks, scene, cells, panels and bytes.
    pub(super) stages: Vec<Duration>,
    pub(super) byte_count: usize,
}

impl FrameTiming {
    pub(super) fn total(&self) -> Duration {
        self.stages.iter().sum()
    }
}

impl TimedGame {
    /// Starts a game and draws its first frame. That frame's time includes the search for the
    /// place.
    pub(super) fn at(place: Place, args: &BenchArgs) -> anyhow::Result<Self> {
        let started = Instant::now();
        let mut run = Self::new(place.start(args.universe.seed())?, args);
        let setting_up = started.elapsed();
        run.frame(Duration::ZERO);
        run.frames[0].stages[0] += setting_up;
        Ok(run)
    }

    pub(super) fn new(flight: Flight, args: &BenchArgs) -> Self {
        Self {
            game: Game::new(
                flight,
                args.display.apply_to(Settings::STANDARD),
                args.display.window(),
            ),
            encoder: Encoder::default(),
            bytes: Vec::new(),
            frames: Vec::new(),
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        self.game.input(Input::Key(key, KeyEventType::Press));
    }

    pub(super) fn frame(&mut self, elapsed: Duration) {
        let mut stage_ends = vec![Instant::now()];
        self.game.advance(elapsed);
        stage_ends.push(Instant::now());
        let screen = self.game.draw(|_| stage_ends.push(Instant::now()));
        self.bytes.clear();
        self.encoder.encode(
            screen,
            Budget { bytes: usize::MAX, quality: Quality::Fine },
            &mut self.bytes,
        );
        stage_ends.push(Instant::now());
        let stages = stage_ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
        self.frames.push(FrameTiming { stages, byte_count: self.bytes.len() });
    }
}
