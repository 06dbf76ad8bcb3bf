//! The sound device on Linux. ALSA is loaded at run time, so that building the game needs no system
//! package.
#![expect(unsafe_code, reason = "it calls a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use libloading::Library;

use crate::sound::{SAMPLE_RATE, to_pcm};

/// Each write holds 20 ms of sound.
const SAMPLES_PER_WRITE: usize = SAMPLE_RATE as usize / 50;
const LATENCY: Duration = Duration::from_millis(80);

/// These four constants come from `alsa/pcm.h`.
const STREAM_PLAYBACK: c_int = 0;
const OPEN_NONBLOCK: c_int = 1;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

type PcmHandle = *mut c_void;

/// The playback thread, which runs until the device fails or the process ends.
pub(super) struct AudioDevice(JoinHandle<Option<()>>);

impl AudioDevice {
    /// Starts the playback thread, which calls `fill` for samples. The device is opened on that
    /// thread too, because a sound server can be slow to answer.
    pub(super) fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        std::thread::Builder::new().name("sound".into()).spawn(|| play(fill)).ok().map(Self)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.0.is_finished()
    }
}

/// Plays until the device fails or turns out to be missing.
fn play(mut fill: impl FnMut(&mut [f32])) -> Option<()> {
    /// In samples per second. If ALSA is set to write to a file, it accepts samples as fast as they
    /// come, and this limit keeps it near real time. The limit is 1% fast so that a real device,
    /// which has its own clock, always sets the pace.
    const MAX_SAMPLE_RATE: f64 = 1.01 * SAMPLE_RATE as f64;
    let (write, started) = (open()?, Instant::now());
    let mut samples = [0.0; SAMPLES_PER_WRITE];
    for written in (0_u64..).step_by(SAMPLES_PER_WRITE) {
        std::thread::sleep(
            Duration::from_secs_f64(written as f64 / MAX_SAMPLE_RATE)
                .saturating_sub(started.elapsed() + 2 * LATENCY),
        );
        fill(&mut samples);
        write(&samples.map(to_pcm))?;
    }
    None
}

/// Opens the default device. Returns a function that writes samples to it, and that blocks while
/// its buffer is full.
fn open() -> Option<impl Fn(&[i16]) -> Option<()>> {
    /// Replaces ALSA's error handler, which would print over the game's screen. C allows a callee
    /// to ignore its arguments.
    extern "C" fn ignore_error() {}
    // SAFETY: each signature matches ALSA's header. The library is never unloaded and the handle is
    // never closed, so neither the function pointers nor the handle can dangle. All of them stay on
    // this thread.
    unsafe {
        let alsa = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
        let set_handler = *alsa
            .get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>("snd_lib_error_set_handler")
            .ok()?;
        let open = *alsa
            .get::<unsafe extern "C" fn(*mut PcmHandle, *const c_char, c_int, c_int) -> c_int>(
                "snd_pcm_open",
            )
            .ok()?;
        let set_nonblock = *alsa
            .get::<unsafe extern "C" fn(PcmHandle, c_int) -> c_int>("snd_pcm_nonblock")
            .ok()?;
        let set_params =
            *alsa
                .get::<unsafe extern "C" fn(
                    PcmHandle,
                    c_int,
                    c_int,
                    c_uint,
                    c_uint,
                    c_int,
                    c_uint,
                ) -> c_int>("snd_pcm_set_params")
                .ok()?;
        let write = *alsa
            .get::<unsafe extern "C" fn(PcmHandle, *const i16, c_ulong) -> c_long>("snd_pcm_writei")
            .ok()?;
        let recover = *alsa
            .get::<unsafe extern "C" fn(PcmHandle, c_int, c_int) -> c_int>("snd_pcm_recover")
            .ok()?;

        let (mut pcm, channels, may_resample, is_silent) = (std::ptr::null_mut(), 1, 1, 1);
        set_handler(ignore_error);
        // From version 1.2.15, messages go to a handler with another name.
        if let Ok(set_log_handler) = alsa
            .get::<unsafe extern "C" fn(extern "C" fn()) -> *const c_void>(
                "snd_lib_log_set_handler",
            )
        {
            set_log_handler(ignore_error);
        }
        let is_ready = open(&raw mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, OPEN_NONBLOCK) >= 0
            && set_nonblock(pcm, 0) >= 0
            && set_params(
                pcm,
                FORMAT_S16,
                ACCESS_RW_INTERLEAVED,
                channels,
                SAMPLE_RATE,
                may_resample,
                LATENCY.as_micros() as c_uint,
            ) >= 0;
        is_ready.then_some(move |mut samples: &[i16]| {
            while !samples.is_empty() {
                match write(pcm, samples.as_ptr(), samples.len() as c_ulong) {
                    taken @ 0.. => samples = &samples[taken as usize..],
                    error => (recover(pcm, error as c_int, is_silent) >= 0).then_some(())?,
                }
            }
            Some(())
        })
    }
}
