//! The sound device on macOS and Windows, through `tinyaudio`. Both systems always have the
//! libraries that it needs.

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

use crate::sound::SAMPLE_RATE;

/// Each buffer holds 40 ms of sound.
const SAMPLES_PER_BUFFER: usize = SAMPLE_RATE as usize / 25;

pub(super) struct AudioDevice {
    _output: OutputDevice,
}

impl AudioDevice {
    pub(super) fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let sample_rate = SAMPLE_RATE as usize;
        let parameters = OutputDeviceParameters {
            sample_rate,
            channels_count: 1,
            channel_sample_count: SAMPLES_PER_BUFFER,
        };
        run_output_device(parameters, fill).ok().map(|_output| Self { _output })
    }

    /// `tinyaudio` reports no failure once the device is open.
    pub(super) fn has_failed(&self) -> bool {
        false
    }
}
