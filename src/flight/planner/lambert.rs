//! Lambert's problem: the orbit that leads from one point to another in a given time.
//!
//! This is the universal-variable method of Bate, Mueller and White, "Fundamentals of Astrodynamics",
//! section 5.3. The time of flight rises steadily with the variable `z`, so bisection finds it.

use std::f64::consts::TAU;

use glam::DVec3;

const BISECTIONS: usize = 40;
/// The lowest `z` that is tried, which is a very fast hyperbola.
const MIN_Z: f64 = -60.0;

/// The velocities at the two ends of the arc.
pub(super) struct Arc {
    pub(super) departure: DVec3,
    pub(super) arrival: DVec3,
}

/// Finds the arc of less than one turn that runs anticlockwise about `pole`. Points are relative to the centre of
/// attraction. Returns `None` if they are in line with it, or if no arc takes that time.
pub(super) fn solve(mu: f64, [from, to]: [DVec3; 2], seconds: f64, pole: DVec3) -> Option<Arc> {
    let (first, second) = (from.length(), to.length());
    let a = (first * second + from.dot(to)).max(0.0).sqrt().copysign(from.cross(to).dot(pole));
    // Returns `y`, and the time of flight.
    let fly = |z: f64| {
        let (c, s) = stumpff(z);
        let y = (first + second + a * (z * s - 1.0) / c.sqrt()).max(0.0);
        (y, ((y / c) * (y / c).sqrt() * s + a * y.sqrt()) / mu.sqrt())
    };
    let (mut low, mut high) = (MIN_Z, TAU * TAU);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        if fly(middle).1 < seconds { low = middle } else { high = middle }
    }
    let (y, time) = fly(low);
    let (f, g, g_rate) = (1.0 - y / first, a * (y / mu).sqrt(), 1.0 - y / second);
    let arc = Arc { departure: (to - from * f) / g, arrival: (to * g_rate - from) / g };
    ((time / seconds - 1.0).abs() < 1e-3 && arc.departure.is_finite()).then_some(arc)
}

/// The Stumpff functions `C(z)` and `S(z)`.
fn stumpff(z: f64) -> (f64, f64) {
    let root = z.abs().sqrt();
    if root < 1e-3 {
        (0.5 - z / 24.0, 1.0 / 6.0 - z / 120.0)
    } else if z > 0.0 {
        let (sine, cosine) = libm::sincos(root);
        ((1.0 - cosine) / z, (root - sine) / (z * root))
    } else {
        ((1.0 - libm::cosh(root)) / z, (root - libm::sinh(root)) / (z * root))
    }
}
