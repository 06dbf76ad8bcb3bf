//! The terminal's language: bytes to keys, pixels to cells, and cells to bytes. Does no I/O.

mod cast;
mod decoder;
mod dots;
pub(crate) mod encoder;
mod fit;
mod key;
mod pacer;
mod palette;
mod screen;
mod stream;

pub(crate) use cast::Cast;
pub(crate) use decoder::Decoder;
pub(crate) use dots::{DOTS_PER_CELL, Dots};
pub(crate) use encoder::{Budget, Encoder, Quality};
pub(crate) use fit::{Fitter, Glyphs};
pub(crate) use key::{Gesture, Input, Key, Stroke};
pub(crate) use pacer::{Limits, Receipts};
pub(crate) use palette::ColorDepth;
pub(crate) use screen::{Cell, Color, Screen};
pub(crate) use stream::{Stream, ample_frame};
