//! Judges whether a ship has reached a signal's source in the right way, and has the words for each way.

use super::{Entry, EntryKind};
use crate::flight::{Flight, Status};
use crate::places::ShareCode;
use crate::universe::{PortId, Rite, SignalSource, Trail};

/// A beacon answers a ship that lands this near.
const BEACON_RANGE_M: f64 = 90.0;
/// The reef answers a ship this near to its heart, which is a little before its signal reads 100%.
const HEART_RANGE_M: f64 = 25.0;

/// Whether the ship is doing, at this moment, what a source answers to.
pub(crate) fn is_performing(source: &SignalSource, flight: &Flight) -> bool {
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
    match source.rite {
        _ if matches!(flight.status(), Status::Crashed(..)) => false,
        Rite::LandAtBeacon | Rite::LandOnLoneWorld => is_landed && range < BEACON_RANGE_M,
        Rite::LandOnMonolith => {
            is_landed && local().is_some_and(|at| at.y > 0.95 && at.with_y(0.0).length() < 0.3)
        }
        Rite::ThreadArch => local().is_some_and(|at| {
            at.x.abs() < 0.35 && (-0.3..0.78).contains(&at.y) && at.z.abs() < 0.05
        }),
        Rite::DockWithDerelict => {
            flight.status() == Status::Docked(PortId::Derelict(source.sector()))
        }
        Rite::DiveToHeartByNight => range < HEART_RANGE_M && is_night(flight),
        Rite::LandUnderTree => {
            is_landed && local().is_some_and(|at| at.y < 0.25 && at.with_y(0.0).length() < 0.6)
        }
        Rite::GrazeTwinSun => world.height_of(ship) < 2.0 * world.body.radius,
    }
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
pub(crate) fn instructions(rite: Rite) -> &'static str {
    match rite {
        Rite::LandAtBeacon | Rite::LandOnLoneWorld => "Land beside the light.",
        Rite::LandOnMonolith => "Hover over the slab, and sink until you stand on its top.",
        Rite::ThreadArch => "Fly under the larger span.",
        Rite::DockWithDerelict => "Dock at the green ring on its bow.",
        Rite::DiveToHeartByNight => "Dive to the light, and stay there until it is night.",
        Rite::LandUnderTree => "Land on the ground, under its branches.",
        Rite::GrazeTwinSun => "Fly to within two radii of the smaller sun.",
    }
}

/// What a wonder that is not on the trail does.
pub(crate) fn answer(rite: Rite) -> &'static str {
    match rite {
        Rite::LandAtBeacon | Rite::LandOnLoneWorld => {
            "Somebody left a lamp here, for a world that has never had a morning."
        }
        Rite::LandOnMonolith => "The slab hums under you, and points at the sky.",
        Rite::ThreadArch => "The crystals ring as you pass, and go on ringing.",
        Rite::DockWithDerelict => "The old ship wakes, and runs its lights from bow to stern.",
        Rite::DiveToHeartByNight => "The reef answers your lamp with all of its own.",
        Rite::LandUnderTree => "The tree lets its lanterns go.",
        Rite::GrazeTwinSun => "The signal is the two suns, singing a little out of tune.",
    }
}

/// The entry for a source that has answered, as this step of the trail if it is one.
pub(crate) fn entry(
    source: &SignalSource,
    step: Option<usize>,
    words: &str,
    flight: &Flight,
) -> Entry {
    Entry {
        kind: if step.is_some() { EntryKind::Trail } else { EntryKind::Woken },
        body: None,
        name: source.rite.title().into(),
        category: step
            .map_or("woken".into(), |step| format!("signal {} of {}", step + 1, Trail::LENGTH)),
        facts: words.into(),
        spot: ShareCode::of(flight),
    }
}
