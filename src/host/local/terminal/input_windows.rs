//! Reads input on Windows, whose console reports key presses and releases as events.

use std::io;
use std::time::Duration;

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use glam::UVec2;
use ratatui::layout::Size;

use super::event::TerminalEvent;
use crate::host::terminal_modes::Leftovers;
use crate::term::{Input, Key, KeyEventType, MouseAction};

pub(super) struct InputReader;

impl InputReader {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn wait(&mut self, timeout: Duration) -> io::Result<Vec<TerminalEvent>> {
        let event = event::poll(timeout)?.then(event::read).transpose()?;
        let typed = event.as_ref().and_then(Event::as_key_press_event);
        let text = typed.and_then(|typed| typed.code.as_char()).map(Input::Text);
        let translated = match event {
            Some(Event::Key(event)) => key_input(event).map(TerminalEvent::Input),
            Some(Event::Mouse(event)) => mouse_input(event).map(TerminalEvent::Input),
            Some(Event::FocusLost) => Some(TerminalEvent::Input(Input::FocusLost)),
            Some(Event::Resize(..)) => Some(TerminalEvent::Resized),
            _ => None,
        };
        Ok(text.map(TerminalEvent::Input).into_iter().chain(translated).collect())
    }

    /// Does nothing, because Windows has no job control. No key asks to suspend there.
    pub(super) fn stop_process(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn key_input(event: KeyEvent) -> Option<Input> {
    let key = match event.code {
        KeyCode::Char('c' | 'C') if event.modifiers.contains(KeyModifiers::CONTROL) => {
            Key::Interrupt
        }
        KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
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
    let event_type = match event.kind {
        KeyEventKind::Press => KeyEventType::Press,
        KeyEventKind::Repeat => KeyEventType::Repeat,
        KeyEventKind::Release => KeyEventType::Release,
    };
    Some(Input::Key(key, event_type))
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

pub(super) fn window_size() -> Option<(Size, Option<Size>)> {
    crossterm::terminal::size().ok().map(|(columns, rows)| (Size::new(columns, rows), None))
}

/// Does nothing, because the console always reports key releases.
pub(super) fn enable_key_releases() -> io::Result<()> {
    Ok(())
}

pub(super) fn disable_key_releases(_: Leftovers) -> io::Result<()> {
    Ok(())
}
