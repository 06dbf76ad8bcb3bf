//! Advances a game through time.

use std::time::Duration;

use super::dialogs::Cover;
use super::effects::Cause;
use super::features::{FEATURES, multiplayer};
use super::play::{Context, flying};
use super::{Game, stages};
use crate::cameras::CameraKind;
use crate::flight::TICKS_PER_SECOND;
use crate::sim::SimCommand;

const TICKS_BETWEEN_SAVES: u64 = 3 * TICKS_PER_SECOND as u64;

impl Game {
    /// Lets real time pass, in whole ticks. However the time is sliced, the flight is the same.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.advance_while(elapsed, || true);
    }

    /// Like [`Self::advance`], but skips the remaining ticks once `has_time` returns false. A race has no warp, so its
    /// ticks are cheap, and none of them is skipped.
    pub(crate) fn advance_while(&mut self, elapsed: Duration, mut has_time: impl FnMut() -> bool) {
        for _ in 0..self.play.clock.ticks_due(elapsed) {
            if self.play.host.is_asleep {
                self.play.clock.count_tick();
                continue;
            }
            self.tick();
            if self.flight().race().is_none() && !has_time() {
                return;
            }
        }
    }

    /// The host has let real time go by without the game, so a run that is under way is only practice.
    pub(crate) fn note_stopped_clock(&mut self) {
        self.act(void_run);
    }

    /// One tick of real time, which under warp is many ticks of flight.
    pub(crate) fn tick(&mut self) {
        self.play.clock.count_tick();
        let is_visible = self.is_message_visible();
        self.play.notices.age_message(is_visible);
        if let Some(others) = self.play.others.as_mut().filter(|_| !is_visible) {
            others.feed.hold_lines(self.play.clock.ticks());
        }
        let cx = self.play.context(self.dialogs.cover());
        self.dialogs.decide_whether_time_runs(&cx);
        self.act(stages::tick);
        if self.play.context(self.dialogs.cover()).is_time_stopped() {
            self.stand_still();
        } else {
            self.fly();
            self.dialogs.count_down();
            for feature in FEATURES {
                self.act(|cx| feature.tick(cx));
            }
        }

        self.end_wandering_if_taken_over();
        let mut cx = self.play.context(self.dialogs.cover());
        flying::look_ahead(&mut cx);
        if cx.may_interrupt() && self.dialogs.open_one_that_waits() {
            self.steering.release_all();
        }
        if self.play.clock.ticks() % TICKS_BETWEEN_SAVES == 1 {
            self.play.save();
        }
    }

    fn end_wandering_if_taken_over(&mut self) {
        let is_taken_over = !self.is_scripted();
        if let Some(wandering) = self.play.host.wandering.take_if(|_| is_taken_over) {
            (self.play.surface.settings.hud, self.play.surface.limits.may_be_tiny) =
                (wandering.players_hud, false);
            self.play.context(self.dialogs.cover()).live.set_camera(CameraKind::Cockpit);
        }
    }

    fn fly(&mut self) {
        let cx = &mut self.play.context(self.dialogs.cover());
        let is_by_hand = !cx.live.is_scripted() && cx.helm().autopilot().is_none();
        let may_announce = !cx.is_racing() && cx.live.ending.is_none();
        cx.notices.age_captions(cx.live.sim().flight(), may_announce);
        if cx.live.is_scripted() {
            flying::by_script(cx);
        } else {
            multiplayer::keep_wing_time(cx);
            if !multiplayer::fly_in_formation(cx) {
                flying::by_helm(&mut self.steering, cx);
            }
        }
        flying::log_finds(is_by_hand, cx);
        multiplayer::note_company(cx);
        flying::film(cx);
        self.carry_out_effects(Cause::Game);
    }

    /// While the live flight waits, the steering keys move the camera.
    fn stand_still(&mut self) {
        let cx = &mut self.play.context(self.dialogs.cover());
        cx.leave_formation(false);
        void_run(cx);
        if cx.cover == Cover::None {
            stages::look_mut(cx).turn(self.steering.tick_camera());
        }
    }
}

fn void_run(cx: &mut Context) {
    if !cx.flight().is_counting_down() {
        cx.apply(SimCommand::VoidRun);
    }
}
