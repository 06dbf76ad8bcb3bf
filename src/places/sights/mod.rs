//! What is worth seeing in a sector, how rare that is, and from where and when to see it.
//!
//! Listing the sights is cheap. Finding the view of one is not, so that is done only for those that are wanted.

pub(super) mod ground_views;
mod itinerary;
mod ranking;
pub(super) mod space_views;
mod viewing;
mod views;
mod wonder_views;
mod words;

use std::sync::Arc;

use super::ShareCode;
use crate::flight::{Flight, Ship, TICKS_PER_SECOND, Target, cruise_seconds};
use crate::universe::{
    Address, Animal, Body, BodyKind, Climate, Locomotion, Neighbourhood, System, Universe,
    VentKind, Vents, WonderKind,
};
pub(crate) use itinerary::Itinerary;
pub(crate) use ranking::best_near;
pub(super) use viewing::{SEARCH_RADIUS, best, sunward};
pub(crate) use views::hovering_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sight {
    pub(crate) kind: SightKind,
    /// The body that it is, or is on. For a wonder or a belt, this is the first body of its system.
    pub(crate) body: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SightKind {
    BlackHole,
    Pulsar,
    Wonder(WonderKind),
    GiantInTheSky,
    GiantAnimal,
    Volcano,
    Geysers,
    Aurora,
    Peak,
    Sunrise,
    Vista,
    Reef,
    Rings,
    RingsEdgeOn,
    Transit,
    Crescent,
    Eclipse,
    Globe,
    Belt,
}

impl SightKind {
    /// Each kind's name, which `paledot find` takes and prints, and about how many sectors there are for each example of it.
    pub(crate) const ALL: [(&str, Self, f64); 25] = [
        ("black-hole", Self::BlackHole, 2500.0),
        ("pulsar", Self::Pulsar, 2500.0),
        ("twin-suns", Self::Wonder(WonderKind::TwinSuns), 4000.0),
        ("lone-world", Self::Wonder(WonderKind::LoneWorld), 480.0),
        ("glowing-reef", Self::Wonder(WonderKind::GlowingReef), 300.0),
        ("derelict", Self::Wonder(WonderKind::Derelict), 330.0),
        ("monolith", Self::Wonder(WonderKind::Monolith), 290.0),
        ("arch", Self::Wonder(WonderKind::Arch), 250.0),
        ("great-tree", Self::Wonder(WonderKind::GreatTree), 220.0),
        ("giant-in-the-sky", Self::GiantInTheSky, 7.4),
        ("giant-animal", Self::GiantAnimal, 2.6),
        ("volcano", Self::Volcano, 3.6),
        ("geysers", Self::Geysers, 2.0),
        ("aurora", Self::Aurora, 3.5),
        ("peak", Self::Peak, 2.0),
        ("sunrise", Self::Sunrise, 2.1),
        ("vista", Self::Vista, 3.8),
        ("reef", Self::Reef, 2.1),
        ("rings", Self::Rings, 7.7),
        ("rings-edge-on", Self::RingsEdgeOn, 7.7),
        ("transit", Self::Transit, 7.4),
        ("crescent", Self::Crescent, 2.1),
        ("eclipse", Self::Eclipse, 5.1),
        ("globe", Self::Globe, 5.3),
        ("belt", Self::Belt, 6.7),
    ];

    pub(crate) fn all() -> [Self; 25] {
        Self::ALL.map(|(_, kind, _)| kind)
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().0
    }

    fn sectors_for_each(self) -> f64 {
        self.row().2
    }

    fn row(self) -> (&'static str, Self, f64) {
        Self::ALL.into_iter().find(|row| row.1 == self).expect("every kind has a row")
    }

    /// Whether a body of a system is a good example of this kind.
    pub(super) fn suits(self, body: &Body, system: &System, universe: &Universe) -> bool {
        use BodyKind::{Desert, GasGiant, Ice, Ocean, Temperate, Toxic};
        let is_primary = body.orbit.is_none();
        let is_planet = |kinds: &[BodyKind]| body.is_planet() && kinds.contains(&body.kind);
        let is_first_moon_of_a_giant = || {
            let planet = body.address.parent().and_then(|planet| system.body(planet));
            body.address.moon == 1 && planet.is_some_and(|planet| planet.kind == GasGiant)
        };
        let has_vents = |kind| {
            body.is_planet() && Vents::of(universe, body).is_some_and(|vents| vents.kind == kind)
        };
        match self {
            Self::BlackHole => body.kind == BodyKind::BlackHole,
            Self::Pulsar => body.kind == BodyKind::Pulsar,
            Self::Wonder(kind) => {
                is_primary && system.wonder.is_some_and(|wonder| wonder.kind() == kind)
            }
            Self::GiantInTheSky | Self::Transit => is_first_moon_of_a_giant(),
            Self::GiantAnimal => {
                !is_primary && Animal::all_of(universe, body).iter().any(is_giant_in_the_open)
            }
            Self::Volcano => has_vents(VentKind::Volcano),
            Self::Geysers => has_vents(VentKind::Geyser),
            Self::Aurora => {
                is_planet(&[Temperate, Ocean, Desert, Ice])
                    && Climate::of(universe, body).has_aurora
            }
            Self::Peak => is_planet(&[Temperate, Ice]),
            Self::Sunrise | Self::Reef | Self::Crescent => is_planet(&[Ocean, Temperate]),
            Self::Vista => is_planet(&[Temperate]),
            Self::Rings | Self::RingsEdgeOn => is_planet(&[GasGiant]) && body.rings.is_some(),
            Self::Eclipse => is_planet(&[Toxic]),
            Self::Globe => is_planet(&[Ocean]) && body.rings.is_none(),
            Self::Belt => is_primary && system.belt.is_some(),
        }
    }
}

fn is_giant_in_the_open(animal: &Animal) -> bool {
    animal.is_giant && animal.locomotion != Locomotion::Swims
}

impl Sight {
    /// The sights of some kinds in a system.
    pub(crate) fn all_in(system: &System, kinds: &[SightKind], universe: &Universe) -> Vec<Self> {
        let of_body = |body: &Body| {
            let kinds = kinds.iter().filter(|kind| kind.suits(body, system, universe));
            Vec::from_iter(kinds.map(|&kind| Self { kind, body: body.address }))
        };
        system.bodies.iter().flat_map(of_body).collect()
    }

    /// The earliest view of it, with its time. Most are there at once, but some need a moon or the sun to come round.
    pub(crate) fn place(self, universe: &Arc<Universe>) -> Option<ShareCode> {
        const STEP_S: u32 = 420;
        const TRIES: u32 = 14;
        let home = self.home(universe);
        (0..TRIES).map(|step| step * STEP_S).find_map(|seconds| {
            let ship = self.view(&home, seconds.into())?;
            let ticks = u64::from(seconds * TICKS_PER_SECOND);
            Some(ShareCode::of(&Flight::at(home.moved_to(home.sector()), ship, ticks, false)))
        })
    }

    /// The spot from which to see it, at about the time when the autopilot would get a flight there.
    pub(crate) fn target(self, flight: &Flight) -> Option<Target> {
        const DESCENT_S: f64 = 70.0;
        let universe = flight.neighbourhood().universe();
        let time =
            flight.time() + cruise_seconds(flight, &Target::body(universe, self.body)?) + DESCENT_S;
        let home = self.home(universe);
        let Ship { position, attitude, .. } = self.view(&home, time)?;
        Some(Target::spot(
            &self.title(&universe.name_of(self.body)),
            &home,
            time,
            position,
            attitude,
        ))
    }

    fn home(self, universe: &Arc<Universe>) -> Neighbourhood {
        Neighbourhood::single_sector(Arc::clone(universe), self.body.sector)
    }
}

#[cfg(test)]
mod tests;
