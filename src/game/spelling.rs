//! Messages about words that a user got wrong.

/// A word as it is safe to show: quoted, with control characters escaped, and not too long.
pub(super) fn quoted(word: &str) -> String {
    const LONGEST: usize = 60;
    format!("{:?}", word.chars().take(LONGEST).collect::<String>())
}

/// Says that `word` is no known `thing`, and offers the likeliest one or else them all.
pub(super) fn unknown(thing: &str, word: &str, known: &[&str]) -> String {
    let near = known
        .iter()
        .filter(|_| word.len() < 20)
        .map(|known| (strsim::osa_distance(word, known), known));
    match near.filter(|(slips, known)| *slips <= known.len().div_ceil(4)).min() {
        Some((_, likeliest)) => {
            format!("unknown {thing} {}; did you mean {likeliest}?", quoted(word))
        }
        None => format!("unknown {thing} {}; use one of {}", quoted(word), known.join(", ")),
    }
}

/// What a word stands for in a table of some `thing`, or else why it is unknown.
pub(super) fn look_up<T: Copy>(thing: &str, word: &str, table: &[(&str, T)]) -> Result<T, String> {
    let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
    let entry = table.iter().find(|(name, _)| *name == word.trim());
    entry.map(|&(_, value)| value).ok_or_else(|| unknown(thing, word, &names))
}
