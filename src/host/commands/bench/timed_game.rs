//! A game that times each stage of its frames, and times ratatui's backend on the same cells.

use std::io;
use std::time::{Duration, Instant};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color as RatatuiColor;

use crate::flight::Flight;
use crate::game::{Game, Window};
use crate::host::cli::BenchArgs;
use crate::places::Place;
use crate::settings::Settings;
use crate::term::{Budget, Color, Encoder, Input, Key, KeyEventType, Quality, Screen};

pub(super) struct TimedGame {
    pub(super) game: Game,
    encoder: Encoder,
    bytes: Vec<u8>,
    /// The cells that ratatui's backend was last given.
    ratatui_screen: Buffer,
    pub(super) frames: Vec<FrameTiming>,
}

pub(super) struct FrameTiming {
    /// The time of each stage, in order: ticks, scene, cells, panels and bytes.
    pub(super) stages: Vec<Duration>,
    /// The time that ratatui's backend took to write the same cells.
    pub(super) ratatui_time: Duration,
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
        run.frame(Duration::ZERO)?;
        run.frames[0].stages[0] += setting_up;
        Ok(run)
    }

    pub(super) fn new(flight: Flight, args: &BenchArgs) -> Self {
        let size = args.display.size;
        Self {
            game: Game::new(
                flight,
                args.display.apply_to(Settings::STANDARD),
                Window::new(size, None),
            ),
            encoder: Encoder::default(),
            bytes: Vec::new(),
            ratatui_screen: Buffer::empty(Rect::new(0, 0, size.width, size.height)),
            frames: Vec::new(),
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        self.game.input(Input::Key(key, KeyEventType::Press));
    }

    pub(super) fn frame(&mut self, elapsed: Duration) -> io::Result<()> {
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
        let (byte_count, next) =
            (self.bytes.len(), to_ratatui_buffer(screen, self.ratatui_screen.area));

        self.bytes.clear();
        let started = Instant::now();
        CrosstermBackend::new(&mut self.bytes).draw(self.ratatui_screen.diff(&next).into_iter())?;
        let stages = stage_ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
        self.frames.push(FrameTiming { stages, ratatui_time: started.elapsed(), byte_count });
        self.ratatui_screen = next;
        Ok(())
    }
}

pub(super) fn to_ratatui_buffer(screen: &Screen, area: Rect) -> Buffer {
    let color = |color| match color {
        Color::Default => RatatuiColor::Reset,
        Color::Indexed(index) => RatatuiColor::Indexed(index),
        Color::Rgb([red, green, blue]) => RatatuiColor::Rgb(red, green, blue),
    };
    let mut buffer = Buffer::empty(area);
    for (theirs, ours) in buffer.content.iter_mut().zip(&screen.cells) {
        theirs.set_char(ours.glyph).set_fg(color(ours.foreground)).set_bg(color(ours.background));
    }
    buffer
}
