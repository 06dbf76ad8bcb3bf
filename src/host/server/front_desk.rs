//! What the server tells everyone who arrives: its name, its operator's greeting, and the day's race and sight.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use time::Date;

use crate::game::{Day, Welcome};
use crate::host::cli::ServeArgs;
use crate::host::storage::read_text;
use crate::places::Sight;
use crate::text::{Name, clean, numbered_lines};
use crate::universe::{Course, Universe};

/// Its methods may read a file or search the universe, so they are for the thread pool.
pub(super) struct FrontDesk {
    name: Option<Name>,
    seed: u64,
    greeting_file: Option<PathBuf>,
    greeting: Mutex<Greeting>,
    day: Mutex<Day>,
}

struct Greeting {
    /// The last that could be read.
    text: String,
    /// Whether the log has been told that the file cannot be read now.
    has_warned: bool,
}

impl FrontDesk {
    pub(super) fn new(args: &ServeArgs) -> anyhow::Result<Self> {
        let (seed, text) = (
            args.universe.seed(),
            args.motd.as_deref().map(read_greeting).transpose()?.unwrap_or_default(),
        );
        Ok(Self {
            name: args.name.clone(),
            seed,
            greeting_file: args.motd.clone(),
            greeting: Mutex::new(Greeting { text, has_warned: false }),
            day: Mutex::new(day_of(crate::host::today(), seed)),
        })
    }

    pub(super) fn name(&self) -> Option<&str> {
        self.name.as_ref().map(Name::as_str)
    }

    pub(super) fn welcome(&self, seed: u64, is_for_guest: bool) -> Welcome {
        Welcome {
            server_name: self.name().map(String::from),
            greeting: self.greeting(),
            day: (seed == self.seed).then(|| self.today()),
            is_for_guest,
        }
    }

    pub(super) fn today(&self) -> Day {
        let (mut day, date) =
            (self.day.lock().unwrap_or_else(PoisonError::into_inner), crate::host::today());
        if day.date != date {
            *day = day_of(date, self.seed);
        }
        *day
    }

    fn greeting(&self) -> String {
        let mut greeting = self.greeting.lock().unwrap_or_else(PoisonError::into_inner);
        match self.greeting_file.as_deref().map(read_greeting) {
            Some(Ok(text)) => *greeting = Greeting { text, has_warned: false },
            Some(Err(error)) if !greeting.has_warned => {
                tracing::warn!(error = format!("{error:#}"), "keeping the last greeting");
                greeting.has_warned = true;
            }
            Some(Err(_)) | None => {}
        }
        greeting.text.clone()
    }
}

fn day_of(date: Date, seed: u64) -> Day {
    let universe = Universe::new(seed);
    let course_on = |date: Date| Some(Course::daily(&universe, date)?.id);
    Day {
        date,
        course: course_on(date),
        yesterdays_course: date.previous_day().and_then(course_on),
        sight: Sight::of_the_day(&universe, date),
    }
}

/// The limits are what a page at 80x24 can hold.
fn read_greeting(path: &Path) -> anyhow::Result<String> {
    const MAX_LINES: usize = 8;
    const MAX_CHARS: usize = 500;
    const MAX_KIBIBYTES: usize = 4;
    let read = || {
        let text = read_text(File::open(path)?, MAX_KIBIBYTES)?;
        let lines = Vec::from_iter(
            numbered_lines(&text).map(|(_, line)| clean(line)).filter(|line| !line.is_empty()),
        );
        let text = lines.join("\n");
        ensure!(
            lines.len() <= MAX_LINES && text.chars().count() <= MAX_CHARS,
            "it may have at most {MAX_LINES} lines and {MAX_CHARS} characters; shorten it"
        );
        Ok(text)
    };
    read().with_context(|| format!("cannot use the greeting {path:?}"))
}
