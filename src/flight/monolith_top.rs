//! Where the top of a monolith is from a ship that is near it.

use glam::{DVec2, DVec3};

use super::{Flight, HULL_RADIUS};

pub(crate) struct MonolithTop {
    /// In metres from the ship, in order round the edge.
    pub(crate) corners: [DVec3; 4],
    /// From the top up to the hull. It is negative for a ship that is lower.
    pub(crate) height_m: f64,
    /// The level way to its middle line, in metres rightward and ahead.
    pub(crate) way: DVec2,
    /// Whether it is straight below the ship, or above.
    pub(crate) is_in_line: bool,
}

impl Flight {
    pub(crate) fn monolith_top(&self) -> Option<MonolithTop> {
        /// In sizes of the landmark, from the middle of its top.
        const RANGE: f64 = 1.6;
        let world = self.surroundings().reference?;
        let landmark = self.neighbourhood.landmark(world.body.address.sector, self.time())?;
        let corner = landmark.corner_of_top()?;
        let ship = landmark.axes.inverse() * (self.ship.position - landmark.base);
        let half_length = corner.x - corner.z;
        let to_middle = DVec3::new(ship.x.clamp(-half_length, half_length) - ship.x, 0.0, -ship.z);
        let way =
            self.ship.levelled(landmark.axes * DVec3::Y).inverse() * landmark.axes * to_middle;
        (ship.distance(DVec3::Y * corner.y) < RANGE * landmark.size).then(|| MonolithTop {
            corners: [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
                .map(|[x, z]| landmark.axes * (corner * DVec3::new(x, 1.0, z) - ship)),
            height_m: ship.y - corner.y - HULL_RADIUS,
            way: DVec2::new(way.x, -way.z),
            is_in_line: ship.x.abs() < corner.x && ship.z.abs() < corner.z,
        })
    }
}
