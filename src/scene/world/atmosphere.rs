//! Light scattered by air. The rim seen from space, the haze on far ridges and the sky overhead are
//! all one integral.
//!
//! The amount of air along a ray sets the opacity, and the sun's elevation at its centre of mass sets the colour.

use super::air_shell::{AirColumn, AirShell};
use super::clouds::CloudLayer;
use super::daylight::{Daylight, sun_elevation};
use super::globe::Globe;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch, splat};
use crate::math::smoothstep;
use crate::raster::Radiance;
use crate::scene::ramp::{Ramp, ramp};
use crate::universe::Body;

/// The optical depth of one radius of sea-level air in front of a surface.
const HAZE_FROM_ORBIT: f32 = 1.1;
const HAZE_FROM_GROUND: f32 = 2.2;
/// The optical depth of one radius of sea-level air in front of space. A real sky is a thousand
/// times deeper than its mountains are far. These worlds are too small for that, so the sky is
/// thickened as the eye sinks into it.
const SKY_FROM_ORBIT: f32 = 3.0;
const SKY_FROM_GROUND: f32 = 60.0;

pub(super) struct Atmosphere {
    air: AirShell,
    /// The pressure at sea level, where 1 is a temperate world's.
    pressure: f32,
    /// How deep in the air the eye is: 0 above it, and 1 near the ground.
    pub(super) immersion: f32,
}

/// The light that a column of air scatters towards the eye.
struct Inscatter {
    color: Vec3x16,
    /// How sunlit the column is: 0 at night, and 1 by day.
    sunlit: F32x16,
}

impl Atmosphere {
    /// The air of a body, if it has any, for an eye `eye_radius` radii from its centre.
    pub(super) fn new(body: &Body, eye_radius: f32) -> Option<Self> {
        /// The eye is fully immersed below this share of the air's height.
        const FULL_IMMERSION: f32 = 0.2;
        let pressure = body.pressure? as f32;
        let top = (body.atmosphere_radius() / body.radius) as f32;
        Some(Self {
            air: AirShell::new(top),
            pressure,
            immersion: smoothstep(top, 1.0 + FULL_IMMERSION * (top - 1.0), eye_radius),
        })
    }

    /// Composites the air, and the clouds in it, that lie in the first `distance` of rays.
    pub(super) fn apply(
        &self,
        globe: &Globe,
        daylight: &Daylight,
        clouds: Option<&CloudLayer>,
        radiance: &mut Radiance,
        ray: &Vec3x16,
        distance: F32x16,
    ) {
        /// From above the air, this share of a column is taken to lie in front of the clouds.
        const AIR_ABOVE_CLOUDS: f32 = 0.4;
        simd_dispatch!({
            let column = self.air.column(globe.eye, ray, distance);
            let inscatter = column.inscatter(globe, daylight, ray);
            let haze = self.pressure
                * (HAZE_FROM_ORBIT + (HAZE_FROM_GROUND - HAZE_FROM_ORBIT) * self.immersion);

            // A ray that ends outside the air sees the sky, and one that ends within it sees haze.
            let is_sky =
                (*ray * distance + globe.eye).length_squared().step(self.air.top * self.air.top);
            if is_sky.any() {
                self.apply_sky(radiance, column.depth * is_sky, &inscatter);
            }
            if (1.0 - is_sky).any() {
                radiance.blend_over(inscatter.color, opacity(column.depth * (1.0 - is_sky) * haze));
            }

            if let Some(clouds) = clouds
                && let Some(cloud) = clouds.crossing(globe, daylight, ray, distance)
            {
                let exact = if self.immersion > 0.0 {
                    self.air.column(globe.eye, ray, cloud.distance).depth
                } else {
                    F32x16::ZERO
                };
                let air_in_front = exact * self.immersion
                    + column.depth * (AIR_ABOVE_CLOUDS - AIR_ABOVE_CLOUDS * self.immersion);
                let light = cloud.light.lerp(inscatter.color, opacity(air_in_front * haze));
                radiance.blend_over(light, cloud.opacity);
            }
        })
    }

    /// Composites `depth` radii of sea-level air in front of space.
    #[inline(always)]
    fn apply_sky(&self, radiance: &mut Radiance, depth: F32x16, inscatter: &Inscatter) {
        /// The sky dims what is behind it by less than it adds, so that moons show through by day.
        const MOON_DIMMING: f32 = 0.25;
        /// A sunlit sky hides the stars by outshining them. At night they show through.
        const STAR_DIMMING: f32 = 3.0;
        let rim = depth * (SKY_FROM_ORBIT * self.pressure);
        let sky = depth * (SKY_FROM_GROUND * self.immersion * self.immersion);
        radiance.light = radiance.light * (1.0 - opacity(rim + sky * MOON_DIMMING))
            + inscatter.color * opacity(rim + sky);
        radiance.transmittance *= 1.0 - opacity(rim + STAR_DIMMING * sky * inscatter.sunlit);
    }
}

impl AirColumn {
    #[inline(always)]
    fn inscatter(&self, globe: &Globe, daylight: &Daylight, ray: &Vec3x16) -> Inscatter {
        /// A deeper column pales from the zenith's colour to the horizon's.
        const PALLOR_BY_DEPTH: Ramp = ramp(0.03, 0.36);
        const PALLOR_OF_HALO: f32 = 0.12;
        const PALLOR_OF_DUSK: f32 = 0.5;
        const DUSK_BY_SUN_ELEVATION: Ramp = ramp(0.62, 0.12);
        /// The strength of the dusk colour opposite the sun, and what facing the sun adds to it.
        const DUSK_AWAY: f32 = 0.3;
        const DUSK_TOWARDS: f32 = 0.7;
        /// The brightness of the dusk colour, and what the sun's halo adds to it.
        const DUSK_BRIGHTNESS: f32 = 0.8;
        const DUSK_HALO: f32 = 0.6;
        /// Sines of the sun's elevation. Full day comes earlier to the horizon on the sun's side.
        const FULL_NIGHT: f32 = -0.32;
        const FULL_DAY: f32 = 0.6;
        const EARLY_DAWN: f32 = 0.4;
        const DAY_BRIGHTNESS: f32 = 0.78;
        const NIGHT_BRIGHTNESS: f32 = 0.012;

        let sky = &globe.palette.sky;
        let centroid = *ray * self.centroid + globe.eye;
        let elevation = sun_elevation(globe, &centroid, &centroid.normalize());
        let sunward = 0.5 + 0.5 * ray.dot(globe.sun.direction);
        let halo = sunward.squared().squared().squared();

        let pallor = PALLOR_BY_DEPTH.at(self.depth);
        let dusk =
            DUSK_BY_SUN_ELEVATION.at(elevation) * (DUSK_AWAY + DUSK_TOWARDS * sunward.squared());
        let horizon =
            splat(sky.horizon).lerp(splat(sky.dusk) * (DUSK_BRIGHTNESS + DUSK_HALO * halo), dusk);
        let horizon_share = pallor + PALLOR_OF_HALO * halo + PALLOR_OF_DUSK * dusk * pallor;
        let color = splat(sky.zenith).lerp(horizon, horizon_share.at_most(1.0));
        let sunlit = elevation
            .smoothstep_between(FULL_NIGHT, FULL_DAY - EARLY_DAWN * pallor * sunward)
            * daylight.uneclipsed_share(globe, &centroid);
        let color =
            color * (globe.sun.color * DAY_BRIGHTNESS) * sunlit + sky.zenith * NIGHT_BRIGHTNESS;
        Inscatter { color, sunlit }
    }
}

/// A cheap approximation of `1 - exp(-optical_depth)`, which is one minus the transmittance.
#[inline(always)]
pub(super) fn opacity(optical_depth: F32x16) -> F32x16 {
    let x = optical_depth;
    1.0 - 1.0 / (1.0 + x * (1.0 + x * (0.5 + x * 0.24)))
}
