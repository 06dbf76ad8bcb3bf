//! The menu's rows that lead back to the pilot's own flight, or replace it. Nothing replaces it without a question.

use std::sync::Arc;

use super::Menu;
use crate::game::HostRequest;
use crate::game::command::Command;
use crate::game::play::{Context, Effect, FlightChange, Home};
use crate::logbook::FormerHome;

pub(super) fn rows(cx: &Context) -> Vec<Command> {
    let Some(logbook) = cx.logbook() else { return Vec::new() };
    let back = Command::new("Back to my flight", go_home);
    let save_here = |run: fn(&mut Context)| {
        Command::new("Save me here", run)
            .with_detail("You are away from home. Make this the flight that you resume.")
    };
    let ask_to_move = |cx: &mut Context| {
        ask(
            "Replace your flight?",
            "The game will resume from here. The menu can undo that.",
            move_home,
            cx,
        )
    };
    let ask_to_undo = |cx: &mut Context| {
        ask(
            "Replace your flight?",
            "Your old flight comes back, and this one is kept in its turn.",
            undo_move,
            cx,
        )
    };
    match cx.home {
        Home::Away { .. } | Home::InSeed(_) => vec![back, save_here(ask_to_move)],
        Home::Superseded => vec![save_here(ask_to_move)],
        Home::None => vec![save_here(move_home)],
        Home::Here if logbook.former_home.is_some() => {
            vec![
                Command::new("Undo the move", ask_to_undo)
                    .with_detail("Brings back the flight that you had before this one."),
            ]
        }
        Home::Here => Vec::new(),
    }
}

pub(crate) fn go_home(cx: &mut Context) {
    if let &Home::InSeed(seed) = cx.home {
        return cx.request(Effect::Ask(HostRequest::Resume(seed)));
    }
    cx.request(Effect::Fly(FlightChange::GoHome));
    cx.notices.say("Back in your own flight");
}

/// The answer that changes nothing is the one that Enter gives.
fn ask(question: &'static str, detail: &'static str, if_yes: fn(&mut Context), cx: &mut Context) {
    let answers = move |_: &Context| {
        let no = Command::new("No, keep it", |_| ());
        vec![no.with_detail(detail), Command::new("Yes, replace it", if_yes).with_detail(detail)]
    };
    cx.open(Menu::new(question, answers));
}

fn move_home(cx: &mut Context) {
    cx.request(Effect::MakeHome);
    cx.notices.say("This is your flight now");
}

fn undo_move(cx: &mut Context) {
    match cx.logbook.as_mut().and_then(|logbook| logbook.former_home.take()) {
        Some(FormerHome::Flight(flight)) => {
            let flight = cx.new_flight(flight.restore(Arc::clone(cx.universe())));
            cx.request(Effect::Fly(FlightChange::Visit(flight)));
            cx.request(Effect::MakeHome);
            cx.notices.say("Back in your old flight");
        }
        Some(FormerHome::InSeed(seed)) => cx.request(Effect::Ask(HostRequest::Resume(seed))),
        None => {}
    }
}
