//! Saves a clip from inside the game, on threads of its own, so that play goes on meanwhile.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;

use anyhow::Context;

use super::export::{DEFAULT_VIDEO_SIZE, Export, describe_saved};
use super::numbered_file;
use super::size_limit::ChangeProfile;
use crate::game::{Clip, ExportFormat, Game};
use crate::host::cli::{ExportArgs, MAX_VIDEO_SIZE};

pub(crate) struct BackgroundExport {
    progress: Arc<Progress>,
    total_ticks: u64,
    thread: JoinHandle<anyhow::Result<Option<String>>>,
}

#[derive(Default)]
struct Progress {
    ticks: AtomicU64,
    is_cancelled: AtomicBool,
}

impl BackgroundExport {
    /// Both games must be playing `clip`, and the first is for a rehearsal. The output is the next free numbered file in the current directory.
    pub(crate) fn start(
        format: ExportFormat,
        clip: Clip,
        games: [Game; 2],
    ) -> anyhow::Result<Self> {
        // The live game shades in the global pool, and must not queue there behind a video's frames.
        let spare_cores = (std::thread::available_parallelism().map_or(1, NonZero::get) - 1).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(spare_cores).build()?;
        let (progress, total_ticks) = (Arc::new(Progress::default()), clip.playing_ticks());
        let shared = Arc::clone(&progress);
        let work = move || pool.install(|| export(format, &clip, games, &shared));
        let thread = std::thread::Builder::new().name("export".into()).spawn(work)?;
        Ok(Self { progress, total_ticks, thread })
    }

    /// It stays under 100 until the file is finished.
    pub(crate) fn percent(&self) -> u8 {
        (99 * self.progress.ticks.load(Ordering::Relaxed) / (self.total_ticks + 1)) as u8
    }

    pub(crate) fn cancel(&self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the end. Returns what to say of the output, or `None` if the export was cancelled.
    pub(crate) fn join(self) -> anyhow::Result<Option<String>> {
        self.thread.join().ok().context("the export failed")?
    }
}

/// Leaves nothing behind unless it succeeds.
fn export(
    format: ExportFormat,
    clip: &Clip,
    [rehearsal, mut game]: [Game; 2],
    progress: &Progress,
) -> anyhow::Result<Option<String>> {
    let (path, args) = reserve_output(format)?;
    let is_cancelled = || progress.is_cancelled.load(Ordering::Relaxed);
    let changes =
        args.needs_rehearsal().then(|| ChangeProfile::of_clip(rehearsal, || !is_cancelled()));
    let mut export = Export::new(&args, &mut game, changes);
    clip.chunks().for_each(|chunk| export.append_to_track(chunk));
    while game.is_running_by_itself() && export.is_active() && !is_cancelled() {
        export.tick(&mut game);
        progress.ticks.fetch_add(1, Ordering::Relaxed);
    }
    let outcome = if is_cancelled() {
        Ok(None)
    } else {
        export.finish(&mut game).map(|length| Some(describe_saved(&path, length)))
    };
    if !matches!(outcome, Ok(Some(_))) {
        remove(&path);
    }
    outcome
}

/// Makes an empty file or folder, which the export will fill.
fn reserve_output(format: ExportFormat) -> anyhow::Result<(PathBuf, ExportArgs)> {
    /// This is what an asciinema server takes by default.
    const MAX_BYTES: u64 = 8_000_000;
    let size = if format == ExportFormat::Video1080 { MAX_VIDEO_SIZE } else { DEFAULT_VIDEO_SIZE };
    let mut args =
        ExportArgs { video_size: Some(size), max_size: Some(MAX_BYTES), ..ExportArgs::default() };
    let file = |extension| {
        let (file, path) = numbered_file::create(extension);
        file.map(|_| path)
    };
    let (output, path) = match format {
        ExportFormat::Gif => (&mut args.gif, file("gif")?),
        ExportFormat::Video720 | ExportFormat::Video1080 => (&mut args.video, file("mp4")?),
        ExportFormat::Cast => (&mut args.cast, file("cast")?),
        ExportFormat::Frames => (&mut args.frames, numbered_file::create_folder("frames")?),
        ExportFormat::Wav => (&mut args.wav, file("wav")?),
        ExportFormat::Track => (&mut args.track, file("track")?),
    };
    *output = Some(path.clone());
    Ok((path, args))
}

fn remove(path: &Path) {
    let _ = if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) };
}
