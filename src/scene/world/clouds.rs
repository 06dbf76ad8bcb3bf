//! One drifting shell of cloud, seen from above and from below.

use glam::{Mat3A, Vec3A};

use super::World;
use crate::raster::Rgb;
use crate::universe::ease;

/// In radii: just over the highest peak.
const SHELL: f32 = 1.062;
/// Cloud dissolves between these distances from the eye, so that passing through it is no flash.
const PARTING: std::ops::Range<f32> = 0.004..0.035;

const OCTAVE_WEIGHTS: [f32; 8] = [0.5, 0.46, 0.36, 0.26, 0.17, 0.1, 0.055, 0.03];
/// Weather lies in belts, so it is drawn out from east to west.
const BELTS: Vec3A = Vec3A::new(1.0, 1.5, 1.0);

pub(super) struct Cloud {
    pub(super) distance: f32,
    pub(super) light: Rgb,
    pub(super) opacity: f32,
}

/// Turns a world's axes into those of its clouds.
pub(super) fn wind(time: f64) -> Mat3A {
    const RADIANS_A_SECOND: f64 = 9e-4;
    Mat3A::from_rotation_y((time * RADIANS_A_SECOND % std::f64::consts::TAU) as f32)
}

impl World<'_> {
    /// The cloud that a ray first meets within `limit`.
    #[inline]
    pub(super) fn cloud(&self, ray: Vec3A, limit: f32) -> Option<Cloud> {
        let spare = SHELL * SHELL - self.eye.cross(ray).length_squared();
        if spare <= 0.0 || self.palette.clear_below > 1.0 {
            return None;
        }
        let from_below = self.eye.length_squared() < SHELL * SHELL;
        let distance = -self.eye.dot(ray) + if from_below { spare.sqrt() } else { -spare.sqrt() };
        if distance < PARTING.start || distance > limit {
            return None;
        }
        let point = self.eye + ray * distance;
        let (up, slant) = (point / SHELL, spare.sqrt() / SHELL);
        let footprint = distance * self.pixel_angle / slant.max(0.1).sqrt();
        let noise =
            self.palette.weather.at(self.wind * up * BELTS, footprint).blend(&OCTAVE_WEIGHTS);
        let thickness = noise.value() - self.palette.clear_below;
        // Seen edge on a shell has no thickness, and from its own height it would end in a line.
        let crossing = ease(0.0, 0.012, (self.eye.length() - SHELL).abs());
        let presence =
            ease(0.02, 0.22, slant) * ease(PARTING.start, PARTING.end, distance) * crossing;
        let opacity = ease(-0.04, 0.17 + 2.0 * footprint, thickness) * presence;
        if opacity == 0.0 {
            return None;
        }

        let lighting = self.daylight(point, up);
        let slope = self.wind.transpose_mul_vec3a(noise.gradient()).reject_from_normalized(up);
        let sunny_side = (-0.035 * slope.dot(self.sun.direction)).clamp(-0.22, 0.22);
        let lit = match from_below {
            true => 0.72 - 0.4 * ease(0.05, 0.55, thickness),
            false => 0.3 + 0.5 * up.dot(self.sun.direction).max(0.0),
        };
        let light =
            self.palette.sky.cloud * (lighting.sun.color * (lit + sunny_side) + lighting.ambient);
        Some(Cloud { distance, light, opacity: 0.95 * opacity })
    }
}
