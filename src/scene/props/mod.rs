//! Small scenery that stands on the ground or swims in the sea. A ship passes through all of it.

mod creatures;
mod meshes;
mod plankton;
mod rocks_and_plants;
mod scatter;

use super::model::Model;
use super::world::Globe;
use crate::raster::Camera;
use meshes::PropMeshes;
pub(super) use plankton::draw_plankton;
use scatter::{PropSite, ScatterGrid};

#[derive(Default)]
pub(super) struct Props {
    /// These are made when the eye first comes near the ground.
    meshes: Option<PropMeshes>,
}

/// One kind of prop: where it may stand, and how it is built.
struct PropKind {
    grid: ScatterGrid,
    /// Builds the prop at a site, or returns `None` to leave the site empty.
    build: fn(&PropMeshes, &Globe, PropSite) -> Option<Model>,
}

impl Props {
    /// The props on a world that may be in the picture.
    pub(super) fn in_sight(&mut self, globe: &Globe, camera: &Camera) -> Vec<Model> {
        let mut models = Vec::new();
        let Some(terrain) = &globe.body.terrain else { return models };
        let mut scatter = |PropKind { grid, build }: &PropKind| {
            if globe.may_have_ground_within(grid.range_m()) {
                let meshes = self.meshes.get_or_insert_with(PropMeshes::new);
                let sites = grid.sites_in_view(globe, terrain, camera).into_iter();
                models.extend(sites.filter_map(|site| build(meshes, globe, site)));
            }
        };
        scatter(&rocks_and_plants::ROCKS);
        if !globe.is_eye_underwater() {
            scatter(&rocks_and_plants::VEGETATION);
        } else if globe.body.kind.has_life() {
            scatter(&rocks_and_plants::CORAL);
            scatter(&rocks_and_plants::KELP);
            scatter(&creatures::SWIMMERS);
        }
        if globe.body.kind.has_life() {
            scatter(&creatures::DRIFTWOOD);
        }
        models
    }
}
