//! What meshes are made of, and the one way in which all of them take the light.

use glam::Vec3A;

use super::light::Lighting;
use crate::curve::ease;
use crate::lanes::{Wide, Wide3, splat};
use crate::raster::{Rgb, rgb};
use crate::universe::Mineral;

/// The weights of the octaves of every material's noise.
pub(super) const GRAIN: [f32; 3] = [0.6, 0.45, 0.3];
/// A texture so fine that no pixel shows it, and that therefore costs nothing.
pub(super) const UNTEXTURED: f32 = 1e3;

#[derive(Clone, Copy)]
pub(super) enum Material {
    /// The cockpit: dark panels, and lamps from this face on.
    Panel {
        first_lamp: u16,
    },
    /// Two colours mottled by noise, which also roughens the surface: rock, leaf, coral, wood.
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
    /// The ship's hull, which its own lamps keep from going black.
    Paint(Rgb),
    /// A derelict's hull: pale metal, streaked with rust.
    Plating,
    Obsidian,
    Lamp(Rgb),
    /// Coral that shines in patches.
    Luminous(Rgb),
}

/// One spot of a surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Texel<Color = Rgb, Number = f32> {
    /// Of any length.
    pub(super) normal: Color,
    albedo: Color,
    /// The colour of its highlight, and the exponent that narrows that.
    sheen: Color,
    polish: Number,
    /// What light that has passed through the body comes out as.
    subsurface: Color,
    /// Its own light.
    glow: Color,
}

pub(super) type Texels = Texel<Wide3, Wide>;

impl Material {
    pub(super) fn texture_scale(&self) -> f32 {
        match *self {
            Self::Panel { .. } | Self::Paint(_) | Self::Obsidian | Self::Lamp(_) => UNTEXTURED,
            Self::Plating => 6.0,
            Self::Mottled { scale, .. } => scale,
            Self::Hide { .. } | Self::Luminous(_) => 2.5,
            Self::Asteroid(_) => 1.0,
        }
    }

    /// The surface at a `point` with a unit `normal`, both in the mesh's own axes.
    pub(super) fn texel(
        &self,
        face: u16,
        point: Vec3A,
        normal: Vec3A,
        (noise, slope): (f32, Vec3A),
    ) -> Texel {
        const PAINT: Rgb = rgb(0x3e4044);
        const CABIN_LIGHT: Rgb = rgb(0x18191b);
        const LAMP: Rgb = rgb(0x2a7c88);
        const LAMPLIGHT: f32 = 0.07;
        const METAL: Rgb = rgb(0xc8ccd4);
        const RUST: Rgb = rgb(0x985030);
        const GLASS: Rgb = rgb(0x20222c);
        let roughened = |roughness: f32| normal - slope.reject_from_normalized(normal) * roughness;
        let matt = |normal, albedo| Texel { normal, albedo, ..Texel::default() };
        match *self {
            Self::Panel { first_lamp } if face >= first_lamp => {
                Texel { glow: LAMP, ..matt(normal, Rgb::ZERO) }
            }
            Self::Panel { .. } => {
                Texel { sheen: PAINT, polish: 16.0, glow: CABIN_LIGHT, ..matt(normal, PAINT) }
            }
            Self::Paint(color) => {
                let glow = color * (LAMPLIGHT * (1.0 + 0.6 * normal.y + 0.3 * normal.x.abs()));
                Texel { sheen: Rgb::splat(0.4), polish: 24.0, glow, ..matt(normal, color * 0.8) }
            }
            Self::Plating => {
                let color = METAL.lerp(RUST, ease(0.0, 0.4, noise));
                Texel { sheen: METAL * 0.4, polish: 12.0, ..matt(normal, color) }
            }
            Self::Obsidian => Texel { sheen: Rgb::splat(0.5), polish: 40.0, ..matt(normal, GLASS) },
            Self::Lamp(color) => {
                Texel { glow: color * (1.3 + 0.8 * normal.x), ..matt(normal, Rgb::ZERO) }
            }
            Self::Luminous(color) => {
                let glow = color * (0.1 + 1.3 * ease(-0.2, 0.5, noise + 0.25 * point.y));
                Texel { glow, ..matt(normal, color * 0.25) }
            }
            Self::Mottled { base, spots, .. } => {
                let foot_shadow = 0.55 + 0.45 * ease(-0.3, 0.6, point.y);
                matt(roughened(0.07), base.lerp(spots, ease(-0.1, 0.45, noise)) * foot_shadow)
            }
            Self::Hide { back, belly } => {
                matt(normal, belly.lerp(back * (1.0 + 0.7 * noise), ease(-0.5, 0.1, normal.y)))
            }
            Self::Asteroid(mineral) => {
                let finish = Finish::of(mineral);
                let in_a_hollow = ease(0.1, 0.75, point.length());
                Texel {
                    sheen: finish.sheen * ease(0.35, -0.2, noise),
                    polish: finish.polish,
                    subsurface: finish.subsurface,
                    ..matt(
                        roughened(finish.roughness),
                        finish.dark.lerp(finish.pale, ease(-0.5, 0.5, noise)) * in_a_hollow,
                    )
                }
            }
        }
    }
}

/// How one mineral takes the light.
struct Finish {
    dark: Rgb,
    pale: Rgb,
    roughness: f32,
    sheen: Rgb,
    polish: f32,
    subsurface: Rgb,
}

impl Finish {
    const METALLIC: Self = Self {
        dark: rgb(0x80563c),
        pale: rgb(0xb89468),
        roughness: 0.035,
        sheen: rgb(0xffe2b0),
        polish: 16.0,
        subsurface: Rgb::ZERO,
    };
    const CARBONIC: Self = Self {
        dark: rgb(0x645e5a),
        pale: rgb(0xa09a92),
        roughness: 0.08,
        sheen: rgb(0x303030),
        polish: 4.0,
        subsurface: Rgb::ZERO,
    };
    const ICE: Self = Self {
        dark: rgb(0x78b0d4),
        pale: rgb(0xe4f2fa),
        roughness: 0.012,
        sheen: rgb(0xffffff),
        polish: 64.0,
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

impl Texels {
    pub(super) fn set(&mut self, lane: usize, texel: &Texel) {
        self.normal.set(lane, texel.normal);
        self.albedo.set(lane, texel.albedo);
        self.sheen.set(lane, texel.sheen);
        self.polish.0[lane] = texel.polish;
        self.subsurface.set(lane, texel.subsurface);
        self.glow.set(lane, texel.glow);
    }

    /// The light that leaves them towards the eye.
    #[inline(always)]
    pub(super) fn light(&self, ray: &Wide3, lighting: &Lighting) -> Wide3 {
        /// The share of sunlight that the surroundings throw back, so that no shadow is dead black.
        const BOUNCE: Rgb = rgb(0x343e56);
        let (normal, sunward) = (self.normal.normalize(), lighting.sunward);
        let facing = normal.dot(sunward);
        let bounce_from = (sunward.any_orthonormal_vector() - sunward).normalize();
        let bounce = splat(BOUNCE) * (normal.dot(bounce_from) * 0.5 + 0.5);
        let indirect =
            facing.ease(0.5, -0.2) * (0.45 + 0.3 * (ray.dot(sunward) + normal.dot(*ray).abs()));
        let glint = lighting.glint(&normal, ray, self.polish) * facing.ease(0.0, 0.2);

        self.albedo * lighting.on(&normal)
            + (self.albedo * bounce + self.sheen * glint + self.subsurface * indirect)
                * lighting.sun
            + self.glow
    }
}
