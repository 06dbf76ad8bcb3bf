//! `paledot` itself: the loop between the local terminal, the clock and a game.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::chores::Chores;
use super::clerk::{Clerk, Desk};
use super::cli::{PlayArgs, TourArgs};
use super::environment::{self, variable};
use super::home::Home;
use super::picture;
use super::session::Session;
use super::speaker::Speaker;
use super::tape::Tape;
use super::terminal::{Happening, Terminal};
use crate::game::{
    Bindings, Career, Game, Name, Output, Preferences, Request, Setting, Settings, Window,
};
use crate::store::{Identity, Store};
use crate::term::Limits;

/// What other pilots see, if a server shares the logbook.
const CALL_SIGN: &str = "the host";
/// The longest that the loop sleeps, so that a lone Escape and a signal are noticed.
const DOZE: Duration = Duration::from_millis(45);

pub(super) fn play(args: &PlayArgs) -> anyhow::Result<()> {
    need_a_terminal()?;
    let home = Home::find()?;
    let Preferences { mut settings, bindings } =
        home.preferences(environment::settings(variable))?;
    settings.mouse |= args.mouse;
    let (at, asked) = (args.start.at, args.start.universe.seed);
    let seed = at.map_or(asked, |place| place.seed(asked));

    let clerk = Clerk::new(Store::open(&home.logbook())?)?;
    let (desk, dossier) = clerk
        .enrol(Identity::Local, Name::new(CALL_SIGN).expect("it is plain"), seed)
        .blocking_recv()??;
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
    let session = Session::new(game, desk, limits);
    let mut play = Play { terminal, session, tape, home, chores, speaker };
    let played = play.run();
    play.session.game.save();
    play.correspond(play.session.began.elapsed());

    let Play { terminal, tape, speaker, session, .. } = play;
    drop(terminal);
    speaker.iter().for_each(Speaker::fade);
    played.and(tape.finish(session.began.elapsed()))
}

struct Play {
    terminal: Terminal,
    session: Session,
    tape: Tape,
    home: Home,
    chores: Chores,
    speaker: Option<Speaker>,
}

impl Play {
    fn run(&mut self) -> anyhow::Result<()> {
        let mut wake = Duration::ZERO;
        'frames: loop {
            let happenings = self.terminal.wait(self.session.began + wake)?;
            let now = self.session.began.elapsed();
            if happenings.contains(&Happening::Continued) {
                self.session.wake(now);
            }
            self.session.fly_until(now);

            for happening in happenings {
                match self.handle(happening, now)? {
                    Some(Request::Quit) => return Ok(()),
                    Some(Request::Suspend) => {
                        self.speaker.iter().for_each(Speaker::fade);
                        self.terminal.suspend()?;
                        continue 'frames;
                    }
                    Some(Request::Record) => self.tape.toggle(&mut self.session.game, now),
                    Some(Request::Photo) => self.photograph(),
                    None => {}
                }
            }
            self.correspond(now);
            // A terminal that has gone cannot be told why the game ended.
            let Ok(next_frame) = self.show(now) else { return Ok(()) };
            wake = next_frame.min(self.tape.roll(&mut self.session.game, now)).min(now + DOZE);
        }
    }

    /// Passes on what the game has put out, and gives it what has come for it.
    fn correspond(&mut self, now: Duration) {
        for output in self.session.correspond() {
            match output {
                Output::Caption(text) => self.tape.mark(&text, &mut self.session.game, now),
                Output::Chosen(setting) => self.remember(setting),
                _ => {}
            }
        }
        self.chores.news().for_each(|news| self.session.game.tell(&news));
        self.speaker.iter().for_each(|speaker| speaker.set(self.session.game.soundscape()));
    }

    fn remember(&self, setting: Setting) {
        let (home, chosen) = (self.home.clone(), *self.session.game.settings());
        self.chores.add(move || {
            let failure =
                home.remember(setting, &chosen, &environment::settings(variable)).err()?;
            Some(format!("Not saving settings: {}", failure.root_cause()))
        });
    }

    fn photograph(&mut self) {
        let photo = self.session.game.photo();
        let is_taken = self.chores.add(move || {
            Some(match picture::save_photo(&photo) {
                Ok(path) => format!("Saved {path:?}"),
                Err(failure) => format!("No photo: {}", failure.root_cause()),
            })
        });
        self.session.game.tell(if is_taken {
            "Taking a photo"
        } else {
            "No photo: too many are waiting"
        });
    }

    fn handle(&mut self, happening: Happening, now: Duration) -> io::Result<Option<Request>> {
        match happening {
            Happening::Input(input) => return Ok(self.session.input(input, now)),
            Happening::Request(request) => return Ok(Some(request)),
            Happening::Resized => {}
            Happening::Continued => self.terminal.resume()?,
        }
        self.session.resize(self.terminal.window());
        Ok(None)
    }

    /// Sends a frame if one is due and the last has gone, and says when to try again.
    fn show(&mut self, now: Duration) -> io::Result<Duration> {
        const BUSY: Duration = Duration::from_millis(2);
        if !self.terminal.is_ready()? {
            return Ok(now + BUSY);
        }
        let (bytes, next_turn) = self.session.frame();
        self.terminal.send(bytes, self.session.game.wants_mouse())?;
        Ok(next_turn)
    }
}
