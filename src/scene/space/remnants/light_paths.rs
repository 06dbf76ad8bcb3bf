//! The paths by which light reaches an eye that stands still near a Schwarzschild black hole. Lengths are in radii of the horizon.
//!
//! Each path lies in a plane through the hole and the eye, and depends only on the angle between the hole and the way that the eye
//! looks. So one table, of a fan of paths, serves a whole picture. Along a path, `u = 1 / r` obeys `u'' + u = 1.5 u²` as a
//! function of the angle swept round the hole. The table holds `u` times the impact parameter, which is a plain sine wave far away.

use std::f32::consts::PI;

use crate::math::simd::{F32x16, LANES, gather, simd_dispatch};

/// Light with a smaller impact parameter than this falls in.
const CRITICAL_IMPACT: f32 = 2.598_076;
/// The paths that end in the hole come first. The rest are closest together at the shadow's edge, where the bending changes fastest.
const FALLING_PATHS: usize = 2 * LANES;
const PATHS: usize = 10 * LANES;
const STEPS_PER_HALF_TURN: usize = 24;
const STEP: f32 = PI / STEPS_PER_HALF_TURN as f32;
const STEPS: usize = 3 * STEPS_PER_HALF_TURN;

pub(super) struct LightPaths {
    /// The angle from the hole to the edge of its shadow.
    pub(super) shadow: f32,
    /// The impact parameter of light that arrives at right angles to the hole.
    greatest_impact: f32,
    /// For each step, the scaled `u` of each path.
    nearness: Vec<[f32; PATHS]>,
    /// For each path that escapes, how much further it sweeps than a straight line would.
    bending: [f32; PATHS],
    /// The same paths, from the edge of the shadow outward.
    escaping: Vec<EscapingPath>,
}

#[derive(Clone, Copy)]
struct EscapingPath {
    angle: f32,
    sweep: f32,
}

/// A path in each lane, between two of the table's.
pub(super) struct LightPath<'a> {
    paths: &'a LightPaths,
    index: F32x16,
    fraction: F32x16,
    angle: F32x16,
    pub(super) impact: F32x16,
}

impl LightPaths {
    /// `distance` is that of the eye, which is outside the horizon.
    pub(super) fn new(distance: f32) -> Self {
        let greatest_impact = distance / (1.0 - 1.0 / distance).sqrt();
        let edge = (CRITICAL_IMPACT / greatest_impact).min(1.0).asin();
        // Inside the sphere on which light orbits, the shadow is more than half the sky.
        let shadow = if distance > 1.5 { edge } else { PI - edge };
        let mut paths = Self {
            shadow,
            greatest_impact,
            nearness: vec![[0.0; PATHS]; STEPS + 1],
            bending: [0.0; PATHS],
            escaping: Vec::new(),
        };
        (0..PATHS).step_by(LANES).for_each(|first| paths.trace(first, distance));
        let escaping = |index| {
            let angle = paths.angle_of(index);
            EscapingPath { angle, sweep: PI - angle + paths.bending[index] }
        };
        paths.escaping = (FALLING_PATHS..PATHS).map(escaping).collect();
        paths
    }

    /// The path of the light that is seen at this angle from the hole.
    #[inline(always)]
    pub(super) fn at(&self, angle: F32x16, sine: F32x16) -> LightPath<'_> {
        let falling = (angle * (1.0 / self.shadow)).at_most(1.0) * (FALLING_PATHS - 1) as f32;
        let share = ((angle - self.shadow) * (1.0 / (PI - self.shadow))).clamp(0.0, 1.0);
        let escaping = 1.0 + share.sqrt().sqrt() * (PATHS - FALLING_PATHS - 1) as f32;
        let place = falling + escaping * angle.step(self.shadow);
        let index = place.floor().clamp(0.0, (PATHS - 2) as f32);
        let impact = self.greatest_impact * sine;
        LightPath { paths: self, index, fraction: place - index, angle, impact }
    }

    /// The angle from the hole at which light is seen that has swept so far round it, on its way from far off.
    pub(super) fn angle_for_sweep(&self, sweeps: F32x16) -> F32x16 {
        gather(|lane| {
            let (escaping, sweep) = (&self.escaping, sweeps.lane(lane));
            let next =
                escaping.partition_point(|path| path.sweep > sweep).clamp(1, escaping.len() - 1);
            let (before, after) = (escaping[next - 1], escaping[next]);
            let fraction =
                (before.sweep - sweep) / (before.sweep - after.sweep).max(f32::MIN_POSITIVE);
            before.angle + (after.angle - before.angle) * fraction.clamp(0.0, 1.0)
        })
    }

    fn angle_of(&self, index: usize) -> f32 {
        match index.checked_sub(FALLING_PATHS) {
            None => self.shadow * index as f32 / (FALLING_PATHS - 1) as f32,
            Some(index) => {
                self.shadow
                    + (PI - self.shadow)
                        * (index as f32 / (PATHS - FALLING_PATHS - 1) as f32).powi(4)
            }
        }
    }

    /// Follows sixteen paths back from the eye, by the classic Runge-Kutta method.
    fn trace(&mut self, first: usize, distance: f32) {
        let angles = gather(|lane| self.angle_of(first + lane));
        let impact = gather(|lane| (self.greatest_impact * angles.lane(lane).sin()).max(1e-4));
        let (mut nearness, mut slope) =
            (impact * (1.0 / distance), gather(|lane| angles.lane(lane).cos()));
        let (ceiling, mut sweeps) = (impact * 2.0, [None; LANES]);
        simd_dispatch!({
            let pull =
                |nearness: F32x16| nearness.at_most(ceiling).squared() * 1.5 / impact - nearness;
            for (step, row) in self.nearness.iter_mut().enumerate() {
                for (lane, sweep) in sweeps.iter().enumerate() {
                    // A path that has escaped must not come back.
                    row[first + lane] = if sweep.is_some() {
                        nearness.lane(lane).min(0.0)
                    } else {
                        nearness.lane(lane)
                    };
                }
                let k1 = pull(nearness);
                let k2 = pull(nearness + slope * (STEP / 2.0));
                let k3 = pull(nearness + slope * (STEP / 2.0) + k1 * (STEP * STEP / 4.0));
                let k4 = pull(nearness + slope * STEP + k2 * (STEP * STEP / 2.0));
                let next = (nearness + slope * STEP + (k1 + k2 + k3) * (STEP * STEP / 6.0))
                    .at_most(ceiling);
                for (lane, sweep) in
                    sweeps.iter_mut().enumerate().filter(|(lane, _)| next.lane(*lane) <= 0.0)
                {
                    let (before, after) = (nearness.lane(lane), next.lane(lane));
                    sweep.get_or_insert(STEP * (step as f32 + before / (before - after)));
                }
                (nearness, slope) = (
                    next.at_least(-1.0),
                    (slope + (k1 + (k2 + k3) * 2.0 + k4) * (STEP / 6.0)).clamp(-9.0, 9.0),
                );
            }
        });
        for (lane, sweep) in sweeps.into_iter().enumerate() {
            self.bending[first + lane] =
                sweep.unwrap_or(STEP * STEPS as f32) - (PI - angles.lane(lane));
        }
    }
}

impl LightPath<'_> {
    /// The angle round the hole from the eye to where the light set out, far away. It means nothing in the shadow.
    #[inline(always)]
    pub(super) fn sweep(&self) -> F32x16 {
        PI - self.angle + self.between(&self.paths.bending, F32x16::ZERO)
    }

    /// The distance from the hole at so many radians round it from the eye. It is vast beyond the path's far end.
    #[inline(always)]
    pub(super) fn radius_at(&self, sweep: F32x16) -> F32x16 {
        const LEAST_NEARNESS: f32 = 1e-9;
        let (steps, table) = (sweep * (1.0 / STEP), self.paths.nearness.as_flattened());
        let step = steps.floor().clamp(0.0, (STEPS - 1) as f32);
        let (before, after) = (self.between(table, step), self.between(table, step + 1.0));
        self.impact / (before + (after - before) * (steps - step)).at_least(LEAST_NEARNESS)
    }

    /// Interpolates in one row of a table that has a column for each path.
    #[inline(always)]
    fn between(&self, table: &[f32], row: F32x16) -> F32x16 {
        let (first, mut pairs) = (row * PATHS as f32 + self.index, [[0.0; 2]; LANES]);
        for (lane, pair) in pairs.iter_mut().enumerate() {
            pair.copy_from_slice(&table[first.lane(lane) as i32 as usize..][..2]);
        }
        let (left, right) = (gather(|lane| pairs[lane][0]), gather(|lane| pairs[lane][1]));
        left + (right - left) * self.fraction
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    /// Follows a ray through the plane in small steps of the force that bends it. Returns where it has been, until it is far away or lost.
    fn trace_slowly(distance: f64, angle: f64) -> Vec<DVec2> {
        // An eye that stands still sees radial lengths stretched.
        let mut velocity = DVec2::new(-angle.cos() * (1.0 - 1.0 / distance).sqrt(), angle.sin());
        let mut points = vec![DVec2::new(distance, 0.0)];
        let momentum = points[0].perp_dot(velocity);
        while let Some(&point) = points.last().filter(|point| (1.0..1e6).contains(&point.length()))
        {
            let step = 2e-4 * point.length();
            let middle = point + velocity * (step / 2.0);
            velocity -= middle * (step * 1.5 * momentum * momentum / middle.length().powi(5));
            points.push(middle + velocity * (step / 2.0));
        }
        points
    }

    /// Each point's angle round the hole, counting whole turns.
    fn sweeps(points: &[DVec2]) -> Vec<f64> {
        let turns = points.windows(2).map(|pair| pair[0].angle_to(pair[1]));
        turns.scan(0.0, |sum, turn| Some(*sum + turn).inspect(|&next| *sum = next)).collect()
    }

    #[test]
    fn the_shadow_is_where_rays_fall_in_and_has_the_schwarzschild_size() {
        for distance in [1.2, 2.0, 6.0, 13.0, 400.0] {
            let shadow = f64::from(LightPaths::new(distance as f32).shadow);
            let falls_in = |angle| trace_slowly(distance, angle).last().unwrap().length() < 1.0;
            assert!(falls_in(shadow * 0.995) && !falls_in(shadow * 1.005), "from {distance}");
        }
        assert!((LightPaths::new(1e4).shadow * 1e4 - 27_f32.sqrt() / 2.0).abs() < 1e-3);
    }

    #[test]
    fn a_far_ray_is_bent_by_einsteins_angle() {
        let paths = LightPaths::new(5000.0);
        for impact in [50.0_f32, 100.0, 200.0] {
            let angle = (impact / 5000.0).asin();
            let bending = paths.at(angle.into(), angle.sin().into()).sweep().lane(0) - (PI - angle);
            // The second term is the next in the series.
            let expected = 2.0 / impact + 15.0 * PI / (16.0 * impact * impact);
            assert!((bending / expected - 1.0).abs() < 0.03, "{bending} at {impact}");
        }
    }

    #[test]
    fn the_table_agrees_with_a_slow_ray_tracer() {
        for distance in [3.0, 12.0, 60.0] {
            let paths = LightPaths::new(distance);
            for angle in [0.6, 1.03, 1.2, 1.6, 2.4, 3.5]
                .map(|shadows| shadows * paths.shadow)
                .into_iter()
                .filter(|&angle| angle < PI)
            {
                let (path, points) = (
                    paths.at(angle.into(), angle.sin().into()),
                    trace_slowly(distance.into(), angle.into()),
                );
                let sweeps = sweeps(&points);
                let whole = *sweeps.last().unwrap() as f32;
                if angle > paths.shadow {
                    assert!((path.sweep().lane(0) - whole).abs() < 0.01, "{distance} {angle}");
                    assert!((paths.angle_for_sweep(whole.into()).lane(0) - angle).abs() < 0.01);
                }
                for (point, &sweep) in points[1..]
                    .iter()
                    .zip(&sweeps)
                    .step_by(500)
                    .filter(|(point, _)| (2.5..10.0).contains(&point.length()))
                {
                    let error = f64::from(path.radius_at((sweep as f32).into()).lane(0))
                        / point.length()
                        - 1.0;
                    assert!(error.abs() < 0.02, "{distance} {angle} {sweep}: {error}");
                }
            }
        }
    }
}
