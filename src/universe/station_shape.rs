//! Generates the shape of a station: a spine along Z with the port at its front, and a wheel, a drum or a
//! truss around it. Lengths are in metres, and the numbers here are the coordinates of the models.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3A};

use super::pieces::{Parts, Piece, Substance, block, circle, solids_of, sphere, swept_tube};
use super::{Rng, Solid};

const HULL_COLORS: [u32; 4] = [0xf0f0f0, 0xe8dcc0, 0xc8d4e4, 0xd8d8cc];
const TRIM_COLORS: [u32; 6] = [0xf06020, 0xe03048, 0xf0b820, 0x20b0a8, 0x9858e0, 0x3878f0];
const PANEL_COLORS: [u32; 3] = [0x2c48b0, 0xc88828, 0x583c98];
const WINDOW_COLORS: [u32; 3] = [0xffd890, 0xa8e8ff, 0xfff4d8];
const BEACON_COLOR: u32 = 0xff4838;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StationShape {
    pub(crate) design: Design,
    /// The parts that hold still.
    pub(crate) frame: Section,
    /// The parts that spin about the spine. Some stations have none.
    pub(crate) rotor: Section,
    /// In radians a second.
    pub(crate) rotor_rate: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Section {
    pub(crate) parts: Parts,
    pub(crate) solids: Vec<Solid>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Design {
    Wheel,
    Drum,
    Truss,
}

/// The pieces of a section, by what they are made of.
#[derive(Default)]
struct SectionBuilder {
    hull: Vec<Piece>,
    trim: Vec<Piece>,
    panels: Vec<Piece>,
    windows: Vec<Piece>,
    beacons: Vec<Piece>,
}

impl StationShape {
    /// The distance from the centre to the front of the spine, where the port is.
    pub(super) const BOW_M: f32 = 62.0;

    pub(super) fn generate(seed: u32) -> Self {
        let rng = &mut Rng::from_seed(seed.into());
        let design =
            rng.weighted(&[(Design::Wheel, 3.0), (Design::Drum, 1.5), (Design::Truss, 2.0)]);
        let (mut frame, mut rotor) = (SectionBuilder::default(), SectionBuilder::default());
        frame.add_spine();
        let rotor_rate = match design {
            Design::Wheel => {
                let (radius, spokes) = (rng.range32(70.0..105.0), 3 + rng.below(4));
                rotor.add_wheel(radius, 10.0, spokes);
                if rng.chance(0.5) {
                    rotor.add_wheel(radius * 0.6, -35.0, spokes);
                } else {
                    frame.add_solar_wings(2, -50.0, 55.0, rng);
                }
                rng.range(0.05..0.09)
            }
            Design::Drum => {
                rotor.add_drum(rng.range32(32.0..42.0), 3 + rng.below(3));
                frame.add_solar_wings(3 + rng.below(4), -58.0, 100.0, rng);
                rng.range(0.1..0.16)
            }
            Design::Truss => {
                frame.add_modules(rng);
                frame.add_solar_wings(rng.pick(&[2, 3, 4]), -40.0, 115.0, rng);
                0.0
            }
        };
        let paints = [rng.pick(&HULL_COLORS), rng.pick(&TRIM_COLORS), rng.pick(&PANEL_COLORS)];
        let window = rng.pick(&WINDOW_COLORS);
        let [frame, rotor] = [frame, rotor].map(|section| section.finish(paints, window));
        Self { design, frame, rotor, rotor_rate }
    }
}

impl SectionBuilder {
    fn add_spine(&mut self) {
        self.hull.push(lathe(&[
            (-70.0, 0.0),
            (-66.0, 9.0),
            (-55.0, 6.0),
            (22.0, 6.0),
            (28.0, 15.0),
            (40.0, 15.0),
            (46.0, 7.0),
        ]));
        self.trim.push(lathe(&[
            (45.0, 8.0),
            (52.0, 8.0),
            (StationShape::BOW_M - 3.0, 3.0),
            (StationShape::BOW_M - 3.0, 0.0),
        ]));
        self.windows
            .extend(around(8, || block(Vec3A::new(11.5, 0.0, 43.0), Vec3A::new(1.4, 2.2, 1.4))));
        self.beacons.push(sphere(Vec3A::Z * -72.0, 3.0));
    }

    fn add_wheel(&mut self, radius: f32, along: f32, spokes: usize) {
        let (hub, rim) = (Vec3A::Z * along, Vec3A::new(radius, 0.0, along));
        let thickness = 4.0 + radius / 20.0;
        self.hull.push(swept_tube(24, |t| (hub + circle(t * TAU) * radius, thickness)));
        self.hull.extend(around(spokes, || rod(hub, rim, 3.2)));
        self.trim.extend(around(spokes, || block(rim, Vec3A::new(1.25, 1.5, 1.25) * thickness)));
        self.beacons.extend(around(spokes, || sphere(rim + Vec3A::X * 1.5 * thickness, 2.6)));
        for side in [-0.9, 0.9] {
            let window =
                || block(rim + Vec3A::Z * side * thickness, Vec3A::new(2.0, radius / 16.0, 1.4));
            self.windows.extend(around(24, window));
        }
    }

    fn add_drum(&mut self, radius: f32, windows: usize) {
        self.hull.push(lathe(&[
            (-48.0, 6.0),
            (-48.0, 0.6 * radius),
            (-36.0, radius),
            (4.0, radius),
            (16.0, 0.6 * radius),
            (16.0, 6.0),
        ]));
        self.trim.extend(
            [-34.0, 2.0].map(|along| {
                swept_tube(16, |t| (Vec3A::Z * along + circle(t * TAU) * radius, 3.5))
            }),
        );
        self.windows.extend(around(2 * windows, || {
            block(Vec3A::new(radius, 0.0, -16.0), Vec3A::new(1.0, 4.0, 13.0))
        }));
        self.windows
            .extend(around(4 * windows, || sphere(Vec3A::new(0.8 * radius, 0.0, 10.0), 2.6)));
        self.trim.extend(around(windows, || {
            block(Vec3A::new(radius + 12.0, 0.0, -16.0), Vec3A::new(14.0, 1.5, 18.0))
        }));
    }

    /// Booms across the spine, each with a tank or a dome at both ends.
    fn add_modules(&mut self, rng: &mut Rng) {
        for along in [12.0, -14.0] {
            let (reach, size) = (rng.range32(38.0..72.0), rng.range32(11.0..17.0));
            let (end, is_dome) = (Vec3A::new(reach, 0.0, along), rng.chance(0.5));
            let (arms, turn) = (2 + rng.below(2), Mat3A::from_rotation_z(rng.range32(0.0..TAU)));
            let all = |piece: &dyn Fn() -> Piece| -> Vec<Piece> {
                around(arms, piece).map(|piece| piece.placed(turn, Vec3A::ZERO)).collect()
            };
            self.trim.extend(all(&|| rod(Vec3A::Z * along, end, 3.5)));
            self.hull.extend(all(&|| match is_dome {
                true => sphere(end, size),
                false => block(end, Vec3A::new(0.7, 1.4, 0.9) * size),
            }));
            self.windows.extend(all(&|| {
                block(end + Vec3A::Z * 0.9 * size, Vec3A::new(0.2, 0.5, 0.15) * size)
            }));
        }
    }

    fn add_solar_wings(&mut self, count: usize, along: f32, reach: f32, rng: &mut Rng) {
        const PANELS: u8 = 3;
        let (root, half_width) = (0.3 * reach, rng.range32(9.0..16.0));
        let length = (reach - root) / f32::from(PANELS);
        let tip = Vec3A::new(reach, 0.0, along);
        self.hull.extend(around(count, || rod(Vec3A::Z * along, tip, 1.8)));
        self.beacons.extend(around(count, || sphere(tip, 2.6)));
        for panel in 0..PANELS {
            let centre = Vec3A::new(root + length * (f32::from(panel) + 0.5), 0.0, along);
            self.panels.extend(around(count, || {
                block(centre, Vec3A::new(0.44 * length, half_width, 0.6))
            }));
        }
    }

    fn finish(self, [hull, trim, panel]: [u32; 3], window: u32) -> Section {
        let mut parts = vec![
            (Substance::Paint(hull), self.hull),
            (Substance::Paint(trim), self.trim),
            (Substance::Paint(panel), self.panels),
            (Substance::Lamp(window), self.windows),
            (Substance::Lamp(BEACON_COLOR), self.beacons),
        ];
        parts.retain(|(_, pieces)| !pieces.is_empty());
        Section { solids: solids_of(&parts), parts }
    }
}

/// So many copies of a piece, evenly spaced about the spine.
fn around(count: usize, piece: impl Fn() -> Piece) -> impl Iterator<Item = Piece> {
    (0..count).map(move |n| {
        piece().placed(Mat3A::from_rotation_z(TAU * n as f32 / count as f32), Vec3A::ZERO)
    })
}

/// The solid that a profile of `(distance along the spine, radius)` points sweeps about the spine.
fn lathe(profile: &[(f32, f32)]) -> Piece {
    Piece::Tube {
        sides: 12,
        joints: profile.iter().map(|&(along, radius)| (Vec3A::Z * along, radius)).collect(),
    }
}

fn rod(from: Vec3A, to: Vec3A, radius: f32) -> Piece {
    Piece::Tube { sides: 5, joints: vec![(from, radius), (to, radius)] }
}
