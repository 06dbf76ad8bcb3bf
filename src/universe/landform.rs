//! The relief that is particular to a kind of world, cut into its mountains and hills.

use glam::Vec3A;

use super::field::Field;
use super::terrain::Survey;
use super::{CellHash, Dice, Kind};
use crate::lanes::{LANES, Wide, Wide3, splat, widest};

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
    pub(super) fn shape(&self, land: Field, highland: Field, survey: &Survey) -> (Field, Wide) {
        widest!({
            match *self {
                Self::Eroded => (land, Wide::ZERO),
                Self::Mesas { wind } => {
                    let erg = highland.ease(0.35, 0.0);
                    (
                        terraced(land, highland, survey.footprint) + dunes(survey, wind) * erg,
                        erg.value,
                    )
                }
                Self::Crevasses => {
                    let crack = cracks(survey) * highland.complement();
                    (levelled(land) - crack * CRACK_DEPTH, crack.value)
                }
                Self::Fissures => {
                    let crack = cracks(survey) * (highland * 0.7).complement();
                    let lake = land.value.ease(SHORE, -SHORE);
                    (levelled(land - crack * CRACK_DEPTH), crack.value.at_least(lake))
                }
                Self::Craters { salt } => craters(salt, land, survey),
            }
        })
    }
}

/// Radii: the depth of a crack, and the height over which a level sheet meets its shore.
const CRACK_DEPTH: f32 = 0.0012;
const SHORE: f32 = 0.0005;

/// The land with everything below sea level filled in.
#[inline(always)]
fn levelled(land: Field) -> Field {
    (land + land.fold(SHORE)) * 0.5
}

/// 1 along the lines where three octaves cross zero. From afar the lines widen and pale.
#[inline(always)]
fn cracks(survey: &Survey) -> Field {
    // Each network's noise, its presence, its half width in its own values, and its typical gradient.
    let networks = [
        (survey.climate, Wide::ONE, 0.05, 3.0),
        (survey.hills[0], survey.presence_of_hills(0), 0.07, 9.0),
        (survey.hills[2], survey.presence_of_hills(2), 0.09, 44.0),
    ];
    let mut intact = Field::default() + 1.0;
    for (noise, presence, width, gradient) in networks {
        let sharpness = width / (width + survey.footprint * (0.6 * gradient));
        let line = (noise.fold(0.1 * width) * sharpness).ease(width, 0.0);
        intact = intact * (line * (sharpness.sqrt() * presence.ease(0.75, 1.0))).complement();
    }
    intact.complement()
}

/// The highland cut into level benches with cliffs between.
#[inline(always)]
fn terraced(land: Field, highland: Field, footprint: Wide) -> Field {
    /// Radii: the height of a bench, and the pixel beyond which its cliff is too thin to see.
    const BENCH: f32 = 0.0105;
    const TOO_FINE: f32 = 0.011;
    let benches = land * (1.0 / BENCH);
    let whole = benches.value.floor();
    let stepped = ((benches + -whole).ease(0.3, 0.7) + whole) * BENCH;
    land + (stepped - land) * highland.ease(0.0, 0.4) * (footprint.ease(TOO_FINE, 0.0) * 0.9)
}

/// Wandering parallel crests.
#[inline(always)]
fn dunes(survey: &Survey, wind: Vec3A) -> Field {
    /// Crests to a radius, and their height in radii.
    const FREQUENCY: f32 = 46.0;
    const HEIGHT: f32 = 0.0036;
    let wander = survey.hills[0] * 1.3 + survey.hills[1] * 0.55;
    let phase = Field { value: survey.up.dot(wind), gradient: splat(wind) } * FREQUENCY + wander;
    let flank = ((phase + (-phase.value.floor() - 0.5)).fold(0.02) * 2.0).complement();
    (flank * flank + -0.33) * ((survey.footprint * FREQUENCY).ease(0.45, 0.2) * HEIGHT)
}

/// Each cell of a few cubic grids holds a ball; where a ball meets the surface there is a crater.
/// A ball never leaves its cell, so no neighbour has to be asked.
#[inline(always)]
fn craters(salt: u32, land: Field, survey: &Survey) -> (Field, Wide) {
    /// Cells to a radius.
    const GRIDS: [f32; 9] = [1.3, 1.9, 2.7, 3.9, 6.1, 10.3, 17.0, 29.0, 61.0];
    /// As shares of a ball's radius: where the rim stands, its height, and the bowl's depth.
    const RIM: f32 = 0.68;
    const RIM_HEIGHT: f32 = 0.07;
    const DEPTH: f32 = 0.2;
    /// Radii: large craters are no deeper than one of this size.
    const DEEPEST: f32 = 0.14;

    let (mut height, mut ejecta) = (land, Wide::ZERO);
    for (layer, frequency) in (0..).zip(GRIDS) {
        let presence = (survey.footprint * frequency).ease(0.26, 0.1);
        if !presence.anywhere() {
            break;
        }
        let point = (*survey.up + 0.37) * frequency;
        let (centre, radius) = balls(salt.wrapping_add(layer), &point);
        let offset = (point - centre) / radius;
        let distance = offset.length().at_least(1e-6);
        let out = Field { value: distance, gradient: offset * (frequency / (radius * distance)) };
        let wall = out.ease(0.25, RIM + 0.04);
        let profile = (wall * wall + -1.0) * DEPTH + out.ease(1.0, RIM) * RIM_HEIGHT;
        height = height + profile * ((radius / frequency).at_most(DEEPEST) * presence);
        ejecta = ejecta.at_least((distance - RIM).abs().ease(0.22, 0.0) * presence);
    }
    (height, ejecta)
}

/// The centre and radius of the ball in the unit cell that holds each point.
#[inline(always)]
fn balls(salt: u32, point: &Wide3) -> (Wide3, Wide) {
    let cells = Wide3 { x: point.x.floor(), y: point.y.floor(), z: point.z.floor() };
    let (mut centres, mut radii) = (Wide3::default(), Wide::ZERO);
    let mut ball = (Vec3A::ZERO, 0.0);
    for lane in 0..LANES {
        let cell = cells.lane(lane);
        if lane == 0 || cell != cells.lane(lane - 1) {
            let mut hash = CellHash::new(salt, cell.as_ivec3());
            let radius = hash.range(0.3..0.5);
            ball = (cell + 0.5 + hash.offset() * (0.5 - radius), radius);
        }
        centres.set(lane, ball.0);
        radii.0[lane] = ball.1;
    }
    (centres, radii)
}
