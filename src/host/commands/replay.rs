//! `paledot replay`: plays a track in the terminal, or exports or reports on part of it.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::{Context, ensure};

use super::export_progress::{ExportProgress, INTERRUPTED, list_saved_files, print_report};
use crate::flight::TICK;
use crate::game::{Clip, Game};
use crate::host::capture::{ChangeProfile, Export, read_track};
use crate::host::cli::ReplayArgs;
use crate::host::local;
use crate::host::storage::AppPaths;
use crate::settings::Settings;

pub(crate) fn replay(args: &ReplayArgs) -> anyhow::Result<()> {
    let path = match &args.file {
        Some(path) => path.clone(),
        None => Some(AppPaths::find()?.last_flight())
            .filter(|path| path.exists())
            .context("there is no last flight to replay; play first, or name a track")?,
    };
    args.export.check_paths(Some(("the track", &path)))?;
    let (track, damage) = read_track(&path)?;
    if let Some(damage) = &damage {
        let _ = writeln!(io::stderr(), "paledot: warning: {damage}");
    }
    let clip = Clip {
        ticks: clip_ticks(args, track.end())?,
        track,
        camera: args.export.camera,
        speed: args.speed.unwrap_or(1.0),
    };
    let new_game = |settings: Settings| {
        Game::replaying(clip.clone(), settings, args.display.window()).context("the track is empty")
    };
    if !args.report && !args.export.has_output() {
        let new_game = |settings| {
            let mut game = new_game(settings)?;
            if let Some(damage) = &damage {
                game.warn(damage);
            }
            Ok(game)
        };
        return local::watch(new_game, &args.display, &args.export, local::ShowEnd::default());
    }

    let settings = args.display.headless_settings(Settings::STANDARD, args.export.cast.is_some());
    let mut game = new_game(settings)?;
    if args.report {
        print_report(&game.report(), &args.export)?;
    }
    let rehearsal = args.export.needs_rehearsal().then(|| new_game(settings)).transpose()?;
    let changes = rehearsal.map(|game| ChangeProfile::of_clip(game, || true));
    let mut export = Export::new(&args.export, &mut game, changes);
    clip.chunks().for_each(|chunk| export.append_to_track(chunk));
    let progress = ExportProgress::start(|| Ok(clip.playing_ticks()))?;
    while game.is_running_by_itself() && export.is_active() && !progress.is_interrupted() {
        export.tick(&mut game);
        progress.bar.inc(1);
    }
    progress.bar.finish_and_clear();
    list_saved_files(&args.export, export.finish(&mut game)?);
    ensure!(!progress.is_interrupted(), INTERRUPTED);
    Ok(())
}

/// The ticks from `--from` to `--to`, in a track of this `length`.
fn clip_ticks(args: &ReplayArgs, length: u64) -> anyhow::Result<Range<u64>> {
    let Range { start, end } = args.export.ticks();
    ensure!(start < end || (args.report && start == end), "--to must be later than --from");
    ensure!(
        start < length || (args.report && start == length),
        "--from must be before the end of the track, which is at {:.2} s",
        length as f64 * TICK
    );
    Ok(start..end.min(length))
}
