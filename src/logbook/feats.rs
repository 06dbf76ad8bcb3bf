//! The feats of piloting: what each asks for, and how it is scored.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::text::units;

/// The variants' names are stored, and printed as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Feat {
    CircularOrbit,
    FeatherLanding,
    GroundToOrbit,
    Slingshot,
    RingPass,
    BeltRun,
    GroundRun,
    DeepDive,
    SunGraze,
    VoidCrossing,
}

/// The scores that earn a feat, in the units of its rule. Angles are in radians.
enum Threshold {
    Below(f64),
    Above(f64),
}

impl Feat {
    pub(crate) fn title(self) -> &'static str {
        self.title_and_rule().0
    }

    pub(crate) fn rule(self) -> &'static str {
        self.title_and_rule().1
    }

    fn title_and_rule(self) -> (&'static str, &'static str) {
        match self {
            Self::CircularOrbit => (
                "Circular orbit",
                "From a lopsided orbit or none, coast in one whose eccentricity is under 1%.",
            ),
            Self::FeatherLanding => (
                "Feather landing",
                "With assist and brake off from 100 m up, touch dry ground at under 2 m/s.",
            ),
            Self::GroundToOrbit => (
                "Ground to orbit",
                "Lift off, and reach an orbit above the air within 5 minutes, without the cruise drive.",
            ),
            Self::Slingshot => (
                "Slingshot",
                "Coast in from 4 radii and out again, too fast to be held, and let a world turn you by 30 degrees.",
            ),
            Self::RingPass => (
                "Ring pass",
                "With assist and warp off, coast through a planet's rings at 100 m/s, in an orbit that crosses them at 30 degrees or more.",
            ),
            Self::BeltRun => (
                "Belt run",
                "Never under 100 m/s, pass within 25 m of five asteroids that are over 30 m across, each within 12 s of the last.",
            ),
            Self::GroundRun => (
                "Ground run",
                "With assist off, cover 1 km within 40 m of the ground or the sea, never under 30 m/s.",
            ),
            Self::DeepDive => ("Deep dive", "Dive from the surface to 50 m or more."),
            Self::SunGraze => (
                "Sun graze",
                "Come within one radius of a star's surface and back out to 3, without the cruise drive.",
            ),
            Self::VoidCrossing => {
                ("Void crossing", "Steer into a void and come out of it 3 sectors or more away.")
            }
        }
    }

    fn threshold(self) -> Threshold {
        match self {
            Self::CircularOrbit => Threshold::Below(0.01),
            Self::FeatherLanding => Threshold::Below(2.0),
            Self::GroundToOrbit => Threshold::Below(300.0),
            Self::SunGraze => Threshold::Below(1.0),
            Self::Slingshot => Threshold::Above(30_f64.to_radians()),
            Self::RingPass | Self::BeltRun => Threshold::Above(100.0),
            Self::GroundRun => Threshold::Above(30.0),
            Self::DeepDive => Threshold::Above(50.0),
            Self::VoidCrossing => Threshold::Above(3.0),
        }
    }

    /// Whether a score beats the `best` so far. With no best, it must be good enough to earn the feat.
    pub(crate) fn is_new_best(self, score: f64, best: Option<f64>) -> bool {
        match self.threshold() {
            Threshold::Below(limit) => score < best.unwrap_or(limit),
            Threshold::Above(limit) => score > best.unwrap_or(limit),
        }
    }

    pub(crate) fn format_score(self, score: f64) -> String {
        match self {
            Self::CircularOrbit => format!("{:.2}% off", 100.0 * score),
            Self::FeatherLanding => format!("{score:.2} m/s"),
            Self::GroundToOrbit => units::duration(score),
            Self::Slingshot => format!("{:.0} deg", score.to_degrees()),
            Self::RingPass | Self::BeltRun | Self::GroundRun => units::speed(score),
            Self::DeepDive => units::distance(score),
            Self::SunGraze => format!("{score:.2} radii"),
            Self::VoidCrossing => format!("{score:.1} sectors"),
        }
    }
}
