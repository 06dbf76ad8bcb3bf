//! Which cells to send, and in what colours: the least error plus the price of the bytes.
//!
//! A glyph costs 3 bytes and a new colour up to 19, and a colour once set serves the cells after it
//! for nothing. So choices hang together, and four ways through the frame are kept at once, each
//! with its own pen, as in Viterbi's algorithm. They are the best that has just skipped a cell, and
//! the best that has just written it with the pen as it was, with new paper, and with new ink.
//! The four are weighed side by side, in vector lanes.

use rayon::prelude::*;
use wide::f32x4;

use super::look::{Look, Tones};
use super::pen::{Destination, bytes_to_set};
use crate::lanes::widest;
use crate::raster::Rgb;
use crate::term::palette::Swatch;
use crate::term::{Cell, Color, ColorDepth};

const NEVER: f32 = f32::INFINITY;
/// Bytes. An error worth less than a glyph and a move could hardly repay its mending, and is not weighed.
const NEGLIGIBLE: f32 = 4.0;

/// A cell that does not show what it should.
pub(super) struct Want {
    pub(super) index: usize,
    pub(super) cell: Cell,
    pub(super) look: Look,
    /// That of what it shows now.
    pub(super) error: f32,
    /// How much its error counts. `None` if it must be exact.
    pub(super) weight: Option<f32>,
}

pub(super) struct Plan {
    /// Each with its place among the wants, in order.
    pub(super) writes: Vec<(usize, Cell)>,
    /// At most.
    pub(super) bytes: usize,
}

/// One way through the cells so far.
#[derive(Clone, Copy)]
struct Way {
    ink: Swatch,
    paper: Swatch,
    bytes: f32,
    /// The index of the cell after the last that it wrote, and that write's place in the history.
    cursor: Option<u32>,
    last: Option<u32>,
}

/// A write that some way has made, with the one before it.
struct Write {
    want: u32,
    colors: [Color; 2],
    before: Option<u32>,
}

/// A large screen is planned in runs, which threads share. They are the same at any number of threads.
pub(super) fn plan(wants: &[Want], width: usize, price: f32) -> Plan {
    const RUN: usize = 2000;
    /// A run takes the pen to be as it is at first, so it may need these bytes more to make it so.
    const FRESH_PEN: usize = 10;
    if wants.len() <= RUN {
        return plan_run(wants, width, price);
    }
    let run = |wants| plan_run(wants, width, price);
    let runs: Vec<Plan> = match rayon::current_num_threads() {
        1 => wants.chunks(RUN).map(run).collect(),
        _ => wants.par_chunks(RUN).map(run).collect(),
    };
    let mut whole = Plan { writes: Vec::with_capacity(wants.len()), bytes: 0 };
    for (first, run) in (0..).step_by(RUN).zip(runs) {
        whole.writes.extend(run.writes.into_iter().map(|(want, cell)| (first + want, cell)));
        whole.bytes += run.bytes + FRESH_PEN;
    }
    whole
}

fn plan_run(wants: &[Want], width: usize, price: f32) -> Plan {
    widest!({
        let plain = |tone| Swatch { color: Color::Default, tone };
        let start = Way {
            ink: plain(Rgb::ONE),
            paper: plain(Rgb::ZERO),
            bytes: 0.0,
            cursor: None,
            last: None,
        };
        // A way's cost is the bytes that it sends, and those that its errors are worth.
        let (mut ways, mut costs) = ([start; 4], f32x4::ZERO);
        let mut history = Vec::with_capacity(3 * wants.len());

        for (place, want) in wants.iter().enumerate() {
            let worth = want.weight.map(|weight| weight / price);
            let keeping = worth.map_or(NEVER, |worth| worth * want.error);
            if keeping < NEGLIGIBLE {
                continue;
            }
            let next = wants
                .get(place + 1)
                .filter(|next| next.index == want.index + 1 && next.weight.is_some());
            let choice = Choice::new(want, next.map(|next| &next.cell), worth);
            let destination = Destination::new(want.index, width);
            let mut travel = [want.cell.glyph.len_utf8() as f32; 4];
            for (bytes, way) in travel.iter_mut().zip(&ways) {
                *bytes += destination.bytes_from(way.cursor);
            }
            let (arrived, changes) = (costs + f32x4::from_array(travel), choice.costs(&ways));
            let (same, new_paper) = (least(arrived + changes[0]), least(arrived + changes[1]));
            let (new_ink, new_both) = (least(arrived + changes[2]), least(arrived + changes[3]));
            let skipping = least(costs + keeping);

            let mut write = |(_, from): (f32, usize), ink: bool, paper: bool| {
                let way = &ways[from];
                let bytes = way.bytes
                    + travel[from]
                    + choice.bytes[usize::from(ink) * 2 + usize::from(paper)];
                let (ink, paper) = (
                    *[&way.ink, &choice.ink][usize::from(ink)],
                    *[&way.paper, &choice.paper][usize::from(paper)],
                );
                history.push(Write {
                    want: place as u32,
                    colors: [ink.color, paper.color],
                    before: way.last,
                });
                Way {
                    ink,
                    paper,
                    bytes,
                    cursor: Some(want.index as u32 + 1),
                    last: Some(history.len() as u32 - 1),
                }
            };
            let both = new_both.0 < new_ink.0;
            let inking = [new_ink, new_both][usize::from(both)];
            ways = [
                ways[skipping.1],
                write(same, false, false),
                write(new_paper, false, true),
                write(inking, true, both),
            ];
            // Only differences matter, and small sums stay precise.
            costs = f32x4::from_array([skipping.0, same.0, new_paper.0, inking.0]);
            costs -= least(costs).0;
        }

        let best = ways[least(costs).1];
        let trail = std::iter::successors(best.last, |&write| history[write as usize].before);
        let write = |write: u32| {
            let Write { want, colors: [ink, paper], .. } = history[write as usize];
            (want as usize, Cell::new(wants[want as usize].cell.glyph, ink, paper))
        };
        let mut writes: Vec<_> = trail.map(write).collect();
        writes.reverse();
        Plan { writes, bytes: best.bytes as usize }
    })
}

/// The least of four, and its lane.
#[inline(always)]
fn least(costs: f32x4) -> (f32, usize) {
    let [a, b, c, d] = costs.to_array();
    let pairs = costs.fast_min(f32x4::from_array([b, a, d, c]));
    let [a, b, c, d] = pairs.to_array();
    let least = pairs.fast_min(f32x4::from_array([c, d, a, b]));
    (least.to_array()[0], costs.simd_eq(least).to_bitmask().trailing_zeros() as usize % 4)
}

/// What can be done with one cell.
struct Choice<'a> {
    want: &'a Want,
    /// Bytes to a unit of error. `None` if it must be exact.
    worth: Option<f32>,
    /// The colours to change to, if the pen's will not do.
    ink: Swatch,
    paper: Swatch,
    /// To change neither, the paper, the ink, and both.
    bytes: [f32; 4],
}

impl<'a> Choice<'a> {
    #[inline(always)]
    fn new(want: &'a Want, next: Option<&Cell>, worth: Option<f32>) -> Self {
        let swatch = |color: Color, plain| Swatch { color, tone: color.tone(plain) };
        let (mut ink, mut paper) =
            (swatch(want.cell.ink, Rgb::ONE), swatch(want.cell.paper, Rgb::ZERO));
        if let (Some(worth), Color::Rgb(_)) = (worth, paper.color) {
            let errors =
                |inks, papers| want.look.errors(&Tones::new(inks), &Tones::new(papers)) * worth;
            paper =
                thrifty(paper, next.map(|next| next.paper), |papers| errors([ink.tone; 4], papers));
            if want.cell.glyph != ' ' {
                ink = thrifty(ink, next.map(|next| next.ink), |inks| errors(inks, [paper.tone; 4]));
            }
        }
        Self { want, worth, ink, paper, bytes: bytes_to_set(ink.color, paper.color).map(f32::from) }
    }

    /// For each change of pen, in the order of `bytes`, what writing the cell so would cost each way.
    #[inline(always)]
    fn costs(&self, ways: &[Way; 4]) -> [f32x4; 4] {
        let is_blank = self.want.cell.glyph == ' ';
        // The terminal's own colours are unknown, and so stand in for nothing.
        let keeping = |old: [Color; 4], new: Color| {
            let will_do = |old| match self.worth {
                Some(_) => (old == Color::Default) == (new == Color::Default),
                None => old == new,
            };
            f32x4::from_array(old.map(|old| if will_do(old) { 0.0 } else { NEVER }))
        };
        let old_paper = keeping(ways.each_ref().map(|way| way.paper.color), self.paper.color);
        let (old_ink, new_ink) = match is_blank {
            true => (f32x4::ZERO, NEVER),
            false => (keeping(ways.each_ref().map(|way| way.ink.color), self.ink.color), 0.0),
        };
        let [a, b, c, d] = ways;
        let inks = [
            Tones::new([a.ink.tone, b.ink.tone, c.ink.tone, d.ink.tone]),
            Tones::new([self.ink.tone; 4]),
        ];
        let papers = [
            Tones::new([a.paper.tone, b.paper.tone, c.paper.tone, d.paper.tone]),
            Tones::new([self.paper.tone; 4]),
        ];
        let mut costs = [old_ink + old_paper, old_ink, old_paper + new_ink, f32x4::splat(new_ink)];
        for (change, cost) in costs.iter_mut().enumerate() {
            let errors = self.want.look.errors(&inks[change / 2], &papers[change % 2]);
            *cost += errors * self.worth.unwrap_or(0.0) + self.bytes[change];
        }
        costs
    }
}

/// The colour to set for an `exact` one. It leans towards the `next` cell's, which it may then serve
/// too, or is one of the 256, which are shorter to say.
#[inline(always)]
fn thrifty(exact: Swatch, next: Option<Color>, errors: impl Fn([Rgb; 4]) -> f32x4) -> Swatch {
    /// Bytes: what leaning, and a short colour, are worth.
    const LEANING: f32 = 5.0;
    const SHORT: f32 = 6.0;
    let next = next.filter(|next| *next != Color::Default).unwrap_or(exact.color);
    let leaning = ColorDepth::True.nearest(exact.tone.midpoint(next.tone(exact.tone)));
    let short = ColorDepth::Extended.nearest(exact.tone);
    let [base, if_leaning, if_short, _] =
        errors([exact.tone, leaning.tone, short.tone, exact.tone]).to_array();
    [exact, leaning, short]
        [usize::from(if_leaning < base + LEANING).max(2 * usize::from(if_short < base + SHORT))]
}
