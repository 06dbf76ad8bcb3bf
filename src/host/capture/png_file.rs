//! Writes pictures and photos as PNG files.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::UVec2;

use super::numbered_file;
use crate::display::Photo;
use crate::host::storage::replace_file;
use crate::raster::Bitmap;

const PHOTO_SIZE: UVec2 = UVec2::new(1920, 1080);

/// Renders the photo at full size into a new numbered file in the current directory.
pub(crate) fn save_photo(photo: &Photo) -> anyhow::Result<PathBuf> {
    let png = encode(PHOTO_SIZE, &photo.render(PHOTO_SIZE).to_rgb8())?;
    let (file, path) = numbered_file::create("png");
    file?.write_all(&png).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok(path)
}

/// Writes the picture with each pixel `scale` times as wide and high.
pub(crate) fn save_png(picture: &Bitmap, scale: u32, path: &Path) -> anyhow::Result<()> {
    save_pixels(picture.size * scale, &picture.enlarged(scale).to_rgb8(), path)
}

pub(super) fn save_pixels(size: UVec2, pixels: &[[u8; 3]], path: &Path) -> anyhow::Result<()> {
    replace_file(path, &encode(size, pixels)?).with_context(|| format!("cannot write {path:?}"))
}

fn encode(size: UVec2, pixels: &[[u8; 3]]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
