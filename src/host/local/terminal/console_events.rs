//! Turns the events of a Windows console into the game's input. It calls no system function, so it is
//! tested on every platform.
//!
//! The console reports auto-repeat as more presses, and a paste as keys that are pressed and released at once.

use std::io;
use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use glam::UVec2;

use super::event::TerminalEvent;
use crate::term::{Edit, Input, Key, KeyEventType, MouseAction, key_in_place_of};

/// Nobody presses and releases this many keys between two frames, so a batch that does is a paste.
const MIN_PASTE_KEYS: usize = 3;

/// Collects the events that come together. `next` waits for one, for at most the time that it is given.
///
/// A pasted capital comes between a press and a release of Shift. crossterm skips those, and with no time to wait it would
/// then say that nothing more has come. So there is a short wait after each release.
pub(super) fn gather(
    mut timeout: Duration,
    mut next: impl FnMut(Duration) -> io::Result<Option<Event>>,
) -> io::Result<Vec<Event>> {
    const MAX_BATCH: usize = 4096;
    const WAIT_AFTER_RELEASE: Duration = Duration::from_millis(2);
    let mut events = Vec::new();
    while events.len() < MAX_BATCH
        && let Some(event) = next(timeout)?
    {
        timeout = if event.is_key_release() { WAIT_AFTER_RELEASE } else { Duration::ZERO };
        events.push(event);
    }
    Ok(events)
}

#[derive(Default)]
pub(super) struct ConsoleDecoder {
    /// The key that would repeat: the last to be pressed, while it is still down.
    repeating: Option<Key>,
}

impl ConsoleDecoder {
    /// Decodes the events that were waiting together.
    pub(super) fn decode(&mut self, events: &[Event]) -> Vec<TerminalEvent> {
        let is_instant_keystroke = |pair: &&[Event]| {
            let keys = pair[0].as_key_press_event().zip(pair[1].as_key_release_event());
            keys.is_some_and(|(press, release)| {
                press.code == release.code && typed(&press).is_some()
            })
        };
        let is_paste = events.windows(2).filter(is_instant_keystroke).count() >= MIN_PASTE_KEYS;
        let mut decoded = Vec::new();
        for event in events {
            let inputs = match event {
                Event::Key(event) if edit(event).is_some() => [edit(event).map(Input::Edit), None],
                Event::Key(KeyEvent {
                    code: KeyCode::Enter | KeyCode::Tab,
                    kind: KeyEventKind::Press,
                    ..
                }) if is_paste => [Some(Input::Text(' ')), None],
                Event::Key(event) => {
                    let text = typed(event)
                        .filter(|_| event.kind != KeyEventKind::Release)
                        .map(Input::Text);
                    // A release always counts, so that no key sticks.
                    [
                        text,
                        self.key_input(event)
                            .filter(|_| !is_paste || event.kind == KeyEventKind::Release),
                    ]
                }
                Event::Mouse(event) => [mouse_input(*event), None],
                Event::FocusLost => [Some(Input::FocusLost), None],
                Event::Resize(..) => {
                    decoded.push(TerminalEvent::Resized);
                    continue;
                }
                Event::FocusGained | Event::Paste(_) => continue,
            };
            decoded.extend(inputs.into_iter().flatten().map(TerminalEvent::Input));
        }
        decoded
    }

    fn key_input(&mut self, event: &KeyEvent) -> Option<Input> {
        let is_release = event.kind == KeyEventKind::Release;
        let key = match event.code {
            KeyCode::Char('c' | 'C') if event.modifiers == KeyModifiers::CONTROL && !is_release => {
                Key::Interrupt
            }
            KeyCode::Char(_) if !is_release && typed(event).is_none() => return None,
            KeyCode::Char(character) if character.is_ascii() => {
                Key::Char(character.to_ascii_lowercase())
            }
            KeyCode::Char(letter) => key_in_place_of(letter)?,
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Tab => Key::Tab,
            KeyCode::BackTab => Key::BackTab,
            KeyCode::Enter => Key::Enter,
            KeyCode::Backspace => Key::Backspace,
            KeyCode::Home => Key::Home,
            KeyCode::End => Key::End,
            KeyCode::PageUp => Key::PageUp,
            KeyCode::PageDown => Key::PageDown,
            KeyCode::Esc => Key::Escape,
            _ => return None,
        };
        if is_release {
            // A character may be released as another, if Shift goes up first.
            self.repeating.take_if(|down| {
                *down == key || matches!((*down, key), (Key::Char(_), Key::Char(_)))
            });
            return Some(Input::Key(key, KeyEventType::Release));
        }
        let is_repeat = self.repeating.replace(key) == Some(key);
        Some(Input::Key(key, if is_repeat { KeyEventType::Repeat } else { KeyEventType::Press }))
    }
}

/// The character that a key types. Ctrl or Alt makes a key a shortcut, but both together are AltGr.
fn typed(event: &KeyEvent) -> Option<char> {
    let is_shortcut = event.modifiers.contains(KeyModifiers::CONTROL)
        != event.modifiers.contains(KeyModifiers::ALT);
    event.code.as_char().filter(|_| !is_shortcut)
}

fn edit(event: &KeyEvent) -> Option<Edit> {
    match (event.modifiers, event.code) {
        _ if event.kind == KeyEventKind::Release => None,
        (KeyModifiers::NONE, KeyCode::Delete) => Some(Edit::EraseRight),
        (KeyModifiers::CONTROL, KeyCode::Char(letter)) => Edit::with_ctrl(letter),
        (KeyModifiers::ALT, KeyCode::Char(letter)) => Edit::with_alt(letter),
        (KeyModifiers::CONTROL, KeyCode::Left) => Edit::by_word(Key::Left),
        (KeyModifiers::CONTROL, KeyCode::Right) => Edit::by_word(Key::Right),
        (KeyModifiers::CONTROL, KeyCode::Backspace) => Edit::by_word(Key::Backspace),
        _ => None,
    }
}

fn mouse_input(event: MouseEvent) -> Option<Input> {
    let mouse_action = match event.kind {
        MouseEventKind::Down(MouseButton::Left) => MouseAction::Click,
        MouseEventKind::Moved | MouseEventKind::Drag(_) => MouseAction::Move,
        MouseEventKind::ScrollUp => MouseAction::WheelUp,
        MouseEventKind::ScrollDown => MouseAction::WheelDown,
        _ => return None,
    };
    Some(Input::Mouse(mouse_action, UVec2::new(event.column.into(), event.row.into())))
}

#[cfg(test)]
mod tests {
    use KeyEventType::{Press, Release, Repeat};

    use super::*;

    fn event(code: KeyCode, modifiers: KeyModifiers, is_down: bool) -> Event {
        let kind = if is_down { KeyEventKind::Press } else { KeyEventKind::Release };
        Event::Key(KeyEvent::new_with_kind(code, modifiers, kind))
    }

    /// The keys that result when the events come in batches of this size.
    fn keys(events: &[Event], batch: usize) -> Vec<(Key, KeyEventType)> {
        let mut decoder = ConsoleDecoder::default();
        let key = |event| {
            if let TerminalEvent::Input(Input::Key(key, kind)) = event {
                Some((key, kind))
            } else {
                None
            }
        };
        events.chunks(batch).flat_map(|events| decoder.decode(events)).filter_map(key).collect()
    }

    #[test]
    fn a_held_key_is_one_press_and_then_repeats() {
        let events = [true, true, true, false, true]
            .map(|is_down| event(KeyCode::Left, KeyModifiers::NONE, is_down));
        assert_eq!(
            keys(&events, 1),
            [Press, Repeat, Repeat, Release, Press].map(|kind| (Key::Left, kind))
        );
        let shifted = [('?', true), ('/', false), ('?', true)]
            .map(|(glyph, is_down)| event(KeyCode::Char(glyph), KeyModifiers::NONE, is_down));
        assert_eq!(keys(&shifted, 1)[2], (Key::Char('?'), Press));
    }

    #[test]
    fn shortcuts_press_nothing_but_ctrl_c_quits_and_altgr_types() {
        let (ctrl, alt) = (KeyModifiers::CONTROL, KeyModifiers::ALT);
        let events = [('z', ctrl), ('w', alt), ('c', ctrl), ('\\', ctrl | alt)]
            .map(|(glyph, modifiers)| event(KeyCode::Char(glyph), modifiers, true));
        assert_eq!(keys(&events, 1), [(Key::Interrupt, Press), (Key::Char('\\'), Press)]);
    }

    #[test]
    fn pasted_capitals_are_gathered_past_the_shift_key_that_comes_with_each() {
        let key = |glyph, is_down| Some(event(KeyCode::Char(glyph), KeyModifiers::SHIFT, is_down));
        let mut records =
            "QUIT".chars().flat_map(|glyph| [None, key(glyph, true), key(glyph, false), None]);
        // Like crossterm, this reads on past a record that it skips only if it has time left.
        let next = |timeout: Duration| {
            Ok(if timeout.is_zero() {
                records.next().flatten()
            } else {
                records.find_map(|record| record)
            })
        };
        let events = gather(Duration::from_millis(9), next).unwrap();
        assert_eq!(
            keys(&events, events.len()),
            "quit".chars().map(|glyph| (Key::Char(glyph), Release)).collect::<Vec<_>>()
        );
    }

    #[test]
    fn a_paste_is_text_and_presses_nothing() {
        let events: Vec<Event> = "wazoo"
            .chars()
            .flat_map(|glyph| {
                [true, false]
                    .map(|is_down| event(KeyCode::Char(glyph), KeyModifiers::NONE, is_down))
            })
            .collect();
        assert!(keys(&events, events.len()).iter().all(|&(_, kind)| kind == Release));
        assert_eq!(keys(&events, 2).iter().filter(|&&(_, kind)| kind == Press).count(), 5);
        let text = |event| {
            if let TerminalEvent::Input(Input::Text(glyph)) = event { Some(glyph) } else { None }
        };
        assert_eq!(
            ConsoleDecoder::default()
                .decode(&events)
                .into_iter()
                .filter_map(text)
                .collect::<String>(),
            "wazoo"
        );
    }
}
