//! `paledot fly` and `paledot tour`: runs a script with no terminal, as fast as possible. A tour
//! with no output file is shown in the terminal instead.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::flight::TICKS_PER_SECOND;
use crate::game::{Game, GameOutput, Window};
use crate::host::capture::Export;
use crate::host::cli::{DisplayArgs, ExportArgs, FlyArgs, TourArgs};
use crate::host::local;
use crate::host::storage::read_text;
use crate::places::Place;
use crate::script::{Script, TOUR};
use crate::settings::Settings;

const MAX_SCRIPT_KIBIBYTES: usize = 1024;

pub(crate) fn fly(args: &FlyArgs) -> anyhow::Result<()> {
    let from_stdin = args.script == Path::new("-");
    let name = if from_stdin { "standard input".to_owned() } else { format!("{:?}", args.script) };
    let text = if from_stdin {
        read_text(io::stdin(), MAX_SCRIPT_KIBIBYTES)
    } else {
        File::open(&args.script)
            .map_err(Into::into)
            .and_then(|file| read_text(file, MAX_SCRIPT_KIBIBYTES))
    };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    args.export.check_paths(Some(&args.script))?;
    let (seed, place) = (args.start.universe.seed(), args.start.at.unwrap_or_default());
    LoadedScript::new(&text, name, seed, place, &args.display)?.run(&args.export)
}

pub(crate) fn tour(args: &TourArgs) -> anyhow::Result<()> {
    if args.script {
        return Ok(io::stdout().write_all(TOUR.as_bytes())?);
    }
    let script = LoadedScript::new(
        TOUR,
        "the tour".into(),
        args.universe.seed(),
        Place::default(),
        &args.display,
    )?;
    if args.export.has_output() {
        args.export.check_paths(None)?;
        script.run(&args.export)
    } else {
        local::watch_script(|settings| script.new_game(settings), args)
    }
}

/// A parsed script with its starting point, from which any number of identical games can be made.
struct LoadedScript<'a> {
    script: Script,
    /// What error messages call the script.
    name: String,
    seed: u64,
    place: Place,
    display: &'a DisplayArgs,
}

impl<'a> LoadedScript<'a> {
    fn new(
        text: &str,
        name: String,
        seed: u64,
        place: Place,
        display: &'a DisplayArgs,
    ) -> anyhow::Result<Self> {
        Ok(Self { script: text.parse().with_context(|| name.clone())?, name, seed, place, display })
    }

    fn new_game(&self, settings: Settings) -> anyhow::Result<Game> {
        let window = Window::new(self.display.size, None);
        Game::scripted(self.script.clone(), (self.seed, self.place), settings, window)
            .with_context(|| self.name.clone())
    }

    /// Runs the script to its end, even if the export cannot be written.
    fn run(&self, export_args: &ExportArgs) -> anyhow::Result<()> {
        let (mut game, mut out) =
            (self.new_game(self.display.headless_settings())?, io::stdout().lock());
        let mut export = Export::new(export_args, &game);
        let progress =
            if export.is_active() { self.progress_bar()? } else { ProgressBar::hidden() };
        let is_interrupted =
            if export.is_active() { catch_interruptions()? } else { Arc::default() };
        let (mut script_result, mut print_result) = (Ok(()), Ok(()));
        // The files are finished even if the reports can no longer be printed.
        while game.is_scripted()
            && !is_interrupted.load(Ordering::Relaxed)
            && (print_result.is_ok() || export.is_active())
        {
            game.tick();
            for output in game.take_outputs() {
                match output {
                    GameOutput::Report(report) => {
                        let line = serde_json::to_string(&report)?;
                        print_result = print_result
                            .and_then(|()| progress.suspend(|| writeln!(out, "{line}")));
                    }
                    GameOutput::Caption(text) => export.add_marker(&text),
                    GameOutput::ScriptFailed(error) => script_result = Err(error),
                    GameOutput::Store(_)
                    | GameOutput::SettingChanged(_)
                    | GameOutput::KeysChanged => {}
                }
            }
            if game.is_scripted() && export.is_active() {
                export.tick(&mut game);
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        let export_result = export.finish();
        script_result.with_context(|| self.name.clone()).and(export_result)?;
        ensure!(
            !game.is_scripted() || print_result.is_err(),
            "interrupted; the files hold the flight up to here"
        );
        Ok(print_result?)
    }

    /// A bar that counts ticks of real time. Its length is found by running the script once without
    /// drawing.
    fn progress_bar(&self) -> anyhow::Result<ProgressBar> {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}%, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            let (mut game, mut ticks) = (self.new_game(self.display.headless_settings())?, 0);
            while game.is_scripted() {
                game.tick();
                game.take_outputs();
                ticks += 1;
            }
            bar.set_length(ticks);
            bar.set_message(format!("Recording {} s", ticks / u64::from(TICKS_PER_SECOND)));
        }
        Ok(bar)
    }
}

/// Returns a flag that is set when the process is asked to stop, instead of it stopping at once. A
/// second request still does.
fn catch_interruptions() -> io::Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&is_interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
    }
    Ok(is_interrupted)
}
