//! `paledot fly`, `tour` and `wander`: flights that fly themselves. With no terminal they run as fast as possible. A tour or a
//! wander with no file to write is shown in the terminal instead.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::export_progress::{ExportProgress, INTERRUPTED, list_saved_files, print_report};
use crate::flight::TICK;
use crate::game::{Game, GameOutput};
use crate::host::capture::{ChangeProfile, Export};
use crate::host::cli::{
    DisplayArgs, ExportArgs, FlyArgs, TourArgs, WanderArgs, is_standard_stream, to_ticks,
};
use crate::host::local::{self, ShowEnd};
use crate::host::storage::read_text;
use crate::places::Place;
use crate::script::{Script, ScriptError, TOUR};
use crate::settings::Settings;

pub(crate) fn fly(args: &FlyArgs) -> anyhow::Result<()> {
    let script = read_script(&args.script, &args.export)?;
    let start = (args.start.universe.seed(), args.start.at.unwrap_or_default());
    Film::of_script(script, start, &args.export, &args.display).run()
}

pub(crate) fn tour(args: &TourArgs) -> anyhow::Result<()> {
    if args.script {
        return Ok(io::stdout().write_all(TOUR.as_bytes())?);
    }
    let script = match &args.file {
        Some(path) => read_script(path, &args.export)?,
        None => (TOUR.parse()?, "the tour".into()),
    };
    Film::of_script(script, (args.universe.seed(), Place::default()), &args.export, &args.display)
        .run_or_show(false)
}

pub(crate) fn wander(args: &WanderArgs) -> anyhow::Result<()> {
    let seed = args.universe.given_seed.unwrap_or_else(crate::host::random_seed);
    let make_game = move |settings| {
        Game::wandering(seed, (args.display.hud, args.export.fps), settings, args.display.window())
    };
    let Range { start, end } = args.export.ticks();
    let ticks = start..args.duration.map_or(end, |seconds| start + to_ticks(seconds));
    Film {
        make_game: Box::new(make_game),
        name: format!("seed {seed}"),
        ticks,
        export: &args.export,
        display: &args.display,
    }
    .run_or_show(args.exit_on_key)
}

/// Returns the script, and what error messages call it.
fn read_script(path: &Path, export: &ExportArgs) -> anyhow::Result<(Script, String)> {
    const MAX_KIBIBYTES: usize = 1024;
    let (name, text) = match is_standard_stream(path) {
        true => ("standard input".to_owned(), read_text(io::stdin(), MAX_KIBIBYTES)),
        false => (
            format!("{path:?}"),
            File::open(path).map_err(Into::into).and_then(|file| read_text(file, MAX_KIBIBYTES)),
        ),
    };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    export.check_paths(Some(("the script", path)))?;
    let script: Script = text.parse().with_context(|| name.clone())?;
    Ok((script.on_date(crate::host::today()), name))
}

/// A part of a flight that is the same however often it is flown.
struct Film<'a> {
    make_game: Box<dyn Fn(Settings) -> Result<Game, ScriptError> + 'a>,
    /// What error messages call it.
    name: String,
    /// In real ticks, of which only those on camera count.
    ticks: Range<u64>,
    export: &'a ExportArgs,
    display: &'a DisplayArgs,
}

impl<'a> Film<'a> {
    fn of_script(
        (script, name): (Script, String),
        start: (u64, Place),
        export: &'a ExportArgs,
        display: &'a DisplayArgs,
    ) -> Self {
        let make_game =
            move |settings| Game::scripted(script.clone(), start, settings, display.window());
        Self { make_game: Box::new(make_game), name, ticks: export.ticks(), export, display }
    }

    fn run_or_show(&self, is_ended_by_key: bool) -> anyhow::Result<()> {
        if self.export.has_output() {
            return self.run();
        }
        let after = (self.ticks.end < u64::MAX)
            .then(|| Duration::from_secs_f64(self.length() as f64 * TICK));
        let new_game = |settings| self.start_game(settings, |_| ());
        local::watch(new_game, self.display, self.export, ShowEnd { after, is_ended_by_key })
    }

    fn length(&self) -> u64 {
        self.ticks.end - self.ticks.start
    }

    /// Starts a game, and flies it to the first tick that is wanted.
    fn start_game(
        &self,
        settings: Settings,
        mut take_output: impl FnMut(GameOutput),
    ) -> anyhow::Result<Game> {
        ensure!(
            !self.ticks.is_empty(),
            "--to must be later than --from, and --duration more than 0"
        );
        let mut game = (self.make_game)(settings).with_context(|| self.name.clone())?;
        if let Some(kind) = self.export.camera {
            game.fix_camera(kind);
        }
        for tick in 0..self.ticks.start {
            let has_more = film_tick(&mut game, &mut take_output);
            ensure!(
                has_more,
                "--from must be before the end of {}, which is at {:.2} s",
                self.name,
                tick as f64 * TICK
            );
        }
        if self.ticks.start > 0 {
            game.flush_track();
            game.take_outputs();
        }
        Ok(game)
    }

    /// Runs the script to its end, even if the export cannot be written.
    fn run(&self) -> anyhow::Result<()> {
        self.export.check_paths(None)?;
        let settings =
            self.display.headless_settings(Settings::STANDARD, self.export.cast.is_some());
        let changes = self.export.needs_rehearsal().then(|| self.rehearse(settings)).transpose()?;
        let mut outputs = Vec::new();
        let mut game = self.start_game(settings, |output| {
            outputs.extend(matches!(output, GameOutput::Report(_)).then_some(output))
        })?;
        let mut export = Export::new(self.export, &mut game, changes);
        let progress = if export.is_active() {
            ExportProgress::start(|| self.count_ticks())?
        } else {
            ExportProgress::hidden()
        };
        let (mut script_result, mut print_result, mut ticks) = (Ok(()), Ok(()), 0);
        // Wandering has no reports, so it is of no use once its files have failed.
        let is_wanted = |export: &Export, is_printing: bool, game: &Game| {
            export.is_active() || (is_printing && !game.is_wandering())
        };
        while game.is_scripted()
            && ticks < self.length()
            && !progress.is_interrupted()
            && is_wanted(&export, print_result.is_ok(), &game)
        {
            outputs.extend(export.tick(&mut game));
            for output in outputs.drain(..) {
                match output {
                    GameOutput::Report(report) => {
                        print_result = print_result.and_then(|()| {
                            progress.bar.suspend(|| print_report(&report, self.export))
                        })
                    }
                    GameOutput::ScriptFailed(error) => script_result = Err(error),
                    _ => {}
                }
            }
            ticks += u64::from(game.is_on_camera());
            if export.is_active() {
                progress.bar.set_position(ticks);
            }
        }
        progress.bar.finish_and_clear();
        let export_result = export.finish(&mut game);
        list_saved_files(
            self.export,
            script_result.with_context(|| self.name.clone()).and(export_result)?,
        );
        ensure!(!progress.is_interrupted(), INTERRUPTED);
        Ok(print_result?)
    }

    fn rehearse(&self, settings: Settings) -> anyhow::Result<ChangeProfile> {
        let mut ticks = self.ticks.clone();
        Ok(ChangeProfile::rehearse(&mut self.start_game(settings, drop)?, |game| {
            ticks.next().is_some() && film_tick(game, drop)
        }))
    }

    /// Its length in real ticks, found by flying it once without drawing.
    fn count_ticks(&self) -> anyhow::Result<u64> {
        let mut game = self.start_game(Settings::STANDARD, drop)?;
        game.stop_recorder();
        Ok(match game.is_wandering() {
            true => self.length(),
            false => self.ticks.clone().take_while(|_| film_tick(&mut game, drop)).count() as u64,
        })
    }
}

/// Runs a game to its next tick that is on camera, and returns whether there was one.
fn film_tick(game: &mut Game, mut take_output: impl FnMut(GameOutput)) -> bool {
    loop {
        game.tick();
        game.take_outputs().into_iter().for_each(&mut take_output);
        if game.is_on_camera() || !game.is_scripted() {
            return game.is_scripted();
        }
    }
}
