//! Changing one's call sign.

use crate::game::command::Command;
use crate::game::dialogs::{Dialog, Event, Kind, Response, TextField};
use crate::game::play::{Context, OtherPilots};
use crate::logbook::StoreRequest;
use crate::term::Key;
use crate::text::Name;
use crate::ui::{DialogView, KeyHint};

struct CallSignPrompt(TextField);

pub(super) fn change_command(others: &OtherPilots) -> Command {
    let badge = &others.view.badge;
    Command::new("Change my call sign", |cx| {
        cx.open(CallSignPrompt(TextField::new(Name::MAX_COLUMNS)))
    })
    .with_detail(format!("You are {}.", badge.call_sign))
    .unless(if badge.is_guest() {
        Err("a guest's is the user name that ssh sends")
    } else {
        Ok(())
    })
}

impl Dialog for CallSignPrompt {
    fn kind(&self) -> Kind {
        Kind::Prompt
    }

    fn on_event(&mut self, event: Event, _: &mut Context) -> Response {
        match (event, self.0.cleaned()) {
            (Event::Key(Key::Enter, _), None) => Response::Back,
            (Event::Key(Key::Enter, _), Some(name)) => {
                Response::Run(Command::new("Take it", move |cx| {
                    if let Some(logbook) = &mut cx.logbook {
                        logbook.queue_latest(StoreRequest::SetCallSign(Name::call_sign(
                            name.as_str(),
                        )));
                    }
                }))
            }
            _ => {
                self.0.on_event(event);
                Response::Done
            }
        }
    }

    fn view(&self, _: &Context) -> DialogView {
        DialogView::Page {
            title: "Call sign".into(),
            text:
                "Your finds and times go with you, and your old call sign is then free for anyone."
                    .into(),
            afterword: Some(format!("New call sign: {}", self.0.shown())),
        }
    }

    fn keys(&self, _: bool, _: &Context) -> Vec<KeyHint> {
        vec![KeyHint::new("Enter", "take it"), KeyHint::new("Esc", "leave it")]
    }
}
