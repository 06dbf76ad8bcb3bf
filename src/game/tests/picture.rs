//! How the picture follows the window, the terminal and the player's choices.

use glam::UVec2;

use super::*;
use crate::scene::Detail;
use crate::settings::HudMode;
use crate::term::{Capabilities, CellRole, ImageProtocol};

fn kitty() -> Capabilities {
    Capabilities { images: Some(ImageProtocol::Kitty), ..Capabilities::default() }
}

fn picture_size(game: &mut Game) -> UVec2 {
    game.render_view().unwrap().1.size
}

#[test]
fn the_automatic_resolution_is_native_from_thirty_rows() {
    let mut game = game_at("orbit", 42);
    game.resize(Window::new(Size::new(120, 29), None));
    assert_eq!(picture_size(&mut game), UVec2::splat(64));
    game.resize(Window::new(Size::new(120, 30), None));
    assert_eq!(picture_size(&mut game), UVec2::new(2 * 102, 4 * 28));
}

#[test]
fn native_keeps_the_orbit_diagram_and_the_horizon() {
    for (columns, rows) in [(80, 24), (100, 30), (120, 35), (160, 45), (200, 50)] {
        for (place, drawing) in [("orbit", "●"), ("surface", "──o──")] {
            let mut game = game_at(place, 42);
            game.play.surface.settings.resolution = Resolution::Native;
            game.play.surface.settings.all_readings = true;
            game.resize(Window::new(Size::new(columns, rows), None));
            let text = game.text();
            assert!(text.contains(drawing) && text.contains("WORLDS"), "{text}");
        }
    }
}

#[test]
fn the_colour_key_never_takes_colour_away() {
    let mut game = game_at("void", 42);
    game.play.surface.settings.colors = ColorDepth::None;
    let depths = [(); 5].map(|()| {
        game.tap(Key::Char('k'));
        game.play.surface.settings.colors
    });
    use ColorDepth::{Basic, Extended, True};
    assert_eq!(depths, [Basic, Extended, True, Extended, True]);
}

#[test]
fn the_top_line_says_paused_with_any_instruments_in_any_window() {
    for &hud in HudMode::value_variants() {
        for (columns, rows, link_rate) in
            [(40, 12, None), (80, 24, None), (80, 60, None), (200, 50, Some(25e3))]
        {
            let mut game = game_at("orbit", 42);
            game.play.surface.settings.hud = hud;
            game.resize(Window::new(Size::new(columns, rows), None));
            game.limits_mut().link_rate = link_rate;
            game.tap(Key::Char('p'));
            assert!(game.text().lines().next().unwrap().contains("paused"), "{}", game.text());
        }
    }
}

#[test]
fn pixels_give_way_to_blocks_in_a_recording_on_a_slow_link_and_in_a_terminal_without_them() {
    let mut game = game_at("surface", 42);
    game.play.surface.settings.glyphs = Glyphs::Pixels;
    game.limits_mut().max_image_pixels = 20_000;
    let glyphs =
        |screen: &crate::term::Screen| (screen.view.unwrap().glyphs, screen.image.is_some());
    assert_eq!(glyphs(game.draw(|_| ())), (Glyphs::Blocks, false));
    game.set_capabilities(kitty());
    assert_eq!(glyphs(game.draw_for_recording()), (Glyphs::Blocks, false));
    assert_eq!(glyphs(game.draw(|_| ())), (Glyphs::Pixels, true));
    game.limits_mut().link_rate = Some(100e3);
    assert_eq!(glyphs(game.draw(|_| ())), (Glyphs::Blocks, false));
    assert!(game.text().contains("slow link"));
    game.set_capabilities(Capabilities::default());
    assert!(game.text().contains("cannot show pixels"));
}

#[test]
fn an_image_can_be_drawn_in_every_mode_and_window() {
    for protocol in [ImageProtocol::Kitty, ImageProtocol::Sixel { colors: 16 }] {
        let (mut game, mut encoder) = (game_at("orbit", 42), crate::term::Encoder::default());
        game.play.surface.settings.glyphs = Glyphs::Pixels;
        game.set_capabilities(Capabilities { images: Some(protocol), ..kitty() });
        game.limits_mut().max_image_pixels = 9000;
        let windows =
            [(80, 24, 800, 480), (41, 13, 0, 0), (200, 50, 2200, 1100), (60, 40, 65535, 65535)];
        for (key, (columns, rows, width, height)) in
            "mvvm?\\?\\mv\\i".chars().zip(windows.into_iter().cycle())
        {
            game.resize(Window::new(Size::new(columns, rows), Some(Size::new(width, height))));
            game.tap(Key::Char(key));
            let (screen, mut bytes) = (game.draw(|_| ()), Vec::new());
            let (view, image) = (screen.view.unwrap(), screen.image.as_ref().unwrap());
            assert_eq!(image.pixels.len() as u32, image.size.element_product());
            assert!(protocol == ImageProtocol::Kitty || view.corner.y + view.size.y < rows.into());
            encoder.encode(
                screen,
                crate::term::Budget { bytes: usize::MAX, quality: crate::term::Quality::Fine },
                &mut bytes,
            );
            assert!(bytes.len() > 1000);
        }
    }
}

#[test]
fn the_sharper_look_is_offered_once_and_its_key_shows_it() {
    for (terminal, look, glyphs) in [
        (kitty(), "real pixels", Glyphs::Pixels),
        (Capabilities::default(), "blocks", Glyphs::Blocks),
    ] {
        let mut game = super::exploring::pilot_game_at("orbit", 42);
        game.set_capabilities(terminal);
        game.wait_for(&format!("sharper picture, in {look}"), 10);
        game.wait(15.0);
        for _ in 0..30 {
            game.wait(2.0);
            assert!(!game.text().contains("sharper"));
        }
        game.tap(Key::Char('g'));
        assert_eq!(game.play.surface.settings.glyphs, glyphs);
    }
}

#[test]
fn a_large_braille_picture_has_all_its_columns_in_a_shot_and_while_paused() {
    let mut game = game_at("orbit", 42);
    game.resize(Window::new(Size::new(200, 50), None));
    let (dots, shaded) = (picture_size(&mut game), |game: &mut Game| {
        game.draw(|_| ());
        game.display.framebuffer().size
    });
    game.tap(Key::Left);
    assert_eq!(shaded(&mut game), dots * UVec2::new(3, 4) / 4);
    game.render_view();
    assert_eq!(game.display.framebuffer().size, dots);
    game.tap(Key::Char('p'));
    assert_eq!(shaded(&mut game), dots);
}

#[test]
fn at_the_least_detail_the_instruments_lag_briefly_but_a_message_or_a_dialog_does_not() {
    let [mut game, mut exact] = [Detail::Minimal, Detail::Full].map(|detail| {
        let mut game = game_at("void", 42);
        game.limits_mut().detail = detail;
        (0..10).for_each(|_| game.tap(Key::Char('w')));
        game
    });
    let text_cells = |game: &mut Game| {
        let screen = game.draw(|_| ());
        let cells = screen.cells.iter().zip(&screen.roles);
        String::from_iter(
            cells.filter(|(_, role)| **role == CellRole::Text).map(|(cell, _)| cell.glyph),
        )
    };
    let (mut recent, mut late_frames) = (Vec::new(), 0);
    for _ in 0..60 {
        game.wait(0.05);
        exact.wait(0.05);
        recent.insert(0, text_cells(&mut exact));
        let shown = text_cells(&mut game);
        assert!(recent.iter().take(3).any(|text| *text == shown), "{shown}");
        late_frames += u32::from(shown != recent[0]);
    }
    assert!(late_frames > 10);
    for key in "8??".chars() {
        game.tap(Key::Char(key));
        exact.tap(Key::Char(key));
        assert_eq!(text_cells(&mut game), text_cells(&mut exact));
    }
}
