//! The replay of a track: where its playhead is, how fast it moves, and which part is the clip.

mod commands;
mod export_format;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::cameras::{CameraKind, CameraRig, Framing, Look, OtherShip, Outlook, Viewpoint};
use crate::flight::{Status, TICK, TICKS_PER_SECOND};
use crate::track::{Chunk, Moment, Track, TrackReader};
use crate::ui::Timeline;
use crate::universe::Universe;
pub(crate) use commands::{command_for, open, open_clip, refusal};
pub(super) use commands::{on_click, tick};
pub(crate) use export_format::ExportFormat;

pub(crate) struct Replay {
    reader: TrackReader,
    /// The track at the playhead.
    pub(crate) moment: Moment,
    /// In ticks of the track. It lies between them only in slow motion.
    playhead: f64,
    pub(crate) is_playing: bool,
    speed: f64,
    /// The ticks that an export covers. Playing stops at its end.
    clip: Range<u64>,
    /// `None` shows the camera that the pilot was using.
    camera: Option<CameraKind>,
    pub(crate) look: Look,
    /// Whether there is a flight to go back to.
    has_live_flight: bool,
}

/// A part of a track, and how to film it.
#[derive(Clone)]
pub(crate) struct Clip {
    pub(crate) track: Track,
    pub(crate) ticks: Range<u64>,
    /// `None` shows the camera that the pilot was using.
    pub(crate) camera: Option<CameraKind>,
    /// How many times as fast as it was flown it plays.
    pub(crate) speed: f64,
}

impl Clip {
    pub(crate) const SPEEDS: RangeInclusive<f64> = 0.125..=16.0;

    /// How many real ticks it takes to play.
    pub(crate) fn playing_ticks(&self) -> u64 {
        ((self.ticks.end - self.ticks.start) as f64 / self.speed) as u64
    }

    /// The chunks that show any of the clip. They may run up to two seconds past each of its ends.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.track.chunks(self.ticks.clone())
    }
}

impl Replay {
    /// Starts to play a clip. `live_universe` is that of the flight to go back to, if there is one. Returns
    /// `None` if the track is empty.
    pub(crate) fn new(
        Clip { track, ticks, camera, speed }: Clip,
        live_universe: Option<Arc<Universe>>,
    ) -> Option<Self> {
        let (has_live_flight, playhead) = (live_universe.is_some(), ticks.start as f64);
        let mut reader = TrackReader::new(track, live_universe)?;
        Some(Self {
            moment: reader.moment_at(playhead),
            reader,
            playhead,
            is_playing: true,
            speed,
            clip: ticks,
            camera,
            look: Look::default(),
            has_live_flight,
        })
    }

    /// A copy that plays the clip from its start, through the same camera.
    pub(crate) fn rewound(&self) -> Option<Self> {
        let universe = Arc::clone(self.moment.sim.flight().neighbourhood().universe());
        Some(Self { look: self.look, ..Self::new(self.clip(), Some(universe))? })
    }

    /// Plays for one real tick, or pauses if the end of the clip or the track has been reached.
    fn advance(&mut self) {
        let clip_end = self.clip.end as f64;
        let end =
            if self.playhead <= clip_end { clip_end } else { self.reader.track().end() as f64 };
        self.is_playing &= self.playhead < end;
        if self.is_playing {
            self.seek_to((self.playhead + self.speed).min(end));
        }
    }

    /// From an end, playing starts again at the start of the clip.
    fn toggle_playing(&mut self) {
        self.is_playing ^= true;
        let ends = [self.clip.end, self.reader.track().end()].map(|tick| tick as f64);
        if self.is_playing && ends.contains(&self.playhead) {
            self.seek_to(self.clip.start as f64);
        }
    }

    fn seek_to(&mut self, tick: f64) {
        let track = self.reader.track();
        self.playhead = tick.clamp(track.start() as f64, track.end() as f64);
        self.moment = self.reader.moment_at(self.playhead);
    }

    fn seek_by(&mut self, seconds: f64) {
        self.seek_to((self.playhead + seconds * f64::from(TICKS_PER_SECOND)).round());
    }

    /// Seeks to a fraction of the way through the track.
    fn seek_to_fraction(&mut self, fraction: f64) {
        let track = self.reader.track();
        self.seek_to(
            track.start() as f64 + (fraction * (track.end() - track.start()) as f64).round(),
        );
    }

    fn multiply_speed(&mut self, by: f64) {
        self.speed = (self.speed * by).clamp(*Clip::SPEEDS.start(), *Clip::SPEEDS.end());
    }

    /// If the ship has been standing on the ground since before the clip's last seconds, moves the clip back
    /// to show how it got there.
    fn show_last_arrival(&mut self) {
        const AFTERMATH_SECONDS: u64 = 2;
        const MAX_SECONDS_BACK: u64 = 60;
        let (second, first) = (u64::from(TICKS_PER_SECOND), self.reader.track().start());
        let mut was_flying = |seconds_ago: &u64| {
            let tick = self.clip.end.saturating_sub(seconds_ago * second);
            self.reader.moment_at(tick as f64).sim.flight().status() == Status::Flying
        };
        let seconds_ago = (0..MAX_SECONDS_BACK).find(&mut was_flying).unwrap_or(0);
        let shift = seconds_ago.saturating_sub(AFTERMATH_SECONDS) * second;
        self.clip = self.clip.start.saturating_sub(shift).max(first)
            ..self.clip.end.saturating_sub(shift).max(first + 1);
        self.seek_to(self.clip.start as f64);
    }

    /// Starts the clip at the playhead. If it had ended by then, it now runs to the end of the track.
    fn start_clip_here(&mut self) {
        let track_end = self.reader.track().end();
        let start = (self.playhead as u64).min(track_end - 1);
        self.clip = start..if self.clip.end > start { self.clip.end } else { track_end };
    }

    /// Ends the clip at the playhead. If it had not begun by then, it now runs from the start of the track.
    fn end_clip_here(&mut self) {
        let track_start = self.reader.track().start();
        let end = (self.playhead as u64).max(track_start + 1);
        self.clip = if self.clip.start < end { self.clip.start } else { track_start }..end;
        self.seek_to(end as f64);
    }

    pub(crate) fn clip(&self) -> Clip {
        Clip {
            track: self.reader.track().clone(),
            ticks: self.clip.clone(),
            camera: self.camera,
            speed: self.speed,
        }
    }

    pub(crate) fn camera(&self) -> CameraKind {
        self.camera.unwrap_or(self.moment.camera)
    }

    pub(crate) fn set_camera(&mut self, kind: CameraKind) {
        (self.camera, self.look) = (Some(kind), Look::default());
    }

    pub(crate) fn viewpoint(&mut self, framing: Framing) -> Viewpoint {
        let (kind, cut) = (self.camera(), self.reader.last_cut(self.playhead));
        let history = |ticks| self.reader.moment_at(cut + ticks).sim;
        let mut rig = CameraRig::replayed(kind, self.look, self.playhead - cut, history);
        let Moment { sim, close_up, scripted_camera, quiet_ship, company, .. } = &self.moment;
        rig.lookout.close_up = close_up.clone();
        if self.camera.is_none() {
            rig.scripted = scripted_camera.clone();
        }
        let other_ships = Vec::from_iter(company.iter().map(|ship| OtherShip {
            id: ship.id,
            call_sign: ship.call_sign.clone(),
            position: ship.position,
        }));
        rig.viewpoint(
            sim,
            Outlook { flight: sim.flight(), quiet_ship: *quiet_ship, other_ships: &other_ships },
            framing,
        )
    }

    pub(crate) fn timeline(&self) -> Timeline {
        let track = self.reader.track();
        let seconds = |tick: f64| (tick - track.start() as f64) * TICK;
        Timeline {
            length: seconds(track.end() as f64),
            playhead: seconds(self.playhead),
            clip: seconds(self.clip.start as f64)..seconds(self.clip.end as f64),
            speed: self.speed,
            camera: self.camera().name(),
        }
    }
}
