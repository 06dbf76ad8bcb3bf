//! The materials of meshes, and the reflection model that they all share.

use glam::Vec3A;

use super::lighting::Lighting;
use super::ramp::{Ramp, ramp};
use crate::math::simd::{F32x16, Vec3x16, splat};
use crate::raster::{Rgb, rgb};
use crate::universe::Mineral;

/// The weights of the octaves of the noise that textures every material.
pub(super) const OCTAVE_WEIGHTS: [f32; 3] = [0.6, 0.45, 0.3];
/// A texture scale so fine that no pixel resolves it, so that the noise is never evaluated.
pub(super) const UNTEXTURED: f32 = 1e3;

/// What a mesh is made of. A material describes the surface only, and has no say in how it is lit.
#[derive(Clone, Copy)]
pub(super) enum Material {
    /// Dark panels, followed by indicator lamps from the face with this index on.
    Cockpit {
        first_lamp_face: u16,
    },
    /// Two colours mottled by noise, which also roughens the surface: rock, leaf, coral or wood.
    /// `scale` is in cells of the noise to a unit of the mesh.
    Mottled {
        base: Rgb,
        spots: Rgb,
        scale: f32,
    },
    /// A plant or an animal in three colours. The second and the third start at the faces with these indices, and
    /// the third emits the share `glow` of its colour.
    Living {
        colors: [Rgb; 3],
        part_starts: [u16; 2],
        glow: f32,
    },
    Cloud(Rgb),
    Asteroid(Mineral),
    /// A ship's hull. It is floodlit, so that it shows against space and at night.
    HullPaint(Rgb),
    /// Pale metal streaked with rust.
    RustyMetal,
    Obsidian,
    /// A surface that emits light and reflects none.
    Lamp(Rgb),
    /// Coral that emits light in patches.
    GlowingCoral(Rgb),
}

/// The optical properties of one point of a surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface<Vector = Vec3A, Number = f32> {
    /// The normal need not have unit length.
    pub(super) normal: Vector,
    albedo: Vector,
    /// The colour of the highlight.
    specular: Vector,
    /// The exponent that narrows the highlight.
    shininess: Number,
    /// The colour of sunlight that has passed through the body.
    subsurface: Vector,
    emission: Vector,
}

/// A [`Surface`] in each lane.
pub(super) type Surfaces = Surface<Vec3x16, F32x16>;

/// Where a point lies in the noise that textures a material.
#[derive(Clone, Copy)]
pub(super) struct TexturePoint {
    /// In cells of the noise.
    pub(super) position: Vec3A,
    /// Cells of the noise to a metre.
    pub(super) scale: f32,
}

/// The noise at a [`TexturePoint`].
#[derive(Clone, Copy, Default)]
pub(super) struct TextureSample {
    /// In about `-1..1`.
    pub(super) value: f32,
    pub(super) gradient: Vec3A,
}

impl Material {
    /// Cells of the noise to a unit of the mesh, if the material is textured.
    pub(super) fn texture_scale(&self) -> Option<f32> {
        match *self {
            Self::Cockpit { .. } | Self::HullPaint(_) | Self::Obsidian | Self::Lamp(_) => None,
            Self::RustyMetal => Some(6.0),
            Self::Mottled { scale, .. } => Some(scale),
            Self::Living { .. } => Some(4.0),
            Self::Cloud(_) => Some(0.9),
            Self::GlowingCoral(_) => Some(2.5),
            Self::Asteroid(_) => Some(1.0),
        }
    }

    /// The surface at a `point` with a unit `normal`, both in the mesh's own axes.
    #[inline(always)]
    pub(super) fn surface(
        &self,
        face: u16,
        point: Vec3A,
        normal: Vec3A,
        texture: TextureSample,
    ) -> Surface {
        let noise = texture.value;
        let bumped =
            |roughness: f32| normal - texture.gradient.reject_from_normalized(normal) * roughness;
        let matt = |normal, albedo| Surface { normal, albedo, ..Surface::default() };
        match *self {
            Self::Cockpit { first_lamp_face } if face >= first_lamp_face => {
                const INDICATOR: Rgb = rgb(0x2a7c88);
                Surface { emission: INDICATOR, ..matt(normal, Rgb::ZERO) }
            }
            Self::Cockpit { .. } => {
                const PANEL: Rgb = rgb(0x3e4044);
                const CABIN_LIGHT: Rgb = rgb(0x18191b);
                Surface {
                    specular: PANEL,
                    shininess: 16.0,
                    emission: CABIN_LIGHT,
                    ..matt(normal, PANEL)
                }
            }
            Self::HullPaint(color) => {
                const GLOW: f32 = 0.2;
                const REFLECTANCE: f32 = 0.7;
                // The glow is brighter on top and at the sides, so that the shape shows in the
                // dark.
                let shaping = 0.9 + 0.45 * normal.y + 0.3 * normal.x.abs() + 0.25 * normal.z;
                Surface {
                    specular: Rgb::splat(0.4),
                    shininess: 24.0,
                    emission: color * (GLOW * shaping),
                    ..matt(normal, color * REFLECTANCE)
                }
            }
            Self::RustyMetal => {
                const METAL: Rgb = rgb(0xc8ccd4);
                const RUST: Rgb = rgb(0x985030);
                const RUST_BY_NOISE: Ramp = ramp(0.0, 0.4);
                let albedo = METAL.lerp(RUST, RUST_BY_NOISE.at_scalar(noise));
                Surface { specular: METAL * 0.4, shininess: 12.0, ..matt(normal, albedo) }
            }
            Self::Obsidian => {
                const GLASS: Rgb = rgb(0x20222c);
                Surface { specular: Rgb::splat(0.5), shininess: 40.0, ..matt(normal, GLASS) }
            }
            Self::Lamp(color) => {
                // One side is brighter, so that the facets show.
                let brightness = 1.3 + 0.8 * normal.x;
                Surface { emission: color * brightness, ..matt(normal, Rgb::ZERO) }
            }
            Self::GlowingCoral(color) => {
                const PATCHES_BY_NOISE: Ramp = ramp(-0.2, 0.5);
                const BIAS_TO_TIPS: f32 = 0.25;
                const BASE_GLOW: f32 = 0.1;
                const PATCH_GLOW: f32 = 1.3;
                const REFLECTANCE: f32 = 0.25;
                let patch = PATCHES_BY_NOISE.at_scalar(noise + BIAS_TO_TIPS * point.y);
                let emission = color * (BASE_GLOW + PATCH_GLOW * patch);
                Surface { emission, ..matt(normal, color * REFLECTANCE) }
            }
            Self::Mottled { base, spots, .. } => {
                const ROUGHNESS: f32 = 0.07;
                const SPOTS_BY_NOISE: Ramp = ramp(-0.1, 0.45);
                const OPENNESS_BY_HEIGHT: Ramp = ramp(-0.3, 0.6);
                // The ground hides nearly half of the sky from the foot of a rock or a plant.
                let occlusion = 0.55 + 0.45 * OPENNESS_BY_HEIGHT.at_scalar(point.y);
                matt(
                    bumped(ROUGHNESS),
                    base.lerp(spots, SPOTS_BY_NOISE.at_scalar(noise)) * occlusion,
                )
            }
            Self::Living { colors, part_starts, glow } => {
                const DAPPLING: f32 = 0.5;
                const ROUGHNESS: f32 = 0.06;
                const TRANSLUCENCY: f32 = 0.25;
                let part = part_starts.iter().filter(|&&start| face >= start).count();
                let color = colors[part] * (1.0 + DAPPLING * noise);
                let emission = if part == 2 { color * glow } else { Rgb::ZERO };
                Surface {
                    emission,
                    subsurface: color * TRANSLUCENCY,
                    ..matt(bumped(ROUGHNESS), color)
                }
            }
            Self::Cloud(color) => {
                const ROUGHNESS: f32 = 0.045;
                const TRANSLUCENCY: f32 = 0.55;
                Surface { subsurface: color * TRANSLUCENCY, ..matt(bumped(ROUGHNESS), color) }
            }
            Self::Asteroid(mineral) => {
                /// Hollows are darker, because they see less of the sky.
                const OPENNESS_BY_RADIUS: Ramp = ramp(0.1, 0.75);
                const GLOSS_BY_NOISE: Ramp = ramp(0.35, -0.2);
                const PALLOR_BY_NOISE: Ramp = ramp(-0.5, 0.5);
                let finish = MineralFinish::of(mineral);
                let albedo = finish.dark.lerp(finish.pale, PALLOR_BY_NOISE.at_scalar(noise))
                    * OPENNESS_BY_RADIUS.at_scalar(point.length());
                Surface {
                    specular: finish.specular * GLOSS_BY_NOISE.at_scalar(noise),
                    shininess: finish.shininess,
                    subsurface: finish.subsurface,
                    ..matt(bumped(finish.roughness), albedo)
                }
            }
        }
    }
}

/// The optical properties of an asteroid's mineral.
struct MineralFinish {
    dark: Rgb,
    pale: Rgb,
    roughness: f32,
    specular: Rgb,
    shininess: f32,
    subsurface: Rgb,
}

impl MineralFinish {
    const METALLIC: Self = Self {
        dark: rgb(0x80563c),
        pale: rgb(0xb89468),
        roughness: 0.035,
        specular: rgb(0xffe2b0),
        shininess: 16.0,
        subsurface: Rgb::ZERO,
    };
    const CARBONIC: Self = Self {
        dark: rgb(0x645e5a),
        pale: rgb(0xa09a92),
        roughness: 0.08,
        specular: rgb(0x303030),
        shininess: 4.0,
        subsurface: Rgb::ZERO,
    };
    const ICE: Self = Self {
        dark: rgb(0x78b0d4),
        pale: rgb(0xe4f2fa),
        roughness: 0.012,
        specular: rgb(0xffffff),
        shininess: 64.0,
        subsurface: rgb(0x1e5c96),
    };

    fn of(mineral: Mineral) -> &'static Self {
        match mineral {
            Mineral::Metallic => &Self::METALLIC,
            Mineral::Carbonic => &Self::CARBONIC,
            Mineral::Ice => &Self::ICE,
        }
    }
}

impl Surfaces {
    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, surface: &Surface) {
        self.normal.set(lane, surface.normal);
        self.albedo.set(lane, surface.albedo);
        self.specular.set(lane, surface.specular);
        self.shininess.0[lane] = surface.shininess;
        self.subsurface.set(lane, surface.subsurface);
        self.emission.set(lane, surface.emission);
    }

    /// The light that leaves the surfaces towards the eye.
    #[inline(always)]
    pub(super) fn shade(&self, ray: &Vec3x16, lighting: &Lighting) -> Vec3x16 {
        /// The share of sunlight that the surroundings reflect back, so that no shadow is dead
        /// black.
        const FILL_LIGHT: Rgb = rgb(0x343e56);
        /// These two ramps take the cosine of the angle between the normal and the sun.
        const SHADED_SIDE: Ramp = ramp(0.5, -0.2);
        const LIT_SIDE: Ramp = ramp(0.0, 0.2);
        /// The light that passes through a body, and what backlighting or a head-on view adds to
        /// it.
        const SUBSURFACE_BASE: f32 = 0.45;
        const SUBSURFACE_BY_VIEW: f32 = 0.3;

        let (normal, to_sun) = (self.normal.normalize(), lighting.to_sun);
        let sun_cosine = normal.dot(to_sun);
        let to_fill = (to_sun.any_orthonormal_vector() - to_sun).normalize();
        let fill = splat(FILL_LIGHT) * (normal.dot(to_fill) * 0.5 + 0.5);
        let transmitted = SHADED_SIDE.at(sun_cosine)
            * (SUBSURFACE_BASE + SUBSURFACE_BY_VIEW * (ray.dot(to_sun) + normal.dot(*ray).abs()));
        let highlight = lighting.specular(&normal, ray, self.shininess) * LIT_SIDE.at(sun_cosine);

        self.albedo * lighting.diffuse(&normal)
            + (self.albedo * fill + self.specular * highlight + self.subsurface * transmitted)
                * lighting.sun
            + self.emission
    }
}
