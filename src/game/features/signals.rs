//! Following signals: tuning to one, help with finding it, and what happens when its source answers.

use super::Feature;
use super::ending::Ending;
use crate::cameras::{self, Viewpoint};
use crate::flight::{Status, TICKS_PER_SECOND, Target};
use crate::game::command::Command;
use crate::game::dialogs::{Cover, Page};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::{Context, Effect};
use crate::logbook::{Skill, answered};
use crate::settings::Action;
use crate::sim::{Helm, Help, SIGNAL_RANGE_SECTORS, SearchStage, Signal, SimCommand, challenges};
use crate::universe::{Challenge, PortId, SECTOR_SIZE, Sector, ShownSite, SignalSource, Trail};

pub(super) struct Signals;

/// What a flight remembers of the pilot's search.
#[derive(Default)]
pub(crate) struct Search {
    /// The most help that has been given with the present signal.
    help: Option<Help>,
    last_answer: Option<Answer>,
    /// The sector that the ship was last in, and its wonder.
    local_wonder: Option<(Sector, Option<SignalSource>)>,
}

#[derive(Clone, Copy)]
struct Answer {
    source: SignalSource,
    /// The flight time at which it came.
    time: f64,
    /// How long the camera steps back for, before the story is told.
    shown_s: u32,
}

impl Feature for Signals {
    fn command_for(&self, action: Action, cx: &Context) -> Option<Command> {
        (action == Action::Scan).then(|| listen_command(cx))
    }

    fn rows(&self, cx: &Context) -> Vec<Command> {
        [listen_command(cx)].into_iter().chain(cx.helm().signal.map(|_| help_command())).collect()
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let is_searching = cx.helm().signal?.stage(cx.flight()) != SearchStage::OtherSystem;
        let is_at_station = matches!(cx.flight().status(), Status::Docked(PortId::Station(_)));
        (is_searching && cx.is_free() && !is_at_station).then(|| Rank::Advice.of(help_command()))
    }

    fn banner(&self, cx: &Context) -> Option<Ranked<String>> {
        clue(cx).map(|clue| Rank::Advice.of(clue))
    }

    /// The logbook says how far the trail has been followed. A flight from before the last step must not say otherwise.
    fn on_new_flight(&self, cx: &mut Context) {
        if cx.helm().signal.is_some_and(|signal| signal.is_trail) {
            cx.apply(SimCommand::Tune(trail_signal(cx)));
        }
    }

    fn tick(&self, cx: &mut Context) {
        if cx.live.is_scripted() || cx.live.ending.is_some() {
            return;
        }
        let wonder = local_wonder(cx);
        let has_answered =
            |source| cx.live.search.last_answer.is_some_and(|answer| answer.source == source);
        let has_begun = cx.logbook().is_some_and(|logbook| logbook.skills.contains(Skill::Scan));
        let step = if has_begun { open_step(cx) } else { None };
        if let Some((step, site)) = step.filter(|(_, site)| challenges::is_met(site, cx.flight())) {
            answer(site, Some(step), cx);
        } else if let Some(wonder) = wonder
            .filter(|&wonder| !has_answered(wonder) && challenges::is_met(&wonder, cx.flight()))
        {
            answer(wonder, None, cx);
        }
    }
}

impl Search {
    /// A source begins to show its answer, and the camera stays as it is.
    pub(super) fn note_answer(&mut self, source: SignalSource, time: f64) {
        self.last_answer = Some(Answer { source, time, shown_s: 0 });
    }

    /// Whether a source is giving its answer, or has only just done so.
    pub(crate) fn is_answering(&self, time: f64) -> bool {
        const AFTERGLOW_S: f64 = 15.0;
        self.last_answer.is_some_and(|answer| {
            (0.0..f64::from(answer.shown_s) + AFTERGLOW_S).contains(&(time - answer.time))
        })
    }

    /// The sources that are drawn: the last to answer, the one that is tuned to, and this system's wonder.
    pub(crate) fn shown_sites(&self, helm: &Helm) -> Vec<ShownSite> {
        let answered = self
            .last_answer
            .map(|Answer { source, time, .. }| ShownSite { source, answered_at: Some(time) });
        let silent = [
            helm.signal.map(|signal| signal.source),
            self.local_wonder.and_then(|(_, wonder)| wonder),
        ];
        let mut sites = Vec::from_iter(answered);
        for source in silent.into_iter().flatten() {
            if sites.iter().all(|site| site.source != source) {
                sites.push(ShownSite { source, answered_at: None });
            }
        }
        sites
    }
}

fn listen_command(cx: &Context) -> Command {
    let is_repeat = cx.previous_key == Some(Action::Scan);
    Command::new("Listen for a signal", move |cx| listen(is_repeat, cx))
        .with_detail("Each leads to something rare. Press its key twice for the next.")
}

fn help_command() -> Command {
    Command::new("Help me find the signal", give_more_help)
        .with_hint("help me")
        .with_detail("Each time you ask, it gives more away.")
}

/// Tunes to the trail, or targets the present signal again. A repeat goes on to the next signal.
fn listen(is_repeat: bool, cx: &mut Context) {
    let present = cx.helm().signal;
    let signal = present.filter(|_| !is_repeat).or_else(|| next_signal(present, cx));
    let Some(signal) = signal else {
        return cx.notices.say(&format!("No signal within {SIGNAL_RANGE_SECTORS} sectors"));
    };
    if present != Some(signal) {
        cx.live.search.help = None;
        cx.apply(SimCommand::Tune(Some(signal)));
    }
    let (stage, go) = (signal.stage(cx.flight()), cx.key(Action::Go));
    if stage == SearchStage::OtherSystem
        || stage == SearchStage::SameSystem
            && signal.source.challenge == Challenge::DockWithDerelict
    {
        cx.set_target(signal.target(Help::Region, cx.flight()));
    }
    let what = if signal.is_trail { "The trail's signal" } else { "A signal" };
    cx.notices.say(&match stage {
        SearchStage::OtherSystem => {
            let sectors =
                cx.sim().target().map_or(0.0, |star| star.range(cx.flight()) / SECTOR_SIZE);
            format!("{what}, {sectors:.1} sectors off: {go} flies to its system")
        }
        SearchStage::SameSystem if signal.source.challenge == Challenge::DockWithDerelict => {
            format!("{what} is in the belt: {go} flies near it")
        }
        SearchStage::SameSystem => format!("{what} is in this system"),
        SearchStage::Near | SearchStage::InSight => {
            format!("{what} is near: fly towards the pink ring")
        }
    });
    if signal.is_trail
        && present.is_none()
        && cx.logbook().is_some_and(|logbook| logbook.trail_steps == 0)
    {
        cx.open(story("A signal".into(), Trail::OPENING, 0, cx));
    }
    cx.learn(Skill::Scan);
}

fn next_signal(present: Option<Signal>, cx: &Context) -> Option<Signal> {
    let trail = trail_signal(cx);
    if present.is_none() && trail.is_some() {
        return trail;
    }
    let mut found = cx.logbook().map(|logbook| logbook.wonders.clone()).unwrap_or_default();
    found.extend(trail.map(|signal| signal.source.sector()));
    let signals = Vec::from_iter(trail.into_iter().chain(Signal::of_wonders(cx.flight(), &found)));
    let next =
        signals.iter().position(|&signal| Some(signal) == present).map_or(0, |index| index + 1);
    signals.iter().cycle().nth(next).copied()
}

/// The number and the site of the step that the pilot has yet to solve. Only a logbook can keep a trail.
fn open_step(cx: &Context) -> Option<(usize, SignalSource)> {
    let step = cx.logbook()?.trail_steps;
    Some((step, cx.universe().trail().steps.get(step)?.site))
}

/// First targets the signal's world, and then its very spot.
fn give_more_help(cx: &mut Context) {
    let Some(signal) = cx.helm().signal else { return };
    let is_near = matches!(signal.stage(cx.flight()), SearchStage::Near | SearchStage::InSight);
    let help = if is_near || cx.live.search.help.is_some() { Help::Spot } else { Help::World };
    cx.live.search.help = Some(help);
    cx.set_target(signal.target(help, cx.flight()));
    let name = cx.sim().target().map_or("", |target| target.name());
    cx.notices.say_at_length(&format!("Targeted {name}: {} flies there", cx.key(Action::Go)));
}

fn trail_signal(cx: &Context) -> Option<Signal> {
    open_step(cx).map(|(_, source)| Signal { source, is_trail: true })
}

/// The spot beside a beacon that is in sight, or under the great tree.
pub(super) fn beacon_in_sight(cx: &Context) -> Option<Target> {
    /// A beacon may be on a peak, which is admired from almost this far.
    const RANGE_M: f64 = 900.0;
    let signal = cx.helm().signal?;
    let is_beacon = matches!(
        signal.source.challenge,
        Challenge::LandAtBeacon | Challenge::LandOnLoneWorld | Challenge::LandUnderTree
    );
    let flight = cx.flight();
    let range = signal
        .source
        .position(flight.neighbourhood(), flight.time())?
        .distance(flight.ship.position);
    (is_beacon && range < RANGE_M).then(|| signal.target(Help::Spot, cx.flight()))?
}

/// What is shown over the view to lead a pilot who is searching a system.
fn clue(cx: &Context) -> Option<String> {
    let (flight, helm) = (cx.flight(), cx.helm());
    let signal = helm.signal.filter(|_| {
        helm.autopilot().is_none() && !cx.sim().is_wrecked() && cx.cover == Cover::None
    })?;
    let (stage, challenge) = (signal.stage(flight), signal.source.challenge);
    let clue = || {
        Some(cx.universe().trail().steps.get(open_step(cx)?.0)?.clue.clone())
            .filter(|_| signal.is_trail)
    };
    match stage {
        SearchStage::OtherSystem => None,
        SearchStage::InSight
            if challenge == Challenge::DiveToHeartByNight && flight.is_underwater() =>
        {
            advice_at_heart(&signal.source, cx)
        }
        SearchStage::InSight
            if challenge == Challenge::DockWithDerelict
                && cx.live.search.help == Some(Help::Spot) =>
        {
            Some(format!("{} {} docks.", challenges::instructions(challenge), cx.key(Action::Land)))
        }
        SearchStage::InSight if challenge == Challenge::LandOnMonolith => {
            Some("Stand on its top.".into())
        }
        SearchStage::InSight if cx.live.search.help == Some(Help::Spot) || !signal.is_trail => {
            Some(challenges::instructions(challenge).into())
        }
        _ => clue(),
    }
}

/// A pilot who waits for the night too far from a reef's heart would wait for ever.
fn advice_at_heart(heart: &SignalSource, cx: &Context) -> Option<String> {
    let (flight, near) = (cx.flight(), challenges::HEART_RANGE_M);
    let range =
        heart.position(flight.neighbourhood(), flight.time())?.distance(flight.ship.position);
    Some(match (challenges::is_night(flight), range < near) {
        (true, _) => format!("The light is {range:.0} m away. Come within {near} m."),
        (false, false) => {
            format!("It sleeps by day. It is {range:.0} m away: stop within {near} m.")
        }
        (false, true) => {
            format!(
                "It sleeps by day. Stop here, and warp time with the {} key.",
                cx.key(Action::WarpUp)
            )
        }
    })
}

/// The wonder of the system that the ship is in. Finding it is costly, so it is kept.
fn local_wonder(cx: &mut Context) -> Option<SignalSource> {
    let flight = cx.flight();
    let system = &flight
        .neighbourhood()
        .system_in(flight.surroundings().reference?.body.address.sector)?
        .system;
    if cx.live.search.local_wonder.is_none_or(|(sector, _)| sector != system.sector) {
        cx.live.search.local_wonder =
            Some((system.sector, SignalSource::of_wonder(cx.universe(), system)));
    }
    cx.live.search.local_wonder?.1
}

/// A source answers, as this step of the trail if it is one.
fn answer(source: SignalSource, step: Option<usize>, cx: &mut Context) {
    /// An answer is watched for this long before its story is told.
    const ANSWER_S: u32 = 7;
    let words = step.map_or(challenges::answer(source.challenge), |step| {
        cx.universe().trail().steps[step].story
    });
    match step {
        Some(step) if step + 1 == Trail::LENGTH => {
            cx.live.ending = Some(Ending::begin(source, cx.flight()))
        }
        Some(step) => {
            cx.live.search.last_answer =
                Some(Answer { source, time: cx.flight().time(), shown_s: ANSWER_S });
            let page =
                story(format!("Signal {} of {}", step + 1, Trail::LENGTH), words, step + 1, cx);
            cx.request(Effect::OpenLater(Box::new(page), ANSWER_S * TICKS_PER_SECOND));
        }
        None => cx.live.search.note_answer(source, cx.flight().time()),
    }
    cx.notices.announce(if step.is_some() { "It answers." } else { words });
    if let Some(logbook) = &mut cx.logbook {
        logbook.log(answered(&source, step, words, cx.live.sim().flight()));
        logbook.trail_steps += usize::from(step.is_some());
    }
    if step.is_some() || cx.helm().signal.is_some_and(|signal| signal.source == source) {
        cx.live.search.help = None;
        cx.apply(SimCommand::Tune(step.and(trail_signal(cx))));
    }
    cx.apply(SimCommand::SetWarp(1));
    cx.request(Effect::Save);
}

/// A piece of the trail's story, with the clue to the next step. Closing it targets that step's signal.
fn story(title: String, text: &str, next_step: usize, cx: &Context) -> Page {
    let clue = cx.universe().trail().steps.get(next_step).map(|step| step.clue.clone());
    let target_signal = |cx: &mut Context| {
        if cx.helm().signal.is_some() {
            listen(false, cx);
        }
    };
    Page::new(title, text)
        .with_afterword(clue)
        .with_hint("go on; the logbook keeps this")
        .after_closing(target_signal)
}

/// The camera that steps back to show a source's answer, while the ship is standing still beside it.
pub(crate) fn answer_viewpoint(cx: &Context) -> Option<Viewpoint> {
    if let Some(ending) = &cx.live.ending {
        return ending.viewpoint(cx.flight(), cx.settings().reduced_motion);
    }
    let (Answer { source, time, shown_s }, flight) = (cx.live.search.last_answer?, cx.flight());
    let age_s = flight.time() - time;
    if flight.status() == Status::Flying || !(0.0..f64::from(shown_s)).contains(&age_s) {
        return None;
    }
    let distance_m = match source.challenge {
        Challenge::LandAtBeacon => 130.0,
        Challenge::DockWithDerelict => 520.0,
        _ => 300.0,
    };
    let position = source.position(flight.neighbourhood(), flight.time())?;
    Some(cameras::monument_view(
        flight,
        position,
        distance_m,
        if cx.settings().reduced_motion { 0.0 } else { age_s },
    ))
}
