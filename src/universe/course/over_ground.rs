//! Routes that follow the ground: along the floors of canyons and through passes, or over a reef.

use glam::{DQuat, DVec3};

use super::route_search::{Route, Step, search, weave};
use super::{STEPS, STEPS_PER_GATE};
use crate::math::simd::LANES;
use crate::universe::{Body, Rng};

/// The measures of one kind of course, in metres.
#[derive(Clone, Copy)]
pub(super) struct Style {
    step: f64,
    /// The tightest turn.
    turn_radius: f64,
    /// The least height over the ground. On land it clears the tallest tree.
    clearance: f64,
    gate_radius: f64,
    /// The steepest climb or descent from one gate to the next.
    max_gradient: f64,
    /// For a course under the sea, the depth of the bed that it seeks.
    depth: Option<f64>,
}

pub(super) const CANYON: Style = Style {
    step: 40.0,
    turn_radius: 330.0,
    clearance: 31.0,
    gate_radius: 25.0,
    max_gradient: 0.17,
    depth: None,
};
pub(super) const REEF: Style = Style {
    step: 8.0,
    turn_radius: 66.0,
    clearance: 7.5,
    gate_radius: 5.5,
    depth: Some(24.0),
    ..CANYON
};
const GORGE: Style = Style { turn_radius: 450.0, max_gradient: 0.3, ..CANYON };

/// The turns that a step may make, as shares of the tightest.
const TURNS: [f64; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];
/// The ground is sampled this many steps to each side, to find the walls of a valley.
const WALL_STEPS: f64 = 2.5;

struct Planner<'a> {
    style: &'a Style,
    body: &'a Body,
    /// The unit vector to the sun at time zero.
    sun: DVec3,
    weave: Vec<f64>,
}

/// Returns the route and the radius of its gates.
pub(super) fn route(style: &Style, body: &Body, rng: &mut Rng) -> Option<(Vec<DVec3>, f64)> {
    const SPOTS: usize = 300;
    const SEARCHES: usize = 5;
    let planner = Planner::new(style, body, rng)?;
    let starts = planner.starts(SPOTS, rng);
    let mut routes: Vec<Route> = starts
        .iter()
        .take(SEARCHES)
        .filter_map(|start| {
            search(start.point, start.heading, STEPS, |route| planner.steps_from(route))
        })
        .collect();
    routes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    routes
        .iter()
        .find_map(|route| planner.raised(&route.points))
        .map(|route| (route, style.gate_radius))
}

/// Many starts are tried for a short way, and those between the highest walls are taken on to the finish. Returns `None`
/// if no route starts between walls, as on most worlds.
pub(super) fn gorge_route(body: &Body, rng: &mut Rng) -> Option<(Vec<DVec3>, f64)> {
    const SPOTS: usize = 2000;
    const OPENINGS: usize = 80;
    const SEARCHES: usize = 6;
    const MIN_WALL_SLOPE: f64 = 0.2;
    let planner = Planner::new(&GORGE, body, rng)?;
    let try_from = |start: &Step, steps| {
        search(start.point, start.heading, steps, |route| planner.steps_from(route))
    };
    let walls_of_opening = |start: &Step| {
        let points = try_from(start, STEPS_PER_GATE)?.points;
        let floor =
            |point: &DVec3| planner.floor(body.ground_radius(point.normalize()) - body.radius);
        let height = points.iter().map(floor).fold(f64::MIN, f64::max) + GORGE.clearance;
        let raised =
            Vec::from_iter(points.iter().map(|point| point.normalize() * (body.radius + height)));
        Some(wall_slope(&raised, body)).filter(|&slope| slope > MIN_WALL_SLOPE)
    };
    let starts = planner.starts(SPOTS, rng);
    let mut openings = Vec::from_iter(
        starts.iter().take(OPENINGS).filter_map(|start| Some((walls_of_opening(start)?, start))),
    );
    openings.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut routes = openings
        .iter()
        .take(SEARCHES)
        .filter_map(|(_, start)| planner.raised(&try_from(start, STEPS)?.points));
    let route =
        routes.find(|route| wall_slope(&route[..=STEPS_PER_GATE], body) > MIN_WALL_SLOPE)?;
    Some((route, GORGE.gate_radius))
}

/// The mean slope from a route up to the top of the lower of its two walls. It is negative where one side is open.
fn wall_slope(route: &[DVec3], body: &Body) -> f64 {
    const SPACING_M: f64 = 40.0;
    let distance = |lane: usize| (lane % (LANES / 2) + 1) as f64 * SPACING_M;
    let slopes = route.windows(2).map(|step| {
        let aside = (step[1] - step[0]).cross(step[0]).normalize();
        let side = |lane: usize| if lane < LANES / 2 { aside } else { -aside };
        let grounds = body.ground_radii(std::array::from_fn(|lane| {
            (step[0] + side(lane) * distance(lane)).normalize()
        }));
        let steepest = |lanes: std::ops::Range<usize>| {
            lanes
                .map(|lane| (grounds[lane] - step[0].length()) / distance(lane))
                .fold(f64::MIN, f64::max)
        };
        steepest(0..LANES / 2).min(steepest(LANES / 2..LANES))
    });
    slopes.sum::<f64>() / (route.len() - 1) as f64
}

impl<'a> Planner<'a> {
    fn new(style: &'a Style, body: &'a Body, rng: &mut Rng) -> Option<Self> {
        Some(Self { style, body, sun: body.sun_at_start()?, weave: weave(rng) })
    }

    /// A step straight ahead from each of so many spots in daylight, with the cheapest first.
    fn starts(&self, spots: usize, rng: &mut Rng) -> Vec<Step> {
        let mut starts: Vec<Step> = (0..spots)
            .flat_map(|_| {
                let up = (self.sun + rng.direction() * 0.8).normalize();
                let start = Route {
                    points: vec![up * self.body.radius],
                    heading: up.cross(rng.direction()).normalize(),
                    cost: 0.0,
                };
                self.steps_from(&start).into_iter().nth(TURNS.len() / 2)
            })
            .collect();
        starts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        starts
    }

    /// The points of a route lie at sea level until it is raised.
    fn steps_from(&self, route: &Route) -> Vec<Step> {
        /// Costs are in steps of height. These weigh a turn against the weave, the dark, and coming back.
        const WEAVE_COST: f64 = 0.5;
        const DUSK_SINE: f64 = 0.35;
        const DUSK_COST: f64 = 30.0;
        const REVISIT_COST: f64 = 4.0;
        let (Style { step, turn_radius, .. }, radius) = (*self.style, self.body.radius);
        let (up, number) = (route.end().normalize(), route.points.len() - 1);
        let moves = TURNS.map(|turn| {
            let way = DQuat::from_axis_angle(up, turn * step / turn_radius) * route.heading;
            let next = (up + way * (step / radius)).normalize();
            (next, way.reject_from_normalized(next).normalize())
        });
        // Each move has three lanes, for its floor and its two walls. The last lane is the ground here.
        let grounds = self.body.ground_radii(std::array::from_fn(|lane| {
            let side = [0.0, -WALL_STEPS, WALL_STEPS][lane % 3] * step / radius;
            moves
                .get(lane / 3)
                .map_or(up, |&(next, way)| (next + next.cross(way) * side).normalize())
        }));
        let heights = grounds.map(|ground| ground - radius);
        let earlier = &route.points[..number.saturating_sub(2 * STEPS_PER_GATE)];
        let steps = moves.iter().zip(TURNS).zip(heights.chunks(3)).map(
            |((&(next, heading), turn), sample)| {
                let point = next * radius;
                let is_revisit = earlier
                    .iter()
                    .step_by(3)
                    .any(|other| other.distance_squared(point) < 16.0 * step * step);
                let cost = self.ground_cost(heights[LANES - 1], sample[0], [sample[1], sample[2]])
                    + WEAVE_COST * (turn - self.weave[number]).abs()
                    + DUSK_COST * (DUSK_SINE - next.dot(self.sun)).max(0.0)
                    + REVISIT_COST * f64::from(is_revisit);
                Step { point, heading, cost }
            },
        );
        steps.collect()
    }

    /// A floor between high walls is cheap, and a steep one is dear. Heights are in metres over sea level.
    fn ground_cost(&self, here: f64, floor: f64, walls: [f64; 2]) -> f64 {
        const STEEPNESS_COST: f64 = 4.0;
        const OPEN_WATER_COST: f64 = 0.25;
        const SHALLOWS_COST: f64 = 12.0;
        const MAX_WALL_STEPS: f64 = 1.5;
        let Style { step, depth, clearance, gate_radius, max_gradient, .. } = *self.style;
        let surface = |height: f64| self.floor(height) / step;
        let rises = walls.map(|wall| (surface(wall) - surface(floor)).min(MAX_WALL_STEPS));
        let valley = rises[0].min(rises[1]) + (rises[0] + rises[1]) / 2.0;
        let steepness =
            STEEPNESS_COST * ((surface(floor) - surface(here)).abs() - max_gradient).max(0.0);
        steepness - valley
            + match depth {
                Some(depth) => {
                    ((floor + depth).abs() / 2.0
                        + SHALLOWS_COST * (floor + clearance + 2.0 * gate_radius).max(0.0))
                        / step
                }
                None => OPEN_WATER_COST * f64::from(self.floor(floor) > floor),
            }
    }

    /// The height of what a ship must stay above, over ground of this height.
    fn floor(&self, ground: f64) -> f64 {
        if self.style.depth.is_none() && self.body.kind.has_sea() {
            ground.max(0.0)
        } else {
            ground
        }
    }

    /// Lifts a route so that both it and the straight line from each gate to the next clear the ground. Returns
    /// `None` if that takes a course out of the sea.
    fn raised(&self, points: &[DVec3]) -> Option<Vec<DVec3>> {
        let (Style { step, clearance, gate_radius, depth, .. }, radius) =
            (*self.style, self.body.radius);
        let share_of = |index: usize| {
            (index / STEPS_PER_GATE, (index % STEPS_PER_GATE) as f64 / STEPS_PER_GATE as f64)
        };
        let least_height = |index: usize| {
            let ((gate, share), ahead) = (share_of(index), points[index + 1] - points[index]);
            let on_chord =
                points[gate * STEPS_PER_GATE].lerp(points[(gate + 1) * STEPS_PER_GATE], share);
            let aside = ahead.cross(points[index]).normalize() * gate_radius / 2.0;
            let grounds = self.body.ground_radii(std::array::from_fn(|lane| {
                let base = if lane < LANES / 2 { points[index] } else { on_chord };
                (base
                    + ahead * ((lane % 4) as f64 / 4.0)
                    + aside * if lane / 4 % 2 == 0 { 1.0 } else { -1.0 })
                .normalize()
            }));
            self.floor(grounds.into_iter().fold(0.0, f64::max) - radius) + clearance
        };
        let least: Vec<f64> = (0..STEPS).map(least_height).collect();
        let mut gates: Vec<f64> =
            (0..=STEPS).step_by(STEPS_PER_GATE).map(|index| least[index.min(STEPS - 1)]).collect();
        for (index, height) in least.iter().enumerate() {
            let (gate, share) = share_of(index);
            let lift = (height - gates[gate] - (gates[gate + 1] - gates[gate]) * share).max(0.0);
            gates[gate..=gate + 1].iter_mut().for_each(|end| *end += lift);
        }
        let max_change = self.style.max_gradient * step * STEPS_PER_GATE as f64;
        let height_at = |gate: usize| {
            let lifts = gates
                .iter()
                .enumerate()
                .map(|(other, height)| height - max_change * other.abs_diff(gate) as f64);
            lifts.fold(f64::MIN, f64::max)
        };
        let heights = (0..=STEPS)
            .map(share_of)
            .map(|(gate, share)| height_at(gate) + (height_at(gate + 1) - height_at(gate)) * share);
        let route: Vec<DVec3> = points
            .iter()
            .zip(heights)
            .map(|(point, height)| point.normalize() * (radius + height))
            .collect();
        route
            .iter()
            .all(|point| depth.is_none() || point.length() < radius - gate_radius)
            .then_some(route)
    }
}
