//! Reads the text that people write: scripts, settings and a server's greeting.

use std::io::Read;

use anyhow::{Context, ensure};

/// Reads all of `source`, unless it has more than `max_kibibytes`.
pub(crate) fn read_text(source: impl Read, max_kibibytes: usize) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(1024 * max_kibibytes as u64 + 1).read_to_end(&mut bytes)?;
    let limit = if max_kibibytes < 1024 {
        format!("{max_kibibytes} KiB")
    } else {
        format!("{} MiB", max_kibibytes / 1024)
    };
    ensure!(bytes.len() <= 1024 * max_kibibytes, "it may be at most {limit}; shorten it");
    String::from_utf8(bytes).ok().context("it is not UTF-8 text; save it as UTF-8")
}
