//! The dialogs that are only read.

use super::{Dialog, Event, Kind, Response, escape_hint};
use crate::game::command::Command;
use crate::game::play::Context;
use crate::settings::Action;
use crate::ui::{DialogView, KeyHint};

/// A text that stays until Enter or Esc, so that a key that was being held for flying cannot close it unread. Enter also closes
/// any list that it was opened from.
pub(crate) struct Page {
    title: String,
    text: String,
    afterword: Option<String>,
    /// What the hint line says that Enter does.
    hint: &'static str,
    /// What Enter does, if that is more than Esc does.
    command: Option<fn() -> Command>,
    after_closing: fn(&mut Context),
}

/// Something to glance at, which any key that flies the ship closes.
pub(crate) struct Overlay {
    /// The action that opens it, and closes it again.
    pub(crate) key: Action,
    pub(crate) view: fn(&Context) -> DialogView,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            afterword: None,
            hint: "go on",
            command: None,
            after_closing: |_| (),
        }
    }

    /// Adds a paragraph in another colour.
    pub(crate) fn with_afterword(self, afterword: Option<String>) -> Self {
        Self { afterword, ..self }
    }

    pub(crate) fn with_hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub(crate) fn leading_to(self, command: fn() -> Command, hint: &'static str) -> Self {
        Self { command: Some(command), hint, ..self }
    }

    pub(crate) fn after_closing(self, after_closing: fn(&mut Context)) -> Self {
        Self { after_closing, ..self }
    }
}

impl Dialog for Page {
    fn kind(&self) -> Kind {
        Kind::Page
    }

    fn on_event(&mut self, event: Event, _: &mut Context) -> Response {
        if matches!(event, Event::Key(_, Some(Action::Confirm))) {
            let go_on = || Command::new("Go on", self.after_closing);
            Response::Run(self.command.map_or_else(go_on, |command| command()))
        } else {
            Response::Done
        }
    }

    fn view(&self, _: &Context) -> DialogView {
        let Self { title, text, afterword, .. } = self;
        DialogView::Page { title: title.clone(), text: text.clone(), afterword: afterword.clone() }
    }

    fn keys(&self, _: bool, cx: &Context) -> Vec<KeyHint> {
        let later = self.command.map(|_| KeyHint::new("Esc", "later"));
        [KeyHint::new(cx.key(Action::Confirm), self.hint)].into_iter().chain(later).collect()
    }

    fn on_close(&self, cx: &mut Context) {
        (self.after_closing)(cx);
    }
}

impl Dialog for Overlay {
    fn kind(&self) -> Kind {
        Kind::Page
    }

    fn on_event(&mut self, event: Event, _: &mut Context) -> Response {
        match event {
            Event::Key(_, Some(action)) if action == self.key => Response::Back,
            // The help says that Enter lists the actions, so there it does.
            Event::Key(_, Some(Action::Confirm)) if self.key != Action::Help => Response::Back,
            Event::Key(key, action) => Response::PassOn(key, action),
            Event::Text(_) | Event::Edit(_) | Event::Mouse(..) => Response::Done,
        }
    }

    fn view(&self, cx: &Context) -> DialogView {
        (self.view)(cx)
    }

    fn keys(&self, is_nested: bool, cx: &Context) -> Vec<KeyHint> {
        let escape = escape_hint(is_nested, if cx.stage.is_live() { "fly on" } else { "close" });
        let enter = KeyHint::new(
            cx.key(Action::Confirm),
            if self.key == Action::Help { "actions" } else { "close" },
        );
        vec![escape, enter, KeyHint::new(cx.key(Action::Quit), "quit")]
    }
}
