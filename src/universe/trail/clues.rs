//! Describes a world by what a pilot can see of it, in words that fit no other world of its system.

use crate::universe::{Address, Body, Rng, System};

const ORDINALS: [&str; 8] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

pub(super) fn describe(world: Address, system: &System, rng: &mut Rng) -> String {
    let planet = Address { moon: 0, ..world };
    let mut phrases = phrases_for(planet, system);
    let phrase = phrases.swap_remove(rng.below(phrases.len()));
    match (usize::from(world.moon), moon_count(planet, system)) {
        (0, _) => phrase,
        (_, 1) => format!("the moon of {phrase}"),
        (moon, _) => format!("the {} moon of {phrase}", ORDINALS[moon - 1]),
    }
}

/// From the innermost outward.
pub(super) fn planets(system: &System) -> Vec<&Body> {
    system.bodies.iter().filter(|body| body.is_planet()).collect()
}

fn moon_count(planet: Address, system: &System) -> usize {
    system
        .bodies
        .iter()
        .filter(|body| body.address.is_moon() && body.address.planet == planet.planet)
        .count()
}

/// Counting from the star is the last resort, because it needs no looking.
fn phrases_for(address: Address, system: &System) -> Vec<String> {
    /// The largest and the smallest must stand out by this ratio.
    const MARGIN: f64 = 1.05;
    let planets = planets(system);
    let Some(index) = planets.iter().position(|planet| planet.address == address) else {
        return vec!["the star".into()];
    };
    let planet = planets[index];
    let others = || planets.iter().filter(|other| other.address != address);
    let is_only = |has: &dyn Fn(&Body) -> bool| has(planet) && !others().any(|other| has(other));
    let distance = |body: &Body| body.orbit.as_ref().map_or(0.0, |orbit| orbit.semi_major_axis);
    let is_inside_belt =
        |index: usize| Some(distance(planets.get(index)?) < system.belt.as_ref()?.radius);
    let moons = moon_count(address, system);
    let has_as_many_moons = is_only(&|body| moon_count(body.address, system) == moons);
    let phrases = [
        (is_only(&|body| body.rings.is_some()), "the ringed planet".to_owned()),
        (others().all(|other| planet.radius > MARGIN * other.radius), "the largest planet".into()),
        (others().all(|other| MARGIN * planet.radius < other.radius), "the smallest planet".into()),
        (index == 0, "the planet nearest the star".into()),
        (index + 1 == planets.len(), "the planet furthest from the star".into()),
        (
            is_only(&|body| body.kind == planet.kind),
            format!("the only {} planet", planet.kind.label()),
        ),
        (moons == 2 && has_as_many_moons, "the planet with two moons".into()),
        (
            is_inside_belt(index) == Some(true) && is_inside_belt(index + 1) != Some(true),
            "the planet just inside the belt".into(),
        ),
        (
            is_inside_belt(index) == Some(false)
                && index.checked_sub(1).and_then(is_inside_belt) != Some(false),
            "the planet just outside the belt".into(),
        ),
    ];
    let fitting: Vec<String> =
        phrases.into_iter().filter_map(|(fits, phrase)| fits.then_some(phrase)).collect();
    if fitting.is_empty() {
        vec![format!("the {} planet from the star", ORDINALS[index])]
    } else {
        fitting
    }
}
