//! Writes frames into a folder as numbered PNG files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::UVec2;

use super::png_file::save_pixels;

pub(super) struct FrameFolder {
    path: PathBuf,
    frames: u64,
}

impl FrameFolder {
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        std::fs::create_dir_all(path)
            .with_context(|| format!("cannot make the folder {path:?}"))?;
        Ok(Self { path: path.into(), frames: 0 })
    }

    pub(super) fn write_frame(&mut self, size: UVec2, pixels: &[[u8; 3]]) -> anyhow::Result<()> {
        save_pixels(size, pixels, &self.path.join(frame_name(self.frames)))?;
        self.frames += 1;
        Ok(())
    }

    /// A video made from the folder would run on into the frames of an earlier, longer run.
    pub(super) fn warn_of_stale_frames(&self) {
        let folder = &self.path;
        let names =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let numbers = names.filter_map(|name| {
            let number: u64 = name.to_str()?.strip_suffix(".png")?.parse().ok()?;
            (number >= self.frames && name == *frame_name(number)).then_some(number)
        });
        let stale: Vec<u64> = numbers.collect();
        if let Some((&first, &last)) = stale.iter().min().zip(stale.iter().max()) {
            let (first, last) = (frame_name(first), frame_name(last));
            let _ = writeln!(
                io::stderr(),
                "paledot: warning: {first} to {last} in {folder:?} are stale frames from an earlier run; delete them before making a video"
            );
        }
    }
}

fn frame_name(number: u64) -> String {
    format!("{number:06}.png")
}
