//! Files of recorded cases, which hold what a release has promised never to change.
//!
//! A case is a line that starts with `$ `, followed by its recorded result. A case with no result
//! yet is filled in when `ACCEPT` is set. A result that has been recorded is never rewritten.

use std::fs;
use std::path::Path;

/// Compares every case in `tests/pins/{file}` with what `result_of` gives for it now.
pub(crate) fn check_recorded_cases(file: &str, result_of: impl Fn(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pins").join(file);
    let text = format!("\n{}", fs::read_to_string(&path).unwrap().replace("\r\n", "\n"));
    let mut blocks = text.split("\n$ ");
    let mut completed = blocks.next().unwrap().trim_start().to_owned();
    let mut new_cases = Vec::new();
    for block in blocks {
        let (case, recorded) = block.split_once('\n').unwrap_or((block, ""));
        let result = result_of(case);
        assert!(!result.trim().is_empty(), "{file}: `{case}` has no result, so it pins nothing");
        if recorded.trim().is_empty() {
            new_cases.push(case);
        } else {
            assert_same(recorded.trim_end(), result.trim_end(), &format!("{file}: `{case}`"));
        }
        let separator = if completed.is_empty() || completed.ends_with('\n') { "" } else { "\n" };
        completed += &format!("{separator}$ {case}\n{result}");
    }
    assert!(completed.contains("$ "), "{file} has no cases");
    if !new_cases.is_empty() {
        assert!(is_accepting(), "{file}: {new_cases:?} are new; record them with ACCEPT=1");
        fs::write(path, completed).unwrap();
    }
}

/// Whether this run records what it sees, for new cases, golden images and screen snapshots.
pub(crate) fn is_accepting() -> bool {
    std::env::var_os("ACCEPT").is_some()
}

fn assert_same(recorded: &str, result: &str, case: &str) {
    for (recorded, result) in recorded.lines().zip(result.lines()) {
        let as_object = |line| serde_json::from_str::<serde_json::Map<_, _>>(line).ok();
        match as_object(recorded).zip(as_object(result)) {
            // A later release may add fields.
            Some((recorded, mut result)) => {
                result.retain(|field, _| recorded.contains_key(field));
                assert_eq!(result, recorded, "{case} was released, and must never change");
            }
            None => assert_eq!(result, recorded, "{case} was released, and must never change"),
        }
    }
    assert_eq!(result.lines().count(), recorded.lines().count(), "{case} has changed in length");
}
