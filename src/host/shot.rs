//! `paledot shot`: one frame.

use std::io::{self, Write};

use anyhow::Context;

use super::cli::ShotArgs;
use super::picture;
use crate::game::{Display, Window};
use crate::term::Encoder;

pub(super) fn shot(args: &ShotArgs) -> anyhow::Result<()> {
    let flight = args.start.at.unwrap_or_default().start(args.start.universe.seed)?;
    let mut display = Display::new(args.picture.settings(), Window::new(args.picture.size, None));
    let (cells, frame) =
        display.photograph(&flight).context("the --size is too small for a view")?;
    match &args.png {
        Some(path) => picture::save(&frame, args.scale, path),
        None => Ok(io::stdout().write_all(&Encoder::print(cells))?),
    }
}
