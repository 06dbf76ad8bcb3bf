//! Arithmetic that every layer may use: SIMD vectors, the smoothstep curve, directions on level ground and a rate limiter.

mod compass;
mod rate_limiter;
pub(crate) mod simd;
mod smoothstep;

pub(crate) use compass::{GOLDEN_TURN, compass, upright_axes};
pub(crate) use rate_limiter::RateLimiter;
pub(crate) use smoothstep::{smoothstep, smoothstep64};
