//! Where signals come from: every wonder, and the beacons of the trail. Each answers to one way of reaching it.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    Address, Body, Neighbourhood, RandomStream, Sector, System, Universe, Wonder, WonderKind,
    sea_habitat,
};

/// Saves store these fields by name, and tracks by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SignalSource {
    #[serde(rename = "rite")]
    pub(crate) challenge: Challenge,
    /// The body that it is on, or the star of its belt.
    pub(crate) body: Address,
    /// In metres, in the rotating axes of that body or belt.
    spot: DVec3,
}

/// A source that is drawn, with its lights. Tracks store these fields by their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownSite {
    pub(crate) source: SignalSource,
    /// The flight time at which it answered, if it has.
    pub(crate) answered_at: Option<f64>,
}

impl ShownSite {
    /// Whether a game could have stored it.
    pub(crate) fn is_plausible(&self) -> bool {
        self.source.spot.length() < super::SECTOR_SIZE
            && self.answered_at.is_none_or(f64::is_finite)
    }
}

/// What a pilot must do at a source for it to answer. Saves store these variants by name, and tracks by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Challenge {
    LandAtBeacon,
    LandOnMonolith,
    ThreadArch,
    DockWithDerelict,
    DiveToHeartByNight,
    LandUnderTree,
    LandOnLoneWorld,
    GrazeTwinSun,
}

impl Challenge {
    /// The name of the place where it is done.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::LandAtBeacon => "a beacon",
            Self::LandOnMonolith => WonderKind::Monolith.title(),
            Self::ThreadArch => WonderKind::Arch.title(),
            Self::DockWithDerelict => WonderKind::Derelict.title(),
            Self::DiveToHeartByNight => WonderKind::GlowingReef.title(),
            Self::LandUnderTree => WonderKind::GreatTree.title(),
            Self::LandOnLoneWorld => WonderKind::LoneWorld.title(),
            Self::GrazeTwinSun => WonderKind::TwinSuns.title(),
        }
    }
}

impl SignalSource {
    /// A beacon on the ground in the direction `up`, which is in the world's own axes.
    pub(super) fn beacon(world: &Body, up: DVec3) -> Self {
        Self {
            challenge: Challenge::LandAtBeacon,
            body: world.address,
            spot: up * world.ground_radius(up),
        }
    }

    /// The source that is a system's wonder.
    pub(crate) fn of_wonder(universe: &Universe, system: &System) -> Option<Self> {
        let star = Address::star(system.sector);
        let (challenge, body, spot) = match system.wonder? {
            Wonder::TwinSuns(_) => (Challenge::GrazeTwinSun, star, DVec3::ZERO),
            Wonder::LoneWorld(world) => (
                Challenge::LandOnLoneWorld,
                world,
                Self::beacon(system.body(world)?, DVec3::Y).spot,
            ),
            Wonder::GlowingReef(world) => (
                Challenge::DiveToHeartByNight,
                world,
                heart_of_the_reef(universe, system.body(world)?),
            ),
            Wonder::Adrift(derelict) => (Challenge::DockWithDerelict, star, derelict.centre()),
            Wonder::Standing(world, landmark) => {
                let challenge = match landmark.kind {
                    WonderKind::Monolith => Challenge::LandOnMonolith,
                    WonderKind::Arch => Challenge::ThreadArch,
                    _ => Challenge::LandUnderTree,
                };
                (challenge, world, landmark.centre())
            }
        };
        Some(Self { challenge, body, spot })
    }

    pub(crate) fn is_at_a_pole(&self) -> bool {
        self.spot.with_y(0.0) == DVec3::ZERO
    }

    pub(crate) fn sector(&self) -> Sector {
        self.body.sector
    }

    /// Where it is, if its sector is within the neighbourhood.
    pub(crate) fn position(&self, neighbourhood: &Neighbourhood, time: f64) -> Option<DVec3> {
        let state = neighbourhood.body_state(self.body, time)?;
        let rotation = match self.challenge {
            Challenge::DockWithDerelict => {
                neighbourhood.system_in(self.sector())?.system.belt.as_ref()?.rotation(time)
            }
            _ => state.body.rotation(time),
        };
        Some(state.position + rotation * self.spot)
    }
}

/// A point just over the sea bed where the coral is thick, near enough to the equator to have nights.
fn heart_of_the_reef(universe: &Universe, world: &Body) -> DVec3 {
    const TRIES: usize = 400;
    const DEPTH_M: f64 = 28.0;
    const OVER_THE_BED_M: f64 = 5.0;
    const EQUATORIAL: DVec3 = DVec3::new(1.0, 0.25, 1.0);
    let mut rng = universe.rng(world.address, RandomStream::Trail);
    let fault = |up: &DVec3| {
        let ground = world.terrain.as_ref().map(|terrain| terrain.ground_under(up.as_vec3a()));
        let depth = world.radius - world.ground_radius(*up);
        (depth - DEPTH_M).abs()
            - DEPTH_M / 4.0
                * ground.map_or(0.0, |ground| {
                    f64::from(sea_habitat::reef_density(depth as f32, &ground))
                })
    };
    let spots =
        (0..TRIES).map(|_| (rng.direction() * EQUATORIAL).normalize()).map(|up| (fault(&up), up));
    let up = spots.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec3::X, |(_, up)| up);
    up * (world.ground_radius(up) + OVER_THE_BED_M)
}
