//! Beam search for a route: the few cheapest routes so far are each extended in every way, again and again.

use glam::DVec3;

use super::STEPS;
use crate::universe::Rng;

const BEAM_WIDTH: usize = 10;

#[derive(Clone)]
pub(super) struct Route {
    pub(super) points: Vec<DVec3>,
    /// The unit vector of the last step.
    pub(super) heading: DVec3,
    pub(super) cost: f64,
}

/// One way to extend a route.
pub(super) struct Step {
    pub(super) point: DVec3,
    pub(super) heading: DVec3,
    pub(super) cost: f64,
}

impl Route {
    pub(super) fn end(&self) -> DVec3 {
        self.points[self.points.len() - 1]
    }
}

/// `steps_from` lists the ways on from a route. Returns `None` if every route comes to a dead end.
pub(super) fn search(
    start: DVec3,
    heading: DVec3,
    steps: usize,
    steps_from: impl Fn(&Route) -> Vec<Step>,
) -> Option<Route> {
    let mut beam = vec![Route { points: vec![start], heading, cost: 0.0 }];
    for _ in 0..steps {
        let mut options: Vec<(&Route, Step)> = beam
            .iter()
            .flat_map(|route| steps_from(route).into_iter().map(move |step| (route, step)))
            .collect();
        options.sort_by(|a, b| (a.0.cost + a.1.cost).total_cmp(&(b.0.cost + b.1.cost)));
        let mut next: Vec<Route> = Vec::new();
        for (route, Step { point, heading, cost }) in options {
            // Routes that end alike would crowd out the one that avoids a later dead end.
            let spacing = point.distance(route.end()) / 4.0;
            let is_alike = |other: &Route| {
                other.end().distance(point) < spacing && other.heading.distance(heading) < 0.1
            };
            if next.len() < BEAM_WIDTH && !next.iter().any(is_alike) {
                next.push(Route {
                    points: [&route.points[..], &[point]].concat(),
                    heading,
                    cost: route.cost + cost,
                });
            }
        }
        beam = next;
    }
    beam.into_iter().next()
}

/// The turn that each step should have where the ground leaves a choice, from -1 to 1. It makes bends to one side
/// and then the other. The route starts and ends straight.
pub(super) fn weave(rng: &mut Rng) -> Vec<f64> {
    const STRAIGHT_STEPS: usize = 8;
    let (mut turns, mut side) = (vec![0.0; STRAIGHT_STEPS], rng.pick(&[-1.0, 1.0]));
    while turns.len() < STEPS {
        turns.extend(std::iter::repeat_n(side * rng.pick(&[0.5, 1.0, 1.0]), 7 + rng.below(9)));
        turns.extend(std::iter::repeat_n(0.0, 1 + rng.below(4)));
        side = -side;
    }
    turns[STEPS - STRAIGHT_STEPS..].fill(0.0);
    turns
}
