//! Moves flocks, herds and schools. Each group circles its home, and its members give way to ships. A pose is a
//! function of the time and of where the ships are.

use std::sync::Arc;

use glam::{IVec3, Mat3A, Vec3A};

use super::animal_shapes;
use super::figure::{Figure, GOLDEN_TURN, compass};
use super::prop_list::{PropList, upright_axes};
use super::site_cache::SiteCache;
use crate::math::smoothstep;
use crate::raster::Rgb;
use crate::scene::cache::Cache;
use crate::scene::hue::from_hue;
use crate::scene::{ShipPose, View};
use crate::universe::{Address, Animal, CellHash, Locomotion, MAX_RELIEF, ScatterPoint, Site};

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

/// How the groups of one species move. Lengths are in metres.
struct Habits {
    /// The radius of the circle that a group follows, and the time that it takes.
    roam_m: f32,
    lap_s: f32,
    /// How far the members are from the middle of their group.
    scatter_m: f32,
    /// The height that they keep over the ground or the sea.
    height_m: f32,
    stride_s: f32,
    /// They give way to a ship that is nearer than this.
    wary_m: f32,
    seen_within_m: f32,
}

/// One animal, before the ground under it is known.
struct Member {
    /// Metres from the world's centre.
    position: Vec3A,
    heading: Vec3A,
    /// From 0 for a calm animal, to 1 for one that is fleeing.
    alarm: f32,
    hash: CellHash,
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
        self.homes.resize_with(species.len(), SiteCache::default);
        for (index, animal) in species.iter().enumerate().filter(|(_, animal)| {
            (animal.locomotion == Locomotion::Swims) == globe.is_eye_underwater()
        }) {
            let habits = Habits::of(animal);
            if list.altitude_m > habits.seen_within_m + habits.height_m {
                continue;
            }
            let reach_m = habits.roam_m + 2.0 * habits.scatter_m + habits.wary_m;
            let range_m = habits.seen_within_m + reach_m;
            let find = |points: &[ScatterPoint]| animal.homes_at(body, points);
            let homes = self.homes[index].around_eye(list, animal.grid, range_m, |_| range_m, find);
            let mut members = Vec::new();
            for &home in homes.iter().flat_map(|block| &**block) {
                let centre = home.foot + home.up * habits.lift_m(animal, &home);
                if list.scale_at(centre, range_m).is_some()
                    && list.detail(centre, 1.5 * reach_m + animal.length_m).is_some()
                {
                    members.extend(habits.members(
                        animal,
                        home,
                        centre,
                        globe.phase(habits.lap_s),
                        &ships,
                    ));
                }
            }
            // Looking up the ground is costly, so animals that would be out of sight at any height are dropped first.
            let (nadir, sight) =
                (globe.eye.normalize(), habits.seen_within_m * globe.metre / (1.0 - MAX_RELIEF));
            members.retain(|member| member.position.normalize().distance(nadir) < sight);
            self.add_members(list, animal, &habits, &members);
        }
    }

    fn add_members(
        &mut self,
        list: &mut PropList,
        animal: &Animal,
        habits: &Habits,
        members: &[Member],
    ) {
        const SIZES: std::ops::Range<f32> = 0.7..1.1;
        /// An alarmed animal takes this many strides in the time of a calm one's.
        const FLEEING_PACE: f32 = 3.0;
        /// A flyer keeps this share of its usual height over any hill in its way.
        const MIN_HEIGHT: f32 = 0.5;
        let (globe, colors) = (list.globe, coat(animal));
        let points: Vec<_> = members
            .iter()
            .map(|member| ScatterPoint { up: member.position.normalize(), hash: member.hash })
            .collect();
        for (member, mut site) in members.iter().zip(globe.body.sites(&points)) {
            let height_m = (member.position - site.foot).dot(site.up);
            let height_m = match animal.locomotion {
                Locomotion::Walks => site.depth_m.max(0.0),
                Locomotion::Flies => {
                    height_m.max(site.depth_m.max(0.0) + MIN_HEIGHT * habits.height_m)
                }
                Locomotion::Swims => {
                    height_m.max(0.5 * animal.length_m).min(site.depth_m - 0.3 * animal.length_m)
                }
            };
            let position = site.foot + site.up * height_m;
            let Some(scale) = list.scale_at(position, habits.seen_within_m) else { continue };
            let length = animal.length_m * site.hash.range(SIZES) * scale;
            let forward = member
                .heading
                .reject_from_normalized(site.up)
                .normalize_or(site.up.any_orthonormal_vector());
            let middle = position
                + site.up * if animal.locomotion == Locomotion::Walks { 0.5 * length } else { 0.0 };
            list.add_shadow(
                [-0.3, 0.3].map(|along| middle + forward * (along * length)),
                [0.2 * length; 2],
            );
            let Some(detail) = list.detail(middle, length) else { continue };

            let pace = if member.alarm > 0.25 { FLEEING_PACE } else { 1.0 };
            let pose =
                ((globe.phase(habits.stride_s) * pace + site.hash.unit()).fract() * POSES) as u8;
            let figure = self.figures.get_or_insert_with((animal.seed, pose, detail), || {
                animal_shapes::pose(animal, f32::from(pose) / POSES, detail)
            });
            let axes = Mat3A::from_cols(site.up.cross(forward), site.up, forward) * length;
            list.add(figure.mesh.clone(), figure.material(colors, 0.3), axes, position);
        }
    }
}

impl Habits {
    fn of(animal: &Animal) -> Self {
        let length = animal.length_m;
        // Larger animals move faster, but take longer over each stride.
        let (roam_m, speed, height_m, stride_s, wary_m, seen_within_m) =
            match (animal.locomotion, animal.is_giant) {
                (Locomotion::Flies, false) => (55.0, 13.0, 34.0, 0.9, 45.0, 380.0),
                (Locomotion::Flies, true) => (170.0, 10.0, 95.0, 6.0, 130.0, 1500.0),
                (Locomotion::Walks, false) => (18.0, 1.6, 0.0, 2.2, 32.0, 340.0),
                (Locomotion::Walks, true) => (60.0, 3.5, 0.0, 7.0, 90.0, 1200.0),
                (Locomotion::Swims, false) => {
                    (5.0 + length, 2.0, 4.0 + 0.6 * length, 0.5 + 0.3 * length, 8.0, 52.0)
                }
                (Locomotion::Swims, true) => (30.0, 2.6, 10.0, 5.0, 26.0, 130.0),
            };
        let scatter_m = 0.85 * length * (animal.group_size as f32 - 1.0).sqrt();
        Self {
            roam_m,
            lap_s: std::f32::consts::TAU * roam_m / speed,
            scatter_m,
            height_m,
            stride_s,
            wary_m,
            seen_within_m,
        }
    }

    /// The height of a group over the ground at its home.
    fn lift_m(&self, animal: &Animal, home: &Site) -> f32 {
        self.height_m
            + if animal.locomotion == Locomotion::Flies { home.depth_m.max(0.0) } else { 0.0 }
    }

    /// The members of the group that circles `centre`, at the share `lap` of its way round.
    fn members(
        &self,
        animal: &Animal,
        mut home: Site,
        centre: Vec3A,
        lap: f32,
        ships: &[Vec3A],
    ) -> Vec<Member> {
        /// Each member weaves about its place in the group, this many times in a lap.
        const WEAVES: f32 = 3.0;
        let mut axes = upright_axes(home.up, home.hash.unit());
        axes.z_axis *= if home.hash.unit() < 0.5 { 1.0 } else { -1.0 };
        let member = |index: usize| {
            let mut hash = CellHash::new(home.hash.bits() as u32, IVec3::ZERO);
            let place = compass(index as f32 * GOLDEN_TURN)
                * (index as f32 / animal.group_size as f32).sqrt()
                + Vec3A::Y * hash.range(-0.35..0.35);
            let weave = compass(lap * WEAVES + hash.unit());
            let mut position = centre
                + axes
                    * (compass(lap) * self.roam_m
                        + place * self.scatter_m
                        + weave * (0.15 * self.scatter_m));
            let (mut heading, mut alarm) = (axes * (compass(lap + 0.25) + weave * 0.2), 0.0_f32);
            for &ship in ships {
                // This moves every animal outward, and keeps their order, so that none passes through another.
                let (away, nearness) = (
                    (position - ship).reject_from_normalized(home.up),
                    smoothstep(1.5 * self.wary_m, 0.0, position.distance(ship)),
                );
                position +=
                    away / (away.length() + 0.1 * self.wary_m) * (0.75 * self.wary_m * nearness);
                heading = heading.lerp(away.normalize_or_zero(), (2.5 * nearness).min(1.0));
                alarm = alarm.max(nearness);
            }
            Member { position, heading, alarm, hash }
        };
        (0..animal.group_size).map(member).collect()
    }
}

/// The colours of an animal's limbs, trunk and ornaments. It is either dark or pale, so that it shows up.
fn coat(animal: &Animal) -> [Rgb; 3] {
    let mut hash = CellHash::new(animal.seed, IVec3::ONE);
    let (hue, is_dark) = (hash.unit(), hash.unit() < 0.4 && animal.length_m > 2.0);
    let trunk = if is_dark {
        from_hue(hue, 0.45) * 0.09
    } else {
        from_hue(hue, hash.range(0.35..0.85)) * 0.85
    };
    [trunk * 0.55, trunk, from_hue(hue + hash.range(0.1..0.6), 0.2)]
}
