//! What a newcomer is taught, one thing at a time.

use super::{Feature, view};
use crate::display::Surface;
use crate::flight::{Assist, Status, TICKS_PER_SECOND};
use crate::game::command::Command;
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::logbook::{Logbook, Skill};
use crate::settings::{Action, HudMode, Setting};
use crate::term::{ColorDepth, Glyphs};

pub(super) struct Tips;

/// Its key is `y`, which accepts an offer while one stands.
const YES: Action = Action::Record;

impl Feature for Tips {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        cx.notices.offered_setting().filter(|_| action == YES).map(view::step)
    }

    fn hint(&self, cx: &Context) -> Option<Ranked<String>> {
        let press = |action, purpose| format!("Press {} {purpose}", cx.key(action));
        Some(Rank::Tip.of(match skill_to_teach(cx)? {
            Skill::Turn => format!("Look around with the {}", cx.bindings.label(&Action::STEER)),
            Skill::Thrust => press(Action::ThrottleUp, "a few times to fly"),
            Skill::Land => press(Action::Land, "to land on this world"),
            Skill::Target => press(Action::NextTarget, "to pick another world"),
            Skill::Travel => press(Action::Go, "to travel there"),
            Skill::Logbook => press(Action::Logbook, "to see and name your finds"),
            Skill::Scan => format!("A faint signal: press {} to listen", cx.key(Action::Scan)),
            _ => return None,
        }))
    }

    fn tick(&self, cx: &mut Context) {
        offer_sharper_look(cx);
        if !cx.is_great_moment() {
            offer_key_releases(cx);
            mention_larger_window(cx);
        }
        cx.note_offer(skill_to_teach);
    }
}

fn skill_to_teach(cx: &Context) -> Option<Skill> {
    let (flight, helm) = (cx.flight(), cx.helm());
    let has_plain_ship = flight.assist == Assist::On
        && matches!(flight.status(), Status::Flying | Status::Landed(_));
    let has_a_purpose =
        !cx.is_free() || cx.is_in_wing() || helm.signal.is_some() || helm.autopilot().is_some();
    let is_idle = cx.may_interrupt() && matches!(cx.stage, Stage::Flight) && !cx.is_great_moment();
    let logbook = cx.logbook().filter(|_| is_idle && has_plain_ship && !has_a_purpose)?;
    logbook.skills.next(cx.sim(), is_signal_due(logbook, cx))
}

/// A pilot who starts on the trail does little else until its end, so it is offered after a first taste of the rest.
fn is_signal_due(logbook: &Logbook, cx: &Context) -> bool {
    const MANY_BODIES: usize = 6;
    const LONG_FLIGHT_S: f64 = 1800.0;
    cx.sights.has_reached_one
        || logbook.reached.len() >= MANY_BODIES
        || cx.flight().time() > LONG_FLIGHT_S
}

fn mention_larger_window(cx: &mut Context) {
    const DELAY_TICKS: u64 = 100 * TICKS_PER_SECOND as u64;
    let is_news = cx.logbook().is_some_and(|logbook| !logbook.skills.contains(Skill::LargerWindow));
    let is_good_moment = cx.tick > DELAY_TICKS
        && cx.may_interrupt()
        && cx.notices.message().is_none()
        && (cx.helm().throttle == 0.0 || cx.helm().autopilot().is_some());
    if is_news && is_good_moment && cx.surface.window.size.height < Surface::MIN_NATIVE_ROWS {
        cx.notices.say_at_length("A larger window, or a smaller font, shows more");
        cx.learn(Skill::LargerWindow);
    }
}

/// They are off over SSH until the pilot asks. The offer comes once, when the pilot has steered.
fn offer_key_releases(cx: &mut Context) {
    let is_news = cx.logbook().is_some_and(|logbook| {
        logbook.skills.contains(Skill::Turn) && !logbook.skills.contains(Skill::KeyReleases)
    });
    let would_work = cx.surface.limits.terminal.is_some_and(|terminal| terminal.has_key_releases);
    if is_news
        && would_work
        && !cx.settings().key_releases
        && cx.may_interrupt()
        && cx.notices.message().is_none()
    {
        let text = format!("This terminal can make held keys exact: {} turns that on", cx.key(YES));
        cx.notices.offer(Setting::KeyReleases, &text);
        cx.learn(Skill::KeyReleases);
    }
}

/// Tells a pilot about the sharpest look that their terminal has, once, as soon as they have seen the usual one.
fn offer_sharper_look(cx: &mut Context) {
    const DELAY_TICKS: u64 = 6 * TICKS_PER_SECOND as u64;
    let (surface, settings) = (cx.surface, cx.settings());
    let is_news = cx.logbook().is_some_and(|logbook| !logbook.skills.contains(Skill::SharperLook));
    let is_good_moment =
        cx.tick > DELAY_TICKS && cx.may_interrupt() && cx.notices.message().is_none();
    let is_plain = settings.glyphs == Glyphs::Braille
        && settings.colors != ColorDepth::None
        && settings.hud != HudMode::Off;
    if !is_news
        || !is_good_moment
        || !is_plain
        || surface.limits.terminal.is_none()
        || cx.live.is_scripted()
    {
        return;
    }
    let Some(&sharpest) = surface.looks().get(1) else { return };
    let look = if sharpest == Glyphs::Pixels { "real pixels" } else { "blocks" };
    cx.notices.say_at_length(&format!(
        "Press {} for a sharper picture, in {look}",
        cx.key(Action::Glyphs)
    ));
    cx.learn(Skill::SharperLook);
}
