//! `paledot fly` and `paledot tour`: a script, flown with no terminal as fast as it will go.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::cli::{FlyArgs, Footage, Picture, TourArgs};
use super::film::Film;
use super::play;
use crate::flight::TICKS_PER_SECOND;
use crate::game::{Game, Output, Place, Script, Settings, TOUR, Window};

/// Bytes.
const LARGEST_SCRIPT: usize = 1 << 20;

pub(super) fn fly(args: &FlyArgs) -> anyhow::Result<()> {
    let from_stdin = args.script == Path::new("-");
    let name = if from_stdin { "standard input".to_owned() } else { format!("{:?}", args.script) };
    let text = if from_stdin {
        read(io::stdin())
    } else {
        File::open(&args.script).map_err(Into::into).and_then(read)
    };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    let start = (args.start.universe.seed, args.start.at.unwrap_or_default());
    Stage::new(&text, name, start, &args.picture)?.run(&args.footage)
}

pub(super) fn tour(args: &TourArgs) -> anyhow::Result<()> {
    if args.script {
        return Ok(io::stdout().write_all(TOUR.as_bytes())?);
    }
    let stage =
        Stage::new(TOUR, "the tour".into(), (args.universe.seed, Place::default()), &args.picture)?;
    match args.footage.is_wanted() {
        true => stage.run(&args.footage),
        false => play::watch(|settings| stage.game(settings), args),
    }
}

/// A script, and all that is needed to perform it as often as is wanted.
struct Stage<'a> {
    script: Script,
    name: String,
    start: (u64, Place),
    picture: &'a Picture,
}

impl<'a> Stage<'a> {
    fn new(
        text: &str,
        name: String,
        start: (u64, Place),
        picture: &'a Picture,
    ) -> anyhow::Result<Self> {
        Ok(Self { script: text.parse().with_context(|| name.clone())?, name, start, picture })
    }

    fn game(&self, settings: Settings) -> anyhow::Result<Game> {
        let window = Window::new(self.picture.size, None);
        Game::performing(self.script.clone(), self.start, settings, window)
            .with_context(|| self.name.clone())
    }

    /// If the footage cannot be written, the script is still flown to its end.
    fn run(&self, footage: &Footage) -> anyhow::Result<()> {
        let (mut game, mut out) = (self.game(self.picture.settings())?, io::stdout().lock());
        let mut film = Film::new(footage, &game);
        let progress = if film.is_rolling() { self.progress_bar()? } else { ProgressBar::hidden() };
        let mut flown = Ok(());
        while game.is_performing() {
            game.tick();
            for output in game.outputs() {
                match output {
                    Output::Report(report) => {
                        let line = serde_json::to_string(&report)?;
                        progress.suspend(|| writeln!(out, "{line}"))?;
                    }
                    Output::Caption(text) => film.mark(&text),
                    Output::Failure(error) => flown = Err(error),
                    Output::Errand(_) | Output::Chosen(_) => {}
                }
            }
            if game.is_performing() && film.is_rolling() {
                film.tick(&mut game);
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        let filmed = film.finish();
        flown.with_context(|| self.name.clone()).and(filmed)
    }

    /// It counts ticks of real time. Flying the script once without drawing says how many there will be.
    fn progress_bar(&self) -> anyhow::Result<ProgressBar> {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}%, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            let (mut game, mut ticks) = (self.game(self.picture.settings())?, 0);
            while game.is_performing() {
                game.tick();
                game.outputs();
                ticks += 1;
            }
            bar.set_length(ticks);
            bar.set_message(format!("Recording {} s", ticks / u64::from(TICKS_PER_SECOND)));
        }
        Ok(bar)
    }
}

fn read(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_SCRIPT as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= LARGEST_SCRIPT, "a script may be at most 1 MiB; split it into several");
    String::from_utf8(bytes).context("it is not UTF-8 text; save it as UTF-8")
}
