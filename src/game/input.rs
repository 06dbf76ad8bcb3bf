//! Routes each key and mouse event to the topmost dialog, to the steering, or to a command.

use std::time::Duration;

use glam::UVec2;

use super::command::Command;
use super::dialogs::{self, Event, Response};
use super::effects::Cause;
use super::features::{self, races, targets};
use super::play::Pause;
use super::stages::{self, Stage};
use super::{Game, HostRequest};
use crate::logbook::Skill;
use crate::settings::Action;
use crate::sim::SimCommand;
use crate::steering::{Axis, Sign, Stroke};
use crate::term::{Input, Key, KeyEventType, MouseAction};

impl Game {
    pub(crate) fn input(&mut self, input: Input) -> Option<HostRequest> {
        if matches!(input, Input::Key(..) | Input::Text(_) | Input::Edit(_) | Input::Mouse(..)) {
            self.play.clock.note_activity();
        }
        match input {
            Input::Key(key, event_type) => return self.on_key(key, event_type),
            Input::Text(glyph) => return self.send_to_dialog(Event::Text(glyph)),
            Input::Edit(edit) => return self.send_to_dialog(Event::Edit(edit)),
            Input::Mouse(action, cell) if self.dialogs.is_open() => {
                return self.send_to_dialog(Event::Mouse(action, cell));
            }
            Input::Mouse(action, cell) => self.on_mouse(action, cell),
            Input::FocusLost => self.steering.release_all(),
            Input::UnknownLayout if !self.dialogs.is_open() => {
                self.say("Letter keys need a Latin keyboard layout. Enter lists every action")
            }
            Input::UnknownLayout | Input::Reply(_) | Input::Ack => {}
        }
        None
    }

    /// Whether the host should report mouse events. Where the game has no use for them, the mouse is left free to select text.
    pub(crate) fn wants_mouse(&self) -> bool {
        match self.dialogs.top() {
            Some(dialog) => dialog.kind().is_list(),
            None => {
                self.is_mouse_steering()
                    || matches!(self.play.stage, Stage::Map(_) | Stage::Replay(_))
            }
        }
    }

    fn is_mouse_steering(&self) -> bool {
        races::is_mouse_steering(self.settings(), &self.play.live().activity)
    }

    /// How long it is since the player last touched a key or the mouse.
    pub(crate) fn idle_time(&self) -> Duration {
        self.play.clock.idle_time()
    }

    /// The host has stopped asking the terminal for key releases.
    pub(crate) fn expect_no_releases(&mut self) {
        self.steering.expect_no_releases();
    }

    /// Releases and repeats are filtered here, so that nothing below can mistake one for a press.
    fn on_key(&mut self, key: Key, event_type: KeyEventType) -> Option<HostRequest> {
        let action = self.play.bindings.action(key);
        if event_type != KeyEventType::Press {
            self.steering.note_release_reported(key);
        }
        match (event_type, action) {
            (KeyEventType::Release, _) => {
                let (axis, sign) = action.and_then(Axis::of)?;
                self.send_stroke(Stroke { key, event_type, axis, sign });
                None
            }
            (KeyEventType::Repeat, _) if !self.may_repeat(key, action) => None,
            (_, Some(Action::Quit)) => self.run(Command::new("Quit", features::quit)),
            (_, Some(Action::Suspend)) => Some(HostRequest::Suspend),
            _ if self.dialogs.is_open() => self.send_to_dialog(Event::Key(key, action)),
            _ => self.on_key_with_no_dialog(key, action, event_type),
        }
    }

    /// Only keys that move something repeat. A held Enter must not choose a row of the list that it opened.
    fn may_repeat(&self, key: Key, action: Option<Action>) -> bool {
        let is_zoom = matches!(action, Some(Action::ZoomIn | Action::ZoomOut));
        match self.dialogs.top() {
            Some(dialog) => {
                dialog.kind() != dialogs::Kind::Page && dialogs::may_repeat(key, action)
            }
            None => {
                is_zoom
                    || action.and_then(Axis::of).is_some()
                    || matches!(key, Key::PageUp | Key::PageDown)
            }
        }
    }

    fn on_key_with_no_dialog(
        &mut self,
        key: Key,
        action: Option<Action>,
        event_type: KeyEventType,
    ) -> Option<HostRequest> {
        self.play.notices.list_note = None;
        let command =
            features::command_for_key(key, action, &self.play.context(self.dialogs.cover()));
        let request = match (command, action.and_then(Axis::of)) {
            (Some(command), _) => self.run(command),
            (None, Some((axis, sign))) => {
                if self.may_steer(axis, event_type) {
                    self.send_stroke(Stroke { key, event_type, axis, sign });
                }
                None
            }
            (None, None) => None,
        };
        self.play.previous_key = action;
        request
    }

    fn send_to_dialog(&mut self, event: Event) -> Option<HostRequest> {
        let cx = &mut self.play.context(self.dialogs.cover());
        let response = self.dialogs.on_event(event, cx)?;
        self.play.previous_key = None;
        match response {
            Response::Done => self.carry_out_effects(Cause::Player),
            Response::Run(command) => self.run(command),
            Response::Back => {
                let closed = self.dialogs.pop()?;
                self.act_for(Cause::Player, |cx| closed.on_close(cx))
            }
            Response::PassOn(key, action) => {
                let cx = self.play.context(self.dialogs.cover());
                match features::command_for_key(key, action, &cx) {
                    Some(command) if command.keeps_dialogs => self.run(command),
                    None if action.is_none() => None,
                    _ => {
                        self.dialogs.close_all();
                        self.on_key_with_no_dialog(key, action, KeyEventType::Press)
                    }
                }
            }
        }
    }

    fn run(&mut self, command: Command) -> Option<HostRequest> {
        let (depth, keeps_dialogs) = (self.dialogs.depth(), command.keeps_dialogs);
        let request = self.act_for(Cause::Player, |cx| command.run(cx));
        if self.dialogs.depth() == depth && !keeps_dialogs {
            self.dialogs.close_all();
        }
        request
    }

    /// Gives the player the ship, for a key that is held to fly or to move the camera. Returns whether the key is to act.
    fn may_steer(&mut self, axis: Axis, event_type: KeyEventType) -> bool {
        /// A key that comes this soon after a rewind was meant for the flight before it.
        const STALE_KEY_TICKS: u64 = crate::flight::TICKS_PER_SECOND as u64 / 2;
        let mut cx = self.play.context(self.dialogs.cover());
        match cx.live.pause {
            _ if !cx.stage.is_live() => {}
            Pause::UntilKey { since } if cx.tick < since + STALE_KEY_TICKS => return false,
            _ => cx.live.end_wait(),
        }
        if !cx.is_time_stopped() {
            if event_type == KeyEventType::Press {
                cx.take_ship();
                if axis.is_turn() {
                    cx.live.camera.on_steering();
                }
            }
            match axis {
                Axis::Pitch | Axis::Yaw => cx.learn(Skill::Turn),
                Axis::Throttle => cx.learn(Skill::Thrust),
                Axis::Roll | Axis::Sway | Axis::Heave => {}
            }
        }
        axis.is_turn() || !cx.is_time_stopped()
    }

    fn send_stroke(&mut self, stroke: Stroke) {
        let cx = self.play.context(self.dialogs.cover());
        let is_inverted =
            stroke.axis == Axis::Pitch && cx.settings().invert_pitch && !cx.is_time_stopped();
        let sign = if is_inverted { -stroke.sign } else { stroke.sign };
        let is_view_precise = cx.is_time_stopped() || cx.live.camera.look.is_zoomed_in();
        self.steering.on_key(Stroke { sign, ..stroke }, is_view_precise, cx.sim());
    }

    fn on_mouse(&mut self, action: MouseAction, cell: UVec2) {
        self.play.previous_key = None;
        if !matches!(self.play.stage, Stage::Flight) {
            self.act_for(Cause::Player, |cx| stages::on_mouse(action, cell, cx));
            return;
        }
        let (live, is_steering) = (self.play.live(), self.is_mouse_steering());
        let is_racing = self.flight().race().is_some();
        let viewport = self.play.surface.viewport();
        // A pointer that leaves the view lets go of the stick, except in a race, where it has only swung too far.
        let point = viewport.and_then(|viewport| {
            viewport.point_at(if is_racing { viewport.nearest_cell(cell) } else { cell })
        });
        let has_autopilot = live.sim().helm().autopilot().is_some();
        let may_take_over =
            (has_autopilot || live.following().is_some()) && live.pause == Pause::Running;
        let is_waiting = live.is_waiting_for_key();
        let take_over = || Command::for_ship("Take over", SimCommand::TakeOver);
        match action {
            MouseAction::Move => {
                if self.steering.move_pointer(point.filter(|_| is_steering)) && may_take_over {
                    self.run(take_over());
                }
            }
            MouseAction::Click if is_steering && has_autopilot && may_take_over => {
                _ = self.run(take_over())
            }
            MouseAction::Click if is_waiting => self.act(|cx| cx.live.end_wait()),
            MouseAction::Click if is_racing => {}
            MouseAction::Click => {
                if let Some((viewport, point)) = viewport.zip(point) {
                    self.act(|cx| {
                        let direction = viewport
                            .direction_of(point, &stages::viewpoint(cx.surface.framing(), cx));
                        targets::target_along(direction, false, cx);
                    });
                }
            }
            MouseAction::WheelUp | MouseAction::WheelDown => {
                let sign = if action == MouseAction::WheelUp { Sign::Plus } else { Sign::Minus };
                if self.may_steer(Axis::Throttle, KeyEventType::Press) {
                    self.steering.step_throttle(sign, self.play.live().sim());
                }
            }
        }
    }
}
