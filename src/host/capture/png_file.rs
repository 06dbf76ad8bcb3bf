//! Writes pictures and photos as PNG files.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::UVec2;

use super::numbered_file;
use crate::game::Photo;
use crate::host::storage::replace_file;
use crate::raster::Bitmap;

const PHOTO_SIZE: UVec2 = UVec2::new(1920, 1080);

/// Renders the photo at full size into a new numbered file in the current directory.
pub(crate) fn save_photo(photo: &Photo) -> anyhow::Result<PathBuf> {
    let png = encode(&photo.render(PHOTO_SIZE), 1)?;
    let (file, path) = numbered_file::create("png");
    file?.write_all(&png).inspect_err(|_| drop(std::fs::remove_file(&path)))?;
    Ok(path)
}

/// Writes the picture with each pixel `scale` times as wide and high.
pub(crate) fn save_png(picture: &Bitmap, scale: u32, path: &Path) -> anyhow::Result<()> {
    replace_file(path, &encode(picture, scale)?).with_context(|| format!("cannot write {path:?}"))
}

fn encode(picture: &Bitmap, scale: u32) -> Result<Vec<u8>, png::EncodingError> {
    let (pixels, size) = (picture.to_rgb8(), picture.size * scale);
    let source_pixel = |n: u32| (n / size.x / scale * picture.size.x + n % size.x / scale) as usize;
    let scaled: Vec<u8> =
        (0..size.element_product()).flat_map(|n| pixels[source_pixel(n)]).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&scaled)?;
    writer.finish()?;
    Ok(file)
}
