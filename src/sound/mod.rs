//! Synthesises the sound of a flight. It is all made from noise and sines, so nothing loops.

mod action_voices;
mod dsp;
mod soundscape;
mod voices;

use action_voices::{ExplosionVoice, RushVoice};
use dsp::{FLAT_Q, Smoother, StateVariableFilter, WhiteNoise};
use soundscape::GroundContact;
pub(crate) use soundscape::Soundscape;
use voices::{ChimeVoice, EngineVoice, SeaVoice, ThrusterVoice, ThudVoice, WindVoice};

/// Samples a second. The sound is mono.
pub(crate) const SAMPLE_RATE: u32 = 48_000;

/// Turns soundscapes into samples. Every level is smoothed, so that no change causes a click.
#[derive(Default)]
pub(crate) struct Synthesiser {
    previous: Option<Soundscape>,
    noise: WhiteNoise,
    thrusters: ThrusterVoice,
    engine: EngineVoice,
    wind: WindVoice,
    sea: SeaVoice,
    thud: ThudVoice,
    rush: RushVoice,
    explosion: ExplosionVoice,
    chime: ChimeVoice,
    immersion: Smoother,
    muffler: StateVariableFilter,
    gain: Smoother,
}

impl Synthesiser {
    /// Fills `samples` with the next part of the sound. Each sample is within `-1..1`.
    pub(crate) fn play(&mut self, soundscape: &Soundscape, samples: &mut [f32]) {
        /// The number of samples between updates of the filters' coefficients.
        const BLOCK_SAMPLES: usize = 50;
        const LANDING_LEVEL: f32 = 0.5;
        const CRASH_LEVEL: f32 = 1.0;
        let previous = self.previous.replace(*soundscape).unwrap_or(*soundscape);
        if soundscape.chime_count != previous.chime_count {
            self.chime.trigger();
        }
        match (previous.contact, soundscape.contact) {
            (GroundContact::Flying, GroundContact::Landed) => self.thud.trigger(LANDING_LEVEL),
            (GroundContact::Flying, GroundContact::Crashed) => {
                self.thud.trigger(CRASH_LEVEL);
                self.explosion.trigger();
            }
            _ => {}
        }
        samples.chunks_mut(BLOCK_SAMPLES).for_each(|block| self.play_block(soundscape, block));
    }

    fn play_block(&mut self, soundscape: &Soundscape, block: &mut [f32]) {
        /// The cutoffs of the low-pass filter that muffles everything but the chime.
        const AIR_CUTOFF_HZ: f32 = 9000.0;
        const UNDERWATER_CUTOFF_HZ: f32 = 420.0;
        const IMMERSION_SMOOTHING_S: f32 = 0.12;
        const VOLUME_SMOOTHING_S: f32 = 0.02;
        /// The soft limiter approaches this amplitude, and never reaches it.
        const CEILING: f32 = 0.9;
        block.fill(0.0);
        self.thrusters.mix_into(soundscape, &mut self.noise, block);
        self.engine.mix_into(soundscape, &mut self.noise, block);
        self.wind.mix_into(soundscape, &mut self.noise, block);
        self.sea.mix_into(soundscape, &mut self.noise, block);
        self.thud.mix_into(&mut self.noise, block);
        self.rush.mix_into(soundscape, &mut self.noise, block);
        self.explosion.mix_into(&mut self.noise, block);

        let immersion =
            self.immersion.step_by(soundscape.immersion, IMMERSION_SMOOTHING_S, block.len());
        let cutoff = AIR_CUTOFF_HZ * (UNDERWATER_CUTOFF_HZ / AIR_CUTOFF_HZ).powf(immersion);
        self.muffler.tune(cutoff, FLAT_Q);
        block.iter_mut().for_each(|sample| *sample = self.muffler.process(*sample).low_pass);
        self.chime.mix_into(block);
        for sample in block {
            // The volume is squared, because perceived loudness is roughly logarithmic.
            let amplified =
                *sample * self.gain.step(soundscape.volume * soundscape.volume, VOLUME_SMOOTHING_S);
            *sample = CEILING * amplified / (CEILING * CEILING + amplified * amplified).sqrt();
        }
    }
}

/// Converts a sample to 16-bit PCM.
pub(crate) fn to_pcm(sample: f32) -> i16 {
    (sample * f32::from(i16::MAX)).round() as i16
}

#[cfg(test)]
mod tests;
