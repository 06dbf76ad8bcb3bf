//! Measures the bytes and the time that the tour takes, compared with ratatui's backend on the same
//! cells and with `chafa` on the same framebuffers. It is an ignored test because it needs `chafa`
//! and a terminal emulator.

use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color as RatatuiColor;

use crate::display::Window;
use crate::game::{Game, GameOutput};
use crate::host::save_png;
use crate::places::Place;
use crate::script::TOUR;
use crate::settings::Settings;
use crate::term::encoder::tests::Emulator;
use crate::term::encoder::{Appearance, psnr};
use crate::term::{AsciicastEncoder, Color, ColorDepth, Encoder, Screen};

const FPS: u32 = 30;
const SEED: u64 = 42;
/// The tour lasts about three minutes, so only a broken one reaches this.
const MAX_FRAMES: u32 = 600 * FPS;
const CHAFA_TIMEOUT: Duration = Duration::from_secs(600);

/// The totals for one part of the tour, from one caption to the next.
#[derive(Default)]
struct TourSection {
    name: String,
    frames: u32,
    our_bytes: usize,
    ratatui_bytes: usize,
    chafa_bytes: usize,
    /// Our time for whole frames, from the simulation's tick to the encoded bytes.
    our_time: Duration,
    /// The time that ratatui's backend takes only to write the same cells.
    ratatui_time: Duration,
    chafa_time: Duration,
    /// The sum over frames of the error between the picture and what the terminal shows.
    error: f32,
}

#[test]
#[ignore = "a measurement, which takes a few minutes and needs chafa"]
fn bytes_of_the_tour() {
    for (colors, flag) in [(ColorDepth::True, "full"), (ColorDepth::Extended, "256")] {
        let folder = tempfile::tempdir().unwrap();
        let mut sections = measure_bytes(colors, folder.path());
        let mut whole =
            TourSection { name: format!("The whole, in {flag} colours"), ..TourSection::default() };
        println!(
            "{:40} {:>5} {:>6} {:>8} {:>6} {:>6} {:>6} {:>8} {:>6}",
            "kB a second; ms a frame",
            "s",
            "ours",
            "ratatui",
            "chafa",
            "dB",
            "ours",
            "ratatui",
            "chafa"
        );
        let (mut game, mut encoder) = (tour_game(colors), Encoder::default());
        for section in &mut sections {
            section.our_time = time_frames(section.frames, &mut game, &mut encoder);
            let started = Instant::now();
            section.chafa_bytes = chafa_output_bytes(
                whole.frames..whole.frames + section.frames,
                flag,
                folder.path(),
            );
            section.chafa_time = started.elapsed();
            section.print();
            whole.add(section);
        }
        whole.print();
    }
}

fn tour_game(colors: ColorDepth) -> Game {
    let (settings, window) =
        (Settings { colors, ..Settings::STANDARD }, Window::new(Window::STANDARD, None));
    let mut game =
        Game::scripted(TOUR.parse().unwrap(), (SEED, Place::default()), settings, window).unwrap();
    game.stop_recorder();
    game
}

/// Times the next `frames` frames, from tick to bytes, with no other work between them.
fn time_frames(frames: u32, game: &mut Game, encoder: &mut Encoder) -> Duration {
    let (started, frame_time, colors) =
        (Instant::now(), Duration::from_secs(1) / FPS, game.settings().colors);
    for _ in 0..frames {
        game.advance(frame_time);
        let screen = game.draw(|_| ());
        encoder.encode(
            screen,
            AsciicastEncoder::budget(screen, colors, frame_time),
            &mut Vec::new(),
        );
    }
    started.elapsed()
}

/// Flies the tour with the byte budget of a recording, and saves each framebuffer in `folder`.
fn measure_bytes(colors: ColorDepth, folder: &Path) -> Vec<TourSection> {
    let mut game = tour_game(colors);
    let (mut terminal, mut encoder) =
        (Emulator::new(game.surface().window.cells()), Encoder::default());
    let mut ratatui_screen = Buffer::empty(Rect::from((Default::default(), Window::STANDARD)));
    let (mut sections, frame_time) = (Vec::new(), Duration::from_secs(1) / FPS);
    for frame in 0..MAX_FRAMES {
        game.advance(frame_time);
        for output in game.take_outputs() {
            let GameOutput::Caption(name) = output else {
                panic!("the tour should output only captions")
            };
            sections.push(TourSection { name, ..TourSection::default() });
        }
        let Some(section) = sections.last_mut().filter(|_| game.is_scripted()) else { break };
        let screen = game.draw(|_| ());
        section.frames += 1;
        section.our_bytes += terminal.show(
            screen,
            AsciicastEncoder::budget(screen, colors, frame_time),
            &mut encoder,
        );
        section.error += Appearance::picture_error(&terminal.showing(screen), screen);

        let (next, mut bytes) = (to_ratatui_buffer(screen, ratatui_screen.area), Vec::new());
        let started = Instant::now();
        CrosstermBackend::new(&mut bytes).draw(ratatui_screen.diff(&next).into_iter()).unwrap();
        section.ratatui_time += started.elapsed();
        section.ratatui_bytes += bytes.len();
        ratatui_screen = next;
        save_png(&game.render_view().unwrap().1, 1, &folder.join(format!("{frame}.png"))).unwrap();
    }
    assert!(!game.is_scripted(), "the tour did not end");
    sections
}

fn chafa_output_bytes(frames: std::ops::Range<u32>, colors: &str, folder: &Path) -> usize {
    let mut command = Command::new("chafa");
    command
        .args("--threads 1 --symbols braille --format symbols --size 44x22 --colors".split(' '))
        .arg(colors)
        .args(frames.map(|frame| format!("{frame}.png")))
        .current_dir(folder);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(command.output()));
    let output = receiver.recv_timeout(CHAFA_TIMEOUT).expect("chafa did not finish");
    let output = output.expect("chafa must be on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.len()
}

impl TourSection {
    fn add(&mut self, other: &Self) {
        self.frames += other.frames;
        self.our_bytes += other.our_bytes;
        self.ratatui_bytes += other.ratatui_bytes;
        self.chafa_bytes += other.chafa_bytes;
        self.our_time += other.our_time;
        self.ratatui_time += other.ratatui_time;
        self.chafa_time += other.chafa_time;
        self.error += other.error;
    }

    fn print(&self) {
        let seconds = f64::from(self.frames) / f64::from(FPS);
        let [ours, ratatui, chafa] = [self.our_bytes, self.ratatui_bytes, self.chafa_bytes]
            .map(|bytes| bytes as f64 / seconds / 1e3);
        let milliseconds = [self.our_time, self.ratatui_time, self.chafa_time]
            .map(|time| (time / self.frames).as_secs_f64() * 1e3);
        let quality = psnr(self.error / self.frames as f32);
        println!(
            "{:40} {seconds:5.0} {ours:6.1} {ratatui:8.1} {chafa:6.1} {quality:6.1} {:6.2} {:8.2} {:6.2}",
            self.name, milliseconds[0], milliseconds[1], milliseconds[2]
        );
    }
}

fn to_ratatui_buffer(screen: &Screen, area: Rect) -> Buffer {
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
