//! What grows in a living sea, and floats on it: coral, kelp and driftwood. A ship passes through all of it.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3, Vec3A};

use super::figure::{Figure, FigureBuilder, Part};
use super::plant_shapes;
use super::prop_list::PropList;
use super::site_cache::SiteCache;
use crate::math::{compass, upright_axes};
use crate::raster::{Rgb, rgb};
use crate::scene::cache::Cache;
use crate::scene::hue::from_hue;
use crate::scene::material::Material;
use crate::universe::{
    Body, CellHash, PlantForm, PlantSpecies, ScatterGrid, ScatterPoint, Site, sea_habitat,
};

#[derive(Default)]
pub(super) struct SeaProps {
    corals: SiteCache<Site>,
    kelp: SiteCache<Site>,
    driftwood: SiteCache<Site>,
    /// The key is a world's scatter seed.
    reefs: Cache<u32, Arc<Reef>, 2>,
}

/// The species of one world's sea.
struct Reef {
    corals: [Coral; 4],
    kelp: Figure,
    /// The share of the kelp's sites that have any.
    kelp_share: f32,
    log: Figure,
}

struct Coral {
    /// One for each level of detail.
    figures: [Figure; 3],
    colors: [Rgb; 3],
    height_m: f32,
}

impl SeaProps {
    pub(super) fn add_to(&mut self, list: &mut PropList) {
        const CORAL_RANGE_M: f32 = 45.0;
        const KELP_RANGE_M: f32 = 54.0;
        const DRIFTWOOD_RANGE_M: f32 = 135.0;
        const DRIFTWOOD_SHARE: f32 = 0.2;
        const DRIFTWOOD_MIN_DEPTH_M: f32 = 3.0;
        let (globe, body) = (list.globe, list.globe.body);
        if !body.kind.has_life() || !globe.may_have_ground_within(DRIFTWOOD_RANGE_M) {
            return;
        }
        let reef =
            self.reefs.get_or_insert_with(body.scatter_seed, || Arc::new(Reef::generate(body)));
        if globe.is_eye_underwater() {
            let find = |points: &[ScatterPoint]| sea_habitat::corals_at(body, points);
            let corals = self.corals.around_eye(
                list,
                sea_habitat::coral_grid(body),
                CORAL_RANGE_M,
                |_| CORAL_RANGE_M,
                find,
            );
            for &site in corals.iter().flat_map(|block| &**block) {
                reef.add_coral(list, site, CORAL_RANGE_M);
            }
        }
        let mut scatter = |cache: &mut SiteCache<Site>,
                           (salt, cell_m, range_m): (u32, f32, f32),
                           chance: &dyn Fn(&Site) -> f32,
                           add: fn(&Reef, &mut PropList, Site, f32)| {
            let grid = ScatterGrid { seed: body.scatter_seed.wrapping_add(salt), cell_m };
            let sites = cache.around_eye(
                list,
                grid,
                range_m,
                |_| range_m,
                |points| {
                    let mut sites = body.sites(points);
                    sites.retain_mut(|site| site.hash.unit() < chance(site));
                    sites
                },
            );
            sites
                .iter()
                .flat_map(|block| &**block)
                .for_each(|&site| add(&reef, list, site, range_m));
        };
        if globe.is_eye_underwater() {
            let kelp = |site: &Site| {
                reef.kelp_share * sea_habitat::kelp_density(site.depth_m, &site.ground)
            };
            scatter(&mut self.kelp, (4, 9.0, KELP_RANGE_M), &kelp, Reef::add_kelp);
        }
        let driftwood =
            |site: &Site| if site.depth_m > DRIFTWOOD_MIN_DEPTH_M { DRIFTWOOD_SHARE } else { 0.0 };
        scatter(&mut self.driftwood, (6, 45.0, DRIFTWOOD_RANGE_M), &driftwood, Reef::add_driftwood);
    }
}

impl Reef {
    fn generate(body: &Body) -> Self {
        /// Corals keep to the warm half of the colour wheel, which shows up against the water.
        const HUES: Range<f32> = -0.16..0.14;
        const HUE_STEP: Range<f32> = 0.02..0.09;
        const WHITENESS: Range<f32> = 0.1..0.45;
        let mut hash = CellHash::new(body.scatter_seed, IVec3::ONE);
        let (hue, hue_step, whiteness) =
            (hash.range(HUES), hash.range(HUE_STEP), hash.range(WHITENESS));
        // Every reef has heads of coral, among three other species.
        let corals =
            [(-1.0, false), (0.0, true), (1.0, false), (2.5, false)].map(|(steps, is_head)| {
                Coral::generate(is_head, hue + steps * hue_step, whiteness, &mut hash)
            });
        let mut log = FigureBuilder::new(2);
        log.tube(
            Part::Limb,
            &[(Vec3A::NEG_Z, 0.0), (Vec3A::NEG_Z, 0.15), (Vec3A::Z, 0.1), (Vec3A::Z, 0.0)],
        );
        log.tube(Part::Limb, &[(Vec3A::ZERO, 0.07), (Vec3A::new(0.1, 0.5, 0.4), 0.0)]);
        Self {
            corals,
            kelp: kelp_figure(&mut hash),
            kelp_share: hash.range(0.0..0.9),
            log: log.finish(true, |point| point),
        }
    }

    fn add_coral(&self, list: &mut PropList, mut site: Site, range_m: f32) {
        /// Each species grows in patches, which follow the grain of the ground.
        const SPECIES_PER_GRAIN: f32 = 2.0;
        const SIZES: Range<f32> = 0.55..1.2;
        const SQUAT: Vec3 = Vec3::new(1.15, 0.8, 1.15);
        const GLOWING_HUES: Range<f32> = 0.35..0.9;
        let Some(scale) = list.scale_at(site.foot, range_m) else { return };
        let species = (SPECIES_PER_GRAIN * site.ground.grain + site.hash.range(0.0..3.0))
            .rem_euclid(4.0) as usize;
        let coral = &self.corals[species % self.corals.len()];
        let height = (coral.height_m * site.hash.range(SIZES)).min(0.7 * site.depth_m) * scale;
        let Some(detail) = list.detail(site.foot + site.up * (0.5 * height), 0.8 * height) else {
            return;
        };
        let (figure, axes) = (
            &coral.figures[detail],
            upright_axes(site.up, site.hash.unit()) * Mat3A::from_diagonal(SQUAT * height),
        );
        let material = if list.globe.has_glowing_reefs {
            Material::GlowingCoral(from_hue(site.hash.range(GLOWING_HUES), 0.2))
        } else {
            figure.material(coral.colors, 0.15)
        };
        list.add(figure.mesh.clone(), material, axes, site.foot);
    }

    fn add_kelp(&self, list: &mut PropList, mut site: Site, range_m: f32) {
        const HEIGHT_M: Range<f32> = 5.0..11.0;
        const MIN_TIP_DEPTH_M: f32 = 1.0;
        const SWAY: f32 = 0.12;
        const SWAY_PERIOD_S: f32 = 7.0;
        let Some(scale) = list.scale_at(site.foot, range_m) else { return };
        let height = site.hash.range(HEIGHT_M).min(site.depth_m - MIN_TIP_DEPTH_M) * scale;
        if list.detail(site.foot + site.up * (0.5 * height), 0.6 * height).is_some() {
            let mut axes = upright_axes(site.up, site.hash.unit());
            axes.y_axis +=
                axes * compass(list.globe.phase(SWAY_PERIOD_S) + site.hash.unit()) * SWAY;
            let color = list.globe.palette.ground.foliage[0].lerp(rgb(0x98b038), 0.35) * 1.5;
            list.add(
                self.kelp.mesh.clone(),
                self.kelp.material([color; 3], 0.0),
                axes * height,
                site.foot,
            );
        }
    }

    fn add_driftwood(&self, list: &mut PropList, mut site: Site, range_m: f32) {
        const WOOD: Material =
            Material::Mottled { base: rgb(0x805830), spots: rgb(0xb89868), scale: 2.0 };
        const HALF_LENGTH_M: f32 = 2.4;
        const BOB_PERIOD_S: f32 = 5.0;
        const BOB: f32 = 0.1;
        let (bob, afloat) = (
            compass(list.globe.phase(BOB_PERIOD_S) + site.hash.unit()) * BOB,
            site.foot + site.up * site.depth_m,
        );
        if let Some(scale) =
            list.scale_at(afloat, range_m).filter(|_| list.detail(afloat, HALF_LENGTH_M).is_some())
        {
            let axes = upright_axes(site.up, site.hash.unit()) * Mat3A::from_rotation_x(bob.x);
            list.add(
                self.log.mesh.clone(),
                WOOD,
                axes * (HALF_LENGTH_M * scale),
                afloat + site.up * bob.z,
            );
        }
    }
}

impl Coral {
    /// Most corals grow by the same plans as land plants do.
    fn generate(is_head: bool, hue: f32, whiteness: f32, hash: &mut CellHash) -> Self {
        use PlantForm::{Broadleaf, Cactus, Crystal, Lantern, Mushroom, Pagoda, Tendril};
        const FORMS: [PlantForm; 7] =
            [Broadleaf, Cactus, Crystal, Lantern, Mushroom, Pagoda, Tendril];
        const HEIGHT_M: Range<f32> = 2.2..4.6;
        const SPREAD: Range<f32> = 0.38..0.6;
        let (plan, height_m) = (hash.bits() as usize % (FORMS.len() + 2), hash.range(HEIGHT_M));
        let (spread, seed) = (hash.range(SPREAD), hash.bits() as u32);
        let figures = [0, 1, 2].map(|detail| match plan.checked_sub(FORMS.len()) {
            _ if is_head => coral_head(detail),
            None => plant_shapes::grow(
                &PlantSpecies { form: FORMS[plan], height_m, spread, seed },
                detail,
            ),
            Some(0) => sea_fan(detail),
            Some(_) => tube_sponge(detail),
        });
        let color = from_hue(hue, whiteness) * 1.2;
        Self { figures, colors: [color * 0.6, color, from_hue(hue + 0.1, 0.55)], height_m }
    }
}

fn sea_fan(detail: usize) -> Figure {
    let mut figure = FigureBuilder::new(detail);
    for lean in [-0.9, -0.45, 0.0, 0.45, 0.9_f32] {
        let way = Vec3A::new(lean.sin(), lean.cos(), 0.15 * lean.abs());
        let across = Vec3A::new(way.y, -way.x, 0.0);
        figure.blade(Part::Body, across, &[(Vec3A::ZERO, 0.02), (way * 0.8, 0.16)]);
        figure.blade(Part::Ornament, across, &[(way * 0.8, 0.16), (way, 0.08)]);
    }
    figure.finish(true, |point| point)
}

fn tube_sponge(detail: usize) -> Figure {
    let mut figure = FigureBuilder::new(detail);
    for (turns, height) in [(0.0, 1.0), (0.3, 0.7), (0.55, 0.5), (0.8, 0.8)] {
        let top = compass(turns) * 0.24 + Vec3A::Y * height;
        figure.trunk(Part::Body, &[(compass(turns) * 0.1 - Vec3A::Y * 0.1, 0.07), (top, 0.13)]);
        figure.lathe(Part::Ornament, top, &[(0.13, 0.0), (0.0, 0.03)]);
    }
    figure.finish(true, |point| point)
}

fn coral_head(detail: usize) -> Figure {
    let mut figure = FigureBuilder::new(detail);
    figure.ball(Part::Body, Vec3A::Y * 0.15, Vec3A::new(0.45, 0.38, 0.45));
    figure.ball(Part::Body, Vec3A::new(0.4, 0.05, 0.2), Vec3A::splat(0.26));
    figure.ball(Part::Ornament, Vec3A::new(-0.3, 0.05, 0.35), Vec3A::splat(0.15));
    figure.finish(true, |point| point)
}

/// Two crossed ribbons, which wind and swell into blades.
fn kelp_figure(hash: &mut CellHash) -> Figure {
    const RIBS: u8 = 8;
    let (mut figure, width, twist) =
        (FigureBuilder::new(1), hash.range(0.035..0.07), hash.range(0.8..2.0));
    let rib = |rib: u8| {
        let along = f32::from(rib) / f32::from(RIBS);
        (
            compass(twist * along) * 0.05 + Vec3A::Y * along,
            if rib % 2 == 1 { width } else { 0.3 * width },
        )
    };
    for across in [Vec3A::X, Vec3A::Z] {
        figure.blade(Part::Body, across, &(0..=RIBS).map(rib).collect::<Vec<_>>());
    }
    figure.finish(true, |point| point)
}
