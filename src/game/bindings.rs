//! Which key does what.

use super::helm::Keep;
use super::keyboard::{Axis, Sign};
use super::order::Order;
use super::settings::Setting;
use super::spelling::{look_up, quoted};
use crate::flight::{Hold, Task};
use crate::term::Key;
use crate::ui::Legend;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// A control that can be tapped or held.
    Fly(Axis, Sign),
    Order(Order),
    /// Targets what the nose points at.
    Point,
    /// Moves a setting on to its next value.
    Step(Setting),
    Camera,
    Scan,
    Logbook,
    Share,
    Photo,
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

/// What no setting can change, so that there is always a way out.
const FIXED: [(Key, Action); 4] = [
    (Key::Enter, Action::Confirm),
    (Key::Escape, Action::Menu),
    (Key::Interrupt, Action::Quit),
    (Key::Suspend, Action::Suspend),
];

/// The rest: each one's name in the settings file, and its usual keys.
const ACTIONS: [(&str, Action, &[Key]); 50] = {
    use Action::{Fly, Step, Zoom};
    use Key::Char;
    use Sign::{Minus, Plus};
    const fn order(order: Order) -> Action {
        Action::Order(order)
    }
    [
        ("pitch-up", Fly(Axis::Pitch, Plus), &[Key::Up]),
        ("pitch-down", Fly(Axis::Pitch, Minus), &[Key::Down]),
        ("yaw-left", Fly(Axis::Yaw, Plus), &[Key::Left]),
        ("yaw-right", Fly(Axis::Yaw, Minus), &[Key::Right]),
        ("roll-left", Fly(Axis::Roll, Plus), &[Char('q')]),
        ("roll-right", Fly(Axis::Roll, Minus), &[Char('e')]),
        ("throttle-up", Fly(Axis::Throttle, Plus), &[Char('w')]),
        ("throttle-down", Fly(Axis::Throttle, Minus), &[Char('s')]),
        ("slide-left", Fly(Axis::Sway, Minus), &[Char('a')]),
        ("slide-right", Fly(Axis::Sway, Plus), &[Char('d')]),
        ("slide-up", Fly(Axis::Heave, Plus), &[Char('r')]),
        ("slide-down", Fly(Axis::Heave, Minus), &[Char('f')]),
        ("throttle-off", order(Order::Coast), &[Char('x')]),
        ("brake", order(Order::Keep(Keep::Brake)), &[Char(' ')]),
        ("hover", order(Order::Keep(Keep::Hover)), &[Char('h')]),
        ("match", order(Order::Keep(Keep::Match)), &[Char('b')]),
        ("assist", order(Order::Assist), &[Char('z')]),
        ("face-prograde", order(Order::Hold(Hold::Prograde)), &[Char('1')]),
        ("face-retrograde", order(Order::Hold(Hold::Retrograde)), &[Char('2')]),
        ("face-target", order(Order::Hold(Hold::Target)), &[Char('3')]),
        ("face-level", order(Order::Hold(Hold::Level)), &[Char('4')]),
        ("next-target", order(Order::NextTarget(Plus)), &[Key::Tab]),
        ("previous-target", order(Order::NextTarget(Minus)), &[Key::BackTab]),
        ("point", Action::Point, &[Char('t')]),
        ("scan", Action::Scan, &[Char('u')]),
        ("go", order(Order::Autopilot(Task::Go)), &[Char('c')]),
        ("orbit", order(Order::Autopilot(Task::Orbit)), &[Char('o')]),
        ("land", order(Order::Autopilot(Task::Land)), &[Char('l')]),
        ("skim", order(Order::Autopilot(Task::ENDLESS_SKIM)), &[Char('5')]),
        ("reef", order(Order::Autopilot(Task::Reef)), &[Char('6')]),
        ("asteroid", order(Order::Autopilot(Task::Asteroid)), &[Char('7')]),
        ("mark", order(Order::Mark), &[Char('n')]),
        ("return", order(Order::ReturnToMark), &[Char('8')]),
        ("faster", order(Order::Warp(Plus)), &[Char('.'), Char('>')]),
        ("slower", order(Order::Warp(Minus)), &[Char(','), Char('<')]),
        ("pause", Action::Pause, &[Char('p')]),
        ("map", Action::Map, &[Char('m')]),
        ("zoom-in", Zoom(Plus), &[Char('+'), Char('=')]),
        ("zoom-out", Zoom(Minus), &[Char('-'), Char('_')]),
        ("camera", Action::Camera, &[Char('i')]),
        ("mouse", Step(Setting::Mouse), &[Char('j')]),
        ("resolution", Step(Setting::Resolution), &[Char('v')]),
        ("glyphs", Step(Setting::Glyphs), &[Char('g')]),
        ("color", Step(Setting::Color), &[Char('k')]),
        ("mute", Step(Setting::Mute), &[Char('0')]),
        ("logbook", Action::Logbook, &[Char('9')]),
        ("share", Action::Share, &[Char('/')]),
        ("photo", Action::Photo, &[Char(';')]),
        ("record", Action::Record, &[Char('y')]),
        ("help", Action::Help, &[Char('?')]),
    ]
};

/// The keys that the player has chosen for some actions. The other actions keep what is left of theirs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bindings {
    chosen: Vec<(&'static str, Vec<Key>)>,
}

impl Bindings {
    pub(super) fn bind(&mut self, action: &str, keys: &[String]) -> Result<(), String> {
        let action = look_up("action", action, &ACTIONS.map(|(name, ..)| (name, name)))?;
        let keys: Vec<Key> = keys.iter().map(|name| key(name)).collect::<Result<_, _>>()?;
        for key in &keys {
            if FIXED.iter().any(|(fixed, _)| fixed == key) {
                return Err(format!("{key} cannot be rebound; choose another key"));
            }
            if let Some(other) = self.chooser_of(*key) {
                return Err(format!("{key} is given to both {other} and {action}; choose one"));
            }
        }
        self.chosen.push((action, keys));
        Ok(())
    }

    pub(super) fn action(&self, key: Key) -> Option<Action> {
        let fixed = FIXED.into_iter().find(|&(fixed, _)| fixed == key).map(|(_, action)| action);
        let is_its =
            |&(name, _, usual): &(&str, Action, &[Key])| self.keys(name, usual).contains(&key);
        fixed.or_else(|| ACTIONS.into_iter().find(is_its).map(|(_, action, _)| action))
    }

    /// Every action's name, with its keys.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&'static str, Vec<Key>)> {
        ACTIONS.into_iter().map(|(name, _, usual)| (name, self.keys(name, usual)))
    }

    pub(super) fn legend(&self) -> Legend {
        let swaps = ACTIONS.into_iter().map(|(name, _, usual)| {
            (usual[0].to_string(), self.keys(name, usual).first().map(Key::to_string))
        });
        swaps.collect()
    }

    fn keys(&self, action: &str, usual: &[Key]) -> Vec<Key> {
        match self.chosen.iter().find(|(name, _)| *name == action) {
            Some((_, keys)) => keys.clone(),
            None => usual.iter().copied().filter(|&key| self.chooser_of(key).is_none()).collect(),
        }
    }

    fn chooser_of(&self, key: Key) -> Option<&'static str> {
        self.chosen.iter().find(|(_, keys)| keys.contains(&key)).map(|(name, _)| *name)
    }
}

fn key(name: &str) -> Result<Key, String> {
    let named = Key::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    match (named, name.as_bytes()) {
        (Some((_, key)), _) => Ok(key),
        (None, &[byte @ b' '..=b'~']) => Ok(Key::Char(byte.to_ascii_lowercase().into())),
        _ => {
            let is_free = |(_, key): &(&str, Key)| FIXED.iter().all(|(fixed, _)| fixed != key);
            let names: Vec<&str> =
                Key::NAMED.into_iter().filter(is_free).map(|(name, _)| name).collect();
            Err(format!(
                "{} is not a key; use an ASCII character, or one of {}",
                quoted(name),
                names.join(", ")
            ))
        }
    }
}
