//! Tests of the encoder's output, as an independent terminal emulator displays it.

use glam::UVec2;

use super::*;
use crate::term::{ColorDepth, Glyphs, ViewArea};
use crate::universe::Rng;

const UNLIMITED: Budget = Budget { bytes: usize::MAX, quality: Quality::Lean };

/// The `avt` terminal emulator, with autowrap off as the encoder requires.
pub(crate) struct Emulator(avt::Terminal);

impl Emulator {
    pub(crate) fn new(size: UVec2) -> Self {
        let mut terminal = avt::Terminal::new(size.x as usize, size.y as usize).unwrap();
        terminal.feed(["\x1b[?7l"]);
        Self(terminal)
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.0.feed([str::from_utf8(bytes).unwrap()]);
    }

    pub(crate) fn resize(&mut self, size: UVec2) {
        self.0.resize(size.x as usize, size.y as usize);
    }

    pub(crate) fn text(&self) -> String {
        self.0.screen().visible_rows().map(|row| row.text() + "\n").collect()
    }

    /// The cells that the emulator shows, as a screen with the size and text flags of `like`.
    pub(crate) fn showing(&self, like: &Screen) -> Screen {
        let color = |color| match color {
            None => Color::Default,
            Some(avt::Color::Indexed(index)) => Color::Indexed(index),
            Some(avt::Color::RGB(rgb)) => Color::Rgb([rgb.r, rgb.g, rgb.b]),
        };
        let cell = |cell: &avt::Cell| {
            let (foreground, background) =
                (color(cell.pen().foreground()), color(cell.pen().background()));
            match cell.width() {
                0 => Cell::new(Cell::WIDE_TAIL, Color::Default, background),
                _ => Cell::new(cell.char(), foreground, background),
            }
        };
        let screen = self.0.screen();
        let cells = screen.visible_rows().flat_map(|row| row.cells().iter().map(cell)).collect();
        Screen { cells, ..like.clone() }
    }

    /// Encodes a frame, feeds it to the emulator, and returns its size in bytes. Asserts that text
    /// is exact, and that the encoder's record of the screen matches the emulator.
    pub(crate) fn show(&mut self, screen: &Screen, budget: Budget, encoder: &mut Encoder) -> usize {
        let mut bytes = Vec::new();
        encoder.encode(screen, budget, &mut bytes);
        self.feed(&bytes);
        let shown = self.showing(screen);
        assert!(
            shown.cells == encoder.shown.cells,
            "the encoder's record differs from the terminal, which shows:\n{}",
            self.text()
        );
        let is_wrong = |&index: &usize| {
            screen.roles[index].is_exact() && shown.cells[index] != screen.cells[index]
        };
        assert_eq!((0..screen.cells.len()).find(is_wrong), None);
        bytes.len()
    }
}

/// A screen that is all picture, in braille.
fn picture(size: UVec2, cells: Vec<Cell>) -> Screen {
    let view =
        ViewArea { corner: UVec2::ZERO, size, glyphs: Glyphs::Braille, colors: ColorDepth::True };
    Screen {
        combining_marks: Vec::new(),
        size,
        roles: vec![CellRole::Picture; cells.len()],
        cells,
        view: Some(view),
        image: None,
    }
}

fn random_cell(rng: &mut Rng) -> Cell {
    let mut color = || {
        let [index, red, green, blue] = rng.bits().to_le_bytes();
        rng.pick(&[
            Color::Default,
            Color::Indexed(index % 20),
            Color::Indexed(index),
            Color::Rgb([red, green, blue]),
        ])
    };
    let (foreground, background) = (color(), color());
    Cell::new(rng.pick(&[' ', ' ', 'x', '⣻', '⠁', '⡇', '▚']), foreground, background)
}

/// A colour gradient with a pattern of dots on it, scrolled by `shift` cells.
fn gradient(shift: f32) -> Screen {
    let size = UVec2::new(44, 22);
    let cell = |index: u32| {
        let (x, y) = ((index % size.x) as f32 + shift, (index / size.x) as f32);
        let tone = |lift: f32| {
            let wave = |length: f32| lift + 110.0 + 90.0 * ((x + 0.6 * y) / length).sin();
            Color::Rgb([7.0, 11.0, 5.0].map(|length| wave(length) as u8))
        };
        Cell::new('⢕', tone(25.0), tone(0.0))
    };
    picture(size, (0..size.element_product()).map(cell).collect())
}

#[test]
fn text_is_always_exact_and_a_still_picture_becomes_exact_and_then_costs_nothing() {
    let mut rng = Rng::from_seed(1);
    let (mut terminal, mut encoder) = (Emulator::new(UVec2::ONE), Encoder::default());
    let mut screen = Screen::default();
    for _ in 0..25 {
        screen.size = UVec2::new(1 + rng.below(120) as u32, 1 + rng.below(20) as u32);
        let count = screen.size.element_product() as usize;
        terminal.resize(screen.size);
        screen.cells.resize(count, Cell::blank(Color::Default));
        screen.roles.resize(count, CellRole::Picture);
        let glyphs = rng.pick(&[Glyphs::Braille, Glyphs::Blocks, Glyphs::Ascii]);
        screen.view = Some(ViewArea {
            corner: screen.size / 4,
            size: screen.size - screen.size / 2,
            glyphs,
            colors: ColorDepth::True,
        });
        let budget = Budget {
            bytes: 500 + rng.below(9000),
            quality: rng.pick(&[Quality::Fine, Quality::Lean]),
        };
        for _ in 0..10 {
            for _ in 0..rng.below(count) {
                let index = rng.below(count);
                screen.cells[index] = random_cell(&mut rng);
                screen.roles[index] = rng.weighted(&[
                    (CellRole::Picture, 8.0),
                    (CellRole::Text, 1.0),
                    (CellRole::Marker, 1.0),
                ]);
            }
            terminal.show(&screen, budget, &mut encoder);
        }
        let frames = 2 * STILL_FRAMES_BEFORE_EXACT as usize
            + count * EXACT_CELL_BYTES / budget.bytes * 11 / 10;
        (0..frames).for_each(|_| _ = terminal.show(&screen, budget, &mut encoder));
        assert!(terminal.showing(&screen) == screen);
        assert_eq!(terminal.show(&screen, budget, &mut encoder), 0);
    }
}

#[test]
fn a_moving_picture_stays_within_its_budget_and_improves_with_a_larger_one() {
    let quality = |bytes: usize| {
        let (mut terminal, mut encoder) = (Emulator::new(gradient(0.0).size), Encoder::default());
        let budget = Budget { bytes, quality: Quality::Fine };
        terminal.show(&gradient(0.0), budget, &mut encoder);
        let errors = (1..=40).map(|frame| {
            let screen = gradient(frame as f32 * 0.3);
            let spent = terminal.show(&screen, budget, &mut encoder);
            assert!(spent <= bytes, "a frame took {spent} bytes of a budget of {bytes}");
            Appearance::picture_error(&terminal.showing(&screen), &screen)
        });
        psnr(errors.sum::<f32>() / 40.0)
    };
    let qualities = [300, 1500, 5000, 20_000].map(quality);
    assert!(qualities.is_sorted() && qualities[3] > 40.0, "{qualities:?}");
}

#[test]
fn a_faint_star_leaves_no_trail_even_while_the_rest_of_the_picture_is_perfect() {
    let (size, space) = (UVec2::new(60, 20), Color::Rgb([2, 2, 6]));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for frame in 0..200 {
        let mut screen = picture(size, vec![Cell::blank(space); 1200]);
        screen.cells[frame * 3] = Cell::new('⠂', Color::Rgb([70, 70, 80]), space);
        terminal.show(&screen, UNLIMITED, &mut encoder);
        assert_eq!(terminal.text().matches('⠂').count(), 1, "frame {frame}:\n{}", terminal.text());
    }
}

#[test]
fn a_slight_error_does_not_linger_because_something_else_keeps_moving() {
    let (mut terminal, mut encoder) = (Emulator::new(gradient(0.0).size), Encoder::default());
    terminal.show(&gradient(0.0), UNLIMITED, &mut encoder);
    let mut screen = gradient(0.25);
    for frame in 0..90 {
        screen.cells[0] = Cell::blank(Color::Rgb([frame, 0, 0]));
        terminal.show(&screen, UNLIMITED, &mut encoder);
    }
    let quality = psnr(Appearance::picture_error(&terminal.showing(&screen), &screen));
    assert!(quality > 36.0, "{quality}");
}

#[test]
fn the_error_between_cells_matches_a_sum_over_their_patches_and_halves() {
    let mut rng = Rng::from_seed(2);
    let mut random = || {
        let [dots, red, green, blue] = rng.bits().to_le_bytes();
        (dots, [red, green, blue], rng.bits().to_le_bytes()[..3].try_into().unwrap())
    };
    let level = |(dots, foreground, background): (u8, [u8; 3], [u8; 3]), n: usize| {
        let coverage = 0.3 * f32::from(dots >> (n / 3) & 1);
        (coverage * f32::from(foreground[n % 3]).powi(2)
            + (1.0 - coverage) * f32::from(background[n % 3]).powi(2))
        .sqrt()
    };
    let appearance = |(dots, foreground, background)| {
        let glyph = char::from_u32(0x2800 + u32::from(dots)).unwrap();
        Appearance::of(&Cell::new(glyph, Color::Rgb(foreground), Color::Rgb(background)))
    };
    for _ in 0..200 {
        let (a, b) = (random(), random());
        let difference = |n: usize| level(a, n) - level(b, n);
        let of_patches = (0..24).map(|n| difference(n).powi(2)).sum::<f32>() / 24.0;
        // Unicode numbers the upper half's dots 0, 1, 3 and 4.
        let halves = [[0, 1, 3, 4], [2, 5, 6, 7]].into_iter().flat_map(|dots| {
            (0..3).map(move |channel| {
                dots.map(|dot| difference(3 * dot + channel)).iter().sum::<f32>() / 4.0
            })
        });
        let expected = 0.4 * of_patches + 0.6 * halves.map(|mean| mean * mean).sum::<f32>() / 6.0;
        assert!((appearance(a).error(&appearance(b)) / expected - 1.0).abs() < 1e-3);
    }
}

#[test]
fn default_colours_are_never_substituted_for_black_and_white() {
    let (size, [black, white]) = (UVec2::new(44, 22), [0, 255].map(|level| Color::Rgb([level; 3])));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for (foreground, background) in
        [(white, black), (white, Color::Default), (Color::Default, Color::Default), (white, black)]
    {
        let screen = Screen {
            cells: vec![Cell::new('⠁', foreground, background); 44 * 22],
            ..gradient(0.0)
        };
        terminal.show(&screen, UNLIMITED, &mut encoder);
        let is_default =
            |cell: &Cell| [cell.foreground, cell.background].map(|color| color == Color::Default);
        assert!(
            terminal
                .showing(&screen)
                .cells
                .iter()
                .all(|cell| is_default(cell) == is_default(&screen.cells[0]))
        );
    }
}

#[test]
fn a_screen_planned_in_chunks_is_the_same_on_any_number_of_threads() {
    let (mut rng, size) = (Rng::from_seed(3), UVec2::new(200, 50));
    let cells = (0..size.element_product()).map(|_| random_cell(&mut rng)).collect();
    let screen = picture(size, cells);
    let [one_thread, three_threads] = [1, 3].map(|threads| {
        let mut terminal = Emulator::new(size);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let bytes = pool.install(|| terminal.show(&screen, UNLIMITED, &mut Encoder::default()));
        (bytes, terminal.showing(&screen))
    });
    assert!(one_thread == three_threads);
}

#[test]
fn wide_glyphs_replace_each_other_and_narrow_ones_in_place() {
    let (mut rng, size) = (Rng::from_seed(4), UVec2::new(12, 1));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for _ in 0..300 {
        let pairs = [(); 5].map(|()| {
            rng.pick(&[['青', Cell::WIDE_TAIL], ['赤', Cell::WIDE_TAIL], ['a', 'b'], ['a', 'c']])
        });
        let glyphs = pairs.into_iter().flatten().chain(['.'; 2]);
        let cells = glyphs.map(|glyph| Cell::new(glyph, Color::Default, Color::Default)).collect();
        terminal.show(
            &Screen { size, cells, roles: vec![CellRole::Text; 12], ..Screen::default() },
            UNLIMITED,
            &mut encoder,
        );
    }
}

#[test]
fn a_sideways_move_costs_little_and_leaves_the_text_beside_it_in_place() {
    let (size, view) = (
        UVec2::new(60, 12),
        ViewArea {
            corner: UVec2::new(8, 1),
            size: UVec2::new(44, 10),
            glyphs: Glyphs::Blocks,
            colors: ColorDepth::True,
        },
    );
    let panorama = |shift: i32| {
        let cell = |index: u32| {
            let at = UVec2::new(index % size.x, index / size.x);
            if at.wrapping_sub(view.corner).cmpge(view.size).any() {
                return (
                    Cell::new(
                        char::from(b'a' + (index % 26) as u8),
                        Color::Indexed(7),
                        Color::Indexed(0),
                    ),
                    CellRole::Text,
                );
            }
            let mut rng =
                Rng::from_seed(((at.x as i32 + shift + 100) * 100) as u64 + u64::from(at.y));
            let mut color = || Color::Rgb([(); 3].map(|()| rng.bits() as u8));
            (Cell::new('▄', color(), color()), CellRole::Picture)
        };
        let (cells, roles) = (0..size.element_product()).map(cell).unzip();
        Screen { size, cells, roles, view: Some(view), ..Screen::default() }
    };
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    let whole = terminal.show(&panorama(0), UNLIMITED, &mut encoder);
    for shift in [1, 4, 2, -1, -2] {
        let screen = panorama(shift);
        let bytes = terminal.show(&screen, UNLIMITED, &mut encoder);
        assert!(bytes < whole / 8, "{bytes} bytes, where the whole takes {whole}");
        assert!(psnr(Appearance::picture_error(&terminal.showing(&screen), &screen)) > 40.0);
    }
}

#[test]
fn a_marker_moves_at_once_however_small_the_budget() {
    let (mut terminal, mut encoder) = (Emulator::new(gradient(0.0).size), Encoder::default());
    for frame in 0..40 {
        let mut screen = gradient(frame as f32);
        (screen.cells[frame * 7].glyph, screen.roles[frame * 7]) = ('+', CellRole::Marker);
        terminal.show(&screen, Budget { bytes: 200, quality: Quality::Lean }, &mut encoder);
        let shown = terminal.showing(&screen).cells;
        assert_eq!(
            Vec::from_iter((0..shown.len()).filter(|&index| shown[index].glyph == '+')),
            [frame * 7]
        );
    }
}

#[test]
fn space_stays_black_behind_moving_stars_of_any_colour() {
    let (mut rng, size, black) = (Rng::from_seed(5), UVec2::new(44, 22), Color::Rgb([0; 3]));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for _ in 0..50 {
        let mut screen = picture(size, vec![Cell::blank(black); 44 * 22]);
        for _ in 0..60 {
            let color = Color::Rgb([(); 3].map(|()| 120 + rng.below(100) as u8));
            screen.cells[rng.below(44 * 22)] = Cell::new('⠂', color, black);
        }
        terminal.show(&screen, UNLIMITED, &mut encoder);
        let is_black = |cell: &Cell| cell.background.tone(glam::Vec3A::ONE) == glam::Vec3A::ZERO;
        assert!(terminal.showing(&screen).cells.iter().all(is_black));
    }
}

#[test]
fn dots_alone_keep_their_black_background_at_any_budget_and_depth() {
    for colors in [ColorDepth::True, ColorDepth::Extended] {
        for bytes in [500, 5000, usize::MAX] {
            let (mut terminal, mut encoder) =
                (Emulator::new(gradient(0.0).size), Encoder::default());
            let black = colors.color([0; 3]);
            for frame in 0..10 {
                let mut screen = gradient(0.3 * frame as f32);
                screen.view =
                    screen.view.map(|view| ViewArea { glyphs: Glyphs::Dots, colors, ..view });
                for cell in &mut screen.cells {
                    let foreground = colors.nearest(cell.foreground.tone(glam::Vec3A::ONE)).color;
                    *cell = Cell::new('⣿', foreground, black);
                }
                terminal.show(&screen, Budget { bytes, ..UNLIMITED }, &mut encoder);
                let shown = terminal.showing(&screen);
                assert_eq!(shown.cells.iter().find(|cell| cell.background != black), None);
            }
        }
    }
}

/// Every terminal in `docs/troubleshooting.md` obeys these as a VT102 does, or ignores the mode. In particular, none of them is
/// sent REP, which mosh lacks, or an erase or a scroll, whose colour they disagree about.
#[test]
fn frames_use_only_the_sequences_that_every_terminal_has() {
    #[derive(Default)]
    struct Used(std::collections::BTreeSet<String>);
    impl vte::Perform for Used {
        fn execute(&mut self, byte: u8) {
            self.0.insert(format!("{byte:02x}"));
        }
        fn csi_dispatch(&mut self, params: &vte::Params, prefix: &[u8], _: bool, action: char) {
            assert!(params.iter().all(|parts| parts.len() == 1), "not every terminal reads colons");
            assert!(params.iter().count() <= 16, "the Linux console takes no more parameters");
            let mode = if prefix == b"?" {
                format!("?{}", params.iter().next().unwrap()[0])
            } else {
                String::new()
            };
            self.0.insert(format!("{mode}{action}"));
        }
        fn esc_dispatch(&mut self, _: &[u8], _: bool, byte: u8) {
            self.0.insert(format!("ESC {}", char::from(byte)));
        }
    }
    let (mut encoder, mut rng, mut bytes) = (Encoder::default(), Rng::from_seed(1), Vec::new());
    for frame in 0..40 {
        let mut screen = gradient(3.0 * (frame as f32 - 20.0).abs());
        (0..20).for_each(|_| screen.cells[rng.below(44 * 22)] = random_cell(&mut rng));
        encoder.encode(&screen, Budget { bytes: 3000, ..UNLIMITED }, &mut bytes);
    }
    let mut used = Used::default();
    vte::Parser::new().advance(&mut used, &bytes);
    let allowed = ["08", "0b", "?2026h", "?2026l", "@", "A", "B", "C", "D", "H", "P", "m"];
    assert!(used.0.iter().all(|sequence| allowed.contains(&&sequence[..])), "{:?}", used.0);
    assert!(["@", "P", "H", "m"].iter().all(|sequence| used.0.contains(*sequence)), "{:?}", used.0);
}
