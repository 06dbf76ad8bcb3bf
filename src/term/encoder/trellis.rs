//! Chooses which cells to send, and in which glyphs and colours, to minimise error plus lambda times bytes.
//!
//! A colour stays set for the cells that follow, so the choices depend on each other, and are made
//! with the Viterbi algorithm.
//!
//! Four paths through the frame survive at each cell, each with its own current colours: the best
//! that skipped the cell, and the best that wrote it with no colour change, with a new background,
//! and with a new foreground. The four paths and the four ways to change colours fill sixteen SIMD
//! lanes. Costs are measured in bytes, so errors are divided by lambda.

use wide::f32x4;

use super::appearance::Appearance;
use super::escape_codes::{CursorMove, color_change_bytes};
use super::glyph_choice::{GlyphTarget, Substitutes};
use super::pen_colors::NewColors;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch};
use crate::raster::{Rgb, parallel_map};
use crate::term::palette::Swatch;
use crate::term::{Cell, Color};

/// The cost of a choice that is not allowed.
const FORBIDDEN: f32 = f32::INFINITY;
/// A cell whose error is worth fewer bytes than this is skipped without a search, because a glyph
/// would cost as much.
const NEGLIGIBLE_BYTES: f32 = 3.0;

/// A cell of the picture that the terminal does not show correctly.
pub(super) struct DirtyCell {
    /// The cell's index in the screen.
    pub(super) index: usize,
    /// What the terminal should show.
    pub(super) cell: Cell,
    pub(super) appearance: Appearance,
    pub(super) substitutes: Substitutes,
    /// The error of what the terminal shows now. It is infinite if that must be replaced.
    pub(super) error: f32,
    /// The factor by which this cell's errors count.
    pub(super) weight: f32,
}

pub(super) struct WritePlan {
    /// The cells to write, in screen order.
    pub(super) writes: Vec<PlannedWrite>,
    /// An upper bound on the size of the encoded writes.
    pub(super) bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct PlannedWrite {
    /// The index in the list of dirty cells.
    pub(super) dirty_index: usize,
    pub(super) cell: Cell,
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
    cell: Cell,
    previous: Option<u32>,
}

/// The colours that a write sets. Each has four lanes, one for each path.
#[derive(Clone, Copy, PartialEq)]
enum ColorChange {
    Neither,
    Background,
    Foreground,
    Both,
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
        let shifted =
            |write: PlannedWrite| PlannedWrite { dirty_index: first + write.dirty_index, ..write };
        whole.writes.extend(chunk.writes.into_iter().map(shifted));
        whole.bytes += chunk.bytes + CHUNK_OVERHEAD_BYTES;
    }
    whole
}

fn plan_chunk(dirty_cells: &[DirtyCell], width: usize, lambda: f32) -> WritePlan {
    simd_dispatch!({
        let mut trellis = Trellis::new(width, dirty_cells.len());
        for (dirty_index, dirty) in dirty_cells.iter().enumerate() {
            let bytes_per_error = dirty.weight / lambda;
            if dirty.error * bytes_per_error >= NEGLIGIBLE_BYTES {
                let colors = NewColors::for_run(&dirty_cells[dirty_index..], bytes_per_error);
                trellis.extend(dirty_index, dirty, &colors, bytes_per_error);
            }
        }
        trellis.trace_back()
    })
}

struct Trellis {
    width: usize,
    paths: [Path; 4],
    /// A path's cost is the bytes that it sends, plus its errors converted to bytes.
    costs: f32x4,
    history: Vec<PathWrite>,
}

impl Trellis {
    fn new(width: usize, cell_count: usize) -> Self {
        let default_swatch = |tone| Swatch { color: Color::Default, tone };
        let start = Path {
            foreground: default_swatch(Rgb::ONE),
            background: default_swatch(Rgb::ZERO),
            bytes: 0.0,
            cursor: None,
            last_write: None,
        };
        Self {
            width,
            paths: [start; 4],
            costs: f32x4::ZERO,
            history: Vec::with_capacity(3 * cell_count),
        }
    }

    /// Extends the paths over one more dirty cell.
    #[inline(always)]
    fn extend(
        &mut self,
        dirty_index: usize,
        dirty: &DirtyCell,
        new: &NewColors,
        bytes_per_error: f32,
    ) {
        let paths = self.paths;
        let pen = |change: ColorChange, path: usize| match change {
            ColorChange::Neither => [paths[path].foreground, paths[path].background],
            ColorChange::Background => [paths[path].foreground, new.background_alone],
            ColorChange::Foreground => [new.foreground, paths[path].background],
            ColorChange::Both => [new.foreground, new.background],
        };
        let change_bytes = [
            0.0,
            color_change_bytes(&[new.background_alone.color]),
            color_change_bytes(&[new.foreground.color]),
            color_change_bytes(&[new.foreground.color, new.background.color]),
        ];

        // The terminal's default colours are unknown, so they never stand in for others, nor others for them.
        let wanted = &dirty.cell;
        let wants_default = [
            if wanted.glyph == ' ' { wanted.background } else { wanted.foreground },
            wanted.background,
        ]
        .map(|color| color == Color::Default);
        let (mut tones, mut penalties) = ([Vec3x16::default(); 2], [F32x16::ZERO; 2]);
        for change in [
            ColorChange::Neither,
            ColorChange::Background,
            ColorChange::Foreground,
            ColorChange::Both,
        ] {
            for path in 0..4 {
                for (side, swatch) in pen(change, path).into_iter().enumerate() {
                    let (lane, is_allowed) = (
                        4 * change as usize + path,
                        (swatch.color == Color::Default) == wants_default[side],
                    );
                    tones[side].set(lane, swatch.tone);
                    penalties[side].0[lane] = if is_allowed { 0.0 } else { FORBIDDEN };
                }
            }
        }
        let target = GlyphTarget::new(wanted.glyph, &dirty.appearance, dirty.substitutes);
        let choice = target.choose(&tones[0], &tones[1], penalties[0], bytes_per_error);
        let lane_costs = choice.cost + penalties[1];

        let cursor_move = CursorMove::new(dirty.index, self.width);
        let move_bytes = [0, 1, 2, 3].map(|path| cursor_move.bytes_from(paths[path].cursor));
        let base_costs = self.costs + f32x4::from_array(move_bytes);
        let best_for = |change: ColorChange| {
            let costs = f32x4::from_array(
                [0, 1, 2, 3].map(|path| lane_costs.lane(4 * change as usize + path)),
            );
            (change, cheapest(base_costs + costs + change_bytes[change as usize]))
        };
        let (foreground, both) = (best_for(ColorChange::Foreground), best_for(ColorChange::Both));
        let recolored = if both.1.cost < foreground.1.cost { both } else { foreground };
        let skipped = cheapest(self.costs + dirty.error * bytes_per_error);

        let mut costs = [skipped.cost; 4];
        self.paths[0] = paths[skipped.path];
        for (slot, (change, Cheapest { cost, path })) in (1..).zip([
            best_for(ColorChange::Neither),
            best_for(ColorChange::Background),
            recolored,
        ]) {
            let ([foreground, background], glyph) =
                (pen(change, path), target.glyph(&choice, 4 * change as usize + path));
            self.history.push(PathWrite {
                dirty_index: dirty_index as u32,
                cell: Cell::new(glyph, foreground.color, background.color),
                previous: paths[path].last_write,
            });
            costs[slot] = cost;
            self.paths[slot] = Path {
                foreground,
                background,
                bytes: paths[path].bytes
                    + move_bytes[path]
                    + change_bytes[change as usize]
                    + glyph.len_utf8() as f32,
                cursor: Some(dirty.index as u32 + 1),
                last_write: Some(self.history.len() as u32 - 1),
            };
        }
        // Only the differences between costs matter, and small sums stay precise.
        self.costs = f32x4::from_array(costs);
        self.costs -= cheapest(self.costs).cost;
    }

    fn trace_back(&self) -> WritePlan {
        let best = self.paths[cheapest(self.costs).path];
        let write = |index: Option<u32>| Some(&self.history[index? as usize]);
        let mut writes: Vec<_> =
            std::iter::successors(write(best.last_write), |later| write(later.previous))
                .map(|write| PlannedWrite {
                    dirty_index: write.dirty_index as usize,
                    cell: write.cell,
                })
                .collect();
        writes.reverse();
        WritePlan { writes, bytes: best.bytes as usize }
    }
}

/// The lowest of the four paths' costs, and the path that has it.
#[derive(Clone, Copy)]
struct Cheapest {
    cost: f32,
    path: usize,
}

#[inline(always)]
fn cheapest(costs: f32x4) -> Cheapest {
    let [a, b, c, d] = costs.to_array();
    let pairs = costs.fast_min(f32x4::from_array([b, a, d, c]));
    let [a, b, c, d] = pairs.to_array();
    let minimum = pairs.fast_min(f32x4::from_array([c, d, a, b]));
    Cheapest {
        cost: minimum.to_array()[0],
        path: costs.simd_eq(minimum).to_bitmask().trailing_zeros() as usize % 4,
    }
}
