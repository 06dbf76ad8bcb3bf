//! Far asteroids as sprites. Each sprite is a normal map, so it is lit like a near asteroid.

use std::sync::Arc;

use glam::{Affine3A, DVec3, IVec3, Mat3A, Quat, UVec2, Vec2, Vec3A};

use crate::math::simd::Vec3x16;
use crate::raster::{Camera, Coverage, Framebuffer, Mesh, Radiance, SurfaceTag};
use crate::scene::material::{Material, Surface, TextureSample};
use crate::universe::{Asteroid, CellHash, Mineral};

/// The width and height of a normal map.
const TEXELS: u32 = 12;
const VARIANTS: usize = 4;
const MINERALS: [Mineral; 3] = [Mineral::Metallic, Mineral::Carbonic, Mineral::Ice];

/// A few normal maps of each mineral, rendered from meshes. Each is a framebuffer whose pixels hold
/// a normal in place of light, and the asteroid's coverage in place of transmittance.
pub(super) struct SpriteAtlas(Vec<Arc<Framebuffer>>);

/// A normal map placed to face the eye. Lengths are in metres from the eye, in the sector's axes.
pub(in crate::scene) struct AsteroidSprite {
    normal_map: Arc<Framebuffer>,
    mineral: Mineral,
    centre: Vec3A,
    radius: f32,
    /// The columns point to the sprite's right, to its top, and to the eye.
    axes: Mat3A,
}

impl SpriteAtlas {
    pub(super) fn new(mesh: impl Fn(&Asteroid) -> Mesh) -> Self {
        /// The camera's distance in radii of the asteroid, which is far enough that perspective is
        /// slight.
        const DISTANCE: f32 = 20.0;
        let camera = Camera::new(Quat::IDENTITY, UVec2::splat(TEXELS), Vec2::splat(1.0 / DISTANCE));
        let centre = Vec3A::NEG_Z * DISTANCE;
        let normal_map = |index: usize| {
            let hash = CellHash::new(index as u32, IVec3::ZERO);
            let mesh = mesh(&Asteroid {
                centre: DVec3::ZERO,
                radius: 1.0,
                mineral: MINERALS[index / VARIANTS],
                hash,
            });
            let (pose, mut normal_map) =
                (Affine3A::from_translation(centre.into()), Framebuffer::default());
            let rasterise = |coverage: &mut Coverage| coverage.mesh(&mesh, pose, 1);
            normal_map.render(&camera, rasterise, &[0, 1], |is_asteroid, fragments| {
                let points = fragments.ray * fragments.distance - centre;
                let normal = |lane: usize| match fragments.tags.get(lane) {
                    Some(tag) if is_asteroid == 1 => mesh.normal_at(tag.face, points.lane(lane)),
                    _ => Vec3A::ZERO,
                };
                Radiance {
                    light: Vec3x16::gather(normal).normalize(),
                    transmittance: (is_asteroid as f32).into(),
                }
            });
            Arc::new(normal_map)
        };
        Self((0..MINERALS.len() * VARIANTS).map(normal_map).collect())
    }

    /// A spinning sprite for an asteroid. It drifts about `centre` by the share `drift` of its
    /// most.
    pub(super) fn sprite(
        &self,
        asteroid: &Asteroid,
        centre: Vec3A,
        radius: f32,
        drift: f32,
        time: f64,
    ) -> AsteroidSprite {
        const MAX_DRIFT_RADII: f32 = 2.0;
        const DRIFT_RAD_PER_S: std::ops::Range<f32> = 0.02..0.08;
        const SPIN_RAD_PER_S: std::ops::Range<f32> = -0.3..0.3;
        let mut hash = asteroid.hash;
        let variant = hash.bits() as usize % VARIANTS;
        let sway = libm::sin(time * f64::from(hash.range(DRIFT_RAD_PER_S))) as f32;
        let centre = centre + hash.offset() * (radius * MAX_DRIFT_RADII * drift * sway);
        let spin = Mat3A::from_rotation_z((time * f64::from(hash.range(SPIN_RAD_PER_S))) as f32);
        let to_eye = -centre.normalize();
        let right = hash.direction().cross(to_eye).normalize_or(Vec3A::X);
        AsteroidSprite {
            normal_map: Arc::clone(&self.0[asteroid.mineral as usize * VARIANTS + variant]),
            mineral: asteroid.mineral,
            centre,
            radius,
            axes: Mat3A::from_cols(right, to_eye.cross(right), to_eye) * spin,
        }
    }
}

impl AsteroidSprite {
    pub(in crate::scene) fn rasterise(&self, coverage: &mut Coverage, surface: u16) {
        let is_solid =
            |point| self.normal_map.pixel(self.texel_coordinates(point)).transmittance >= 0.5;
        coverage.billboard(self.centre, self.radius, SurfaceTag { surface, face: 0 }, is_solid);
    }

    pub(in crate::scene) fn surface(&self, point: Vec3A) -> Surface {
        /// The typical distance of an asteroid's surface from its centre, in its radii.
        const MEAN_RADIUS: f32 = 0.6;
        let normal = self.axes
            * self.normal_map.pixel(self.texel_coordinates(point)).light.normalize_or(Vec3A::Z);
        Material::Asteroid(self.mineral).surface(
            0,
            normal * MEAN_RADIUS,
            normal,
            TextureSample::default(),
        )
    }

    fn texel_coordinates(&self, point: Vec3A) -> Vec2 {
        let local = self.axes.transpose_mul_vec3a(point - self.centre) / self.radius;
        (Vec2::new(local.x, -local.y) * 0.5 + 0.5) * TEXELS as f32
    }
}
