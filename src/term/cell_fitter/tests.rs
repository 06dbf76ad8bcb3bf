//! Tests of the properties that cell fitting must keep, however it is tuned.

use clap::ValueEnum;
use glam::IVec2;

use super::*;
use crate::raster::{Framebuffer, Mark, Overlay, Pixel, luma, rgb};
use crate::term::glyph_shapes::BRAILLE_INK;
use crate::universe::Rng;

fn fit(
    glyphs: Glyphs,
    depth: ColorDepth,
    light: impl FnMut(u32) -> Rgb,
    marks: &[(IVec2, Mark)],
) -> Screen {
    let pixels = (0..64 * 64).map(light).map(|light| Pixel { light, ..Pixel::default() });
    let (mut overlay, mut screen) = (Overlay::default(), Screen::default());
    overlay.reset(UVec2::splat(88));
    marks.iter().for_each(|&(dot, mark)| overlay.point(dot, mark));
    let mut picture = crate::raster::Bitmap::default();
    Framebuffer::from_pixels(UVec2::splat(64), pixels).tone_map_into(&mut picture);
    CellFitter::new(glyphs, depth, BrailleInk::OF_FONTS).fit(&picture, &overlay, &mut screen);
    screen
}

#[test]
fn each_mode_uses_only_its_own_glyphs_and_colours() {
    let mut rng = Rng::from_seed(1);
    for glyphs in [Glyphs::Braille, Glyphs::Dots, Glyphs::Blocks, Glyphs::Ascii] {
        for &depth in ColorDepth::value_variants() {
            let light = |pixel: u32| {
                if pixel < 2000 {
                    Rgb::splat(pixel as f32 / 2e3)
                } else {
                    rng.in_cube(0.0..2.0).as_vec3a()
                }
            };
            for cell in fit(glyphs, depth, light, &[]).cells {
                let is_in_glyph_set = match glyphs {
                    Glyphs::Braille | Glyphs::Dots => ('⠁'..='⣿').contains(&cell.glyph),
                    Glyphs::Blocks | Glyphs::Pixels => ('▀'..='▟').contains(&cell.glyph),
                    Glyphs::Ascii => cell.glyph.is_ascii_graphic(),
                };
                assert!(is_in_glyph_set || cell.glyph == ' ');
                assert!(glyphs != Glyphs::Dots || cell.background == Color::Default);
                let background = (glyphs != Glyphs::Dots).then_some(cell.background);
                for color in
                    background.into_iter().chain((cell.glyph != ' ').then_some(cell.foreground))
                {
                    let allowed = match color {
                        Color::Default => ColorDepth::None,
                        Color::Indexed(..16) => ColorDepth::Basic,
                        Color::Indexed(_) => ColorDepth::Extended,
                        Color::Rgb(_) => ColorDepth::True,
                    };
                    assert_eq!(allowed, depth);
                }
            }
        }
    }
}

#[test]
fn a_star_is_exactly_one_dot_in_its_place() {
    let expected = ['⠁', '⠈', '⠂', '⠐', '⠄', '⠠', '⡀', '⢀'];
    for (dot, expected) in (0..).zip(expected) {
        let star = (IVec2::new(10 + dot % 2, 8 + dot / 2), Mark::Glow(Rgb::ONE));
        let screen = fit(Glyphs::Braille, ColorDepth::Extended, |_| Rgb::ZERO, &[star]);
        let non_blank: Vec<_> =
            screen.cells.iter().enumerate().filter(|(_, cell)| cell.glyph != ' ').collect();
        assert_eq!(non_blank.len(), 1);
        assert_eq!((non_blank[0].0, non_blank[0].1.glyph), (2 * 44 + 5, expected));
    }
}

#[test]
fn foreground_and_background_average_to_a_flat_tone() {
    let mut rng = Rng::from_seed(2);
    for _ in 0..50 {
        let tone = rng.in_cube(0.0..0.75).as_vec3a();
        let cell = fit(Glyphs::Braille, ColorDepth::True, |_| tone * tone, &[]).cells[100];
        let shown = |color| match color {
            Color::Rgb(bytes) => Rgb::from_array(bytes.map(f32::from)) / 255.0,
            _ => Rgb::ZERO,
        };
        let dots = u32::from(cell.glyph).saturating_sub(0x2800).count_ones() as f32;
        assert!(
            shown(cell.background)
                .lerp(shown(cell.foreground), BRAILLE_INK * dots / 8.0)
                .distance(tone)
                < 0.01
        );
    }
}

#[test]
fn a_cell_that_is_exactly_a_block_element_is_fitted_exactly() {
    let (sky, land) = ([90, 140, 230], [60, 120, 30]);
    type IsInside = Box<dyn Fn(u32, u32) -> bool>;
    let mut shapes: Vec<(char, IsInside)> =
        vec![('▘', Box::new(|x, y| x < 4 && y < 4)), ('▚', Box::new(|x, y| (x < 4) == (y < 4)))];
    shapes.extend(
        (1_u32..)
            .zip("▁▂▃▄▅▆▇".chars())
            .map(|(eighths, glyph)| (glyph, Box::new(move |_, y| y >= 8 - eighths) as IsInside)),
    );
    shapes.extend(
        (1_u32..)
            .zip("▏▎▍▌▋▊▉".chars())
            .map(|(eighths, glyph)| (glyph, Box::new(move |x, _| x < eighths) as IsInside)),
    );
    for (glyph, is_inside) in shapes {
        let tone = |index: u32| {
            Color::Rgb(if is_inside(index % 8, index / 8) { land } else { sky }).tone(Rgb::ZERO)
        };
        let picture = Bitmap { size: UVec2::splat(8), tones: (0..64).map(tone).collect() };
        let (mut overlay, mut screen) = (Overlay::default(), Screen::default());
        overlay.reset(crate::term::DOTS_PER_CELL);
        CellFitter::new(Glyphs::Blocks, ColorDepth::True, BrailleInk::OF_FONTS).fit(
            &picture,
            &overlay,
            &mut screen,
        );
        assert_eq!(
            screen.cells,
            [crate::term::Cell::new(glyph, Color::Rgb(land), Color::Rgb(sky))]
        );
    }
}

#[test]
fn a_marker_contrasts_with_any_ground_and_only_a_coloured_one_dims_it() {
    let (snow, sand, cloud, grass, space) = (0xf0f4fa, 0xdcb878, 0xb4bcc8, 0x468232, 0x000000);
    for (ground, marker) in [snow, sand, cloud, grass, space]
        .into_iter()
        .flat_map(|ground| [0xd7dae0, 0xffbe5f, 0x5fd7d7].map(|marker| (ground, marker)))
    {
        for glyphs in [Glyphs::Braille, Glyphs::Blocks] {
            let marks = [(IVec2::ZERO, Mark::Marker(rgb(marker)))];
            let cell = fit(glyphs, ColorDepth::True, |_| rgb(ground), &marks).cells[0];
            let [foreground, background] =
                [cell.foreground, cell.background].map(|color| color.tone(Rgb::ZERO));
            let ground_tone = Pixel { light: rgb(ground), ..Pixel::default() }.tone();
            assert!(
                background.normalize_or_zero().distance(ground_tone.normalize_or_zero()) < 0.02
            );
            if marker == 0xd7dae0 {
                assert!(background.distance(ground_tone) < 0.02);
            } else {
                assert!(foreground.distance(crate::raster::gamma_encode(rgb(marker))) < 0.01);
            }
            assert!(luma(foreground - background).abs() > 0.3, "{marker:06x} on {ground:06x}");
        }
    }
}

#[test]
fn an_edge_looks_the_same_in_small_dots_as_in_large() {
    let tone = |index: u32| Rgb::splat(if index / 8 % 4 < 2 { 0.3 } else { 0.45 });
    let picture = Bitmap { size: UVec2::splat(8), tones: (0..64).map(tone).collect() };
    let [large, small] = [BrailleInk::OF_FONTS, BrailleInk::OF_SMALL_DOTS].map(|ink| {
        let (mut overlay, mut screen) = (Overlay::default(), Screen::default());
        overlay.reset(picture.size);
        CellFitter::new(Glyphs::Braille, ColorDepth::True, ink).fit(
            &picture,
            &overlay,
            &mut screen,
        );
        let Cell { foreground, background, .. } = screen.cells[1];
        let [dots, ground] = [foreground, background].map(|color| color.tone(Rgb::ZERO).x);
        (dots, (ground * ground + (dots * dots - ground * ground) * ink.share()).sqrt())
    });
    assert!(small.0 > large.0 + 0.03 && (small.1 - large.1).abs() < 0.01, "{small:?} {large:?}");
}
