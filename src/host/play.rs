//! `paledot` itself: the loop between the local terminal, the clock and a game.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::cli::{PlayArgs, TourArgs};
use super::environment::{self, variable};
use super::tape::Tape;
use super::terminal::{Happening, Terminal};
use crate::game::{Game, Output, Request, Window};
use crate::term::{Input, Limits, Stream};

/// After a longer stall, such as a laptop's sleep, the rest of the lost time is not flown.
const LONGEST_STALL: Duration = Duration::from_secs(2);
/// The longest that the loop sleeps, so that a lone Escape and a signal are noticed.
const DOZE: Duration = Duration::from_millis(20);

pub(super) fn play(args: &PlayArgs) -> anyhow::Result<()> {
    need_a_terminal()?;
    let flight = args.start.at.start(args.start.universe.seed)?;
    let mut game = Game::new(flight, args.picture.settings(), Window::new(args.picture.size, None));
    game.steer_by_mouse(args.mouse);
    run(game, limits(args.fps, args.link.bandwidth), args.cast.as_deref())
}

/// Plays a game that starts by flying itself.
pub(super) fn watch(
    game: impl FnOnce() -> anyhow::Result<Game>,
    args: &TourArgs,
) -> anyhow::Result<()> {
    need_a_terminal()?;
    run(game()?, limits(args.footage.fps, args.link.bandwidth), None)
}

fn need_a_terminal() -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "playing needs a terminal, and the input or output is not one; over SSH use `ssh -t`, \
         or see `paledot --help` for the commands that need none"
    );
    Ok(())
}

fn limits(fps: Option<f64>, cap: Option<f64>) -> Limits {
    let frames_a_second = fps.unwrap_or_else(|| environment::frame_rate(variable));
    Limits { frames_a_second, cap, receipts: environment::receipts(variable) }
}

fn run(mut game: Game, limits: Limits, cast: Option<&Path>) -> anyhow::Result<()> {
    let terminal = Terminal::open(game.window()).context("cannot set up the terminal")?;
    game.resize(terminal.window());
    let mut tape = Tape::new(limits.frames_a_second);
    if cast.is_some() {
        tape.start(cast, &mut game, Duration::ZERO);
    }
    let mut session =
        Session { terminal, game, stream: Stream::new(limits), tape, began: Instant::now() };
    let played = session.run();
    let Session { terminal, tape, began, .. } = session;
    drop(terminal);
    played.and(tape.finish(began.elapsed()))
}

struct Session {
    terminal: Terminal,
    game: Game,
    stream: Stream,
    tape: Tape,
    began: Instant,
}

impl Session {
    fn run(&mut self) -> anyhow::Result<()> {
        let (mut flown_until, mut wake) = (Duration::ZERO, Duration::ZERO);
        'frames: loop {
            let happenings = self.terminal.wait(self.began + wake)?;
            let now = self.began.elapsed();
            if !happenings.contains(&Happening::Continued) {
                self.game.advance((now - flown_until).min(LONGEST_STALL));
            }
            flown_until = now;

            for happening in happenings {
                match self.handle(happening, now)? {
                    Some(Request::Quit) => return Ok(()),
                    Some(Request::Suspend) => {
                        self.terminal.suspend()?;
                        continue 'frames;
                    }
                    Some(Request::Record) => self.tape.toggle(&mut self.game, now),
                    None => {}
                }
            }
            for output in self.game.outputs() {
                if let Output::Caption(text) = output {
                    self.tape.mark(&text, &mut self.game, now);
                }
            }
            // A terminal that has gone cannot be told why the game ended.
            let Ok(next_frame) = self.show(now) else { return Ok(()) };
            wake = next_frame.min(self.tape.roll(&mut self.game, now)).min(now + DOZE);
        }
    }

    fn handle(&mut self, happening: Happening, now: Duration) -> io::Result<Option<Request>> {
        match happening {
            Happening::Input(Input::Receipt) => self.stream.receipt(now),
            Happening::Input(input) => return Ok(self.game.input(input)),
            Happening::Request(request) => return Ok(Some(request)),
            Happening::Resized => self.start_afresh(),
            Happening::Continued => {
                self.terminal.resume()?;
                // Any release or receipt during the stop went to the shell.
                self.game.input(Input::FocusLost);
                self.stream.forget_receipts();
                self.start_afresh();
            }
        }
        Ok(None)
    }

    fn start_afresh(&mut self) {
        self.game.resize(self.terminal.window());
        self.stream.repaint();
    }

    /// Sends a frame if one is due and the last has gone, and says when to try again.
    fn show(&mut self, now: Duration) -> io::Result<Duration> {
        const BUSY: Duration = Duration::from_millis(2);
        if !self.terminal.is_ready()? {
            return Ok(now + BUSY);
        }
        let (ample, wants_mouse) = (self.game.ample_frame(), self.game.wants_mouse());
        let (began, game) = (self.began, &mut self.game);
        let bytes = self.stream.poll(ample, || began.elapsed(), || game.draw(|_| ()));
        self.terminal.send(bytes, wants_mouse)?;
        Ok(self.stream.next_turn())
    }
}
