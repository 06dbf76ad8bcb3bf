//! SIMD arithmetic on sixteen values at once, used to project vertices, shade pixels, sample terrain and plan cells.
//!
//! Code written with these types reads like a shader: it blends instead of branching. A lane's
//! result never depends on the other lanes, and every operation is exactly rounded, so results are
//! the same on any machine. Lanes that a blend will discard must still stay finite.
//!
//! The lanes are plain arrays, which the compiler puts in whatever vector registers it may use. A
//! hot function therefore wraps its body in [`simd_dispatch!`], and its small helpers are
//! `#[inline(always)]`. With AVX-512, the compiler may vectorise a short loop over several of these values across its own
//! iterations instead, which is many times slower. `vgather` or `vscatter` in a hot function is the sign of that.

mod f32x16;
mod transpose;
mod vec3x16;

pub(crate) use f32x16::{F32x16, gather};
pub(crate) use transpose::{transpose, untranspose};
pub(crate) use vec3x16::{Vec3x16, splat};

pub(crate) const LANES: usize = 16;

/// Adding this to a number of magnitude below 2²² rounds that number to an integer, because the sum
/// has no bits left for a fraction.
pub(crate) const ROUNDING_BIAS: f32 = 1.5 * (1 << 23) as f32;

/// Asks the processor to start loading a value that will soon be read.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    const CACHE_LINE_BYTES: usize = 64;
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE_BYTES) {
        let _line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 processor has this instruction, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_line, std::arch::x86_64::_MM_HINT_T0);
        }
    }
}

/// Compiles a block for several instruction sets, and at run time picks the widest one that the
/// processor supports.
macro_rules! simd_dispatch {
    ($block:block) => {{
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt"
        ))]
        fn dispatch<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        dispatch(
            #[inline(always)]
            || $block,
        )
    }};
}
pub(crate) use simd_dispatch;
