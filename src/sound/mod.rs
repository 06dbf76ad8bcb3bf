//! What a flight sounds like. All of it is synthesised from noise and sines, so nothing loops.

mod signal;
mod voices;

use crate::flight::{Flight, Medium, Status};
use signal::{Filter, Glide, Noise};
use voices::{Chime, Engine, Sea, Thrusters, Thud, Wind};

/// Samples a second, of one channel.
pub(crate) const SAMPLE_RATE: u32 = 48_000;

/// All that there is to hear at a moment. Levels are in `0..=1`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Soundscape {
    pub(crate) volume: f32,
    /// How many chimes there have ever been, so that none is missed however seldom this is read.
    pub(crate) chimes: u32,
    thrusters: f32,
    engine: f32,
    is_cruising: bool,
    /// Where 1 is a temperate world's at sea level.
    air_density: f32,
    /// In m/s, through the air or the sea.
    speed: f32,
    immersion: f32,
    footing: Footing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Footing {
    #[default]
    Flying,
    Landed,
    Wrecked,
}

/// Turns soundscapes into samples. Every level glides, so no change clicks.
#[derive(Default)]
pub(crate) struct Synthesiser {
    last: Option<Soundscape>,
    noise: Noise,
    thrusters: Thrusters,
    engine: Engine,
    wind: Wind,
    sea: Sea,
    thud: Thud,
    chime: Chime,
    immersion: Glide,
    muffler: Filter,
    gain: Glide,
}

impl Soundscape {
    /// With the throttle this far open, at no volume.
    pub(crate) fn of(flight: &Flight, throttle: f64) -> Self {
        let (burn, medium) = (flight.burn(), Medium::around(&flight.ship, &flight.surroundings()));
        Self {
            thrusters: burn.with_z(burn.z.max(0.0)).length().min(1.0) as f32,
            engine: throttle.max(-burn.z) as f32,
            is_cruising: flight.is_cruising(),
            air_density: medium.air_density as f32,
            speed: flight.velocity().distance(medium.velocity) as f32,
            immersion: medium.immersion as f32,
            footing: match flight.status() {
                Status::Flying => Footing::Flying,
                Status::Landed(_) => Footing::Landed,
                Status::Crashed(..) => Footing::Wrecked,
            },
            ..Self::default()
        }
    }

    /// The same with time stopped.
    pub(crate) fn stilled(self) -> Self {
        Self { thrusters: 0.0, engine: 0.0, speed: 0.0, ..self }
    }
}

impl Synthesiser {
    /// The next samples, each within `-1..1`.
    pub(crate) fn play(&mut self, scape: &Soundscape, samples: &mut [f32]) {
        /// Samples between changes of the filters' tuning.
        const BLOCK: usize = 50;
        let last = self.last.replace(*scape).unwrap_or(*scape);
        if scape.chimes != last.chimes {
            self.chime.strike();
        }
        match (last.footing, scape.footing) {
            (Footing::Flying, Footing::Landed) => self.thud.strike(0.5),
            (Footing::Flying, Footing::Wrecked) => self.thud.strike(1.0),
            _ => {}
        }
        samples.chunks_mut(BLOCK).for_each(|block| self.play_block(scape, block));
    }

    fn play_block(&mut self, scape: &Soundscape, block: &mut [f32]) {
        /// Hertz above which sound is lost, in the air and under the sea.
        const CUTOFF: (f32, f32) = (9000.0, 420.0);
        /// The most that any sample can be.
        const CEILING: f32 = 0.9;
        block.fill(0.0);
        self.thrusters.add(scape, &mut self.noise, block);
        self.engine.add(scape, &mut self.noise, block);
        self.wind.add(scape, &mut self.noise, block);
        self.sea.add(scape, &mut self.noise, block);
        self.thud.add(&mut self.noise, block);

        let immersion = self.immersion.follow_for(scape.immersion, 0.12, block.len());
        self.muffler.tune(CUTOFF.0 * (CUTOFF.1 / CUTOFF.0).powf(immersion), 0.7);
        block.iter_mut().for_each(|sample| *sample = self.muffler.pass(*sample).low);
        self.chime.add(block);
        for sample in block {
            // The square, because the ear hears ratios; and then a curve that nears the ceiling.
            let loud = *sample * self.gain.follow(scape.volume * scape.volume, 0.02);
            *sample = CEILING * loud / (CEILING * CEILING + loud * loud).sqrt();
        }
    }
}

/// A sample as 16 bits.
pub(crate) fn quantised(sample: f32) -> i16 {
    (sample * f32::from(i16::MAX)).round() as i16
}

#[cfg(test)]
mod tests;
