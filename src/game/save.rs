//! A game as it is saved, and carried on from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Code;
use super::helm::{Helm, Levers};
use crate::flight::{Flight, Snapshot};
use crate::universe::Universe;

/// It is stored as JSON. A field may be added with a default, and none may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Save {
    flight: Snapshot,
    helm: Levers,
    is_chasing: bool,
    /// The same spot as a share code.
    #[serde(with = "as_text")]
    pub(crate) place: Code,
}

impl Save {
    pub(super) fn new(flight: &Flight, helm: &Helm, is_chasing: bool) -> Self {
        Self { flight: flight.snapshot(), helm: helm.levers(), is_chasing, place: Code::of(flight) }
    }

    /// The flight, the helm, and whether the chase camera was on.
    pub(super) fn restore(&self, universe: Arc<Universe>) -> (Flight, Helm, bool) {
        let mut flight = Flight::restore(universe, &self.flight);
        let helm = Helm::restore(self.helm.clone(), &mut flight);
        (flight, helm, self.is_chasing)
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Code;

    pub(super) fn serialize<S: Serializer>(code: &Code, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(code)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Code, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
