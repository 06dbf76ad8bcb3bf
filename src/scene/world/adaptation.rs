//! How the eye adapts to the world that it is near, so that night is moonlit and bright ground keeps its shape.
//!
//! It goes by the light that falls here, as an incident meter does, and not by what is in the picture. So it needs no memory,
//! and turning the view never changes it.

use glam::Vec3A;

use super::globe::Globe;
use crate::raster::{Rgb, luma, rgb};
use crate::scene::lighting::{Moonlight, STARLIGHT};
use crate::scene::ramp::{Ramp, ramp};

/// From higher up, in radii, a world's night side is black and its day side is as bright as it is.
const ADAPTATION_BY_HEIGHT: Ramp = ramp(0.2, 0.06);
/// This takes the sine of the sun's elevation.
const NIGHT: Ramp = ramp(0.08, -0.2);
const MOONLIGHT: Rgb = rgb(0x7c92c4);

/// It stands in the east, whether or not there is a moon.
pub(super) fn moonlight(globe: &Globe) -> Moonlight {
    const RISE: f32 = 0.75;
    const UNDER_WATER: f32 = 0.6;
    let up = globe.eye.normalize();
    let share = night(globe) * ADAPTATION_BY_HEIGHT.at_scalar(globe.eye_height());
    Moonlight {
        direction: (Vec3A::Y.cross(up) + up * RISE).normalize(),
        color: MOONLIGHT * share * if globe.is_eye_underwater() { UNDER_WATER } else { 1.0 },
    }
}

/// It goes half way to showing typical ground at a standard brightness, so that dark worlds are still darker than bright ones.
pub(in crate::scene) fn exposure_stops(globe: &Globe) -> f32 {
    const STANDARD_BY_DAY: f32 = 0.22;
    const STANDARD_BY_NIGHT: f32 = 0.07;
    const SEA_BED_ALBEDO: f32 = 0.2;
    /// Slopes and the sky light the view as much as a sun would at this sine of its elevation.
    const LEAST_SUN_HEIGHT: f32 = 0.5;
    const MAX_STOPS: f32 = 0.8;
    if !globe.body.is_solid() {
        return 0.0;
    }
    let (colors, night) = (&globe.palette.ground, night(globe));
    let albedo = match globe.is_eye_underwater() {
        true => SEA_BED_ALBEDO,
        false => luma(colors.wet + colors.dry + colors.upland) / 3.0,
    };
    let sunlight = luma(globe.sun.color)
        * globe.eye.normalize().dot(globe.sun.direction).max(LEAST_SUN_HEIGHT);
    let [by_day, by_night] =
        [STANDARD_BY_DAY / sunlight, STANDARD_BY_NIGHT / luma(0.6 * MOONLIGHT + STARLIGHT)].map(
            |wanted_albedo| ((wanted_albedo / albedo).log2() / 2.0).clamp(-MAX_STOPS, MAX_STOPS),
        );
    (by_day + (by_night - by_day) * night) * ADAPTATION_BY_HEIGHT.at_scalar(globe.eye_height())
}

/// From 0 by day to 1 at night, where the eye is.
pub(in crate::scene) fn night(globe: &Globe) -> f32 {
    NIGHT.at_scalar(globe.eye.normalize().dot(globe.sun.direction))
}
