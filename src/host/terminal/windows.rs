//! Input on Windows, whose console reports keys and their releases as events.

use std::io;
use std::time::Duration;

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use glam::UVec2;
use ratatui::layout::Size;

use super::Happening;
use crate::term::{Gesture, Input, Key, Stroke};

pub(super) struct Listener;

impl Listener {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn wait(&mut self, timeout: Duration) -> io::Result<Vec<Happening>> {
        let event = event::poll(timeout)?.then(event::read).transpose()?;
        let typed = event.as_ref().and_then(Event::as_key_press_event);
        let text = typed.and_then(|typed| typed.code.as_char()).map(Input::Text);
        let happening = match event {
            Some(Event::Key(event)) => key(event).map(Happening::Input),
            Some(Event::Mouse(event)) => mouse(event).map(Happening::Input),
            Some(Event::FocusLost) => Some(Happening::Input(Input::FocusLost)),
            Some(Event::Resize(..)) => Some(Happening::Resized),
            _ => None,
        };
        Ok(text.map(Happening::Input).into_iter().chain(happening).collect())
    }

    /// Windows has no job control, and no key asks for it.
    pub(super) fn stop_process(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn key(event: KeyEvent) -> Option<Input> {
    let key = match event.code {
        KeyCode::Char('c' | 'C') if event.modifiers.contains(KeyModifiers::CONTROL) => {
            Key::Interrupt
        }
        KeyCode::Char(glyph) => Key::Char(glyph.to_ascii_lowercase()),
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
    let stroke = match event.kind {
        KeyEventKind::Press => Stroke::Press,
        KeyEventKind::Repeat => Stroke::Repeat,
        KeyEventKind::Release => Stroke::Release,
    };
    Some(Input::Key(key, stroke))
}

fn mouse(event: MouseEvent) -> Option<Input> {
    let gesture = match event.kind {
        MouseEventKind::Down(MouseButton::Left) => Gesture::Click,
        MouseEventKind::Moved | MouseEventKind::Drag(_) => Gesture::Move,
        MouseEventKind::ScrollUp => Gesture::WheelUp,
        MouseEventKind::ScrollDown => Gesture::WheelDown,
        _ => return None,
    };
    Some(Input::Mouse(gesture, UVec2::new(event.column.into(), event.row.into())))
}

pub(super) fn size() -> Option<(Size, Option<Size>)> {
    crossterm::terminal::size().ok().map(|(columns, rows)| (Size::new(columns, rows), None))
}

/// The console always reports releases.
pub(super) fn ask_for_releases() -> io::Result<()> {
    Ok(())
}

pub(super) fn stop_releases() -> io::Result<()> {
    Ok(())
}
