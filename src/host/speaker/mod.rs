//! The local sound device. Where there is none, the game is silent and says nothing of it.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "tiny.rs")]
#[cfg_attr(not(any(windows, target_os = "linux", target_os = "macos")), path = "none.rs")]
mod device;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::sound::{Soundscape, Synthesiser};

/// The time in which sound fades, and what the device holds is played out.
const FADE: Duration = Duration::from_millis(200);

/// A thread of the device's plays whatever soundscape was last set.
pub(super) struct Speaker {
    scape: Arc<Mutex<Soundscape>>,
    _device: device::Device,
}

impl Speaker {
    pub(super) fn new(first: Soundscape) -> Option<Self> {
        let scape = Arc::new(Mutex::new(first));
        let (shared, mut synthesiser) = (Arc::clone(&scape), Synthesiser::default());
        let _device = device::Device::open(move |samples: &mut [f32]| {
            let scape = *shared.lock().unwrap_or_else(PoisonError::into_inner);
            synthesiser.play(&scape, samples);
        })?;
        Some(Self { scape, _device })
    }

    pub(super) fn set(&self, scape: Soundscape) {
        *self.scape.lock().unwrap_or_else(PoisonError::into_inner) = scape;
    }

    /// Sound that is cut off clicks.
    pub(super) fn fade(&self) {
        self.scape.lock().unwrap_or_else(PoisonError::into_inner).volume = 0.0;
        std::thread::sleep(FADE);
    }
}
