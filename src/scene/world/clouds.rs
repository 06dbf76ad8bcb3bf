//! One drifting shell of cloud, seen from above and from below.

use glam::{Mat3A, Vec3A};

use super::World;
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat};

/// In radii: just over the highest peak.
const SHELL: f32 = 1.062;
/// Cloud dissolves between these distances from the eye, so that passing through it is no flash.
const PARTING: std::ops::Range<f32> = 0.004..0.035;

const OCTAVE_WEIGHTS: [f32; 8] = [0.6, 0.42, 0.26, 0.19, 0.14, 0.09, 0.05, 0.03];
/// Weather lies in belts, so it is drawn out from east to west.
const BELTS: Vec3A = Vec3A::new(0.85, 1.7, 0.85);

pub(super) struct Cloud {
    pub(super) distance: Wide,
    pub(super) light: Wide3,
    pub(super) opacity: Wide,
}

/// Turns a world's axes into those of its clouds.
pub(super) fn wind(time: f64) -> Mat3A {
    const RADIANS_A_SECOND: f64 = 9e-4;
    Mat3A::from_rotation_y((time * RADIANS_A_SECOND % std::f64::consts::TAU) as f32)
}

impl World<'_> {
    /// The cloud that rays first meet within `limit`, if any of them does.
    #[inline(always)]
    pub(super) fn cloud(&self, ray: &Wide3, limit: Wide) -> Option<Cloud> {
        /// Radii from the shell within which it fades: from its own height it would end in a line.
        const THICKNESS: f32 = 0.012;
        let from_below = self.eye.length() < SHELL;
        let half_chord =
            (SHELL * SHELL - splat(self.eye).across(*ray).length_squared()).at_least(0.0).sqrt();
        let distance =
            (if from_below { half_chord } else { -half_chord } - ray.dot(self.eye)).at_least(0.0);
        let slant = half_chord * (1.0 / SHELL);
        let presence = slant.ease(0.02, 0.22)
            * distance.ease(PARTING.start, PARTING.end)
            * limit.above(distance)
            * ease(0.0, THICKNESS, (self.eye.length() - SHELL).abs());
        if !presence.anywhere() || !self.body.is_solid() {
            return None;
        }

        let point = *ray * distance + self.eye;
        let (up, footprint) = (point * (1.0 / SHELL), self.footprint(distance, slant));
        let noise = self.palette.weather.blend(
            &(up.turned(self.wind) * BELTS),
            footprint * 1.4,
            &OCTAVE_WEIGHTS,
        );
        let thickness = noise.value - self.palette.clear_below;
        let opacity = thickness.ease_by(-0.04, 0.14 + 7.0 * footprint) * presence * 0.95;
        if !opacity.anywhere() {
            return None;
        }

        let lighting = self.daylight(&point, &up);
        let sunny_side =
            (noise.gradient.dot(self.wind * self.sun.direction) * -0.045).within(-0.2, 0.2);
        let lit = match from_below {
            true => 0.75 - 0.35 * thickness.ease(0.05, 0.55),
            false => {
                (0.2 + 0.75 * up.dot(self.sun.direction).at_least(0.0))
                    * (0.75 + 0.5 * thickness.ease(0.0, 0.45))
            }
        };
        // Light that has grazed the world on its way up to a cloud is redder than the ground's.
        let afterglow = splat(Vec3A::ONE)
            .lerp(self.palette.sky.dusk + 0.12, up.dot(self.sun.direction).ease(0.25, -0.08));
        let light = (lighting.sun * afterglow * (lit + sunny_side) + lighting.ambient)
            * self.palette.sky.cloud;
        Some(Cloud { distance, light, opacity })
    }
}
