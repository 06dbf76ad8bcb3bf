//! One world's own colours, weather and noise, drawn at random from the style of its kind.

use std::ops::Range;

use glam::Vec3A;

use super::stripes::Stripes;
use super::style::WorldStyle;
use super::weather::Weather;
use crate::raster::{Rgb, luma, rgb};
use crate::scene::hue::{contrast, shift_hue};
use crate::universe::{Body, Climate, Octaves, RandomStream, Rng, Universe};

/// Colours are in linear light.
pub(in crate::scene) struct WorldPalette {
    pub(in crate::scene) style: &'static WorldStyle,
    pub(in crate::scene) ground: GroundColors,
    pub(in crate::scene) sky: SkyColors,
    pub(in crate::scene) weather: Weather,
    /// The height in radii above which ground at the equator has the `peak` colour.
    pub(super) snowline: f32,
    /// The sine of the latitude at which the polar caps begin.
    pub(super) ice_cap_latitude: f32,
    /// The share of the ground's slope that is left out of its shading from orbit.
    pub(super) orbit_smoothing: f32,
    pub(super) wave_noise: Octaves<4>,
    /// These run along latitudes on a gas giant, and along radii in rings.
    pub(super) stripes: Stripes,
    /// A unit vector to the centre of a gas giant's great storm.
    pub(super) storm_centre: Vec3A,
}

pub(in crate::scene) struct GroundColors {
    /// Low ground where the climate is wet.
    pub(in crate::scene) wet: Rgb,
    /// Low ground where the climate is dry.
    pub(in crate::scene) dry: Rgb,
    pub(in crate::scene) upland: Rgb,
    pub(in crate::scene) cliff: Rgb,
    pub(in crate::scene) peak: Rgb,
    /// Beaches on a world with a sea. On any other, its landform: cracks, crater rims or dunes.
    pub(in crate::scene) accent: Rgb,
    /// The leaves of the plants of each habitat.
    pub(in crate::scene) foliage: [Rgb; 3],
    pub(in crate::scene) blossom: Rgb,
    pub(in crate::scene) shallows: Rgb,
    pub(in crate::scene) deep: Rgb,
}

pub(in crate::scene) struct SkyColors {
    pub(super) zenith: Rgb,
    pub(super) horizon: Rgb,
    pub(super) dusk: Rgb,
    pub(in crate::scene) cloud: Rgb,
}

/// How far a world may differ from its style. The snowline is scaled, and the rest are shifted.
const SNOWLINE_FACTOR: Range<f32> = 0.75..1.2;
const ICE_CAP_SHIFT: Range<f32> = -0.07..0.03;
const HUE_SHIFT: Range<f32> = -0.025..0.025;

const ORBIT_SMOOTHING_UNDER_AIR: f32 = 0.6;
const WAVE_CELLS_PER_METRE: [f32; 4] = [0.021, 0.06, 0.17, 0.47];
/// This pulls the storm towards the equator.
const STORM_SQUASH: Vec3A = Vec3A::new(1.0, 0.3, 1.0);

impl WorldPalette {
    pub(in crate::scene) fn generate(universe: &Universe, body: &Body) -> Self {
        let style = WorldStyle::of(body.kind);
        let mut rng = universe.rng(body.address, RandomStream::Palette);
        let [zenith, horizon, dusk, cloud] = pick_colors(style.skies, &mut rng);
        let sky = SkyColors { zenith, horizon, dusk, cloud };
        let mut noise_rng = universe.rng(body.address, RandomStream::Clouds);
        Self {
            style,
            ground: GroundColors::generate(style, &sky, &mut rng),
            sky,
            weather: Weather::generate(style, Climate::of(universe, body), &mut noise_rng),
            snowline: style.snowline * rng.range32(SNOWLINE_FACTOR),
            ice_cap_latitude: style.ice_cap_latitude + rng.range32(ICE_CAP_SHIFT),
            orbit_smoothing: if body.pressure.is_some() { ORBIT_SMOOTHING_UNDER_AIR } else { 0.0 },
            wave_noise: Octaves::new(WAVE_CELLS_PER_METRE, &mut noise_rng),
            stripes: Stripes::generate(&mut rng),
            storm_centre: (rng.direction().as_vec3a() * STORM_SQUASH).normalize(),
        }
    }
}

impl GroundColors {
    fn generate(style: &WorldStyle, sky: &SkyColors, rng: &mut Rng) -> Self {
        /// Every colour of the land is mixed with this much of the horizon's, which makes them go together.
        const HORIZON_SHARE: f32 = 0.06;
        /// The sea that stands out most from the land is kept, of this many, so that coasts can be seen.
        const SEAS_TRIED: usize = 2;
        /// Plants outside the forest differ from it by this much in hue, and are paler or darker.
        const HABITAT_HUE_SHIFT: Range<f32> = -0.07..0.07;
        let tint = sky.horizon / luma(sky.horizon).max(f32::MIN_POSITIVE);
        let land = pick_colors(style.lands, rng)
            .map(|color| color.lerp(tint * luma(color), HORIZON_SHARE));
        let [wet, dry, upland, cliff, peak, accent, leaf, blossom] = land;
        let seas = [(); SEAS_TRIED].map(|()| pick_colors(style.seas, rng));
        let standing_out =
            |[shallows, deep]: [Rgb; 2]| contrast(shallows, dry).min(contrast(deep, wet));
        let [shallows, deep] = seas.into_iter().fold(seas[0], |best, sea| {
            if standing_out(sea) > standing_out(best) { sea } else { best }
        });
        let shift = rng.range32(HABITAT_HUE_SHIFT);
        let foliage = [leaf, shift_hue(leaf, shift) * 1.25, shift_hue(leaf, -shift) * 0.7];
        Self { wet, dry, upland, cliff, peak, accent, foliage, blossom, shallows, deep }
    }
}

/// One of the sets of colours, with all its hues shifted alike.
fn pick_colors<const N: usize>(sets: &[[u32; N]], rng: &mut Rng) -> [Rgb; N] {
    let shift = rng.range32(HUE_SHIFT);
    rng.pick(sets).map(|hex| shift_hue(rgb(hex), shift))
}
