//! Text as people type and paste it.

use super::script_playback::scripted;
use super::server::Server;
use super::*;

/// The keys that open each kind of text field.
const FIELDS: [&str; 5] = ["'", "\r", "9/", "9n", "\rcall sign\r"];

fn typed_into_each_field(keys: &str, expected: &str) {
    let mut server = Server::with_store();
    server.add("ann", "orbit");
    for field in FIELDS {
        for key in field.chars() {
            server.type_in(0, &key.to_string());
        }
        let screen = server.type_in(0, keys);
        assert!(screen.contains(expected), "{field:?}:\n{screen}");
        while server.game(0).dialogs.is_open() {
            server.game(0).send("\x1b");
        }
    }
}

#[test]
fn words_stay_apart_in_every_field() {
    typed_into_each_field("\x1b[200~a\r\nb\tc\x1b[201~\u{3000}d\u{a0}e", "a b c d e_");
}

#[test]
fn every_field_is_edited_as_in_a_shell() {
    typed_into_each_field("one two three\x17four", "one two four_");
    typed_into_each_field("one two\x15three", "three_");
    typed_into_each_field("oe\x1b[Dn\x1b[Hb\x1b[Fs", "bones_");
    typed_into_each_field("one two\x01\x1b[3~\x06\x0b\x05o", "no_");
    typed_into_each_field("one two\x1b[1;5Dand ", "one and |two");
}

#[test]
fn a_line_of_chat_reaches_the_others_with_its_spelling_and_nothing_else() {
    let mut server = Server::with_wing("orbit");
    server.type_in(0, "'Vie\u{323}\u{302}t می\u{200c}خ\u{202e}\r");
    server.assert_shows(1, &["Việt میخ"]);
    let marks = &server.game(1).draw(|_| ()).combining_marks;
    assert!(marks.iter().map(|&(_, mark)| mark).eq(['\u{200c}']));
}

#[test]
fn a_scripts_caption_cannot_reorder_a_recording() {
    let mut game = scripted("caption one \u{202e}two\u{1b}\nwait 1", 42);
    game.tick();
    assert!(
        game.take_outputs()
            .iter()
            .any(|output| matches!(output, GameOutput::Caption(text) if text == "one two"))
    );
}
