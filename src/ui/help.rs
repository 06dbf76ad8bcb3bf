//! The help dialog, which lists the keys as the player has bound them.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::Hud;
use super::dialogs::{BORDER_COLUMNS, BORDER_ROWS, draw_dialog, key_line};
use super::theme::{LABEL, TEXT};
use crate::settings::Action::{self, *};
use crate::settings::KeyBindings;

/// The widths of the left column and of both columns.
const LEFT_WIDTH: usize = 40;
const FULL_WIDTH: u16 = 74;

pub(super) fn draw_help(hud: &mut Hud) {
    let (window, keys) = (hud.buffer.area, hud.bindings);
    let mut first = first_keys(keys);
    let second = first.split_off(first.len() / 2);
    let full = [
        side_by_side(first, second),
        vec![Line::default()],
        side_by_side(left_column(keys), right_column(keys)),
    ]
    .concat();
    let is_roomy = window.width >= FULL_WIDTH + BORDER_COLUMNS
        && usize::from(window.height - BORDER_ROWS) >= full.len();
    let lines = if is_roomy { full } else { first_keys(keys) };
    draw_dialog(hud, "Controls".fg(TEXT), lines);
}

pub(super) fn draw_replay_help(hud: &mut Hud) {
    let keys = hud.bindings;
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    let lines = vec![
        line(&[Brake], "play, pause"),
        line(&[SlideLeft, SlideRight], "seek; PgUp PgDn a minute"),
        line(&[WarpDown, WarpUp], "slower, faster"),
        line(&[Camera], "next camera"),
        line(&Action::STEER, "move it, while paused"),
        line(&[ZoomIn, ZoomOut, RollLeft, RollRight], "zoom it, roll it"),
        line(&[FacePrograde, FaceRetrograde], "start, end the clip here"),
        line(&[Photo, Share], "photo, share code"),
        line(&[Confirm], "save clip, fly from here"),
        line(&[Menu], "leave the replay"),
    ];
    draw_dialog(hud, "Controls".fg(TEXT), lines);
}

/// The ten that are enough to play with. A small window has room for no others.
fn first_keys(keys: &KeyBindings) -> Vec<Line<'static>> {
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    vec![
        line(&Action::STEER, "point the nose"),
        line(&[ThrottleUp, ThrottleDown, ThrottleOff], "throttle up, down, off"),
        line(&[Brake], "brake, and hold still"),
        line(&[NextTarget], "pick the next target"),
        line(&[Go, Land], "go there, land there"),
        line(&[Confirm], "all that you can do now"),
        line(&[Map], "map"),
        line(&[Glyphs], "a sharper look"),
        line(&[Menu], "settings, change keys"),
        line(&[Quit], "save and quit"),
    ]
}

fn left_column(keys: &KeyBindings) -> Vec<Line<'static>> {
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    vec![
        heading("FLY BY HAND"),
        line(&[RollLeft, RollRight], "roll"),
        line(&[SlideLeft, SlideRight, SlideUp, SlideDown], "slide, climb and sink"),
        line(&[FacePrograde, FaceRetrograde], "face prograde, retrograde"),
        line(&[FaceTarget, FaceLevel], "face the target, level"),
        line(&[Hover], "hover"),
        line(&[Match], "match the target's velocity"),
        line(&[Assist], "flight assist on, off"),
        line(&[Mouse], "mouse steering"),
        Line::default(),
        heading("IN THE VIEW"),
        key_line("cross", "the nose"),
        key_line("blue o", "prograde: where you go"),
        key_line("blue x", "retrograde"),
        key_line("corners", "the target"),
    ]
}

fn right_column(keys: &KeyBindings) -> Vec<Line<'static>> {
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    vec![
        heading("EXPLORE"),
        line(&[TargetAhead], "target ahead; next sight"),
        line(&[Orbit, Cruise], "orbit, cruise"),
        line(&[Skim, Reef, Asteroid], "skim, reef, asteroid"),
        line(&[WarpUp, WarpDown, Pause], "warp up, down; pause"),
        line(&[Scan], "listen for a signal"),
        line(&[Logbook, Mark, ReturnToMark], "logbook; bookmark, return"),
        line(&[Chat], "chat, on a server"),
        Line::default(),
        heading("PICTURES"),
        line(&[Camera, ZoomIn, ZoomOut], "next camera; zoom"),
        line(&[Share, Photo, Record], "share, photo, record"),
        line(&[Replay], "replay, save a clip"),
        line(&[Resolution, Color], "detail, colours"),
        line(&[Action::Hud, Mute], "fewer instruments; mute"),
    ]
}

fn heading(title: &'static str) -> Line<'static> {
    title.fg(LABEL).into()
}

fn side_by_side(left: Vec<Line<'static>>, right: Vec<Line<'static>>) -> Vec<Line<'static>> {
    let join = |(mut line, rest): (Line<'static>, Line<'static>)| {
        line.push_span(" ".repeat(LEFT_WIDTH.saturating_sub(line.width()).max(1)));
        line.extend(rest);
        line
    };
    let rows = left.len().max(right.len());
    let padded =
        |column: Vec<Line<'static>>| column.into_iter().chain(std::iter::repeat(Line::default()));
    padded(left).zip(padded(right)).take(rows).map(join).collect()
}
