//! The height of the ground over a whole sphere. Picture and collision both ask this one function.

use std::ops::Range;

use glam::Vec3A;

use super::field::Field;
use super::landform::Landform;
use super::{Dice, Kind, Octaves};
use crate::lanes::{Wide, Wide3, widest};

/// No peak is as high, and no trench as deep, as this share of the radius.
pub(crate) const MAX_RELIEF: f32 = 0.05;

/// What each octave is for.
const CONTINENTS: [f32; 3] = [0.66, 0.28, 0.12];
const REGION: usize = 3;
const CLIMATE: usize = 4;
const RIDGES: Range<usize> = 5..10;
const HILLS: Range<usize> = 10..13;
const GRAIN: Range<usize> = 13..17;

/// Lattice cells to a radius for the landscape, which scales with the world.
const FREQUENCIES: [f32; GRAIN.start] =
    [0.8, 1.75, 3.9, 1.7, 2.1, 4.6, 9.9, 21.0, 45.0, 97.0, 7.3, 16.1, 35.0];
/// Metres to a lattice cell for the grain underfoot, which does not; and its bumps, in metres.
const GRAIN_CELLS: [f32; 4] = [34.0, 11.0, 3.4, 1.0];
const GRAIN_HEIGHTS: [f32; 4] = [0.9, 0.3, 0.09, 0.02];

/// The continent noise between which the sea bed gains its hills and its grain.
const ABYSS: Range<f32> = -0.3..-0.18;

/// The mean of a folded octave, which is what remains of one too fine to see.
const MEAN_FOLD: f32 = 0.27;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    octaves: Octaves<{ GRAIN.end }>,
    relief: Relief,
    landform: Landform,
    has_sea: bool,
    /// One metre, in radii.
    metre: f32,
}

/// The ground at a spot in each lane. Lengths are in radii, and vectors in the body's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<Number = Wide, Vector = Wide3> {
    /// Above the radius, which is sea level.
    pub(crate) height: Number,
    /// The gradient of the height along the ground: its length is the tangent of the incline.
    pub(crate) slope: Vector,
    /// Slow variation in about `-1..1`, independent of height: wet or dry, dark or pale.
    pub(crate) climate: Number,
    /// Fine variation in about `-1..1` at every scale that a pixel can show.
    pub(crate) grain: Number,
    /// In `0..1`, how much the landform shows here: a crack, a crater's rim, a dune field.
    pub(crate) feature: Number,
}

/// The noise at some spots, as pixels of some size see it.
pub(super) struct Survey<'a> {
    octaves: &'a Octaves<{ GRAIN.end }>,
    pub(super) up: &'a Wide3,
    pub(super) footprint: Wide,
    /// The octaves that several features share.
    pub(super) climate: Field,
    pub(super) hills: [Field; 3],
}

/// The amplitudes, in radii, that give a kind of world its character.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Relief {
    continents: f32,
    mountains: f32,
    hills: f32,
    /// Added to the continent noise: below zero, more of the world is sea.
    uplift: f32,
}

impl Terrain {
    pub(super) fn generate(kind: Kind, radius: f64, dice: &mut Dice) -> Self {
        let metre = 1.0 / radius as f32;
        let scale = dice.range32(0.88..1.18);
        let frequency = |octave: usize| match FREQUENCIES.get(octave) {
            Some(frequency) => frequency * scale,
            None => 1.0 / (GRAIN_CELLS[octave - GRAIN.start] * metre),
        };
        Self {
            octaves: Octaves::new(std::array::from_fn(frequency), dice),
            relief: Relief::generate(kind, dice),
            landform: Landform::generate(kind, dice),
            has_sea: kind.has_sea(),
            metre,
        }
    }

    /// The exact ground under one unit vector.
    pub(crate) fn ground_under(&self, up: Vec3A) -> Ground<f32, Vec3A> {
        self.ground(&up.into(), Wide::ZERO).lane(0)
    }

    /// The ground under unit vectors, as seen by pixels that cover `footprint` radii.
    pub(crate) fn ground(&self, up: &Wide3, footprint: Wide) -> Ground {
        widest!({
            let relief = self.relief;
            let continent = self.octaves.blend(up, footprint, &CONTINENTS) + relief.uplift;
            // The floor of the deep sea is a bare plain, and most of an ocean world costs no more than this.
            let shelf = if self.has_sea {
                continent.ease(ABYSS.start, ABYSS.end)
            } else {
                Field::default() + 1.0
            };
            if !shelf.value.anywhere() {
                return Ground::new(continent * relief.continents, up, [Wide::ZERO; 3]);
            }

            let field = |octave| self.octaves.field(octave, up, footprint);
            let hills = [0, 1, 2].map(|octave| field(HILLS.start + octave));
            let survey =
                Survey { octaves: &self.octaves, up, footprint, climate: field(CLIMATE), hills };
            let highland = field(REGION).ease(-0.3, 0.25) * continent.ease(-0.14, 0.14);
            // Hills sink towards the coast, which keeps it a clean line and not a rash of islets.
            let rolling =
                highland.complement() * (continent.fold(0.01).ease(0.0, 0.25) * 0.8 + 0.2) * shelf;
            let mut land =
                continent * relief.continents + survey.billowed() * rolling * relief.hills;
            if highland.value.anywhere() {
                land = land + survey.ridged() * highland * relief.mountains;
            }
            let (mut height, feature) = self.landform.shape(land, highland, &survey);

            let mut grain = hills[2].value * 0.35;
            for (octave, metres) in GRAIN.zip(GRAIN_HEIGHTS) {
                if survey.presence(octave).anywhere() {
                    let bump = field(octave);
                    (height, grain) =
                        (height + bump * shelf * (metres * self.metre), grain + bump.value * 0.55);
                }
            }
            let climate = survey.climate.value + hills[0].value * 0.4 + hills[1].value * 0.3;
            Ground::new(height, up, [climate * shelf.value, grain * shelf.value, feature])
        })
    }
}

impl Ground {
    #[inline(always)]
    fn new(height: Field, up: &Wide3, [climate, grain, feature]: [Wide; 3]) -> Self {
        let height = height.saturate(MAX_RELIEF);
        Self { height: height.value, slope: height.gradient.across(*up), climate, grain, feature }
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

impl Survey<'_> {
    #[inline(always)]
    fn presence(&self, octave: usize) -> Wide {
        self.octaves.presence(octave, self.footprint)
    }

    /// How much of one of the `hills` is present.
    #[inline(always)]
    pub(super) fn presence_of_hills(&self, octave: usize) -> Wide {
        self.presence(HILLS.start + octave)
    }

    /// Mountains, in about `0..1`: sharp crests, whose finer spurs count most on the high ground.
    #[inline(always)]
    fn ridged(&self) -> Field {
        const CREASE: f32 = 0.02;
        const SHARPNESS: [f32; 5] = [1.25, 0.62, 0.27, 0.11, 0.04];
        let mut massif = Field::default() + 0.66;
        for (octave, sharpness) in RIDGES.zip(SHARPNESS) {
            let presence = self.presence(octave);
            if presence.anywhere() {
                let noise = self.octaves.field(octave, self.up, self.footprint);
                massif = massif - folded(noise, presence, CREASE) * sharpness;
            }
        }
        massif * massif
    }

    /// Hills, in about `-0.5..0.7`: round tops with creased valleys between.
    #[inline(always)]
    fn billowed(&self) -> Field {
        const CREASE: f32 = 0.08;
        const WEIGHTS: [f32; 3] = [1.0, 0.42, 0.18];
        let mut hills = Field::default();
        for (octave, weight) in WEIGHTS.into_iter().enumerate() {
            let presence = self.presence_of_hills(octave);
            if presence.anywhere() {
                hills = hills + folded(self.hills[octave], presence, CREASE) * weight;
            }
        }
        hills
    }
}

/// An octave folded about zero, and centred so that losing it to distance moves nothing.
#[inline(always)]
fn folded(noise: Field, presence: Wide, crease: f32) -> Field {
    noise.fold(presence * crease) + presence * -MEAN_FOLD
}

impl Relief {
    fn generate(kind: Kind, dice: &mut Dice) -> Self {
        let (continents, mountains, hills, uplift) = match kind {
            Kind::Ocean => (0.020, 0.034, 0.004, -0.24),
            Kind::Desert => (0.016, 0.040, 0.003, 0.16),
            Kind::Ice => (0.010, 0.046, 0.002, 0.06),
            Kind::Lava => (0.016, 0.046, 0.008, 0.2),
            Kind::Barren => (0.008, 0.008, 0.004, 0.1),
            Kind::Toxic => (0.012, 0.016, 0.02, 0.18),
            Kind::Temperate | Kind::Star | Kind::GasGiant => (0.015, 0.046, 0.006, 0.09),
        };
        Self {
            continents,
            mountains: mountains * dice.range32(0.85..1.1),
            hills,
            uplift: uplift + dice.range32(-0.04..0.04),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOLID_KINDS: [Kind; 7] = [
        Kind::Temperate,
        Kind::Ocean,
        Kind::Desert,
        Kind::Ice,
        Kind::Lava,
        Kind::Barren,
        Kind::Toxic,
    ];

    #[test]
    fn a_spot_has_the_same_height_whatever_shares_its_lanes() {
        let mut dice = Dice::loose(4);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut dice);
            for _ in 0..50 {
                let spots = Wide3::gather(|_| dice.direction().as_vec3a());
                for (lane, height) in
                    terrain.ground(&spots, Wide::ZERO).height.0.into_iter().enumerate()
                {
                    assert_eq!(height, terrain.ground_under(spots.lane(lane)).height);
                }
            }
        }
    }

    #[test]
    fn relief_is_bounded_continuous_and_has_the_slope_it_claims() {
        let mut dice = Dice::loose(3);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut dice);
            let (mut mean_error, mut highest) = (0.0, 0.0_f32);
            for _ in 0..5000 {
                let up = dice.direction().as_vec3a();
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
