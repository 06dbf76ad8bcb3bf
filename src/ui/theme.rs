//! The colours of the instruments.

use ratatui::style::Color;

use crate::raster::{Mark, Rgb, rgb};

/// The background of all text. It is always painted, because the terminal's own may be light.
pub(crate) const BACKGROUND: Color = Color::Rgb(18, 18, 18);
pub(super) const TEXT: Color = Color::Rgb(215, 218, 224);
pub(super) const LABEL: Color = Color::Rgb(124, 130, 142);
/// The faintest text, and the background of a diagram.
pub(super) const DIM: Color = Color::Rgb(92, 98, 110);
pub(super) const RULE: Color = Color::Rgb(58, 60, 66);
/// Key names, and anything that belongs to the player's ship.
pub(super) const ACCENT: Color = Color::Rgb(95, 215, 215);
/// The target, in the panel and in the view.
pub(super) const TARGET: Color = Color::Rgb(255, 190, 95);
/// It has a tint, because a grey marker turns black over bright ground.
pub(super) const LATER_GATE: Color = Color::Rgb(255, 240, 205);
/// A planned burn, the path after it, and signals.
pub(super) const PLAN: Color = Color::Rgb(255, 135, 255);
/// Other pilots, and whatever is as it should be.
pub(super) const PEER: Color = Color::Rgb(135, 215, 135);
pub(super) const DANGER: Color = Color::Rgb(255, 95, 95);

/// Maps a theme colour to one of the 16 basic colours. The nearest one is not always legible.
pub(crate) fn basic_color(color: Color) -> u8 {
    match color {
        BACKGROUND => 0,
        LABEL => 7,
        DIM | RULE => 8,
        DANGER => 9,
        PEER => 10,
        TARGET => 11,
        PLAN => 13,
        ACCENT => 14,
        _ => 15,
    }
}

/// A pilot's own colour, from its sRGB.
pub(super) fn pilot_color(srgb: u32) -> Color {
    Color::from_u32(srgb)
}

/// Converts a theme colour to the framebuffer's linear light.
pub(super) fn light(color: Color) -> Rgb {
    let Color::Rgb(red, green, blue) = color else { unreachable!("the theme is all RGB") };
    rgb(u32::from_be_bytes([0, red, green, blue]))
}

/// A theme colour as the overlay draws markers in it.
pub(super) fn marker(color: Color) -> Mark {
    Mark::Marker(light(color))
}
