//! A list of commands to choose from.

use super::picker::{Listing, Picked, Picker};
use super::{Cover, Dialog, Event, Kind, Response, escape_hint};
use crate::game::command::Command;
use crate::game::features::{self, targets, view};
use crate::game::play::Context;
use crate::scene::Portrait;
use crate::settings::Action;
use crate::sim::Direction;
use crate::term::Key;
use crate::text::matches_search;
use crate::ui::{DialogView, KeyHint, List, ListStyle, Row};

type Rows = Box<dyn Fn(&Context) -> Vec<Command> + Send>;

/// Its rows are made afresh for each frame and each key, so they may change while it is open.
pub(crate) struct Menu {
    title: &'static str,
    /// The title that it has while it stops time, if that is another.
    stopping_title: Option<&'static str>,
    style: ListStyle,
    rows: Rows,
    /// What a search looks through, if that is more than is listed.
    rows_for_searches: Option<fn(&Context) -> Vec<Command>>,
    /// Whether its rows are things to look at and to go to, and not settings.
    is_of_places: bool,
    picker: Picker,
    /// The id of the selected command, which stays selected when other rows come and go.
    selected: Option<String>,
}

impl Menu {
    /// A small list at the side of the view, with each command's value beside it.
    pub(crate) fn new(
        title: &'static str,
        rows: impl Fn(&Context) -> Vec<Command> + Send + 'static,
    ) -> Self {
        Self {
            title,
            stopping_title: None,
            style: ListStyle::Menu,
            rows: Box::new(rows),
            rows_for_searches: None,
            is_of_places: false,
            picker: Picker::default(),
            selected: None,
        }
    }

    /// A large list over the view, with each command's key beside it.
    pub(crate) fn large(
        title: &'static str,
        rows: impl Fn(&Context) -> Vec<Command> + Send + 'static,
    ) -> Self {
        Self { style: ListStyle::Actions, ..Self::new(title, rows) }
    }

    pub(super) fn with_rows_for_searches(
        self,
        rows_for_searches: fn(&Context) -> Vec<Command>,
    ) -> Self {
        Self { rows_for_searches: Some(rows_for_searches), ..self }
    }

    pub(super) fn of_places(self) -> Self {
        Self { is_of_places: true, ..self }
    }

    pub(super) fn titled_while_stopping_time(self, title: &'static str) -> Self {
        Self { stopping_title: Some(title), ..self }
    }

    /// Those that cannot be done come last, and those that start with the search come first.
    fn matching(&self, search: &str, cx: &Context) -> Vec<Command> {
        let mut commands = match self.rows_for_searches {
            Some(rows) if !search.is_empty() => rows(cx),
            _ => (self.rows)(cx),
        };
        commands.retain(|command| search.is_empty() || matches_search(&command.title, search));
        let search = search.to_lowercase();
        commands.sort_by_cached_key(|command| {
            (command.detail.is_err(), !command.title.to_lowercase().starts_with(&search))
        });
        commands
    }

    pub(super) fn list(&self, cx: &Context) -> List {
        self.list_of(&self.matching(self.picker.search(), cx), cx)
    }

    fn list_of(&self, commands: &[Command], cx: &Context) -> List {
        let followed =
            commands.iter().position(|command| Some(command.id()) == self.selected.as_deref());
        let selected =
            followed.unwrap_or(self.picker.selected).min(commands.len().saturating_sub(1));
        let keyed = if self.style == ListStyle::Actions {
            features::commands_of_keys(cx)
        } else {
            Vec::new()
        };
        let row = |command: &Command| {
            let key = keyed
                .iter()
                .find(|(_, other)| other.title == command.title)
                .map(|&(action, _)| action);
            let beside =
                key.or(command.held_key).map_or_else(|| command.value.clone(), |key| cx.key(key));
            Row {
                cells: [command.title.clone(), beside, String::new()],
                is_dim: command.detail.is_err(),
            }
        };
        let detail = match commands.get(selected).map(|command| &command.detail) {
            Some(Ok(detail)) => detail.clone(),
            Some(Err(refusal)) => format!("Cannot: {refusal}."),
            None => "Nothing matches. Backspace erases.".into(),
        };
        List {
            style: self.style,
            title: self
                .stopping_title
                .filter(|_| cx.cover == Cover::StoppingTime)
                .unwrap_or(self.title),
            rows: commands.iter().map(row).collect(),
            length: commands.len(),
            selected,
            detail: cx.notices.list_note.clone().unwrap_or(detail),
            search: self.picker.shown_search(),
            ..List::default()
        }
    }
}

impl Dialog for Menu {
    fn kind(&self) -> Kind {
        if self.style == ListStyle::Menu { Kind::Menu } else { Kind::List }
    }

    fn on_event(&mut self, event: Event, cx: &mut Context) -> Response {
        let mut commands = self.matching(self.picker.search(), cx);
        let list = self.list_of(&commands, cx);
        let mut picker = std::mem::take(&mut self.picker);
        picker.selected = list.selected;
        let takes_sideways_keys =
            commands.get(list.selected).is_some_and(Command::has_sideways_steps);
        let listing = Listing { list: &list, own_keys: &[], takes_sideways_keys };
        let picked = match picker.on_event(event, listing, cx) {
            // On a keyboard with no arrows, these move through a menu.
            Picked::Key(Key::Tab, _) if self.style == ListStyle::Menu => {
                picker.on_key(Key::Down, None, &list)
            }
            Picked::Key(Key::BackTab, _) if self.style == ListStyle::Menu => {
                picker.on_key(Key::Up, None, &list)
            }
            picked => picked,
        };
        self.picker = picker;
        if matches!(picked, Picked::Searched) {
            commands = self.matching(self.picker.search(), cx);
        }
        let selected = commands.into_iter().nth(self.picker.selected);
        self.selected = selected.as_ref().map(|command| command.id().into());
        let selected = selected.filter(|command| command.detail.is_ok());
        // A pilot who comes back from the list that a row opened starts a new search.
        if matches!(picked, Picked::Row) && selected.is_some() && self.rows_for_searches.is_some() {
            self.picker.end_search();
        }
        let command = match picked {
            Picked::Row => selected,
            Picked::Key(Key::Right, _) => selected.and_then(Command::rightward),
            Picked::Key(Key::Left, _) => selected.and_then(Command::leftward),
            Picked::Key(Key::Tab, _) => Some(targets::cycle_in_list(Direction::Next)),
            Picked::Key(Key::BackTab, _) => Some(targets::cycle_in_list(Direction::Previous)),
            Picked::Key(_, action) => action.and_then(view::command_for),
            Picked::Outside => return Response::Back,
            Picked::Nothing | Picked::Searched | Picked::Tab(_) => None,
        };
        command.map_or(Response::Done, Response::Run)
    }

    fn view(&self, cx: &Context) -> DialogView {
        DialogView::List(Box::new(self.list(cx)))
    }

    fn has_portraits(&self) -> bool {
        self.is_of_places
    }

    fn portrait(&self, cx: &Context) -> Option<Portrait> {
        let commands = self.is_of_places.then(|| self.matching(self.picker.search(), cx))?;
        commands.get(self.list_of(&commands, cx).selected)?.portrait.as_deref().copied()
    }

    fn keys(&self, is_nested: bool, cx: &Context) -> Vec<KeyHint> {
        let pick = KeyHint::new(format!("{}, Tab", cx.bindings.label(&Action::STEER)), "pick");
        match self.style {
            _ if self.is_of_places => {
                vec![escape_hint(is_nested, "close"), pick, KeyHint::new("Enter", "go and see")]
            }
            ListStyle::Menu if cx.stage.is_live() => {
                let escape = escape_hint(is_nested, "fly on");
                vec![escape, pick, KeyHint::new("Enter", "change"), KeyHint::new("Ctrl-C", "quit")]
            }
            ListStyle::Menu => {
                vec![escape_hint(is_nested, "close"), pick, KeyHint::new("Enter", "choose")]
            }
            _ => vec![
                escape_hint(is_nested, "close"),
                KeyHint::new("Up Down", "pick"),
                KeyHint::new("Enter", "do it"),
                KeyHint::new("Tab", "next target"),
            ],
        }
    }
}
