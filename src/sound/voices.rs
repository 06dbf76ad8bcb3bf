//! Each thing that makes a sound. A voice adds itself to a short block, and costs nothing while silent.

use super::signal::{Filter, Glide, Noise, Oscillator, SAMPLE, Stroke, Wander};
use super::{SAMPLE_RATE, Soundscape};

/// A soft hiss, with a little crackle.
#[derive(Default)]
pub(super) struct Thrusters {
    level: Glide,
    hiss: Filter,
    crackle: Filter,
}

impl Thrusters {
    pub(super) fn add(&mut self, scape: &Soundscape, noise: &mut Noise, block: &mut [f32]) {
        const LOUDNESS: f32 = 0.6;
        /// A second, at full thrust.
        const CRACKLES: f32 = 40.0;
        if self.level.rests(scape.thrusters) {
            return;
        }
        self.hiss.tune(750.0, 0.6);
        self.crackle.tune(1500.0, 1.5);
        for sample in block {
            let level = self.level.follow(scape.thrusters, 0.05);
            let spark = if noise.happens(CRACKLES * level) { 2.5 * noise.next() } else { 0.0 };
            *sample += LOUDNESS
                * level
                * (self.hiss.pass(noise.next()).low + self.crackle.pass(spark).band);
        }
    }
}

/// Two warm tones that beat slowly against each other, over a rumble. The drive adds a fifth.
#[derive(Default)]
pub(super) struct Engine {
    throttle: Glide,
    drive: Glide,
    wobble: Wander,
    tones: [Oscillator; 3],
    rumble: Filter,
}

impl Engine {
    pub(super) fn add(&mut self, scape: &Soundscape, noise: &mut Noise, block: &mut [f32]) {
        const LOUDNESS: f32 = 0.16;
        /// Hertz, at idle and at full throttle.
        const PITCH: (f32, f32) = (55.0, 82.0);
        if self.throttle.rests(scape.engine) {
            return;
        }
        let wobble = self.wobble.next(1.5, block.len(), noise);
        let drive = self.drive.follow_for(f32::from(scape.is_cruising), 0.8, block.len());
        self.rumble.tune(170.0, 0.7);
        for sample in block {
            let throttle = self.throttle.follow(scape.engine, 0.25);
            let pitch = (PITCH.0 + (PITCH.1 - PITCH.0) * throttle) * (1.0 + 0.015 * wobble);
            let [first, second, fifth] = &mut self.tones;
            let tone = warm(first.next(pitch))
                + 0.35 * warm(second.next(pitch + 0.5 + 0.3 * wobble))
                + 0.3 * drive * fifth.next(3.0 * pitch + 1.0).0;
            let level = 1.5 * throttle / (0.5 + throttle);
            *sample += LOUDNESS * level * (tone + 4.0 * self.rumble.pass(noise.next()).low);
        }
    }
}

/// A sine with its first few harmonics, which are all that a small speaker can play of it.
fn warm((sine, cosine): (f32, f32)) -> f32 {
    const HARMONICS: [f32; 6] = [0.7, 0.5, 0.3, 0.16, 0.08, 0.03];
    let (mut below, mut harmonic, mut sum) = (0.0, sine, 0.0);
    for weight in HARMONICS {
        sum += weight * harmonic;
        (below, harmonic) = (harmonic, 2.0 * cosine * harmonic - below);
    }
    sum
}

/// Gusts, which grow with the air's density and grow and rise with speed. Still air has a breeze.
#[derive(Default)]
pub(super) struct Wind {
    level: Glide,
    rush: Glide,
    gusts: Wander,
    filters: [Filter; 2],
}

impl Wind {
    pub(super) fn add(&mut self, scape: &Soundscape, noise: &mut Noise, block: &mut [f32]) {
        const LOUDNESS: f32 = 1.1;
        const BREEZE: f32 = 0.14;
        /// In m/s: the speed at which it is half as loud as it can be.
        const BRISK: f32 = 90.0;
        let rush = scape.speed / (scape.speed + BRISK);
        let goal = scape.air_density.min(1.5).sqrt() * (1.0 - scape.immersion) * (BREEZE + rush);
        if self.level.rests(goal) {
            return;
        }
        let gust = self.gusts.next(2.2, block.len(), noise);
        let hertz =
            (280.0 + 800.0 * self.rush.follow_for(rush, 0.3, block.len())) * (1.0 + 0.3 * gust);
        let [howl, softener] = &mut self.filters;
        howl.tune(hertz, 1.3);
        softener.tune(2.5 * hertz, 0.6);
        for sample in block {
            let level = self.level.follow(goal, 0.2) * (1.0 + 0.4 * gust);
            *sample += LOUDNESS * level * softener.pass(howl.pass(noise.next()).band).low;
        }
    }
}

/// A deep swell, and now and then a bubble.
#[derive(Default)]
pub(super) struct Sea {
    level: Glide,
    swell: Wander,
    water: Filter,
    bubble: Stroke,
    /// Hertz.
    pitch: f32,
    tone: Oscillator,
}

impl Sea {
    pub(super) fn add(&mut self, scape: &Soundscape, noise: &mut Noise, block: &mut [f32]) {
        const LOUDNESS: f32 = 1.1;
        /// Hertz a second: a bubble's note rises.
        const RISE: f32 = 1500.0;
        if self.level.rests(scape.immersion) {
            return;
        }
        let swell = self.swell.next(3.0, block.len(), noise);
        let stirring = scape.speed / (scape.speed + 10.0);
        self.water.tune(170.0 + 60.0 * swell, 0.9);
        for sample in block {
            let bubble = self.bubble.next(0.035);
            if bubble < 1e-3 && noise.happens(0.5 + 3.0 * stirring) {
                self.bubble.strike(0.05);
                self.pitch = 340.0 + 120.0 * noise.next();
            }
            self.pitch += if bubble > 0.0 { RISE * SAMPLE } else { 0.0 };
            let water = self.water.pass(noise.next()).low * (1.0 + 0.5 * swell);
            *sample += LOUDNESS
                * self.level.follow(scape.immersion, 0.15)
                * (water + bubble * self.tone.next(self.pitch).0);
        }
    }
}

/// A touchdown or a crash: a falling note, and a puff of dust.
#[derive(Default)]
pub(super) struct Thud {
    stroke: Stroke,
    tone: Oscillator,
    dust: Filter,
}

impl Thud {
    pub(super) fn strike(&mut self, force: f32) {
        self.stroke.strike(force);
    }

    pub(super) fn add(&mut self, noise: &mut Noise, block: &mut [f32]) {
        if self.stroke.rests() {
            return;
        }
        self.dust.tune(380.0, 0.7);
        for sample in block {
            let level = self.stroke.next(0.16);
            let note = self.tone.next(48.0 + 70.0 * level).0;
            *sample += level * (0.6 * note + 2.5 * self.dust.pass(noise.next()).low);
        }
    }
}

/// Three soft bells, rising.
#[derive(Default)]
pub(super) struct Chime {
    /// Samples since it was struck, while there are bells still to ring.
    age: Option<u32>,
    bells: [(Stroke, Oscillator); 3],
}

impl Chime {
    pub(super) fn strike(&mut self) {
        self.age = Some(0);
    }

    pub(super) fn add(&mut self, block: &mut [f32]) {
        const LOUDNESS: f32 = 0.2;
        /// E, B and F sharp, in hertz; and the samples from each to the next.
        const NOTES: [f32; 3] = [329.63, 493.88, 739.99];
        const SPACING: u32 = SAMPLE_RATE / 8;
        if self.age.is_none() && self.bells.iter().all(|(stroke, _)| stroke.rests()) {
            return;
        }
        for sample in block {
            for (bell, ((stroke, tone), hertz)) in (0..).zip(self.bells.iter_mut().zip(NOTES)) {
                if self.age == Some(bell * SPACING) {
                    stroke.strike(1.0);
                }
                let (level, (sine, cosine)) = (stroke.next(0.45), tone.next(hertz));
                // The octave dies away first, as it does in a real bell.
                *sample += LOUDNESS * level * sine * (1.0 + 0.7 * level * cosine);
            }
            self.age = self.age.map(|age| age + 1).filter(|&age| age < 3 * SPACING);
        }
    }
}
