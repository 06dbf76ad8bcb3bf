//! Which key does what.

use super::keyboard::{Axis, Sign};
use super::pilot::Order;
use super::settings::Setting;
use crate::term::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// A control that can be tapped or held.
    Fly(Axis, Sign),
    Order(Order),
    Picture(Setting),
    Help,
    Menu,
    Quit,
    Suspend,
}

pub(super) fn action(key: Key) -> Option<Action> {
    use Sign::{Minus, Plus};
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
        Key::Char(' ') => Action::Order(Order::Brake),
        Key::Char('x') => Action::Order(Order::Coast),
        Key::Char('c') => Action::Order(Order::Cruise),
        Key::Char('z') => Action::Order(Order::Assist),
        Key::Tab => Action::Order(Order::Target(Plus)),
        Key::BackTab => Action::Order(Order::Target(Minus)),
        Key::Enter => Action::Order(Order::Restart),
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
