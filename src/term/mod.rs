//! Terminal protocols and encoding: input bytes to keys, pixels to character cells, cells to output
//! bytes, and the pacing of frames. Nothing here does I/O.
//!
//! A picture goes through a [`CellFitter`] to a [`Screen`], which a [`FrameStream`] or an
//! [`AsciicastEncoder`] turns into bytes.
//!
//! A "tone" is a gamma-encoded colour with each channel in `0..=1`, as opposed to linear light.

mod asciicast;
mod cell_fitter;
mod detection;
mod dot_grid;
pub(crate) mod encoder;
mod frame_stream;
mod glyph_shapes;
mod image;
mod input;
mod input_decoder;
mod key_positions;
mod pacer;
mod painter;
mod palette;
mod screen;

pub(crate) use asciicast::AsciicastEncoder;
pub(crate) use cell_fitter::{CellFitter, Glyphs};
#[cfg(test)]
pub(crate) use detection::stand_ins;
pub(crate) use detection::{Capabilities, Detector, Environment, Findings, Reply, TmuxClients};
pub(crate) use dot_grid::DOTS_PER_CELL;
pub(crate) use encoder::{Budget, Encoder, Quality};
pub(crate) use frame_stream::{FrameStream, is_rate_limiting, max_view_cells, target_frame_bytes};
pub(crate) use glyph_shapes::BrailleInk;
pub(crate) use image::{Image, ImageProtocol, SharedMemory};
pub(crate) use input::{Edit, Input, Key, KeyEventType, MouseAction};
pub(crate) use input_decoder::InputDecoder;
#[cfg(any(not(unix), test))]
pub(crate) use key_positions::key_in_place_of;
pub(crate) use pacer::{AckSource, PacingLimits};
pub(crate) use painter::{GifEncoder, ScreenPainter};
pub(crate) use palette::ColorDepth;
pub(crate) use screen::{Cell, CellRole, Color, Screen, ViewArea};
