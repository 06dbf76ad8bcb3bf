//! A stand-in for the sound device on systems that are not supported. It never opens.

pub(super) enum AudioDevice {}

impl AudioDevice {
    pub(super) fn open(_: impl FnMut(&mut [f32])) -> Option<Self> {
        None
    }

    pub(super) fn has_failed(&self) -> bool {
        true
    }
}
