//! "Did you mean" messages for words that a user mistyped.

/// Makes a user's word safe to show: quoted, with control characters escaped, and cut if it is long.
pub(crate) fn quoted(word: &str) -> String {
    const MAX_CHARS: usize = 60;
    format!("{:?}", word.chars().take(MAX_CHARS).collect::<String>())
}

/// Says that `word` is not a known `thing`. Suggests the closest known word, or else lists them all.
pub(crate) fn unknown(thing: &str, word: &str, known: &[&str]) -> String {
    let near = known
        .iter()
        .filter(|_| word.len() < 20)
        .map(|known| (strsim::osa_distance(word, known), known));
    match near.filter(|(edits, known)| *edits <= known.len().div_ceil(4)).min() {
        Some((_, closest)) => {
            format!("unknown {thing} {}; did you mean {closest}?", quoted(word))
        }
        None => format!("unknown {thing} {}; use one of {}", quoted(word), known.join(", ")),
    }
}

/// Finds `word` in a table. The error says that it is an unknown `thing`, and suggests a correction.
pub(crate) fn look_up<T: Copy>(thing: &str, word: &str, table: &[(&str, T)]) -> Result<T, String> {
    let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
    let entry = table.iter().find(|(name, _)| *name == word.trim());
    entry.map(|&(_, value)| value).ok_or_else(|| unknown(thing, word, &names))
}
