//! Judges whether a ship has met the challenge of a signal's source, and has the words for each challenge.

use glam::DVec3;

use crate::flight::{Flight, Status};
use crate::universe::{Challenge, PortId, SignalSource};

/// A beacon answers a ship that lands this near.
const BEACON_RANGE_M: f64 = 90.0;
/// The reef answers a ship this near to its heart, which is a little before its signal reads 100%.
pub(crate) const HEART_RANGE_M: f64 = 25.0;

/// Whether the ship is doing, at this moment, what a source answers to.
pub(crate) fn is_met(source: &SignalSource, flight: &Flight) -> bool {
    let (neighbourhood, ship, time) = (flight.neighbourhood(), flight.ship.position, flight.time());
    let Some(world) =
        flight.surroundings().reference.filter(|world| world.body.address == source.body)
    else {
        return false;
    };
    let range =
        source.position(neighbourhood, time).map_or(f64::MAX, |position| position.distance(ship));
    let is_landed = matches!(flight.status(), Status::Landed(_));
    // The ship's place by the landmark, in the landmark's own axes and sizes.
    let local = || {
        neighbourhood
            .landmark(source.sector(), time)
            .map(|landmark| landmark.axes.inverse() * (ship - landmark.base) / landmark.size)
    };
    match source.challenge {
        _ if matches!(flight.status(), Status::Crashed(..)) => false,
        Challenge::LandAtBeacon | Challenge::LandOnLoneWorld => is_landed && range < BEACON_RANGE_M,
        Challenge::LandOnMonolith => {
            is_landed && local().is_some_and(|at| at.y > 0.95 && at.with_y(0.0).length() < 0.3)
        }
        Challenge::ThreadArch => local().is_some_and(|at| {
            at.x.abs() < 0.35 && (-0.3..0.78).contains(&at.y) && at.z.abs() < 0.05
        }),
        Challenge::DockWithDerelict => {
            flight.status() == Status::Docked(PortId::Derelict(source.sector()))
        }
        Challenge::DiveToHeartByNight => range < HEART_RANGE_M && is_night(flight),
        Challenge::LandUnderTree => {
            is_landed && local().is_some_and(|at| is_in_shade(at, source, flight))
        }
        Challenge::GrazeTwinSun => world.height_of(ship) < 2.0 * world.body.radius,
    }
}

/// Whether a point is under the great tree's crown, or in the shadow that it casts. `at` is in the tree's own axes and sizes.
fn is_in_shade(at: DVec3, tree: &SignalSource, flight: &Flight) -> bool {
    const CROWN: DVec3 = DVec3::new(0.0, 0.7, 0.0);
    const CROWN_RADIUS: f64 = 0.85;
    const LONGEST_SHADOW: f64 = 4.0;
    let neighbourhood = flight.neighbourhood();
    let sun = neighbourhood
        .landmark(tree.sector(), flight.time())
        .zip(neighbourhood.system_in(tree.sector()));
    let sun = sun.map(|(landmark, placed)| {
        landmark.axes.inverse() * (placed.centre - landmark.base).normalize()
    });
    let lies_under = |light: DVec3| {
        light.y > 0.0
            && (0.0..LONGEST_SHADOW).contains(&(CROWN - at).dot(light))
            && (CROWN - at).cross(light).length() < CROWN_RADIUS
    };
    [DVec3::Y].into_iter().chain(sun).any(lies_under)
}

/// Whether the sun is below the horizontal where the ship is.
pub(crate) fn is_night(flight: &Flight) -> bool {
    let Some(world) = flight.surroundings().reference else { return true };
    let system = flight.neighbourhood().system_in(world.body.address.sector);
    system.is_none_or(|placed| {
        (placed.centre - world.position).dot(flight.ship.position - world.position) <= 0.0
    })
}

/// Says outright what to do, for a pilot who has asked for help.
pub(crate) fn instructions(challenge: Challenge) -> &'static str {
    match challenge {
        Challenge::LandAtBeacon | Challenge::LandOnLoneWorld => "Land beside the light.",
        Challenge::LandOnMonolith => "Hover over the slab, and sink until you stand on its top.",
        Challenge::ThreadArch => "Fly under the larger span.",
        Challenge::DockWithDerelict => "Dock at the green ring on its bow.",
        Challenge::DiveToHeartByNight => "Dive to the light, and stay there until it is night.",
        Challenge::LandUnderTree => "Land on the ground, under its branches.",
        Challenge::GrazeTwinSun => "Fly to within two radii of the smaller sun.",
    }
}

/// What a wonder that is not on the trail does.
pub(crate) fn answer(challenge: Challenge) -> &'static str {
    match challenge {
        Challenge::LandAtBeacon | Challenge::LandOnLoneWorld => {
            "Somebody left a lamp here, for a world that has never had a morning."
        }
        Challenge::LandOnMonolith => "The slab hums under you, and points at the sky.",
        Challenge::ThreadArch => "The crystals ring as you pass, and go on ringing.",
        Challenge::DockWithDerelict => "The old ship wakes, and runs its lights from bow to stern.",
        Challenge::DiveToHeartByNight => "The reef answers your lamp with all of its own.",
        Challenge::LandUnderTree => "The tree lets its lanterns go.",
        Challenge::GrazeTwinSun => "The signal is the two suns, singing a little out of tune.",
    }
}
