//! The sound device on macOS and Windows, through `cpal`. Both systems always have the libraries that it needs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Stream, StreamConfig};

use crate::sound::SAMPLE_RATE;

/// The sound is mono, but not every device takes that.
const CHANNELS: u16 = 2;

pub(super) struct AudioDevice {
    _stream: Stream,
    has_failed: Arc<AtomicBool>,
}

impl AudioDevice {
    pub(super) fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let config = StreamConfig {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            buffer_size: BufferSize::Default,
        };
        let (mut mono, has_failed) = (Vec::new(), Arc::new(AtomicBool::new(false)));
        let play = move |output: &mut [f32], _: &_| {
            mono.resize(output.len() / usize::from(CHANNELS), 0.0);
            fill(&mut mono);
            output
                .chunks_mut(CHANNELS.into())
                .zip(&mono)
                .for_each(|(frame, &sample)| frame.fill(sample));
        };
        let flag = Arc::clone(&has_failed);
        let on_error = move |error: cpal::Error| {
            _ = flag
                .fetch_or(error.kind() == cpal::ErrorKind::DeviceNotAvailable, Ordering::Relaxed)
        };
        let stream = cpal::default_host()
            .default_output_device()?
            .build_output_stream(config, play, on_error, None)
            .ok()?;
        stream.play().ok()?;
        Some(Self { _stream: stream, has_failed })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }
}
