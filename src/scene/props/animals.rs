//! Draws the flocks, herds and schools that `wildlife` moves.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::animal_shapes;
use super::figure::Figure;
use super::prop_list::PropList;
use super::site_cache::SiteCache;
use crate::raster::{Rgb, luma};
use crate::scene::cache::Cache;
use crate::scene::hue::from_hue;
use crate::scene::world::{WorldPalette, night};
use crate::scene::{ShipPose, View};
use crate::universe::{Address, Animal, CellHash, Locomotion, MAX_RELIEF, ScatterPoint, Site};
use crate::wildlife::{AnimalPose, Disturbance, Habits};

/// A stride or a stroke is drawn in this many poses.
const POSES: f32 = 16.0;

#[derive(Default)]
pub(super) struct Animals {
    species: Cache<Address, Arc<[Animal]>, 2>,
    /// The homes of each species of a world, in order.
    homes: Vec<SiteCache<Site>>,
    /// The key is the seed of a species, a pose and a level of detail.
    figures: Cache<(u32, u8, usize), Figure, 200>,
}

impl Animals {
    pub(super) fn add_to(&mut self, list: &mut PropList, view: &View, ships: &[ShipPose]) {
        let (globe, body) = (list.globe, list.globe.body);
        let species = self.species.get_or_insert_with(body.address, || {
            Animal::all_of(view.neighbourhood.universe(), body).into()
        });
        let ships: Vec<Vec3A> = ships
            .iter()
            .map(|ship| globe.to_local * view.offset_to(ship.position) + globe.eye / globe.metre)
            .collect();
        let quiet_ship = view.quiet_ship.filter(|ship| ship.world == body.address);
        let disturbance = Disturbance { time: view.time, ships: &ships, quiet_ship };
        self.homes.resize_with(species.len(), SiteCache::default);
        for (index, animal) in species.iter().enumerate().filter(|(_, animal)| {
            (animal.locomotion == Locomotion::Swims) == globe.is_eye_underwater()
        }) {
            let habits = Habits::of(*animal);
            if list.altitude_m > habits.drawn_within_m + habits.height_m {
                continue;
            }
            // The cache is filled for one range, which must not depend on the ships.
            let range_m = habits.drawn_within_m
                + habits.reach_m(&Disturbance { quiet_ship: None, ..disturbance });
            let find = |points: &[ScatterPoint]| animal.homes_at(body, points);
            let homes = self.homes[index].around_eye(list, animal.grid, range_m, |_| range_m, find);
            let bound_m = 1.5 * habits.reach_m(&disturbance) + animal.length_m;
            let mut members = Vec::new();
            for &home in homes.iter().flat_map(|block| &**block) {
                let centre = habits.centre(&home);
                if list.scale_at(centre, range_m).is_some()
                    && list.detail(centre, bound_m).is_some()
                {
                    members.extend(habits.members(home, &disturbance));
                }
            }
            // Looking up the ground is costly, so animals that would be out of sight at any height are dropped first.
            let (nadir, sight) =
                (globe.eye.normalize(), habits.drawn_within_m * globe.metre / (1.0 - MAX_RELIEF));
            members.retain(|member| member.position.normalize().distance(nadir) < sight);
            let colors = coat(animal, &globe.palette, night(globe));
            for pose in habits.poses(body, &members) {
                self.add_animal(list, (animal, colors), pose, habits.drawn_within_m);
            }
        }
    }

    fn add_animal(
        &mut self,
        list: &mut PropList,
        (animal, coat): (&Animal, [Rgb; 3]),
        pose: AnimalPose,
        range_m: f32,
    ) {
        let AnimalPose { origin, middle, up, forward, .. } = pose;
        let Some(scale) = list.scale_at(origin, range_m) else { return };
        let (length, middle) = (pose.length_m * scale, origin.lerp(middle, scale));
        list.add_shadow(
            [-0.3, 0.3].map(|along| middle + forward * (along * length)),
            [0.2 * length; 2],
        );
        let Some(detail) = list.detail(middle, length) else { return };
        let frame = (pose.stride * POSES) as u8;
        let figure = self.figures.get_or_insert_with((animal.seed, frame, detail), || {
            animal_shapes::pose(animal, f32::from(frame) / POSES, detail)
        });
        let axes = Mat3A::from_cols(up.cross(forward), up, forward) * length;
        list.add(figure.mesh.clone(), figure.material(coat, 0.3), axes, origin);
    }
}

/// The colours of an animal's limbs, trunk and ornaments. It is dark where its backdrop is pale, and pale elsewhere.
pub(super) fn coat(animal: &Animal, palette: &WorldPalette, night: f32) -> [Rgb; 3] {
    const PALE_GROUND: f32 = 0.09;
    /// At night it gives back more light than falls on it.
    const NIGHT_GLOW: f32 = 2.6;
    let ground = &palette.ground;
    let mut hash = CellHash::new(animal.seed, IVec3::ONE);
    let is_dark = match animal.locomotion {
        Locomotion::Walks => luma(ground.wet.midpoint(ground.dry)) > PALE_GROUND,
        Locomotion::Flies => true,
        Locomotion::Swims => false,
    };
    // Blues and greens are lost in water.
    let hue =
        if animal.locomotion == Locomotion::Swims { hash.range(-0.12..0.17) } else { hash.unit() };
    let trunk =
        if is_dark { from_hue(hue, 0.3) * 0.1 } else { from_hue(hue, hash.range(0.3..0.7)) * 0.95 };
    let trunk = trunk.lerp(from_hue(hue, 0.6) * NIGHT_GLOW, night.powi(2));
    [trunk * 0.7, trunk, from_hue(hue + hash.range(0.1..0.6), 0.2)]
}
