//! Our bytes, as an independent terminal emulator shows them.

use glam::UVec2;

use super::*;
use crate::universe::Dice;

const LEAN: Budget = Budget { bytes: usize::MAX, quality: Quality::Lean };

/// `avt`, with its autowrap off as the encoder needs.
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

    /// What it shows, as a screen like this one.
    pub(crate) fn showing(&self, like: &Screen) -> Screen {
        let color = |color| match color {
            None => Color::Default,
            Some(avt::Color::Indexed(index)) => Color::Indexed(index),
            Some(avt::Color::RGB(rgb)) => Color::Rgb([rgb.r, rgb.g, rgb.b]),
        };
        let cell = |cell: &avt::Cell| {
            let (ink, paper) = (color(cell.pen().foreground()), color(cell.pen().background()));
            match cell.width() {
                0 => Cell::new(Cell::WIDE_TAIL, Color::Default, paper),
                _ => Cell::new(cell.char(), ink, paper),
            }
        };
        let screen = self.0.screen();
        let cells = screen.visible_rows().flat_map(|row| row.cells().iter().map(cell)).collect();
        Screen { cells, ..like.clone() }
    }

    /// Encodes a frame and shows it. Its text must be exact, and the encoder must know what is shown.
    pub(crate) fn show(&mut self, screen: &Screen, budget: Budget, encoder: &mut Encoder) -> usize {
        let mut bytes = Vec::new();
        encoder.encode(screen, budget, &mut bytes);
        self.feed(&bytes);
        let shown = self.showing(screen);
        assert!(
            shown.cells == encoder.shown.cells,
            "the encoder has lost track of\n{}",
            self.text()
        );
        let is_wrong =
            |&index: &usize| screen.is_text(index) && shown.cells[index] != screen.cells[index];
        assert_eq!((0..screen.cells.len()).find(is_wrong), None);
        bytes.len()
    }
}

fn random_cell(dice: &mut Dice) -> Cell {
    let mut color = || {
        let [index, red, green, blue] = dice.bits().to_le_bytes();
        dice.pick(&[
            Color::Default,
            Color::Indexed(index % 20),
            Color::Indexed(index),
            Color::Rgb([red, green, blue]),
        ])
    };
    let (ink, paper) = (color(), color());
    Cell::new(dice.pick(&[' ', ' ', 'x', '⣻', '⠁', '⡇', '▚']), ink, paper)
}

/// A gradient that has slid by `shift` cells, with a grain of dots.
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
    Screen { size, cells: (0..size.element_product()).map(cell).collect(), text: Vec::new() }
}

#[test]
fn whatever_changes_text_is_exact_and_a_resting_picture_becomes_so_and_then_costs_nothing() {
    let mut dice = Dice::loose(1);
    let (mut terminal, mut encoder) = (Emulator::new(UVec2::ONE), Encoder::default());
    let mut screen = Screen::default();
    for _ in 0..25 {
        screen.size = UVec2::new(1 + dice.below(120) as u32, 1 + dice.below(20) as u32);
        let count = screen.size.element_product() as usize;
        terminal.resize(screen.size);
        screen.cells.resize(count, Cell::blank(Color::Default));
        screen.text.resize(count, false);
        let budget = Budget {
            bytes: 500 + dice.below(9000),
            quality: dice.pick(&[Quality::Fine, Quality::Lean]),
        };
        for _ in 0..10 {
            for _ in 0..dice.below(count) {
                let index = dice.below(count);
                (screen.cells[index], screen.text[index]) =
                    (random_cell(&mut dice), dice.below(9) == 0);
            }
            terminal.show(&screen, budget, &mut encoder);
        }
        let frames = 2 * REST as usize + count * CELL_BYTES / budget.bytes * 11 / 10;
        (0..frames).for_each(|_| _ = terminal.show(&screen, budget, &mut encoder));
        assert!(terminal.showing(&screen) == screen);
        assert_eq!(terminal.show(&screen, budget, &mut encoder), 0);
    }
}

#[test]
fn a_moving_picture_keeps_to_its_budget_and_is_the_better_for_a_larger_one() {
    let quality = |bytes: usize| {
        let (mut terminal, mut encoder) = (Emulator::new(gradient(0.0).size), Encoder::default());
        let budget = Budget { bytes, quality: Quality::Fine };
        terminal.show(&gradient(0.0), budget, &mut encoder);
        let errors = (1..=40).map(|frame| {
            let screen = gradient(frame as f32 * 0.3);
            let spent = terminal.show(&screen, budget, &mut encoder);
            assert!(spent <= bytes, "{spent} bytes of {bytes}");
            Look::picture_error(&terminal.showing(&screen), &screen)
        });
        decibels(errors.sum::<f32>() / 40.0)
    };
    let qualities = [300, 1500, 5000, 20_000].map(quality);
    assert!(qualities.is_sorted() && qualities[3] > 40.0, "{qualities:?}");
}

#[test]
fn a_faint_star_leaves_no_trail_even_while_the_rest_of_the_picture_is_perfect() {
    let (size, space) = (UVec2::new(60, 20), Color::Rgb([2, 2, 6]));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for frame in 0..200 {
        let mut screen = Screen { size, cells: vec![Cell::blank(space); 1200], text: Vec::new() };
        screen.cells[frame * 3] = Cell::new('⠂', Color::Rgb([70, 70, 80]), space);
        terminal.show(&screen, LEAN, &mut encoder);
        assert_eq!(terminal.text().matches('⠂').count(), 1, "frame {frame}:\n{}", terminal.text());
    }
}

#[test]
fn a_slight_error_does_not_linger_because_something_else_keeps_moving() {
    let (mut terminal, mut encoder) = (Emulator::new(gradient(0.0).size), Encoder::default());
    terminal.show(&gradient(0.0), LEAN, &mut encoder);
    let mut screen = gradient(0.25);
    for frame in 0..90 {
        screen.cells[0] = Cell::blank(Color::Rgb([frame, 0, 0]));
        terminal.show(&screen, LEAN, &mut encoder);
    }
    let quality = decibels(Look::picture_error(&terminal.showing(&screen), &screen));
    assert!(quality > 36.0, "{quality}");
}

#[test]
fn the_model_of_a_cell_agrees_with_its_patches_worked_out_one_by_one() {
    let mut dice = Dice::loose(2);
    let mut random = || {
        let [dots, red, green, blue] = dice.bits().to_le_bytes();
        (dots, [red, green, blue], dice.bits().to_le_bytes()[..3].try_into().unwrap())
    };
    let level = |(dots, ink, paper): (u8, [u8; 3], [u8; 3]), n: usize| {
        let share = 0.3 * f32::from(dots >> (n / 3) & 1);
        (share * f32::from(ink[n % 3]).powi(2) + (1.0 - share) * f32::from(paper[n % 3]).powi(2))
            .sqrt()
    };
    let look = |(dots, ink, paper)| {
        let glyph = char::from_u32(0x2800 + u32::from(dots)).unwrap();
        Look::of(&Cell::new(glyph, Color::Rgb(ink), Color::Rgb(paper)))
    };
    for _ in 0..200 {
        let (a, b) = (random(), random());
        let plain = (0..24).map(|n| (level(a, n) - level(b, n)).powi(2)).sum::<f32>() / 24.0;
        assert!((look(a).error(&look(b)) / plain - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_terminals_own_colours_are_never_taken_for_black_and_white() {
    let (size, [black, white]) = (UVec2::new(44, 22), [0, 255].map(|level| Color::Rgb([level; 3])));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for (ink, paper) in
        [(white, black), (white, Color::Default), (Color::Default, Color::Default), (white, black)]
    {
        let screen = Screen { cells: vec![Cell::new('⠁', ink, paper); 44 * 22], ..gradient(0.0) };
        terminal.show(&screen, LEAN, &mut encoder);
        let is_own = |cell: &Cell| [cell.ink, cell.paper].map(|color| color == Color::Default);
        assert!(
            terminal
                .showing(&screen)
                .cells
                .iter()
                .all(|cell| is_own(cell) == is_own(&screen.cells[0]))
        );
    }
}

#[test]
fn a_screen_that_is_planned_in_runs_is_shown_as_planned_on_any_number_of_threads() {
    let (mut dice, size) = (Dice::loose(3), UVec2::new(200, 50));
    let cells = (0..size.element_product()).map(|_| random_cell(&mut dice)).collect();
    let screen = Screen { size, cells, text: Vec::new() };
    let [alone, many] = [1, 3].map(|threads| {
        let mut terminal = Emulator::new(size);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let bytes = pool.install(|| terminal.show(&screen, LEAN, &mut Encoder::default()));
        (bytes, terminal.showing(&screen))
    });
    assert!(alone == many);
}

#[test]
fn wide_glyphs_replace_each_other_and_narrow_ones_in_place() {
    let (mut dice, size) = (Dice::loose(4), UVec2::new(12, 1));
    let (mut terminal, mut encoder) = (Emulator::new(size), Encoder::default());
    for _ in 0..300 {
        let pairs = [(); 5].map(|()| {
            dice.pick(&[['青', Cell::WIDE_TAIL], ['赤', Cell::WIDE_TAIL], ['a', 'b'], ['a', 'c']])
        });
        let glyphs = pairs.into_iter().flatten().chain(['.'; 2]);
        let cells = glyphs.map(|glyph| Cell::new(glyph, Color::Default, Color::Default)).collect();
        terminal.show(&Screen { size, cells, text: vec![true; 12] }, LEAN, &mut encoder);
    }
}
