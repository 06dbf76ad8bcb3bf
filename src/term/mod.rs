//! Terminal protocols and encoding: input bytes to keys, pixels to character cells, cells to output
//! bytes, and the pacing of frames. Nothing here does I/O.
//!
//! A frame goes from a [`DotGrid`] through a [`CellFitter`] to a [`Screen`], which a
//! [`FrameStream`] or an [`AsciicastEncoder`] turns into bytes.
//!
//! A "tone" is a gamma-encoded colour with each channel in `0..=1`, as opposed to linear light.

mod asciicast;
mod cell_fitter;
mod dot_grid;
pub(crate) mod encoder;
mod frame_stream;
mod input;
mod input_decoder;
mod pacer;
mod palette;
mod screen;

pub(crate) use asciicast::AsciicastEncoder;
pub(crate) use cell_fitter::{CellFitter, Glyphs};
pub(crate) use dot_grid::{DOTS_PER_CELL, DotGrid};
pub(crate) use encoder::{Budget, Encoder, Quality};
pub(crate) use frame_stream::{FrameStream, target_frame_bytes};
pub(crate) use input::{Input, Key, KeyEventType, MouseAction};
pub(crate) use input_decoder::InputDecoder;
pub(crate) use pacer::{AckSource, PacingLimits};
pub(crate) use palette::ColorDepth;
pub(crate) use screen::{Cell, Color, Screen};
