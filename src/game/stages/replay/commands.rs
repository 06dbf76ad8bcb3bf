//! What the player can do in a replay: its keys, its menu, and flying on from one of its moments.

use std::sync::Arc;

use glam::UVec2;
use strum::VariantArray;

use super::{Clip, ExportFormat, Replay};
use crate::cameras::CameraKind;
use crate::flight::TICKS_PER_SECOND;
use crate::game::command::Command;
use crate::game::dialogs::{Cover, Menu};
use crate::game::play::{Context, Effect, FlightChange, LiveFlight};
use crate::game::stages::Stage;
use crate::game::{GameOutput, HostRequest, features};
use crate::settings::Action;
use crate::sim::{SimCommand, VelocityHold};
use crate::steering::Axis;
use crate::term::Key;
use crate::text::units;
use crate::track::Moment;
use crate::ui::Timeline;

/// The replay opens this long before the present.
const OPENING_TICKS: u64 = 10 * TICKS_PER_SECOND as u64;
/// How far a key seeks, in seconds.
const SEEK_WHILE_PLAYING: f64 = 5.0;
const SEEK_WHILE_PAUSED: f64 = 1.0;
const LONG_SEEK: f64 = 60.0;

pub(crate) fn open(cx: &mut Context) {
    let track = cx.track();
    let ticks = track.end().saturating_sub(OPENING_TICKS).max(track.start())..track.end();
    open_clip(Clip { track, ticks, camera: None, speed: 1.0 }, cx);
    match cx.stage {
        Stage::Replay(replay) => replay.show_last_arrival(),
        _ => cx.notices.say("Nothing to replay yet"),
    }
}

/// Does nothing if the clip's track is empty.
pub(crate) fn open_clip(clip: Clip, cx: &mut Context) {
    if let Some(replay) = Replay::new(clip, Some(Arc::clone(cx.universe()))) {
        *cx.stage = Stage::Replay(Box::new(replay));
        cx.notices.say("");
    }
}

pub(crate) fn tick(cx: &mut Context) {
    let (Stage::Replay(replay), Cover::None) = (&mut *cx.stage, cx.cover) else { return };
    let (chime_count, old_caption) = (replay.moment.chime_count, replay.moment.caption.clone());
    replay.advance();
    cx.notices.chime_count += u32::from(replay.moment.chime_count > chime_count);
    if let Some(caption) =
        replay.moment.caption.clone().filter(|new| Some(new) != old_caption.as_ref())
    {
        cx.request(Effect::Output(GameOutput::Caption(caption)));
    }
}

/// A click on the timeline seeks.
pub(crate) fn on_click(cell: UVec2, cx: &mut Context) {
    let fraction = cx.surface.layout().and_then(|layout| Timeline::fraction_at(layout, cell));
    if let (Stage::Replay(replay), Some(fraction)) = (&mut *cx.stage, fraction) {
        replay.seek_to_fraction(fraction);
    }
}

/// The keys of the replay. While it is paused the arrows have none, since they move the camera.
pub(crate) fn command_for(key: Key, action: Option<Action>, replay: &Replay) -> Option<Command> {
    let seconds = if replay.is_playing { SEEK_WHILE_PLAYING } else { SEEK_WHILE_PAUSED };
    let seek_by = |seconds| change("Seek", move |replay| replay.seek_by(seconds));
    let seek_to = |fraction| change("Seek", move |replay| replay.seek_to_fraction(fraction));
    Some(match (key, action) {
        (_, Some(action)) if Action::STEER.contains(&action) && !replay.is_playing => return None,
        (_, Some(Action::YawLeft | Action::SlideLeft)) => seek_by(-seconds),
        (_, Some(Action::YawRight | Action::SlideRight)) => seek_by(seconds),
        (Key::PageUp, _) => seek_by(-LONG_SEEK),
        (Key::PageDown, _) => seek_by(LONG_SEEK),
        (Key::Home, _) => seek_to(0.0),
        (Key::End, _) => seek_to(1.0),
        (_, Some(Action::Brake | Action::Pause)) => change("Play or pause", Replay::toggle_playing),
        (_, Some(Action::WarpUp | Action::PitchUp)) => {
            change("Faster", |replay| replay.multiply_speed(2.0))
        }
        (_, Some(Action::WarpDown | Action::PitchDown)) => {
            change("Slower", |replay| replay.multiply_speed(0.5))
        }
        (_, Some(Action::FacePrograde)) => start_clip(),
        (_, Some(Action::FaceRetrograde)) => end_clip(),
        (_, Some(Action::Menu | Action::Replay)) => leave(replay),
        (_, Some(Action::Confirm)) => {
            Command::new("Replay menu", |cx| cx.open(Menu::new("Replay", menu_rows)))
        }
        _ => return None,
    })
}

/// What a key for flying does in a replay, unless it is one that turns the camera.
pub(crate) fn refusal(action: Action) -> Option<Command> {
    let explain = |cx: &mut Context| {
        cx.notices.say(&format!("This is a replay: {} has Fly from here", cx.key(Action::Confirm)))
    };
    Axis::of(action)
        .is_none_or(|(axis, _)| !axis.is_turn())
        .then(|| Command::new("Explain the replay", explain))
}

fn menu_rows(cx: &Context) -> Vec<Command> {
    let Stage::Replay(replay) = &cx.stage else { return Vec::new() };
    let ask = |title, request| Command::new(title, move |cx| cx.request(Effect::Ask(request)));
    let mut rows = Vec::new();
    if cx.host.export.is_some() {
        rows.push(
            ask("Cancel saving", HostRequest::CancelExport)
                .with_detail("One clip is saved at a time. You can fly meanwhile."),
        );
    } else if cx.host.can_export() {
        let save = |&format: &ExportFormat| {
            ask(format.label(), HostRequest::Export(format)).with_detail(format.description())
        };
        rows.extend(ExportFormat::VARIANTS.iter().map(save));
        let toggle = |cx: &mut Context| cx.request(Effect::ToggleClipInstruments);
        rows.push(
            Command::new("Instruments", toggle)
                .with_value(if cx.host.do_clips_have_instruments { "on" } else { "off" })
                .with_detail("Whether the saved clip shows them.")
                .keeping_dialogs()
                .on_right()
                .on_left(toggle),
        );
        rows.extend([start_clip(), end_clip()].map(|command| {
            command
                .with_value(Timeline::format(replay.timeline().playhead))
                .with_detail("The amber clip is what is saved, at the speed that it plays at.")
        }));
    }
    let no_clips =
        if cx.host.can_export() { "" } else { "A server saves no clips. Play at home for those." };
    rows.extend([
        Command::new("Fly from here", fly_from_here)
            .with_detail("Take the ship at this moment. Your own flight stays saved."),
        leave(replay).with_detail(no_clips),
    ]);
    rows
}

fn change(title: &str, change: impl FnOnce(&mut Replay) + 'static) -> Command {
    Command::new(title, |cx| {
        if let Stage::Replay(replay) = cx.stage {
            change(replay);
        }
    })
}

fn start_clip() -> Command {
    mark_clip("Start clip here", Replay::start_clip_here)
}

fn end_clip() -> Command {
    mark_clip("End clip here", Replay::end_clip_here)
}

fn mark_clip(title: &str, mark: fn(&mut Replay)) -> Command {
    let run = move |cx: &mut Context| {
        let Stage::Replay(replay) = cx.stage else { return };
        mark(replay);
        let clip = replay.timeline().clip;
        cx.notices.say(&format!("The clip is {} long", units::duration(clip.end - clip.start)));
    };
    Command::new(title, run).keeping_dialogs()
}

fn leave(replay: &Replay) -> Command {
    let back_to_flight = |cx: &mut Context| *cx.stage = Stage::Flight;
    Command::new(
        "Leave the replay",
        if replay.has_live_flight { back_to_flight } else { features::quit },
    )
}

/// Goes on from the replay's moment, as a visit.
fn fly_from_here(cx: &mut Context) {
    let Stage::Replay(replay) = std::mem::replace(cx.stage, Stage::Flight) else { return };
    let camera =
        if replay.camera().is_for_piloting() { replay.camera() } else { CameraKind::Chase };
    let Moment { mut sim, trip, .. } = replay.moment;
    sim.apply(SimCommand::LeaveRace);
    sim.apply(SimCommand::SetWarp(1));
    if trip.is_some() {
        // The autopilot's throttle means something else in a pilot's hands.
        let is_under_way = sim.flight().is_cruising() && sim.helm().throttle > 0.5;
        sim.apply(if is_under_way {
            SimCommand::SetCruise(true)
        } else {
            SimCommand::Stop(Some(VelocityHold::Brake))
        });
    }
    cx.request(Effect::Fly(FlightChange::Visit(Box::new(LiveFlight::new(sim, camera)))));
    if cx.logbook.is_some() {
        let menu = cx.key(Action::Menu);
        cx.notices
            .say_at_length(&format!("You have the ship. Your own flight stays saved: see {menu}"));
    } else {
        cx.notices.say("You have the ship");
    }
}
