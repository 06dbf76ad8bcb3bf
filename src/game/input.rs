//! What a game does with a key or the mouse, which depends on what is open.

use glam::{UVec2, Vec2};

use super::bindings::Action;
use super::career::NO_LOGBOOK;
use super::keyboard::{Axis, Sign};
use super::logbook::{Choice, Lesson};
use super::order::Order;
use super::{Game, Request, menu, targeting};
use crate::flight::{Status, Target, Task};
use crate::term::{Gesture, Input, Key, Stroke};
use crate::ui::{Dialog, Map};

impl Game {
    pub(crate) fn input(&mut self, input: Input) -> Option<Request> {
        if matches!(input, Input::Key(..) | Input::Text(_) | Input::Mouse(..)) {
            self.touched_at = self.age;
        }
        match input {
            Input::Key(key, stroke) => return self.stroke(key, stroke),
            Input::Text(glyph) => {
                self.logbook.iter_mut().for_each(|logbook| logbook.take_text(glyph))
            }
            Input::Mouse(gesture, cell) if self.dialog.is_none() => self.gesture(gesture, cell),
            Input::FocusLost => self.pilot.let_go(),
            Input::Mouse(..) | Input::Attributes | Input::Receipt => {}
        }
        None
    }

    pub(super) fn stroke(&mut self, key: Key, stroke: Stroke) -> Option<Request> {
        if stroke != Stroke::Press {
            self.pilot.believe_in_releases(key);
        }
        let (action, is_down) = (self.bindings.action(key), stroke != Stroke::Release);
        match (action, self.dialog) {
            (Some(Action::Quit), _) if is_down => return Some(Request::Quit),
            (Some(Action::Suspend), _) if is_down => return Some(Request::Suspend),
            (_, Some(Dialog::Logbook)) if is_down => self.browse(key, action),
            (_, Some(Dialog::Menu)) if is_down && menu::is_for_a_list(key) => {
                return self.work_the_menu(key);
            }
            (Some(Action::Fly(axis, sign)), _) => self.fly(Some(key), axis, sign, stroke),
            (None, _) => return None,
            _ if !is_down => return None,
            (Some(action @ Action::Zoom(_)), _) => self.act(action),
            _ if stroke == Stroke::Repeat => {}
            (Some(Action::Record), _) => return Some(Request::Record),
            (Some(Action::Photo), _) => return Some(Request::Photo),
            (Some(action), _) => self.act(action),
        }
        self.has_just_pointed = action == Some(Action::Point);
        None
    }

    fn browse(&mut self, key: Key, action: Option<Action>) {
        let Some(logbook) = &mut self.logbook else { return };
        match action.filter(|_| !logbook.is_typing()) {
            Some(action @ (Action::Logbook | Action::Help)) => self.act(action),
            _ => match logbook.take_key(key) {
                Some(Choice::Close) => self.dialog = None,
                Some(Choice::Target(entry)) => {
                    self.dialog = None;
                    self.aim_at_entry(&entry);
                }
                None => {}
            },
        }
    }

    /// With no `key`, it is the mouse's wheel.
    fn fly(&mut self, key: Option<Key>, axis: Axis, sign: Sign, stroke: Stroke) {
        if stroke == Stroke::Press {
            self.dialog.take_if(|dialog| !matches!(dialog, Dialog::Menu | Dialog::Logbook));
        }
        let way = match (axis, sign) {
            _ if self.dialog.is_some() => return,
            (Axis::Pitch, Sign::Plus) => Some(Vec2::NEG_Y),
            (Axis::Pitch, Sign::Minus) => Some(Vec2::Y),
            (Axis::Yaw, Sign::Plus) => Some(Vec2::NEG_X),
            (Axis::Yaw, Sign::Minus) => Some(Vec2::X),
            _ => None,
        };
        match self.map.as_ref().zip(way) {
            Some(_) if stroke == Stroke::Release => {}
            Some((map, way)) => self.aim_at(map.beyond(self.helm.target.as_ref(), way)),
            None if self.is_paused => {}
            None => {
                if stroke == Stroke::Press {
                    self.interrupt();
                }
                match axis {
                    Axis::Pitch | Axis::Yaw => self.learn(Lesson::Turn),
                    Axis::Throttle => self.learn(Lesson::Thrust),
                    _ => {}
                }
                let is_inverted = axis == Axis::Pitch && self.settings().invert_pitch;
                self.pilot.work(
                    key,
                    axis,
                    if is_inverted { -sign } else { sign },
                    stroke,
                    &self.helm,
                );
            }
        }
    }

    fn act(&mut self, action: Action) {
        let is_wrecked = matches!(self.flight.status(), Status::Crashed(..));
        match action {
            Action::Help => self.toggle(Dialog::Controls),
            Action::Menu if self.dialog.is_none() && self.map.is_some() => self.map = None,
            Action::Menu => self.toggle(self.dialog.unwrap_or(Dialog::Menu)),
            Action::Step(setting) => self.step(setting, true),
            Action::Logbook => self.toggle(Dialog::Logbook),
            Action::Share => self.toggle(Dialog::Share),
            _ if self.dialog == Some(Dialog::Menu) => {}
            Action::Scan => {
                self.dialog.take_if(|dialog| *dialog != Dialog::Autopilot);
                self.scan();
            }
            Action::Confirm if self.dialog == Some(Dialog::Share) => self.dialog = None,
            Action::Confirm if is_wrecked => self.order(Order::Restart),
            Action::Confirm => match &mut self.map {
                Some(map) if self.dialog.is_none() => map.recentre(self.helm.target.as_ref()),
                _ => self.toggle(Dialog::Autopilot),
            },
            Action::Order(order) => self.order(order),
            Action::Point => {
                let rejected = self.helm.target.as_ref().filter(|_| self.has_just_pointed);
                self.aim_at(targeting::pointed_at(self.flight.ship.nose(), rejected, &self.flight));
            }
            Action::Pause => {
                (self.is_paused, self.dialog) = (!self.is_paused, None);
                self.pilot.let_go();
            }
            Action::Map => {
                let opened = || Map::fitted(&self.flight, self.helm.target.as_ref());
                (self.map, self.dialog) = (self.map.is_none().then(opened), None);
                self.pilot.let_go();
            }
            Action::Zoom(sign) => self.map.iter_mut().for_each(|map| map.zoom(sign == Sign::Plus)),
            Action::Camera => self.display.set_chase(!self.display.is_chasing()),
            Action::Fly(..) | Action::Record | Action::Photo | Action::Quit | Action::Suspend => {}
        }
    }

    fn order(&mut self, order: Order) {
        let is_choosing =
            self.dialog == Some(Dialog::Autopilot) && matches!(order, Order::NextTarget(_));
        if !is_choosing {
            self.dialog = None;
        }
        if !matches!(order, Order::Warp(_)) {
            self.interrupt();
        }
        let news = order.obey(&mut self.helm, &mut self.flight, &self.legend);
        match (order, &mut self.logbook) {
            (Order::Mark, Some(logbook)) if news.is_some() => logbook.bookmark(&self.flight),
            (Order::Restart, Some(logbook)) => logbook.void_attempts(),
            (Order::NextTarget(_), _) => self.learn(Lesson::Target),
            (Order::Autopilot(task), _) if news.is_none() => {
                let is_away = self
                    .helm
                    .target
                    .as_ref()
                    .is_some_and(|target| !target.is_reached(&self.flight));
                is_away
                    .then_some(Lesson::Travel)
                    .into_iter()
                    .chain((task == Task::Land).then_some(Lesson::Land))
                    .for_each(|lesson| self.learn(lesson));
            }
            _ => {}
        }
        if matches!(order, Order::Autopilot(_) | Order::ReturnToMark) && news.is_none() {
            (self.map, self.is_paused) = (None, false);
            self.pilot.let_go();
        }
        self.news.post(news.unwrap_or_default());
    }

    fn gesture(&mut self, gesture: Gesture, cell: UVec2) {
        self.has_just_pointed = false;
        let at = self.display.locate(cell);
        let sign = if gesture == Gesture::WheelUp { Sign::Plus } else { Sign::Minus };
        match (gesture, &mut self.map) {
            (Gesture::Move, Some(_)) => {}
            (Gesture::Move, None) => {
                self.pilot.pointer = at.filter(|_| self.display.settings().mouse)
            }
            (Gesture::Click, Some(map)) => {
                let picked = at.and_then(|at| map.nearest_to(at));
                self.aim_at(picked);
            }
            (Gesture::Click, None) => {
                let direction = at.and_then(|at| self.display.direction(at));
                self.aim_at(
                    direction.and_then(|way| targeting::pointed_at(way, None, &self.flight)),
                );
            }
            (Gesture::WheelUp | Gesture::WheelDown, Some(map)) => map.zoom(sign == Sign::Plus),
            (Gesture::WheelUp | Gesture::WheelDown, None) => {
                self.fly(None, Axis::Throttle, sign, Stroke::Press);
                self.fly(None, Axis::Throttle, sign, Stroke::Release);
            }
        }
    }

    fn aim_at(&mut self, target: Option<Target>) {
        if target.is_some() {
            self.helm.target = target;
            self.learn(Lesson::Target);
        }
    }

    pub(super) fn toggle(&mut self, dialog: Dialog) {
        match (dialog, &mut self.logbook) {
            (Dialog::Logbook, None) => return self.news.post(NO_LOGBOOK),
            (Dialog::Logbook, Some(logbook)) => {
                logbook.learn(Lesson::Logbook);
                logbook.open();
            }
            _ => self.menu_line = 0,
        }
        self.dialog = (self.dialog != Some(dialog)).then_some(dialog);
        self.pilot.let_go();
    }

    /// Whether the host should report the mouse. Under a dialog it is left free to select text.
    pub(crate) fn wants_mouse(&self) -> bool {
        (self.settings().mouse || self.map.is_some()) && self.dialog.is_none()
    }
}
