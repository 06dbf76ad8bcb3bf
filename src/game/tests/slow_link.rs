//! The game at the far end of a simulated link, seen through an independent terminal emulator.

use std::collections::VecDeque;

use super::*;
use crate::term::encoder::tests::Emulator;
use crate::term::encoder::{Appearance, psnr};
use crate::term::{AckSource, Budget, Encoder, FrameStream, PacingLimits, Quality};

const STEP: Duration = Duration::from_millis(1);
const ROUND_TRIP: Duration = Duration::from_millis(150);
/// Bytes a second.
const SLOW: f64 = 256e3 / 8.0;
const FAST: f64 = 20e6 / 8.0;
/// The window that an OpenSSH client grants.
const BUFFER: usize = 1 << 20;
const REMOTE: PacingLimits =
    PacingLimits { max_fps: 30.0, max_bytes_per_second: None, acks: AckSource::Terminal };

/// A game, a network link, and a player who keeps turning and nudges the throttle up and down.
struct LinkSimulation {
    game: Game,
    stream: FrameStream,
    terminal: Emulator,
    now: Duration,
    capacity: f64,
    /// The most that is added at random to a write's delay.
    jitter: Duration,
    rng: Rng,
    answers: bool,
    is_turning: bool,
    /// Writes in the buffer, and how much of the first has left.
    buffered: VecDeque<Vec<u8>>,
    drained: f64,
    /// What is in transit each way, with its time of arrival.
    down: VecDeque<(Duration, Vec<u8>)>,
    up: VecDeque<(Duration, Input)>,
    /// When the throttle was last nudged, if that has yet to show.
    nudged: Option<Duration>,
    is_open: bool,
}

#[derive(Debug, Default)]
struct LinkFigures {
    fps: f64,
    bytes_a_second: f64,
    slowest_key: Duration,
    most_buffered: usize,
}

impl LinkSimulation {
    fn new(place: &str, capacity: f64, limits: PacingLimits) -> Self {
        let game = game_at(place, 42);
        Self {
            terminal: Emulator::new(game.surface().window.cells()),
            game,
            stream: FrameStream::new(limits),
            now: Duration::ZERO,
            capacity,
            jitter: Duration::ZERO,
            rng: Rng::from_seed(1),
            answers: true,
            is_turning: true,
            buffered: VecDeque::new(),
            drained: 0.0,
            down: VecDeque::new(),
            up: VecDeque::new(),
            nudged: None,
            is_open: false,
        }
    }

    fn run(&mut self, seconds: f64) -> LinkFigures {
        let mut figures = LinkFigures::default();
        for _ in 0..(seconds / STEP.as_secs_f64()) as u32 {
            self.now += STEP;
            self.press_keys();
            self.serve();
            self.carry();
            figures.most_buffered = figures.most_buffered.max(self.backlog());
            while let Some((_, bytes)) = arrived(&mut self.down, self.now) {
                figures.bytes_a_second += bytes.len() as f64 / seconds;
                figures.fps += f64::from(bytes.starts_with(b"\x1b[?2026h")) / seconds;
                self.show(&bytes);
            }
            let waited = self.nudged.map(|nudged| self.now - nudged);
            figures.slowest_key = figures.slowest_key.max(waited.unwrap_or_default());
        }
        figures
    }

    fn press_keys(&mut self) {
        let mut press = |key| {
            self.up.push_back((self.now + ROUND_TRIP / 2, Input::Key(key, KeyEventType::Press)))
        };
        if self.now.as_millis().is_multiple_of(250) && self.is_turning {
            press(Key::Left);
        }
        if self.now.as_millis().is_multiple_of(613) && self.nudged.is_none() {
            press(Key::Char(if self.is_open { 'x' } else { 'w' }));
            (self.is_open, self.nudged) = (!self.is_open, Some(self.now));
        }
    }

    fn serve(&mut self) {
        self.game.advance(STEP);
        while let Some((_, input)) = arrived(&mut self.up, self.now) {
            match input {
                Input::Ack => self.stream.on_ack(self.now),
                key => _ = self.game.input(key),
            }
        }
        if self.backlog() < BUFFER {
            self.game.limits_mut().link_rate = self.stream.steady_rate();
            let bytes = self.stream.poll(
                self.game.surface().target_bytes(),
                || self.now,
                || self.game.draw(|_| ()),
            );
            self.buffered.extend((!bytes.is_empty()).then_some(bytes));
        }
    }

    fn carry(&mut self) {
        self.drained += self.capacity * STEP.as_secs_f64();
        while self.buffered.front().is_some_and(|bytes| bytes.len() as f64 <= self.drained) {
            let bytes = self.buffered.pop_front().unwrap();
            self.drained -= bytes.len() as f64;
            let jitter = self.jitter.mul_f64(self.rng.range(0.0..1.0));
            self.down.push_back((self.now + ROUND_TRIP / 2 + jitter, bytes));
        }
        self.drained *= f64::from(!self.buffered.is_empty());
    }

    fn show(&mut self, bytes: &[u8]) {
        self.terminal.feed(bytes);
        if self.answers && bytes.ends_with(b"\x1b[5n") {
            self.up.push_back((self.now + ROUND_TRIP / 2, Input::Ack));
        }
        let words = || self.terminal.text().split_whitespace().collect::<Vec<_>>().join(" ");
        self.nudged.take_if(|_| words().contains("Throttle 0%") != self.is_open);
    }

    fn backlog(&self) -> usize {
        self.buffered.iter().map(Vec::len).sum()
    }
}

fn arrived<T>(way: &mut VecDeque<(Duration, T)>, now: Duration) -> Option<(Duration, T)> {
    way.front().is_some_and(|(at, _)| *at <= now).then(|| way.pop_front())?
}

#[track_caller]
fn assert_feels_local(figures: &LinkFigures, min_fps: f64) {
    println!("{figures:?}");
    assert!(figures.slowest_key <= ROUND_TRIP + Duration::from_millis(200), "{figures:?}");
    assert!(figures.fps >= min_fps, "{figures:?}");
}

#[test]
fn on_a_slow_link_keys_show_promptly_at_fifteen_frames_a_second() {
    for place in ["orbit", "surface", "reef"] {
        let mut link = LinkSimulation::new(place, SLOW, REMOTE);
        link.run(1.5);
        let figures = link.run(8.0);
        assert_feels_local(&figures, 15.0);
        assert!(figures.bytes_a_second > SLOW / 2.0, "the link goes unused");
    }
}

#[test]
fn jitter_is_not_taken_for_slowness() {
    for (capacity, min_fps) in [(SLOW, 15.0), (FAST, 28.0)] {
        let mut link = LinkSimulation {
            jitter: Duration::from_millis(60),
            ..LinkSimulation::new("surface", capacity, REMOTE)
        };
        link.run(3.0);
        let mut figures = link.run(10.0);
        figures.slowest_key -= link.jitter;
        assert_feels_local(&figures, min_fps);
        assert!(figures.bytes_a_second > SLOW / 2.0, "{figures:?}");
    }
}

#[test]
fn it_follows_the_link_down_and_back_up() {
    let mut link = LinkSimulation::new("belt", FAST, REMOTE);
    link.run(1.5);
    let before = link.run(2.0);
    assert_feels_local(&before, 28.0);
    link.capacity = SLOW;
    let shock = link.run(3.0);
    assert!(shock.slowest_key < Duration::from_secs(2), "{shock:?}");
    assert_feels_local(&link.run(4.0), 15.0);
    link.capacity = FAST;
    link.run(2.0);
    let after = link.run(2.0);
    assert_feels_local(&after, 28.0);
    assert!(after.bytes_a_second > 1.5 * SLOW, "{after:?}");
}

#[test]
fn the_size_of_the_view_follows_the_link_and_not_the_motion() {
    let mut link = LinkSimulation::new("surface", SLOW, REMOTE);
    link.game.resize(Window::new(Size::new(120, 35), None));
    link.terminal.resize(link.game.surface().window.cells());
    let cells = |link: &LinkSimulation| link.game.surface().layout().unwrap().view.area();
    let full = cells(&link);
    link.run(4.0);
    let reduced = cells(&link);
    assert!(
        (900..full / 2).contains(&reduced) && link.terminal.text().contains("slow link"),
        "{reduced}"
    );
    for is_turning in [false, false, true] {
        link.is_turning = is_turning;
        assert_feels_local(&link.run(3.0), 0.0);
        assert_eq!(cells(&link), reduced);
    }
    link.capacity = FAST;
    link.run(9.0);
    assert!(cells(&link) == full && !link.terminal.text().contains("slow link"));
}

#[test]
fn a_stall_queues_little_and_is_soon_over() {
    let mut link = LinkSimulation::new("belt", SLOW, REMOTE);
    link.run(3.0);
    link.capacity = 0.0;
    let stalled = link.run(200.0);
    assert!(stalled.most_buffered < SLOW as usize / 2, "{stalled:?}");
    link.capacity = SLOW;
    link.run(3.0);
    assert_feels_local(&link.run(4.0), 15.0);
}

#[test]
fn the_frame_rate_recovers_after_acks_are_lost() {
    let mut link = LinkSimulation::new("belt", FAST, REMOTE);
    link.run(2.0);
    link.answers = false;
    link.run(200.0);
    link.answers = true;
    link.run(3.0);
    assert_feels_local(&link.run(2.0), 28.0);
}

#[test]
fn a_terminal_that_never_answers_plays_well_and_a_cap_is_kept() {
    let mut link = LinkSimulation { answers: false, ..LinkSimulation::new("belt", FAST, REMOTE) };
    link.run(1.5);
    assert_feels_local(&link.run(6.0), 28.0);
    for answers in [false, true] {
        let capacity = if answers { FAST } else { SLOW };
        let mut link = LinkSimulation {
            answers,
            ..LinkSimulation::new(
                "belt",
                capacity,
                PacingLimits { max_bytes_per_second: Some(25e3), ..REMOTE },
            )
        };
        link.run(1.5);
        let figures = link.run(4.0);
        assert_feels_local(&figures, 15.0);
        assert!(figures.bytes_a_second < 25e3 * 1.02, "{figures:?}");
    }
}

#[test]
fn the_terminal_keeps_up_through_resizes_and_every_mode_and_is_exact_at_rest() {
    let budget = Budget { bytes: 6000, quality: Quality::Lean };
    let mut game = game_at("surface", 7);
    let (mut terminal, mut encoder) =
        (Emulator::new(game.surface().window.cells()), Encoder::default());
    let sizes = [(80, 24), (100, 30), (41, 13), (30, 8), (79, 24)];
    for (step, key) in "wgkvmg?kgm?ikgvk".chars().enumerate() {
        let (columns, rows) = sizes[step / 2 % sizes.len()];
        game.resize(Window::new(Size::new(columns, rows), None));
        terminal.resize(game.surface().window.cells());
        game.key_event(Key::Char(key), KeyEventType::Press);
        for _ in 0..10 {
            game.wait(1.0 / 30.0);
            terminal.show(game.draw(|_| ()), budget, &mut encoder);
        }
        let screen = game.draw(|_| ());
        let quality = psnr(Appearance::picture_error(&terminal.showing(screen), screen));
        assert!(quality > 28.0, "{quality} dB after {key}:\n{}", terminal.text());
        let spent = (0..30).map(|_| terminal.show(screen, budget, &mut encoder)).last();
        assert!(spent == Some(0) && terminal.showing(screen) == *screen);
    }
}
