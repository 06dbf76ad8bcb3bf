//! The props that move: sharks, turtles and driftwood. Each one's pose is a function of the time.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::{Mat3A, Vec3A};

use super::PropKind;
use super::meshes::PropMeshes;
use super::scatter::{PropSite, ScatterGrid};
use crate::raster::{Mesh, rgb};
use crate::scene::material::Material;
use crate::scene::model::Model;
use crate::scene::world::Globe;
use crate::universe::sea_habitat;

pub(super) const SWIMMERS: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 5,
        cell_m: 20.0,
        range_cells: 3,
        bound_m: 18.0,
        density: 0.75,
        floats: false,
    },
    build: swimmer,
};
pub(super) const DRIFTWOOD: PropKind = PropKind {
    grid: ScatterGrid {
        salt: 6,
        cell_m: 45.0,
        range_cells: 3,
        bound_m: 6.0,
        density: 0.25,
        floats: true,
    },
    build: driftwood,
};

struct Species {
    parts: &'static [BodyPart],
    material: Material,
    /// Metres to a unit of the mesh.
    scale_m: f32,
    speed_m_per_s: f32,
    stroke_rad_per_s: f32,
}

/// An ellipsoid in a body whose nose is along +Z. A part that is off the middle is mirrored.
struct BodyPart {
    centre: [f32; 3],
    radii: [f32; 3],
    /// How far a point moves towards the tail for each unit that it is out from the spine.
    sweep: f32,
}

const SHARK: Species = Species {
    // The trunk, the dorsal fin, the two lobes of the tail, and the pectoral fins.
    parts: &[
        BodyPart { centre: [0.0, 0.0, 0.0], radii: [0.17, 0.2, 1.0], sweep: 0.0 },
        BodyPart { centre: [0.0, 0.24, 0.15], radii: [0.03, 0.26, 0.15], sweep: 0.7 },
        BodyPart { centre: [0.0, 0.16, -0.9], radii: [0.025, 0.28, 0.09], sweep: 0.7 },
        BodyPart { centre: [0.0, -0.1, -0.9], radii: [0.025, 0.17, 0.08], sweep: 0.6 },
        BodyPart { centre: [0.27, -0.1, 0.42], radii: [0.27, 0.025, 0.11], sweep: 0.6 },
    ],
    material: Material::Skin { back: rgb(0x303a48), belly: rgb(0xb8c0c4) },
    scale_m: 3.6,
    speed_m_per_s: 2.4,
    stroke_rad_per_s: 4.0,
};
const TURTLE: Species = Species {
    // The shell, the head, the front flippers and the back flippers.
    parts: &[
        BodyPart { centre: [0.0, 0.0, 0.0], radii: [0.55, 0.25, 0.72], sweep: 0.0 },
        BodyPart { centre: [0.0, 0.03, 0.86], radii: [0.16, 0.14, 0.24], sweep: 0.0 },
        BodyPart { centre: [0.8, -0.03, 0.75], radii: [0.5, 0.05, 0.17], sweep: 0.5 },
        BodyPart { centre: [0.42, -0.05, -0.42], radii: [0.22, 0.04, 0.15], sweep: 0.6 },
    ],
    material: Material::Skin { back: rgb(0x8c6c2c), belly: rgb(0xd8d098) },
    scale_m: 2.0,
    speed_m_per_s: 1.0,
    stroke_rad_per_s: 2.0,
};

/// A shark or a turtle, circling over its site.
fn swimmer(meshes: &PropMeshes, globe: &Globe, mut site: PropSite) -> Option<Model> {
    const SHARK_CHANCE: f32 = 0.45;
    const CIRCLE_RADIUS_M: Range<f32> = 7.0..12.0;
    const HEIGHT_OVER_BED_M: Range<f32> = 4.5..9.0;
    const MIN_DEPTH_M: f32 = 2.0;
    if !sea_habitat::suits_swimmers(site.depth_m) {
        return None;
    }
    let is_shark = site.hash.unit() < SHARK_CHANCE;
    let species = if is_shark { &SHARK } else { &TURTLE };
    let circle_radius = site.hash.range(CIRCLE_RADIUS_M);
    let angle_at = |rad_per_s: f32| (globe.time * f64::from(rad_per_s) % f64::from(TAU)) as f32;
    let heading = angle_at(species.speed_m_per_s / circle_radius) + site.hash.range(0.0..TAU);
    let axes = site.upright_axes(heading);
    // The animal follows the slope of the bed, and stays under the surface.
    let outward = axes.x_axis * -circle_radius;
    let height = (site.hash.range(HEIGHT_OVER_BED_M) + site.ground.slope.dot(outward))
        .min(site.depth_m - MIN_DEPTH_M);

    // Adding the radius keeps neighbours out of step.
    let phase = angle_at(species.stroke_rad_per_s) + circle_radius;
    let mesh = body_mesh(meshes, species.parts).warped(|point| {
        if is_shark { flex_spine(point, phase) } else { flap_flippers(point, phase) }
    });
    let offset = site.offset + outward + site.up * height;
    Some(site.model(Arc::new(mesh.smoothed()), axes * species.scale_m, offset, species.material))
}

/// Moves a point of a shark by a sideways wave that grows towards the tail.
fn flex_spine(point: Vec3A, phase: f32) -> Vec3A {
    const AMPLITUDE: f32 = 0.07;
    const RAD_PER_UNIT: f32 = 2.5;
    point + Vec3A::X * (AMPLITUDE * (1.0 - point.z) * (phase + RAD_PER_UNIT * point.z).sin())
}

/// Moves a point of a turtle up or down, if it is outside the shell.
fn flap_flippers(point: Vec3A, phase: f32) -> Vec3A {
    const AMPLITUDE: f32 = 0.7;
    const SHELL_HALF_WIDTH: f32 = 0.5;
    point + Vec3A::Y * (AMPLITUDE * (point.x.abs() - SHELL_HALF_WIDTH).max(0.0) * phase.sin())
}

/// A log that bobs and wanders on the surface.
fn driftwood(meshes: &PropMeshes, globe: &Globe, site: PropSite) -> Option<Model> {
    const LOG_AND_BRANCH: [BodyPart; 2] = [
        BodyPart { centre: [0.0, 0.0, 0.0], radii: [0.16, 0.14, 1.0], sweep: 0.0 },
        BodyPart { centre: [0.0, 0.2, 0.5], radii: [0.06, 0.3, 0.07], sweep: 0.8 },
    ];
    const WOOD: Material =
        Material::Mottled { base: rgb(0x805830), spots: rgb(0xb89868), scale: 2.0 };
    const SCALE_M: f32 = 2.4;
    const MIN_DEPTH_M: f32 = 3.0;
    (site.depth_m > MIN_DEPTH_M).then(|| {
        // The depth differs from site to site, so it serves as a random phase and heading.
        let swing =
            |rad_per_s: f64| libm::sin(globe.time * rad_per_s + f64::from(site.depth_m)) as f32;
        let (yaw, pitch) = (swing(0.05), 0.1 * swing(1.1));
        let (bob_m, wander_m) = (0.1 * swing(1.3), 2.0 * swing(0.08));
        let axes = site.upright_axes(site.depth_m + yaw) * Mat3A::from_rotation_x(pitch);
        let offset = site.offset + site.up * (site.depth_m + bob_m) + axes.x_axis * wander_m;
        let mesh = body_mesh(meshes, &LOG_AND_BRANCH).smoothed();
        site.model(Arc::new(mesh), axes * SCALE_M, offset, WOOD)
    })
}

fn body_mesh(meshes: &PropMeshes, parts: &[BodyPart]) -> Mesh {
    let mut body = Mesh::default();
    for (index, &BodyPart { centre: [x, y, z], radii, sweep }) in parts.iter().enumerate() {
        // The trunk comes first, and only it needs to be round.
        let sphere = if index == 0 { &meshes.sphere } else { &meshes.coarse_sphere };
        for x in [x, -x].into_iter().take(if x == 0.0 { 1 } else { 2 }) {
            body.append(&sphere.warped(|point| {
                let point = point * Vec3A::from_array(radii) + Vec3A::new(x, y, z);
                point - Vec3A::Z * (sweep * point.x.hypot(point.y))
            }));
        }
    }
    body
}
