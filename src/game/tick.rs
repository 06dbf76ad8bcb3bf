//! Advances a game through time: the script or the player flies, and the logbook takes note.

use std::time::Duration;

use super::{Game, GameOutput};
use crate::flight::{Status, TICKS_PER_SECOND};
use crate::logbook::{DiscoveryDetector, Skill};
use crate::script::{ScriptEvent, ScriptRunner};
use crate::sim::{CommandOutcome, SimCommand};

const TICKS_BETWEEN_SAVES: u64 = 3 * TICKS_PER_SECOND as u64;
/// Entering a sector costs as much as hundreds of ticks, so one real tick of warp enters at most this many.
const MAX_SECTORS_PER_TICK: u32 = 4;

impl Game {
    /// Lets real time pass, in whole ticks. However the time is sliced, the flight is the same.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.advance_while(elapsed, || true);
    }

    /// Like [`Self::advance`], but skips the remaining ticks once `has_time` returns false.
    pub(crate) fn advance_while(&mut self, elapsed: Duration, mut has_time: impl FnMut() -> bool) {
        for _ in 0..self.clock.ticks_due(elapsed) {
            self.tick();
            if !has_time() {
                return;
            }
        }
    }

    /// One tick of real time, which under warp is many ticks of flight.
    pub(crate) fn tick(&mut self) {
        self.clock.count_tick();
        self.messages.age_toast();
        self.mode.is_waiting &= self.mode.is_paused;
        self.offer_sharper_look();
        self.mode.flies_on = self.flies_on_under_dialog();
        self.advance_watch();
        if let Some(map) = &mut self.mode.map {
            map.animate_zoom(self.settings.reduced_motion);
        }
        if self.mode.is_time_stopped() {
            self.break_formation(false);
            if !self.flight().is_counting_down() {
                self.sim.apply(SimCommand::VoidRun);
            }
        }
        if !self.mode.is_time_stopped() {
            let is_by_hand = !self.is_scripted() && self.sim.helm().autopilot().is_none();
            self.messages.age_caption();
            match self.script.take() {
                Some(script) => self.fly_by_script(script),
                None => self.fly_by_player(),
            }
            self.camera.advance(&self.sim);
            self.update_logbook(is_by_hand);
            self.record_tick();
            self.follow_tutorial();
            self.follow_race();
            if !self.is_scripted() {
                self.rewind_after_crash();
                self.follow_signals();
            }
        } else if self.mode.dialog.is_none() {
            let turn = self.manual_input.tick_camera();
            self.shown_look().turn(turn);
            self.advance_replay();
        }
        self.sim.extend_prediction();
        if self.clock.ticks() % TICKS_BETWEEN_SAVES == 1 {
            self.save();
        }
    }

    fn advance_replay(&mut self) {
        let Some(replay) = &mut self.mode.replay else { return };
        let (chime_count, caption) = (replay.moment.chime_count, replay.moment.caption.clone());
        replay.advance();
        self.messages.chime_count += u32::from(replay.moment.chime_count > chime_count);
        if replay.moment.caption != caption {
            self.outputs.extend(replay.moment.caption.clone().map(GameOutput::Caption));
        }
    }

    fn fly_by_player(&mut self) {
        self.history.record(&self.sim);
        self.keep_wing_time();
        if self.fly_in_formation() {
            return;
        }
        let (stick, outcome) = self.manual_input.tick(&mut self.sim);
        if matches!(outcome, CommandOutcome::TookOver) {
            self.messages.show_outcome(&outcome, &self.bindings);
        }
        let mut sectors_entered = 0;
        for _ in 0..self.sim.limit_warp() {
            let sector = self.sim.flight().sector();
            if let Some(notice) = self.sim.tick(stick) {
                self.manual_input.ignore_held_throttle();
                if self.sim.is_wrecked() {
                    self.mode.map = None;
                }
                return self.messages.show_notice(&notice, self.sim.flight());
            }
            sectors_entered += u32::from(self.sim.flight().sector() != sector);
            if sectors_entered == MAX_SECTORS_PER_TICK {
                return;
            }
        }
    }

    /// Puts the runner back in the game, unless the script has ended.
    fn fly_by_script(&mut self, mut script: ScriptRunner) {
        let mut ticks = script.ticks_to_fly(&mut self.sim);
        while ticks > 0 {
            match script.step(&mut self.sim) {
                Ok(ScriptEvent::Ticked) => ticks -= 1,
                Ok(ScriptEvent::Restarted) => {
                    self.on_ship_jumped();
                    // The place where the ship starts is no discovery.
                    self.discoveries = DiscoveryDetector::default();
                    self.discoveries.detect(self.sim.flight());
                }
                Ok(ScriptEvent::Jumped) => self.on_ship_jumped(),
                Ok(ScriptEvent::Camera(_)) if self.is_camera_fixed => {}
                Ok(ScriptEvent::Camera(kind)) => self.set_camera(kind),
                Ok(ScriptEvent::Report(report)) => self.outputs.push(GameOutput::Report(report)),
                Ok(ScriptEvent::Caption(text)) => {
                    self.messages.set_caption(&text);
                    self.outputs.extend((!text.is_empty()).then_some(GameOutput::Caption(text)));
                }
                Ok(ScriptEvent::Ended) => return,
                Err(error) => {
                    self.notify(&format!("The script stopped at {error}"));
                    return self.outputs.push(GameOutput::ScriptFailed(error));
                }
            }
        }
        self.script = Some(script);
    }

    /// Logs discoveries and feats, and announces those that the store has confirmed.
    pub(super) fn update_logbook(&mut self, is_by_hand: bool) {
        // A follower looks only once a second, so that its leader is the first to reach a world.
        let is_following =
            self.company.as_ref().is_some_and(|company| company.formation().is_some());
        if self.flight().race().is_some()
            || is_following && !self.clock.ticks().is_multiple_of(TICKS_PER_SECOND.into())
        {
            return;
        }
        let entries = self.discoveries.detect(self.sim.flight());
        if !entries.is_empty() {
            self.save();
        }
        let Some(logbook) = &mut self.logbook else {
            // With no logbook a discovery only chimes, except for the place where the ship started.
            self.messages.chime_count += u32::from(!entries.is_empty() && self.clock.ticks() > 1);
            return;
        };
        logbook.log(entries);
        // Other pilots see the records, so there a feat must be flown from the start.
        if is_by_hand && !(logbook.is_shared && self.sim.helm().is_staged) {
            logbook.detect_feats(&self.sim);
        } else {
            logbook.cancel_feat_attempts();
        }
        if self.messages.caption().is_none()
            && let Some(announcement) = logbook.next_announcement()
        {
            self.messages.announce(&announcement);
        }
        if matches!(self.sim.flight().status(), Status::Landed(_)) {
            logbook.learn(Skill::Land);
        }
    }
}
