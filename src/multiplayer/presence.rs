//! All that one game tells the others.

use std::sync::Arc;

use super::{Badge, Formation, ShipState};
use crate::flight::{RaceProgress, SavedTarget, Task};
use crate::universe::Course;

#[derive(Clone)]
pub(crate) struct Pilot {
    pub(crate) badge: Arc<Badge>,
    pub(crate) presence: Arc<Presence>,
}

pub(crate) struct Presence {
    pub(crate) seed: u64,
    /// Where the pilot is, in a few words.
    pub(crate) place: String,
    /// Whether the pilot is watching another, and so has no ship in the world.
    pub(crate) is_watching: bool,
    pub(crate) ship: ShipState,
    /// How many times the ship has been put somewhere else. A ship in formation does not go with it then.
    pub(crate) jumps: u32,
    /// In the axes of the ship's frame.
    pub(crate) formation: Option<Formation>,
    /// The autopilot's task and destination, which a wing goes on with if it loses this pilot.
    pub(crate) trip: Option<(Task, SavedTarget)>,
    pub(crate) race: Option<SharedRun>,
}

#[derive(Clone)]
pub(crate) struct SharedRun {
    pub(crate) course: Arc<Course>,
    pub(crate) progress: RaceProgress,
    /// When the countdown ends.
    pub(crate) server_time: f64,
}
