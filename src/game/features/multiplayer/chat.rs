//! Chat and pings as the player has them: typing a line, and the feed of what has been said.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use crate::display;
use crate::flight::{Flight, TICKS_PER_SECOND, Target, Task};
use crate::game::command::Command;
use crate::game::dialogs::{Dialog, Event, Kind, Response, TextField, escape_hint};
use crate::game::play::Context;
use crate::game::stages::Stage;
use crate::logbook::KeptLine;
use crate::multiplayer::{
    Audience, Badge, MAX_LINE_COLUMNS, Message, Pilot, PilotId, Request, Role, ServerView, Speech,
    usual_color,
};
use crate::settings::Action;
use crate::sim::SimCommand;
use crate::term::Key;
use crate::ui::{ChatLine, DialogView, Draft, KeyHint};

/// How long a line and a ping stay over the view.
const LINE_TICKS: u64 = 20 * TICKS_PER_SECOND as u64;
const PING_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;
const MAX_LINES: usize = 20;

/// Takes every key while a line is being typed, so that none of them flies the ship.
struct ChatPrompt {
    audience: Audience,
    line: TextField,
}

#[derive(Default)]
pub(crate) struct Feed {
    /// The latest is first.
    lines: VecDeque<Posted>,
    ping: Option<Ping>,
}

struct Posted {
    line: ChatLine,
    /// What a mute applies to. Neither a notice nor the operator has one.
    speaker: Option<String>,
    /// The real tick at which it leaves the view.
    shown_until: u64,
}

pub(crate) struct Ping {
    spot: Target,
    color: u32,
    from: PilotId,
    is_own: bool,
    tick: u64,
}

impl Dialog for ChatPrompt {
    fn kind(&self) -> Kind {
        Kind::Chat
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response {
        match event {
            Event::Key(Key::Tab, _) => {
                self.audience = match self.audience {
                    Audience::All if cx.is_in_wing() => Audience::Wing,
                    Audience::All | Audience::Wing => Audience::Nearby,
                    Audience::Nearby => Audience::All,
                }
            }
            Event::Key(Key::Enter, _) => {
                let (audience, line) = (self.audience, self.line.cleaned());
                return Response::Run(Command::new("Send", move |cx| {
                    if let Some(line) = line {
                        speak(audience, Speech::Line(line), cx);
                    }
                }));
            }
            _ => self.line.on_event(event),
        }
        Response::Done
    }

    /// The older lines show too.
    fn view(&self, cx: &Context) -> DialogView {
        let posted = cx.others().into_iter().flat_map(|others| &others.feed.lines);
        DialogView::Chat {
            draft: Draft { audience: self.audience.name(), text: self.line.shown() },
            lines: posted.map(|posted| posted.line.clone()).collect(),
        }
    }

    fn keys(&self, is_nested: bool, _: &Context) -> Vec<KeyHint> {
        vec![
            KeyHint::new("Enter", "send"),
            KeyHint::new("Tab", "to whom"),
            escape_hint(is_nested, "close"),
        ]
    }
}

impl Feed {
    fn post(&mut self, posted: Posted) {
        self.lines.truncate(MAX_LINES - 1);
        self.lines.push_front(posted);
    }

    /// Lets what pilots have said outlast a tick in which it could not be seen.
    pub(crate) fn hold_lines(&mut self, tick: u64) {
        let is_unread =
            |posted: &&mut Posted| posted.speaker.is_some() && tick < posted.shown_until;
        self.lines.iter_mut().filter(is_unread).for_each(|posted| posted.shown_until += 1);
    }

    pub(super) fn forget(&mut self, badge: &Badge) {
        self.lines.retain(|posted| posted.speaker.as_ref() != Some(&badge.speaker));
    }

    /// Each notice replaces the last, so that pilots who come and go cannot crowd out the chat.
    pub(crate) fn post_notice(&mut self, text: String, tick: u64) {
        self.lines.retain(|posted| posted.line.speaker.is_some());
        self.post(Posted {
            line: ChatLine { speaker: None, text },
            speaker: None,
            shown_until: tick + LINE_TICKS,
        });
    }

    /// Adds what was said before the pilot came, latest first. It shows only while they type.
    pub(crate) fn add_older(&mut self, lines: &[KeptLine]) {
        self.lines.extend(lines.iter().map(|KeptLine { speaker, call_sign, text, .. }| Posted {
            line: ChatLine {
                speaker: Some((call_sign.clone(), usual_color(call_sign))),
                text: text.clone(),
            },
            speaker: Some(speaker.clone()),
            shown_until: 0,
        }));
        self.lines.truncate(MAX_LINES);
    }
}

impl Ping {
    pub(crate) fn seen_from(&self, flight: &Flight) -> display::Ping {
        display::Ping { position: self.spot.pose(flight).position, color: self.color }
    }

    pub(super) fn is_worth_flying_to(&self, flight: &Flight) -> bool {
        !self.is_own && !self.spot.is_reached(flight)
    }
}

pub(crate) fn chat_command() -> Command {
    Command::new("Chat", |cx| match cx.others() {
        Some(others) if others.view.is_chat_on => {
            let audience = if others.is_in_wing() { Audience::Wing } else { Audience::All };
            cx.open(ChatPrompt { audience, line: TextField::new(MAX_LINE_COLUMNS) });
        }
        Some(_) => cx.notices.say("Chat is off on this server"),
        None => cx.notices.say("Chat is for flying with others, on a server"),
    })
}

pub(crate) fn recent_chat<'a>(cx: &'a Context) -> Vec<&'a ChatLine> {
    let posted = cx.others().into_iter().flat_map(|others| &others.feed.lines);
    posted.filter(|posted| cx.tick < posted.shown_until).map(|posted| &posted.line).collect()
}

fn speak(audience: Audience, speech: Speech, cx: &mut Context) {
    if let Some(others) = &mut cx.others {
        others.request(Request::Speak(audience, speech));
    }
}

/// Points out the ground or sea that the nose is on, or else the ship's own place.
pub(super) fn ping(cx: &mut Context) {
    const STEPS: usize = 200;
    const HIT_M: f64 = 1.0;
    const OVER_THE_GROUND_M: f64 = 30.0;
    let flight = cx.shown_sim().flight();
    let (ship, time) = (&flight.ship, flight.time());
    let on_the_ground = flight
        .nearest()
        .filter(|world| world.body.is_solid() && !flight.is_underwater())
        .and_then(|world| {
            let clearance = |point: DVec3| world.clearance_of(point, time);
            let ray = std::iter::successors(Some(ship.position), |&point| {
                Some(point + ship.nose() * (clearance(point) / 2.0).max(HIT_M))
            });
            let hit = ray.take(STEPS).find(|&point| clearance(point) < HIT_M)?;
            Some(hit + (hit - world.position).normalize() * OVER_THE_GROUND_M)
        });
    let spot = Target::spot(
        "the ping",
        flight.neighbourhood(),
        time,
        on_the_ground.unwrap_or(ship.position),
        ship.attitude,
    );
    speak(Audience::Nearby, Speech::Ping(spot.saved()), cx);
}

pub(crate) fn shown_ping<'a>(cx: &'a Context) -> Option<&'a Ping> {
    let ping = cx.others()?.feed.ping.as_ref()?;
    (cx.tick < ping.tick + PING_TICKS && !matches!(cx.stage, Stage::Replay(_))).then_some(ping)
}

pub(super) fn go_to_ping(ping: &Ping) -> Command {
    let spot = ping.spot.clone();
    let run = |cx: &mut Context| {
        cx.set_target(Some(spot));
        cx.command_ship(SimCommand::EngageAutopilot(Task::Go));
    };
    Command::new("Fly to the ping", run).with_hint("fly to the ping")
}

pub(super) fn on_message(message: Message, cx: &mut Context) {
    let (tick, universe) = (cx.tick, Arc::clone(cx.universe()));
    let Some(others) = &mut cx.others else { return };
    let (from, to, speech) = match message {
        Message::Spoken { from, .. }
            if others.is_muted(&from.speaker) || others.view.pilots.is_hidden(from.id) =>
        {
            return;
        }
        Message::Spoken { from, to, speech } => (from, to, speech),
        Message::Refused(reason) => return cx.notices.say(reason),
    };
    let (speaker, text) = match speech {
        Speech::Line(line) if to == Audience::All => (from.call_sign.clone(), line.as_str().into()),
        Speech::Line(line) => {
            (format!("{} to {}", from.call_sign, to.name()), line.as_str().into())
        }
        Speech::Ping(spot) => {
            let is_own = from.id == others.view.badge.id;
            others.feed.ping = Some(Ping {
                spot: Target::restore(&universe, spot),
                color: from.color,
                from: from.id,
                is_own,
                tick,
            });
            (from.call_sign.clone(), "(pings a spot)".into())
        }
    };
    others.feed.post(Posted {
        line: ChatLine { speaker: Some((speaker, from.color)), text },
        speaker: Some(from.speaker.clone()),
        shown_until: tick + LINE_TICKS,
    });
}

pub(super) fn post_notice(text: String, cx: &mut Context) {
    if let Some(others) = &mut cx.others {
        others.feed.post_notice(text, cx.tick);
    }
}

/// No call sign starts with a symbol, so no pilot can pass for the operator.
pub(crate) fn post_announcement(text: &str, cx: &mut Context) {
    const OPERATOR: &str = "* operator";
    const WHITE: u32 = 0xffffff;
    cx.notices.show_server_notice(&format!("{OPERATOR}: {text}"));
    cx.notices.chime_count += 1;
    if let Some(others) = &mut cx.others {
        let line = ChatLine { speaker: Some((OPERATOR.into(), WHITE)), text: text.into() };
        others.feed.post(Posted { line, speaker: None, shown_until: 0 });
    }
}

pub(super) fn drop_ping_of_hidden_pilot(cx: &mut Context) {
    if let Some(others) = &mut cx.others {
        others.feed.ping.take_if(|ping| others.view.pilots.is_hidden(ping.from));
    }
}

pub(super) fn announce_departures(before: &ServerView, cx: &mut Context) {
    let Some(others) = cx.others() else { return };
    let has_gone = |pilot: &&Pilot| {
        others.pilot(pilot.badge.id).is_none()
            && !others.view.pilots.is_hidden(pilot.badge.id)
            && !others.is_muted(&pilot.badge.speaker)
    };
    if let Some(gone) = before.pilots.iter().find(has_gone) {
        post_notice(format!("{} has left the server.", gone.badge.call_sign), cx);
    }
}

pub(super) fn announce_arrivals(cx: &mut Context) {
    let Some(others) = &mut cx.others else { return };
    let is_new = |pilot: &&Pilot| !others.known.contains(&pilot.badge.id);
    let news = match Vec::from_iter(others.listed().filter(is_new))[..] {
        [] => return,
        [Pilot { badge, .. }]
            if others.is_muted(&badge.speaker)
                || badge.speaker == others.view.badge.speaker && !badge.is_guest()
                || others.view.wing.contains(&badge.id) =>
        {
            None
        }
        [Pilot { badge, presence }] if presence.role == Role::Watching => {
            Some(format!("{} has come to watch", badge.call_sign))
        }
        [Pilot { badge, .. }] => Some(format!("{} is flying here too", badge.call_sign)),
        ref several => Some(format!("{} others are here too", several.len())),
    };
    others.known = others.listed().map(|pilot| pilot.badge.id).collect();
    if let Some(news) = news {
        post_notice(format!("{news}. {} lists the pilots.", cx.key(Action::Confirm)), cx);
    }
}
