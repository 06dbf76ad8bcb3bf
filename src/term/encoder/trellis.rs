//! Which cells to send, and in what colours: the least error plus the price of the bytes.
//!
//! A glyph costs 3 bytes and a new colour up to 19, and a colour once set serves the cells after it
//! for nothing. So choices hang together, and a few of the best ways through the frame are kept at
//! once, each with its own pen, as in Viterbi's algorithm.

use super::look::{Look, Shape};
use super::pen::{bytes_to_move, bytes_to_set};
use crate::raster::Rgb;
use crate::term::palette::Swatch;
use crate::term::{Cell, Color, ColorDepth};

/// How many ways are kept, and the bytes by which one may trail the best.
const BEAM: usize = 4;
const HOPELESS: f32 = 30.0;
/// Bytes that a way will probably pay to move the cursor, if it skipped the last cell.
const SKIPPING: f32 = 3.0;

pub(super) struct Want {
    pub(super) shown: Cell,
    pub(super) cell: Cell,
    /// How much its error counts. `None` if it must be exact.
    pub(super) weight: Option<f32>,
}

pub(super) struct Plan {
    /// Each with its index, in order.
    pub(super) writes: Vec<(usize, Cell)>,
    pub(super) bytes: usize,
}

/// One way through the cells so far.
#[derive(Clone, Copy)]
struct Way {
    ink: Swatch,
    paper: Swatch,
    /// In bytes: those that it sends, and those together with what its errors are worth.
    bytes: u32,
    cost: f32,
    /// The index of the cell after the last that it wrote, and that write's place in the history.
    cursor: Option<u32>,
    last: Option<u32>,
}

/// The ways that are still worth following, the best first.
struct Beam {
    ways: Vec<(f32, Way)>,
    next_cell: u32,
}

pub(super) fn plan(wants: &[Want], width: usize, price: f32) -> Plan {
    let plain = |tone| Swatch { color: Color::Default, tone };
    let start = Way {
        ink: plain(Rgb::ONE),
        paper: plain(Rgb::ZERO),
        bytes: 0,
        cost: 0.0,
        cursor: None,
        last: None,
    };
    let (mut ways, mut beam) = (vec![start], Beam { ways: Vec::new(), next_cell: 0 });
    // Each write that any way has made, with the one before it.
    let mut history: Vec<(u32, Cell, Option<u32>)> = Vec::new();

    for (index, want) in (0..).zip(wants).filter(|(_, want)| want.shown != want.cell) {
        let choice = Choice::new(want, wants.get(index as usize + 1), price);
        if choice.keeping < 1.0 {
            continue;
        }
        beam.next_cell = index + 1;
        for (rank, way) in ways.iter().enumerate() {
            beam.offer(Way { cost: way.cost + choice.keeping, ..*way });
            let travel =
                bytes_to_move(way.cursor.map(|cursor| cursor as usize), index as usize, width);
            choice.each_way_to_write(way, rank == 0, |ink, paper, bytes, error| {
                let bytes = (travel + bytes) as u32;
                let cost = way.cost + bytes as f32 + error;
                beam.offer(Way {
                    ink,
                    paper,
                    bytes: way.bytes + bytes,
                    cost,
                    cursor: Some(index + 1),
                    last: way.last,
                });
            });
        }
        let best = beam.ways[0].0;
        ways.clear();
        for (_, mut way) in beam.ways.drain(..).take_while(|(score, _)| *score < best + HOPELESS) {
            if way.cursor == Some(index + 1) {
                history.push((
                    index,
                    Cell::new(want.cell.glyph, way.ink.color, way.paper.color),
                    way.last,
                ));
                way.last = Some(history.len() as u32 - 1);
            }
            // Only differences matter, and small sums stay precise.
            ways.push(Way { cost: way.cost - best, ..way });
        }
    }

    let trail = std::iter::successors(ways[0].last, |&write| history[write as usize].2);
    let mut writes: Vec<_> = trail
        .map(|write| history[write as usize])
        .map(|(index, cell, _)| (index as usize, cell))
        .collect();
    writes.reverse();
    Plan { writes, bytes: ways[0].bytes as usize }
}

/// What can be done with one cell. Errors are in the bytes that they are worth.
struct Choice {
    glyph: char,
    shape: Shape,
    look: Look,
    /// Bytes to a unit of error. `None` if it must be exact.
    worth: Option<f32>,
    keeping: f32,
    /// The colours to change to, if the pen's will not do.
    ink: Swatch,
    paper: Swatch,
}

impl Choice {
    fn new(want: &Want, next: Option<&Want>, price: f32) -> Self {
        let Want { shown, cell, weight } = *want;
        let swatch = |color: Color, plain| Swatch { color, tone: color.tone(plain) };
        let (mut ink, mut paper) = (swatch(cell.ink, Rgb::ONE), swatch(cell.paper, Rgb::ZERO));
        let shape = Shape::of(cell.glyph);
        let (look, worth) =
            (Look::new(shape, ink.tone, paper.tone), weight.map(|weight| weight / price));
        let keeping = worth.map_or(f32::INFINITY, |worth| worth * Look::of(&shown).error(&look));
        if let Some(worth) = worth.filter(|_| keeping >= 1.0) {
            let next = next.filter(|next| next.weight.is_some()).map(|next| next.cell);
            paper = thrifty(paper, next.map(|next| next.paper), |paper| {
                worth * Look::new(shape, ink.tone, paper).error(&look)
            });
            ink = thrifty(ink, next.map(|next| next.ink), |ink| {
                worth * Look::new(shape, ink, paper.tone).error(&look)
            });
        }
        Self { glyph: cell.glyph, shape, look, worth, keeping, ink, paper }
    }

    /// Calls back with the pen, bytes and error of each. Changing both colours forgets the pen, so
    /// only the best way need try that.
    #[inline]
    fn each_way_to_write(
        &self,
        way: &Way,
        is_best: bool,
        mut offer: impl FnMut(Swatch, Swatch, usize, f32),
    ) {
        let ink = if self.glyph == ' ' { way.ink } else { self.ink };
        let mut write = |ink: Swatch, paper: Swatch| {
            let change = |old: Swatch, new: Swatch| (old.color != new.color).then_some(new.color);
            let bytes = self.glyph.len_utf8()
                + bytes_to_set([change(way.ink, ink), change(way.paper, paper)]);
            let error =
                |worth| worth * Look::new(self.shape, ink.tone, paper.tone).error(&self.look);
            offer(ink, paper, bytes, self.worth.map_or(0.0, error));
        };
        if self.worth.is_none() {
            return write(ink, self.paper);
        }
        // The terminal's own colours are unknown, and so stand in for nothing.
        let may_keep = |old: Swatch, new: Swatch| {
            (old.color == Color::Default) == (new.color == Color::Default)
        };
        let (may_keep_ink, may_keep_paper) =
            (may_keep(way.ink, ink), may_keep(way.paper, self.paper));
        if may_keep_ink && may_keep_paper {
            write(way.ink, way.paper);
        }
        if may_keep_ink {
            write(way.ink, self.paper);
        }
        if may_keep_paper && self.glyph != ' ' {
            write(ink, way.paper);
        }
        if is_best || !may_keep_ink {
            write(ink, self.paper);
        }
    }
}

/// The colour to set for an `exact` one. It leans towards the `next` cell's, which it may then serve
/// too, or is one of the 256, which are shorter to say.
fn thrifty(exact: Swatch, next: Option<Color>, error: impl Fn(Rgb) -> f32) -> Swatch {
    /// Bytes: what leaning, and a short colour, are worth.
    const LEANING: f32 = 5.0;
    const SHORT: f32 = 6.0;
    let Color::Rgb(_) = exact.color else { return exact };
    let (short, base) = (ColorDepth::Extended.nearest(exact.tone), error(exact.tone));
    let leaning = next
        .filter(|next| *next != Color::Default)
        .map(|next| exact.tone.midpoint(next.tone(exact.tone)));
    match leaning {
        _ if error(short.tone) < base + SHORT => short,
        Some(tone) if error(tone) < base + LEANING => ColorDepth::True.nearest(tone),
        _ => exact,
    }
}

impl Beam {
    #[inline]
    fn offer(&mut self, way: Way) {
        let has_written = |way: &Way| way.cursor == Some(self.next_cell);
        let score = way.cost + if has_written(&way) { 0.0 } else { SKIPPING };
        if score == f32::INFINITY || self.ways.get(BEAM - 1).is_some_and(|worst| worst.0 <= score) {
            return;
        }
        let state = |way: &Way| (way.ink.color, way.paper.color, has_written(way));
        match self.ways.iter().position(|(_, other)| state(other) == state(&way)) {
            Some(twin) if self.ways[twin].0 <= score => return,
            Some(twin) => _ = self.ways.remove(twin),
            None => self.ways.truncate(BEAM - 1),
        }
        let place = self.ways.partition_point(|(other, _)| *other <= score);
        self.ways.insert(place, (score, way));
    }
}
