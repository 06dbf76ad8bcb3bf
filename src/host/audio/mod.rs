//! Plays the game's sound on the local device. If there is no device, the game is silent and shows
//! no error.

#[cfg_attr(target_os = "linux", path = "device_alsa.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "device_cpal.rs")]
#[cfg_attr(not(any(windows, target_os = "linux", target_os = "macos")), path = "device_none.rs")]
mod device;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::sound::{Soundscape, Synthesiser};

/// How long the sound takes to fade out and the device's buffer takes to empty.
const FADE_TIME: Duration = Duration::from_millis(200);

/// The open sound device. Its thread plays whichever soundscape was last set.
pub(super) struct Speaker {
    soundscape: Arc<Mutex<Soundscape>>,
    device: device::AudioDevice,
}

impl Speaker {
    pub(super) fn new(initial: Soundscape) -> Option<Self> {
        let soundscape = Arc::new(Mutex::new(initial));
        let (shared, mut synthesiser) = (Arc::clone(&soundscape), Synthesiser::default());
        let device = device::AudioDevice::open(move |samples: &mut [f32]| {
            let soundscape = *shared.lock().unwrap_or_else(PoisonError::into_inner);
            synthesiser.play(&soundscape, samples);
        })?;
        Some(Self { soundscape, device })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.device.has_failed()
    }

    pub(super) fn set(&self, soundscape: Soundscape) {
        *self.soundscape.lock().unwrap_or_else(PoisonError::into_inner) = soundscape;
    }

    /// Fades to silence and waits until that is done, because sound that is cut off makes a click.
    pub(super) fn fade_out(&self) {
        self.soundscape.lock().unwrap_or_else(PoisonError::into_inner).volume = 0.0;
        std::thread::sleep(FADE_TIME);
    }
}
