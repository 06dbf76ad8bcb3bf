//! All that lasts for one flight. A rewind, a visit or going home replaces it whole, so nothing can be left over.

use std::sync::Arc;

use crate::cameras::{CameraKind, CameraRig, CloseUp, OtherShip, Outlook, ScriptedCamera};
use crate::game::features;
use crate::logbook::{DiscoveryDetector, FeatDetector};
use crate::multiplayer::{Formation, PilotId};
use crate::script::{AutoWarp, ScriptRunner};
use crate::sim::{SavedFlight, Simulation};
use crate::track::Company;
use crate::universe::Survey;
use crate::wildlife::QuietShip;

pub(crate) struct LiveFlight {
    /// Outside this folder it is changed only by commands, through the context.
    pub(super) sim: Simulation,
    pub(crate) flown_by: FlownBy,
    pub(crate) activity: Activity,
    pub(crate) pause: Pause,
    pub(crate) camera: CameraRig,
    pub(crate) quiet_ship: Option<QuietShip>,
    /// The other ships, as the track last took them.
    pub(crate) company: Option<Company>,
    pub(crate) history: features::rewinds::History,
    pub(crate) search: features::signals::Search,
    pub(crate) ending: Option<features::ending::Ending>,
    /// That of the world that the ship is near.
    pub(crate) survey: Option<Arc<Survey>>,
    pub(super) hurry: AutoWarp,
    /// Whom the target stands for, while the target is a ship.
    pub(crate) targeted_pilot: Option<PilotId>,
    pub(crate) discoveries: DiscoveryDetector,
    pub(super) feats: FeatDetector,
}

pub(crate) enum FlownBy {
    /// By hand, or through the autopilot.
    Player,
    Script {
        runner: Box<ScriptRunner>,
        /// Whether the player or a flag chose the camera, so that the script's `camera` lines are ignored.
        is_camera_fixed: bool,
    },
    Following(Following),
}

/// What the pilot has set out to do, with whatever its feature keeps. There is one at a time.
#[derive(Default)]
pub(crate) enum Activity {
    #[default]
    Free,
    Lesson(Box<features::lessons::LessonProgress>),
    Race(Box<features::races::RaceSession>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pause {
    Running,
    Paused,
    /// Any flight key ends it. It began at this real tick.
    UntilKey {
        since: u64,
    },
}

/// The autopilot's pursuit of another pilot.
#[derive(Clone, Copy)]
pub(crate) struct Following {
    pub(crate) pilot: PilotId,
    /// In the sector's axes. It is `None` while the ship flies by itself.
    pub(crate) formation: Option<Formation>,
    /// The leader's count of jumps when the ship fell in.
    pub(crate) jumps: u32,
    /// Whether the ship has been sent down beside a leader who has landed.
    pub(crate) is_landing: bool,
}

impl LiveFlight {
    pub(crate) fn new(sim: Simulation, camera: CameraKind) -> Self {
        Self {
            camera: CameraRig::new(camera, &sim),
            sim,
            flown_by: FlownBy::Player,
            activity: Activity::Free,
            pause: Pause::Running,
            quiet_ship: None,
            company: None,
            history: Default::default(),
            search: Default::default(),
            ending: None,
            survey: None,
            hurry: AutoWarp::default(),
            targeted_pilot: None,
            discoveries: DiscoveryDetector::default(),
            feats: FeatDetector::default(),
        }
    }

    pub(crate) fn sim(&self) -> &Simulation {
        &self.sim
    }

    pub(crate) fn saved(&self) -> SavedFlight {
        SavedFlight::new(&self.sim, self.camera.kind() != CameraKind::Cockpit)
    }

    pub(crate) fn set_camera(&mut self, kind: CameraKind) {
        self.camera = CameraRig::new(kind, &self.sim);
    }

    /// Chooses the camera, in place of any that a script asks for.
    pub(crate) fn fix_camera(&mut self, kind: CameraKind) {
        self.set_camera(kind);
        if let FlownBy::Script { is_camera_fixed, .. } = &mut self.flown_by {
            *is_camera_fixed = true;
        }
    }

    /// Gives a pilot who takes over from a script a view to fly by, if the script had a set-up of its own.
    pub(super) fn end_scripted_camera(&mut self) {
        if self.camera.scripted != ScriptedCamera::default() {
            self.set_camera(CameraKind::Cockpit);
        }
    }

    pub(crate) fn close_up(&self) -> Option<&CloseUp> {
        self.camera.lookout.close_up.as_ref()
    }

    pub(crate) fn outlook<'a>(&'a self, other_ships: &'a [OtherShip]) -> Outlook<'a> {
        Outlook { flight: self.sim.flight(), quiet_ship: self.quiet_ship, other_ships }
    }

    pub(crate) fn is_scripted(&self) -> bool {
        matches!(self.flown_by, FlownBy::Script { .. })
    }

    /// It is false while a script is at a part that is not to be filmed.
    pub(crate) fn is_on_camera(&self) -> bool {
        !matches!(&self.flown_by, FlownBy::Script { runner, .. } if !runner.is_on_camera())
    }

    pub(crate) fn following(&self) -> Option<Following> {
        if let FlownBy::Following(following) = self.flown_by { Some(following) } else { None }
    }

    pub(crate) fn formation(&self) -> Option<Formation> {
        self.following()?.formation
    }

    pub(crate) fn is_waiting_for_key(&self) -> bool {
        matches!(self.pause, Pause::UntilKey { .. })
    }

    pub(crate) fn end_wait(&mut self) {
        if self.is_waiting_for_key() {
            self.pause = Pause::Running;
        }
    }

    /// Lets a test put the ship in any state.
    #[cfg(test)]
    pub(crate) fn sim_mut(&mut self) -> &mut Simulation {
        &mut self.sim
    }
}
