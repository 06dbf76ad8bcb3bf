//! Chooses which cells to send, in which colours and in what order, to minimise error plus lambda times bytes.
//!
//! A pair of colours takes up to 36 bytes, a cursor move at most 10, and a glyph 3. So the cells are
//! not sent in screen order, but in groups that share their colours. The first cell that is still
//! wrong proposes a pair, and the cells after it join if that serves them well enough. The group is
//! sent if the error that it removes is worth its bytes. Costs are in bytes, so errors are divided by lambda.

use super::Quality;
use super::candidates::{Candidates, Fit};
use super::cursor::{Position, move_bytes};
use super::dirty_cell::DirtyCell;
use super::pen_colors::{ColorFit, PenColors};
use crate::math::simd::simd_dispatch;
use crate::raster::parallel_map;
use crate::term::Color;

/// A cell whose error is worth fewer bytes than this may join a group, but does not start one. A cell that
/// must be replaced has an infinite error, so it starts one if it has joined none.
const MIN_LEADER_BYTES: f32 = 10.0;
/// When the first cell of a group chooses the colours, its error is taken to be repeated this many times.
const EXPECTED_SHARERS: f32 = 1.8;
/// A group must save this multiple of its colours' bytes, since later groups could serve some of its cells.
const COLOR_MARKUP: f32 = 1.2;
/// A group's cells are among so many after its first. A longer reach saves bytes. A shorter one saves time, and
/// mixes old and new cells over fewer rows in a terminal that paints a frame before all of it has arrived.
const LONG_REACH_CELLS: usize = 512;
const SHORT_REACH_CELLS: usize = 128;

pub(super) struct WritePlan {
    pub(super) writes: Vec<PlannedWrite>,
    /// An upper bound on the size of the encoded writes, if the default colours are set before them.
    pub(super) bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct PlannedWrite {
    /// The index in the list of dirty cells.
    pub(super) dirty_index: usize,
    pub(super) glyph: char,
    /// The colours of the write's group. The foreground is set even for a space, for the glyphs after it.
    pub(super) foreground: Color,
    pub(super) background: Color,
}

/// Plans the writes for a screen that is `width` cells wide.
///
/// Many dirty cells are planned in parallel, in chunks of a fixed size, so that the result does not
/// depend on the number of threads.
pub(super) fn plan(
    dirty_cells: &[DirtyCell],
    width: u32,
    lambda: f32,
    quality: Quality,
) -> WritePlan {
    const CHUNK_CELLS: usize = 1400;
    /// Each chunk assumes that the default colours are set, and may need this many bytes more than
    /// it planned because they are not.
    const CHUNK_OVERHEAD_BYTES: usize = 10;
    if dirty_cells.len() <= CHUNK_CELLS {
        return plan_chunk(dirty_cells, width, lambda, quality);
    }
    let chunks = parallel_map(dirty_cells.chunks(CHUNK_CELLS), |chunk| {
        plan_chunk(chunk, width, lambda, quality)
    });
    let mut whole = WritePlan { writes: Vec::with_capacity(dirty_cells.len()), bytes: 0 };
    for (first, chunk) in (0..).step_by(CHUNK_CELLS).zip(chunks) {
        let shifted =
            |write: PlannedWrite| PlannedWrite { dirty_index: first + write.dirty_index, ..write };
        whole.writes.extend(chunk.writes.into_iter().map(shifted));
        whole.bytes += chunk.bytes + CHUNK_OVERHEAD_BYTES;
    }
    whole
}

fn plan_chunk(dirty_cells: &[DirtyCell], width: u32, lambda: f32, quality: Quality) -> WritePlan {
    simd_dispatch!({
        let mut planner = Planner {
            dirty_cells,
            candidates: Candidates::new(dirty_cells, lambda),
            width,
            lambda,
            reach: if quality == Quality::Lean { LONG_REACH_CELLS } else { SHORT_REACH_CELLS },
            colors: PenColors::DEFAULT,
            cursor: None,
            group: Vec::new(),
            plan: WritePlan { writes: Vec::with_capacity(dirty_cells.len()), bytes: 0 },
        };
        for leader in 0..planner.candidates.dirty_indices.len() {
            if planner.candidates.limit(leader) >= MIN_LEADER_BYTES {
                planner.try_group(leader);
            }
        }
        planner.plan
    })
}

struct Planner<'a> {
    dirty_cells: &'a [DirtyCell],
    candidates: Candidates,
    width: u32,
    lambda: f32,
    reach: usize,
    /// The colours and the cursor that the plan so far leaves set.
    colors: PenColors,
    cursor: Option<Position>,
    /// The cells of the group that is being tried, in screen order.
    group: Vec<Member>,
    plan: WritePlan,
}

#[derive(Clone, Copy)]
struct Member {
    fit: Fit,
    at: Position,
    /// What the cell gains, before any cursor move is paid for. For all but the leader, it is measured from
    /// the cell's [`Candidates::limit`].
    saving: f32,
}

/// The path of the cursor through a group.
struct Route {
    /// What the group's cells gain, less the moves between them.
    saving: f32,
    move_bytes: u32,
    end: Option<Position>,
}

impl<'a> Planner<'a> {
    #[inline(always)]
    fn dirty(&self, candidate: usize) -> &'a DirtyCell {
        &self.dirty_cells[self.candidates.dirty_indices[candidate]]
    }

    /// Gathers a group around the colours that suit one candidate, and sends it if that pays.
    #[inline(always)]
    fn try_group(&mut self, leader: usize) {
        /// Fitting may shorten the colours' codes, so a group is fitted if it saves this share of their bytes.
        const LEAST_SHARE_OF_BYTES: f32 = 0.7;
        let (colors, fit) = self.propose(leader);
        let dirty = self.dirty(leader);
        let saving = dirty.error * dirty.weight / self.lambda - fit.cost;
        if saving <= 0.0 {
            return;
        }
        let mut group = std::mem::take(&mut self.group);
        group.clear();
        group.push(Member { fit, at: dirty.at, saving });
        self.candidates.accepting(
            leader,
            self.reach,
            colors.tones(),
            #[inline(always)]
            |fit| {
                let dirty = self.dirty(fit.candidate);
                if colors.may_draw(&dirty.cell, fit.is_blank) {
                    let saving = self.candidates.limit(fit.candidate) - fit.cost;
                    group.push(Member { fit, at: dirty.at, saving });
                }
            },
        );
        self.group = group;
        let route = self.drop_distant_runs();
        if route.saving > LEAST_SHARE_OF_BYTES * colors.bytes_from(&self.colors) {
            let colors = self.fit_to_group(colors);
            if route.saving > COLOR_MARKUP * colors.bytes_from(&self.colors) {
                self.send(colors, route);
            }
        }
    }

    /// The best colours for a candidate that starts a group, and how it is drawn in them.
    #[inline(always)]
    fn propose(&self, candidate: usize) -> (PenColors, Fit) {
        let dirty = self.dirty(candidate);
        let options = self.colors.options_for(dirty);
        let mut best = (options[0], Fit { candidate, is_blank: false, cost: f32::INFINITY });
        let mut least = f32::INFINITY;
        for colors in options {
            let costs =
                self.candidates.costs(candidate, colors.foreground.tone, colors.background.tone);
            let is_blank = costs[1] < costs[0] && colors.may_draw(&dirty.cell, true);
            let cost = costs[usize::from(is_blank)];
            let total = cost * EXPECTED_SHARERS + colors.bytes_from(&self.colors);
            if total < least && colors.may_draw(&dirty.cell, is_blank) {
                (best, least) = ((colors, Fit { candidate, is_blank, cost }), total);
            }
        }
        best
    }

    /// Drops each run of adjacent cells that gains less than it costs to move there. The first run stays.
    #[inline(always)]
    fn drop_distant_runs(&mut self) -> Route {
        let mut route = Route { saving: 0.0, move_bytes: 0, end: self.cursor };
        let (mut kept, mut next) = (0, 0);
        while let Some(&first) = self.group.get(next) {
            let (mut end, mut saving, mut cursor) = (kept, 0.0, Some(first.at));
            while let Some(&member) =
                self.group.get(next).filter(|member| Some(member.at) == cursor)
            {
                self.group[end] = member;
                (end, next, saving) = (end + 1, next + 1, saving + member.saving);
                cursor = member.at.after_glyph(self.width);
            }
            let bytes = move_bytes(route.end, first.at);
            if kept == 0 || saving > bytes as f32 {
                kept = end;
                route = Route {
                    saving: route.saving + saving - bytes as f32,
                    move_bytes: route.move_bytes + bytes,
                    end: cursor,
                };
            }
        }
        self.group.truncate(kept);
        route
    }

    #[inline(always)]
    fn fit_to_group(&self, mut colors: PenColors) -> PenColors {
        let ink = match self.group.iter().find(|member| !member.fit.is_blank) {
            Some(member) => self.dirty(member.fit.candidate).appearance.pattern.ink,
            None => {
                colors.foreground = self.colors.foreground;
                1.0
            }
        };
        let mut fit = ColorFit::new(colors, ink);
        for member in &self.group {
            let dirty = self.dirty(member.fit.candidate);
            fit.add(&dirty.appearance, dirty.weight, member.fit.is_blank);
        }
        // `solve` leaves a colour alone if it is the same in `fixed`.
        let mut fixed = self.colors;
        if self.dirty(self.group[0].fit.candidate).keeps_background {
            fixed.background = colors.background;
        }
        fit.solve(&fixed, self.lambda)
    }

    #[inline(always)]
    fn send(&mut self, colors: PenColors, route: Route) {
        self.plan.bytes += colors.bytes_from(&self.colors) as usize + route.move_bytes as usize;
        for &Member { fit, .. } in &self.group {
            let dirty_index = self.candidates.dirty_indices[fit.candidate];
            let glyph = if fit.is_blank { ' ' } else { self.dirty_cells[dirty_index].cell.glyph };
            self.plan.bytes += glyph.len_utf8();
            self.plan.writes.push(PlannedWrite {
                dirty_index,
                glyph,
                foreground: colors.foreground.color,
                background: colors.background.color,
            });
            self.candidates.mark_sent(fit.candidate);
        }
        (self.colors, self.cursor) = (colors, route.end);
    }
}
