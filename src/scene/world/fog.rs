//! What thickens the air near the eye: fog over low ground, a storm, or the inside of a cloud.

use super::air_shell::AirShell;
use super::atmosphere::opacity;
use super::clouds::{CloudLayer, SHELL_RADIUS};
use super::daylight::Daylight;
use super::globe::Globe;
use super::style::Precipitation;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::raster::{Radiance, Rgb};
use crate::scene::ramp::{Ramp, ramp};

pub(super) struct Fog {
    /// The light that it scatters towards the eye.
    color: Rgb,
    /// The fog over low ground, and its optical depth for each radius at sea level.
    bank: Option<(AirShell, f32)>,
    /// The optical depth, for each radius, of the storm or the cloud that the eye is in.
    extinction: f32,
    /// How stormy it is at the eye, in `0..=1`.
    pub(super) storm: f32,
}

impl Fog {
    /// `None` where the air is clear.
    pub(super) fn around_eye(
        globe: &Globe,
        daylight: &Daylight,
        clouds: &CloudLayer,
    ) -> Option<Self> {
        const BANK_BY_EYE_HEIGHT: Ramp = ramp(0.22, 0.08);
        const BANK_DENSITY: f32 = 5.0;
        const STORM_BY_THICKNESS: Ramp = ramp(0.1, 0.3);
        const STORM_BY_EYE_RADIUS: Ramp = ramp(SHELL_RADIUS, SHELL_RADIUS - 0.02);
        const INSIDE_BY_THICKNESS: Ramp = ramp(-0.02, 0.25);
        const INSIDE_BY_GAP: Ramp = ramp(0.022, 0.0);
        /// The distances in metres that hide about two thirds of what is behind them.
        const SIGHT_IN_CLOUD_M: f32 = 380.0;
        const SIGHT_IN_RAIN_M: f32 = 1300.0;
        const SIGHT_IN_DUST_M: f32 = 330.0;
        const SUNLIGHT_SHARE: f32 = 0.5;
        const DIMMED_BY_STORM: f32 = 0.3;
        let bank_share = BANK_BY_EYE_HEIGHT.at_scalar(globe.eye_height());
        if bank_share == 0.0 {
            return None;
        }
        let (palette, radius, nadir) =
            (&globe.palette, globe.eye.length(), splat(globe.eye.normalize()));
        let (weather, thickness) = (&palette.weather, clouds.thickness(globe, &nadir).lane(0));
        let storm = weather.precipitation.map_or(0.0, |_| {
            STORM_BY_THICKNESS.at_scalar(thickness) * STORM_BY_EYE_RADIUS.at_scalar(radius)
        });
        let inside = INSIDE_BY_THICKNESS.at_scalar(thickness)
            * INSIDE_BY_GAP.at_scalar((radius - SHELL_RADIUS).abs());

        let mist = palette.sky.cloud.lerp(palette.sky.horizon, 0.6);
        let (sight_m, storm_tint) = match weather.precipitation {
            Some(Precipitation::Dust) => (SIGHT_IN_DUST_M, palette.ground.dry),
            _ => (SIGHT_IN_RAIN_M, mist.lerp(palette.sky.zenith, 0.3) * (1.0 - DIMMED_BY_STORM)),
        };
        let light = daylight.at(globe, &splat(globe.eye), &nadir);
        let fog = Self {
            color: mist.lerp(storm_tint, storm)
                * (light.sun * SUNLIGHT_SHARE + light.ambient).lane(0),
            bank: weather
                .fog_height
                .map(|height| (AirShell::new(1.0 + height), BANK_DENSITY * bank_share)),
            extinction: (storm / sight_m + inside * inside / SIGHT_IN_CLOUD_M) / globe.metre,
            storm,
        };
        (fog.bank.is_some() || fog.extinction > 0.0).then_some(fog)
    }

    /// Composites the fog that lies in the first `distance` of rays.
    pub(super) fn apply(
        &self,
        globe: &Globe,
        radiance: &mut Radiance,
        ray: &Vec3x16,
        distance: F32x16,
    ) {
        /// A storm or a cloud is taken to end this far from the eye.
        const EXTENT_M: f32 = 700.0;
        simd_dispatch!({
            let mut depth = distance.at_most(EXTENT_M * globe.metre) * self.extinction;
            if let Some((bank, density)) = &self.bank {
                depth = depth + bank.column(globe.eye, ray, distance).depth * *density;
            }
            radiance.blend_over(splat(self.color), opacity(depth));
        })
    }
}
