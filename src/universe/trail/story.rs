//! The words of the trail.

use crate::universe::WonderKind;

pub(super) struct Chapter {
    pub(super) setting: Setting,
    /// `{world}` stands for a description of the site's world.
    pub(super) clue: &'static str,
    pub(super) story: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    TallestPeak,
    PoleOfAMoon,
    Wonder(WonderKind),
}

pub(super) const OPENING: &str =
    "An old voice, on a loop: \"To whoever comes after us. We have left a light on.\"";

pub(super) const EPILOGUE: &str = "Their old sun is still burning. It dimmed for a few hundred years, and then it got better. Nobody is here to be told. From this far, the star that has their lanterns is a pale dot.";

pub(super) const CHAPTERS: [Chapter; 7] = [
    Chapter {
        setting: Setting::TallestPeak,
        clue: "Land on the tallest peak of {world}.",
        story: "\"We were four hundred people and a vault of seeds, and our sun was going out. We leave a light wherever we stop, in case anyone wonders what became of us.\"",
    },
    Chapter {
        setting: Setting::Wonder(WonderKind::Monolith),
        clue: "Stand on top of the black door, on {world}.",
        story: "\"We did not build this. We found it, and it was warm. Somebody else once ran from a dying sun, and stopped here long enough to say: keep going.\"",
    },
    Chapter {
        setting: Setting::PoleOfAMoon,
        clue: "Land at the north pole of {world}.",
        story: "\"Year 31. The children who were born aboard think that a horizon is a kind of wall. We picked a small world, so that they could walk to one.\"",
    },
    Chapter {
        setting: Setting::Wonder(WonderKind::Arch),
        clue: "Fly through the eye of the red rock, on {world}.",
        story: "\"We tried here for nine years, and nothing that we planted lived. On the last day our pilot flew through this arch for no reason at all. We laughed, and could leave.\"",
    },
    Chapter {
        setting: Setting::Wonder(WonderKind::Derelict),
        clue: "Come aboard. We are among the stones, where no planet is.",
        story: "\"Year 58. The wheel has broken. We have put the vault in the last lander, and drawn lots for its twelve seats. The rest of us will keep the lamps lit.\"",
    },
    Chapter {
        setting: Setting::Wonder(WonderKind::GlowingReef),
        clue: "Dive to the brightest water of {world}, when it is night there.",
        story: "\"Twelve of us, cold and nearly out of fuel, and below us a sea that shone in the dark. Something had made a home out here. We had one landing left.\"",
    },
    Chapter {
        setting: Setting::Wonder(WonderKind::GreatTree),
        clue: "Come down in the shade, on {world}.",
        story: "\"One seed took. We hung four hundred lanterns in it, and have needed many more since. From here our old sun is a pale dot. You have come a long way. Stay as long as you like.\"",
    },
];
