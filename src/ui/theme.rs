//! The instruments' few colours.

use ratatui::style::Color;

use crate::raster::{Mark, Rgb, rgb};

/// Painted everywhere, since the terminal's own background may be light.
pub(crate) const PAPER: Color = Color::Rgb(18, 18, 18);
pub(super) const TEXT: Color = Color::Rgb(215, 218, 224);
pub(super) const LABEL: Color = Color::Rgb(124, 130, 142);
/// The background of a diagram.
pub(super) const DIM: Color = Color::Rgb(92, 98, 110);
pub(super) const RULE: Color = Color::Rgb(58, 60, 66);
/// The ship's own things, and keys.
pub(super) const ACCENT: Color = Color::Rgb(95, 215, 215);
/// The target, in the panel and in the view.
pub(super) const TARGET: Color = Color::Rgb(255, 190, 95);
/// Other pilots.
pub(super) const PEER: Color = Color::Rgb(135, 215, 135);
pub(super) const DANGER: Color = Color::Rgb(255, 95, 95);

/// Which of the 16 basic colours stands for one of these. The nearest is not always legible.
pub(crate) fn basic_color(color: Color) -> u8 {
    match color {
        PAPER => 0,
        LABEL => 7,
        DIM | RULE => 8,
        DANGER => 9,
        PEER => 10,
        TARGET => 11,
        ACCENT => 14,
        _ => 15,
    }
}

/// One of these as the framebuffer has it.
pub(super) fn light(color: Color) -> Rgb {
    let Color::Rgb(red, green, blue) = color else { unreachable!("the theme is all RGB") };
    rgb(u32::from_be_bytes([0, red, green, blue]))
}

pub(super) fn ink(color: Color) -> Mark {
    Mark::Ink(light(color))
}
