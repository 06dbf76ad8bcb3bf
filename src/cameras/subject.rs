//! Something that is worth a close look, and where it is at any moment.

use glam::{DVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::flight::Flight;
use crate::universe::{Address, Animal, BodyState, Sector};
use crate::wildlife::{Disturbance, Habits, QuietShip};

/// Tracks store these fields by their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Subject {
    /// It is empty for a thing that has none, such as a geyser.
    pub(crate) name: String,
    pub(crate) kind: String,
    /// The length that is to fill the subject's share of the view.
    pub(super) size_m: f32,
    pub(super) anchor: Anchor,
}

/// Tracks store these variants by their order. Positions are in metres and their world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Anchor {
    Ground {
        world: Address,
        centre: Vec3,
    },
    /// `home` is the unit vector to the home of its group.
    Animal {
        world: Address,
        species: u8,
        home: Vec3,
        member: u8,
    },
    Landmark(Sector),
    /// The station of this planet. A camera may leave the ship for a `vantage`, in metres and the station's axes.
    Station {
        planet: Address,
        vantage: Option<Vec3>,
    },
    World(Address),
    Ship(u64),
}

/// All that decides what can be seen from a ship.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) flight: &'a Flight,
    pub(crate) quiet_ship: Option<QuietShip>,
    pub(crate) other_ships: &'a [OtherShip],
}

pub(crate) struct OtherShip {
    pub(crate) id: u64,
    pub(crate) call_sign: String,
    pub(crate) position: DVec3,
}

impl Subject {
    pub(crate) fn is_ship(&self) -> bool {
        matches!(self.anchor, Anchor::Ship(_))
    }

    pub(super) fn is_same_sort_as(&self, other: &Self) -> bool {
        (&self.name, &self.kind) == (&other.name, &other.kind)
    }

    /// Metres from the ship to its middle. An animal is taken to be where it is at `time`.
    pub(super) fn offset(&self, outlook: Outlook, time: f64) -> Option<DVec3> {
        let flight = outlook.flight;
        let (neighbourhood, now) = (flight.neighbourhood(), flight.time());
        let on_world = |world: BodyState, point: Vec3A| {
            world.position + world.body.rotation(now) * point.as_dvec3()
        };
        let position = match self.anchor {
            Anchor::Ground { world, centre } => {
                on_world(neighbourhood.body_state(world, now)?, centre.into())
            }
            Anchor::Animal { world, species, home, member } => {
                let world = neighbourhood.body_state(world, now)?;
                let animal = *Animal::all_of(neighbourhood.universe(), world.body)
                    .get(usize::from(species))?;
                let homes = animal
                    .homes_at(world.body, &animal.grid.points(world.body.radius, home.into(), 1.0));
                let (habits, ships) = (Habits::of(animal), outlook.ships_over(world));
                let members = habits.members(
                    *homes.first()?,
                    &Disturbance { time, ..outlook.disturbance(world, &ships) },
                );
                let member = std::slice::from_ref(members.get(usize::from(member))?);
                on_world(world, habits.poses(world.body, member).first()?.middle)
            }
            Anchor::Landmark(sector) => neighbourhood.landmark(sector, now)?.centre(),
            Anchor::Station { planet, .. } => neighbourhood.station_state(planet, now)?.position,
            Anchor::World(address) => neighbourhood.body_state(address, now)?.position,
            Anchor::Ship(id) => outlook.other_ships.iter().find(|ship| ship.id == id)?.position,
        };
        Some(position - flight.ship.position).filter(|offset| offset.length() > 0.0)
    }

    /// Metres from the ship to where it is best seen from.
    pub(super) fn vantage(&self, flight: &Flight) -> DVec3 {
        let Anchor::Station { planet, vantage: Some(vantage) } = self.anchor else {
            return DVec3::ZERO;
        };
        let state = flight.neighbourhood().station_state(planet, flight.time());
        state.map_or(DVec3::ZERO, |state| {
            state.position + state.axes * vantage.as_dvec3() - flight.ship.position
        })
    }

    pub(super) fn is_plausible(&self) -> bool {
        let is_placed = match self.anchor {
            Anchor::Ground { centre, .. } => centre.length() < 1e6,
            Anchor::Animal { home, .. } => Vec3A::from(home).is_normalized(),
            Anchor::Station { vantage, .. } => {
                vantage.is_none_or(|vantage| (1.0..1e4).contains(&vantage.length()))
            }
            Anchor::Landmark(_) | Anchor::World(_) | Anchor::Ship(_) => true,
        };
        is_placed && (0.1..1e6).contains(&self.size_m)
    }
}

impl<'a> Outlook<'a> {
    /// That of a ship with no company, which no animal has noticed.
    pub(crate) fn of(flight: &'a Flight) -> Self {
        Self { flight, quiet_ship: None, other_ships: &[] }
    }

    /// Where every ship is, in metres and a world's axes.
    pub(super) fn ships_over(&self, world: BodyState) -> Vec<Vec3A> {
        let positions = self.other_ships.iter().map(|ship| ship.position);
        let positions = [self.flight.ship.position].into_iter().chain(positions);
        positions.map(|position| world.to_local(position, self.flight.time()).as_vec3a()).collect()
    }

    pub(super) fn disturbance<'b>(&self, world: BodyState, ships: &'b [Vec3A]) -> Disturbance<'b> {
        let quiet_ship = self.quiet_ship.filter(|ship| ship.world == world.body.address);
        Disturbance { time: self.flight.time(), ships, quiet_ship }
    }
}
