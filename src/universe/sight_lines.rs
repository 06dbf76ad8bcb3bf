//! What stands between an eye near the ground and the things around it. Positions are in metres and the world's own axes.

use glam::Vec3A;

use super::{Body, Boulder, Plant, PlantForm, Solid};
use crate::math::simd::LANES;

pub(crate) struct SightLines<'a> {
    body: &'a Body,
    eye: Vec3A,
    pub(crate) plants: Vec<Plant>,
    pub(crate) boulders: Vec<Boulder>,
    blockers: Vec<Blocker>,
}

struct Blocker {
    solid: Solid,
    centre: Vec3A,
    bound_m: f32,
}

impl<'a> SightLines<'a> {
    /// Only the plants and boulders within `range_m` count, but all of the ground does.
    pub(crate) fn around(body: &'a Body, eye: Vec3A, range_m: f32) -> Self {
        const STEM_RADIUS_M: f32 = 0.8;
        let points = |grid: super::ScatterGrid| grid.points(body.radius, eye.normalize(), range_m);
        let mut lines =
            Self { body, eye, plants: Vec::new(), boulders: Vec::new(), blockers: Vec::new() };
        for boulder in Boulder::at(body, &points(Boulder::grid(body))) {
            lines.block([boulder.site.foot; 2], boulder.radius_m);
            lines.boulders.push(boulder);
        }
        let Some(flora) = &body.flora else { return lines };
        for plant in flora.plants_at(body, &points(flora.grid)) {
            let at = |share: f32| plant.site.foot + plant.site.up * (share * plant.height_m);
            let crown_starts = match flora.species[plant.habitat as usize].form {
                PlantForm::Broadleaf | PlantForm::Palm | PlantForm::Mushroom => 0.7,
                _ => 0.25,
            };
            lines.block([at(0.0), at(crown_starts)], STEM_RADIUS_M);
            lines.block([at(crown_starts), at(0.8)], 0.8 * plant.radius_m);
            lines.plants.push(plant);
        }
        lines
    }

    /// Puts a rod with rounded ends in the way.
    pub(crate) fn block(&mut self, ends: [Vec3A; 2], radius_m: f32) {
        self.blockers.push(Blocker {
            solid: Solid::Rod { ends, radii: [radius_m; 2] },
            centre: ends[0].midpoint(ends[1]),
            bound_m: ends[0].distance(ends[1]) / 2.0 + radius_m,
        });
    }

    /// How plainly a thing of this size shows. It is 0 if most of it is hidden, and 1 if nothing is in front of it, beside it
    /// or just behind it. Whatever stands at `centre` is taken to be the thing itself.
    pub(crate) fn clarity(&self, centre: Vec3A, size_m: f32) -> f32 {
        /// Points of the thing, and points around its outline: rightward and upward, in shares of its size.
        const WITHIN: [[f32; 2]; 5] =
            [[0.0, 0.0], [0.0, -0.3], [0.0, 0.3], [-0.3, 0.0], [0.3, 0.0]];
        const AROUND: [[f32; 2]; 6] =
            [[-0.6, -0.1], [0.6, -0.1], [-0.5, 0.3], [0.5, 0.3], [-0.2, 0.2], [0.2, 0.2]];
        /// Clutter matters out to this many times the thing's distance.
        const BACKDROP: f32 = 1.5;
        let (up, (way, range_m)) = (centre.normalize(), (centre - self.eye).normalize_and_length());
        let right = way.cross(up).normalize_or_zero();
        let point = |[x, y]: [f32; 2]| centre + (right * x + right.cross(way) * y) * size_m;
        let is_near_the_line = |blocker: &&Blocker| {
            let is_itself =
                (blocker.centre - centre).reject_from_normalized(up).length() < 0.1 * size_m;
            let offset = blocker.centre - self.eye;
            let along = offset.dot(way);
            !is_itself
                && along > 0.0
                && offset.distance(way * along) < blocker.bound_m + size_m * along / range_m
        };
        let near: Vec<&Blocker> = self.blockers.iter().filter(is_near_the_line).collect();
        let is_blocked = |point: Vec3A, within_m: f32| {
            let ray = (point - self.eye).normalize();
            near.iter().any(|blocker| {
                let along = (blocker.centre - self.eye).dot(ray);
                along < within_m && blocker.solid.gap_to(self.eye + ray * along).distance < 0.0
            })
        };
        if self.is_behind_the_ground(centre) {
            return 0.0;
        }
        let hidden = WITHIN.into_iter().filter(|&at| is_blocked(point(at), range_m)).count()
            + 2 * usize::from(self.is_behind_the_ground(point(WITHIN[1])));
        let cluttered =
            AROUND.into_iter().filter(|&at| is_blocked(point(at), BACKDROP * range_m)).count();
        (1.0 - hidden as f32 / 3.0).max(0.0) * (1.0 - 0.1 * cluttered as f32)
    }

    pub(crate) fn has_sky_behind(&self, point: Vec3A) -> bool {
        const SKYLINE_M: f32 = 900.0;
        !self.is_behind_the_ground(point + (point - self.eye).normalize() * SKYLINE_M)
    }

    /// The sea hides what is on its other side, too.
    fn is_behind_the_ground(&self, point: Vec3A) -> bool {
        let samples: [_; LANES] = std::array::from_fn(|lane| {
            self.eye.lerp(point, (lane as f32 + 0.5) / LANES as f32).as_dvec3()
        });
        let grounds = self.body.ground_radii(samples.map(|sample| sample.normalize()));
        let is_wet = |radius: f64| self.body.kind.has_sea() && radius < self.body.radius;
        samples.iter().zip(grounds).any(|(sample, ground)| {
            sample.length() < ground || is_wet(sample.length()) != is_wet(self.eye.length().into())
        })
    }
}
