//! All that lasts from one run of a course to the next: the ghosts, the board, and what came of the last finish.

use std::sync::Arc;

use super::recovery::{MAX_RECOVERIES, Marshal};
use crate::flight::{AttitudeHold, Controls, Flight, Race, RaceProgress, TICKS_PER_SECOND, Task};
use crate::game::play::Context;
use crate::logbook::{Board, Medal, RaceTime, Run, Skill, StoreRequest};
use crate::settings::Action;
use crate::sim::{SavedFlight, SimCommand, Simulation};
use crate::track::{Ghost, Observation, Recorder};
use crate::ui::{RaceStandings, format_lag, format_race_time};
use crate::universe::{Course, Universe};

pub(crate) struct RaceSession {
    pub(super) course: Arc<Course>,
    /// `None` if the pace ship did not finish.
    pace: Option<Ghost>,
    pub(super) best: Option<Ghost>,
    /// A run from a file.
    pub(super) rival: Option<Ghost>,
    /// The best runs of a server's other pilots, each with a call sign. The fastest is first.
    pub(super) field: Vec<(String, Ghost)>,
    pub(super) board: Option<Board>,
    /// The visit that leaving the race returns to. With none, leaving goes home.
    pub(super) came_from: Option<SavedFlight>,
    /// The server time at which the latest countdown ends.
    pub(crate) starts_at: f64,
    /// The run's progress when it was last looked at.
    pub(super) seen: RaceProgress,
    /// How far behind its ghost the run was at the last gate.
    lag_ticks: Option<i64>,
    pub(super) marshal: Marshal,
    pub(super) has_mouse: bool,
    /// What the last finish came to.
    pub(super) verdict: Option<String>,
}

impl RaceSession {
    /// The pace ship flies the course first, and the store is asked for its times.
    pub(super) fn new(race: &Race, cx: &mut Context) -> Self {
        if let Some(logbook) = &mut cx.logbook {
            logbook.queue_rate_limited(StoreRequest::ReadBoard(race.course.id));
        }
        Self {
            course: Arc::clone(&race.course),
            pace: fly_pace_ship(Arc::clone(cx.universe()), Arc::clone(&race.course)),
            best: None,
            rival: None,
            field: Vec::new(),
            board: None,
            came_from: None,
            starts_at: 0.0,
            seen: race.progress,
            lag_ticks: None,
            marshal: Marshal::default(),
            has_mouse: false,
            verdict: None,
        }
    }

    pub(super) fn begin_run(&mut self, progress: RaceProgress) {
        (self.seen, self.lag_ticks, self.verdict) = (progress, None, None);
        self.marshal = Marshal::default();
    }

    /// The run that the splits are taken from.
    fn pacemaker(&self) -> Option<&Ghost> {
        let fastest_other = self.field.first().map(|(_, ghost)| ghost);
        self.rival.as_ref().or(self.best.as_ref()).or(fastest_other).or(self.pace.as_ref())
    }

    /// The runs that are raced against, with the call signs of other pilots. The pace ship stands in when there are none.
    pub(super) fn ghosts(&mut self) -> impl Iterator<Item = (Option<&str>, &mut Ghost)> {
        let pace = self.pace.as_mut().filter(|_| self.field.is_empty());
        let own = self.rival.as_mut().or(self.best.as_mut()).or(pace).map(|ghost| (None, ghost));
        own.into_iter().chain(
            self.field.iter_mut().map(|(call_sign, ghost)| (Some(call_sign.as_str()), ghost)),
        )
    }

    pub(super) fn on_board(&mut self, board: Board) {
        if board.course == self.course.id {
            let stored = board.own_ghost.as_deref().and_then(Ghost::from_bytes);
            self.best = self.best.take().into_iter().chain(stored).min_by_key(Ghost::ticks);
            let ghost = |(call_sign, bytes): &(String, Vec<u8>)| {
                Some((call_sign.clone(), Ghost::from_bytes(bytes)?))
            };
            self.field = board.ghosts.iter().filter_map(ghost).collect();
            self.board = Some(board);
        }
    }

    /// Takes note of what the run has done since the last tick.
    pub(super) fn observe(&mut self, race: &Race, cx: &mut Context) {
        let (progress, before) = (race.progress, std::mem::replace(&mut self.seen, race.progress));
        if progress.is_void && !before.is_void && !cx.live.is_scripted() {
            cx.notices.say("A stopped clock, cruise or the autopilot makes a run only practice");
        }
        if progress.passed == before.passed {
            return;
        }
        let split = self.pacemaker().and_then(|ghost| ghost.split(progress.passed));
        self.lag_ticks = split.map(|split| i64::from(progress.split_ticks) - i64::from(split));
        if progress.missed > before.missed {
            self.marshal.call(
                &format!("Missed the gate: {} s added", Race::PENALTY_TICKS / TICKS_PER_SECOND),
                cx,
            );
        } else {
            cx.notices.chime_count += 1;
        }
        if let Some(ticks) = race.finish_ticks().filter(|_| !cx.live.is_scripted()) {
            self.finish(ticks, progress.is_void, cx);
        }
    }

    fn finish(&mut self, ticks: u32, is_void: bool, cx: &mut Context) {
        const FEW_MISSES: u8 = 2;
        let (course, run) = (self.course.id, Ghost::latest_in(&cx.track()));
        let time = RaceTime { ticks, pace_ticks: self.pace.as_ref().map_or(0, Ghost::ticks) };
        let again = cx.key(Action::Replay);
        let stored =
            cx.logbook().and_then(|logbook| logbook.best_time(course)).map(|best| best.ticks);
        let best = self.best.as_ref().map(Ghost::ticks).into_iter().chain(stored).min();
        let standing = match best.map(|best| i64::from(ticks) - i64::from(best)) {
            _ if is_void => {
                "It does not count: the clock stopped, or the run used cruise or the autopilot."
                    .into()
            }
            Some(lag @ 0..) => format!("That is {} on your best.", format_lag(lag)),
            lag => {
                if let Some((logbook, run)) = cx.logbook.as_mut().zip(run.as_ref()) {
                    logbook.record_run(Run { course, time, ghost: run.track().to_file() });
                }
                self.best = run;
                lag.map_or("Now race your ghost.".into(), |lag| {
                    format!("A new best: {}.", format_lag(lag))
                })
            }
        };
        let medal = time
            .medal()
            .filter(|_| !is_void)
            .map_or(String::new(), |medal| format!(", {}", medal.name()));
        let is_unhurried = time.medal().is_none()
            && !is_void
            && cx.flight().race().is_some_and(|race| race.progress.missed <= FEW_MISSES);
        let goal = time.next_medal().map(|medal| {
            format!(
                "\n{} {} for {}.",
                if is_unhurried { "More throttle would beat" } else { "Beat" },
                format_race_time(medal.limit(time.pace_ticks)),
                medal.name()
            )
        });
        let against_field =
            self.field.first().filter(|_| !is_void).map_or(String::new(), |(call_sign, ghost)| {
                match ticks.checked_sub(ghost.ticks()) {
                    Some(lag) => format!(" {call_sign} was {} s faster.", format_race_time(lag)),
                    None => format!(" You beat {call_sign}!"),
                }
            });
        let against_others =
            self.place_in_wing(ticks, cx).filter(|_| !is_void).unwrap_or(against_field);
        let verdict = format!(
            "{} s{medal}.{against_others} {standing}{}\n{again} goes again.",
            format_race_time(ticks),
            goal.unwrap_or_default()
        );
        self.verdict = Some(verdict);
        cx.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Level)));
        cx.learn(Skill::Race);
    }

    /// How a finish in so many ticks compares with those of the wing. It is `None` if no other member's run counts.
    fn place_in_wing(&self, ticks: u32, cx: &Context) -> Option<String> {
        let mut rivals = self.wing_progress(cx);
        rivals.retain(|(_, progress)| !progress.is_void);
        let is_faster = |(_, progress): &&(String, RaceProgress)| {
            usize::from(progress.passed) == Course::GATES && progress.split_ticks < ticks
        };
        match rivals.iter().filter(is_faster).min_by_key(|(_, progress)| progress.split_ticks) {
            Some((call_sign, _)) => Some(format!(" {call_sign} won.")),
            None => (!rivals.is_empty()).then(|| " First in your wing!".into()),
        }
    }

    pub(super) fn standings(&self, cx: &Context) -> RaceStandings {
        let [best, rival] = [&self.best, &self.rival].map(|ghost| ghost.as_ref().map(Ghost::ticks));
        let medals = [("Gold", Medal::Gold), ("Silver", Medal::Silver), ("Bronze", Medal::Bronze)];
        let medals = medals.map(|(label, medal)| {
            (label, self.pace.as_ref().map(|pace| medal.limit(pace.ticks())))
        });
        let is_shared = cx.others.is_some();
        RaceStandings {
            title: self.course.id.title(cx.universe()),
            times: [("Best", best), ("Rival", rival)]
                .into_iter()
                .chain(medals)
                .filter_map(|(label, ticks)| Some((label, ticks?)))
                .collect(),
            lag_ticks: self.lag_ticks,
            recoveries: (self.marshal.recoveries, MAX_RECOVERIES),
            wing: self.wing_progress(cx),
            leaders: self
                .board
                .iter()
                .filter(|_| is_shared)
                .flat_map(|board| &board.leaders)
                .map(|time| (time.call_sign.clone(), time.ticks))
                .collect(),
        }
    }

    /// How far each other member of the wing has got on this course.
    fn wing_progress(&self, cx: &Context) -> Vec<(String, RaceProgress)> {
        let Some(others) = cx.others() else { return Vec::new() };
        let progress = |&id| {
            let pilot = others.pilot(id)?;
            let race =
                pilot.presence.race.as_ref().filter(|race| race.course.id == self.course.id)?;
            Some((pilot.badge.call_sign.clone(), race.progress))
        };
        others.view.wing.iter().filter_map(progress).collect()
    }
}

/// Flies a course by autopilot. Returns `None` if the ship does not finish.
pub(crate) fn fly_pace_ship(universe: Arc<Universe>, course: Arc<Course>) -> Option<Ghost> {
    const MAX_TICKS: u32 = 180 * TICKS_PER_SECOND;
    let mut sim = Simulation::new(Flight::at_start(universe, course, Race::START_TICK));
    sim.apply(SimCommand::EngageAutopilot(Task::Race));
    let mut recorder = Recorder::new(&Observation::of(&sim));
    for _ in 0..MAX_TICKS {
        sim.tick(Controls::IDLE);
        recorder.record(&Observation::of(&sim));
        if sim.helm().autopilot().is_none() {
            break;
        }
    }
    recorder.flush();
    Ghost::latest_in(recorder.track())
}
