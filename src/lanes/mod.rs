//! Arithmetic on sixteen values at once, which is how pixels are shaded and ground is sampled.
//!
//! Code written with these reads like a shader: there are no branches, only blends. A lane's result
//! never depends on its neighbours, and every operation is exactly rounded, so it is the same on any
//! machine. Lanes that a blend will discard must still stay finite.
//!
//! The lanes are plain arrays, which the compiler puts in whatever vector registers it may use. So a
//! hot function wraps its body in [`widest!`], and its small helpers are `#[inline(always)]`.

mod number;
mod vector;

pub(crate) use number::{Wide, gather};
pub(crate) use vector::{Wide3, splat};

pub(crate) const LANES: usize = 16;

/// Adding this to a number below 2²² in size rounds it to a whole one.
pub(crate) const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// Compiles a block for several instruction sets, and runs the widest that this processor has.
macro_rules! widest {
    ($block:block) => {{
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt"
        ))]
        fn widest<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        widest(
            #[inline(always)]
            || $block,
        )
    }};
}
pub(crate) use widest;
