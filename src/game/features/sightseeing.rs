//! Going to see sights: the best one near by, and those that a station's crew tell of.

use super::Feature;
use crate::flight::{Status, Target, Task};
use crate::game::command::Command;
use crate::game::dialogs::{Menu, Page};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect};
use crate::logbook::{Entry, Skill};
use crate::places::{Itinerary, Sight, SightKind};
use crate::settings::Action;
use crate::sim::{SimCommand, nearest_station};
use crate::universe::{PortId, RandomStream, SECTOR_SIZE};

pub(super) struct Sightseeing;

/// What a flight remembers of its sights.
#[derive(Default)]
pub(crate) struct Sights {
    itinerary: Itinerary,
    /// The one that has yet to be reached.
    next: Option<(Sight, Target)>,
    /// The station that the ship was last docked at, and what its crew tell of.
    rumours: Option<(PortId, Vec<Sight>)>,
}

impl Feature for Sightseeing {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        hear_rumours(cx)
            .or_else(|| first_rumours(cx))
            .into_iter()
            .chain([somewhere_remarkable()])
            .collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let (flight, helm, logbook) = (cx.flight(), cx.helm(), cx.logbook()?);
        let is_there = cx
            .sim()
            .target()
            .is_none_or(|target| target.is_reached(flight) || flight.status() != Status::Flying);
        let has_flown =
            logbook.skills.contains(Skill::Land) || logbook.skills.contains(Skill::Travel);
        let is_idle = cx.is_free()
            && helm.autopilot().is_none()
            && helm.throttle == 0.0
            && helm.signal.is_none()
            && !cx.is_in_wing();
        let is_at_port = flight.surroundings().port.is_some();
        match hear_rumours(cx) {
            Some(command) => Some(Rank::Advice.of(command)),
            None => (has_flown && is_idle && is_there && !is_at_port).then(|| {
                let rank = if is_survey_complete(cx) { Rank::Advice } else { Rank::Tip };
                rank.of(first_rumours(cx).unwrap_or_else(somewhere_remarkable))
            }),
        }
    }

    fn tick(&self, cx: &mut Context) {
        if let Status::Docked(port @ PortId::Station(planet)) = cx.flight().status()
            && cx.logbook.is_some()
            && cx.live.sights.rumours.as_ref().is_none_or(|(last, _)| *last != port)
        {
            // Each crew has its own tastes.
            let mut rng = cx.universe().rng(planet, RandomStream::Rumours);
            let tastes = SightKind::ALL.map(|(_, kind, _)| (kind, rng.range(0.2..1.0)));
            let taste = |sight: Sight| {
                tastes.iter().find(|(kind, _)| *kind == sight.kind).map_or(0.0, |taste| taste.1)
            };
            let sights = best_unseen(taste, 3, cx).into_iter().map(|(sight, _)| sight).collect();
            cx.live.sights.rumours = Some((port, sights));
        }
        let has_arrived = |(_, spot): &(Sight, Target)| {
            cx.helm().autopilot().is_none() && spot.is_reached(cx.flight())
        };
        if let Some((sight, _)) = cx.live.sights.next.clone().filter(has_arrived) {
            arrive(sight, cx);
        }
    }
}

fn somewhere_remarkable() -> Command {
    Command::new("Take me somewhere remarkable", set_out)
        .with_hint("somewhere remarkable")
        .with_detail("The autopilot flies to a sight that you have not seen.")
}

/// A pilot who has been to a few worlds or finished a survey, and has not yet been to a station, is offered one that is close by.
fn first_rumours(cx: &Context) -> Option<Command> {
    const WORLDS: usize = 3;
    const SECTORS: f64 = 4.0;
    if cx.live.sights.rumours.is_some()
        || (cx.logbook()?.reached.len() < WORLDS && !is_survey_complete(cx))
    {
        return None;
    }
    let station = nearest_station(cx.flight())
        .filter(|station| station.range(cx.flight()) < SECTORS * SECTOR_SIZE)?;
    let dock = |cx: &mut Context| {
        cx.set_target(Some(station));
        cx.command_ship(SimCommand::EngageAutopilot(Task::Dock));
    };
    Some(
        Command::new("Ask at a station for rumours", dock)
            .with_hint("ask for rumours")
            .with_detail("The autopilot docks at the nearest. Its crew know of sights."),
    )
}

fn is_survey_complete(cx: &Context) -> bool {
    cx.logbook()
        .zip(cx.live.survey.as_ref())
        .is_some_and(|(logbook, survey)| logbook.finds.missing(survey).next().is_none())
}

fn set_out(cx: &mut Context) {
    let novelty = |sight| cx.live.sights.itinerary.novelty(sight);
    let Some((sight, spot)) = best_unseen(novelty, 1, cx).pop() else {
        return cx.notices.say("You have seen everything for a very long way round");
    };
    let name = spot.name().to_owned();
    aim_at(sight, spot, cx);
    cx.command_ship(SimCommand::EngageAutopilot(Task::Go));
    if cx.helm().autopilot().is_some() {
        cx.notices.say_at_length(&format!("Off to see {name}"));
    }
}

/// Up to `count` sights of different kinds, each with the spot to see it from.
fn best_unseen(weight: impl Fn(Sight) -> f64, count: usize, cx: &Context) -> Vec<(Sight, Target)> {
    let has_seen =
        |sight| cx.logbook().is_some_and(|logbook| logbook.finds.has_seen(sight, cx.universe()));
    cx.live.sights.itinerary.best(
        count,
        |sight| if has_seen(sight) { 0.0 } else { weight(sight) },
        cx.flight(),
    )
}

fn aim_at(sight: Sight, spot: Target, cx: &mut Context) {
    cx.set_target(Some(spot.clone()));
    cx.live.sights.itinerary.add(sight);
    cx.live.sights.next = Some((sight, spot));
}

fn arrive(sight: Sight, cx: &mut Context) {
    cx.live.sights.next = None;
    let entry = Entry::of_sight(sight, cx.flight());
    cx.notices.announce(&entry.facts);
    if let Some(logbook) = &mut cx.logbook {
        logbook.log_find(entry);
        cx.request(Effect::Save);
    }
}

fn hear_rumours(cx: &Context) -> Option<Command> {
    let (port, sights) = cx.live.sights.rumours.clone()?;
    let rows = move |cx: &Context| sights.iter().map(|&sight| rumour(sight, cx)).collect();
    let command = Command::new("Hear what the crew have seen", move |cx| {
        cx.open(Menu::large("Rumours", rows))
    });
    let command =
        command.with_hint("hear rumours").with_detail("They know of three sights near here.");
    (cx.flight().status() == Status::Docked(port)).then_some(command)
}

fn rumour(sight: Sight, cx: &Context) -> Command {
    let title = sight.title(&cx.universe().name_of(sight.body));
    let distance = match cx.flight().sector().metres_to(sight.body.sector).length() / SECTOR_SIZE {
        0.0 => "here".into(),
        ..1.5 => "1 sector".into(),
        sectors => format!("{sectors:.0} sectors"),
    };
    let tell = move |cx: &mut Context| {
        // If the time for it has passed since the ship docked, its world is still worth the trip.
        let spot = sight.target(cx.flight()).or_else(|| Target::body(cx.universe(), sight.body));
        spot.into_iter().for_each(|spot| aim_at(sight, spot, cx));
        let afterword = format!("It is now your target: {} flies there.", cx.key(Action::Go));
        cx.open(
            Page::new("A rumour", sight.rumour(cx.universe()))
                .with_afterword(Some(afterword))
                .after_closing(|cx| cx.request(Effect::CloseDialogs)),
        );
    };
    Command::new(format!("Of {title}"), tell)
        .with_value(distance)
        .with_detail(sight.description(cx.universe()))
}
