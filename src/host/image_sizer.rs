//! Adapts the resolution of the view's image, so that it holds 30 frames a second.

use std::time::Duration;

const INITIAL_PIXELS: f64 = 480.0 * 270.0;
const MIN_PIXELS: f64 = 128.0 * 72.0;
const MAX_PIXELS: f64 = 1280.0 * 720.0;
/// The time that drawing and encoding may take with a whole core. The rest of a frame is left for its ticks.
const FRAME_TIME: Duration = Duration::from_millis(29);
/// On a link that cannot carry 30 images a second, the frame rate gives way first, down to this.
const MIN_LINK_FPS: f64 = 15.0;
/// Each decision uses the median load of this many frames, so that one slow frame changes nothing.
const WINDOW_FRAMES: usize = 9;
/// The image shrinks above a load of 1 and grows below the lowest load. It then aims between the two.
const LOWEST_LOAD: f64 = 0.65;
const AIMED_LOAD: f64 = 0.85;

pub(super) struct ImageSizer {
    pixels: f64,
    frame_time: Duration,
    /// The fraction of the time or of the link that each recent frame took, whichever is more.
    loads: Vec<f64>,
}

impl ImageSizer {
    /// `cpu_share` is the fraction of the time that the game may spend computing.
    pub(super) fn new(cpu_share: f64) -> Self {
        Self {
            pixels: INITIAL_PIXELS * cpu_share,
            frame_time: FRAME_TIME.mul_f64(cpu_share),
            loads: Vec::new(),
        }
    }

    /// The most pixels that the next image should have. `link_rate` is in bytes a second.
    pub(super) fn max_pixels(&self, link_rate: f64) -> u32 {
        /// No image may block the link for longer than this, at about a byte for each pixel.
        const MAX_SENDING_SECONDS: f64 = 0.2;
        self.pixels.min(link_rate * MAX_SENDING_SECONDS).max(MIN_PIXELS) as u32
    }

    /// Takes account of a frame with an image of `pixels`. `link_rate` is in bytes a second.
    pub(super) fn on_frame(&mut self, pixels: u32, time: Duration, bytes: usize, link_rate: f64) {
        let link_load = bytes as f64 * MIN_LINK_FPS / link_rate;
        self.loads.push(time.div_duration_f64(self.frame_time).max(link_load));
        if self.loads.len() == WINDOW_FRAMES {
            self.loads.sort_by(f64::total_cmp);
            let load = self.loads[WINDOW_FRAMES / 2];
            if !(LOWEST_LOAD..=1.0).contains(&load) {
                self.pixels = (f64::from(pixels) * AIMED_LOAD / load).clamp(MIN_PIXELS, MAX_PIXELS);
            }
            self.loads.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs frames whose time and size are proportional to their pixels. Returns each frame's pixels.
    fn run(sizer: &mut ImageSizer, nanoseconds_per_pixel: u64, link_rate: f64) -> Vec<u32> {
        let frame = |_| {
            let pixels = sizer.max_pixels(link_rate);
            sizer.on_frame(
                pixels,
                Duration::from_nanos(nanoseconds_per_pixel) * pixels,
                pixels as usize,
                link_rate,
            );
            pixels
        };
        (0..100).map(frame).collect()
    }

    #[test]
    fn the_size_settles_where_a_frame_fits_its_time_and_its_link() {
        let mut sizer = ImageSizer::new(1.0);
        for nanoseconds in [500, 60, 200] {
            let sizes = run(&mut sizer, nanoseconds, 1e9);
            let milliseconds = f64::from(sizes[99]) * nanoseconds as f64 / 1e6;
            assert!((18.0..33.3).contains(&milliseconds) && sizes[30] == sizes[99], "{sizes:?}");
        }
        let bytes = f64::from(run(&mut sizer, 200, 6e5)[99]);
        assert!((15.0..25.0).contains(&(6e5 / bytes)), "{bytes}");
    }
}
