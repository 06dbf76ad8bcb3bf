//! Writes a game to files: asciicast recordings, PNG pictures and WAV sound.

mod cast_file;
mod export;
mod live_recording;
mod numbered_file;
mod png_file;
mod wav_file;

pub(super) use export::Export;
pub(super) use live_recording::LiveRecording;
pub(super) use png_file::{save_photo, save_png};
