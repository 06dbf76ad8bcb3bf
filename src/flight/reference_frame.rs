//! The reference frames that things move with: a world's ground, its centre, a station, a belt, or open space.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{Flight, Surroundings};
use crate::universe::{Address, Neighbourhood, Sector};

/// A point below this height, in body radii, rotates with the ground.
const GROUND_FRAME_HEIGHT: f64 = 0.3;

/// A point this near to a station moves with it.
const STATION_FRAME_RANGE_M: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReferenceFrame {
    /// The sector that the world or the belt belongs to. In open space, its corner is the origin.
    pub(crate) sector: Sector,
    pub(super) kind: FrameKind,
}

/// Saves store these variants by name, and tracks by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum FrameKind {
    Ground(Address),
    Centre(Address),
    Belt,
    Space,
    /// The station of this planet.
    Station(Address),
}

/// Where a frame is at one instant, and how it is moving.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameAxes {
    pub(crate) origin: DVec3,
    pub(crate) velocity: DVec3,
    /// Turns the frame's axes into the sector's.
    pub(crate) rotation: DQuat,
    /// In radians a second, in the sector's axes.
    pub(crate) angular_velocity: DVec3,
}

impl ReferenceFrame {
    /// The frame of whatever a point is near.
    pub(crate) fn around(neighbourhood: &Neighbourhood, point: DVec3, time: f64) -> Self {
        let belt = neighbourhood
            .systems_around(point)
            .find(|placed| placed.belt_within(0.0, point, time).is_some());
        let (sector, kind) = match (belt, Surroundings::at(neighbourhood, point, time).reference) {
            (Some(placed), _) => (placed.system.sector, FrameKind::Belt),
            (_, Some(state))
                if state.height_of(point) < GROUND_FRAME_HEIGHT * state.body.radius =>
            {
                (state.body.address.sector, FrameKind::Ground(state.body.address))
            }
            (_, Some(state))
                if neighbourhood
                    .station_within(STATION_FRAME_RANGE_M, point, &state, time)
                    .is_some() =>
            {
                (state.body.address.sector, FrameKind::Station(state.body.address))
            }
            (_, Some(state)) => (state.body.address.sector, FrameKind::Centre(state.body.address)),
            (None, None) => (neighbourhood.sector(), FrameKind::Space),
        };
        Self { sector, kind }
    }

    /// The frame in which a ship's place is told to a pilot with another clock. It turns with a world out to a
    /// high orbit, so that both pilots have the ship over the same coast.
    pub(crate) fn shared(flight: &Flight) -> Self {
        const MAX_HEIGHT_RADII: f64 = 4.0;
        let position = flight.ship.position;
        let frame = Self::around(flight.neighbourhood(), position, flight.time());
        let FrameKind::Centre(address) = frame.kind else { return frame };
        let is_close =
            flight.neighbourhood().body_state(address, flight.time()).is_some_and(|state| {
                !state.body.kind.is_stellar()
                    && state.height_of(position) < MAX_HEIGHT_RADII * state.body.radius
            });
        if is_close { Self { kind: FrameKind::Ground(address), ..frame } } else { frame }
    }

    /// The frame of a station that is within so many metres of a ship.
    pub(crate) fn of_station_within(range: f64, flight: &Flight) -> Option<Self> {
        let world = flight.surroundings().reference?;
        flight.neighbourhood().station_within(
            range,
            flight.ship.position,
            &world,
            flight.time(),
        )?;
        Some(Self {
            sector: world.body.address.sector,
            kind: FrameKind::Station(world.body.address),
        })
    }

    /// Whether two frames belong to one world, or to one belt or stretch of open space.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        let world = |frame: &Self| match frame.kind {
            FrameKind::Ground(address)
            | FrameKind::Centre(address)
            | FrameKind::Station(address) => Some(address),
            FrameKind::Belt | FrameKind::Space => None,
        };
        self.sector == other.sector && world(self) == world(other)
    }

    /// Locates the frame in a neighbourhood's coordinates. Unless the frame is open space, the
    /// neighbourhood must contain its sector.
    pub(crate) fn axes(&self, neighbourhood: &Neighbourhood, time: f64) -> FrameAxes {
        let of_body = |address, is_rotating: bool| {
            let state = neighbourhood.body_state(address, time)?;
            let centre = FrameAxes {
                origin: state.position,
                velocity: state.velocity,
                ..FrameAxes::default()
            };
            Some(match is_rotating {
                true => FrameAxes {
                    rotation: state.body.rotation(time),
                    angular_velocity: state.body.angular_velocity(),
                    ..centre
                },
                false => centre,
            })
        };
        let of_belt = || {
            let placed = neighbourhood.system_in(self.sector)?;
            let state = placed.belt_within(f64::MAX, placed.centre, time)?;
            Some(FrameAxes {
                origin: state.centre,
                velocity: DVec3::ZERO,
                rotation: state.rotation,
                angular_velocity: state.belt.angular_velocity(),
            })
        };
        let axes = match self.kind {
            FrameKind::Ground(address) => of_body(address, true),
            FrameKind::Centre(address) => of_body(address, false),
            FrameKind::Belt => of_belt(),
            FrameKind::Station(planet) => {
                neighbourhood.station_state(planet, time).map(|state| FrameAxes {
                    origin: state.position,
                    velocity: state.velocity,
                    rotation: state.axes,
                    angular_velocity: state.angular_velocity,
                })
            }
            FrameKind::Space => None,
        };
        axes.unwrap_or(self.corner_from(neighbourhood.sector()))
    }

    /// Axes that stand still at the corner of this frame's sector, in another sector's coordinates.
    pub(crate) fn corner_from(&self, sector: Sector) -> FrameAxes {
        FrameAxes { origin: sector.metres_to(self.sector), ..FrameAxes::default() }
    }

    pub(crate) fn is_open_space(&self) -> bool {
        self.kind == FrameKind::Space
    }

    /// Whether there may be ground, asteroids or a station close by.
    pub(crate) fn is_near_surfaces(&self) -> bool {
        matches!(self.kind, FrameKind::Ground(_) | FrameKind::Belt | FrameKind::Station(_))
    }
}
