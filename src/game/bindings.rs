//! Which key does what.

use super::helm::Keep;
use super::keyboard::{Axis, Sign};
use super::order::Order;
use super::settings::Setting;
use crate::flight::{Hold, Task};
use crate::term::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// A control that can be tapped or held.
    Fly(Axis, Sign),
    Order(Order),
    /// Targets what the nose points at.
    Point,
    Picture(Setting),
    Camera,
    Mouse,
    Record,
    Map,
    Zoom(Sign),
    /// Whatever the moment calls for: flying again, centring the map, or the autopilot's list.
    Confirm,
    Pause,
    Help,
    Menu,
    Quit,
    Suspend,
}

pub(super) fn action(key: Key) -> Option<Action> {
    use Sign::{Minus, Plus};
    let autopilot = |task| Action::Order(Order::Autopilot(task));
    Some(match key {
        Key::Up => Action::Fly(Axis::Pitch, Plus),
        Key::Down => Action::Fly(Axis::Pitch, Minus),
        Key::Left => Action::Fly(Axis::Yaw, Plus),
        Key::Right => Action::Fly(Axis::Yaw, Minus),
        Key::Char('q') => Action::Fly(Axis::Roll, Plus),
        Key::Char('e') => Action::Fly(Axis::Roll, Minus),
        Key::Char('w') => Action::Fly(Axis::Throttle, Plus),
        Key::Char('s') => Action::Fly(Axis::Throttle, Minus),
        Key::Char('d') => Action::Fly(Axis::Sway, Plus),
        Key::Char('a') => Action::Fly(Axis::Sway, Minus),
        Key::Char('r') => Action::Fly(Axis::Heave, Plus),
        Key::Char('f') => Action::Fly(Axis::Heave, Minus),

        Key::Char(' ') => Action::Order(Order::Keep(Keep::Brake)),
        Key::Char('h') => Action::Order(Order::Keep(Keep::Hover)),
        Key::Char('b') => Action::Order(Order::Keep(Keep::Match)),
        Key::Char('x') => Action::Order(Order::Coast),
        Key::Char('z') => Action::Order(Order::Assist),
        Key::Char('1') => Action::Order(Order::Hold(Hold::Prograde)),
        Key::Char('2') => Action::Order(Order::Hold(Hold::Retrograde)),
        Key::Char('3') => Action::Order(Order::Hold(Hold::Target)),
        Key::Char('4') => Action::Order(Order::Hold(Hold::Level)),

        Key::Tab => Action::Order(Order::NextTarget(Plus)),
        Key::BackTab => Action::Order(Order::NextTarget(Minus)),
        Key::Char('t') => Action::Point,
        Key::Char('c') => autopilot(Task::Go),
        Key::Char('o') => autopilot(Task::Orbit),
        Key::Char('l') => autopilot(Task::Land),
        Key::Char('5') => autopilot(Task::Skim(f64::INFINITY)),
        Key::Char('6') => autopilot(Task::Reef),
        Key::Char('7') => autopilot(Task::Asteroid),
        Key::Char('8') => Action::Order(Order::ReturnToMark),
        Key::Char('n') => Action::Order(Order::Mark),
        Key::Enter => Action::Confirm,

        Key::Char('.' | '>') => Action::Order(Order::Warp(Plus)),
        Key::Char(',' | '<') => Action::Order(Order::Warp(Minus)),
        Key::Char('p') => Action::Pause,
        Key::Char('m') => Action::Map,
        Key::Char('+' | '=') => Action::Zoom(Plus),
        Key::Char('-' | '_') => Action::Zoom(Minus),
        Key::Char('i') => Action::Camera,
        Key::Char('j') => Action::Mouse,
        Key::Char('y') => Action::Record,
        Key::Char('v') => Action::Picture(Setting::Resolution),
        Key::Char('g') => Action::Picture(Setting::Glyphs),
        Key::Char('k') => Action::Picture(Setting::Colors),
        Key::Char('?') => Action::Help,
        Key::Escape => Action::Menu,
        Key::Interrupt => Action::Quit,
        Key::Suspend => Action::Suspend,
        Key::Char(_) => return None,
    })
}
