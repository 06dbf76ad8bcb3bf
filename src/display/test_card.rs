//! A test card, drawn as the view is: a ball in each of two looks, and ramps of colour.

use glam::{UVec2, Vec2, Vec3A};

use super::surface::Surface;
use crate::raster::{Bitmap, Overlay, Rgb};
use crate::term::{CellFitter, DOTS_PER_CELL, Encoder, Glyphs, Screen};

const PANEL_CELLS: UVec2 = UVec2::new(24, 9);
const GAP: &str = "  ";

/// The card as lines of terminal text, with what each panel should look like under it.
pub(crate) fn test_card(surface: &Surface) -> String {
    let (first, second) = match surface.settings.glyphs {
        Glyphs::Ascii => (Glyphs::Ascii, Glyphs::Ascii),
        _ if surface.has_wide_symbols() => (Glyphs::Braille, Glyphs::Braille),
        _ => (Glyphs::Braille, Glyphs::Blocks),
    };
    let panels = [
        (panel(surface, first, ball), ["fine dots, with no boxes", "or white specks"]),
        (panel(surface, second, ball), ["a round ball; if not,", "change Cell shape"]),
        (panel(surface, second, ramps), ["smooth ramps of", "colour"]),
    ];
    let width = PANEL_CELLS.x as usize;
    let picture = (0..PANEL_CELLS.y as usize)
        .map(|row| panels.each_ref().map(|(lines, _)| lines[row].clone()));
    let captions =
        (0..2).map(|row| panels.each_ref().map(|(_, caption)| format!("{:width$}", caption[row])));
    picture.chain(captions).map(|parts| parts.join(GAP) + "\n").collect::<String>() + "\n"
}

/// `tone_at` is given a point in half heights of the panel from its middle.
fn panel(surface: &Surface, glyphs: Glyphs, tone_at: fn(Vec2) -> Rgb) -> Vec<String> {
    let (dots, (cell_shape, _)) = (PANEL_CELLS * DOTS_PER_CELL, surface.cell_shape());
    let half_size = Vec2::new(PANEL_CELLS.x as f32 / (PANEL_CELLS.y as f32 * cell_shape), 1.0);
    let size = dots * 2;
    let tones = (0..size.element_product()).map(|index| {
        let pixel = UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5;
        tone_at((pixel / size.as_vec2() * 2.0 - 1.0) * half_size)
    });
    let picture = Bitmap { size, tones: tones.collect() }.resized(dots);
    let (mut overlay, mut screen) = (Overlay::default(), Screen::default());
    overlay.reset(dots);
    CellFitter::new(glyphs, surface.settings.colors, surface.braille_ink()).fit(
        &picture,
        &overlay,
        &mut screen,
    );
    String::from_utf8_lossy(&Encoder::print(&screen)).lines().map(Into::into).collect()
}

fn ball(point: Vec2) -> Rgb {
    const RADIUS: f32 = 0.92;
    let point = point / RADIUS;
    if point.length() > 1.0 {
        return Rgb::ZERO;
    }
    let normal = Vec3A::new(point.x, point.y, (1.0 - point.length_squared()).max(0.0).sqrt());
    let light = normal.dot(Vec3A::new(-0.48, -0.6, 0.64)).max(0.0);
    Rgb::new(0.45, 0.7, 1.0) * (0.4 + 0.6 * light)
}

/// The sky, the sea and a sunset, each from dark to light.
fn ramps(point: Vec2) -> Rgb {
    const BANDS: [Rgb; 3] =
        [Rgb::new(0.55, 0.72, 0.95), Rgb::new(0.15, 0.6, 0.6), Rgb::new(1.0, 0.6, 0.3)];
    BANDS[(((point.y + 1.0) * 1.5) as usize).min(2)] * (0.6 + 0.3 * point.x).clamp(0.0, 1.0)
}
