//! The flight recorder: watches a simulation tick by tick, and keeps its recent past as a track.

use std::sync::Arc;

use super::chunk::{ChunkContents, Event, Switches};
use super::company::{self, Company};
use super::frame_locator::FrameLocator;
use super::motion::Sample;
use super::{Chunk, Track, sample_selection};
use crate::cameras::{CameraKind, CloseUp, ScriptedCamera};
use crate::flight::{TICKS_PER_SECOND, Target};
use crate::sim::Simulation;
use crate::universe::ShownSite;
use crate::wildlife::QuietShip;

const CHUNK_TICKS: usize = 2 * TICKS_PER_SECOND as usize;

pub(crate) struct Recorder {
    track: Track,
    /// The chunks that have been finished since they were last taken.
    new_chunks: Vec<Chunk>,
    /// The chunk in progress, with a sample for every tick.
    open: ChunkContents,
    /// The latest event of each kind.
    state: [Event; 11],
    locator: FrameLocator,
}

/// Everything that a track keeps of one tick.
pub(crate) struct Observation<'a> {
    pub(crate) sim: &'a Simulation,
    pub(crate) camera: CameraKind,
    pub(crate) scripted_camera: ScriptedCamera,
    pub(crate) caption: Option<&'a str>,
    pub(crate) chime_count: u32,
    pub(crate) sites: Vec<ShownSite>,
    pub(crate) close_up: Option<&'a CloseUp>,
    pub(crate) quiet_ship: Option<QuietShip>,
    /// As it was when [`Recorder::is_company_due`] last said so.
    pub(crate) company: Option<&'a Company>,
}

impl Recorder {
    pub(crate) fn new(first: &Observation) -> Self {
        let (universe, state) = (first.sim.flight().neighbourhood().universe(), first.events());
        Self {
            track: Track::default(),
            new_chunks: Vec::new(),
            open: open_chunk(universe.seed(), true, first.sample(0), &state),
            state,
            locator: FrameLocator::new(Arc::clone(universe)),
        }
    }

    /// Call this after each real tick. One in which the flight stood still is left out.
    pub(crate) fn record(&mut self, now: &Observation) {
        if self
            .open
            .samples
            .last()
            .is_some_and(|last| last.flight_ticks >= now.sim.flight().ticks())
        {
            return;
        }
        let tick = self.open.samples.len() as u8;
        self.open.samples.push(now.sample(tick));
        for (old, new) in self.state.iter_mut().zip(now.events()) {
            if *old != new {
                self.open.events.push((tick, new.clone()));
                *old = new;
            }
        }
        if usize::from(tick) == CHUNK_TICKS {
            self.flush();
        }
    }

    /// Whether the next observation should have the other ships as they are then.
    pub(crate) fn is_company_due(&self) -> bool {
        self.open.samples.len().is_multiple_of(company::TICKS_BETWEEN_SAMPLES.into())
    }

    /// Call this when the ship has jumped to another place or time.
    pub(crate) fn cut_to(&mut self, now: &Observation) {
        self.flush();
        let Self { open, state, locator, .. } = Self::new(now);
        (self.open, self.state, self.locator) = (open, state, locator);
    }

    /// Ends the chunk in progress, so that the track reaches the present.
    pub(crate) fn flush(&mut self) {
        let [_, .., last] = self.open.samples[..] else { return };
        let next = open_chunk(self.open.seed, false, Sample { tick: 0, ..last }, &self.state);
        let mut contents = std::mem::replace(&mut self.open, next);
        contents.samples = sample_selection::select(&contents.samples, &mut self.locator);
        let chunk = Chunk::encode(contents);
        self.new_chunks.push(chunk.clone());
        self.track.push(chunk);
        self.track.keep_recent();
    }

    /// The recent past, up to the last flush.
    pub(crate) fn track(&self) -> &Track {
        &self.track
    }

    pub(crate) fn take_new_chunks(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.new_chunks)
    }
}

fn open_chunk(seed: u64, follows_cut: bool, first: Sample, state: &[Event]) -> ChunkContents {
    let needed = state.iter().filter(|event| !event.is_absence());
    let events = needed.map(|event| (0, event.clone())).collect();
    ChunkContents { seed, follows_cut, samples: vec![first], events }
}

impl<'a> Observation<'a> {
    /// One of a ship alone, from behind.
    pub(crate) fn of(sim: &'a Simulation) -> Self {
        Self {
            sim,
            camera: CameraKind::Chase,
            scripted_camera: ScriptedCamera::default(),
            caption: None,
            chime_count: 0,
            sites: Vec::new(),
            close_up: None,
            quiet_ship: None,
            company: None,
        }
    }

    fn sample(&self, tick: u8) -> Sample {
        Sample::of(self.sim.flight(), self.sim.helm().throttle, tick)
    }

    fn events(&self) -> [Event; 11] {
        let (flight, helm) = (self.sim.flight(), self.sim.helm());
        [
            Event::Switches(Switches {
                condition: flight.condition(),
                assist: flight.assist,
                is_cruising: flight.is_cruising(),
                velocity_hold: helm.velocity_hold,
                attitude_hold: helm.attitude_hold,
                warp: helm.warp,
                camera: self.camera,
                chime_count: self.chime_count,
            }),
            Event::Target(
                helm.target.as_ref().filter(|target| !target.is_ship()).map(Target::saved),
            ),
            Event::Trip(self.sim.trip_status()),
            Event::Caption(self.caption.map(str::to_owned)),
            Event::WreckTime(flight.wrecked_at()),
            Event::Race(flight.race().map(|race| race.progress)),
            Event::Sites(self.sites.clone()),
            Event::CloseUp(self.close_up.cloned()),
            Event::Company(self.company.cloned()),
            Event::QuietShip(self.quiet_ship),
            Event::ScriptedCamera(self.scripted_camera.clone()),
        ]
    }
}
