//! Cells to bytes. The terminal is treated as a video decoder: we remember what it shows, and spend
//! bytes on a cell of the picture only when the eye gains enough by them. Text is always exact.
//!
//! "Enough" is one number, the price of a byte in squared error. It is steered from frame to frame
//! towards the quality that is asked for, and raised at once when a frame would pass its budget.

mod look;
mod pen;
mod trellis;

use super::{Cell, Color, Screen};
use crate::lanes::widest;
pub(crate) use look::{Look, decibels};
use pen::Pen;
use trellis::{Plan, Want};

/// A terminal that knows this mode shows the frame all at once.
const BEGIN_FRAME: &[u8] = b"\x1b[?2026h";
const END_FRAME: &[u8] = b"\x1b[?2026l";
/// The bytes of those, and of putting the colours back.
const FRAMING: usize = BEGIN_FRAME.len() + END_FRAME.len() + 3;

/// The bounds of the price that quality sets. Any dearer, and faint stars would leave trails.
const FAIR_PRICES: (f32, f32) = (0.004, 2.5);
/// The most that a budget raises it to.
const DEAREST: f32 = 3e4;

/// A cell's error counts once more for each so many frames that it has stood, up to the second.
const AGEING: (u8, u8) = (10, 60);
/// Frames for which a picture must rest before it is made exact, and the bytes allowed for each cell.
const REST: u32 = 4;
const CELL_BYTES: usize = 48;

/// A new one assumes nothing of what the terminal shows, and so repaints everything.
pub(crate) struct Encoder {
    shown: Screen,
    /// The last screen that was asked for, and for how many frames its picture has been the same.
    wanted: Screen,
    rest: u32,
    /// For each cell, the frames for which it has been wrong.
    ages: Vec<u8>,
    /// The price of a byte, as quality sets it and as the budget does.
    fair_price: f32,
    scarcity: f32,
}

/// What one frame may spend, and what it need not better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Budget {
    /// Only text, or a repaint, can take a frame past this.
    pub(crate) bytes: usize,
    pub(crate) quality: Quality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quality {
    /// No difference shows in a still, side by side.
    Fine,
    /// None shows in motion.
    Lean,
}

impl Default for Encoder {
    fn default() -> Self {
        let (shown, wanted, ages) = Default::default();
        Self { shown, wanted, rest: 0, ages, fair_price: 0.1, scarcity: 0.0 }
    }
}

impl Encoder {
    /// Appends the bytes that bring the terminal nearer to this screen: none, if it is near enough.
    /// The terminal must have its autowrap off.
    pub(crate) fn encode(&mut self, screen: &Screen, budget: Budget, out: &mut Vec<u8>) {
        let mut wants = self.wants(screen, budget);
        let plan = self.plan(&wants, screen, budget.bytes.saturating_sub(FRAMING));
        if !plan.writes.is_empty() {
            let mut pen = Pen::default();
            out.reserve(plan.bytes + FRAMING);
            out.extend(BEGIN_FRAME);
            for (want, cell) in plan.writes {
                let Want { index, look, error, .. } = &mut wants[want];
                pen.move_to(*index, screen.size.x as usize, out);
                pen.write(&cell, out);
                (self.shown.cells[*index], self.ages[*index], *error) =
                    (cell, 0, Look::of(&cell).error(look));
            }
            pen.put_down(out);
            out.extend(END_FRAME);
        }
        let error: f32 = wants.iter().map(|want| want.error).sum();
        self.steer(error / screen.picture().count().max(1) as f32, budget.quality);
    }

    /// The cells that do not show what they should, and how much that matters.
    fn wants(&mut self, screen: &Screen, budget: Budget) -> Vec<Want> {
        widest!({
            if self.shown.size != screen.size {
                (self.shown.size, self.shown.cells) =
                    (screen.size, vec![Cell::UNKNOWN; screen.cells.len()]);
                self.ages = vec![0; screen.cells.len()];
            }
            let is_at_rest = screen.size == self.wanted.size
                && screen.picture().all(|index| screen.cells[index] == self.wanted.cells[index]);
            self.rest = if is_at_rest { self.rest.saturating_add(1) } else { 0 };
            self.wanted.size = screen.size;
            self.wanted.cells.clone_from(&screen.cells);

            let mut polish = if self.rest >= REST { (budget.bytes / CELL_BYTES).max(1) } else { 0 };
            let mut wants = Vec::with_capacity(screen.cells.len());
            for (index, ((shown, &cell), age)) in
                self.shown.cells.iter().zip(&screen.cells).zip(&mut self.ages).enumerate()
            {
                if *shown == cell {
                    *age = 0;
                    continue;
                }
                *age = (*age + 1).min(AGEING.1);
                let weight = (!screen.is_text(index) && polish == 0)
                    .then_some(1.0 + f32::from(*age) / f32::from(AGEING.0));
                polish = polish.saturating_sub(1);
                let look = Look::of(&cell);
                let error = if may_stand_in(shown, &cell) {
                    Look::of(shown).error(&look)
                } else {
                    f32::INFINITY
                };
                wants.push(Want { index, cell, look, error, weight });
            }
            wants
        })
    }

    /// A plan that fits, and does not leave much of a scarce budget unspent. Bytes can fall off a
    /// cliff as the price rises, so the price is bracketed rather than predicted.
    fn plan(&mut self, wants: &[Want], screen: &Screen, bytes: usize) -> Plan {
        /// The share of the budget that is aimed at, and that below which a plan is wasteful.
        const AIM: f32 = 0.9;
        const WASTEFUL: f32 = 0.7;
        /// Plans that are tried before any that fits will do.
        const TRIES: u8 = 3;
        // The cheapest price that fitted, with its plan; and the dearest that did not, with its bytes.
        let (mut fit, mut overflow) = (None::<(f32, Plan)>, None::<(f32, usize)>);
        let (aim, mut tries) = (AIM * bytes.max(1) as f32, 0);
        loop {
            let price = self.fair_price.max(self.scarcity);
            let plan = trellis::plan(wants, screen.size.x as usize, price);
            let excess = plan.bytes as f32 / aim;
            let is_good = plan.bytes <= bytes && (excess > WASTEFUL || price == self.fair_price);
            match plan.bytes <= bytes || price == DEAREST {
                true => fit = Some((price, plan)),
                false => overflow = Some((price, plan.bytes)),
            }
            tries += 1;
            self.scarcity = DEAREST.min(match (&fit, overflow) {
                (Some((dear, plan)), Some((cheap, more))) if plan.bytes < more => {
                    let share = (aim - plan.bytes as f32) / (more - plan.bytes) as f32;
                    dear * (cheap / dear).powf(share.max(0.0))
                }
                (Some(_), _) => price * excess.max(0.1).sqrt(),
                (None, _) => price * excess.min(30.0).sqrt() * f32::from(tries),
            });
            if let Some((_, plan)) = fit.take_if(|_| is_good || tries >= TRIES) {
                return plan;
            }
        }
    }

    /// Moves the fair price towards the one that gives this quality, from a picture with this mean error.
    fn steer(&mut self, error: f32, quality: Quality) {
        /// The power of the ratio of errors by which the price moves each frame.
        const GAIN: f32 = 0.4;
        let aim = match quality {
            Quality::Fine => 46.0,
            Quality::Lean => 36.6,
        };
        let surplus = decibels(error) - aim;
        let ratio = 10_f32.powf(GAIN * surplus.clamp(-6.0, 1.0) / 10.0);
        self.fair_price = (self.fair_price * ratio).clamp(FAIR_PRICES.0, FAIR_PRICES.1);
    }

    /// The screen exactly, as lines of text to be printed anywhere.
    pub(crate) fn print(screen: &Screen) -> Vec<u8> {
        let mut out = Vec::new();
        for row in screen.rows() {
            let mut pen = Pen::default();
            row.iter().for_each(|cell| pen.write(cell, &mut out));
            pen.put_down(&mut out);
            out.push(b'\n');
        }
        out
    }
}

/// The terminal's own colours are unknown: its paper may be white. So they stand in for no others.
fn may_stand_in(shown: &Cell, wanted: &Cell) -> bool {
    let agree = |a, b| (a == Color::Default) == (b == Color::Default);
    agree(shown.paper, wanted.paper)
        && (shown.glyph == ' ' || wanted.glyph == ' ' || agree(shown.ink, wanted.ink))
}

#[cfg(test)]
pub(crate) mod tests;
