//! The faint band of the galaxy: the one thing in the sky that cannot be reached.

use glam::{Vec2, Vec3A};

use crate::curve::ease;
use crate::lanes::{Wide, Wide3};
use crate::raster::{Rgb, rgb};
use crate::universe::{Address, Octaves, Sector, Stream, Universe};

/// Texels along each side of the map, which is an unfolded octahedron.
const SIDE: usize = 80;

/// The sine of the latitude at which the band ends.
const BREADTH: f32 = 0.44;

const ARMS: Rgb = rgb(0x141a2e);
const CORE: Rgb = rgb(0x2a2028);

pub(in crate::scene) struct Backdrop {
    map: Vec<Rgb>,
    pole: Vec3A,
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
            if ray.y.abs() > BREADTH {
                return Rgb::ZERO;
            }
            let [billows, clumps, lanes] = [&[1.0][..], &[0.0, 1.0], &[0.0, 0.0, 1.0]]
                .map(|weights| grain.value(ray * 1.2, weights));
            let band = ease(BREADTH - 0.08, 0.0, (ray.y + 0.08 * billows).abs());
            let dust = ease(0.1, 0.02, (ray.y + 0.07 * clumps + 0.04 * lanes).abs());
            let glow =
                band * band * (0.8 + 0.5 * clumps + 0.3 * lanes).max(0.0) * (1.0 - 0.7 * dust);
            ARMS.lerp(CORE, ease(0.2, 1.0, ray.x)) * glow
        };
        Self { map: (0..SIDE * SIDE).map(texel).collect(), pole: plane.inverse() * Vec3A::Y, grain }
    }

    #[inline(always)]
    pub(in crate::scene) fn light(&self, ray: &Wide3) -> Wide3 {
        if !(BREADTH - ray.dot(self.pole).abs()).anywhere() {
            return Wide3::default();
        }
        let [x, y] = fold(ray);
        let x = (x * 0.5 + 0.5).within(0.0, 1.0) * (SIDE as f32 - 1.001);
        let y = (y * 0.5 + 0.5).within(0.0, 1.0) * (SIDE as f32 - 1.001);
        let (corners, across, down) =
            (y.floor() * SIDE as f32 + x.floor(), (x - x.floor()).0, (y - y.floor()).0);
        Wide3::gather(|lane| {
            let texels = &self.map[corners.lane(lane) as i32 as usize..][..SIDE + 2];
            let row = |first: usize| texels[first].lerp(texels[first + 1], across[lane]);
            row(0).lerp(row(SIDE), down[lane])
        })
    }

    /// The noise that the band is made of, which also textures whatever has no noise of its own.
    pub(in crate::scene) fn grain(&self) -> &Octaves<4> {
        &self.grain
    }
}

/// A direction's place on the square `-1..1`: the upper half inside the diamond, the lower outside.
#[inline(always)]
fn fold(ray: &Wide3) -> [Wide; 2] {
    let scale = 1.0 / (ray.x.abs() + ray.y.abs() + ray.z.abs());
    let (x, y, lower) = (ray.x * scale, ray.y * scale, (-ray.z).above(0.0));
    [x + ((1.0 - y.abs()).copysign(x) - x) * lower, y + ((1.0 - x.abs()).copysign(y) - y) * lower]
}

fn unfold(place: Vec2) -> Vec3A {
    let z = 1.0 - place.abs().element_sum();
    let mirrored = (1.0 - Vec2::new(place.y, place.x).abs()).copysign(place);
    Vec3A::from(if z >= 0.0 { place } else { mirrored }.extend(z)).normalize()
}
