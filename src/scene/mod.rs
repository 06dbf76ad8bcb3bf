//! Draws a view of the universe, and the ships in it, into a framebuffer.
//!
//! A picture depends only on the [`View`] and the list of [`ShipPose`]s that [`Scene::draw`] is
//! given. Drawing fills caches, but changes nothing that a later picture depends on.

mod cache;
mod color_gradient;
mod draw_list;
mod gates;
mod hue;
mod landmarks;
mod lighting;
mod material;
mod model;
mod particles;
mod piece_meshes;
mod portrait;
mod props;
mod ramp;
mod ship;
mod signal_sites;
mod space;
mod stations;
mod view;
mod world;

use crate::flight::Flight;
use crate::raster::{Framebuffer, Overlay};
use crate::universe::{ShownSite, Universe};
use crate::wildlife::QuietShip;
use draw_list::DrawList;
use gates::Gates;
use landmarks::Landmarks;
pub(crate) use portrait::Portrait;
use props::Props;
use ship::{Cockpit, Hull};
pub(crate) use ship::{Livery, ShipPose};
use space::{Asteroids, BeltHaze, DeepSky, Galaxy, StarChances, Starfield};
use stations::Stations;
pub(crate) use view::{Detail, View};
use world::{ShadowMap, Worlds};

/// What a picture shows besides one flight and its universe.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    /// The paint of the flight's own ship.
    pub(crate) livery: Livery,
    pub(crate) ships: Vec<ShipPose>,
    pub(crate) sites: Vec<ShownSite>,
    pub(crate) quiet_ship: Option<QuietShip>,
    /// The direction of a star that is to be picked out from the rest.
    pub(crate) noted_star: Option<glam::DVec3>,
}

impl Extras {
    /// Every ship of the picture, starting with the flight's own.
    pub(crate) fn ships_with(&self, flight: &Flight) -> Vec<ShipPose> {
        [&[ShipPose::of(flight).painted(self.livery)], &self.ships[..]].concat()
    }
}

/// The renderer for one universe. It holds meshes and caches, all of bounded size.
pub(crate) struct Scene {
    galaxy: Galaxy,
    star_chances: StarChances,
    starfield: Starfield,
    worlds: Worlds,
    props: Props,
    prop_shadows: ShadowMap,
    landmarks: Landmarks,
    landmark_shadow: ShadowMap,
    stations: Stations,
    gates: Gates,
    asteroids: Asteroids,
    cockpit: Cockpit,
    hull: Hull,
}

impl Scene {
    pub(crate) fn new(universe: &Universe) -> Self {
        Self {
            galaxy: Galaxy::new(universe),
            star_chances: StarChances::default(),
            starfield: Starfield::default(),
            worlds: Worlds::default(),
            props: Props::default(),
            prop_shadows: ShadowMap::default(),
            landmarks: Landmarks::default(),
            landmark_shadow: ShadowMap::default(),
            stations: Stations::new(),
            gates: Gates::new(),
            asteroids: Asteroids::default(),
            cockpit: Cockpit::new(),
            hull: Hull::new(),
        }
    }

    /// Draws one picture. `overlay` must be empty and already have its size.
    ///
    /// `ships` lists every ship, including the one that the view belongs to. The hull and exhaust
    /// of a ship that the eye is inside are left out.
    pub(crate) fn draw(
        &mut self,
        view: &View,
        ships: &[ShipPose],
        frame: &mut Framebuffer,
        overlay: &mut Overlay,
    ) {
        // List every surface, roughly from near to far so that hidden ones are skipped.
        let deep_sky = DeepSky::new(view, &mut self.star_chances);
        let mut list =
            DrawList::new(view, &self.galaxy, deep_sky, self.worlds.in_sight(view, ships));
        for (index, ship) in ships.iter().enumerate().filter(|(_, ship)| ship.is_hull_visible(view))
        {
            self.hull
                .models(ship, view)
                .into_iter()
                .for_each(|part| list.add_ship_part(part, Some(index)));
        }
        if view.has_cockpit {
            let ship = ships.iter().position(|ship| ship.contains_eye(view));
            list.add_ship_part(self.cockpit.model(&view.camera), ship);
        }
        list.add_suns_and_worlds();
        if let Some(world) = list.nearest_world() {
            let map = (view.detail == Detail::Full).then_some(&mut self.prop_shadows);
            let (models, prop_shadows) = self.props.in_sight(world, view, ships).finish(map);
            let shadows =
                [prop_shadows, landmarks::shadow(view, world.globe(), &mut self.landmark_shadow)];
            shadows.into_iter().flatten().for_each(|map| list.add_shadows(map));
            models.into_iter().for_each(|model| list.add_model(model));
        }
        for model in self.landmarks.in_sight(view, list.nearest_globe()) {
            list.add_model(model);
        }
        self.stations
            .in_sight(view)
            .into_iter()
            .chain(self.gates.in_sight(view))
            .for_each(|model| list.add_model(model));
        if let Some(belt) = space::belt_in_sight(view) {
            list.set_belt_haze(BeltHaze::new(&belt, view, list.sunlight()));
            self.asteroids.draw(&belt, view, &mut list);
        }

        frame.exposure_stops = list.nearest_globe().map_or(0.0, world::exposure_stops);
        list.draw(frame);

        // Add what glows or is finer than a pixel. These test the shaded frame for occlusion.
        if let Some(world) = list.nearest_world() {
            if view.detail == Detail::Full {
                world.draw_reflections(&view.camera, frame);
            }
            particles::draw(world, view, ships, frame, overlay);
        }
        self.starfield.draw(view, list.remnant(), frame, overlay);
        stations::draw_distant(view, frame, overlay);
        signal_sites::draw(view, frame, overlay);
        for ship in ships.iter().filter(|ship| ship.is_hull_visible(view)) {
            match ship.wreck {
                Some(wreck) => {
                    particles::draw_wreck(ship, wreck, list.nearest_world(), view, frame, overlay)
                }
                None => ship::draw_exhaust(ship, view, frame),
            }
        }
        if view.is_motion_reduced {
            return;
        }
        space::draw_dust(view, frame, overlay);
        ship::draw_entry_glow(view, frame);
    }
}

#[cfg(test)]
mod tests;
