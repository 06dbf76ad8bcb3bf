//! The terminal's language: bytes to keys, pixels to cells, and cells to bytes. Does no I/O.

mod decoder;
mod dots;
mod encoder;
mod fit;
mod key;
mod palette;
mod screen;

pub(crate) use decoder::Decoder;
pub(crate) use dots::{DOTS_PER_CELL, Dots};
pub(crate) use encoder::Encoder;
pub(crate) use fit::{Fitter, Glyphs};
pub(crate) use key::{Gesture, Input, Key, Stroke};
pub(crate) use palette::ColorDepth;
pub(crate) use screen::{Cell, Color, Screen};
