//! Decodes the bytes from a terminal into input events.
//!
//! `vte` finds the escape sequences. This module interprets them, and times out those that are
//! incomplete.

use std::time::Duration;

use glam::UVec2;
use vte::{Params, Parser, Perform};

use super::key_positions::press_of_foreign;
use super::{Edit, Input, Key, KeyEventType, MouseAction, Reply};

/// An ESC with nothing after it for this long is the Escape key.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(100);
/// An unfinished sequence, or a paste that has stopped arriving, is abandoned after this long.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(500);
/// A paste is still arriving if this many characters come at once. Typed keys and acks never do.
const MIN_PASTE_BURST: usize = 8;

const ESC: u8 = 0x1b;
const BACKSPACE: u8 = 0x7f;
const CTRL_C: u8 = 0x03;
const CTRL_Z: u8 = 0x1a;
/// A control character is this much less than its small letter.
const CTRL_OFFSET: u8 = 0x60;
/// The kitty protocol's code for the keypad's Delete key.
const KEYPAD_DELETE: u16 = 57426;

/// The modifier bits in a key sequence. Caps Lock and Num Lock do not change which key is meant.
const SHIFT: u16 = 1;
const ALT: u16 = 2;
const CTRL: u16 = 4;
const CAPS_LOCK: u16 = 64;
const NUM_LOCK: u16 = 128;
const LOCKS: u16 = CAPS_LOCK | NUM_LOCK;

#[derive(Default)]
pub(crate) struct InputDecoder {
    parser: Parser,
    handler: SequenceHandler,
    /// The control string that is arriving. `vte` drops the text of some kinds, so it is kept here.
    control_string: Option<Vec<u8>>,
    /// When the latest sequence began.
    timeout_start: Duration,
    /// When the present paste was last seen to be arriving.
    paste_seen: Duration,
}

/// Receives the parser's callbacks, and collects the input events that they produce.
#[derive(Default)]
struct SequenceHandler {
    state: DecoderState,
    pasting: bool,
    /// Whether the terminal is known to send its arrow keys as `CSI` sequences. Any that come as `SS3`
    /// are then turns of the wheel.
    has_csi_arrows: bool,
    /// The code of the last key that typed another character than its own, and the key that it then stood for.
    composing: Option<(u16, Option<Key>)>,
    inputs: Vec<Input>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum DecoderState {
    #[default]
    Text,
    /// An ESC has arrived, with nothing after it yet.
    Escape,
    /// A lone ESC was reported as a key, but a slow link may still deliver the rest of a sequence.
    EscapeReported,
    Sequence,
    /// `ESC O` (SS3) has arrived. `vte` treats it as a whole sequence, but a key's letter follows.
    SingleShift,
    /// This many more raw bytes belong to the last sequence, and are skipped.
    Trailing(u8),
}

impl InputDecoder {
    /// Decodes bytes that arrived at `now`. Call this with no bytes to let timeouts expire.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Duration) -> Vec<Input> {
        let waited = now.saturating_sub(self.timeout_start);
        if self.handler.state == DecoderState::Escape && waited >= ESCAPE_TIMEOUT {
            self.handler.press(Key::Escape);
            self.handler.state = DecoderState::EscapeReported;
        }
        if waited >= SEQUENCE_TIMEOUT && self.handler.state != DecoderState::Text {
            self.reset();
        }
        // The end of a paste can be lost. A Ctrl-C that comes by itself was typed.
        self.handler.pasting &= now < self.paste_seen + SEQUENCE_TIMEOUT && bytes != [CTRL_C];
        let was_pasting = self.handler.pasting;
        for &byte in bytes {
            self.feed_byte(byte);
            if byte == ESC {
                self.timeout_start = now;
            }
        }
        let characters =
            self.handler.inputs.iter().filter(|input| matches!(input, Input::Text(_))).count();
        if !was_pasting || characters >= MIN_PASTE_BURST {
            self.paste_seen = now;
        }
        std::mem::take(&mut self.handler.inputs)
    }

    /// Collects the control strings that start with `ESC P` or `ESC _`, which are replies to queries.
    fn watch_control_strings(&mut self, byte: u8) {
        const MAX_REPLY_BYTES: usize = 128;
        match (&mut self.control_string, byte) {
            (None, b'P' | b'_') if self.handler.state == DecoderState::Escape => {
                self.control_string = Some(vec![byte])
            }
            (None, _) => {}
            (Some(text), ESC) => {
                let reply = Reply::from_control_string(&String::from_utf8_lossy(text));
                // A terminal that gives its name also obeys the request for `CSI` arrows.
                self.handler.has_csi_arrows |= matches!(reply, Some(Reply::Name(_)));
                self.handler.inputs.extend(reply.map(Input::Reply));
                self.control_string = None;
            }
            (Some(text), _) => text.extend((text.len() < MAX_REPLY_BYTES).then_some(byte)),
        }
    }

    fn feed_byte(&mut self, byte: u8) {
        self.watch_control_strings(byte);
        match (self.handler.state, byte) {
            // Ctrl-C and Ctrl-Z must work in any parser state.
            (_, CTRL_C | CTRL_Z) if !self.handler.pasting => {
                self.reset();
                return self.handler.press(if byte == CTRL_C {
                    Key::Interrupt
                } else {
                    Key::Suspend
                });
            }
            (DecoderState::Trailing(remaining), _) => {
                return self.handler.state = if remaining > 1 {
                    DecoderState::Trailing(remaining - 1)
                } else {
                    DecoderState::Text
                };
            }
            (DecoderState::Escape, BACKSPACE) => {
                self.reset();
                return self.handler.edit(Edit::by_word(Key::Backspace));
            }
            (DecoderState::Escape, ESC) => self.handler.press(Key::Escape),
            (_, ESC) => {
                // Restart the parser, so that an incomplete UTF-8 character cannot swallow the ESC.
                self.parser = Parser::new();
                self.handler.state = DecoderState::Escape;
            }
            (DecoderState::Escape, _) | (DecoderState::EscapeReported, b'[' | b'O') => {
                self.handler.state = DecoderState::Sequence
            }
            (DecoderState::EscapeReported, _) => self.reset(),
            _ => {}
        }
        self.parser.advance(&mut self.handler, &[byte]);
    }

    fn reset(&mut self) {
        (self.parser, self.control_string) = (Parser::new(), None);
        self.handler.state = DecoderState::Text;
    }
}

impl SequenceHandler {
    fn press(&mut self, key: Key) {
        self.report(Some(key), KeyEventType::Press);
    }

    fn reply(&mut self, reply: Reply) {
        self.inputs.push(Input::Reply(reply));
    }

    fn report(&mut self, key: Option<Key>, event_type: KeyEventType) {
        self.inputs.extend(key.filter(|_| !self.pasting).map(|key| Input::Key(key, event_type)));
    }

    fn edit(&mut self, edit: Option<Edit>) {
        self.inputs.extend(edit.filter(|_| !self.pasting).map(Input::Edit));
    }

    /// A key has typed something else than its own character, with AltGr or after a dead key. It counts as what it typed.
    fn on_composed(&mut self, code: u16, text: &str, event_type: KeyEventType) {
        let key = text.parse::<char>().ok().and_then(|glyph| plain_key(glyph.into()));
        self.inputs.extend(text.chars().map(Input::Text));
        self.report(key, event_type);
        self.composing = Some((code, key));
    }

    /// Interprets `CSI code ; modifiers : event-type ; text final`, the form that both xterm and the kitty
    /// keyboard protocol use.
    fn key_sequence(&mut self, params: &[&[u16]], action: char) {
        let field = |param: usize, part: usize| {
            params.get(param).and_then(|parts| parts.get(part)).copied()
        };
        let with_locks = field(1, 0).unwrap_or(1).saturating_sub(1);
        let modifiers = with_locks & !LOCKS;
        let event_type = match field(1, 1) {
            None | Some(1) => KeyEventType::Press,
            Some(2) => KeyEventType::Repeat,
            Some(3) => KeyEventType::Release,
            Some(_) => return,
        };
        self.has_csi_arrows |= matches!(action, 'A'..='D' | 'u');
        if action == 'u' {
            let (own, typed) = (kitty_text(params[0], with_locks), typed_text(params.get(2)));
            let is_own = |text: &str| {
                own.is_some_and(|own| own.to_lowercase().eq(text.to_lowercase().chars()))
            };
            if !typed.is_empty() && !is_own(&typed) {
                return self.on_composed(params[0][0], &typed, event_type);
            }
            if event_type == KeyEventType::Release {
                if let Some((_, key)) = self.composing.take_if(|(code, _)| *code == params[0][0]) {
                    return self.report(key, event_type);
                }
            } else if modifiers & !SHIFT == 0 {
                self.inputs.extend(typed.chars().next().or(own).map(Input::Text));
            }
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
        if event_type != KeyEventType::Release {
            let is_delete =
                matches!((action, params), ('~', [[3], ..]) | ('u', [[KEYPAD_DELETE, ..], ..]));
            self.edit(match (modifiers & !SHIFT, key) {
                (0, None) if is_delete => Some(Edit::EraseRight),
                (CTRL, Some(Key::Char(letter))) => Edit::with_ctrl(letter),
                (ALT, Some(Key::Char(letter))) => Edit::with_alt(letter),
                (CTRL | ALT, Some(key)) => Edit::by_word(key),
                _ => None,
            });
        }
        let key = match (modifiers & !SHIFT, key) {
            (CTRL, Some(Key::Char('c'))) => Some(Key::Interrupt),
            (CTRL, Some(Key::Char('z'))) => Some(Key::Suspend),
            // A release always counts. Otherwise a key would stick if Ctrl went down while it was
            // held.
            (others, _) => key.filter(|_| others == 0 || event_type == KeyEventType::Release),
        };
        self.report(key, event_type);
    }
}

impl Perform for SequenceHandler {
    fn print(&mut self, glyph: char) {
        match self.state {
            DecoderState::SingleShift if glyph.is_ascii_digit() || glyph == ';' => return,
            DecoderState::SingleShift => {
                let is_wheel = self.has_csi_arrows && matches!(glyph, 'A'..='D');
                self.report(
                    cursor_key(glyph).filter(|_| !is_wheel).or(application_keypad(glyph)),
                    KeyEventType::Press,
                )
            }
            _ => {
                let is_text = !glyph.is_control() && glyph != char::REPLACEMENT_CHARACTER;
                self.inputs.extend(is_text.then_some(Input::Text(glyph)));
                self.report(plain_key(glyph.into()), KeyEventType::Press);
                self.inputs.extend(press_of_foreign(glyph).filter(|_| !self.pasting));
            }
        }
        self.state = DecoderState::Text;
    }

    fn execute(&mut self, byte: u8) {
        if self.state != DecoderState::Text {
            return;
        }
        if self.pasting && char::from(byte).is_whitespace() {
            self.inputs.push(Input::Text(' '));
        }
        self.report(plain_key(byte.into()), KeyEventType::Press);
        self.edit(Edit::with_ctrl(byte.wrapping_add(CTRL_OFFSET).into()));
    }

    fn csi_dispatch(
        &mut self,
        params: &Params,
        intermediates: &[u8],
        overflowed: bool,
        action: char,
    ) {
        self.state = DecoderState::Text;
        let params: Vec<&[u16]> = params.iter().collect();
        match (intermediates, &params[..], action) {
            _ if overflowed => {}
            (b"?", features, 'c') => {
                let has_sixel = features.iter().skip(1).any(|feature| feature == &[4]);
                self.reply(Reply::Attributes { has_sixel });
            }
            (b">", &[&[model], &[version], ..], 'c') => {
                self.reply(Reply::SecondaryAttributes { model, version })
            }
            (b"?", _, 'u') => self.reply(Reply::KittyKeyboard),
            (b"?", &[[1], [0], &[colors]], 'S') => self.reply(Reply::SixelColors(colors)),
            ([], &[[6], &[height], &[width]], 't') => {
                self.reply(Reply::CellSize(UVec2::new(width.into(), height.into())))
            }
            (b"<", &[&[button], &[column], &[row]], 'M') if !self.pasting => {
                let cell = UVec2::new(column.into(), row.into()).saturating_sub(UVec2::ONE);
                self.inputs.extend(
                    mouse_action(button).map(|mouse_action| Input::Mouse(mouse_action, cell)),
                );
            }
            ([], &[&[row @ (1 | 2)], &[column]], 'R') => self.reply(Reply::Cursor { row, column }),
            ([], [[0]], 'n') => self.inputs.push(Input::Ack),
            ([], [[0]], 'O') => self.inputs.push(Input::FocusLost),
            ([], [[bracket @ (200 | 201)]], '~') => self.pasting = *bracket == 200,
            // Skip the rest of an X10 mouse report, or of a Linux console function key.
            ([], [[0]], 'M') => self.state = DecoderState::Trailing(3),
            ([], [[0]], '[') => self.state = DecoderState::Trailing(1),
            ([], params, _) => self.key_sequence(params, action),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        if intermediates.is_empty() {
            self.edit(Edit::with_alt(byte.into()));
        }
        self.state = if intermediates.is_empty() && byte == b'O' {
            DecoderState::SingleShift
        } else {
            DecoderState::Text
        };
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        self.state = DecoderState::Text;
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

/// The keypad in application mode, which another program may have left on.
fn application_keypad(letter: char) -> Option<Key> {
    /// Each key's letter is its character plus this.
    const OFFSET: u32 = 0x40;
    matches!(letter, 'M' | 'j'..='y').then(|| plain_key(u32::from(letter) - OFFSET))?
}

/// The character that a key of the kitty protocol's keypad types, or else the code unchanged.
fn keypad_character(code: u16) -> u16 {
    const FIRST_KEYPAD_KEY: u16 = 57399;
    let character = code
        .checked_sub(FIRST_KEYPAD_KEY)
        .and_then(|index| b"0123456789./*-+\r=,".get(usize::from(index)));
    character.map_or(code, |&character| character.into())
}

/// Interprets the button code of an SGR mouse report. Shift, Alt and Ctrl are ignored.
fn mouse_action(button: u16) -> Option<MouseAction> {
    const MODIFIERS: u16 = 4 | 8 | 16;
    match button & !MODIFIERS {
        0 => Some(MouseAction::Click),
        32..=35 => Some(MouseAction::Move),
        64 => Some(MouseAction::WheelUp),
        65 => Some(MouseAction::WheelDown),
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

/// The text that a key of the kitty protocol says that it typed. `vte` cuts a larger code down to the last one, which is dropped.
fn typed_text(codes: Option<&&[u16]>) -> String {
    let codes = codes.into_iter().copied().flatten().filter(|&&code| code < u16::MAX);
    codes
        .filter_map(|&code| char::from_u32(code.into()))
        .filter(|glyph| !glyph.is_control())
        .collect()
}

/// The character that is typed by the kitty protocol's `unshifted : shifted` key codes.
fn kitty_text(codes: &[u16], modifiers: u16) -> Option<char> {
    /// Codes from this one upwards are keys that type no character.
    const FIRST_FUNCTION_KEY: u16 = 57344;
    let code =
        *codes.get(1).filter(|&&code| code != 0 && modifiers & SHIFT != 0).or(codes.first())?;
    let code = keypad_character(code);
    let glyph = char::from_u32(code.into())
        .filter(|glyph| code < FIRST_FUNCTION_KEY && !glyph.is_control())?;
    if modifiers & (SHIFT | CAPS_LOCK) == CAPS_LOCK {
        glyph.to_uppercase().next()
    } else {
        Some(glyph)
    }
}

/// The key that is named by the kitty protocol's `unshifted : shifted : physical` key codes.
fn kitty_key(codes: &[u16], shift: bool) -> Option<Key> {
    const KEYPAD_LEFT: u16 = 57417;
    const KEYPAD_MOVES: [Key; 8] = [
        Key::Left,
        Key::Right,
        Key::Up,
        Key::Down,
        Key::PageUp,
        Key::PageDown,
        Key::Home,
        Key::End,
    ];
    let plain = |part: usize| plain_key(keypad_character(*codes.get(part)?).into());
    match *codes.first()? {
        9 if shift => Some(Key::BackTab),
        27 => Some(Key::Escape),
        code @ KEYPAD_LEFT.. => KEYPAD_MOVES.get(usize::from(code - KEYPAD_LEFT)).copied(),
        // Shifted punctuation counts as a different key. A non-Latin layout falls back on the
        // physical key.
        _ => plain(1).filter(|_| shift).or(plain(0)).or(plain(2)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::universe::Rng;

    const fn press(key: Key) -> Option<Input> {
        Some(Input::Key(key, KeyEventType::Press))
    }

    const CASES: &[(&[u8], Option<Input>)] = &[
        (b"w", press(Key::Char('w'))),
        (b"W", press(Key::Char('w'))),
        (b"\t", press(Key::Tab)),
        (b"\x03", press(Key::Interrupt)),
        (b"\x1b[A", press(Key::Up)),
        (b"\x1b[57400;129u", press(Key::Char('1'))),
        (b"\x1b[57413u", press(Key::Char('+'))),
        (b"\x1b[57414u", press(Key::Enter)),
        (b"\x1b[57421u", press(Key::PageUp)),
        (b"\x1bOm", press(Key::Char('-'))),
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
        (b"\x1b[1;129:2B", Some(Input::Key(Key::Down, KeyEventType::Repeat))),
        (b"\x1b[119:87;2:3u", Some(Input::Key(Key::Char('w'), KeyEventType::Release))),
        (b"\x1b[119;5:3u", Some(Input::Key(Key::Char('w'), KeyEventType::Release))),
        (b"\x1b[O", Some(Input::FocusLost)),
        (b"\x1b[?62;4c", Some(Input::Reply(Reply::Attributes { has_sixel: true }))),
        (b"\x1b[0n", Some(Input::Ack)),
        (b"\x17", Some(Input::Edit(Edit::EraseWordLeft))),
        (b"\x1b[117;5u", Some(Input::Edit(Edit::EraseToStart))),
        (b"\x1b\x7f", Some(Input::Edit(Edit::EraseWordLeft))),
        (b"\x1bb", Some(Input::Edit(Edit::WordLeft))),
        (b"\x1b[1;5C", Some(Input::Edit(Edit::WordRight))),
        (b"\x1b[3~", Some(Input::Edit(Edit::EraseRight))),
        (b"\x1b[?15u", Some(Input::Reply(Reply::KittyKeyboard))),
        (b"\x1b[57441;2u", None),
        (b"\x1b[12;40R", None),
        (b"\x1b[15~", None),
        (b"\x1b[5A", None),
        (b"\x1b[<0;10;3M", Some(Input::Mouse(MouseAction::Click, UVec2::new(9, 2)))),
        (b"\x1b[<39;300;1M", Some(Input::Mouse(MouseAction::Move, UVec2::new(299, 0)))),
        (b"\x1b[<65;0;0M", Some(Input::Mouse(MouseAction::WheelDown, UVec2::ZERO))),
        (b"\x1b[<0;10;10m", None),
        (b"\x1b[Mwas", None),
        (b"\x1b[[A", None),
        (b"\x1bOP", None),
        (b"\x1bw", None),
        (b"\x1b]11;rgb:aaaa/dddd/ffff\x07", None),
        (b"\x1b]52;c;d2FzZA==\x1b\\", None),
        (b"\x1bP>|\x1b\\", Some(Input::Reply(Reply::Name(arrayvec::ArrayString::new_const())))),
        ("Ц".as_bytes(), press(Key::Char('w'))),
        ("σ".as_bytes(), press(Key::Char('s'))),
        ("ש".as_bytes(), Some(Input::UnknownLayout)),
        (b"\x1b[1094::119;;1094u", press(Key::Char('w'))),
        (b"\x1b[47:63;2;63u", press(Key::Char('?'))),
        (b"\x1b_Gi=1;wasd\x1b\\", None),
        (b"\x1b[200~was pasted\r\x1b[A\x1b[201~", None),
        ("é⣿".as_bytes(), None),
        (b"\xff\xfe\x80", None),
    ];

    fn milliseconds(count: usize) -> Duration {
        Duration::from_millis(count as u64)
    }

    #[test]
    fn sequences_decode_the_same_however_they_are_joined_or_split() {
        let mut rng = Rng::from_seed(1);
        for _ in 0..3000 {
            let cases: Vec<_> = (0..6).map(|_| rng.pick(CASES)).collect();
            let bytes: Vec<u8> = cases.iter().flat_map(|case| case.0).copied().collect();
            let mut decoder = InputDecoder::default();
            let pieces = bytes.chunks(1 + rng.below(9)).enumerate();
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
        let mut rng = Rng::from_seed(2);
        for _ in 0..5000 {
            let mut garbage: Vec<u8> = Vec::new();
            for _ in 0..rng.below(12) {
                let bytes = rng.pick(CASES).0;
                garbage.extend(&bytes[..rng.below(bytes.len() + 1)]);
                garbage.extend(rng.chance(0.4).then(|| rng.bits() as u8));
            }
            let mut decoder = InputDecoder::default();
            decoder.feed(&garbage, Duration::ZERO);
            decoder.feed(&[], SEQUENCE_TIMEOUT);
            let expected =
                [Input::Text('w'), press(Key::Char('w')).unwrap(), press(Key::Up).unwrap()];
            assert_eq!(
                decoder.feed(b"w\x1b[A", SEQUENCE_TIMEOUT),
                expected,
                "{}",
                garbage.escape_ascii()
            );
        }
    }

    #[test]
    fn a_lone_escape_is_a_key_and_the_late_rest_of_a_sequence_is_not_text() {
        let mut decoder = InputDecoder::default();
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
            "Aé\t\u{9b}\x1b[98:66;2u\x1b[98;1:3u\x1b[99;65u\x1b[100;5u\x1b[200~青\x07\nx\x1b[201~";
        let text = |input| if let Input::Text(glyph) = input { Some(glyph) } else { None };
        let inputs = InputDecoder::default().feed(bytes.as_bytes(), Duration::ZERO);
        assert_eq!(inputs.into_iter().filter_map(text).collect::<String>(), "AéBC青 x");
    }

    #[test]
    fn altgr_and_dead_keys_count_as_what_they_typed() {
        use KeyEventType::{Press, Release};
        let decode = |text: &str| InputDecoder::default().feed(text.as_bytes(), Duration::ZERO);
        let bracket = [
            Input::Text(']'),
            Input::Key(Key::Char(']'), Press),
            Input::Key(Key::Char(']'), Release),
        ];
        // Ghostty reports no modifier for AltGr, and Windows reports Ctrl and Alt.
        assert_eq!(decode("\x1b[57;;93u\x1b[57;1:3u"), bracket);
        assert_eq!(decode("\x1b[57;7;93u\x1b[57;7:3u"), bracket);
        assert_eq!(decode("\x1b[101;;233u\x1b[101;1:3u"), [Input::Text('é')]);
        assert_eq!(
            decode("\x1b[101;65;69u"),
            [Input::Text('E'), Input::Key(Key::Char('e'), Press)]
        );
    }

    #[test]
    fn the_wheel_is_not_an_arrow_key_once_the_terminal_has_shown_how_it_sends_those() {
        for evidence in [&b"\x1b[A"[..], b"\x1b[119u", b"\x1bP>|kitty(0.26.5)\x1b\\"] {
            let mut decoder = InputDecoder::default();
            assert_eq!(decoder.feed(b"\x1bOB", Duration::ZERO), [press(Key::Down).unwrap()]);
            decoder.feed(evidence, Duration::ZERO);
            assert_eq!(decoder.feed(b"\x1bOB\x1bOA", Duration::ZERO), []);
        }
    }

    #[test]
    fn a_paste_that_loses_its_end_expires_among_acks_and_keys_but_a_long_one_does_not() {
        let has_key =
            |inputs: Vec<Input>| inputs.iter().any(|input| matches!(input, Input::Key(..)));
        let mut decoder = InputDecoder::default();
        decoder.feed(b"\x1b[200~lost", Duration::ZERO);
        assert!(
            (1..100).all(|n| !has_key(decoder.feed(b"more of the paste", milliseconds(100 * n))))
        );
        let first_key =
            (0..60).find(|n| has_key(decoder.feed(b"\x1b[0nw", milliseconds(9900 + 30 * n))));
        assert_eq!(first_key, Some(17));
        decoder.feed(b"\x1b[200~lost", milliseconds(20_000));
        assert_eq!(decoder.feed(b"\x03", milliseconds(20_010)), [press(Key::Interrupt).unwrap()]);
    }

    #[test]
    fn ctrl_c_interrupts_an_unterminated_control_string() {
        let mut decoder = InputDecoder::default();
        assert_eq!(
            decoder.feed(&[b"\x1b]", &[b'w'; 100_000][..], b"\x03"].concat(), Duration::ZERO),
            [press(Key::Interrupt).unwrap()]
        );
    }
}
