//! `paledot fly` and `paledot tour`: runs a script with no terminal, as fast as possible. A tour
//! with no output file is shown in the terminal instead.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::export_progress::{ExportProgress, INTERRUPTED, list_saved_files};
use crate::cameras::CameraKind;
use crate::display::Window;
use crate::game::{Game, GameOutput};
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
    args.export.check_paths(Some(("the script", &args.script)))?;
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
        let new_game = |settings| script.new_game(settings, args.export.camera);
        local::watch(new_game, &args.display, args.export.fps, &args.link)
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
        let script: Script = text.parse().with_context(|| name.clone())?;
        Ok(Self { script: script.on_date(crate::host::today()), name, seed, place, display })
    }

    fn new_game(&self, settings: Settings, camera: Option<CameraKind>) -> anyhow::Result<Game> {
        let window = Window::new(self.display.size, None);
        let mut game =
            Game::scripted(self.script.clone(), (self.seed, self.place), settings, window)
                .with_context(|| self.name.clone())?;
        camera.into_iter().for_each(|kind| game.fix_camera(kind));
        Ok(game)
    }

    /// Runs the script to its end, even if the export cannot be written.
    fn run(&self, export_args: &ExportArgs) -> anyhow::Result<()> {
        let (mut game, mut out) = (
            self.new_game(self.display.headless_settings(Settings::STANDARD), export_args.camera)?,
            io::stdout().lock(),
        );
        let mut export = Export::new(export_args, &mut game);
        let progress = if export.is_active() {
            ExportProgress::start(|| self.count_ticks())?
        } else {
            ExportProgress::hidden()
        };
        let (mut script_result, mut print_result) = (Ok(()), Ok(()));
        // The files are finished even if the reports can no longer be printed.
        while game.is_scripted()
            && !progress.is_interrupted()
            && (print_result.is_ok() || export.is_active())
        {
            for output in export.tick(&mut game) {
                match output {
                    GameOutput::Report(report) => {
                        let line = serde_json::to_string(&report)?;
                        print_result = print_result
                            .and_then(|()| progress.bar.suspend(|| writeln!(out, "{line}")));
                    }
                    GameOutput::ScriptFailed(error) => script_result = Err(error),
                    _ => {}
                }
            }
            if export.is_active() {
                progress.bar.inc(1);
            }
        }
        progress.bar.finish_and_clear();
        let export_result = export.finish(&mut game);
        script_result.with_context(|| self.name.clone()).and(export_result)?;
        list_saved_files(export_args);
        ensure!(!game.is_scripted() || print_result.is_err(), INTERRUPTED);
        Ok(print_result?)
    }

    /// The script's length in ticks of real time, found by running it once without drawing.
    fn count_ticks(&self) -> anyhow::Result<u64> {
        let (mut game, mut ticks) = (self.new_game(Settings::STANDARD, None)?, 0);
        game.stop_recorder();
        while game.is_scripted() {
            game.tick();
            game.take_outputs();
            ticks += 1;
        }
        Ok(ticks)
    }
}
