//! The names of the keys as the player has bound them. Our own text names each by its usual key.

/// For each usual key, the one that now does its work, if any does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Legend(Vec<(String, Option<String>)>);

impl Legend {
    /// Some usual keys, with spaces between, as they are now.
    pub(crate) fn spell(&self, keys: &str) -> String {
        const ARROWS: &str = "Up Down Left Right";
        let key = |usual: &str| match self.0.iter().find(|(key, _)| key == usual) {
            Some((_, now)) => now.clone().unwrap_or("none".into()),
            None if usual == "arrows" && self.spell(ARROWS) != ARROWS => self.spell(ARROWS),
            None => usual.into(),
        };
        keys.split(' ').map(key).collect::<Vec<_>>().join(" ")
    }

    /// Our own text, with the keys that it has in braces spelt.
    pub(crate) fn fill(&self, text: &'static str) -> String {
        let pieces = text.split(['{', '}']).enumerate();
        pieces
            .map(|(index, piece)| if index % 2 == 1 { self.spell(piece) } else { piece.into() })
            .collect()
    }
}

impl FromIterator<(String, Option<String>)> for Legend {
    fn from_iter<T: IntoIterator<Item = (String, Option<String>)>>(keys: T) -> Self {
        Self(keys.into_iter().filter(|(usual, now)| Some(usual) != now.as_ref()).collect())
    }
}
