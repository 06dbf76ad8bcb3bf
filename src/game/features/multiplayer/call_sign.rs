//! Changing one's call sign.

use crate::game::command::Command;
use crate::game::dialogs::NamePage;
use crate::game::play::OtherPilots;
use crate::logbook::StoreRequest;
use crate::text::Name;

pub(super) fn change_command(others: &OtherPilots) -> Command {
    const TEXT: &str =
        "Your finds and times go with you, and your old call sign is then free for anyone.";
    let badge = &others.view.badge;
    Command::new("Change my call sign", |cx| cx.open(NamePage::new("New call sign", TEXT, take)))
        .with_detail(format!("You are {}.", badge.call_sign))
        .unless(if badge.is_guest() {
            Err("a guest's is the user name that ssh sends")
        } else {
            Ok(())
        })
}

fn take(name: Name) -> Command {
    Command::new("Take it", move |cx| {
        if let Some(logbook) = &mut cx.logbook {
            logbook.queue_latest(StoreRequest::SetCallSign(Name::call_sign(name.as_str())));
        }
    })
}
