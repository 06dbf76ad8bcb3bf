//! Other pilots as the view shows them, and the tags that name a pilot, a ping or a gate.

use glam::{DVec3, Vec2, Vec3A};
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::Hud;
use super::markers::{arrow, draw_symmetric};
use super::theme::{BACKGROUND, TARGET, marker, pilot_color};
use crate::flight::Flight;
use crate::raster::{Camera, Overlay};

/// Only so many of the nearest pilots get a dot, and fewer a call sign.
const MAX_DOTS: usize = 12;
const MAX_TAGS: usize = 3;
/// The ship itself shows within the first of these distances, and nothing beyond the second.
const DOT_RANGE_M: std::ops::Range<f32> = 150.0..2e6;
/// An arrow points to the nearest pilot who is out of view, within this distance.
const ARROW_RANGE_M: f32 = 5e3;

/// Lists of these have the nearest first.
pub(crate) struct Peer {
    pub(crate) call_sign: String,
    /// In sRGB.
    pub(crate) color: u32,
    /// In the coordinates of the flight that is shown.
    pub(crate) position: DVec3,
    /// Where they are, in a few words.
    pub(crate) place: String,
    pub(crate) kind: PeerKind,
}

impl Peer {
    /// Of a larger crowd, only the nearest are shown.
    pub(crate) const MAX_FLYING: usize = 32;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PeerKind {
    Flying,
    Parked,
    Ghost,
}

/// A few words that float over a point of the view.
pub(crate) struct NameTag {
    text: String,
    color: Color,
    /// From 0 to 1 across and down the view.
    at: Vec2,
}

/// Marks the nearest pilots, as seen from `eye`, and returns their tags. `camera` must have the overlay's resolution.
pub(crate) fn draw_peers(
    camera: &Camera,
    eye: DVec3,
    flight: &Flight,
    peers: &[Peer],
    has_arrow: bool,
    overlay: &mut Overlay,
) -> Vec<NameTag> {
    const DOT: [[i32; 2]; 2] = [[0, 0], [1, 0]];
    const SHIP_TOP_M: f32 = 3.0;
    let (world, mut tags) = (flight.nearest(), Vec::new());
    let nearest_flying = peers.iter().position(|peer| peer.kind == PeerKind::Flying);
    for (index, peer) in peers.iter().enumerate().take(MAX_DOTS) {
        let (way, color) = ((peer.position - eye).as_vec3a(), pilot_color(peer.color));
        let is_behind_the_world = world.is_some_and(|world| {
            let share = ((world.position - eye).dot(peer.position - eye)
                / eye.distance_squared(peer.position))
            .clamp(0.0, 1.0);
            way.length() > ARROW_RANGE_M
                && share < 1.0
                && world.height_of(eye.lerp(peer.position, share)) < 0.0
        });
        match camera.project_visible(way) {
            _ if way.length() > DOT_RANGE_M.end || is_behind_the_world || way == Vec3A::ZERO => {}
            Some(at) => {
                if way.length() > DOT_RANGE_M.start {
                    draw_symmetric(overlay, at, &DOT, marker(color));
                }
                let top = at - Vec2::Y * (SHIP_TOP_M / way.length() / camera.pixel_angle());
                tags.push(NameTag {
                    text: peer.call_sign.clone(),
                    color,
                    at: top / camera.size.as_vec2(),
                });
            }
            None if Some(index) == nearest_flying && has_arrow && way.length() < ARROW_RANGE_M => {
                arrow(camera, way, marker(color), overlay)
            }
            None => {}
        }
    }
    tags.truncate(MAX_TAGS);
    tags
}

/// Marks a spot that a pilot has pointed out, which lies along `way`.
pub(crate) fn draw_ping(
    camera: &Camera,
    way: Vec3A,
    color: u32,
    overlay: &mut Overlay,
) -> Option<NameTag> {
    const DIAMOND: [[i32; 2]; 2] = [[4, 0], [0, 4]];
    let color = pilot_color(color);
    let Some(at) = camera.project_visible(way) else {
        arrow(camera, way, marker(color), overlay);
        return None;
    };
    draw_symmetric(overlay, at, &DIAMOND, marker(color));
    Some(NameTag {
        text: "ping".into(),
        color,
        at: (at - Vec2::Y * 3.0 * overlay.scale()) / camera.size.as_vec2(),
    })
}

/// Names the next gate of a race, for a picture in which its ring alone would not stand out.
pub(crate) fn tag_of_next_gate(camera: &Camera, flight: &Flight) -> Option<NameTag> {
    let race = flight.race()?;
    let at =
        camera.project_visible(race.way_to_gate(race.marked_gate(flight), flight)?.as_vec3a())?;
    Some(NameTag { text: "  v GATE v  ".into(), color: TARGET, at: at / camera.size.as_vec2() })
}

/// Draws each tag in the row above its point, unless it would cover another or the nose's marker.
pub(crate) fn draw_name_tags(hud: &mut Hud, tags: &[NameTag]) {
    let view = hud.layout.view;
    let mut taken =
        vec![Rect::new(view.x + view.width / 2 - 2, view.y + view.height / 2 - 1, 4, 2)];
    for NameTag { text, color, at } in tags {
        let width = text.width() as u16;
        let x = view.x + ((at.x * f32::from(view.width)) as u16).saturating_sub(width / 2);
        let row = |rows_up: u16| {
            let y = view.y + ((at.y * f32::from(view.height)) as u16).saturating_sub(rows_up);
            Rect::new(x, y, width, 1).clamp(view)
        };
        if let Some(area) =
            (1..=3).map(row).find(|area| taken.iter().all(|other| !other.intersects(*area)))
        {
            text.as_str().fg(*color).bg(BACKGROUND).render(area, hud.buffer);
            taken.push(area);
        }
    }
}
