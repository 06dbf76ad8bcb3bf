//! What is drawn on the canopy: the nose, the direction of travel, the horizon and the target.

use glam::{DVec3, IVec2, Vec2, Vec3A};

use super::readout::{Regime, Sighting};
use super::theme::{ACCENT, TARGET, TEXT, ink};
use super::{Console, Readout};
use crate::raster::{Camera, Mark, Overlay};

/// Dots, for a quarter of each marker. It is turned three times to make the rest.
const SIGHT: [[i32; 2]; 2] = [[3, 0], [4, 0]];
const PROGRADE: [[i32; 2]; 3] = [[2, -1], [2, 0], [2, 1]];
const RETROGRADE: [[i32; 2]; 3] = [[1, 1], [2, 2], [3, 3]];
const POINTER: [[i32; 2]; 1] = [[1, 0]];

/// In m/s: slower travel has no direction worth showing.
const DRIFT: f64 = 1.0;

/// `camera` must have the overlay's resolution.
pub(crate) fn draw_markers(
    camera: &Camera,
    readout: &Readout,
    console: &Console,
    overlay: &mut Overlay,
) {
    let (ship, middle) = (&readout.flight.ship, camera.size.as_vec2() / 2.0);
    let mut mark = |way: DVec3, quarter: &[[i32; 2]], color| {
        if let Some(at) = camera.locate(way.as_vec3a()) {
            // Rounding, so that a ship which goes where it points has markers that do not tremble.
            four_times(overlay, middle + (at - middle).round(), quarter, ink(color));
        }
    };
    mark(ship.nose(), &SIGHT, TEXT);
    if readout.velocity.length() > DRIFT {
        mark(readout.velocity, &PROGRADE, ACCENT);
        mark(-readout.velocity, &RETROGRADE, ACCENT);
    }
    if let Some(pointer) = console.pointer {
        four_times(
            overlay,
            middle + pointer * camera.half_view.y / camera.half_view * middle,
            &POINTER,
            ink(TEXT),
        );
    }
    if let (Regime::Ground { up, .. }, false) = (readout.regime, readout.flight.assist) {
        horizon(camera, ship.levelled(up).as_quat(), overlay);
    }
    if let Some(sighting) = readout.sighting {
        target(camera, sighting, overlay);
    }
}

/// A dash of the true horizontal on each side of the heading, for a pilot who must find it alone.
fn horizon(camera: &Camera, level: glam::Quat, overlay: &mut Overlay) {
    /// The tangents of the bearings at which a dash starts and ends.
    const DASH: [f32; 2] = [0.2, 0.42];
    for side in [-1.0, 1.0] {
        if let [Some(from), Some(to)] =
            DASH.map(|across| camera.locate(level * Vec3A::new(side * across, 0.0, -1.0)))
        {
            overlay.line(from, to, |_, _| Some(ink(TEXT)));
        }
    }
}

/// Corners around the target until it is too large to miss, or an arrow if it is out of view.
fn target(camera: &Camera, sighting: Sighting, overlay: &mut Overlay) {
    /// The sine of its angular radius; and metres within which a spot needs no pointing out.
    const LARGEST: f32 = 0.3;
    const HERE: f64 = 12.0;
    let way = sighting.way.as_vec3a();
    let size = sighting.target.as_body().map_or(0.0, |body| body.radius as f32 / way.length());
    match camera.locate(way) {
        _ if size > LARGEST || sighting.way.length() < HERE => {}
        Some(at) => bracket(overlay, at, (size / camera.pixel_angle()) as i32 + 5),
        None => arrow(camera, camera.view() * way, overlay),
    }
}

pub(super) fn bracket(overlay: &mut Overlay, at: Vec2, reach: i32) {
    let corner = [[0, 0], [1, 0], [2, 0], [0, 1], [0, 2]].map(|[x, y]| [reach - x, reach - y]);
    four_times(overlay, at, &corner, ink(TARGET));
}

/// An arrow near the edge, which points the way to turn.
fn arrow(camera: &Camera, view: Vec3A, overlay: &mut Overlay) {
    const WING: f32 = 3.5;
    let (way, middle) = (view.truncate().normalize_or(Vec2::X), camera.size.as_vec2() / 2.0);
    let tip = middle + way * (middle * 0.84 / way.abs()).min_element();
    for stroke in [way.perp() * 0.6 - way, -way.perp() * 0.6 - way, way * -2.2] {
        overlay.line(tip, tip + stroke * WING, |_, _| Some(ink(TARGET)));
    }
}

pub(super) fn four_times(overlay: &mut Overlay, centre: Vec2, quarter: &[[i32; 2]], mark: Mark) {
    for turn in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        for &dot in quarter {
            overlay.point(centre.as_ivec2() + turn.rotate(dot.into()), mark);
        }
    }
}
