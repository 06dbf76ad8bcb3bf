//! Chat and pings as the player has them: typing a line, and the feed of what has been said.

use std::collections::VecDeque;

use glam::DVec3;

use super::{Company, Game};
use crate::flight::{TICKS_PER_SECOND, Target};
use crate::game::mode::Dialog;
use crate::multiplayer::{
    Audience, Badge, MAX_LINE_COLUMNS, Message, Pilot, PilotId, Request, ServerView, Speech,
};
use crate::settings::Action;
use crate::term::Key;
use crate::text::Name;
use crate::ui::{self, ChatLine, Hud};

/// How long a line and a ping stay over the view.
const LINE_TICKS: u64 = 20 * TICKS_PER_SECOND as u64;
const PING_TICKS: u64 = 60 * TICKS_PER_SECOND as u64;
const MAX_LINES: usize = 20;

pub(in crate::game) struct ChatDraft {
    audience: Audience,
    text: String,
}

#[derive(Default)]
pub(super) struct Feed {
    /// The latest is first.
    lines: VecDeque<Posted>,
    ping: Option<Ping>,
    pub(super) is_muted: bool,
}

struct Posted {
    line: ChatLine,
    /// A notice is from nobody.
    from: Option<PilotId>,
    /// The real tick at which it came.
    tick: u64,
}

pub(in crate::game) struct Ping {
    pub(in crate::game) spot: Target,
    pub(in crate::game) color: u32,
    pub(super) is_own: bool,
    tick: u64,
}

impl ChatDraft {
    pub(in crate::game) fn on_text(&mut self, glyph: char) {
        Name::append(MAX_LINE_COLUMNS, &mut self.text, glyph);
    }
}

impl Feed {
    fn post(&mut self, posted: Posted) {
        self.lines.truncate(MAX_LINES - 1);
        self.lines.push_front(posted);
    }

    pub(super) fn has_heard(&self, badge: &Badge) -> bool {
        self.lines.iter().any(|posted| posted.from == Some(badge.id))
    }

    pub(super) fn forget(&mut self, badge: &Badge) {
        self.lines.retain(|posted| posted.from != Some(badge.id));
    }
}

impl Game {
    pub(in crate::game) fn open_chat(&mut self) {
        match &self.company {
            Some(company) if company.view.is_chat_on => {
                let audience = if company.is_in_wing() { Audience::Wing } else { Audience::All };
                self.toggle_dialog(Dialog::Chat(ChatDraft { audience, text: String::new() }));
            }
            Some(_) => self.notify("Chat is off on this server"),
            None => self.notify("Chat is for flying with others, on a server"),
        }
    }

    /// Every key comes here while a line is being typed, so none of them flies the ship.
    pub(in crate::game) fn on_chat_key(&mut self, key: Key) {
        let is_in_wing = self.company.as_ref().is_some_and(Company::is_in_wing);
        let Some(Dialog::Chat(draft)) = &mut self.mode.dialog else { return };
        match key {
            Key::Backspace => drop(draft.text.pop()),
            Key::Tab => {
                draft.audience = match draft.audience {
                    Audience::All if is_in_wing => Audience::Wing,
                    Audience::All | Audience::Wing => Audience::Nearby,
                    Audience::Nearby => Audience::All,
                }
            }
            Key::Enter => {
                let (audience, line) =
                    (draft.audience, Name::within(MAX_LINE_COLUMNS, &draft.text));
                self.mode.dialog = None;
                line.into_iter()
                    .for_each(|line| self.request(Request::Speak(audience, Speech::Line(line))));
            }
            Key::Escape => self.mode.dialog = None,
            _ => {}
        }
    }

    /// Points out the ground or sea that the nose is on, or else the ship's own place.
    pub(super) fn ping(&mut self) {
        const STEPS: usize = 200;
        const HIT_M: f64 = 1.0;
        const OVER_THE_GROUND_M: f64 = 30.0;
        let flight = self.mode.shown(&self.sim).flight();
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
        self.request(Request::Speak(Audience::Nearby, Speech::Ping(spot.saved())));
    }

    pub(in crate::game) fn shown_ping(&self) -> Option<&Ping> {
        self.company.as_ref()?.feed.ping.as_ref().filter(|ping| {
            self.clock.ticks() < ping.tick + PING_TICKS && self.mode.replay.is_none()
        })
    }

    pub(super) fn on_message(&mut self, message: Message) {
        let (from, to, speech) = match message {
            Message::Spoken { from, .. } if self.is_muted(&from) => return,
            Message::Spoken { from, to, speech } => (from, to, speech),
            Message::Refused(reason) => return self.notify(reason),
        };
        let (tick, universe) = (self.clock.ticks(), self.universe().clone());
        let Some(company) = &mut self.company else { return };
        let (speaker, text) = match speech {
            Speech::Line(line) if to == Audience::All => {
                (from.call_sign.clone(), line.as_str().into())
            }
            Speech::Line(line) => {
                (format!("{} to {}", from.call_sign, to.name()), line.as_str().into())
            }
            Speech::Ping(spot) => {
                let is_own = from.id == company.view.badge.id;
                company.feed.ping = Some(Ping {
                    spot: Target::restore(&universe, spot),
                    color: from.color,
                    is_own,
                    tick,
                });
                (from.call_sign.clone(), "(pings a spot)".into())
            }
        };
        company.feed.post(Posted {
            line: ChatLine { speaker: Some((speaker, from.color)), text },
            from: Some(from.id),
            tick,
        });
    }

    pub(super) fn is_muted(&self, badge: &Badge) -> bool {
        let is_listed =
            self.logbook.as_ref().is_some_and(|logbook| logbook.muted.contains(&badge.speaker));
        self.company.as_ref().is_some_and(|company| {
            badge.id != company.view.badge.id && (company.feed.is_muted || is_listed)
        })
    }

    /// Each notice replaces the last, so that pilots who come and go cannot crowd out the chat.
    pub(super) fn post_notice(&mut self, text: String) {
        if let Some(company) = &mut self.company {
            company.feed.lines.retain(|posted| posted.from.is_some());
            company.feed.post(Posted {
                line: ChatLine { speaker: None, text },
                from: None,
                tick: self.clock.ticks(),
            });
        }
    }

    pub(super) fn announce_departures(&mut self, before: &ServerView) {
        let Some(company) = &self.company else { return };
        if before.pilots.iter().map(|pilot| pilot.badge.id).eq(company
            .view
            .pilots
            .iter()
            .map(|pilot| pilot.badge.id))
        {
            return;
        }
        let has_gone = |pilot: &&Pilot| {
            company.pilot(pilot.badge.id).is_none()
                && !pilot.presence.is_hidden
                && !self.is_muted(&pilot.badge)
        };
        if let Some(gone) = before.pilots.iter().find(has_gone) {
            self.post_notice(format!("{} has left the server.", gone.badge.call_sign));
        }
    }

    pub(super) fn announce_arrivals(&mut self) {
        let Some(company) = &self.company else { return };
        let is_new = |badge: &&Badge| !company.known.contains(&badge.id);
        let new = Vec::from_iter(company.listed().map(|pilot| &*pilot.badge).filter(is_new));
        if new.is_empty() {
            return;
        }
        let how = format!("{} lists the pilots.", self.bindings.label(&[Action::Confirm]));
        let notice = match new[..] {
            [badge] if self.is_muted(badge) || company.view.wing.contains(&badge.id) => None,
            [badge] => Some(format!("{} is flying here too. {how}", badge.call_sign)),
            _ => Some(format!("{} others are flying here too. {how}", new.len())),
        };
        let known = company.listed().map(|pilot| pilot.badge.id).collect();
        if let Some(company) = &mut self.company {
            company.known = known;
        }
        notice.into_iter().for_each(|notice| self.post_notice(notice));
    }

    /// While a line is being typed, the older ones show too.
    pub(in crate::game) fn draw_chat(&self, hud: &mut Hud) {
        let Some(company) = &self.company else { return };
        let typing = match &self.mode.dialog {
            Some(Dialog::Chat(draft)) => Some((draft.audience.name(), draft.text.as_str())),
            _ => None,
        };
        let shown =
            company.feed.lines.iter().take_while(|posted| {
                typing.is_some() || self.clock.ticks() < posted.tick + LINE_TICKS
            });
        ui::draw_chat(hud, shown.map(|posted| &posted.line), typing);
    }
}
