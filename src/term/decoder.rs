//! Bytes from a terminal to keys. `vte` finds the sequences; this gives them meanings and deadlines.

use std::time::Duration;

use glam::UVec2;
use vte::{Params, Parser, Perform};

use super::{Gesture, Input, Key, Stroke};

/// An ESC with nothing after it for this long is the Escape key.
const LONE_ESCAPE: Duration = Duration::from_millis(100);
/// A sequence that is unfinished for this long, or a paste that is silent, is forgotten.
const PATIENCE: Duration = Duration::from_millis(500);

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const CTRL_Z: u8 = 0x1a;

/// Bits of the modifiers that a sequence carries. Caps Lock and Num Lock change no meaning.
const SHIFT: u16 = 1;
const CTRL: u16 = 4;
const CAPS_LOCK: u16 = 64;
const LOCKS: u16 = CAPS_LOCK | 128;

#[derive(Default)]
pub(crate) struct Decoder {
    parser: Parser,
    reader: Reader,
    /// When the latest sequence began, or a paste last went on.
    since: Duration,
}

#[derive(Default)]
struct Reader {
    state: State,
    pasting: bool,
    inputs: Vec<Input>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Text,
    /// Only ESC has come.
    Escape,
    /// That ESC was reported as a key, but a slow link may yet deliver the rest of a sequence.
    Overdue,
    Sequence,
    /// After `ESC O`, which `vte` takes for a whole sequence.
    Keypad,
    /// So many raw bytes still belong to the last sequence.
    Trailing(u8),
}

impl Decoder {
    /// Decodes bytes that arrived at `now`. Call it with none to let deadlines pass.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Duration) -> Vec<Input> {
        let waited = now.saturating_sub(self.since);
        if self.reader.state == State::Escape && waited >= LONE_ESCAPE {
            self.reader.press(Key::Escape);
            self.reader.state = State::Overdue;
        }
        if waited >= PATIENCE && (self.reader.state != State::Text || self.reader.pasting) {
            self.reset();
        }
        for &byte in bytes {
            self.take(byte);
            if byte == ESC || self.reader.pasting {
                self.since = now;
            }
        }
        std::mem::take(&mut self.reader.inputs)
    }

    fn take(&mut self, byte: u8) {
        match (self.reader.state, byte) {
            // These two get through whatever else has gone wrong.
            (_, CTRL_C | CTRL_Z) if !self.reader.pasting => {
                self.reset();
                return self.reader.press(if byte == CTRL_C {
                    Key::Interrupt
                } else {
                    Key::Suspend
                });
            }
            (State::Trailing(left), _) => {
                return self.reader.state =
                    if left > 1 { State::Trailing(left - 1) } else { State::Text };
            }
            (State::Escape, ESC) => self.reader.press(Key::Escape),
            (_, ESC) => {
                // A new parser, so that half of a character cannot swallow the ESC.
                self.parser = Parser::new();
                self.reader.state = State::Escape;
            }
            (State::Escape, _) | (State::Overdue, b'[' | b'O') => {
                self.reader.state = State::Sequence
            }
            (State::Overdue, _) => self.reset(),
            _ => {}
        }
        self.parser.advance(&mut self.reader, &[byte]);
    }

    fn reset(&mut self) {
        self.parser = Parser::new();
        (self.reader.state, self.reader.pasting) = (State::Text, false);
    }
}

impl Reader {
    fn press(&mut self, key: Key) {
        self.report(Some(key), Stroke::Press);
    }

    fn report(&mut self, key: Option<Key>, stroke: Stroke) {
        self.inputs.extend(key.filter(|_| !self.pasting).map(|key| Input::Key(key, stroke)));
    }

    /// `CSI code ; modifiers : stroke final`, as xterm and the kitty protocol both write it.
    fn key_sequence(&mut self, params: &[&[u16]], action: char) {
        let field = |param: usize, part: usize| {
            params.get(param).and_then(|parts| parts.get(part)).copied()
        };
        let with_locks = field(1, 0).unwrap_or(1).saturating_sub(1);
        let modifiers = with_locks & !LOCKS;
        let stroke = match field(1, 1) {
            None | Some(1) => Stroke::Press,
            Some(2) => Stroke::Repeat,
            Some(3) => Stroke::Release,
            Some(_) => return,
        };
        if action == 'u' && modifiers & !SHIFT == 0 && stroke != Stroke::Release {
            self.inputs.extend(kitty_text(params[0], with_locks).map(Input::Text));
        }
        let key = match (action, params) {
            ('~', [[1 | 7], ..]) => Some(Key::Home),
            ('~', [[4 | 8], ..]) => Some(Key::End),
            ('~', [[5], ..]) => Some(Key::PageUp),
            ('~', [[6], ..]) => Some(Key::PageDown),
            ('u', [codes, ..]) => kitty_key(codes, modifiers & SHIFT != 0),
            ('Z', [[0 | 1], ..]) => Some(Key::BackTab),
            (_, [[0 | 1]] | [[0 | 1], _]) => cursor_key(action),
            _ => None,
        };
        let key = match (modifiers & !SHIFT, key) {
            (CTRL, Some(Key::Char('c'))) => Some(Key::Interrupt),
            (CTRL, Some(Key::Char('z'))) => Some(Key::Suspend),
            // A release always counts, or a key would stick when Ctrl went down in the meantime.
            (others, _) => key.filter(|_| others == 0 || stroke == Stroke::Release),
        };
        self.report(key, stroke);
    }
}

impl Perform for Reader {
    fn print(&mut self, glyph: char) {
        match self.state {
            State::Keypad if glyph.is_ascii_digit() || glyph == ';' => return,
            State::Keypad => self.report(cursor_key(glyph), Stroke::Press),
            _ => {
                let is_text = !glyph.is_control() && glyph != char::REPLACEMENT_CHARACTER;
                self.inputs.extend(is_text.then_some(Input::Text(glyph)));
                self.report(plain_key(glyph.into()), Stroke::Press);
            }
        }
        self.state = State::Text;
    }

    fn execute(&mut self, byte: u8) {
        if self.state == State::Text {
            self.report(plain_key(byte.into()), Stroke::Press);
        }
    }

    fn csi_dispatch(
        &mut self,
        params: &Params,
        intermediates: &[u8],
        overflowed: bool,
        action: char,
    ) {
        self.state = State::Text;
        let params: Vec<&[u16]> = params.iter().collect();
        match (intermediates, &params[..], action) {
            _ if overflowed => {}
            (b"?", _, 'c') => self.inputs.push(Input::Attributes),
            (b"<", &[&[button], &[column], &[row]], 'M') if !self.pasting => {
                let cell = UVec2::new(column.into(), row.into()).saturating_sub(UVec2::ONE);
                self.inputs.extend(gesture(button).map(|gesture| Input::Mouse(gesture, cell)));
            }
            ([], [[0]], 'n') => self.inputs.push(Input::Receipt),
            ([], [[0]], 'O') => self.inputs.push(Input::FocusLost),
            ([], [[bracket @ (200 | 201)]], '~') => self.pasting = *bracket == 200,
            // An old-style mouse report, and a function key of the Linux console.
            ([], [[0]], 'M') => self.state = State::Trailing(3),
            ([], [[0]], '[') => self.state = State::Trailing(1),
            ([], params, _) => self.key_sequence(params, action),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        self.state =
            if intermediates.is_empty() && byte == b'O' { State::Keypad } else { State::Text };
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        self.state = State::Text;
    }
}

fn cursor_key(letter: char) -> Option<Key> {
    match letter {
        'A' => Some(Key::Up),
        'B' => Some(Key::Down),
        'C' => Some(Key::Right),
        'D' => Some(Key::Left),
        'H' => Some(Key::Home),
        'F' => Some(Key::End),
        _ => None,
    }
}

/// What the first number of a mouse report means. Shift, Alt and Ctrl change nothing.
fn gesture(button: u16) -> Option<Gesture> {
    const MODIFIERS: u16 = 4 | 8 | 16;
    match button & !MODIFIERS {
        0 => Some(Gesture::Click),
        32..=35 => Some(Gesture::Move),
        64 => Some(Gesture::WheelUp),
        65 => Some(Gesture::WheelDown),
        _ => None,
    }
}

fn plain_key(code: u32) -> Option<Key> {
    match char::from_u32(code)? {
        '\t' => Some(Key::Tab),
        '\r' | '\n' => Some(Key::Enter),
        '\x08' | '\x7f' => Some(Key::Backspace),
        glyph @ ' '..='~' => Some(Key::Char(glyph.to_ascii_lowercase())),
        _ => None,
    }
}

/// The character that the same codes type.
fn kitty_text(codes: &[u16], modifiers: u16) -> Option<char> {
    /// The protocol numbers keys that type nothing from here on.
    const FUNCTION_KEYS: u16 = 57344;
    let code =
        *codes.get(1).filter(|&&code| code != 0 && modifiers & SHIFT != 0).or(codes.first())?;
    let glyph =
        char::from_u32(code.into()).filter(|glyph| code < FUNCTION_KEYS && !glyph.is_control())?;
    if modifiers & (SHIFT | CAPS_LOCK) == CAPS_LOCK {
        glyph.to_uppercase().next()
    } else {
        Some(glyph)
    }
}

/// The key of the kitty protocol's `unshifted : shifted : physical` codes.
fn kitty_key(codes: &[u16], shift: bool) -> Option<Key> {
    const KEYPAD_ENTER: u16 = 57414;
    const KEYPAD_LEFT: u16 = 57417;
    const KEYPAD_ARROWS: [Key; 4] = [Key::Left, Key::Right, Key::Up, Key::Down];
    let plain = |part: usize| plain_key((*codes.get(part)?).into());
    match *codes.first()? {
        9 if shift => Some(Key::BackTab),
        27 => Some(Key::Escape),
        KEYPAD_ENTER => Some(Key::Enter),
        code @ KEYPAD_LEFT.. => KEYPAD_ARROWS.get(usize::from(code - KEYPAD_LEFT)).copied(),
        // Shift makes another key of punctuation; a layout that is not Latin needs the physical key.
        _ => plain(1).filter(|_| shift).or(plain(0)).or(plain(2)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Dice;

    const fn press(key: Key) -> Option<Input> {
        Some(Input::Key(key, Stroke::Press))
    }

    const CASES: &[(&[u8], Option<Input>)] = &[
        (b"w", press(Key::Char('w'))),
        (b"W", press(Key::Char('w'))),
        (b"\t", press(Key::Tab)),
        (b"\x03", press(Key::Interrupt)),
        (b"\x1b[A", press(Key::Up)),
        (b"\x1bOD", press(Key::Left)),
        (b"\x1b[1;2C", press(Key::Right)),
        (b"\x1b[Z", press(Key::BackTab)),
        (b"\x7f", press(Key::Backspace)),
        (b"\x1b[127u", press(Key::Backspace)),
        (b"\x1b[6~", press(Key::PageDown)),
        (b"\x1bOH", press(Key::Home)),
        (b"\x1b[27u", press(Key::Escape)),
        (b"\x1b[99;5u", press(Key::Interrupt)),
        (b"\x1b[99;197u", press(Key::Interrupt)),
        (b"\x1b[47:63;2u", press(Key::Char('?'))),
        (b"\x1b[1094::119u", press(Key::Char('w'))),
        (b"\x1b[1;129:2B", Some(Input::Key(Key::Down, Stroke::Repeat))),
        (b"\x1b[119:87;2:3u", Some(Input::Key(Key::Char('w'), Stroke::Release))),
        (b"\x1b[119;5:3u", Some(Input::Key(Key::Char('w'), Stroke::Release))),
        (b"\x1b[O", Some(Input::FocusLost)),
        (b"\x1b[?62;4c", Some(Input::Attributes)),
        (b"\x1b[0n", Some(Input::Receipt)),
        (b"\x1b[?15u", None),
        (b"\x1b[57441;2u", None),
        (b"\x1b[12;40R", None),
        (b"\x1b[15~", None),
        (b"\x1b[5A", None),
        (b"\x1b[<0;10;3M", Some(Input::Mouse(Gesture::Click, UVec2::new(9, 2)))),
        (b"\x1b[<39;300;1M", Some(Input::Mouse(Gesture::Move, UVec2::new(299, 0)))),
        (b"\x1b[<65;0;0M", Some(Input::Mouse(Gesture::WheelDown, UVec2::ZERO))),
        (b"\x1b[<0;10;10m", None),
        (b"\x1b[Mwas", None),
        (b"\x1b[[A", None),
        (b"\x1bOP", None),
        (b"\x1bw", None),
        (b"\x1b]11;rgb:aaaa/dddd/ffff\x07", None),
        (b"\x1b]52;c;d2FzZA==\x1b\\", None),
        (b"\x1bP>|xterm(379) was\x1b\\", None),
        (b"\x1b_Gi=1;wasd\x1b\\", None),
        (b"\x1b[200~was pasted\r\x1b[A\x1b[201~", None),
        ("é⣿".as_bytes(), None),
        (b"\xff\xfe\x80", None),
    ];

    fn milliseconds(count: usize) -> Duration {
        Duration::from_millis(count as u64)
    }

    #[test]
    fn any_run_of_sequences_split_anywhere_means_what_its_parts_mean() {
        let mut dice = Dice::loose(1);
        for _ in 0..3000 {
            let cases: Vec<_> = (0..6).map(|_| dice.pick(CASES)).collect();
            let bytes: Vec<u8> = cases.iter().flat_map(|case| case.0).copied().collect();
            let mut decoder = Decoder::default();
            let pieces = bytes.chunks(1 + dice.below(9)).enumerate();
            let mut inputs: Vec<_> =
                pieces.flat_map(|(n, piece)| decoder.feed(piece, milliseconds(n * 10))).collect();
            inputs.extend(decoder.feed(&[], Duration::from_secs(9)));
            inputs.retain(|input| !matches!(input, Input::Text(_)));
            let expected: Vec<_> = cases.iter().filter_map(|case| case.1).collect();
            assert_eq!(inputs, expected, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn after_any_garbage_and_a_pause_keys_work_again() {
        let mut dice = Dice::loose(2);
        for _ in 0..5000 {
            let mut garbage: Vec<u8> = Vec::new();
            for _ in 0..dice.below(12) {
                let bytes = dice.pick(CASES).0;
                garbage.extend(&bytes[..dice.below(bytes.len() + 1)]);
                garbage.extend(dice.chance(0.4).then(|| dice.bits() as u8));
            }
            let mut decoder = Decoder::default();
            decoder.feed(&garbage, Duration::ZERO);
            decoder.feed(&[], PATIENCE);
            let expected =
                [Input::Text('w'), press(Key::Char('w')).unwrap(), press(Key::Up).unwrap()];
            assert_eq!(decoder.feed(b"w\x1b[A", PATIENCE), expected, "{}", garbage.escape_ascii());
        }
    }

    #[test]
    fn a_lone_escape_is_a_key_and_a_late_tail_is_never_letters() {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.feed(b"\x1b", milliseconds(0)), []);
        assert_eq!(decoder.feed(b"", milliseconds(110)), [press(Key::Escape).unwrap()]);
        assert_eq!(decoder.feed(b"[D", milliseconds(200)), [press(Key::Left).unwrap()]);
        decoder.feed(b"\x1b", milliseconds(1000));
        assert_eq!(
            decoder.feed(b"w", milliseconds(1200)),
            [press(Key::Escape).unwrap(), Input::Text('w'), press(Key::Char('w')).unwrap()]
        );
    }

    #[test]
    fn text_keeps_its_case_and_has_no_control_characters() {
        let bytes =
            "Aé\t\u{9b}\x1b[98:66;2u\x1b[98;1:3u\x1b[99;65u\x1b[100;5u\x1b[200~青\x07 x\x1b[201~";
        let text = |input| if let Input::Text(glyph) = input { Some(glyph) } else { None };
        let inputs = Decoder::default().feed(bytes.as_bytes(), Duration::ZERO);
        assert_eq!(inputs.into_iter().filter_map(text).collect::<String>(), "AéBC青 x");
    }

    #[test]
    fn ctrl_c_gets_through_an_endless_string() {
        let mut decoder = Decoder::default();
        assert_eq!(
            decoder.feed(&[b"\x1b]", &[b'w'; 100_000][..], b"\x03"].concat(), Duration::ZERO),
            [press(Key::Interrupt).unwrap()]
        );
    }
}
