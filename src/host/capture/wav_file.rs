//! Writes the sound of a headless flight as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::flight::TICKS_PER_SECOND;
use crate::host::storage::PendingFile;
use crate::sound::{SAMPLE_RATE, Soundscape, Synthesiser, to_pcm};

/// WAV stores its length in 32 bits, which limits how long a file can be.
const MAX_HOURS: u32 = 12;

pub(super) struct WavFile {
    path: PathBuf,
    file: WavWriter<BufWriter<File>>,
    pending: PendingFile,
    synthesiser: Synthesiser,
    last_soundscape: Soundscape,
}

impl WavFile {
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let format = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let (file, pending) = PendingFile::create(path).with_context(|| error_context(path))?;
        let file =
            WavWriter::new(BufWriter::new(file), format).with_context(|| error_context(path))?;
        Ok(Self {
            path: path.into(),
            file,
            pending,
            synthesiser: Synthesiser::default(),
            last_soundscape: Soundscape::default(),
        })
    }

    /// Appends the sound of one tick of real time.
    pub(super) fn write_tick(&mut self, soundscape: Soundscape) -> anyhow::Result<()> {
        ensure!(
            self.file.len() < MAX_HOURS * 3600 * SAMPLE_RATE,
            "{:?} is full at {MAX_HOURS} hours",
            self.path
        );
        let mut samples = [0.0; (SAMPLE_RATE / TICKS_PER_SECOND) as usize];
        self.synthesiser.play(&soundscape, &mut samples);
        self.last_soundscape = soundscape;
        let written =
            samples.into_iter().try_for_each(|sample| self.file.write_sample(to_pcm(sample)));
        written.with_context(|| error_context(&self.path))
    }

    /// Appends a tenth of a second in which the sound fades out, so that the end does not click.
    pub(super) fn finish(mut self) -> anyhow::Result<()> {
        self.last_soundscape.volume = 0.0;
        (0..TICKS_PER_SECOND / 10).try_for_each(|_| self.write_tick(self.last_soundscape))?;
        self.file.finalize().with_context(|| error_context(&self.path))?;
        self.pending.commit().with_context(|| error_context(&self.path))
    }
}

fn error_context(path: &Path) -> String {
    format!("cannot write the sound to {path:?}")
}
