//! A mesh in a pose, and the materials that meshes wear.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3A};

use super::light::Lighting;
use crate::raster::{Coverage, Mesh, Rgb, rgb};
use crate::universe::{Mineral, Octaves, ease};

pub(super) struct Model {
    mesh: Arc<Mesh>,
    /// Into metres from the eye, in the sector's axes.
    pose: Affine3A,
    to_local: Affine3A,
    material: Material,
}

#[derive(Clone, Copy)]
pub(super) enum Material {
    /// The cockpit: dark panels, and lamps from this face on.
    Panel {
        first_lamp: u16,
    },
    /// Two colours mottled by noise, which also roughens the surface: rock, leaf, coral, shell.
    Mottled {
        base: Rgb,
        spots: Rgb,
        scale: f32,
    },
    /// A dark back and a pale belly, dappled.
    Hide {
        back: Rgb,
        belly: Rgb,
    },
    Asteroid(Mineral),
}

impl Model {
    pub(super) fn new(
        mesh: Arc<Mesh>,
        matrix3: Mat3A,
        translation: Vec3A,
        material: Material,
    ) -> Self {
        let pose = Affine3A { matrix3, translation };
        Self { mesh, pose, to_local: pose.inverse(), material }
    }

    pub(super) fn draw(&self, coverage: &mut Coverage, surface: u16) {
        coverage.mesh(&self.mesh, self.pose, surface);
    }

    /// Whether it stands on a world, under that world's sky or sea.
    pub(super) fn is_outdoors(&self) -> bool {
        matches!(self.material, Material::Mottled { .. } | Material::Hide { .. })
    }

    /// The light from the point `distance` along `ray`, where a pixel covers `footprint` metres.
    pub(super) fn shade(
        &self,
        face: u16,
        ray: Vec3A,
        distance: f32,
        footprint: f32,
        lighting: &Lighting,
        grain: &Octaves<4>,
    ) -> Rgb {
        let point = self.to_local.transform_point3a(ray * distance);
        let smooth = self.mesh.normal_at(face, point).normalize_or(Vec3A::Y);
        let to_world =
            |normal: Vec3A| self.to_local.matrix3.transpose_mul_vec3a(normal).normalize_or(-ray);
        let footprint = footprint * self.to_local.matrix3.x_axis.length();
        let noise =
            |scale: f32| grain.at(point * scale, footprint * scale).blend(&[0.6, 0.45, 0.3, 0.2]);
        let bumped = |slope: Vec3A| to_world(smooth - slope.reject_from_normalized(smooth));

        match self.material {
            Material::Panel { first_lamp } => {
                panel(face >= first_lamp, to_world(smooth), ray, lighting)
            }
            Material::Mottled { base, spots, scale } => {
                const ROUGHNESS: f32 = 0.07;
                let noise = noise(scale);
                let foot_shadow = 0.55 + 0.45 * ease(-0.3, 0.6, point.y);
                let albedo = base.lerp(spots, ease(-0.1, 0.45, noise.value())) * foot_shadow;
                albedo * lighting.on(bumped(noise.gradient() * ROUGHNESS))
            }
            Material::Hide { back, belly } => {
                let dapple = 1.0 + 0.7 * noise(2.5).value();
                belly.lerp(back * dapple, ease(-0.5, 0.1, smooth.y))
                    * (lighting.on(to_world(smooth)) + lighting.ambient)
            }
            Material::Asteroid(mineral) => {
                let noise = noise(1.0);
                let normal = bumped(noise.gradient() * Finish::of(mineral).roughness);
                asteroid(mineral, normal, ray, noise.value(), lighting)
                    * ease(0.1, 0.75, point.length())
            }
        }
    }
}

fn panel(is_lamp: bool, normal: Vec3A, ray: Vec3A, lighting: &Lighting) -> Rgb {
    const PAINT: Rgb = rgb(0x454b58);
    const CABIN_LIGHT: Rgb = rgb(0x586274);
    const LAMP: Rgb = rgb(0x2f8a96);
    if is_lamp {
        return LAMP;
    }
    PAINT
        * (lighting.on(normal) * 0.8
            + CABIN_LIGHT
            + lighting.sun.color * lighting.glint(normal, ray, 4))
}

/// How one mineral takes the light.
struct Finish {
    dark: Rgb,
    pale: Rgb,
    roughness: f32,
    sheen: Rgb,
    polish: u32,
    /// What light that has passed through the body comes out as.
    subsurface: Rgb,
}

impl Finish {
    const fn of(mineral: Mineral) -> Self {
        let (dark, pale, roughness, sheen, polish, subsurface) = match mineral {
            Mineral::Metallic => (0x80563c, 0xb89468, 0.035, 0xffe2b0, 4, 0),
            Mineral::Carbonic => (0x4c4846, 0x8c867e, 0.11, 0x303030, 2, 0),
            Mineral::Ice => (0x78b0d4, 0xe4f2fa, 0.012, 0xffffff, 6, 0x1e5c96),
        };
        Self {
            dark: rgb(dark),
            pale: rgb(pale),
            roughness,
            sheen: rgb(sheen),
            polish,
            subsurface: rgb(subsurface),
        }
    }
}

/// The light from an asteroid, near or far. `mask`, in about `-1..1`, varies over its surface.
pub(super) fn asteroid(
    mineral: Mineral,
    normal: Vec3A,
    ray: Vec3A,
    mask: f32,
    lighting: &Lighting,
) -> Rgb {
    /// Light thrown back by the rest of the belt, so that no shadow is dead black.
    const BOUNCE: Rgb = rgb(0x38445e);
    let finish = Finish::of(mineral);
    let sun = lighting.sun;
    let facing = normal.dot(sun.direction);
    let bounce_from = (sun.direction.any_orthonormal_vector() - sun.direction).normalize();
    let bounce = BOUNCE * (0.5 + 0.5 * normal.dot(bounce_from));
    let indirect = ease(0.5, -0.2, facing)
        * (0.45 + 0.3 * ray.dot(sun.direction) + 0.3 * normal.dot(ray).abs());
    let glint = lighting.glint(normal, ray, finish.polish)
        * ease(0.35, -0.2, mask)
        * ease(0.0, 0.2, facing);

    finish.dark.lerp(finish.pale, ease(-0.5, 0.5, mask)) * (lighting.on(normal) + bounce)
        + (finish.sheen * glint + finish.subsurface * indirect) * sun.color
}
