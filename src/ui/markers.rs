//! The markers over the view: the nose, the direction of travel, the horizon, the target, a planned burn
//! and the way in to a port.

use glam::{DVec3, IVec2, Vec2, Vec3A};

use super::readout::{Regime, TargetReadout};
use super::theme::{ACCENT, PEER, PLAN, TARGET, TEXT, marker};
use super::{Readout, race};
use crate::flight::{Status, port_within};
use crate::raster::{Camera, Mark, Overlay};
use crate::sim::{Reception, SearchStage};
use crate::term::Glyphs;
use crate::universe::Port;

/// Each marker is given as a line through points of one quarter, which is rotated to make the other
/// three. The points are in braille dots.
const NOSE: [[i32; 2]; 2] = [[4, 0], [6, 0]];
/// A quadrant is two dots high, so in blocks only this nose comes out symmetric.
const NOSE_IN_BLOCKS: [[i32; 2]; 1] = [[4, 0]];
const PROGRADE: [[i32; 2]; 3] = [[2, -1], [2, 1], [1, 2]];
const RETROGRADE: [[i32; 2]; 2] = [[1, 1], [3, 3]];
const POINTER: [[i32; 2]; 1] = [[1, 0]];

/// Braille dots are small and the ground is dotted too, so there the nose and the target are drawn once
/// at each of these offsets.
const BROAD_PEN: [Vec2; 4] = [Vec2::ZERO, Vec2::NEG_X, Vec2::NEG_Y, Vec2::NEG_ONE];
const FINE_PEN: [Vec2; 1] = [Vec2::ZERO];

/// The direction of travel is not marked below this speed, in m/s.
const MIN_MARKED_SPEED: f64 = 1.0;
/// The way in to a port is marked within this distance.
const PORT_MARKED_M: f64 = 650.0;

/// `camera` must have the overlay's resolution. `pointer` is where the mouse is steering to, in half
/// heights from the middle of the view.
pub(crate) fn draw_markers(
    camera: &Camera,
    readout: &Readout,
    pointer: Option<Vec2>,
    glyphs: Glyphs,
    overlay: &mut Overlay,
) {
    let (ship, middle) = (&readout.flight.ship, camera.size.as_vec2() / 2.0);
    let pen: &[Vec2] = if glyphs == Glyphs::Braille { &BROAD_PEN } else { &FINE_PEN };
    let mut mark = |way: DVec3, quarter: &[[i32; 2]], color, pen: &[Vec2]| {
        let Some(at) = camera.project_visible(way.as_vec3a()) else { return };
        for offset in pen {
            // Rounding keeps the markers from trembling when the ship goes where it points.
            draw_symmetric(
                overlay,
                middle + (at - middle).round() + offset,
                quarter,
                marker(color),
            );
        }
    };
    mark(ship.nose(), if glyphs == Glyphs::Blocks { &NOSE_IN_BLOCKS } else { &NOSE }, TEXT, pen);
    if readout.velocity.length() > MIN_MARKED_SPEED {
        mark(readout.velocity, &PROGRADE, ACCENT, &FINE_PEN);
        mark(-readout.velocity, &RETROGRADE, ACCENT, &FINE_PEN);
    }
    if let Some(pointer) = pointer {
        draw_symmetric(
            overlay,
            middle + pointer * camera.tan_half_fov.y / camera.tan_half_fov * middle,
            &POINTER,
            marker(TEXT),
        );
    }
    if let (Regime::Ground { up, .. }, true) = (readout.regime, readout.flight.assist.is_off()) {
        horizon(camera, ship.levelled(up).as_quat(), overlay);
    }
    let flight = readout.flight;
    if let Some(race) = flight.race() {
        if let Some(seconds) = flight.countdown_seconds() {
            race::draw_countdown(seconds, overlay);
        }
        race::draw_next_gates(camera, flight, race, glyphs, overlay);
        return;
    }
    if let Some(reception) =
        readout.reception.filter(|reception| reception.stage != SearchStage::OtherSystem)
    {
        signal(camera, reception, overlay);
    }
    if let Some(top) = flight.monolith_top().filter(|top| top.height_m > 0.0) {
        outline(camera, top.corners, overlay);
    }
    if let Some(burn) = flight.burn() {
        return burn_marker(camera, burn.remaining().as_vec3a(), overlay);
    }
    let here = flight.surroundings();
    let port =
        port_within(PORT_MARKED_M, ship.position, &here, flight.neighbourhood(), flight.time());
    if let Some(port) = port.filter(|_| flight.status() == Status::Flying) {
        corridor(camera, &port, ship.position, overlay);
        if matches!(readout.regime, Regime::Port(_)) {
            return;
        }
    }
    if let Some(reading) = readout.target {
        target(camera, reading, pen, overlay);
    }
}

/// Draws a broken ring around the directions that a signal may come from, or an arrow if those are out of view.
fn signal(camera: &Camera, reception: Reception, overlay: &mut Overlay) {
    const DASHES: u8 = 10;
    let Some(bearing) = reception.bearing else { return };
    let way = bearing.direction.as_vec3a();
    if camera.project_visible(way).is_none() {
        return arrow(camera, way, marker(PLAN), overlay);
    }
    let (across, up) = way.any_orthonormal_pair();
    let on_ring = |dashes: f32| {
        let (sine, cosine) = (std::f32::consts::TAU * dashes / f32::from(DASHES)).sin_cos();
        camera.project_visible(way + (across * cosine + up * sine) * bearing.spread as f32)
    };
    for dash in (0..DASHES).map(f32::from) {
        if let Some((from, to)) = on_ring(dash).zip(on_ring(dash + 0.55)) {
            for offset in BROAD_PEN {
                overlay.line(from + offset, to + offset, |_, _| Some(marker(PLAN)));
            }
        }
    }
}

/// Draws a diamond where the nose must point for the planned burn, or an arrow if that is out of view.
fn burn_marker(camera: &Camera, way: Vec3A, overlay: &mut Overlay) {
    const DIAMONDS: [[[i32; 2]; 2]; 2] = [[[9, 0], [0, 9]], [[10, 0], [0, 10]]];
    match camera.project_visible(way) {
        Some(at) => {
            DIAMONDS.iter().for_each(|side| draw_symmetric(overlay, at, side, marker(PLAN)))
        }
        None if way != Vec3A::ZERO => arrow(camera, way, marker(PLAN), overlay),
        None => {}
    }
}

/// Draws squares along the way in to a port, which nest when the ship is on its axis.
fn corridor(camera: &Camera, port: &Port, ship: DVec3, overlay: &mut Overlay) {
    /// Each square's distance from the berth and half its side, in metres.
    const SQUARES: [(f64, f64); 3] = [(20.0, 7.0), (55.0, 9.0), (110.0, 12.0)];
    let berth = (port.berth - port.outward() * Port::DEPTH_M - ship).as_vec3a();
    if camera.project_visible(berth).is_none() {
        return arrow(camera, berth, marker(PEER), overlay);
    }
    for (distance, half_side) in SQUARES {
        let corners =
            [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(|[x, y]| {
                let corner =
                    port.berth + port.axes * DVec3::new(x * half_side, y * half_side, distance);
                camera.project_visible((corner - ship).as_vec3a())
            });
        for side in corners.windows(2) {
            if let [Some(from), Some(to)] = *side {
                // Only the corners are drawn, so that the station shows through.
                overlay.line(from, to, |_, along| {
                    ((along - 0.5).abs() > 0.28).then_some(marker(PEER))
                });
            }
        }
    }
}

/// Draws those edges of a surface that are in view. `corners` are in metres from the ship.
fn outline(camera: &Camera, corners: [DVec3; 4], overlay: &mut Overlay) {
    const PIECES: u8 = 12;
    for (side, &from) in corners.iter().enumerate() {
        let at = |piece: u8| {
            camera.project_visible(
                from.lerp(corners[(side + 1) % 4], f64::from(piece) / f64::from(PIECES)).as_vec3a(),
            )
        };
        for (from, to) in (0..PIECES).filter_map(|piece| at(piece).zip(at(piece + 1))) {
            overlay.line(from, to, |_, _| Some(marker(PEER)));
        }
    }
}

/// Draws a dash of the true horizontal on each side of the heading, for flight without assist.
fn horizon(camera: &Camera, level: glam::Quat, overlay: &mut Overlay) {
    /// The tangents of the bearings at which a dash starts and ends.
    const DASH: [f32; 2] = [0.2, 0.42];
    for side in [-1.0, 1.0] {
        if let [Some(from), Some(to)] =
            DASH.map(|across| camera.project_visible(level * Vec3A::new(side * across, 0.0, -1.0)))
        {
            overlay.line(from, to, |_, _| Some(marker(TEXT)));
        }
    }
}

/// Draws corner brackets around the target, or an arrow if it is out of view.
fn target(camera: &Camera, reading: TargetReadout, pen: &[Vec2], overlay: &mut Overlay) {
    /// A body is not marked once the sine of its angular radius exceeds this.
    const MAX_MARKED_SIZE: f32 = 0.3;
    /// A target is not marked within this distance.
    const MIN_MARKED_RANGE_M: f64 = 12.0;
    let way = reading.offset.as_vec3a();
    let size = reading.target.as_body().map_or(0.0, |body| body.radius as f32 / way.length());
    match camera.project_visible(way) {
        _ if size > MAX_MARKED_SIZE || reading.offset.length() < MIN_MARKED_RANGE_M => {}
        Some(at) => pen
            .iter()
            .for_each(|offset| draw_brackets(overlay, at + offset, size / camera.pixel_angle(), 6)),
        None => arrow(camera, way, marker(TARGET), overlay),
    }
}

/// Draws corner brackets that stand `gap` braille dots clear of a disc. `radius` is in the overlay's dots.
pub(super) fn draw_brackets(overlay: &mut Overlay, at: Vec2, radius: f32, gap: i32) {
    let reach = (radius / overlay.scale()) as i32 + gap;
    let corner = [[reach - 3, reach], [reach, reach], [reach, reach - 3]];
    draw_symmetric(overlay, at, &corner, marker(TARGET));
}

/// Draws an arrow near the edge of the view, which shows how to turn to face along `way`, in the sector's axes.
pub(super) fn arrow(camera: &Camera, way: Vec3A, mark: Mark, overlay: &mut Overlay) {
    const BARB_DOTS: f32 = 3.5;
    let way = (camera.world_to_view() * way).truncate().normalize_or(Vec2::X);
    let middle = camera.size.as_vec2() / 2.0;
    let tip = middle + way * (middle * 0.84 / way.abs()).min_element();
    for stroke in [way.perp() * 0.6 - way, -way.perp() * 0.6 - way, way * -2.2] {
        overlay.line(tip, tip + stroke * BARB_DOTS * overlay.scale(), |_, _| Some(mark));
    }
}

/// Draws a marker from one quarter of it.
pub(super) fn draw_symmetric(
    overlay: &mut Overlay,
    centre: Vec2,
    quarter: &[[i32; 2]],
    mark: Mark,
) {
    for turn in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        let scale = overlay.scale();
        let place = |point: [i32; 2]| {
            centre.floor() + (turn.rotate(point.into()).as_vec2() * scale).round()
        };
        for (index, &point) in quarter.iter().enumerate() {
            overlay.line(place(quarter[index.saturating_sub(1)]), place(point), |_, _| Some(mark));
        }
    }
}
