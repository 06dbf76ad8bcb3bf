//! `paledot` itself: the loop between the local terminal, the clock and a game.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::cli::PlayArgs;
use super::environment;
use super::terminal::{Happening, Terminal};
use crate::game::{Game, Request};
use crate::term::{Encoder, Input};

/// After a longer stall, such as a laptop's sleep, the rest of the lost time is not flown.
const LONGEST_STALL: Duration = Duration::from_secs(2);

pub(super) fn play(args: &PlayArgs) -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "playing needs a terminal, and the input or output is not one; over SSH use `ssh -t`, \
         or see `paledot --help` for the commands that need none"
    );
    let flight = args.start.at.start(args.start.universe.seed)?;
    let frame_time = Duration::from_secs_f64(
        1.0 / args.fps.unwrap_or_else(|| environment::frame_rate(environment::variable)),
    );
    let mut terminal = Terminal::open(args.picture.size).context("cannot set up the terminal")?;
    let mut game = Game::new(flight, args.picture.settings(), terminal.window());
    game.steer_by_mouse(args.mouse);
    let (mut encoder, mut bytes) = (Encoder::default(), Vec::new());
    let (mut flown_until, mut next_frame) = (Instant::now(), Instant::now());

    'frames: loop {
        let happenings = terminal.wait(next_frame)?;
        let now = Instant::now();
        if !happenings.contains(&Happening::Continued) {
            game.advance((now - flown_until).min(LONGEST_STALL));
        }
        flown_until = now;

        for happening in happenings {
            let request = match happening {
                Happening::Input(input) => game.input(input),
                Happening::Request(request) => Some(request),
                Happening::Resized | Happening::Continued => {
                    if happening == Happening::Continued {
                        terminal.resume()?;
                        // Any release during the stop went to the shell.
                        game.input(Input::FocusLost);
                    }
                    game.resize(terminal.window());
                    encoder = Encoder::default();
                    None
                }
            };
            match request {
                Some(Request::Quit) => return Ok(()),
                Some(Request::Suspend) => {
                    terminal.suspend()?;
                    continue 'frames;
                }
                None => {}
            }
        }

        if now >= next_frame {
            next_frame = (next_frame + frame_time).max(now);
            bytes.clear();
            encoder.encode(game.draw(|_| ()), &mut bytes);
            if terminal
                .want_mouse(game.wants_mouse())
                .and_then(|()| terminal.write(&bytes))
                .is_err()
            {
                // The terminal is gone, and there is nobody left to tell.
                return Ok(());
            }
        }
    }
}
