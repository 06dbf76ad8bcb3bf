//! The distinctive terrain features of each kind of world: mesas and dunes, crevasses, lava
//! fissures and craters.

use glam::Vec3A;

use super::noise_layers::NoiseLayers;
use crate::math::simd::{F32x16, LANES, Vec3x16, simd_dispatch, splat};
use crate::universe::body_kind::LandformKind;
use crate::universe::dual::Dual;
use crate::universe::{CellHash, Rng};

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
    pub(super) fn generate(kind: LandformKind, rng: &mut Rng) -> Self {
        match kind {
            LandformKind::Mesas => Self::Mesas { wind: rng.direction().as_vec3a() },
            LandformKind::Crevasses => Self::Crevasses,
            LandformKind::Fissures => Self::Fissures,
            LandformKind::Craters => Self::Craters { salt: rng.bits() },
            LandformKind::Eroded => Self::Eroded,
        }
    }

    /// Cuts the landform into `land`. Returns the new height in body radii, and how strongly the
    /// landform shows, in `0..1`.
    pub(super) fn shape(&self, land: Dual, highland: Dual, layers: &NoiseLayers) -> (Dual, F32x16) {
        simd_dispatch!({
            match *self {
                Self::Eroded => (land, F32x16::ZERO),
                Self::Mesas { wind } => {
                    let dune_field = highland.smoothstep(0.35, 0.0);
                    (
                        terraced(land, highland, layers.source.footprint)
                            + dunes(layers, wind) * dune_field,
                        dune_field.value,
                    )
                }
                Self::Crevasses => {
                    let crack = cracks(layers) * highland.complement();
                    (levelled(land) - crack * CRACK_DEPTH, crack.value)
                }
                Self::Fissures => {
                    let crack = cracks(layers) * (highland * 0.7).complement();
                    let lake = land.value.smoothstep(SHORE_BLEND, -SHORE_BLEND);
                    (levelled(land - crack * CRACK_DEPTH), crack.value.at_least(lake))
                }
                Self::Craters { salt } => craters(salt, land, layers),
            }
        })
    }
}

/// The depth of a crevasse or a fissure, in body radii.
const CRACK_DEPTH: f32 = 0.0012;
/// The height, in body radii, over which a level sheet of ice or lava blends into its shore.
const SHORE_BLEND: f32 = 0.0005;

/// Fills in all land that is below sea level.
#[inline(always)]
fn levelled(land: Dual) -> Dual {
    (land + land.smooth_abs(SHORE_BLEND)) * 0.5
}

/// Returns 1 along the lines where any of three octaves crosses zero, and 0 away from them. From a
/// distance the lines become wider and fainter, so that they do not shimmer.
#[inline(always)]
fn cracks(layers: &NoiseLayers) -> Dual {
    struct CrackNetwork {
        noise: Dual,
        visibility: F32x16,
        /// Half the width of a crack, in units of the noise's value.
        width: f32,
        /// The typical magnitude of the noise's gradient, per body radius.
        gradient: f32,
    }
    let networks = [
        CrackNetwork { noise: layers.climate, visibility: F32x16::ONE, width: 0.05, gradient: 3.0 },
        CrackNetwork {
            noise: layers.hills[0],
            visibility: layers.hill_visibility(0),
            width: 0.07,
            gradient: 9.0,
        },
        CrackNetwork {
            noise: layers.hills[2],
            visibility: layers.hill_visibility(2),
            width: 0.09,
            gradient: 44.0,
        },
    ];
    let mut intact = Dual::default() + 1.0;
    for CrackNetwork { noise, visibility, width, gradient } in networks {
        let sharpness = width / (width + layers.source.footprint * (0.6 * gradient));
        let line = (noise.smooth_abs(0.1 * width) * sharpness).smoothstep(width, 0.0);
        intact =
            intact * (line * (sharpness.sqrt() * visibility.smoothstep(0.75, 1.0))).complement();
    }
    intact.complement()
}

/// Cuts the highland into level terraces with cliffs between them.
#[inline(always)]
fn terraced(land: Dual, highland: Dual, footprint: F32x16) -> Dual {
    /// The height of one terrace, in body radii.
    const TERRACE_HEIGHT: f32 = 0.0105;
    /// The pixel footprint, in body radii, beyond which a cliff is too thin to see.
    const MAX_FOOTPRINT: f32 = 0.011;
    let terraces = land * (1.0 / TERRACE_HEIGHT);
    let whole = terraces.value.floor();
    let stepped = ((terraces + -whole).smoothstep(0.3, 0.7) + whole) * TERRACE_HEIGHT;
    land + (stepped - land)
        * highland.smoothstep(0.0, 0.4)
        * (footprint.smoothstep(MAX_FOOTPRINT, 0.0) * 0.9)
}

/// The height of a dune field: roughly parallel crests that lie across the wind.
#[inline(always)]
fn dunes(layers: &NoiseLayers, wind: Vec3A) -> Dual {
    /// The number of crests per body radius.
    const FREQUENCY: f32 = 46.0;
    /// The height of a crest, in body radii.
    const HEIGHT: f32 = 0.0036;
    let wander = layers.hills[0] * 1.3 + layers.hills[1] * 0.55;
    let phase =
        Dual { value: layers.source.up.dot(wind), gradient: splat(wind) } * FREQUENCY + wander;
    let flank = ((phase + (-phase.value.floor() - 0.5)).smooth_abs(0.02) * 2.0).complement();
    (flank * flank + -0.33) * ((layers.source.footprint * FREQUENCY).smoothstep(0.45, 0.2) * HEIGHT)
}

/// Adds craters to `land`, and returns the new height and the strength of the rims.
///
/// Each cell of several cubic grids holds a sphere, and there is a crater wherever a sphere meets
/// the surface. A sphere never leaves its cell, so neighbouring cells need not be checked.
#[inline(always)]
fn craters(salt: u32, land: Dual, layers: &NoiseLayers) -> (Dual, F32x16) {
    /// The frequency of each grid, in cells per body radius.
    const GRID_FREQUENCIES: [f32; 9] = [1.3, 1.9, 2.7, 3.9, 6.1, 10.3, 17.0, 29.0, 61.0];
    /// The rim's radius, the rim's height and the bowl's depth are fractions of the sphere's
    /// radius.
    const RIM_RADIUS: f32 = 0.68;
    const RIM_HEIGHT: f32 = 0.07;
    const BOWL_DEPTH: f32 = 0.2;
    /// Large craters are no deeper than one made by a sphere of this radius, in body radii.
    const MAX_DEPTH_SCALE: f32 = 0.14;

    let (mut height, mut ejecta) = (land, F32x16::ZERO);
    for (layer, frequency) in (0..).zip(GRID_FREQUENCIES) {
        let visibility = (layers.source.footprint * frequency).smoothstep(0.26, 0.1);
        if !visibility.any() {
            break;
        }
        let point = (*layers.source.up + 0.37) * frequency;
        let (centre, radius) = crater_spheres(salt.wrapping_add(layer), &point);
        let offset = (point - centre) / radius;
        let distance = offset.length().at_least(1e-6);
        let from_centre =
            Dual { value: distance, gradient: offset * (frequency / (radius * distance)) };
        let wall = from_centre.smoothstep(0.25, RIM_RADIUS + 0.04);
        let profile = (wall * wall + -1.0) * BOWL_DEPTH
            + from_centre.smoothstep(1.0, RIM_RADIUS) * RIM_HEIGHT;
        height = height + profile * ((radius / frequency).at_most(MAX_DEPTH_SCALE) * visibility);
        ejecta = ejecta.at_least((distance - RIM_RADIUS).abs().smoothstep(0.22, 0.0) * visibility);
    }
    (height, ejecta)
}

/// Returns the centre and radius of the sphere in the unit cell that holds each point.
#[inline(always)]
fn crater_spheres(salt: u32, point: &Vec3x16) -> (Vec3x16, F32x16) {
    let cells = Vec3x16 { x: point.x.floor(), y: point.y.floor(), z: point.z.floor() };
    let (mut centres, mut radii) = (Vec3x16::default(), F32x16::ZERO);
    let mut sphere = (Vec3A::ZERO, 0.0);
    for lane in 0..LANES {
        let cell = cells.lane(lane);
        if lane == 0 || cell != cells.lane(lane - 1) {
            let mut hash = CellHash::new(salt, cell.as_ivec3());
            let radius = hash.range(0.3..0.5);
            sphere = (cell + 0.5 + hash.offset() * (0.5 - radius), radius);
        }
        centres.set(lane, sphere.0);
        radii.0[lane] = sphere.1;
    }
    (centres, radii)
}
