//! Chooses the colours that the encoder sets. A colour usually serves a run of cells, so the best
//! one is rarely the exact colour of the first.

use super::appearance::{Appearance, ERROR_SCALE};
use super::trellis::{DirtyCell, PlannedWrite};
use crate::math::smoothstep;
use crate::raster::Rgb;
use crate::term::glyph_shapes::GlyphShape;
use crate::term::palette::Swatch;
use crate::term::{Cell, Color, ColorDepth};

/// The error of a cell for each unit of squared distance between its tone and the right one.
const FLAT_ERROR_SCALE: f32 = 8.0 * ERROR_SCALE;

/// The colours to set at a cell, if the current ones are not kept.
pub(super) struct NewColors {
    pub(super) foreground: Swatch,
    pub(super) background: Swatch,
    /// The background to set when the foreground is kept.
    pub(super) background_alone: Swatch,
}

impl NewColors {
    /// The colours for the first of `cells`, guessing how many of the rest will share them.
    #[inline(always)]
    pub(super) fn for_run(cells: &[DirtyCell], bytes_per_error: f32) -> Self {
        /// These two are in bytes for each unit of error.
        const SHAPED_FROM: f32 = 0.5;
        const FLAT_BELOW: f32 = 0.08;
        let first = &cells[0];
        let swatch = |color: Color, default_tone| Swatch { color, tone: color.tone(default_tone) };
        let (foreground, background) =
            (swatch(first.cell.foreground, Rgb::ONE), swatch(first.cell.background, Rgb::ZERO));
        // The scarcer bytes are, the likelier a cell is to be sent as a space, which needs its mean.
        let flatness = smoothstep(SHAPED_FROM, FLAT_BELOW, bytes_per_error);
        let flattened = |dirty: &DirtyCell| {
            dirty.cell.background.tone(Rgb::ZERO).lerp(dirty.appearance.mean(), flatness)
        };
        let bytes_per_distance = FLAT_ERROR_SCALE * bytes_per_error;
        match background.color {
            Color::Rgb(_) => Self {
                foreground: match foreground.color {
                    Color::Default => foreground,
                    _ => cheapest_code(
                        foreground.tone,
                        bytes_per_distance * visible_share(&first.cell),
                    ),
                },
                background: cheapest_code(background.tone, bytes_per_distance),
                background_alone: cheapest_code(
                    mean_of_run(cells, flattened, bytes_per_distance),
                    bytes_per_distance,
                ),
            },
            Color::Indexed(16..) if flatness > 0.5 => {
                let tone = mean_of_run(cells, flattened, bytes_per_distance);
                Self {
                    foreground,
                    background,
                    background_alone: ColorDepth::Extended.nearest(tone),
                }
            }
            _ => Self { foreground, background, background_alone: background },
        }
    }
}

/// How much an error in a cell's foreground shows, relative to the same error in a flat cell.
#[inline(always)]
fn visible_share(cell: &Cell) -> f32 {
    let shape = GlyphShape::of(cell.glyph);
    shape.ink * shape.coverage.iter().sum::<f32>() / 8.0
}

/// The mean tone of the first few adjacent cells, for as long as sharing it costs less than a new colour.
#[inline(always)]
fn mean_of_run(
    cells: &[DirtyCell],
    tone: impl Fn(&DirtyCell) -> Rgb,
    bytes_per_distance: f32,
) -> Rgb {
    const MAX_RUN: usize = 6;
    const MAX_SHARING_BYTES: f32 = 12.0;
    let mut mean = tone(&cells[0]);
    for (count, next) in cells.iter().enumerate().take(MAX_RUN).skip(1) {
        let step = tone(next) - mean;
        if next.index != cells[0].index + count
            || step.length_squared() * bytes_per_distance > MAX_SHARING_BYTES
        {
            break;
        }
        mean += step / (count + 1) as f32;
    }
    mean
}

/// The tone as RGB, or as the nearest of the 256 palette colours if its shorter code pays for its error.
#[inline(always)]
fn cheapest_code(tone: Rgb, bytes_per_distance: f32) -> Swatch {
    /// The palette saves about seven bytes, and its error is repeated over a run of a few cells.
    const SAVING_PER_CELL: f32 = 3.5;
    let indexed = ColorDepth::Extended.nearest(tone);
    if indexed.tone.distance_squared(tone) * bytes_per_distance < SAVING_PER_CELL {
        indexed
    } else {
        ColorDepth::True.nearest(tone)
    }
}

/// Now that the runs are known, moves each RGB background to the least-squares best for its run.
pub(super) fn refit_backgrounds(writes: &mut [PlannedWrite], dirty_cells: &[DirtyCell]) {
    for run in writes.chunk_by_mut(|a, b| a.cell.background == b.cell.background) {
        let Color::Rgb(old_levels) = run[0].cell.background else { continue };
        let (mut shortfall, mut leverage) = (Rgb::ZERO, f32::EPSILON);
        for PlannedWrite { dirty_index, cell } in &*run {
            let (wanted, shown, shape) =
                (&dirty_cells[*dirty_index], Appearance::of(cell), GlyphShape::of(cell.glyph));
            for patch in 0..8 {
                let exposure = 1.0 - shape.ink * shape.coverage[patch];
                shortfall += (wanted.appearance.patches[patch] - shown.patches[patch])
                    * (exposure * wanted.weight);
                leverage += exposure * exposure * wanted.weight;
            }
        }
        // No level may gain a digit, because the plan's size has been fixed.
        let longest = |level: u8| {
            f32::from([9_u8, 99, 255][usize::from(level > 9) + usize::from(level > 99)]) / 255.0
        };
        let tone = run[0].cell.background.tone(Rgb::ZERO) + shortfall / leverage;
        let color =
            ColorDepth::True.nearest(tone.min(Rgb::from_array(old_levels.map(longest)))).color;
        run.iter_mut().for_each(|write| write.cell.background = color);
    }
}
