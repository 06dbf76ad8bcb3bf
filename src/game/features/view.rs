//! The keys that work whatever is on the screen: the camera, the picture, the sound, the help and sharing.

use crate::game::HostRequest;
use crate::game::command::Command;
use crate::game::dialogs::Overlay;
use crate::game::play::{Context, Effect};
use crate::game::stages::{self, Stage};
use crate::logbook::Skill;
use crate::places::{RacePlace, ShareCode};
use crate::settings::{Action, HudMode, Setting};
use crate::sim::Direction;
use crate::ui::DialogView;

pub(crate) fn command_for(action: Action) -> Option<Command> {
    let ask = |title, request| {
        Command::new(title, move |cx| cx.request(Effect::Ask(request))).keeping_dialogs()
    };
    Some(match action {
        Action::Help => Command::new("Help", open_help),
        Action::Share => share(),
        Action::Mouse => step(Setting::Mouse),
        Action::Resolution => step(Setting::Resolution),
        Action::Glyphs => Command::new("Next look", next_look).keeping_dialogs(),
        Action::Color => step(Setting::Color),
        Action::Hud => step(Setting::Hud),
        Action::Mute => step(Setting::Mute),
        Action::Camera => Command::new("Next camera", next_camera).keeping_dialogs(),
        Action::ZoomIn => Command::new("Zoom in", |cx| stages::zoom(true, cx)).keeping_dialogs(),
        Action::ZoomOut => Command::new("Zoom out", |cx| stages::zoom(false, cx)).keeping_dialogs(),
        Action::Photo => ask("Take a photo", HostRequest::Photo),
        Action::Record => ask("Record", HostRequest::Record),
        _ => return None,
    })
}

/// Gives a setting its next value.
pub(crate) fn step(setting: Setting) -> Command {
    Command::new(setting.label(), move |cx| {
        cx.request(Effect::StepSetting(setting, Direction::Next))
    })
    .keeping_dialogs()
}

/// A look that only the menu offers leads back to braille.
fn next_look(cx: &mut Context) {
    let (looks, present) = (cx.surface.looks(), cx.settings().glyphs);
    let next = looks.iter().position(|&look| look == present).map_or(0, |index| index + 1);
    cx.request(Effect::SetLook(looks[next % looks.len()]));
}

pub(crate) fn on_setting_changed(setting: Setting, cx: &mut Context) {
    if setting == Setting::Glyphs {
        cx.learn(Skill::SharperLook);
    }
    let mut reply = format!("{}: {}", setting.label(), cx.settings().display_value(setting));
    if setting == Setting::Hud && cx.settings().hud == HudMode::Off {
        reply += &format!(". {} brings them back", cx.key(Action::Hud));
    }
    cx.notices.say(&reply);
}

pub(crate) fn open_help(cx: &mut Context) {
    let view = |cx: &Context| {
        if matches!(cx.stage, Stage::Replay(_)) { DialogView::ReplayHelp } else { DialogView::Help }
    };
    cx.open(Overlay { key: Action::Help, view });
}

pub(super) fn share() -> Command {
    Command::new("Share this view", |cx| cx.open(Overlay { key: Action::Share, view: share_code }))
}

fn share_code(cx: &Context) -> DialogView {
    let flight = cx.shown_sim().flight();
    let code = match flight.race() {
        Some(race) => RacePlace::code(flight.neighbourhood().universe().seed(), race.course.id),
        None => ShareCode::of(flight).to_string(),
    };
    let Some(ssh_command) = cx.host.ssh_command.clone() else { return DialogView::ShareCode(code) };
    let name = cx
        .others()
        .filter(|others| !others.view.is_hidden)
        .map(|others| others.view.badge.shell_word());
    DialogView::Invitation { ssh_command, code, name }
}

fn next_camera(cx: &mut Context) {
    let kind = stages::camera(cx).next();
    stages::set_camera(kind, cx);
    cx.notices.say(&format!("Camera: {}", kind.name()));
}
