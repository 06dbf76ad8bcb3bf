//! Going to see sights: the best one near by, and those that a station's crew tell of.

use super::Feature;
use crate::flight::{Status, TICKS_PER_SECOND, Target, Task};
use crate::game::command::Command;
use crate::game::dialogs::{Menu, Page};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect};
use crate::logbook::Entry;
use crate::places::{Itinerary, Sight, SightKind};
use crate::sim::{SearchStage, SimCommand};
use crate::universe::{Address, PortId, RandomStream, SECTOR_SIZE, Station, Trail};

pub(super) struct Sightseeing;

/// What a game remembers of its sights.
#[derive(Default)]
pub(crate) struct Sights {
    itinerary: Itinerary,
    pub(crate) has_reached_one: bool,
    /// The one that has yet to be reached.
    next: Option<(Sight, Target)>,
    /// The station that the ship was last docked at, and what its crew tell of.
    rumours: Option<(PortId, Vec<Sight>)>,
    /// The latest call from a station.
    call: Option<Call>,
    has_answered_a_call: bool,
}

#[derive(Clone, Copy)]
struct Call {
    /// The planet that the station orbits.
    from: Address,
    is_answered: bool,
}

impl Feature for Sightseeing {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        hear_rumours(cx)
            .or_else(|| answer_call(cx))
            .into_iter()
            .chain([somewhere_remarkable()])
            .collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        if let Some(command) = hear_rumours(cx).or_else(|| answer_call(cx).filter(|_| is_idle(cx)))
        {
            return Some(Rank::Advice.of(command));
        }
        let flight = cx.flight();
        let is_there = cx
            .sim()
            .target()
            .is_none_or(|target| target.is_reached(flight) || flight.status() != Status::Flying);
        let rank = if is_survey_complete(cx) { Rank::Advice } else { Rank::Tip };
        (is_idle(cx) && is_there && cx.helm().signal.is_none())
            .then(|| rank.of(somewhere_remarkable()))
    }

    fn tick(&self, cx: &mut Context) {
        if let Status::Docked(port @ PortId::Station(planet)) = cx.flight().status()
            && cx.logbook.is_some()
            && cx.sights.rumours.as_ref().is_none_or(|(last, _)| *last != port)
        {
            cx.sights.rumours = Some((port, known_to_crew(planet, 3, cx)));
            cx.sights.call = Some(Call { from: planet, is_answered: true });
        }
        if cx.tick.is_multiple_of(TICKS_PER_SECOND.into()) {
            listen_for_call(cx);
        }
        let has_arrived = |(_, spot): &(Sight, Target)| {
            cx.helm().autopilot().is_none() && spot.is_reached(cx.flight())
        };
        if let Some((sight, _)) = cx.sights.next.clone().filter(has_arrived) {
            arrive(sight, cx);
        }
    }
}

fn somewhere_remarkable() -> Command {
    Command::new("Take me somewhere remarkable", set_out)
        .with_hint("somewhere remarkable")
        .with_detail("The autopilot flies to a sight that you have not seen.")
}

/// Whether a pilot who has flown somewhere before has nothing in hand.
fn is_idle(cx: &Context) -> bool {
    let (flight, helm) = (cx.flight(), cx.helm());
    cx.logbook().is_some_and(|logbook| logbook.skills.has_landed_or_travelled())
        && cx.is_free()
        && helm.autopilot().is_none()
        && helm.throttle == 0.0
        && helm.signal.is_none_or(|signal| signal.stage(flight) == SearchStage::OtherSystem)
        && !cx.is_in_wing()
        && flight.surroundings().port.is_none()
}

/// A station of the system that the ship is in. Until one has been answered, those of the next sectors are heard too.
fn local_station<'a>(cx: &'a Context) -> Option<&'a Station> {
    let neighbourhood = cx.flight().neighbourhood();
    let sector = cx.flight().surroundings().reference?.body.address.sector;
    let is_first = !cx.sights.has_answered_a_call;
    let others = neighbourhood.systems().iter().filter(|_| is_first);
    let mut systems = neighbourhood.system_in(sector).into_iter().chain(others);
    systems.find_map(|placed| placed.system.stations.first())
}

/// A station calls an idle pilot in its system once, when they are done with their first world.
fn listen_for_call(cx: &mut Context) {
    let has_moved_on =
        cx.logbook().is_some_and(|logbook| logbook.reached.len() > 1) || is_survey_complete(cx);
    let is_new = |station: &&Station| {
        cx.sights.call.is_none_or(|call| call.from.sector != station.world.sector)
    };
    if let Some(station) = local_station(cx).filter(is_new)
        && has_moved_on
        && is_idle(cx)
        && !cx.is_great_moment()
    {
        let (from, news) = (station.world, format!("{} is calling, with a rumour", station.name));
        cx.sights.call = Some(Call { from, is_answered: false });
        cx.notices.announce_in_turn(&news, None);
    }
}

fn answer_call(cx: &Context) -> Option<Command> {
    let (station, call) = (local_station(cx)?, cx.sights.call?);
    let name = station.name.clone();
    let answer = move |cx: &mut Context| {
        cx.sights.call = Some(Call { is_answered: true, ..call });
        cx.sights.has_answered_a_call = true;
        cx.notices.clear_caption();
        match known_to_crew(call.from, 1, cx).pop() {
            Some(sight) => {
                tell_of(sight, &format!(" The crew tell more to those who dock at {name}."), cx)
            }
            None => cx.notices.say("You have seen all that they know of"),
        }
    };
    (call.from == station.world && !call.is_answered).then(|| {
        Command::new(format!("Answer {}", station.name), answer)
            .with_hint("hear the rumour")
            .with_detail("Somebody at the station has seen something that is worth the trip.")
    })
}

/// The best unseen sights, by the tastes of the crew of this planet's station.
fn known_to_crew(planet: Address, count: usize, cx: &Context) -> Vec<Sight> {
    let mut rng = cx.universe().rng(planet, RandomStream::Rumours);
    let tastes = SightKind::ALL.map(|(_, kind, _)| (kind, rng.range(0.2..1.0)));
    let solved = cx.logbook().map_or(0, |logbook| logbook.trail_steps);
    let is_old_news = |sight: Sight| matches!(sight.kind, SightKind::Wonder(kind) if Trail::has_shown(kind, solved));
    let taste = |sight: Sight| {
        let taste = tastes.iter().find(|(kind, _)| *kind == sight.kind && !is_old_news(sight));
        taste.map_or(0.0, |(_, taste)| taste * cx.sights.itinerary.novelty(sight))
    };
    best_unseen(taste, count, cx).into_iter().map(|(sight, _)| sight).collect()
}

fn is_survey_complete(cx: &Context) -> bool {
    cx.logbook()
        .zip(cx.live.survey.as_ref())
        .is_some_and(|(logbook, survey)| logbook.finds.has_completed(survey))
}

fn set_out(cx: &mut Context) {
    let novelty = |sight| cx.sights.itinerary.novelty(sight);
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
    let has_seen = |sight: Sight| {
        cx.logbook().is_some_and(|logbook| {
            logbook.finds.has_seen(sight, cx.universe())
                || matches!(sight.kind, SightKind::Wonder(_))
                    && logbook.wonders.contains(&sight.body.sector)
        })
    };
    cx.sights.itinerary.best(
        count,
        |sight| if has_seen(sight) { 0.0 } else { weight(sight) },
        cx.flight(),
    )
}

fn aim_at(sight: Sight, spot: Target, cx: &mut Context) {
    cx.set_target(Some(spot.clone()));
    cx.sights.itinerary.add(sight);
    cx.sights.next = Some((sight, spot));
}

fn arrive(sight: Sight, cx: &mut Context) {
    (cx.sights.next, cx.sights.has_reached_one) = (None, true);
    let entry = Entry::of_sight(sight, cx.flight());
    cx.notices.announce(&entry.facts);
    if let Some(logbook) = &mut cx.logbook {
        logbook.log_find(entry);
        cx.request(Effect::Save);
    }
}

fn hear_rumours(cx: &Context) -> Option<Command> {
    let (port, sights) = cx.sights.rumours.clone()?;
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
    Command::new(format!("Of {title}"), move |cx| tell_of(sight, "", cx))
        .with_value(distance)
        .with_detail(sight.description(cx.universe()))
}

fn tell_of(sight: Sight, postscript: &str, cx: &mut Context) {
    target_sight(sight, cx);
    let afterword = format!("It is now your target.{postscript}");
    let go = || Command::for_ship("Follow it", SimCommand::EngageAutopilot(Task::Go));
    cx.open(
        Page::new("A rumour", sight.rumour(cx.universe()))
            .with_afterword(Some(afterword))
            .leading_to(go, "fly there"),
    );
}

/// If the time for a sight has passed, its world is still worth the trip.
pub(super) fn target_sight(sight: Sight, cx: &mut Context) {
    if let Some(spot) =
        sight.target(cx.flight()).or_else(|| Target::body(cx.universe(), sight.body))
    {
        aim_at(sight, spot, cx);
    }
}
