//! Writes a video with the user's ffmpeg.
//!
//! Frames are piped to one ffmpeg as they are drawn, and the sound goes to a WAV file. At the end a second
//! ffmpeg joins the two, because a process has only one standard input to pipe to.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use glam::UVec2;
use tempfile::TempDir;

use super::wav_file::WavFile;
use crate::host::storage::PendingFile;
use crate::sound::Soundscape;

pub(super) struct VideoFile {
    path: PathBuf,
    file: File,
    pending: PendingFile,
    ffmpeg: Ffmpeg,
    sound: WavFile,
    /// It comes last, so that it is deleted only after everything that writes in it has stopped.
    scratch: Scratch,
}

/// The folder that ffmpeg works in.
struct Scratch {
    folder: TempDir,
    /// That of the video, from which ffmpeg chooses the container and the codecs.
    extension: Box<OsStr>,
}

/// Dropping this stops the process.
struct Ffmpeg {
    process: Child,
    log: PathBuf,
}

impl VideoFile {
    pub(super) fn create(path: &Path, size: UVec2, fps: f64) -> anyhow::Result<Self> {
        let create = || -> anyhow::Result<Self> {
            let (file, pending) = PendingFile::create(path)?;
            let extension = path.extension().unwrap_or("mp4".as_ref()).into();
            let scratch = Scratch { folder: TempDir::with_prefix("paledot")?, extension };
            let ffmpeg = Ffmpeg::start(&scratch, |command| {
                command
                    .args(["-f", "rawvideo", "-pixel_format", "rgb24"])
                    .args([
                        "-video_size",
                        &format!("{}x{}", size.x, size.y),
                        "-framerate",
                        &fps.to_string(),
                    ])
                    .args(["-i", "-", "-vf", "scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p"])
                    .args([
                        "-colorspace",
                        "bt709",
                        "-color_primaries",
                        "bt709",
                        "-color_trc",
                        "bt709",
                        "-crf",
                        "20",
                    ])
                    .arg(scratch.video("silent"))
            })?;
            let sound = WavFile::create(&scratch.sound())?;
            Ok(Self { path: path.into(), file, pending, ffmpeg, sound, scratch })
        };
        create().with_context(|| error_context(path))
    }

    pub(super) fn write_frame(&mut self, pixels: &[[u8; 3]]) -> anyhow::Result<()> {
        self.ffmpeg.write(pixels.as_flattened()).with_context(|| error_context(&self.path))
    }

    pub(super) fn write_sound(&mut self, soundscape: Soundscape) -> anyhow::Result<()> {
        self.sound.write_tick(soundscape)
    }

    /// A video of this `length` that is over `max_bytes` is encoded again.
    pub(super) fn finish(self, length: Duration, max_bytes: Option<u64>) -> anyhow::Result<()> {
        let Self { path, mut file, pending, mut ffmpeg, sound, scratch } = self;
        let finish = || -> anyhow::Result<()> {
            ffmpeg.wait()?;
            sound.finish()?;
            let mut joining = Ffmpeg::start(&scratch, |command| {
                command.arg("-i").arg(scratch.video("silent")).arg("-i").arg(scratch.sound());
                command
                    .args(["-c:v", "copy", "-movflags", "+faststart"])
                    .arg(scratch.video("whole"))
            })?;
            joining.wait()?;
            if let Some(max_bytes) = max_bytes {
                scratch.shrink_to(max_bytes, length)?;
            }
            io::copy(&mut File::open(scratch.video("whole"))?, &mut file)?;
            Ok(pending.commit()?)
        };
        finish().with_context(|| error_context(&path))
    }
}

impl Scratch {
    /// Two passes let the codec spend its bytes where they show most. It keeps only roughly to a rate, so this may take a few tries.
    fn shrink_to(&self, max_bytes: u64, length: Duration) -> anyhow::Result<()> {
        const TRIES: u8 = 5;
        const AIM: f64 = 0.93;
        const SOUND_SHARE: f64 = 0.12;
        const SOUND_BITS_PER_SECOND: (f64, f64) = (8e3, 96e3);
        let mut bits_per_second = AIM * 8.0 * max_bytes as f64 / length.as_secs_f64();
        for tries in 0..=TRIES {
            let bytes = self.video("whole").metadata()?.len();
            match tries {
                _ if bytes <= max_bytes => return Ok(()),
                0 => {}
                TRIES => break,
                _ => bits_per_second *= AIM * max_bytes as f64 / bytes as f64,
            }
            let sound = (SOUND_SHARE * bits_per_second)
                .clamp(SOUND_BITS_PER_SECOND.0, SOUND_BITS_PER_SECOND.1);
            let [picture, sound] =
                [bits_per_second - sound, sound].map(|rate| format!("{:.0}", rate.max(1e3)));
            for pass in ["1", "2"] {
                let mut encoding = Ffmpeg::start(self, |command| {
                    command
                        .arg("-y")
                        .arg("-i")
                        .arg(self.video("silent"))
                        .arg("-i")
                        .arg(self.sound());
                    command.args([
                        "-b:v",
                        &picture,
                        "-b:a",
                        &sound,
                        "-movflags",
                        "+faststart",
                        "-pass",
                        pass,
                    ]);
                    command
                        .arg("-passlogfile")
                        .arg(self.folder.path().join("pass"))
                        .arg(self.video("whole"))
                })?;
                encoding.wait().context("--max-size may be too small for this --video-size")?;
            }
        }
        bail!("--max-size is too small for a video of this length")
    }

    fn video(&self, name: &str) -> PathBuf {
        self.folder.path().join(name).with_extension(&self.extension)
    }

    fn sound(&self) -> PathBuf {
        self.folder.path().join("sound.wav")
    }
}

impl Ffmpeg {
    fn start(
        scratch: &Scratch,
        add_arguments: impl FnOnce(&mut Command) -> &mut Command,
    ) -> anyhow::Result<Self> {
        let (mut command, log) = (Command::new("ffmpeg"), scratch.folder.path().join("log"));
        add_arguments(command.args(["-loglevel", "error", "-nostdin"]));
        // Ctrl-C must reach only the game, which then lets ffmpeg finish a valid file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        match command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(&log)?)
            .spawn()
        {
            Ok(process) => Ok(Self { process, log }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("ffmpeg is not installed; a GIF needs no other program")
            }
            Err(error) => Err(error).context("cannot run ffmpeg"),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        match self.process.stdin.as_mut().map(|input| input.write_all(bytes)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(anyhow!("ffmpeg stopped reading"))),
        }
    }

    /// Closes the input, and waits for the process to end.
    fn wait(&mut self) -> anyhow::Result<()> {
        let status = self.process.wait()?;
        if status.success() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&std::fs::read(&self.log)?).into_owned();
        let cause = log
            .lines()
            .next()
            .map_or(status.to_string(), |line| line.replace(char::is_control, " "));
        bail!("ffmpeg failed: {cause}")
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both calls do nothing if the process has already been waited for.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the video to {path:?}")
}
