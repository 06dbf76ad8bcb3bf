//! The kitty graphics protocol.
//!
//! Every frame has the same image and placement numbers, so it replaces the last one and the terminal's
//! memory does not grow. The terminal scales the image to the view's cells.
//!
//! The image lies over the text, with transparent holes where there is any. Putting it under the text
//! would be simpler, but kitty 0.26 then stops drawing backgrounds on some graphics drivers.

use std::io::Write;

use data_encoding::BASE64;
use glam::UVec2;

use super::Image;
use crate::term::ViewArea;
use crate::term::encoder::escape_codes::move_cursor;

pub(super) const DELETE_IMAGE: &[u8] = b"\x1b_Ga=d,d=I,i=7065,q=2\x1b\\";
/// Transmit a PNG and show it, send no reply, and leave the cursor where it is.
const SHOW_IMAGE: &str = "a=T,f=100,i=7065,p=1,q=2,C=1";
/// The protocol allows 4,096 characters of base64 in one escape sequence.
const CHUNK_BYTES: usize = 4096 / 4 * 3;

pub(super) fn write(
    image: &Image,
    view: &ViewArea,
    is_visible: impl Fn(UVec2) -> bool,
    out: &mut Vec<u8>,
) {
    let png = to_png(image, &holes(image, view, is_visible))
        .expect("the image has as many pixels as its size says");
    move_cursor(view.corner.y as usize, view.corner.x as usize, out);
    let mut keys = format!("{SHOW_IMAGE},c={},r={},", view.size.x, view.size.y);
    let mut chunks = png.chunks(CHUNK_BYTES).peekable();
    while let Some(chunk) = chunks.next() {
        let has_more = u8::from(chunks.peek().is_some());
        write!(
            out,
            "\x1b_G{}m={has_more};{}\x1b\\",
            std::mem::take(&mut keys),
            BASE64.encode(chunk)
        )
        .expect("writing to a vector cannot fail");
    }
}

/// The indices of the pixels that touch a cell with text in it.
fn holes(image: &Image, view: &ViewArea, is_visible: impl Fn(UVec2) -> bool) -> Vec<usize> {
    let mut holes = Vec::new();
    let cells = (0..view.size.y).flat_map(|y| (0..view.size.x).map(move |x| UVec2::new(x, y)));
    for cell in cells.filter(|&cell| !is_visible(view.corner + cell)) {
        let (first, end) =
            (cell * image.size / view.size, ((cell + 1) * image.size + view.size - 1) / view.size);
        holes.extend(
            (first.y..end.y)
                .flat_map(|y| (first.x..end.x).map(move |x| (y * image.size.x + x) as usize)),
        );
    }
    holes
}

fn to_png(image: &Image, holes: &[usize]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.size.x, image.size.y);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    if holes.is_empty() {
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(image.pixels.as_flattened())?;
    } else {
        let mut pixels: Vec<[u8; 4]> =
            image.pixels.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        holes.iter().for_each(|&index| pixels[index] = [0; 4]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    }
    Ok(file)
}
