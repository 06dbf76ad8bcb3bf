//! Far asteroids as flat pictures of normals, so that they are lit like the near ones.

use std::sync::Arc;

use glam::{Affine3A, DVec3, IVec3, Mat3A, Quat, UVec2, Vec2, Vec3A};

use crate::lanes::Wide3;
use crate::raster::{Camera, Coverage, Framebuffer, Mesh, Seen, Tag};
use crate::scene::Eye;
use crate::scene::material::{Material, Texel};
use crate::universe::{Asteroid, CellHash, Mineral};

const TEXELS: u32 = 12;
const VARIANTS: usize = 4;
const MINERALS: [Mineral; 3] = [Mineral::Metallic, Mineral::Carbonic, Mineral::Ice];

/// A few portraits of each mineral, taken by the rasteriser itself. Each pixel holds a normal as
/// its light, and how much of it is rock as its clarity.
pub(super) struct Atlas(Vec<Arc<Framebuffer>>);

/// One portrait, hung in space to face the eye.
pub(in crate::scene) struct Sprite {
    portrait: Arc<Framebuffer>,
    mineral: Mineral,
    centre: Vec3A,
    radius: f32,
    /// Its right, its up, and the way to the eye.
    axes: Mat3A,
}

impl Atlas {
    pub(super) fn new(mesh: impl Fn(&Asteroid) -> Mesh) -> Self {
        /// Radii to the sitter: far enough that perspective is slight.
        const DISTANCE: f32 = 20.0;
        let camera = Camera::new(Quat::IDENTITY, UVec2::splat(TEXELS), Vec2::splat(1.0 / DISTANCE));
        let centre = Vec3A::NEG_Z * DISTANCE;
        let portrait = |index: usize| {
            let hash = CellHash::new(index as u32, IVec3::ZERO);
            let mesh = mesh(&Asteroid {
                centre: DVec3::ZERO,
                radius: 1.0,
                mineral: MINERALS[index / VARIANTS],
                hash,
            });
            let (mut coverage, mut portrait) = (Coverage::new(camera), Framebuffer::default());
            coverage.mesh(&mesh, Affine3A::from_translation(centre.into()), 1);
            coverage.resolve(&mut portrait, &[0, 1], |is_rock, fragments| {
                let points = fragments.ray * fragments.distance - centre;
                let normal = |lane: usize| match fragments.tags.get(lane) {
                    Some(tag) if is_rock == 1 => mesh.normal_at(tag.face, points.lane(lane)),
                    _ => Vec3A::ZERO,
                };
                Seen { light: Wide3::gather(normal).normalize(), clarity: (is_rock as f32).into() }
            });
            Arc::new(portrait)
        };
        Self((0..MINERALS.len() * VARIANTS).map(portrait).collect())
    }

    /// A sprite for the rock. It spins, and drifts by as much as its `farness` allows.
    pub(super) fn sprite(
        &self,
        rock: &Asteroid,
        centre: Vec3A,
        radius: f32,
        farness: f32,
        eye: &Eye,
    ) -> Sprite {
        let mut hash = rock.hash;
        let variant = hash.bits() as usize % VARIANTS;
        let sway = libm::sin(eye.time * f64::from(hash.range(0.02..0.08))) as f32;
        let centre = centre + hash.offset() * (radius * 2.0 * farness * sway);
        let spin = Mat3A::from_rotation_z((eye.time * f64::from(hash.range(-0.3..0.3))) as f32);
        let back = -centre.normalize();
        let right = hash.direction().cross(back).normalize_or(Vec3A::X);
        Sprite {
            portrait: Arc::clone(&self.0[rock.mineral as usize * VARIANTS + variant]),
            mineral: rock.mineral,
            centre,
            radius,
            axes: Mat3A::from_cols(right, back.cross(right), back) * spin,
        }
    }
}

impl Sprite {
    pub(in crate::scene) fn draw(&self, coverage: &mut Coverage, surface: u16) {
        let solid = |point| self.portrait.pixel(self.place(point)).clarity >= 0.5;
        coverage.billboard(self.centre, self.radius, Tag { surface, face: 0 }, solid);
    }

    pub(in crate::scene) fn texel(&self, point: Vec3A) -> Texel {
        let normal =
            self.axes * self.portrait.pixel(self.place(point)).light.normalize_or(Vec3A::Z);
        Material::Asteroid(self.mineral).texel(0, normal * 0.6, normal, (0.0, Vec3A::ZERO))
    }

    fn place(&self, point: Vec3A) -> Vec2 {
        let local = self.axes.transpose_mul_vec3a(point - self.centre) / self.radius;
        (Vec2::new(local.x, -local.y) * 0.5 + 0.5) * TEXELS as f32
    }
}
