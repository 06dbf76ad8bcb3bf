//! What the game does with a terminal's answers about itself.

use std::sync::Arc;

use crate::harness::{PtyGame, new_home};

const RGB_BACKGROUND: &str = "48;2;";
const SHOW_IMAGE: &str = "\x1b_Ga=T";
const DELETE_IMAGE: &str = "\x1b_Ga=d";

impl PtyGame {
    pub(crate) fn find_last(&self, text: &str) -> Option<usize> {
        String::from_utf8_lossy(&self.output).rfind(text)
    }

    /// Gives kitty's answers to both rounds of queries, and returns where in the output the second was.
    fn answer_as_kitty(&mut self) -> usize {
        assert!(self.find_last("\x1b[>q").is_some() && self.find_last("\x1b_G").is_none());
        self.send(b"\x1bP>|kitty(0.26.5)\x1b\\\x1b[>1;4000;26c\x1b[?62;c");
        let asked = self.wait_until(|game| game.find_last("\x1b_Ga=q"));
        self.send(b"\x1b_Gi=7065;OK\x1b\\\x1b[>1;4000;26c");
        asked
    }
}

#[test]
fn truecolour_is_used_unasked_unless_the_player_has_chosen_otherwise() {
    let home = new_home();
    let mut game = PtyGame::start_with("--at surface", Arc::clone(&home));
    assert_eq!(game.find_last(RGB_BACKGROUND), None);
    let asked = game.answer_as_kitty();
    game.wait_until(|game| game.find_last(RGB_BACKGROUND).filter(|&at| at > asked));
    game.send(b"k");
    game.wait_for("256 colours");
    let file = home.path().join("settings.toml");
    game.wait_until(|_| {
        std::fs::read_to_string(&file).ok().filter(|text| text.contains("color = 256"))
    });
    game.quit();

    for mut game in [PtyGame::start_with("", home), PtyGame::start_with("--color 256", new_home())]
    {
        let asked = game.answer_as_kitty();
        game.send(b"m");
        game.wait_for("MAP");
        assert!(game.find_last(RGB_BACKGROUND) < Some(asked));
    }
}

#[test]
fn no_image_is_left_behind_by_a_resize_a_suspend_or_quitting() {
    let mut game = PtyGame::start_as_job("--glyphs pixels");
    game.answer_as_kitty();
    let wait_for_image = |game: &mut PtyGame| {
        game.wait_until(|game| {
            (game.find_last(SHOW_IMAGE) > game.find_last(DELETE_IMAGE)).then_some(())
        })
    };
    wait_for_image(&mut game);
    game.resize(70, 20);
    game.wait_until(|game| game.find_last(DELETE_IMAGE));
    wait_for_image(&mut game);
    game.send(b"\x1a");
    game.wait_for("prompt 1");
    game.assert_terminal_restored();
    assert!(game.find_last(DELETE_IMAGE) > game.find_last(SHOW_IMAGE));
    game.send(b"fg\n");
    wait_for_image(&mut game);
    game.send(b"\x03");
    game.wait_for("prompt 2, status 0");
    game.assert_terminal_restored();
    assert!(game.find_last(DELETE_IMAGE) > game.find_last(SHOW_IMAGE));
}

#[test]
fn a_silent_terminal_gets_blocks_and_is_told_why() {
    let mut game = PtyGame::start_with("--glyphs pixels --at surface", new_home());
    game.wait_for("cannot show pixels");
    assert!(game.screen().contains('▄') && game.find_last("\x1b_G").is_none());
}

#[test]
fn a_dumb_terminal_is_told_so_in_one_plain_sentence() {
    let printed = PtyGame::spawn_after("export TERM=dumb", "", new_home()).startup_error();
    assert!(
        printed.contains("TERM is dumb")
            && printed.lines().count() == 1
            && !printed.contains('\x1b'),
        "{printed:?}"
    );
}

#[test]
fn the_doctor_asks_the_terminal_and_leaves_its_report_on_the_shells_screen() {
    let mut game = PtyGame::spawn_after("exec \"$0\" doctor", "", new_home());
    game.wait_until(|game| game.find_last("\x1b[>q"));
    game.answer_as_kitty();
    game.wait_for("Best change");
    assert!(game.wait_for_exit().success());
    assert!(
        game.screen().contains("kitty graphics") && game.screen().contains("a round ball"),
        "{}",
        game.screen()
    );
    assert!(game.find_last("\x1b[?1049l") < game.find_last("Terminal"));
}

#[test]
fn tmux_is_asked_again_and_again_whether_truecolour_passes() {
    const TMUX: &str = r#"printf '#!/bin/sh\nexec cat answer' > tmux; chmod +x tmux
        export PATH=.:/bin TMUX=/socket,1,0 TMUX_PANE=%0 COLORTERM=truecolor"#;
    let mut game = PtyGame::spawn_after(TMUX, "--at surface", new_home());
    game.wait_for("? help");
    assert_eq!(game.find_last(RGB_BACKGROUND), None);
    let answer = "Client /dev/pts/1 \nTerminal 0: xterm for /dev/pts/1, flags=0x3c:\n 213: setrgbf: (string) \n";
    std::fs::write(game.home.path().join("answer"), answer).unwrap();
    game.wait_until(|game| game.find_last(RGB_BACKGROUND));
}
