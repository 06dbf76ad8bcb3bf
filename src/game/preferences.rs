//! The text of the settings file: reading it, and changing one line of it.

use strum::VariantArray;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::spelling::look_up;
use super::{Bindings, Setting, Settings};

/// How a new file ends.
const ADVICE: &str = "
# paledot's settings. The Esc menu writes here, and keeps your comments.
# To rebind keys, add a table such as this; `paledot keys` prints every action.
#
# [keys]
# throttle-up = [\"w\", \"PgUp\"]
";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Preferences {
    pub(crate) settings: Settings,
    pub(crate) bindings: Bindings,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct Mistake {
    line: usize,
    cause: String,
}

/// A byte's place in the text, and what is wrong there.
type Fault = (usize, String);

impl Preferences {
    /// What the text says, and `usual` where it is silent.
    pub(crate) fn read(text: &str, usual: Settings) -> Result<Self, Mistake> {
        let mut preferences = Self { settings: usual, bindings: Bindings::default() };
        preferences.take_in(text).map(|()| preferences).map_err(|(at, cause)| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            Mistake { line, cause: cause.replace(char::is_control, " ") }
        })
    }

    /// The text with one setting changed and all else as it was. A `usual` value is left unsaid, so
    /// that it goes on following the terminal. Text with a mistake in it is refused.
    pub(crate) fn rewrite(
        text: &str,
        setting: Setting,
        chosen: &Settings,
        usual: &Settings,
    ) -> Result<String, Mistake> {
        Self::read(text, *usual)?;
        let mut document: DocumentMut = text.parse().expect("it has just been read");
        let (word, name) = (chosen.get(setting), <&str>::from(setting));
        let known = document.iter().map(|(key, _)| key).find(|key| plain(key) == name);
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
        match word == usual.get(setting) && !has_comment {
            true => drop(document.remove(&key)),
            false => document[&key] = value.into(),
        }
        Ok(document.to_string() + if text.is_empty() { ADVICE } else { "" })
    }

    fn take_in(&mut self, text: &str) -> Result<(), Fault> {
        let document = Document::parse(text).map_err(|error| {
            (error.span().map_or(0, |span| span.start), error.message().to_owned())
        })?;
        let known: Vec<(&str, Option<Setting>)> = Setting::VARIANTS
            .iter()
            .map(|&setting| (setting.into(), Some(setting)))
            .chain([("keys", None)])
            .collect();
        for (at, name, item) in lines(document.as_table())? {
            match (
                look_up("setting", &name, &known).map_err(|cause| (at, cause))?,
                item.as_table_like(),
            ) {
                (None, Some(keys)) => self.take_in_keys(keys)?,
                (None, None) => return Err((at, "keys should be a table, headed [keys]".into())),
                (Some(setting), _) => {
                    let value = item.as_value().map(word).unwrap_or_default();
                    self.settings
                        .set(setting, &value)
                        .map_err(|cause| (at, format!("{name}: {cause}")))?;
                }
            }
        }
        Ok(())
    }

    fn take_in_keys(&mut self, table: &dyn TableLike) -> Result<(), Fault> {
        for (at, action, item) in lines(table)? {
            let keys: Vec<String> = match item.as_array() {
                Some(keys) => keys.iter().map(word).collect(),
                None => vec![item.as_value().map(word).unwrap_or_default()],
            };
            self.bindings.bind(&action, &keys).map_err(|cause| (at, cause))?;
        }
        Ok(())
    }
}

/// Each entry's place, its name as we spell it, and its value.
fn lines(table: &dyn TableLike) -> Result<Vec<(usize, String, &Item)>, Fault> {
    let mut lines: Vec<(usize, String, &Item)> = Vec::new();
    for (key, item) in table.iter() {
        let (at, name) =
            (table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start), plain(key));
        if lines.iter().any(|(_, earlier, _)| *earlier == name) {
            return Err((at, format!("{name} is given twice; keep one")));
        }
        lines.push((at, name, item));
    }
    Ok(lines)
}

fn plain(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-").replace("colour", "color")
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(switch) => switch.value().to_string(),
        other => format!("[{}]", other.type_name()),
    }
}
