//! The modes of flight assist.

use serde::{Deserialize, Serialize};

/// How much stands between the controls and the thrusters. Tracks store these variants by their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Assist {
    /// Each control fires its thruster.
    Off,
    /// The controls ask for speeds, and the ship keeps itself off the ground.
    On,
    /// Near a world or in a belt, the ship flies like an aircraft and goes wherever it is pointed. Elsewhere
    /// this is the same as `On`.
    Sport,
}

impl Assist {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// The mode that the assist key switches to. From sport mode it leads back to safety.
    pub(crate) fn toggled(self) -> Self {
        if self == Self::On { Self::Off } else { Self::On }
    }

    pub(crate) fn is_off(self) -> bool {
        self == Self::Off
    }
}
