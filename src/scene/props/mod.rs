//! The things that stand on a world, live on it, or drift around it. `universe` says where those are that a
//! ship can hit or discover, and this module says how they look.

mod animal_shapes;
mod animals;
mod cloud_towers;
mod figure;
mod land;
mod lumps;
mod plant_shapes;
mod prop_list;
mod ring_ice;
mod sea;
mod site_cache;

use std::sync::Arc;

use super::material::Material;
use super::world::{World, WorldPalette};
use super::{ShipPose, View};
use crate::raster::{Mesh, Rgb};
use crate::universe::Thing;
use animals::Animals;
use land::LandProps;
pub(super) use prop_list::PropList;
use sea::SeaProps;

/// The meshes and the sites that have been used lately.
#[derive(Default)]
pub(super) struct Props {
    land: LandProps,
    sea: SeaProps,
    animals: Animals,
}

impl Props {
    /// The props of a world that may be in the picture, or may cast a shadow into it.
    pub(super) fn in_sight<'a>(
        &mut self,
        world: &'a World,
        view: &View,
        ships: &[ShipPose],
    ) -> PropList<'a> {
        let globe = world.globe();
        let mut list = PropList::new(globe, view.camera);
        if globe.body.is_solid() {
            self.animals.add_to(&mut list, view, ships);
            self.land.add_to(&mut list);
            self.sea.add_to(&mut list);
        } else {
            cloud_towers::add_to(&mut list, world);
        }
        ring_ice::add_to(&mut list, world);
        list
    }
}

/// A species as it looks by day, at a share of its stride, with the colour of most of it.
pub(super) fn specimen(
    species: Thing,
    palette: &WorldPalette,
    phase: f32,
) -> Option<(Arc<Mesh>, Material, Rgb)> {
    const FINEST: usize = 2;
    let (figure, colors) = match species {
        Thing::Animal(animal) => {
            (animal_shapes::pose(&animal, phase, FINEST), animals::coat(&animal, palette, 0.0))
        }
        Thing::Plant(habitat, species) => (
            plant_shapes::grow(&species, FINEST),
            land::plant_colors(species.form, habitat, palette),
        ),
        Thing::Vents(_) | Thing::Peak | Thing::Aurora => return None,
    };
    Some((figure.mesh.clone(), figure.material(colors, 0.3), colors[1]))
}
