//! The table of how each kind of world looks. No other part of the scene tells the kinds apart by
//! name.

use crate::raster::Rgb;
use crate::scene::color_gradient::ColorGradient;
use crate::universe::BodyKind;

/// The look of one kind of world. Each world varies it into a `WorldPalette` of its own.
pub(in crate::scene) struct WorldStyle {
    pub(super) ground: GroundColors<ColorGradient>,
    pub(super) sky: SkyColors<ColorGradient>,
    /// The height in radii above which ground at the equator has the `peak` colour.
    pub(super) snowline: f32,
    /// The sine of the latitude at which the polar caps begin.
    pub(super) ice_cap_latitude: f32,
    /// The value of the weather noise above which there is cloud.
    pub(super) cloud_threshold: f32,
    /// Whether the landform is molten rock, which glows in the `shallows` and `deep` colours.
    pub(in crate::scene) has_lava: bool,
    pub(in crate::scene) vegetation: Option<Vegetation>,
}

pub(in crate::scene) struct GroundColors<C> {
    /// Low ground where the climate is wet.
    pub(in crate::scene) wet: C,
    /// Low ground where the climate is dry.
    pub(in crate::scene) dry: C,
    pub(in crate::scene) upland: C,
    pub(in crate::scene) cliff: C,
    pub(in crate::scene) peak: C,
    /// Beaches on a world with a sea. On any other, its landform: cracks, crater rims or dunes.
    pub(in crate::scene) accent: C,
    pub(in crate::scene) shallows: C,
    pub(in crate::scene) deep: C,
}

pub(super) struct SkyColors<C> {
    pub(super) zenith: C,
    pub(super) horizon: C,
    pub(super) dusk: C,
    pub(super) cloud: C,
}

/// What grows on dry land: trees, fungi or spires of ice.
pub(in crate::scene) struct Vegetation {
    pub(in crate::scene) shape: PlantShape,
    /// The chance of a plant at a site on the most fertile ground.
    pub(in crate::scene) density: f32,
    /// These derive a plant's two colours from those of the world that it grows on.
    pub(in crate::scene) base: fn(&GroundColors<Rgb>) -> Rgb,
    pub(in crate::scene) spots: fn(&GroundColors<Rgb>) -> Rgb,
}

#[derive(Clone, Copy)]
pub(in crate::scene) enum PlantShape {
    Conifer,
    Parasol,
    Spire,
}

impl WorldStyle {
    pub(super) fn of(kind: BodyKind) -> &'static Self {
        match kind {
            BodyKind::Temperate => &TEMPERATE,
            BodyKind::Ocean => &OCEAN,
            BodyKind::Desert => &DESERT,
            BodyKind::Ice => &ICE,
            BodyKind::Lava => &LAVA,
            BodyKind::Barren => &BARREN,
            BodyKind::Toxic => &TOXIC,
            // A star is drawn as a `Sun`, so its style is never used.
            BodyKind::GasGiant | BodyKind::Star => &GAS_GIANT,
        }
    }
}

/// A threshold that is never reached.
const NEVER: f32 = 9.0;
/// The colour of something that a kind of world does not have.
const UNUSED: ColorGradient = &[0];

const TEMPERATE: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x1f6a48, 0x2a7432, 0x2a7432, 0x3c7a28, 0x6a7a22],
        dry: &[0x7ab064, 0x84b048, 0x9ab44c, 0xb0b456, 0xd0a84e],
        upland: &[0x647458, 0x7c7c50, 0x8c7850, 0x966e48],
        cliff: &[0x6c6c74, 0x7c7068, 0x846650],
        peak: &[0xf2f6fc],
        accent: &[0xe4d8a8, 0xe8cc90],
        shallows: &[0x38a8b4, 0x3498bc],
        deep: &[0x123e86, 0x164690, 0x183878],
    },
    sky: SkyColors {
        zenith: &[0x3470cc, 0x3a7cd8, 0x3a7cd8, 0x5070d0],
        horizon: &[0xb4d8f0, 0xc4dcf0, 0xd4dcec],
        dusk: &[0xff8c3c, 0xff7c48, 0xff7868],
        cloud: &[0xffffff],
    },
    snowline: 0.034,
    ice_cap_latitude: 0.9,
    cloud_threshold: 0.24,
    has_lava: false,
    vegetation: Some(Vegetation {
        shape: PlantShape::Conifer,
        density: 1.0,
        base: |ground| ground.wet * 0.4,
        spots: |ground| ground.wet * 0.9,
    }),
};

const OCEAN: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x1c8444, 0x2c9040, 0x48962c],
        dry: &[0x7cc05c, 0x9cc458, 0xbcc060],
        upland: &[0x3c7c40, 0x5c8040],
        cliff: &[0x645c58, 0x7c6854],
        peak: &[0xf2f6fc],
        accent: &[0xf8ecc4, 0xf4e0b0],
        shallows: &[0x34d8cc, 0x3cd0d8, 0x44c8e0],
        deep: &[0x0c58ac, 0x1054b8, 0x1848b0],
    },
    sky: SkyColors {
        zenith: &[0x2888dc, 0x2c7ce0, 0x3c74e0],
        horizon: &[0xb0e8f4, 0xbce0f8],
        dusk: &[0xff9448, 0xff8060, 0xff7890],
        cloud: &[0xffffff],
    },
    snowline: 0.045,
    ice_cap_latitude: 0.96,
    cloud_threshold: 0.22,
    has_lava: false,
    vegetation: Some(Vegetation {
        shape: PlantShape::Parasol,
        density: 0.6,
        base: |ground| ground.wet * 0.6,
        spots: |ground| ground.dry,
    }),
};

const DESERT: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0xa85430, 0xbc7440, 0xbc7c48, 0xb08858],
        dry: &[0xd08050, 0xdc9c58, 0xe0ac68, 0xdcbc84],
        upland: &[0x944828, 0xac5c34, 0xa86840],
        cliff: &[0x6c3020, 0x884028, 0x805038],
        peak: &[0xe8c8a4],
        accent: &[0xe49860, 0xf0bc70, 0xf4cc84, 0xf0d8a0],
        shallows: UNUSED,
        deep: UNUSED,
    },
    sky: SkyColors {
        zenith: &[0xa86858, 0xb87860, 0xc08868, 0xb88088],
        horizon: &[0xf4c898, 0xf4d4a4, 0xf0dcb4],
        dusk: &[0xff7838, 0xff6c34],
        cloud: &[0xf8e4c8],
    },
    snowline: NEVER,
    ice_cap_latitude: 0.97,
    cloud_threshold: 0.62,
    has_lava: false,
    vegetation: None,
};

const ICE: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x94d8e8, 0x98ccf0, 0xa0c4f4],
        dry: &[0xe0f8fc, 0xe4f4ff, 0xe4f0ff],
        upland: &[0xd0e4f0, 0xdce4f4],
        cliff: &[0x48a8c8, 0x5098d4, 0x5c8cd8],
        peak: &[0xf4f8fc],
        accent: &[0x14788c, 0x1c64a8, 0x1c64a8, 0x3058b4],
        shallows: UNUSED,
        deep: UNUSED,
    },
    sky: SkyColors {
        zenith: &[0x285888, 0x344c98, 0x50489c],
        horizon: &[0xc8e8ec, 0xd0dcf4, 0xe4d8f0],
        dusk: &[0xffa078, 0xff90a0],
        cloud: &[0xf0f4ff],
    },
    snowline: 0.025,
    ice_cap_latitude: 0.85,
    cloud_threshold: 0.5,
    has_lava: false,
    vegetation: Some(Vegetation {
        shape: PlantShape::Spire,
        density: 0.2,
        base: |ground| ground.cliff * 1.5,
        spots: |ground| ground.peak,
    }),
};

const LAVA: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x483434, 0x403840, 0x503028],
        dry: &[0x685048, 0x605460, 0x744834],
        upland: &[0x604c48, 0x685040],
        cliff: &[0x4c3c3c, 0x583c34],
        peak: &[0x787070, 0x847468],
        accent: &[0x180c08],
        shallows: &[0xffc848, 0xffb030],
        deep: &[0xe83c08, 0xd82810],
    },
    sky: SkyColors {
        zenith: &[0x401c20, 0x48241c],
        horizon: &[0xb4502c, 0xa8603c],
        dusk: &[0xff5420],
        cloud: &[0x584844],
    },
    snowline: 0.034,
    ice_cap_latitude: NEVER,
    cloud_threshold: 0.4,
    has_lava: true,
    vegetation: None,
};

const BARREN: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x606470, 0x686868, 0x6c6660, 0x706058],
        dry: &[0x989ca8, 0xa4a4a4, 0xaca498, 0xb4a08c],
        upland: &[0xa8acb4, 0xb0b0ac, 0xb8ac9c],
        cliff: &[0x80848c, 0x888480, 0x8c7c70],
        peak: &[0xc8c8c8],
        accent: &[0xccd0d8, 0xd4d4d0, 0xdcd0c0],
        shallows: UNUSED,
        deep: UNUSED,
    },
    sky: SkyColors { zenith: UNUSED, horizon: UNUSED, dusk: UNUSED, cloud: UNUSED },
    snowline: NEVER,
    ice_cap_latitude: NEVER,
    cloud_threshold: NEVER,
    has_lava: false,
    vegetation: None,
};

const TOXIC: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x6428a0, 0x782c94, 0x882c80],
        dry: &[0xa058d0, 0xb458c0, 0xc45ca8],
        upland: &[0x8450b0, 0xa05490],
        cliff: &[0x482470, 0x5c2458],
        peak: &[0xd8cc60],
        accent: &[0xdcdc48, 0xe8d040],
        shallows: &[0xb0f040, 0xd0ec38],
        deep: &[0x38a030, 0x68a41c],
    },
    sky: SkyColors {
        zenith: &[0x487c40, 0x70882c, 0x8c8428],
        horizon: &[0xbce078, 0xd8e070, 0xe8d868],
        dusk: &[0xf0a028, 0xe88430],
        cloud: &[0xd8f098, 0xf0e888],
    },
    snowline: 0.022,
    ice_cap_latitude: NEVER,
    cloud_threshold: 0.2,
    has_lava: false,
    vegetation: Some(Vegetation {
        shape: PlantShape::Parasol,
        density: 0.45,
        base: |ground| ground.dry * 1.5,
        spots: |ground| ground.accent,
    }),
};

/// A gas giant's belts run from `wet` through `upland` to `dry`, and its storm has the `accent`
/// colour.
const GAS_GIANT: WorldStyle = WorldStyle {
    ground: GroundColors {
        wet: &[0x1c3c9c, 0x2c7c8c, 0x9c7038, 0x944c2c, 0x944c2c, 0x7c3864],
        dry: &[0xa8d4f8, 0xd0f0e4, 0xf8ecc0, 0xf8e8d0, 0xf8e8d0, 0xf4d8e0],
        upland: &[0x4078d8, 0x68b8b4, 0xdcb870, 0xd89c64, 0xd89c64, 0xc8809c],
        cliff: UNUSED,
        peak: UNUSED,
        accent: &[0xe8f4ff, 0x1c5878, 0xc07030, 0xc84828, 0xc84828, 0x5c2870],
        shallows: UNUSED,
        deep: UNUSED,
    },
    sky: SkyColors {
        zenith: &[0x2c50c0, 0x3c8ca8, 0x5078b8, 0x5868b8, 0x6860b8, 0x8060b0],
        horizon: &[0x98c4f8, 0xb4e8e0, 0xf0e0b0, 0xf0d8b8, 0xf0d8b8, 0xecc4dc],
        dusk: &[0xff9060, 0xff8040],
        cloud: &[0xffffff],
    },
    snowline: NEVER,
    ice_cap_latitude: NEVER,
    cloud_threshold: NEVER,
    has_lava: false,
    vegetation: None,
};
