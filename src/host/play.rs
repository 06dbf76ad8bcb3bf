//! `paledot` itself: the loop between the local terminal, the clock and a game.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::chores::Chores;
use super::clerk::{Clerk, Desk};
use super::cli::{PlayArgs, TourArgs};
use super::environment::{self, variable};
use super::home::Home;
use super::picture;
use super::speaker::Speaker;
use super::tape::Tape;
use super::terminal::{Happening, Terminal};
use crate::game::{
    Bindings, Career, Game, Name, Output, Preferences, Request, Setting, Settings, Window,
};
use crate::store::{Identity, Store};
use crate::term::{Input, Limits, Stream};

/// What other pilots see, if a server shares the logbook.
const CALL_SIGN: &str = "the host";
/// After a longer stall, such as a laptop's sleep, the rest of the lost time is not flown.
const LONGEST_STALL: Duration = Duration::from_secs(2);
/// The longest that the loop sleeps, so that a lone Escape and a signal are noticed.
const DOZE: Duration = Duration::from_millis(20);

pub(super) fn play(args: &PlayArgs) -> anyhow::Result<()> {
    need_a_terminal()?;
    let home = Home::find()?;
    let Preferences { mut settings, bindings } =
        home.preferences(environment::settings(variable))?;
    settings.mouse |= args.mouse;
    let (at, asked) = (args.start.at, args.start.universe.seed);
    let seed = at.map_or(asked, |place| place.seed(asked));

    let clerk = Clerk::new(Store::open(&home.logbook())?)?;
    let (desk, dossier) =
        clerk.enrol(Identity::Local, Name::new(CALL_SIGN).expect("it is plain"), seed)?;
    let career = Career { seed, at, dossier, is_shared: false };
    let game =
        Game::resume(career, args.picture.over(settings), Window::new(args.picture.size, None))?;
    run(
        game,
        (home, bindings),
        Some(desk),
        limits(args.fps, args.link.bandwidth),
        args.cast.as_deref(),
    )
}

/// Plays a game that starts by flying itself.
pub(super) fn watch(
    game: impl FnOnce(Settings) -> anyhow::Result<Game>,
    args: &TourArgs,
) -> anyhow::Result<()> {
    need_a_terminal()?;
    let home = Home::find()?;
    let Preferences { settings, bindings } = home.preferences(environment::settings(variable))?;
    let game = game(args.picture.over(settings))?;
    run(game, (home, bindings), None, limits(args.footage.fps, args.link.bandwidth), None)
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

fn run(
    mut game: Game,
    (home, bindings): (Home, Bindings),
    desk: Option<Desk>,
    limits: Limits,
    cast: Option<&Path>,
) -> anyhow::Result<()> {
    let chores = Chores::new()?;
    let terminal = Terminal::open(game.window()).context("cannot set up the terminal")?;
    game.resize(terminal.window());
    game.rebind(bindings);
    let mut tape = Tape::new(limits.frames_a_second);
    if cast.is_some() {
        tape.start(cast, &mut game, Duration::ZERO);
    }
    let speaker =
        (!environment::is_remote(variable)).then(|| Speaker::new(game.soundscape())).flatten();
    let (stream, began) = (Stream::new(limits), Instant::now());
    let mut session = Session { terminal, game, stream, tape, desk, home, chores, speaker, began };
    let played = session.run();
    session.game.save();
    session.correspond(began.elapsed());

    let Session { terminal, tape, speaker, .. } = session;
    drop(terminal);
    speaker.iter().for_each(Speaker::fade);
    played.and(tape.finish(began.elapsed()))
}

struct Session {
    terminal: Terminal,
    game: Game,
    stream: Stream,
    tape: Tape,
    desk: Option<Desk>,
    home: Home,
    chores: Chores,
    speaker: Option<Speaker>,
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
                        self.speaker.iter().for_each(Speaker::fade);
                        self.terminal.suspend()?;
                        continue 'frames;
                    }
                    Some(Request::Record) => self.tape.toggle(&mut self.game, now),
                    Some(Request::Photo) => self.photograph(),
                    None => {}
                }
            }
            self.correspond(now);
            // A terminal that has gone cannot be told why the game ended.
            let Ok(next_frame) = self.show(now) else { return Ok(()) };
            wake = next_frame.min(self.tape.roll(&mut self.game, now)).min(now + DOZE);
        }
    }

    /// Passes on what the game has put out, and gives it what has come for it.
    fn correspond(&mut self, now: Duration) {
        for output in self.game.outputs() {
            match (output, &self.desk) {
                (Output::Caption(text), _) => self.tape.mark(&text, &mut self.game, now),
                (Output::Errand(errand), Some(desk)) => desk.send(errand),
                (Output::Chosen(setting), _) => self.remember(setting),
                _ => {}
            }
        }
        self.desk.iter().flat_map(Desk::replies).for_each(|reply| self.game.hear(reply));
        self.chores.news().for_each(|news| self.game.tell(&news));
        self.speaker.iter().for_each(|speaker| speaker.set(self.game.soundscape()));
    }

    fn remember(&self, setting: Setting) {
        let (home, chosen) = (self.home.clone(), *self.game.settings());
        self.chores.add(move || {
            let failure =
                home.remember(setting, &chosen, &environment::settings(variable)).err()?;
            Some(format!("Not saving settings: {}", failure.root_cause()))
        });
    }

    fn photograph(&mut self) {
        let photo = self.game.photo();
        let is_taken = self.chores.add(move || {
            Some(match picture::save_photo(&photo) {
                Ok(path) => format!("Saved {path:?}"),
                Err(failure) => format!("No photo: {}", failure.root_cause()),
            })
        });
        self.game.tell(if is_taken { "Taking a photo" } else { "No photo: too many are waiting" });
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
