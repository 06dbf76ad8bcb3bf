//! The shadows of plants, rocks, animals and landmarks, in a small picture that is taken from the sun.
//! Lengths are in metres from the eye, in the world's axes.

use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::terrain_shadows::bilinear;
use crate::math::simd::{F32x16, Vec3x16, simd_dispatch};
use crate::scene::ramp::{Ramp, ramp};

const SIDE: usize = 192;
const MIDDLE: f32 = SIDE as f32 / 2.0;

/// A rod with rounded ends that blocks sunlight.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Caster {
    pub(in crate::scene) ends: [Vec3A; 2],
    pub(in crate::scene) radii: [f32; 2],
}

#[derive(Default)]
pub(in crate::scene) struct ShadowMap {
    centre: Vec3A,
    /// Takes metres from the centre to texels. Z points to the sun.
    to_texels: Mat3A,
    /// Each has an opacity, and the Z of the blocker multiplied by that.
    texels: Vec<Vec2>,
}

impl ShadowMap {
    /// Makes this a map of the shadows within `radius_m` of a line through `centre` along the sunlight.
    pub(in crate::scene) fn redraw(
        &mut self,
        to_sun: Vec3A,
        centre: Vec3A,
        radius_m: f32,
        casters: &[Caster],
    ) -> &Self {
        let (across, along) = to_sun.any_orthonormal_pair();
        let scale = SIDE as f32 / (2.0 * radius_m);
        self.centre = centre;
        self.to_texels = Mat3A::from_cols(across, along, to_sun).transpose() * scale;
        self.texels.clear();
        self.texels.resize(SIDE * SIDE, Vec2::ZERO);
        simd_dispatch!({
            for caster in casters {
                self.draw(
                    caster.ends.map(|end| self.to_texels * (end - centre)),
                    caster.radii.map(|radius| radius * scale),
                );
            }
        });
        self
    }

    /// Edges are anti-aliased, so that a shadow does not crawl as the map moves under it.
    #[inline(always)]
    fn draw(&mut self, [from, to]: [Vec3A; 2], radii: [f32; 2]) {
        let (reach, axis) = (radii[0].max(radii[1]) + 0.5, to - from);
        let first = (from.min(to).xy() + MIDDLE - reach).ceil().as_uvec2();
        let end =
            (from.max(to).xy() + MIDDLE + reach).ceil().min(Vec2::splat(SIDE as f32)).as_uvec2();
        let per_length = axis.xy() / axis.xy().length_squared().max(1e-6);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let offset = Vec2::new(x as i32 as f32, y as i32 as f32) - MIDDLE - from.xy();
                let along = offset.dot(per_length).clamp(0.0, 1.0);
                let radius = radii[0] + (radii[1] - radii[0]) * along;
                let squared_distance = offset.distance_squared(axis.xy() * along);
                if squared_distance >= (radius + 0.5).powi(2) {
                    continue;
                }
                let cover = (radius + 0.5 - squared_distance.sqrt()).min(2.0 * radius).min(1.0);
                // Only what is behind the middle of a caster is shadowed, so its own sunlit side is not.
                let z = from.z + axis.z * along - 0.3 * radius;
                let (texel, added) =
                    (&mut self.texels[y as usize * SIDE + x as usize], Vec2::new(cover, cover * z));
                let is_in_front = z * texel.x > texel.y;
                *texel = if is_in_front {
                    added + *texel * (1.0 - cover)
                } else {
                    *texel + added * (1.0 - texel.x)
                };
            }
        }
    }

    /// The share of the sun that the casters hide from each point.
    #[inline(always)]
    pub(super) fn at(&self, point: &Vec3x16) -> F32x16 {
        const FADE_BY_TEXELS_OFF_AXIS: Ramp = ramp(MIDDLE, 0.75 * MIDDLE);
        const SHADOW_BY_TEXELS_BEHIND: Ramp = ramp(0.0, 0.6);
        let Vec3x16 { x, y, z } = (*point - self.centre).transformed(self.to_texels);
        let fade = FADE_BY_TEXELS_OFF_AXIS.at((x * x + y * y).sqrt());
        if !fade.any() {
            return F32x16::ZERO;
        }
        let [opacity, weighted_z] = bilinear(&self.texels, SIDE, x + MIDDLE, y + MIDDLE);
        opacity * SHADOW_BY_TEXELS_BEHIND.at(weighted_z / opacity.at_least(1e-3) - z) * fade
    }
}
