//! One chunk of a track, and the bytes that it is stored as.
//!
//! The bytes are `postcard`'s encoding of a [`StoredChunk`], which goes by position and not by name. So
//! in one version of the format, a variant may be appended to an enum, and nothing else may change.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, I8Vec3, I16Vec3, I64Vec3, Vec3};
use serde::{Deserialize, Serialize};

use super::company::Company;
use super::is_plain;
use super::motion::{Sample, stored_attitude};
use crate::cameras::{CameraKind, CloseUp, ScriptedCamera};
use crate::flight::{
    Assist, AttitudeHold, Condition, MAX_WARP, Motion, RaceProgress, ReferenceFrame, SavedTarget,
};
use crate::sim::{TripStatus, VelocityHold};
use crate::text::clean;
use crate::universe::{SECTOR_SIZE, ShownSite};
use crate::wildlife::QuietShip;

const POSITION_STEP_M: f64 = 1.0 / 1024.0;
const SPIN_STEP_RAD_PER_S: f64 = 1.0 / 4096.0;
const STEPS_IN_FULL_THRUST: f64 = 100.0;

#[derive(Clone)]
pub(crate) struct Chunk {
    pub(super) bytes: Arc<[u8]>,
    /// How long it lasts.
    pub(super) ticks: u64,
    /// Whether it starts somewhere other than where the last one ended.
    pub(super) follows_cut: bool,
}

pub(super) struct ChunkContents {
    pub(super) seed: u64,
    pub(super) follows_cut: bool,
    /// At least two. The first is at tick zero, and the last is where the next chunk starts.
    pub(super) samples: Vec<Sample>,
    /// Each with its tick, in order. Those at tick zero give the whole state.
    pub(super) events: Vec<(u8, Event)>,
}

/// A change to something that is not interpolated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Event {
    Switches(Switches),
    Target(Option<SavedTarget>),
    Trip(Option<TripStatus>),
    Caption(Option<String>),
    /// The flight tick at which the ship was wrecked.
    WreckTime(Option<u64>),
    Race(Option<RaceProgress>),
    Sites(Vec<ShownSite>),
    CloseUp(Option<CloseUp>),
    QuietShip(Option<QuietShip>),
    ScriptedCamera(ScriptedCamera),
    Company(Option<Company>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Switches {
    pub(super) condition: Condition,
    pub(super) assist: Assist,
    pub(super) is_cruising: bool,
    pub(super) velocity_hold: Option<VelocityHold>,
    pub(super) attitude_hold: Option<AttitudeHold>,
    pub(super) warp: u32,
    pub(super) camera: CameraKind,
    pub(super) chime_count: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredChunk {
    seed: u64,
    follows_cut: bool,
    samples: Vec<StoredSample>,
    events: Vec<(u8, Event)>,
}

#[derive(Serialize, Deserialize)]
struct StoredSample {
    tick: u8,
    flight_ticks: u64,
    /// `None` if it is the frame of the sample before.
    frame: Option<ReferenceFrame>,
    position: I64Vec3,
    velocity: Vec3,
    newtonian_velocity: Option<Vec3>,
    attitude: [i16; 4],
    spin: I16Vec3,
    thrust: I8Vec3,
    throttle: u8,
}

impl Chunk {
    pub(super) fn encode(
        ChunkContents { seed, follows_cut, samples, events }: ChunkContents,
    ) -> Self {
        let previous_frames =
            [None].into_iter().chain(samples.iter().map(|sample| Some(sample.frame)));
        let stored = samples
            .iter()
            .zip(previous_frames)
            .map(|(sample, frame)| StoredSample::new(sample, frame));
        let bytes = to_bytes(&StoredChunk { seed, follows_cut, samples: stored.collect(), events });
        Self { bytes: bytes.into(), ticks: samples[samples.len() - 1].tick.into(), follows_cut }
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Returns `None` unless a recorder could have written these bytes.
    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let ChunkContents { follows_cut, samples, .. } =
            decode(bytes).filter(ChunkContents::is_plausible)?;
        Some(Self { bytes: bytes.into(), ticks: samples.last()?.tick.into(), follows_cut })
    }

    /// Its texts are cleaned, since a track may come from anyone.
    pub(super) fn contents(&self) -> ChunkContents {
        let mut contents = decode(&self.bytes).expect("a chunk was either encoded or checked");
        for text in contents.events.iter_mut().flat_map(|(_, event)| event.texts_mut()) {
            *text = clean(text);
        }
        contents
    }
}

fn decode(bytes: &[u8]) -> Option<ChunkContents> {
    let StoredChunk { seed, follows_cut, samples, events } = postcard::from_bytes(bytes).ok()?;
    let mut frame = None;
    let samples = samples.iter().map(|stored| {
        frame = stored.frame.or(frame);
        stored.to_sample(frame?)
    });
    Some(ChunkContents { seed, follows_cut, samples: samples.collect::<Option<_>>()?, events })
}

impl ChunkContents {
    fn is_plausible(&self) -> bool {
        /// These are far beyond anything that can be flown, and far short of overflowing.
        const MAX_SPEED: f64 = 1e13;
        const MAX_FLIGHT_TICKS: u64 = 1 << 62;
        let is_in_order = self.samples.windows(2).all(|pair| {
            let flown = pair[1].flight_ticks.saturating_sub(pair[0].flight_ticks);
            let ticks = u64::from(pair[1].tick.saturating_sub(pair[0].tick));
            (1..=ticks * u64::from(MAX_WARP)).contains(&flown)
        });
        let is_in_range = |Sample { motion, flight_ticks, throttle, .. }: &Sample| {
            motion.position.length() < 4.0 * SECTOR_SIZE
                && motion
                    .newtonian_velocity
                    .iter()
                    .chain([&motion.velocity])
                    .all(|velocity| velocity.length() < MAX_SPEED)
                && *flight_ticks < MAX_FLIGHT_TICKS
                && *throttle <= 1.0
        };
        matches!(self.samples[..], [Sample { tick: 0, .. }, _, ..])
            && is_in_order
            && self.samples.iter().all(is_in_range)
            && matches!(self.events[..], [(0, Event::Switches(_)), ..])
            && self.events.iter().all(|(_, event)| event.is_plausible())
    }
}

impl Event {
    /// Whether it says only that there is none of something, which a chunk starts by assuming.
    pub(super) fn is_absence(&self) -> bool {
        matches!(self, Self::CloseUp(None) | Self::QuietShip(None) | Self::Company(None))
            || *self == Self::Sites(Vec::new())
            || *self == Self::ScriptedCamera(ScriptedCamera::default())
    }

    fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Caption(Some(text)) => vec![text],
            Self::Trip(Some(trip)) => vec![&mut trip.activity],
            Self::Target(Some(target)) => Vec::from_iter(target.name_mut()),
            Self::CloseUp(Some(CloseUp { subject, .. })) => {
                vec![&mut subject.name, &mut subject.kind]
            }
            Self::Company(Some(company)) => company.call_signs_mut(),
            _ => Vec::new(),
        }
    }

    fn is_plausible(&self) -> bool {
        const MAX_SITES: usize = 8;
        match self {
            Self::Switches(switches) => (1..=MAX_WARP).contains(&switches.warp),
            Self::Target(target) => target.as_ref().is_none_or(SavedTarget::is_plausible),
            Self::Trip(trip) => trip.as_ref().is_none_or(|trip| is_plain(&trip.activity)),
            Self::WreckTime(_) | Self::Race(_) => true,
            Self::Sites(sites) => {
                sites.len() <= MAX_SITES && sites.iter().all(ShownSite::is_plausible)
            }
            Self::Caption(text) => text.as_deref().is_none_or(is_plain),
            Self::CloseUp(close_up) => close_up.as_ref().is_none_or(|close_up| {
                close_up.is_plausible()
                    && is_plain(&close_up.subject.name)
                    && is_plain(&close_up.subject.kind)
            }),
            Self::ScriptedCamera(scripted_camera) => scripted_camera.is_plausible(),
            Self::Company(company) => company.as_ref().is_none_or(Company::is_plausible),
            Self::QuietShip(ship) => ship.as_ref().is_none_or(QuietShip::is_plausible),
        }
    }
}

/// The size of a sample that follows one in `previous_frame`.
pub(super) fn stored_sample_bytes(
    sample: &Sample,
    previous_frame: Option<ReferenceFrame>,
) -> usize {
    to_bytes(&StoredSample::new(sample, previous_frame)).len()
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data always serialises")
}

impl StoredSample {
    fn new(sample: &Sample, previous_frame: Option<ReferenceFrame>) -> Self {
        let motion = &sample.motion;
        Self {
            tick: sample.tick,
            flight_ticks: sample.flight_ticks,
            frame: Some(sample.frame).filter(|&frame| Some(frame) != previous_frame),
            position: (motion.position / POSITION_STEP_M).round().as_i64vec3(),
            velocity: motion.velocity.as_vec3(),
            newtonian_velocity: motion.newtonian_velocity.map(|velocity| velocity.as_vec3()),
            attitude: stored_attitude(motion.attitude),
            spin: (motion.spin / SPIN_STEP_RAD_PER_S).round().as_i16vec3(),
            thrust: (sample.thrust_fraction * STEPS_IN_FULL_THRUST).round().as_i8vec3(),
            throttle: (sample.throttle * STEPS_IN_FULL_THRUST).round() as u8,
        }
    }

    fn to_sample(&self, frame: ReferenceFrame) -> Option<Sample> {
        let motion = Motion {
            position: self.position.as_dvec3() * POSITION_STEP_M,
            velocity: self.velocity.as_dvec3(),
            newtonian_velocity: self.newtonian_velocity.map(|velocity| velocity.as_dvec3()),
            attitude: DQuat::from_vec4(
                DVec4::from_array(self.attitude.map(f64::from)).try_normalize()?,
            ),
            spin: self.spin.as_dvec3() * SPIN_STEP_RAD_PER_S,
        };
        Some(Sample {
            tick: self.tick,
            flight_ticks: self.flight_ticks,
            frame,
            motion,
            thrust_fraction: (self.thrust.as_dvec3() / STEPS_IN_FULL_THRUST)
                .clamp(DVec3::NEG_ONE, DVec3::ONE),
            throttle: f64::from(self.throttle) / STEPS_IN_FULL_THRUST,
        })
    }
}
