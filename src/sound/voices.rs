//! The synthesiser's voices, one for each source of sound.
//!
//! Each voice mixes itself into a short block of samples, and returns at once while it is silent.

use super::dsp::{
    Envelope, FLAT_Q, Oscillator, RandomLfo, SAMPLE_PERIOD, Smoother, StateVariableFilter,
    WhiteNoise,
};
use super::{SAMPLE_RATE, Soundscape};

/// A soft hiss, with a little crackle.
#[derive(Default)]
pub(super) struct ThrusterVoice {
    level: Smoother,
    hiss: StateVariableFilter,
    crackle: StateVariableFilter,
}

impl ThrusterVoice {
    pub(super) fn mix_into(
        &mut self,
        soundscape: &Soundscape,
        noise: &mut WhiteNoise,
        block: &mut [f32],
    ) {
        const GAIN: f32 = 0.6;
        const SMOOTHING_S: f32 = 0.05;
        const HISS_CUTOFF_HZ: f32 = 750.0;
        const HISS_Q: f32 = 0.6;
        const CRACKLE_HZ: f32 = 1500.0;
        const CRACKLE_Q: f32 = 1.5;
        const CRACKLE_GAIN: f32 = 2.5;
        /// The number of crackles a second at full thrust.
        const CRACKLE_RATE: f32 = 40.0;
        if self.level.is_silent(soundscape.thrusters) {
            return;
        }
        self.hiss.tune(HISS_CUTOFF_HZ, HISS_Q);
        self.crackle.tune(CRACKLE_HZ, CRACKLE_Q);
        for sample in block {
            let level = self.level.step(soundscape.thrusters, SMOOTHING_S);
            let crackles = noise.random_event(CRACKLE_RATE * level);
            let impulse = if crackles { CRACKLE_GAIN * noise.next() } else { 0.0 };
            let hiss = self.hiss.process(noise.next()).low_pass;
            *sample += GAIN * level * (hiss + self.crackle.process(impulse).band_pass);
        }
    }
}

/// Two slightly detuned tones that beat against each other, over a rumble. The cruise drive adds a
/// tone an octave and a fifth higher.
#[derive(Default)]
pub(super) struct EngineVoice {
    throttle: Smoother,
    drive: Smoother,
    vibrato: RandomLfo,
    oscillators: [Oscillator; 3],
    rumble: StateVariableFilter,
}

impl EngineVoice {
    pub(super) fn mix_into(
        &mut self,
        soundscape: &Soundscape,
        noise: &mut WhiteNoise,
        block: &mut [f32],
    ) {
        const GAIN: f32 = 0.16;
        const IDLE_HZ: f32 = 55.0;
        const FULL_THROTTLE_HZ: f32 = 82.0;
        const THROTTLE_SMOOTHING_S: f32 = 0.25;
        const VIBRATO_INTERVAL_S: f32 = 1.5;
        /// The largest change of pitch, as a fraction of the pitch.
        const VIBRATO_DEPTH: f32 = 0.015;
        const DETUNED_GAIN: f32 = 0.35;
        const DETUNE_HZ: f32 = 0.5;
        const DETUNE_DRIFT_HZ: f32 = 0.3;
        const DRIVE_GAIN: f32 = 0.3;
        const DRIVE_DETUNE_HZ: f32 = 1.0;
        const DRIVE_SMOOTHING_S: f32 = 0.8;
        const RUMBLE_GAIN: f32 = 4.0;
        const RUMBLE_CUTOFF_HZ: f32 = 170.0;
        if self.throttle.is_silent(soundscape.engine) {
            return;
        }
        let vibrato = self.vibrato.next(VIBRATO_INTERVAL_S, block.len(), noise);
        let drive =
            self.drive.step_by(f32::from(soundscape.is_cruising), DRIVE_SMOOTHING_S, block.len());
        self.rumble.tune(RUMBLE_CUTOFF_HZ, FLAT_Q);
        for sample in block {
            let throttle = self.throttle.step(soundscape.engine, THROTTLE_SMOOTHING_S);
            let pitch = (IDLE_HZ + (FULL_THROTTLE_HZ - IDLE_HZ) * throttle)
                * (1.0 + VIBRATO_DEPTH * vibrato);
            let detuned_pitch = pitch + DETUNE_HZ + DETUNE_DRIFT_HZ * vibrato;
            let [fundamental, detuned, fifth] = &mut self.oscillators;
            let tone = with_harmonics(fundamental.next(pitch))
                + DETUNED_GAIN * with_harmonics(detuned.next(detuned_pitch))
                + DRIVE_GAIN * drive * fifth.next(3.0 * pitch + DRIVE_DETUNE_HZ).0;
            // The level rises steeply at low throttle, and reaches 1 at full throttle.
            let level = 1.5 * throttle / (0.5 + throttle);
            let rumble = self.rumble.process(noise.next()).low_pass;
            *sample += GAIN * level * (tone + RUMBLE_GAIN * rumble);
        }
    }
}

/// Adds the first few harmonics to a sine, by the Chebyshev recurrence. A small speaker cannot play
/// the engine's fundamental, but it can play these.
fn with_harmonics((sine, cosine): (f32, f32)) -> f32 {
    const AMPLITUDES: [f32; 6] = [0.7, 0.5, 0.3, 0.16, 0.08, 0.03];
    let (mut previous, mut harmonic, mut sum) = (0.0, sine, 0.0);
    for amplitude in AMPLITUDES {
        sum += amplitude * harmonic;
        (previous, harmonic) = (harmonic, 2.0 * cosine * harmonic - previous);
    }
    sum
}

/// Gusts of band-passed noise. They get louder with the air's density, and louder and higher with
/// speed. There is a breeze even when the ship is at rest.
#[derive(Default)]
pub(super) struct WindVoice {
    level: Smoother,
    speed_factor: Smoother,
    gusts: RandomLfo,
    howl: StateVariableFilter,
    low_pass: StateVariableFilter,
}

impl WindVoice {
    pub(super) fn mix_into(
        &mut self,
        soundscape: &Soundscape,
        noise: &mut WhiteNoise,
        block: &mut [f32],
    ) {
        const GAIN: f32 = 1.1;
        const BREEZE_LEVEL: f32 = 0.14;
        /// The speed, in m/s, at which speed has half of its greatest effect.
        const HALF_EFFECT_SPEED: f32 = 90.0;
        /// Air that is denser than this is no louder.
        const MAX_DENSITY: f32 = 1.5;
        const LEVEL_SMOOTHING_S: f32 = 0.2;
        const PITCH_AT_REST_HZ: f32 = 280.0;
        const PITCH_RANGE_HZ: f32 = 800.0;
        const PITCH_SMOOTHING_S: f32 = 0.3;
        const HOWL_Q: f32 = 1.3;
        /// The cutoff of the low-pass filter, as a multiple of the pitch.
        const CUTOFF_RATIO: f32 = 2.5;
        const LOW_PASS_Q: f32 = 0.6;
        const GUST_INTERVAL_S: f32 = 2.2;
        /// The largest fractions by which a gust changes the pitch and the level.
        const GUST_PITCH_DEPTH: f32 = 0.3;
        const GUST_LEVEL_DEPTH: f32 = 0.4;
        let speed_factor = soundscape.speed / (soundscape.speed + HALF_EFFECT_SPEED);
        let target_level = soundscape.air_density.min(MAX_DENSITY).sqrt()
            * (1.0 - soundscape.immersion)
            * (BREEZE_LEVEL + speed_factor);
        if self.level.is_silent(target_level) {
            return;
        }
        let gust = self.gusts.next(GUST_INTERVAL_S, block.len(), noise);
        let speed_factor = self.speed_factor.step_by(speed_factor, PITCH_SMOOTHING_S, block.len());
        let pitch =
            (PITCH_AT_REST_HZ + PITCH_RANGE_HZ * speed_factor) * (1.0 + GUST_PITCH_DEPTH * gust);
        self.howl.tune(pitch, HOWL_Q);
        self.low_pass.tune(CUTOFF_RATIO * pitch, LOW_PASS_Q);
        for sample in block {
            let level =
                self.level.step(target_level, LEVEL_SMOOTHING_S) * (1.0 + GUST_LEVEL_DEPTH * gust);
            let howl = self.howl.process(noise.next()).band_pass;
            *sample += GAIN * level * self.low_pass.process(howl).low_pass;
        }
    }
}

/// The sound under water: a deep swell, with an occasional bubble.
#[derive(Default)]
pub(super) struct SeaVoice {
    level: Smoother,
    swell: RandomLfo,
    water: StateVariableFilter,
    bubble: Envelope,
    bubble_hz: f32,
    oscillator: Oscillator,
}

impl SeaVoice {
    pub(super) fn mix_into(
        &mut self,
        soundscape: &Soundscape,
        noise: &mut WhiteNoise,
        block: &mut [f32],
    ) {
        const GAIN: f32 = 1.1;
        const SMOOTHING_S: f32 = 0.15;
        const WATER_CUTOFF_HZ: f32 = 170.0;
        const WATER_Q: f32 = 0.9;
        const SWELL_INTERVAL_S: f32 = 3.0;
        const SWELL_CUTOFF_HZ: f32 = 60.0;
        const SWELL_LEVEL_DEPTH: f32 = 0.5;
        /// The number of bubbles a second at rest, and the most that speed adds to it.
        const BUBBLE_RATE_AT_REST: f32 = 0.5;
        const BUBBLE_RATE_RANGE: f32 = 3.0;
        /// The speed, in m/s, at which speed has half of its greatest effect.
        const HALF_EFFECT_SPEED: f32 = 10.0;
        const BUBBLE_LEVEL: f32 = 0.05;
        const BUBBLE_DECAY_S: f32 = 0.035;
        /// A new bubble can start once the last has decayed to this level.
        const BUBBLE_END_LEVEL: f32 = 1e-3;
        const BUBBLE_HZ: f32 = 340.0;
        const BUBBLE_SPREAD_HZ: f32 = 120.0;
        const BUBBLE_RISE_HZ_PER_S: f32 = 1500.0;
        if self.level.is_silent(soundscape.immersion) {
            return;
        }
        let swell = self.swell.next(SWELL_INTERVAL_S, block.len(), noise);
        let speed_factor = soundscape.speed / (soundscape.speed + HALF_EFFECT_SPEED);
        let bubble_rate = BUBBLE_RATE_AT_REST + BUBBLE_RATE_RANGE * speed_factor;
        self.water.tune(WATER_CUTOFF_HZ + SWELL_CUTOFF_HZ * swell, WATER_Q);
        for sample in block {
            let bubble = self.bubble.next(BUBBLE_DECAY_S);
            if bubble < BUBBLE_END_LEVEL && noise.random_event(bubble_rate) {
                self.bubble.trigger(BUBBLE_LEVEL);
                self.bubble_hz = BUBBLE_HZ + BUBBLE_SPREAD_HZ * noise.next();
            }
            self.bubble_hz += if bubble > 0.0 { BUBBLE_RISE_HZ_PER_S * SAMPLE_PERIOD } else { 0.0 };
            let water =
                self.water.process(noise.next()).low_pass * (1.0 + SWELL_LEVEL_DEPTH * swell);
            *sample += GAIN
                * self.level.step(soundscape.immersion, SMOOTHING_S)
                * (water + bubble * self.oscillator.next(self.bubble_hz).0);
        }
    }
}

/// A touchdown or a crash: a falling tone, and a burst of low noise.
#[derive(Default)]
pub(super) struct ThudVoice {
    envelope: Envelope,
    oscillator: Oscillator,
    noise_filter: StateVariableFilter,
}

impl ThudVoice {
    pub(super) fn trigger(&mut self, level: f32) {
        self.envelope.trigger(level);
    }

    pub(super) fn mix_into(&mut self, noise: &mut WhiteNoise, block: &mut [f32]) {
        const DECAY_S: f32 = 0.16;
        const TONE_GAIN: f32 = 0.6;
        /// The pitch follows the envelope down, through the sweep, to its final value.
        const SWEEP_HZ: f32 = 70.0;
        const FINAL_HZ: f32 = 48.0;
        const NOISE_GAIN: f32 = 2.5;
        const NOISE_CUTOFF_HZ: f32 = 380.0;
        if self.envelope.is_silent() {
            return;
        }
        self.noise_filter.tune(NOISE_CUTOFF_HZ, FLAT_Q);
        for sample in block {
            let level = self.envelope.next(DECAY_S);
            let tone = self.oscillator.next(FINAL_HZ + SWEEP_HZ * level).0;
            let burst = self.noise_filter.process(noise.next()).low_pass;
            *sample += level * (TONE_GAIN * tone + NOISE_GAIN * burst);
        }
    }
}

/// Three soft bells, in rising order.
#[derive(Default)]
pub(super) struct ChimeVoice {
    /// The number of samples since the chime was triggered, while some bells have yet to start.
    age: Option<u32>,
    bells: [Bell; 3],
}

#[derive(Default)]
struct Bell {
    envelope: Envelope,
    oscillator: Oscillator,
}

impl ChimeVoice {
    pub(super) fn trigger(&mut self) {
        self.age = Some(0);
    }

    pub(super) fn mix_into(&mut self, block: &mut [f32]) {
        const GAIN: f32 = 0.2;
        /// The notes E, B and F sharp.
        const NOTES_HZ: [f32; 3] = [329.63, 493.88, 739.99];
        const SAMPLES_BETWEEN_NOTES: u32 = SAMPLE_RATE / 8;
        const DECAY_S: f32 = 0.45;
        const OCTAVE_GAIN: f32 = 0.7;
        if self.age.is_none() && self.bells.iter().all(|bell| bell.envelope.is_silent()) {
            return;
        }
        for sample in block {
            for (index, (bell, pitch)) in (0..).zip(self.bells.iter_mut().zip(NOTES_HZ)) {
                if self.age == Some(index * SAMPLES_BETWEEN_NOTES) {
                    bell.envelope.trigger(1.0);
                }
                let level = bell.envelope.next(DECAY_S);
                let (sine, cosine) = bell.oscillator.next(pitch);
                // Sine times cosine is the octave. It decays first, as it does in a real bell.
                *sample += GAIN * level * sine * (1.0 + OCTAVE_GAIN * level * cosine);
            }
            self.age = self.age.map(|age| age + 1).filter(|&age| age < 3 * SAMPLES_BETWEEN_NOTES);
        }
    }
}
