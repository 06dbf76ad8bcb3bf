//! The relief that is particular to a kind of world, cut into its mountains and hills.

use glam::Vec3A;

use super::field::Field;
use super::simplex::Samples;
use super::{CellHash, Dice, Kind, ease};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Landform {
    /// Weathered land, with nothing added.
    Eroded,
    /// Stepped mesas above fields of dunes that lie across the wind.
    Mesas { wind: Vec3A },
    /// Level sheets of ice, split by long crevasses.
    Crevasses,
    /// Level lakes of lava, and the fissures that feed them.
    Fissures,
    /// Impact craters of every size.
    Craters { salt: u32 },
}

impl Landform {
    pub(super) fn generate(kind: Kind, dice: &mut Dice) -> Self {
        match kind {
            Kind::Desert => Self::Mesas { wind: dice.direction().as_vec3a() },
            Kind::Ice => Self::Crevasses,
            Kind::Lava => Self::Fissures,
            Kind::Barren => Self::Craters { salt: dice.bits() },
            _ => Self::Eroded,
        }
    }

    /// The reshaped height in radii, and how strongly the landform shows, in `0..1`.
    pub(super) fn shape(
        &self,
        land: Field,
        highland: Field,
        noise: &Samples<16>,
        up: Vec3A,
        footprint: f32,
    ) -> (Field, f32) {
        match *self {
            Self::Eroded => (land, 0.0),
            Self::Mesas { wind } => {
                let erg = highland.ease(0.35, 0.0);
                let height =
                    terraced(land, highland, footprint) + dunes(noise, up, wind, footprint) * erg;
                (height, erg.value())
            }
            Self::Crevasses => {
                let crack = cracks(noise, footprint) * (-highland + 1.0);
                (levelled(land) - crack * CRACK_DEPTH, crack.value())
            }
            Self::Fissures => {
                let crack = cracks(noise, footprint) * (-highland + 1.0);
                let lake = ease(SHORE, -SHORE, land.value());
                (levelled(land - crack * CRACK_DEPTH), crack.value().max(lake))
            }
            Self::Craters { salt } => craters(salt, land, up, footprint),
        }
    }
}

/// Radii: the depth of a crack, and the height over which a level sheet meets its shore.
const CRACK_DEPTH: f32 = 0.002;
const SHORE: f32 = 0.0005;

/// The land with everything below sea level filled in.
fn levelled(land: Field) -> Field {
    (land + land.fold(SHORE)) * 0.5
}

/// 1 along the lines where two octaves cross zero. From afar the lines widen and pale.
fn cracks(noise: &Samples<16>, footprint: f32) -> Field {
    /// The octave, the half width in its own values, and its typical gradient.
    const NETWORKS: [(usize, f32, f32); 3] = [(4, 0.045, 3.0), (10, 0.06, 9.0), (12, 0.07, 44.0)];
    let mut intact = Field::ZERO + 1.0;
    for (octave, width, gradient) in NETWORKS {
        let blurred = width + 0.6 * gradient * footprint;
        let line = noise.field(octave).fold(0.1 * width).ease(blurred, 0.0);
        let depth = (width / blurred).sqrt() * ease(0.75, 1.0, noise.presence[octave]);
        intact = intact * (line * -depth + 1.0);
    }
    -intact + 1.0
}

/// The highland cut into level benches with cliffs between.
fn terraced(land: Field, highland: Field, footprint: f32) -> Field {
    /// Radii: the height of a bench, and the pixel beyond which its cliff is too thin to see.
    const BENCH: f32 = 0.0105;
    const TOO_FINE: f32 = 0.03;
    let benches = land * (1.0 / BENCH);
    let whole = benches.value().floor();
    let stepped = ((benches + -whole).ease(0.3, 0.7) + whole) * BENCH;
    land + (stepped - land) * highland.ease(0.0, 0.4) * (0.9 * ease(TOO_FINE, 0.0, footprint))
}

/// Wandering parallel crests.
fn dunes(noise: &Samples<16>, up: Vec3A, wind: Vec3A, footprint: f32) -> Field {
    /// Crests to a radius, and their height in radii.
    const FREQUENCY: f32 = 46.0;
    const HEIGHT: f32 = 0.0036;
    let wander = noise.field(10) * 1.3 + noise.field(11) * 0.55;
    let phase = Field::new(up.dot(wind), wind) * FREQUENCY + wander;
    let from_crest = (phase + (-phase.value().floor() - 0.5)).fold(0.02) * 2.0;
    let flank = -from_crest + 1.0;
    (flank * flank + -0.33) * (HEIGHT * ease(0.45, 0.2, footprint * FREQUENCY))
}

/// Each cell of a few cubic grids holds a ball; where a ball meets the surface there is a crater.
/// A ball never leaves its cell, so no neighbour has to be asked.
fn craters(salt: u32, land: Field, up: Vec3A, footprint: f32) -> (Field, f32) {
    /// Cells to a radius.
    const GRIDS: [f32; 9] = [1.3, 1.9, 2.7, 3.9, 6.1, 10.3, 19.0, 41.0, 97.0];
    /// As shares of a ball's radius: where the rim stands, its height, and the bowl's depth.
    const RIM: f32 = 0.68;
    const RIM_HEIGHT: f32 = 0.055;
    const DEPTH: f32 = 0.17;
    /// Radii: large craters are no deeper than one of this size.
    const DEEPEST: f32 = 0.12;

    let (mut height, mut ejecta) = (land, 0.0_f32);
    for (layer, frequency) in (0..).zip(GRIDS) {
        let presence = ease(0.3, 0.12, footprint * frequency);
        if presence == 0.0 {
            break;
        }
        let point = up * frequency + frequency * 0.37;
        let cell = point.floor();
        let mut hash = CellHash::new(salt.wrapping_add(layer), cell.as_ivec3());
        let radius = hash.range(0.3..0.5);
        let offset = (point - cell - 0.5 - hash.offset() * (0.5 - radius)) / radius;
        let distance = offset.length().max(1e-6);
        if distance < 1.0 {
            let out = Field::new(distance, offset * (frequency / (radius * distance)));
            let wall = out.ease(0.25, RIM + 0.04);
            let profile = (wall * wall + -1.0) * DEPTH + out.ease(1.0, RIM) * RIM_HEIGHT;
            height = height + profile * ((radius / frequency).min(DEEPEST) * presence);
            ejecta = ejecta.max(ease(0.22, 0.0, (distance - RIM).abs()) * presence);
        }
    }
    (height, ejecta)
}
