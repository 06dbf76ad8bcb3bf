//! `paledot bench`: measures how long each stage of a frame takes, and how much memory flying
//! needs. Everything runs through the same `Game` that is played.

mod timed_game;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use glam::DVec3;

use crate::flight::{Flight, Status};
use crate::host::cli::BenchArgs;
use crate::places::{Place, Scenery};
use crate::term::Key;
use timed_game::{FrameTiming, TimedGame};

const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FRAMES_PER_SCENE: usize = 300;
const PASSES: usize = 5;
const MAX_DESCENT_SECONDS: f64 = 200.0;
const SECTORS_TO_CROSS: usize = 1000;

pub(crate) fn bench(args: &BenchArgs) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();

    writeln!(out, "Milliseconds a frame at 60 fps.\n")?;
    writeln!(
        out,
        "{:8} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6} {:>6}",
        "scene", "first", "ticks", "scene", "cells", "panels", "bytes", "mean", "p99", "kB"
    )?;
    for (name, scenery) in Scenery::ALL {
        let frames = fastest_of_passes(|| look_around(Place::Scenery(scenery, None), args))?;
        print_row(name, &frames, &mut out)?;
    }
    print_row("descent", &fastest_of_passes(|| descend(args))?, &mut out)?;
    for (name, keys) in [("landing", "l"), ("warp", "......"), ("warp-map", "......m")] {
        print_row(name, &fastest_of_passes(|| after_keys(keys, args))?, &mut out)?;
    }
    writeln!(out, "\nMemory after these scenes: {}", resident_memory())?;

    time_recorder(args, &mut out)?;
    cross_sectors(Place::default().start(args.universe.seed())?, args, &mut out)
}

/// Runs several passes, which draw the same frames, and keeps the fastest time of each frame. This
/// leaves out delays from the machine's other work, but still counts every frame that is slow in
/// itself.
fn fastest_of_passes(
    pass: impl Fn() -> anyhow::Result<Vec<FrameTiming>>,
) -> anyhow::Result<Vec<FrameTiming>> {
    let mut frames = pass()?;
    for _ in 1..PASSES {
        for (best, new) in frames.iter_mut().zip(pass()?) {
            if new.total() < best.total() {
                *best = new;
            }
        }
    }
    Ok(frames)
}

/// Turns the ship from side to side, which keeps every cell changing.
fn look_around(place: Place, args: &BenchArgs) -> anyhow::Result<Vec<FrameTiming>> {
    const FRAMES_PER_KEY_PRESS: usize = 15;
    const FRAMES_PER_SWEEP: usize = 150;
    let mut run = TimedGame::at(place, args)?;
    for frame in 0..FRAMES_PER_SCENE {
        if frame % FRAMES_PER_KEY_PRESS == 0 {
            let sweep = (frame + FRAMES_PER_SWEEP / 2) / FRAMES_PER_SWEEP;
            run.press(if sweep.is_multiple_of(2) { Key::Left } else { Key::Right });
        }
        run.frame(FRAME_TIME);
    }
    Ok(run.frames)
}

/// Presses these keys at the default starting place, and times the frames that follow.
fn after_keys(keys: &str, args: &BenchArgs) -> anyhow::Result<Vec<FrameTiming>> {
    let mut run = TimedGame::at(Place::default(), args)?;
    keys.chars().for_each(|key| run.press(Key::Char(key)));
    (0..FRAMES_PER_SCENE).for_each(|_| run.frame(FRAME_TIME));
    Ok(run.frames)
}

/// Flies from the default starting place to the ground at full throttle, drawing every fourth
/// frame.
fn descend(args: &BenchArgs) -> anyhow::Result<Vec<FrameTiming>> {
    let mut run = TimedGame::at(Place::default(), args)?;
    (0..10).for_each(|_| run.press(Key::Char('w')));
    while run.game.flight().status() == Status::Flying
        && run.game.flight().time() < MAX_DESCENT_SECONDS
    {
        run.game.advance(3 * FRAME_TIME);
        run.frame(FRAME_TIME);
    }
    Ok(run.frames)
}

/// Times the ticks of a landing with the flight recorder and without it.
fn time_recorder(args: &BenchArgs, out: &mut impl Write) -> anyhow::Result<()> {
    const FRAMES: u32 = 3600;
    let time = |has_recorder: bool| -> anyhow::Result<Duration> {
        let mut run = TimedGame::new(Place::default().start(args.universe.seed())?, args);
        if !has_recorder {
            run.game.stop_recorder();
        }
        run.press(Key::Char('l'));
        let started = Instant::now();
        run.game.advance(FRAME_TIME * FRAMES);
        Ok(started.elapsed() / FRAMES)
    };
    let (mut with, mut without) = (Duration::MAX, Duration::MAX);
    for _ in 0..PASSES {
        (with, without) = (with.min(time(true)?), without.min(time(false)?));
    }
    Ok(writeln!(
        out,
        "A frame's ticks during a landing: {with:.1?} with the flight recorder, {without:.1?} without."
    )?)
}

/// Coasts through a thousand sectors, drawing each, and prints the memory in use along the way.
fn cross_sectors(mut flight: Flight, args: &BenchArgs, out: &mut impl Write) -> anyhow::Result<()> {
    const SPEED_M_PER_S: f64 = 2e9;
    flight.ship.velocity = (flight.ship.position
        - flight.nearest().map_or(DVec3::ZERO, |body| body.position))
    .normalize()
        * SPEED_M_PER_S;
    let mut run = TimedGame::new(flight, args);
    write!(out, "Memory after crossing")?;
    for crossed in 1..=SECTORS_TO_CROSS {
        let sector = run.game.flight().sector();
        while run.game.flight().sector() == sector {
            anyhow::ensure!(
                run.game.flight().status() == Status::Flying,
                "the journey hit something; try another --seed"
            );
            run.frame(FRAME_TIME);
        }
        run.frames.clear();
        if [100, 500, SECTORS_TO_CROSS].contains(&crossed) {
            write!(out, " {crossed} sectors: {};", resident_memory())?;
        }
    }
    Ok(writeln!(out)?)
}

fn resident_memory() -> String {
    memory_stats::memory_stats()
        .map_or("unknown".into(), |memory| format!("{:.1} MB", memory.physical_mem as f64 / 1e6))
}

/// Prints one row of the table. The first frame has its own column, and is left out of the others.
fn print_row(name: &str, frames: &[FrameTiming], out: &mut impl Write) -> io::Result<()> {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let (first, frames) = (&frames[0], &frames[1..]);
    let mean = |measure: &dyn Fn(&FrameTiming) -> f64| {
        frames.iter().map(measure).sum::<f64>() / frames.len() as f64
    };
    let mut totals: Vec<Duration> = frames.iter().map(FrameTiming::total).collect();
    totals.sort();

    write!(out, "{name:8} {:6.1}", milliseconds(first.total()))?;
    for stage in 0..first.stages.len() {
        write!(out, " {:6.2}", mean(&|frame| milliseconds(frame.stages[stage])))?;
    }
    let (mean_total, p99) =
        (mean(&|frame| milliseconds(frame.total())), milliseconds(totals[totals.len() * 99 / 100]));
    let kilobytes = mean(&|frame| frame.byte_count as f64 / 1e3);
    writeln!(out, " {mean_total:6.2} {p99:6.2} {kilobytes:6.1}")
}
