//! The kinds of body, and which of them form at what warmth.

use super::Dice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Star,
    Temperate,
    Ocean,
    Desert,
    Ice,
    Lava,
    Barren,
    Toxic,
    GasGiant,
}

impl Kind {
    /// Every kind but a star.
    pub(crate) const WORLDS: [Self; 8] = [
        Self::Temperate,
        Self::Ocean,
        Self::Desert,
        Self::Ice,
        Self::Lava,
        Self::Barren,
        Self::Toxic,
        Self::GasGiant,
    ];

    /// The kind of a planet, where `warmth` is 1 in the middle of the habitable zone.
    pub(super) fn of_planet(warmth: f64, dice: &mut Dice) -> Self {
        use Kind::*;
        dice.weighted(match warmth {
            4.0.. => &[(Lava, 5.0), (Barren, 3.0), (Desert, 1.0), (Toxic, 1.0)],
            2.0.. => &[(Desert, 4.0), (Toxic, 3.0), (Barren, 2.0), (Lava, 1.0)],
            0.55.. => &[(Temperate, 4.0), (Ocean, 3.0), (Desert, 1.0), (Barren, 1.0), (Toxic, 0.5)],
            0.25.. => &[(GasGiant, 4.0), (Ice, 4.0), (Barren, 2.0)],
            _ => &[(Ice, 5.0), (GasGiant, 4.0), (Barren, 2.0)],
        })
    }

    /// The kind of a moon. Tides can melt one however far it is from the star.
    pub(super) fn of_moon(warmth: f64, dice: &mut Dice) -> Self {
        use Kind::*;
        dice.weighted(match warmth {
            0.55.. => &[(Barren, 7.0), (Desert, 1.0), (Lava, 1.0)],
            _ => &[(Barren, 4.0), (Ice, 4.0), (Lava, 1.0), (Toxic, 0.5)],
        })
    }

    /// The chance that a planet of this kind has air.
    pub(super) fn air_chance(self) -> f64 {
        match self {
            Self::Temperate | Self::Ocean | Self::Toxic | Self::GasGiant => 1.0,
            Self::Desert => 0.7,
            Self::Ice | Self::Lava => 0.25,
            Self::Barren | Self::Star => 0.0,
        }
    }

    /// Whether liquid lies wherever the ground is below the body's radius.
    pub(crate) fn has_sea(self) -> bool {
        matches!(self, Self::Temperate | Self::Ocean | Self::Toxic)
    }

    /// Whether its low ground is under sea or molten rock.
    pub(crate) fn is_flooded(self) -> bool {
        self.has_sea() || self == Self::Lava
    }

    /// Whether its seas are water, and alive.
    pub(crate) fn has_life(self) -> bool {
        matches!(self, Self::Temperate | Self::Ocean)
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Star => "star",
            Self::Temperate => "temperate",
            Self::Ocean => "ocean",
            Self::Desert => "desert",
            Self::Ice => "ice",
            Self::Lava => "lava",
            Self::Barren => "barren",
            Self::Toxic => "toxic",
            Self::GasGiant => "gas-giant",
        }
    }
}
