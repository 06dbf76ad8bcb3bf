//! Sound on Linux. ALSA is loaded when the game runs, so that building it needs no system package.
#![expect(unsafe_code, reason = "it calls a C library")]

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::time::{Duration, Instant};

use libloading::Library;

use crate::sound::{SAMPLE_RATE, quantised};

/// Samples to a write: 20 ms.
const PERIOD: usize = SAMPLE_RATE as usize / 50;
const LATENCY: Duration = Duration::from_millis(80);

/// From `alsa/pcm.h`.
const STREAM_PLAYBACK: c_int = 0;
const OPEN_NONBLOCK: c_int = 1;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Pcm = *mut c_void;

/// Its thread ends with the process.
pub(super) struct Device;

impl Device {
    /// The device is opened on that thread too, because a sound server can be slow to answer.
    pub(super) fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        std::thread::Builder::new().name("sound".into()).spawn(|| play(fill)).ok().map(|_| Self)
    }
}

/// Returns only once there is no device.
fn play(mut fill: impl FnMut(&mut [f32])) -> Option<()> {
    /// A file takes samples as fast as they come. This keeps it to real time, and is enough quicker
    /// that a true device, whose clock is its own, always sets the pace.
    const FASTEST: f64 = 1.01 * SAMPLE_RATE as f64;
    let (write, began) = (open()?, Instant::now());
    let mut samples = [0.0; PERIOD];
    for written in (0_u64..).step_by(PERIOD) {
        std::thread::sleep(
            Duration::from_secs_f64(written as f64 / FASTEST)
                .saturating_sub(began.elapsed() + 2 * LATENCY),
        );
        fill(&mut samples);
        write(&samples.map(quantised))?;
    }
    None
}

/// A function that writes samples to the default device, and waits for room there.
fn open() -> Option<impl Fn(&[i16]) -> Option<()>> {
    /// ALSA would print its complaints over the screen. C lets a callee ignore its arguments.
    extern "C" fn ignore() {}
    // SAFETY: each signature is that of the header. The library is never unloaded and the handle never
    // closed, so neither the pointers nor the handle dangle; and all stay on this thread.
    unsafe {
        let alsa = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
        let set_handler = *alsa
            .get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>("snd_lib_error_set_handler")
            .ok()?;
        let open = *alsa
            .get::<unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int>(
                "snd_pcm_open",
            )
            .ok()?;
        let set_nonblock =
            *alsa.get::<unsafe extern "C" fn(Pcm, c_int) -> c_int>("snd_pcm_nonblock").ok()?;
        let set_params = *alsa
            .get::<unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int>(
                "snd_pcm_set_params",
            )
            .ok()?;
        let write = *alsa
            .get::<unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long>("snd_pcm_writei")
            .ok()?;
        let recover = *alsa
            .get::<unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int>("snd_pcm_recover")
            .ok()?;

        let (mut pcm, channels, may_resample, is_silent) = (std::ptr::null_mut(), 1, 1, 1);
        set_handler(ignore);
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
