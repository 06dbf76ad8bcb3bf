//! The guided lessons: offering one, keeping its goal targeted, and seeing that it is done.

mod instructions;

use strum::VariantArray;

use super::{Feature, burns, piloting};
use crate::flight::{Assist, Conic, ConicOutcome, Flight, Manoeuvre, Status, TICK, Target, is_low};
use crate::game::command::{Command, Group};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Activity, Context};
use crate::logbook::Skill;
use crate::sim::{SimCommand, nearest_moon, nearest_station};
use crate::universe::{Address, BodyState};

/// The low-flight lesson asks for this many seconds above this speed in m/s, and under this height.
const LOW_FLIGHT_S: f64 = 20.0;
const LOW_FLIGHT_SPEED: f64 = 70.0;
const LOW_FLIGHT_HEIGHT_M: f64 = 100.0;

pub(super) struct Lessons;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
enum Lesson {
    Transfer,
    Docking,
    LowFlight,
    Orbit,
    Landing,
}

pub(crate) struct LessonProgress {
    lesson: Lesson,
    /// The world or the station that the lesson leads to.
    goal: Target,
    /// Whether the ship has been out of the state that the lesson ends in.
    has_set_out: bool,
    seconds_flown_low: f64,
}

impl Feature for Lessons {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        let end = progress(cx)
            .map(|_| Command::new("End the lesson", |cx| cx.live.activity = Activity::Free));
        end.into_iter().chain(Lesson::VARIANTS.iter().map(|&lesson| take(lesson))).collect()
    }

    /// Where a lesson says to press Enter twice, this is what that does.
    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let flight = cx.flight();
        let command = match progress(cx).map(|progress| progress.lesson) {
            None => take(lesson_to_offer(cx)?),
            Some(Lesson::Orbit) if !flight.is_in_orbit() && flight.check_coasting().is_ok() => {
                burns::propose(Manoeuvre::Circularize)
            }
            Some(Lesson::LowFlight)
                if flight.is_low()
                    && flight.assist != Assist::Sport
                    && cx.helm().autopilot().is_none() =>
            {
                piloting::set_assist(Assist::Sport, cx)
            }
            Some(_) => return None,
        };
        Some(Rank::Advice.of(command))
    }

    fn banner(&self, cx: &Context) -> Option<Ranked<String>> {
        let progress = progress(cx).filter(|_| !cx.sim().is_wrecked())?;
        Some(Rank::Task.of(instructions::instruction(progress, cx)))
    }

    fn tick(&self, cx: &mut Context) {
        cx.note_offer(|cx| lesson_to_offer(cx).map(Lesson::skill));
        if progress(cx).is_some()
            && let Activity::Lesson(mut progress) = std::mem::take(&mut cx.live.activity)
            && !check(&mut progress, cx)
        {
            cx.live.activity = Activity::Lesson(progress);
        }
    }
}

impl Lesson {
    fn title(self) -> &'static str {
        match self {
            Self::Transfer => "transfer to a moon",
            Self::Docking => "dock at a station",
            Self::LowFlight => "low flight in sport mode",
            Self::Orbit => "reach orbit",
            Self::Landing => "land by hand",
        }
    }

    /// The words with which the hint line offers it.
    fn offer(self) -> &'static str {
        match self {
            Self::Transfer => "learn to transfer",
            Self::Docking => "learn to dock",
            Self::LowFlight => "learn sport mode",
            Self::Orbit => "learn to orbit",
            Self::Landing => "learn to land",
        }
    }

    fn skill(self) -> Skill {
        match self {
            Self::Transfer => Skill::Transfer,
            Self::Docking => Skill::Docking,
            Self::LowFlight => Skill::LowFlight,
            Self::Orbit => Skill::Orbit,
            Self::Landing => Skill::LandByHand,
        }
    }
}

fn progress<'a>(cx: &'a Context) -> Option<&'a LessonProgress> {
    if let Activity::Lesson(progress) = &cx.live.activity { Some(progress) } else { None }
}

fn take(lesson: Lesson) -> Command {
    Command::new(format!("Lesson: {}", lesson.title()), move |cx| start(lesson, cx))
        .with_hint(lesson.offer())
        .in_group(Group::Lessons)
        .with_detail("A few minutes, with each step shown over the view.")
}

fn start(lesson: Lesson, cx: &mut Context) {
    let (flight, target) = (cx.flight(), cx.sim().target().cloned());
    let here = flight.surroundings().reference.map(|world| world.body.address);
    let is_another_moon = |target: &Target| {
        target.as_body().is_some_and(|body| body.address.is_moon() && Some(body.address) != here)
    };
    let goal = match lesson {
        Lesson::Transfer => target.filter(is_another_moon).or_else(|| nearest_moon(flight)),
        Lesson::Docking => target
            .filter(|target| target.as_station().is_some())
            .or_else(|| nearest_station(flight)),
        _ => nearest_ground(flight),
    };
    let Some(goal) = goal else {
        return cx.notices.say("There is nowhere near here for that lesson");
    };
    cx.learn(lesson.skill());
    cx.fly_on();
    cx.apply(SimCommand::CancelBurn);
    cx.notices.clear_caption();
    let progress = LessonProgress { lesson, goal, has_set_out: false, seconds_flown_low: 0.0 };
    cx.live.activity = Activity::Lesson(Box::new(progress));
}

/// Keeps the lesson's goal targeted. Returns whether the lesson is done.
fn check(progress: &mut LessonProgress, cx: &mut Context) -> bool {
    let (flight, goal) = (cx.flight(), &progress.goal);
    let (here, is_by_hand) = (flight.surroundings(), cx.helm().autopilot().is_none());
    let reference = here.reference.map(|world| world.body.address);
    let is_fast_and_low = flight.is_in_sport_flight()
        && flight.velocity().distance(here.rest_velocity) > LOW_FLIGHT_SPEED
        && here.reference.is_some_and(|world| clearance(flight, &world) < LOW_FLIGHT_HEIGHT_M);
    progress.seconds_flown_low += TICK * f64::from(is_fast_and_low);
    let is_settled =
        flight.is_in_orbit() && flight.burn().is_none() && is_by_hand && cx.helm().throttle == 0.0;
    let (is_done, praise) = match progress.lesson {
        Lesson::Transfer => (
            is_settled && reference == goal.as_body().map(|moon| moon.address),
            "You are in orbit of a moon. The same two burns reach any moon or planet.",
        ),
        Lesson::Docking => (
            matches!(flight.status(), Status::Docked(_)),
            "Docked. The crew have been places, and like to talk.",
        ),
        Lesson::LowFlight => {
            (progress.seconds_flown_low > LOW_FLIGHT_S, "That is low flight. Now find a canyon.")
        }
        Lesson::Orbit => (
            is_settled && cx.helm().velocity_hold.is_none(),
            "You are in orbit: falling, and always missing the ground.",
        ),
        Lesson::Landing => (matches!(flight.status(), Status::Landed(_)), "Down in one piece."),
    };
    progress.has_set_out |= !is_done;
    if is_done && progress.has_set_out {
        cx.notices.announce(praise);
        return true;
    }
    // A transfer starts from an orbit of the moon's planet.
    let planet = goal.as_body().and_then(|moon| moon.address.parent()).filter(|&planet| {
        progress.lesson == Lesson::Transfer
            && flight.burn().is_none()
            && !(cx.sim().is_coasting() && is_ready_to_transfer(flight, planet))
    });
    let wanted = match (planet, cx.sim().target()) {
        (Some(planet), Some(target))
            if target.as_body().is_some_and(|body| body.address == planet) =>
        {
            None
        }
        (Some(planet), _) => Target::body(flight.neighbourhood().universe(), planet),
        (None, target) => Some(goal.clone()).filter(|goal| Some(goal) != target),
    };
    cx.set_target(wanted);
    false
}

/// The lesson that fits what the pilot is doing, unless they have taken it or let it pass.
fn lesson_to_offer(cx: &Context) -> Option<Lesson> {
    let (flight, target) = (cx.flight(), cx.sim().target()?);
    let world = flight.surroundings().reference.filter(|_| {
        cx.is_free()
            && cx.helm().autopilot().is_none()
            && cx.helm().signal.is_none()
            && !cx.is_great_moment()
    })?;
    let is_low = is_low(&flight.ship, &world) && world.body.is_solid() && !flight.is_underwater();
    let lesson = match (flight.status(), target.as_body()) {
        (Status::Landed(_), _) => Lesson::Orbit,
        (Status::Flying, None) if target.as_station().is_some() => Lesson::Docking,
        (Status::Flying, Some(body))
            if body.address.is_moon() && body.address != world.body.address =>
        {
            Lesson::Transfer
        }
        (Status::Flying, _)
            if is_low && cx.helm().throttle > 0.0 && flight.assist == Assist::On =>
        {
            Lesson::LowFlight
        }
        (Status::Flying, _) if is_low && cx.helm().throttle == 0.0 => Lesson::Landing,
        _ => return None,
    };
    cx.logbook().filter(|logbook| logbook.skills.is_worth_offering(lesson.skill())).map(|_| lesson)
}

/// Whether the ship is coasting round this planet, or has already come to one of its moons.
fn is_ready_to_transfer(flight: &Flight, planet: Address) -> bool {
    let here = flight.surroundings().reference.filter(|_| flight.check_coasting().is_ok());
    here.is_some_and(|here| {
        here.body.address.parent() == Some(planet)
            || here.body.address == planet
                && Conic::new(&flight.ship, &here).outcome(here.body) != ConicOutcome::Impact
    })
}

/// Metres from the ship to the ground or the sea.
fn clearance(flight: &Flight, world: &BodyState) -> f64 {
    world.clearance_of(flight.ship.position, flight.time())
}

fn nearest_ground(flight: &Flight) -> Option<Target> {
    let systems = flight.neighbourhood().systems().iter();
    let worlds = systems
        .flat_map(|placed| placed.locate_all(flight.time()))
        .filter(|world| world.body.is_solid());
    let nearest = worlds.min_by_key(|world| world.height_of(flight.ship.position) as u64)?;
    Target::body(flight.neighbourhood().universe(), nearest.body.address)
}
