//! The actions that keys can perform, and which keys are bound to each.

use strum::IntoStaticStr;

use crate::term::Key;
use crate::text::{look_up, quoted};

/// The variants' names, in kebab case, are the actions' names in the settings file, unless
/// another is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Action {
    PitchUp,
    PitchDown,
    YawLeft,
    YawRight,
    RollLeft,
    RollRight,
    ThrottleUp,
    ThrottleDown,
    SlideLeft,
    SlideRight,
    SlideUp,
    SlideDown,
    ThrottleOff,
    Brake,
    Hover,
    /// Matches the target's velocity.
    Match,
    Assist,
    FacePrograde,
    FaceRetrograde,
    FaceTarget,
    FaceLevel,
    NextTarget,
    PreviousTarget,
    /// On the map, this centres the map on the target.
    #[strum(serialize = "point")]
    TargetAhead,
    Scan,
    Go,
    /// Switches the cruise drive, to fly it by hand.
    Cruise,
    Orbit,
    Land,
    Skim,
    Reef,
    Asteroid,
    /// Marks and bookmarks the present spot.
    Mark,
    #[strum(serialize = "return")]
    ReturnToMark,
    #[strum(serialize = "faster")]
    WarpUp,
    #[strum(serialize = "slower")]
    WarpDown,
    Pause,
    Map,
    ZoomIn,
    ZoomOut,
    Camera,
    Mouse,
    Resolution,
    Glyphs,
    Color,
    /// Cycles how much of the instruments is shown.
    Hud,
    Mute,
    Logbook,
    Share,
    /// Types a line to other pilots on a server.
    Chat,
    Photo,
    Record,
    Replay,
    Help,
    /// Opens the action list, or rewinds a crash.
    Confirm,
    Menu,
    Quit,
    Suspend,
}

/// These keys cannot be rebound, so that there is always a way out.
const FIXED_KEYS: [(Action, Key); 4] = [
    (Action::Confirm, Key::Enter),
    (Action::Menu, Key::Escape),
    (Action::Quit, Key::Interrupt),
    (Action::Suspend, Key::Suspend),
];

/// Every action that can be rebound, with its default keys.
const DEFAULT_KEYS: &[(Action, &[Key])] = &[
    (Action::PitchUp, &[Key::Up]),
    (Action::PitchDown, &[Key::Down]),
    (Action::YawLeft, &[Key::Left]),
    (Action::YawRight, &[Key::Right]),
    (Action::RollLeft, &[Key::Char('q')]),
    (Action::RollRight, &[Key::Char('e')]),
    (Action::ThrottleUp, &[Key::Char('w')]),
    (Action::ThrottleDown, &[Key::Char('s')]),
    (Action::SlideLeft, &[Key::Char('a')]),
    (Action::SlideRight, &[Key::Char('d')]),
    (Action::SlideUp, &[Key::Char('r')]),
    (Action::SlideDown, &[Key::Char('f')]),
    (Action::ThrottleOff, &[Key::Char('x')]),
    (Action::Brake, &[Key::Char(' ')]),
    (Action::Hover, &[Key::Char('h')]),
    (Action::Match, &[Key::Char('b')]),
    (Action::Assist, &[Key::Char('z')]),
    (Action::FacePrograde, &[Key::Char('1')]),
    (Action::FaceRetrograde, &[Key::Char('2')]),
    (Action::FaceTarget, &[Key::Char('3')]),
    (Action::FaceLevel, &[Key::Char('4')]),
    (Action::NextTarget, &[Key::Tab]),
    (Action::PreviousTarget, &[Key::BackTab]),
    (Action::TargetAhead, &[Key::Char('t')]),
    (Action::Scan, &[Key::Char('u')]),
    (Action::Go, &[Key::Char('c')]),
    (Action::Cruise, &[Key::Char(']')]),
    (Action::Orbit, &[Key::Char('o')]),
    (Action::Land, &[Key::Char('l')]),
    (Action::Skim, &[Key::Char('5')]),
    (Action::Reef, &[Key::Char('6')]),
    (Action::Asteroid, &[Key::Char('7')]),
    (Action::Mark, &[Key::Char('n')]),
    (Action::ReturnToMark, &[Key::Char('8')]),
    (Action::WarpUp, &[Key::Char('.'), Key::Char('>')]),
    (Action::WarpDown, &[Key::Char(','), Key::Char('<')]),
    (Action::Pause, &[Key::Char('p')]),
    (Action::Map, &[Key::Char('m')]),
    (Action::ZoomIn, &[Key::Char('+'), Key::Char('=')]),
    (Action::ZoomOut, &[Key::Char('-'), Key::Char('_')]),
    (Action::Camera, &[Key::Char('i')]),
    (Action::Mouse, &[Key::Char('j')]),
    (Action::Resolution, &[Key::Char('v')]),
    (Action::Glyphs, &[Key::Char('g')]),
    (Action::Color, &[Key::Char('k')]),
    (Action::Hud, &[Key::Char('\\')]),
    (Action::Mute, &[Key::Char('0')]),
    (Action::Logbook, &[Key::Char('9')]),
    (Action::Share, &[Key::Char('/')]),
    (Action::Chat, &[Key::Char('\'')]),
    (Action::Photo, &[Key::Char(';')]),
    (Action::Record, &[Key::Char('y')]),
    (Action::Replay, &[Key::Backspace]),
    (Action::Help, &[Key::Char('?')]),
];

/// The changes that let a keyboard with no arrow keys steer.
const LETTER_LAYOUT: &[(Action, &[Key])] = &[
    (Action::PitchUp, &[Key::Char('i'), Key::Up]),
    (Action::PitchDown, &[Key::Char('k'), Key::Down]),
    (Action::YawLeft, &[Key::Char('j'), Key::Left]),
    (Action::YawRight, &[Key::Char('l'), Key::Right]),
    (Action::Land, &[Key::Char('\'')]),
    (Action::Camera, &[Key::Char('[')]),
    (Action::Color, &[Key::Char('`')]),
    (Action::Mouse, &[Key::Char(':')]),
    (Action::Chat, &[Key::Char('"')]),
];

/// What came of giving a key to an action.
pub(crate) enum Rebinding {
    Done,
    /// The key was taken from this other action.
    TakenFrom(Action),
    /// The key is one of those that cannot be rebound.
    Refused,
}

/// An action that the player has not rebound keeps those of its default keys that are still free.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeyBindings {
    rebound: Vec<(Action, Vec<Key>)>,
}

impl Action {
    /// The four actions that point the nose.
    pub(crate) const STEER: [Self; 4] =
        [Self::PitchUp, Self::PitchDown, Self::YawLeft, Self::YawRight];

    pub(crate) fn rebindable() -> impl ExactSizeIterator<Item = Self> {
        DEFAULT_KEYS.iter().map(|&(action, _)| action)
    }

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

impl KeyBindings {
    pub(crate) fn letter_layout() -> Self {
        Self {
            rebound: LETTER_LAYOUT.iter().map(|&(action, keys)| (action, keys.to_vec())).collect(),
        }
    }

    /// Makes `key` the action's only key. An action whose first key this was gets this one's old key
    /// in its place, since its other keys may be ones that the keyboard lacks.
    pub(crate) fn rebind(&mut self, action: Action, key: Key) -> Rebinding {
        if fixed_action(key).is_some() {
            return Rebinding::Refused;
        }
        let other = self.action(key).filter(|&other| other != action);
        if let Some(other) = other {
            let mut keys = self.keys(other);
            let replacement = self.keys(action).first().copied().filter(|_| keys[0] == key);
            keys.retain(|&own| own != key);
            self.set_keys(other, replacement.into_iter().chain(keys).collect());
        }
        self.set_keys(action, vec![key]);
        other.map_or(Rebinding::Done, Rebinding::TakenFrom)
    }

    fn set_keys(&mut self, action: Action, keys: Vec<Key>) {
        self.rebound.retain(|&(other, _)| other != action);
        if !DEFAULT_KEYS.contains(&(action, &keys)) {
            self.rebound.push((action, keys));
        }
    }

    /// The name of every action that the player has rebound, with its keys.
    pub(super) fn rebound(&self) -> impl Iterator<Item = (&'static str, &[Key])> {
        self.rebound.iter().map(|(action, keys)| (action.name(), &keys[..]))
    }

    /// Binds an action to keys. Both are given by their names in the settings file.
    pub(super) fn bind(&mut self, action: &str, keys: &[String]) -> Result<(), String> {
        let actions: Vec<_> = Action::rebindable().map(|action| (action.name(), action)).collect();
        let action = look_up("action", action, &actions)?;
        let keys: Vec<Key> = keys.iter().map(|name| parse_key(name)).collect::<Result<_, _>>()?;
        for &key in &keys {
            if fixed_action(key).is_some() {
                return Err(format!("{key} cannot be rebound; choose another key"));
            }
            if let Some(other) = self.rebound_action(key) {
                let (other, action) = (other.name(), action.name());
                return Err(format!("{key} is given to both {other} and {action}; choose one"));
            }
        }
        self.rebound.push((action, keys));
        Ok(())
    }

    pub(crate) fn action(&self, key: Key) -> Option<Action> {
        let default = DEFAULT_KEYS.iter().find(|(_, keys)| keys.contains(&key));
        let default = default
            .map(|&(action, _)| action)
            .filter(|&action| self.rebound_keys(action).is_none());
        fixed_action(key).or(self.rebound_action(key)).or(default)
    }

    /// The name of every action that can be rebound, with its keys.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&'static str, Vec<Key>)> {
        Action::rebindable().map(|action| (action.name(), self.keys(action)))
    }

    /// The text that tells the player what to press for these actions: the first key of each.
    pub(crate) fn label(&self, actions: &[Action]) -> String {
        let keys: Vec<_> =
            actions.iter().map(|&action| self.keys(action).first().copied()).collect();
        if keys == [Key::Up, Key::Down, Key::Left, Key::Right].map(Some) {
            return "arrows".into();
        }
        let names: Vec<_> =
            keys.iter().map(|key| key.map_or("none".into(), |key| key.to_string())).collect();
        names.join(" ")
    }

    /// The characters that are bound to an action.
    pub(crate) fn characters(&self, action: Action) -> Vec<char> {
        let character = |key| if let Key::Char(glyph) = key { Some(glyph) } else { None };
        self.keys(action).into_iter().filter_map(character).collect()
    }

    fn keys(&self, action: Action) -> Vec<Key> {
        if let Some(keys) = self.rebound_keys(action) {
            return keys.to_vec();
        }
        let fixed = FIXED_KEYS.iter().filter(|(other, _)| *other == action).map(|(_, key)| key);
        let defaults =
            DEFAULT_KEYS.iter().filter(|(other, _)| *other == action).flat_map(|(_, keys)| *keys);
        fixed.chain(defaults).copied().filter(|&key| self.rebound_action(key).is_none()).collect()
    }

    fn rebound_keys(&self, action: Action) -> Option<&[Key]> {
        self.rebound.iter().find(|(other, _)| *other == action).map(|(_, keys)| &keys[..])
    }

    fn rebound_action(&self, key: Key) -> Option<Action> {
        self.rebound.iter().find(|(_, keys)| keys.contains(&key)).map(|&(action, _)| action)
    }
}

fn fixed_action(key: Key) -> Option<Action> {
    FIXED_KEYS.into_iter().find(|&(_, fixed)| fixed == key).map(|(action, _)| action)
}

fn parse_key(name: &str) -> Result<Key, String> {
    let named = Key::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    match (named, name.as_bytes()) {
        (Some((_, key)), _) => Ok(key),
        (None, &[byte @ b' '..=b'~']) => Ok(Key::Char(byte.to_ascii_lowercase().into())),
        _ => {
            let is_free = |(_, key): &(&str, Key)| fixed_action(*key).is_none();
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
