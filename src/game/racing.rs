//! Races as the player has them: starting and leaving one, the ghosts, and what comes of a finish.

use std::sync::Arc;

use super::Game;
use super::replay::{Clip, Replay};
use crate::cameras::CameraKind;
use crate::flight::{Controls, Flight, Race, RaceProgress, TICKS_PER_SECOND, Task};
use crate::logbook::{Board, Medal, RaceTime, Run, StoreRequest};
use crate::places::RacePlace;
use crate::settings::Action;
use crate::sim::{SimCommand, Simulation};
use crate::track::{Ghost, Observation, Recorder};
use crate::ui::{RaceStandings, format_lag, format_race_time};
use crate::universe::{Course, CourseKind, Universe};

/// A restart has a shorter countdown than the first start, unless a wing shares it.
const RESTART_TICKS: u64 = TICKS_PER_SECOND as u64;
/// A crash is watched for this long before the race starts again.
const CRASH_SECONDS: f64 = 2.0;

/// All that lasts from one run of a course to the next.
pub(super) struct RaceMeeting {
    course: Arc<Course>,
    /// `None` if the pace ship did not finish.
    pace: Option<Ghost>,
    best: Option<Ghost>,
    /// A run from a file, or the record of a server.
    rival: Option<Ghost>,
    board: Option<Board>,
    /// The run's progress when it was last looked at.
    seen: RaceProgress,
    /// How far behind its ghost the run was at the last gate.
    lag_ticks: Option<i64>,
    /// What the last finish came to.
    verdict: Option<String>,
}

impl RaceMeeting {
    /// The run that is raced against.
    fn ghost(&mut self) -> Option<&mut Ghost> {
        self.rival.as_mut().or(self.best.as_mut()).or(self.pace.as_mut())
    }

    pub(super) fn ghost_flight(&mut self, flight: &Flight) -> Option<Flight> {
        flight.race().and(self.ghost())?.flight_at(flight.ticks())
    }

    pub(super) fn verdict(&self) -> Option<&str> {
        self.verdict.as_deref()
    }

    pub(super) fn has_best(&self) -> bool {
        self.best.is_some()
    }

    /// The holder of the record, if that is another pilot whose ghost is not being raced.
    pub(super) fn record_holder(&self) -> Option<&str> {
        let board = self
            .board
            .as_ref()
            .filter(|board| board.record_ghost.is_some() && self.rival.is_none())?;
        board.leaders.first().map(|(call_sign, _)| call_sign.as_str())
    }

    pub(super) fn race_the_record(&mut self) {
        self.rival =
            self.board.as_ref().and_then(|board| Ghost::from_bytes(board.record_ghost.as_ref()?));
    }

    pub(super) fn on_board(&mut self, board: Board) {
        if board.course == self.course.id {
            let stored = board.own_ghost.as_deref().and_then(Ghost::from_bytes);
            self.best = self.best.take().into_iter().chain(stored).min_by_key(Ghost::ticks);
            self.board = Some(board);
        }
    }

    /// A time beside the pace ship's.
    fn time(&self, ticks: u32) -> RaceTime {
        RaceTime { ticks, pace_ticks: self.pace.as_ref().map_or(0, Ghost::ticks) }
    }
}

impl Game {
    /// Leaves the pilot's own flight where it is, and goes to the start of a course.
    pub(super) fn start_race(&mut self, place: RacePlace) {
        match place.course(self.universe()) {
            Ok(course) => {
                self.begin_visit();
                self.go_to_start(Arc::new(course), Race::START_TICK);
            }
            Err(error) => self.notify(&format!("Cannot: {error}")),
        }
    }

    pub(super) fn restart_race(&mut self) {
        if let Some(race) = self.flight().race() {
            let is_shared =
                self.company.as_ref().is_some_and(|company| company.is_in_wing()) && !self.is_led();
            self.go_to_start(
                Arc::clone(&race.course),
                if is_shared { Race::START_TICK } else { RESTART_TICKS },
            );
        }
    }

    pub(super) fn leave_race(&mut self) {
        self.sim.apply(SimCommand::LeaveRace);
        self.return_to_own_flight();
        self.meeting = None;
    }

    /// Races against a run on the present course, in place of the pilot's best.
    pub(crate) fn race_against(&mut self, ghost: Ghost) {
        self.open_meeting();
        if let Some(meeting) = &mut self.meeting {
            meeting.rival = Some(ghost);
        }
    }

    pub(super) fn watch_best_run(&mut self) {
        let Some(best) = self.meeting.as_ref().and_then(|meeting| meeting.best.as_ref()) else {
            return;
        };
        let clip = Clip {
            track: best.track().clone(),
            ticks: 0..best.track().end(),
            camera: Some(CameraKind::Chase),
            speed: 1.0,
        };
        self.mode.replay = Replay::new(clip, Some(Arc::clone(self.universe())));
    }

    pub(super) fn go_to_start(&mut self, course: Arc<Course>, countdown_ticks: u64) {
        self.replace_simulation(Simulation::new(Flight::at_start(
            Arc::clone(self.universe()),
            course,
            countdown_ticks,
        )));
        (self.mode, self.tutorial, self.script) = (Default::default(), None, None);
        self.note_countdown(countdown_ticks);
        self.messages.set_caption("");
        self.open_meeting();
    }

    /// Readies a run that is at its start. A new course is first flown by the pace ship.
    pub(super) fn open_meeting(&mut self) {
        let Some(Race { course, progress, .. }) = self.flight().race().cloned() else { return };
        let universe = Arc::clone(self.universe());
        self.meeting.take_if(|meeting| meeting.course != course);
        let meeting = self.meeting.get_or_insert_with(|| {
            self.logbook
                .iter_mut()
                .for_each(|logbook| logbook.queue_rate_limited(StoreRequest::ReadBoard(course.id)));
            let pace = fly_pace_ship(universe, Arc::clone(&course));
            RaceMeeting {
                course,
                pace,
                best: None,
                rival: None,
                board: None,
                seen: progress,
                lag_ticks: None,
                verdict: None,
            }
        });
        (meeting.seen, meeting.lag_ticks, meeting.verdict) = (progress, None, None);
        if self.script.is_none() {
            self.sim.apply(SimCommand::SetThrottle(starting_throttle(progress.course.kind)));
        }
    }

    /// Call this after each real tick of flight.
    pub(super) fn follow_race(&mut self) {
        let Some(race) = self.sim.flight().race() else { return };
        let (progress, finish) = (race.progress, race.finish_ticks());
        let Some(meeting) = self.meeting.as_mut().filter(|meeting| {
            meeting.course.id == progress.course && meeting.seen.passed <= progress.passed
        }) else {
            return self.open_meeting();
        };
        let before = std::mem::replace(&mut meeting.seen, progress);
        if progress.is_void && !before.is_void && self.script.is_none() {
            self.messages
                .set_toast("A pause, a menu, cruise or the autopilot makes a run only practice");
        }
        if progress.passed > before.passed {
            let split = meeting.ghost().and_then(|ghost| ghost.split(progress.passed));
            meeting.lag_ticks =
                split.map(|split| i64::from(progress.split_ticks) - i64::from(split));
            if progress.missed > before.missed {
                self.messages.set_toast(&format!(
                    "Missed the gate: {} s added",
                    Race::PENALTY_TICKS / TICKS_PER_SECOND
                ));
            } else {
                self.messages.chime_count += 1;
            }
            finish.into_iter().for_each(|ticks| self.finish_run(ticks, progress.is_void));
        }
        if self.script.is_none()
            && self.flight().wreck_age().is_some_and(|age| age > CRASH_SECONDS)
            && finish.is_none()
        {
            self.restart_race();
            self.notify("Crashed: starting again");
        }
    }

    fn finish_run(&mut self, ticks: u32, is_void: bool) {
        self.flush_track();
        let run = self.recorder.as_ref().and_then(|recorder| Ghost::latest_in(recorder.track()));
        let (again, Some(meeting)) = (self.bindings.label(&[Action::Replay]), &mut self.meeting)
        else {
            return;
        };
        let (course, time) = (meeting.course.id, meeting.time(ticks));
        let stored = self
            .logbook
            .as_ref()
            .and_then(|logbook| logbook.best_time(course))
            .map(|best| best.ticks);
        let best = meeting.best.as_ref().map(Ghost::ticks).into_iter().chain(stored).min();
        let standing = match best.map(|best| i64::from(ticks) - i64::from(best)) {
            _ if is_void || self.script.is_some() => {
                "It does not count: the run was paused, or used cruise or the autopilot.".into()
            }
            Some(lag @ 0..) => format!("That is {} on your best.", format_lag(lag)),
            lag => {
                if let Some((logbook, run)) = self.logbook.as_mut().zip(run.as_ref()) {
                    logbook.record_run(Run { course, time, ghost: run.track().to_file() });
                }
                meeting.best = run;
                lag.map_or("Now race your ghost.".into(), |lag| {
                    format!("A new best: {}.", format_lag(lag))
                })
            }
        };
        let medal = time
            .medal()
            .filter(|_| !is_void)
            .map_or(String::new(), |medal| format!(", {}", medal.name()));
        let goal = time.next_medal().map(|medal| {
            format!(
                " Beat {} for {}.",
                format_race_time(medal.limit(time.pace_ticks)),
                medal.name()
            )
        });
        let verdict = format!(
            "{} s{medal}. {standing}{} {again} goes again.",
            format_race_time(ticks),
            goal.unwrap_or_default()
        );
        meeting.verdict = Some(verdict).filter(|_| self.script.is_none());
    }

    pub(super) fn standings(&self) -> RaceStandings {
        let Some(meeting) = self.meeting.as_ref().filter(|_| self.mode.replay.is_none()) else {
            return RaceStandings::default();
        };
        let [best, rival] =
            [&meeting.best, &meeting.rival].map(|ghost| ghost.as_ref().map(Ghost::ticks));
        let medals = [("Gold", Medal::Gold), ("Silver", Medal::Silver), ("Bronze", Medal::Bronze)];
        let medals = medals.map(|(label, medal)| {
            (label, meeting.pace.as_ref().map(|pace| medal.limit(pace.ticks())))
        });
        let is_shared = self.logbook.as_ref().is_some_and(|logbook| logbook.is_shared);
        RaceStandings {
            title: meeting.course.id.title(self.universe()),
            times: [("Best", best), ("Rival", rival)]
                .into_iter()
                .chain(medals)
                .filter_map(|(label, ticks)| Some((label, ticks?)))
                .collect(),
            lag_ticks: meeting.lag_ticks,
            wing: self.wing_progress(),
            leaders: meeting
                .board
                .iter()
                .filter(|_| is_shared)
                .flat_map(|board| board.leaders.clone())
                .collect(),
        }
    }
}

/// The throttle is already this far open at the start, so that a newcomer has only to steer.
fn starting_throttle(kind: CourseKind) -> f64 {
    match kind {
        CourseKind::Canyon => 0.5,
        CourseKind::Reef => 0.6,
        CourseKind::Belt => 0.4,
    }
}

/// Flies a course by autopilot. Returns `None` if the ship does not finish.
pub(super) fn fly_pace_ship(universe: Arc<Universe>, course: Arc<Course>) -> Option<Ghost> {
    const MAX_TICKS: u32 = 180 * TICKS_PER_SECOND;
    fn observe(sim: &Simulation) -> Observation<'_> {
        Observation { sim, camera: CameraKind::Chase, caption: None, chime_count: 0 }
    }
    let mut sim = Simulation::new(Flight::at_start(universe, course, Race::START_TICK));
    sim.apply(SimCommand::EngageAutopilot(Task::Race));
    let mut recorder = Recorder::new(&observe(&sim));
    for _ in 0..MAX_TICKS {
        sim.tick(Controls::IDLE);
        recorder.record(&observe(&sim));
        if sim.helm().autopilot().is_none() {
            break;
        }
    }
    recorder.flush();
    Ghost::latest_in(recorder.track())
}
