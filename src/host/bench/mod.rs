//! `paledot bench`: how long frames take, stage by stage, and how much memory flying needs.
//! Everything runs through the same `Game` that is played.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use glam::DVec3;
use noise::{Fbm, MultiFractal, NoiseFn, Simplex};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color as PeerColor;

use super::cli::BenchArgs;
use crate::flight::{Flight, Status};
use crate::game::{Game, Place, Scenery, Settings, Window};
use crate::lanes::{LANES, Wide};
use crate::term::{Budget, Color, Encoder, Input, Key, Quality, Screen, Stroke};
use crate::universe::{Dice, Octaves};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FRAMES_TO_A_SCENE: usize = 300;
const PASSES: usize = 5;
/// Seconds.
const LONGEST_DESCENT: f64 = 200.0;
const SECTORS: usize = 1000;

pub(super) fn bench(args: &BenchArgs) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();

    writeln!(
        out,
        "Milliseconds a frame at 60 fps. `ratatui` is its own backend's time to write the same cells.\n"
    )?;
    writeln!(
        out,
        "{:8} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>8} {:>6}",
        "scene",
        "first",
        "ticks",
        "scene",
        "cells",
        "panels",
        "bytes",
        "mean",
        "p99",
        "ratatui",
        "kB"
    )?;
    for (name, scenery) in Scenery::ALL {
        let frames = fastest_of_passes(|| look_around(Place::Scenery(scenery, None), args))?;
        summarise(name, &frames, &mut out)?;
    }
    summarise("descent", &fastest_of_passes(|| descend(args))?, &mut out)?;
    for (name, keys) in [("landing", "l"), ("warp", "......"), ("warp-map", "......m")] {
        summarise(name, &fastest_of_passes(|| by_keys(keys, args))?, &mut out)?;
    }
    writeln!(out, "\nMemory after these scenes: {}", resident())?;

    journey(Place::default().start(args.universe.seed)?, args, &mut out)?;
    Ok(compare_noise(&mut out)?)
}

/// Every pass draws the same frames. Keeping the fastest time of each leaves out what a shared
/// machine's other work adds, and still counts every frame that is slow by its own doing.
fn fastest_of_passes(
    pass: impl Fn() -> anyhow::Result<Vec<Timing>>,
) -> anyhow::Result<Vec<Timing>> {
    let mut frames = pass()?;
    for _ in 1..PASSES {
        for (best, new) in frames.iter_mut().zip(pass()?) {
            let peer = best.peer.min(new.peer);
            if new.total() < best.total() {
                *best = new;
            }
            best.peer = peer;
        }
    }
    Ok(frames)
}

/// Looks from side to side, which keeps every cell changing.
fn look_around(place: Place, args: &BenchArgs) -> anyhow::Result<Vec<Timing>> {
    let mut run = Run::at(place, args)?;
    for frame in 0..FRAMES_TO_A_SCENE {
        if frame % 15 == 0 {
            run.press(if (frame + 75) / 150 % 2 == 0 { Key::Left } else { Key::Right });
        }
        run.frame(FRAME)?;
    }
    Ok(run.frames)
}

/// What follows from pressing these keys on the first screen.
fn by_keys(keys: &str, args: &BenchArgs) -> anyhow::Result<Vec<Timing>> {
    let mut run = Run::at(Place::default(), args)?;
    keys.chars().for_each(|key| run.press(Key::Char(key)));
    (0..FRAMES_TO_A_SCENE).try_for_each(|_| run.frame(FRAME))?;
    Ok(run.frames)
}

/// From the first screen to the ground at full throttle, drawing every fourth frame.
fn descend(args: &BenchArgs) -> anyhow::Result<Vec<Timing>> {
    let mut run = Run::at(Place::default(), args)?;
    (0..10).for_each(|_| run.press(Key::Char('w')));
    while run.game.flight().status() == Status::Flying && run.game.flight().time() < LONGEST_DESCENT
    {
        run.game.advance(3 * FRAME);
        run.frame(FRAME)?;
    }
    Ok(run.frames)
}

/// Coasts through a thousand sectors, drawing each, and watches the memory.
fn journey(mut flight: Flight, args: &BenchArgs, out: &mut impl Write) -> anyhow::Result<()> {
    const SPEED: f64 = 2e9;
    flight.ship.velocity = (flight.ship.position
        - flight.nearest().map_or(DVec3::ZERO, |fix| fix.position))
    .normalize()
        * SPEED;
    let mut run = Run::new(flight, args);
    write!(out, "Memory after crossing")?;
    for crossed in 1..=SECTORS {
        let sector = run.game.flight().sector();
        while run.game.flight().sector() == sector {
            anyhow::ensure!(
                run.game.flight().status() == Status::Flying,
                "the journey hit something; try another --seed"
            );
            run.frame(FRAME)?;
        }
        run.frames.clear();
        if [100, 500, SECTORS].contains(&crossed) {
            write!(out, " {crossed} sectors: {};", resident())?;
        }
    }
    Ok(writeln!(out)?)
}

fn compare_noise(out: &mut impl Write) -> io::Result<()> {
    const POINTS: u32 = 20_000;
    let time = |sample: &dyn Fn(f32) -> f32| {
        let began = Instant::now();
        black_box((0..POINTS).map(|point| sample(point as f32 * 0.01)).sum::<f32>());
        (began.elapsed() / POINTS).as_nanos()
    };
    let (ours, theirs) =
        (Octaves::new([1.0; 16], &mut Dice::loose(0)), Fbm::<Simplex>::new(0).set_octaves(16));
    let ours = time(&|x| {
        ours.blend(&glam::vec3a(x, 0.3, 0.7).into(), Wide::ZERO, &[1.0; 16]).value.0.iter().sum()
    }) / LANES as u128;
    let theirs = time(&|x| theirs.get([x.into(), 0.3, 0.7]) as f32);
    writeln!(
        out,
        "Sixteen octaves of simplex noise at a point: {ours} ns with gradients; the `noise` crate, {theirs} ns without."
    )
}

fn resident() -> String {
    memory_stats::memory_stats()
        .map_or("unknown".into(), |memory| format!("{:.1} MB", memory.physical_mem as f64 / 1e6))
}

/// A game, and the timings of its frames.
struct Run {
    game: Game,
    encoder: Encoder,
    bytes: Vec<u8>,
    /// What ratatui's backend was last given.
    peer_screen: Buffer,
    frames: Vec<Timing>,
}

struct Timing {
    /// Ticks, scene, cells, panels and bytes.
    stages: Vec<Duration>,
    peer: Duration,
    length: usize,
}

impl Timing {
    fn total(&self) -> Duration {
        self.stages.iter().sum()
    }
}

impl Run {
    /// A game with one frame drawn, whose time includes that of finding the place.
    fn at(place: Place, args: &BenchArgs) -> anyhow::Result<Self> {
        let began = Instant::now();
        let mut run = Self::new(place.start(args.universe.seed)?, args);
        let setting_up = began.elapsed();
        run.frame(Duration::ZERO)?;
        run.frames[0].stages[0] += setting_up;
        Ok(run)
    }

    fn new(flight: Flight, args: &BenchArgs) -> Self {
        let size = args.picture.size;
        Self {
            game: Game::new(flight, args.picture.over(Settings::STANDARD), Window::new(size, None)),
            encoder: Encoder::default(),
            bytes: Vec::new(),
            peer_screen: Buffer::empty(Rect::new(0, 0, size.width, size.height)),
            frames: Vec::new(),
        }
    }

    fn press(&mut self, key: Key) {
        self.game.input(Input::Key(key, Stroke::Press));
    }

    fn frame(&mut self, elapsed: Duration) -> io::Result<()> {
        let mut marks = vec![Instant::now()];
        self.game.advance(elapsed);
        marks.push(Instant::now());
        let screen = self.game.draw(|_| marks.push(Instant::now()));
        self.bytes.clear();
        self.encoder.encode(
            screen,
            Budget { bytes: usize::MAX, quality: Quality::Fine },
            &mut self.bytes,
        );
        marks.push(Instant::now());
        let (length, next) = (self.bytes.len(), as_buffer(screen, self.peer_screen.area));

        self.bytes.clear();
        let began = Instant::now();
        CrosstermBackend::new(&mut self.bytes).draw(self.peer_screen.diff(&next).into_iter())?;
        let stages = marks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        self.frames.push(Timing { stages, peer: began.elapsed(), length });
        self.peer_screen = next;
        Ok(())
    }
}

fn summarise(name: &str, frames: &[Timing], out: &mut impl Write) -> io::Result<()> {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let (first, frames) = (&frames[0], &frames[1..]);
    let mean = |figure: &dyn Fn(&Timing) -> f64| {
        frames.iter().map(figure).sum::<f64>() / frames.len() as f64
    };
    let mut totals: Vec<Duration> = frames.iter().map(Timing::total).collect();
    totals.sort();

    write!(out, "{name:8} {:6.1}", milliseconds(first.total()))?;
    for stage in 0..first.stages.len() {
        write!(out, " {:6.2}", mean(&|frame| milliseconds(frame.stages[stage])))?;
    }
    let (whole, slowest) =
        (mean(&|frame| milliseconds(frame.total())), milliseconds(totals[totals.len() * 99 / 100]));
    let (peer, kilobytes) =
        (mean(&|frame| milliseconds(frame.peer)), mean(&|frame| frame.length as f64 / 1e3));
    writeln!(out, " {whole:6.2} {slowest:6.2} {peer:8.2} {kilobytes:6.1}")
}

fn as_buffer(screen: &Screen, area: Rect) -> Buffer {
    let color = |color| match color {
        Color::Default => PeerColor::Reset,
        Color::Indexed(index) => PeerColor::Indexed(index),
        Color::Rgb([red, green, blue]) => PeerColor::Rgb(red, green, blue),
    };
    let mut buffer = Buffer::empty(area);
    for (theirs, ours) in buffer.content.iter_mut().zip(&screen.cells) {
        theirs.set_char(ours.glyph).set_fg(color(ours.ink)).set_bg(color(ours.paper));
    }
    buffer
}

#[cfg(test)]
mod fill;
#[cfg(test)]
mod traffic;
