//! One species by itself, turning slowly before a plain backdrop, for the field guide.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3A};

use super::lighting::{Lighting, Moonlight};
use super::material::{Surfaces, TextureSample};
use super::model::Model;
use super::props::specimen;
use super::world::WorldPalette;
use crate::math::simd::splat;
use crate::raster::{Camera, Framebuffer, Radiance, Rgb, luma, rgb};
use crate::universe::{Address, Locomotion, Thing, Universe};

#[derive(Clone, Copy)]
pub(crate) struct Portrait {
    pub(crate) world: Address,
    pub(crate) species: Thing,
    /// One that has not been found is only a silhouette.
    pub(crate) is_found: bool,
}

impl Portrait {
    /// It stands right of the middle, clear of the guide's list. The camera looks along -Z.
    pub(crate) fn draw(
        &self,
        universe: &Universe,
        seconds: f64,
        camera: &Camera,
        frame: &mut Framebuffer,
    ) {
        const TURN_S: f64 = 16.0;
        const STRIDE_S: f64 = 2.2;
        const DISTANCE: f32 = 6.0;
        /// These two are shares of half the picture's height.
        const RADIUS: f32 = 0.66;
        const ASIDE: f32 = 0.36;
        let system = universe.system(self.world.sector);
        let palette = system.body(self.world).map(|body| WorldPalette::generate(universe, body));
        let Some((mesh, material, color)) = palette.and_then(|palette| {
            specimen(self.species, &palette, (seconds / STRIDE_S).fract() as f32)
        }) else {
            return;
        };
        let (middle, radius, tilt) = self.pose();
        let half_height = DISTANCE * camera.tan_half_fov.y;
        // It sways about its side view, by which an animal is best known.
        let yaw = -TAU / 4.0 + 0.75 * (TAU * (seconds / TURN_S).fract() as f32).sin() + 0.3;
        let axes = Mat3A::from_rotation_x(tilt)
            * Mat3A::from_rotation_y(yaw)
            * (RADIUS * half_height / radius);
        let model = Model::new(
            mesh,
            axes,
            Vec3A::new(ASIDE * half_height, 0.0, -DISTANCE) - axes * middle,
            material,
        );
        let is_backdrop_pale = !self.is_found || luma(color) < 0.16;
        let [top, bottom] =
            if is_backdrop_pale { [0x8098b8, 0xd0ccc0] } else { [0x080c1c, 0x203040] }.map(rgb);
        let lighting = Lighting {
            to_sun: Vec3A::new(-0.45, 0.7, 0.55),
            sun: splat(Rgb::splat(1.2)),
            ambient: splat(Rgb::splat(0.35)),
            up: splat(Vec3A::Y),
            moon: Moonlight::default(),
        };
        frame.exposure_stops = 0.0;
        frame.render(
            camera,
            |coverage| model.rasterise(coverage, 1),
            &[0, 1],
            |shader, fragments| {
                if shader == 0 {
                    return Radiance::opaque(splat(bottom).lerp(
                        top,
                        (fragments.ray.y / camera.tan_half_fov.y).smoothstep(-1.0, 0.8),
                    ));
                }
                let (points, mut surfaces) =
                    ((fragments.ray * fragments.distance).to_array(), Surfaces::default());
                for (lane, tag) in fragments.tags.iter().enumerate() {
                    surfaces.set(
                        lane,
                        &model.surface(tag.face, points[lane], TextureSample::default()),
                    );
                }
                Radiance::opaque(
                    surfaces.shade(&fragments.ray, &lighting) * f32::from(self.is_found),
                )
            },
        );
    }

    /// The middle of its figure, about half the figure's size, and the angle from which the camera looks down on it.
    fn pose(&self) -> (Vec3A, f32, f32) {
        let Thing::Animal(animal) = self.species else { return (Vec3A::Y * 0.5, 0.5, 0.2) };
        match animal.locomotion {
            Locomotion::Walks => (Vec3A::Y * 0.5, 0.75, 0.2),
            Locomotion::Flies => (Vec3A::NEG_Z * 0.1, 1.1, 0.75),
            Locomotion::Swims => (Vec3A::NEG_Z * 0.1, 0.8, 0.35),
        }
    }
}
