//! What there is to see from a landing site. All vectors are unit vectors in the world's own axes.

use glam::{DQuat, DVec3};

use crate::flight::{Flight, HULL_RADIUS};
use crate::math::simd::{F32x16, LANES, Vec3x16};
use crate::universe::{
    Animal, Body, BodyState, Locomotion, Neighbourhood, ScatterGrid, SightLines, Vents, Wonder,
};

/// Something to land in front of.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub(super) up: DVec3,
    height_m: f64,
    /// How far from it to land.
    pub(super) distance_m: f64,
    /// How much it adds to a site's score.
    pub(super) interest: f64,
}

impl Sight {
    /// How plainly it shows from a ship that stands at a spot, from 0 to 1.
    pub(super) fn clarity_from(&self, spot: DVec3, body: &Body) -> f64 {
        let at = |up: DVec3, height_m: f64| (up * (body.ground_radius(up) + height_m)).as_vec3a();
        let lines =
            SightLines::around(body, at(spot, HULL_RADIUS), self.distance_m.min(80.0) as f32);
        lines.clarity(at(self.up, self.height_m / 2.0), self.height_m as f32).into()
    }
}

/// The way from a moon to its planet. Unlike the rest of this file's vectors, it is in the sector's axes.
pub(super) fn planet_of(moon: &BodyState, flight: &Flight) -> Option<DVec3> {
    let planet = moon.body.address.parent().filter(|_| moon.body.address.is_moon())?;
    (flight.neighbourhood().body_state(planet, flight.time())?.position - moon.position)
        .try_normalize()
}

/// The herds, giants, vents, plants and landmark within `range_m` of a spot.
pub(super) fn sights_near(
    neighbourhood: &Neighbourhood,
    body: &Body,
    spot: DVec3,
    range_m: f64,
) -> Vec<Sight> {
    let universe = neighbourhood.universe();
    let points = |grid: ScatterGrid| grid.points(body.radius, spot.as_vec3a(), range_m as f32);
    let mut sights = Vec::new();
    for animal in Animal::all_of(universe, body) {
        let (distance_m, height_m, interest) = match (animal.locomotion, animal.is_giant) {
            (Locomotion::Swims, _) => continue,
            (Locomotion::Walks, false) => (48.0, 7.0, 4.0),
            (Locomotion::Flies, false) => (90.0, 50.0, 1.0),
            (_, true) => (190.0, 50.0, 4.0),
        };
        let homes = animal.homes_at(body, &points(animal.grid));
        sights.extend(homes.iter().map(|home| Sight {
            up: home.up.as_dvec3(),
            height_m,
            distance_m,
            interest,
        }));
    }
    if let Some(vents) = Vents::of(universe, body) {
        let (sites, distance_m) =
            (vents.sites_at(body, &points(vents.grid)), 1.5 * f64::from(vents.plume_height_m()));
        sights.extend(sites.iter().map(|site| Sight {
            up: site.up.as_dvec3(),
            height_m: distance_m / 2.0,
            distance_m,
            interest: 2.5,
        }));
    }
    if let Some(flora) = &body.flora {
        /// Plants are so many that only a few of the nearest are tried.
        const RANGE_M: f32 = 70.0;
        const MAX_COUNT: usize = 3;
        let plants =
            flora.plants_at(body, &flora.grid.points(body.radius, spot.as_vec3a(), RANGE_M));
        sights.extend(plants.iter().take(MAX_COUNT).map(|plant| {
            let height_m = f64::from(plant.height_m);
            Sight {
                up: plant.site.up.as_dvec3(),
                height_m,
                distance_m: 3.0 * height_m,
                interest: 1.2,
            }
        }));
    }
    if let Some(Wonder::Standing(world, landmark)) =
        neighbourhood.system_in(body.address.sector).and_then(|placed| placed.system.wonder)
    {
        let up = landmark.base.normalize();
        let is_near = world == body.address && up.distance(spot) * body.radius < range_m;
        sights.extend(is_near.then_some(Sight {
            up,
            height_m: landmark.size,
            distance_m: 2.0 * landmark.size,
            interest: 5.5,
        }));
    }
    sights
}

/// Scores the landscape that a ship on the ground at `spot` has `ahead` of it: a shore, woods and far peaks are
/// good, and a slope or trees that block the view are bad.
pub(super) fn landscape_score(body: &Body, spot: DVec3, ahead: DVec3) -> f64 {
    /// The ground is sampled here, and then along three bearings at each of these ranges.
    const RANGES_M: [f64; 5] = [18.0, 45.0, 110.0, 240.0, 480.0];
    const BEARINGS: [f64; 3] = [-0.35, 0.0, 0.35];
    const NEAR_M: f64 = 50.0;
    const EYE_HEIGHT_M: f64 = 3.0;
    /// A far skyline scores more up to this tangent of its elevation.
    const BEST_RISE: f64 = 0.25;
    const PEAK_WEIGHT: f64 = 5.0;
    const BLOCKING_PENALTY: f64 = 9.0;
    const SHORE_WEIGHT: f64 = 4.0;
    const WOODS_WEIGHT: f64 = 2.0;
    const THICKET_PENALTY: f64 = 2.5;
    let Some(terrain) = &body.terrain else { return 0.0 };
    let range_of =
        |lane: usize| if lane == 0 { 0.0 } else { RANGES_M[(lane - 1) / BEARINGS.len()] };
    let ups = Vec3x16::gather(|lane| {
        let way = DQuat::from_axis_angle(spot, BEARINGS[lane % BEARINGS.len()]) * ahead;
        (spot + way * (range_of(lane) / body.radius)).normalize().as_vec3a()
    });
    let ground = terrain.ground(&ups, F32x16::ZERO);
    let woods = body.flora.as_ref().map_or(F32x16::ZERO, |flora| {
        let [forest, lowland, highland] = flora.cover(&ups, &ground);
        (forest + lowland + highland) * flora.lushness
    });
    let height_m = |lane: usize| f64::from(ground.height.lane(lane)) * body.radius;
    let (mut near_rise, mut far_rise, mut water, mut near_woods, mut far_woods) =
        (0.0_f64, 0.0_f64, 0.0_f64, 0.0_f64, 0.0_f64);
    for lane in 1..LANES {
        let range = range_of(lane);
        let rise =
            (height_m(lane) - height_m(0) - EYE_HEIGHT_M) / range - range / (2.0 * body.radius);
        let (highest, thickest) = if range < NEAR_M {
            (&mut near_rise, &mut near_woods)
        } else {
            (&mut far_rise, &mut far_woods)
        };
        (*highest, *thickest) = (highest.max(rise), thickest.max(woods.lane(lane).into()));
        water += f64::from(body.kind.is_flooded() && height_m(lane) < 1.0) / LANES as f64;
    }
    PEAK_WEIGHT * far_rise.min(BEST_RISE) - BLOCKING_PENALTY * near_rise
        + SHORE_WEIGHT * water.min(0.3)
        + WOODS_WEIGHT * far_woods.min(0.5)
        - THICKET_PENALTY * near_woods
}
