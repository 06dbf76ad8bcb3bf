//! Converts between four values in each lane, and a group of four for each lane.

use wide::f32x4;

use super::{F32x16, LANES};

/// For each lane, its value from each of the four.
#[inline(always)]
pub(crate) fn transpose([x, y, z, w]: [F32x16; 4]) -> [f32x4; LANES] {
    // Without the barrier, the compiler would also compute the inputs in narrow registers.
    let [x, y, z, w]: [[f32x4; 4]; 4] = bytemuck::cast(std::hint::black_box([x.0, y.0, z.0, w.0]));
    let mut groups = [[f32x4::ZERO; 4]; 4];
    for quarter in 0..4 {
        groups[quarter] = f32x4::transpose([x[quarter], y[quarter], z[quarter], w[quarter]]);
    }
    bytemuck::cast(groups)
}

/// The inverse of [`transpose`].
#[inline(always)]
pub(crate) fn untranspose(groups: [f32x4; LANES]) -> [F32x16; 4] {
    let [mut x, mut y, mut z, mut w] = [[f32x4::ZERO; 4]; 4];
    for (quarter, &groups) in groups.as_chunks().0.iter().enumerate() {
        [x[quarter], y[quarter], z[quarter], w[quarter]] = f32x4::transpose(groups);
    }
    let lanes = |quarters| F32x16(bytemuck::cast(quarters));
    [lanes(x), lanes(y), lanes(z), lanes(w)]
}
