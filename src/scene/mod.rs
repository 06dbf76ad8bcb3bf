//! How things look. Turns a flight into a framebuffer, and changes nothing about the flight.

mod cache;
mod chase;
mod cockpit;
mod gradient;
mod hull;
mod landmarks;
mod light;
mod material;
mod model;
mod props;
mod space;
mod stage;
mod world;

use glam::{DVec3, Vec3A};

use crate::flight::{Flight, Medium};
use crate::raster::{Camera, Coverage, Framebuffer, Overlay};
use crate::universe::{Locale, Universe};
pub(crate) use chase::{Chase, Viewpoint};
use cockpit::Cockpit;
use hull::Hull;
use landmarks::Landmarks;
use props::Props;
use space::{Asteroids, Backdrop, Dust, Stars};
use stage::Stage;
use world::Worlds;

/// The painter, and what it keeps between frames. All of that is bounded.
pub(crate) struct Scene {
    backdrop: Backdrop,
    stars: Stars,
    worlds: Worlds,
    props: Props,
    landmarks: Landmarks,
    asteroids: Asteroids,
    dust: Dust,
    cockpit: Cockpit,
    hull: Hull,
    /// Whether to leave out what streams past and flickers.
    pub(crate) is_calm: bool,
}

/// Where a frame is seen from.
struct Eye<'a> {
    locale: &'a Locale,
    time: f64,
    position: DVec3,
    camera: Camera,
}

impl Scene {
    pub(crate) fn new(universe: &Universe) -> Self {
        Self {
            backdrop: Backdrop::new(universe),
            stars: Stars::default(),
            worlds: Worlds::default(),
            props: Props::default(),
            landmarks: Landmarks::default(),
            asteroids: Asteroids::default(),
            dust: Dust::default(),
            cockpit: Cockpit::new(),
            hull: Hull::new(),
            is_calm: false,
        }
    }

    /// Draws the view of a `camera` at the viewpoint. `overlay` must be empty, and have its size.
    pub(crate) fn draw(
        &mut self,
        flight: &Flight,
        viewpoint: Viewpoint,
        camera: Camera,
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) {
        let eye = Eye {
            locale: flight.locale(),
            time: flight.time(),
            position: flight.ship.position + viewpoint.offset,
            camera,
        };
        let here = flight.surroundings();
        let medium = Medium::around(&flight.ship, &here);

        let mut stage = Stage::new(&eye, &self.backdrop, self.worlds.in_sight(&eye));
        let mut coverage = Coverage::new(camera);
        let is_outside = viewpoint.offset != DVec3::ZERO;
        if is_outside {
            self.hull.models(flight, &eye).for_each(|part| stage.add_model(part, &mut coverage));
        }
        if viewpoint.is_framed {
            stage.add_model(self.cockpit.model(&camera), &mut coverage);
        }
        stage.draw_bodies(&mut self.worlds, &mut coverage);
        if let Some(world) = stage.nearest_world() {
            for model in self.props.near(world, &camera) {
                stage.add_model(model, &mut coverage);
            }
        }
        for model in self.landmarks.in_sight(&eye, stage.nearest_world()) {
            stage.add_model(model, &mut coverage);
        }
        if let Some(belt) = eye.locale.belt_near(eye.position, eye.time) {
            self.asteroids.draw(&belt, &eye, &mut stage, &mut coverage);
        }
        stage.shade(&coverage, frame);

        self.stars.draw(&eye, frame, overlay);
        if is_outside {
            hull::add_exhaust(flight, &eye, frame);
        }
        if self.is_calm {
            return;
        }
        if let Some(world) = stage.nearest_world() {
            props::draw_plankton(world, &camera, frame, overlay);
        }
        self.dust.draw(&eye, flight.velocity() - here.rest_velocity, &medium, frame, overlay);
        cockpit::add_entry_glow(&eye, flight.velocity() - medium.velocity, &medium, frame);
    }
}

impl Eye<'_> {
    /// The way to a point. The subtraction is done before narrowing, so nothing near ever jitters.
    fn to(&self, point: DVec3) -> Vec3A {
        (point - self.position).as_vec3a()
    }
}

#[cfg(test)]
mod tests;
