//! The height of the ground over a whole sphere. Picture and collision both ask this one function.

use std::ops::Range;

use glam::Vec3A;

use super::field::Field;
use super::landform::Landform;
use super::simplex::Samples;
use super::{Dice, Kind, Octaves};

/// No peak is as high, and no trench as deep, as this share of the radius.
pub(crate) const MAX_RELIEF: f32 = 0.05;

/// What each of the sixteen octaves is for.
const CONTINENTS: [f32; 3] = [0.62, 0.3, 0.16];
const REGION: usize = 3;
const CLIMATE: usize = 4;
const RIDGES: Range<usize> = 5..10;
const HILLS: Range<usize> = 10..13;
const GRAIN: Range<usize> = 13..16;

/// Lattice cells to a radius for the landscape, which scales with the world.
const FREQUENCIES: [f32; GRAIN.start] =
    [0.85, 1.9, 4.1, 1.4, 2.3, 3.9, 8.3, 17.9, 38.0, 81.0, 7.3, 16.1, 35.0];
/// Metres to a lattice cell for the grain underfoot, which does not; and its bumps, in metres.
const GRAIN_CELLS: [f32; 3] = [34.0, 11.0, 3.4];
const GRAIN_HEIGHTS: [f32; 3] = [0.8, 0.22, 0.05];

/// The mean of a folded octave, which is what remains of one too fine to see.
const MEAN_FOLD: f32 = 0.27;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Terrain {
    octaves: Octaves<16>,
    relief: Relief,
    landform: Landform,
    /// One metre, in radii.
    metre: f32,
}

/// The ground at one spot. Lengths are in radii, and vectors in the body's own axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    /// Above the radius, which is sea level.
    pub(crate) height: f32,
    /// The gradient of the height along the ground: its length is the tangent of the incline.
    pub(crate) slope: Vec3A,
    /// Slow variation in about `-1..1`, independent of height: wet or dry, dark or pale.
    pub(crate) climate: f32,
    /// Fine variation in about `-1..1` at every scale that a pixel can show.
    pub(crate) grain: f32,
    /// In `0..1`, how much the landform shows here: a crack, a crater's rays, a dune field.
    pub(crate) feature: f32,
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
            metre,
        }
    }

    /// The exact height in radii, under the unit vector `up`.
    pub(crate) fn height(&self, up: Vec3A) -> f32 {
        self.ground(up, 0.0).height
    }

    /// The ground under the unit vector `up`, as seen by a pixel that covers `footprint` radii.
    pub(crate) fn ground(&self, up: Vec3A, footprint: f32) -> Ground {
        let noise = self.octaves.at(up, footprint);
        let Relief { continents, mountains, hills, uplift } = self.relief;
        let continent = noise.blend(&CONTINENTS) + uplift;
        let inland = continent.ease(-0.12, 0.22);
        let highland = (noise.field(REGION) + noise.field(2) * 0.3).ease(-0.25, 0.3) * inland;
        let (ridges, billows) = (ridged(&noise), billowed(&noise));
        let land = continent * continents
            + ridges * highland * mountains
            + billows * (-highland + 1.0) * hills;

        let (shaped, feature) = self.landform.shape(land, highland, &noise, up, footprint);
        let height = (shaped + self.bumps(&noise)).saturate(MAX_RELIEF);
        let gradient = height.gradient();
        Ground {
            height: height.value(),
            slope: gradient - up * gradient.dot(up),
            climate: noise.value[CLIMATE]
                + 0.45 * noise.value[HILLS.start]
                + 0.3 * noise.value[HILLS.start + 1],
            grain: 0.4 * noise.value[RIDGES.end - 1]
                + 0.55 * noise.value[GRAIN].iter().sum::<f32>(),
            feature,
        }
    }

    fn bumps(&self, noise: &Samples<16>) -> Field {
        let bumps = GRAIN.zip(GRAIN_HEIGHTS).map(|(octave, metres)| noise.field(octave) * metres);
        bumps.fold(Field::ZERO, |sum, bump| sum + bump) * self.metre
    }
}

impl Ground {
    /// The unit normal of the ground under `up`.
    pub(crate) fn normal(&self, up: Vec3A) -> Vec3A {
        (up - self.slope).normalize()
    }
}

/// An octave folded about zero, and centred so that losing it to distance moves nothing.
fn folded(noise: &Samples<16>, octave: usize, crease: f32) -> Field {
    let presence = noise.presence[octave];
    if presence == 0.0 {
        return Field::ZERO;
    }
    noise.field(octave).fold(crease * presence) + -MEAN_FOLD * presence
}

/// Mountains, in about `0..1`: sharp crests, where finer crests grow only on the high ground.
fn ridged(noise: &Samples<16>) -> Field {
    const CREASE: f32 = 0.025;
    const SHARPNESS: f32 = 1.15;
    const PERSISTENCE: f32 = 0.46;
    let crest = folded(noise, RIDGES.start, CREASE) * -SHARPNESS + 0.68;
    let mut spurs = Field::ZERO;
    for octave in RIDGES.skip(1).rev() {
        spurs = (spurs - folded(noise, octave, CREASE)) * PERSISTENCE;
    }
    let massif = crest + spurs * 1.3;
    massif * massif
}

/// Hills, in about `-0.5..0.7`: round tops with creased valleys between.
fn billowed(noise: &Samples<16>) -> Field {
    const CREASE: f32 = 0.08;
    const PERSISTENCE: f32 = 0.42;
    HILLS
        .rev()
        .fold(Field::ZERO, |finer, octave| finer * PERSISTENCE + folded(noise, octave, CREASE))
}

impl Relief {
    fn generate(kind: Kind, dice: &mut Dice) -> Self {
        let (continents, mountains, hills, uplift) = match kind {
            Kind::Ocean => (0.020, 0.034, 0.005, -0.2),
            Kind::Desert => (0.016, 0.040, 0.003, 0.16),
            Kind::Ice => (0.010, 0.046, 0.002, 0.06),
            Kind::Lava => (0.016, 0.044, 0.010, 0.16),
            Kind::Barren => (0.008, 0.008, 0.004, 0.1),
            Kind::Toxic => (0.008, 0.010, 0.017, 0.1),
            Kind::Temperate | Kind::Star | Kind::GasGiant => (0.018, 0.040, 0.007, 0.05),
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
    fn relief_is_bounded_continuous_and_has_the_slope_it_claims() {
        let mut dice = Dice::loose(3);
        for kind in SOLID_KINDS {
            let terrain = Terrain::generate(kind, 5e3, &mut dice);
            let (mut mean_error, mut highest) = (0.0, 0.0_f32);
            for _ in 0..5000 {
                let up = dice.direction().as_vec3a();
                let step = up.any_orthonormal_vector() * 2e-5;
                let ground = terrain.ground(up, 0.0);
                let rise = terrain.height(up + step) - terrain.height(up - step);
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
