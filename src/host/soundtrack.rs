//! The sound of a headless flight, as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::flight::TICKS_PER_SECOND;
use crate::sound::{SAMPLE_RATE, Soundscape, Synthesiser, quantised};

/// The format counts its bytes in 32 bits.
const LONGEST_HOURS: u32 = 12;

pub(super) struct Soundtrack {
    path: PathBuf,
    file: WavWriter<BufWriter<File>>,
    synthesiser: Synthesiser,
    last: Soundscape,
}

impl Soundtrack {
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let format = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let file = WavWriter::create(path, format).with_context(|| failure(path))?;
        Ok(Self {
            path: path.into(),
            file,
            synthesiser: Synthesiser::default(),
            last: Soundscape::default(),
        })
    }

    /// Adds one tick of real time.
    pub(super) fn tick(&mut self, scape: Soundscape) -> anyhow::Result<()> {
        ensure!(
            self.file.len() < LONGEST_HOURS * 3600 * SAMPLE_RATE,
            "{:?} is full at {LONGEST_HOURS} hours",
            self.path
        );
        let mut samples = [0.0; (SAMPLE_RATE / TICKS_PER_SECOND) as usize];
        self.synthesiser.play(&scape, &mut samples);
        self.last = scape;
        let written =
            samples.into_iter().try_for_each(|sample| self.file.write_sample(quantised(sample)));
        written.with_context(|| failure(&self.path))
    }

    /// Fades out over a tenth of a second more, so that the end does not click.
    pub(super) fn finish(mut self) -> anyhow::Result<()> {
        self.last.volume = 0.0;
        (0..TICKS_PER_SECOND / 10).try_for_each(|_| self.tick(self.last))?;
        self.file.finalize().with_context(|| failure(&self.path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write the sound to {path:?}")
}
