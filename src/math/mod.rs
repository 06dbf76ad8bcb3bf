//! Arithmetic that every layer may use: SIMD vectors and the smoothstep curve.

pub(crate) mod simd;
mod smoothstep;

pub(crate) use smoothstep::{smoothstep, smoothstep64};
