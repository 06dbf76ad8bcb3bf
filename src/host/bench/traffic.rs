//! The bytes and the time that the tour takes, beside ratatui's backend on the same cells and `chafa` on the same
//! framebuffers. It is an ignored test because it needs `chafa` and a terminal emulator.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::game::{Output, Settings, TOUR};
use crate::host::picture;
use crate::term::encoder::tests::Emulator;
use crate::term::encoder::{Look, decibels};
use crate::term::{Cast, ColorDepth};

const FPS: u32 = 30;
const SEED: u64 = 42;

/// From one caption to the next.
#[derive(Default)]
struct Scene {
    name: String,
    frames: u32,
    /// Bytes: ours, ratatui's and chafa's.
    bytes: [usize; 3],
    /// Ours from tick to bytes, and chafa's.
    time: [Duration; 2],
    error: f32,
}

#[test]
#[ignore = "a measurement, which takes a few minutes and needs chafa"]
fn bytes_of_the_tour() {
    for (colors, flag) in [(ColorDepth::True, "full"), (ColorDepth::Extended, "256")] {
        let folder = tempfile::tempdir().unwrap();
        let mut scenes = fly(colors, folder.path());
        let mut whole = Scene { name: format!("The whole, in {flag} colours"), ..Scene::default() };
        println!(
            "{:40} {:>5} {:>6} {:>8} {:>6} {:>6} {:>6} {:>6}",
            "kB a second; ms a frame", "s", "ours", "ratatui", "chafa", "dB", "ours", "chafa"
        );
        let (mut game, mut encoder) = (tour(colors), Encoder::default());
        for scene in &mut scenes {
            scene.time[0] = time(scene.frames, &mut game, &mut encoder);
            let began = Instant::now();
            scene.bytes[2] = chafa(whole.frames..whole.frames + scene.frames, flag, folder.path());
            scene.time[1] = began.elapsed();
            whole.time = [0, 1].map(|who| whole.time[who] + scene.time[who]);
            scene.print();
            whole.bytes = [0, 1, 2].map(|who| whole.bytes[who] + scene.bytes[who]);
            (whole.frames, whole.error) = (whole.frames + scene.frames, whole.error + scene.error);
        }
        whole.print();
    }
}

fn tour(colors: ColorDepth) -> Game {
    let (settings, window) =
        (Settings { colors, ..Settings::STANDARD }, Window::new(Window::STANDARD, None));
    Game::performing(TOUR.parse().unwrap(), (SEED, Place::default()), settings, window).unwrap()
}

/// The time of the next so many frames, from tick to bytes, with nothing else between them.
fn time(frames: u32, game: &mut Game, encoder: &mut Encoder) -> Duration {
    let (began, frame_time, colors) =
        (Instant::now(), Duration::from_secs(1) / FPS, game.settings().colors);
    for _ in 0..frames {
        game.advance(frame_time);
        let screen = game.draw(|_| ());
        encoder.encode(screen, Cast::budget(screen, colors, frame_time), &mut Vec::new());
    }
    began.elapsed()
}

/// Flies the tour as a recording of it is made, and leaves its framebuffers in the folder.
fn fly(colors: ColorDepth, folder: &Path) -> Vec<Scene> {
    let mut game = tour(colors);
    let (mut terminal, mut encoder) = (Emulator::new(game.size()), Encoder::default());
    let mut peer_screen = Buffer::empty(Rect::from((Default::default(), Window::STANDARD)));
    let (mut scenes, frame_time) = (Vec::new(), Duration::from_secs(1) / FPS);
    for frame in 0.. {
        game.advance(frame_time);
        for output in game.outputs() {
            let Output::Caption(name) = output else { panic!("the tour has only captions") };
            scenes.push(Scene { name, ..Scene::default() });
        }
        let Some(scene) = scenes.last_mut().filter(|_| game.is_performing()) else { break };
        let screen = game.draw(|_| ());
        scene.frames += 1;
        scene.bytes[0] +=
            terminal.show(screen, Cast::budget(screen, colors, frame_time), &mut encoder);
        scene.error += Look::picture_error(&terminal.showing(screen), screen);

        let (next, mut bytes) = (as_buffer(screen, peer_screen.area), Vec::new());
        CrosstermBackend::new(&mut bytes).draw(peer_screen.diff(&next).into_iter()).unwrap();
        scene.bytes[1] += bytes.len();
        peer_screen = next;
        picture::save(&game.photograph().unwrap(), 1, &folder.join(format!("{frame}.png")))
            .unwrap();
    }
    scenes
}

fn chafa(frames: std::ops::Range<u32>, colors: &str, folder: &Path) -> usize {
    let output = Command::new("chafa")
        .args("--threads 1 --symbols braille --format symbols --size 44x22 --colors".split(' '))
        .arg(colors)
        .args(frames.map(|frame| format!("{frame}.png")))
        .current_dir(folder)
        .output()
        .expect("chafa must be on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.len()
}

impl Scene {
    fn print(&self) {
        let seconds = f64::from(self.frames) / f64::from(FPS);
        let [ours, ratatui, chafa] = self.bytes.map(|bytes| bytes as f64 / seconds / 1e3);
        let milliseconds = self.time.map(|time| (time / self.frames).as_secs_f64() * 1e3);
        let quality = decibels(self.error / self.frames as f32);
        println!(
            "{:40} {seconds:5.0} {ours:6.1} {ratatui:8.1} {chafa:6.1} {quality:6.1} {:6.2} {:6.2}",
            self.name, milliseconds[0], milliseconds[1]
        );
    }
}
