//! The dialogs over the view. They form a stack, and only the player's own keys and clicks close one.

pub(super) mod action_list;
pub(super) mod field_guide;
pub(super) mod home_rows;
mod key_editor;
pub(super) mod logbook;
mod logbook_lines;
pub(super) mod main_menu;
mod menu;
mod name_page;
mod page;
mod picker;
mod text_field;

use std::collections::VecDeque;

use glam::UVec2;

use super::command::Command;
use super::play::Context;
use crate::flight::{Condition, Status};
use crate::logbook::StoreReply;
use crate::scene::Portrait;
use crate::settings::Action;
use crate::term::{Edit, Key, MouseAction};
use crate::ui::{DialogView, KeyHint};
pub(crate) use menu::Menu;
pub(crate) use name_page::NamePage;
pub(crate) use page::{Overlay, Page};
pub(crate) use picker::may_repeat;
pub(crate) use text_field::TextField;

/// A [`Menu`] or a [`Page`] serves most needs. No dialog is sent Esc, which always goes back one level.
pub(crate) trait Dialog: Send {
    fn kind(&self) -> Kind;

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response;

    fn view(&self, cx: &Context) -> DialogView;

    /// For the hint line. `is_nested` says that Esc leads to another dialog.
    fn keys(&self, is_nested: bool, cx: &Context) -> Vec<KeyHint>;

    /// Whether any of its rows may take the view's place with a moving picture.
    fn has_portraits(&self) -> bool {
        false
    }

    fn portrait(&self, _cx: &Context) -> Option<Portrait> {
        None
    }

    /// The player has gone back from it.
    fn on_close(&self, _cx: &mut Context) {}

    fn on_store_reply(&mut self, _reply: &StoreReply, _cx: &mut Context) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A small list that leaves the view in sight.
    Menu,
    List,
    /// Something to read.
    Page,
    /// It waits for a name or a key.
    Prompt,
    /// A line that is typed while the flight goes on.
    Chat,
}

#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// A character that was typed or pasted. If it was typed, its key follows.
    Text(char),
    Edit(Edit),
    /// A key, with the action that it is bound to.
    Key(Key, Option<Action>),
    Mouse(MouseAction, UVec2),
}

pub(crate) enum Response {
    Done,
    Run(Command),
    /// Closes this dialog.
    Back,
    /// Lets the key do what it would with no dialog open.
    PassOn(Key, Option<Action>),
}

/// What the dialogs do to the flight under them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    /// None is open.
    None,
    LettingTimeRun,
    StoppingTime,
}

#[derive(Default)]
pub(super) struct DialogStack {
    /// The topmost is last.
    open: Vec<Box<dyn Dialog>>,
    /// Those that the game wants to open, each with the real ticks that it has yet to wait.
    waiting: VecDeque<(Box<dyn Dialog>, u32)>,
    lets_time_run: bool,
}

impl DialogStack {
    pub(super) fn top(&self) -> Option<&dyn Dialog> {
        self.open.last().map(Box::as_ref)
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn cover(&self) -> Cover {
        match (self.is_open(), self.lets_time_run) {
            (false, _) => Cover::None,
            (true, true) => Cover::LettingTimeRun,
            (true, false) => Cover::StoppingTime,
        }
    }

    /// Chat leaves the flight running, and so does any dialog that was opened in a wing, unless the ship needs its pilot.
    pub(super) fn decide_whether_time_runs(&mut self, cx: &Context) {
        let flight = cx.flight();
        let is_chatting = self.top().is_some_and(|dialog| dialog.kind() == Kind::Chat);
        let has_company = is_chatting || cx.is_in_wing() && cx.cover != Cover::StoppingTime;
        self.lets_time_run = has_company
            && flight.race().is_none_or(|race| race.next_gate().is_none())
            && !matches!(flight.condition(), Condition::Crashed(_))
            && (flight.is_guarded()
                || flight.status() != Status::Flying
                || cx.helm().autopilot().is_some());
    }

    pub(super) fn open(&mut self, dialog: Box<dyn Dialog>) {
        self.open.push(dialog);
    }

    pub(super) fn open_later(&mut self, dialog: Box<dyn Dialog>, ticks: u32) {
        self.waiting.push_back((dialog, ticks));
    }

    /// The flight has run for one real tick.
    pub(super) fn count_down(&mut self) {
        for (_, ticks) in &mut self.waiting {
            *ticks = ticks.saturating_sub(1);
        }
    }

    /// Returns whether one was due.
    pub(super) fn open_one_that_waits(&mut self) -> bool {
        let due = self.waiting.iter().position(|&(_, ticks)| ticks == 0);
        self.open
            .extend(due.and_then(|index| self.waiting.remove(index)).map(|(dialog, _)| dialog));
        due.is_some()
    }

    pub(super) fn pop(&mut self) -> Option<Box<dyn Dialog>> {
        self.open.pop()
    }

    pub(super) fn close_all(&mut self) {
        self.open.clear();
    }

    /// Returns `None` if no dialog is open.
    pub(super) fn on_event(&mut self, event: Event, cx: &mut Context) -> Option<Response> {
        if !matches!(event, Event::Mouse(MouseAction::Move, _)) {
            cx.notices.list_note = None;
        }
        let top = self.open.last_mut()?;
        Some(match event {
            Event::Key(Key::Escape, _) => Response::Back,
            _ => top.on_event(event, cx),
        })
    }

    pub(super) fn on_store_reply(&mut self, reply: &StoreReply, cx: &mut Context) {
        for dialog in &mut self.open {
            dialog.on_store_reply(reply, cx);
        }
    }
}

impl Kind {
    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::Menu | Self::List)
    }
}

/// The hint for Esc, which does `effect` if it closes the last dialog.
pub(crate) fn escape_hint(is_nested: bool, effect: &str) -> KeyHint {
    KeyHint::new("Esc", if is_nested { "back" } else { effect })
}
