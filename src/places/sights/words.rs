//! What a sight is called, what is plainly said of it, and how a station's crew tell of it.

use super::{Sight, SightKind, is_giant_in_the_open};
use crate::text::{describe_kind, units};
use crate::universe::{Animal, Locomotion, Universe, WonderKind};

impl Sight {
    /// `world` is the name of its body. With the generated name, this is what the logbook knows it by, so it may never change.
    pub(crate) fn title(self, world: &str) -> String {
        let thing = match self.kind {
            SightKind::BlackHole => return format!("the black hole {world}"),
            SightKind::Pulsar => return format!("the pulsar {world}"),
            SightKind::Wonder(WonderKind::LoneWorld) => return format!("the lone world {world}"),
            SightKind::Wonder(kind) => kind.title(),
            SightKind::GiantInTheSky => "the sky",
            SightKind::GiantAnimal => "the giant",
            SightKind::Volcano => "the fires",
            SightKind::Geysers => "the geysers",
            SightKind::Aurora => "the lights",
            SightKind::Peak => "the roof",
            SightKind::Sunrise => "the dawn",
            SightKind::Vista => "the hills",
            SightKind::Reef => "the reef",
            SightKind::Rings => "the rings",
            SightKind::RingsEdgeOn => "the blade",
            SightKind::Transit => "the transit",
            SightKind::Crescent => "the crescent",
            SightKind::Eclipse => "the eclipse",
            SightKind::Globe => "the seas",
            SightKind::Belt => "the belt",
        };
        format!("{thing} of {world}")
    }

    /// One sentence that says what it is.
    pub(crate) fn description(self, universe: &Universe) -> String {
        self.fill_in(self.kind.words()[0], universe)
    }

    /// What somebody who has been there says of it.
    pub(crate) fn rumour(self, universe: &Universe) -> String {
        self.fill_in(self.kind.words()[1], universe)
    }

    fn fill_in(self, text: &str, universe: &Universe) -> String {
        let system = universe.system(self.body.sector);
        let Some(body) = system.body(self.body) else { return String::new() };
        let planet = self.body.parent().map_or(String::new(), |planet| universe.name_of(planet));
        let giant = Animal::all_of(universe, body).into_iter().find(is_giant_in_the_open);
        let (length, gait) = giant.map_or((0.0, ""), |giant| {
            (
                giant.length_m,
                if giant.locomotion == Locomotion::Flies { "flies over" } else { "walks on" },
            )
        });
        let words = [
            ("{name}", body.name.clone()),
            ("{kind}", describe_kind(body)),
            ("{planet}", planet),
            ("{width}", units::distance(2.0 * body.rings.map_or(body.radius, |rings| rings.outer))),
            ("{length}", format!("{length:.0} m")),
            ("{gait}", gait.into()),
        ];
        // A name that a pilot gave may itself have braces in it, so each word is looked up only once.
        let parts = text.split_inclusive('}').map(|part| {
            let known = words
                .iter()
                .find_map(|(key, word)| Some(format!("{}{word}", part.strip_suffix(key)?)));
            known.unwrap_or(part.into())
        });
        parts.collect()
    }
}

impl SightKind {
    /// The description, and the rumour.
    #[rustfmt::skip]
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::BlackHole => ["A black hole {width} wide, which bends its own disc over its head.",
                "A navigator who no longer flies: \"Out in the void there is a hole called {name}. You can see the back of it from the front. Look as long as you like, but keep moving sideways.\""],
            Self::Pulsar => ["A dead star {width} wide, with two beams that sweep the void.",
                "The radio operator: \"Hear that tick? That is {name}. It was a sun once, and now it is a lighthouse with no coast. I set the station's clock by it.\""],
            Self::Wonder(WonderKind::TwinSuns) => ["Two suns, so close that they share one sky.",
                "A tanker's mate: \"At {name} everything has two shadows, and they never agree. I slept badly for a week, and I still miss it.\""],
            Self::Wonder(WonderKind::LoneWorld) => ["A {kind} that has no sun.",
                "A surveyor, quietly: \"We nearly hit {name}. A whole world, and no star to tell you that it is there. Somebody has left a lamp on it.\""],
            Self::Wonder(WonderKind::GlowingReef) => ["A sea whose coral makes its own light.",
                "A diver: \"There is a sea near {name} where you can read at midnight, twenty metres down. Turn your lamp off. It is only rude to keep it on.\""],
            Self::Wonder(WonderKind::Derelict) => ["A broken ship, adrift among the stones.",
                "A rock miner: \"Something in the belt of {name} is not a rock. It has a wheel, and its beacons still burn. We did not knock.\""],
            Self::Wonder(WonderKind::Monolith) => ["A black slab that nobody built, standing on the ice.",
                "The quartermaster: \"On the ice near {name} there is a door with no house. Snow will not settle on it. My sister put her hand on it, and says that it was warm.\""],
            Self::Wonder(WonderKind::Arch) => ["A span of red rock, wide enough to fly through.",
                "A courier with a scraped wing: \"The desert near {name} has an arch that you can fly through. You can. I said nothing about how fast.\""],
            Self::Wonder(WonderKind::GreatTree) => ["One tree in blossom, taller than the hills around it.",
                "The gardener: \"I grew this from a petal that blew into my intake near {name}. Its mother is taller than this station is long.\""],
            Self::GiantInTheSky => ["The giant {planet} stands over the horizon of its moon.",
                "An ice hauler: \"Set down on {name} and look up. {planet} just hangs there, like something about to be dropped. You never get used to it.\""],
            Self::GiantAnimal => ["An animal {length} long {gait} the {kind} {name}.",
                "A map maker: \"I charted a hill on {name}, and next morning it had moved. It is {length} from nose to tail. It seems not to mind company.\""],
            Self::Volcano => ["Volcanoes throw fire over the {kind} {name}.",
                "The cook: \"You think that my kitchen is hot? On {name} the mountains boil over. Stay upwind, and watch where the sparks come down.\""],
            Self::Geysers => ["Geysers stand like white trees on the {kind} {name}.",
                "A water carrier: \"{name} breathes. Park on the flats and wait, and up it goes, ninety metres, all white. It is the only thing out here that is always on time.\""],
            Self::Aurora => ["Curtains of light hang over the night of {name}.",
                "The night watch: \"Go to the dark side of {name}, well up towards the pole, and switch everything off. The sky comes down in curtains. Take somebody with you.\""],
            Self::Peak => ["The highest mountain of the {kind} {name}.",
                "A climber with eight fingers: \"From the top of {name} you can see that it is round. You could just fly there, of course. I would think less of you, but you could.\""],
            Self::Sunrise => ["The sun comes up over the water of {name}.",
                "A pilot on her last run: \"I have seen four thousand dawns, and only remember the one on {name}. Get there early, and low over the water.\""],
            Self::Vista => ["Woods and far mountains, in the slanting light of {name}.",
                "A clerk who is saving up: \"There is a valley on {name} with woods in front and mountains behind. I am going to build a house there. You may look at it first.\""],
            Self::Reef => ["Coral and fish, in the shallows of {name}.",
                "The hull painter: \"Your ship is watertight, you know. Take it under on {name}. I have been trying to mix those colours ever since.\""],
            Self::Rings => ["The giant {name} lays its shadow across rings {width} wide.",
                "A tug captain: \"The rings of {name} are {width} across, and its shadow lies on them like a thumb on a record. I take the long way round, just to pass it.\""],
            Self::RingsEdgeOn => ["The rings of {name} narrow to a single bright line.",
                "An old instructor: \"Come at {name} dead level, and its rings thin to a knife. All that ice, and it is no thicker than a thought.\""],
            Self::Transit => ["The moon {name} passes before its giant, {planet}.",
                "A child at the window: \"I saw {name} go in front of {planet}, and it looked like a pea on a plate. And people have stood on the pea!\""],
            Self::Crescent => ["The {kind} {name} is a bow of light, with night inside it.",
                "The postman: \"Everyone comes at {name} from the sunny side. Go round the back. It is one thin bow of blue, and you will want to whisper.\""],
            Self::Eclipse => ["The sun goes behind {name}, and sets its air alight.",
                "An astronomer: \"Nobody loves {name}, it stinks. But put it between you and its sun, and all that poison lights up like a ring on a finger.\""],
            Self::Globe => ["The ocean world {name}, with its islands and its weather.",
                "A homesick fitter: \"{name} from orbit looks just like the picture over my bunk. It is not the same place. I go and look at it anyway.\""],
            Self::Belt => ["Stone, ice and metal tumble round the star {name}.",
                "A prospector: \"Stop your engine in the belt of {name}, and watch. Mountains, turning over in their sleep. One in ten is solid metal, and none of it is mine.\""],
        }
    }
}
