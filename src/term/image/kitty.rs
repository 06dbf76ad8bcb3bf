//! The kitty graphics protocol.
//!
//! Every frame has the same image and placement numbers, so it replaces the last one and the terminal's
//! memory does not grow. The terminal scales the image to the view's cells.
//!
//! The image lies over the text, with transparent holes where there is any. Putting it under the text
//! would be simpler, but kitty 0.26 then stops drawing backgrounds on some graphics drivers.
//!
//! An image goes down the terminal's line as a PNG, unless the terminal has shown that it can read shared memory.

use std::borrow::Cow;

use data_encoding::BASE64;
use glam::UVec2;
use png::ColorType;

use super::Image;
use crate::term::ViewArea;
use crate::term::encoder::escape_codes::move_cursor;

pub(super) const DELETE_IMAGE: &[u8] = b"\x1b_Ga=d,d=I,i=7065,q=2\x1b\\";
/// Transmit an image and show it, send no reply, and leave the cursor where it is.
const SHOW_IMAGE: &str = "a=T,i=7065,p=1,q=2,C=1";
/// Read one pixel from shared memory, and neither show it nor reply.
const TRY_SHARED_MEMORY: &str = "a=q,i=7065,q=2,t=s,f=24,s=1,v=1";
/// The protocol allows 4,096 characters of base64 in one escape sequence.
const CHUNK_BYTES: usize = 4096 / 4 * 3;
/// This bounds the memory that a terminal which has stopped reading can hold.
const MAX_UNREAD_IMAGES: usize = 4;

/// POSIX shared memory. A terminal deletes each object that it has read.
pub(crate) trait SharedMemory: Send {
    /// Makes an object that holds these bytes, and returns its name.
    fn create(&mut self, bytes: &[u8]) -> Option<String>;
    /// How many of those objects still exist.
    fn unread(&mut self) -> usize;
}

#[derive(Default)]
pub(crate) struct KittyEncoder {
    memory: Option<(Box<dyn SharedMemory>, Trial)>,
    shared_pixels: usize,
}

/// The test of whether the terminal reads this machine's shared memory.
enum Trial {
    NotSent,
    Unread,
    Passed,
}

impl KittyEncoder {
    pub(crate) fn offer_memory(&mut self, memory: Box<dyn SharedMemory>) {
        self.memory = Some((memory, Trial::NotSent));
    }

    /// The pixels that have gone through shared memory since the last call.
    pub(crate) fn take_shared_pixels(&mut self) -> usize {
        std::mem::take(&mut self.shared_pixels)
    }

    pub(super) fn write(
        &mut self,
        image: &Image,
        view: &ViewArea,
        is_visible: impl Fn(UVec2) -> bool,
        out: &mut Vec<u8>,
    ) {
        let (format, bytes) = with_holes(image, &holes(image, view, is_visible));
        let keys = format!("{SHOW_IMAGE},c={},r={}", view.size.x, view.size.y);
        move_cursor(view.corner.y as usize, view.corner.x as usize, out);
        if let Some(name) = self.share(&bytes, out) {
            let (bits, UVec2 { x, y }) = (8 * format.samples(), image.size);
            self.shared_pixels += image.pixels.len();
            write_command(&format!("{keys},t=s,f={bits},s={x},v={y}"), name.as_bytes(), out);
        } else {
            let png = to_png(image.size, format, &bytes).expect("the image fills its size");
            write_command(&format!("{keys},f=100"), &png, out);
        }
    }

    /// Puts the bytes in shared memory if the terminal will read them there, and returns their name.
    fn share(&mut self, bytes: &[u8], out: &mut Vec<u8>) -> Option<String> {
        let (memory, trial) = self.memory.as_mut()?;
        match (&trial, memory.unread()) {
            (Trial::NotSent, _) => {
                write_command(TRY_SHARED_MEMORY, memory.create(&[0; 3])?.as_bytes(), out);
                *trial = Trial::Unread;
                None
            }
            (Trial::Unread, 0) | (Trial::Passed, ..MAX_UNREAD_IMAGES) => {
                *trial = Trial::Passed;
                memory.create(bytes)
            }
            _ => None,
        }
    }
}

fn write_command(keys: &str, payload: &[u8], out: &mut Vec<u8>) {
    let mut keys = format!("{keys},");
    let mut chunks = payload.chunks(CHUNK_BYTES).peekable();
    while let Some(chunk) = chunks.next() {
        let has_more = u8::from(chunks.peek().is_some());
        let (keys, text) = (std::mem::take(&mut keys), BASE64.encode(chunk));
        out.extend(format!("\x1b_G{keys}m={has_more};{text}\x1b\\").bytes());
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

fn with_holes<'a>(image: &'a Image, holes: &[usize]) -> (ColorType, Cow<'a, [u8]>) {
    if holes.is_empty() {
        return (ColorType::Rgb, image.pixels.as_flattened().into());
    }
    let mut pixels: Vec<[u8; 4]> =
        image.pixels.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
    holes.iter().for_each(|&index| pixels[index] = [0; 4]);
    (ColorType::Rgba, pixels.into_flattened().into())
}

fn to_png(size: UVec2, format: ColorType, bytes: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.set_color(format);
    encoder.write_header()?.write_image_data(bytes)?;
    Ok(file)
}
