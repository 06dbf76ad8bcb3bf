//! `paledot fly`: a script, flown with no terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

use super::cli::FlyArgs;
use crate::game::{Cue, Performer};

/// Bytes.
const LARGEST_SCRIPT: usize = 1 << 20;

pub(super) fn fly(args: &FlyArgs) -> anyhow::Result<()> {
    let from_stdin = args.script == Path::new("-");
    let name =
        || if from_stdin { "standard input".to_owned() } else { format!("{:?}", args.script) };
    let text = if from_stdin {
        read(io::stdin())
    } else {
        File::open(&args.script).map_err(Into::into).and_then(read)
    };
    let script =
        text.with_context(|| format!("cannot read {}", name()))?.parse().with_context(name)?;

    let mut performer = Performer::new(script, args.start.universe.seed, args.start.at);
    let mut out = io::stdout().lock();
    loop {
        match performer.step().with_context(name)? {
            Cue::Tick => {}
            Cue::Report(report) => writeln!(out, "{}", serde_json::to_string(&report)?)?,
            Cue::End => return Ok(()),
        }
    }
}

fn read(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_SCRIPT as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= LARGEST_SCRIPT, "a script may be at most 1 MiB; split it into several");
    String::from_utf8(bytes).context("it is not UTF-8 text; save it as UTF-8")
}
