//! One world's own colours and noise, drawn at random from the style of its kind.

use std::ops::Range;

use glam::Vec3A;

use super::stripes::Stripes;
use super::style::{GroundColors, SkyColors, WorldStyle};
use crate::raster::Rgb;
use crate::scene::color_gradient;
use crate::universe::{Body, Octaves, RandomStream, Universe};

/// Colours are in linear light.
pub(in crate::scene) struct WorldPalette {
    pub(in crate::scene) style: &'static WorldStyle,
    pub(in crate::scene) ground: GroundColors<Rgb>,
    pub(super) sky: SkyColors<Rgb>,
    /// The height in radii above which ground at the equator has the `peak` colour.
    pub(super) snowline: f32,
    /// The sine of the latitude at which the polar caps begin.
    pub(super) ice_cap_latitude: f32,
    /// The value of the weather noise above which there is cloud.
    pub(super) cloud_threshold: f32,
    /// The share of the ground's slope that is left out of its shading from orbit.
    pub(super) orbit_smoothing: f32,
    pub(super) weather_noise: Octaves<8>,
    pub(super) wave_noise: Octaves<4>,
    /// These run along latitudes on a gas giant, and along radii in rings.
    pub(super) stripes: Stripes,
    /// A unit vector to the centre of a gas giant's great storm.
    pub(super) storm_centre: Vec3A,
    /// The seed that places rocks, plants and animals.
    pub(in crate::scene) scatter_seed: u32,
}

/// How far a world may differ from its style. The snowline is scaled, and the ice cap and the cloud
/// threshold are shifted.
const SNOWLINE_FACTOR: Range<f32> = 0.9..1.1;
const ICE_CAP_SHIFT: Range<f32> = -0.04..0.02;
const CLOUD_THRESHOLD_SHIFT: Range<f32> = -0.05..0.05;

const ORBIT_SMOOTHING_UNDER_AIR: f32 = 0.6;
const WEATHER_CELLS_PER_RADIUS: [f32; 8] = [1.2, 2.5, 5.2, 11.0, 23.0, 47.0, 97.0, 199.0];
const WAVE_CELLS_PER_METRE: [f32; 4] = [0.021, 0.06, 0.17, 0.47];
/// This pulls the storm towards the equator.
const STORM_SQUASH: Vec3A = Vec3A::new(1.0, 0.3, 1.0);

impl WorldPalette {
    /// The order of the random draws decides every world's look, so it must not change.
    pub(super) fn generate(universe: &Universe, body: &Body) -> Self {
        let style = WorldStyle::of(body.kind);
        let WorldStyle { ground, sky, .. } = style;
        let rng = |stream| universe.rng(body.address, stream);
        let (mut color_rng, mut weather_rng) =
            (rng(RandomStream::Palette), rng(RandomStream::Clouds));
        // All the gradients are sampled at one place, because they were written to go together.
        let fraction = color_rng.range32(0.0..1.0);
        let pick = |gradient| color_gradient::sample(gradient, fraction);
        Self {
            style,
            ground: GroundColors {
                wet: pick(ground.wet),
                dry: pick(ground.dry),
                upland: pick(ground.upland),
                cliff: pick(ground.cliff),
                peak: pick(ground.peak),
                accent: pick(ground.accent),
                shallows: pick(ground.shallows),
                deep: pick(ground.deep),
            },
            sky: SkyColors {
                zenith: pick(sky.zenith),
                horizon: pick(sky.horizon),
                dusk: pick(sky.dusk),
                cloud: pick(sky.cloud),
            },
            snowline: style.snowline * color_rng.range32(SNOWLINE_FACTOR),
            ice_cap_latitude: style.ice_cap_latitude + color_rng.range32(ICE_CAP_SHIFT),
            cloud_threshold: style.cloud_threshold + weather_rng.range32(CLOUD_THRESHOLD_SHIFT),
            orbit_smoothing: if body.pressure.is_some() { ORBIT_SMOOTHING_UNDER_AIR } else { 0.0 },
            weather_noise: Octaves::new(WEATHER_CELLS_PER_RADIUS, &mut weather_rng),
            wave_noise: Octaves::new(WAVE_CELLS_PER_METRE, &mut weather_rng),
            stripes: Stripes::generate(&mut color_rng),
            storm_centre: (color_rng.direction().as_vec3a() * STORM_SQUASH).normalize(),
            scatter_seed: rng(RandomStream::Scatter).bits(),
        }
    }
}
