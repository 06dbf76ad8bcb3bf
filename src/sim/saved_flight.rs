//! A simulation as it is saved between games.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Simulation;
use super::helm::{Helm, HelmSnapshot};
use crate::flight::{Flight, FlightSnapshot};
use crate::places::ShareCode;
use crate::universe::Universe;

/// This is stored as JSON. A field may be added with a default, but no field may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedFlight {
    flight: FlightSnapshot,
    helm: HelmSnapshot,
    /// Whether the ship was seen from outside. It then resumes with the chase camera.
    pub(crate) is_chasing: bool,
    /// The ship's place as a share code, which `paledot log` prints.
    #[serde(with = "as_text")]
    pub(crate) place: ShareCode,
}

impl SavedFlight {
    pub(crate) fn new(Simulation { flight, helm, .. }: &Simulation, is_chasing: bool) -> Self {
        Self {
            flight: flight.snapshot(),
            helm: helm.snapshot(),
            is_chasing,
            place: ShareCode::of(flight),
        }
    }

    pub(crate) fn restore(&self, universe: Arc<Universe>) -> Simulation {
        let mut flight = Flight::restore(universe, &self.flight);
        let helm = Helm::restore(self.helm.clone(), &mut flight);
        let mut sim = Simulation::with_helm(helm, flight);
        sim.keep_from_remnant();
        sim
    }
}

/// Stores a share code in its text form.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::ShareCode;

    pub(super) fn serialize<S: Serializer>(
        code: &ShareCode,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(code)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(
        deserializer: D,
    ) -> Result<ShareCode, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
