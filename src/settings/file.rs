//! Parses the settings file, and changes one setting in it while keeping the player's comments.

use strum::VariantArray;
use toml_edit::{Array, Document, DocumentMut, Item, TableLike, Value};

use super::{KeyBindings, Setting, Settings};
use crate::term::Key;
use crate::text::look_up;

const NEW_FILE_FOOTER: &str = "
# paledot's settings. The Esc menu writes here, and keeps your comments.
# To rebind keys, add a table such as this; `paledot keys` prints every action.
#
# [keys]
# throttle-up = [\"w\", \"PgUp\"]
";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SettingsFile {
    pub(crate) settings: Settings,
    pub(crate) bindings: KeyBindings,
    /// The settings that the text mentions.
    mentioned: Vec<Setting>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct SettingsError {
    line: usize,
    cause: String,
}

/// A byte offset into the text, and a message about what is wrong there.
type ErrorAtOffset = (usize, String);

/// A change that the player has made, to be written into the text of their settings.
#[derive(Clone)]
pub(crate) enum SettingsChange {
    /// One setting now has the value that it has in these.
    Setting(Setting, Settings),
    Keys(KeyBindings),
}

impl SettingsChange {
    /// Returns the text with the change made. A setting that has its value in `defaults` is left out.
    pub(crate) fn apply(&self, text: &str, defaults: &Settings) -> Result<String, SettingsError> {
        match self {
            Self::Setting(setting, chosen) => {
                SettingsFile::rewrite(text, *setting, chosen, defaults)
            }
            Self::Keys(bindings) => SettingsFile::rewrite_keys(text, bindings),
        }
    }
}

impl SettingsFile {
    /// Parses the text. Settings that it does not mention keep their `defaults`.
    pub(crate) fn read(text: &str, defaults: Settings) -> Result<Self, SettingsError> {
        let mut file = Self::empty(defaults);
        file.parse(text).map(|()| file).map_err(|(at, cause)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            SettingsError { line, cause: cause.replace(char::is_control, " ") }
        })
    }

    /// For text that nobody can correct, as on a server.
    pub(crate) fn read_or_default(text: &str, defaults: Settings) -> Self {
        Self::read(text, defaults).unwrap_or_else(|_| Self::empty(defaults))
    }

    fn empty(settings: Settings) -> Self {
        Self { settings, bindings: KeyBindings::default(), mentioned: Vec::new() }
    }

    /// The settings, if this one of them comes from the text.
    pub(crate) fn given(&self, setting: Setting) -> Option<&Settings> {
        self.mentioned.contains(&setting).then_some(&self.settings)
    }

    /// Returns the text with one setting changed. A default value is left out of the file, so that it
    /// keeps following the terminal. Text that has an error in it is not rewritten.
    pub(crate) fn rewrite(
        text: &str,
        setting: Setting,
        chosen: &Settings,
        defaults: &Settings,
    ) -> Result<String, SettingsError> {
        Self::read(text, *defaults)?;
        let mut document: DocumentMut = text.parse().expect("the text has just been parsed");
        let (word, name) = (chosen.get(setting), <&str>::from(setting));
        let known = document.iter().map(|(key, _)| key).find(|key| normalise_key(key) == name);
        let key = known.unwrap_or(name).to_owned();
        let mut value = word.parse::<Value>().unwrap_or_else(|_| word.as_str().into());
        if let Some(old) = document.get(&key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        let above = document.key(&key).and_then(|key| key.leaf_decor().prefix());
        let has_comment = [above, value.decor().suffix()]
            .into_iter()
            .flatten()
            .any(|text| text.as_str().is_some_and(|text| text.contains('#')));
        match word == defaults.get(setting) && !has_comment {
            true => drop(document.remove(&key)),
            false => document[&key] = value.into(),
        }
        Ok(document.to_string() + if text.is_empty() { NEW_FILE_FOOTER } else { "" })
    }

    /// Returns the text with these key bindings in place of its own. Lines that still hold are kept.
    pub(crate) fn rewrite_keys(
        text: &str,
        bindings: &KeyBindings,
    ) -> Result<String, SettingsError> {
        let old = Self::read(text, Settings::STANDARD)?.bindings;
        let mut document: DocumentMut = text.parse().expect("the text has just been parsed");
        let heading = document.iter().map(|(key, _)| key).find(|key| normalise_key(key) == "keys");
        let heading = heading.unwrap_or("keys").to_owned();
        let table = document.entry(&heading).or_insert(toml_edit::table());
        let table = table.as_table_like_mut().expect("parsing has checked that keys is a table");
        let still_holds = |name: &str| {
            old.rebound().any(|line| line.0 == name && bindings.rebound().any(|new| new == line))
        };
        let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
        for name in names.iter().filter(|name| !still_holds(&normalise_key(name))) {
            table.remove(name);
        }
        for (name, keys) in bindings.rebound().filter(|(name, _)| !still_holds(name)) {
            table
                .insert(name, toml_edit::value(keys.iter().map(Key::to_string).collect::<Array>()));
        }
        Ok(document.to_string())
    }

    fn parse(&mut self, text: &str) -> Result<(), ErrorAtOffset> {
        let document = Document::parse(text).map_err(|error| {
            (error.span().map_or(0, |span| span.start), error.message().to_owned())
        })?;
        let known: Vec<(&str, Option<Setting>)> = Setting::VARIANTS
            .iter()
            .map(|&setting| (setting.into(), Some(setting)))
            .chain([("keys", None)])
            .collect();
        for (at, name, item) in entries(document.as_table())? {
            match (
                look_up("setting", &name, &known).map_err(|cause| (at, cause))?,
                item.as_table_like(),
            ) {
                (None, Some(keys)) => self.parse_keys(keys)?,
                (None, None) => return Err((at, "keys should be a table, headed [keys]".into())),
                (Some(setting), _) => {
                    self.mentioned.push(setting);
                    let value = item.as_value().map(value_text).unwrap_or_default();
                    self.settings
                        .set(setting, &value)
                        .map_err(|cause| (at, format!("{name}: {cause}")))?;
                }
            }
        }
        Ok(())
    }

    fn parse_keys(&mut self, table: &dyn TableLike) -> Result<(), ErrorAtOffset> {
        for (at, action, item) in entries(table)? {
            // `mute` and a few other names are both settings and actions, so the value must decide.
            let setting =
                Setting::VARIANTS.iter().find(|&&setting| <&str>::from(setting) == action);
            let value = item.as_value().map(value_text).unwrap_or_default();
            let is_misplaced_setting =
                setting.is_some_and(|&setting| { Settings::STANDARD }.set(setting, &value).is_ok());
            let keys: Vec<String> = match item.as_array() {
                Some(keys) => keys.iter().map(value_text).collect(),
                None => vec![value],
            };
            self.bindings.bind(&action, &keys).map_err(|cause| match is_misplaced_setting {
                true => (at, format!("{action} is a setting here, and settings go above [keys]")),
                false => (at, cause),
            })?;
        }
        Ok(())
    }
}

/// Lists each entry's byte offset, normalised name and value. A name that comes twice is an error.
fn entries(table: &dyn TableLike) -> Result<Vec<(usize, String, &Item)>, ErrorAtOffset> {
    let mut entries: Vec<(usize, String, &Item)> = Vec::new();
    for (key, item) in table.iter() {
        let (at, name) = (
            table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start),
            normalise_key(key),
        );
        if entries.iter().any(|(_, earlier, _)| *earlier == name) {
            return Err((at, format!("{name} is given twice; keep one")));
        }
        entries.push((at, name, item));
    }
    Ok(entries)
}

fn normalise_key(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-").replace("colour", "color")
}

fn value_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(switch) => switch.value().to_string(),
        other => format!("[{}]", other.type_name()),
    }
}
