//! Chooses which cells to send, and in which colours, to minimise error plus lambda times bytes.
//!
//! A glyph costs 3 bytes and a colour change up to 19, but a colour stays set for the cells that
//! follow. The choices therefore depend on each other, and are made with the Viterbi algorithm.
//!
//! Four paths through the frame survive at each cell, each with its own current colours: the best
//! that skipped the cell, and the best that wrote it with no colour change, with a new background,
//! and with a new foreground. The four are evaluated together in SIMD lanes. Costs are measured in
//! bytes, so errors are divided by lambda.

use wide::f32x4;

use super::appearance::{Appearance, TonesX4};
use super::escape_codes::{CursorMove, color_change_bytes};
use crate::math::simd::simd_dispatch;
use crate::raster::{Rgb, parallel_map};
use crate::term::palette::Swatch;
use crate::term::{Cell, Color, ColorDepth};

/// The cost of a choice that is not allowed.
const FORBIDDEN: f32 = f32::INFINITY;
/// A cell whose error is worth fewer bytes than this is skipped without a search, because a glyph
/// and a cursor move would cost about as much.
const NEGLIGIBLE_BYTES: f32 = 4.0;

/// A cell that the terminal does not show correctly.
pub(super) struct DirtyCell {
    /// The cell's index in the screen.
    pub(super) index: usize,
    /// What the terminal should show.
    pub(super) cell: Cell,
    pub(super) appearance: Appearance,
    /// The error of what the terminal shows now.
    pub(super) error: f32,
    /// The weight of the error, or `None` if the cell must be written exactly.
    pub(super) weight: Option<f32>,
}

pub(super) struct WritePlan {
    /// The cells to write, in screen order, each with its index in the list of dirty cells.
    pub(super) writes: Vec<(usize, Cell)>,
    /// An upper bound on the size of the encoded writes.
    pub(super) bytes: usize,
}

/// A surviving path through the cells so far, with the colours that it leaves set.
#[derive(Clone, Copy)]
struct Path {
    foreground: Swatch,
    background: Swatch,
    bytes: f32,
    /// The screen index of the cell after the last one that the path wrote.
    cursor: Option<u32>,
    /// The index in the history of the path's last write.
    last_write: Option<u32>,
}

/// A write made by some path, linked to that path's previous write for the traceback.
struct PathWrite {
    dirty_index: u32,
    colors: [Color; 2],
    previous: Option<u32>,
}

/// Plans the writes for a screen that is `width` cells wide.
///
/// Many dirty cells are planned in parallel, in chunks of a fixed size, so that the result does not
/// depend on the number of threads.
pub(super) fn plan(dirty_cells: &[DirtyCell], width: usize, lambda: f32) -> WritePlan {
    const CHUNK_CELLS: usize = 2000;
    /// Each chunk assumes that the default colours are set, and may need this many bytes more than
    /// it planned because they are not.
    const CHUNK_OVERHEAD_BYTES: usize = 10;
    if dirty_cells.len() <= CHUNK_CELLS {
        return plan_chunk(dirty_cells, width, lambda);
    }
    let chunks =
        parallel_map(dirty_cells.chunks(CHUNK_CELLS), |chunk| plan_chunk(chunk, width, lambda));
    let mut whole = WritePlan { writes: Vec::with_capacity(dirty_cells.len()), bytes: 0 };
    for (first, chunk) in (0..).step_by(CHUNK_CELLS).zip(chunks) {
        whole.writes.extend(chunk.writes.into_iter().map(|(index, cell)| (first + index, cell)));
        whole.bytes += chunk.bytes + CHUNK_OVERHEAD_BYTES;
    }
    whole
}

fn plan_chunk(dirty_cells: &[DirtyCell], width: usize, lambda: f32) -> WritePlan {
    simd_dispatch!({
        let default_swatch = |tone| Swatch { color: Color::Default, tone };
        let start = Path {
            foreground: default_swatch(Rgb::ONE),
            background: default_swatch(Rgb::ZERO),
            bytes: 0.0,
            cursor: None,
            last_write: None,
        };
        // A path's cost is the bytes that it sends, plus its errors converted to bytes.
        let (mut paths, mut costs) = ([start; 4], f32x4::ZERO);
        let mut history = Vec::with_capacity(3 * dirty_cells.len());

        for (dirty_index, dirty) in dirty_cells.iter().enumerate() {
            let bytes_per_error = dirty.weight.map(|weight| weight / lambda);
            let skip_cost = bytes_per_error.map_or(FORBIDDEN, |rate| rate * dirty.error);
            if skip_cost < NEGLIGIBLE_BYTES {
                continue;
            }
            let next = dirty_cells
                .get(dirty_index + 1)
                .filter(|next| next.index == dirty.index + 1 && next.weight.is_some());
            let options = CellOptions::new(dirty, next.map(|next| &next.cell), bytes_per_error);
            let cursor_move = CursorMove::new(dirty.index, width);
            let mut base_bytes = [dirty.cell.glyph.len_utf8() as f32; 4];
            for (bytes, path) in base_bytes.iter_mut().zip(&paths) {
                *bytes += cursor_move.bytes_from(path.cursor);
            }
            let base_costs = costs + f32x4::from_array(base_bytes);
            let change_costs = options.costs(&paths);
            let unchanged = cheapest(base_costs + change_costs[0]);
            let new_background = cheapest(base_costs + change_costs[1]);
            let new_foreground = cheapest(base_costs + change_costs[2]);
            let new_both = cheapest(base_costs + change_costs[3]);
            let skipped = cheapest(costs + skip_cost);

            let mut write =
                |Cheapest { lane: from, .. }, sets_foreground: bool, sets_background: bool| {
                    let path = &paths[from];
                    let change = usize::from(sets_foreground) * 2 + usize::from(sets_background);
                    let bytes = path.bytes + base_bytes[from] + options.bytes[change];
                    let (foreground, background) = (
                        *[&path.foreground, &options.foreground][usize::from(sets_foreground)],
                        *[&path.background, &options.background][usize::from(sets_background)],
                    );
                    history.push(PathWrite {
                        dirty_index: dirty_index as u32,
                        colors: [foreground.color, background.color],
                        previous: path.last_write,
                    });
                    Path {
                        foreground,
                        background,
                        bytes,
                        cursor: Some(dirty.index as u32 + 1),
                        last_write: Some(history.len() as u32 - 1),
                    }
                };
            let both = new_both.cost < new_foreground.cost;
            let recolored = [new_foreground, new_both][usize::from(both)];
            paths = [
                paths[skipped.lane],
                write(unchanged, false, false),
                write(new_background, false, true),
                write(recolored, true, both),
            ];
            // Only the differences between costs matter, and small sums stay precise.
            costs = f32x4::from_array([
                skipped.cost,
                unchanged.cost,
                new_background.cost,
                recolored.cost,
            ]);
            costs -= cheapest(costs).cost;
        }

        let best = paths[cheapest(costs).lane];
        let traceback =
            std::iter::successors(best.last_write, |&write| history[write as usize].previous);
        let write = |write: u32| {
            let PathWrite { dirty_index, colors: [foreground, background], .. } =
                history[write as usize];
            let glyph = dirty_cells[dirty_index as usize].cell.glyph;
            (dirty_index as usize, Cell::new(glyph, foreground, background))
        };
        let mut writes: Vec<_> = traceback.map(write).collect();
        writes.reverse();
        WritePlan { writes, bytes: best.bytes as usize }
    })
}

/// The lowest of the four paths' costs, and the lane of the path that has it.
#[derive(Clone, Copy)]
struct Cheapest {
    cost: f32,
    lane: usize,
}

#[inline(always)]
fn cheapest(costs: f32x4) -> Cheapest {
    let [a, b, c, d] = costs.to_array();
    let pairs = costs.fast_min(f32x4::from_array([b, a, d, c]));
    let [a, b, c, d] = pairs.to_array();
    let minimum = pairs.fast_min(f32x4::from_array([c, d, a, b]));
    Cheapest {
        cost: minimum.to_array()[0],
        lane: costs.simd_eq(minimum).to_bitmask().trailing_zeros() as usize % 4,
    }
}

/// The options for writing one dirty cell.
struct CellOptions<'a> {
    dirty: &'a DirtyCell,
    /// The bytes that one unit of error is worth, or `None` if the cell must be written exactly.
    bytes_per_error: Option<f32>,
    /// The colours to set if the current ones are not kept.
    foreground: Swatch,
    background: Swatch,
    /// The bytes needed to change neither colour, the background, the foreground, and both.
    bytes: [f32; 4],
}

impl<'a> CellOptions<'a> {
    #[inline(always)]
    fn new(dirty: &'a DirtyCell, next: Option<&Cell>, bytes_per_error: Option<f32>) -> Self {
        let swatch = |color: Color, default_tone| Swatch { color, tone: color.tone(default_tone) };
        let (mut foreground, mut background) =
            (swatch(dirty.cell.foreground, Rgb::ONE), swatch(dirty.cell.background, Rgb::ZERO));
        if let (Some(bytes_per_error), Color::Rgb(_)) = (bytes_per_error, background.color) {
            let errors = |foregrounds, backgrounds| {
                dirty.appearance.errors(&TonesX4::new(foregrounds), &TonesX4::new(backgrounds))
                    * bytes_per_error
            };
            background =
                cheapest_color(background, next.map(|next| next.background), |backgrounds| {
                    errors([foreground.tone; 4], backgrounds)
                });
            if dirty.cell.glyph != ' ' {
                foreground =
                    cheapest_color(foreground, next.map(|next| next.foreground), |foregrounds| {
                        errors(foregrounds, [background.tone; 4])
                    });
            }
        }
        Self {
            dirty,
            bytes_per_error,
            foreground,
            background,
            bytes: color_change_bytes(foreground.color, background.color).map(f32::from),
        }
    }

    /// The cost to each path of writing the cell, for each colour change in the order of `bytes`.
    #[inline(always)]
    fn costs(&self, paths: &[Path; 4]) -> [f32x4; 4] {
        let is_blank = self.dirty.cell.glyph == ' ';
        // The terminal's default colours are unknown, so they never approximate other colours.
        let keep_costs = |old: [Color; 4], new: Color| {
            let is_allowed = |old| match self.bytes_per_error {
                Some(_) => (old == Color::Default) == (new == Color::Default),
                None => old == new,
            };
            f32x4::from_array(old.map(|old| if is_allowed(old) { 0.0 } else { FORBIDDEN }))
        };
        let old_background =
            keep_costs(paths.each_ref().map(|path| path.background.color), self.background.color);
        let (old_foreground, new_foreground) = match is_blank {
            true => (f32x4::ZERO, FORBIDDEN),
            false => (
                keep_costs(
                    paths.each_ref().map(|path| path.foreground.color),
                    self.foreground.color,
                ),
                0.0,
            ),
        };
        let [a, b, c, d] = paths;
        let foregrounds = [
            TonesX4::new([
                a.foreground.tone,
                b.foreground.tone,
                c.foreground.tone,
                d.foreground.tone,
            ]),
            TonesX4::new([self.foreground.tone; 4]),
        ];
        let backgrounds = [
            TonesX4::new([
                a.background.tone,
                b.background.tone,
                c.background.tone,
                d.background.tone,
            ]),
            TonesX4::new([self.background.tone; 4]),
        ];
        let mut costs = [
            old_foreground + old_background,
            old_foreground,
            old_background + new_foreground,
            f32x4::splat(new_foreground),
        ];
        for (change, cost) in costs.iter_mut().enumerate() {
            let errors =
                self.dirty.appearance.errors(&foregrounds[change / 2], &backgrounds[change % 2]);
            *cost += errors * self.bytes_per_error.unwrap_or(0.0) + self.bytes[change];
        }
        costs
    }
}

/// Picks the colour to set in place of `exact`, if an alternative saves more than its error costs.
///
/// One alternative is halfway to the `next` cell's colour, so that it may serve that cell too. The
/// other is the nearest of the 256 palette colours, whose escape sequence is shorter. `errors`
/// gives the cost in bytes of each of four tones.
#[inline(always)]
fn cheapest_color(
    exact: Swatch,
    next: Option<Color>,
    errors: impl Fn([Rgb; 4]) -> f32x4,
) -> Swatch {
    /// The bytes that each alternative is expected to save.
    const MIDWAY_SAVING: f32 = 5.0;
    const INDEXED_SAVING: f32 = 6.0;
    let next = next.filter(|next| *next != Color::Default).unwrap_or(exact.color);
    let midway = ColorDepth::True.nearest(exact.tone.midpoint(next.tone(exact.tone)));
    let indexed = ColorDepth::Extended.nearest(exact.tone);
    let [exact_error, midway_error, indexed_error, _] =
        errors([exact.tone, midway.tone, indexed.tone, exact.tone]).to_array();
    [exact, midway, indexed][usize::from(midway_error < exact_error + MIDWAY_SAVING)
        .max(2 * usize::from(indexed_error < exact_error + INDEXED_SAVING))]
}
