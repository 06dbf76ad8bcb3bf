//! The replay's menu: flying on from a moment, and saving the clip.

use crate::game::HostState;
use crate::game::menu::move_selection_wrapping;
use crate::term::Key;
use crate::ui::{List, Row, Timeline};

/// What a clip can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Gif,
    Video720,
    Video1080,
    Cast,
    Frames,
    Wav,
    Track,
}

#[derive(Default)]
pub(in crate::game) struct ReplayMenu {
    selected: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReplayItem {
    FlyFromHere,
    StartClip,
    EndClip,
    Instruments,
    Export(ExportFormat),
    CancelExport,
    Leave,
}

impl ReplayMenu {
    /// Returns the item that the key chooses, if any. `key` must come from `list_key`.
    pub(super) fn on_key(&mut self, key: Key, host: &HostState) -> Option<ReplayItem> {
        let items = items(host);
        // The list is shorter while an export runs.
        self.selected =
            move_selection_wrapping(self.selected.min(items.len() - 1), key, items.len());
        match (items[self.selected], key) {
            (item, Key::Enter) | (item @ ReplayItem::Instruments, Key::Left | Key::Right) => {
                Some(item)
            }
            _ => None,
        }
    }

    pub(in crate::game) fn list(
        &self,
        timeline: &Timeline,
        host: &HostState,
        has_instruments: bool,
    ) -> List {
        let items = items(host);
        let selected = self.selected.min(items.len() - 1);
        let row = |&item: &ReplayItem| {
            let (label, value) = match item {
                ReplayItem::FlyFromHere => ("Fly from here", String::new()),
                ReplayItem::StartClip => ("Start clip here", Timeline::format(timeline.playhead)),
                ReplayItem::EndClip => ("End clip here", Timeline::format(timeline.playhead)),
                ReplayItem::Instruments => {
                    ("Instruments", if has_instruments { "on" } else { "off" }.into())
                }
                ReplayItem::Export(format) => (format.label(), String::new()),
                ReplayItem::CancelExport => ("Cancel saving", String::new()),
                ReplayItem::Leave => ("Leave the replay", String::new()),
            };
            Row { cells: [label.into(), value, String::new()], is_dim: false }
        };
        let detail = match items[selected] {
            ReplayItem::FlyFromHere => "Take the ship at this moment. Your own flight stays saved.",
            ReplayItem::StartClip | ReplayItem::EndClip => {
                "The amber clip is what is saved, at the speed that it plays at."
            }
            ReplayItem::Instruments => "Whether the saved clip shows them.",
            ReplayItem::Export(format) => format.description(),
            ReplayItem::CancelExport => "One clip is saved at a time. You can fly meanwhile.",
            ReplayItem::Leave if !host.can_export() => {
                "A server saves no clips. Play at home for those."
            }
            ReplayItem::Leave => "",
        };
        List {
            rows: items.iter().map(row).collect(),
            length: items.len(),
            selected,
            detail: detail.into(),
            ..List::default()
        }
    }
}

fn items(host: &HostState) -> Vec<ReplayItem> {
    use ExportFormat::{Cast, Frames, Gif, Track, Video720, Video1080, Wav};
    let mut items = Vec::new();
    if host.export_percent.is_some() {
        items.push(ReplayItem::CancelExport);
    } else if host.can_export() {
        items.extend([Gif, Video720, Video1080, Cast, Frames, Wav, Track].map(ReplayItem::Export));
        items.extend([ReplayItem::Instruments, ReplayItem::StartClip, ReplayItem::EndClip]);
    }
    items.extend([ReplayItem::FlyFromHere, ReplayItem::Leave]);
    items
}

impl ExportFormat {
    fn label(self) -> &'static str {
        match self {
            Self::Gif => "Save GIF",
            Self::Video720 => "Save video 720p",
            Self::Video1080 => "Save video 1080p",
            Self::Cast => "Save asciicast",
            Self::Frames => "Save PNG frames",
            Self::Wav => "Save sound",
            Self::Track => "Save track",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Gif => "The terminal's own look. Ten seconds are under 8 MB.",
            Self::Video720 | Self::Video1080 => "Real pixels, with sound. It needs ffmpeg.",
            Self::Cast => "A recording for asciinema.",
            Self::Frames => "A folder of numbered pictures, 1280x720.",
            Self::Wav => "A WAV file.",
            Self::Track => "The flight itself, for `paledot replay FILE`.",
        }
    }
}
