//! Draws the boulders and the land plants that `universe` has placed, and the stones and seedlings between them.

use std::ops::Range;

use glam::{Mat3A, Vec3, Vec3A};

use super::figure::Figure;
use super::prop_list::PropList;
use super::site_cache::SiteCache;
use super::{lumps, plant_shapes};
use crate::math::upright_axes;
use crate::raster::{Rgb, rgb};
use crate::scene::cache::Cache;
use crate::scene::material::Material;
use crate::scene::world::WorldPalette;
use crate::universe::{
    Boulder, CellHash, Flora, Habitat, Plant, PlantForm, PlantSpecies, ScatterGrid, ScatterPoint,
    Site,
};

#[derive(Default)]
pub(super) struct LandProps {
    boulders: SiteCache<Boulder>,
    ground_cover: SiteCache<Site>,
    /// Each plant has its own range.
    plants: SiteCache<(Plant, f32)>,
    /// The key is the seed of a species. There is a figure for each level of detail.
    figures: Cache<u32, [Figure; 3], 6>,
}

impl LandProps {
    pub(super) fn add_to(&mut self, list: &mut PropList) {
        self.add_boulders(list);
        if !list.globe.is_eye_underwater() {
            self.add_ground_cover(list);
        }
        if let Some(flora) =
            list.globe.body.flora.as_ref().filter(|_| !list.globe.is_eye_underwater())
        {
            self.add_plants(list, flora);
        }
    }

    fn add_boulders(&mut self, list: &mut PropList) {
        const RANGE_M: f32 = 180.0;
        const SQUASH: Vec3 = Vec3::new(1.0, 0.75, 1.0);
        let (globe, range_m) = (list.globe, RANGE_M * list.range_factor());
        let material = rock(list);
        let boulders = self.boulders.around_eye(
            list,
            Boulder::grid(globe.body),
            range_m,
            |_| range_m,
            |points| Boulder::at(globe.body, points),
        );
        for &Boulder { mut site, radius_m } in boulders.iter().flat_map(|block| &**block) {
            let is_hidden_by_sea = site.depth_m > 0.0 && !globe.is_eye_underwater();
            let Some(scale) = list.scale_at(site.foot, range_m).filter(|_| !is_hidden_by_sea)
            else {
                continue;
            };
            let radius = radius_m * scale;
            let centre = site.foot + site.up * (Boulder::LIFT * radius);
            list.add_shadow([centre; 2], [SQUASH.y * radius; 2]);
            if let Some(detail) = list.detail(centre, 1.5 * radius) {
                let axes =
                    upright_axes(site.up, site.hash.unit()) * Mat3A::from_diagonal(SQUASH * radius);
                list.add(lumps::rock(detail, &mut site.hash), material, axes, centre);
            }
        }
    }

    /// They are too small to be solid, and show a low pilot how near the ground is.
    fn add_ground_cover(&mut self, list: &mut PropList) {
        const RANGE_M: f32 = 30.0;
        const SEEDLING_HEIGHTS_M: Range<f32> = 0.5..1.0;
        const STONE_RADII_M: Range<f32> = 0.2..0.45;
        let (body, colors) = (list.globe.body, &list.globe.palette.ground);
        if list.altitude_m > RANGE_M {
            return;
        }
        let grid = ScatterGrid { seed: body.scatter_seed.wrapping_add(7), cell_m: 7.0 };
        let find = |points: &[ScatterPoint]| {
            body.sites(points).into_iter().filter(|site| site.is_dry(body)).collect()
        };
        let sites = self.ground_cover.around_eye(list, grid, RANGE_M, |_| RANGE_M, find);
        for mut site in sites.iter().flat_map(|block| &**block).copied() {
            let Some(scale) = list.scale_at(site.foot, RANGE_M) else { continue };
            let Some(detail) = list.detail(site.foot, SEEDLING_HEIGHTS_M.end) else { continue };
            let axes = upright_axes(site.up, site.hash.unit()) * scale;
            let is_fertile = |flora: &&Flora| {
                site.ground.height < flora.tree_line() && site.hash.unit() < 0.7 * flora.lushness
            };
            match body.flora.as_ref().filter(is_fertile) {
                Some(flora) => {
                    let figure = &self.figures_of(flora.species[1])[detail.min(1)];
                    let material = figure.material(
                        [colors.foliage[1] * 0.5, colors.foliage[1], colors.blossom],
                        0.0,
                    );
                    list.add(
                        figure.mesh.clone(),
                        material,
                        axes * site.hash.range(SEEDLING_HEIGHTS_M),
                        site.foot,
                    );
                }
                None => list.add(
                    lumps::rock(0, &mut site.hash),
                    rock(list),
                    axes * site.hash.range(STONE_RADII_M),
                    site.foot,
                ),
            }
        }
    }

    fn figures_of(&mut self, species: PlantSpecies) -> [Figure; 3] {
        self.figures.get_or_insert_with(species.seed, || {
            [0, 1, 2].map(|detail| plant_shapes::grow(&species, detail))
        })
    }

    /// Every plant is drawn near the eye. Further out a thinner and thinner share of them is, over ground that
    /// has taken on their colour.
    fn add_plants(&mut self, list: &mut PropList, flora: &Flora) {
        const ALL_WITHIN_M: f32 = 150.0;
        const MAX_RANGE_M: f32 = 520.0;
        const BRIGHTNESS: Range<f32> = 0.7..1.35;
        let (globe, all_within_m) = (list.globe, ALL_WITHIN_M * list.range_factor());
        let range_of = |up: Vec3A| {
            (all_within_m / CellHash::new(0, (up * 1e6).as_ivec3()).unit().sqrt()).min(MAX_RANGE_M)
        };
        let find = |points: &[ScatterPoint]| {
            flora
                .plants_at(globe.body, points)
                .into_iter()
                .map(|plant| (plant, range_of(plant.site.up)))
                .collect()
        };
        let plants =
            self.plants.around_eye(list, flora.grid, MAX_RANGE_M, |point| range_of(point.up), find);
        if plants.is_empty() {
            return;
        }
        let figures = flora.species.map(|species| self.figures_of(species));
        for &(Plant { mut site, habitat, height_m, radius_m }, range_m) in
            plants.iter().flat_map(|block| &**block)
        {
            let Some(scale) = list.scale_at(site.foot, range_m) else { continue };
            let (form, height, radius) =
                (flora.species[habitat as usize].form, height_m * scale, radius_m * scale);
            let look = FormLook::of(form);
            let at = |share: f32| site.foot + site.up * (height * share);
            list.add_shadow(
                look.crown_heights.map(at),
                look.crown_radii.map(|share| share * radius),
            );
            let Some(detail) = list.detail(at(0.5), 0.7 * height) else { continue };
            let figure = &figures[habitat as usize][detail];
            let [stem, leaves, blossom] = plant_colors(form, habitat, &globe.palette);
            let material =
                figure.material([stem, leaves * site.hash.range(BRIGHTNESS), blossom], look.glow);
            list.add(
                figure.mesh.clone(),
                material,
                upright_axes(site.up, site.hash.unit()) * height,
                site.foot,
            );
        }
    }
}

/// The colours of a plant's stem, leaves and blossom.
pub(super) fn plant_colors(form: PlantForm, habitat: Habitat, palette: &WorldPalette) -> [Rgb; 3] {
    let colors = &palette.ground;
    [
        FormLook::of(form).stem.lerp(colors.cliff, 0.3),
        colors.foliage[habitat as usize],
        colors.blossom,
    ]
}

fn rock(list: &PropList) -> Material {
    let colors = &list.globe.palette.ground;
    Material::Mottled {
        base: colors.cliff,
        spots: colors.cliff.lerp(colors.upland, 0.6) * 1.4,
        scale: 1.0,
    }
}

/// What differs between forms of plant, apart from the mesh.
struct FormLook {
    /// The rod that casts its shadow, in shares of the plant's height and radius.
    crown_heights: [f32; 2],
    crown_radii: [f32; 2],
    stem: Rgb,
    glow: f32,
}

impl FormLook {
    fn of(form: PlantForm) -> Self {
        let tree = Self {
            crown_heights: [0.68, 0.74],
            crown_radii: [0.8, 0.8],
            stem: rgb(0x604430),
            glow: 0.0,
        };
        let column = Self { crown_heights: [0.1, 0.85], crown_radii: [0.45, 0.4], ..tree };
        match form {
            PlantForm::Broadleaf | PlantForm::Pagoda => tree,
            PlantForm::Conifer => {
                Self { crown_heights: [0.35, 0.95], crown_radii: [0.9, 0.1], ..tree }
            }
            PlantForm::Palm => Self {
                crown_heights: [0.85, 0.88],
                crown_radii: [0.6, 0.6],
                stem: rgb(0xa08860),
                ..tree
            },
            PlantForm::Mushroom => Self { stem: rgb(0xe0d8c0), glow: 0.16, ..tree },
            PlantForm::Cactus => column,
            PlantForm::Lantern | PlantForm::Tendril => Self { glow: 0.55, ..column },
            PlantForm::Crystal => Self { glow: 0.25, ..column },
        }
    }
}
