//! `paledot log`: prints the local pilot's logbook as text or as JSON.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use strum::VariantArray;

use super::LOCK_TIMEOUT;
use crate::flight::TICK;
use crate::host::cli::{DEFAULT_SEED, LogArgs};
use crate::host::storage::{AppPaths, wait_while_locked};
use crate::logbook::{EntryKind, Feat, StoredEntry};
use crate::places::RacePlace;
use crate::store::{Identity, Store, StoreError};

/// The JSON fields are a public interface: add to them, but never change one. Each list starts with
/// its oldest item.
#[derive(Default, Serialize)]
struct LogReport {
    /// The share code of the saved flight.
    place: Option<String>,
    discoveries: Vec<EntryReport>,
    bookmarks: Vec<EntryReport>,
    feats: Vec<FeatReport>,
    races: Vec<RaceReport>,
}

#[derive(Serialize)]
struct RaceReport {
    /// The place that starts the race.
    course: String,
    /// In seconds.
    best: f64,
    medal: Option<&'static str>,
}

#[derive(Serialize)]
struct EntryReport {
    deed: &'static str,
    name: String,
    kind: String,
    facts: String,
    seed: u64,
    sector: [i64; 3],
    address: Option<String>,
    place: String,
    time: String,
}

#[derive(Serialize)]
struct FeatReport {
    feat: &'static str,
    best: f64,
    /// The line that the text output shows.
    #[serde(skip)]
    summary: String,
}

pub(crate) fn log(args: &LogArgs) -> anyhow::Result<()> {
    let path = AppPaths::find()?.logbook();
    let log = wait_while_locked(LOCK_TIMEOUT, || LogReport::read(&path, args.seed))?;
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&log)?)?;
    } else {
        log.print(&mut out)?;
    }
    Ok(out.flush()?)
}

impl LogReport {
    fn read(path: &Path, seed: Option<u64>) -> Result<Self, StoreError> {
        let store = Store::open_existing(path)?;
        let Some(account) = store.find_account(&Identity::Local, seed.unwrap_or(DEFAULT_SEED))?
        else {
            return Ok(Self::default());
        };
        let (bookmarks, discoveries): (Vec<_>, Vec<_>) = store
            .entries(account, seed.is_none())?
            .into_iter()
            .rev()
            .partition(|stored| stored.entry.kind == EntryKind::Bookmark);
        let bests = store.best_scores(account)?;
        let feat = |feat: &Feat| {
            let best = *bests.get(feat)?;
            Some(FeatReport {
                feat: feat.into(),
                best,
                summary: format!("{}: {}", feat.title(), feat.format_score(best)),
            })
        };
        Ok(Self {
            place: store.saved_flight(account)?.map(|save| save.place.to_string()),
            discoveries: discoveries.into_iter().map(EntryReport::new).collect(),
            bookmarks: bookmarks.into_iter().map(EntryReport::new).collect(),
            feats: Feat::VARIANTS.iter().filter_map(feat).collect(),
            races: Vec::from_iter(store.race_times(account)?.into_iter().rev().map(
                |(course, time)| RaceReport {
                    course: RacePlace::code(account.seed, course),
                    best: f64::from(time.ticks) * TICK,
                    medal: time.medal().map(|medal| medal.name()),
                },
            )),
        })
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        for (title, entries) in [("Discoveries", &self.discoveries), ("Bookmarks", &self.bookmarks)]
        {
            for (index, EntryReport { deed, name, kind, facts, seed, place, time, .. }) in
                entries.iter().enumerate()
            {
                if index == 0 {
                    writeln!(out, "{title}\n")?;
                }
                let day = time.split('T').next().unwrap_or_default();
                writeln!(
                    out,
                    "{day}  {deed:8}  {name} ({kind}, seed {seed})\n  {facts}\n  {place}\n"
                )?;
            }
        }
        if !self.feats.is_empty() {
            let feats: Vec<&str> = self.feats.iter().map(|feat| &*feat.summary).collect();
            writeln!(out, "Feats\n\n{}\n", feats.join("\n"))?;
        }
        if !self.races.is_empty() {
            let line = |race: &RaceReport| {
                format!(
                    "{:7.2} s  {:6}  {}\n",
                    race.best,
                    race.medal.unwrap_or_default(),
                    race.course
                )
            };
            writeln!(out, "Races\n\n{}", String::from_iter(self.races.iter().map(line)))?;
        }
        match &self.place {
            Some(place) => writeln!(out, "Your ship is at {place}"),
            None => writeln!(
                out,
                "No flight is saved in this seed, which is 42 unless --seed names another."
            ),
        }
    }
}

impl EntryReport {
    fn new(StoredEntry { entry, time, .. }: StoredEntry) -> Self {
        Self {
            deed: entry.kind.into(),
            name: entry.name,
            kind: entry.category,
            facts: entry.facts,
            seed: entry.spot.seed(),
            sector: entry.body.map_or(entry.spot.sector(), |body| body.sector).0.to_array(),
            address: entry.body.map(|body| body.to_string()),
            place: entry.spot.to_string(),
            time,
        }
    }
}
