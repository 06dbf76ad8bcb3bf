//! The menu in which the player rebinds keys.

use super::{Dialog, Event, Kind, Menu, Response};
use crate::game::command::Command;
use crate::game::play::{Context, Effect};
use crate::settings::{Action, KeyBindings, Rebinding};
use crate::ui::{DialogView, KeyHint};

/// Waits for an action's new key.
struct KeyPrompt(Action);

pub(super) fn open(cx: &mut Context) {
    cx.open(menu());
}

fn menu() -> Menu {
    Menu::new("Keys", |cx| {
        let use_letters = |cx: &mut Context| {
            let letters = KeyBindings::letter_layout();
            let (steer, land) = (letters.label(&Action::STEER), letters.label(&[Action::Land]));
            rebind(letters, Some(format!("Now {steer} steer, and {land} lands.")), cx);
        };
        let use_defaults = |cx: &mut Context| {
            rebind(KeyBindings::default(), Some("Every key is as it was at first.".into()), cx)
        };
        let layouts = [
            Command::new("Letter layout", use_letters).with_detail(
                "Steers with letters, for a keyboard with no arrows. It replaces your changes.",
            ),
            Command::new("Default layout", use_defaults).with_detail("Puts every key back."),
        ];
        let actions = Action::rebindable().map(|action| {
            Command::new(action.name(), move |cx| cx.open(KeyPrompt(action)))
                .with_value(cx.key(action))
                .with_detail("Enter changes the key.")
        });
        layouts.into_iter().map(Command::keeping_dialogs).chain(actions).collect()
    })
}

fn rebind(bindings: KeyBindings, note: Option<String>, cx: &mut Context) {
    cx.notices.list_note = note;
    cx.request(Effect::Rebind(bindings));
}

impl Dialog for KeyPrompt {
    fn kind(&self) -> Kind {
        Kind::Prompt
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response {
        let Event::Key(key, _) = event else { return Response::Done };
        let mut bindings = cx.bindings.clone();
        match bindings.rebind(self.0, key) {
            Rebinding::Done => rebind(bindings, None, cx),
            Rebinding::TakenFrom(other) => {
                let note = format!(
                    "{} had {key}, and now has {}.",
                    other.name(),
                    bindings.label(&[other])
                );
                rebind(bindings, Some(note), cx);
            }
            Rebinding::Refused => cx.notices.list_note = Some(format!("{key} cannot be rebound.")),
        }
        Response::Back
    }

    fn view(&self, cx: &Context) -> DialogView {
        let mut list = menu().list(cx);
        list.selected = list.rows.iter().position(|row| row.cells[0] == self.0.name()).unwrap_or(0);
        list.rows[list.selected].cells[1] = "press a key".into();
        list.detail = "Press the new key. Esc keeps the old one.".into();
        DialogView::List(Box::new(list))
    }

    fn keys(&self, _: bool, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("Esc", "keep the old key")]
    }
}
