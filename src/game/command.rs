//! Something that a player can ask for. A key, a row of a list and a hint all stand for one of these.

use super::play::Context;
use crate::scene::Portrait;
use crate::settings::Action;
use crate::sim::SimCommand;

type Run = Box<dyn FnOnce(&mut Context)>;

/// A command is made afresh whenever it is needed, so it describes the game as it is at that moment.
pub(crate) struct Command {
    /// Two commands with one title must do the same, because a row shows the key whose command has its title.
    pub(crate) title: String,
    /// What a menu shows beside the title, such as the value of a setting.
    pub(crate) value: String,
    /// What it does, or why it cannot be done now.
    pub(crate) detail: Result<String, String>,
    /// The few words that follow its key in the hint line.
    pub(crate) hint: Option<String>,
    /// A held key that has the same effect. Held keys steer, and give no commands of their own.
    pub(crate) held_key: Option<Action>,
    /// Whether the open dialogs stay when it has run. Otherwise they close, unless it opens another over them.
    pub(crate) keeps_dialogs: bool,
    /// The row of the action list that leads to it, unless it has one of its own.
    pub(crate) group: Option<Group>,
    /// What the view shows while its row is selected.
    pub(crate) portrait: Option<Box<Portrait>>,
    id: Option<String>,
    run: Run,
    /// What the Left key does to its row.
    run_leftward: Option<Run>,
    is_run_rightward: bool,
}

/// In the order of their rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Group {
    Places,
    Races,
    Plans,
    Flying,
    Lessons,
    More,
}

impl Command {
    pub(crate) fn new(title: impl Into<String>, run: impl FnOnce(&mut Context) + 'static) -> Self {
        Self {
            title: title.into(),
            value: String::new(),
            detail: Ok(String::new()),
            hint: None,
            held_key: None,
            keeps_dialogs: false,
            group: None,
            portrait: None,
            id: None,
            run: Box::new(run),
            run_leftward: None,
            is_run_rightward: false,
        }
    }

    /// One that only sends a command to the ship.
    pub(crate) fn for_ship(title: impl Into<String>, command: SimCommand) -> Self {
        Self::new(title, |cx| drop(cx.command_ship(command)))
    }

    pub(crate) fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Ok(detail.into()), ..self }
    }

    pub(crate) fn with_value(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }

    pub(crate) fn with_hint(self, words: impl Into<String>) -> Self {
        Self { hint: Some(words.into()), ..self }
    }

    pub(crate) fn with_held_key(self, action: Action) -> Self {
        Self { held_key: Some(action), ..self }
    }

    /// A list follows its selected row by this, if the title can change while the list is open.
    pub(crate) fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    pub(crate) fn with_portrait(self, portrait: Option<Portrait>) -> Self {
        Self { portrait: portrait.map(Box::new), ..self }
    }

    pub(crate) fn in_group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    pub(crate) fn keeping_dialogs(self) -> Self {
        Self { keeps_dialogs: true, ..self }
    }

    /// Lets the Right key choose its row, as Enter does.
    pub(crate) fn on_right(self) -> Self {
        Self { is_run_rightward: true, ..self }
    }

    pub(crate) fn on_left(self, run: impl FnOnce(&mut Context) + 'static) -> Self {
        Self { run_leftward: Some(Box::new(run)), ..self }
    }

    /// Greys its row, and says why, if the check has failed.
    pub(crate) fn unless<T>(self, check: Result<T, impl ToString>) -> Self {
        Self { detail: check.map_err(|refusal| refusal.to_string()).and(self.detail), ..self }
    }

    pub(crate) fn id(&self) -> &str {
        self.id.as_ref().unwrap_or(&self.title)
    }

    pub(crate) fn has_sideways_steps(&self) -> bool {
        self.run_leftward.is_some()
    }

    pub(crate) fn rightward(self) -> Option<Self> {
        self.is_run_rightward.then_some(self)
    }

    pub(crate) fn leftward(self) -> Option<Self> {
        Some(Self { run: self.run_leftward?, run_leftward: None, ..self })
    }

    pub(crate) fn run(self, cx: &mut Context) {
        (self.run)(cx);
    }
}
