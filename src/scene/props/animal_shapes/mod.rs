//! Builds the body of an animal from the seed of its species, at one moment of its stride or stroke. A body is
//! about one unit long, with its nose along +Z. A walker stands on the origin, and the others are centred on it.

mod flyers_and_swimmers;
mod walkers;

use glam::{IVec3, Vec3A};

use super::figure::{Figure, FigureBuilder};
use crate::math::compass;
use crate::universe::{Animal, CellHash, Locomotion};

/// Each of its methods builds one body plan, and returns how far and which way the spine bends.
struct Anatomy {
    figure: FigureBuilder,
    hash: CellHash,
    phase: f32,
}

type BodyPlan = fn(&mut Anatomy) -> Vec3A;

fn body_plans(locomotion: Locomotion) -> [BodyPlan; 5] {
    match locomotion {
        Locomotion::Walks => {
            [Anatomy::browser, Anatomy::bull, Anatomy::hopper, Anatomy::crawler, Anatomy::strider]
        }
        Locomotion::Flies => {
            [Anatomy::bird, Anatomy::darter, Anatomy::ray, Anatomy::jelly, Anatomy::serpent]
        }
        Locomotion::Swims => {
            [Anatomy::fish, Anatomy::turtle, Anatomy::ray, Anatomy::jelly, Anatomy::serpent]
        }
    }
}

/// `phase` is the share of a stride or a stroke that has passed.
pub(super) fn pose(animal: &Animal, phase: f32, detail: usize) -> Figure {
    let mut hash = CellHash::new(animal.seed, IVec3::ZERO);
    // A school is said to be of fish.
    let plans = if animal.is_schooling() {
        &body_plans(animal.locomotion)[..1]
    } else {
        &body_plans(animal.locomotion)[..]
    };
    let plan = plans[(hash.unit() * plans.len() as f32) as usize];
    build(plan, Anatomy { figure: FigureBuilder::new(detail), hash, phase })
}

fn build(plan: BodyPlan, mut anatomy: Anatomy) -> Figure {
    let (flex, phase) = (plan(&mut anatomy), anatomy.phase);
    // A wave runs down the spine, and grows towards the tail.
    anatomy
        .figure
        .finish(true, |point| point + flex * ((0.5 - point.z) * compass(phase + 0.7 * point.z).x))
}

/// Left and right, as signs of X.
const SIDES: [f32; 2] = [-1.0, 1.0];

/// A point in the plane that divides them.
const fn at(y: f32, z: f32) -> Vec3A {
    Vec3A::new(0.0, y, z)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// The squares of a coarse grid that a body covers, as seen from the side and a little above.
    fn silhouette(plan: BodyPlan, seed: u32, phase: f32) -> HashSet<[i32; 2]> {
        let mesh = build(
            plan,
            Anatomy {
                figure: FigureBuilder::new(2),
                hash: CellHash::new(seed, IVec3::ZERO),
                phase,
            },
        )
        .mesh;
        let mut squares = HashSet::new();
        for [a, b, c] in
            mesh.faces.iter().map(|face| face.map(|corner| mesh.points()[usize::from(corner)]))
        {
            for (along, across) in (0..=8)
                .flat_map(|along| (0..=8 - along).map(move |across| (along as f32, across as f32)))
            {
                let point = a + ((b - a) * along + (c - a) * across) / 8.0;
                squares.insert(
                    [point.z, point.y + 0.35 * point.x]
                        .map(|length| (length * 14.0).floor() as i32),
                );
            }
        }
        squares
    }

    fn overlap(a: &HashSet<[i32; 2]>, b: &HashSet<[i32; 2]>) -> f32 {
        a.intersection(b).count() as f32 / a.union(b).count() as f32
    }

    #[test]
    fn the_plans_of_each_way_of_moving_differ_in_silhouette_and_all_move() {
        for locomotion in [Locomotion::Walks, Locomotion::Flies, Locomotion::Swims] {
            for seed in 0..4 {
                let shapes = body_plans(locomotion)
                    .map(|plan| [0.0, 0.25, 0.5].map(|phase| silhouette(plan, seed, phase)));
                for (index, [shape, later @ ..]) in shapes.iter().enumerate() {
                    assert!(
                        later.iter().any(|later| overlap(shape, later) < 0.93),
                        "{locomotion:?} {index} is stiff"
                    );
                    assert!(
                        shapes[..index].iter().all(|other| overlap(shape, &other[0]) < 0.6),
                        "{locomotion:?} {index}, seed {seed}"
                    );
                }
            }
        }
    }
}
