//! Fuzzes the parsers with mutations of valid input. Whatever a parser accepts is then used.

use std::panic::catch_unwind;

use super::*;

/// Text that a mutation may insert: extreme numbers, separators and unusual characters.
const FRAGMENTS: [&str; 30] = [
    "-",
    "0",
    "9",
    ".",
    ",",
    "/",
    ":",
    " ",
    "\n",
    "\r",
    "\t",
    "#",
    "\"",
    "=",
    "[",
    ";",
    "\x1b",
    "\0",
    "\u{feff}",
    "é",
    "İ",
    "宇",
    "NaN",
    "inf",
    "1e308",
    "1e-320",
    "65535",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
];

fn mutate(samples: &[&str], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = rng.pick(samples).as_bytes().to_vec();
    for _ in 0..=rng.below(3) {
        let from = rng.below(bytes.len() + 1);
        let word = bytes[from..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let donor = rng.pick(samples).as_bytes();
        let patch = match rng.below(6) {
            0 => vec![rng.bits() as u8],
            1 => Vec::new(),
            2 => donor[rng.below(donor.len())..].to_vec(),
            _ => rng.pick(&FRAGMENTS).into(),
        };
        let to = bytes.len().min(from + rng.pick(&[0, 1, word, word]));
        bytes.splice(from..to, patch);
    }
    bytes
}

/// `attempt` says whether its input was accepted, which some must be. `FUZZ_TIMES` multiplies the rounds.
fn fuzz(samples: &[&str], rounds: u32, attempt: fn(&[u8]) -> bool) {
    let times = std::env::var("FUZZ_TIMES").map_or(1, |times| times.parse().unwrap());
    let (mut rng, mut accepted) = (Rng::from_seed(1), 0);
    for bytes in (0..rounds * times).map(|_| mutate(samples, &mut rng)) {
        let outcome = catch_unwind(|| attempt(&bytes));
        accepted += u32::from(
            outcome.unwrap_or_else(|_| panic!("on {:?}", bytes.escape_ascii().to_string())),
        );
    }
    assert!(accepted > 0);
}

/// Returns the accepted value. An error message must contain no control characters.
fn accepted<T>(outcome: Result<T, impl ToString>) -> Option<T> {
    let is_plain = |message: String| !message.contains(char::is_control);
    outcome.map_err(|error| assert!(is_plain(error.to_string()))).ok()
}

fn fly_a_moment(mut game: Game) {
    game.wait(0.1);
    assert!(game.flight().ship.position.is_finite() && game.flight().velocity().is_finite());
    assert!(!game.text().contains("NaN"));
}

fn visit(place: Place) -> bool {
    let game = |flight| Game::new(flight, SETTINGS, Window::new(Window::STANDARD, None));
    accepted(place.start(42)).map(game).map(fly_a_moment).is_some()
}

#[test]
fn mutated_keys_are_handled_safely() {
    let samples = [
        "\x1b[1;5A\x1bOP",
        "\x1b[97:65;2:3;65u",
        "\x1b[<35;10;20M\x1b[M abc",
        "\x1b[200~é\x1b[201~",
        "\x1b]11;x\x07\x1b[?62c\x1b[0n",
    ];
    fuzz(&samples, 50_000, |bytes| {
        let mut decoder = InputDecoder::default();
        let inputs = decoder.feed(bytes, Duration::ZERO);
        assert!(
            !inputs.iter().any(|input| matches!(input, Input::Text(glyph) if glyph.is_control()))
        );
        let later = decoder.feed(b"w", Duration::from_secs(1));
        assert_eq!(later.last(), Some(&Input::Key(Key::Char('w'), KeyEventType::Press)));
        !inputs.is_empty()
    });
}

#[test]
fn mutated_places_are_handled_safely() {
    assert!(accepted("void\t:ice".parse::<Place>()).is_none());
    fuzz(&["0,0,0/2", "3,-1,0", "-1,0,0/2/1", "orbit:ice", "void"], 1500, |bytes| {
        accepted(String::from_utf8_lossy(bytes).parse()).is_some_and(visit)
    });
}

#[test]
fn mutated_scripts_are_handled_safely() {
    let samples = [
        "seed 7\nat 0,0,0/2\nset pos 0 9000 0\nset vel 10 0 -5\nreport\nwait 1",
        "at 1,0,0\ntarget 0,0,0/1\nwarp 10\nwithin 5000 caption Near\nautopilot land",
        "assist off\ncruise on\ncamera chase\nhold forward 2 # go\nautopilot skim 12",
    ];
    fuzz(&samples, 1500, |bytes| {
        let perform = |script| {
            accepted(Game::scripted(
                script,
                (42, "0,0,0".parse().unwrap()),
                SETTINGS,
                Window::new(Window::STANDARD, None),
            ))
        };
        accepted(String::from_utf8_lossy(bytes).parse())
            .and_then(perform)
            .map(fly_a_moment)
            .is_some()
    });
}

/// A mistyped code fails its checksum, so these are given a correct checksum after they are mutated.
#[test]
fn mutated_share_codes_are_handled_safely() {
    let codes =
        ["surface", "void"].map(|place| ShareCode::of(game_at(place, 1).flight()).to_string());
    fuzz(&codes.each_ref().map(String::as_str), 1500, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        accepted(text.parse::<ShareCode>());
        let letters: String = text
            .to_uppercase()
            .chars()
            .skip(3)
            .filter(|glyph| matches!(glyph, 'A'..='Z' | '2'..='7'))
            .collect();
        let Ok(mut fields) = data_encoding::BASE32_NOPAD.decode(letters.as_bytes()) else {
            return false;
        };
        fields.truncate(fields.len().saturating_sub(2));
        fields.extend(crc::Crc::<u16>::new(&crc::CRC_16_IBM_SDLC).checksum(&fields).to_le_bytes());
        accepted(format!("pd1{}", data_encoding::BASE32_NOPAD.encode(&fields)).parse())
            .is_some_and(visit)
    });
}

#[test]
fn mutated_settings_are_handled_safely() {
    fuzz(&[include_str!("../../../tests/fixtures/settings-1.toml")], 5000, |bytes| {
        accepted(SettingsFile::read(&String::from_utf8_lossy(bytes), SETTINGS)).is_some()
    });
}
