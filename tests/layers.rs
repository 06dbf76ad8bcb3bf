//! The code keeps to the layers that `docs/architecture.md` draws.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Any module may use these.
const FOUNDATIONS: [&str; 1] = ["math"];
/// The ways out of the program, which only `host` takes. `store` is handed the path of its one file.
const OUTSIDE: [&str; 7] =
    ["Instant", "SystemTime", "std::env", "std::net", "std::process", "std::thread", "static mut"];

/// Each row of the code map, as its modules and those that they may use.
fn code_map() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let quoted =
        |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let mut map: Vec<(String, Vec<String>)> = Vec::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        let uses = match cells[3].trim() {
            "all above" => map.iter().map(|(module, _)| module.clone()).collect(),
            named => quoted(named),
        };
        map.extend(quoted(cells[1]).into_iter().map(|module| (module, uses.clone())));
    }
    map
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The code of a file, without its tests.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    text.split("#[cfg(test)]\nmod tests {").next().unwrap().into()
}

/// The first name in each path that follows `prefix`. A group in braces gives the first of each of its paths.
fn names_after<'a>(prefix: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    let first_name = |path: &'a str| {
        path.trim_start().split(|glyph: char| !glyph.is_alphanumeric() && glyph != '_').next()
    };
    code.split(prefix).skip(1).flat_map(move |rest| {
        let group = rest.strip_prefix('{').and_then(|group| group.split(';').next());
        group
            .map_or(vec![rest], |group| group.split(',').collect())
            .into_iter()
            .filter_map(first_name)
    })
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let imports = |file: &Path, other: &Path| {
        names_after("super::", &code_of(file)).any(|name| Some(name.as_ref()) == other.file_stem())
    };
    let files = files(Path::new(ROOT).join("src"));
    for file in files.iter().filter(|file| !file.iter().any(|part| part == "tests")) {
        for other in files.iter().filter(|other| *other < file && other.parent() == file.parent()) {
            assert!(!(imports(file, other) && imports(other, file)), "{file:?} and {other:?}");
        }
    }
}

#[test]
fn each_module_uses_only_what_the_code_map_allows() {
    let (map, source) = (code_map(), Path::new(ROOT).join("src"));
    let mut imports = 0;
    for file in files(source.clone()) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "pins"].contains(&module) || path.iter().any(|part| part == "tests") {
            continue;
        }
        let (_, uses) = map.iter().find(|(name, _)| name == module).expect("it is on the map");
        let code = code_of(&file);
        for used in names_after("crate::", &code) {
            let is_allowed = used == module
                || FOUNDATIONS.contains(&used)
                || uses.iter().any(|name| name == used);
            assert!(is_allowed, "{} uses `{used}`", file.display());
            imports += 1;
        }
        for way in OUTSIDE.iter().filter(|_| module != "host") {
            assert!(!code.contains(way), "{} uses `{way}`", file.display());
        }
        assert!(
            ["host", "store"].contains(&module) || !code.contains("std::fs"),
            "{}",
            file.display()
        );
    }
    assert!(imports > 200);
}

/// The parts of `game` other than its tests, each with its path from that folder and its code.
fn game_files() -> Vec<(String, String)> {
    let folder = Path::new(ROOT).join("src/game");
    let named = |file: PathBuf| {
        (file.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/"), code_of(&file))
    };
    files(folder.clone())
        .into_iter()
        .map(named)
        .filter(|(path, _)| !path.starts_with("tests/"))
        .collect()
}

fn has_word(code: &str, word: &str) -> bool {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines
        .flat_map(|line| line.split(|glyph: char| !glyph.is_alphanumeric() && glyph != '_'))
        .any(|other| other == word)
}

#[test]
fn only_the_files_that_run_the_game_can_reach_all_of_it() {
    const RUNNERS: [&str; 5] = ["mod.rs", "input.rs", "tick.rs", "effects.rs", "frame.rs"];
    for (path, code) in game_files() {
        let is_runner = RUNNERS.contains(&path.as_str());
        assert_eq!(has_word(&code, "Game"), is_runner, "{path}");
        if !is_runner && !path.starts_with("play/") {
            for name in ["Play", "Steering", "Display", "flying"] {
                assert!(
                    !has_word(&code.replace('"', "\n//"), name),
                    "{path} uses `{name}`, and should use only its context"
                );
            }
        }
    }
}

#[test]
fn a_feature_uses_another_only_where_the_architecture_page_says_so() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Feature |"));
    let rows = Vec::from_iter(table.take_while(|line| line.starts_with('|')));
    let feature_of =
        |path: &str| Some(path.strip_prefix("features/")?.split(['/', '.']).next()?.to_owned());
    let files = game_files();
    let features = Vec::from_iter(
        files.iter().filter_map(|(path, _)| feature_of(path)).filter(|name| name != "mod"),
    );
    assert!(features.len() > 10);
    for (path, code) in &files {
        let Some(feature) = feature_of(path).filter(|name| name != "mod") else { continue };
        let row = rows.iter().find(|row| row.starts_with(&format!("| `{feature}` |")));
        let allowed = row.and_then(|row| row.split('|').nth(3)).unwrap_or_default();
        for used in names_after("super::", code).chain(names_after("features::", code)) {
            let is_another = used != feature && features.iter().any(|name| name == used);
            assert!(!is_another || allowed.contains(&format!("`{used}`")), "{path} uses `{used}`");
        }
    }
}
