//! All that lasts from one run of a course to the next: the ghosts, the board, and what came of the last finish.

use std::sync::Arc;

use super::recovery::{MAX_RECOVERIES, Marshal};
use super::wing_race::{Finish, WingRace, members_on};
use crate::flight::{AttitudeHold, Controls, Flight, Race, RaceProgress, TICKS_PER_SECOND, Task};
use crate::game::play::Context;
use crate::logbook::{Board, Medal, RaceTime, Run, Skill, StoreRequest};
use crate::settings::Action;
use crate::sim::{SavedFlight, SimCommand, Simulation};
use crate::track::{Ghost, Observation, Recorder};
use crate::ui::{Lag, RaceStandings, format_lag, format_race_time};
use crate::universe::{Course, CourseId, Universe};

pub(crate) struct RaceSession {
    pub(super) course: Arc<Course>,
    /// `None` if the pace ship did not finish.
    pace: Option<Ghost>,
    pub(super) best: Option<Ghost>,
    /// A run from a file.
    pub(super) rival: Option<Ghost>,
    /// The best runs of a server's other pilots, each with a call sign. The fastest is first.
    field: Vec<(String, Ghost)>,
    pub(super) board: Option<Board>,
    /// The visit that leaving the race returns to. With none, leaving goes home.
    pub(super) came_from: Option<SavedFlight>,
    /// The server time at which the latest countdown ends.
    pub(crate) starts_at: f64,
    /// The run's progress when it was last looked at.
    pub(super) seen: RaceProgress,
    lag: Option<Lag>,
    pub(super) marshal: Marshal,
    pub(super) has_mouse: bool,
    wing_race: WingRace,
    /// The game's tick at which to read the board again.
    board_due: Option<u64>,
    verdict: Option<Verdict>,
}

/// What a finish came to.
struct Verdict {
    /// `None` if the run does not count.
    ticks: Option<u32>,
    /// How it compares with the fastest other pilot's ghost.
    against_field: Option<String>,
    /// The time, how it compares with the pilot's best, and the next medal.
    summary: String,
}

impl RaceSession {
    /// The pace ship flies the course first, and the store is asked for its times.
    pub(super) fn new(race: &Race, cx: &mut Context) -> Self {
        read_board(race.course.id, cx);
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
            lag: None,
            marshal: Marshal::default(),
            has_mouse: false,
            wing_race: WingRace::default(),
            board_due: None,
            verdict: None,
        }
    }

    pub(super) fn begin_run(&mut self, progress: RaceProgress, cx: &mut Context) {
        (self.seen, self.lag, self.verdict) = (progress, None, None);
        (self.marshal, self.wing_race) = Default::default();
        if cx.others.is_some() {
            read_board(self.course.id, cx);
        }
    }

    /// The other pilots whose ghosts are raced. One who is racing in person has no ghost.
    pub(super) fn ghost_pilots(&self) -> impl Iterator<Item = &str> {
        let call_signs = self.field.iter().map(|(call_sign, _)| call_sign.as_str());
        call_signs.filter(|call_sign| !self.wing_race.includes(call_sign))
    }

    /// The run that the splits are taken from, with a word for it.
    fn pacemaker(&self) -> Option<(&'static str, &Ghost)> {
        let choices = [
            ("rival", self.rival.as_ref()),
            ("best", self.best.as_ref()),
            ("record", self.field.first().map(|(_, ghost)| ghost)),
            ("gold", self.pace.as_ref()),
        ];
        choices.into_iter().find_map(|(word, ghost)| Some((word, ghost?)))
    }

    /// The runs that are raced against, with the call signs of other pilots. The pace ship stands in when there are none.
    pub(super) fn ghosts(&mut self) -> impl Iterator<Item = (Option<&str>, &mut Ghost)> {
        let pace = self.pace.as_mut().filter(|_| self.field.is_empty());
        let own = self.rival.as_mut().or(self.best.as_mut()).or(pace).map(|ghost| (None, ghost));
        let field =
            self.field.iter_mut().filter(|(call_sign, _)| !self.wing_race.includes(call_sign));
        own.into_iter().chain(field.map(|(call_sign, ghost)| (Some(call_sign.as_str()), ghost)))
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
        self.observe_wing(cx);
        let (progress, before) = (race.progress, std::mem::replace(&mut self.seen, race.progress));
        if progress.is_void && !before.is_void && !cx.live.is_scripted() {
            cx.notices.say("A stopped clock, cruise or the autopilot makes a run only practice");
        }
        if progress.passed == before.passed {
            return;
        }
        self.lag = self.pacemaker().and_then(|(behind, ghost)| {
            let ticks = i64::from(progress.split_ticks) - i64::from(ghost.split(progress.passed)?);
            Some(Lag { behind, ticks })
        });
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

    fn observe_wing(&mut self, cx: &mut Context) {
        /// A member's own game stores their time, and is given this long to do so.
        const STORING_TICKS: u64 = TICKS_PER_SECOND as u64;
        for Finish { call_sign, ticks } in self.wing_race.observe(members_on(self.course.id, cx)) {
            cx.notices.say(&format!("{call_sign} finished in {} s", format_race_time(ticks)));
            self.board_due = Some(cx.tick + STORING_TICKS);
        }
        if self.board_due.take_if(|due| cx.tick >= *due).is_some() {
            read_board(self.course.id, cx);
        }
    }

    fn finish(&mut self, ticks: u32, is_void: bool, cx: &mut Context) {
        const FEW_MISSES: u8 = 2;
        let (course, run) = (self.course.id, Ghost::latest_in(&cx.track()));
        let time = RaceTime { ticks, pace_ticks: self.pace.as_ref().map_or(0, Ghost::ticks) };
        let stored =
            cx.logbook().and_then(|logbook| logbook.best_time(course)).map(|best| best.ticks);
        let best = self.best.as_ref().map(Ghost::ticks).into_iter().chain(stored).min();
        let standing = match best.map(|best| i64::from(ticks) - i64::from(best)) {
            _ if is_void => {
                "It does not count: the clock stopped, or the run used cruise or the autopilot."
                    .into()
            }
            Some(lag @ 0..) => format!("{} on your best.", format_lag(lag)),
            lag => {
                if let Some((logbook, run)) = cx.logbook.as_mut().zip(run.as_ref()) {
                    logbook.record_run(Run { course, time, ghost: run.track().to_file() });
                }
                self.best = run;
                lag.map_or("Now race your ghost.".into(), |lag| {
                    format!("A new best, by {} s.", format_race_time(lag.unsigned_abs() as u32))
                })
            }
        };
        let medal = time
            .medal()
            .filter(|_| !is_void)
            .map_or(String::new(), |medal| format!(", {}", medal.name()));
        let best_time = RaceTime { ticks: best.map_or(ticks, |best| best.min(ticks)), ..time };
        let is_unhurried = best_time.medal().is_none()
            && !is_void
            && cx.flight().race().is_some_and(|race| race.progress.missed <= FEW_MISSES);
        let goal = best_time.next_medal().map(|medal| {
            format!(
                "\n{} {} for {}.",
                if is_unhurried { "More throttle would beat" } else { "Beat" },
                format_race_time(medal.limit(time.pace_ticks)),
                medal.name()
            )
        });
        let against_field = self.field.first().filter(|_| !is_void).map(|(call_sign, ghost)| {
            match ticks.checked_sub(ghost.ticks()) {
                Some(lag) => format!("{call_sign} was {} s faster.", format_race_time(lag)),
                None => format!("You beat {call_sign}!"),
            }
        });
        let summary =
            format!("{} s{medal}. {standing}{}", format_race_time(ticks), goal.unwrap_or_default());
        self.verdict = Some(Verdict { ticks: (!is_void).then_some(ticks), against_field, summary });
        cx.apply(SimCommand::SetAttitudeHold(Some(AttitudeHold::Level)));
        cx.learn(Skill::Race);
    }

    /// What a pilot who has finished is told. It changes as the rest of the wing comes in.
    pub(super) fn verdict(&self, cx: &Context) -> Option<String> {
        let Verdict { ticks, against_field, summary } = self.verdict.as_ref()?;
        let in_wing = ticks.and_then(|ticks| self.wing_race.result(ticks));
        let key = cx.key(Action::Replay);
        let again = match cx.others().and_then(|others| others.leader()) {
            Some(leader) => format!("A rematch is up to {}.", leader.badge.call_sign),
            None if cx.is_in_wing() => format!("{key} starts the wing again."),
            None => format!("{key} goes again."),
        };
        let against_others = in_wing.as_ref().or(against_field.as_ref());
        Some(match against_others {
            Some(result) => format!("{result}\n{summary}\n{again}"),
            None => format!("{summary}\n{again}"),
        })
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
            lag: self.lag,
            recoveries: (self.marshal.recoveries, MAX_RECOVERIES),
            wing: members_on(self.course.id, cx),
            leaders: self
                .board
                .iter()
                .filter(|_| is_shared)
                .flat_map(|board| &board.leaders)
                .map(|time| (time.call_sign.clone(), time.ticks))
                .collect(),
        }
    }
}

fn read_board(course: CourseId, cx: &mut Context) {
    if let Some(logbook) = &mut cx.logbook {
        logbook.queue_rate_limited(StoreRequest::ReadBoard(course));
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
