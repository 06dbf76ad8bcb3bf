//! The view of each kind of sight. A ship that is put there is safe: in an orbit, or hovering.

use super::viewing::sunward;
use super::{Sight, SightKind, ground_views, is_giant_in_the_open, space_views, wonder_views};
use crate::flight::{Ship, arrival_height, facing};
use crate::universe::{BodyState, Composition, GroundVantage, Neighbourhood, Survey, Thing};

impl Sight {
    /// Returns `None` if it is not worth seeing at this time. `home` is centred on its sector.
    pub(in crate::places) fn view(self, home: &Neighbourhood, time: f64) -> Option<Ship> {
        let world = home.body_state(self.body, time)?;
        let composed =
            |composition, radii| space_views::composed(composition, home, &world, radii, time);
        let surveyed = |is_wanted| of_a_find(is_wanted, home, &world, time);
        match self.kind {
            SightKind::BlackHole | SightKind::Pulsar => composed(
                Composition::OverTheDisc,
                1.0 + 0.95 * arrival_height(world.body) / world.body.radius,
            ),
            SightKind::Wonder(_) => wonder_views::view_of_wonder(home, time),
            SightKind::GiantInTheSky => ground_views::under_the_planet(home, &world, time),
            SightKind::GiantAnimal => surveyed(
                |thing| matches!(thing, Thing::Animal(animal) if is_giant_in_the_open(&animal)),
            ),
            SightKind::Volcano | SightKind::Geysers => {
                surveyed(|thing| matches!(thing, Thing::Vents(_)))
            }
            SightKind::Aurora => surveyed(|thing| matches!(thing, Thing::Aurora)),
            SightKind::Peak => surveyed(|thing| matches!(thing, Thing::Peak)),
            SightKind::Sunrise => ground_views::sunrise(home, &world, time),
            SightKind::Vista => ground_views::vista(home, &world, time),
            SightKind::Reef => ground_views::reef(&world, sunward(home, &world), time),
            SightKind::Rings => space_views::over_rings(home, &world),
            SightKind::RingsEdgeOn => composed(Composition::RingsEdgeOn, 3.2),
            SightKind::Transit => composed(Composition::BeforeItsPlanet, 3.4),
            SightKind::Crescent => composed(Composition::Crescent, 2.3),
            SightKind::Eclipse => composed(Composition::Eclipse, 2.8),
            SightKind::Globe => {
                let view = space_views::high_orbit(home, &world, time);
                (view.score > space_views::GOOD_ORBIT_SCORE || !world.body.kind.has_sea())
                    .then_some(view.ship)
            }
            SightKind::Belt => {
                let belt = home.system_in(self.body.sector)?.belt_within(
                    f64::MAX,
                    world.position,
                    time,
                )?;
                space_views::among_asteroids(&belt, world.position + 1.0)
            }
        }
    }
}

/// Only an aurora is worth seeing at night.
fn of_a_find(
    is_wanted: fn(Thing) -> bool,
    home: &Neighbourhood,
    world: &BodyState,
    time: f64,
) -> Option<Ship> {
    const DAYLIGHT: f64 = 0.15;
    let (survey, rotation) = (Survey::of(home.universe(), world.body)?, world.body.rotation(time));
    let thing = survey.finds.iter().map(|find| find.thing).find(|&thing| is_wanted(thing))?;
    let sun = rotation.inverse() * sunward(home, world);
    let is_aurora = matches!(thing, Thing::Aurora);
    let vantage = survey.vantage(thing, if is_aurora { -sun } else { sun }, sun)?;
    (is_aurora || vantage.eye.normalize().dot(sun) > DAYLIGHT)
        .then(|| hovering_at(vantage, world, time))
}

/// A ship at rest at a vantage point, facing its subject.
pub(crate) fn hovering_at(
    GroundVantage { eye, subject }: GroundVantage,
    world: &BodyState,
    time: f64,
) -> Ship {
    let rotation = world.body.rotation(time);
    let position = world.position + rotation * eye;
    Ship::new(position, world.ground_velocity(position), rotation * facing(subject - eye, eye))
}
