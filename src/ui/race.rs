//! What a race shows: the times for its panel, the countdown, and the markers of the next gates.

use glam::{IVec2, Vec2, Vec3A};

use super::theme::{ACCENT, LATER_GATE, TARGET, marker};
use crate::flight::{Flight, Race, RaceProgress, TICK};
use crate::raster::{Camera, Mark, Overlay};
use crate::term::Glyphs;

/// The times that a run is compared with, in ticks.
#[derive(Clone, Default)]
pub(crate) struct RaceStandings {
    pub(crate) title: String,
    /// Each with its label: the pilot's best, a rival's, and the three medals'.
    pub(crate) times: Vec<(&'static str, u32)>,
    pub(crate) lag: Option<Lag>,
    /// How many times the ship has been put back at a gate, and how many it may be.
    pub(crate) recoveries: (u8, u8),
    /// The best times on a server, each with its pilot's call sign.
    pub(crate) leaders: Vec<(String, u32)>,
    /// The other members of the wing who are on the course.
    pub(crate) wing: Vec<(String, RaceProgress)>,
}

/// How far behind a ghost the ship was at the last gate.
#[derive(Clone, Copy)]
pub(crate) struct Lag {
    /// Which ghost that is, in a word.
    pub(crate) behind: &'static str,
    pub(crate) ticks: i64,
}

pub(crate) fn format_race_time(ticks: u32) -> String {
    format!("{:.2}", f64::from(ticks) * TICK)
}

pub(crate) fn format_lag(ticks: i64) -> String {
    format!("{:+.2}", ticks as f64 * TICK)
}

/// Rings the gate to steer for, or points to it if it is out of view. A dotted line leads on to a fainter ring, which is the
/// gate after it. A gate that the ship is about to pass keeps a thin ring. They are drawn over everything, so they show behind a hill and in any colours.
pub(super) fn draw_next_gates(
    camera: &Camera,
    flight: &Flight,
    race: &Race,
    glyphs: Glyphs,
    overlay: &mut Overlay,
) -> Option<()> {
    /// In braille dots.
    const MIN_RADIUS: f32 = 6.0;
    const DOT_SPACING: f32 = 5.0;
    const MAX_DOTS: u8 = 5;
    let (marked, scale) = (race.marked_gate(flight), overlay.scale());
    let radius_of =
        |way: Vec3A| 1.35 * race.course.gate_radius as f32 / way.length() / camera.pixel_angle();
    let next = usize::from(race.progress.passed);
    let way_to_next = race.way_to_gate(next, flight)?.as_vec3a();
    if let Some(at) = camera.project_visible(way_to_next).filter(|_| next != marked) {
        draw_ring(camera, at, radius_of(way_to_next), marker(TARGET), overlay);
    }
    let way = race.way_to_gate(marked, flight)?.as_vec3a();
    let Some(centre) = camera.project_visible(way) else {
        draw_large_arrow(camera, (camera.world_to_view() * way).truncate(), overlay);
        return None;
    };
    let radius = radius_of(way).max(MIN_RADIUS * scale);
    if let Some(beyond) = race.way_to_gate(marked + 1, flight).map(|way| way.as_vec3a()) {
        let seen = camera.project_visible(beyond);
        let sideways = (camera.world_to_view() * (beyond.normalize() - way.normalize()))
            .truncate()
            .normalize_or_zero();
        let gap = seen.map_or(f32::MAX, |at| at.distance(centre) - radius_of(beyond));
        let distances =
            (1..=MAX_DOTS).map(|dot| radius + (f32::from(dot) * DOT_SPACING + 1.0) * scale);
        for distance in distances.take_while(|&distance| distance < gap) {
            draw_ring(
                camera,
                centre + sideways * distance,
                0.5 * scale,
                marker(LATER_GATE),
                overlay,
            );
        }
        if let Some(at) = seen {
            draw_ring(camera, at, radius_of(beyond), marker(LATER_GATE), overlay);
        }
    }
    // Without colour or fine glyphs, only a thick ring stands out.
    let thickness: u8 = if matches!(glyphs, Glyphs::Ascii | Glyphs::Dots) { 8 } else { 5 };
    for step in 0..thickness {
        draw_ring(camera, centre, radius + f32::from(step) / 2.0 * scale, marker(TARGET), overlay);
    }
    Some(())
}

fn draw_ring(camera: &Camera, centre: Vec2, radius: f32, mark: Mark, overlay: &mut Overlay) {
    const SIDES: u8 = 16;
    let stretch = camera.size.as_vec2() / camera.tan_half_fov
        * (camera.tan_half_fov.y / camera.size.y as f32);
    let corner = |side: u8| {
        centre
            + Vec2::from_angle(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES))
                * radius
                * stretch
    };
    for side in 0..SIDES {
        overlay.line(corner(side), corner(side + 1), |_, _| Some(mark));
    }
}

/// Draws a solid arrow near the edge of the view, which points the way to turn.
fn draw_large_arrow(camera: &Camera, way: Vec2, overlay: &mut Overlay) {
    /// In braille dots. Without a shaft, it would pass for a peak.
    const LENGTH: f32 = 26.0;
    const HEAD_LENGTH: f32 = 11.0;
    const SHAFT_HALF_WIDTH: f32 = 1.5;
    let (way, middle) = (way.normalize_or(Vec2::X), camera.size.as_vec2() / 2.0);
    let tip = middle + way * (middle * 0.8 / way.abs()).min_element();
    for step in 0..(2.0 * LENGTH * overlay.scale()) as u16 {
        let from_tip = f32::from(step) / 2.0;
        let is_head = from_tip < HEAD_LENGTH * overlay.scale();
        let half_width = if is_head { 0.8 * from_tip } else { SHAFT_HALF_WIDTH * overlay.scale() };
        let (back, half_width) = (way * from_tip, way.perp() * half_width);
        overlay.line(tip - back - half_width, tip - back + half_width, |_, _| Some(marker(TARGET)));
    }
}

/// Marks a ghost that is too far ahead to be seen.
pub(crate) fn draw_ghost_marker(camera: &Camera, way: Vec3A, overlay: &mut Overlay) {
    const MIN_DISTANCE_M: f32 = 60.0;
    if let Some(at) = camera.project_visible(way).filter(|_| way.length() > MIN_DISTANCE_M) {
        let wing = Vec2::new(3.0, -2.0) * overlay.scale();
        for tip in [wing, wing.with_x(-wing.x)] {
            overlay.line(at, at + tip, |_, _| Some(marker(ACCENT)));
        }
    }
}

/// Draws the seconds to the start as one large digit. It is in colour, since a coloured marker dims the ground behind it.
pub(super) fn draw_countdown(seconds: u32, overlay: &mut Overlay) {
    const DIGITS: [[&str; 5]; 3] = [
        [" # ", "## ", " # ", " # ", "###"],
        ["###", "  #", "###", "#  ", "###"],
        ["###", "  #", " ##", "  #", "###"],
    ];
    /// The side of each of a digit's squares, in braille dots.
    const SQUARE: f32 = 4.0;
    let digit = DIGITS[seconds as usize - 1];
    let (side, size) = ((SQUARE * overlay.scale()) as i32, overlay.size().as_ivec2());
    let corner = IVec2::new(size.x / 2 - 3 * side / 2, size.y * 3 / 4 / side * side - side);
    for dot in (0..5 * side).flat_map(|y| (0..3 * side).map(move |x| IVec2::new(x, y))) {
        if digit[(dot.y / side) as usize].as_bytes()[(dot.x / side) as usize] == b'#' {
            overlay.point(corner + dot, marker(ACCENT));
        }
    }
}
