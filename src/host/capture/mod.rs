//! Writes a game to files: tracks, asciicasts, GIFs, videos, PNG pictures and WAV sound.

mod background_export;
mod cast_file;
mod export;
mod frame_folder;
mod gif_file;
mod growing_file;
mod live_recording;
mod live_tracks;
mod numbered_file;
mod png_file;
mod size_limit;
mod track_file;
mod video_file;
mod wav_file;

pub(super) use background_export::BackgroundExport;
pub(super) use export::{Export, describe_saved};
pub(super) use live_recording::LiveRecording;
pub(super) use live_tracks::LiveTracks;
pub(crate) use png_file::{save_photo, save_png};
pub(super) use size_limit::ChangeProfile;
pub(super) use track_file::read_track;
