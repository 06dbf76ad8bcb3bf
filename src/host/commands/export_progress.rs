//! What a long export does at the command line: shows a progress bar, and stops in good order at Ctrl-C.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::flight::TICKS_PER_SECOND;
use crate::host::capture::describe_saved;
use crate::host::cli::{ExportArgs, is_standard_stream};
use crate::script::Report;

/// The error of an export that was stopped.
pub(super) const INTERRUPTED: &str = "interrupted; the files hold the flight up to here";

pub(super) struct ExportProgress {
    /// It counts ticks of real time.
    pub(super) bar: ProgressBar,
    is_interrupted: Arc<AtomicBool>,
}

impl ExportProgress {
    /// For a run that writes nothing, and so may simply be killed.
    pub(super) fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), is_interrupted: Arc::default() }
    }

    /// From now on, the first request to stop the process only sets a flag. `count_ticks` is called only
    /// if there is a terminal to show the bar in.
    pub(super) fn start(count_ticks: impl FnOnce() -> anyhow::Result<u64>) -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}%, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
        if !bar.is_hidden() {
            let ticks = count_ticks()?;
            bar.set_length(ticks);
            bar.set_message(format!("Recording {} s", ticks / u64::from(TICKS_PER_SECOND)));
        }
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&is_interrupted))?;
            signal_hook::flag::register(signal, Arc::clone(&is_interrupted))?;
        }
        Ok(Self { bar, is_interrupted })
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

/// Says how large and how long each new file is.
pub(super) fn list_saved_files(args: &ExportArgs, length: Duration) {
    for path in args
        .outputs()
        .into_iter()
        .filter_map(|(_, path)| path)
        .filter(|path| !is_standard_stream(path))
    {
        let _ = writeln!(io::stderr(), "{}.", describe_saved(path, length));
    }
}

/// Prints a line of JSON on standard output, or on standard error if a cast has that.
pub(super) fn print_report(report: &Report, args: &ExportArgs) -> io::Result<()> {
    let line = serde_json::to_string(report)?;
    if args.cast.as_deref().is_some_and(is_standard_stream) {
        writeln!(io::stderr(), "{line}")
    } else {
        writeln!(io::stdout(), "{line}")
    }
}
