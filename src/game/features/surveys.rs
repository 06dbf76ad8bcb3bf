//! Surveying a world: making finds by looking closely, and being led to the rest.

use std::sync::Arc;

use super::Feature;
use crate::flight::{TICKS_PER_SECOND, Target, Task};
use crate::game::command::Command;
use crate::game::dialogs::field_guide;
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect};
use crate::logbook::{Entry, whereabouts};
use crate::places::hovering_at;
use crate::sim::SimCommand;
use crate::universe::{BodyState, Find, Neighbourhood, Survey};

pub(super) struct Surveys;

impl Feature for Surveys {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        let guide = cx.live.survey.clone().map(|survey| {
            let title = format!("Field guide to {}", cx.universe().name_of(survey.body.address));
            let found = progress(cx).unwrap_or_default();
            Command::new(title, move |cx| field_guide::open(survey, cx))
                .with_detail(format!("What there is to be found on this world. You have {found}."))
        });
        next_find(cx).into_iter().chain(guide).collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        next_find(cx).filter(|_| is_at_leisure(cx)).map(|command| Rank::Advice.of(command))
    }

    fn tick(&self, cx: &mut Context) {
        const TICKS_BETWEEN_LOOKS: u64 = TICKS_PER_SECOND as u64 / 2;
        if !cx.tick.is_multiple_of(TICKS_BETWEEN_LOOKS) || cx.logbook.is_none() {
            return;
        }
        cx.live.survey = survey_here(cx);
        let may_look = !cx.is_racing() && !cx.sim().is_wrecked() && cx.live.ending.is_none();
        let Some(survey) = cx.live.survey.clone().filter(|_| may_look) else { return };
        let seen = cx.logbook().and_then(|logbook| {
            logbook.finds.missing(&survey).find(|find| is_in_close_view(find, &survey, cx))
        });
        let entry = seen.map(|find| Entry::of_find(find, &survey, cx.flight()));
        if let Some((entry, logbook)) = entry.zip(cx.logbook.as_mut()) {
            logbook.log_find(entry);
            cx.request(Effect::Save);
        }
    }
}

/// How much of the world that the ship is at has been surveyed, such as "3 of 6".
pub(crate) fn progress(cx: &Context) -> Option<String> {
    Some(cx.logbook()?.finds.progress(cx.live.survey.as_ref()?))
}

/// Whether an earlier find of the survey has the same label, so that this one is called "another palm".
pub(crate) fn repeats_a_label(find: &Find, survey: &Survey) -> bool {
    let mut earlier = survey.finds.iter().take_while(|other| other.name != find.name);
    earlier.any(|other| other.thing.label() == find.thing.label())
}

/// Has the autopilot fly to the nearest example of a find.
pub(crate) fn seek(find: &Find, survey: &Survey, cx: &mut Context) {
    /// The sun is taken to be where it will be this much later.
    const TRIP_S: f64 = 40.0;
    let (flight, address) = (cx.flight(), survey.body.address);
    let (home, time) = (
        Neighbourhood::single_sector(Arc::clone(cx.universe()), address.sector),
        flight.time() + TRIP_S,
    );
    let target = home
        .body_state(address, flight.time())
        .zip(home.body_state(address, time))
        .and_then(|(now, then)| {
            let from = now.to_local(
                address.sector.metres_to(flight.sector()) + flight.ship.position,
                flight.time(),
            );
            let vantage = survey.vantage(find.thing, from.normalize(), sun(&home, then, time))?;
            let ship = hovering_at(vantage, &then, time);
            Some(Target::spot(
                &format!("the {}", find.thing.label()),
                &home,
                time,
                ship.position,
                ship.attitude,
            ))
        });
    if target.is_none() {
        return cx.notices.say("There is no clear view of one just now");
    }
    cx.set_target(target);
    cx.command_ship(SimCommand::EngageAutopilot(Task::Go));
    cx.live.camera.lookout.sought = Some(find.thing.label());
}

/// The survey of a world that the ship is near. Making one is costly, so it is kept.
fn survey_here(cx: &Context) -> Option<Arc<Survey>> {
    const NEAR_RADII: f64 = 3.0;
    let flight = cx.flight();
    let is_near =
        |world: &BodyState| world.height_of(flight.ship.position) < NEAR_RADII * world.body.radius;
    let body = flight.surroundings().reference.filter(is_near)?.body;
    let kept = cx.live.survey.clone().filter(|survey| survey.body.address == body.address);
    kept.or_else(|| Survey::of(cx.universe(), body).map(Arc::new))
}

/// The view has closed in on it, or the ship is slow and has it close ahead.
fn is_in_close_view(find: &Find, survey: &Survey, cx: &Context) -> bool {
    const FRAMED_AFTER_S: f64 = 2.5;
    const MAX_SPEED: f64 = 12.0;
    let flight = cx.flight();
    if let Some(close_up) = cx.live.close_up() {
        let subject = &close_up.subject;
        let is_it = subject.name == find.name
            || subject.name.is_empty() && subject.kind == find.thing.label();
        if is_it {
            return close_up.age_s(flight.time()) > FRAMED_AFTER_S;
        }
    }
    let Some(world) =
        flight.surroundings().reference.filter(|_| flight.speed() < MAX_SPEED && flight.is_low())
    else {
        return false;
    };
    let (eye, to_local) = (
        world.to_local(flight.ship.position, flight.time()),
        world.body.rotation(flight.time()).inverse(),
    );
    survey.is_in_close_view(
        find.thing,
        eye,
        to_local * flight.ship.nose(),
        sun(flight.neighbourhood(), world, flight.time()),
    )
}

/// The unit vector to the sun, in a world's own axes. It is zero for a world that has none.
fn sun(neighbourhood: &Neighbourhood, world: BodyState, time: f64) -> glam::DVec3 {
    let star = neighbourhood
        .system_in(world.body.address.sector)
        .map_or(world.position, |placed| placed.centre);
    world.to_local(star, time).normalize_or_zero()
}

fn next_find(cx: &Context) -> Option<Command> {
    let survey = cx.live.survey.clone()?;
    let find = cx.logbook()?.finds.missing(&survey).next()?.clone();
    let (label, place) = (find.thing.label(), whereabouts(find.thing, &survey));
    let which = if repeats_a_label(&find, &survey) { "another" } else { "the" };
    let command = Command::new(format!("Seek {which} {label}"), move |cx| seek(&find, &survey, cx));
    Some(
        command
            .with_id("Seek")
            .with_hint(format!("seek {which} {label}"))
            .with_detail(format!("It is {place}. The autopilot takes you to one.")),
    )
}

/// Whether a pilot who has flown somewhere before has stopped near the ground, with nothing else in hand.
fn is_at_leisure(cx: &Context) -> bool {
    let (flight, helm) = (cx.flight(), cx.helm());
    cx.logbook().is_some_and(|logbook| logbook.skills.has_landed_or_travelled())
        && cx.is_free()
        && helm.autopilot().is_none()
        && helm.signal.is_none()
        && flight.is_low()
        && flight.is_still()
}
