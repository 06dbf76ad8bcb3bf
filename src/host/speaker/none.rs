//! The systems that have no sound.

pub(super) enum Device {}

impl Device {
    pub(super) fn open(_: impl FnMut(&mut [f32])) -> Option<Self> {
        None
    }
}
