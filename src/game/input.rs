//! What a game does with a key or the mouse, which depends on what is open.

use glam::{UVec2, Vec2};

use super::bindings::{self, Action};
use super::keyboard::{Axis, Sign};
use super::order::Order;
use super::{Game, Request, targeting};
use crate::flight::{Status, Target};
use crate::term::{Gesture, Input, Key, Stroke};
use crate::ui::{Dialog, Map};

impl Game {
    pub(crate) fn input(&mut self, input: Input) -> Option<Request> {
        match input {
            Input::Key(key, stroke) => return self.stroke(key, stroke),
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
        let action = bindings::action(key)?;
        match (action, stroke) {
            (Action::Fly(axis, sign), _) => self.fly(axis, sign, stroke),
            (_, Stroke::Release) => return None,
            (Action::Quit, _) => return Some(Request::Quit),
            (Action::Suspend, _) => return Some(Request::Suspend),
            (Action::Record, Stroke::Press) => return Some(Request::Record),
            (_, Stroke::Press) | (Action::Zoom(_), _) => self.act(action),
            (_, Stroke::Repeat) => {}
        }
        self.has_just_pointed = action == Action::Point;
        None
    }

    fn fly(&mut self, axis: Axis, sign: Sign, stroke: Stroke) {
        if stroke == Stroke::Press {
            self.dialog.take_if(|dialog| *dialog != Dialog::Menu);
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
                self.pilot.work(axis, sign, stroke, &self.helm);
            }
        }
    }

    fn act(&mut self, action: Action) {
        let is_wrecked = matches!(self.flight.status(), Status::Crashed(..));
        match action {
            Action::Help => self.toggle(Dialog::Controls),
            Action::Menu if self.dialog.is_none() && self.map.is_some() => self.map = None,
            Action::Menu => self.toggle(self.dialog.unwrap_or(Dialog::Menu)),
            Action::Picture(setting) => self.news.post(self.display.cycle(setting)),
            _ if self.dialog == Some(Dialog::Menu) => {}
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
            Action::Mouse => {
                self.steer_by_mouse(!self.is_mouse_steering);
                self.news.post(if self.is_mouse_steering {
                    "Mouse steering on"
                } else {
                    "Mouse steering off"
                });
            }
            Action::Fly(..) | Action::Record | Action::Quit | Action::Suspend => {}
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
        let news = order.obey(&mut self.helm, &mut self.flight);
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
            (Gesture::Move, None) => self.pilot.pointer = at.filter(|_| self.is_mouse_steering),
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
                self.fly(Axis::Throttle, sign, Stroke::Press);
                self.fly(Axis::Throttle, sign, Stroke::Release);
            }
        }
    }

    fn aim_at(&mut self, target: Option<Target>) {
        self.helm.target = target.or(self.helm.target.take());
    }

    fn toggle(&mut self, dialog: Dialog) {
        self.dialog = (self.dialog != Some(dialog)).then_some(dialog);
        self.pilot.let_go();
    }

    pub(crate) fn steer_by_mouse(&mut self, is_on: bool) {
        (self.is_mouse_steering, self.pilot.pointer) = (is_on, None);
    }

    /// Whether the host should report the mouse.
    pub(crate) fn wants_mouse(&self) -> bool {
        self.is_mouse_steering || self.map.is_some()
    }
}
