//! Races as the player has them: choosing a course, starting again, and leaving.

mod recovery;
mod session;
mod wing_race;

use std::mem::take;
use std::sync::Arc;

use super::Feature;
use crate::cameras::CameraKind;
use crate::flight::{Flight, Race, Status, TICK, TICKS_PER_SECOND, Task};
use crate::game::command::{Command, Group};
use crate::game::dialogs::{Menu, home_rows};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Activity, Context, Effect, FlightChange, Home, LiveFlight, Pause};
use crate::game::stages::replay::{self, Clip};
use crate::logbook::{Board, BoardTime, Skill};
use crate::multiplayer::usual_color;
use crate::places::RacePlace;
use crate::scene::{Livery, ShipPose};
use crate::settings::{Action, Settings};
use crate::sim::{SimCommand, Simulation, nearest_course_place};
use crate::track::Ghost;
use crate::ui::{Peer, PeerKind, RaceStandings, format_race_time};
use crate::universe::{Course, CourseId, CourseKind, PortId};
use recovery::Ruling;
pub(crate) use session::RaceSession;
#[cfg(test)]
pub(crate) use session::fly_pace_ship;

/// A restart has a shorter countdown than the first start, unless a wing shares it.
const RESTART_TICKS: u64 = TICKS_PER_SECOND as u64;

/// The courses that can be raced.
pub(super) struct Courses;

/// What can be done during a race.
pub(super) struct RaceUnderWay;

impl Feature for Courses {
    fn is_listed(&self, cx: &Context) -> bool {
        cx.is_racing() || !cx.sim().is_wrecked()
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let daily = cx.host.today.map(|today| {
            Command::new("Race today's course", move |cx| start(RacePlace::Daily(Some(today)), cx))
                .with_detail("The daily course is the same for everyone in this seed.")
        });
        [race_a_gorge()]
            .into_iter()
            .chain(nearby_courses(cx).map(|id| race_on(id, cx)))
            .chain(daily)
            .map(|command| match leads_wing(cx) {
                true => command.with_detail("Your whole wing starts at once, so warn them first."),
                false => command,
            })
            .map(|command| command.in_group(Group::Races))
            .collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let is_at_station = matches!(cx.flight().status(), Status::Docked(PortId::Station(_)));
        is_at_station.then(|| Rank::Advice.of(race_a_gorge().with_hint("races")))
    }
}

impl Feature for RaceUnderWay {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        match action {
            Action::Replay if cx.is_racing() => Some(restart_command()),
            Action::Mouse if session(cx).is_some() && !cx.settings().mouse => Some(toggle_mouse()),
            _ => None,
        }
    }

    fn is_listed(&self, cx: &Context) -> bool {
        cx.is_racing()
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        let Some(session) = session(cx) else { return Vec::new() };
        let rows = [
            Some(Command::new("Leave the race", leave)),
            Some(restart_command()),
            self.command_for(Action::Mouse, cx),
            cx.others().map(|_| {
                Command::new("The board", |cx| cx.open(Menu::large("Board", board_rows)))
                    .with_detail("The ten best times here, with their dates.")
            }),
            session.best.as_ref().map(|_| {
                Command::new("Watch or save my best run", watch_best_run)
                    .with_detail("Saved as a track, it is a ghost that a friend can race.")
            }),
            Some(
                Command::new("Let the pace ship fly it", |cx| {
                    restart(Some(SimCommand::EngageAutopilot(Task::Race)), cx)
                })
                .with_detail("Its time is the gold medal's."),
            ),
        ];
        rows.into_iter().flatten().collect()
    }

    fn banner(&self, cx: &Context) -> Option<Ranked<String>> {
        let session = session(cx)?;
        let said = session.verdict(cx).or(session.marshal.latest_call(cx).map(String::from));
        let at_start = [introduce_field(session, cx), briefing(cx)]
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first}\n{second}"));
        said.or(explain_pause(cx)).or(at_start).map(|text| Rank::Status.of(text))
    }

    /// A game can open on a course, with no session yet.
    fn on_new_flight(&self, cx: &mut Context) {
        if let (Some(race), None) = (cx.flight().race().cloned(), session(cx)) {
            cx.live.activity = Activity::Race(session_for(&race, cx));
            if !cx.live.is_scripted() {
                cx.apply(SimCommand::SetThrottle(starting_throttle(race.course.id.kind)));
            }
        }
    }

    fn tick(&self, cx: &mut Context) {
        let Some(race) = cx.flight().race().cloned() else {
            // A script can move the ship off a course.
            if session(cx).is_some() {
                cx.live.activity = Activity::Free;
            }
            return;
        };
        let mut session = match take(&mut cx.live.activity) {
            Activity::Race(session)
                if session.course.id == race.course.id
                    && session.seen.passed <= race.progress.passed =>
            {
                session
            }
            // A script can also put it on another, or back at the start.
            other => {
                cx.live.activity = other;
                session_for(&race, cx)
            }
        };
        session.observe(&race, cx);
        let ruling = session.marshal.watch(&race, cx);
        cx.live.activity = Activity::Race(session);
        if matches!(ruling, Ruling::StartAgain) {
            restart(None, cx);
        }
    }
}

fn explain_pause(cx: &Context) -> Option<String> {
    let is_void = cx.flight().race()?.progress.is_void;
    (is_void && cx.live.pause == Pause::Paused).then(|| {
        format!(
            "A paused run is only practice.\n{} starts one that counts.",
            cx.key(Action::Replay)
        )
    })
}

fn introduce_field(session: &RaceSession, cx: &Context) -> Option<String> {
    let names = Vec::from_iter(session.ghost_pilots());
    let ghosts = if names.len() == 1 { "ghost" } else { "ghosts" };
    (!names.is_empty() && cx.flight().is_counting_down())
        .then(|| format!("You race the {ghosts} of {}", names.join(", ")))
}

fn board_rows(cx: &Context) -> Vec<Command> {
    let leaders = session(cx)
        .and_then(|session| session.board.as_ref())
        .map_or(&[][..], |board| &board.leaders);
    let row = |(rank, BoardTime { call_sign, ticks, set_at }): (usize, &BoardTime)| {
        Command::new(format!("{rank}. {}  {call_sign}", format_race_time(*ticks)), |cx| {
            restart(None, cx)
        })
        .with_value(set_at.split(' ').next().unwrap_or_default())
        .with_detail(format!("Set at {set_at} UTC."))
    };
    (1..).zip(leaders).map(row).chain([restart_command()]).collect()
}

/// What a pilot who has never finished a race is told at the start.
fn briefing(cx: &Context) -> Option<String> {
    const SHOWN_TICKS: u64 = Race::START_TICK + 3 * TICKS_PER_SECOND as u64;
    if cx.logbook()?.skills.contains(Skill::Race) || cx.flight().ticks() > SHOWN_TICKS {
        return None;
    }
    Some(if is_mouse_steering(cx.settings(), &cx.live.activity) {
        "Keep the pointer on the amber ring".into()
    } else {
        let keys = cx.bindings.label(&Action::STEER);
        format!("Steer at the amber ring: {keys},\nor {} for the mouse", cx.key(Action::Mouse))
    })
}

/// The setting has the mouse steer everywhere. This is for races alone, so that the terminal gets its mouse back afterwards.
fn toggle_mouse() -> Command {
    Command::new("Race with the mouse, or without", |cx| {
        if let Activity::Race(session) = &mut cx.live.activity {
            session.has_mouse ^= true;
            let reply = if session.has_mouse {
                "Point where you want to go. The wheel is the throttle"
            } else {
                "Mouse off"
            };
            cx.notices.say(reply);
            cx.request(Effect::ReleaseKeys);
        }
    })
}

fn has_mouse(activity: &Activity) -> bool {
    matches!(activity, Activity::Race(session) if session.has_mouse)
}

pub(crate) fn is_mouse_steering(settings: &Settings, activity: &Activity) -> bool {
    settings.mouse || has_mouse(activity)
}

fn session<'a>(cx: &'a Context) -> Option<&'a RaceSession> {
    if let Activity::Race(session) = &cx.live.activity { Some(session) } else { None }
}

/// Readies the present session for a run, or else a new one that leads back to the same place.
fn session_for(race: &Race, cx: &mut Context) -> Box<RaceSession> {
    let had_mouse = has_mouse(&cx.live.activity);
    let came_from = match take(&mut cx.live.activity) {
        Activity::Race(mut session) if session.course == race.course => {
            session.begin_run(race.progress, cx);
            return session;
        }
        Activity::Race(session) => session.came_from,
        _ if cx.is_racing() || matches!(cx.home, Home::Here) => None,
        _ => Some(cx.live.saved()),
    };
    let mut session = Box::new(RaceSession::new(race, cx));
    session.came_from = came_from;
    session.has_mouse = had_mouse;
    session
}

/// The nearest course of each kind but the gorge, with the best first. A station knows three of each.
fn nearby_courses<'a>(cx: &'a Context) -> impl Iterator<Item = CourseId> + 'a {
    let flight = cx.flight();
    let count = if matches!(flight.status(), Status::Docked(_)) { 3 } else { 1 };
    let places = [CourseKind::Reef, CourseKind::Belt, CourseKind::Canyon]
        .into_iter()
        .filter_map(|kind| Some((kind, nearest_course_place(flight, kind)?)));
    places.flat_map(move |(kind, place)| {
        (1..=count).map(move |number| CourseId { kind, place, number })
    })
}

/// Few worlds have a gorge, and finding one takes too long to do for a row, so this one names no course.
fn race_a_gorge() -> Command {
    Command::new("Race through a gorge", |cx| {
        start(RacePlace::Near(cx.flight().sector(), CourseKind::Gorge), cx)
    })
    .with_detail("The best first race. Your own flight waits for you.")
}

fn race_on(id: CourseId, cx: &Context) -> Command {
    let medal = cx.logbook().and_then(|logbook| logbook.best_time(id)?.medal());
    let medal = medal.map_or(String::new(), |medal| format!(", {}", medal.name()));
    let place = RacePlace::Course { seed: cx.universe().seed(), id };
    Command::new(format!("Race {}{medal}", id.title(cx.universe())), move |cx| start(place, cx))
        .with_detail(match id.kind {
            CourseKind::Canyon => {
                "The hardest kind: slow down for its bends. Your flight waits for you."
            }
            _ => "Gates, medals and a ghost. Your own flight waits for you.",
        })
}

pub(crate) fn start(place: RacePlace, cx: &mut Context) {
    match place.course(cx.universe()) {
        Ok(course) => {
            let flight = at_start(Arc::new(course), Race::START_TICK, None, cx);
            cx.request(Effect::Fly(FlightChange::Visit(flight)));
        }
        Err(error) => cx.notices.say(&format!("Cannot: {error}")),
    }
}

/// A flight on the starting line, which takes over the present session. `first` is sent to its ship.
pub(super) fn at_start(
    course: Arc<Course>,
    countdown_ticks: u64,
    first: Option<SimCommand>,
    cx: &mut Context,
) -> Box<LiveFlight> {
    let throttle = starting_throttle(course.id.kind);
    let mut sim =
        Simulation::new(Flight::at_start(Arc::clone(cx.universe()), course, countdown_ticks));
    for command in [SimCommand::SetThrottle(throttle)].into_iter().chain(first) {
        sim.apply(command);
    }
    let mut session = session_for(sim.flight().race().expect("the flight is at a start"), cx);
    session.starts_at = cx.server_time() + countdown_ticks as f64 * TICK;
    let mut flight = cx.new_flight(sim);
    flight.activity = Activity::Race(session);
    flight
}

fn leads_wing(cx: &Context) -> bool {
    cx.others().is_some_and(|others| others.is_in_wing() && others.leader().is_none())
}

fn restart_command() -> Command {
    Command::new("Restart the race", |cx| restart(None, cx))
}

fn restart(first: Option<SimCommand>, cx: &mut Context) {
    let Some(race) = cx.flight().race() else { return };
    let countdown_ticks = if leads_wing(cx) { Race::START_TICK } else { RESTART_TICKS };
    let flight = at_start(Arc::clone(&race.course), countdown_ticks, first, cx);
    cx.request(Effect::Fly(FlightChange::Visit(flight)));
}

/// Going home would take a pilot out of a wing that they joined on a visit, so they stay on that for as long as there is a wing.
fn leave(cx: &mut Context) {
    let came_from = session(cx).and_then(|session| session.came_from.as_ref());
    let visit = match cx.home {
        Home::Away { flight, has_joined_wing: true } => {
            cx.is_in_wing().then(|| came_from.unwrap_or(flight))
        }
        _ => came_from,
    };
    let Some(visit) = visit else { return home_rows::go_home(cx) };
    let flight = cx.new_flight(visit.restore(Arc::clone(cx.universe())));
    cx.request(Effect::Fly(FlightChange::Visit(flight)));
    cx.notices.say(if cx.logbook.is_some() {
        "Back, but still away from home: the menu can save you here"
    } else {
        ""
    });
}

fn watch_best_run(cx: &mut Context) {
    let Some(best) = session(cx).and_then(|session| session.best.as_ref()) else { return };
    let track = best.track().clone();
    replay::open_clip(
        Clip { ticks: 0..track.end(), track, camera: Some(CameraKind::Chase), speed: 1.0 },
        cx,
    );
}

pub(crate) fn set_rival(ghost: Ghost, cx: &mut Context) {
    if let Activity::Race(session) = &mut cx.live.activity {
        session.rival = Some(ghost);
    }
}

pub(crate) fn on_board(board: Board, activity: &mut Activity) {
    if let Activity::Race(session) = activity {
        session.on_board(board);
    }
}

/// Each ghost's ship, with a name tag if it is another pilot's and is not in the way.
pub(crate) fn ghost_ships(cx: &mut Context) -> Vec<(ShipPose, Option<Peer>)> {
    const MIN_TAG_RANGE_M: f64 = 16.0;
    let (ticks, own) = (cx.flight().ticks(), cx.flight().ship.position);
    let Activity::Race(session) = &mut cx.live.activity else { return Vec::new() };
    let ship = |(call_sign, ghost): (Option<&str>, &mut Ghost)| {
        let pose = ShipPose::of(&ghost.flight_at(ticks)?).painted(Livery::Ghost);
        let peer =
            call_sign.filter(|_| pose.position.distance(own) > MIN_TAG_RANGE_M).map(|call_sign| {
                Peer {
                    call_sign: call_sign.into(),
                    color: usual_color(call_sign),
                    position: pose.position,
                    place: String::new(),
                    kind: PeerKind::Ghost,
                }
            });
        Some((pose, peer))
    };
    session.ghosts().filter_map(ship).collect()
}

pub(crate) fn standings(cx: &Context) -> RaceStandings {
    let shown = session(cx).filter(|_| cx.stage.is_live());
    shown.map(|session| session.standings(cx)).unwrap_or_default()
}

/// The throttle is already this far open at the start, so that a newcomer has only to steer.
fn starting_throttle(kind: CourseKind) -> f64 {
    match kind {
        CourseKind::Canyon | CourseKind::Gorge => 0.5,
        CourseKind::Reef => 0.6,
        CourseKind::Belt => 0.4,
    }
}
