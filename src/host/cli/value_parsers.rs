//! Parsers for the values of flags. Each error message says what would be accepted.

use std::net::SocketAddr;
use std::time::Duration;

use glam::UVec2;
use ratatui::layout::Size;

use crate::display::Window;
use crate::places::{Place, PlaceError};
use crate::ui::{SMALLEST, SMALLEST_VIEW};

pub(crate) const MAX_VIDEO_SIZE: UVec2 = UVec2::new(1920, 1080);

pub(super) fn size(text: &str) -> Result<Size, String> {
    size_from(SMALLEST, text)
}

/// The size of a window that shows only the view.
pub(super) fn view_size(text: &str) -> Result<Size, String> {
    size_from(SMALLEST_VIEW, text)
}

fn size_from(min: Size, text: &str) -> Result<Size, String> {
    let max = Window::LARGEST;
    let parse = |text: &str, min: u16, max: u16| {
        text.trim().parse().ok().filter(|n| (min..=max).contains(n))
    };
    let size = text.split_once(['x', 'X']).and_then(|(columns, rows)| {
        Some(Size::new(parse(columns, min.width, max.width)?, parse(rows, min.height, max.height)?))
    });
    size.ok_or_else(|| format!("a size is columns and rows, such as 80x24, from {min} to {max}"))
}

/// The common video codecs need even sizes.
pub(super) fn video_size(text: &str) -> Result<UVec2, &'static str> {
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| {
        Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
    });
    let is_usable = |size: &UVec2| {
        size.cmpge(UVec2::new(480, 270)).all()
            && size.cmple(MAX_VIDEO_SIZE).all()
            && size % 2 == UVec2::ZERO
    };
    size.filter(is_usable)
        .ok_or("a size is an even width and height in pixels, from 480x270 to 1920x1080")
}

/// Returns seconds. The replay shows times as minutes and seconds, so that form is taken too.
pub(super) fn track_time(text: &str) -> Result<f64, &'static str> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let seconds = seconds
        .trim()
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|seconds| (0.0..1e9).contains(seconds));
    let time = minutes.trim().parse::<u16>().ok().zip(seconds);
    time.map(|(minutes, seconds): (u16, f64)| f64::from(minutes) * 60.0 + seconds)
        .ok_or("use seconds from the start, such as 75.5, or minutes and seconds, such as 1:15")
}

pub(super) fn replay_speed(text: &str) -> Result<f64, &'static str> {
    let speed = text.trim().trim_end_matches(['x', 'X']).parse().ok();
    speed
        .filter(|speed| crate::game::Clip::SPEEDS.contains(speed))
        .ok_or("use a number from 0.125 to 16")
}

pub(super) fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("use a whole number from 0 to {}", u64::MAX))
}

pub(super) fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|rate| (1.0..=240.0).contains(rate))
        .ok_or("use a number from 1 to 240")
}

/// Returns bytes per second. The unit is required, because a bare number could mean bits or bytes.
pub(super) fn bandwidth(text: &str) -> Result<f64, &'static str> {
    const BYTES_PER_UNIT: [(&str, f64); 6] = [
        ("kbit", 125.0),
        ("kbps", 125.0),
        ("mbit", 125e3),
        ("mbps", 125e3),
        ("kb", 1e3),
        ("mb", 1e6),
    ];
    let rate = in_bytes(text.to_lowercase().trim().trim_end_matches("/s"), &BYTES_PER_UNIT);
    rate.filter(|rate| (4e3..=1e9).contains(rate)).ok_or(
        "use a number with kB, MB, kbit or Mbit, such as 30kB or 256kbit, from 4kB to 1000MB",
    )
}

/// Returns bytes.
pub(super) fn file_size(text: &str) -> Result<u64, &'static str> {
    const BYTES_PER_UNIT: [(&str, f64); 9] = [
        ("kib", 1024.0),
        ("mib", 1048576.0),
        ("gib", 1073741824.0),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("k", 1e3),
        ("m", 1e6),
        ("g", 1e9),
    ];
    let size = in_bytes(text, &BYTES_PER_UNIT).filter(|size| (1e4..=1e12).contains(size));
    size.map(|size| size as u64)
        .ok_or("use a number with kB, MB or GB, such as 8MB, from 10kB to 1000GB")
}

fn in_bytes(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase();
    units.iter().find_map(|(unit, bytes)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * bytes)
    })
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (1..=1_000_000).contains(seconds));
    seconds.map(Duration::from_secs).ok_or("use a whole number of seconds from 1 to 1000000")
}

pub(super) fn time_span(text: &str) -> Result<Duration, &'static str> {
    const SECONDS: std::ops::RangeInclusive<u64> = 1..=100 * 366 * 24 * 3600;
    let span = humantime::parse_duration(text.to_lowercase().trim()).ok();
    span.filter(|span| SECONDS.contains(&span.as_secs()))
        .ok_or("use a number with a unit, such as 30m, 12h or 7d, from 1s to 100 years")
}

pub(super) fn count(text: &str) -> Result<usize, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|count| (1..=100_000).contains(count))
        .ok_or("use a whole number from 1 to 100000")
}

pub(super) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim().to_lowercase().replace("localhost:", "127.0.0.1:");
    text.parse()
        .map_err(|_| "use an address and a port, such as 127.0.0.1:2222, 0.0.0.0:2222 or [::]:2222")
}

pub(super) fn sight_kind(text: &str) -> Result<crate::places::SightKind, String> {
    let kinds = crate::places::SightKind::ALL.map(|(name, kind, _)| (name, kind));
    crate::text::look_up("kind of sight", &text.trim().to_lowercase(), &kinds)
}

pub(super) fn place(text: &str) -> Result<Place, PlaceError> {
    Ok(text.parse::<Place>()?.on_date(crate::host::today()))
}
