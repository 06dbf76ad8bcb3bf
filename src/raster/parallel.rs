//! Spreads independent pieces of a frame's work over rayon's threads.

use rayon::prelude::*;

/// A picture with fewer pixels than this is not worth handing over.
pub(super) const MIN_PARALLEL_PIXELS: usize = 16_384;

/// Applies `work` to each item, and returns the results in order. If the pool has only one thread,
/// the work is done on the calling thread, which saves the cost of handing it over.
pub(crate) fn parallel_map<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if rayon::current_num_threads() == 1 {
        items.map(work).collect()
    } else {
        items.collect::<Vec<_>>().into_par_iter().map(work).collect()
    }
}

/// Like [`parallel_map`] for the rows of a picture of so many pixels.
pub(crate) fn map_rows<T: Send, R: Send>(
    pixels: usize,
    rows: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if pixels < MIN_PARALLEL_PIXELS { rows.map(work).collect() } else { parallel_map(rows, work) }
}
