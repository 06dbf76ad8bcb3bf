//! A page that asks for a name.

use super::{Dialog, Event, Kind, Response, TextField};
use crate::game::command::Command;
use crate::game::play::Context;
use crate::term::Key;
use crate::text::Name;
use crate::ui::{DialogView, KeyHint};

pub(crate) struct NamePage {
    title: &'static str,
    text: String,
    name: TextField,
    /// What a name that is not empty is used for.
    take: Box<dyn Fn(Name) -> Command + Send>,
}

impl NamePage {
    pub(crate) fn new(
        title: &'static str,
        text: impl Into<String>,
        take: impl Fn(Name) -> Command + Send + 'static,
    ) -> Self {
        let name = TextField::new(Name::MAX_COLUMNS);
        Self { title, text: text.into(), name, take: Box::new(take) }
    }
}

impl Dialog for NamePage {
    fn kind(&self) -> Kind {
        Kind::Prompt
    }

    fn on_event(&mut self, event: Event, _: &mut Context) -> Response {
        match (event, self.name.cleaned()) {
            (Event::Key(Key::Enter, _), None) => Response::Back,
            (Event::Key(Key::Enter, _), Some(name)) => Response::Run((self.take)(name)),
            _ => {
                self.name.on_event(event);
                Response::Done
            }
        }
    }

    fn view(&self, _: &Context) -> DialogView {
        DialogView::Page {
            title: self.title.into(),
            text: self.text.clone(),
            afterword: Some(format!("{}: {}", self.title, self.name.shown())),
        }
    }

    fn keys(&self, _: bool, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("Enter", "take it"), KeyHint::new("Esc", "leave it")]
    }
}
