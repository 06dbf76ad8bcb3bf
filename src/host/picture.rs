//! Framebuffers as PNG files.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::UVec2;

use crate::game::Photo;
use crate::raster::Framebuffer;

const PHOTO_SIZE: UVec2 = UVec2::new(1920, 1080);

/// Draws it large, into a new file of the present folder.
pub(super) fn save_photo(photo: &Photo) -> anyhow::Result<PathBuf> {
    let png = png(&photo.develop(PHOTO_SIZE), 1)?;
    let (file, path) = super::keepsake::create_next("png");
    file?.write_all(&png).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok(path)
}

/// Writes the framebuffer with each pixel `scale` times as wide and high.
pub(super) fn save(frame: &Framebuffer, scale: u32, path: &Path) -> anyhow::Result<()> {
    std::fs::write(path, png(frame, scale)?).with_context(|| format!("cannot write {path:?}"))
}

fn png(frame: &Framebuffer, scale: u32) -> Result<Vec<u8>, png::EncodingError> {
    let (pixels, size) = (frame.to_rgb8(), frame.size * scale);
    let source = |n: u32| (n / size.x / scale * frame.size.x + n % size.x / scale) as usize;
    let scaled: Vec<u8> =
        (0..size.element_product()).flat_map(|n| &pixels[3 * source(n)..][..3]).copied().collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&scaled)?;
    writer.finish()?;
    Ok(file)
}
