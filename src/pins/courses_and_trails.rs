//! Pins race courses and trails, on which players keep times and progress.

use std::sync::Arc;

use super::cases::check_recorded_cases;
use crate::places::Place;
use crate::universe::{Neighbourhood, Universe};

/// Each case is a seed and a place.
#[test]
fn pinned_courses() {
    check_recorded_cases("courses.txt", |case| {
        let (seed, place) = case.split_once(' ').unwrap();
        let flight = place.parse::<Place>().unwrap().start(seed.parse().unwrap()).unwrap();
        let course = &flight.race().unwrap().course;
        let gates = course
            .gates
            .iter()
            .map(|gate| format!("{:.2} facing {:.3}\n", gate.centre, gate.normal));
        format!(
            "{} from {:.2}, with gates of {} m\n{}",
            course.id,
            course.route[0],
            course.gate_radius,
            String::from_iter(gates)
        )
    });
}

/// Each case is a seed.
#[test]
fn pinned_trails() {
    check_recorded_cases("trails.txt", |seed| {
        let universe = Arc::new(Universe::new(seed.parse().unwrap()));
        let steps = universe.trail().steps.iter().map(|step| {
            let home = Neighbourhood::single_sector(Arc::clone(&universe), step.site.sector());
            format!(
                "{:?} at {} {:.1}\n",
                step.site.challenge,
                step.site.body,
                step.site.position(&home, 0.0).unwrap()
            )
        });
        steps.collect()
    });
}
