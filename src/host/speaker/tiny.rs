//! Sound on macOS and Windows, whose systems always have what it needs.

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

use crate::sound::SAMPLE_RATE;

pub(super) struct Device {
    _output: OutputDevice,
}

impl Device {
    pub(super) fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let sample_rate = SAMPLE_RATE as usize;
        let parameters = OutputDeviceParameters {
            sample_rate,
            channels_count: 1,
            channel_sample_count: sample_rate / 25,
        };
        run_output_device(parameters, fill).ok().map(|_output| Self { _output })
    }
}
