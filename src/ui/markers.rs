//! What is drawn on the canopy: the nose, the direction of travel and the target.

use glam::{IVec2, Vec2, Vec3A};
use ratatui::style::Color;

use super::{Console, Readout, Sighting, theme};
use crate::raster::{Camera, Mark, Overlay, rgb};

/// Dots, for a quarter of each marker. It is turned three times to make the rest.
const SIGHT: [[i32; 2]; 1] = [[3, 0]];
const TRAVEL: [[i32; 2]; 3] = [[2, -1], [2, 0], [2, 1]];

/// In m/s: slower travel has no direction worth showing.
const DRIFT: f64 = 1.0;

/// `camera` must have the overlay's resolution.
pub(crate) fn draw_markers(
    camera: &Camera,
    readout: &Readout,
    console: &Console,
    overlay: &mut Overlay,
) {
    let middle = camera.size.as_vec2() / 2.0;
    four_times(overlay, middle, &SIGHT, ink(theme::TEXT));
    let travel =
        camera.locate(readout.velocity.as_vec3a()).filter(|_| readout.velocity.length() > DRIFT);
    if let Some(at) = travel {
        // Rounding, so that a ship which goes where it points has a marker that does not tremble.
        four_times(overlay, middle + (at - middle).round(), &TRAVEL, ink(theme::ACCENT));
    }
    if let Some(target) = console.target {
        match camera.locate(target.way.as_vec3a()) {
            Some(at) => bracket(camera, at, target, overlay),
            None => arrow(camera, camera.view() * target.way.as_vec3a(), overlay),
        }
    }
}

/// Four corners around the target, until it is too large to miss.
fn bracket(camera: &Camera, at: Vec2, target: Sighting, overlay: &mut Overlay) {
    const LARGEST: f32 = 0.3;
    let size = (target.body.radius / target.way.length()) as f32;
    if size < LARGEST {
        let reach = (size / camera.pixel_angle()) as i32 + 5;
        let corner = [
            [reach, reach],
            [reach - 1, reach],
            [reach - 2, reach],
            [reach, reach - 1],
            [reach, reach - 2],
        ];
        four_times(overlay, at, &corner, ink(theme::TARGET));
    }
}

/// An arrow near the edge, which points the way to turn.
fn arrow(camera: &Camera, view: Vec3A, overlay: &mut Overlay) {
    const WING: f32 = 3.5;
    let (way, middle) = (view.truncate().normalize_or(Vec2::X), camera.size.as_vec2() / 2.0);
    let tip = middle + way * (middle * 0.84 / way.abs()).min_element();
    for stroke in [way.perp() * 0.6 - way, -way.perp() * 0.6 - way, way * -2.2] {
        overlay.line(tip, tip + stroke * WING, |_, _| Some(ink(theme::TARGET)));
    }
}

fn four_times(overlay: &mut Overlay, centre: Vec2, quarter: &[[i32; 2]], mark: Mark) {
    for turn in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        for &dot in quarter {
            overlay.point(centre.as_ivec2() + turn.rotate(dot.into()), mark);
        }
    }
}

fn ink(color: Color) -> Mark {
    let Color::Rgb(red, green, blue) = color else { unreachable!("the theme is all RGB") };
    Mark::Ink(rgb(u32::from_be_bytes([0, red, green, blue])))
}
