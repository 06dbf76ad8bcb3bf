//! The faint band of the galaxy: the one thing in the sky that cannot be reached.

use glam::{Vec2, Vec3A};

use crate::raster::{Rgb, rgb};
use crate::universe::{Address, Octaves, Sector, Stream, Universe, ease};

/// Texels along each side of the map, which is an unfolded octahedron.
const SIDE: usize = 96;

const ARMS: Rgb = rgb(0x141a2e);
const CORE: Rgb = rgb(0x2a2028);

pub(in crate::scene) struct Backdrop {
    map: Vec<Rgb>,
    grain: Octaves<4>,
}

impl Backdrop {
    pub(in crate::scene) fn new(universe: &Universe) -> Self {
        let mut dice = universe.dice(Address::star(Sector::ORIGIN), Stream::Backdrop);
        let plane = dice.tilt(1.5).as_quat();
        let grain = Octaves::new([1.6, 3.5, 7.7, 17.0], &mut dice);
        let texel = |index: usize| {
            let place = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / (SIDE - 1) as f32;
            let ray = plane * unfold(place * 2.0 - 1.0);
            let [billows, clumps, lanes, _] = grain.at(ray * 1.2, 0.0).value;
            let band = ease(0.42, 0.0, (ray.y + 0.08 * billows).abs());
            let dust = ease(0.1, 0.02, (ray.y + 0.07 * clumps + 0.04 * lanes).abs());
            let glow =
                band * band * (0.8 + 0.5 * clumps + 0.3 * lanes).max(0.0) * (1.0 - 0.7 * dust);
            ARMS.lerp(CORE, ease(0.2, 1.0, ray.x)) * glow
        };
        Self { map: (0..SIDE * SIDE).map(texel).collect(), grain }
    }

    #[inline]
    pub(in crate::scene) fn light(&self, ray: Vec3A) -> Rgb {
        let place = (fold(ray) * 0.5 + 0.5) * (SIDE as f32 - 1.001);
        let corner = place.as_ivec2();
        let (within, index) =
            (place - corner.as_vec2(), corner.y as usize * SIDE + corner.x as usize);
        let row = |index: usize| self.map[index].lerp(self.map[index + 1], within.x);
        row(index).lerp(row(index + SIDE), within.y)
    }

    /// The noise that the band is made of, which also textures whatever has no noise of its own.
    pub(in crate::scene) fn grain(&self) -> &Octaves<4> {
        &self.grain
    }
}

/// A direction's place on the square `-1..1`: the upper half inside the diamond, the lower outside.
#[inline]
fn fold(ray: Vec3A) -> Vec2 {
    let flat = Vec2::new(ray.x, ray.y) / ray.abs().element_sum();
    if ray.z >= 0.0 { flat } else { mirror(flat) }
}

fn unfold(place: Vec2) -> Vec3A {
    let z = 1.0 - place.abs().element_sum();
    Vec3A::from(if z >= 0.0 { place } else { mirror(place) }.extend(z)).normalize()
}

#[inline]
fn mirror(place: Vec2) -> Vec2 {
    (1.0 - Vec2::new(place.y, place.x).abs()).copysign(place)
}
