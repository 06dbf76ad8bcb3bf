//! `paledot shot`: one frame.

use std::io::{self, Write};

use anyhow::Context;

use super::cli::ShotArgs;
use crate::game::{Display, Window};
use crate::raster::Framebuffer;
use crate::term::Encoder;

pub(super) fn shot(args: &ShotArgs) -> anyhow::Result<()> {
    let flight = args.start.at.start(args.start.universe.seed)?;
    let mut display = Display::new(
        flight.locale().universe(),
        args.picture.settings(),
        Window::new(args.picture.size, None),
    );
    let (cells, frame) =
        display.photograph(&flight).context("the --size is too small for a view")?;
    match &args.png {
        Some(path) => std::fs::write(path, png(&frame, args.scale)?)
            .with_context(|| format!("cannot write {path:?}")),
        None => Ok(io::stdout().write_all(&Encoder::print(cells))?),
    }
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
