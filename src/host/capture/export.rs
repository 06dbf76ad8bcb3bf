//! Runs a script or a replay with no terminal, and writes it in any of the export formats. Time is
//! counted in ticks, so the same flight always gives the same bytes.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use glam::UVec2;
use indicatif::DecimalBytes;
use ratatui::layout::Size;

use super::cast_file::{CastFile, DEFAULT_RECORDING_FPS};
use super::frame_folder::FrameFolder;
use super::gif_file::GifFile;
use super::size_limit::{ChangeProfile, SizeLimit};
use super::track_file::TrackFile;
use super::video_file::VideoFile;
use super::wav_file::WavFile;
use crate::display::Window;
use crate::flight::{TICK, TICKS_PER_SECOND};
use crate::game::{Game, GameOutput};
use crate::host::cli::ExportArgs;
use crate::term::ScreenPainter;
use crate::track::Chunk;

pub(super) const DEFAULT_VIDEO_SIZE: UVec2 = UVec2::new(1280, 720);

/// An export in progress. The first error stops it, and is kept for [`Export::finish`] to return.
/// Dropping it cancels it, and leaves any old files as they were.
pub(crate) struct Export {
    files: anyhow::Result<ExportFiles>,
    has_output: bool,
}

struct ExportFiles {
    cast: Option<CastFile>,
    gif: Option<GifFile>,
    video: Option<VideoFile>,
    /// This gets the video's frames if `has_video_frames` is set, and the framebuffers if not.
    png_folder: Option<FrameFolder>,
    has_video_frames: bool,
    wav: Option<WavFile>,
    track: Option<TrackFile>,
    painter: ScreenPainter,
    ticks: u64,
    clock: FrameClock,
    cast_clock: FrameClock,
    gif_clock: FrameClock,
    max_bytes: Option<u64>,
}

struct FrameClock {
    fps: f64,
    frames: u64,
}

impl Export {
    /// A cast or a GIF keeps to `--max-size` by the `changes` that a rehearsal found.
    pub(crate) fn new(args: &ExportArgs, game: &mut Game, changes: Option<ChangeProfile>) -> Self {
        if args.track.is_none() {
            game.stop_recorder();
        }
        Self { files: ExportFiles::create(args, game, changes), has_output: args.has_output() }
    }

    /// Whether anything is being written.
    pub(crate) fn is_active(&self) -> bool {
        self.has_output && self.files.is_ok()
    }

    /// Runs one real tick of the game, and writes the frames and the sound that fall within it.
    /// Returns the game's outputs that no file takes.
    pub(crate) fn tick(&mut self, game: &mut Game) -> Vec<GameOutput> {
        game.tick();
        let others = self.take_outputs(game);
        if game.is_on_camera() && self.has_output {
            self.try_write(|files| files.write_tick(game));
        }
        others
    }

    /// A replay records nothing, so its chunks are given to the track in this way.
    pub(crate) fn append_to_track(&mut self, chunk: &Chunk) {
        self.try_write(|files| files.track.as_mut().map_or(Ok(()), |track| track.append(chunk)));
    }

    /// Returns the length of what was written.
    pub(crate) fn finish(mut self, game: &mut Game) -> anyhow::Result<Duration> {
        game.flush_track();
        self.take_outputs(game);
        let files = self.files?;
        ensure!(
            files.ticks > 0
                || (files.gif.is_none() && files.video.is_none() && files.track.is_none()),
            "the flight lasts no time, so there is nothing to export"
        );
        files.png_folder.iter().for_each(FrameFolder::warn_of_stale_frames);
        files.track.iter().for_each(TrackFile::say_if_continued);
        let length = Duration::from_secs_f64(files.ticks as f64 * TICK);
        // Each file is finished even if another fails.
        let outcomes = [
            files.wav.map(WavFile::finish),
            files.cast.map(|cast| cast.finish(files.cast_clock.next_frame_time()).map(drop)),
            files.track.map(|mut track| track.publish()),
            files.gif.map(|gif| gif.finish(files.gif_clock.next_frame_time())),
            files.video.map(|video| video.finish(length, files.max_bytes)),
        ];
        outcomes.into_iter().flatten().collect::<anyhow::Result<()>>().map(|()| length)
    }

    fn take_outputs(&mut self, game: &mut Game) -> Vec<GameOutput> {
        let mut others = Vec::new();
        for output in game.take_outputs() {
            match output {
                GameOutput::Caption(label) => self.try_write(|files| {
                    let time = files.cast_clock.next_frame_time();
                    files.cast.as_mut().map_or(Ok(()), |cast| cast.write_marker(time, &label))
                }),
                GameOutput::Track(chunk) => self.append_to_track(&chunk),
                other => others.push(other),
            }
        }
        others
    }

    fn try_write(&mut self, work: impl FnOnce(&mut ExportFiles) -> anyhow::Result<()>) {
        if let Ok(Err(error)) = self.files.as_mut().map(work) {
            self.files = Err(error);
        }
    }
}

impl ExportFiles {
    fn create(
        args: &ExportArgs,
        game: &Game,
        changes: Option<ChangeProfile>,
    ) -> anyhow::Result<Self> {
        let (fps, size) = (
            args.fps.unwrap_or(DEFAULT_RECORDING_FPS),
            args.video_size.unwrap_or(DEFAULT_VIDEO_SIZE),
        );
        let limit = || Some(SizeLimit::new(args.max_size?, changes.clone()?));
        let rates = args.link.bandwidth.into_iter().chain(limit().map(|limit| limit.mean_rate()));
        let cast_fps =
            args.fps.unwrap_or(affordable_cast_fps(rates.fold(f64::MAX, f64::min), game));
        let cast = args
            .cast
            .as_deref()
            .map(|path| CastFile::create(path, game, cast_fps, None))
            .transpose()?;
        let gif = args
            .gif
            .as_deref()
            .map(|path| GifFile::create(path, game, args.gif_rate, limit()))
            .transpose()?;
        Ok(Self {
            cast: cast.map(|cast| cast.limited(args.link.bandwidth, limit())),
            cast_clock: FrameClock { fps: cast_fps, frames: 0 },
            gif_clock: FrameClock {
                fps: gif.as_ref().map_or(fps, |gif| gif.fps(args.fps, game)),
                frames: 0,
            },
            gif,
            max_bytes: args.max_size,
            video: args
                .video
                .as_deref()
                .map(|path| VideoFile::create(path, size, fps))
                .transpose()?,
            wav: args.wav.as_deref().map(WavFile::create).transpose()?,
            track: args.track.as_deref().map(TrackFile::create).transpose()?,
            png_folder: args.frames.as_deref().map(FrameFolder::create).transpose()?,
            has_video_frames: args.frames.is_some() && args.video_size.is_some(),
            painter: ScreenPainter::new(size),
            ticks: 0,
            clock: FrameClock { fps, frames: 0 },
        })
    }

    fn write_tick(&mut self, game: &mut Game) -> anyhow::Result<()> {
        self.ticks += 1;
        while let Some(cast) = &mut self.cast
            && let Some(time) = self.cast_clock.take_frame(self.ticks)
        {
            cast.write_frame(time, game)?;
        }
        while self.clock.take_frame(self.ticks).is_some() {
            self.write_picture(game)?;
        }
        while let Some(gif) = &mut self.gif
            && self.gif_clock.take_frame(self.ticks).is_some()
        {
            gif.write_frame(self.gif_clock.next_frame_time(), game)?;
        }
        self.wav.iter_mut().try_for_each(|wav| wav.write_tick(game.soundscape()))?;
        self.video.iter_mut().try_for_each(|video| video.write_sound(game.soundscape()))
    }

    fn write_picture(&mut self, game: &mut Game) -> anyhow::Result<()> {
        if self.video.is_some() || self.has_video_frames {
            let [cells, pixels] =
                [self.painter.cells(), self.painter.cells() * self.painter.cell_size()]
                    .map(|size| Size::new(size.x as u16, size.y as u16));
            let pixels = self.painter.paint(game.draw_for_video(Window::new(cells, Some(pixels))));
            self.video.iter_mut().try_for_each(|video| video.write_frame(&pixels))?;
            if let Some(folder) = self.png_folder.as_mut().filter(|_| self.has_video_frames) {
                return folder.write_frame(self.painter.size(), &pixels);
            }
        }
        if let Some(folder) = &mut self.png_folder {
            let (_, frame) = game.render_view().context("the --size is too small for a view")?;
            folder.write_frame(frame.size, &frame.to_rgb8())?;
        }
        Ok(())
    }
}

/// With few bytes a second, a cast looks better with fewer frames.
fn affordable_cast_fps(bytes_per_second: f64, game: &Game) -> f64 {
    match bytes_per_second / f64::from(game.surface().window.cells().element_product()) {
        45.0.. => DEFAULT_RECORDING_FPS,
        15.0.. => 20.0,
        _ => 15.0,
    }
}

/// Says how large and how long a new file or folder is.
pub(crate) fn describe_saved(path: &Path, length: Duration) -> String {
    let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    let bytes = path
        .read_dir()
        .map_or(size(path), |files| files.flatten().map(|file| size(&file.path())).sum());
    format!("Saved {path:?}: {}, {:.1} s", DecimalBytes(bytes), length.as_secs_f64())
}

impl FrameClock {
    /// Counts the next frame and returns its time, if that is within so many ticks of the start.
    fn take_frame(&mut self, ticks: u64) -> Option<Duration> {
        let is_due = self.frames as f64 * f64::from(TICKS_PER_SECOND) < ticks as f64 * self.fps;
        let time = is_due.then(|| self.next_frame_time());
        self.frames += u64::from(is_due);
        time
    }

    fn next_frame_time(&self) -> Duration {
        Duration::from_secs_f64(self.frames as f64 / self.fps)
    }
}
