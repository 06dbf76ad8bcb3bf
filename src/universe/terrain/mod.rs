//! The height of the ground over a whole sphere. Rendering and collision both call this one
//! function.

mod landform;
mod noise_layers;

use std::ops::Range;

use glam::Vec3A;

use super::body_kind::Relief;
use super::dual::Dual;
use super::simplex::Runs;
use super::{BodyKind, Rng};
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch};
use landform::Landform;
use noise_layers::{
    CLIMATE, GRAIN, GRAIN_HEIGHTS_M, HILLS, NoiseLayers, NoiseSource, QUARTETS, REGION, Shortcut,
    TerrainOctaves,
};

/// No peak is as high, and no trench as deep, as this fraction of the radius.
pub(crate) const MAX_RELIEF: f32 = 0.05;

/// The sea bed gains its hills and its grain as the continent noise rises through this range.
const SHELF_EDGE: Range<f32> = -0.3..-0.18;

/// Mountains appear as the region noise and the continent noise rise through these ranges.
const HIGHLAND_REGION: Range<f32> = -0.3..0.25;
const HIGHLAND_CONTINENT: Range<f32> = -0.14..0.14;

/// The range of the random factor on all of a world's landscape frequencies.
const FREQUENCY_VARIATION: Range<f32> = 0.88..1.18;
/// The range of the random factor on the height of a world's mountains.
const MOUNTAIN_VARIATION: Range<f32> = 0.85..1.1;
/// The range of the random offset to a world's uplift.
const UPLIFT_VARIATION: Range<f32> = -0.04..0.04;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    octaves: TerrainOctaves,
    relief: Relief,
    landform: Landform,
    has_sea: bool,
    /// The length of one metre, in body radii.
    metre: f32,
}

/// The ground at one point in each lane. Lengths are in body radii, and vectors are in the body's
/// own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<Number = F32x16, Vector = Vec3x16> {
    /// The height above the body's radius, which is sea level.
    pub(crate) height: Number,
    /// The gradient of the height along the ground. Its length is the tangent of the incline.
    pub(crate) slope: Vector,
    /// Large-scale variation in about `-1..1`, independent of height. Shading uses it to make
    /// ground wet or dry, dark or pale.
    pub(crate) climate: Number,
    /// Fine variation in about `-1..1`, at every scale that a pixel can show.
    pub(crate) grain: Number,
    /// How strongly the landform shows here, in `0..1`: for example a crack, a crater's rim or a
    /// dune field.
    pub(crate) feature: Number,
}

impl Terrain {
    /// Generates the terrain of a body of `radius` metres, or `None` if its kind has no solid
    /// surface.
    pub(super) fn generate(kind: BodyKind, radius: f64, rng: &mut Rng) -> Option<Self> {
        let style = kind.properties().terrain?;
        let metre = 1.0 / radius as f32;
        // Released seeds depend on the order of these random draws.
        let scale = rng.range32(FREQUENCY_VARIATION);
        let octaves = noise_layers::generate_octaves(scale, metre, rng);
        let mut relief = style.relief;
        relief.mountains *= rng.range32(MOUNTAIN_VARIATION);
        relief.uplift += rng.range32(UPLIFT_VARIATION);
        let landform = Landform::generate(style.landform, rng);
        Some(Self { octaves, relief, landform, has_sea: kind.has_sea(), metre })
    }

    /// Samples the ground at full detail under one unit vector.
    pub(crate) fn ground_under(&self, up: Vec3A) -> Ground<f32, Vec3A> {
        let (octaves, samples) = (&self.octaves, self.octaves.all_at(up));
        let (up, footprint) = (&up.into(), F32x16::ZERO);
        self.shape(NoiseSource { octaves, up, footprint, shortcut: Shortcut::OnePoint(&samples) })
            .lane(0)
    }

    /// Samples the ground under sixteen unit vectors, leaving out detail that is too fine for
    /// pixels that cover `footprint` radii.
    pub(crate) fn ground(&self, up: &Vec3x16, footprint: F32x16) -> Ground {
        self.shape(NoiseSource { octaves: &self.octaves, up, footprint, shortcut: Shortcut::None })
    }

    /// Nearly [`Self::ground`], and quicker when the lanes hold neighbouring pixels. It is for shading only.
    #[inline(always)]
    pub(crate) fn ground_in_pixels(&self, up: &Vec3x16, footprint: F32x16) -> Ground {
        /// Within this many cells, an octave's slope changes by about a tenth of its range.
        const TOLERANCE_CELLS: f32 = 0.025;
        let (runs, mut quartets) = (Runs::new(up, footprint), [const { None }; QUARTETS.len()]);
        for (samples, octaves) in quartets.iter_mut().zip(QUARTETS) {
            *samples = runs.sample(&self.octaves, octaves, TOLERANCE_CELLS);
            if samples.is_none() {
                break;
            }
        }
        let shortcut = Shortcut::Pixels(&runs, &quartets);
        self.shape(NoiseSource { octaves: &self.octaves, up, footprint, shortcut })
    }

    fn shape(&self, source: NoiseSource) -> Ground {
        simd_dispatch!({
            let (relief, up) = (self.relief, source.up);
            let continent = source.continents() + relief.uplift;
            // The floor of the deep sea is a bare plain, so most of an ocean world needs only the
            // continent noise.
            let shelf = if self.has_sea {
                continent.smoothstep(SHELF_EDGE.start, SHELF_EDGE.end)
            } else {
                Dual::default() + 1.0
            };
            if !shelf.value.any() {
                return Ground::new(continent * relief.continents, up, [F32x16::ZERO; 3]);
            }

            let hills = [
                source.sample(HILLS.start),
                source.sample(HILLS.start + 1),
                source.sample(HILLS.start + 2),
            ];
            let layers = NoiseLayers { source, climate: source.sample(CLIMATE), hills };
            let highland =
                source.sample(REGION).smoothstep(HIGHLAND_REGION.start, HIGHLAND_REGION.end)
                    * continent.smoothstep(HIGHLAND_CONTINENT.start, HIGHLAND_CONTINENT.end);
            // Hills flatten towards the coast, so that the coast is a clean line instead of many
            // islets.
            let hill_weight = highland.complement()
                * (continent.smooth_abs(0.01).smoothstep(0.0, 0.25) * 0.8 + 0.2)
                * shelf;
            let mut land =
                continent * relief.continents + layers.billowed() * hill_weight * relief.hills;
            if highland.value.any() {
                land = land + layers.ridged() * highland * relief.mountains;
            }
            let (mut height, feature) = self.landform.shape(land, highland, &layers);

            let mut grain = hills[2].value * 0.35;
            for (octave, metres) in GRAIN.zip(GRAIN_HEIGHTS_M) {
                if layers.visibility(octave).any() {
                    let bump = source.sample(octave);
                    (height, grain) =
                        (height + bump * shelf * (metres * self.metre), grain + bump.value * 0.55);
                }
            }
            let climate = layers.climate.value + hills[0].value * 0.4 + hills[1].value * 0.3;
            Ground::new(height, up, [climate * shelf.value, grain * shelf.value, feature])
        })
    }
}

impl Ground {
    #[inline(always)]
    fn new(height: Dual, up: &Vec3x16, [climate, grain, feature]: [F32x16; 3]) -> Self {
        let height = height.soft_clamp(MAX_RELIEF);
        Self { height: height.value, slope: height.gradient.reject(*up), climate, grain, feature }
    }

    pub(crate) fn lane(&self, lane: usize) -> Ground<f32, Vec3A> {
        Ground {
            height: self.height.lane(lane),
            slope: self.slope.lane(lane),
            climate: self.climate.lane(lane),
            grain: self.grain.lane(lane),
            feature: self.feature.lane(lane),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOLID_KINDS: [BodyKind; 7] = [
        BodyKind::Temperate,
        BodyKind::Ocean,
        BodyKind::Desert,
        BodyKind::Ice,
        BodyKind::Lava,
        BodyKind::Barren,
        BodyKind::Toxic,
    ];

    #[test]
    fn a_height_does_not_depend_on_the_other_simd_lanes() {
        let mut rng = Rng::from_seed(4);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut rng).unwrap();
            for _ in 0..50 {
                let directions = Vec3x16::gather(|_| rng.direction().as_vec3a());
                let grounds = terrain.ground(&directions, F32x16::ZERO);
                for lane in 0..crate::math::simd::LANES {
                    let (among, alone) =
                        (grounds.lane(lane), terrain.ground_under(directions.lane(lane)));
                    assert_eq!((among.height, among.slope), (alone.height, alone.slope));
                }
            }
        }
    }

    #[test]
    fn the_ground_in_pixels_is_the_true_ground_to_within_a_fraction_of_a_pixel() {
        let mut rng = Rng::from_seed(5);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut rng).unwrap();
            let (mut worst_pixels, mut slope_error) = (0.0, 0.0);
            for _ in 0..500 {
                let (first, pitch) =
                    (rng.direction().as_vec3a(), 10_f32.powf(rng.range32(-4.5..-1.5)));
                let step = first.any_orthonormal_vector() * pitch;
                let ups = Vec3x16::gather(|lane| first + step * lane as f32).normalize();
                let [exact, quick] = [Terrain::ground, Terrain::ground_in_pixels]
                    .map(|ground| ground(&terrain, &ups, pitch.into()));
                let errors = (quick.height - exact.height).abs() / pitch;
                worst_pixels = errors.0.into_iter().fold(worst_pixels, f32::max);
                slope_error += (quick.slope - exact.slope).length().0.iter().sum::<f32>() / 8000.0;
            }
            assert!(worst_pixels < 0.5, "{kind:?}: {worst_pixels}");
            assert!((1e-6..0.01).contains(&slope_error), "{kind:?}: {slope_error}");
        }
    }

    #[test]
    fn relief_is_bounded_and_continuous_and_its_slope_is_the_derivative() {
        let mut rng = Rng::from_seed(3);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut rng).unwrap();
            let (mut mean_error, mut highest) = (0.0, 0.0_f32);
            for _ in 0..5000 {
                let up = rng.direction().as_vec3a();
                let step = up.any_orthonormal_vector() * 2e-5;
                let ground = terrain.ground_under(up);
                let rise =
                    terrain.ground_under(up + step).height - terrain.ground_under(up - step).height;
                let slope = rise / (2.0 * step.length());
                assert!(ground.height.abs() < MAX_RELIEF);
                assert!(slope.abs() < 12.0, "{kind:?} has a step of slope {slope}");
                mean_error += (slope - ground.slope.dot(step.normalize())).abs() / 5000.0;
                highest = highest.max(ground.height.abs());
            }
            assert!(mean_error < 0.01, "{kind:?}: {mean_error}");
            assert!(highest > 0.01, "{kind:?} is flat");
        }
    }
}
