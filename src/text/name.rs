//! Names that pilots type, which must be safe to show on any other pilot's screen.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::cleaning::{clean, is_shaping_control};
use super::columns;

/// Clean text that is short, and not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name(String);

impl Default for Name {
    fn default() -> Self {
        Self(Self::ANONYMOUS.into())
    }
}

impl Name {
    /// What a pilot is called whose own name is not valid, has been struck, or may not be shown.
    pub(crate) const ANONYMOUS: &str = "someone";

    pub(crate) const MAX_COLUMNS: usize = 24;

    /// Keeps as much of the text as a name may hold. Returns `None` if nothing is left.
    pub(crate) fn new(text: &str) -> Option<Self> {
        Self::within(Self::MAX_COLUMNS, text)
    }

    /// Like [`Self::new`], with another limit.
    pub(crate) fn within(max_columns: usize, text: &str) -> Option<Self> {
        let name = cut_to(max_columns, &clean(text));
        (!name.is_empty()).then_some(Self(name))
    }

    /// A call sign starts with a letter or a digit, so that no pilot can give themselves the mark of a guest. One that
    /// could pass for the start of another pilot's line of chat, as `ann to wing` could, loses its spaces and symbols.
    pub(crate) fn call_sign(text: &str) -> Self {
        let text = clean(text);
        let name = Self::new(text.trim_start_matches(|glyph: char| !glyph.is_alphanumeric()));
        let name = name.unwrap_or_default();
        if name.looks().iter().any(|look| look.contains(':') || look.contains(" to ")) {
            let is_kept = |glyph: &char| {
                super::is_part_of_word(*glyph) && !skeleton(&glyph.to_string()).contains(':')
            };
            let kept = String::from_iter(name.0.chars().filter(is_kept));
            // A letter may look like a colon only once it is normalised, and then there is nothing to take out.
            return if kept == name.0 { Self::default() } else { Self::call_sign(&kept) };
        }
        name
    }

    /// The name itself for 1, and otherwise the name with that number.
    pub(crate) fn numbered(&self, number: u64) -> Self {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        Self(cut_to(Self::MAX_COLUMNS - columns(&suffix), &self.0) + &suffix)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which a typed name is looked up, so that letter case and full-width letters make no difference.
    pub(crate) fn folded(&self) -> String {
        self.plain().to_lowercase()
    }

    /// Two names could be taken for each other if they share one of these. The first is how the name looks in small
    /// letters. The second is how it looks as it is written, where a capital I passes for a small L.
    pub(crate) fn looks(&self) -> [String; 2] {
        [self.folded(), self.plain()].map(|text| skeleton(&skeleton(&text).to_lowercase()))
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let looks = other.looks();
        self.looks().iter().any(|look| looks.contains(look))
    }

    fn plain(&self) -> String {
        self.0.chars().filter(|&glyph| !is_shaping_control(glyph)).nfkc().collect()
    }
}

/// Replaces each character by the usual one that looks like it, as Unicode's Technical Standard 39 lists them.
fn skeleton(text: &str) -> String {
    unicode_security::skeleton(text).collect()
}

fn cut_to(max_columns: usize, text: &str) -> String {
    let mut used = 0;
    let fits = |glyph: &char| {
        used += glyph.width().unwrap_or(0);
        used <= max_columns
    };
    String::from_iter(text.chars().take_while(fits)).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_cut_between_letters_and_leaves_room_for_its_number() {
        let name = Name::new(&"青".repeat(20)).unwrap();
        let variants = [1, 2].map(|number| name.numbered(number).0);
        assert_eq!(variants, ["青".repeat(12), "青".repeat(11) + "-2"]);
        assert_eq!(Name::new(" \u{200b}"), None);
    }

    #[test]
    fn names_that_could_be_taken_for_each_other_look_alike() {
        let are_alike =
            |[one, other]: [&str; 2]| Name::call_sign(one).looks_like(&Name::call_sign(other));
        let alike = [
            ["ann", "ANN"],
            ["ann", "аnn"],
            ["ann", "ΑΝΝ"],
            ["ann", "ａｎｎ"],
            ["Ian", "lan"],
            ["bob", "b0b"],
            ["max", "rnax"],
            ["Νίκος", "νίκος"],
            ["علی", "ع\u{200d}لی"],
        ];
        assert!(alike.into_iter().all(are_alike));
        assert!(
            ![["ann", "anne"], ["ann", "ánn"], ["ali", "all"], ["ann", "ann-2"]]
                .into_iter()
                .any(are_alike)
        );
    }

    #[test]
    fn a_call_sign_cannot_pass_for_a_guest_or_for_the_start_of_a_line_of_chat() {
        let cases = [
            ("_~bob", "bob"),
            ("Ann Lee", "Ann Lee"),
            ("ann to wing", "anntowing"),
            ("ann: hi", "annhi"),
            ("~", "someone"),
            ("ann\u{10781}", "someone"),
        ];
        for (typed, call_sign) in cases {
            assert_eq!(Name::call_sign(typed).as_str(), call_sign);
        }
    }
}
