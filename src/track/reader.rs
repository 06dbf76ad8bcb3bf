//! Reads any moment of a track. The result depends only on the track and the time.

use std::sync::Arc;

use glam::DVec3;

use super::Track;
use super::chunk::{ChunkContents, Event, Switches};
use super::company::{self, NearShip};
use super::frame_locator::FrameLocator;
use super::motion::Span;
use crate::cameras::{CameraKind, CloseUp, ScriptedCamera};
use crate::flight::{Condition, Flight, Propulsion, RaceProgress, SavedTarget, Ship, TICK, Target};
use crate::sim::{Helm, Simulation, TripStatus};
use crate::universe::{Course, CourseId, Neighbourhood, SECTOR_SIZE, Sector, ShownSite, Universe};
use crate::wildlife::QuietShip;

/// How many chunks and neighbourhoods are kept. A camera looks back over a few seconds for each frame.
const CACHE_LENGTH: usize = 6;

/// Everything but the track is a cache.
pub(crate) struct TrackReader {
    track: Track,
    /// Chunks that have been decoded, each with its index.
    decoded: Vec<(usize, Arc<ChunkContents>)>,
    neighbourhoods: Vec<Neighbourhood>,
    locator: FrameLocator,
    target: Option<Target>,
    /// The last course that was asked for, if there is such a course.
    course: Option<(CourseId, Option<Arc<Course>>)>,
}

/// One instant of a track.
pub(crate) struct Moment {
    /// It has no autopilot, so it can be flown on by hand.
    pub(crate) sim: Simulation,
    pub(crate) trip: Option<TripStatus>,
    pub(crate) camera: CameraKind,
    pub(crate) scripted_camera: ScriptedCamera,
    pub(crate) caption: Option<String>,
    pub(crate) chime_count: u32,
    pub(crate) sites: Vec<ShownSite>,
    pub(crate) close_up: Option<CloseUp>,
    pub(crate) quiet_ship: Option<QuietShip>,
    pub(crate) company: Vec<NearShip>,
}

/// The events of a chunk that are in force at one tick.
struct State<'a> {
    switches: Switches,
    target: Option<&'a SavedTarget>,
    trip: Option<&'a TripStatus>,
    caption: Option<&'a String>,
    wrecked_at: Option<u64>,
    race: Option<RaceProgress>,
    sites: &'a [ShownSite],
    close_up: Option<&'a CloseUp>,
    scripted_camera: Option<&'a ScriptedCamera>,
    quiet_ship: Option<QuietShip>,
}

impl TrackReader {
    /// Returns `None` if the track is empty. Where it has the seed of `universe`, it gets that one's names.
    pub(crate) fn new(track: Track, universe: Option<Arc<Universe>>) -> Option<Self> {
        let seed = track.entries.front()?.chunk.contents().seed;
        let locator = FrameLocator::new(universe.unwrap_or_else(|| Arc::new(Universe::new(seed))));
        Some(Self {
            track,
            decoded: Vec::new(),
            neighbourhoods: Vec::new(),
            locator,
            target: None,
            course: None,
        })
    }

    pub(crate) fn track(&self) -> &Track {
        &self.track
    }

    /// The first tick of the unbroken flight that a tick belongs to. The track may no longer reach back to it.
    pub(crate) fn last_cut(&self, tick: f64) -> f64 {
        self.track.entries[self.track.index_at(tick)].last_cut as f64
    }

    /// A tick outside the track gives the nearer end.
    pub(crate) fn moment_at(&mut self, tick: f64) -> Moment {
        let (chunk, tick) = self.chunk_at(tick);
        let State {
            switches,
            target,
            trip,
            caption,
            wrecked_at,
            race,
            sites,
            close_up,
            scripted_camera,
            quiet_ship,
        } = State::at(&chunk, tick);
        let (mut flight, throttle) = self.fly_to(&chunk, tick, switches);
        if let Some((progress, course)) =
            race.and_then(|progress| Some((progress, self.course(progress.course)?)))
        {
            flight = flight.with_race(course, progress);
        }
        if self.target.as_ref().map(Target::saved).as_ref() != target {
            let restore =
                |saved: &SavedTarget| Target::restore(self.locator.universe(), saved.clone());
            self.target = target.map(restore).filter(Target::exists);
        }
        let mut helm = Helm::with_target(self.target.clone());
        (helm.throttle, helm.warp) = (throttle, switches.warp);
        (helm.velocity_hold, helm.attitude_hold) = (switches.velocity_hold, switches.attitude_hold);
        Moment {
            company: company_at(&chunk, tick, &flight),
            sim: Simulation::with_helm(helm, flight.with_wreck_time(wrecked_at)),
            trip: trip.cloned(),
            camera: switches.camera,
            scripted_camera: scripted_camera.cloned().unwrap_or_default(),
            caption: caption.cloned(),
            chime_count: switches.chime_count,
            sites: sites.to_vec(),
            close_up: close_up.cloned(),
            quiet_ship,
        }
    }

    /// The ship alone, which is quicker to find than the whole moment.
    pub(super) fn flight_at(&mut self, tick: f64) -> Flight {
        let (chunk, tick) = self.chunk_at(tick);
        let State { switches, wrecked_at, .. } = State::at(&chunk, tick);
        self.fly_to(&chunk, tick, switches).0.with_wreck_time(wrecked_at)
    }

    fn course(&mut self, id: CourseId) -> Option<Arc<Course>> {
        self.course.take_if(|(cached, _)| *cached != id);
        let generate = || (id, Course::generate(self.locator.universe(), id).map(Arc::new));
        self.course.get_or_insert_with(generate).1.clone()
    }

    /// The chunk that shows a tick of the track, and that tick counted from the chunk's start.
    fn chunk_at(&mut self, tick: f64) -> (Arc<ChunkContents>, f64) {
        let index = self.track.index_at(tick);
        let entry = &self.track.entries[index];
        let cached = self
            .decoded
            .iter()
            .find(|(other, _)| *other == index)
            .map(|(_, chunk)| Arc::clone(chunk));
        let chunk = cached.unwrap_or_else(|| {
            let chunk = Arc::new(entry.chunk.contents());
            remember(&mut self.decoded, (index, Arc::clone(&chunk)));
            chunk
        });
        if chunk.seed != self.locator.universe().seed() {
            self.locator = FrameLocator::new(Arc::new(Universe::new(chunk.seed)));
            (self.neighbourhoods, self.target, self.course) = (Vec::new(), None, None);
        }
        (chunk, (tick - entry.start as f64).clamp(0.0, entry.chunk.ticks as f64))
    }

    /// Returns the flight and the throttle.
    fn fly_to(&mut self, chunk: &ChunkContents, tick: f64, switches: Switches) -> (Flight, f64) {
        let samples = &chunk.samples;
        let next =
            samples.partition_point(|sample| f64::from(sample.tick) <= tick).min(samples.len() - 1);
        let span = Span::new(&samples[next - 1], &samples[next], &mut self.locator);
        // In slow motion the ship moves between flight ticks, though the worlds keep to whole ones.
        let (flown, frame) = (span.flown_at(tick), span.frame());
        let ticks = samples[next - 1].flight_ticks + flown.round() as u64;
        let relative = span.motion_after(flown);
        let motion =
            relative.placed_at(&self.locator.axes(frame, frame.sector, ticks as f64 * TICK));
        let sectors_away = (motion.position / SECTOR_SIZE).floor();
        let ship = Ship {
            position: motion.position - sectors_away * SECTOR_SIZE,
            velocity: motion.ship().velocity,
            attitude: motion.attitude.normalize(),
            spin: match switches.condition {
                Condition::Flying | Condition::Docked => motion.spin,
                Condition::Landed => relative.spin,
                Condition::Crashed(_) => DVec3::ZERO,
            },
        };
        let (thrust_fraction, throttle) = span.controls_at(tick);
        let propulsion = Propulsion {
            assist: switches.assist,
            is_cruising: switches.is_cruising,
            cruise_velocity: motion.cruise_velocity(),
            thrust_fraction,
        };
        let neighbourhood = self.neighbourhood_of(frame.sector.offset(sectors_away.as_i64vec3()));
        (Flight::recorded(neighbourhood, ship, ticks, switches.condition, propulsion), throttle)
    }

    fn neighbourhood_of(&mut self, sector: Sector) -> Neighbourhood {
        if let Some(loaded) = self.neighbourhoods.iter().find(|loaded| loaded.sector() == sector) {
            return loaded.clone();
        }
        let neighbourhood = match self.neighbourhoods.last() {
            Some(last) => last.moved_to(sector),
            None => Neighbourhood::new(Arc::clone(self.locator.universe()), sector),
        };
        remember(&mut self.neighbourhoods, neighbourhood.clone());
        neighbourhood
    }
}

/// A sample that was the same as the one before is not stored.
fn company_at(chunk: &ChunkContents, tick: f64, flight: &Flight) -> Vec<NearShip> {
    let mut samples = chunk.events.iter().filter_map(|(at, event)| match event {
        Event::Company(company) => Some((f64::from(*at), company.as_ref())),
        _ => None,
    });
    let Some((_, Some(last))) = samples.clone().rfind(|(at, _)| *at <= tick) else {
        return Vec::new();
    };
    let step = f64::from(company::TICKS_BETWEEN_SAMPLES);
    match samples.find(|(at, _)| *at > tick) {
        Some((at, Some(next))) if at - tick <= step => {
            last.around(flight, next, 1.0 - (at - tick) / step)
        }
        _ => last.around(flight, last, 0.0),
    }
}

fn remember<T>(cache: &mut Vec<T>, item: T) {
    cache.drain(..cache.len().saturating_sub(CACHE_LENGTH - 1));
    cache.push(item);
}

impl<'a> State<'a> {
    fn at(chunk: &'a ChunkContents, tick: f64) -> Self {
        let (mut switches, mut target, mut trip, mut caption) = (None, None, None, None);
        let (mut wrecked_at, mut race, mut sites) = (None, None, &[][..]);
        let (mut close_up, mut scripted_camera, mut quiet_ship) = (None, None, None);
        for (_, event) in chunk.events.iter().take_while(|&&(at, _)| f64::from(at) <= tick) {
            match event {
                Event::Switches(new) => switches = Some(*new),
                Event::Target(new) => target = new.as_ref(),
                Event::Trip(new) => trip = new.as_ref(),
                Event::Caption(new) => caption = new.as_ref(),
                Event::WreckTime(new) => wrecked_at = *new,
                Event::Race(new) => race = *new,
                Event::Sites(new) => sites = new,
                Event::CloseUp(new) => close_up = new.as_ref(),
                Event::Company(_) => {}
                Event::QuietShip(new) => quiet_ship = *new,
                Event::ScriptedCamera(new) => scripted_camera = Some(new),
            }
        }
        Self {
            switches: switches.expect("a chunk starts with its switches"),
            target,
            trip,
            caption,
            wrecked_at,
            race,
            sites,
            close_up,
            scripted_camera,
            quiet_ship,
        }
    }
}
