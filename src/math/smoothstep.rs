//! The smoothstep curve, which every fade in the game uses.

/// Hermite interpolation: 0 at `from`, 1 at `to`, with zero slope at both. `to` may be smaller than
/// `from`.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// [`smoothstep`] in double precision.
#[inline]
pub(crate) fn smoothstep64(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
