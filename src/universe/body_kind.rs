//! The kinds of body, the table of their physical properties, and where each kind forms.

use std::ops::Range;

use super::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BodyKind {
    Star,
    Temperate,
    Ocean,
    Desert,
    Ice,
    Lava,
    Barren,
    Toxic,
    GasGiant,
    /// Its radius is that of its horizon.
    BlackHole,
    Pulsar,
}

/// The physical properties that all bodies of one kind share. Every released seed depends on these
/// values.
pub(super) struct KindProperties {
    /// The kind's name in place names and in output.
    label: &'static str,
    /// The liquid that covers ground lower than the body's radius.
    liquid: Option<Liquid>,
    /// The probability that the body has an atmosphere.
    pub(super) air_chance: f64,
    /// The surface pressure of that atmosphere, where 1 is a typical temperate world's.
    pub(super) pressure: Range<f64>,
    /// The probability that a planet has rings. Moons never do.
    pub(super) ring_chance: f64,
    /// Each number of moons that a planet may have, with its relative weight.
    pub(super) moon_counts: &'static [(usize, f64)],
    /// The style of the ground, or `None` for a body made of gas.
    pub(super) terrain: Option<TerrainStyle>,
}

#[derive(Clone, Copy, PartialEq)]
enum Liquid {
    /// A sea that holds life.
    Water,
    /// A sea without life.
    Toxic,
    /// Level lakes that are part of the terrain, so a ship cannot dive into them.
    Lava,
}

/// The terrain of a kind of world, before each world's random variation.
#[derive(Clone, Copy)]
pub(super) struct TerrainStyle {
    pub(super) relief: Relief,
    pub(super) landform: LandformKind,
}

/// The amplitudes of the terrain's layers, in body radii.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Relief {
    pub(super) continents: f32,
    pub(super) mountains: f32,
    pub(super) hills: f32,
    /// An offset added to the continent noise. The lower it is, the more ground lies below sea
    /// level.
    pub(super) uplift: f32,
}

/// The distinctive feature that is cut into a world's mountains and hills.
#[derive(Clone, Copy)]
pub(super) enum LandformKind {
    Eroded,
    Mesas,
    Crevasses,
    Fissures,
    Craters,
}

const THIN_AIR: Range<f64> = 0.5..0.9;
const TEMPERATE_AIR: Range<f64> = 0.85..1.2;
const THICK_AIR: Range<f64> = 1.4..2.0;

const ROCKY_RING_CHANCE: f64 = 0.06;
const ROCKY_MOON_COUNTS: &[(usize, f64)] = &[(0, 3.0), (1, 5.0), (2, 2.0)];

const STAR: KindProperties = KindProperties {
    label: "star",
    liquid: None,
    air_chance: 0.0,
    pressure: THIN_AIR,
    ring_chance: 0.0,
    moon_counts: &[],
    terrain: None,
};

impl BodyKind {
    /// Every kind of planet and moon.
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

    pub(super) fn properties(self) -> &'static KindProperties {
        match self {
            Self::Star => &STAR,
            Self::BlackHole => &KindProperties { label: "black-hole", ..STAR },
            Self::Pulsar => &KindProperties { label: "pulsar", ..STAR },
            Self::Temperate => &KindProperties {
                label: "temperate",
                liquid: Some(Liquid::Water),
                air_chance: 1.0,
                pressure: TEMPERATE_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.015,
                        mountains: 0.046,
                        hills: 0.006,
                        uplift: 0.09,
                    },
                    landform: LandformKind::Eroded,
                }),
            },
            Self::Ocean => &KindProperties {
                label: "ocean",
                liquid: Some(Liquid::Water),
                air_chance: 1.0,
                pressure: TEMPERATE_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.020,
                        mountains: 0.034,
                        hills: 0.004,
                        uplift: -0.24,
                    },
                    landform: LandformKind::Eroded,
                }),
            },
            Self::Desert => &KindProperties {
                label: "desert",
                liquid: None,
                air_chance: 0.7,
                pressure: THIN_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.016,
                        mountains: 0.040,
                        hills: 0.003,
                        uplift: 0.16,
                    },
                    landform: LandformKind::Mesas,
                }),
            },
            Self::Ice => &KindProperties {
                label: "ice",
                liquid: None,
                air_chance: 0.25,
                pressure: THIN_AIR,
                ring_chance: 0.15,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.010,
                        mountains: 0.046,
                        hills: 0.002,
                        uplift: 0.06,
                    },
                    landform: LandformKind::Crevasses,
                }),
            },
            Self::Lava => &KindProperties {
                label: "lava",
                liquid: Some(Liquid::Lava),
                air_chance: 0.25,
                pressure: THIN_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.016,
                        mountains: 0.046,
                        hills: 0.008,
                        uplift: 0.2,
                    },
                    landform: LandformKind::Fissures,
                }),
            },
            Self::Barren => &KindProperties {
                label: "barren",
                liquid: None,
                air_chance: 0.0,
                pressure: THIN_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.008,
                        mountains: 0.008,
                        hills: 0.004,
                        uplift: 0.1,
                    },
                    landform: LandformKind::Craters,
                }),
            },
            Self::Toxic => &KindProperties {
                label: "toxic",
                liquid: Some(Liquid::Toxic),
                air_chance: 1.0,
                pressure: THICK_AIR,
                ring_chance: ROCKY_RING_CHANCE,
                moon_counts: ROCKY_MOON_COUNTS,
                terrain: Some(TerrainStyle {
                    relief: Relief {
                        continents: 0.012,
                        mountains: 0.016,
                        hills: 0.02,
                        uplift: 0.18,
                    },
                    landform: LandformKind::Eroded,
                }),
            },
            Self::GasGiant => &KindProperties {
                label: "gas-giant",
                liquid: None,
                air_chance: 1.0,
                pressure: THICK_AIR,
                ring_chance: 0.6,
                moon_counts: &[(1, 1.0), (2, 1.0), (3, 1.0)],
                terrain: None,
            },
        }
    }

    /// Picks the kind of a planet. `insolation` is the strength of the starlight, where 1 is the
    /// middle of the habitable zone.
    pub(super) fn of_planet(insolation: f64, rng: &mut Rng) -> Self {
        use BodyKind::*;
        rng.weighted(match insolation {
            4.0.. => &[(Lava, 5.0), (Barren, 3.0), (Desert, 1.0), (Toxic, 1.0)],
            2.0.. => &[(Desert, 4.0), (Toxic, 3.0), (Barren, 2.0), (Lava, 1.0)],
            0.55.. => &[(Temperate, 4.0), (Ocean, 3.0), (Desert, 1.0), (Barren, 1.0), (Toxic, 0.5)],
            0.25.. => &[(GasGiant, 4.0), (Ice, 4.0), (Barren, 2.0)],
            _ => &[(Ice, 5.0), (GasGiant, 4.0), (Barren, 2.0)],
        })
    }

    /// Picks the kind of a moon. Tides can melt a moon however far it is from the star.
    pub(super) fn of_moon(insolation: f64, rng: &mut Rng) -> Self {
        use BodyKind::*;
        rng.weighted(match insolation {
            0.55.. => &[(Barren, 7.0), (Desert, 1.0), (Lava, 1.0)],
            _ => &[(Barren, 4.0), (Ice, 4.0), (Lava, 1.0), (Toxic, 0.5)],
        })
    }

    /// Whether it is what is left of a dead star.
    pub(crate) fn is_remnant(self) -> bool {
        matches!(self, Self::BlackHole | Self::Pulsar)
    }

    /// Whether it is a star, living or dead. No ship can come near the surface of one.
    pub(crate) fn is_stellar(self) -> bool {
        self == Self::Star || self.is_remnant()
    }

    /// Whether a sea covers all ground that is lower than the body's radius.
    pub(crate) fn has_sea(self) -> bool {
        matches!(self.properties().liquid, Some(Liquid::Water | Liquid::Toxic))
    }

    /// Whether the low ground is under a sea or under lava.
    pub(crate) fn is_flooded(self) -> bool {
        self.properties().liquid.is_some()
    }

    /// Whether the seas are water and hold life.
    pub(crate) fn has_life(self) -> bool {
        self.properties().liquid == Some(Liquid::Water)
    }

    pub(crate) fn label(self) -> &'static str {
        self.properties().label
    }
}
