//! The controls that a key can hold.

use crate::settings::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Pitch,
    Yaw,
    Roll,
    Throttle,
    Sway,
    Heave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Plus,
    Minus,
}

impl Axis {
    pub(crate) fn is_turn(self) -> bool {
        matches!(self, Self::Pitch | Self::Yaw | Self::Roll)
    }

    /// The axis that an action moves, and which way, if it is one that can be held.
    pub(crate) fn of(action: Action) -> Option<(Self, Sign)> {
        Some(match action {
            Action::PitchUp => (Self::Pitch, Sign::Plus),
            Action::PitchDown => (Self::Pitch, Sign::Minus),
            Action::YawLeft => (Self::Yaw, Sign::Plus),
            Action::YawRight => (Self::Yaw, Sign::Minus),
            Action::RollLeft => (Self::Roll, Sign::Plus),
            Action::RollRight => (Self::Roll, Sign::Minus),
            Action::ThrottleUp => (Self::Throttle, Sign::Plus),
            Action::ThrottleDown => (Self::Throttle, Sign::Minus),
            Action::SlideRight => (Self::Sway, Sign::Plus),
            Action::SlideLeft => (Self::Sway, Sign::Minus),
            Action::SlideUp => (Self::Heave, Sign::Plus),
            Action::SlideDown => (Self::Heave, Sign::Minus),
            _ => return None,
        })
    }
}

impl Sign {
    pub(super) fn value(self) -> f64 {
        if self == Self::Plus { 1.0 } else { -1.0 }
    }
}

impl std::ops::Neg for Sign {
    type Output = Self;

    fn neg(self) -> Self {
        if self == Self::Plus { Self::Minus } else { Self::Plus }
    }
}
