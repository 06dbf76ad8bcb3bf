//! The words of the logbook's lines.

use strum::VariantArray;

use crate::logbook::{EntryFilter, EntryKind, Feat, Logbook, RaceTime, StoredEntry};
use crate::places::RacePlace;
use crate::ui::{Row, format_race_time};
use crate::universe::{CourseId, Trail, Universe};

/// A line of a tab that is short enough to hold whole.
pub(super) struct Line {
    pub(super) row: Row,
    pub(super) detail: String,
    pub(super) course: Option<CourseId>,
}

pub(super) fn race_lines(logbook: &Logbook, universe: &Universe) -> Vec<Line> {
    let line = |&(course, time): &(CourseId, RaceTime)| {
        let medal = time.medal().map_or("", |medal| medal.name());
        Line {
            row: Row {
                cells: [course.title(universe), format_race_time(time.ticks), medal.into()],
                is_dim: false,
            },
            detail: format!(
                "Enter races it again. To share it: {}",
                RacePlace::code(universe.seed(), course)
            ),
            course: Some(course),
        }
    };
    logbook.race_times.iter().map(line).collect()
}

/// The steps that have been solved, and the one that is open.
pub(super) fn trail_lines(solved: usize, universe: &Universe) -> Vec<Line> {
    let steps = universe.trail().steps.iter().take(solved + 1).enumerate();
    let lines = steps.map(|(index, step)| {
        let (what, place, detail) = if index < solved {
            (step.site.challenge.title(), universe.name_of(step.site.body), step.story.into())
        } else {
            ("open", String::new(), step.clue.clone())
        };
        let cells = [format!("Signal {} of {}", index + 1, Trail::LENGTH), what.into(), place];
        Line { row: Row { cells, is_dim: false }, detail, course: None }
    });
    lines.collect()
}

/// `best` gives a feat's best score, with its holder.
pub(super) fn feat_lines(best: impl Fn(Feat) -> Option<(f64, String)>) -> Vec<Line> {
    let line = |&feat: &Feat| {
        let (score, holder) = best(feat).unzip();
        let best = score.map_or("not yet".into(), |score| feat.format_score(score));
        Line {
            row: Row {
                cells: [feat.title().into(), best, holder.unwrap_or_default()],
                is_dim: score.is_none(),
            },
            detail: format!("By hand. {}", feat.rule()),
            course: None,
        }
    };
    Feat::VARIANTS.iter().map(line).collect()
}

/// A world's row has the `progress` of its survey in place of the date.
pub(super) fn entry_row(
    StoredEntry { entry, time, pilot, .. }: &StoredEntry,
    filter: EntryFilter,
    progress: Option<String>,
) -> Row {
    let what = match entry.kind {
        EntryKind::Reached
        | EntryKind::Species
        | EntryKind::Landmark
        | EntryKind::Sight
        | EntryKind::Trail => &entry.category,
        kind => <&str>::from(kind),
    };
    let date_or_pilot = match filter {
        EntryFilter::Own => progress.as_deref().or(time.split('T').next()).unwrap_or_default(),
        EntryFilter::Recent => pilot,
    };
    Row { cells: [&entry.name, what, date_or_pilot].map(String::from), is_dim: false }
}

pub(super) fn details(StoredEntry { entry, finder, .. }: &StoredEntry) -> String {
    let finder = finder.as_ref().map(|finder| format!(" First reached by {finder}."));
    format!("{} Sector {}.{}", entry.facts, entry.spot.sector(), finder.unwrap_or_default())
}
