//! A ship's position, attitude and their rates, which can be taken from one reference frame to another.

use glam::{DQuat, DVec3};

use super::{Flight, FrameAxes, ReferenceFrame, Ship, Status};

#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub(crate) position: DVec3,
    /// The whole velocity, with that of the cruise drive.
    pub(crate) velocity: DVec3,
    /// The velocity without that of the cruise drive, if the drive has any.
    pub(crate) newtonian_velocity: Option<DVec3>,
    pub(crate) attitude: DQuat,
    /// In radians a second, in the ship's own axes.
    pub(crate) spin: DVec3,
}

impl Motion {
    /// A flight's ship, relative to a frame.
    pub(crate) fn of(flight: &Flight, frame: ReferenceFrame) -> Self {
        let ship = &flight.ship;
        let in_sector = Self {
            position: ship.position,
            velocity: flight.velocity(),
            newtonian_velocity: (flight.velocity() != ship.velocity).then_some(ship.velocity),
            attitude: ship.attitude,
            spin: ship.spin,
        };
        let motion = in_sector.relative_to(&frame.axes(flight.neighbourhood(), flight.time()));
        // The ground carries a ship round with it, and that is not counted in the ship's spin.
        match flight.status() {
            Status::Flying | Status::Docked(_) => motion,
            Status::Landed(_) => Self { spin: ship.spin, ..motion },
            Status::Crashed(..) => Self { spin: DVec3::ZERO, ..motion },
        }
    }

    /// The ship that moves in this way, apart from its cruise drive.
    pub(crate) fn ship(&self) -> Ship {
        let Self { position, attitude, spin, .. } = *self;
        Ship {
            position,
            velocity: self.newtonian_velocity.unwrap_or(self.velocity),
            attitude,
            spin,
        }
    }

    pub(crate) fn cruise_velocity(&self) -> DVec3 {
        self.velocity - self.ship().velocity
    }

    pub(crate) fn relative_to(&self, axes: &FrameAxes) -> Self {
        let (to_frame, offset) = (axes.rotation.inverse(), self.position - axes.origin);
        let carried = axes.velocity + axes.angular_velocity.cross(offset);
        Self {
            position: to_frame * offset,
            velocity: to_frame * (self.velocity - carried),
            newtonian_velocity: self
                .newtonian_velocity
                .map(|velocity| to_frame * (velocity - carried)),
            attitude: to_frame * self.attitude,
            spin: self.spin - self.attitude.inverse() * axes.angular_velocity,
        }
    }

    /// The inverse of [`Self::relative_to`].
    pub(crate) fn placed_at(&self, axes: &FrameAxes) -> Self {
        let (offset, attitude) = (axes.rotation * self.position, axes.rotation * self.attitude);
        let carried = axes.velocity + axes.angular_velocity.cross(offset);
        Self {
            position: axes.origin + offset,
            velocity: axes.rotation * self.velocity + carried,
            newtonian_velocity: self
                .newtonian_velocity
                .map(|velocity| axes.rotation * velocity + carried),
            attitude,
            spin: self.spin + attitude.inverse() * axes.angular_velocity,
        }
    }
}
