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
    let left = left_column(keys);
    let is_roomy = window.width >= FULL_WIDTH + BORDER_COLUMNS
        && usize::from(window.height - BORDER_ROWS) >= left.len();
    let lines = if is_roomy { side_by_side(left, right_column(keys)) } else { brief(keys) };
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

fn left_column(keys: &KeyBindings) -> Vec<Line<'static>> {
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    vec![
        heading("FLY"),
        line(&Action::STEER, "point the nose"),
        line(&[ThrottleUp, ThrottleDown, ThrottleOff], "throttle up, down, off"),
        line(&[Brake], "brake, and hold still"),
        line(&[RollLeft, RollRight], "roll"),
        line(&[SlideLeft, SlideRight, SlideUp, SlideDown], "slide, climb and sink"),
        Line::default(),
        heading("AIDS"),
        line(&[FacePrograde, FaceRetrograde], "face prograde, retrograde"),
        line(&[FaceTarget, FaceLevel], "face the target, level"),
        line(&[Hover], "hover"),
        line(&[Match], "match the target's velocity"),
        line(&[Assist], "flight assist on, off"),
        line(&[Mouse], "mouse steering"),
        line(&[Chat], "chat, on a server"),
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
        heading("TRAVEL"),
        line(&[NextTarget], "next target"),
        line(&[TargetAhead], "target what you face"),
        line(&[Go, Orbit, Land, Cruise], "go, orbit, land, cruise"),
        line(&[Confirm], "burns, docking, races,"),
        key_line("", "sport mode, lessons..."),
        line(&[Map], &format!("map; {} zoom", keys.label(&[ZoomIn, ZoomOut]))),
        line(&[WarpUp, WarpDown, Pause], "warp up, down; pause"),
        Line::default(),
        heading("EXPLORE"),
        line(&[Scan], "listen for a signal"),
        line(&[Logbook, Mark], "logbook, bookmark"),
        line(&[Share, Photo, Record], "share, photo, record"),
        line(&[Replay], "replay, save a clip"),
        Line::default(),
        heading("GAME"),
        line(&[Camera, ZoomIn, ZoomOut], "next camera; zoom"),
        line(&[Glyphs, Resolution, Color], "glyphs, detail, colours"),
        line(&[Action::Hud, Mute], "fewer instruments; mute"),
        line(&[Menu], "settings, change keys"),
        line(&[Quit], "save and quit"),
    ]
}

/// The help for a small window.
fn brief(keys: &KeyBindings) -> Vec<Line<'static>> {
    let line = |actions: &[Action], effect: &str| key_line(&keys.label(actions), effect);
    let key = |action| keys.label(&[action]);
    vec![
        line(&Action::STEER, &format!("steer; {} roll", keys.label(&[RollLeft, RollRight]))),
        line(&[ThrottleUp, ThrottleDown, ThrottleOff], &format!("throttle; {} brake", key(Brake))),
        line(
            &[SlideLeft, SlideRight, SlideUp, SlideDown],
            &format!("slide; {} hover; {} match", key(Hover), key(Match)),
        ),
        line(&[FacePrograde, FaceRetrograde, FaceTarget, FaceLevel], "pro, retro, target, level"),
        line(&[NextTarget, TargetAhead, Map], "target: next, ahead, map"),
        line(&[Go, Orbit, Land, Confirm], "go, orbit, land, more"),
        line(&[WarpUp, WarpDown, Pause], &format!("warp; pause; {} assist", key(Assist))),
        line(&[Scan, Logbook, Mark, Share], "signal, log, mark, share"),
        line(&[Camera, Photo, Record, Mute], "camera, photo, rec, mute"),
        line(&[Quit], &format!("quit; {} settings, replay", key(Menu))),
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
