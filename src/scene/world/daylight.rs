//! The natural light on a world: day, dusk and night, and the shadows of its rings and of other
//! worlds.

use super::adaptation::moonlight;
use super::eclipse::Occluder;
use super::globe::Globe;
use super::rings::PlanetRings;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::Rgb;
use crate::scene::lighting::{Lighting, Moonlight, STARLIGHT};
use crate::scene::ramp::{Ramp, ramp};

/// These ramps take the sine of the sun's elevation.
const DIRECT_SUN: Ramp = ramp(-0.1, 0.1);
const DUSK_TINT: Ramp = ramp(0.42, 0.0);
const SKYLIGHT: Ramp = ramp(-0.3, 0.15);

pub(super) struct Daylight {
    eclipsers: Vec<Occluder>,
    rings: Option<PlanetRings>,
    /// The colour of direct sunlight at the horizon.
    dusk_sun: Rgb,
    /// The ambient light by day, besides starlight.
    skylight: Rgb,
    moon: Moonlight,
}

impl Daylight {
    pub(super) fn new(globe: &Globe, eclipsers: Vec<Occluder>, rings: Option<PlanetRings>) -> Self {
        /// Under air, both lights are a multiple of one of the sky's colours, plus some white.
        const DUSK_GAIN: f32 = 1.2;
        const DUSK_WHITE: f32 = 0.14;
        const SKYLIGHT_GAIN: f32 = 0.22;
        const SKYLIGHT_WHITE: f32 = 0.04;
        /// In a vacuum, only the ground reflects sunlight into the shadows.
        const AIRLESS_SKYLIGHT: f32 = 0.022;
        let sky = &globe.palette.sky;
        let (dusk_tint, sky_tint) = match globe.body.pressure {
            Some(_) => {
                (sky.dusk * DUSK_GAIN + DUSK_WHITE, sky.zenith * SKYLIGHT_GAIN + SKYLIGHT_WHITE)
            }
            None => (Rgb::ONE, Rgb::splat(AIRLESS_SKYLIGHT)),
        };
        let sun = globe.sun.color;
        Self {
            eclipsers,
            rings,
            dusk_sun: sun * dusk_tint,
            skylight: sky_tint * sun,
            moon: moonlight(globe),
        }
    }

    /// The light at points in the open, on or above the ground.
    pub(super) fn at(&self, globe: &Globe, point: &Vec3x16, up: &Vec3x16) -> Lighting {
        simd_dispatch!({
            let elevation = sun_elevation(globe, point, up);
            let uneclipsed = self.uneclipsed_share(globe, point);
            let past_rings = match &self.rings {
                Some(rings) => rings.sun_transmittance(globe, point),
                None => F32x16::ONE,
            };
            let direct = DIRECT_SUN.at(elevation) * uneclipsed * past_rings;
            Lighting {
                to_sun: globe.sun.direction,
                sun: splat(globe.sun.color).lerp(self.dusk_sun, DUSK_TINT.at(elevation)) * direct,
                ambient: splat(self.skylight) * (SKYLIGHT.at(elevation) * uneclipsed) + STARLIGHT,
                up: *up,
                moon: self.moon,
            }
        })
    }

    /// The share of the sun's disc that other worlds leave uncovered at `point`.
    #[inline(always)]
    pub(super) fn uneclipsed_share(&self, globe: &Globe, point: &Vec3x16) -> F32x16 {
        let mut share = F32x16::ONE;
        for occluder in &self.eclipsers {
            share *= occluder.sun_visibility(&globe.sun, point);
        }
        share
    }
}

/// The sine of the sun's elevation over the horizon, allowing for the horizon's dip seen from a
/// height.
#[inline(always)]
pub(super) fn sun_elevation(globe: &Globe, point: &Vec3x16, up: &Vec3x16) -> F32x16 {
    const DIP_PER_RADIUS: f32 = 3.0;
    const MAX_HEIGHT: f32 = 0.06;
    up.dot(globe.sun.direction) + DIP_PER_RADIUS * (point.dot(*up) - 1.0).clamp(0.0, MAX_HEIGHT)
}
