//! `paledot log`: the local pilot's logbook, as text or as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use strum::VariantArray;

use super::cli::{DEFAULT_SEED, LogArgs};
use super::home::Home;
use crate::game::{Deed, Feat, Filed};
use crate::store::{Identity, Store};

/// The JSON fields are a public promise: add, never change. Lists run from the oldest.
#[derive(Default, Serialize)]
struct Log {
    place: Option<String>,
    discoveries: Vec<EntryLine>,
    bookmarks: Vec<EntryLine>,
    feats: Vec<FeatLine>,
}

#[derive(Serialize)]
struct EntryLine {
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
struct FeatLine {
    feat: &'static str,
    best: f64,
    #[serde(skip)]
    words: String,
}

pub(super) fn log(args: &LogArgs) -> anyhow::Result<()> {
    let (log, mut out) = (Log::read(args.seed)?, BufWriter::new(io::stdout().lock()));
    match args.json {
        true => writeln!(out, "{}", serde_json::to_string(&log)?)?,
        false => log.print(&mut out)?,
    }
    Ok(out.flush()?)
}

impl Log {
    fn read(seed: Option<u64>) -> anyhow::Result<Self> {
        let store = Store::open_if_there(&Home::find()?.logbook())?;
        let Some(account) = store.find(&Identity::Local, seed.unwrap_or(DEFAULT_SEED))? else {
            return Ok(Self::default());
        };
        let (bookmarks, discoveries): (Vec<_>, Vec<_>) = store
            .entries(account, seed.is_none())?
            .into_iter()
            .rev()
            .partition(|filed| filed.entry.deed == Deed::Bookmark);
        let bests = store.bests(account)?;
        let feat = |feat: &Feat| {
            let best = *bests.get(feat)?;
            Some(FeatLine {
                feat: feat.into(),
                best,
                words: format!("{}: {}", feat.title(), feat.score(best)),
            })
        };
        Ok(Self {
            place: store.save(account)?.map(|save| save.place.to_string()),
            discoveries: discoveries.into_iter().map(EntryLine::new).collect(),
            bookmarks: bookmarks.into_iter().map(EntryLine::new).collect(),
            feats: Feat::VARIANTS.iter().filter_map(feat).collect(),
        })
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        for (title, entries) in [("Discoveries", &self.discoveries), ("Bookmarks", &self.bookmarks)]
        {
            for (index, EntryLine { deed, name, kind, facts, seed, place, time, .. }) in
                entries.iter().enumerate()
            {
                let (heading, day) = (
                    if index == 0 { format!("{title}\n\n") } else { String::new() },
                    time.split('T').next().unwrap_or_default(),
                );
                writeln!(
                    out,
                    "{heading}{day}  {deed:8}  {name} ({kind}, seed {seed})\n  {facts}\n  {place}\n"
                )?;
            }
        }
        if !self.feats.is_empty() {
            let feats: Vec<&str> = self.feats.iter().map(|feat| &*feat.words).collect();
            writeln!(out, "Feats\n\n{}\n", feats.join("\n"))?;
        }
        match &self.place {
            Some(place) => writeln!(out, "Your ship is at {place}"),
            None => writeln!(out, "No flight is saved in this seed. Run `paledot` to begin one."),
        }
    }
}

impl EntryLine {
    fn new(Filed { entry, time, .. }: Filed) -> Self {
        Self {
            deed: entry.deed.into(),
            name: entry.name,
            kind: entry.kind,
            facts: entry.facts,
            seed: entry.spot.seed(),
            sector: entry.body.map_or(entry.spot.sector(), |body| body.sector).0.to_array(),
            address: entry.body.map(|body| body.to_string()),
            place: entry.spot.to_string(),
            time,
        }
    }
}
