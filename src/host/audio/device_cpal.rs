//! The sound device on macOS and Windows, through `cpal`. Both systems always have the libraries that it needs.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, Stream, StreamConfig};

use crate::sound::SAMPLE_RATE;

/// The sound is mono, but not every device takes that.
const CHANNELS: u16 = 2;
/// How often to look for a new default device.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Plays on whichever device is the default, until it is dropped.
pub(super) struct AudioDevice {
    _is_wanted: Sender<()>,
}

/// A stream, and the device that it is on.
struct Playing {
    device: Device,
    _stream: Stream,
    failures: Receiver<ErrorKind>,
}

impl AudioDevice {
    pub(super) fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let (is_wanted, is_dropped) = mpsc::channel();
        let fill = Arc::new(Mutex::new(fill));
        let follow_default_device = move || {
            let mut playing: Option<Playing> = None;
            loop {
                let device = cpal::default_host().default_output_device();
                playing.take_if(|playing| !playing.is_sound_on(device.as_ref()));
                playing = playing.or_else(|| Playing::start(device?, Arc::clone(&fill)));
                if is_dropped.recv_timeout(CHECK_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        };
        std::thread::Builder::new().name("sound".into()).spawn(follow_default_device).ok()?;
        Some(Self { _is_wanted: is_wanted })
    }

    /// A device that fails is replaced, and prints nothing.
    pub(super) fn has_failed(&self) -> bool {
        false
    }
}

impl Playing {
    fn start(
        device: Device,
        fill: Arc<Mutex<impl FnMut(&mut [f32]) + Send + 'static>>,
    ) -> Option<Self> {
        let config = StreamConfig {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            buffer_size: BufferSize::Default,
        };
        let (mut mono, (sender, failures)) = (Vec::new(), mpsc::channel());
        let play = move |output: &mut [f32], _: &_| {
            mono.resize(output.len() / usize::from(CHANNELS), 0.0);
            fill.lock().unwrap_or_else(PoisonError::into_inner)(&mut mono);
            output
                .chunks_mut(CHANNELS.into())
                .zip(&mono)
                .for_each(|(frame, &sample)| frame.fill(sample));
        };
        let on_error = move |error: cpal::Error| _ = sender.send(error.kind());
        let stream = device.build_output_stream(config, play, on_error, None).ok()?;
        stream.play().ok()?;
        Some(Self { device, _stream: stream, failures })
    }

    fn is_sound_on(&self, default: Option<&Device>) -> bool {
        let is_lost =
            |kind| matches!(kind, ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
        !self.failures.try_iter().any(is_lost)
            && default.map(|device| device.id().ok()) == Some(self.device.id().ok())
    }
}
