//! Docking ports. Every station has one, and so has the derelict.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::landmark_shape::derelict_bow;
use super::{Address, Neighbourhood, Sector, Station, StationShape, StationState, WonderKind};

/// Saves store these variants by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PortId {
    /// The station of this planet.
    Station(Address),
    Derelict(Sector),
}

/// A port at one instant, in a neighbourhood's coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Port {
    pub(crate) id: PortId,
    /// Where the centre of a docked ship is.
    pub(crate) berth: DVec3,
    /// The attitude of a docked ship. So Z leads out from the port.
    pub(crate) axes: DQuat,
    /// The berth's velocity and acceleration.
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
    pub(crate) angular_velocity: DVec3,
    /// The centre and the radius in metres of a sphere that holds all of what the port belongs to.
    pub(crate) host_centre: DVec3,
    pub(crate) host_radius: f64,
}

impl Port {
    /// The distance from the berth to the solid behind it, which leaves room for the ship's nose.
    pub(crate) const DEPTH_M: f64 = 7.0;

    /// A point's place in the port's axes, in metres from the berth.
    pub(crate) fn to_local(self, point: DVec3) -> DVec3 {
        self.axes.inverse() * (point - self.berth)
    }

    /// The velocity of a point that moves and turns with the port.
    pub(crate) fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.angular_velocity.cross(point - self.berth)
    }

    pub(crate) fn acceleration_at(&self, point: DVec3) -> DVec3 {
        self.acceleration + self.angular_velocity.cross(self.velocity_at(point) - self.velocity)
    }

    /// The unit vector that leads out from the port.
    pub(crate) fn outward(&self) -> DVec3 {
        self.axes * DVec3::Z
    }
}

impl StationState<'_> {
    pub(crate) fn port(&self) -> Port {
        let berth =
            self.position + self.axes * DVec3::Z * (f64::from(StationShape::BOW_M) + Port::DEPTH_M);
        let velocity = self.velocity_at(berth);
        Port {
            id: PortId::Station(self.station.world),
            berth,
            axes: self.axes,
            velocity,
            acceleration: self.acceleration + self.angular_velocity.cross(velocity - self.velocity),
            angular_velocity: self.angular_velocity,
            host_centre: self.position,
            host_radius: Station::BOUND_M,
        }
    }
}

impl Neighbourhood {
    /// Locates a port, if it is within the neighbourhood.
    pub(crate) fn port(&self, id: PortId, time: f64) -> Option<Port> {
        match id {
            PortId::Station(world) => Some(self.station_state(world, time)?.port()),
            PortId::Derelict(sector) => {
                let derelict = self
                    .landmark(sector, time)
                    .filter(|landmark| landmark.kind == WonderKind::Derelict)?;
                let belt = self.system_in(sector)?.belt_within(f64::MAX, derelict.base, time)?;
                let (bow, tilt) = derelict_bow();
                let axes = derelict.axes * tilt;
                let berth = derelict.base
                    + derelict.axes * bow * derelict.size
                    + axes * DVec3::Z * Port::DEPTH_M;
                let (velocity, angular_velocity) =
                    (belt.velocity_at(berth), belt.belt.angular_velocity());
                Some(Port {
                    id,
                    berth,
                    axes,
                    velocity,
                    acceleration: angular_velocity.cross(velocity),
                    angular_velocity,
                    host_centre: derelict.centre(),
                    host_radius: derelict.size,
                })
            }
        }
    }
}
