//! The action list's entries and pages for flying with others.

use super::Game;
use crate::flight::Task;
use crate::game::action_list::ActionList;
use crate::game::actions::{ListedAction, Offer};
use crate::game::coaching::Suggestion;
use crate::game::mode::Dialog;
use crate::logbook::StoreRequest;
use crate::multiplayer::{Pilot, PilotId};
use crate::settings::Action;
use crate::sim::SimCommand;

/// A page that replaces the usual actions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) enum PilotPage {
    All,
    One(PilotId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game) enum CompanyAction {
    Open(PilotPage),
    Join(PilotId),
    Follow(PilotId),
    Target(PilotId),
    Watch(PilotId),
    SetMuted(PilotId, bool),
    SetAllMuted(bool),
    SetHidden(bool),
    StopWatching,
    LeaveWing,
    Ping,
    GoToPing,
}

fn offer(action: CompanyAction, title: impl Into<String>, detail: &'static str) -> Offer {
    Offer::new(ListedAction::Company(action), title, detail)
}

impl Game {
    /// The entries among the usual actions.
    pub(in crate::game) fn offers_of_company(&self) -> Vec<Offer> {
        let Some(company) = &self.company else { return Vec::new() };
        let count = company.listed().count();
        let offers = [
            Some(offer(
                CompanyAction::Open(PilotPage::All),
                format!("Pilots here: {count}. Join, follow, watch"),
                "",
            )),
            company.leader().filter(|_| company.following.is_none()).map(|leader| {
                offer(
                    CompanyAction::Follow(leader.badge.id),
                    format!("Follow {}", leader.badge.call_sign),
                    "Flies to them, keeps formation, and lands beside them.",
                )
            }),
            self.shown_ping().map(|_| offer(CompanyAction::GoToPing, "Fly to the ping", "")),
            (count > 0 && company.view.is_chat_on)
                .then(|| Offer::new(ListedAction::Key(Action::Chat), "Chat", "")),
            (count > 0).then(|| {
                offer(
                    CompanyAction::Ping,
                    "Ping a spot",
                    "Shows your wing and those nearby what your nose is on.",
                )
            }),
            company.is_in_wing().then(|| offer(CompanyAction::LeaveWing, "Leave the wing", "")),
        ];
        offers.into_iter().flatten().collect()
    }

    pub(in crate::game) fn offers_on(&self, page: PilotPage) -> Vec<Offer> {
        let Some((company, logbook)) = self.company.as_ref().zip(self.logbook.as_ref()) else {
            return Vec::new();
        };
        let row = |Pilot { badge, presence }: &Pilot| {
            let wing = if company.view.wing.contains(&badge.id) { ", wing" } else { "" };
            offer(
                CompanyAction::Open(PilotPage::One(badge.id)),
                format!("{}{wing}: {}", badge.call_sign, presence.place),
                if badge.is_guest() { "A guest, who may have taken any name." } else { "" },
            )
        };
        match page {
            PilotPage::All => {
                let settings = [
                    offer(
                        CompanyAction::SetHidden(!logbook.is_hidden),
                        if logbook.is_hidden { "Stop hiding" } else { "Hide me" },
                        "Nobody can list, join or watch a pilot who hides.",
                    ),
                    offer(
                        CompanyAction::SetAllMuted(!company.feed.is_muted),
                        if company.feed.is_muted { "Hear everyone again" } else { "Mute everyone" },
                        "",
                    ),
                ];
                // A pilot who hides can still speak, and so must be open to muting.
                let hidden = company.view.pilots.iter().filter(|pilot| {
                    pilot.presence.is_hidden && company.feed.has_heard(&pilot.badge)
                });
                company
                    .listed()
                    .map(row)
                    .chain(hidden.map(|pilot| self.offer_of_muting(pilot)))
                    .chain(settings)
                    .collect()
            }
            PilotPage::One(id) => {
                company.pilot(id).map(|pilot| self.offers_for(pilot)).unwrap_or_default()
            }
        }
    }

    fn offers_for(&self, pilot: &Pilot) -> Vec<Offer> {
        let (id, name, is_watching) =
            (pilot.badge.id, &pilot.badge.call_sign, self.mode.watch.is_some());
        let is_here = self.pilot_in_reach(id).ok_or(match pilot.presence.is_watching {
            true => "that pilot is only watching",
            false => "that pilot is in another seed; connect again with `join NAME`",
        });
        let offers = [
            Some(
                offer(
                    CompanyAction::Join(id),
                    format!("Join {name}"),
                    "Puts you just behind them, in their wing. Your own flight waits for you.",
                )
                .unless(is_here),
            ),
            Some(
                offer(
                    CompanyAction::Follow(id),
                    format!("Fly to {name}, and follow"),
                    "The autopilot keeps formation, and lands beside them.",
                )
                .unless(is_here),
            ),
            Some(offer(CompanyAction::Target(id), format!("Target {name}"), "").unless(is_here)),
            (!is_watching).then(|| {
                offer(
                    CompanyAction::Watch(id),
                    format!("Watch {name}"),
                    "Through a camera, while your own flight waits.",
                )
                .unless(is_here)
            }),
            Some(self.offer_of_muting(pilot)),
            is_watching.then(|| offer(CompanyAction::StopWatching, "Stop watching", "")),
        ];
        offers.into_iter().flatten().collect()
    }

    fn offer_of_muting(&self, Pilot { badge, .. }: &Pilot) -> Offer {
        let is_muted =
            self.logbook.as_ref().is_some_and(|logbook| logbook.muted.contains(&badge.speaker));
        let title = format!("{} {}", if is_muted { "Unmute" } else { "Mute" }, badge.call_sign);
        offer(CompanyAction::SetMuted(badge.id, !is_muted), title, "They are not told.")
    }

    pub(in crate::game) fn company_suggestion(&self) -> Option<Suggestion> {
        let company = self
            .company
            .as_ref()
            .filter(|company| company.following.is_none() && self.tutorial.is_none())?;
        let is_free = self.sim.helm().autopilot().is_none();
        let (action, words) = match company.leader() {
            _ if is_free
                && self
                    .shown_ping()
                    .is_some_and(|ping| !ping.is_own && !ping.spot.is_reached(self.flight())) =>
            {
                (CompanyAction::GoToPing, "fly to the ping")
            }
            Some(leader) if self.leader_for(leader.badge.id).is_ok() => {
                (CompanyAction::Follow(leader.badge.id), "follow the leader")
            }
            _ if company.is_list_unseen
                && !company.is_in_wing()
                && company.listed().next().is_some() =>
            {
                (CompanyAction::Open(PilotPage::All), "other pilots")
            }
            _ => return None,
        };
        Some(Suggestion { action: ListedAction::Company(action), words })
    }

    /// Opens the page of one pilot, or else the list of all.
    pub(super) fn open_pilot_page(&mut self, pilot: Option<PilotId>) {
        self.mode.dialog =
            Some(Dialog::Actions(ActionList::at(pilot.map_or(PilotPage::All, PilotPage::One))));
        self.company.iter_mut().for_each(|company| company.is_list_unseen = false);
    }

    pub(in crate::game) fn carry_out_in_company(&mut self, action: CompanyAction) {
        match action {
            CompanyAction::Open(PilotPage::All) => self.open_pilot_page(None),
            CompanyAction::Open(PilotPage::One(id)) => self.open_pilot_page(Some(id)),
            CompanyAction::Join(id) => self.join(id),
            CompanyAction::Follow(id) => {
                self.mode.watch = None;
                self.follow(id);
            }
            CompanyAction::Target(id) => {
                self.mode.watch = None;
                self.target_pilot(id);
            }
            CompanyAction::Watch(id) => self.watch(id),
            CompanyAction::SetMuted(id, is_muted) => self.set_muted(id, is_muted),
            CompanyAction::SetAllMuted(is_muted) => {
                self.company.iter_mut().for_each(|company| company.feed.is_muted = is_muted)
            }
            CompanyAction::SetHidden(is_hidden) => {
                if let Some(logbook) = &mut self.logbook {
                    logbook.is_hidden = is_hidden;
                    logbook.queue_rate_limited(StoreRequest::SetHidden(is_hidden));
                }
                if is_hidden {
                    self.leave_wing();
                }
                self.notify(if is_hidden {
                    "Hidden: only those close by can see you"
                } else {
                    "You are on the list again"
                });
            }
            CompanyAction::StopWatching => self.stop_watching(),
            CompanyAction::LeaveWing => self.leave_wing(),
            CompanyAction::Ping => self.ping(),
            CompanyAction::GoToPing => {
                self.set_target(self.shown_ping().map(|ping| ping.spot.clone()));
                self.command_ship(SimCommand::EngageAutopilot(Task::Go));
            }
        }
    }

    /// Only a mute of a pilot with a key is stored.
    fn set_muted(&mut self, id: PilotId, is_muted: bool) {
        let (Some(company), Some(logbook)) = (&mut self.company, &mut self.logbook) else { return };
        let Some(badge) = company.pilot(id).map(|pilot| pilot.badge.clone()) else { return };
        if is_muted {
            logbook.muted.insert(badge.speaker.clone());
            company.feed.forget(&badge);
        } else {
            logbook.muted.remove(&badge.speaker);
        }
        if !badge.is_guest() {
            logbook.queue_rate_limited(StoreRequest::SetMuted(badge.speaker.clone(), is_muted));
        }
        self.notify(&format!("{} {}", if is_muted { "Muted" } else { "Unmuted" }, badge.call_sign));
    }

    /// The pilot's name for the command `join`, unless they hide.
    pub(in crate::game) fn name_to_join(&self) -> Option<String> {
        self.logbook.as_ref().filter(|logbook| !logbook.is_hidden)?;
        Some(self.company.as_ref()?.view.badge.shell_word())
    }
}
